//! Source programs, as MARS and SPIM run them: their services, their memory, and recovery by value analysis.

mod code;
mod memory;
mod service;
mod shape;
mod state;
mod targets;
mod values;

use mariner_runtime::Access as Direction;
use mariner_runtime::image::{Address, Image, MipsProgram};
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Op, Register};
use mariner_runtime::native::MarkKind;

use self::code::Code;
use self::service::Service;
use self::shape::Shape;
use self::targets::Targets;
use self::values::Values;
use super::mips::{self, Floats, System, Text};
use crate::ir::{Access, Build, Compare, MemoryMap, MemoryUse, Type, Value, Variable, Variables};
use crate::lift::{Builder, Lift};
use crate::options::Settings;
use crate::recover::guest::{Convention, Flow, Guest, Step};

pub struct Mars<'a> {
    program: &'a MipsProgram,
    code: Code<'a>,
    values: Values,
    targets: Targets,
    memory: MemoryMap,
    /// What a syscall of unknown number may do.
    any_service: Service,
    ever_read: Variables,
}

impl<'a> Mars<'a> {
    pub fn new(image: &'a Image, program: &'a MipsProgram, settings: &Settings) -> Self {
        let code = Code::new(program, &image.symbols);
        let (values, any_service) = (Values::find(&code), Service::any(program));
        let instructions = program.words().filter_map(|(pc, _)| code.text.instruction(pc));
        let read_by_code: Variables =
            instructions.flat_map(|it| it.effects().reads.iter()).map(Variable::from).collect();
        Self {
            program,
            memory: memory::map(program, &values.frames, &settings.options),
            ever_read: read_by_code | any_service.reads | any_service.writes,
            any_service,
            targets: Targets::find(&code, &values, settings.tuning.limits.call_guesses),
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

    fn flow(&self, pc: Address, jump: Extended) -> Flow {
        match self.code.text.direct_target(pc, jump) {
            None if let Some(flow) = self.targets.flows.get(&pc) => flow.clone(),
            None if jump.op == Op::Jalr => Flow::IndirectCall(Vec::new()),
            None => Flow::Return,
            Some(target) if mips::is_call(jump) => Flow::Call(target),
            Some(target) if mips::is_always_taken(jump) => Flow::Jump(target),
            Some(target) => Flow::Branch(target),
        }
    }

    fn syscall_step(&self, pc: Address) -> Step {
        let service = self.service(pc);
        // It may write over code, which only the interpreter notices.
        if self.program.settings.self_modifying && service.memory == MemoryUse::Writes {
            return Step::new(Flow::Interpret, pc.offset(4));
        }
        Step {
            reads: service.reads | service.writes | Variables::of(Register::V0),
            writes: service.writes,
            guess: self.service_number(pc).map(|number| service::grounds(&self.code, pc, number)),
            ..Step::new(if service.exits { Flow::Halt } else { Flow::Next }, pc.offset(4))
        }
    }
}

impl Guest for Mars<'_> {
    fn entry(&self) -> Address {
        self.program.entry
    }

    fn steps(&self) -> Vec<Address> {
        self.code.text.ranges().flat_map(|range| self.code.text.steps_but_padding(range)).collect()
    }

    fn handlers(&self) -> Vec<Address> {
        let handler = self.program.settings.memory_config.layout().handler;
        self.program.word_at(handler).map(|_| handler).into_iter().collect()
    }

    fn callable(&self) -> Vec<Address> {
        self.targets.callable.iter().copied().collect()
    }

    fn labels(&self) -> Vec<Address> {
        self.targets.labels.iter().copied().collect()
    }

    fn jump_table(&self, number: usize) -> Vec<Address> {
        self.targets.tables[number].clone()
    }

    fn step(&self, pc: Address) -> Step {
        let text = self.code.text;
        match text.instruction(pc).map(|instruction| instruction.op) {
            Some(Op::Syscall) => self.syscall_step(pc),
            // Without a handler, which makes every register live anyway, these end the program.
            Some(Op::Break) => Step::new(Flow::Halt, pc.offset(4)),
            None if text.word(pc).is_none() => Step::new(Flow::Halt, pc.offset(4)),
            _ => mips::step(text, pc, |jump| self.flow(pc, jump)),
        }
    }

    fn usual_convention(&self) -> Convention {
        let set = |registers: &[Register]| registers.iter().copied().map(Variable::from).collect();
        Convention {
            params: set(&[Register::SP, Register::RA, Register::A0, Register::A1, Register::A2]),
            results: set(&[Register::SP, Register::RA, Register::V0, Register::A0, Register::A1, Register::A2]),
        }
    }

    fn registers(&self) -> Variables {
        mips::all_registers()
    }

    fn ever_read(&self) -> Variables {
        self.ever_read
    }

    fn register_type(&self, register: Variable) -> Type {
        mips::register_type(register)
    }

    fn memory_map(&self) -> &MemoryMap {
        &self.memory
    }

    fn initial_word(&self, address: Address) -> Option<u32> {
        mips::data_word(&self.program.data, self.code.text.byte_order, address)
    }
}

impl Lift for Mars<'_> {
    fn lift(&self, pc: Address, builder: &mut Builder) -> Option<Value> {
        mips::lift(self, pc, builder)
    }
}

impl System for Mars<'_> {
    fn text(&self) -> Text<'_> {
        self.code.text
    }

    fn floats(&self) -> Floats {
        Floats::Java
    }

    fn check_access(&self, address: Value, access: Access, direction: Direction, ir: &mut Builder) -> Access {
        memory::check(self.program, &self.memory, address, access, direction, ir)
    }

    fn marks_stores(&self) -> bool {
        self.program.settings.marks_stores
    }

    fn fault_if(&self, condition: Value, kind: MarkKind, details: [Value; 2], ir: &mut Builder) {
        ir.fault_if(condition, kind, details);
    }

    fn syscall(&self, pc: Address, ir: &mut Builder) {
        if let Some(number) = self.service_number(pc) {
            let asked = ir.get(Register::V0.into());
            let other = ir.compare_with(Compare::NotEqual, asked, number.into());
            ir.interpret_if(other);
        }
        let service = self.service(pc);
        ir.service(service.reads, service.writes, service.memory);
    }
}
