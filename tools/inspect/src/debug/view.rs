//! What a debugger shows of the machine, as data.

use mariner_assembler::listing::{disassemble_marie, disassemble_mips};
use mariner_runtime::image::{Address, Span};
use mariner_runtime::mips::{Instruction, Op, Register};
use mariner_runtime::report::{self, Message};
use mariner_runtime::{Ending, Machine};

use super::command::Command;
use super::data_path::DataPath;
use super::labels::{Declared, Label};
use super::names;
use super::session::Session;
use crate::step::{CONTROL_REGISTERS, Storage};

/// The instruction that is about to run.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub pc: Address,
    /// How many instructions have begun.
    pub steps: u64,
    /// Its statement, if it has source.
    pub span: Option<Span>,
    /// The statement's place, as `label` or `label+offset`.
    pub label: Option<String>,
    /// `None` if no word lies there.
    pub disassembly: Option<String>,
}

/// What a register or word holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub storage: Storage,
    pub name: String,
    pub bits: u64,
    /// As a number of its type, or as an address with its label.
    pub text: String,
}

/// A call that has not returned.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// Where the call was made.
    pub call: Address,
    pub span: Option<Span>,
    pub callee: Option<String>,
}

impl Session<'_> {
    pub fn position(&self) -> Position {
        let (image, machine) = (self.source.image, self.machine());
        let (pc, origin) = (machine.pc(), image.source_map.origin(machine.pc()));
        let disassembly = Storage::Word(pc).read(machine).map(|word| match machine {
            Machine::Mips(_) | Machine::Linux(_) => disassemble_mips(word as u32, pc, image),
            Machine::Marie(_) => disassemble_marie(word as u16, image),
        });
        let label = origin.and_then(|origin| report::label_of(image, origin.address));
        Position { pc, steps: machine.steps(), span: origin.map(|origin| origin.span), label, disassembly }
    }

    /// `None` if the machine has no such register or word.
    pub fn value(&self, storage: Storage) -> Option<Value> {
        let (image, machine) = (self.source.image, self.machine());
        let bits = self.read(storage)?;
        Some(Value { storage, name: storage.name(image), bits, text: storage.show(image, machine, bits) })
    }

    /// MARIE's accumulator, or every MIPS register outside coprocessor 0.
    pub fn registers(&self) -> Vec<Value> {
        let of_both = Register::all().map(Storage::Register).chain([Storage::Accumulator]);
        of_both.filter_map(|storage| self.value(storage)).collect()
    }

    /// Coprocessor 0's registers. MARIE has none.
    pub fn control_registers(&self) -> Vec<Value> {
        CONTROL_REGISTERS.iter().filter_map(|(number, _)| self.value(Storage::Control(*number))).collect()
    }

    /// MARIE's registers, and how many of the next instruction's [transfers](Self::transfers) have made them so.
    pub fn data_path(&self) -> Option<(DataPath, usize)> {
        self.after_transfers().map(|(path, _)| (path, self.transfers_shown()))
    }

    /// A machine that has halted stays at its Halt, though it has made all of that instruction's transfers.
    fn transfers_shown(&self) -> usize {
        let has_halted = matches!(self.ending(), Some(Ending::Exit(_))) && !self.history.has_future();
        if has_halted { self.transfers().len() } else { self.transfers_made }
    }

    /// Also gives the address and the word of a store that is among the transfers made.
    fn after_transfers(&self) -> Option<(DataPath, Option<(u16, u16)>)> {
        let Machine::Marie(machine) = self.machine() else { return None };
        let (mut path, mut stored) = (self.history.data_path.at(machine), None);
        for transfer in self.transfers().into_iter().take(self.transfers_shown()) {
            stored = path.apply(transfer, &*machine.memory, self.input).or(stored);
        }
        Some((path, stored))
    }

    /// In the middle of an instruction, the machine itself is still at its start.
    fn read(&self, storage: Storage) -> Option<u64> {
        match (storage, (self.transfers_shown() > 0).then(|| self.after_transfers()).flatten()) {
            (Storage::Pc, Some((path, _))) => Some(path.pc.into()),
            (Storage::Word(wanted), Some((_, Some((address, word))))) if wanted.0 == u32::from(address) => {
                Some(word.into())
            }
            _ => storage.read(self.machine()),
        }
    }

    /// In address order.
    pub fn labels(&self) -> impl Iterator<Item = Label> {
        self.source.image.symbols.all().iter().map(|symbol| self.declarations.label(self.machine(), symbol))
    }

    pub fn label(&self, name: &str) -> Option<Label> {
        self.source.image.symbols.named(name).map(|symbol| self.declarations.label(self.machine(), symbol))
    }

    /// The commands that give `target`, a [register or word](Self::storage), the value `text`: a number, a character
    /// or a label's address. A label takes a value of the type that it was declared with.
    pub fn assignment(&self, target: &str, text: &str) -> Result<Vec<Command>, String> {
        let storage = self.storage(target)?;
        let label = self.label(target).filter(|_| matches!(self.machine(), Machine::Mips(_) | Machine::Linux(_)));
        let real = || names::real(text).ok_or(format!("`{text}` is no number"));
        let integer = |bits: u32| {
            let value = names::integer(text).or_else(|| Some(self.label(text)?.address.0 as i32));
            let value = value.ok_or(format!("`{text}` is no whole number, character or label"))?;
            let fits = matches!(i64::from(value) >> (bits - 1), -1..=1);
            fits.then_some(u64::from(value as u32 & u32::MAX >> (32 - bits)))
                .ok_or(format!("{text} needs over {bits} bits"))
        };
        let set = |storage, bits| Command::Set { storage, bits };
        Ok(match (storage, label.map(|label| (label.declared, label.address))) {
            (Storage::Word(word), Some((Declared::Doubles, _))) => {
                let bits = real()?.to_bits();
                vec![set(storage, bits & 0xffff_ffff), set(Storage::Word(word.offset(4)), bits >> 32)]
            }
            (_, Some((Declared::Floats, _))) => vec![set(storage, (real()? as f32).to_bits().into())],
            (Storage::Register(it), _) if it.is_float() => vec![set(storage, (real()? as f32).to_bits().into())],
            (_, Some((declared, address))) if declared.width() < 4 => {
                let (bits, shift) = (8 * declared.width() as u32, 8 * (address.0 & 3));
                let others = self.read(storage).unwrap_or(0) & !(((1 << bits) - 1) << shift);
                vec![set(storage, others | integer(bits)? << shift)]
            }
            _ => vec![set(
                storage,
                integer(if let Machine::Mips(_) | Machine::Linux(_) = self.machine() { 32 } else { 16 })?,
            )],
        })
    }

    /// `count` words from the one that holds `start`, each with its address. `None` is a word with no memory.
    pub fn memory(&self, start: Address, count: u32) -> impl Iterator<Item = (Address, Option<u32>)> {
        let machine = self.machine();
        let (start, stride) =
            if let Machine::Mips(_) | Machine::Linux(_) = machine { (start.0 & !3, 4) } else { (start.0, 1) };
        let addresses = (0..count).map(move |index| Address(start.wrapping_add(index.wrapping_mul(stride))));
        addresses.map(move |address| (address, self.read(Storage::Word(address)).map(|word| word as u32)))
    }

    /// Where each open call was made, outermost first.
    ///
    /// The machine counts a call or a return at once. But a delay slot belongs to the procedure that it is written in,
    /// so here neither counts until the slot has run.
    pub fn open_calls(&self) -> impl DoubleEndedIterator<Item = Address> + Clone {
        let machine = self.machine();
        let op_at = |address| machine.peek(address).and_then(Instruction::decode).map(|instruction| instruction.op);
        let is_call = |address| matches!(op_at(address), Some(Op::Jal | Op::Jalr | Op::Bltzal | Op::Bgezal));
        let (calls, jump) = (machine.calls(), machine.pc().offset(-4));
        let (calls, returning) = match machine.processor().and_then(|processor| processor.delayed_jump) {
            Some(_) if calls.last() == Some(&jump) => (&calls[..calls.len() - 1], None),
            Some(target) if op_at(jump) == Some(Op::Jr) => (calls, Some(target.offset(-8)).filter(|it| is_call(*it))),
            _ => (calls, None),
        };
        calls.iter().copied().chain(returning)
    }

    /// Outermost first.
    pub fn calls(&self) -> Vec<Frame> {
        let image = self.source.image;
        let frame = |call: Address| Frame {
            call,
            span: image.source_map.origin(call).map(|origin| origin.span),
            callee: report::callee(image, call).map(str::to_owned),
        };
        self.open_calls().map(frame).collect()
    }

    /// Why the run ended, if it has and that needs saying.
    pub fn explanation(&self) -> Option<Message> {
        report::describe(self.source.image, self.machine(), self.ending()?, true)
    }
}
