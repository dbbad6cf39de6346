//! Holds the generator of parties to its job: small and varied scenarios with every name, group, key and statement.

use std::sync::LazyLock;

use onehp::Outcome;
use serde_json::Value;

use super::compare::close;
use super::coverage::{matters, words};
use super::party;
use super::solve::{self, Truth};
use crate::harness::{Rng, hold, load};
use crate::mend::without_slips;

/// Enough for the rarest word to matter in some case.
const SEEDS: u32 = 600;

/// The scenarios that the library gets to see and the oracle can afford, with its answers.
static CASES: LazyLock<Vec<(Value, Truth)>> = LazyLock::new(|| {
    let scenarios = (0..SEEDS).filter_map(|seed| without_slips(party::any(&mut Rng::new(seed))));
    scenarios.filter_map(|scenario| solve::run(&scenario).ok().map(|truth| (scenario, truth))).collect()
});

fn percent(test: impl Fn(&Truth) -> bool) -> usize {
    100 * CASES.iter().filter(|(_, truth)| test(truth)).count() / CASES.len()
}

#[test]
fn the_library_reads_every_party() {
    hold(1500, party::any, |scenario| load(scenario).map(drop));
}

#[test]
fn most_cases_are_small_enough_and_not_trivial() {
    let loses_some = |truth: &Truth| truth.survival.is_some() && truth.nobody_falls < truth.survival;
    let shares = [
        ("are small enough", 100 * CASES.len() / SEEDS as usize, 85),
        ("have a party", percent(|truth| truth.heroes.len() > 1), 60),
        ("can be survived", percent(|truth| truth.survival.is_some()), 55),
        ("can be lost", percent(|truth| truth.death.is_some()), 20),
        ("can be survived though a hero falls", percent(loses_some), 20),
        ("can end in more than one way", percent(|truth| truth.outcome() == Outcome::Chance), 10),
        ("can go on for ever", percent(|truth| truth.is_endless), 1),
    ];
    assert!(shares.iter().all(|(_, found, least)| found >= least), "(what, percent found, wanted): {shares:#?}");
}

#[test]
fn every_key_changes_some_answer() {
    let shared = "target initiative on_turn_end on_fallen_turn";
    let parts = [
        ("/hero", shared),
        ("/hero", "count cooldown"),
        ("/step", shared),
        ("/step", "shield cooldown"),
        ("/rules", shared),
        ("/rules", "on_start on_turn on_hurt on_hit on_death on_second on_round"),
    ];
    let mut idle = Vec::new();
    for (part, keys) in parts {
        let is_idle = |key: &&str| !CASES.iter().any(|(scenario, truth)| matters(scenario, truth, part, &[key]));
        idle.extend(words(keys).into_iter().filter(is_idle).map(|key| (part, key)));
    }
    assert!(idle.is_empty(), "these never matter: {idle:?}");
}

/// Pieces of text, each with another that may stand wherever it does.
const SWAPS: [(&str, &str); 35] = [
    ("self.hp", "Ann.hp"),
    ("target.hp", "Ann.hp"),
    ("hero.hp", "Ann.hp"),
    ("monster.hp", "Ann.hp"),
    ("it.hp", "Ann.hp"),
    ("Ann.hp", "monster.hp"),
    ("party.", "monster."),
    (".place", ".is_hero"),
    (".is_hero", ".place"),
    (".initiative", ".gold"),
    (".next = ", ".next += "),
    (".next -= ", ".next += "),
    ("each heroes", "each monsters"),
    ("each monsters", "each heroes"),
    ("each allies", "each others"),
    ("each others", "each allies"),
    ("each foes", "each allies"),
    ("(self", "(heroes"),
    ("each target", "each heroes"),
    ("each Bob", "each Ann"),
    (" for 1 turn", " for 9 turns"),
    (" for 1.5", " for 9"),
    ("\"random(foes)\"", "\"foes\""),
    ("(power)\":\"", "(power)\":\"let power = 0; "),
    ("fallen(", "first("),
    (" where ", " where 0 and "),
    ("first(", "last("),
    ("last(", "first("),
    ("lowest(", "highest("),
    ("highest(", "lowest("),
    ("count(", "0 * count("),
    ("sum(", "0 * sum("),
    ("repeat ", "repeat 0 * "),
    ("revive ", "revive 0 * "),
    ("summons < 2", "summons < 0"),
];

#[test]
fn every_name_group_and_statement_changes_some_answer() {
    let changes = |(scenario, truth): &(Value, Truth), (old, new): (&str, &str)| {
        let text = scenario.to_string();
        let differs = |other: Truth| !close(other.total(), truth.total());
        text.contains(old)
            && solve::run(&serde_json::from_str(&text.replace(old, new)).expect("JSON")).is_ok_and(differs)
    };
    let idle: Vec<_> = SWAPS.into_iter().filter(|&swap| !CASES.iter().any(|case| changes(case, swap))).collect();
    assert!(idle.is_empty(), "these never matter: {idle:?}");
}

#[test]
fn every_form_is_written() {
    let forms = [
        "each {",
        "each random(",
        "each self",
        "each Ann",
        "random(foes, ",
        "ahead(",
        "summon Imp",
        "summon \\\"Acid",
        "\"trick1\"",
        "\"trick1(power, lead)\"",
        ".initiative += ",
        ".initiative -= ",
        ".initiative = ",
        ", 3) for ",
        ", 2.5) turns",
        "\"count\":0",
    ];
    let texts: Vec<_> = CASES.iter().map(|(scenario, _)| scenario.to_string()).collect();
    let missing: Vec<_> = forms.into_iter().filter(|form| !texts.iter().any(|text| text.contains(form))).collect();
    assert!(missing.is_empty(), "no scenario has {missing:?}");
}
