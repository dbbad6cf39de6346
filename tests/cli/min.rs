//! `min`: its answers at sizes too large for the oracle, and its words.

use serde_json::{Value, json};

use crate::support::onehp;

fn least(args: &str, scenario: &str) -> Value {
    let found = onehp(&format!("min {args} - --json"), scenario).json();
    json!([found["value"], found["proved"]])
}

#[test]
fn higher_values_that_fail_are_listed() {
    assert_eq!(onehp("min max_hp examples/potion.toml --json", "").json()["fails_above"], json!([[13, 14]]));
    let halves = onehp("min max_hp=99..103 - --json", "step = [{ damage = '50%', times = 2 }]").json();
    assert_eq!((&halves["value"], &halves["fails_above"]), (&json!(99), &json!([[100, 100], [102, 102]])));
    let harder = onehp("min level=0..50 - --json", "hero.max_hp = 10\nstep = [{ damage = 'level' }]").json();
    assert_eq!((&harder["value"], &harder["fails_above"]), (&json!(0), &json!([[10, 50]])));
}

#[test]
fn large_answers_are_proved() {
    assert_eq!(least("max_hp", "step = [{ damage = 4e17, times = 2 }]"), json!([800_000_000_000_000_001_i64, true]));
    let potions = "hero.potions = { count = 2, heal = 1e9, drink_at = 3e9 }\nstep = [{ damage = 1e9, times = 9 }]";
    assert_eq!(least("max_hp", potions), json!([7_000_000_001_i64, true]));
    let wasted_potions = "hero = { attack = 1000, regen.amount = 2000, potions = { count = 3, heal = 1.5e6, drink_at = '20%' } }\n\
                          step = [{ hp = 1e5, attack = 12000, times = 4, heal = 3e5 }, { damage = 2.5e6, times = 2 }]";
    assert_eq!(least("max_hp --time-limit 600", wasted_potions), json!([6_252_001, true]));
    let regen = "hero = { max_hp = 25, regen.amount = 1 }\nstep = [{ hp = 3e6, damage = 10 }]";
    assert_eq!(least("attack", regen), json!([1_000_000, true]));
}

/// With `--time-limit`, a debug build on a busy machine has all the time that it needs.
fn slow_file(key: &str, file: &str, flags: &str) -> Value {
    onehp(&format!("min {key} tests/data/slow/{file} {flags} --time-limit 600 --json"), "").json()
}

#[test]
fn the_least_attack_with_regeneration_is_proved() {
    let found = slow_file("attack", "min-attack-regen.json", "--chance 90%");
    assert_eq!((&found["value"], &found["proved"]), (&json!(4546), &json!(true)));
}

#[test]
fn the_least_max_hp_with_shields_is_proved() {
    let found = slow_file("max_hp=19461..19462", "min-overshoot.json", "--chance 99.9%");
    assert_eq!((&found["value"], &found["proved"]), (&json!(19462), &json!(true)));
}

#[test]
fn a_chance_that_misses_the_target_does_not_look_as_if_it_met_it() {
    let least = onehp("min max_hp - --chance 95%", "hero.max_hp = 94990\nstep = [{ damage = '0..99999' }]");
    assert!(
        least.answer().contains("(now 94990: 94.99%).\n94999 gives 94.999%, 95000 gives 95.000%."),
        "{}",
        least.out
    );
}

#[test]
fn a_value_that_is_refused_above_the_answer_changes_nothing() {
    // The higher max HP is, the further HP spreads before the hero dies.
    let scenario = "hero.max_hp = 5000\nstep = [{ damage = '1..100', heal = 45, times = 60 }]";
    onehp("run - --exact --max-states 1000", scenario).refuses(&["states"]);
    for question in ["max_hp --chance 50%", "max_hp --chance 50% --set max_hp=1", "max_hp=300..1e6 --chance 50%"] {
        let cramped = least(&format!("{question} --exact --max-states 1000"), scenario);
        assert_eq!((&cramped, &cramped[1]), (&least(question, scenario), &json!(true)), "{question}");
    }
    onehp("min max_hp - --chance 99% --exact --max-states 200", scenario).refuses(&["states", "max_hp = "]);
}

#[test]
fn a_value_that_is_refused_below_the_answer_leaves_it_unproved_at_worst() {
    // The lower `skill` is, the wider the roll.
    let scenario = "vars.skill = 1000\nhero.max_hp = 1e5\nstep = [{ damage = '0..(1e7 / skill)', times = 2 }]";
    let roomy = least("skill=1..2000 --chance 90%", scenario);
    assert_eq!((&least("skill=1..2000 --chance 90% --max-states 5e5", scenario), &roomy[1]), (&roomy, &json!(true)));
    let cramped = onehp("min skill=1..2000 - --chance 90% --max-states 3e4", scenario);
    assert!(cramped.answer().contains("not proved") && cramped.out.contains("the limit of"), "{}", cramped.out);
}

#[test]
fn the_number_of_cores_changes_nothing() {
    let potions = "hero = { max_hp = 900, potions = { count = 2, heal = 250, drink_at = '30%' } }\n\
                   step = [{ damage = '100..300', heal = 150, times = 12 }]";
    let scripted = "hero = { max_hp = 30, on_hurt = 'if hero.hp == 7 { hero.hp = 0 }' }\nstep = [{ damage = '3d12' }]";
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scenario.toml");
    for scenario in [potions, scripted] {
        std::fs::write(&file, scenario).unwrap();
        let text_with = |threads| {
            let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_onehp"));
            command.args(["min", "max_hp", "--chance", "90%", "--time-limit", "600"]).arg(&file);
            String::from_utf8(command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout).unwrap()
        };
        let alone = text_with("1");
        assert!(alone.contains("is the least"), "{alone}");
        assert_eq!([text_with("2"), text_with("7")], [alone.clone(), alone]);
    }
}

#[test]
fn none_is_proved_and_explained() {
    let trap = "hero = { max_hp = 9, attack = 1, potions = { count = 1, heal = 1, drink_at = 1 } }\nstep = [{ hp = 50, attack = 9 }, { damage = 9 }]";
    for args in ["defense", "attack", "potions.count", "attack --any-order", "defense --any-order"] {
        assert_eq!(least(args, trap), json!([null, true]), "{args}");
    }
    onehp("min evasion -", trap).refuses(&["no formula reads `eva`"]);
    let door = onehp("min max_hp -", "step = [{ name = 'Door', takes = 'key' }]");
    assert!(door.answer().contains("stuck at \"Door\""), "{}", door.out);
    let misses = onehp("min max_hp examples/adventuring-day.toml", "");
    assert!(misses.answer().contains("miss for ever") && misses.out.contains("--chance"), "{}", misses.out);
}

#[test]
fn a_stopped_search_says_how_far_it_got() {
    let found = onehp("min max_hp - --json --time-limit 0.2", "step = [{ damage = '100%' }]").json();
    assert_eq!((&found["value"], &found["proved"]), (&json!(null), &json!(false)));
    assert!(found["searched"].is_null() || found["searched"][0] == 1);
}

#[test]
fn the_step_that_sets_the_answer_is_named() {
    let found = onehp(
        "min max_hp - --json",
        "step = [{ damage = 3, heal = 9 }, { damage = '2d6', heal = 99 }, { damage = 5 }]",
    )
    .json();
    assert_eq!((&found["value"], &found["step"]), (&json!(13), &json!(2)));
}

#[test]
fn questions_without_an_answer_are_refused() {
    onehp("min attack examples/adventuring-day.toml", "").refuses(&["holds a roll", "[vars]"]);
    onehp("min hits examples/crypt.toml", "").refuses(&["cannot search"]);
    onehp("min attack=9..3 examples/crypt.toml", "").refuses(&["backwards"]);
    onehp("min attack examples/crypt.toml --chance 95", "").refuses(&["95%"]);
    onehp("min max_hp examples/boss.toml --any-order", "").refuses(&["timeline"]);
    onehp("min max_hp -", "step = [{ damage = 1e18, times = 2 }]").refuses(&["1e18"]);
    onehp("min level -", "hero.max_hp = 9\nstep = [{ damage = '90 / level' }]").refuses(&["level = 0", "level=1.."]);
}
