//! Holds each question to the oracle on parties, and on lone heroes with groups and their statements.

use onehp::{Control, Scenario};
use serde_json::Value;

use super::compare::{as_json, same_distribution, same_endings, showing};
use super::make::{self, Style, final_tally, with_groups};
use super::min::Question;
use super::solve::{self, Truth};
use super::{best, measure, min, plan, run, sampled};
use crate::ensure;
use crate::harness::{Checked, Rng, hold, hold_asking, load};
use crate::mend::without_slips;
use crate::sampled::{RUNS, likely_bins};

/// Half of them have no chance.
pub fn any(rng: &mut Rng) -> Value {
    let has_chance = rng.percent(50);
    with_groups(rng, has_chance)
}

fn with_a_tally(rng: &mut Rng, make: impl Fn(&mut Rng) -> Value) -> (Value, String) {
    // A scenario that loses one of these keys may come to have chance, or a counter of that name.
    let key_counts =
        |scenario: &Value| ["\"target\"", "\"initiative\""].map(|key| scenario.to_string().matches(key).count());
    let mended = |made: Value| without_slips(made.clone()).filter(|mended| key_counts(mended) == key_counts(&made));
    let scenario = std::iter::repeat_with(|| make(rng)).find_map(mended).expect("there is no end");
    let amount = final_tally(rng, &scenario);
    (scenario, amount)
}

#[test]
fn runs_without_chance() {
    hold(1500, |rng| with_groups(rng, false), run::check);
}

#[test]
fn runs_with_chance() {
    hold(200, |rng| with_groups(rng, true), run::check);
}

#[test]
fn a_party_reads_back_from_its_toml() {
    hold(150, any, run::check_toml);
}

#[test]
fn tallies_of_the_survivors() {
    hold_asking(250, |rng| with_a_tally(rng, any), |scenario, amount| measure::check(scenario, amount));
}

fn check_all(scenario: &Value, amount: &str, runs: u64) -> Checked {
    let truth = solve::measure_all(scenario, amount)?;
    let loaded = load(scenario)?;
    let ask = |control: Control| loaded.measure_all(amount, &control);
    let exact = ask(Control::new().exact(true));
    if truth.is_endless {
        ensure!(exact.is_err(), "runs without an end are measured");
        return Ok(());
    }
    let run = exact?;
    let same = |truth: &Truth| same_distribution(&as_json(&run)["measure"]["distribution"], truth);
    showing(&run, &truth, same_endings(&run, &truth).and_then(|()| same(&truth)))?;
    likely_bins(ask(Control::new().runs(runs))?.measured_distribution(), &Vec::from_iter(truth.distribution), runs)
}

#[test]
fn tallies_of_all_runs_without_chance() {
    let make = |rng: &mut Rng| with_a_tally(rng, |rng| with_groups(rng, false));
    hold_asking(1000, make, |scenario, amount| check_all(scenario, amount, 1));
}

#[test]
fn tallies_of_all_runs_with_chance() {
    let make = |rng: &mut Rng| with_a_tally(rng, |rng| with_groups(rng, true));
    hold_asking(100, make, |scenario, amount| check_all(scenario, amount, RUNS));
}

#[test]
fn single_sampled_runs_without_chance() {
    let make = |rng: &mut Rng| with_a_tally(rng, |rng| with_groups(rng, false));
    hold_asking(500, make, |scenario, amount| sampled::check(scenario, amount, 1));
}

#[test]
fn samples_with_chance() {
    let make = |rng: &mut Rng| with_a_tally(rng, |rng| with_groups(rng, true));
    hold_asking(150, make, |scenario, amount| sampled::check(scenario, amount, RUNS));
}

fn with_choices(rng: &mut Rng) -> Value {
    let (has_chance, is_party) = (rng.percent(30), rng.percent(55));
    let style = Style { has_chance, is_party, has_groups: true, has_choices: true, is_timeline: false };
    let mut scenario = make::scripted(rng, style);
    if rng.percent(60) {
        make::add_last_blow(&mut scenario);
    }
    scenario
}

#[test]
fn the_highest_chance_of_survival() {
    hold(100, with_choices, |scenario| best::check(scenario, None));
    hold(20, with_choices, |scenario| best::check_search(scenario, None));
}

#[test]
fn the_highest_mean_of_a_tally() {
    hold_asking(100, |rng| with_a_tally(rng, with_choices), |scenario, amount| best::check(scenario, Some(amount)));
}

#[test]
fn least_values_of_a_named_hero() {
    let make = |rng: &mut Rng| {
        let has_chance = rng.percent(20);
        let (mut scenario, has_target) = (with_groups(rng, has_chance), has_chance && rng.percent(60));
        let question = Question::about(rng, &mut scenario, has_target);
        (scenario, question)
    };
    hold_asking(150, make, min::check);
}

#[test]
fn plans_of_a_lone_hero() {
    let style = Style { has_groups: true, ..Style::default() };
    hold(500, |rng| plan::without(make::scripted(rng, style), "while"), plan::check);
}

#[test]
fn a_party_gets_no_plan() {
    let text = r#"{ "hero": [{ "max_hp": 5, "count": 2 }], "step": [{ "damage": 1 }] }"#;
    assert!(Scenario::from_json(text).expect("a scenario").plan().is_err());
}
