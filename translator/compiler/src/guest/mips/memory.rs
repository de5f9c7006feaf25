//! Lifts loads and stores.

use mariner_runtime::Access as Direction;
use mariner_runtime::mips::operand::Field::{self, S, T};
use mariner_runtime::mips::release2::Added;
use mariner_runtime::mips::{Op, Register};

use super::Lifting;
use crate::ir::{Access, Area, Binary, Build, Type, Value};

impl Lifting<'_, '_> {
    pub(super) fn access(&mut self) {
        match self.instruction.op {
            Op::Lb => self.load_integer(1, true),
            Op::Lbu => self.load_integer(1, false),
            Op::Lh => self.load_integer(2, true),
            Op::Lhu => self.load_integer(2, false),
            Op::Lw | Op::Ll => self.load_integer(4, false),
            Op::Sb => self.store_integer(1),
            Op::Sh => self.store_integer(2),
            Op::Sw => self.store_integer(4),
            Op::Sc => {
                self.store_integer(4);
                let succeeded = self.builder.int(1);
                self.write(T, succeeded);
            }
            Op::Lwc1 => self.load_float(T, Type::F32),
            Op::Ldc1 => self.load_float(T, Type::F64),
            Op::Swc1 => self.store_float(T, Type::F32),
            Op::Sdc1 => self.store_float(T, Type::F64),
            Op::Lwl | Op::Lwr => self.load_partial(),
            Op::Swl | Op::Swr => self.store_partial(),
            other => unreachable!("{other:?} has no memory operand"),
        }
    }

    pub(super) fn address(&mut self) -> Value {
        let is_indexed = matches!(self.instruction.added(), Some(Added::LoadIndexed | Added::StoreIndexed));
        let base = self.read(S);
        let offset =
            if is_indexed { self.read(T) } else { self.builder.int(self.instruction.signed_immediate().into()) };
        self.builder.binary(Binary::Add, base, offset)
    }

    pub(super) fn checked_address(&mut self, bytes: u8, direction: Direction) -> (Value, Access) {
        let is_in_frame = matches!(self.instruction.general(S), Register::SP | Register::FP);
        let (address, access) =
            (self.address(), Access::new(0, bytes, if is_in_frame { Area::Frame } else { Area::Anywhere }));
        (address, self.system.check_access(address, access, direction, self.builder))
    }

    /// The marks come second, as a store that faults sets none.
    pub(super) fn store(&mut self, address: Value, access: Access, value: Value) {
        self.builder.store(address, access, value);
        if self.system.marks_stores() {
            let ones = self.builder.int(0x0101);
            self.builder.store(address, Access::new(0, access.bytes.div_ceil(4), Area::Marks), ones);
        }
    }

    fn load_integer(&mut self, bytes: u8, signed: bool) {
        let (address, access) = self.checked_address(bytes, Direction::Load);
        let value = self.builder.load(Type::I32, address, Access { signed, ..access });
        self.write(T, value);
    }

    pub(super) fn store_integer(&mut self, bytes: u8) {
        let (address, access) = self.checked_address(bytes, Direction::Store);
        let value = self.read(T);
        self.store(address, access, value);
    }

    pub(super) fn load_float(&mut self, field: Field, ty: Type) {
        let (address, access) = self.checked_address(ty.bits() as u8 / 8, Direction::Load);
        let value = self.builder.load(ty, address, access);
        self.write_float(field, value);
    }

    pub(super) fn store_float(&mut self, field: Field, ty: Type) {
        let (address, access) = self.checked_address(ty.bits() as u8 / 8, Direction::Store);
        let value = self.read_float(field, ty);
        self.store(address, access, value);
    }
}
