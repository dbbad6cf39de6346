//! What happens at the least or the greatest value, next to it, and at the scenario's own.

use super::query::Min;
use super::result::MinResult;
use crate::control::{Control, Method, WorkMeter};
use crate::math::Rational;
use crate::model::Scenario;
use crate::rules::Order;
use crate::solve::best::{self, Figure};
use crate::solve::fixed::run_if_fixed;
use crate::solve::odds;
use crate::solve::result::{Detail, RunResult, Sample};
use crate::solve::run::RunQuery;
use crate::solve::target::SurvivalTarget;
use crate::solve::unwinnable::play_out;

/// The most for a sample at the scenario's own value, where the answer itself is exact.
const WORK_FOR_COMPARISON: u64 = WorkMeter::SECOND / 5;

/// The runs that explain an answer of `min`. One that cannot be worked out, or not in time, is left out.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The scenario's own value, and how it fares.
    pub own_value: Option<i64>,
    pub at_own_value: Option<RunResult>,
    /// The runs at the answer, at one less, and for a greatest value at one more.
    pub at: Option<RunResult>,
    pub below: Option<RunResult>,
    pub above: Option<RunResult>,
    /// The step that sets the answer: where the next value beyond it fails, or most often does.
    pub step: Option<usize>,
}

impl Evidence {
    pub fn gather(scenario: &Scenario, query: &Min, least: &MinResult, control: &Control) -> Self {
        Self::around(scenario, query, least, -1, control)
    }

    pub(super) fn gather_for_max(scenario: &Scenario, query: &Min, greatest: &MinResult, control: &Control) -> Self {
        Self::around(scenario, query, greatest, 1, control)
    }

    /// `outward` is the step from the answer to the value that fails.
    fn around(scenario: &Scenario, query: &Min, found: &MinResult, outward: i64, control: &Control) -> Self {
        let own_value = if scenario.is_supplied(&found.parameter) { None } else { scenario.value_of(&found.parameter) };
        if query.any_order {
            // Runs of the listed order say nothing about the best one.
            return Self { own_value, ..Self::default() };
        }
        // With grace, a search that is stopped still gets the evidence that takes only a moment.
        let runner = Runner { scenario, found, query, control: &control.with_grace() };
        let mut evidence = Self { own_value, ..Self::default() };
        if let Some(value) = found.value {
            let run_within_range = |value| found.values.contains(&value).then(|| runner.run_at(value)).flatten();
            evidence.at = runner.run_at(value);
            evidence.above = (outward > 0).then(|| run_within_range(value + 1)).flatten();
            evidence.below = run_within_range(value - 1);
            evidence.step = match if outward > 0 { &evidence.above } else { &evidence.below } {
                // Only an answer that is not proved can have a value beyond it that survives.
                Some(run) if !found.proved && runner.meets_the_target(run) => None,
                Some(run) => hardest_step(run),
                None if found.values.contains(&(value + outward)) && runner.goes_by_what_can_happen(scenario) => {
                    runner.step_that_can_fail_at(value + outward)
                }
                None => None,
            };
        }
        // Where exact runs are slow, it is not worth one just for comparison.
        let is_slow = |value: &i64| found.sample.is_none() && !found.runs.is_empty() && !found.runs.contains_key(value);
        let exactly = own_value.filter(|value| !is_slow(value)).and_then(|value| runner.run_at(value));
        evidence.at_own_value = exactly.or_else(|| runner.quick_sample_at(own_value?, control));
        evidence
    }
}

/// Where most runs end. If nobody can get past a step, that is the one, however many die before it.
fn hardest_step(run: &RunResult) -> Option<usize> {
    let Some((stuck_at, _)) = run.stuck_at else { return run.deadliest() };
    let stuck = &run.steps[stuck_at];
    let is_deadlier = |&row: &usize| !stuck.stuck && run.steps[row].death > stuck.stuck_chance + stuck.death;
    run.deadliest().filter(is_deadlier).or(Some(stuck_at))
}

/// Runs the listed order at values of one parameter.
struct Runner<'a> {
    scenario: &'a Scenario,
    /// If it went by samples, these runs repeat them.
    found: &'a MinResult,
    query: &'a Min,
    control: &'a Control,
}

impl Runner<'_> {
    /// Whether any failure at all is too much. For a chance, the first step that can fail need not be the hardest.
    fn goes_by_what_can_happen(&self, scenario: &Scenario) -> bool {
        scenario.is_plain() && !self.query.chooses_in(scenario) && self.query.chance == Some(Rational::ONE)
    }

    fn meets_the_target(&self, run: &RunResult) -> bool {
        self.query.chance.as_ref().is_some_and(|chance| SurvivalTarget::new(chance).met_by(run))
    }

    fn run_at(&self, value: i64) -> Option<RunResult> {
        if let Some(run) = self.found.runs.get(&value) {
            return Some(run.clone());
        }
        let scenario = self.scenario.with_parameter(&self.found.parameter, value).ok()?;
        if self.query.chooses_in(&scenario) {
            let exactly = || best::survival(&scenario, self.control).ok();
            Some(Figure::exact(self.found.sample.is_none().then(exactly)??).as_run())
        } else if self.goes_by_what_can_happen(&scenario) {
            // Certainty needs no probabilities, and they may cost far more than the search did.
            let run = run_if_fixed(&scenario, Order::Listed, Detail::STEPS, self.control).ok()??;
            play_out(run, &scenario, Order::Listed, Detail::STEPS, self.control).ok()
        } else if let Some(Sample { runs, seed, .. }) = self.found.sample {
            RunQuery::listed(&scenario, Detail::STEPS).answer(&self.control.clone().runs(runs).seed(seed)).ok()
        } else {
            RunQuery::listed(&scenario, Detail::STEPS).exact(self.control).ok()
        }
    }

    /// `control` is the caller's own.
    fn quick_sample_at(&self, value: i64, control: &Control) -> Option<RunResult> {
        if !self.query.suits_samples() || self.query.best_play || matches!(control.method(), Ok(Method::Exact)) {
            return None;
        }
        let scenario = self.scenario.with_parameter(&self.found.parameter, value).ok()?;
        let work = control.work_left().map_or(WORK_FOR_COMPARISON, |left| WORK_FOR_COMPARISON.min(left / 2));
        let control = &control.with_grace().sampling_at_once().sampling_within(work);
        RunQuery::listed(&scenario, Detail::default()).answer(control).ok().filter(|run| run.rolled)
    }

    fn step_that_can_fail_at(&self, value: i64) -> Option<usize> {
        let scenario = self.scenario.with_parameter(&self.found.parameter, value).ok()?;
        let failure = odds::possible_failure(&scenario, self.control).ok()??;
        failure.step
    }
}
