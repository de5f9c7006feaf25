//! What instructions mean, as far as MARS and the architecture agree. Each machine executes its own instructions, such
//! as `syscall` and float arithmetic, and passes the rest to [`execute`].

use std::ops::{DerefMut, RangeInclusive};

use super::operand::{Field, Operand};
use super::{Instruction, Op, Processor, Register};
use crate::image::{Address, ByteOrder};
use crate::{Access, Cause, Jump, calls};

/// A processor and the memory that it works on.
pub(crate) trait System: DerefMut<Target = Processor> {
    /// Loads `size` bytes (1, 2 or 4), zero-extended.
    fn load(&mut self, address: Address, size: u32) -> Result<u32, Cause>;
    fn store(&mut self, address: Address, size: u32, value: u32) -> Result<(), Cause>;
    fn byte_order(&self) -> ByteOrder;
    fn has_delay_slots(&self) -> bool;
}

/// Where control goes after an instruction.
#[derive(Clone, Copy)]
pub(crate) enum Successor {
    Next,
    /// After the delay slot, if there is one.
    Jump(Address),
    /// At once, as `eret` does.
    Resume(Address),
    /// The machine holds the reason. Keeping that out of here lets this travel in registers.
    Interrupted,
}

/// The fields of a word. Those of floating-point registers hold the register's number, not its index.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Fields {
    /// The extended immediate, the target of a branch or jump, a break's code, or else field `A`.
    pub value: u32,
    pub s: u8,
    pub t: u8,
    /// Wide enough to leave no padding, so that the whole is copied as one integer.
    pub d: u16,
}

impl Fields {
    pub fn of(instruction: Instruction, pc: Address) -> Self {
        let value = match instruction.op.row().operands.last() {
            Some(Operand::Signed16 | Operand::Memory) => instruction.signed_immediate() as u32,
            Some(Operand::Unsigned16) => instruction.unsigned_immediate(),
            Some(Operand::BranchTarget) => instruction.branch_target(pc).0,
            Some(Operand::JumpTarget) => instruction.jump_target(pc).0,
            Some(Operand::BreakCode) => Operand::BreakCode.extract(instruction.word),
            _ => instruction.field(Field::A),
        };
        let [s, t, d] = [Field::S, Field::T, Field::D].map(|field| instruction.field(field) as u8);
        Self { value, s, t, d: d.into() }
    }
}

/// Executes the instruction at `pc`.
#[inline(always)]
pub(crate) fn execute(cpu: &mut impl System, op: Op, fields: Fields, pc: Address) -> Result<Successor, Cause> {
    use Op::*;
    let (value, link_offset) = (fields.value, if cpu.has_delay_slots() { 8 } else { 4 });
    let (s, t) = (cpu.registers[usize::from(fields.s)], cpu.registers[usize::from(fields.t)]);
    let (rt, rd) = (fields.t, fields.d as u8);
    let address = Address(s.wrapping_add(value));
    let (link, target) = (pc.0.wrapping_add(link_offset), Address(value));
    let (fd, fs, ft) = (value, u32::from(fields.d), u32::from(fields.t));
    let (hi, lo) = (cpu.get(Register::HI), cpu.get(Register::LO));
    let (float, flag) = (cpu.get(Register::float(fs)), cpu.tested_flag(fields));
    let byte = cpu.byte_order().significance(address.0);
    match op {
        Nop => {}
        Add => cpu.put(rd, checked(i32::checked_add, s, t)?),
        Addu => cpu.put(rd, s.wrapping_add(t)),
        Sub => cpu.put(rd, checked(i32::checked_sub, s, t)?),
        Subu => cpu.put(rd, s.wrapping_sub(t)),
        And => cpu.put(rd, s & t),
        Or => cpu.put(rd, s | t),
        Xor => cpu.put(rd, s ^ t),
        Nor => cpu.put(rd, !(s | t)),
        Slt => cpu.put(rd, less(s, t).into()),
        Sltu => cpu.put(rd, (s < t).into()),
        Addi => cpu.put(rt, checked(i32::checked_add, s, value)?),
        Addiu => cpu.put(rt, s.wrapping_add(value)),
        Slti => cpu.put(rt, less(s, value).into()),
        Sltiu => cpu.put(rt, (s < value).into()),
        Andi => cpu.put(rt, s & value),
        Ori => cpu.put(rt, s | value),
        Xori => cpu.put(rt, s ^ value),
        Lui => cpu.put(rt, value << 16),
        Sll => cpu.put(rd, t.wrapping_shl(value)),
        Srl => cpu.put(rd, t.wrapping_shr(value)),
        Sra => cpu.put(rd, (t as i32).wrapping_shr(value) as u32),
        Sllv => cpu.put(rd, t.wrapping_shl(s)),
        Srlv => cpu.put(rd, t.wrapping_shr(s)),
        Srav => cpu.put(rd, (t as i32).wrapping_shr(s) as u32),
        Clz => cpu.put(rd, s.leading_zeros()),
        Clo => cpu.put(rd, s.leading_ones()),
        Movz => cpu.put_if(t == 0, rd, s),
        Movn => cpu.put_if(t != 0, rd, s),
        Movf => cpu.put_if(!flag, rd, s),
        Movt => cpu.put_if(flag, rd, s),

        Mul => {
            cpu.set_hi_lo(signed_product(s, t));
            cpu.put(rd, s.wrapping_mul(t));
        }
        Mult => cpu.set_hi_lo(signed_product(s, t)),
        Multu => cpu.set_hi_lo(unsigned_product(s, t)),
        Div | Divu if t == 0 => {}
        Div => cpu.set_division((s as i32).wrapping_div(t as i32) as u32, (s as i32).wrapping_rem(t as i32) as u32),
        Divu => cpu.set_division(s / t, s % t),
        Madd => cpu.accumulate(u64::wrapping_add, signed_product(s, t)),
        Maddu => cpu.accumulate(u64::wrapping_add, unsigned_product(s, t)),
        Msub => cpu.accumulate(u64::wrapping_sub, signed_product(s, t)),
        Msubu => cpu.accumulate(u64::wrapping_sub, unsigned_product(s, t)),
        Mfhi => cpu.put(rd, hi),
        Mflo => cpu.put(rd, lo),
        Mthi => cpu.set(Register::HI, s),
        Mtlo => cpu.set(Register::LO, s),

        Lb => load_into(cpu, rt, address, 1, |byte| byte as i8 as u32)?,
        Lbu => load_into(cpu, rt, address, 1, |byte| byte)?,
        Lh => load_into(cpu, rt, address, 2, |half| half as i16 as u32)?,
        Lhu => load_into(cpu, rt, address, 2, |half| half)?,
        Lw | Ll => load_into(cpu, rt, address, 4, |word| word)?,
        Lwl => {
            let (part, shift) = (load_part(cpu, address, 0..=byte)?, 24 - 8 * byte);
            cpu.put(rt, t & !(u32::MAX << shift) | part << shift);
        }
        Lwr => {
            let (part, shift) = (load_part(cpu, address, byte..=3)?, 8 * byte);
            cpu.put(rt, t & !(u32::MAX >> shift) | part >> shift);
        }
        Sb => cpu.store(address, 1, t)?,
        Sh => cpu.store(address, 2, t)?,
        Sw => cpu.store(address, 4, t)?,
        Sc => cpu.store(address, 4, t).map(|()| cpu.put(rt, 1))?,
        Swl => store_part(cpu, address, 0..=byte, t >> (24 - 8 * byte))?,
        Swr => store_part(cpu, address, byte..=3, t << (8 * byte))?,

        Beq => return Ok(cpu.branch(s == t, pc, target)),
        Bne => return Ok(cpu.branch(s != t, pc, target)),
        Blez => return Ok(cpu.branch(!less(0, s), pc, target)),
        Bgtz => return Ok(cpu.branch(less(0, s), pc, target)),
        Bltz => return Ok(cpu.branch(less(s, 0), pc, target)),
        Bgez => return Ok(cpu.branch(!less(s, 0), pc, target)),
        Bc1f => return Ok(cpu.branch(!flag, pc, target)),
        Bc1t => return Ok(cpu.branch(flag, pc, target)),
        Bltzal if !less(s, 0) => {}
        Bgezal if less(s, 0) => {}
        J => return Ok(cpu.branch(true, pc, target)),
        Jal | Bltzal | Bgezal => {
            cpu.set(Register::RA, link);
            cpu.forgotten_calls += calls::enter(&mut cpu.calls, pc);
            return Ok(cpu.branch(true, pc, target));
        }
        Jalr => {
            // MARS links before it reads the target.
            cpu.put(rd, link);
            cpu.forgotten_calls += calls::enter(&mut cpu.calls, pc);
            let target = Address(cpu.registers[usize::from(fields.s)]);
            return Ok(cpu.branch(true, pc, target));
        }
        Jr => {
            calls::leave(&mut cpu.calls, |call| call.0.wrapping_add(link_offset) == s);
            return Ok(cpu.branch(true, pc, Address(s)));
        }

        Tge => trap_if(!less(s, t))?,
        Tgeu => trap_if(s >= t)?,
        Tlt => trap_if(less(s, t))?,
        Tltu => trap_if(s < t)?,
        Teq => trap_if(s == t)?,
        Tne => trap_if(s != t)?,
        Tgei => trap_if(!less(s, value))?,
        Tgeiu => trap_if(s >= value)?,
        Tlti => trap_if(less(s, value))?,
        Tltiu => trap_if(s < value)?,
        Teqi => trap_if(s == value)?,
        Tnei => trap_if(s != value)?,
        Break => return Err(Cause::Break { code: value }),

        Mfc1 => cpu.put(rt, float),
        Mtc1 => cpu.set_float_bits(fs, t),
        Lwc1 => cpu.load(address, 4).map(|word| cpu.set_float_bits(ft, word))?,
        Swc1 => cpu.store(address, 4, cpu.get(Register::float(ft)))?,
        AbsS => cpu.set_float_bits(fd, f32::from_bits(float).abs().to_bits()),
        NegS => cpu.set_float_bits(fd, (-f32::from_bits(float)).to_bits()),
        AbsD => cpu.map_double(fd, fs, f64::abs),
        NegD => cpu.map_double(fd, fs, |value| -value),
        MovS | MovfS | MovtS | MovzS | MovnS if cpu.moves(op, fields) => cpu.set_float_bits(fd, float),
        MovD | MovfD | MovtD | MovzD | MovnD if cpu.moves(op, fields) => cpu.map_double(fd, fs, |value| value),
        MovfS | MovtS | MovzS | MovnS | MovfD | MovtD | MovzD | MovnD => {}

        op => unreachable!("each machine has its own {op:?}"),
    }
    Ok(Successor::Next)
}

#[inline(always)]
fn load_into(
    cpu: &mut impl System,
    number: u8,
    address: Address,
    size: u32,
    extend: impl Fn(u32) -> u32,
) -> Result<(), Cause> {
    cpu.load(address, size).map(|value| cpu.put(number, extend(value)))
}

/// Loads the bytes of those significances from the aligned word around `address`, in their places in that word.
fn load_part(cpu: &mut impl System, address: Address, mut bytes: RangeInclusive<u32>) -> Result<u32, Cause> {
    // A fault names the address that the instruction gave.
    cpu.load(address, 1)?;
    let order = cpu.byte_order();
    let place = |byte| Address(address.0 & !3 | order.significance(byte));
    bytes.try_fold(0, |word, byte| Ok(word | cpu.load(place(byte), 1)? << (8 * byte)))
}

/// Stores the bytes of `word` that have those significances, in their places in the aligned word around `address`.
fn store_part(cpu: &mut impl System, address: Address, bytes: RangeInclusive<u32>, word: u32) -> Result<(), Cause> {
    let order = cpu.byte_order();
    let named = order.significance(address.0);
    let place = |byte| Address(address.0 & !3 | order.significance(byte));
    cpu.store(address, 1, word >> (8 * named))?;
    bytes.filter(|&byte| byte != named).try_for_each(|byte| cpu.store(place(byte), 1, word >> (8 * byte)))
}

#[inline(always)]
pub(crate) fn check_alignment(access: Access, address: Address, size: u32) -> Result<(), Cause> {
    if address.0.is_multiple_of(size) { Ok(()) } else { Err(Cause::Misaligned { access, address, size }) }
}

impl Processor {
    /// The condition flag that a branch or a move names.
    #[inline(always)]
    fn tested_flag(&self, fields: Fields) -> bool {
        self.get(Register::flag(u32::from(fields.t) >> 2)) != 0
    }

    /// Whether a float move's condition holds.
    #[inline(always)]
    fn moves(&self, op: Op, fields: Fields) -> bool {
        let general = self.get(Register::general(fields.t.into()));
        match op {
            Op::MovfS | Op::MovfD => !self.tested_flag(fields),
            Op::MovtS | Op::MovtD => self.tested_flag(fields),
            Op::MovzS | Op::MovzD => general == 0,
            Op::MovnS | Op::MovnD => general != 0,
            _ => true,
        }
    }

    #[inline(always)]
    fn map_double(&mut self, to: u32, from: u32, change: impl Fn(f64) -> f64) {
        self.set_double(to, change(self.double(from)));
    }

    #[inline(always)]
    fn accumulate(&mut self, operation: impl Fn(u64, u64) -> u64, product: u64) {
        self.set_hi_lo(operation(self.hi_lo(), product));
    }

    #[inline(always)]
    fn put_if(&mut self, condition: bool, number: u8, value: u32) {
        if condition {
            self.put(number, value);
        }
    }

    #[inline(always)]
    fn branch(&mut self, taken: bool, from: Address, to: Address) -> Successor {
        if !taken {
            return Successor::Next;
        }
        self.last_jump = Some(Jump { from, to });
        Successor::Jump(to)
    }

    #[inline(always)]
    fn hi_lo(&self) -> u64 {
        u64::from(self.get(Register::HI)) << 32 | u64::from(self.get(Register::LO))
    }

    #[inline(always)]
    fn set_hi_lo(&mut self, value: u64) {
        self.set(Register::HI, (value >> 32) as u32);
        self.set(Register::LO, value as u32);
    }

    #[inline(always)]
    fn set_division(&mut self, quotient: u32, remainder: u32) {
        self.set(Register::LO, quotient);
        self.set(Register::HI, remainder);
    }
}

#[inline(always)]
fn checked(operation: impl Fn(i32, i32) -> Option<i32>, left: u32, right: u32) -> Result<u32, Cause> {
    let (left, right) = (left as i32, right as i32);
    match operation(left, right) {
        Some(result) => Ok(result as u32),
        None => Err(Cause::Overflow { left, right }),
    }
}

#[inline(always)]
fn less(left: u32, right: u32) -> bool {
    (left as i32) < (right as i32)
}

#[inline(always)]
fn signed_product(left: u32, right: u32) -> u64 {
    (i64::from(left as i32) * i64::from(right as i32)) as u64
}

#[inline(always)]
fn unsigned_product(left: u32, right: u32) -> u64 {
    u64::from(left) * u64::from(right)
}

#[inline(always)]
fn trap_if(condition: bool) -> Result<(), Cause> {
    if condition { Err(Cause::Trap) } else { Ok(()) }
}
