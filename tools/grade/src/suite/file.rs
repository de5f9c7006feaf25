//! A suite as it is written in TOML. docs/grading.md describes each key.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_spanned::Spanned;

use crate::compare::Mode;
use crate::value::Written;

pub type Assignments = BTreeMap<String, Spanned<Written>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuiteFile {
    pub flags: Option<Spanned<String>>,
    pub main: Option<String>,
    pub driver: Option<Spanned<String>>,
    #[serde(default)]
    pub with: Vec<Spanned<String>>,
    #[serde(default)]
    pub includes: Vec<Spanned<String>>,
    #[serde(default)]
    pub replace: Vec<Spanned<String>>,
    pub max_memory: Option<Spanned<u64>>,
    pub stats: Option<bool>,
    #[serde(default)]
    pub classes: BTreeMap<String, Spanned<Vec<String>>>,
    #[serde(default)]
    pub weights: BTreeMap<String, Spanned<f64>>,
    #[serde(default)]
    pub defaults: CaseFile,
    #[serde(default)]
    pub case: Vec<Spanned<CaseFile>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DisplayFile {
    pub size: Option<[u32; 2]>,
    pub unit: Option<[u32; 2]>,
    pub base: Option<u32>,
}

/// When Gradescope shows a case to the student.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Visible,
    Hidden,
    AfterDueDate,
    AfterPublished,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "`strict` is `true`, `false` or a list of checks")]
pub enum StrictFile {
    All(bool),
    Chosen(Vec<String>),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallFile {
    pub call: Option<String>,
    pub set: Option<Assignments>,
    pub stack: Option<Vec<Spanned<Written>>>,
    pub expect: Option<Assignments>,
    pub record: Option<Vec<String>>,
    pub keep: Option<BTreeMap<String, Spanned<String>>>,
}

macro_rules! case_file {
    ($($key:ident: $kind:ty,)*) => {
        #[derive(Clone, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct CaseFile { $(pub $key: Option<$kind>,)* }

        impl CaseFile {
            /// This case, with each key that it lacks taken from `defaults`.
            pub fn or(self, defaults: &Self) -> Self {
                Self { $($key: self.$key.or_else(|| defaults.$key.clone()),)* }
            }
        }
    };
}

case_file! {
    name: String,
    points: Spanned<f64>,
    hidden: bool,
    visibility: Visibility,
    driver: Spanned<String>,
    stdin: String,
    stdin_file: Spanned<String>,
    stop_at_end_of_input: bool,
    args: Vec<String>,
    files: Vec<Spanned<String>>,
    seed: i64,
    stdout: Spanned<String>,
    stdout_file: Spanned<String>,
    compare: Mode,
    status: u8,
    writes: BTreeMap<String, Spanned<String>>,
    call: String,
    blocks: Assignments,
    set: Assignments,
    stack: Vec<Spanned<Written>>,
    expect: Assignments,
    record: Vec<String>,
    keep: BTreeMap<String, Spanned<String>>,
    then: Vec<Spanned<CallFile>>,
    strict: Spanned<StrictFile>,
    convention: Spanned<bool>,
    forbid: Vec<Spanned<String>>,
    require: Vec<Spanned<String>>,
    must_call: Vec<String>,
    must_recurse: Vec<String>,
    no_data: bool,
    keys: Spanned<String>,
    picture: Spanned<String>,
    display: Spanned<DisplayFile>,
    max_steps: u64,
    max_output: u64,
    max_file_size: u64,
    max_seconds: Spanned<f64>,
}
