//! Whether an answer is worked out exactly or sampled, and with how much work.

use super::{Control, WorkMeter};
use crate::diagnostic::{Error, Result, Setting};
use crate::limits;

/// The exact method may take so much, which leaves time for a sample within five seconds.
const WORK_FOR_EXACT: u64 = 3 * WorkMeter::SECOND;

/// It gets at least this moment, also for one run of many.
const MOMENT: u64 = WorkMeter::SECOND / 20;

const WORK_FOR_SAMPLE: u64 = 2 * WorkMeter::SECOND;

/// Many runs for one answer may together take so many times the exact work of one, since their figures are better for it.
const PATIENCE_WITH_MANY: u64 = 4;

/// What the caller has asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wishes {
    is_exact: bool,
    is_estimate: bool,
    runs: Option<u64>,
    seed: Option<u64>,
    /// The runs among which the usual work is shared.
    sharers: u64,
    most_for_a_sample: u64,
    is_on_one_core: bool,
}

impl Wishes {
    pub const NONE: Self = Self {
        is_exact: false,
        is_estimate: false,
        runs: None,
        seed: None,
        sharers: 1,
        most_for_a_sample: u64::MAX,
        is_on_one_core: false,
    };
}

/// How to answer one run.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    Exact,
    /// Exactly, if that takes no more than this work.
    Either(u64, Sampling),
    Sampled(Sampling),
}

#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    pub seed: u64,
    /// `None` for as many as `work` allows.
    pub runs: Option<u64>,
    pub work: u64,
}

impl Control {
    /// With `true`, nothing is sampled, and a calculation that is past the limits gives an error.
    ///
    /// By default a run, a sweep, a check, a report and a search for a least value are exact where that is quick, and
    /// otherwise play runs with random rolls. The choice goes by counted work, so the same question always gets the same
    /// answer.
    #[must_use]
    pub fn exact(mut self, is_exact: bool) -> Self {
        self.wishes.is_exact = is_exact;
        self
    }

    /// With `true`, the exact method gets only a moment before runs are sampled.
    #[must_use]
    pub fn estimate(mut self, is_estimate: bool) -> Self {
        self.wishes.is_estimate = is_estimate;
        self
    }

    /// Samples at once, with this many runs: from 1 to 1e9. By default a sample has 1,000,000, or as many as about two
    /// seconds of counted work allow, but at least 1,000.
    #[must_use]
    pub fn runs(mut self, runs: u64) -> Self {
        self.wishes.runs = Some(runs);
        self
    }

    /// Samples at once, with this seed in place of 0. Run number *i* of a seed rolls the same everywhere.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.wishes.seed = Some(seed);
        self
    }

    /// For a run that must give again what one gave that had these runs and this seed, or was exact.
    pub(crate) fn repeating(mut self, sample: Option<(u64, u64)>) -> Self {
        let (runs, seed) = sample.unzip();
        self.wishes = Wishes { is_exact: sample.is_none(), is_estimate: false, runs, seed, ..self.wishes };
        self
    }

    /// For one of so many `runs` that make up an answer.
    pub(crate) fn one_of(mut self, runs: usize) -> Self {
        self.wishes.sharers = self.wishes.sharers.saturating_mul(runs.max(1) as u64);
        self
    }

    /// For runs of which a sample may take about `work`, but no more than usual.
    pub(crate) fn sampling_within(mut self, work: u64) -> Self {
        self.wishes.most_for_a_sample = self.wishes.most_for_a_sample.min(work);
        self
    }

    /// For runs that are exact only if that takes a moment, unless the caller has ruled out samples.
    pub(crate) fn in_a_hurry(mut self) -> Self {
        self.wishes.is_estimate |= !self.wishes.is_exact;
        self
    }

    pub(crate) fn is_in_a_hurry(&self) -> bool {
        self.wishes.is_estimate
    }

    /// For runs like one that was sampled, on which the exact method need not be tried again.
    pub(crate) fn sampling_at_once(mut self) -> Self {
        self.wishes.seed.get_or_insert(0);
        self
    }

    /// For a caller that keeps the cores busy with other jobs.
    pub(crate) fn on_one_core(mut self) -> Self {
        self.wishes.is_on_one_core = true;
        self
    }

    pub(crate) fn is_on_one_core(&self) -> bool {
        self.wishes.is_on_one_core
    }

    /// An error if the wishes contradict each other.
    pub(crate) fn method(&self) -> Result<Method> {
        let Wishes { is_exact, is_estimate, runs, seed, sharers, most_for_a_sample, .. } = self.wishes;
        if runs.is_some_and(|runs| !(1..=limits::SAMPLED_RUNS).contains(&runs)) {
            return Err(Error::invalid(Setting::Runs + " must be from 1 to 1e9"));
        }
        let asks_for_sample = runs.is_some() || seed.is_some();
        let sampling =
            Sampling { seed: seed.unwrap_or(0), runs, work: most_for_a_sample.min(WORK_FOR_SAMPLE / sharers) };
        let exact_work = (PATIENCE_WITH_MANY * WORK_FOR_EXACT / sharers).clamp(MOMENT, WORK_FOR_EXACT);
        match is_exact {
            true if asks_for_sample || is_estimate => {
                let others = Setting::Estimate + ", " + Setting::Runs + " or " + Setting::Seed;
                Err(Error::invalid(Setting::Exact + " never samples, so it does not go with " + others))
            }
            true => Ok(Method::Exact),
            false if asks_for_sample => Ok(Method::Sampled(sampling)),
            false => Ok(Method::Either(if is_estimate { MOMENT } else { exact_work }, sampling)),
        }
    }
}
