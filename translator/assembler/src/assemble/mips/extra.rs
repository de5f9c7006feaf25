//! The families of the pseudo-instructions that SPIM and mipsy have and MARS lacks. `spim_rule` lists their mnemonics.

use mariner_runtime::mips::Op::{self, *};

use self::Extra::*;
use super::slot::Slot;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extra {
    BranchAndLink,
    /// This branch, but the next instruction is skipped if it is not taken.
    Likely(Op),
    /// The architecture's four bits of a condition: 1 holds if unordered, 2 if equal, 4 if less.
    CompareSingles(u8),
    CompareDoubles(u8),
    ReadFloatControl,
    WriteFloatControl,
    /// From a control register of coprocessor 0, of which there are none.
    ReadNothing,
    Ignored,
    /// SPIM assembles it, and raises an exception if it is run.
    Reserved,
    Push,
    Pop,
    Begin,
    End,
    Step {
        up: bool,
    },
    Extend {
        bits: u8,
        signed: bool,
    },
    SwapBytes,
    /// With this syscall, and with every register kept.
    Print(u8),
}

impl Extra {
    pub fn forms(self) -> &'static [&'static [Slot]] {
        use Slot::{Address, Float, Label, Register, Shift, Word};
        match self {
            BranchAndLink => &[&[Label]],
            Likely(Beq | Bne) => &[&[Register, Register, Label]],
            Likely(Bc1f | Bc1t) => &[&[Label], &[Shift, Label]],
            Likely(_) => &[&[Register, Label]],
            CompareSingles(_) | CompareDoubles(_) => &[&[Float, Float], &[Shift, Float, Float]],
            ReadFloatControl | WriteFloatControl | ReadNothing => &[&[Register, Register], &[Register, Float]],
            Ignored | Reserved => &[&[], &[Address], &[Word, Address], &[Register, Register], &[Register, Address]],
            Push | Pop | Step { .. } | Print(_) => &[&[Register]],
            Begin | End => &[&[]],
            Extend { .. } | SwapBytes => &[&[Register, Register]],
        }
    }

    pub fn meaning(self) -> String {
        match self {
            BranchAndLink => "Calls the label, with the return address in $ra.".into(),
            Likely(op) => format!("{} If it does not, the next instruction is skipped.", op.row().help()),
            CompareSingles(condition) | CompareDoubles(condition) => {
                let cases = [(4, "the first is less"), (2, "they are equal"), (1, "either is NaN")];
                let cases: Vec<_> = cases.iter().filter(|(bit, _)| condition & bit != 0).map(|it| it.1).collect();
                match cases[..] {
                    [] => "Clears the condition flag.".into(),
                    _ => format!("Compares two numbers, and sets the condition flag if {}.", cases.join(" or ")),
                }
            }
            ReadFloatControl => "Copies the condition flags to rd, as they lie in control register 25 or 31.".into(),
            WriteFloatControl => "Sets the condition flags from rd, as they lie in control register 25 or 31.".into(),
            ReadNothing => "Sets rd to 0, since coprocessor 0 has no control registers.".into(),
            Ignored => "Does nothing, since a simulator lacks the hardware that it steers.".into(),
            Reserved => "Assembles, but faults as an undefined instruction if it is run.".into(),
            Push => "Moves $sp down a word, and stores rd there.".into(),
            Pop => "Loads rd from the top of the stack, and moves $sp up a word.".into(),
            Begin => "Starts a frame: pushes $fp, and points $fp at that word.".into(),
            End => "Ends the frame that `begin` started: restores $sp and $fp.".into(),
            Step { up } => format!("{} rd.", if up { "Adds 1 to" } else { "Takes 1 from" }),
            Extend { bits, signed } => {
                let fill = if signed { "extending their sign" } else { "filling with zeros" };
                format!("Sets rd to the low {bits} bits of rs, {fill}.")
            }
            SwapBytes => "Sets rd to rs with the two bytes of each halfword swapped.".into(),
            Print(service) => format!("Prints rd as syscall {service} prints $a0, and changes no register."),
        }
    }
}
