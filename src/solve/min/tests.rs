//! Holds each way of settling many values at once to plain runs at all of them.

use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::plateau::same_as_listed;
use super::range_bound::{Claim, least_chance};
use super::relaxation::Relaxation;
use crate::control::Control;
use crate::model::{Parameter, Scenario};
use crate::solve::result::{Detail, RunResult};
use crate::solve::run::RunQuery;
use crate::solve::shortcuts::MinShortcuts;
use crate::solve::target::TOLERANCE;

/// Deep enough that a bound for one value is all but exact.
const CUT: f64 = 1e-15;

/// The keys of `base`, and of up to `most` of `extras`.
fn table(base: impl Strategy<Value = Value>, extras: Vec<Value>, most: usize) -> impl Strategy<Value = Value> {
    (base, prop::collection::vec(select(extras), 0..=most)).prop_map(|(mut table, extras)| {
        for (key, value) in extras.iter().flat_map(|extra| extra.as_object().unwrap()) {
            table[key] = value.clone();
        }
        table
    })
}

fn hero() -> impl Strategy<Value = Value> {
    let extras = vec![
        json!({ "potions": { "count": 1, "heal": 14, "drink_at": "40%" } }),
        json!({ "potions": { "count": 2, "heal": "d6 + level", "drink_at": 9 } }),
        json!({ "potions": { "count": 2, "heal": "25%", "drink_at": "20 - level" } }),
        json!({ "potions": { "count": 1, "heal": "100%", "drink_at": 12 } }),
        json!({ "regen": { "amount": "10%", "every": 1.5 } }),
        json!({ "regen": { "amount": 5, "every": 2, "reset_on_hit": true } }),
        json!({ "regen": { "amount": "level", "streak": 2, "bonus": 3, "delay": 1 } }),
        json!({ "attack": "d4 + level" }),
        json!({ "crit_chance": "30%" }),
        json!({ "hit_chance": "60% + level * 3%" }),
        json!({ "dodge_chance": "level * 4%" }),
        json!({ "hits": 2 }),
        json!({ "interval": 1.5 }),
        json!({ "shield": 6 }),
        json!({ "hp": 18 }),
    ];
    table((20..40).prop_map(|max_hp| json!({ "max_hp": max_hp, "attack": 6 })), extras, 4)
}

fn step() -> impl Strategy<Value = Value> {
    let bases = vec![
        json!({ "attack": "6..14" }),
        json!({ "attack": "d8", "hits": 2 }),
        json!({ "damage": 9 }),
        json!({ "damage": 4, "times": 6 }),
        json!({ "hp": 30, "attack": 3, "count": 2 }),
        json!({ "damage": "30% * max_hp + d3" }),
        json!({ "damage": "2d6 - level" }),
        json!({ "hp": 17, "attack": "3..7" }),
        json!({ "hp": "8..12", "attack": 5, "count": 2, "first": "50%" }),
        json!({ "hp": "10 + level", "attack": "d6", "count": "d2", "interval": 0.7, "defense": 3 }),
    ];
    let extras = vec![
        json!({ "heal": "d6" }),
        json!({ "heal": "2 * level" }),
        json!({ "crit_chance": "25%" }),
        json!({ "hit_chance": "70%" }),
        json!({ "interrupts": false }),
        json!({ "gain_max_hp": "level" }),
        json!({ "gain_attack": 2 }),
        json!({ "gain_shield": 3 }),
        json!({ "wait": 2.5 }),
        json!({ "times": 2 }),
    ];
    table(select(bases), extras, 3)
}

/// A scenario at each value of a short range.
#[derive(Debug)]
struct Case {
    text: String,
    key: &'static str,
    values: RangeInclusive<i64>,
}

impl Case {
    fn scenarios(&self) -> (Parameter, Vec<Scenario>) {
        let given = Scenario::from_json(&self.text).unwrap();
        let parameter = given.parameter(self.key).unwrap();
        let all = self.values.clone().map(|value| given.with_parameter(&parameter, value).unwrap()).collect();
        (parameter, all)
    }
}

/// `keys` have the lowest value that suits each.
fn case(hero: impl Strategy<Value = Value>, keys: &'static [(&str, i64)]) -> impl Strategy<Value = Case> {
    let parts = (hero, prop::collection::vec(step(), 1..=4), select(keys), 0..6i64, 0..5i64);
    parts.prop_map(|(hero, steps, (key, lowest), offset, width)| Case {
        text: json!({ "vars": { "level": 2 }, "hero": hero, "step": steps }).to_string(),
        key,
        values: lowest + offset..=lowest + offset + width,
    })
}

const ANY_KEY: &[(&str, i64)] =
    &[("max_hp", 20), ("hp", 12), ("attack", 2), ("defense", 0), ("shield", 0), ("level", 0)];

fn regenerating_hero() -> impl Strategy<Value = Value> {
    (hero(), 1..9i64, select(vec![1.0, 1.3, 2.0, 4.0])).prop_map(|(mut hero, amount, every)| {
        hero["regen"]["amount"] = amount.into();
        hero["regen"]["every"] = every.into();
        hero
    })
}

fn exact(scenario: &Scenario) -> RunResult {
    RunQuery::listed(scenario, Detail::default()).exact(&Control::new()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2 * ProptestConfig::default().cases,
        max_global_rejects: u32::MAX,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_value_is_outside_the_bounds_of_its_range(case in case(hero(), ANY_KEY)) {
        let (parameter, all) = case.scenarios();
        prop_assume!(MinShortcuts::of(&all[0], &parameter, &case.values).unwrap().ends_of_a_range_bound_it());
        let ends = [&all[0], &all[all.len() - 1]];
        let least = |claim| least_chance(claim, ends, CUT, |_, _| false, &Control::new()).unwrap();
        let failure = least(Claim::AllFail);
        let survival = least(Claim::AllSurvive);
        for run in all.iter().map(exact) {
            prop_assert!(failure <= run.failure() && survival <= run.survival, "{failure} {survival}");
        }
        let is_all_followed = all.len() == 1 && !case.text.contains("shield") && case.key != "shield";
        prop_assert!(!is_all_followed || failure + survival > 1.0 - 1e-7, "{failure} {survival}");
    }

    #[test]
    fn no_lower_value_does_better_than_a_relaxation(
        case in case(regenerating_hero(), &[("attack", 2), ("attack", 6), ("level", 0), ("max_hp", 20)]),
    ) {
        let (parameter, all) = case.scenarios();
        let relaxation = Relaxation::allowed_by(&MinShortcuts::of(&all[0], &parameter, &case.values).unwrap());
        prop_assume!(relaxation.is_some());
        let relaxed = exact(&relaxation.unwrap().apply(&all[all.len() - 1], &Control::new()).unwrap());
        for run in all.iter().map(exact) {
            prop_assert!(relaxed.failure() <= run.failure() * (1.0 + TOLERANCE));
        }
    }

    #[test]
    fn all_values_of_a_plateau_fare_alike(
        case in case(table(hero(), vec![json!({ "crit_chance": "30%", "crit_damage": "150%" })], 2), &[("attack", 4), ("attack", 10)]),
    ) {
        let (_, all) = case.scenarios();
        prop_assume!(all.len() > 1 && same_as_listed(&all[0], &all[all.len() - 1], &Control::new()).unwrap());
        let first = exact(&all[0]);
        for run in all.iter().map(exact) {
            prop_assert!((run.failure() - first.failure()).abs() <= TOLERANCE * first.failure());
        }
    }
}
