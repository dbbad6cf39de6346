//! The scenarios whose order cannot be planned, and why.
//!
//! Chance mostly shows in the least and the greatest totals of the dice, so even `10000d1000` is refused at once.

use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::{Key, Scenario};

/// Refuses what shows in the keys alone. Chance shows only when a step is played.
pub fn refuse_unplannable(scenario: &Scenario) -> Result<()> {
    scenario.check_has_steps()?;
    if scenario.is_timeline() {
        return Err(Error::unsupported("this is a timeline, whose order is fixed by `at`")
            .with_help("only a route can be planned"));
    }
    if scenario.is_party() {
        let instead = if scenario.is_map() { "plan this map for one hero" } else { "compare orders by running each" };
        return Err(Error::unsupported("this is a party, and an order is planned only for one hero").with_help(instead));
    }
    let Some(step) = scenario.steps().iter().position(|step| step.has(Key::While)) else { return Ok(()) };
    let error = Error::unsupported("an order cannot be planned with `while`")
        .with_help("let the plan choose how often: give the step `times` and `optional = true`");
    Err(scenario.locate(scenario.in_step(step, error.at(Key::While.of_step(step)))))
}

pub fn refuse_too_long(scenario: &Scenario) -> Result<()> {
    if scenario.occurrences() > limits::OCCURRENCES_IN_A_PLAN {
        return Err(Error::limit("the route has more than the limit of 1e7 occurrences for a plan"));
    }
    Ok(())
}

/// The error for a step in which something is rolled. Where the hero `has_allies`, that may be whom a monster strikes.
pub fn has_chance(has_allies: bool) -> Error {
    let and_targets = if has_allies { " and give the monsters target = \"foes\"" } else { "" };
    Error::unsupported("this step has chance, and an order is planned only for fixed numbers")
        .with_help(format!("replace rolls and chances by fixed values{and_targets}, or compare orders by running each"))
}
