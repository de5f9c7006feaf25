//! Runs the program, and counts its instructions as MARS does for `ic`.

use mariner_runtime::driver::{self, Driver, Engine, Tally, Until};
use mariner_runtime::image::{Address, Image, MipsProgram, Program};
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::{self, Instruction, Op};
use mariner_runtime::{Access, Ending, Machine};

use super::request::Request;
use mariner_compiler::Options;
use mariner_compiler::engine::{Choice, Tiered};

/// What `ic` counts: reads of user text, other than a read of the address just read.
#[derive(Default)]
struct TextReads {
    count: u64,
    last: Address,
}

impl TextReads {
    fn note(&mut self, machine: &mips::Machine, address: Address) {
        if machine.layout().text.contains(address) && address.0.is_multiple_of(4) && address != self.last {
            (self.count, self.last) = (self.count + 1, address);
        }
    }
}

/// Whether each instruction begun is one read of user text, so that the count follows from the steps.
fn reads_once_per_step(program: &MipsProgram) -> bool {
    let leads_to_itself = |pc: Address, word: u32| {
        let as_op = |op| Instruction { op, word };
        let may = as_op(Op::Beq).branch_target(pc) == pc || as_op(Op::J).jump_target(pc) == pc;
        let has_target =
            |it: Instruction| matches!(it.op.row().operands, [.., Operand::BranchTarget | Operand::JumpTarget]);
        may && !program.settings.delayed_branching && Instruction::decode(word).is_some_and(has_target)
    };
    let text = program.settings.memory_config.layout().text;
    !program.settings.self_modifying
        && program.words().all(|(pc, word)| text.contains(pc) && !leads_to_itself(pc, word))
}

/// Translated code keeps no more than what will be shown.
fn translation_options(request: &Request) -> Options {
    let counting = driver::counting(request.max_steps.is_some(), request.count);
    let exact_state = request.registers.len() + request.ranges.len() + request.dumps.len() > 0;
    Options { counting, exact_state, ..Options::default() }
}

/// Watches the first steps, and runs the rest at full speed.
struct Counter<'a> {
    engine: Tiered<'a>,
    watched: u64,
    reads: TextReads,
    has_ended_watched: bool,
}

impl Engine for Counter<'_> {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        if let Machine::Mips(machine) = machine
            && let Some(ending) = watch(machine, self.watched.min(until.earliest()), &mut self.reads)
        {
            self.has_ended_watched = true;
            return Some(ending);
        }
        self.engine.run(machine, until, tally)
    }
}

/// How the run ended, and MARS's count of its instructions.
pub fn run(request: &Request, image: &Image, machine: &mut Machine) -> (Ending, u64) {
    let watched = match &image.program {
        Program::Mips(program) if request.count && !reads_once_per_step(program) => u64::MAX,
        // The first read is missed if it is of address 0.
        _ => 1,
    };
    let engine = Tiered::new(image, Choice::Automatic, &translation_options(request));
    let mut counter = Counter { engine, watched, reads: TextReads::default(), has_ended_watched: false };
    let ending = Driver::new(&mut counter).max_steps(request.max_steps).run(machine);
    let Counter { reads, has_ended_watched, .. } = counter;
    if has_ended_watched {
        return (ending, reads.count);
    }
    let ran_off = matches!((&ending, &*machine), (Ending::Exit(_), Machine::Mips(it))
        if it.layout().text.contains(it.pc) && it.peek(it.pc).is_none());
    (ending, reads.count + machine.steps().saturating_sub(watched) + u64::from(ran_off))
}

/// Runs one instruction at a time, noting what each reads.
fn watch(machine: &mut mips::Machine, until: u64, reads: &mut TextReads) -> Option<Ending> {
    while machine.steps < until {
        reads.note(machine, machine.pc);
        // Every load and store has the top bit set, which spares decoding the rest.
        let instruction = machine.peek(machine.pc).filter(|word| word >> 31 == 1).and_then(Instruction::decode);
        if let Some(instruction) = instruction
            && let Some(access) = instruction.op.row().access()
        {
            let base = machine.get(instruction.general(Field::S));
            let address = Address(base).offset(instruction.signed_immediate());
            if access.direction == Access::Load && machine.settings.self_modifying {
                reads.note(machine, address);
            }
        }
        if let Some(ending) = machine.run(machine.steps + 1, |_| false) {
            return Some(ending);
        }
    }
    None
}
