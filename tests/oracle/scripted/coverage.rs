//! Holds the generator to its job: scenarios that are small enough, varied, and use the whole language.

use std::sync::LazyLock;

use onehp::Outcome;
use serde_json::Value;

use super::compare::close;
use super::make;
use super::script::{self, Layout};
use super::solve::{self, Truth};
use crate::harness::{Rng, hold, load};

/// Enough for the rarest key to matter in some case.
const SEEDS: u32 = 500;

/// The scenarios that the oracle can afford, with its answers.
static CASES: LazyLock<Vec<(Value, Truth)>> = LazyLock::new(|| {
    let scenarios = (0..SEEDS).map(|seed| make::any(&mut Rng::new(seed)));
    scenarios.filter_map(|scenario| solve::run(&scenario).ok().map(|truth| (scenario, truth))).collect()
});

/// The percentage of the cases that pass `test`.
fn percent(test: impl Fn(&Value, &Truth) -> bool) -> usize {
    100 * CASES.iter().filter(|(scenario, truth)| test(scenario, truth)).count() / CASES.len()
}

/// `value` without those `keys`, at any depth.
fn without(value: &Value, keys: &[&str]) -> Value {
    match value {
        Value::Array(entries) => entries.iter().map(|entry| without(entry, keys)).collect(),
        Value::Object(table) => (table.iter().filter(|(key, _)| !keys.contains(&key.as_str())))
            .map(|(key, entry)| (key, without(entry, keys)))
            .collect(),
        _ => value.clone(),
    }
}

/// Whether leaving out those `keys` of the scenario's `part` changes the answer.
pub fn matters(scenario: &Value, truth: &Truth, part: &str, keys: &[&str]) -> bool {
    let mut other = scenario.clone();
    let Some(table) = other.pointer_mut(part) else { return false };
    *table = without(table, keys);
    let differs = |other: Truth| other.outcome() != truth.outcome() || !close(other.total(), truth.total());
    other != *scenario && solve::run(&other).is_ok_and(differs)
}

/// The values of those `keys`, at any depth.
fn values<'a>(value: &'a Value, keys: &[&str]) -> Vec<&'a Value> {
    match value {
        Value::Array(entries) => entries.iter().flat_map(|entry| values(entry, keys)).collect(),
        Value::Object(table) => (table.iter())
            .flat_map(|(key, entry)| if keys.contains(&key.as_str()) { vec![entry] } else { values(entry, keys) })
            .collect(),
        _ => Vec::new(),
    }
}

/// Whether some case has `text` in a value of one of those `keys`.
fn is_written(keys: &[&str], text: &str) -> bool {
    CASES.iter().flat_map(|(scenario, _)| values(scenario, keys)).any(|value| value.to_string().contains(text))
}

pub fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[test]
fn the_library_reads_every_scenario() {
    hold(3000, make::any, |scenario| load(scenario).map(drop));
    hold(500, make::with_choices, |scenario| load(scenario).map(drop));
}

#[test]
fn scripts_read_back_from_their_text() {
    for text in CASES.iter().flat_map(|(scenario, _)| values(scenario, &script::KEYS)) {
        let script = script::parse(text.as_str().expect("a script"));
        let layouts = [Layout::ONE_LINE, Layout::LINES, Layout::COMMENTED];
        assert!(layouts.iter().any(|layout| *text == layout.print(&script)), "{text} is read as {script:?}");
    }
}

#[test]
fn most_cases_are_small_enough_and_not_trivial() {
    let scripts = [&script::KEYS[..], &["move"]].concat();
    let has_one_fate = |truth: &Truth| truth.outcome() != Outcome::Chance && truth.distribution.len() <= 1;
    let shares = [
        ("are small enough", 100 * CASES.len() / SEEDS as usize, 85),
        ("turn on a script", percent(|scenario, truth| matters(scenario, truth, "", &scripts)), 45),
        ("can be survived", percent(|_, truth| truth.survival.is_some()), 55),
        ("are sure to kill", percent(|_, truth| truth.outcome() == Outcome::Dies), 5),
        ("can end in more than one way", percent(|_, truth| truth.outcome() == Outcome::Chance), 20),
        ("leave nothing to chance", percent(|_, truth| has_one_fate(truth)), 30),
        ("can lack an item", percent(|_, truth| truth.stuck.is_some() && !truth.is_endless), 3),
        ("can go on for ever", percent(|_, truth| truth.is_endless), 2),
        (
            "may or may not go on for ever",
            percent(|_, truth| truth.is_endless && truth.outcome() == Outcome::Chance),
            1,
        ),
    ];
    assert!(
        shares.iter().all(|(_, found, least)| found >= least),
        "(what, percent found, percent wanted): {shares:#?}"
    );
}

#[test]
fn choices_often_matter() {
    let gains = |scenario: &Value| {
        let (best, as_written) = (solve::best(scenario, "1").ok()?, solve::run(scenario).ok()?.survival.unwrap_or(0.0));
        Some(!close(best, as_written))
    };
    let gains: Vec<_> = (0..100).filter_map(|seed| gains(&make::with_choices(&mut Rng::new(seed)))).collect();
    let better = gains.iter().filter(|&&gains| gains).count();
    assert!(gains.len() >= 85 && better >= 25, "best play is better in {better} of {}", gains.len());
}

#[test]
fn every_key_changes_some_answer() {
    let shared = "on_start on_turn on_hurt on_hit on_death on_second move do needs when weight time name counters \
                  attack defense accuracy evasion hit_chance dodge_chance crit_chance crit_damage hits interval \
                  attack_formula hit_formula";
    let parts = [
        ("/hero", shared),
        ("/hero", "hp shield potions regen delay bonus reset_on_hit"),
        ("/step", shared),
        ("/step", "damage interrupts heal gain_shield gain_attack gain_defense gain_max_hp gain_potions"),
        ("/step", "times while count first wait takes gives pack reduce"),
        ("/monsters", "on_turn move counters"),
        ("/rules", "attack_formula negative_stats"),
    ];
    let mut idle = Vec::new();
    for (part, keys) in parts {
        let is_idle = |key: &&str| !CASES.iter().any(|(scenario, truth)| matters(scenario, truth, part, &[key]));
        idle.extend(words(keys).into_iter().filter(is_idle).map(|key| (part, key)));
    }
    assert!(idle.is_empty(), "these never matter: {idle:?}");
}

#[test]
fn every_statement_and_reading_is_written() {
    let mut texts = ["; attack", "hit ", "let ", "if ", "else if", "else {", "each {", "{ end", "#", "dealt", "if d2"]
        .map(String::from)
        .to_vec();
    for target in words("hero.hp monster.hp hero.shield hero.rage monster.venom") {
        texts.extend(["=", "+=", "-="].map(|sign| format!("{target} {sign} ")));
    }
    for key in words("hp max_hp attack defense accuracy evasion next") {
        texts.extend([format!("hero.{key}"), format!("monster.{key}")]);
    }
    texts.extend(["hero.next +=", "monster.next +=", "hero.potions", "monster.count"].map(String::from));
    texts.retain(|text| !is_written(&script::KEYS, text));
    assert!(texts.is_empty(), "no script has {texts:?}");
}

#[test]
fn every_key_that_may_read_state_or_roll_does() {
    let readers = "attack defense accuracy evasion hit_chance dodge_chance crit_chance hits interval attack_formula \
                   hit_formula potions hp count damage heal gain_shield gain_attack gain_defense gain_max_hp \
                   gain_potions takes gives while needs when weight time define";
    let mut forms: Vec<_> = words(readers).into_iter().map(|key| (key, "hero.")).collect();
    forms.extend([("hp", "d2"), ("count", "d2"), ("hits", "d2"), ("first", "%"), ("time", "2/3"), ("when", "false")]);
    forms.extend([("pack", ": 2"), ("pack", "\"monster\""), ("pack", "\"hp\""), ("move", "\"time\":0,")]);
    forms.retain(|(key, text)| !is_written(&[key], text));
    assert!(forms.is_empty(), "(key, what it never has): {forms:?}");
    for has_times in [false, true] {
        let is_such = |step: &Value| step.get("while").is_some() && step.get("times").is_some() == has_times;
        assert!(percent(|scenario, _| crate::sheet::steps(scenario).iter().any(is_such)) > 0);
    }
}
