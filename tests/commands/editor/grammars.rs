//! The extension's grammars are made from the instruction tables. `UPDATE_SNAPSHOTS=1` writes them again.

use mariner_assembler::assemble::Isa;
use mariner_assembler::explain::{self, Kind};
use serde_json::{Value, json};

use crate::support::repository;

/// A pattern for any of the names of those kinds, as a whole word.
fn names(isa: Isa, kinds: &[Kind]) -> String {
    let entries = explain::all().into_iter().filter(|entry| entry.isa == isa && kinds.contains(&entry.kind));
    let mut names: Vec<String> = entries.flat_map(|entry| [entry.name].into_iter().chain(entry.aliases)).collect();
    names.sort();
    names.dedup();
    format!(r"(?i)(?<![\w.$])({})(?![\w.])", names.join("|").replace('.', r"\.").replace('$', r"\$"))
}

fn grammar(isa: Isa) -> Value {
    let rule = |name: &str, pattern: &str| json!({"name": name, "match": pattern});
    let (comment, label) = if isa == Isa::Mips { ("#.*", r"^\s*[\w.$]+(?=\s*:)") } else { ("/.*", r"^\s*\w+(?=\s*,)") };
    let mut patterns = vec![
        rule("comment.line", comment),
        rule("entity.name.function", label),
        rule("keyword.other", &names(isa, &[Kind::Instruction, Kind::PseudoInstruction])),
        rule("storage.type", &names(isa, &[Kind::Directive])),
        rule("constant.numeric", r"(?<![\w$])\d[\w.]*"),
    ];
    if isa == Isa::Mips {
        patterns.extend([
            rule("variable.language", &names(isa, &[Kind::Register])),
            rule("variable.parameter", r"%\w+"),
            rule("string.quoted.double", r#""(\\.|[^"\\])*"?"#),
            rule("string.quoted.single", r"'(\\.+?|[^\\])'"),
        ]);
    }
    json!({"scopeName": format!("source.{isa:?}").to_lowercase(), "patterns": patterns})
}

#[test]
fn the_grammars_are_those_of_the_tables() {
    for (isa, name) in [(Isa::Mips, "mips"), (Isa::Marie, "marie")] {
        let (path, made) = (repository().join(format!("editors/vscode/syntaxes/{name}.json")), grammar(isa));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(&path, format!("{made:#}\n")).unwrap();
        }
        assert_eq!(
            serde_json::from_slice::<Value>(&std::fs::read(&path).unwrap()).unwrap(),
            made,
            "{} is stale",
            path.display()
        );
    }
}
