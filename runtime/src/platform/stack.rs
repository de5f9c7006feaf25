//! A large stack for translated code, so that deep recursion does not depend on the caller's thread.

/// Runs `work`, which is given the lowest address that translated code may use. `None` if no such stack can be had.
#[cfg(any(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")), all(windows, target_arch = "x86_64")))]
pub fn on_large_stack<T>(work: impl FnOnce(usize) -> T) -> Option<T> {
    use std::cell::Cell;

    use corosensei::stack::{DefaultStack, Stack};

    const TRANSLATED_BYTES: usize = 32 << 20;
    /// Below the limit, for the deepest function's own frame, services and signal handlers.
    const SPARE_BYTES: usize = 1 << 20;

    thread_local! {
        static STACK: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    }

    let mut stack = STACK.take().or_else(|| DefaultStack::new(TRANSLATED_BYTES + SPARE_BYTES).ok())?;
    let lowest = stack.base().get() - TRANSLATED_BYTES;
    let result = corosensei::on_stack(&mut stack, || work(lowest));
    STACK.set(Some(stack));
    Some(result)
}

#[cfg(not(any(
    all(unix, any(target_arch = "x86_64", target_arch = "aarch64")),
    all(windows, target_arch = "x86_64")
)))]
pub fn on_large_stack<T>(_: impl FnOnce(usize) -> T) -> Option<T> {
    None
}
