//! The optimiser: small passes over the IR, in a fixed order. None changes what a program does, faults included.
//!
//! `simplify` tidies up after each pass that has changed something, but no pass relies on its having finished.

mod alias;
mod checks;
mod clean;
mod divisors;
mod fold;
mod forward;
mod hoist;
mod if_convert;
mod induction;
mod interval;
mod layout;
mod nan;
mod pass;
mod promote;
mod ranges;
mod schedule;
mod simplify;
mod spans;
mod strength;
mod unroll;
mod version;

use std::collections::BTreeMap;

pub use self::pass::Context;
use crate::ir::loops::Loop;
use crate::ir::{self, Function};

/// How often each pass changed something, by name.
pub type Fired = BTreeMap<&'static str, usize>;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Needs {
    Nothing,
    Loops,
    /// The pass copies loops to make them a little faster, and so has a budget.
    Growth,
}

/// A pass gives how many changes it made.
type Pass = fn(&mut Function, &mut Context) -> usize;

const PIPELINE: &[(&str, Needs, Pass)] = &[
    ("forward", Needs::Nothing, forward::run),
    // Again, because a `$fp` that was forwarded over a call shows that more frames are the same.
    ("forward", Needs::Loops, forward::run),
    ("divisors", Needs::Nothing, divisors::run),
    ("promote", Needs::Loops, promote::run),
    ("hoist", Needs::Loops, hoist::run),
    ("checks", Needs::Growth, checks::remove),
    ("version", Needs::Growth, version::run),
    ("checks", Needs::Growth, checks::remove),
    ("if_convert", Needs::Nothing, if_convert::run),
    ("strength", Needs::Growth, strength::run),
    ("unroll", Needs::Growth, unroll::run),
    // What one turn of a loop stores, the next may load.
    ("forward", Needs::Growth, forward::run),
    ("checks", Needs::Nothing, checks::remove_and_cheapen),
    ("spans", Needs::Nothing, spans::run),
    ("nan", Needs::Nothing, nan::run),
];

/// Optimises one function.
pub struct Optimiser<'a> {
    context: Context<'a>,
    verifies: bool,
    pub fired: Fired,
}

impl<'a> Optimiser<'a> {
    pub fn new(context: Context<'a>, verifies: bool) -> Self {
        Self { context, verifies, fired: Fired::new() }
    }

    /// Fails if the verifier is on, and finds a rule broken.
    pub fn run(&mut self, function: &mut Function, may_grow: bool) -> Result<(), String> {
        self.verify(function, "lifting")?;
        self.simplify(function)?;
        let allowed = match Loop::find(function)[..] {
            [] => Needs::Nothing,
            _ if may_grow => Needs::Growth,
            _ => Needs::Loops,
        };
        for &(name, _, pass) in PIPELINE.iter().filter(|&&(_, needs, _)| needs <= allowed) {
            let changes = pass(function, &mut self.context);
            self.verify(function, name)?;
            self.count(name, changes);
            if changes > 0 {
                self.simplify(function)?;
            }
        }
        self.count("temporaries", self.context.loops_with_temporaries);
        layout::run(function);
        schedule::run(function);
        self.verify(function, "schedule")
    }

    fn simplify(&self, function: &mut Function) -> Result<(), String> {
        simplify::run(function, &self.context);
        self.verify(function, "simplify")
    }

    pub fn verify(&self, function: &Function, after: &str) -> Result<(), String> {
        let verdict = if self.verifies { ir::verify::function(function) } else { Ok(()) };
        verdict.map_err(|rule| format!("{after} broke a rule at {rule}"))
    }

    pub fn count(&mut self, pass: &'static str, changes: usize) {
        if changes > 0 {
            *self.fired.entry(pass).or_default() += changes;
        }
    }

    /// The most tests of the fuel that have been taken out between two that are left.
    pub fn skipped_fuel_tests(&self) -> u32 {
        self.context.skipped_fuel_tests
    }
}
