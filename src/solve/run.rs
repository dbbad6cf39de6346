//! Does the hero survive? One walk if nothing is rolled, and otherwise the odds; scripts have a solver of their own.

use super::fixed::run_if_fixed;
use super::result::{Detail, RunResult};
use super::{odds, scripted, unwinnable};
use crate::control::Control;
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::model::{Amount, Scenario};
use crate::rules::Order;
use crate::rules::program::Program;

/// Takes the steps in `order`. An error says where in the scenario's files it stands.
pub fn run(scenario: &Scenario, order: Order, detail: Detail, control: &Control) -> Result<RunResult> {
    if !scenario.is_plain() {
        return with_state(scenario, order, detail, None, control);
    }
    let result = match run_if_fixed(scenario, order, detail, control) {
        Ok(Some(result)) => Ok(result),
        Ok(None) if detail.trace => Err(nothing_to_trace()),
        Ok(None) => odds::run(scenario, order, detail, control),
        Err(error) => Err(error),
    };
    let played_out = result.and_then(|run| unwinnable::play_out(run, scenario, order, detail, control));
    let mut run = played_out.map_err(|error| scenario.locate(error))?;
    run.pass_over_absent_rows(scenario);
    Ok(run)
}

/// The listed order, with the distribution of `amount` at the end.
pub fn measure(scenario: &Scenario, amount: &Amount, detail: Detail, control: &Control) -> Result<RunResult> {
    with_state(scenario, Order::Listed, detail, Some(amount), control)
}

fn with_state(
    scenario: &Scenario,
    order: Order,
    detail: Detail,
    measure: Option<&Amount>,
    control: &Control,
) -> Result<RunResult> {
    let result =
        Program::compile(scenario, order, measure, control).and_then(|program| {
            match scripted::run_if_fixed(&program, detail, control)? {
                Some(run) => Ok(run),
                None if detail.trace => Err(nothing_to_trace()),
                None => scripted::odds(&program, detail, control),
            }
        });
    let mut run = result.map_err(|error| scenario.locate(error))?;
    run.pass_over_absent_rows(scenario);
    Ok(run)
}

fn nothing_to_trace() -> Error {
    let instead = Message::from("a plain run shows the odds step by step, ")
        + Setting::Explain
        + " STEP each side's blows, and a report the course of HP";
    Error::unsupported("this scenario has chance, so there is no single run to trace").with_advice(instead)
}
