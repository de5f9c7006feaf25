//! Every mnemonic: its machine instruction, its pseudo-instruction rule, or both.

use std::sync::LazyLock;

use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::Operand;
use mariner_runtime::mips::table::TABLE;
use rustc_hash::FxHashMap;

use super::rule::{RULES, Rule};
use super::spim_rule::RULES as SPIM_RULES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mnemonic {
    pub op: Option<Op>,
    pub rule: Option<Rule>,
    /// Counts through `TABLE`, `RULES` and then `SPIM_RULES`, which keeps tokens small.
    pub index: u16,
}

/// Some 200 entries, made in a few microseconds when the first line is lexed.
static BY_NAME: LazyLock<FxHashMap<&[u8], Mnemonic>> = LazyLock::new(|| {
    let mut all = FxHashMap::with_capacity_and_hasher(TABLE.len() + RULES.len(), Default::default());
    for row in TABLE {
        let rule = row.operands.contains(&Operand::Memory).then_some(Rule::Access(row.op));
        all.insert(row.mnemonic.as_bytes(), Mnemonic { op: Some(row.op), rule, index: row.op as u16 });
    }
    for ((name, rule), index) in RULES.iter().zip(TABLE.len() as u16..) {
        all.entry(name.as_bytes()).or_insert(Mnemonic { op: None, rule: None, index }).rule = Some(*rule);
    }
    all
});

impl Mnemonic {
    pub fn find(word: &str) -> Option<Self> {
        let mut buffer = [0; "round.w.s".len()];
        let lower = buffer.get_mut(..word.len())?;
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        BY_NAME.get(&*lower).copied()
    }

    pub fn find_for_spim(word: &str) -> Option<Self> {
        Self::find(word).or_else(|| {
            let found = SPIM_RULES.iter().position(|(name, _)| name.eq_ignore_ascii_case(word))?;
            Some(Self { op: None, rule: Some(SPIM_RULES[found].1), index: (TABLE.len() + RULES.len() + found) as u16 })
        })
    }

    pub fn name(self) -> &'static str {
        let index = usize::from(self.index);
        let pseudo = || RULES.iter().chain(SPIM_RULES).nth(index - TABLE.len()).map_or("", |(name, _)| name);
        TABLE.get(index).map_or_else(pseudo, |row| row.mnemonic)
    }

    /// Those of MARS.
    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        TABLE.iter().map(|row| row.mnemonic).chain(RULES.iter().map(|(name, _)| *name))
    }
}
