//! The parameters that a report varies, and what it learns about each.

use super::curve::{Curve, CurvePoint};
use super::goal::SurvivalGoal;
use super::hero_keys;
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::limits;
use crate::math::Workspace;
use crate::model::{Amount, Key, Name, Parameter, Scenario};
use crate::rules::Resolver;
use crate::solve::min::MinResult;
use crate::solve::result::{RunResult, Sample};

/// Vars that get a curve. More would crowd the page, and take time from the hero's keys.
const MAX_VARS: usize = 12;
/// A stat that reads the state has no one value, and this stands in. Its curve then adds from -5 to 5.
const SIZE_OF_A_VARYING_STAT: i64 = 10;
/// Nor is the value known of a roll that is too wide to list. One part in so many of the hero's HP stands in.
const PARTS_OF_HP_FOR_A_WIDE_ROLL: i64 = 10;

/// How the answer depends on one hero key or var.
///
/// With `attack = 12`, the curve holds runs with `attack = 11`, `attack = 13` and so on. A roll cannot be
/// replaced by a number without changing the game, so with `attack = "2d6"` the curve's values are added to
/// it: the point at -1 is a run with `2d6 - 1`, and the scenario itself stands at 0.
#[derive(Clone)]
pub struct Sensitivity {
    pub parameter: Parameter,
    /// Its value in the scenario; of a roll, the highest.
    pub present_value: i64,
    /// The roll that it holds, if it holds one. An amount that reads the state counts as a roll.
    pub roll: Option<Amount>,
    /// Whether anything in the scenario reads it. If not, it has no least values and its curve is not drawn.
    pub is_read: bool,
    /// Whether its least values are wanted. A var's are not, since more of it may be meant to be harder.
    pub is_worth_a_search: bool,
    /// One for each goal, if its least values are sought.
    pub least_values: Vec<LeastValue>,
    pub curve: Curve,
}

/// What the search for the least value that meets `goal` came to.
#[derive(Clone)]
pub struct LeastValue {
    pub goal: SurvivalGoal,
    pub result: Result<MinResult>,
    /// Whether it ended at the time limit or at a stop, and not with its budget.
    pub(super) had_no_time: bool,
}

impl LeastValue {
    pub fn value(&self) -> Option<i64> {
        self.result.as_ref().ok()?.value()
    }

    pub fn is_proved(&self) -> bool {
        self.result.as_ref().is_ok_and(MinResult::proved)
    }

    /// Present if it rests on samples.
    pub fn sample(&self) -> Option<Sample> {
        self.result.as_ref().ok()?.sample
    }

    fn was_cut_short(&self) -> bool {
        let is_unfinished = match &self.result {
            Ok(least) if least.sample.is_some() => least.was_stopped,
            Ok(least) => !least.proved() && least.refusal.is_none(),
            Err(error) => error.kind() == ErrorKind::Stopped,
        };
        is_unfinished && self.had_no_time
    }
}

impl Sensitivity {
    /// The [chosen](hero_keys::chosen) keys of the heroes, and the vars that are read.
    /// Each curve starts with `listed`, the run of the scenario as it is.
    pub(super) fn all(scenario: &Scenario, listed: &RunResult, control: &Control) -> Result<Vec<Self>> {
        let workspace = &mut Workspace::new(&control.with_grace());
        let mut all = Vec::new();
        for (entry, key) in hero_keys::chosen(scenario, listed) {
            all.push(Self::of_hero_key(scenario, entry, key, listed, workspace)?);
        }

        let vars_read = scenario.vars().iter().filter(|(name, _)| scenario.reads(&Name::of(name)));
        for (name, &value) in vars_read.take(MAX_VARS) {
            all.push(Self::new(Parameter::Var(name.clone()), value, None, listed));
        }
        Ok(all)
    }

    fn of_hero_key(
        scenario: &Scenario,
        entry: usize,
        key: Key,
        listed: &RunResult,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let is_read = hero_keys::is_read(scenario, entry, key);
        let amount = scenario.heroes()[entry].amount(key);
        let present_value = if amount.is_some_and(Amount::reads_state) {
            SIZE_OF_A_VARYING_STAT
        } else if is_read {
            match Resolver::of_hero(scenario, entry, workspace)?.hero_amount(key, workspace) {
                Err(error) if error.is_too_large() => listed.start_hp / PARTS_OF_HP_FOR_A_WIDE_ROLL,
                amount => amount?.map_or(0, |amount| amount.high),
            }
        } else {
            // It was never worked out by the run, and need not have a value.
            0
        };
        let roll = amount.filter(|amount| amount.rolls() || amount.reads_state()).cloned();
        let parameter = Parameter::of_hero(entry, key, scenario.heroes());
        let is_worth_a_search = hero_keys::is_worth_a_search(scenario, entry, key);
        Ok(Self { is_read, is_worth_a_search, ..Self::new(parameter, present_value, roll, listed) })
    }

    fn new(parameter: Parameter, present_value: i64, roll: Option<Amount>, listed: &RunResult) -> Self {
        let curve = Curve::new(CurvePoint::new(place_on_curve(present_value, roll.as_ref()), Some(listed)));
        Self {
            parameter,
            present_value,
            roll,
            is_read: true,
            is_worth_a_search: false,
            least_values: Vec::new(),
            curve,
        }
    }

    /// The value at which the scenario itself stands on the curve.
    pub fn present_on_curve(&self) -> i64 {
        place_on_curve(self.present_value, self.roll.as_ref())
    }

    pub fn is_var(&self) -> bool {
        matches!(self.parameter, Parameter::Var(_))
    }

    /// Whether its least values are sought.
    pub(super) fn is_searched(&self) -> bool {
        self.is_read && self.is_worth_a_search
    }

    pub(super) fn was_cut_short(&self) -> bool {
        let curve_is_coarse = self.is_read && !self.curve.is_complete;
        curve_is_coarse || self.least_values.iter().any(LeastValue::was_cut_short)
    }

    /// The lowest value on the curve that is worth trying.
    pub(super) fn lowest_to_try(&self) -> i64 {
        if self.roll.is_some() {
            return -self.present_value.abs();
        }
        match self.parameter.hero_key() {
            Some((_, Key::MaxHp | Key::StartHp)) => 1,
            None if self.present_value < 0 => -limits::AMOUNT,
            // A negative stat is followed as far below its value as that is below 0.
            _ => (2 * self.present_value).clamp(-limits::AMOUNT, 0),
        }
    }

    /// Whether `value` is where the search of a negative stat starts, so that less may be enough too.
    pub fn starts_search_below_zero(&self, value: i64) -> bool {
        value < 0 && value == self.lowest_to_try()
    }

    /// The lowest value that the curve shows to meet `goal`.
    pub(super) fn lowest_seen_to_meet(&self, goal: SurvivalGoal) -> Option<i64> {
        let meets = |point: &&CurvePoint| point.value >= self.lowest_to_try() && point.meets(goal) == Some(true);
        self.curve.points().iter().find(meets).map(|point| point.value)
    }

    /// Lowers each least value that is not proved to the lowest that the curve shows to be enough.
    pub(super) fn improve_unproved_values(&mut self) {
        for index in 0..self.least_values.len() {
            let Some(seen) = self.lowest_seen_to_meet(self.least_values[index].goal) else { continue };
            if let Ok(least) = &mut self.least_values[index].result
                && !least.proved()
                && (least.sample.is_none() || least.is_unfinished() || least.value().is_none())
                && least.value().is_none_or(|found| seen < found)
            {
                least.value = Some(seen);
                least.sample = least.sample.or(self.curve.smallest_sample());
            }
        }
    }

    /// The scenario that stands at `value` on the curve.
    pub(super) fn scenario_at(&self, scenario: &Scenario, value: i64) -> Result<Scenario> {
        match &self.roll {
            Some(roll) if value < 0 => scenario.with_parameter(&self.parameter, format_args!("({roll}) - {}", -value)),
            Some(roll) => scenario.with_parameter(&self.parameter, format_args!("({roll}) + {value}")),
            None => scenario.with_parameter(&self.parameter, value),
        }
    }
}

/// The values on the curve of a roll are added to it, so the roll itself stands at 0.
fn place_on_curve(present_value: i64, roll: Option<&Amount>) -> i64 {
    if roll.is_some() { 0 } else { present_value }
}
