//! Assembles one instruction: chooses its form, warns of sure mistakes, and places its words.

use mariner_runtime::image::{Address, Origin, Span};
use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::Operand;

use super::argument::{self, Argument, Arguments};
use super::emit::{Emitter, Reading};
use super::foreign::is_relocation;
use super::form::{self, written_operands};
use super::mnemonic::Mnemonic;
use super::patch::{Part, Patch, Use};
use super::rule::Rule;
use super::spim::expression::fold;
use super::state::Assembler;
use super::token::{Kind, Mistake, Token, span_of};
use crate::diagnostic::{Problem, Typo, Warning};

impl<'s> Assembler<'s, '_> {
    pub(super) fn instruction(&mut self, mnemonic: Mnemonic, tokens: &[Token<'s>]) -> Result<(), Mistake> {
        let (name, span) = (|| mnemonic.name().to_owned(), span_of(tokens));
        let refuse = |(mismatch, span)| {
            let (forms, mars_column) = (form::examples(&name(), mnemonic), form::mars_column(mnemonic, tokens));
            (Problem::BadOperands { mnemonic: name(), mismatch: Box::new(mismatch), forms, mars_column }, span)
        };
        if let Some(gnu) = tokens.iter().find(|token| token.kind == Kind::Parameter && is_relocation(token.text)) {
            return Err((Problem::BadToken { text: gnu.owned(), typo: Typo::Stray('%') }, gnu.span));
        }
        let (spim, mut operands) = (self.options.has_spim_forms(), &tokens[1..]);
        let folded;
        if spim {
            // Bytes in the text may have left it between words.
            self.align(4, span)?;
            folded = fold(operands, &self.labels, false)?;
            operands = &folded;
        }
        let mut arguments = argument::parse(operands).map_err(refuse)?;
        let mut emitter = Emitter::new(self.counter().address, self.options.mips_settings());
        let emit = match self.options {
            options if options.gnu => Emitter::gnu_statement,
            options if options.spim => Emitter::spim_statement,
            _ => Emitter::statement,
        };
        let reading = emit(&mut emitter, mnemonic, &arguments.values)
            .ok_or_else(|| refuse(form::mismatch(mnemonic, &arguments, span)))?;
        if matches!(reading, Reading::Pseudo(_)) && self.options.no_pseudo {
            return Err((Problem::PseudoForbidden { mnemonic: name() }, span));
        }
        if let Reading::Pseudo(Rule::Pair(_) | Rule::MovePair(_)) = reading
            && !spim
            && let Some(last) =
                arguments.values.iter().position(|it| matches!(it, Argument::Register(31) | Argument::Float(31)))
        {
            return Err((Problem::NoNextRegister { mnemonic: name() }, span_of(arguments.tokens[last])));
        }
        if let Some((warning, span)) =
            arguments.warning.take().or_else(|| self.surprise(reading, &arguments, &tokens[0]))
        {
            self.report(warning, span);
        }
        operands.iter().for_each(|token| self.check_octal(token));
        self.place(mnemonic.name(), emitter, operands, span)
    }

    /// Something that MARS assembles in silence, and that cannot have been meant.
    fn surprise(&self, reading: Reading, arguments: &Arguments, name: &Token) -> Option<(Warning, Span)> {
        let (Reading::Machine(op) | Reading::Pseudo(Rule::Access(op))) = reading else { return None };
        let operands = written_operands(op, arguments.values.len());
        operands.zip(&arguments.values).zip(&arguments.tokens).find_map(|((operand, &argument), tokens)| {
            let warning = match (operand, argument) {
                (Operand::Memory, Argument::Integer(0x8000..0x10000)) if op == Op::Swr => Warning::ShortSwrAddress,
                (Operand::Memory, Argument::Integer(value)) if !self.is_memory(Address(value as u32)) => {
                    let loads = matches!(op.row().operands[0], Operand::Write(_));
                    Warning::NumberAsAddress { mnemonic: name.owned(), value, loads }
                }
                (Operand::ReadFlag | Operand::WriteFlag, Argument::Integer(flag @ 8..)) => Warning::WideFlag(flag),
                (
                    Operand::ReadDouble(_) | Operand::WriteDouble(_) | Operand::UpdateDouble(_),
                    Argument::Float(number),
                ) if number % 2 == 1 => Warning::OddDouble { register: tokens[0].owned() },
                _ => return None,
            };
            Some((warning, span_of(tokens)))
        })
    }

    fn is_memory(&self, address: Address) -> bool {
        self.layout.writable().iter().chain([&self.layout.text]).any(|region| region.contains(address))
    }

    /// Lays down a statement's words. Its label is among `operands`.
    pub(super) fn place(
        &mut self,
        mnemonic: &'static str,
        mut emitter: Emitter,
        operands: &[Token<'s>],
        span: Span,
    ) -> Result<(), Mistake> {
        if let Some(problem) = self.slots.follow(&mut emitter) {
            self.report(problem, span);
        }
        let (address, size) = (self.counter().address, 4 * emitter.words.len() as u32);
        self.mnemonics.push((address, mnemonic));
        self.counter().address = address.offset(size as i32);
        let holds = |at| self.layout.text.contains(at) || self.layout.kernel_text.contains(at);
        let misplaced = [address, address.offset(size as i32 - 4)].into_iter().find(|&at| !holds(at) || at.0 % 4 != 0);
        if let Some(at) = misplaced {
            return if self.is_first_misplaced_line() { Err((Problem::BadTextAddress(at), span)) } else { Ok(()) };
        }
        for &(index, part, addend) in &emitter.fixes {
            // In SPIM a branch may compare with one label's address, and go to another.
            let mut labels = operands.iter().filter(|token| token.can_be_label());
            let Some(name) = (if part == Part::Branch { labels.next_back() } else { labels.next() }) else { continue };
            let pc = address.offset(4 * index as i32);
            let patch = Patch::Word { index: self.text.words.len() + index, pc, part, addend };
            self.uses.push(Use {
                name: name.written(),
                span: name.span,
                unit: self.labels.unit(),
                call: self.call,
                patch,
            });
        }
        self.text.words.extend(&emitter.words);
        let macro_call = self.outermost_call();
        self.text.origins.push(Origin { address, size, span, macro_call, is_data: false });
        Ok(())
    }
}
