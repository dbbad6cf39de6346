//! The questions that a [`Scenario`](crate::Scenario) answers, and their answers.
//!
//! | Question | Answer |
//! | --- | --- |
//! | [`run`](crate::Scenario::run): does the hero survive? | [`Run`] |
//! | [`measure`](crate::Scenario::measure): what does an amount come to at the end? | [`Run`] |
//! | [`trace`](crate::Scenario::trace): what happens, blow by blow? | [`Trace`] |
//! | [`explain`](crate::Scenario::explain): how do the numbers of one step come about? | [`Explanation`] |
//! | [`each`](crate::Scenario::each): how does a fresh hero fare in each step alone? | [`Each`] |
//! | [`min`](crate::Scenario::min): with how little? | [`Least`] |
//! | [`max`](crate::Scenario::max): with how much, at most? | [`Greatest`] |
//! | [`plan`](crate::Scenario::plan): in which order? | [`Plan`] |
//! | [`best`](crate::Scenario::best), [`maximize`](crate::Scenario::maximize): how best to play? | [`Best`] |
//! | [`sweep`](crate::Scenario::sweep): how does the outcome move with a key? | [`Sweep`] |
//! | [`check`](crate::Scenario::check): is `[expect]` met? | [`Check`] |
//! | [`report`](crate::Scenario::report): all of that on one page | [`Report`] |
//! | [`show`](crate::Draft::show), of a draft: how was the file read? | [`Shown`] |
//!
//! A [`Campaign`](crate::Campaign) answers `run`, `min`, `max` and `check` for each of its groups and heroes, as
//! [`Groups`]. It also has a [`report`](crate::Campaign::report), a [`diff`](crate::Campaign::diff) with another version,
//! and `tune`, which finds the numbers that reach a chance.
//!
//! A [`Sample`] is a sampled run that several machines can share.
//!
//! Every answer owns its data and can move between threads. It serializes as the command's JSON, whose
//! fields `docs/json.md` lists; steps are numbered from 1 there. Only `notices` is left for the front
//! end to add, in its own [`Naming`]. Through [`Answer`] an answer also gives its text and its notices,
//! except for a [`Report`], which is a page and has methods of its own.

mod advice;
mod best;
mod campaign;
mod campaign_report;
mod changes;
mod check;
mod csv;
mod difference;
mod each;
mod explanation;
mod greatest;
mod groups;
mod hero_fate;
mod least;
pub(crate) mod names;
mod plan;
mod report;
mod run;
mod sample;
mod scenario;
mod schema;
mod shown;
pub(crate) mod summary;
mod sweep;
mod trace;
#[cfg(feature = "tables")]
mod tuning;

pub use best::Best;
pub use campaign_report::{CampaignReport, GroupReport};
pub use check::Check;
pub use difference::Difference;
pub use each::Each;
pub use explanation::Explanation;
pub use greatest::Greatest;
pub use groups::{Group, Groups};
pub use hero_fate::HeroFate;
pub use least::Least;
pub use plan::Plan;
pub use report::Report;
pub use run::Run;
pub(crate) use run::stuck_in;
pub use sample::{Sample, SamplePart};
use serde::{Serialize, Serializer};
pub use shown::Shown;
pub use summary::Intervals;
pub use sweep::Sweep;
pub use trace::Trace;
#[cfg(feature = "tables")]
pub use tuning::{TunedTable, Tuning};

use crate::diagnostic::{Diagnostic, Naming};
pub use crate::solve::result::{Bin, Outcome, StepResult};

/// What a front end needs to show any answer. Only this library's answers implement it.
pub trait Answer: Serialize + sealed::Sealed {
    /// The screen that the command prints, ending with a line end. Its wording may change between releases.
    fn to_text(&self, naming: Naming) -> String;

    /// What was noticed on the way to the answer and may be a slip. Those about the file alone are
    /// the [scenario's](crate::Scenario::diagnostics).
    fn diagnostics(&self) -> &[Diagnostic] {
        &[]
    }
}

pub(crate) mod sealed {
    /// Keeps [`Answer`](super::Answer) free to gain methods.
    pub trait Sealed {}
}

impl sealed::Sealed for Best {}
impl sealed::Sealed for Check {}
impl sealed::Sealed for Difference {}
impl sealed::Sealed for Each {}
impl sealed::Sealed for Explanation {}
impl sealed::Sealed for Greatest {}
impl<A> sealed::Sealed for Groups<A> {}
impl sealed::Sealed for Least {}
impl sealed::Sealed for Plan {}
impl sealed::Sealed for Run {}
impl sealed::Sealed for Shown {}
impl sealed::Sealed for Sweep {}
impl sealed::Sealed for Trace {}
#[cfg(feature = "tables")]
impl sealed::Sealed for Tuning {}

/// A list that is serialized as it is made, since it may have a million entries.
struct Streamed<Items>(Items);

impl<Items: Iterator<Item: Serialize> + Clone> Serialize for Streamed<Items> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// What JSON calls the step at `index`.
fn step_number(index: usize) -> usize {
    index + 1
}
