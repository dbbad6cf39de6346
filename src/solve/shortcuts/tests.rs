//! Holds `min` and `plan` to the same searches without any shortcut.
//!
//! Every scenario has `max_hp`, so making that key unknown switches all shortcuts off.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::control::{Control, Progress};
use crate::limits;
use crate::model::{Key, Scenario};
use crate::solve::min::{Min, min};
use crate::solve::plan::{Goal, plan};

fn without_shortcuts<T>(search: impl FnOnce() -> T) -> T {
    Key::MaxHp.as_unknown(search)
}

fn load(scenario: &Value) -> Scenario {
    Scenario::from_json(&scenario.to_string()).unwrap()
}

/// A table with the keys of one of `bases`, and of up to two of `extras`.
fn table(bases: impl Strategy<Value = Value>, extras: Vec<Value>) -> impl Strategy<Value = Value> {
    (bases, prop::collection::vec(select(extras), 0..=2)).prop_map(|(mut table, extras)| {
        for (key, value) in extras.iter().flat_map(|extra| extra.as_object().unwrap()) {
            table[key] = value.clone();
        }
        table
    })
}

fn hero() -> impl Strategy<Value = Value> {
    let extras = vec![
        json!({ "hp": 9 }),
        json!({ "shield": 4 }),
        json!({ "attack": "2 + level" }),
        json!({ "regen": { "amount": 1 } }),
        json!({ "regen": { "amount": 2, "every": 2, "reset_on_hit": true } }),
        json!({ "potions": { "count": 1, "heal": 8, "drink_at": 5 } }),
    ];
    let capped = (10..40, 2..6).prop_map(|(max_hp, attack)| json!({ "max_hp": max_hp, "attack": attack }));
    let unlimited = Just(json!({ "max_hp": "unlimited", "hp": 15, "attack": 3 }));
    table(prop_oneof![5 => capped, 1 => unlimited], extras)
}

fn step() -> impl Strategy<Value = Value> {
    let bases = prop_oneof![
        3 => (0..14).prop_map(|damage| json!({ "damage": damage })),
        3 => (1..14).prop_map(|heal| json!({ "heal": heal })),
        3 => (1..12, 1..5, 0..3).prop_map(|(hp, attack, defense)| json!({ "hp": hp, "attack": attack, "defense": defense })),
        3 => select(vec![
            json!({}),
            json!({ "damage": "max(0, 9 - level)" }),
            json!({ "damage": "level" }),
            json!({ "attack": 2, "attack_formula": "atk + def" }),
        ]),
    ];
    let extras = vec![
        json!({ "heal": 5 }),
        json!({ "gain_attack": 2 }),
        json!({ "gain_defense": 1 }),
        json!({ "gain_attack": -1 }),
        json!({ "gain_defense": -2 }),
        json!({ "gain_max_hp": 4 }),
        json!({ "gain_shield": 3 }),
        json!({ "gain_potions": 1 }),
        json!({ "wait": 3 }),
        json!({ "times": 2 }),
        json!({ "optional": true }),
        json!({ "optional": true, "takes": "key" }),
        json!({ "takes": "key" }),
        json!({ "gives": "key" }),
        json!({ "after": "1" }),
    ];
    table(bases, extras)
}

fn route(most_steps: usize) -> impl Strategy<Value = Scenario> {
    (hero(), prop::collection::vec(step(), 1..=most_steps)).prop_map(|(hero, mut steps)| {
        steps[0].as_object_mut().unwrap().remove("after");
        if hero.get("potions").is_none() {
            steps.iter_mut().for_each(|step| step["gain_potions"] = json!(0));
        }
        load(&json!({ "vars": { "level": 1 }, "hero": hero, "step": steps }))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn plan_ends_with_the_same_hp(route in route(6)) {
        let search = || plan(&route, Goal::Best, &Control::new()).unwrap();
        let quick = search();
        let plain = without_shortcuts(search);
        prop_assert!(quick.proved() && plain.proved());
        prop_assert_eq!(quick.hp(), plain.hp(), "{}", route.to_toml());
    }

    #[test]
    fn min_finds_the_same_value(
        route in route(4),
        key in select(vec!["max_hp", "hp", "attack", "defense", "shield", "regen.amount", "level"]),
        any_order in any::<bool>(),
    ) {
        let query = Min::new(key).range(1..=30).any_order(any_order);
        let search = || min(&route, &query, &Control::new()).unwrap();
        let quick = search();
        let plain = without_shortcuts(search);
        prop_assert!(quick.proved && plain.proved);
        prop_assert_eq!(quick.value, plain.value, "{}", route.to_toml());
    }
}

/// All the progress that `search` reports.
fn progress_of(search: impl FnOnce(&Control)) -> Vec<Progress> {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let sink = reports.clone();
    search(&Control::new().on_progress(move |progress| sink.lock().unwrap().push(progress)));
    reports.lock().unwrap().clone()
}

#[test]
fn without_shortcuts_min_tries_every_value() {
    let cases = [
        ("max_hp", json!({ "damage": 50 })),
        ("hp", json!({ "damage": 50 })),
        ("shield", json!({ "damage": 90 })),
        ("attack", json!({ "damage": 50 })),
        ("defense", json!({ "takes": "key" })),
    ];
    for (key, step) in cases {
        let route = load(&json!({ "hero": { "max_hp": 10 }, "step": [step] }));
        let tries_every_value = || {
            let reports = progress_of(|control| {
                let least = min(&route, &Min::new(key).range(1..=40), control).unwrap();
                assert_eq!((least.value, least.proved), (None, true), "{key}");
            });
            (1..=40).all(|value| reports.contains(&Progress::Min { value }))
        };
        assert!(!tries_every_value(), "{key}");
        assert!(without_shortcuts(tries_every_value), "{key}");
    }
}

#[test]
fn without_shortcuts_plan_searches_and_has_no_bound() {
    let sortable = json!([{ "damage": 3 }, { "heal": 2 }]);
    let chain = json!([{ "damage": 3 }, { "heal": 2, "after": "1" }]);
    let too_strong = json!([{ "damage": 30, "gain_attack": 1 }, { "heal": 2 }]);
    let too_few_keys = json!([{ "takes": "key" }, { "heal": 2 }]);
    for steps in [sortable, chain, too_strong, too_few_keys] {
        let route = load(&json!({ "hero": { "max_hp": 10 }, "step": steps }));
        let first_report = || {
            let reports = progress_of(|control| assert!(plan(&route, Goal::Best, control).unwrap().proved()));
            reports.first().copied()
        };
        assert_eq!(first_report(), None, "{steps}");
        let first = without_shortcuts(first_report);
        assert!(matches!(first, Some(Progress::Plan { bound: limits::AMOUNT, .. })), "{steps}: {first:?}");
    }
}
