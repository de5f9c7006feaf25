//! Grades submissions against a suite of cases, on all cores and with nothing trusted.
//!
//! [`assess_all`] grades in processes of its own, so that no submission can spoil another's result.

mod assess;
mod assessment;
mod compare;
mod key;
mod labels;
mod model;
mod queue;
mod report;
mod run;
mod sanitise;
mod state;
mod submission;
mod suite;
mod value;
mod worker;

pub use assessment::{Assessment, Verdict};
pub use labels::check_labels;
pub use model::fill_from_model;
pub use report::{Format, Reporter};
pub use suite::Suite;
pub use worker::{assess_all, serve};
