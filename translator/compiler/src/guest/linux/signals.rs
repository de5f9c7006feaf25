//! Guesses which signals a program installs handlers for, since a built executable cannot be translated again.
//!
//! A handler needs code that polls, and one for faults needs exact state; a program with neither should pay for neither.
//! The signal's number is followed back from `rt_sigaction`, through the wrappers that pass their first argument on.
//! If the guess falls short, the program is interpreted while the handler is installed.

use std::ops::Range;

use mariner_runtime::image::Address;
use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::{Event, Shape};

/// `sigaction` and `rt_sigaction`.
const INSTALLING_CALLS: [u32; 2] = [4067, 4194];
const SIGABRT: u32 = 6;
const SIGBUS: u32 = 10;
const SIGSEGV: u32 = 11;

#[derive(Clone, Copy)]
pub struct Handlers {
    pub any: bool,
    pub for_faults: bool,
}

/// A procedure, by its start, and the first argument that it passes to something.
type Use = (Address, Shape);

#[derive(Default)]
pub struct Uses {
    of_kernel: Vec<Use>,
    of_procedures: FxHashMap<Address, Vec<Use>>,
}

impl Uses {
    pub fn note(&mut self, procedure: &Range<Address>, event: &Event) {
        match *event {
            Event::Syscall { number: Shape::Constant(number), first_argument }
                if INSTALLING_CALLS.contains(&number) =>
            {
                self.of_kernel.push((procedure.start, first_argument));
            }
            Event::Jump { target: Shape::Constant(callee), first_argument, .. }
                if !procedure.contains(&Address(callee)) =>
            {
                self.of_procedures.entry(Address(callee)).or_default().push((procedure.start, first_argument));
            }
            _ => {}
        }
    }

    pub fn handlers(self) -> Handlers {
        let (mut pending, mut wrappers, mut signals) = (self.of_kernel, FxHashSet::default(), Vec::new());
        while let Some((procedure, signal)) = pending.pop() {
            match signal {
                Shape::FirstArgument if wrappers.insert(procedure) => {
                    pending.extend(self.of_procedures.get(&procedure).into_iter().flatten());
                }
                Shape::FirstArgument => {}
                _ => signals.push(signal),
            }
        }
        Handlers {
            // Every program has `abort`, which resets its own signal.
            any: !matches!(signals[..], [] | [Shape::Constant(SIGABRT)]),
            for_faults: signals.iter().any(|signal| matches!(signal, Shape::Constant(SIGBUS | SIGSEGV))),
        }
    }
}
