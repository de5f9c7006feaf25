//! A word made ready for the interpreter: its fields, and the function that executes its operation.

use std::collections::BTreeMap;

use super::common::{Fields, Successor};
use super::release2::{self, Extended, InstructionSet};
use super::{Machine, Op};
use crate::Cause;
use crate::image::Address;

/// [`Machine::execute`] for one operation, so that the compiler keeps only its arm.
#[cfg(not(target_family = "wasm"))]
#[derive(Clone, Copy)]
pub(super) struct Executor(fn(&mut Machine, Fields, Address) -> Successor);

#[cfg(not(target_family = "wasm"))]
impl super::table::PerRow for Executor {
    type Output = Self;

    fn for_row<const ROW: usize>() -> Self {
        Self(|machine, fields, pc| machine.execute_or_hold(const { super::table::TABLE[ROW].op }, fields, pc))
    }
}

/// WebAssembly checks the type of every indirect call, and returns a `Successor` through memory. A `match` is faster.
#[cfg(target_family = "wasm")]
#[derive(Clone, Copy)]
pub(super) struct Executor(Option<Op>);

impl Executor {
    const RELEASE_2: Self = cfg_select! {
        target_family = "wasm" => Self(None),
        _ => Self(Machine::execute_release_2),
    };
    fn of(op: Op) -> Self {
        cfg_select! {
            target_family = "wasm" => Self(Some(op)),
            _ => op.specialise::<Self>(),
        }
    }

    #[inline(always)]
    pub fn call(self, machine: &mut Machine, fields: Fields, pc: Address) -> Successor {
        cfg_select! {
            target_family = "wasm" => match self.0 {
                Some(op) => machine.execute_or_hold(op, fields, pc),
                None => machine.execute_release_2(fields, pc),
            },
            _ => self.0(machine, fields, pc),
        }
    }
}

impl Machine {
    #[inline(always)]
    fn execute_or_hold(&mut self, op: Op, fields: Fields, pc: Address) -> Successor {
        match self.execute(op, fields, pc) {
            Ok(successor) => successor,
            Err(interruption) => self.hold(interruption),
        }
    }
}

/// An instruction that is ready to run.
#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub execute: Executor,
    pub fields: Fields,
}

impl Decoded {
    pub fn new(
        word: u32,
        pc: Address,
        set: InstructionSet,
        far_branches: &BTreeMap<Address, Address>,
    ) -> Result<Self, Cause> {
        let instruction = Extended::decode(word, set).ok_or(Cause::UndefinedInstruction { word })?;
        if instruction.has_odd_double() {
            return Err(Cause::OddRegister);
        }
        if let Some(row) = instruction.row.filter(|_| instruction.added().is_some() || instruction.is_likely()) {
            let index = release2::TABLE.iter().position(|it| std::ptr::eq(it, row)).expect("the row is in the table");
            return Ok(Self {
                execute: Executor::RELEASE_2,
                fields: Fields { value: word, s: 0, t: 0, d: index as u16 },
            });
        }
        let fields = Fields::of(*instruction, pc);
        let value = far_branches.get(&pc).map_or(fields.value, |target| target.0);
        Ok(Self { execute: Executor::of(instruction.op), fields: Fields { value, ..fields } })
    }
}
