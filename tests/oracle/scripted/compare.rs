//! Compares a run of the library with the oracle's, within the error bound that the library promises.

use std::collections::BTreeMap;

use onehp::Run;
use serde_json::Value;

use super::solve::Truth;
use crate::ensure;
use crate::harness::{Checked, Fault};

/// The library's relative error.
pub const ERROR: f64 = 1e-9;
/// What the oracle's own rounding may add to a figure, relative to it.
const ROUNDING: f64 = 1e-11;

pub fn close(found: f64, expected: f64) -> bool {
    (found - expected).abs() <= ERROR * expected.abs()
}

pub fn as_json(run: &Run) -> Value {
    serde_json::to_value(run).expect("JSON")
}

/// Adds both answers to the message of a check that fails.
pub fn showing(run: &Run, truth: &Truth, checked: Checked) -> Checked {
    checked.map_err(|fault| match fault {
        Fault::Wrong(why) => Fault::Wrong(format!("{why}\nfound: {}\nexpected: {truth:?}", as_json(run))),
        other => other,
    })
}

/// Holds a run to a truth that measures final HP.
pub fn same_run(run: &Run, truth: &Truth) -> Checked {
    let checked = same_endings(run, truth).and_then(|()| same_hp(run, truth));
    showing(run, truth, checked)
}

/// As [`same_run`], and with the figures of each hero.
pub fn same_party(run: &Run, truth: &Truth) -> Checked {
    same_run(run, truth)?;
    let is_near = |found: f64, chance: Option<f64>| chance.map_or(found == 0.0, |it| (found - it).abs() <= ERROR);
    let size = truth.distribution.keys().last().map_or(0.0, |&most| most as f64);
    showing(run, truth, same_heroes(run, truth, is_near, ERROR * size))
}

/// Holds who falls to chances that each pass `is_near`, and each hero's mean HP to within `hp_error`.
pub fn same_heroes(run: &Run, truth: &Truth, is_near: impl Fn(f64, Option<f64>) -> bool, hp_error: f64) -> Checked {
    let run = as_json(run);
    let is_right = |found: &Value, chance| found.as_f64().is_some_and(|found| is_near(found, chance));
    ensure!(is_right(&run["nobody_falls"], truth.nobody_falls), "the chance that nobody falls is wrong");
    ensure!(run["heroes"].as_array().map(Vec::len) == Some(truth.heroes.len()), "the number of heroes is wrong");
    for (place, hero) in truth.heroes.iter().enumerate() {
        let (found, mean) = (&run["heroes"][place], truth.survival.map(|survival| hero.total_hp / survival));
        ensure!(is_right(&found["falls"], hero.falls), "hero {} falls with the chance {:?}", place + 1, hero.falls);
        let is_close = match (found["mean_hp"].as_f64(), mean) {
            (Some(found), Some(mean)) => (found - mean).abs() <= hp_error,
            (found, _) => found.is_none() && run["survival"] == 0.0,
        };
        ensure!(is_close, "hero {} has a mean HP of {mean:?}", place + 1);
    }
    Ok(())
}

/// The absolute error of a step's deaths or of one value's chance. It goes by the less likely of dying and not dying.
fn slack(truth: &Truth) -> f64 {
    let finishes = truth.survival.unwrap_or(0.0) + truth.stuck.unwrap_or(0.0);
    let smaller = [finishes, truth.death.unwrap_or(0.0)].into_iter().filter(|&chance| chance > 0.0).fold(1.0, f64::min);
    ERROR * smaller
}

/// The outcome, its three chances, and the deaths in each step.
pub fn same_endings(run: &Run, truth: &Truth) -> Checked {
    ensure!(run.outcome() == truth.outcome(), "the outcome is {}, not {}", run.outcome(), truth.outcome());
    let endings = [
        ("survival", run.survival(), truth.survival),
        ("death", run.death(), truth.death),
        ("stuck", run.stuck(), truth.stuck),
    ];
    for (name, found, expected) in endings {
        let right = expected.map_or(found == 0.0, |chance| 0.0 < found && found <= 1.0 && close(found, chance));
        ensure!(right, "{name} is {found:e}, not {expected:?}");
    }
    // A death between the steps of a timeline may be counted with any of them.
    for (index, step) in run.steps().iter().enumerate() {
        let least = truth.deaths.get(&index).copied().unwrap_or(0.0);
        let most = least + truth.deaths_elsewhere.unwrap_or(0.0);
        let slack = if most == 0.0 { 0.0 } else { slack(truth) + ROUNDING * most };
        let found = step.death();
        ensure!(least - slack <= found && found <= most + slack, "step {} kills {found:e}, not {least:e}", index + 1);
    }
    Ok(())
}

fn same_hp(run: &Run, truth: &Truth) -> Checked {
    same_mean(run.mean_hp(), truth)?;
    if let Some(hp) = run.hp() {
        let is_sure = truth.death.or(truth.stuck).is_none() && truth.distribution.keys().eq([&hp]);
        ensure!(is_sure, "the HP is not sure to be {hp}");
    }
    same_distribution(&as_json(run)["distribution"], truth)
}

pub fn same_mean(found: Option<f64>, truth: &Truth) -> Checked {
    // Values of both signs may cancel, so the error goes by their size.
    let size = truth.distribution.keys().map(|value| value.abs()).max().unwrap_or(0) as f64;
    let right = match (found, truth.mean()) {
        (Some(found), Some(mean)) => (found - mean).abs() <= ERROR * size,
        (found, mean) => found == mean,
    };
    ensure!(right, "the mean is {found:?}, not {:?}", truth.mean());
    Ok(())
}

/// The chance of each value in a `distribution` that is too short to have been put in bins.
pub fn chances(distribution: &Value) -> BTreeMap<i64, f64> {
    let entry = |bin: &Value| {
        assert_eq!(bin["from"], bin["to"], "a bin of several values");
        (bin["from"].as_i64().expect("a value"), bin["chance"].as_f64().expect("a chance"))
    };
    distribution.as_array().into_iter().flatten().map(entry).collect()
}

pub fn same_distribution(distribution: &Value, truth: &Truth) -> Checked {
    let found = chances(distribution);
    for value in found.keys().chain(truth.distribution.keys()) {
        let found = found.get(value).copied().unwrap_or(0.0);
        let expected = truth.distribution.get(value);
        let right = expected.map_or(found == 0.0, |chance| (found - chance).abs() <= slack(truth) + ROUNDING * chance);
        ensure!(right, "{value} has the chance {found:e}, not {expected:?}");
    }
    Ok(())
}
