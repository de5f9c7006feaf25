//! The result of grading one submission, as data.

use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct Assessment {
    pub verdict: Verdict,
    /// For the teacher, and not for the report.
    pub warnings: Vec<String>,
    /// Whether its process should grade no other. A translation that timed out may still be running there.
    pub(crate) retires_worker: bool,
}

#[derive(Deserialize, Serialize)]
pub enum Verdict {
    /// A result for each case of the suite.
    Ran(Vec<CaseResult>),
    /// It does not assemble, for this reason, and so fails every case.
    Refused(String),
    /// It gets no mark, since this went wrong that was not the student's doing.
    NotGraded(String),
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct CaseResult {
    pub failure: Option<String>,
    /// `None` if the case could not begin.
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Usage {
    pub instructions: u64,
    /// By the suite's weights.
    pub cost: f64,
}

/// Why a case did not pass, by who is to blame.
pub enum Failure {
    Student(String),
    /// The suite, mariner or the system.
    NotGraded(String),
}

impl From<String> for Failure {
    fn from(why: String) -> Self {
        Self::Student(why)
    }
}

impl From<Failure> for Assessment {
    fn from(failure: Failure) -> Self {
        let (verdict, retires_worker) = match failure {
            Failure::Student(why) => (Verdict::Refused(crate::sanitise::message(&why)), false),
            Failure::NotGraded(why) => (Verdict::NotGraded(crate::sanitise::message(&why)), true),
        };
        Self { verdict, warnings: Vec::new(), retires_worker }
    }
}
