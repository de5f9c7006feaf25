//! The keys by which a case names a place: a register, or a label or number with an offset.

use mariner_assembler::assemble::mips_register;
use mariner_runtime::mips::Register;

/// The MIPS register that a key names, with or without its `$`.
pub fn register(key: &str) -> Option<Register> {
    match key.strip_prefix('$').unwrap_or(key) {
        "hi" => Some(Register::HI),
        "lo" => Some(Register::LO),
        // The assembler would take `0x4` for `$4`.
        _ if key.starts_with("0x") => None,
        name => mips_register(name),
    }
}

pub fn number(text: &str) -> Option<u32> {
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| u32::from_str_radix(digits, 16).ok())
}

/// `table+8` as `table` and 8.
pub fn split_offset(key: &str) -> (&str, Option<i32>) {
    let split = key.rfind(['+', '-']).and_then(|at| {
        let offset = number(key[at + 1..].trim())? as i32;
        Some((key[..at].trim(), Some(if key[at..].starts_with('-') { offset.wrapping_neg() } else { offset })))
    });
    split.unwrap_or((key, None))
}
