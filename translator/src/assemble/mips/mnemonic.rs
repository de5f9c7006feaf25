//! Every mnemonic: its machine instruction, its pseudo-instruction rule, or both.

use std::sync::LazyLock;

use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::Operand;
use mariner_runtime::mips::table::TABLE;
use rustc_hash::FxHashMap;

use super::rule::{RULES, Rule, SPIM_RULES};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mnemonic {
    pub op: Option<Op>,
    pub rule: Option<Rule>,
}

/// Some 200 entries, made in a few microseconds when the first line is lexed.
static BY_NAME: LazyLock<FxHashMap<&[u8], Mnemonic>> = LazyLock::new(|| {
    let mut all = FxHashMap::<_, Mnemonic>::with_capacity_and_hasher(TABLE.len() + RULES.len(), Default::default());
    for row in TABLE {
        let rule = row.operands.contains(&Operand::Memory).then_some(Rule::Access(row.op));
        all.insert(row.mnemonic.as_bytes(), Mnemonic { op: Some(row.op), rule });
    }
    for (name, rule) in RULES {
        all.entry(name.as_bytes()).or_default().rule = Some(*rule);
    }
    all
});

impl Mnemonic {
    pub fn find(word: &str, spim: bool) -> Option<Self> {
        let mut buffer = [0; "round.w.s".len()];
        let lower = buffer.get_mut(..word.len())?;
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        let of_spim = || SPIM_RULES.iter().find(|(name, _)| spim && *name == word);
        BY_NAME.get(&*lower).copied().or_else(|| of_spim().map(|&(_, rule)| Self { op: None, rule: Some(rule) }))
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        TABLE.iter().map(|row| row.mnemonic).chain(RULES.iter().map(|(name, _)| *name))
    }
}
