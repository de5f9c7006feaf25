//! Errors and warnings, and their quick fixes.

use std::collections::BTreeMap;

use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Range,
    TextEdit, Uri, WorkspaceEdit,
};
use mariner_assembler::diagnostic::{Diagnostic, Problem, Words};
use mariner_assembler::source::ReadError;
use mariner_runtime::image::{FileId, Span};

use super::program::Program;
use super::workspace::Workspace;

/// What the client has been told.
#[derive(Default)]
pub struct Published {
    version: u64,
    files: Vec<Uri>,
}

impl Published {
    /// What to tell it now. A file that is in no program any more gets an empty list.
    pub fn refresh(&mut self, workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
        if std::mem::replace(&mut self.version, workspace.version) == workspace.version {
            return Vec::new();
        }
        let empty = |uri: &Uri| (uri.to_string(), PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None));
        let mut all: BTreeMap<_, _> = std::mem::take(&mut self.files).iter().map(empty).collect();
        for program in workspace.programs() {
            let uris = program.files.iter().filter_map(|file| file.uri.as_ref());
            self.files.extend(uris.clone().cloned());
            uris.map(empty).for_each(|(name, list)| _ = all.entry(name).or_insert(list));
            // A program that is not begun has no fault yet.
            let is_begun =
                |it: &&Diagnostic| !matches!(it.problem, Problem::Unreadable { cause: ReadError::Empty, .. });
            for diagnostic in program.diagnostics().shown().into_iter().filter(is_begun) {
                let place = program.location(span_of(diagnostic));
                let Some(list) = place.and_then(|place| all.get_mut(place.uri.as_str())) else { continue };
                let converted = convert(program, diagnostic);
                list.diagnostics.extend((!list.diagnostics.contains(&converted)).then_some(converted));
            }
        }
        all.into_values().collect()
    }
}

/// One about the whole program is shown at its start.
fn span_of(diagnostic: &Diagnostic) -> Span {
    diagnostic.span.unwrap_or_default()
}

fn convert(program: &Program, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let Words { title, marker, help } = program.diagnostics().words(diagnostic);
    let lines = [title].into_iter().chain(marker).chain(help.into_iter().map(|help| format!("help: {help}")));
    let related = program.diagnostics().related(diagnostic).into_iter().filter_map(|(remark, span)| {
        Some(DiagnosticRelatedInformation { location: program.location(span)?, message: remark.into() })
    });
    lsp_types::Diagnostic {
        range: program.range(span_of(diagnostic)),
        severity: Some(if diagnostic.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        source: Some("mariner".into()),
        message: lines.collect::<Vec<_>>().join("\n"),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

/// Those for the lines of `range`.
pub fn fixes(program: &Program, file: FileId, range: Range) -> Vec<CodeAction> {
    let fix = |diagnostic: &Diagnostic| {
        let (span, (wrong, right)) =
            (diagnostic.span.filter(|span| span.file == file)?, diagnostic.problem.correction()?);
        let place =
            program.location(span).filter(|it| (range.start.line..=range.end.line).contains(&it.range.start.line))?;
        // Otherwise the mistake came there through a constant or a macro's parameter.
        (program.text(span) == wrong).then(|| CodeAction {
            title: format!("Change to `{right}`"),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![convert(program, diagnostic)]),
            edit: Some(WorkspaceEdit::new([(place.uri, vec![TextEdit::new(place.range, right)])].into())),
            is_preferred: Some(true),
            ..Default::default()
        })
    };
    program.diagnostics().shown().into_iter().filter_map(fix).collect()
}
