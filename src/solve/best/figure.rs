//! What a scenario gives when it is played as written: the chance of survival, or the mean that is maximized.

use super::BestQuery;
use super::optimum::Optimum;
use super::space::Exploration;
use super::values::below_zero;
use crate::control::{Sampling, WorkMeter};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::rules::Order;
use crate::rules::program::{Measure, Program};
use crate::rules::referee::Style;
use crate::solve::result::{Detail, RunResult, Sample};
use crate::solve::run::RunQuery;
use crate::solve::sampled::Sampled;

/// What a run counts as that is too large for values.
const WORK_OF_A_LARGE_RUN: u64 = 2 * WorkMeter::SECOND;

#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub value: f64,
    /// If it is sampled: the runs, and its 95% interval.
    pub sample: Option<(Sample, [f64; 2])>,
}

impl Figure {
    pub fn exact(value: f64) -> Self {
        Self { value, sample: None }
    }

    pub fn survival_in(run: &RunResult) -> Self {
        let value =
            if run.failure() > 0.0 || run.is_undecided { run.survival.min(1f64.next_down()) } else { run.survival };
        Self { value, sample: run.sample.map(|sample| (sample, sample.interval(value))) }
    }

    /// A run that knows only that this is its chance of survival.
    pub fn as_run(self) -> RunResult {
        let sample = self.sample.map(|(sample, _)| sample);
        RunResult { survival: self.value, death: 1.0 - self.value, rolled: true, sample, ..RunResult::default() }
    }
}

impl BestQuery<'_> {
    fn run(&self) -> RunQuery<'_> {
        RunQuery { measure: self.goal.map(Measure::of_survivors), ..RunQuery::listed(self.scenario, Detail::default()) }
    }

    /// The exact figure and the work that it took. Values are mostly quicker than a run, which follows more than its end.
    pub(super) fn exact_figure(self) -> Result<(f64, u64)> {
        let by_values = || {
            let program = &Program::compile(self.scenario, Order::Listed, self.run().measure, self.control)?;
            let Some(exploration) = Exploration::start(program, Style::AsWritten, self.control)? else {
                return Ok((0.0, 0));
            };
            let Optimum { value, states } = Optimum::by_slices(exploration, self.goal)?;
            Ok((value, states.map_or(0, |(space, _)| space.work_done())))
        };
        by_values().or_else(|error: Error| match error.kind() {
            ErrorKind::Limit => Ok((self.figure_of(self.run().exact(self.control)?)?.value, WORK_OF_A_LARGE_RUN)),
            _ => Err(error),
        })
    }

    /// The figure as `run` gives it.
    pub(super) fn figure(self) -> Result<Figure> {
        self.figure_of(self.run().answer(self.control)?)
    }

    /// The exact figure, unless that takes more than `work` or the time that is left.
    pub(super) fn quick_figure(self, work: u64) -> Result<Option<Figure>> {
        match self.run().exact_within(Some(work), self.control) {
            Err(error) if error.is_too_large() || error.kind() == ErrorKind::Stopped => Ok(None),
            run => self.figure_of(run?).map(Some),
        }
    }

    /// When it is stopped, it makes do with the runs that it has.
    pub(super) fn sampled_figure(self, sampling: Sampling) -> Result<Figure> {
        let control = &self.control.with_grace();
        let program = &Program::compile(self.scenario, Order::Listed, self.run().measure, control)?;
        let mut sample = Sampled::new(program, Detail::default(), sampling.seed, control);
        match sample.complete(sampling, |_| false) {
            Err(error) if error.kind() == ErrorKind::Stopped && sample.runs() > 0 => {}
            played => played?,
        }
        self.figure_of(sample.result()?)
    }

    fn figure_of(self, run: RunResult) -> Result<Figure> {
        let Some(amount) = self.goal else { return Ok(Figure::survival_in(&run)) };
        let measured = run.measured.unwrap_or_default();
        if let Some(lowest) = measured.distribution.first().filter(|lowest| lowest.from < 0) {
            return Err(below_zero(amount, lowest.from));
        }
        let (mean, margin_of_mean) =
            measured.summary.map_or((0.0, 0.0), |of_survivors| (of_survivors.mean, of_survivors.margin));
        let value = run.survival * mean;
        // The errors of the two factors are independent. One survivor tells nothing of the spread.
        let interval = |sample: Sample| {
            let margin = (run.survival * margin_of_mean.min(mean)).hypot(mean * sample.margin(run.survival));
            [(value - margin).max(0.0), value + margin]
        };
        Ok(Figure { value, sample: run.sample.map(|sample| (sample, interval(sample))) })
    }
}
