//! What a run gives, whichever solver works it out.
//!
//! A solver calls [`begin()`] for an empty [`RunResult`], fills it in as it plays the occurrences, and
//! ends with [`RunResult::end`]. [`Detail`] says how much is wanted beside the outcome.

mod begin;
mod outcome;
mod parts;
mod run_result;
mod story;

pub use begin::{Detail, begin, empty_result};
pub use outcome::Outcome;
pub use parts::{Bin, ChartPoint, HpSummary, Moment, StepResult};
pub use run_result::RunResult;
pub use story::{FinalCounter, Measured, MoveUse};
