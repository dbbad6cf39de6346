//! A question about one parameter of one scenario, checked and ready to be searched.

use std::ops::RangeInclusive;

use super::probe::{Prober, name_the_value};
use super::query::Min;
use super::result::MinResult;
use super::search::Search;
use crate::control::Control;
use crate::diagnostic::{Result, Setting};
use crate::math::Rational;
use crate::model::{Key, Parameter, Scenario};
use crate::solve::best::refuse_steps_after_optional_ones;
use crate::solve::plan::refuse_unplannable;
use crate::solve::shortcuts::MinShortcuts;

pub struct Question<'a> {
    query: &'a Min,
    chance: &'a Rational,
    parameter: Parameter,
    pub values: RangeInclusive<i64>,
    /// The scenario with the first of those.
    pub at_lowest: Scenario,
    hint: Option<i64>,
}

impl<'a> Question<'a> {
    pub fn new(given: &Scenario, query: &'a Min) -> Result<Self> {
        if query.any_order {
            refuse_unplannable(given)?;
        } else {
            let any_order = Setting::AnyOrder + " tries every order";
            given.check_listed_order().map_err(|error| error.with_advice_first(any_order))?;
        }
        if query.best_play {
            refuse_steps_after_optional_ones(given)?;
        }
        let parameter = query.parameter(given)?;
        let chance = query.checked_chance()?;
        let values = query.values(given, &parameter)?;
        let lowest = *values.start();
        let at_lowest = given.with_parameter(&parameter, lowest);
        let at_lowest = at_lowest.map_err(|error| name_the_value(error, given, &parameter, lowest))?;
        let hint = likely_value(given, &parameter);
        Ok(Self { query, chance, parameter, values, at_lowest, hint })
    }

    /// A search that has found nothing yet.
    pub fn search(&self, control: Control) -> Search<'_> {
        let Self { query, chance, parameter, values, at_lowest, hint } = self;
        let shortcuts = MinShortcuts::of(at_lowest, parameter, values).filter(|_| !query.chooses_in(at_lowest));
        let prober = Prober::new(at_lowest, parameter, query, chance);
        let mut search = Search::new(prober, shortcuts, MinResult::new(parameter, values.clone()), control);
        search.hint = *hint;
        search
    }
}

/// A scenario is mostly close to balanced, so its own value is a good start. A shield, or HP at the start, that it
/// does not give is of the size of max HP.
fn likely_value(scenario: &Scenario, parameter: &Parameter) -> Option<i64> {
    let max_hp = || {
        let (entry, _) = parameter.hero_key().filter(|(_, key)| matches!(key, Key::Shield | Key::StartHp))?;
        scenario.value_of(&Parameter::of_hero(entry, Key::MaxHp, scenario.heroes()))
    };
    scenario.value_of(parameter).or_else(max_hp)
}
