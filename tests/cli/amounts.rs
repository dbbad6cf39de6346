//! The language of amounts, as it is typed: pasted text, defines, vars named like its words, and its hints.
//! `tests/oracle` holds the values of rolls to enumeration.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, onehp, onehp_in};

const MAX_HP: f64 = 100_000.0;

/// Runs one blow of `damage`, in a scenario that also has the tables of `others`.
fn run_with(damage: &str, mut others: Value) -> Ran {
    others["hero"] = json!({ "max_hp": MAX_HP });
    others["step"] = json!([{ "damage": damage }]);
    onehp("run - --json --exact", others.to_string())
}

fn run(damage: &str) -> Ran {
    run_with(damage, json!({ "vars": { "level": 3 } }))
}

#[track_caller]
fn assert_mean(ran: &Ran, expected: f64, damage: &str) {
    let mean = MAX_HP - ran.json()["mean_hp"].as_f64().unwrap();
    assert!((mean - expected).abs() < 1e-6, "{damage} has the mean {mean}, not {expected}");
}

#[test]
fn spellings() {
    let cases = [
        ("1d6 − 1", 2.5),
        ("3 × 4 ÷ 2", 6.0),
        ("10~14", 12.0),
        ("10 to 14", 12.0),
        ("10 – 14", 12.0),
        ("10–1d6", 6.5),
        ("1d6–1", 2.5),
        ("10–2.5", 7.0),
        ("73-61", 12.0),
        ("200 * (100% + 10% - 70%)", 80.0),
        ("200 * (1 + level * 2% - 5%)", 202.0),
        ("pick(0: 25%, 8: 75%)", 6.0),
        ("d%", 50.5),
        ("2D20KL", 7.175),
        ("MAX(1, Sqrt(16))", 4.0),
        ("2^3^2", 512.0),
        ("10 + -2^2", 6.0),
        ("d6!=6", 5.0 / 6.0),
        ("20d6!", 84.0),
        ("100d6kh50 + 100d6kl50", 350.0),
    ];
    for (damage, mean) in cases {
        let ran = run(damage);
        assert_mean(&ran, mean, damage);
        assert_eq!(ran.json()["notices"], json!([]), "{damage}");
    }
}

#[test]
fn a_reading_that_may_surprise_has_a_notice() {
    let cases = [
        ("61-73", 67.0, "`61..73`"),
        ("15 (2d6 + 8)", 15.0, "without its average"),
        ("7(2d6)", 7.0, "without its average"),
    ];
    for (damage, mean, part) in cases {
        let json = run(damage).json();
        assert_mean(&run(damage), mean, damage);
        let [notice] = &json["notices"].as_array().unwrap()[..] else { panic!("{damage}: {}", json["notices"]) };
        assert!(notice.as_str().unwrap().contains(part), "{notice}");
    }
}

#[test]
fn the_far_end_of_exploding_dice_can_happen() {
    let least = onehp("min max_hp - --json", r#"step = [{ damage = "20d6!" }]"#).json();
    assert_eq!(least["value"], 20 * 101 * 6 + 1);
}

#[test]
fn mistakes_get_a_fitting_hint() {
    let cases = [
        ("2d6r1", "`ro1`"),
        ("2 (1d6)", "`2 * (1d6)`"),
        ("2d6ro<3", "`ro<=2`"),
        ("1d6!>5", "`3d6! > 5`"),
        ("5d6cs", "cs>="),
        ("4d6d1", "`dl1`"),
        ("1d6!!!", "explode once"),
        ("4d6kh(level)", "in digits"),
        ("2(1d6)", "`2 * 1d6`"),
        ("7 (2d6) + 3 (1d6)", "only the dice"),
        ("2 x 3", "multiply"),
        ("2**3", "`a^b`"),
        ("level && 1", "`a and b`"),
        ("1 + not level", "(not a)"),
        ("1 < level < 3", "`1 < x and x < 3`"),
        ("d20 adv", "`2d20kh`"),
        ("20 – 5", "subtract"),
        ("0.9..1.1", "whole numbers"),
        ("hp/2", "`hero.hp`"),
        ("hits + 1", "by another name"),
        ("level(2)", "it is a var"),
        ("if(1/3, 1, 0)", "`d3 == 1`"),
        ("if(30%, 1, 0)", "`d3 == 1`"),
        ("2 * (10 + 5%)", "share of nothing"),
        ("pick(0: 25%, 10)", "share of nothing"),
        ("pick(1: d2)", "rolls"),
        ("level..2", "from 3 to 2, with level = 3"),
        ("(2 - level)d6", "negative number of dice"),
        ("1d(level - 3)", "without sides"),
        ("sqrt(-1)", "root of a negative"),
        ("0^-1", "divides by zero"),
        ("clamp(1, 2)", "takes 3 arguments"),
    ];
    for (damage, part) in cases {
        run(damage).refuses(&[part]);
    }
}

#[test]
fn what_is_too_large_is_refused() {
    let deep_power = format!("{}1", "1^".repeat(100));
    let deep_negation = format!("{}1", "not ".repeat(100));
    for damage in
        ["9^9^9", "2^1e9^0.5", "10000d6dl1", "(1d10000)d6", "(1e5)d6", "100d100kh50ro1", &deep_power, &deep_negation]
    {
        run(damage).refuses(&["limit"]);
    }
}

#[test]
fn a_word_that_names_a_var_is_that_var() {
    let vars = json!({ "sqrt": 2, "and": 3, "or": 4, "not": 5, "to": 6, "d20kh": 8, "dF": 9, "Max": 11, "d6ro": 12 });
    let cases = [
        ("sqrt + and * or", 14.0),
        ("not - 1", 4.0),
        ("not * to", 30.0),
        ("d20kh + dF", 17.0),
        ("if(d6ro<3, 1, 2)", 2.0),
        ("Max(Max, sqrt(sqrt * 8))", 11.0),
        ("not(0)", 1.0),
        ("2d20kh", 13.825),
    ];
    for (damage, mean) in cases {
        assert_mean(&run_with(damage, json!({ "vars": vars })), mean, damage);
    }
    // Also where dice are not allowed, and when only the caller gives the var.
    let gem = "hero.max_hp = 1\nstep = [{ gain_max_hp = 'dF' }]";
    assert_eq!(onehp("run - --json --set dF=4", gem).json()["mean_hp"], 5.0);
    onehp("run -", gem).refuses(&["rolls", "standard input:2:"]);
}

#[test]
fn defines() {
    let defines = json!({
        "power": "2*level + 1", "coin": "d2", "same(x)": "x - x", "scaled(level)": "level * power", "tenth": "10%",
    });
    let cases = [
        ("power", 7.0),
        ("(power)d4", 17.5),
        ("1 + abs(same(d6))", 1.0),
        ("abs(coin - coin)", 0.5),
        ("scaled(1/2) * 2", 7.0),
        ("tenth", MAX_HP / 10.0),
        ("50 * (100% + tenth)", 55.0),
    ];
    for (damage, mean) in cases {
        assert_mean(&run_with(damage, json!({ "vars": { "level": 3 }, "define": defines })), mean, damage);
    }
}

#[test]
fn a_fault_of_a_define_points_at_its_line() {
    let in_the_define = [
        ("a = 'a + 1'", "cannot use itself"),
        ("a = 'b'\nb = 'a'", "\"a\" uses \"b\" uses \"a\""),
        ("level = '1'", "both a var and a define"),
        ("'Sqrt(x)' = '1'", "already has a meaning"),
        ("'f(x, x)' = '1'", "twice"),
        ("'f(x' = '1'", "cannot name a define"),
        ("a = 'levle'", "did you mean `level`"),
        ("a = '1 +'", "not an amount"),
    ];
    let in_the_use = [
        ("'f(x)' = 'x'", "takes 1 argument, not 0"),
        ("f = 'd6'", "fixed amount"),
        ("f = 'atk'", "which the define \"f\" reads"),
        ("f = '10 + 5%'", "share of nothing"),
        ("f = '1 / (level - 3)'", "level = 3"),
    ];
    for (cases, line) in [(&in_the_define[..], ":5:"), (&in_the_use[..], ":3:")] {
        for (define, part) in cases {
            let file = format!("vars.level = 3\nhero.max_hp = 9\nstep = [{{ gain_max_hp = 'f' }}]\n[define]\n{define}");
            onehp("run -", file).refuses(&[part, line]);
        }
    }
}

#[test]
fn a_named_number_is_held_to_its_key() {
    let file = |chance: &str| {
        format!("define.often = {chance}\nhero.max_hp = 1\nstep = [{{ damage = 1, hit_chance = 'often' }}]")
    };
    assert_eq!(onehp("run - --json", file("0.75")).json()["survival"], 0.25);
    onehp("run -", file("'150%'")).refuses(&["0% to 100%"]);
    onehp("run -", file("35")).refuses(&["\"35%\""]);
}

#[test]
fn defines_cannot_grow_without_bound() {
    for (body, count) in [("BEFORE + BEFORE", 60), ("BEFORE + 1", 5000)] {
        let mut defines = json!({ "a0": 1 });
        for index in 1..count {
            defines[format!("a{index}")] = body.replace("BEFORE", &format!("a{}", index - 1)).into();
        }
        run_with("1", json!({ "define": defines })).refuses(&["limit"]);
    }
    let nested = json!({ "f(x)": "x * x + g(d1000)", "g(x)": "x * x + h(d1000)", "h(x)": "x * x" });
    run_with("f(d1000)", json!({ "define": nested })).refuses(&["1e7 values"]);
}

#[test]
fn every_command_sees_through_a_define() {
    let file = "define = { 'tough(x)' = 'x^2 + level', sword = '1d6' }\n\
                hero = { max_hp = 'tough(3)', attack = 'sword' }\nstep = [{ damage = 20 }]";
    let least = onehp("min level - --json", file).json();
    assert_eq!((&least["value"], &least["proved"]), (&json!(12), &json!(true)));
    assert_eq!(onehp("run - --json --set level=0 --set 'max_hp=tough(5)'", file).json()["mean_hp"], 5.0);
    onehp("run - --set sword=3", file).refuses(&["is a define"]);
    assert!(onehp("sweep - attack=1..2 level=12..13", file).err.contains("replace the roll"));
    for show in ["show - --set level=13", "show - --set level=13 --json"] {
        assert_eq!(onehp("run - --json", onehp(show, file).answer()).json()["mean_hp"], 2.0);
    }
}

#[test]
fn a_table_uses_defines_and_still_skips_its_descriptions() {
    let folder = tempfile::tempdir().unwrap();
    let hero = "vars.level = 2\ndefine = { 'bite(x)' = '3 * x' }\nhero.max_hp = 50";
    fs::write(folder.path().join("hero.toml"), hero).unwrap();
    let table = "name,damage,heal\nWhat it is,low to high,health (points)\nRat,bite(bite(level)),bite(level)\n";
    fs::write(folder.path().join("steps.csv"), table).unwrap();
    assert_eq!(onehp_in(folder.path(), "run steps.csv --hero hero.toml --json", "").json()["mean_hp"], 38.0);
}
