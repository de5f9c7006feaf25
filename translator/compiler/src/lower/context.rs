//! Where translated code finds the fields of the runtime's context, counted from the base of guest memory.

use std::mem::offset_of;

use cranelift_codegen::ir::MemFlagsData;
use mariner_runtime::linux::Thread;
use mariner_runtime::native::{CONTEXT_OFFSET, Context, GENERAL_REGISTERS};

use crate::ir::Variable;

/// The context is always there, and aligned.
pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

const fn field(offset: usize) -> i32 {
    offset as i32 - CONTEXT_OFFSET as i32
}

pub const STACK_LIMIT: i32 = field(offset_of!(Context, stack_limit));
pub const SERVICE: i32 = field(offset_of!(Context, service));
pub const READ_FLOAT_STATUS: i32 = field(offset_of!(Context, read_float_status));
pub const WRITE_FLOAT_STATUS: i32 = field(offset_of!(Context, write_float_status));
pub const DETAILS: i32 = field(offset_of!(Context, details));
pub const UNWOUND_COUNT: i32 = field(offset_of!(Context, unwound_count));
pub const UNWOUND: i32 = field(offset_of!(Context, unwound));
pub const LOOKUP: i32 = field(offset_of!(Context, lookup));
pub const HAS_MISSED: i32 = field(offset_of!(Context, has_missed));
pub const ENTRIES: i32 = field(offset_of!(Context, entries));
pub const MISS: i32 = field(offset_of!(Context, miss));

/// Where a variable lies in the register file.
pub const fn slot(variable: Variable) -> i32 {
    let (index, thread) = (variable.index(), offset_of!(Context, thread));
    field(match variable {
        Variable::TARGET => offset_of!(Context, target),
        Variable::JUMPED_FROM => offset_of!(Context, jumped_from),
        Variable::THREAD_POINTER => thread + offset_of!(Thread, pointer),
        Variable::FLOAT_STATUS => thread + offset_of!(Thread, float_status),
        Variable::LINK => thread + offset_of!(Thread, link),
        _ if variable.is_counter() => {
            offset_of!(Context, counters) + size_of::<i64>() * (index - Variable::FUEL.index())
        }
        _ if index < GENERAL_REGISTERS => offset_of!(Context, general) + size_of::<u32>() * index,
        _ => offset_of!(Context, other_registers) + size_of::<u32>() * (index - GENERAL_REGISTERS),
    })
}
