//! A MIPS program's instructions, its procedures, and the addresses of code that its data holds.

use std::ops::Range;
use std::sync::Arc;

use mariner_runtime::image::{Address, Executable, SymbolKind, Symbols};
use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::release2::Extended;

use crate::guest::Flow;
use crate::mips::View;
use crate::scope::{Scope, Survey};

pub struct Code<'a> {
    pub program: View<'a>,
    pub symbols: &'a Symbols,
    pub executable: Option<&'a Executable>,
    pub survey: Arc<Survey>,
    /// What to translate, if not all.
    pub scope: Option<&'a Scope>,
}

impl<'a> Code<'a> {
    pub fn new(program: View<'a>, symbols: &'a Symbols, scope: Option<&'a Scope>) -> Self {
        let code = Self::surveyed(program, symbols, Arc::default(), scope);
        Self { survey: scope.map_or_else(|| Arc::new(code.take_survey()), |scope| scope.survey.clone()), ..code }
    }

    pub fn surveyed(program: View<'a>, symbols: &'a Symbols, survey: Arc<Survey>, scope: Option<&'a Scope>) -> Self {
        Self { program, symbols, executable: program.executable, survey, scope }
    }

    fn take_survey(&self) -> Survey {
        let (program, mut survey) = (self.program, Survey::default());
        let words = program.data.iter().flat_map(|segment| {
            let skip = segment.start.0.wrapping_neg() % 4;
            let (words, _) = segment.contents.get(skip as usize..).unwrap_or_default().as_chunks::<4>();
            let word =
                move |(&bytes, index)| (segment.start.offset(skip as i32 + 4 * index), u32::from_le_bytes(bytes));
            words.iter().zip(0i32..).map(word)
        });
        for (at, word) in words {
            match self.is_code(word) {
                true if !self.is_in_offset_table(at) => _ = survey.pointers.insert(at, Address(word)),
                true if !is_page(word) => _ = survey.procedures.insert(Address(word)),
                _ => {}
            }
        }
        // Only opcodes that can branch are worth decoding here.
        for (pc, _) in program.words().filter(|(_, word)| matches!(word >> 26, 1..=7 | 0x11 | 0x14..=0x17)) {
            let Some((jump, target)) = self.instruction(pc).and_then(|it| Some((it, self.direct_target(pc, it)?)))
            else {
                continue;
            };
            survey.branch_targets.insert(target);
            survey.procedures.extend(is_call(jump).then_some(target));
        }
        if self.executable.is_some() {
            let functions = self.symbols.all().iter().filter(|symbol| symbol.kind == SymbolKind::Code);
            let firsts = program.text.iter().map(|segment| segment.start);
            survey.procedures.extend(functions.map(|symbol| symbol.address).chain(firsts).chain([program.entry]));
        }
        survey
    }

    pub fn instruction(&self, pc: Address) -> Option<Extended> {
        Extended::decode(self.program.word_at(pc)?, self.executable.is_some())
    }

    /// Whether a number looks like the address of an instruction. Zero is far more often just zero.
    pub fn is_code(&self, number: u32) -> bool {
        number != 0 && self.program.word_at(Address(number)).is_some()
    }

    pub fn procedure_holding(&self, pc: Address) -> Range<Address> {
        let start = self.survey.procedures.range(..=pc).next_back().copied().unwrap_or_default();
        start..self.survey.procedures.range(pc..).copied().find(|&next| next > pc).unwrap_or(Address(u32::MAX))
    }

    pub fn is_wanted(&self, pc: Address) -> bool {
        self.scope.is_none_or(|scope| scope.words.contains(pc)) && !self.is_elsewhere(pc)
    }

    /// Whether a procedure starts here that has run, but is left to another increment.
    pub fn is_elsewhere(&self, pc: Address) -> bool {
        self.scope.is_some_and(|scope| {
            scope.words.contains(pc)
                && scope.survey.procedures.contains(&pc)
                && !(scope.procedures.contains(&pc) || scope.settled.contains(&pc))
        })
    }

    /// Whether `callee` is called without a look in the table of procedures.
    pub fn is_direct(&self, callee: Address) -> bool {
        self.scope.is_none_or(|scope| scope.settled.contains(&callee))
    }

    /// An increment's way of making the call or jump at `pc`.
    pub fn between_increments(&self, pc: Address, flow: Flow) -> Flow {
        let leaves = |target| self.survey.procedures.contains(&target) && self.procedure_holding(pc).start != target;
        match flow {
            Flow::Call(callee) if !self.is_direct(callee) => Flow::IndirectCall(Vec::new()),
            Flow::Jump(target) if !self.is_direct(target) && leaves(target) => Flow::IndirectTailCall,
            flow => flow,
        }
    }

    /// Whether an address that the program makes or stores could be a procedure's. In an executable, many words of data
    /// look like addresses of code by chance, so without symbols it must at least be one that nothing runs into.
    pub fn may_be_called(&self, address: Address) -> bool {
        let follows_jump = || {
            let padding =
                (0..4).take_while(|&back| self.program.word_at(address.offset(-4 - 4 * back)) == Some(0)).count();
            (0..=padding as i32).any(|back| self.jump_before(address.offset(-4 * back)).is_some_and(is_always_taken))
        };
        self.executable.is_none()
            || self.survey.procedures.contains(&address)
            || (self.symbols.all().is_empty() && follows_jump())
    }

    pub fn global_pointer(&self) -> Option<u32> {
        Some(self.executable.as_ref()?.global_pointer?.0)
    }

    fn is_in_offset_table(&self, address: Address) -> bool {
        self.executable.as_ref().and_then(|it| it.offset_table).is_some_and(|table| table.contains(address))
    }

    /// What the global offset table holds at `address`, if that lies in it.
    pub fn offset_table_entry(&self, address: Address) -> Option<u32> {
        self.is_in_offset_table(address).then(|| self.data_word(address))?
    }

    pub fn data_word(&self, address: Address) -> Option<u32> {
        let segments = self.program.data;
        let segment = segments[..segments.partition_point(|segment| segment.start <= address)].last()?;
        segment
            .contents
            .get((address.0 - segment.start.0) as usize..)?
            .first_chunk()
            .map(|&bytes| u32::from_le_bytes(bytes))
    }

    /// What follows the jump at `pc` and its delay slot.
    pub fn after_jump(&self, pc: Address) -> Address {
        pc.offset(if self.program.settings.delayed_branching { 8 } else { 4 })
    }

    /// The jump that `pc` comes after, if there is one.
    pub fn jump_before(&self, pc: Address) -> Option<Extended> {
        let distance = self.after_jump(Address(0)).0 as i32;
        self.instruction(pc.offset(-distance)).filter(|jump| is_jump(jump.op))
    }

    pub fn direct_target(&self, pc: Address, instruction: Extended) -> Option<Address> {
        match instruction.op.row().operands.last()? {
            Operand::BranchTarget => {
                Some(self.program.far_branches.get(&pc).copied().unwrap_or(instruction.branch_target(pc)))
            }
            Operand::JumpTarget => Some(instruction.jump_target(pc)),
            _ => None,
        }
    }

    /// Where the array or variable that holds `address` starts. A compiler's own tables have no symbols.
    pub fn table_holding(&self, address: Address) -> Address {
        let label =
            self.symbols.before(address).filter(|it| self.executable.is_none() || address.0 - it.address.0 < it.size);
        label.map_or(address, |label| label.address)
    }

    /// The code that the array or variable at `table` points at as it is loaded, each with the address of its word.
    /// One that has no symbol is a run of addresses, or of distances from `$gp`, and may run on into the next.
    pub fn table_entries(&self, table: Address) -> Box<dyn Iterator<Item = (Address, Address)> + '_> {
        if self.executable.is_none() || self.symbols.at(table).is_some() {
            let is_inside = move |&(at, _): &(Address, Address)| self.table_holding(at) <= table || at == table;
            return Box::new(
                self.survey.pointers.range(table..).map(|(&at, &target)| (at, target)).take_while(is_inside),
            );
        }
        let is_relative = self.data_word(table).is_some_and(|first| !self.is_code(first));
        let origin = self.global_pointer().filter(|_| is_relative).unwrap_or(0);
        Box::new(std::iter::successors(Some(table), |at| Some(at.offset(4))).map_while(move |at| {
            Some((at, Address(Some(self.data_word(at)?.wrapping_add(origin)).filter(|&target| self.is_code(target))?)))
        }))
    }

    pub fn table_targets(&self, table: Address) -> impl Iterator<Item = Address> {
        self.table_entries(table).map(|(_, target)| target)
    }
}

/// The global offset table gives local addresses as a multiple of 64 KiB, to which the code adds the rest.
pub fn is_page(address: u32) -> bool {
    address & 0xffff == 0
}

pub fn is_jump(op: Op) -> bool {
    let has_target =
        op.row().operands.last().is_some_and(|last| matches!(last, Operand::BranchTarget | Operand::JumpTarget));
    has_target || matches!(op, Op::Jr | Op::Jalr)
}

pub fn is_call(instruction: Extended) -> bool {
    matches!(instruction.op, Op::Jal | Op::Jalr) || (instruction.op == Op::Bgezal && is_always_taken(instruction))
}

pub fn links_if_taken(instruction: Extended) -> bool {
    matches!(instruction.op, Op::Bgezal | Op::Bltzal) && !is_always_taken(instruction)
}

/// Jumps, and the ways that `b` and `bal` are written.
pub fn is_always_taken(instruction: Extended) -> bool {
    match instruction.op {
        Op::Beq => instruction.field(Field::S) == instruction.field(Field::T),
        Op::Bgez | Op::Bgezal | Op::Blez => instruction.field(Field::S) == 0,
        op => matches!(op, Op::J | Op::Jal | Op::Jr | Op::Jalr),
    }
}
