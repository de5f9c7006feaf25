//! Keeps the chain of calls, which only messages and the debugger read.

use crate::image::Address;

/// A chain this long loses a part of its middle, so that a call used as a goto keeps flat memory.
pub const LONGEST_CHAIN: usize = 1 << 17;

/// How many calls a return may skip and still be recognised.
const FURTHEST_RETURN: usize = 4;

/// Gives the number of calls that were forgotten to make room.
#[inline]
pub(crate) fn enter(calls: &mut Vec<Address>, call: Address) -> usize {
    let forgotten = if calls.len() >= LONGEST_CHAIN { forget_middle(calls) } else { 0 };
    calls.push(call);
    forgotten
}

#[cold]
fn forget_middle(calls: &mut Vec<Address>) -> usize {
    calls.drain(LONGEST_CHAIN / 4..LONGEST_CHAIN / 2).len()
}

/// Ends the innermost call that `returns_from` accepts, and those inside it.
#[inline]
pub(crate) fn leave(calls: &mut Vec<Address>, returns_from: impl Fn(Address) -> bool) {
    if let Some(skipped) = calls.iter().rev().take(FURTHEST_RETURN).position(|&call| returns_from(call)) {
        calls.truncate(calls.len() - 1 - skipped);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_that_never_return_keep_both_ends_of_a_bounded_chain() {
        let mut calls = Vec::new();
        let forgotten: usize = (0..1_000_000).map(|call| enter(&mut calls, Address(call))).sum();
        assert_eq!(calls.len() + forgotten, 1_000_000);
        assert!(calls.len() <= LONGEST_CHAIN);
        assert_eq!((calls[0], calls.last()), (Address(0), Some(&Address(999_999))));
    }

    #[test]
    fn a_return_to_the_grandparent_ends_both_calls() {
        let mut calls = vec![Address(1), Address(2), Address(3)];
        leave(&mut calls, |call| call == Address(9));
        assert_eq!(calls.len(), 3);
        leave(&mut calls, |call| call == Address(2));
        assert_eq!(calls, [Address(1)]);
    }
}
