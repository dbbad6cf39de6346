//! What a run gives, whichever solver works it out.
//!
//! Each solver tells a [`Recorder`] how every occurrence goes, and that fills in the [`RunResult`]. [`Detail`] says
//! how much is wanted beside the outcome.

mod ledger;
mod outcome;
mod parts;
mod recorder;
mod run_result;
mod sample;
mod story;

pub use outcome::Outcome;
pub use parts::{Bin, ChartPoint, HpSummary, Moment, StepResult, Survivors};
pub use recorder::{Detail, Recorder, When};
pub use run_result::{PartyResult, RunResult};
pub use sample::Sample;
pub use story::{Fall, FinalCounter, HeroResult, Measured, MoveUse};
