//! What MIPS instructions mean. `mars` and `linux` share this, and give it the rest as a [`System`].

mod control;
mod float;
mod integer;
mod memory;
mod partial;
mod release2;
mod text;

use mariner_runtime::Access as Direction;
use mariner_runtime::image::Address;
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Op, Register};
use mariner_runtime::native::MarkKind;

pub use self::float::Floats;
pub use self::text::{Text, data_word, data_words, is_always_taken, is_call, links_if_taken};
use crate::ir::{Access, Build, Type, Value, Variable, Variables};
use crate::lift::Builder;
use crate::recover::guest::{Flow, Step};

/// All that differs between the machines that have a MIPS processor.
pub trait System {
    fn text(&self) -> Text<'_>;

    fn floats(&self) -> Floats;

    /// Checks an address as far as the hardware will not, and says how to access it.
    fn check_access(&self, address: Value, access: Access, direction: Direction, ir: &mut Builder) -> Access;

    /// Whether each store sets the marks of its words.
    fn marks_stores(&self) -> bool {
        false
    }

    /// The instruction overflows or traps if `condition` holds.
    fn fault_if(&self, condition: Value, kind: MarkKind, details: [Value; 2], ir: &mut Builder);

    fn syscall(&self, pc: Address, ir: &mut Builder);
}

pub fn all_registers() -> Variables {
    Register::all().skip(1).map(Variable::from).collect()
}

pub fn register_type(register: Variable) -> Type {
    if Variables::FLOATS.contains(register) { Type::F32 } else { Type::I32 }
}

/// Coprocessor 0 and instructions that always fault are too rare to be worth translating.
fn is_translated(instruction: Extended) -> bool {
    !matches!(instruction.op, Op::Break | Op::Eret | Op::Mfc0 | Op::Mtc0)
        && !instruction.has_odd_double()
        && release2::is_translated(instruction)
}

/// The instruction in the delay slot of the jump at `pc`, if there are slots and it is an ordinary one.
pub fn slot(text: Text, pc: Address) -> Option<Extended> {
    let slot = text.instruction(pc.offset(4)).filter(|_| text.has_delay_slots)?;
    (!slot.op.is_jump() && slot.op != Op::Syscall && is_translated(slot)).then_some(slot)
}

/// The step at `pc`, but for what a syscall does. `flow` says where a jump leads.
pub fn step(text: Text, pc: Address, flow: impl FnOnce(Extended) -> Flow) -> Step {
    let (mut step, interpreted) = (Step::new(Flow::Next, pc.offset(4)), Step::new(Flow::Interpret, pc.offset(4)));
    let Some(instruction) = text.instruction(pc).filter(|&it| is_translated(it)) else { return interpreted };
    add_effects(&mut step, instruction);
    if !instruction.op.is_jump() {
        return step;
    }
    if text.has_delay_slots {
        let Some(slot) = slot(text, pc).filter(|_| !links_if_taken(instruction)) else { return interpreted };
        let certain = step.overwrites;
        add_effects(&mut step, slot);
        step.overwrites = if instruction.is_likely() { certain } else { step.overwrites };
    }
    Step { flow: flow(instruction), next: text.after_jump(pc), ..step }
}

fn add_effects(step: &mut Step, instruction: Extended) {
    let effects = instruction.effects();
    let (flags_read, flags_written) = release2::flags_used(instruction);
    step.reads |= (flags_read | effects.reads.into()) - step.overwrites;
    step.writes |= flags_written | effects.writes.into();
    step.overwrites |= effects.overwrites.into();
    for operand in instruction.operands() {
        if let Operand::ReadDouble(field) | Operand::WriteDouble(field) | Operand::UpdateDouble(field) = operand {
            step.doubles |= Variables::of(Register::float(instruction.field(*field))).with_whole_pairs();
        }
    }
}

/// See [`crate::lift::Lift::lift`].
pub fn lift(system: &dyn System, pc: Address, builder: &mut Builder) -> Option<Value> {
    let text = system.text();
    let instruction = text.instruction(pc).expect("only instructions are lifted");
    let mut lifting = Lifting::begin(system, pc, instruction, builder);
    if !instruction.op.is_jump() {
        lifting.ordinary();
        return None;
    }
    let outcome = lifting.jump();
    if let Some(slot) = slot(text, pc) {
        let lift_slot = |builder: &mut Builder| Lifting::begin(system, pc.offset(4), slot, builder).ordinary();
        match outcome.filter(|_| instruction.is_likely()) {
            Some(taken) => builder.only_if(taken, lift_slot),
            None => lift_slot(builder),
        }
    }
    let target = text.direct_target(pc, instruction).filter(|_| is_always_taken(instruction));
    target.map(|target| builder.int(target.0.into())).or(outcome)
}

/// One instruction being lifted.
struct Lifting<'a, 'b> {
    system: &'a dyn System,
    pc: Address,
    instruction: Extended,
    builder: &'a mut Builder<'b>,
}

impl<'a, 'b> Lifting<'a, 'b> {
    fn begin(system: &'a dyn System, pc: Address, instruction: Extended, builder: &'a mut Builder<'b>) -> Self {
        let class = builder.options.classes.as_ref().map(|classes| classes[instruction.like() as usize]);
        builder.begin_instruction(pc, class);
        Self { system, pc, instruction, builder }
    }

    fn ordinary(&mut self) {
        let operands = self.instruction.op.row().operands;
        if let Some(added) = self.instruction.added() {
            self.added(added);
        } else if operands.contains(&Operand::Memory) {
            self.access();
        } else if self.instruction.op == Op::Syscall {
            self.system.syscall(self.pc, self.builder);
        } else if float::is_coprocessor_1(*self.instruction) {
            self.float();
        } else {
            self.integer();
        }
    }

    fn register(&mut self, register: Register) -> Value {
        if register == Register::ZERO { self.builder.int(0) } else { self.builder.get(register.into()) }
    }

    fn set_register(&mut self, register: Register, value: Value) {
        if register != Register::ZERO {
            self.builder.set(register.into(), value);
        }
    }

    fn read(&mut self, field: Field) -> Value {
        self.register(self.instruction.general(field))
    }

    fn write(&mut self, field: Field, value: Value) {
        self.set_register(self.instruction.general(field), value);
    }

    fn flag(&mut self) -> Value {
        self.register(Register::flag(Operand::ReadFlag.extract(self.instruction.word)))
    }
}
