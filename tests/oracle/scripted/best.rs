//! Holds `best` to value iteration, and its advice to what it promises.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use onehp::{Best, Control, Run, Scenario};
use serde_json::Value;

use super::compare::{ERROR, as_json, close};
use super::min::{Question, reaches};
use super::{make, solve};
use crate::ensure;
use crate::harness::{Checked, Rng, hold, hold_asking, load};

/// What is made as high as it can be: the mean of an amount, or with `None` the chance of survival.
type Goal<'a> = Option<&'a str>;

fn ask(scenario: &Scenario, goal: Goal) -> Checked<Best> {
    let control = Control::new();
    Ok(goal.map_or_else(|| scenario.best(&control), |amount| scenario.maximize(amount, &control))?)
}

/// The goal's figure when the library plays a scenario as written.
fn figure(scenario: &Scenario, goal: Goal) -> Checked<f64> {
    let Some(amount) = goal else { return Ok(scenario.run()?.survival()) };
    let run: Run = scenario.measure(amount, &Control::new())?;
    Ok(run.survival() * as_json(&run)["measure"]["mean"].as_f64().unwrap_or(0.0))
}

/// Whether one figure is at most another, when both may be off.
fn at_most(low: f64, high: f64) -> bool {
    low <= high * (1.0 + 2.0 * ERROR)
}

pub fn check(scenario: &Value, goal: Goal) -> Checked {
    let amount = goal.unwrap_or("1");
    let (highest, as_written) = (solve::best(scenario, amount)?, solve::measure(scenario, amount)?.total());
    let best = ask(&load(scenario)?, goal)?;
    let (value, advised, advice) = (best.value(), best.advised(), best.advice());
    ensure!(best.proved() && close(value, highest), "the value is {value:e}, not {highest:e}");
    ensure!(close(best.as_written(), as_written), "as written it is {:e}, not {as_written:e}", best.as_written());
    ensure!(at_most(best.as_written(), value), "the value {value:e} is below {:e} as written", best.as_written());
    ensure!(at_most(advised, value), "{advice:?} gives {advised:e}, more than the value {value:e}");

    let text = best.advised_scenario().to_toml();
    for followed in [best.advised_scenario(), &Scenario::from_toml(&text)?] {
        let found = figure(followed, goal)?;
        ensure!(
            at_most(found, advised) && at_most(advised, found),
            "{advice:?} gives {found:e}, not {advised:e}:\n{text}"
        );
    }
    Ok(())
}

/// Holds the search, which stands in where the states are too many, between play as written and best play.
pub fn check_search(scenario: &Value, goal: Goal) -> Checked {
    let amount = goal.unwrap_or("1");
    let (highest, as_written) = (solve::best(scenario, amount)?, solve::measure(scenario, amount)?.total());
    // Its clock goes on by a millisecond whenever it is read.
    let readings = AtomicU64::new(0);
    let clock = move || Duration::from_millis(readings.fetch_add(1, Ordering::Relaxed));
    let control = Control::new().runs(1000).time_limit(Duration::from_millis(1500), clock);
    let scenario = load(scenario)?;
    let best = goal.map_or_else(|| scenario.best(&control), |amount| scenario.maximize(amount, &control))?;
    let (advised, advice) = (best.advised(), best.advice());
    ensure!(best.value() == advised && advised >= best.as_written(), "{advised} is not the value, or below as written");

    // An interval holds 19 times in 20, and one that is twice as wide nearly always.
    let [low, high] = best.interval().expect("it is sampled");
    let margin = high - low + ERROR * highest;
    let truly = figure(&Scenario::from_toml(&best.advised_scenario().to_toml())?, goal)?;
    ensure!(advised <= highest + margin && at_most(truly, highest), "{advice:?} gives {truly}, above {highest}");
    ensure!(truly >= as_written - margin, "{advice:?} gives {truly}, below {as_written} as written");
    ensure!(advised == 0.0 || (truly - advised).abs() <= margin, "{advice:?} gives {truly}, not {advised} ± {margin}");
    Ok(())
}

#[test]
fn a_search_lies_between_play_as_written_and_best_play() {
    hold(40, make::with_choices, |scenario| check_search(scenario, None));
    hold_asking(20, with_an_amount, |scenario, amount| check_search(scenario, Some(amount)));
}

fn with_an_amount(rng: &mut Rng) -> (Value, String) {
    let scenario = make::with_choices(rng);
    let amount = make::final_amount(rng, &scenario);
    (scenario, amount)
}

#[test]
fn the_highest_chance_of_survival() {
    hold(250, make::with_choices, |scenario| check(scenario, None));
}

#[test]
fn the_highest_mean_of_an_amount() {
    hold_asking(250, with_an_amount, |scenario, amount| check(scenario, Some(amount)));
}

#[test]
fn scenarios_with_few_choices_or_none() {
    hold(200, make::any, |scenario| check(scenario, None));
}

#[test]
fn least_values_under_best_play() {
    let make = |rng: &mut Rng| {
        let (mut scenario, has_target) = (make::with_choices(rng), rng.percent(60));
        let question = Question::about(rng, &mut scenario, has_target);
        (scenario, question)
    };
    hold_asking(80, make, |scenario, question| {
        let passing = question.passing(scenario, |scenario| match question.chance {
            Some(target) => Ok(reaches(solve::best(scenario, "1")?, target)),
            None => solve::can_be_certain(scenario),
        })?;
        question.check(scenario, &question.query().best_play(true), &passing)
    });
}
