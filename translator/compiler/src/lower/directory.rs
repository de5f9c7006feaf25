//! Lowers look-ups in the directory, which is data beside the code, and in the runtime's table of procedures.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, ExternalName, GlobalValueData, InstBuilder, UserExternalName, types};
use mariner_runtime::image::Address;

use super::Lowering;
use super::context::{self, TRUSTED};
use crate::ir::{Index, Value};

/// The data objects of a translation, in the order of their ids.
#[derive(Clone, Copy)]
pub enum Data {
    /// Where debuggable code leaves the address of the register file.
    Registers,
    /// `Directory::words`.
    Numbers,
    /// `Directory::functions`, as addresses.
    Numbered,
}

impl Lowering<'_> {
    pub(super) fn address_of(&mut self, data: Data) -> clif::Value {
        let name = self.builder.func.declare_imported_user_function(UserExternalName::new(1, data as u32));
        let symbol =
            GlobalValueData::Symbol { name: ExternalName::user(name), offset: 0.into(), colocated: true, tls: false };
        let symbol = self.builder.create_global_value(symbol);
        self.builder.ins().symbol_value(types::I64, symbol)
    }

    /// Any address outside the index's stretches reads word 0, so this is safe wherever it is moved.
    pub(super) fn number(&mut self, index: Index, address: clif::Value) -> clif::Value {
        let directory = &self.around.plan.directory;
        let mut word = self.builder.ins().iconst(types::I32, 0);
        for stretch in &directory.index(index).stretches {
            let position = self.position(address, stretch.start, directory.alignment_bits);
            let inside = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, position, i64::from(stretch.length));
            let its_word = self.builder.ins().iadd_imm_u(position, i64::from(stretch.first_word));
            word = self.builder.ins().select(inside, its_word, word);
        }
        let table = self.address_of(Data::Numbers);
        self.element(table, word, types::I32)
    }

    /// Any address outside the text reads the null after the table's end.
    pub(super) fn find_procedure(&mut self, address: Value) -> clif::Value {
        let span = self.around.scope.expect("only an increment looks in the table").words.span;
        let position = match self.function.as_constant(address) {
            Some(constant) => {
                let position = span.position(Address(constant as u32)).unwrap_or(span.words as usize);
                self.builder.ins().iconst(types::I32, position as i64)
            }
            None => {
                let address = self.value(address);
                let position = self.position(address, span.start, 2);
                let end = self.builder.ins().iconst(types::I32, i64::from(span.words));
                self.builder.ins().umin(position, end)
            }
        };
        let table = self.builder.ins().load(types::I64, TRUSTED, self.base, context::PROCEDURES);
        self.element(table, position, types::I64)
    }

    pub(super) fn numbered_function(&mut self, number: clif::Value) -> clif::Value {
        let table = self.address_of(Data::Numbered);
        self.element(table, number, types::I64)
    }

    /// How many words `address` is past `start`. Rotating puts a misaligned one's low bits on top, past any end.
    fn position(&mut self, address: clif::Value, start: Address, alignment_bits: u32) -> clif::Value {
        let distance = self.builder.ins().iadd_imm_s(address, i64::from(start.0.wrapping_neg() as i32));
        self.builder.ins().rotr_imm_u(distance, i64::from(alignment_bits))
    }

    fn element(&mut self, table: clif::Value, index: clif::Value, ty: clif::Type) -> clif::Value {
        let index = self.builder.ins().uextend(types::I64, index);
        let offset = self.builder.ins().ishl_imm_u(index, i64::from(ty.bytes().ilog2()));
        let address = self.builder.ins().iadd(table, offset);
        self.builder.ins().load(ty, TRUSTED, address, 0)
    }
}
