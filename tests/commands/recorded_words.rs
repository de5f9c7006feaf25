//! Compares the assemblers with recordings of MARS and MARIE.js, where those lie beside the repository.

use std::path::{Path, PathBuf};

use mariner_translator::assemble::{self, MEMORY_CONFIGS, Options};
use mariner_translator::listing;
use serde_json::Value;

use crate::support::{files_under, repository};

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

fn difference(path: &Path) -> Option<String> {
    let case: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut files: Vec<PathBuf> = strings(&case["files"]).iter().map(|name| path.with_file_name(name)).collect();
    files.extend(["asm", "mas"].map(|extension| path.with_extension(extension)).into_iter().filter(|it| it.exists()));
    let flags = strings(&case["flags"]);
    let options = Options {
        delayed_branching: flags.contains(&"--delayed-branching"),
        project: flags.contains(&"--project"),
        no_pseudo: flags.contains(&"--no-pseudo"),
        memory_config: MEMORY_CONFIGS.iter().find(|(name, _)| flags.contains(name)).map(|(_, config)| *config),
        ..Options::default()
    };
    let why = match (assemble::files(&files, &options), case["end"] == "reject") {
        (Err(errors), true)
            if case["line"].is_null() || errors.to_string().contains(&format!(":{}:", case["line"])) =>
        {
            return None;
        }
        (Err(errors), _) => errors.to_string(),
        (Ok(_), true) => "accepted".to_owned(),
        (Ok(assembled), false) => {
            let (words, recorded) = (listing::words(&assembled.image), case["words"].as_str()?);
            if words.split_whitespace().eq(recorded.split_whitespace()) {
                return None;
            }
            "other words".to_owned()
        }
    };
    Some(format!("{}: {why}", path.display()))
}

#[test]
fn recorded_words_and_refusals_agree() {
    let folders = ["mips", "marie"].map(|name| repository().join("../shared/conformance").join(name));
    let cases = folders.iter().filter(|folder| folder.exists()).flat_map(|folder| files_under(folder, "json"));
    let differences: Vec<_> = cases.filter_map(|path| difference(&path)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
