//! With how little?

use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::plan::Plan;
use super::step_number;
use super::summary::{Intervals, Precision};
use crate::control::{Control, Method};
use crate::diagnostic::{Diagnostic, Error, Result, Setting};
use crate::limits;
use crate::math::Rational;
use crate::model::{Draft, GroupCells, Parameter, Raw, Scenario, TextForm, share};
use crate::solve::min::{Evidence, Min, MinResult, min, min_with_evidence};
use crate::solve::plan::{Goal, plan};
use crate::solve::result::RunResult;
use crate::solve::run::cut_off_notice;
use crate::text::quoted;

impl Scenario {
    /// Finds the least whole value of a hero key or a var with which the hero survives.
    ///
    /// More is not always better: with potions, a little more HP can put off a drink until it is
    /// too late. This bisects only where it has shown that more cannot hurt, and otherwise tries
    /// every value. Such a scan can take very long if nothing survives, so give a
    /// [range](Min::range) or use [`min_with`](Self::min_with) and a time limit.
    ///
    /// # Errors
    ///
    /// If the key cannot be searched or holds a roll or reads the state, and as for [`run`](Self::run) at a value that is tried.
    pub fn min(&self, query: &Min) -> Result<Least> {
        self.min_with(query, &Control::new())
    }

    /// [`min`](Self::min), under the caller's control. When stopped, it gives the best value found, not proved.
    ///
    /// # Errors
    ///
    /// As for `min`.
    pub fn min_with(&self, query: &Min, control: &Control) -> Result<Least> {
        let query = &query.about(self)?;
        Least::new(self, query, min(self, query, control)?, Evidence::default(), control)
    }

    /// [`min_with`](Self::min_with), and then, as far as `control` allows, what shows that the answer is
    /// right: the runs at the value and just below it, and the step that sets it. For
    /// [any order](Min::any_order) it looks for the best order at the value, not just for one that survives.
    /// This is the command's `min`; the answer's JSON and text have the extra figures.
    ///
    /// # Errors
    ///
    /// As for `min`.
    pub fn min_with_evidence(&self, query: &Min, control: &Control) -> Result<Least> {
        let query = &query.about(self)?;
        let (mut result, evidence) = min_with_evidence(self, query, control)?;
        self.plan_at_the_value(&mut result, query, control)?;
        Least::new(self, query, result, evidence, control)
    }

    /// For any order, gives `result` the best order at its value, as far as `control` allows.
    pub(super) fn plan_at_the_value(&self, result: &mut MinResult, query: &Min, control: &Control) -> Result<()> {
        if query.any_order
            && control.check().is_ok()
            && let Some(value) = result.value
            && let Ok(best) = plan(&self.with_parameter(&result.parameter, value)?, Goal::Best, control)
            && best.hp() >= result.plan.as_ref().and_then(|first| first.hp())
        {
            result.plan = Some(best);
        }
        Ok(())
    }
}

impl Draft {
    /// [`build`](Self::build), for a scenario that may leave out the key or var that `query` searches.
    /// It then has the value 1 there, or for a var the start of the range, which is no answer to any other question.
    ///
    /// # Errors
    ///
    /// As for `build`, and if that key cannot be searched.
    pub fn build_for_min(mut self, query: &Min) -> Result<Scenario> {
        let parameter = self.parameter(&query.key)?;
        Min::check_key(&parameter)?;
        let stand_in = match (&parameter, &query.range) {
            (Parameter::Var(_), Some(range)) => (*range.start()).clamp(-limits::AMOUNT, limits::AMOUNT),
            _ => 1,
        };
        self.supply(&parameter, stand_in)?;
        self.build()
    }
}

impl Min {
    /// [`chance`](Self::chance), written as `95%` or `0.95`. Unlike a float, it keeps any number of nines.
    /// `{Target}` is the value that this column has in the rows of the scenario's steps.
    ///
    /// # Errors
    ///
    /// If it is not a chance from 0% to 100%.
    pub fn chance_from_text(self, chance: &str) -> Result<Self> {
        if chance.contains('{') {
            return Ok(Self { chance_in_columns: Some(chance.to_owned()), ..self });
        }
        Ok(Self { chance: Some(read_chance(chance, &GroupCells::default())?), chance_in_columns: None, ..self })
    }

    /// The same, with the chance that its columns give in `scenario`.
    pub(super) fn about(&self, scenario: &Scenario) -> Result<Self> {
        let Some(text) = &self.chance_in_columns else { return Ok(self.clone()) };
        Ok(Self { chance: Some(read_chance(text, scenario.cells())?), ..self.clone() })
    }
}

/// The chance that the caller asks for.
pub(super) fn read_chance(text: &str, cells: &GroupCells) -> Result<Rational> {
    let text = &cells.fill(text, TextForm::CHANCES).map_err(|error| error.context(Setting::Chance))?;
    match share(text) {
        Ok(chance) if (Rational::ZERO..=Rational::ONE).contains(&chance) => Ok(chance),
        _ => {
            let expected = "expected a chance from 0% to 100%, or from 0 to 1, such as 95% or 0.95";
            Err(Error::invalid(format!("{expected}, found {}", quoted(text))).context(Setting::Chance))
        }
    }
}

/// Reads a key, as in `max_hp`, or a key and its [range](Min::range), as in `level=1..60`.
impl FromStr for Min {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((key, range)) = text.split_once('=') else { return Ok(Self::new(text)) };
        let values = whole_range(range).map_err(|error| error.context(format!("the range {}", quoted(range))))?;
        Ok(Self::new(key).range(values))
    }
}

fn whole_range(text: &str) -> Result<RangeInclusive<i64>> {
    let Some((start, end)) = text.split_once("..") else {
        return Err(Error::invalid("expected two whole numbers, as in 1..60"));
    };
    Ok(Raw::from(start).whole()?..=Raw::from(end).whole()?)
}

/// The least value that survives.
#[derive(Clone, Debug)]
pub struct Least {
    pub(crate) scenario: Scenario,
    pub(crate) query: Min,
    /// Its order has moved to `plan`.
    pub(crate) result: MinResult,
    pub(crate) evidence: Evidence,
    plan: Option<Plan>,
    pub(crate) notices: Vec<Diagnostic>,
    /// Whether it would help to ask for an estimate.
    pub(crate) may_estimate: bool,
}

impl Least {
    pub(super) fn new(
        scenario: &Scenario,
        query: &Min,
        mut result: MinResult,
        evidence: Evidence,
        control: &Control,
    ) -> Result<Self> {
        let plan = match (result.value, result.plan.take()) {
            (Some(value), Some(mut found)) => {
                found.route = scenario.with_parameter(&result.parameter, value)?;
                Some(Plan::new(found, control))
            }
            _ => None,
        };
        let notices = cut_off_notice(result.cut_off_at + result.cut_off_below).into_iter().collect();
        let may_estimate =
            query.suits_samples() && matches!(control.method()?, Method::Either(..)) && !control.is_in_a_hurry();
        Ok(Self { scenario: scenario.clone(), query: query.clone(), result, evidence, plan, notices, may_estimate })
    }

    /// The least value found to survive; `None` if none was.
    pub fn value(&self) -> Option<i64> {
        self.result.value
    }

    /// Whether the value is certain to be the least, or certain not to exist. It is false only if
    /// the search was stopped, ran out of memory for orders, met a lower value that it could not decide, or went by
    /// [samples](crate::Control::exact).
    pub fn proved(&self) -> bool {
        self.result.proved
    }

    /// False if the search went by [samples](crate::Control::exact).
    pub fn is_exact(&self) -> bool {
        self.result.sample.is_none()
    }

    /// Higher values that were seen to fail, since more is not always better. There may be others.
    pub fn fails_above(&self) -> &[RangeInclusive<i64>] {
        &self.result.fails_above
    }

    /// For [`Min::any_order`]: an order that survives with the value.
    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    /// The values that are settled, if any are: all fail, but for the answer if it is among them.
    pub(crate) fn settled(&self) -> Option<RangeInclusive<i64>> {
        let result = &self.result;
        let end = if result.proved { result.value.unwrap_or(*result.values.end()) } else { result.fails_below - 1 };
        Some(*result.values.start()..=end).filter(|range| !range.is_empty())
    }
}

#[derive(Serialize)]
pub(super) struct LeastJson<'a> {
    key: &'a str,
    value: Option<i64>,
    proved: bool,
    #[serde(flatten)]
    precision: Precision,
    fails_above: Vec<[i64; 2]>,
    pub searched: Option<[i64; 2]>,
    survival: Option<f64>,
    survival_below: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<IntervalsJson>,
    step: Option<usize>,
    order: Option<Vec<usize>>,
    hp: Option<i64>,
}

#[derive(Serialize)]
struct IntervalsJson {
    survival: Option<[f64; 2]>,
    survival_below: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    survival_above: Option<[f64; 2]>,
}

impl Serialize for Least {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

pub(super) fn ends(range: &RangeInclusive<i64>) -> [i64; 2] {
    [*range.start(), *range.end()]
}

impl Least {
    pub(super) fn json(&self) -> LeastJson<'_> {
        let Evidence { at, below, above, step, .. } = &self.evidence;
        let interval = |run: &Option<RunResult>| Some(Intervals::of(run.as_ref()?)?.survival);
        LeastJson {
            key: self.result.parameter.name(),
            value: self.value(),
            proved: self.proved(),
            precision: Precision::of(self.result.sample),
            fails_above: self.fails_above().iter().map(ends).collect(),
            searched: self.settled().as_ref().map(ends),
            survival: at.as_ref().map(|run| run.survival),
            survival_below: below.as_ref().map(|run| run.survival),
            interval: self.result.sample.map(|_| IntervalsJson {
                survival: interval(at),
                survival_below: interval(below),
                survival_above: interval(above),
            }),
            step: step.map(step_number),
            order: self.plan().and_then(Plan::step_numbers),
            hp: match self.plan() {
                Some(plan) => plan.hp(),
                None => at.as_ref().and_then(|run| run.hp),
            },
        }
    }
}
