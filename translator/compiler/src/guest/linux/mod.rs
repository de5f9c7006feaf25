//! Linux executables. A [`Survey`] divides the text into procedures, and each is translated on its own.
//!
//! # Why all hot code is native
//!
//! Every word of text lies in a procedure, and every block of a procedure is translated, whether or not anything is seen
//! to reach it. Each of these is an entry, and so is in the table through which any indirect jump or call can go:
//!
//! - a procedure's start, and the target of any branch from another procedure;
//! - any address of code that a word of data gives, plainly or plus a global pointer, or that instructions make;
//! - the start of any code that nothing is seen to reach, such as a landing pad;
//! - the address after each call, and the header of each loop.
//!
//! Guesses, of a switch's table or of a callee, only say what to try before that table. None of this uses symbols,
//! sections, or the shape of one compiler's code. So these alone reach the interpreter:
//!
//! | What | Why it is rare |
//! |---|---|
//! | A jump into the middle of code that is also reached in the usual way, at an address that is neither held nor made | Compilers take the address of every label that they jump to indirectly |
//! | Code outside the text, such as a trampoline on the stack | It is a few instructions, which end in a jump to an entry |
//! | An instruction that faults, meets a NaN, or is [not translated](super::mips) | These end the program, or are exceptional in it |
//! | A signal's delivery, and the system calls that change what translated code assumes | Each costs a call of the kernel anyway |
//!
//! The interpreter then goes on to the next call, return or loop header, so it never turns a loop twice.

mod constants;
mod inlining;
mod procedures;
mod signals;
mod survey;

use std::collections::BTreeMap;
use std::ops::Range;

use mariner_runtime::Access as Direction;
use mariner_runtime::image::{Address, Executable};
use mariner_runtime::linux;
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::release2::{Added, Extended, InstructionSet};
use mariner_runtime::mips::{Class, Op, Register};
use mariner_runtime::native::MarkKind;

use self::constants::{Shape, T9};
use self::inlining::Inlined;
pub use self::survey::Survey;
use super::mips::{self, Floats, System, Text};
use crate::ir::{Access, MemoryMap, Type, Value, Variable, Variables};
use crate::lift::{Builder, Lift};
use crate::options::Settings;
use crate::recover::guest::{Convention, Flow, Guest, Step};

/// Linux maps nothing below this address.
const LOWEST_MAPPING: u32 = 0x1_0000;

/// Position-independent code sets `$gp` in nearly every procedure and after every call, and passing it spares those
/// stores. Compiled code hardly ever reads another register that its callee has written.
pub fn convention() -> Convention {
    let set = |registers: &[Register]| registers.iter().copied().map(Variable::from).collect();
    Convention {
        params: set(&[Register::SP, Register::GP, Register::A0, Register::A1]),
        results: set(&[Register::SP, Register::GP, Register::V0]),
    }
}

fn text_of(executable: &Executable) -> Text<'_> {
    static NONE: BTreeMap<Address, Address> = BTreeMap::new();
    let (segments, byte_order) = (&executable.text, executable.byte_order);
    Text { segments, far_branches: &NONE, has_delay_slots: true, instruction_set: InstructionSet::Release2, byte_order }
}

/// What the procedures share.
pub struct Program<'a> {
    executable: &'a Executable,
    text: Text<'a>,
    survey: &'a Survey,
    memory: MemoryMap,
    may_inline: bool,
}

impl<'a> Program<'a> {
    pub fn new(executable: &'a Executable, survey: &'a Survey, settings: &Settings) -> Self {
        // Pages come and go, so only the stack is sure to be there. Exact code must not keep its words in registers.
        let stack = Some(linux::STACK).filter(|_| !settings.options.exact_state);
        let memory = MemoryMap {
            mapped: stack.into_iter().collect(),
            stack,
            table: Vec::new(),
            unmapped_start: LOWEST_MAPPING,
            may_be_shared: true,
            is_seen_at_traps: settings.options.display,
            byte_order: executable.byte_order,
        };
        Self { executable, text: text_of(executable), survey, memory, may_inline: !settings.options.debuggable }
    }

    /// Where a call or a jump most likely leads, if that is one address.
    fn callee(&self, pc: Address, jump: Extended) -> Option<Address> {
        let guessed =
            || if let Shape::Constant(callee) = *self.survey.jumps.get(&pc)? { Some(Address(callee)) } else { None };
        self.text.direct_target(pc, jump).or_else(guessed)
    }
}

/// The number of the table of a jump whose own is not known. All others are numbered by their address.
const ALL_LABELS: usize = 0;

pub struct Procedure<'a> {
    program: &'a Program<'a>,
    range: Range<Address>,
    /// The likely targets of its switches.
    tables: BTreeMap<usize, Vec<Address>>,
    inlined: Inlined,
}

impl<'a> Procedure<'a> {
    pub fn new(program: &'a Program<'a>, start: Address) -> Self {
        let range = program.survey.procedure_holding(start).expect("a procedure starts there");
        let inlined = if program.may_inline { Inlined::choose(program, &range) } else { Inlined::default() };
        Self { tables: switch_tables(program, &range), program, range, inlined }
    }

    fn flow(&self, pc: Address, jump: Extended) -> Flow {
        let (direct, inlined) = (self.program.text.direct_target(pc, jump), self.inlined.calls.get(&pc).copied());
        match direct {
            Some(_) if let Some(callee) = inlined => Flow::Call(callee),
            _ if mips::is_call(jump) => Flow::IndirectCall(inlined.into_iter().collect()),
            Some(target) if mips::is_always_taken(jump) => Flow::Jump(target),
            Some(target) => Flow::Branch(target),
            None => match (self.program.survey.jumps.get(&pc), jump.general(Field::S)) {
                (Some(&Shape::Element { table, .. }), _) if self.tables.contains_key(&(table as usize)) => {
                    Flow::IndirectJump(table as usize)
                }
                (_, Register::RA) => Flow::Return,
                // Position-independent code needs its own address in this register.
                (_, T9) => Flow::IndirectTailCall,
                _ => Flow::IndirectJump(ALL_LABELS),
            },
        }
    }
}

/// Loads and stores do not count, as code whose bad accesses have a handler keeps all its state exact.
fn may_signal(instruction: Extended) -> bool {
    matches!(instruction.class(), Class::Trap | Class::System)
        || matches!(instruction.op, Op::Add | Op::Addi | Op::Sub)
        || instruction.added() == Some(Added::WriteStatus)
}

/// A switch jumps to a word of its table, plus `$gp` if the code is position-independent:
///
/// ```text
/// lw    $v0, -32740($gp)     the table's page, from the global offset table
/// addu  $v0, $v0, $a0        plus four times the case
/// lw    $v0, 1234($v0)
/// addu  $v0, $v0, $gp
/// jr    $v0
/// ```
///
/// The table is taken to go on while its words lead into the procedure, and until the procedure's next table begins.
fn switch_tables(program: &Program, procedure: &Range<Address>) -> BTreeMap<usize, Vec<Address>> {
    let table_of =
        |(_, &shape): (_, &Shape)| if let Shape::Element { table, bias } = shape { Some((table, bias)) } else { None };
    let biases: BTreeMap<u32, u32> = program.survey.jumps.range(procedure.clone()).filter_map(table_of).collect();
    let targets = |(&table, &bias): (&u32, &u32)| {
        let words = (table..u32::MAX).step_by(4).take_while(|at| *at == table || !biases.contains_key(at));
        let words =
            words.map_while(|at| mips::data_word(&program.executable.data, program.text.byte_order, Address(at)));
        let targets = words.map(|word| Address(word.wrapping_add(bias)));
        (table as usize, targets.take_while(|it| procedure.contains(it) && it.0.is_multiple_of(4)).collect::<Vec<_>>())
    };
    biases.iter().map(targets).filter(|(_, targets)| !targets.is_empty()).collect()
}

impl Guest for Procedure<'_> {
    fn entry(&self) -> Address {
        self.range.start
    }

    fn steps(&self) -> Vec<Address> {
        self.program.text.steps_but_padding(self.range.clone()).collect()
    }

    fn labels(&self) -> Vec<Address> {
        self.program.survey.labels.range(self.range.clone()).copied().collect()
    }

    fn jump_table(&self, number: usize) -> Vec<Address> {
        self.tables.get(&number).cloned().unwrap_or_else(|| self.labels())
    }

    fn step(&self, pc: Address) -> Step {
        let program = self.program;
        if !self.range.contains(&pc) && !self.inlined.holds(pc) {
            return Step { linked_to: Some(pc), ..Step::new(Flow::Elsewhere, pc.offset(4)) };
        }
        let mut step = mips::step(program.text, pc, |jump| self.flow(pc, jump));
        let slot = program.text.jump(pc).and_then(|_| mips::slot(program.text, pc));
        step.may_signal = program.text.instruction(pc).into_iter().chain(slot).any(may_signal);
        match program.text.instruction(pc) {
            Some(call) if call.op == Op::Syscall => {
                step.writes = linux::registers_written().into();
                step.reads = step.writes | linux::registers_read().into();
            }
            Some(jump) if matches!(step.flow, Flow::IndirectCall(_) | Flow::IndirectTailCall) => {
                step.linked_to = program.callee(pc, jump);
            }
            _ => {}
        }
        step
    }

    fn usual_convention(&self) -> Convention {
        convention()
    }

    fn registers(&self) -> Variables {
        mips::all_registers()
    }

    fn register_type(&self, register: Variable) -> Type {
        mips::register_type(register)
    }

    fn memory_map(&self) -> &MemoryMap {
        &self.program.memory
    }

    fn initial_word(&self, address: Address) -> Option<u32> {
        mips::data_word(&self.program.executable.data, self.program.text.byte_order, address)
    }
}

impl Lift for Procedure<'_> {
    fn lift(&self, pc: Address, builder: &mut Builder) -> Option<Value> {
        let text = self.program.text;
        let last = || if text.jump(pc).is_some() { mips::slot(text, pc) } else { text.instruction(pc) };
        if builder.options.exact_state && last().is_some_and(|it| it.like().row().access().is_some()) {
            builder.checkpoint();
        }
        mips::lift(self, pc, builder)
    }
}

impl System for Procedure<'_> {
    fn text(&self) -> Text<'_> {
        self.program.text
    }

    fn floats(&self) -> Floats {
        Floats::Architectural
    }

    /// The kernel repairs a misaligned access, so only the hardware's check of the address is needed.
    fn check_access(&self, _: Value, access: Access, _: Direction, _: &mut Builder) -> Access {
        Access { may_fault: true, ..access }
    }

    /// The interpreter sends the signal, with the state that a handler may want.
    fn fault_if(&self, condition: Value, _: MarkKind, _: [Value; 2], ir: &mut Builder) {
        ir.interpret_if(condition);
    }

    fn syscall(&self, _: Address, ir: &mut Builder) {
        ir.try_service();
    }
}
