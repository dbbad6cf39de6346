//! Holds `min` and `max` to trying every value with the oracle.

use std::ops::RangeInclusive;

use onehp::{Control, Min, Outcome};
use serde_json::Value;

use super::compare::ERROR;
use super::{make, solve};
use crate::ensure;
use crate::harness::{Checked, Rng, hold_asking, load};

#[derive(Debug)]
pub struct Question {
    key: &'static str,
    /// Whether the key is that of a hero with a name.
    is_named: bool,
    range: RangeInclusive<i64>,
    /// `None` asks for certainty.
    pub chance: Option<f64>,
}

impl Question {
    /// Asks for a var or a key of the hero's, which it makes a plain number in `scenario`.
    pub fn about(rng: &mut Rng, scenario: &mut Value, has_target: bool) -> Self {
        let mut keys =
            vec![("max_hp", 1..=10), ("max_hp", 4..=13), ("hp", 1..=8), ("shield", 0..=6), ("defense", 0..=3)];
        let hero = make::named_hero(scenario);
        let is_named = hero.get("name").is_some();
        keys.extend(hero.get("attack").map(|_| ("attack", 0..=6)));
        keys.extend(hero.get("potions").map(|_| ("potions.count", 0..=3)));
        keys.extend(hero.get("regen").map(|_| ("regen.amount", 0..=3)));
        let reads_level = ["hero", "step"].iter().any(|table| scenario[table].to_string().contains("level"));
        let (key, range) = if reads_level && rng.percent(70) { ("level", 0..=6) } else { rng.pick(&keys) };
        let chance = has_target.then(|| rng.pick(&[0.1, 0.35, 0.6, 0.85, 0.97]));
        let question = Self { key, is_named: is_named && key != "level", range, chance };
        *scenario = question.with_value(scenario, 2);
        question
    }

    fn with_value(&self, scenario: &Value, value: i64) -> Value {
        let mut scenario = scenario.clone();
        let table = if self.key == "level" { &mut scenario["vars"] } else { make::named_hero(&mut scenario) };
        *self.key.split('.').fold(table, |table, key| &mut table[key]) = value.into();
        scenario
    }

    pub fn query(&self) -> Min {
        let key = if self.is_named { format!("{}.{}", make::NAMED, self.key) } else { self.key.into() };
        let query = Min::new(&key).range(self.range.clone());
        if let Some(chance) = self.chance { query.chance(chance) } else { query }
    }

    /// The values of the range with which the scenario `passes`.
    pub fn passing(&self, scenario: &Value, passes: impl Fn(&Value) -> Checked<bool>) -> Checked<Vec<i64>> {
        let mut passing = Vec::new();
        for value in self.range.clone() {
            if passes(&self.with_value(scenario, value))? {
                passing.push(value);
            }
        }
        Ok(passing)
    }

    /// Holds the library's answer to `query` to the values that pass.
    pub fn check(&self, scenario: &Value, query: &Min, passing: &[i64]) -> Checked {
        let least = load(scenario)?.min(query)?;
        let right = least.proved() && least.value() == passing.first().copied();
        ensure!(right, "{passing:?} pass, yet the answer is {least:?}");
        let wrongly_named = least.fails_above().iter().any(|range| passing.iter().any(|value| range.contains(value)));
        ensure!(!wrongly_named, "{passing:?} pass, yet the answer is {least:?}");
        crate::max::agrees(&load(scenario)?.max(query, &Control::new())?, passing, self.range.clone().count())
    }
}

pub fn reaches(survival: f64, target: f64) -> bool {
    survival >= target * (1.0 - ERROR) && 1.0 - survival <= (1.0 - target) * (1.0 + ERROR)
}

fn passing(scenario: &Value, question: &Question) -> Checked<Vec<i64>> {
    question.passing(scenario, |scenario| {
        let truth = solve::run(scenario)?;
        Ok(match question.chance {
            Some(target) => reaches(truth.survival.unwrap_or(0.0), target),
            None => truth.outcome() == Outcome::Survives,
        })
    })
}

pub fn check(scenario: &Value, question: &Question) -> Checked {
    question.check(scenario, &question.query(), &passing(scenario, question)?)
}

fn make(rng: &mut Rng, has_chance: bool, has_target: bool) -> (Value, Question) {
    let mut scenario = make::any_with(rng, has_chance);
    if has_target && rng.percent(60) {
        make::add_last_blow(&mut scenario);
    }
    let question = Question::about(rng, &mut scenario, has_target);
    (scenario, question)
}

#[test]
fn least_values_without_chance() {
    hold_asking(700, |rng| make(rng, false, false), check);
}

#[test]
fn least_values_that_are_certain_despite_chance() {
    hold_asking(100, |rng| make(rng, true, false), check);
}

#[test]
fn least_values_for_a_chance() {
    hold_asking(100, |rng| make(rng, true, true), check);
}

#[test]
fn the_questions_are_hard() {
    let (mut inner, mut dips) = (0, 0);
    for seed in 0..200 {
        let has_chance = seed % 8 == 0;
        let (scenario, question) = make(&mut Rng::new(seed), has_chance, has_chance);
        let Ok(passing) = passing(&scenario, &question) else { continue };
        let Some(&least) = passing.first() else { continue };
        inner += usize::from(least > *question.range.start());
        dips += usize::from(passing.len() < (least..=*question.range.end()).count());
    }
    assert!(inner >= 35 && dips >= 3, "{inner} answers lie inside their range, and {dips} have a failure above them");
}
