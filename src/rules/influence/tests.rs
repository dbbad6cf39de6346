//! Holds the analysis to the column `affects` of the table of keys, one key at a time.

use serde_json::{Value, json};

use super::*;
use crate::model::Use;

const SCOPES: [KeyScope; 3] = [KeyScope::Hero, KeyScope::Step, KeyScope::Rules];

/// A scenario in which every stat matters, with `value` for `key`.
fn scenario_with(key: Key, scope: KeyScope, value: Value) -> Scenario {
    let mut scenario = json!({
        "vars": { "x": 1 },
        "rules": { "hit_formula": "acc / (1 + eva)" },
        "hero": {
            "max_hp": 50,
            "attack": 5,
            "regen": { "amount": 1, "streak": 2 },
            "potions": { "count": 1, "heal": 5, "drink_at": 3 },
        },
        "step": [{ "hp": 10, "attack": 3 }],
    });
    if key == Key::Damage {
        scenario["step"][0] = json!({ "hit_chance": 1 });
    } else if key.used_by() == Use::Timeline {
        scenario["step"][0] =
            json!({ "damage": 3, "hit_chance": 1, "at": 0, "every": 1, "until": 9, "reduce": 0, "lasts": 1 });
    }
    let table = match scope {
        KeyScope::Hero => &mut scenario["hero"],
        KeyScope::Step => &mut scenario["step"][0],
        _ => &mut scenario["rules"],
    };
    *key.name().split('.').fold(table, |table, part| &mut table[part]) = value;
    Scenario::from_json(&scenario.to_string()).unwrap()
}

fn influence_of_x(scenario: &Scenario) -> Influence {
    Influence::of(scenario, &Parameter::Var("x".into()), &(1..=9))
}

/// What a rise of a key should do, going only by what it is said to affect.
fn declared(affects: Affects, scope: KeyScope) -> Influence {
    use Affects::*;
    use Trend::{Down, Up};
    let none = Influence::default();
    match (affects, scope) {
        (Attack | Accuracy | Formula | Force, KeyScope::Hero) | (AttackGain, _) => Influence { pace: Up, ..none },
        (Attack | Accuracy | Formula | Force | Damage, KeyScope::Step) => Influence { blows: Down, ..none },
        (Formula, KeyScope::Rules) => Influence { pace: Up, blows: Down, ..none },
        (Defense | Evasion | Dodge, KeyScope::Hero) | (DefenseGain | Reduction, _) => Influence { blows: Up, ..none },
        (Defense | Evasion | Dodge | MonsterHp | PackSize, KeyScope::Step) | (Interval, KeyScope::Hero) => {
            Influence { pace: Down, ..none }
        }
        (Interval, KeyScope::Step) => Influence { pace: Up, ..none },
        (MaxHp | Hp, _) => Influence { hp: Up, ..none },
        (Shield, _) => Influence { shield: Up, ..none },
        (Regen, _) => Influence { regen: Up, ..none },
        (PotionCount, _) => Influence { potion_count: Up, ..none },
        (PotionHeal, _) => Influence { potion_heal: Up, ..none },
        (DrinkAt, _) => Influence { drink_at: Up, ..none },
        _ => Influence::UNKNOWN,
    }
}

#[test]
fn a_var_has_the_declared_influence_of_the_key_that_reads_it() {
    for scope in SCOPES {
        for key in Key::all_in(scope).filter(|key| key.kind().is_amount() && !key.is_scripted()) {
            let scenario = scenario_with(key, scope, json!("x"));
            assert_eq!(influence_of_x(&scenario), declared(key.affects(), scope), "{key:?} in {scope:?}");
        }
    }
}

#[test]
fn a_hero_key_has_its_declared_influence() {
    let scenario = scenario_with(Key::Shield, KeyScope::Hero, json!(0));
    for key in Key::all_in(KeyScope::Hero) {
        let expected =
            if key.kind().reads_stats() { Influence::UNKNOWN } else { declared(key.affects(), KeyScope::Hero) };
        assert_eq!(Influence::of_gain(&scenario, key), expected, "{key:?}");
    }
}

#[test]
fn an_unknown_key_makes_everything_unknown_though_it_does_not_move() {
    for scope in SCOPES {
        for key in Key::all_in(scope).filter(|key| key.kind().is_amount() && !key.is_scripted()) {
            let scenario = scenario_with(key, scope, json!(1));
            assert_eq!(influence_of_x(&scenario), Influence::default(), "{key:?} in {scope:?}");
            assert_eq!(key.as_unknown(|| influence_of_x(&scenario)), Influence::UNKNOWN, "{key:?} in {scope:?}");
        }
    }
}

#[test]
fn an_unknown_key_costs_nothing_where_it_is_not_used() {
    let scenario = scenario_with(Key::Heal, KeyScope::Step, json!("x"));
    assert_eq!(Key::Wait.as_unknown(|| influence_of_x(&scenario)), influence_of_x(&scenario));
}

#[test]
fn each_declared_influence_is_understood_wherever_its_key_may_stand() {
    for scope in SCOPES {
        for key in Key::all_in(scope).filter(|key| key.affects() != Affects::Unknown) {
            assert!(is_understood(key.affects(), scope), "{key:?} in {scope:?}");
        }
    }
}
