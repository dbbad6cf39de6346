//! Holds the sampler to the oracle, on the scenarios that `coverage` shows to use every key and statement.

use onehp::{Control, Run};
use serde_json::Value;

use super::compare::{as_json, same_heroes, showing};
use super::make;
use super::solve::{self, Truth};
use crate::ensure;
use crate::harness::{Checked, Fault, Rng, hold, hold_asking, load};
use crate::mend::without_slips;
use crate::sampled::{RUNS, is_likely, likely_bins};

/// A run that is cut off takes very many turns first.
fn runs_for(truth: &Truth) -> u64 {
    if truth.is_endless { 2 } else { RUNS }
}

fn likely_run(run: &Run, truth: &Truth, runs: u64) -> Checked {
    for (share, chance) in [(run.survival(), truth.survival), (run.death(), truth.death), (run.stuck(), truth.stuck)] {
        ensure!(is_likely(share, chance, runs), "{share} of the runs, not {chance:?}");
    }
    // A death between the steps of a timeline may be counted with any of them.
    for (index, step) in run.steps().iter().enumerate().filter(|_| truth.deaths_elsewhere.is_none()) {
        ensure!(is_likely(step.death(), truth.deaths.get(&index).copied(), runs), "step {} kills", index + 1);
    }
    // No hero has 30 HP, so this is over six times the standard error of a mean over the survivors.
    let hp_error = if runs == 1 { 0.0 } else { 100.0 / (run.survival() * runs as f64).sqrt() };
    same_heroes(run, truth, |share, chance| is_likely(share, chance, runs), hp_error)?;
    likely_bins(run.measured_distribution(), &Vec::from_iter(truth.distribution.clone()), runs)
}

pub fn check(scenario: &Value, amount: &str, most_runs: u64) -> Checked {
    let truth = solve::measure(scenario, amount)?;
    let runs = runs_for(&truth).min(most_runs);
    let run = load(scenario)?.measure(amount, &Control::new().runs(runs))?;
    showing(&run, &truth, likely_run(&run, &truth, runs))
}

fn with_an_amount(rng: &mut Rng, has_chance: bool) -> (Value, String) {
    let scenario = std::iter::repeat_with(|| make::any_with(rng, has_chance)).find_map(without_slips);
    let scenario = scenario.expect("there is no end");
    let amount = make::final_amount(rng, &scenario);
    (scenario, amount)
}

/// Nothing else can happen, so one run must do just what the oracle does.
#[test]
fn scenarios_without_chance() {
    hold_asking(2500, |rng| with_an_amount(rng, false), |scenario, amount| check(scenario, amount, 1));
}

#[test]
fn scenarios_with_chance() {
    hold_asking(700, |rng| with_an_amount(rng, true), |scenario, amount| check(scenario, amount, RUNS));
}

#[test]
fn the_time_of_a_fight_and_the_monsters_at_its_end() {
    hold_asking(300, make::about_the_last_fight, |scenario, amount| check(scenario, amount, RUNS));
}

/// The oracle does not say how runs stand when they die, so the two methods are held to each other.
#[test]
fn a_measure_of_all_runs_is_the_exact_one() {
    let make =
        |rng: &mut Rng| if rng.percent(50) { with_an_amount(rng, true) } else { make::about_the_last_fight(rng) };
    hold_asking(300, make, |scenario, amount| {
        if solve::run(scenario)?.is_endless {
            return Err(Fault::TooLarge);
        }
        let exact = load(scenario)?.measure_all(amount, &Control::new().exact(true))?;
        let chances: Vec<_> = exact.measured_distribution().iter().map(|bin| (bin.from, bin.chance)).collect();
        let total: f64 = chances.iter().map(|(_, chance)| chance).sum();
        ensure!((total - 1.0).abs() < 1e-9, "{total} of the runs are measured");
        likely_bins(
            load(scenario)?.measure_all(amount, &Control::new().runs(RUNS))?.measured_distribution(),
            &chances,
            RUNS,
        )
    });
}

/// Nor does it count turns or moves. Without chance these means must be equal, and otherwise near.
#[test]
fn the_tables_are_those_of_the_exact_method() {
    let tables: [(_, &[_]); 3] = [
        ("steps", &["alive", "mean_hp", "shield", "potions", "rounds", "broken_off"]),
        ("moves", &["mean"]),
        ("counters", &["mean"]),
    ];
    hold(900, make::any, |scenario| {
        let truth = solve::run(scenario)?;
        // Means over few runs are far off.
        if truth.is_endless || truth.survival.is_none_or(|survival| survival < 0.5) {
            return Ok(());
        }
        let exact = as_json(&load(scenario)?.run()?);
        let sampled = as_json(&load(scenario)?.run_with(&Control::new().runs(4 * RUNS))?);
        let tolerance = if exact["hp"].is_null() || !exact["steps"][0]["hp_lost"].is_number() { 0.1 } else { 1e-9 };
        for (table, fields) in tables {
            for (index, row) in exact[table].as_array().into_iter().flatten().enumerate() {
                for field in fields {
                    let (Some(wanted), found) = (row[field].as_f64(), &sampled[table][index][field]) else { continue };
                    let is_near = (found.as_f64().unwrap_or(0.0) - wanted).abs() <= tolerance * (1.0 + wanted);
                    ensure!(is_near, "{field} is {found} in {row}");
                }
            }
        }
        Ok(())
    });
}
