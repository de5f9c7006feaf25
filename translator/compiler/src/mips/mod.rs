//! MIPS as a guest of the translator.

mod code;
mod control;
mod float;
mod integer;
mod memory;
mod partial;
mod release2;
mod selection;
mod service;
mod shape;
mod state;
mod targets;
mod values;
mod view;

use mariner_runtime::image::{Address, Image};
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Layout, Op, Register};

use self::code::Code;
pub use self::selection::Selection;
use self::service::Service;
use self::shape::Shape;
use self::targets::Targets;
use self::values::Values;
pub use self::view::View;
use crate::guest::{Convention, Flow, Guess, Guest, MemoryMap, Step};
use crate::ir::{Build, Compare, Type, Value, Variable, Variables};
use crate::lift::{Builder, Lift};
use crate::options::Settings;

pub struct Mips<'a> {
    program: View<'a>,
    layout: &'static Layout,
    code: Code<'a>,
    values: Values,
    targets: Targets,
    memory: MemoryMap,
    checks_addresses: bool,
    /// What a syscall of unknown number may do.
    any_service: Service,
    ever_read: Variables,
}

impl<'a> Mips<'a> {
    pub fn new(image: &'a Image, program: View<'a>, settings: &'a Settings) -> Self {
        let code = Code::new(program, &image.symbols, settings.scope.as_ref());
        let (mut values, any_service) = (Values::find(&code), Service::any(program));
        // Where the interpreter often begins, at an instruction or at the jump before it, a guess may have been wrong.
        values.results.retain(|&pc, _| !settings.profile.is_hot(pc) && !settings.profile.is_hot(pc.offset(-4)));
        let read_by_code = match code.executable {
            // It can make code of its own, as gcc's trampolines do.
            Some(_) => all_registers(),
            None => program
                .words()
                .filter_map(|(pc, _)| code.instruction(pc))
                .flat_map(|it| it.effects().reads.iter())
                .map(Variable::from)
                .collect(),
        };
        let in_mars = || memory::map(program, &values.frames, &settings.options);
        Self {
            program,
            layout: program.settings.memory_config.layout(),
            memory: code.executable.map_or_else(in_mars, memory::map_of_process),
            checks_addresses: settings.options.exact_state,
            ever_read: read_by_code | any_service.reads | any_service.writes,
            any_service,
            targets: Targets::find(&code, &values, settings),
            values,
            code,
        }
    }

    fn service_number(&self, pc: Address) -> Option<u32> {
        if let Shape::Constant(number) = *self.values.operands.get(&pc)? { Some(number) } else { None }
    }

    fn service(&self, pc: Address) -> Service {
        self.service_number(pc).map_or(self.any_service, |number| Service::numbered(number, self.program))
    }

    /// The one address that a `jr` or `jalr` is taken to lead to.
    fn guessed_target(&self, pc: Address) -> Option<Address> {
        if let Flow::Call(target) | Flow::Jump(target) = *self.targets.flows.get(&pc)? { Some(target) } else { None }
    }

    fn flow(&self, pc: Address, jump: Extended) -> Flow {
        match self.code.direct_target(pc, jump) {
            None if let Some(flow) = self.targets.flows.get(&pc) => flow.clone(),
            None if jump.op == Op::Jalr => Flow::IndirectCall(Vec::new()),
            None if self.code.executable.is_some() && jump.general(Field::S) == values::T9 => Flow::IndirectTailCall,
            None => Flow::Return,
            Some(target) if code::is_call(jump) => self.code.between_increments(pc, Flow::Call(target)),
            Some(target) if code::is_always_taken(jump) => self.code.between_increments(pc, Flow::Jump(target)),
            Some(target) => Flow::Branch(target),
        }
    }

    /// The instruction in the delay slot of the jump at `pc`, if there are slots and it is an ordinary one.
    fn slot(&self, pc: Address) -> Option<Extended> {
        let slot = self.code.instruction(pc.offset(4)).filter(|_| self.program.settings.delayed_branching)?;
        (!code::is_jump(slot.op) && slot.op != Op::Syscall && is_translated(slot)).then_some(slot)
    }

    fn at<'b, 'c>(&'b self, pc: Address, instruction: Extended, builder: &'b mut Builder<'c>) -> Lifting<'b, 'c> {
        let class = builder.options.classes.as_ref().map(|classes| classes[instruction.like() as usize]);
        builder.begin_instruction(pc, class);
        Lifting { guest: self, pc, instruction, builder }
    }
}

/// Coprocessor 0 and instructions that always fault are too rare to be worth translating.
fn is_translated(instruction: Extended) -> bool {
    !matches!(instruction.op, Op::Break | Op::Eret | Op::Mfc0 | Op::Mtc0)
        && !instruction.has_odd_double()
        && release2::is_translated(instruction)
}

fn all_registers() -> Variables {
    Register::all().skip(1).map(Variable::from).collect()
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

impl Guest for Mips<'_> {
    fn entry(&self) -> Address {
        self.program.entry
    }

    fn roots(&self) -> Vec<Address> {
        // Source is small enough to take whole, which covers the jumps that no analysis foresees.
        match self.code.executable {
            Some(_) => self.values.roots.clone(),
            None => self.program.words().map(|(pc, _)| pc).collect(),
        }
    }

    fn handlers(&self) -> Vec<Address> {
        self.program.word_at(self.layout.handler).map(|_| self.layout.handler).into_iter().collect()
    }

    fn callable(&self) -> Vec<Address> {
        self.targets.callable.iter().copied().collect()
    }

    fn jump_table(&self, number: usize) -> Vec<Address> {
        self.targets.tables[number].clone()
    }

    fn usual_convention(&self) -> Convention {
        let set = |registers: &[Register]| registers.iter().copied().map(Variable::from).collect();
        Convention {
            params: set(&[Register::SP, Register::RA, Register::A0, Register::A1, Register::A2]),
            results: set(&[Register::SP, Register::RA, Register::V0, Register::A0, Register::A1, Register::A2]),
        }
    }

    fn step(&self, pc: Address) -> Step {
        let mut step = Step::new(Flow::Next, pc.offset(4));
        let instruction = match self.code.instruction(pc) {
            _ if self.code.is_elsewhere(pc) => return Step { flow: Flow::IndirectTailCall, ..step },
            _ if !self.code.is_wanted(pc) => return Step { flow: Flow::Interpret, ..step },
            // The table of pages must not change under code that reads it.
            Some(call) if call.op == Op::Syscall && self.memory.is_paged && self.checks_addresses => {
                return Step { flow: Flow::Interpret, ..step };
            }
            Some(instruction) if is_translated(instruction) => instruction,
            // Without a handler, which makes every register live anyway, these end the program.
            Some(instruction) if instruction.op == Op::Break => return Step { flow: Flow::Halt, ..step },
            None if self.program.word_at(pc).is_none() && self.code.executable.is_none() => {
                return Step { flow: Flow::Halt, ..step };
            }
            _ => return Step { flow: Flow::Interpret, ..step },
        };
        add_effects(&mut step, instruction);
        if instruction.op == Op::Syscall {
            let service = self.service(pc);
            step.reads |= service.reads | service.writes;
            step.writes |= service.writes;
            step.guess = self.service_number(pc).map(|number| service::grounds(&self.code, pc, number));
            if service.exits {
                step.flow = Flow::Halt;
            }
        } else if code::is_jump(instruction.op) {
            step.flow = self.flow(pc, instruction);
            step.guess = self.guessed_target(pc).map(|_| Guess::Unproved);
            if self.program.settings.delayed_branching {
                match self.slot(pc).filter(|_| !code::links_if_taken(instruction)) {
                    Some(slot) => {
                        let certain = step.overwrites;
                        add_effects(&mut step, slot);
                        step.overwrites = if instruction.is_likely() { certain } else { step.overwrites };
                    }
                    None => return Step::new(Flow::Interpret, step.next),
                }
                step.next = pc.offset(8);
            }
        }
        if [pc, step.next.offset(-4)].iter().any(|pc| self.values.results.contains_key(pc)) {
            step.guess = Some(Guess::Unproved);
        }
        step
    }

    fn registers(&self) -> Variables {
        all_registers()
    }

    fn ever_read(&self) -> Variables {
        self.ever_read
    }

    fn register_type(&self, register: Variable) -> Type {
        if Variables::FLOATS.contains(register) { Type::F32 } else { Type::I32 }
    }

    fn alignment_bits(&self) -> u32 {
        2
    }

    fn memory_map(&self) -> &MemoryMap {
        &self.memory
    }

    fn initial_word(&self, address: Address) -> Option<u32> {
        self.code.data_word(address)
    }

    /// Self-modifying programs ask the machine whether any text has changed.
    fn assumed_words(&self) -> Vec<(Address, u16)> {
        Vec::new()
    }
}

impl Lift for Mips<'_> {
    fn lift(&self, pc: Address, builder: &mut Builder) -> Option<Value> {
        if self.code.is_elsewhere(pc) {
            return Some(builder.int(pc.0.into()));
        }
        let instruction = self.code.instruction(pc).expect("only instructions are lifted");
        let mut lifting = self.at(pc, instruction, builder);
        if !code::is_jump(instruction.op) {
            lifting.ordinary();
            return None;
        }
        let outcome = lifting.jump();
        if let Some(slot) = self.slot(pc) {
            let lift_slot = |builder: &mut Builder| self.at(pc.offset(4), slot, builder).ordinary();
            match outcome.filter(|_| instruction.is_likely()) {
                Some(taken) => builder.only_if(taken, lift_slot),
                None => lift_slot(builder),
            }
        }
        let target = self.code.direct_target(pc, instruction).filter(|_| code::is_always_taken(instruction));
        target.map(|target| builder.int(target.0.into())).or(outcome)
    }
}

/// One instruction being lifted.
struct Lifting<'a, 'b> {
    guest: &'a Mips<'a>,
    pc: Address,
    instruction: Extended,
    builder: &'a mut Builder<'b>,
}

impl Lifting<'_, '_> {
    fn ordinary(&mut self) {
        let operands = self.instruction.op.row().operands;
        if let Some(added) = self.instruction.added() {
            self.added(added);
        } else if operands.contains(&Operand::Memory) {
            self.access();
        } else if self.instruction.op == Op::Syscall {
            self.syscall();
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

    fn write(&mut self, field: Field, mut value: Value) {
        if let Some(&guess) = self.guest.values.results.get(&self.pc) {
            let other = self.builder.compare_with(Compare::NotEqual, value, guess.into());
            self.builder.interpret_if(other);
            value = self.builder.int(guess.into());
        }
        self.set_register(self.instruction.general(field), value);
    }

    fn flag(&mut self) -> Value {
        self.register(Register::flag(Operand::ReadFlag.extract(self.instruction.word)))
    }
}
