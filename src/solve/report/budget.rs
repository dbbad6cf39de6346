//! How much work a report on a scenario with chance gives each of its parts.
//!
//! Such a report could take any time, since every curve can be finer and every sample larger. So it plans by counted
//! work, which ends alike on every machine, and leaves most of the time limit in reserve.

use super::sensitivity::Sensitivity;
use crate::control::{Control, Spending, WorkMeter};
use crate::diagnostic::Result;
use crate::model::Scenario;
use crate::rules::Order;
use crate::rules::program::Program;
use crate::solve::result::Detail;
use crate::solve::run::RunQuery;
use crate::solve::sampled::Sampled;

/// All that follows from the run gets one part in so many of the time limit, on one core. With less than the least, a report
/// would be complete and yet tell little.
const PARTS_OF_THE_TIME: u64 = 10;
const LEAST_WORK: u64 = WorkMeter::SECOND;
const WORK_WITHOUT_A_LIMIT: u64 = 60 * WorkMeter::SECOND;
/// Where a sampled run takes longer than this, the budget grows with it, up to so many times.
const WORK_OF_A_SHORT_RUN: u64 = WorkMeter::SECOND / 125_000;
const MOST_GROWTH: u64 = 3;
/// Exact runs keep nearer to their count than samples do, and are worth more. So they get this many times the budget.
const GROWTH_FOR_EXACT_RUNS: f64 = 1.6;
/// These runs show what one costs.
const FIRST_RUNS: u64 = 20;
/// About the fewest exact runs that make a curve, and that find the least values of a stat.
const RUNS_OF_A_CURVE: u64 = 12;
const RUNS_OF_A_SEARCH: u64 = 24;

pub struct Budget {
    total: u64,
    /// So many times the usual, for long runs.
    pub growth: u64,
    spending: Spending,
}

impl Budget {
    /// That of a report under `control`, before anything is known of its scenario.
    pub fn usual(control: &Control) -> u64 {
        control.work_allowed().map_or(WORK_WITHOUT_A_LIMIT, |allowed| LEAST_WORK.max(allowed / PARTS_OF_THE_TIME))
    }

    /// For a scenario without chance, whose parts end by themselves.
    pub fn unlimited() -> Self {
        Self { total: u64::MAX, growth: 1, spending: Spending::default() }
    }

    /// With the control whose work counts against it.
    pub fn for_chance(scenario: &Scenario, usual: u64, control: &Control) -> (Self, Control) {
        let growth = work_of_a_sampled_run(scenario, control).map_or(1, |work| work / WORK_OF_A_SHORT_RUN);
        let growth = growth.clamp(1, MOST_GROWTH);
        let (control, spending) = control.with_spending();
        (Self { total: usual.saturating_mul(growth), growth, spending }, control)
    }

    /// Says whether the runs for `sensitivities` are to be exact. If the scenario's own was, it took `work_of_run`.
    pub fn choose_exact_runs(
        &mut self,
        scenario: &Scenario,
        sensitivities: &[Sensitivity],
        work_of_run: Option<u64>,
        control: &Control,
    ) -> bool {
        let runs_for = |stat: &Sensitivity| {
            let runs = RUNS_OF_A_CURVE + if stat.is_searched() && stat.roll.is_none() { RUNS_OF_A_SEARCH } else { 0 };
            // A small stat has few values.
            runs.min(stat.present_value.unsigned_abs() + RUNS_OF_A_CURVE / 2)
        };
        let runs: u64 = sensitivities.iter().filter(|stat| stat.is_read).map(runs_for).sum();
        let total = (self.total as f64 * GROWTH_FOR_EXACT_RUNS) as u64;
        let most = total / runs.max(1);
        // The run's steps and its chart may have been most of its work.
        let is_quick_alone =
            || RunQuery::listed(scenario, Detail::default()).exact(&control.clone().within_work(most)).is_ok();
        let is_exact = work_of_run.is_some_and(|work| work <= most || is_quick_alone());
        self.total = if is_exact { total } else { self.total };
        is_exact
    }

    pub fn share(&self, share: f64) -> u64 {
        (self.total as f64 * share) as u64
    }

    pub fn spent(&self) -> u64 {
        self.spending.work()
    }

    /// This share of what is not spent.
    pub fn share_of_the_rest(&self, share: f64) -> u64 {
        (self.total.saturating_sub(self.spent()) as f64 * share) as u64
    }
}

fn work_of_a_sampled_run(scenario: &Scenario, control: &Control) -> Result<u64> {
    let control = &control.quiet().with_work_as_time(WorkMeter::SECOND / 100);
    let program = &Program::compile(scenario, Order::Listed, None, control)?;
    let mut sample = Sampled::new(program, Detail::default(), 0, control);
    // A sample that has no time for these is one of very long runs.
    Ok(sample.play_up_to(FIRST_RUNS, FIRST_RUNS).map_or(u64::MAX, |()| sample.work() / FIRST_RUNS))
}
