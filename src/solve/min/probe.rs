//! Trying one value of the parameter, by a run, by the odds or by a search for an order.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::plateau;
use super::query::Min;
use super::range_bound::{self, Claim};
use super::relaxation::Relaxation;
use crate::control::{Control, Progress};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::math::Rational;
use crate::model::{Parameter, Scenario};
use crate::rules::Order;
use crate::solve::best;
use crate::solve::fixed::run_if_fixed;
use crate::solve::odds;
use crate::solve::plan::{self, Goal, PlanResult};
use crate::solve::result::{Detail, RunResult};
use crate::solve::scripted;
use crate::solve::shortcuts::MinShortcuts;
use crate::solve::target::SurvivalTarget;

/// How many values the range has that an error suggests.
const SUGGESTED_VALUES: i64 = 1000;

/// How one value fares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeVerdict {
    Survives,
    Fails,
    /// The search for an order was too narrow to tell, or the solver of scripts or of best play could not.
    Undecided,
    /// A number overflows, here and at every higher value. Only a search can tell that from an error.
    PastTheLimit,
}

impl ProbeVerdict {
    /// Whether the answer is not above this value.
    pub fn is_high_enough(self) -> bool {
        matches!(self, Self::Survives | Self::PastTheLimit)
    }
}

/// What trying one value showed.
#[derive(Clone)]
pub struct Finding {
    pub verdict: ProbeVerdict,
    /// The order that survives, if one was searched for.
    pub plan: Option<PlanResult>,
    /// By how much the log-odds of survival are above those of the target, if that is known. They are close to linear in HP.
    pub margin: Option<f64>,
    /// The runs of a sample that were cut off.
    pub cut_off: u64,
    /// Present if it took long, and so is kept for the evidence.
    pub run: Option<Box<RunResult>>,
}

impl Finding {
    /// `survives` is `None` if that could not be told.
    pub fn of(survives: Option<bool>) -> Self {
        let verdict = match survives {
            Some(true) => ProbeVerdict::Survives,
            Some(false) => ProbeVerdict::Fails,
            None => ProbeVerdict::Undecided,
        };
        Self { verdict, plan: None, margin: None, cut_off: 0, run: None }
    }
}

/// Tries values. It changes nothing, so several threads can share it.
#[derive(Clone)]
pub struct Prober<'a> {
    pub scenario: &'a Scenario,
    parameter: &'a Parameter,
    pub any_order: bool,
    pub best_play: bool,
    /// `None` for certain survival.
    pub target: Option<SurvivalTarget>,
    /// Whether its verdicts and claims are reversed, so that a search finds the least value that fails.
    pub seeks_failure: bool,
    /// Values that have been tried before the search, and what that showed.
    pub known: BTreeMap<i64, Finding>,
}

impl<'a> Prober<'a> {
    pub fn new(scenario: &'a Scenario, parameter: &'a Parameter, query: &Min, chance: &Rational) -> Self {
        let target = (*chance != Rational::ONE).then(|| SurvivalTarget::new(chance));
        Self {
            scenario,
            parameter,
            any_order: query.any_order,
            best_play: query.chooses_in(scenario),
            target,
            seeks_failure: false,
            known: BTreeMap::new(),
        }
    }

    pub fn asks_for_certainty(&self) -> bool {
        self.target.is_none()
    }

    pub fn scenario_with(&self, value: i64) -> Result<Scenario> {
        self.scenario.with_parameter(self.parameter, value)
    }

    /// Tries `value`. A search for an order keeps at most `width` partial orders at a time.
    pub fn probe(&self, value: i64, width: usize, control: &Control) -> Result<Finding> {
        match self.known.get(&value) {
            Some(finding) => Ok(finding.clone()),
            None => self.at(value, control, |scenario| self.examine(scenario, width, control)),
        }
    }

    /// What `work` makes of the scenario with `value`. An error names that.
    pub fn at<T>(&self, value: i64, control: &Control, work: impl FnOnce(&Scenario) -> Result<T>) -> Result<T> {
        control.report(Progress::Min { value });
        self.scenario_with(value)
            .and_then(|scenario| work(&scenario))
            .map_err(|error| name_the_value(error, self.scenario, self.parameter, value))
    }

    /// Tries `value` in an easier scenario.
    pub fn probe_relaxed(
        &self,
        value: i64,
        relaxation: Relaxation,
        width: usize,
        control: &Control,
    ) -> Result<Finding> {
        control.report(Progress::Min { value });
        let relaxed = relaxation.apply(&self.scenario_with(value)?, control)?;
        self.examine(&relaxed, width, control)
    }

    /// Whether a bound shows `claim` for all of `values`. It goes by the listed order.
    pub fn shows(&self, claim: Claim, values: RangeInclusive<i64>, control: &Control) -> Result<bool> {
        control.report(Progress::Min { value: *values.start() });
        let first = self.scenario_with(*values.start())?;
        let last = self.scenario_with(*values.end())?;
        let target = self.target.unwrap_or_else(|| SurvivalTarget::new(&Rational::ONE));
        let claim = match claim {
            Claim::AllFail if self.seeks_failure => Claim::AllSurvive,
            Claim::AllSurvive if self.seeks_failure => Claim::AllFail,
            claim => claim,
        };
        range_bound::shows(claim, [&first, &last], target, control)
    }

    /// Whether two values give the steps the same effects. One that is an error is like no other.
    pub fn have_same_effects(&self, low: i64, high: i64, shortcuts: &MinShortcuts, control: &Control) -> Result<bool> {
        control.check()?;
        let (Ok(low), Ok(high)) = (self.scenario_with(low), self.scenario_with(high)) else { return Ok(false) };
        let same = if self.any_order {
            plateau::same_in_any_order(&low, &high, shortcuts, control)
        } else {
            plateau::same_as_listed(&low, &high, control)
        };
        match same {
            Err(error) if error.kind() != ErrorKind::Stopped => Ok(false),
            same => same,
        }
    }

    fn examine(&self, scenario: &Scenario, width: usize, control: &Control) -> Result<Finding> {
        let control = &control.quiet();
        control.check()?;
        let finding = if self.any_order {
            search_for_an_order(scenario, width, control)?
        } else if self.best_play {
            Finding::of(best::meets(scenario, self.target, control)?)
        } else if scenario.is_plain() {
            self.run_as_listed(scenario, control)?
        } else {
            Finding::of(scripted::meets(scenario, self.target, control)?)
        };
        if finding.verdict == ProbeVerdict::Undecided {
            // A plan that was stopped is no error, but the search over values must stop with it.
            control.check()?;
        }
        Ok(self.as_sought(finding))
    }

    /// What `run` shows of a chance of survival.
    pub(super) fn finding_in(&self, run: RunResult, has_hp: bool) -> Finding {
        let is_met = has_hp && self.target.is_some_and(|target| target.met_by(&run));
        let cut_off = run.sample.map_or(0, |sample| sample.cut_off);
        self.as_sought(Finding { cut_off, run: Some(run.into()), ..Finding::of(Some(is_met)) })
    }

    /// The same, with the margin that leads a bisection.
    pub(super) fn finding_with_margin(&self, run: RunResult, has_hp: bool) -> Finding {
        let log_odds = (run.survival / run.failure()).ln() - self.target.map_or(0.0, SurvivalTarget::log_odds);
        Finding { margin: Some(if self.seeks_failure { -log_odds } else { log_odds }), ..self.finding_in(run, has_hp) }
    }

    /// `finding`, reversed if failure is sought.
    pub(super) fn as_sought(&self, finding: Finding) -> Finding {
        let verdict = match finding.verdict {
            ProbeVerdict::Survives if self.seeks_failure => ProbeVerdict::Fails,
            ProbeVerdict::Fails if self.seeks_failure => ProbeVerdict::Survives,
            _ => return finding,
        };
        Finding { verdict, margin: finding.margin.map(|margin| -margin), ..finding }
    }

    fn run_as_listed(&self, scenario: &Scenario, control: &Control) -> Result<Finding> {
        if let Some(run) = run_if_fixed(scenario, Order::Listed, Detail::default(), control)? {
            let meets_target = match self.target {
                Some(target) => target.met_by(&run),
                None => run.survival > 0.0,
            };
            return Ok(Finding::of(Some(run.start_hp > 0 && meets_target)));
        }
        let Some(target) = self.target else {
            return Ok(Finding::of(Some(odds::possible_failure(scenario, control)?.is_none())));
        };
        let (meets_target, log_odds) = odds::meets(scenario, target, control)?;
        Ok(Finding { margin: Some(log_odds), ..Finding::of(Some(meets_target)) })
    }
}

/// Says in `error` at which value of `parameter` it arose, where that may be its cause.
pub fn name_the_value(error: Error, scenario: &Scenario, parameter: &Parameter, value: i64) -> Error {
    let name = parameter.name();
    let kind = error.kind();
    if kind != ErrorKind::Invalid && kind != ErrorKind::Limit {
        return error;
    }
    let setting = format!("{name} = {value}");
    let already_says_so = error.diagnostic().message().ends_with(&format!("with {setting}"));
    let error = if already_says_so { error } else { error.context(format!("with {setting}")) };
    // A range above it is suggested only if the scenario is valid there.
    if kind == ErrorKind::Limit || scenario.with_parameter(parameter, value + 1).is_err() {
        return error;
    }
    error.with_help(format!(
        "guard the amount, as in `max(1, x)`, or leave that value out of the range, as in `{name}={}..{}`",
        value + 1,
        value + SUGGESTED_VALUES
    ))
}

fn search_for_an_order(scenario: &Scenario, width: usize, control: &Control) -> Result<Finding> {
    let plan = plan::plan(scenario, Goal::Any { width }, control)?;
    if plan.order().is_some() {
        return Ok(Finding { plan: Some(plan), ..Finding::of(Some(true)) });
    }
    Ok(Finding::of(plan.proved().then_some(false)))
}
