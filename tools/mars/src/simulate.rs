//! Runs the program, keeping two things that MARS keeps: its count for `ic`, and which memory was written.

use mariner_runtime::driver::{self, Driver};
use mariner_runtime::image::{Address, Image, MipsProgram, Program};
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::{self, Instruction, Op};
use mariner_runtime::{Access, Ending, Machine};
use rustc_hash::FxHashSet;

use super::request::Request;
use mariner_compiler::Options;
use mariner_compiler::engine::{Choice, Engine};

/// For a dump, stores are watched for this long. Later, a block counts as written if it is not all zero.
const WATCHED_STEPS: u64 = 200_000;

/// MARS allocates data in blocks when they are first written, and a dump ends at the first missing one.
pub struct WrittenBlocks(FxHashSet<u32>);

impl WrittenBlocks {
    pub const BYTES: u32 = 4096;

    pub fn of(image: &Image) -> Self {
        let Program::Mips(program) = &image.program else { return Self(FxHashSet::default()) };
        let blocks = program.data.iter().flat_map(|segment| {
            segment.start.0 / Self::BYTES..=segment.start.offset(segment.contents.len() as i32 - 1).0 / Self::BYTES
        });
        Self(blocks.collect())
    }

    pub fn holds(&self, machine: &mips::Machine, address: Address) -> bool {
        let block = address.0 / Self::BYTES;
        let bytes = machine.memory.bytes_from(Address(block * Self::BYTES));
        self.0.contains(&block) || bytes.iter().take(Self::BYTES as usize).any(|&byte| byte != 0)
    }
}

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

/// How the run ended, and MARS's count of its instructions.
pub fn run(request: &Request, image: &Image, machine: &mut Machine, written: &mut WrittenBlocks) -> (Ending, u64) {
    let watched = match &image.program {
        Program::Mips(program) if request.count && !reads_once_per_step(program) => u64::MAX,
        _ if request.dumps.iter().any(|dump| !dump.is_of_text()) => WATCHED_STEPS,
        // The first read is missed if it is of address 0.
        _ => 1,
    };
    let mut reads = TextReads::default();
    let engine = Engine::new(image, Choice::Automatic, translation_options(request));
    let mut has_ended_watched = false;
    let watch_then_run = driver::from_fn(|machine, until, tally| {
        if let Machine::Mips(machine) = machine
            && let Some(ending) = watch(machine, watched.min(until.earliest()), &mut reads, written)
        {
            has_ended_watched = true;
            return Some(ending);
        }
        engine.run(machine, until, tally)
    });
    let ending = Driver::new(watch_then_run).max_steps(request.max_steps).run(machine);
    if has_ended_watched {
        return (ending, reads.count);
    }
    let ran_off = matches!((&ending, &*machine), (Ending::Exit(_), Machine::Mips(it))
        if it.layout().text.contains(it.pc) && it.peek(it.pc).is_none());
    (ending, reads.count + machine.steps().saturating_sub(watched) + u64::from(ran_off))
}

/// Runs one instruction at a time, noting what each reads and writes.
fn watch(
    machine: &mut mips::Machine,
    until: u64,
    reads: &mut TextReads,
    written: &mut WrittenBlocks,
) -> Option<Ending> {
    while machine.steps < until {
        reads.note(machine, machine.pc);
        // Every load and store has the top bit set, which spares decoding the rest.
        let instruction = machine.peek(machine.pc).filter(|word| word >> 31 == 1).and_then(Instruction::decode);
        if let Some(instruction) = instruction
            && let Some(access) = instruction.op.row().access()
        {
            let base = machine.get(instruction.general(Field::S));
            let address = Address(base).offset(instruction.signed_immediate());
            if access.direction == Access::Store {
                written.0.insert(address.0 / WrittenBlocks::BYTES);
            } else if machine.settings.self_modifying {
                reads.note(machine, address);
            }
        }
        if let Some(ending) = machine.run(machine.steps + 1, |_| false) {
            return Some(ending);
        }
    }
    None
}
