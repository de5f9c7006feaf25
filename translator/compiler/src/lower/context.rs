//! Where translated code finds the fields of the runtime's context, counted from the base of guest memory.

use std::mem::offset_of;

use cranelift_codegen::ir::MemFlagsData;
use mariner_runtime::linux::Thread;
use mariner_runtime::native::{CONTEXT_OFFSET, Context, FIRST_COUNTER, PROCEDURES_OFFSET, THREAD_OFFSET};

use crate::ir::Variable;

/// The context is always there, and aligned.
pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

const fn field(offset: usize) -> i32 {
    offset as i32 - CONTEXT_OFFSET as i32
}

pub const STACK_LIMIT: i32 = field(offset_of!(Context, stack_limit));
pub const SERVICE: i32 = field(offset_of!(Context, service));
pub const DETAILS: i32 = field(offset_of!(Context, details));
pub const ABANDONED_COUNT: i32 = field(offset_of!(Context, abandoned_count));
pub const ABANDONED: i32 = field(offset_of!(Context, abandoned));
pub const LOOKUP: i32 = field(offset_of!(Context, lookup));
pub const PROCEDURES: i32 = field(PROCEDURES_OFFSET);

/// Where a variable lies in the register file.
pub const fn slot(variable: Variable) -> i32 {
    field(match (variable, variable.index().checked_sub(FIRST_COUNTER)) {
        (Variable::TARGET, _) => offset_of!(Context, details),
        (Variable::THREAD_POINTER, _) => THREAD_OFFSET + offset_of!(Thread, pointer),
        (Variable::FLOAT_STATUS, _) => THREAD_OFFSET + offset_of!(Thread, float_status),
        (Variable::LINK, _) => THREAD_OFFSET + offset_of!(Thread, link),
        (_, Some(counter)) => offset_of!(Context, counters) + size_of::<i64>() * counter,
        (_, None) => offset_of!(Context, registers) + size_of::<u32>() * variable.index(),
    })
}
