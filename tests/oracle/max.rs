//! Holds `max` to trying every value with the oracle.

use onehp::{Control, Greatest};
use serde_json::{Value, json};

use crate::ensure;
use crate::harness::{Checked, Rng, hold_asking, load, stop_after};
use crate::make::Feature::*;
use crate::make::ROUTE;
use crate::min::{self, Question};

/// Calls of its stop after which a search without a range is ended.
const PATIENCE: u32 = 400;

/// `passing` are those that pass of the `count` values of a range.
pub fn agrees(greatest: &Greatest, passing: &[i64], count: usize) -> Checked {
    let all_pass = passing.len() == count;
    let expected = (passing.last().copied().filter(|_| !all_pass), passing.last().copied().filter(|_| all_pass));
    ensure!(
        greatest.proved() && (greatest.value(), greatest.survives_to()) == expected,
        "{passing:?} pass: {greatest:?}"
    );
    let wrongly_named = greatest.fails_below().iter().any(|range| passing.iter().any(|value| range.contains(value)));
    ensure!(!wrongly_named, "{passing:?} pass: {greatest:?}");
    Ok(())
}

fn check(scenario: &Value, question: &Question) -> Checked {
    let mut passing = Vec::new();
    for value in question.values() {
        if question.passes(scenario, value)? {
            passing.push(value);
        }
    }
    if question.range.is_some() {
        let greatest = load(scenario)?.max(&question.query(), &Control::new())?;
        return agrees(&greatest, &passing, question.values().count());
    }
    let greatest = load(scenario)?.max(&question.query(), &stop_after(PATIENCE))?;
    if let Some(value) = greatest.value().filter(|&value| value <= 400) {
        ensure!(question.passes(scenario, value)?, "the answer fails: {greatest:?}");
    }
    if greatest.proved() && greatest.survives_to().is_none() {
        ensure!(passing.last().copied() <= greatest.value(), "{passing:?} pass: {greatest:?}");
        for value in [50, 60, 80, 100, 150].into_iter().filter(|&value| Some(value) > greatest.value()) {
            ensure!(!question.passes(scenario, value)?, "{value} survives, yet the answer is {greatest:?}");
        }
    }
    Ok(())
}

/// A var that makes the blows harder, in ways that may also read max HP, for a hero who mostly has potions.
fn with_a_difficulty(rng: &mut Rng) -> (Value, Question) {
    let mut hero = json!({ "max_hp": rng.int(15, 40), "attack": rng.int(3, 9) });
    if rng.percent(75) {
        hero["potions"] = json!({ "count": rng.int(1, 3), "heal": rng.int(5, 25), "drink_at": rng.int(3, 12) });
    }
    let blows =
        ["level", "1d4 + level", "level * max_hp / 40", "2 + level / 3", "max(1, 9 - level)", "1d3 + level / 2"];
    let mut steps = vec![json!({ "damage": "level", "times": rng.int(1, 3) })];
    for _ in 0..rng.int(1, 2) {
        steps.push(json!({ "damage": rng.pick(&blows), "times": rng.int(1, 3), "heal": rng.int(0, 4) }));
    }
    steps.rotate_left(usize::from(rng.percent(50)));
    let range = rng.percent(50).then(|| rng.int(0, 3)..=rng.int(5, 40));
    let question = Question { key: "level", range, chance: rng.pick(&[None, Some(0.3), Some(0.9)]), any_order: false };
    (json!({ "vars": { "level": rng.int(0, 9) }, "hero": hero, "step": steps }), question)
}

#[test]
fn greatest_difficulties() {
    hold_asking(500, with_a_difficulty, check);
}

#[test]
fn greatest_values_without_chance() {
    hold_asking(300, min::without_chance, check);
    hold_asking(300, min::with_thresholds, check);
}

#[test]
fn greatest_values_with_chance() {
    hold_asking(80, min::with_chance, check);
    hold_asking(60, min::with_chance_and_thresholds, check);
    hold_asking(100, min::with_regeneration_in_fights, check);
}

#[test]
fn greatest_values_in_any_order() {
    let make = |rng: &mut Rng| {
        let (scenario, question) = min::make(rng, &[], &[ROUTE, &[After, Optional]], 4);
        (scenario, Question { any_order: true, range: question.range.or(Some(1..=20)), ..question })
    };
    hold_asking(100, make, check);
}

#[test]
fn potions_do_not_stand_in_the_way_of_a_proof() {
    let hero = json!({ "max_hp": 20, "potions": { "count": 1, "heal": 10, "drink_at": 5 } });
    let stairs = json!({ "vars": { "level": 1 }, "hero": hero, "step": [{ "damage": "level", "times": 3 }] });
    let greatest = load(&stairs).unwrap().max(&onehp::Min::new("level"), &Control::new()).unwrap();
    // With 7 the hero is at 6 HP after two blows, and so does not drink.
    assert_eq!((greatest.value(), greatest.proved(), greatest.fails_below()), (Some(9), true, &[7..=7][..]));
}
