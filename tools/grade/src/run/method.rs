//! Demands on how a result is reached. What is forbidden is looked for in the source, and in any code that the program
//! makes as it runs. What is required must happen in the run, so that code which is never reached does not meet it.

use std::fmt::Display;

use mariner_assembler::assemble::Assembled;
use mariner_runtime::image::{Address, Image, Program, Span};
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::report::{position, show_address};
use mariner_runtime::{Machine, marie};

use super::calling::entry;
use crate::state::State;
use crate::suite::{Method, Suite};

/// A program, of which some files are the teacher's.
pub struct Source<'s> {
    assembled: &'s Assembled,
    /// By file.
    is_students: Vec<bool>,
}

/// An instruction of the student's that is, or expands to, one that was looked for.
struct Use {
    address: Address,
    written: &'static str,
    found: &'static str,
}

impl<'s> Source<'s> {
    pub fn new(suite: &Suite, assembled: &'s Assembled) -> Self {
        let files = &assembled.image.source_map.files;
        Self { assembled, is_students: files.iter().map(|file| !suite.is_teachers(&file.name)).collect() }
    }

    pub fn image(&self) -> &'s Image {
        &self.assembled.image
    }

    pub fn is_students(&self, address: Address) -> bool {
        self.image().source_map.origin(address).is_none_or(|origin| self.is_students[origin.span.file.0 as usize])
    }

    pub fn check(&self, method: &Method) -> Result<(), String> {
        if let Some(Use { address, written, found }) = self.uses(&method.forbid).next() {
            let through = if found == written { String::new() } else { format!(", and `{written}` uses it") };
            return Err(self.not_allowed(address, found) + &through);
        }
        if let (Program::Mips(program), false) = (&self.image().program, method.forbid_registers.is_empty()) {
            let is_own_code = |address| self.image().source_map.origin(address).is_some() && self.is_students(address);
            for (address, word) in program.words().filter(|&(address, _)| is_own_code(address)) {
                self.check_registers(method, address, word)?;
            }
        }
        let is_own = |span: &&Span| method.no_data && self.is_students[span.file.0 as usize];
        self.assembled.first_data.iter().find(is_own).map_or(Ok(()), |&span| {
            let map = &self.image().source_map;
            let written = map.line(span).chars().skip(span.column as usize - 1).take(span.length as usize);
            let (name, directive) = (&map.file(span.file).name, String::from_iter(written));
            Err(format!("{name}:{}: `{directive}` is not allowed: this assignment has no data", span.line))
        })
    }

    fn not_allowed(&self, address: Address, what: impl Display) -> String {
        let origin = self.image().source_map.origin(address);
        let place = origin.map_or_else(|| show_address(self.image(), address), |it| position(self.image(), it.span));
        format!("{place}: `{what}` is not allowed in this assignment")
    }

    fn check_registers(&self, method: &Method, address: Address, word: u32) -> Result<(), String> {
        let effects = self.decode(word).map(Extended::effects).unwrap_or_default();
        let used = ((effects.reads | effects.writes) & method.forbid_registers).iter().next();
        used.map_or(Ok(()), |register| Err(self.not_allowed(address, register)))
    }

    /// Checks the next instruction, unless it is one that was assembled as such and has been checked in the source.
    fn check_made_code(&self, method: &Method, machine: &Machine) -> Result<(), String> {
        let pc = machine.pc();
        let is_statement = self.image().source_map.origin(pc).is_some_and(|origin| !origin.is_data);
        let mnemonic = match (machine, &self.image().program) {
            _ if !self.is_students(pc) => None,
            (Machine::Mips(machine), Program::Mips(program)) => {
                let word = machine.peek(pc).filter(|&word| !is_statement || program.word_at(pc) != Some(word));
                word.map_or(Ok(()), |word| self.check_registers(method, pc, word))?;
                word.and_then(|word| self.decode(word)).map(Extended::mnemonic)
            }
            (Machine::Marie(machine), Program::Marie(program)) => {
                let word =
                    Some(machine.memory[pc.0 as usize]).filter(|&it| !is_statement || program.word_at(pc) != Some(it));
                word.and_then(marie::Instruction::decode).map(|instruction| instruction.op.row().mnemonic)
            }
            _ => None,
        };
        let forbidden = mnemonic.filter(|name| method.forbid.iter().any(|word| word.eq_ignore_ascii_case(name)));
        forbidden.map_or(Ok(()), |name| Err(self.not_allowed(pc, name) + ", and the program runs it as data"))
    }

    fn uses(&self, mnemonics: &[String]) -> impl Iterator<Item = Use> {
        let statements = if mnemonics.is_empty() { &[] } else { &self.assembled.mnemonics[..] };
        statements.iter().filter_map(|&(address, written)| {
            let words = self.image().source_map.origin(address)?.size as i32 / 4;
            let expansion = (0..words).map(|index| address.offset(4 * index));
            let expansion = expansion.filter_map(|address| Some((address, self.mnemonic_at(address)?)));
            let is_sought = |(_, name): &(Address, &str)| mnemonics.iter().any(|word| word.eq_ignore_ascii_case(name));
            let (address, found) = std::iter::once((address, written)).chain(expansion).find(is_sought)?;
            self.is_students(address).then_some(Use { address, written, found })
        })
    }

    fn mnemonic_at(&self, address: Address) -> Option<&'static str> {
        let Program::Mips(program) = &self.image().program else { return None };
        Some(self.decode(program.word_at(address)?)?.mnemonic())
    }

    fn decode(&self, word: u32) -> Option<Extended> {
        Extended::decode(word, self.image().program.instruction_set())
    }
}

struct Routine<'m> {
    name: &'m str,
    entry: Address,
    /// While it is running, how long the chain of calls was when it was entered.
    depth: Option<usize>,
}

/// What a run has yet to do.
pub struct Demands<'m> {
    source: &'m Source<'m>,
    /// If it forbids something, and the program can run code that is not in its source.
    bans: Option<&'m Method>,
    /// Each instruction, with the places where the student has it, in order.
    instructions: Vec<(&'m str, Vec<Address>)>,
    to_call: Vec<Routine<'m>>,
    to_recurse: Vec<Routine<'m>>,
}

impl<'m> Demands<'m> {
    pub fn new(method: &'m Method, source: &'m Source<'m>, state: &State) -> Result<Self, String> {
        let instruction = |name: &'m String| {
            let mut places: Vec<_> = source.uses(std::slice::from_ref(name)).map(|it| it.address).collect();
            places.sort();
            (name.as_str(), places)
        };
        let routine = |name: &'m String| Ok(Routine { name, entry: entry(state, name)?, depth: None });
        let has_bans = !method.forbid.is_empty() || !method.forbid_registers.is_empty();
        let has_fixed_code = matches!(&source.image().program, Program::Mips(it) if !it.settings.self_modifying);
        Ok(Self {
            source,
            bans: (has_bans && !has_fixed_code).then_some(method),
            instructions: method.require.iter().map(instruction).collect(),
            to_call: method.must_call.iter().map(routine).collect::<Result<_, String>>()?,
            to_recurse: method.must_recurse.iter().map(routine).collect::<Result<_, String>>()?,
        })
    }

    pub fn needs_steps(&self) -> bool {
        self.bans.is_some() || !(self.instructions.is_empty() && self.to_call.is_empty() && self.to_recurse.is_empty())
    }

    pub fn before_step(&self, machine: &Machine) -> Result<(), String> {
        self.bans.map_or(Ok(()), |method| self.source.check_made_code(method, machine))
    }

    /// A routine that the case itself calls is running from the start.
    pub fn begin_call(&mut self, is_routine: bool, start: Address) {
        self.to_recurse.iter_mut().for_each(|it| it.depth = (is_routine && it.entry == start).then_some(0));
    }

    /// Notes that the instruction at `pc` has been executed.
    pub fn after_step(&mut self, machine: &Machine, pc: Address) {
        self.instructions.retain(|(_, places)| places.binary_search(&pc).is_err());
        let calls = machine.calls();
        let callee = machine.last_jump().filter(|jump| jump.from == pc && calls.last() == Some(&pc)).map(|it| it.to);
        self.to_call.retain(|routine| callee != Some(routine.entry) || !self.source.is_students(pc));
        self.to_recurse.retain_mut(|routine| {
            routine.depth = routine.depth.filter(|&depth| depth <= calls.len());
            callee != Some(routine.entry) || routine.depth.replace(calls.len()).is_none()
        });
    }

    pub fn unmet(&self) -> impl Iterator<Item = String> {
        let instructions = self.instructions.iter().map(|(name, places)| match places[..] {
            [] => format!("`{name}` must be used in this assignment"),
            _ => format!("`{name}` must be used in this assignment, but is never reached"),
        });
        let calls = self.to_call.iter().map(|it| format!("`{}` must be called, but never is", it.name));
        let recursions = self.to_recurse.iter().map(|it| format!("`{}` must call itself, but never does", it.name));
        instructions.chain(calls).chain(recursions)
    }
}
