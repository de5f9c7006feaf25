//! Lowers the tests that seldom hold: those of checks and guards.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder, types};
use mariner_runtime::image::layout::Region;

use super::Lowering;
use crate::ir::{Kind, PAGE_BITS, Span, Unary, Value};

/// A block, and what it is passed.
pub(super) type Way<'a> = (clif::Block, &'a [BlockArg]);

impl Lowering<'_> {
    /// Ends the block. Only the first step of the test is made on the usual path.
    pub(super) fn branch_rarely(&mut self, condition: Value, rare: Way, usual: Way) {
        let (function, tests) = (self.function, self.function.tests(condition));
        let mut holds = match function[tests[0]].kind {
            Kind::Unary(Unary::Unmapped(span)) => {
                let start = function[tests[0]].args[0];
                let strays = self.strays(start, span);
                self.go_on_if(strays, usual);
                self.unmapped(start, span)
            }
            _ => self.condition(tests[0]),
        };
        for &test in &tests[1..] {
            self.go_on_if(holds, usual);
            holds = self.condition(test);
        }
        self.builder.ins().brif(holds, rare.0, rare.1, usual.0, usual.1);
    }

    fn go_on_if(&mut self, holds: clif::Value, otherwise: Way) {
        let next = self.new_block(true);
        self.builder.ins().brif(holds, next, &[], otherwise.0, otherwise.1);
        self.builder.switch_to_block(next);
    }

    /// Whether a span is not all in the region where it is expected.
    fn strays(&mut self, start: Value, span: Span) -> clif::Value {
        let Region { first, last } = self.around.guest.memory_map().expected_region(span.area);
        let distance = self.plus(start, first.wrapping_neg() as i32);
        let room = (last - first + 1).saturating_sub(span.more.into());
        self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, distance, i64::from(room))
    }

    /// A span is shorter than a page, so its two ends tell.
    pub(super) fn unmapped(&mut self, start: Value, span: Span) -> clif::Value {
        let mut is_mapped = |offset: u16| {
            let address = self.plus(start, offset.into());
            let page = self.builder.ins().ushr_imm_u(address, i64::from(PAGE_BITS));
            self.look_up(types::I32, page)
        };
        let (first, last) = (is_mapped(0), (span.more > 0).then(|| is_mapped(span.more)));
        let both = last.map_or(first, |last| self.builder.ins().band(first, last));
        self.builder.ins().icmp_imm_u(IntCC::Equal, both, 0)
    }

    /// Cranelift does not add two constants up.
    fn plus(&mut self, word: Value, constant: i32) -> clif::Value {
        let (root, offset) = self.function.split_offset(word);
        let root = self.value(root);
        match constant.wrapping_add(offset as i32) {
            0 => root,
            sum => self.builder.ins().iadd_imm_s(root, i64::from(sum)),
        }
    }
}
