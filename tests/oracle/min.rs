//! Holds `min` to a plain scan with the oracle.

use std::ops::RangeInclusive;

use onehp::answer::Answer;
use onehp::{Control, ErrorKind, Least, Min, Naming, Outcome};
use serde_json::{Value, json};

use crate::harness::{Checked, Rng, hold_asking, load, stop_after};
use crate::make::Feature::{self, *};
use crate::make::{CHANCE, Maker, ROUTE};
use crate::play::as_listed;
use crate::{ensure, orders};

/// How far the oracle scans when the question has no range.
const SCANNED: i64 = 45;
/// Calls of its stop after which a search that might never end is ended.
const PATIENCE: u32 = 150;

#[derive(Debug)]
pub struct Question {
    pub key: &'static str,
    pub range: Option<RangeInclusive<i64>>,
    pub chance: Option<f64>,
    pub any_order: bool,
}

impl Question {
    /// Whether the scenario survives well enough with that value.
    pub fn passes(&self, scenario: &Value, value: i64) -> Checked<bool> {
        let mut scenario = scenario.clone();
        let table = if self.key == "level" { "vars" } else { "hero" };
        *self.key.split('.').fold(&mut scenario[table], |table, key| &mut table[key]) = value.into();
        if self.any_order {
            return Ok(orders::best(&scenario)?.is_some());
        }
        let Some(target) = self.chance else { return Ok(as_listed::<()>(&scenario)?.outcome() == Outcome::Survives) };
        let ending = as_listed::<f64>(&scenario)?;
        let failure = ending.death.unwrap_or(0.0) + ending.stuck.unwrap_or(0.0);
        Ok(ending.survival.unwrap_or(0.0) >= target * (1.0 - 1e-9) && failure <= (1.0 - target) * (1.0 + 1e-9))
    }

    pub fn query(&self) -> Min {
        let mut query = Min::new(self.key).any_order(self.any_order);
        if let Some(chance) = self.chance {
            query = query.chance(chance);
        }
        if let Some(range) = self.range.clone() {
            query = query.range(range);
        }
        query
    }

    pub fn values(&self) -> RangeInclusive<i64> {
        self.range.clone().unwrap_or(i64::from(["hp", "max_hp"].contains(&self.key))..=SCANNED)
    }

    fn scan(&self, scenario: &Value) -> Checked<Option<i64>> {
        for value in self.values() {
            if self.passes(scenario, value)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}

/// How far the text says that every value above the answer was tried.
fn checked_to(least: &Least) -> Option<i64> {
    let text = least.to_text(Naming::default());
    let (_, rest) = text.split_once(" up to ")?;
    rest.split([' ', ')']).next()?.parse().ok()
}

fn check(scenario: &Value, question: &Question) -> Checked {
    let first = question.scan(scenario)?;
    let ends = question.range.is_some() || first.is_some();
    let least =
        load(scenario)?.min_with(&question.query(), &if ends { Control::new() } else { stop_after(PATIENCE) })?;
    let found = least.value();
    if ends {
        ensure!(least.proved() && found == first, "the least is {first:?}, not {least:?}");
    } else if least.proved() {
        let beyond = [50, 60, 80, 100, 150, 400].into_iter().filter(|&value| found.is_none_or(|found| value < found));
        for value in beyond.chain(found.map(|found| found - 1)) {
            ensure!(!question.passes(scenario, value)?, "{value} survives, yet the answer is {least:?}");
        }
    }
    if let Some(value) = found {
        ensure!(question.passes(scenario, value)?, "the answer fails: {least:?}");
    }
    if let Some(found) = found
        && least.proved()
        && let Some(checked_to) = checked_to(&least)
    {
        for value in (found + 1..=checked_to.min(found + 40)).step_by(3) {
            let is_named = least.fails_above().iter().any(|range| range.contains(&value));
            ensure!(is_named || question.passes(scenario, value)?, "{value} fails, yet the answer is {least:?}");
        }
    }
    for range in least.fails_above() {
        ensure!(found.is_some_and(|found| found < *range.start()) && !range.is_empty(), "{least:?}");
        for value in range.clone().take(12).chain([*range.end().min(&(range.start() + 400))]) {
            ensure!(!question.passes(scenario, value)?, "{value} survives, yet the answer is {least:?}");
        }
    }
    Ok(())
}

/// A scenario in which a key matters and holds no dice, and a question about that key.
pub fn make(rng: &mut Rng, always: &[Feature], maybe: &[&[Feature]], most_steps: i64) -> (Value, Question) {
    let (key, needs) = rng.pick::<(_, &[Feature])>(&[
        ("max_hp", &[]),
        ("max_hp", &[Potions]),
        ("max_hp", &[Percents]),
        ("hp", &[]),
        ("attack", &[Fights]),
        ("attack", &[Fights, Formulas]),
        ("defense", &[Gems]),
        ("accuracy", &[Fights, Formulas]),
        ("evasion", &[Formulas]),
        ("shield", &[]),
        ("regen.amount", &[Regen]),
        ("potions.count", &[Potions]),
        ("level", &[Vars]),
        ("level", &[Vars]),
        ("level", &[Derived]),
        ("level", &[Derived, Potions]),
        ("level", &[Derived, Items, Times]),
        ("defense", &[Negative, Formulas, Gems]),
        ("accuracy", &[Negative, Fights, Formulas]),
    ]);
    let mut maybe = maybe.concat();
    maybe.retain(|&feature| key != "max_hp" || feature != Unlimited);
    let mut scenario = Maker::new(rng, &[always, needs].concat(), &[&maybe]).scenario(2, most_steps);
    if scenario["hero"][key].is_string() {
        scenario["hero"][key] = 2.into();
    }
    let may_be_negative =
        scenario["rules"]["negative_stats"] == true && ["defense", "accuracy", "evasion"].contains(&key);
    let start = rng.pick(if may_be_negative { &[-6, -2, 0] } else { &[0, 0, 1, 3, 10] });
    let range = rng.percent(50).then(|| start..=start + rng.int(0, 35));
    (scenario, Question { key, range, chance: None, any_order: false })
}

pub fn without_chance(rng: &mut Rng) -> (Value, Question) {
    make(rng, &[], &[ROUTE, &[Timeline]], 5)
}

/// Potions and regeneration that a blow resets, with which more of anything can kill.
pub fn with_thresholds(rng: &mut Rng) -> (Value, Question) {
    let always = [rng.pick(&[Potions, Regen]), Times];
    let (mut scenario, question) = make(rng, &always, &[&[Potions, Regen, Shields, Hits, Timeline, Fights]], 5);
    if let Some(regen) = scenario["hero"].get_mut("regen") {
        regen["reset_on_hit"] = true.into();
    }
    (scenario, question)
}

pub fn with_chance(rng: &mut Rng) -> (Value, Question) {
    let always = [rng.pick(CHANCE)];
    make(rng, &always, &[ROUTE, &[Rolls, Misses, Timeline]], 3)
}

/// Chance with potions or regeneration, where ranges of values are ruled out by bounds.
pub fn with_chance_and_thresholds(rng: &mut Rng) -> (Value, Question) {
    let always = [rng.pick(&[Potions, Regen]), rng.pick(&[Rolls, Misses, Crits]), Times];
    let (scenario, question) = make(rng, &always, &[&[Potions, Regen, Fights, Packs, Intervals, Timeline, Growth]], 3);
    (scenario, Question { chance: Some(rng.pick(&[0.05, 0.5, 0.9, 0.999])), ..question })
}

/// More attack shortens fights in which regeneration may heal more than the monster hurts.
pub fn with_regeneration_in_fights(rng: &mut Rng) -> (Value, Question) {
    let mut hero =
        json!({ "max_hp": rng.int(8, 30), "attack": rng.int(1, 20), "interval": rng.pick(&[1.0, 0.7, 1.5]) });
    hero["crit_chance"] = rng.pick(&["0%", "30%"]).into();
    hero["regen"] =
        json!({ "amount": rng.int(1, 6), "every": rng.pick(&[1.0, 2.0, 2.5]), "reset_on_hit": rng.percent(20) });
    if rng.percent(25) {
        hero["potions"] = json!({ "count": 1, "heal": 6, "drink_at": 5 });
    }
    let mut steps = Vec::new();
    for _ in 0..rng.int(1, 3) {
        let fight =
            json!({ "hp": rng.int(5, 40), "damage": rng.int(1, 7), "count": rng.int(1, 2), "first": rng.percent(30) });
        steps.push(if rng.percent(75) {
            fight
        } else {
            json!({ "damage": rng.int(3, 12), "wait": rng.pick(&[0.0, 0.5]) })
        });
    }
    let chance = rng.pick(&[None, Some(0.5), Some(0.9)]);
    (json!({ "hero": hero, "step": steps }), Question { key: "attack", range: Some(2..=45), chance, any_order: false })
}

#[test]
fn least_values_without_chance() {
    hold_asking(700, without_chance, check);
}

#[test]
fn least_values_where_more_can_hurt() {
    hold_asking(600, with_thresholds, check);
}

#[test]
fn least_values_that_are_certain_despite_chance() {
    hold_asking(200, with_chance, check);
}

#[test]
fn least_values_for_a_chance() {
    let make = |rng: &mut Rng| {
        let (scenario, question) = with_chance(rng);
        (scenario, Question { chance: Some(rng.pick(&[0.05, 0.25, 0.5, 0.75, 0.95, 0.999])), ..question })
    };
    hold_asking(150, make, check);
}

#[test]
fn least_values_for_a_chance_where_more_can_hurt() {
    hold_asking(150, with_chance_and_thresholds, check);
}

#[test]
fn least_attacks_with_regeneration() {
    hold_asking(300, with_regeneration_in_fights, check);
}

#[test]
fn least_values_in_any_order() {
    let make = |rng: &mut Rng| {
        let (scenario, question) = make(rng, &[], &[ROUTE, &[After, Optional]], 4);
        (scenario, Question { any_order: true, ..question })
    };
    hold_asking(200, make, check);
}

#[test]
fn higher_values_that_fail_are_named() {
    let hero = json!({ "max_hp": 20, "potions": { "count": 1, "heal": 10, "drink_at": 5 } });
    let scenario = load(&json!({ "hero": hero, "step": [{ "damage": 7, "times": 2 }] })).expect("a scenario");
    let least = scenario.min(&Min::new("max_hp")).expect("an answer");
    assert_eq!((least.value(), least.proved(), least.fails_above()), (Some(8), true, &[13..=14][..]));
}

#[test]
fn a_value_past_the_limit_proves_nothing_of_those_above_it() {
    let step = json!({ "damage": "if(x == 3, 2 * 1000000000000000000, 20 - x)" });
    let scenario = load(&json!({ "vars": { "x": 0 }, "hero": { "max_hp": 10 }, "step": [step] })).expect("a scenario");
    assert_eq!(scenario.min(&Min::new("x")).expect_err("x = 3 is refused").kind(), ErrorKind::Limit);
    assert_eq!(scenario.min(&Min::new("x").range(4..=20)).expect("an answer").value(), Some(11));
}

#[test]
fn the_questions_are_hard() {
    let (mut inner, mut none, mut dips) = (0, 0, 0);
    for seed in 0..400 {
        let (scenario, question) = [without_chance, with_thresholds][seed as usize % 2](&mut Rng::new(seed));
        let passes: Vec<_> = question.values().map(|value| question.passes(&scenario, value).expect("small")).collect();
        inner += usize::from(!passes[0] && passes.contains(&true));
        none += usize::from(!passes.contains(&true));
        dips += usize::from(passes.windows(2).any(|pair| pair == [true, false]));
    }
    assert!(inner >= 60 && none >= 20 && dips >= 10, "{inner} {none} {dips}");
}
