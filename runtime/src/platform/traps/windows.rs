//! Traps as vectored exceptions, which are offered to a handler before any unwinding is tried.

use std::ffi::c_void;

const ACCESS_VIOLATION: u32 = 0xc000_0005;
const ILLEGAL_INSTRUCTION: u32 = 0xc000_001d;
const CONTINUE_EXECUTION: i32 = -1;
const CONTINUE_SEARCH: i32 = 0;

/// Where x86-64's `CONTEXT` keeps these, in words.
const RSP: usize = 0x98 / 8;
const RBP: usize = 0xa0 / 8;
const RIP: usize = 0xf8 / 8;

#[repr(C)]
struct ExceptionRecord {
    code: u32,
    flags: u32,
    nested: *mut ExceptionRecord,
    instruction: *mut c_void,
    parameter_count: u32,
    /// For an access violation, the second is the address.
    parameters: [usize; 15],
}

#[repr(C)]
struct ExceptionPointers {
    record: *mut ExceptionRecord,
    context: *mut usize,
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn AddVectoredExceptionHandler(
        first: u32,
        handler: unsafe extern "system" fn(*mut ExceptionPointers) -> i32,
    ) -> *mut c_void;
}

pub fn install() {
    // SAFETY: the handler lives as long as the process.
    unsafe { AddVectoredExceptionHandler(1, handle) };
}

unsafe extern "system" fn handle(pointers: *mut ExceptionPointers) -> i32 {
    // SAFETY: Windows passes valid pointers for the thread that trapped, and only x86-64 runs translated code.
    unsafe {
        let (record, context) = (&*(*pointers).record, (*pointers).context);
        if matches!(record.code, ACCESS_VIOLATION | ILLEGAL_INSTRUCTION)
            && let Some(landing) = super::claim(*context.add(RIP), *context.add(RBP), record.parameters[1])
        {
            (*context.add(RIP), *context.add(RSP)) = (landing.pc, landing.stack);
            return CONTINUE_EXECUTION;
        }
    }
    CONTINUE_SEARCH
}
