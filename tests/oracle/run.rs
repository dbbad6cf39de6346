//! Holds `run` to the oracle.

use dashu_ratio::RBig;
use onehp::{Outcome, Run, Scenario};
use serde_json::{Value, json};

use crate::amount::Amount;
use crate::harness::{Checked, Rng, hold, load};
use crate::make::Feature::*;
use crate::make::{CHANCE, Maker, ROUTE};
use crate::play::{Ending, as_listed, patiently};
use crate::weight::Weight;
use crate::{ensure, large};

/// Below this, probabilities promise no accuracy.
const TINY: f64 = 1e-280;

fn close(found: f64, expected: f64, slack: f64) -> bool {
    (found - expected).abs() <= 1e-9 * (expected + slack) + slack + TINY
}

fn compare(run: &Run, truth: &Ending) -> Checked {
    ensure!(run.outcome() == truth.outcome(), "the outcome is {}, not {truth:?}", run.outcome());
    let endings = [(run.survival(), truth.survival), (run.death(), truth.death), (run.stuck(), truth.stuck)];
    for (found, expected) in endings {
        let right = expected.map_or(found == 0.0, |p| 0.0 < found && found <= 1.0 && close(found, p, truth.slack));
        ensure!(right, "a chance is {found:e}, not {expected:?}, in {truth:?}");
    }
    let sure_hp = truth.hp.filter(|_| truth.outcome() == Outcome::Survives);
    ensure!(run.hp().is_none() || run.hp() == sure_hp, "the HP is {:?}, not {sure_hp:?}", run.hp());
    match truth.survival {
        None => ensure!(run.mean_hp().is_none(), "nobody survives, yet the mean HP is {:?}", run.mean_hp()),
        Some(survival) if survival > 1e12 * truth.slack + TINY => {
            let right = run.mean_hp().is_some_and(|mean| close(mean, truth.mean_hp, 0.0));
            ensure!(right, "the mean HP is {:?}, not {}", run.mean_hp(), truth.mean_hp);
        }
        Some(_) => {}
    }

    let rarest = endings.iter().filter_map(|ending| ending.1).fold(1.0, f64::min);
    let slack = truth.slack + 1e-9 * rarest;
    ensure!(run.steps().len() == truth.rows.len(), "there are {} rows", run.steps().len());
    for (index, (found, row)) in run.steps().iter().zip(&truth.rows).enumerate() {
        let death = row.death.map_or(found.death() == 0.0, |death| close(found.death(), death, slack));
        let mean_hp = match found.mean_hp() {
            Some(mean) => close(mean, row.mean_hp, row.mean_hp.max(1e3) * slack / row.alive) || row.alive < TINY,
            None => row.alive <= slack + TINY,
        };
        ensure!(death && mean_hp && close(found.alive(), row.alive, slack), "step {index} is {found:?}, not {row:?}");
    }
    Ok(())
}

/// Compares the scenario's run, and that of its copy in TOML.
fn check_against(scenario: &Value, truth: &Ending) -> Checked<Run> {
    let scenario = load(scenario)?;
    let run = scenario.run()?;
    compare(&run, truth)?;
    compare(&Scenario::from_toml(&scenario.to_toml())?.run()?, truth)?;
    Ok(run)
}

fn check<W: Weight>(scenario: &Value) -> Checked {
    check_against(scenario, &as_listed::<W>(scenario)?).map(drop)
}

fn check_fixed(scenario: &Value) -> Checked {
    let truth = as_listed::<RBig>(scenario)?;
    let run = check_against(scenario, &truth)?;
    ensure!(run.hp() == truth.hp, "the HP is {:?}, not {:?}", run.hp(), truth.hp);
    Ok(())
}

fn fixed_route(rng: &mut Rng) -> Value {
    Maker::new(rng, &[], &[ROUTE, &[Fights, Fights, Optional]]).scenario(1, 6)
}

fn rolled_fights(rng: &mut Rng) -> Value {
    let always = [Fights, rng.pick(&[Rolls, Misses]), rng.pick(CHANCE)];
    Maker::new(rng, &always, &[ROUTE, CHANCE]).scenario(1, 3)
}

#[test]
fn routes_without_chance() {
    hold(2000, fixed_route, check_fixed);
}

#[test]
fn regeneration_in_fights_without_chance() {
    hold(1000, |rng| Maker::new(rng, &[Fights, Regen, Intervals], &[ROUTE]).scenario(1, 4), check_fixed);
}

#[test]
fn timelines_without_chance() {
    hold(2000, |rng| Maker::new(rng, &[Timeline], &[ROUTE, &[Regen, Times]]).scenario(1, 6), check_fixed);
}

#[test]
fn many_equal_blows_without_chance() {
    hold(100, |rng| large::long(rng, false), check_fixed);
}

#[test]
fn routes_of_rolled_blows_match_exact_rationals() {
    let no_fights: Vec<_> = ROUTE.iter().copied().filter(|&feature| feature != Fights).collect();
    hold(1000, |rng| Maker::new(rng, &[Rolls], &[&no_fights, CHANCE]).scenario(1, 4), check::<RBig>);
}

#[test]
fn rolled_timelines_match_exact_rationals() {
    hold(1000, |rng| Maker::new(rng, &[Timeline, Rolls], &[ROUTE, CHANCE, &[Regen]]).scenario(1, 4), check::<RBig>);
}

#[test]
fn fights_with_chance() {
    hold(400, rolled_fights, check::<f64>);
}

#[test]
fn regeneration_in_fights_with_chance() {
    hold(150, |rng| Maker::new(rng, &[Fights, Regen, Misses], &[ROUTE, CHANCE]).scenario(1, 2), check::<f64>);
}

#[test]
fn rolled_numbers_of_blows_and_monsters() {
    let make =
        |rng: &mut Rng| Maker::new(rng, &[Fights, RolledCounts], &[ROUTE, &[Potions, Regen, Rolls]]).scenario(1, 3);
    hold(400, make, check::<f64>);
}

#[test]
fn wide_rolls() {
    hold(20, large::wide, |scenario| check_against(scenario, &patiently(scenario)?).map(drop));
}

#[test]
fn shields_that_rolls_wear_down() {
    hold(150, large::shielded, |scenario| check_against(scenario, &patiently(scenario)?).map(drop));
}

#[test]
fn many_equal_blows_with_chance() {
    hold(60, |rng| large::long(rng, true), check::<f64>);
}

#[test]
fn values_far_apart() {
    hold(250, large::sparse, check::<f64>);
}

#[test]
fn very_rare_endings() {
    hold(400, large::lopsided, check::<f64>);
}

/// A hero who keeps missing while regenerating has more states than the oracle could list.
#[test]
fn what_can_happen_in_an_endless_fight_is_settled() {
    let outcome = |hero: Value, steps: Value| {
        let mut scenario = json!({ "hero": hero, "step": steps });
        (scenario["hero"]["attack"], scenario["hero"]["hit_chance"]) = (1.into(), "50%".into());
        load(&scenario).expect("a scenario").run().expect("an answer").outcome()
    };
    let fight = json!({ "hp": 3, "damage": "1..2" });
    let mut hero = json!({ "max_hp": "unlimited", "hp": 10, "regen": { "amount": 3 } });
    assert_eq!(outcome(hero.clone(), json!([fight, { "damage": 10_000 }])), Outcome::Chance);
    hero["potions"] = json!({ "count": 1, "heal": 5, "drink_at": 3 });
    assert_eq!(outcome(hero, json!([fight])), Outcome::Survives);
    let hero = json!({ "max_hp": 1_000_000_000, "regen": { "amount": 2, "reset_on_hit": true } });
    assert_eq!(outcome(hero, json!([{ "hp": 3, "damage": "0..3", "interval": 1.5 }])), Outcome::Chance);
}

/// The rare hard blow calls for the potion, with which the hero lasts one blow longer, but no more.
#[test]
fn a_rare_run_that_dies_later_is_no_survival() {
    let hero = json!({ "max_hp": 14, "potions": { "count": 1, "heal": 9, "drink_at": 4 } });
    let rarely_hard = json!({ "damage": "pick(5: 1000000000000, pick(5: 1000000000000, 10))" });
    let scenario = json!({ "hero": hero, "step": [rarely_hard, { "damage": 9, "times": 2 }] });
    assert_eq!(load(&scenario).expect("a scenario").run().expect("an answer").outcome(), Outcome::Dies);
}

/// Any amount, with no more parentheses than chance gives it. The first of its terms may be `wide`.
fn expression(rng: &mut Rng, depth: i64, wide: bool) -> String {
    let (n, m) = (rng.int(0, 6), rng.int(1, 4));
    if depth == 0 && wide {
        return format!("{n}..{}", rng.int(25, 120));
    }
    if depth == 0 {
        let terms = [format!("{n}"), format!("{m}.{n}5"), format!("d{m}"), format!("{m}d3"), format!("{n}..{}", n + m)];
        return if rng.percent(15) { rng.pick(&["max_hp", "x_1", "깊이"]).into() } else { rng.pick(&terms) };
    }
    let parts = [(depth - 1, wide), (rng.int(0, depth - 1), wide && depth == 1), (0, false)];
    let [a, b, c] = parts.map(|(depth, wide)| expression(rng, depth, wide));
    match rng.int(0, 9) {
        0..=2 => format!("{a} {} {b}", rng.pick(&["+", "-", "*", "/"])),
        3 => format!("{c}{}({a})", rng.pick(&["+", "-", "*", "/"])),
        4 => format!("{}({a}, {b}{})", rng.pick(&["min", "max"]), rng.pick(&["", ", 3"])),
        5 => format!("{}({a} / {m})", rng.pick(&["floor", "ceil", "round"])),
        6 => format!("if({a} {} {c}, {b}, {m} / ({c}))", rng.pick(&["<", "<=", ">", ">=", "==", "!="])),
        7 => format!("pick({a}: {m}, {b}, {c}: {})", n + 1),
        8 => format!("({a}) * {n}{m}%"),
        _ => format!("round(({c} - {a}) / 2)"),
    }
}

#[test]
fn the_whole_amount_language() {
    let make = |rng: &mut Rng| {
        let wide = rng.percent(4);
        let (depth, max_hp) = if wide { (rng.int(1, 2), 300) } else { (rng.int(1, 3), 17) };
        let step = json!({ "damage": format!("2 * ({}) + 3", expression(rng, depth, wide)) });
        json!({ "vars": { "x_1": 3, "깊이": -2 }, "hero": { "max_hp": max_hp }, "step": [step] })
    };
    hold(1000, make, |scenario| {
        let names = |name: &str| scenario["vars"][name].as_i64().or(scenario["hero"][name].as_i64()).expect("a name");
        let damage = scenario["step"][0]["damage"].as_str().unwrap_or("0");
        if Amount::parse(damage).odds(&names).is_some() {
            return check::<RBig>(scenario);
        }
        let run = Scenario::from_json(&scenario.to_string()).and_then(|scenario| scenario.run());
        ensure!(run.as_ref().is_err_and(|error| error.to_string().contains("zero")), "{run:?} divides by zero");
        Ok(())
    });
}

#[test]
fn the_scenarios_end_in_every_way() {
    let endings = |make: fn(&mut Rng) -> Value| -> Vec<Ending> {
        (0..400).filter_map(|seed| as_listed::<f64>(&make(&mut Rng::new(seed))).ok()).collect()
    };
    let (fixed, rolled) = (endings(fixed_route), endings(rolled_fights));
    let how_many = |all: &[Ending], test: &dyn Fn(&Ending) -> bool| all.iter().filter(|ending| test(ending)).count();
    for (outcome, fewest) in [(Outcome::Survives, 50), (Outcome::Dies, 40), (Outcome::Stuck, 10)] {
        assert!(how_many(&fixed, &|ending| ending.outcome() == outcome) >= fewest, "{outcome}");
    }
    assert!(how_many(&fixed, &|ending| ending.drank) >= 10);
    assert!(how_many(&rolled, &|ending| ending.drank) >= 10);
    assert!(how_many(&rolled, &|ending| ending.outcome() == Outcome::Chance) >= 50);
    assert!(how_many(&rolled, &|ending| ending.slack > 0.0) >= 10, "fights that can go on for ever");
    assert!(how_many(&rolled, &|ending| ending.death.and(ending.stuck).is_some()) >= 1);
}

/// The oracle itself is held to answers from other tools.
#[test]
fn the_oracle_gives_the_known_answers() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/known-answers.json")).expect("JSON");
    for case in cases.iter().filter(|case| case["command"] == "run" && case["has_scripts"] != true) {
        let truth = patiently(&case["scenario"]).expect("a small case");
        let found = json!({
            "outcome": truth.outcome().to_string(),
            "hp": truth.hp,
            "survival": truth.survival.unwrap_or(0.0),
            "death": truth.death.unwrap_or(0.0),
        });
        for (key, expected) in case["answer"].as_object().expect("an answer") {
            let near = found[key].as_f64().zip(expected.as_f64()).is_some_and(|(a, b)| close(a, b, 0.0));
            assert!(near || found[key] == *expected, "{}: {found}", case["name"]);
        }
    }
}
