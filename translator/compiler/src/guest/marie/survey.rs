//! Sorts MARIE's words into code, constants, variables and the rest, which only pointers reach.

use std::collections::BTreeSet;

use mariner_runtime::image::{Address, Image, MarieProgram};
use mariner_runtime::marie::instruction::Operand;
use mariner_runtime::marie::{ADDRESS_MASK, Instruction, MEMORY_WORDS, Op};

/// The discriminants are what translated code looks up before it uses a pointer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// No instruction names it.
    Unnamed,
    /// Named by an instruction, and may change.
    Variable,
    /// Code or a constant, which translated code takes never to change.
    Assumed,
}

pub struct Survey {
    pub words: Vec<u16>,
    pub roles: Vec<Role>,
    pub roots: Vec<u16>,
    /// Whether the roles take account of the word being run.
    pub is_code: Vec<bool>,
    /// Whether some `JnS` keeps its return address there.
    pub is_link: Vec<bool>,
    /// Code that data points at.
    pub taken: Vec<u16>,
    /// The first and last of the run of unnamed words that pointers most likely point into.
    pub arrays: Option<(u16, u16)>,
}

pub fn following(address: u16, by: u16) -> u16 {
    (address + by) & ADDRESS_MASK
}

#[derive(Clone, Copy, Default)]
struct Use {
    run: bool,
    read: bool,
    written: bool,
}

impl Survey {
    pub fn new(image: &Image, program: &MarieProgram) -> Self {
        let origin = program.origin.0 as u16;
        let mut words = vec![0; MEMORY_WORDS];
        let loaded: Vec<u16> = (0..program.words.len() as u16).map(|index| following(origin, index)).collect();
        loaded.iter().zip(&program.words).for_each(|(&address, &word)| words[usize::from(address)] = word);
        let written_as_code =
            |address: u16| image.source_map.origin(Address(address.into())).is_some_and(|it| !it.is_data);
        let mut survey = Self {
            words,
            roles: Vec::new(),
            roots: std::iter::once(origin).chain(loaded.iter().copied().filter(|&it| written_as_code(it))).collect(),
            is_code: Vec::new(),
            is_link: vec![false; MEMORY_WORDS],
            taken: Vec::new(),
            arrays: None,
        };
        let uses = survey.trace();
        survey.is_code = uses.iter().map(|found| found.run).collect();
        let pointers = survey.pointers(&loaded, &uses);
        let is_labelled = |address: u16| image.symbols.at(Address(address.into())).is_some();
        let labels = pointers.iter().copied().filter(|&it| written_as_code(it) && is_labelled(it));
        survey.taken =
            labels.flat_map(|label| survey.row_of_jumps(label)).collect::<BTreeSet<_>>().into_iter().collect();
        survey.assign_roles(&uses, &pointers, is_labelled);
        survey.arrays = survey.likeliest_arrays(&pointers);
        survey
    }

    pub fn word(&self, address: u16) -> u16 {
        self.words[usize::from(address)]
    }

    pub fn role(&self, address: u16) -> Role {
        self.roles[usize::from(address)]
    }

    /// `first`, and the rest of a row of jumps there: the usual computed jump adds an index to such an address.
    pub fn row_of_jumps(&self, first: u16) -> impl Iterator<Item = u16> {
        let row = (first..MEMORY_WORDS as u16).take_while(|&it| self.word(it) >> 12 == Op::Jump as u16);
        std::iter::once(first).chain(row.skip(1))
    }

    /// Follows the code as it is loaded. A word that turns out to be patched is only a guess at what will run.
    fn trace(&mut self) -> Vec<Use> {
        let mut uses = vec![Use::default(); MEMORY_WORDS];
        let mut pending = self.roots.clone();
        while let Some(pc) = pending.pop() {
            if std::mem::replace(&mut uses[usize::from(pc)].run, true) {
                continue;
            }
            let Some(Instruction { op, operand }) = Instruction::decode(self.word(pc)) else { continue };
            // An empty word is more likely a slot for a made-up instruction than `JnS 0`.
            if self.word(pc) == 0 {
                pending.extend(self.roots.contains(&following(pc, 1)).then_some(following(pc, 1)));
                continue;
            }
            uses[usize::from(operand)].read |= op.row().operand == Operand::Read;
            uses[usize::from(operand)].written |= op.row().operand == Operand::Written;
            self.is_link[usize::from(operand)] |= op == Op::JnS;
            match op {
                Op::Halt | Op::JumpI => {}
                Op::Jump => pending.push(operand),
                Op::JnS => pending.extend([following(operand, 1), following(pc, 1)]),
                Op::Skipcond => pending.extend([following(pc, 1), following(pc, 2)]),
                _ => pending.push(following(pc, 1)),
            }
        }
        uses
    }

    /// Every address that the loaded data, a `LoadImmi` or a patched instruction holds.
    fn pointers(&self, loaded: &[u16], uses: &[Use]) -> Vec<u16> {
        let holds_address = |&address: &u16| {
            let found = uses[usize::from(address)];
            let is_immediate = self.word(address) >> 12 == Op::LoadImmi as u16;
            self.word(address) != 0 && (!found.run || found.read || found.written || is_immediate)
        };
        let mut pointers: Vec<u16> =
            loaded.iter().copied().filter(holds_address).map(|it| self.word(it) & ADDRESS_MASK).collect();
        pointers.sort_unstable();
        pointers.dedup();
        pointers
    }

    fn assign_roles(&mut self, uses: &[Use], pointers: &[u16], is_labelled: impl Fn(u16) -> bool) {
        let mut in_array = false;
        for (found, address) in uses.iter().zip(0..) {
            let pointed_at = pointers.binary_search(&address).is_ok();
            in_array = !found.run && (pointed_at || (in_array && !is_labelled(address)));
            // A zero that no instruction writes is likely to be written through a pointer.
            let may_change = found.written || in_array || self.word(address) == 0;
            self.roles.push(match (found.run || found.read || found.written, may_change) {
                (false, _) => Role::Unnamed,
                (true, true) => Role::Variable,
                (true, false) => Role::Assumed,
            });
        }
    }

    /// The longest run that something points at or just before, or else the longest.
    fn likeliest_arrays(&self, pointers: &[u16]) -> Option<(u16, u16)> {
        let addresses: Vec<u16> = (0..MEMORY_WORDS as u16).collect();
        let runs = addresses.chunk_by(|&a, &b| self.role(a) == self.role(b));
        let unnamed = runs.filter(|run| self.role(run[0]) == Role::Unnamed).map(|run| (run[0], run[run.len() - 1]));
        unnamed.max_by_key(|&(first, last)| {
            // Small numbers look like pointers to the first words, but are seldom meant so.
            let pointed_at = first > 0 && pointers.iter().any(|pointer| (first - 1..=last).contains(pointer));
            (pointed_at, last - first)
        })
    }
}
