//! Places and messages, in the one form that the page shows them in.

use mariner_assembler::diagnostic::{Diagnostics, Words};
use mariner_runtime::image::{Image, Span};
use mariner_runtime::report::{self, Note};

use crate::answer::{Message, Place, Remark, Severity};

pub fn place(file: &str, Span { line, column, length, .. }: Span) -> Place {
    Place { file: file.into(), line, column, length }
}

pub fn place_in(image: &Image, span: Span) -> Place {
    place(&image.source_map.file(span.file).name, span)
}

pub fn of_source(diagnostics: &Diagnostics) -> Vec<Message> {
    let at = |span, remark: &str| Remark { place: place(diagnostics.file_name(span), span), remark: remark.into() };
    let shown = diagnostics.shown().into_iter().map(|diagnostic| {
        let Words { title, marker, help } = diagnostic.problem.words();
        let own = diagnostic.span.map(|span| at(span, &marker.unwrap_or_default()));
        let others = diagnostics.related(diagnostic).into_iter().map(|(remark, span)| at(span, remark));
        let severity = if diagnostic.is_error() { Severity::Error } else { Severity::Warning };
        Message { severity, title, places: own.into_iter().chain(others).collect(), notes: Vec::new(), help }
    });
    shown.collect()
}

/// A fault, or a finding of the strict checks.
pub fn of_run(image: &Image, report: &report::Message) -> Message {
    let (mut places, mut notes, mut help) = (Vec::new(), Vec::new(), Vec::new());
    let at = |span, remark: &str| Remark { place: place_in(image, span), remark: remark.into() };
    for (address, remark) in &report.places {
        let Some(origin) = image.source_map.origin(*address) else {
            notes.push(format!("{}: {remark}", report::show_address(image, *address)));
            continue;
        };
        // The line that the student wrote comes first, since a macro is often someone else's.
        places.push(at(origin.macro_call.unwrap_or(origin.span), remark));
        places.extend(origin.macro_call.map(|_| at(origin.span, "in this line of the macro")));
    }
    for note in &report.notes {
        match note {
            Note::Plain(text) => notes.push(text.clone()),
            Note::Help(text) => help.push(text.clone()),
        }
    }
    let severity = if report.severity == report::Severity::Error { Severity::Error } else { Severity::Warning };
    Message { severity, title: report.title.clone(), places, notes, help }
}
