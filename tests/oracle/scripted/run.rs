//! Holds `run` to the oracle.

use onehp::{Run, Scenario};
use serde_json::{Value, json};

use super::compare::{as_json, chances, same_party, same_run};
use super::make::{self, Style};
use super::solve::{self, Truth};
use crate::harness::{Checked, Rng, hold, hold_asking, load};
use crate::make::Feature;
use crate::sheet::steps;

pub fn check(scenario: &Value) -> Checked {
    let truth = solve::run(scenario)?;
    same_party(&load(scenario)?.run()?, &truth)
}

pub fn check_toml(scenario: &Value) -> Checked {
    let truth = solve::run(scenario)?;
    same_party(&Scenario::from_toml(&load(scenario)?.to_toml())?.run()?, &truth)
}

fn scripted(has_chance: bool, is_timeline: bool) -> impl Fn(&mut Rng) -> Value {
    move |rng| make::scripted(rng, Style { has_chance, is_timeline, ..Style::default() })
}

#[test]
fn routes_without_chance() {
    hold(3000, scripted(false, false), check);
}

#[test]
fn routes_with_chance() {
    hold(250, scripted(true, false), check);
}

#[test]
fn timelines_without_chance() {
    hold(1000, scripted(false, true), check);
}

#[test]
fn timelines_with_chance() {
    hold(400, scripted(true, true), check);
}

#[test]
fn one_script_among_plain_steps_without_chance() {
    hold(2000, |rng| make::mostly_plain(rng, false), check);
}

#[test]
fn one_script_among_plain_steps_with_chance() {
    hold(300, |rng| make::mostly_plain(rng, true), check);
}

#[test]
fn a_scenario_reads_back_from_its_toml() {
    hold(300, make::any, check_toml);
}

/// A key that changes nothing, and whether the hero or each monster gets it.
#[derive(Debug)]
struct Idle {
    key: &'static str,
    value: Value,
    is_the_heros: bool,
}

fn idle(rng: &mut Rng) -> Idle {
    let script = rng.pick(&["hero.hp += 0", "hit 0", "each { monster.next += 0 }", "if hero.hp < 0 { end }"]);
    let (key, value) = match rng.pick(&["move", "on_start", "on_turn", "on_hurt", "on_hit", "on_death", "on_second"]) {
        "move" => ("move", json!([{ "do": "attack" }])),
        trigger => (trigger, script.into()),
    };
    Idle { key, value, is_the_heros: rng.percent(50) }
}

/// The figures of a run, as a truth to hold `other` to. The library may trim a rare death or value to 0,
/// so what only `other` shows counts as possible, with the least chance that there is.
fn as_truth(run: &Run, other: &Run) -> Truth {
    let possible = |chance: f64| (chance > 0.0).then_some(chance);
    let mut distribution = chances(&as_json(run)["distribution"]);
    for value in chances(&as_json(other)["distribution"]).into_keys() {
        distribution.entry(value).or_insert(f64::MIN_POSITIVE);
    }
    Truth {
        survival: possible(run.survival()),
        death: possible(run.death()),
        stuck: possible(run.stuck()),
        deaths: run.steps().iter().map(|step| step.death().max(f64::MIN_POSITIVE)).enumerate().collect(),
        distribution,
        ..Truth::default()
    }
}

#[test]
fn a_script_that_changes_nothing_changes_no_answer() {
    let make = |rng: &mut Rng| {
        let has_chance = rng.percent(60);
        (make::plain(rng, &[Feature::Fights], has_chance), idle(rng))
    };
    hold_asking(400, make, |scenario, idle| {
        let plain = load(scenario)?.run()?;
        if plain.stuck() > 0.0 {
            // Only without a script is a hero who can do no damage stuck before the fight.
            return Ok(());
        }
        let mut scripted = scenario.clone();
        if idle.is_the_heros {
            scripted["hero"][idle.key] = idle.value.clone();
        }
        for (index, step) in steps(scenario).iter().enumerate() {
            if !idle.is_the_heros && step.get("hp").is_some() {
                scripted["step"][index][idle.key] = idle.value.clone();
            }
        }
        let scripted = load(&scripted)?.run()?;
        same_run(&scripted, &as_truth(&plain, &scripted))
    });
}
