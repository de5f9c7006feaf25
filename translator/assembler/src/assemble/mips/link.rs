//! The second pass: puts each label's address where it is used, and finds the entry point.

use std::collections::{BTreeMap, BTreeSet};

use mariner_runtime::image::layout::SPIM_HEAP_START;
use mariner_runtime::image::{Address, MipsProgram, Program, Symbol, SymbolKind};
use mariner_runtime::mips::release2::{Extended, InstructionSet};

use super::patch::{Part, Patch, Use, branch_distance};
use super::state::{Assembler, Section};
use super::{gnu, segments, typo};
use crate::assemble::output::Output;
use crate::diagnostic::{Problem, Warning};

impl Assembler<'_, '_> {
    pub(super) fn link(mut self) -> Output {
        let (mut far_branches, mut reads_text) = (BTreeMap::new(), false);
        let (mut uses, mut undefined, mut gaps) = (std::mem::take(&mut self.uses), Vec::new(), BTreeSet::new());
        let is_left_out = |used: &mut Use| self.options.allows_undefined && self.find(used).is_none();
        for used in uses.extract_if(.., is_left_out).collect::<Vec<_>>() {
            undefined.extend(self.explained.insert(used.name.to_string()).then(|| used.name.to_string()));
            if let Patch::Word { pc, .. } = used.patch {
                gaps.insert(pc);
            }
        }
        for used in &uses {
            if self.diagnostics.is_full() {
                break;
            }
            self.call = used.call;
            self.resolve(used, &mut far_branches);
            reads_text |= self.options.has_spim_forms() && self.is_access_to_text(used);
        }
        self.call = None;
        let entry = self.entry(uses.iter().any(|used| used.name == "main"));
        let (text, origins) = std::mem::take(&mut self.text).finish().unwrap_or_else(|(problem, span)| {
            self.report(problem, span);
            Default::default()
        });
        let references = self.mentions.as_ref().map(|mentions| self.labels.references(mentions)).unwrap_or_default();
        let mut settings = self.options.mips_settings();
        settings.self_modifying |= reads_text;
        // The heap starts after the data, of which an image holds only what was written.
        let data_end = self.counters[Section::Data as usize].address;
        if self.options.has_spim_forms() && data_end > SPIM_HEAP_START && self.layout.data.contains(data_end) {
            self.data.write_first(data_end, &[0]);
        }
        let is_relative = |used: &Use| matches!(used.patch, Patch::Word { part: Part::GpRelative, .. });
        let global_pointer = uses.iter().any(is_relative).then_some(self.layout.data_start);
        let mut program = MipsProgram { text, data: self.data.finish(), entry, far_branches, global_pointer, settings };
        segments::remove_words(&mut program, &gaps);
        segments::move_data_into_text(&mut program);
        Output {
            program: Program::Mips(program),
            symbols: self.labels.into_symbols(),
            origins,
            references,
            mnemonics: self.mnemonics,
            first_data: self.first_data.into_values().collect(),
            undefined,
        }
    }

    /// In mipsy, a label needs no `.globl` to be seen from another file.
    fn find(&self, used: &Use) -> Option<&Symbol> {
        let elsewhere = || self.options.has_spim_forms().then(|| self.labels.find_anywhere(&used.name))?;
        self.labels.find(&used.name, used.unit).or_else(elsewhere)
    }

    fn is_access_to_text(&self, used: &Use) -> bool {
        matches!(used.patch, Patch::Word { part: Part::HighForOffset, .. })
            && self.find(used).is_some_and(|symbol| symbol.kind == SymbolKind::Code)
    }

    fn resolve(&mut self, used: &Use, far_branches: &mut BTreeMap<Address, Address>) {
        let Some(symbol) = self.find(used) else { return self.report_missing(used) };
        let (target, is_data) = (symbol.address, symbol.kind == SymbolKind::Data);
        let (index, pc, part, addend) = match used.patch {
            Patch::Data { address, size, addend } => {
                return self.data.write(address, &target.offset(addend).0.to_le_bytes()[..size]);
            }
            Patch::Word { index, pc, part, addend } => (index, pc, part, addend),
        };
        let origin = if part == Part::GpRelative { self.layout.data_start.0 } else { 0 };
        let value = target.offset(addend).0.wrapping_sub(origin);
        self.text.words[index] |= part.of(value, pc);
        if part == Part::GpRelative && i16::try_from(value as i32).is_err() {
            self.report(Problem::FarFromGlobalPointer { name: used.name.to_string() }, used.span);
        }
        let distance = branch_distance(target.0, pc);
        if part == Part::Branch && i16::try_from(distance).is_err() {
            far_branches.insert(pc, pc.offset(4).offset(distance << 2));
            if Extended::decode(self.text.words[index], InstructionSet::Gnu).is_some_and(Extended::is_likely) {
                self.report(Problem::BranchTooFar { name: used.name.to_string() }, used.span);
            }
        }
        if part == Part::Jump && (target.0 ^ pc.0) >> 28 != 0 {
            self.report(Problem::JumpTooFar { name: used.name.to_string() }, used.span);
        } else if matches!(part, Part::Branch | Part::Jump) && is_data && !self.options.self_modifying {
            self.report(Warning::JumpToData { name: used.name.to_string() }, used.span);
        }
    }

    /// Each name is reported once, and not at all if an earlier error explains it.
    fn report_missing(&mut self, used: &Use) {
        if self.explained.insert(used.name.to_string()) {
            let mut problem = self.labels.missing(&used.name, used.unit);
            if let Problem::UndefinedLabel { near: near @ None, .. } = &mut problem {
                *near = typo::register_meant(&used.name);
            }
            if self.options.gnu && gnu::is_in_library(&used.name) {
                problem = Problem::LibraryCall { name: used.name.to_string() };
            }
            self.report(problem, used.span);
        }
    }

    fn entry(&mut self, main_is_used: bool) -> Address {
        let start = Address(self.layout.text.first);
        let in_text = |address| self.layout.text.contains(address) || self.layout.kernel_text.contains(address);
        let own_start = self.labels.all().iter().find(|it| it.symbol.name == "__start" && in_text(it.symbol.address));
        if let Some(own_start) = own_start.filter(|_| self.options.has_spim_forms()) {
            return own_start.symbol.address;
        }
        let mains = self.labels.all().iter().filter(|it| it.symbol.name == "main" && in_text(it.symbol.address));
        let Some(main) = mains.min_by_key(|label| !label.symbol.global) else {
            if self.options.has_spim_forms() && !self.options.is_only_called && !self.diagnostics.has_errors() {
                self.diagnostics.push(Problem::NoMain, None, Vec::new());
            }
            return start;
        };
        if self.options.has_spim_forms() || self.options.start_at_main && main.symbol.global {
            return main.symbol.address;
        }
        // Code that only sets things up runs on into `main`; a procedure returns before it gets there.
        let before_main = self.text.words.iter().take(main.symbol.address.0.saturating_sub(start.0) as usize / 4);
        let returns = before_main.into_iter().any(|&word| word == RETURN);
        let first = self.labels.all().iter().find(|label| label.symbol.address == start);
        if let Some(first) = first.filter(|_| returns && !main_is_used) {
            self.diagnostics.report(Warning::MainNotFirst { start: first.symbol.name.clone() }, main.span);
        }
        start
    }
}

/// `jr $ra`
const RETURN: u32 = 0x03e0_0008;
