//! Holds the sampler to the oracle on plain scenarios, and its intervals to their stated rate.

use onehp::answer::Bin;
use onehp::{Control, Run, Scenario};
use serde_json::{Value, json};

use crate::ensure;
use crate::harness::{Checked, Rng, hold, load};
use crate::make::Feature::*;
use crate::make::{CHANCE, Maker, ROUTE};
use crate::play::as_listed;

pub const RUNS: u64 = 2000;

/// Whether a right sampler could well give `share` for what has this `chance`, which is `None` if it cannot happen.
/// By Bernstein's inequality it fails that less than once in 10^8 times.
pub fn is_likely(share: f64, chance: Option<f64>, runs: u64) -> bool {
    let Some(chance) = chance else { return share == 0.0 };
    let deviation = (chance * (1.0 - chance).max(0.0) / runs as f64).sqrt();
    (share - chance).abs() <= 6.2 * deviation + 13.0 / runs as f64
}

/// Holds the bins of a sample to the chance of each value. It tests the total up to each, which shows a shift best.
pub fn likely_bins(bins: &[Bin], chances: &[(i64, f64)], runs: u64) -> Checked {
    let mut share = 0.0;
    for bin in bins {
        let is_possible = chances.iter().any(|(value, _)| (bin.from..=bin.to).contains(value));
        let chance = chances.iter().filter(|&&(value, _)| value <= bin.to).map(|(_, chance)| chance).sum();
        share += bin.chance;
        ensure!(is_possible && is_likely(share, Some(chance), runs), "{share} up to {bin:?}, not {chance}");
    }
    Ok(())
}

fn check(scenario: &Value, runs: u64) -> Checked<(Run, Option<i64>)> {
    let truth = as_listed::<f64>(scenario)?;
    // This oracle does not play a fight that cannot be won.
    if load(scenario)?.run()?.outcome() != truth.outcome() {
        return Err(crate::harness::Fault::TooLarge);
    }
    let runs = if truth.stuck.is_some() { runs.min(10) } else { runs };
    let run = load(scenario)?.run_with(&Control::new().runs(runs))?;
    for (share, chance) in [(run.survival(), truth.survival), (run.death(), truth.death), (run.stuck(), truth.stuck)] {
        ensure!(is_likely(share, chance, runs), "{share} of the runs, in {truth:?}");
    }
    for (found, row) in run.steps().iter().zip(&truth.rows) {
        let is_right = is_likely(found.death(), row.death, runs) && is_likely(found.alive(), Some(row.alive), runs);
        ensure!(is_right, "{found:?}, not {row:?}");
    }
    Ok((run, truth.hp))
}

#[test]
fn a_single_run_without_chance_is_the_exact_one() {
    let make = |rng: &mut Rng| {
        let always = rng.pick(&[Fights, Timeline, Regen, Intervals]);
        Maker::new(rng, &[always], &[ROUTE]).scenario(1, 5)
    };
    hold(2000, make, |scenario| {
        let (run, hp) = check(scenario, 1)?;
        ensure!(run.mean_hp() == hp.map(|hp| hp as f64), "the HP is {:?}, not {hp:?}", run.mean_hp());
        Ok(())
    });
}

#[test]
fn plain_scenarios_with_chance() {
    let make = |rng: &mut Rng| {
        let always = [rng.pick(&[Fights, Fights, Timeline]), rng.pick(CHANCE)];
        Maker::new(rng, &always, &[ROUTE, CHANCE]).scenario(1, 3)
    };
    hold(500, make, |scenario| check(scenario, RUNS).map(drop));
}

/// Clopper and Pearson's interval covers at least 95% of the time, and Student's about that. With 2,000 seeds, the
/// bounds are three standard deviations from there.
#[test]
fn intervals_cover_the_truth_19_times_in_20() {
    const SEEDS: u64 = 2000;
    for (max_hp, most) in [(12, 0.975), (24, 0.995)] {
        let step = json!({ "hp": 10, "damage": "1d6", "hit_chance": "70%" });
        let file = json!({ "hero": { "max_hp": max_hp, "attack": "1d4" }, "step": [step] });
        let truth = as_listed::<f64>(&file).expect("a small scenario");
        let scenario = Scenario::from_json(&file.to_string()).expect("a scenario");
        let mut covered = [0; 3];
        for seed in 0..SEEDS {
            let run = scenario.run_with(&Control::new().runs(400).seed(seed)).expect("a sample");
            let intervals = run.intervals().expect("intervals");
            let figures = [
                (Some(intervals.survival), truth.survival),
                (Some(intervals.death), truth.death),
                (intervals.mean_hp, Some(truth.mean_hp)),
            ];
            for (count, (interval, truth)) in covered.iter_mut().zip(figures) {
                *count += u32::from(interval.zip(truth).is_some_and(|([low, high], it)| low <= it && it <= high));
            }
        }
        let rates = covered.map(|count| f64::from(count) / SEEDS as f64);
        assert!(rates.iter().all(|rate| (0.935..=most).contains(rate)), "{rates:?} with {max_hp} HP");
    }
}
