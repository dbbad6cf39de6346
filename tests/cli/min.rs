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
    let regen = "hero = { max_hp = 25, regen.amount = 1 }\nstep = [{ hp = 3e6, damage = 10 }]";
    assert_eq!(least("attack", regen), json!([1_000_000, true]));
}

#[test]
fn none_is_proved_and_explained() {
    let trap = "hero = { max_hp = 9, attack = 1, potions = { count = 1, heal = 1, drink_at = 1 } }\nstep = [{ hp = 50, attack = 9 }, { damage = 9 }]";
    for args in ["defense", "attack", "evasion", "potions.count", "attack --any-order", "defense --any-order"] {
        assert_eq!(least(args, trap), json!([null, true]), "{args}");
    }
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
