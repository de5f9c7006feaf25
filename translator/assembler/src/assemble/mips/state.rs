//! What the MIPS assembler knows as it goes through the source. Each stage adds its own methods.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use mariner_runtime::image::{Address, FileId, Span};
use mariner_runtime::mips::Layout;
use rustc_hash::FxHashSet;

use super::delay::DelaySlots;
use super::eqv::{Budget, Equivalents};
use super::labels::{LabelId, Labels};
use super::macro_table::{Call, CallId, Macros};
use super::patch::Use;
use super::token::{Directive, Kind, Token, Values};
use super::{gnu, lexer, segments};
use crate::assemble::options::Options;
use crate::assemble::sources::Sources;
use crate::diagnostic::{Diagnostics, Problem};
use crate::source::limits;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Text,
    KernelText,
    Data,
    KernelData,
    /// What compilers reach through `$gp`. It lies just below the data.
    SmallData,
}

impl Section {
    pub fn is_data(self) -> bool {
        matches!(self, Self::Data | Self::KernelData | Self::SmallData)
    }
}

/// Where a section goes on.
pub struct Counter {
    pub address: Address,
    /// The label that data laid down here belongs to.
    pub label: Option<LabelId>,
}

pub struct Assembler<'s, 'a> {
    pub sources: &'s Sources<'s>,
    pub options: &'a Options,
    pub layout: &'static Layout,
    pub diagnostics: &'a mut Diagnostics,

    // What runs on from unit to unit.
    pub counters: [Counter; 5],
    pub next_extern: Address,
    pub text: segments::Text,
    pub mnemonics: Vec<(Address, &'static str)>,
    pub data: segments::Data,
    pub data_written: usize,
    pub first_data: BTreeMap<FileId, Span>,
    pub labels: Labels<'s>,
    pub uses: Vec<Use<'s>>,
    /// The names that may be uses of labels, each with its unit, if a cross-reference is wanted.
    pub mentions: Option<Vec<(Token<'s>, FileId)>>,
    pub calls: Vec<Call>,
    pub budget: Budget,

    // What starts afresh in each unit.
    pub section: Section,
    pub auto_align: bool,
    /// The directive that a line of bare values continues.
    pub values: Values,
    pub equivalents: Equivalents<'s>,
    pub macros: Macros<'s>,
    /// The macro call being expanded.
    pub call: Option<CallId>,
    pub exports: Vec<Token<'s>>,
    pub slots: DelaySlots,
    pub gnu: gnu::State<'s>,

    // What keeps one mistake from giving many messages.
    /// Whether a line was in the wrong place since the last segment directive.
    pub misplaced: bool,
    pub first_bad_data: Option<(Address, Span)>,
    /// Names that an earlier message accounts for, should they turn out undefined.
    pub explained: FxHashSet<String>,
    pub macro_names: OnceCell<FxHashSet<&'s str>>,
}

impl<'s, 'a> Assembler<'s, 'a> {
    pub fn new(sources: &'s Sources, options: &'a Options, diagnostics: &'a mut Diagnostics) -> Self {
        let layout = options.mips_settings().memory_config.layout();
        let small_data = layout.data_start.offset(i16::MIN.into()).0;
        let starts =
            [layout.text.first, layout.kernel_text.first, layout.data_start.0, layout.kernel_data.first, small_data];
        Self {
            sources,
            options,
            layout,
            diagnostics,
            counters: starts.map(|start| Counter { address: Address(start), label: None }),
            next_extern: layout.extern_start,
            text: Default::default(),
            mnemonics: Vec::new(),
            data: Default::default(),
            data_written: 0,
            first_data: BTreeMap::new(),
            labels: Labels::default(),
            uses: Vec::new(),
            mentions: sources.wants_references.then(Vec::new),
            calls: Vec::new(),
            budget: Budget(limits::EXPANSION_BYTES),
            section: Section::Text,
            auto_align: true,
            values: Values::Word,
            equivalents: Equivalents::default(),
            macros: Macros::default(),
            call: None,
            exports: Vec::new(),
            slots: DelaySlots::new(options),
            gnu: gnu::State::default(),
            misplaced: false,
            first_bad_data: None,
            explained: FxHashSet::default(),
            macro_names: OnceCell::new(),
        }
    }

    /// The calls that led to `call`, innermost first.
    pub fn chain(&self, call: Option<CallId>) -> impl Iterator<Item = Span> {
        let get = |id: CallId| &self.calls[id.0 as usize];
        std::iter::successors(call.map(get), move |call| call.within.map(get)).map(|call| call.span)
    }

    pub fn counter(&mut self) -> &mut Counter {
        &mut self.counters[self.section as usize]
    }

    pub fn report(&mut self, problem: impl Into<Problem>, span: Span) {
        let calls = self.chain(self.call).collect();
        self.diagnostics.push(problem.into(), Some(span), calls);
    }

    pub fn is_first_misplaced_line(&mut self) -> bool {
        !std::mem::replace(&mut self.misplaced, true)
    }

    pub fn is_macro_defined_later(&self, name: &str) -> bool {
        let gather = || {
            let mut tokens = Vec::new();
            let lines = self.sources.files.iter().flat_map(|file| file.text.lines());
            let lines = lines.map(|text| lexer::Line { text, file: FileId(0), number: 1 });
            let heading = |line: lexer::Line<'s>| {
                line.lex(false, &mut tokens);
                tokens.get(1).filter(|_| tokens[0].kind == Kind::Directive(Directive::Macro)).map(|name| name.text)
            };
            lines.filter(|line| lexer::mentions(line.text, ".macro")).filter_map(heading).collect()
        };
        self.macro_names.get_or_init(gather).contains(name)
    }
}
