//! `run`: its screens, its limits, and cases too large for the oracle.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::onehp;

fn run(scenario: Value) -> Value {
    onehp("run - --json", scenario.to_string()).json()
}

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() / expected - 1.0).abs() < 1e-9, "{found} is not {expected:e}");
}

#[test]
fn long_gaps_and_long_fights_are_closed_forms() {
    let hero = json!({ "max_hp": 1e15, "regen": { "amount": 1, "streak": 1000, "bonus": 7 } });
    let gap = run(json!({ "hero": hero, "step": [{ "at": 0, "damage": 1e12 }, { "at": 1e9, "damage": 0 }] }));
    assert_eq!(gap["hp"], 999_001_007_000_000_i64);

    // Each potion is drunk at a wound of 5e11 + 1, and the rest of it is lost.
    let hero = json!({ "max_hp": 1e13, "attack": 1, "potions": { "count": 2, "heal": 1e12, "drink_at": "95%" } });
    assert_eq!(run(json!({ "hero": hero, "step": [{ "hp": 1e12, "damage": 3 }] }))["hp"], 8_000_000_000_005_i64);

    // Monster n attacks 2n - 1 times, so the pack attacks count² times.
    let pack = run(
        json!({ "hero": { "max_hp": 1e18, "attack": 1 }, "step": [{ "hp": 2, "damage": 1, "count": 999_999_999 }] }),
    );
    assert_eq!(pack["hp"], 1_999_999_999);
}

#[test]
fn both_tails_keep_their_accuracy() {
    let rare_death =
        run(json!({ "hero": { "max_hp": 900, "attack": 1, "hit_chance": "50%" }, "step": [{ "hp": 1, "damage": 1 }] }));
    assert_close(&rare_death["death"], 0.5f64.powi(900));
    let rare_life = run(json!({ "hero": { "max_hp": 301 }, "step": [{ "damage": "300d6" }] }));
    assert_close(&rare_life["survival"], 6f64.powi(-300));
    let wide = run(json!({ "hero": { "max_hp": 40_000 }, "step": [{ "damage": "1..1000", "times": 40 }] }));
    assert_close(&wide["death"], 1e-120);
    let nearly_sure =
        run(json!({ "hero": { "max_hp": 1 }, "step": [{ "damage": 1, "hit_chance": "99.999999999999999999%" }] }));
    assert_close(&nearly_sure["survival"], 1e-20);
}

#[test]
fn what_underflows_is_still_possible() {
    for hero in
        [json!({ "max_hp": 1001 }), json!({ "max_hp": 1001, "potions": { "count": 1, "heal": 1, "drink_at": 1 } })]
    {
        let ran = run(json!({ "hero": hero, "step": [{ "damage": "1000d6" }] }));
        assert!(ran["outcome"] == "chance" && ran["survival"].as_f64() > Some(0.0), "{}", ran["survival"]);
    }
    let screen = onehp("run -", "hero.max_hp = 200\nstep = [{ damage = 1, hit_chance = '1%', times = 200 }]");
    assert!(screen.answer().starts_with("Survives >99.9999% of the time"), "{}", screen.out);
}

#[test]
fn a_fight_has_a_mean_length() {
    let rounds = |hits: u32| {
        let hero = json!({ "max_hp": 9, "attack": 1, "hit_chance": "50%", "hits": hits });
        run(json!({ "hero": hero, "step": [{ "hp": 1, "damage": 1 }] }))["steps"][0]["rounds"].clone()
    };
    assert_close(&rounds(1), 2.0);
    assert_close(&rounds(2), 4.0 / 3.0);
}

#[test]
fn the_final_hp_is_binned_when_it_is_wide() {
    let ran = run(json!({ "hero": { "max_hp": 50_000 }, "step": [{ "damage": "1..100000" }] }));
    let bins = ran["distribution"].as_array().unwrap();
    assert_eq!((bins.len(), &bins[0]["from"], &bins[199]["to"]), (200, &json!(1), &json!(49_999)));
    assert_close(&bins.iter().map(|bin| bin["chance"].as_f64().unwrap()).sum::<f64>().into(), 0.49999);
    assert_eq!(
        [&ran["steps"][0]["hp_p10"], &ran["steps"][0]["hp_median"], &ran["steps"][0]["hp_p90"]],
        [5000, 25_000, 45_000]
    );
}

#[test]
fn exploding_states_are_refused_with_their_cause() {
    // With scripts, each value of the shield is a state of its own.
    let step = json!({ "name": "Boss", "hp": 9, "damage": "3600..4000", "do": "hero.hp += 1" });
    let scenario = json!({ "hero": { "max_hp": 200_000, "attack": 1, "shield": 90_000, "on_hit": "hero.hp += 1" }, "step": [step] });
    onehp("run - --exact --max-states 1e5", scenario.to_string()).refuses(&[
        "\"Boss\"",
        "hero.shield",
        "states",
        "--max-states",
    ]);
    onehp("run - --exact --max-states 100", "hero.max_hp = 900\nstep = [{ damage = '1..500' }]")
        .refuses(&["step 1", "limit of 100"]);
}

#[test]
fn each_step_is_tried_on_a_fresh_hero() {
    let steps = json!([{ "hp": 30, "attack": 7 }, { "hp": 5, "attack": 1, "defense": 12 }, { "damage": 99 }, { "damage": "1d4" }]);
    let each =
        onehp("run - --each --json", json!({ "hero": { "max_hp": 20, "attack": 10 }, "step": steps }).to_string())
            .json();
    let column =
        |field: &str| Value::from_iter(each["steps"].as_array().unwrap().iter().map(|step| step[field].clone()));
    assert_eq!(column("outcome"), json!(["survives", "dies", "dies", "survives"]));
    assert_eq!(column("hp_lost"), json!([14, null, null, 2.5]));
    assert_eq!(column("cheaper_at_attack"), json!([15, 13, null, null]));
}

#[test]
fn explain_resolves_each_side() {
    let hero = json!({ "max_hp": 50, "attack": "1d6", "accuracy": 4, "dodge_chance": "20%", "hit_formula": "if(d20 + acc >= eva, 1, 0)" });
    let steps =
        json!([{ "gain_attack": 2 }, { "name": "Wolf", "hp": 9, "attack": 4, "evasion": 15, "crit_chance": 0.5 }]);
    let scenario = json!({ "hero": hero, "step": steps }).to_string();
    let explained = &onehp("run - --explain Wolf --json", &scenario).json()["explain"];
    assert_close(&explained["hero"]["hit_chance"], 0.5);
    assert_close(&explained["enemy"]["hit_chance"], 0.8);
    assert_eq!(
        [&explained["hero"]["min_damage"], &explained["hero"]["max_damage"], &explained["enemy"]["max_damage"]],
        [3, 8, 8]
    );
    onehp("run - --explain Wolff", &scenario).refuses(&["did you mean \"Wolf\""]);
    onehp("run - --trace --exact", &scenario).refuses(&["chance", "leave out --exact"]);
}

#[test]
fn a_long_table_is_folded_around_the_closest_call() {
    let steps: Vec<_> =
        (1..=500).map(|number| json!({ "damage": if number == 250 { 9 } else { 1 }, "heal": 9 })).collect();
    let ran = onehp("run -", json!({ "hero": { "max_hp": 10 }, "step": steps }).to_string());
    assert!(ran.answer().lines().count() < 40 && ran.out.contains("… 235 more"), "{}", ran.out);
    assert!(ran.out.lines().any(|line| line.starts_with("250 ") && line.ends_with("closest call")), "{}", ran.out);
}

#[test]
fn names_cannot_control_the_terminal() {
    let scenario = json!({ "hero": { "max_hp": 5, "attack": 1 }, "step": [{ "name": "a\u{1b}[2J\nb\u{202e}", "hp": 2, "damage": 1 }] });
    for command in ["run -", "run - --trace", "run - --each", "run - --explain 1", "plan -", "min max_hp -"] {
        let ran = onehp(command, scenario.to_string());
        assert!(ran.answer().contains("a\\u{1b}[2J\\nb") && !ran.out.contains(['\u{1b}', '\u{202e}']), "{}", ran.out);
    }
}

#[test]
fn a_plain_number_is_rounded_down_with_a_notice() {
    let ran = onehp("run -", "hero = { max_hp = 50, regen.amount = '1%' }\nstep = [{ damage = 2.5 }]");
    assert!(ran.answer().starts_with("Survives with 48 HP"));
    assert!(ran.err.contains("2.5 is rounded down to 2"), "{}", ran.err);
}

#[test]
fn set_supplies_and_replaces_keys_and_vars() {
    let scenario = "\u{feff}[vars]\r\n\"레벨\" = 1\r\n[[step]]\r\ndamage = '10 * 레벨'\r\n[[step]]\r\nwait = 2\r\n";
    assert_eq!(onehp("run - --json --set max_hp=50 --set 레벨=3 --set regen.amount=4", scenario).json()["hp"], 28);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("long.toml");
    std::fs::write(&file, "hero.max_hp = 9\nstep = [{ damage = 0, times = 50000 }]").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_onehp"));
    let mut child =
        command.args(["run", "--trace"]).arg(file).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 8]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

/// The fight is large enough to be shared out. The figure is from a solver that shared nothing out.
#[test]
fn no_digit_of_a_long_run_depends_on_the_threads() {
    let on_threads = |threads: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_onehp"));
        command.args(["run", "--json", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/wolves.toml")]);
        command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    let alone = on_threads("1");
    assert!(alone == on_threads("3"));
    let run: serde_json::Value = serde_json::from_slice(&alone).unwrap();
    crate::best::assert_close(&run["survival"], 0.4096816677003831);
}
