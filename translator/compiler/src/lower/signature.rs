//! How translated functions pass the base of guest memory and the guest's registers to each other.
//!
//! Nearly every instruction uses the base. Given back, it is never live over a call, so a function needs no
//! callee-saved register for it, and the allocator does not choose it to spill. A guest register travels zero-extended
//! to 64 bits, ready to be an address.

use cranelift_codegen::ir::{self as clif, AbiParam, types};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use mariner_runtime::mips::Register;
use smallvec::SmallVec;
use target_lexicon::Architecture;

use crate::ir::{Variable, Variables};
use crate::recover::guest::Convention;

/// How many guest registers Cranelift's tail-call convention returns in host registers, beside the next address
/// and the base.
pub fn most_results(isa: &dyn TargetIsa) -> usize {
    if isa.triple().architecture == Architecture::X86_64 { 6 } else { 4 }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passed {
    Base,
    /// The guest address at which the function has stopped.
    StoppedAt,
    Variable(Variable),
}

/// What each of a function's parameters and results is.
pub struct Signature {
    /// The base is the first.
    pub params: Row,
    pub results: Row,
}

type Row = SmallVec<[Passed; 8]>;

/// Does nothing unless the row has both the item and the position.
fn move_to(row: &mut Row, item: Passed, position: usize) {
    if let Some(old) = row.iter().position(|&it| it == item).filter(|_| position < row.len()) {
        row.swap(old, position);
    }
}

impl Signature {
    /// What is both taken and given lies in the same host register each way where it can, so that a call moves nothing.
    /// The order of the results does not depend on the parameters, since both ends of a tail call must agree on it.
    pub fn new(isa: &dyn TargetIsa, convention: Convention) -> Self {
        // The positions of a parameter and of a result that have the same host register.
        let shared: &[(usize, usize)] = match isa.triple().architecture {
            Architecture::X86_64 => &[(0, 4), (1, 3), (2, 2), (3, 1), (4, 5), (5, 6)],
            _ => &[(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5)],
        };
        let variables = |all: Variables| all.iter().map(Passed::Variable);
        let mut results: Row =
            [Passed::StoppedAt].into_iter().chain(variables(convention.results)).chain([Passed::Base]).collect();
        // Shifts and divisions on x86 take the registers of the other positions, so what is always in use gets these.
        move_to(&mut results, Passed::Variable(Register::SP.into()), shared[1].1);
        move_to(&mut results, Passed::Base, shared[0].1);
        let mut params: Row = [Passed::Base].into_iter().chain(variables(convention.params)).collect();
        for &(param, result) in &shared[1..] {
            if let Some(&given @ Passed::Variable(_)) = results.get(result) {
                move_to(&mut params, given, param);
            }
        }
        Self { params, results }
    }

    pub fn to_clif(&self) -> clif::Signature {
        let typed = |all: &[Passed]| all.iter().map(|it| AbiParam::new(it.ty())).collect();
        clif::Signature { params: typed(&self.params), returns: typed(&self.results), call_conv: CallConv::Tail }
    }

    /// The position of a result.
    pub fn result(&self, wanted: Passed) -> usize {
        self.results.iter().position(|&it| it == wanted).expect("the function gives it")
    }
}

impl Passed {
    pub fn ty(self) -> clif::Type {
        match self {
            Self::StoppedAt => types::I32,
            Self::Variable(note) if Variables::NOTES.contains(note) => types::I32,
            Self::Base | Self::Variable(_) => types::I64,
        }
    }
}

/// The position of a member among `variables`, and so among a call's arguments or results in the IR.
pub fn position(variables: Variables, member: Variable) -> usize {
    variables.iter().position(|it| it == member).expect("the convention has it")
}

/// Picks those of `variables` out of the `values` that are `passed`, in the IR's order.
pub fn variables_among(variables: Variables, passed: &[Passed], values: &[clif::Value]) -> Vec<clif::Value> {
    let value_of = |variable| passed.iter().zip(values).find(|(it, _)| **it == Passed::Variable(variable));
    variables.iter().filter_map(value_of).map(|(_, &value)| value).collect()
}
