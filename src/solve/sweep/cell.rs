//! What a sweep keeps of each run.

use crate::math::Rational;
use crate::solve::result::{HpSummary, Outcome, RunResult, Sample};
use crate::solve::target::SurvivalTarget;

/// How a run ends, in a fifth of the memory of a [`RunResult`].
#[derive(Clone, Copy, Debug, Default)]
pub struct SweepCell {
    survival: f64,
    death: f64,
    stuck: f64,
    hp: Option<i64>,
    last: Option<HpSummary>,
    is_undecided: bool,
    sample: Option<Sample>,
    /// The mean of the amount that is measured, and its margin.
    pub measure: Option<(f64, f64)>,
    /// False for a run that was stopped, or never begun.
    pub is_done: bool,
}

impl SweepCell {
    pub fn of(run: &RunResult) -> Self {
        let RunResult { survival, death, stuck, hp, last, is_undecided, sample, .. } = *run;
        let measure =
            run.measured.as_ref().and_then(|measured| measured.summary).map(|summary| (summary.mean, summary.margin));
        Self { survival, death, stuck, hp, last, is_undecided, sample, measure, is_done: true }
    }

    /// A run that knows only how it ends.
    pub fn run(&self) -> RunResult {
        let Self { survival, death, stuck, hp, last, is_undecided, sample, .. } = *self;
        RunResult { survival, death, stuck, hp, last, is_undecided, sample, ..RunResult::default() }
    }
}

/// How well a run goes, coarsely, from worst to best. A sweep points out where this changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Stuck,
    Dies,
    /// Survival is possible, but below 50%.
    UnderHalf,
    /// From 50% up to 90%.
    Half,
    /// From 90%, but not certain.
    NineInTen,
    Certain,
}

impl Grade {
    pub fn of(run: &RunResult) -> Self {
        let reaches = |percent| SurvivalTarget::new(&Rational::ratio(percent, 100)).met_by(run);
        match run.outcome() {
            Outcome::Survives => Self::Certain,
            _ if (run.is_undecided || run.sample.is_some()) && run.survival == 0.0 => Self::UnderHalf,
            Outcome::Stuck => Self::Stuck,
            _ if run.survival == 0.0 => Self::Dies,
            _ if reaches(90) => Self::NineInTen,
            _ if reaches(50) => Self::Half,
            _ => Self::UnderHalf,
        }
    }
}
