//! MARIE as a guest of the translator. Word `n` of memory is at byte address `2n`.

mod pointers;
mod survey;

use mariner_runtime::image::layout::Region;
use mariner_runtime::image::{Address, Image, MarieProgram};
use mariner_runtime::marie::{ADDRESS_MASK, Instruction, MEMORY_WORDS, Op};
use mariner_runtime::native::ACCUMULATOR;

use self::pointers::Pointer;
use self::survey::{Role, Survey, following};
use crate::ir::{Access, Area, Binary, Build, Compare, MemoryMap, MemoryUse, Type, Unary, Value, Variable, Variables};
use crate::lift::{Builder, Lift};
use crate::recover::guest::{Convention, Flow, Guest, Step};

const AC: Variable = Variable(ACCUMULATOR as u8);

/// What a program makes up at run time and is translated all the same.
const PATCHED_OPS: [Op; 5] = [Op::Load, Op::Store, Op::Add, Op::Subt, Op::LoadImmi];

/// The jump table of every `JumpI`. A patched `Jump` has its own, numbered by its address.
const THROUGH_POINTERS: usize = MEMORY_WORDS;

pub struct Marie {
    survey: Survey,
    memory: MemoryMap,
}

impl Marie {
    pub fn new(image: &Image, program: &MarieProgram) -> Self {
        let survey = Survey::new(image, program);
        let memory = MemoryMap {
            mapped: vec![Region { first: 0, last: 2 * MEMORY_WORDS as u32 - 1 }],
            table: survey.roles.iter().map(|&role| role as u8).collect(),
            ..MemoryMap::default()
        };
        Self { survey, memory }
    }

    fn flow(&self, pc: u16) -> Flow {
        let Some(Instruction { op, operand }) = Instruction::decode(self.survey.word(pc)) else {
            return Flow::Interpret;
        };
        match (self.survey.role(pc), op) {
            _ if !self.survey.is_code[usize::from(pc)] => Flow::Interpret,
            (Role::Variable, Op::Jump) => Flow::IndirectJump(pc.into()),
            (Role::Variable, _) if PATCHED_OPS.contains(&op) || self.survey.word(pc) == 0 => Flow::Next,
            (Role::Variable, _) => Flow::Interpret,
            (_, Op::Halt) => Flow::Halt,
            (_, Op::Jump) => Flow::Jump(address(operand)),
            (_, Op::JnS) => Flow::Call(address(following(operand, 1))),
            (_, Op::Skipcond) => Flow::Branch(address(following(pc, 2))),
            (_, Op::JumpI) if self.survey.role(operand) == Role::Assumed => {
                Flow::Jump(address(self.survey.word(operand) & ADDRESS_MASK))
            }
            (_, Op::JumpI) if self.survey.is_link[usize::from(operand)] => Flow::Return,
            (_, Op::JumpI) => Flow::IndirectJump(THROUGH_POINTERS),
            _ => Flow::Next,
        }
    }

    /// The word that an instruction names.
    fn read(&self, word: u16, ir: &mut Builder) -> Value {
        if self.survey.role(word) == Role::Assumed {
            return ir.function().constant(Type::I16, self.survey.word(word).into());
        }
        let zero = ir.int(0);
        ir.load(Type::I16, zero, named(word))
    }

    fn write(&self, word: u16, value: Value, ir: &mut Builder) {
        let zero = ir.int(0);
        ir.store(zero, named(word), value);
    }

    fn pointer_in(&self, word: u16, ir: &mut Builder) -> Pointer {
        let contents = self.read(word, ir);
        Pointer { word: ir.unary(Unary::ZeroExtend, Type::I32, contents), likely_top: 0 }
    }

    fn lift_fixed(&self, pc: u16, Instruction { op, operand }: Instruction, ir: &mut Builder) -> Option<Value> {
        match op {
            Op::Load | Op::Add | Op::Subt => {
                let value = self.read(operand, ir);
                accumulate(op, value, ir);
            }
            Op::Store => self.write(operand, ir.get(AC), ir),
            Op::LoadImmi => {
                let value = ir.function().constant(Type::I16, operand.into());
                ir.set(AC, value);
            }
            Op::AddI | Op::LoadI | Op::StoreI => self.access_through(self.pointer_in(operand, ir), op, ir),
            Op::Input => ir.service(Variables::EMPTY, Variables::of(AC), MemoryUse::None),
            Op::Output => ir.service(Variables::of(AC), Variables::EMPTY, MemoryUse::None),
            Op::JnS => self.write(operand, ir.function().constant(Type::I16, following(pc, 1).into()), ir),
            Op::JumpI => return Some(self.pointer_in(operand, ir).address(ir)),
            Op::Skipcond => {
                let test =
                    [Compare::Less, Compare::Equal, Compare::Greater, Compare::NotEqual][usize::from(operand >> 10)];
                let accumulator = ir.get(AC);
                return Some(ir.compare_with(test, accumulator, 0));
            }
            Op::Jump | Op::Halt => {}
        }
        None
    }
}

fn address(word: u16) -> Address {
    Address(word.into())
}

fn named(word: u16) -> Access {
    Access::new(2 * i32::from(word), 2, Area::Anywhere)
}

/// Does to the accumulator what `op` does with the word that it has read.
fn accumulate(op: Op, value: Value, ir: &mut Builder) {
    let old = ir.get(AC);
    let new = match op {
        Op::Add | Op::AddI => ir.binary(Binary::Add, old, value),
        Op::Subt => ir.binary(Binary::Sub, old, value),
        _ => value,
    };
    ir.set(AC, new);
}

impl Guest for Marie {
    fn entry(&self) -> Address {
        address(self.survey.roots[0])
    }

    fn steps(&self) -> Vec<Address> {
        self.survey.roots.iter().copied().map(address).collect()
    }

    fn labels(&self) -> Vec<Address> {
        self.survey.taken.iter().copied().map(address).collect()
    }

    fn jump_table(&self, number: usize) -> Vec<Address> {
        let known = match number {
            THROUGH_POINTERS => self.survey.taken.clone(),
            pc => self.survey.row_of_jumps(self.survey.word(pc as u16) & ADDRESS_MASK).collect(),
        };
        known.into_iter().map(address).collect()
    }

    fn usual_convention(&self) -> Convention {
        Convention { params: Variables::of(AC), results: Variables::of(AC) }
    }

    fn step(&self, pc: Address) -> Step {
        let pc = pc.0 as u16;
        let step = Step::new(self.flow(pc), address(following(pc, 1)));
        let loads =
            Instruction::decode(self.survey.word(pc)).is_some_and(|it| matches!(it.op, Op::Load | Op::LoadImmi));
        // Any other step may hand over to the interpreter, which then needs the accumulator.
        let overwrites = loads && self.survey.role(pc) == Role::Assumed;
        let accumulator = |yes: bool| if yes { Variables::of(AC) } else { Variables::EMPTY };
        Step { reads: accumulator(!overwrites), writes: accumulator(true), overwrites: accumulator(overwrites), ..step }
    }

    fn registers(&self) -> Variables {
        Variables::of(AC)
    }

    fn register_type(&self, _: Variable) -> Type {
        Type::I16
    }

    fn memory_map(&self) -> &MemoryMap {
        &self.memory
    }

    fn assumed_words(&self) -> Vec<(Address, u16)> {
        (0..MEMORY_WORDS as u16)
            .filter(|&word| self.survey.role(word) == Role::Assumed)
            .map(|word| (address(word), self.survey.word(word)))
            .collect()
    }
}

impl Lift for Marie {
    fn lift(&self, pc: Address, builder: &mut Builder) -> Option<Value> {
        builder.begin_instruction(pc, None);
        let pc = pc.0 as u16;
        let instruction = Instruction::decode(self.survey.word(pc)).expect("only instructions are lifted");
        match self.survey.role(pc) {
            Role::Assumed => self.lift_fixed(pc, instruction, builder),
            _ => self.lift_patched(self.pointer_in(pc, builder).word, instruction.op, builder),
        }
    }
}
