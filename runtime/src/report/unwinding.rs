//! The calls of an executable that are still open.
//!
//! A machine's chain loses a call when that returns. `longjmp` and a caught exception end calls without a return:
//!
//! ```text
//! _start > main    main > parse    parse > longjmp    main > report    report > abort
//!                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ ended
//! ```
//!
//! So the chain is read from its inner end. The call before one made in `main` should lead to `main`. If it leads
//! instead to a function that replaces `$sp`, the program came back to `main` in that way, and all since `main`'s
//! previous call has ended. This needs the symbols, and takes a function that is active several times to be resumed in
//! the innermost.

use std::collections::BTreeMap;

use super::chain;
use crate::Machine;
use crate::image::{Address, Executable, Image, Symbol, SymbolKind};
use crate::mips::operand::Field;
use crate::mips::release2::{Extended, InstructionSet};
use crate::mips::{Op, Register};

/// How far before a `jalr` the load of its target is looked for.
const LOOK_BACK: i32 = 32;

struct Functions<'a> {
    image: &'a Image,
    executable: &'a Executable,
    machine: &'a Machine,
}

pub(super) fn call_chain(image: &Image, executable: &Executable, machine: &Machine) -> Vec<String> {
    let (functions, mut calls, mut open) = (Functions { image, executable, machine }, machine.calls(), Vec::new());
    let mut inside = functions.holding(machine.pc());
    // A long chain is mostly the same few calls.
    let mut unwinders = BTreeMap::new();
    while let Some((&call, outer)) = calls.split_last() {
        let is_inside = |call: &Address| functions.holding(*call) == inside;
        let unwinder =
            *unwinders.entry(call).or_insert_with(|| functions.callee(call).filter(|it| functions.replaces_stack(it)));
        let has_unwound = inside.is_some() && unwinder.is_some() && unwinder != inside;
        if let Some(previous) = has_unwound.then(|| calls.iter().rposition(is_inside)).flatten() {
            calls = &calls[..previous];
            continue;
        }
        // `bal` to the next instruction only finds its own address.
        if functions.target(call) != Some(call.offset(8)) {
            open.push((call, inside.map(|function| function.name.as_str())));
            inside = functions.holding(call);
        }
        calls = outer;
    }
    open.reverse();
    chain::describe(image, &open)
}

impl<'a> Functions<'a> {
    fn instruction(&self, pc: Address) -> Option<Extended> {
        Extended::decode(self.executable.word_at(pc)?, InstructionSet::Release2)
    }

    fn holding(&self, pc: Address) -> Option<&'a Symbol> {
        self.executable.word_at(pc).and(self.image.symbols.before(pc)).filter(|it| it.kind == SymbolKind::Code)
    }

    fn callee(&self, call: Address) -> Option<&'a Symbol> {
        self.holding(self.target(call)?)
    }

    /// Where a call leads, if the instruction or the global offset table says.
    fn target(&self, call: Address) -> Option<Address> {
        let instruction = self.instruction(call)?;
        match instruction.op {
            Op::Jal => Some(instruction.jump_target(call)),
            Op::Bgezal | Op::Bltzal => Some(instruction.branch_target(call)),
            Op::Jalr => {
                let mut earlier = (1..LOOK_BACK).map_while(|back| self.instruction(call.offset(-4 * back)));
                let load = earlier.find(|it| it.effects().writes.contains(instruction.general(Field::S)))?;
                let entry = self.executable.global_pointer?.offset(load.signed_immediate());
                self.machine
                    .peek(entry)
                    .filter(|_| load.op == Op::Lw && load.general(Field::S) == Register::GP)
                    .map(Address)
            }
            _ => None,
        }
    }

    /// Whether it loads `$sp`, as `longjmp` does, or adds `$v1` to it, as the unwinder of exceptions does.
    fn replaces_stack(&self, function: &Symbol) -> bool {
        let addresses = (0..).map(|index| function.address.offset(4 * index));
        let body = addresses.take_while(|&pc| self.holding(pc) == Some(function)).filter_map(|pc| self.instruction(pc));
        body.filter(|it| it.effects().writes.contains(Register::SP))
            .any(|it| it.op == Op::Lw || it.op == Op::Addu && it.general(Field::T) == Register::V1)
    }
}
