//! Does a scenario meet its `[expect]`?

use super::result::{Detail, RunResult};
use super::run::RunQuery;
use super::target::{SurvivalTarget, TOLERANCE};
use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::limits;
use crate::math::Rational;
use crate::model::{ExpectedRange, Scenario};

/// Where a sample leaves an expectation open, the exact method gets so much.
const WORK_FOR_EXACT: u64 = 10 * WorkMeter::SECOND;

/// And then a sample gets so many times the runs, which leaves a third of its margin.
const MORE_RUNS: u64 = 10;

/// A run, and a finding for each thing that is expected of it.
#[derive(Clone, Debug)]
pub struct CheckResult {
    pub run: RunResult,
    pub survival: Option<Expectation>,
    pub hp: Option<Expectation>,
}

/// One expectation, and whether it is met.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// As the file wrote it.
    pub expected: String,
    /// The ends of its range.
    pub ends: Vec<f64>,
    /// `None` if a part of a sample's interval meets it, and a part does not.
    pub met: Option<bool>,
}

impl CheckResult {
    pub fn passed(&self) -> bool {
        self.findings().all(|finding| finding.met == Some(true))
    }

    /// Whether nothing is known to fail, and yet it has not passed.
    pub fn is_undecided(&self) -> bool {
        !self.passed() && self.findings().all(|finding| finding.met != Some(false))
    }

    fn findings(&self) -> impl Iterator<Item = &Expectation> {
        self.survival.iter().chain(&self.hp)
    }

    fn of(run: RunResult, scenario: &Scenario) -> Self {
        let finding = |range: &ExpectedRange, met| Expectation {
            expected: range.text.clone(),
            ends: range.least.iter().chain(&range.most).map(Rational::to_f64).collect(),
            met,
        };
        let expect = scenario.expect();
        let survival = expect.survival.as_ref().map(|range| finding(range, survival_is_in(range, &run)));
        let hp = expect.hp.as_ref().map(|range| finding(range, hp_is_in(range, &run)));
        Self { run, survival, hp }
    }
}

pub fn check(scenario: &Scenario, control: &Control) -> Result<CheckResult> {
    let query = RunQuery::listed(scenario, Detail::default());
    let first = CheckResult::of(query.answer(control)?, scenario);
    let Some(sample) = first.run.sample.filter(|_| first.is_undecided()) else { return Ok(first) };
    let run = match query.exact_within(Some(WORK_FOR_EXACT), control) {
        Err(error) if error.is_too_large() => {
            let runs = (MORE_RUNS * sample.runs).min(limits::SAMPLED_RUNS);
            query.answer(&control.clone().runs(runs))?
        }
        exact => exact?,
    };
    Ok(CheckResult::of(run, scenario))
}

/// A run that is undecided shows neither that survival is certain nor that it is impossible.
pub fn survival_is_in(range: &ExpectedRange, run: &RunResult) -> Option<bool> {
    if let Some(sample) = run.sample {
        return interval_is_in(range, sample.interval(run.survival));
    }
    let needs_proof = range.least == Some(Rational::ONE) || range.most == Some(Rational::ZERO);
    let is_met = range.least.iter().all(|least| SurvivalTarget::new(least).met_by(run))
        && range.most.iter().all(|most| !SurvivalTarget::new(most).exceeded_by(run));
    Some(is_met && !(run.is_undecided && needs_proof))
}

/// A certain HP is compared exactly, and a mean within its error. Without survivors there is no HP to meet anything.
fn hp_is_in(range: &ExpectedRange, run: &RunResult) -> Option<bool> {
    if run.sample.is_some() {
        return interval_is_in(range, run.last?.interval()?);
    }
    if let Some(hp) = run.hp.map(Rational::int) {
        return Some(range.least.iter().all(|least| hp >= *least) && range.most.iter().all(|most| hp <= *most));
    }
    let Some(mean) = run.mean_hp() else { return Some(false) };
    let is_enough = range.least.iter().all(|least| mean >= least.to_f64() * (1.0 - TOLERANCE));
    Some(is_enough && range.most.iter().all(|most| mean <= most.to_f64() * (1.0 + TOLERANCE)))
}

fn interval_is_in(range: &ExpectedRange, [low, high]: [f64; 2]) -> Option<bool> {
    let least = range.least.as_ref().map_or(f64::NEG_INFINITY, Rational::to_f64);
    let most = range.most.as_ref().map_or(f64::INFINITY, Rational::to_f64);
    if high < least || most < low { Some(false) } else { (least <= low && high <= most).then_some(true) }
}
