//! Holds single amounts to the oracle: each value, its chance, and whether the amount is an error.

use dashu_ratio::RBig;
use onehp::{Control, ErrorKind, Outcome, Scenario};
use serde_json::{Value, json};

use crate::amount::{Amount, DEFINES, Odds, floor, gather};
use crate::harness::Rng;
use crate::sampled::likely_bins;

const LEVEL: i64 = 2;
/// Added to each amount, so that negative values show.
const OFFSET: i64 = 60;
/// The least chance that is promised nine digits.
const TINY: f64 = 1e-280;

/// What the oracle says of `formula`, for an attack of `1d3` against no defense.
fn expected_damage(formula: &str) -> Option<Odds<i64>> {
    let amount = Amount::parse(formula);
    let attacks = if formula.contains("atk") || formula.contains("edge") { 3 } else { 1 };
    let mut entries = Vec::new();
    for attack in 1..=attacks {
        let odds = amount.odds(&|name| match name {
            "atk" => attack,
            "level" => LEVEL,
            _ => 0,
        })?;
        entries.extend(odds.into_iter().map(|(value, chance)| (floor(&value).max(0), chance / RBig::from(attacks))));
    }
    Some(gather(entries))
}

fn scenario(formula: &str) -> Result<Scenario, onehp::Error> {
    let defines: Value = DEFINES.into_iter().collect();
    let step = json!({ "attack": "1d3", "attack_formula": formula });
    let file = json!({ "vars": { "level": LEVEL }, "define": defines, "hero": { "max_hp": 1 }, "step": [step] });
    Scenario::from_json(&file.to_string())
}

/// The sampler has a way of its own through an amount that reads state, and takes any other from a table.
fn check_sample(damage: &Odds<i64>, formula: &str) {
    const MAX_HP: i64 = 1_000_000_000_000;
    const RUNS: u64 = 600;
    let chances: Vec<_> = damage.iter().map(|(value, chance)| (MAX_HP - value, chance.to_f64().value())).collect();
    for formula in [formula, &format!("hero.shield + {formula}")] {
        let run = scenario(formula).and_then(|it| it.with("max_hp", MAX_HP)?.run_with(&Control::new().runs(RUNS)));
        let run = run.unwrap_or_else(|error| panic!("{formula}: {error}"));
        likely_bins(run.distribution(), &chances, RUNS).unwrap_or_else(|fault| panic!("{formula}: {fault:?}"));
    }
}

/// Compares the chances to survive and to die with as much HP as some value of the amount, and with one more.
fn check(amount: &str) {
    // As it reads a var, a value that is always 0 is no slip.
    let formula = format!("{OFFSET} + 0 * level + {amount}");
    let Some(expected) = expected_damage(&formula) else {
        let error = scenario(&formula).and_then(|scenario| scenario.run()).expect_err(&formula);
        return assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
    };
    let scenario = scenario(&formula).unwrap_or_else(|error| panic!("{formula}: {error}"));
    check_sample(&expected, &formula);
    let values: Vec<i64> = expected.keys().copied().collect();
    // All of the first values, and a sample of a long tail up to its end.
    let tried = values.iter().take(12).chain(values.iter().rev().step_by(1 + values.len() / 12));
    for hp in tried.flat_map(|&value| [value.max(1), value + 1]) {
        let run = scenario.with("max_hp", hp).and_then(|scenario| scenario.run());
        let run = run.unwrap_or_else(|error| panic!("{formula}: {error}"));
        let death = expected.range(hp..).fold(RBig::ZERO, |total, (_, chance)| total + chance);
        assert_eq!(run.outcome() == Outcome::Survives, death.is_zero(), "{formula} at {hp} HP");
        for (found, chance) in [(run.survival(), RBig::ONE - &death), (run.death(), death)] {
            let wanted = chance.to_f64().value();
            let is_right = (found - wanted).abs() <= 1e-9 * wanted + TINY && (found == 0.0) == chance.is_zero();
            assert!(is_right, "{formula} at {hp} HP: {found}, not {wanted}");
        }
    }
}

fn suffix(rng: &mut Rng) -> String {
    let name = rng.pick(&["kh", "k", "kl", "dh", "dl", "ro", "ro<=", "min"]);
    if name.starts_with(['k', 'd']) && rng.percent(25) { name.to_owned() } else { format!("{name}{}", rng.int(0, 5)) }
}

fn suffixes(rng: &mut Rng, most: i64) -> String {
    (0..rng.int(0, most)).map(|_| suffix(rng)).collect()
}

/// Now and then, a count of successes.
fn success(rng: &mut Rng) -> String {
    if rng.percent(25) {
        format!("cs{}{}", rng.pick(&[">=", "<=", ">", "<", "="]), rng.int(0, 7))
    } else {
        String::new()
    }
}

fn amount(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        let leaves = ["0", "1", "2", "3", "0.5", "level", "atk", "edge", "rank", "coin", "d3", "dF", "2d3kh", "(0..2)"];
        return rng.pick(&leaves).to_owned();
    }
    let forms = [
        "(A + B)",
        "(A - B * C)",
        "(A / B)",
        "(-(A)^2)",
        "(A)^(clamp(round(6 * B), -6, 12) / 6)",
        "(2^-clamp(floor(A), 0, 2)^2)",
        "sqrt(A)",
        "abs(A - B)",
        "clamp(A, B, C + 2)",
        "(A >= B)",
        "(A != B and C)",
        "(not A < B or C and A)",
        "if(A, B, C)",
        "(A)..(B + 2)",
        "(min(A, 3))d(min(B, 4))S",
        "(min(A, 4))dFS",
        "d(min(A + 1, 9))",
        "pick(A: atk - 1, B: level / 3, C: 3 - atk)",
        "pick(A: edge - 2, B)",
        "swing(A, B)",
        "both(A)",
    ];
    let mut text = rng.pick(&forms).replace('S', &(suffixes(rng, 2) + &success(rng)));
    for slot in ['A', 'B', 'C'] {
        let part_depth = rng.int(0, i64::from(depth) - 1) as u32;
        text = text.replace(slot, &format!("({})", amount(rng, part_depth)));
    }
    text
}

#[test]
fn dice_with_suffixes() {
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let dice = format!("{}d{}", rng.int(1, 6), rng.pick(&["1", "2", "3", "4", "6", "F"]));
        check(&format!("{dice}{}{}", suffixes(rng, 4), success(rng)));
    }
}

#[test]
fn exploding_dice() {
    for seed in 0..120 {
        let rng = &mut Rng::new(seed);
        let dice = rng.pick(&["1d1", "2d1", "1d2", "2d2", "1d3", "1d6", "1dF"]);
        let before = suffixes(rng, 1);
        // Rerolling a hundred dice is past what can be listed.
        let after = rng.pick(&["", "", "kh2", "kl", "dl", "dh", "min2", "ro0", "ro<=0kh3"]);
        check(&format!("{dice}{before}{}{after}{}", rng.pick(&["!", "!!"]), success(rng)));
    }
    for dice in ["3d2!", "1d4!ro1", "3d4kh!", "2d3!kh3ro1", "3d2!!kh2", "2d4!!ro1", "2d3!!ro<=4kl"] {
        check(dice);
    }
}

#[test]
fn many_dice_of_which_some_are_kept() {
    for dice in ["40d3kh20", "40d3dl5dh30", "25d4kl3", "300d2kh299", "40d3ro1"] {
        check(dice);
    }
}

#[test]
fn computed_rolls_powers_conditions_and_defines() {
    for seed in 0..2500 {
        check(&format!("7 * {}", amount(&mut Rng::new(seed), 2)));
    }
}

#[test]
fn powers_have_18_right_decimals() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let power = format!("({}/{})^({}/{})", rng.int(1, 5000), rng.int(1, 300), rng.int(-50, 50), rng.int(2, 40));
        // Only the digits from the 11th decimal to the 20th.
        check(&format!("({power} * 10^10 - floor({power} * 10^10)) * 10^10"));
    }
}
