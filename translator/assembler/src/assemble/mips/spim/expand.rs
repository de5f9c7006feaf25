//! What each of SPIM's and mipsy's own mnemonics becomes.

use mariner_runtime::mips::Op::{self, *};

use crate::assemble::mips::argument::Argument::{self, Float, Integer, Register};
use crate::assemble::mips::emit::{AT, Emitter, Value, ZERO};
use crate::assemble::mips::extra::Extra;
use crate::assemble::mips::patch::Part;

const V0: u32 = 2;
const A0: u32 = 4;
const SP: u32 = 29;
const FP: u32 = 30;
const RA: u32 = 31;

/// The word of `rfe`, which is no instruction of MIPS32.
const RESERVED: u32 = 0x4200_0010;

/// Each condition flag with its bit in that control register of coprocessor 1.
fn flag_bits(register: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..8).filter_map(move |flag| match (register, flag) {
        (25, _) => Some((flag, flag)),
        (31, 0) => Some((flag, 23)),
        (31, _) => Some((flag, 24 + flag)),
        _ => None,
    })
}

impl Emitter {
    /// `arguments` fit one of the forms.
    pub fn extra(&mut self, extra: Extra, arguments: &[Argument]) {
        let number = |argument: &Argument| match *argument {
            Register(number) | Float(number) => Some(number),
            Integer(value) => Some(value as u32),
            _ => None,
        };
        match (extra, &arguments.iter().filter_map(number).collect::<Vec<_>>()[..]) {
            (Extra::BranchAndLink, _) => self.branch(Bgezal, &[ZERO]),
            (Extra::Likely(op), operands) => self.likely(op, operands),
            (Extra::CompareSingles(condition), operands) => self.compare(condition, [CEqS, CLtS, CLeS], operands),
            (Extra::CompareDoubles(condition), operands) => self.compare(condition, [CEqD, CLtD, CLeD], operands),
            (Extra::ReadFloatControl, &[t, control]) => {
                self.op(Addu, &[t, ZERO, ZERO]);
                for (flag, bit) in flag_bits(control) {
                    self.load_immediate(AT, 1 << bit);
                    self.op(Or, &[AT, AT, t]);
                    self.op(Movt, &[t, AT, flag]);
                }
            }
            (Extra::WriteFloatControl, &[t, control]) => {
                self.op(Nop, &[]);
                for (flag, bit) in flag_bits(control) {
                    self.clear_flag(flag);
                    self.op(Sll, &[AT, t, 31 - bit]);
                    self.skip_if(Bgez, &[AT], |emitter| emitter.set_flag(flag));
                }
            }
            (Extra::ReadNothing, &[t, _]) => self.op(Addu, &[t, ZERO, ZERO]),
            (Extra::Ignored, _) => self.op(Nop, &[]),
            (Extra::Reserved, _) => self.words.push(RESERVED),
            (Extra::Push, &[s]) => self.push(s),
            (Extra::Pop, &[d]) => self.pop(d),
            (Extra::Begin, _) => {
                self.push(FP);
                self.op(Addu, &[FP, ZERO, SP]);
            }
            (Extra::End, _) => {
                self.op(Addiu, &[SP, FP, 4]);
                self.op(Lw, &[FP, FP]);
            }
            (Extra::Step { up }, &[d]) => self.op(Addiu, &[d, d, if up { 1 } else { u32::MAX }]),
            (Extra::Extend { bits, signed: false }, &[d, s]) => self.op(Andi, &[d, s, (1 << bits) - 1]),
            (Extra::Extend { bits, .. }, &[d, s]) => {
                self.op(Sll, &[d, s, 32 - u32::from(bits)]);
                self.op(Sra, &[d, d, 32 - u32::from(bits)]);
            }
            (Extra::SwapBytes, &[d, s]) => self.swap_bytes(d, s),
            (Extra::Print(service), &[s]) => {
                self.push(A0);
                self.op(Addu, &[A0, ZERO, s]);
                self.push(V0);
                self.op(Addiu, &[V0, ZERO, service.into()]);
                self.op(Syscall, &[]);
                self.pop(V0);
                self.pop(A0);
            }
            _ => unreachable!("{arguments:?} fit no form of {extra:?}"),
        }
    }

    fn push(&mut self, s: u32) {
        self.op(Addiu, &[SP, SP, -4i32 as u32]);
        self.op(Sw, &[s, SP]);
    }

    fn pop(&mut self, d: u32) {
        self.op(Lw, &[d, SP]);
        self.op(Addiu, &[SP, SP, 4]);
    }

    /// With `$at` as the only spare register, each halfword's two bytes are swapped by an xor of both with their xor.
    fn swap_bytes(&mut self, d: u32, s: u32) {
        self.op(Addu, &[d, ZERO, s]);
        for low_byte in [0, 16] {
            self.op(Srl, &[AT, d, 8]);
            self.op(Xor, &[AT, AT, d]);
            self.op(Srl, &[AT, AT, low_byte]);
            self.op(Andi, &[AT, AT, 0xff]);
            for shift in [low_byte, 8] {
                self.op(Sll, &[AT, AT, shift]);
                self.op(Xor, &[d, d, AT]);
            }
        }
    }

    /// A branch over what `body` emits.
    fn skip_if(&mut self, op: Op, operands: &[u32], body: impl FnOnce(&mut Self)) {
        let branch = self.words.len();
        self.op(op, operands);
        if self.settings.delayed_branching {
            self.op(Nop, &[]);
        }
        body(self);
        self.words[branch] |= (self.words.len() - branch - 1) as u32;
    }

    /// SPIM links whether or not it branches, so `$ra` is set before what `call` emits, which ends with the branch.
    pub fn link_then(&mut self, call: impl FnOnce(&mut Self)) {
        let first = self.words.len();
        self.op(Lui, &[RA]);
        self.op(Ori, &[RA, RA]);
        call(self);
        let link = self.address.offset(4 * (self.words.len() + usize::from(self.settings.delayed_branching)) as i32);
        self.words[first] |= link.0 >> 16;
        self.words[first + 1] |= link.0 & 0xffff;
    }

    /// ```text
    ///        beq  $t0, $t1, taken
    ///        b    after_next
    /// taken: b    label            # its delay slot, if it has one, is the next instruction
    /// ```
    fn likely(&mut self, op: Op, operands: &[u32]) {
        let (test, jump) = match op {
            Bltzal => (Bltz, Bgezal),
            Bgezal => (Bgez, Bgezal),
            _ => (op, Bgez),
        };
        let emit = |emitter: &mut Self| {
            emitter.skip_if(test, operands, |emitter| {
                let slots = u32::from(emitter.settings.delayed_branching);
                emitter.op_with(Bgez, &[ZERO], Part::Low, Value::constant(2 + slots as i32));
                (0..slots).for_each(|_| emitter.op(Nop, &[]));
            });
            emitter.branch(jump, &[ZERO]);
        };
        if jump == Bgezal { self.link_then(emit) } else { emit(self) }
    }

    /// Nothing is less than itself, not even a NaN.
    fn clear_flag(&mut self, flag: u32) {
        self.op(CLtS, &[flag, 0, 0]);
    }

    /// Any register may hold a NaN, so `$f0` is borrowed to hold a zero.
    fn set_flag(&mut self, flag: u32) {
        self.op(Mfc1, &[AT, 0]);
        self.op(Mtc1, &[ZERO, 0]);
        self.op(CEqS, &[flag, 0, 0]);
        self.op(Mtc1, &[AT, 0]);
    }

    /// MARS has only the comparisons that a NaN fails. One that a NaN passes is the opposite of some of those.
    fn compare(&mut self, condition: u8, [equal, less, at_most]: [Op; 3], operands: &[u32]) {
        let (flag, x, y) = if let [flag, x, y] = *operands { (flag, x, y) } else { (0, operands[0], operands[1]) };
        let (opposite, also_swapped) = match condition & 7 {
            0 => return self.clear_flag(flag),
            2 => return self.op(equal, &[flag, x, y]),
            4 => return self.op(less, &[flag, x, y]),
            6 => return self.op(at_most, &[flag, x, y]),
            1 => (at_most, true),
            3 => (less, true),
            5 => (at_most, false),
            _ => (less, false),
        };
        self.op(opposite, &[flag, y, x]);
        if also_swapped {
            self.skip_if(Bc1t, &[flag], |emitter| emitter.op(opposite, &[flag, x, y]));
        }
        self.op(Addiu, &[AT, ZERO, 1]);
        self.op(Movf, &[AT, ZERO, flag]);
        self.clear_flag(flag);
        self.skip_if(Bne, &[AT, ZERO], |emitter| emitter.set_flag(flag));
    }
}
