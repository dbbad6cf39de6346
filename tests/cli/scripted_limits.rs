//! Scripts that ask for too much: each gets an answer, or a refusal that names the cause.

use crate::support::{Ran, onehp};

/// A low limit on states, so that the refusal comes soon.
fn run(hero: &str, step: &str) -> Ran {
    onehp("run - --exact --max-states 1e6", format!("hero = {{ {hero} }}\nstep = [{{ {step} }}]"))
}

#[test]
fn a_counter_that_is_only_compared_may_grow_for_ever() {
    for gain in ["1", "1d6"] {
        let hero = format!("max_hp = 9, attack = 0, on_turn = 'hero.rage += {gain}; if hero.rage < 0 {{ hit 1 }}'");
        let ran = run(&hero, "hp = 9, damage = 0");
        assert!(
            ran.answer().starts_with("Stuck at step 1: it can never end.") && !ran.out.contains('>'),
            "{}",
            ran.out
        );
    }
}

#[test]
fn a_counter_that_grows_for_ever_is_named() {
    for gain in ["1", "1d6"] {
        let hero = format!("max_hp = 9, attack = 0, on_turn = 'hero.rage += {gain}; hero.hp += hero.rage'");
        let refused = run(&hero, "hp = 9, damage = 0");
        refused.refuses(&["step 1", "hero.rage"]);
        assert!(!refused.err.contains("min("), "a cap would change the game: {}", refused.err);
    }
}

#[test]
fn a_large_pack_is_blamed_for_its_count() {
    for attack in ["5", "2d6"] {
        let pack = "hp = 10, damage = 1, count = 5000, on_turn = 'monster.hp += 1'";
        run(&format!("max_hp = 1e9, attack = '{attack}'"), pack)
            .refuses(&[" monsters is followed", "leave out --exact"]);
    }
}

#[test]
fn a_let_that_multiplies_the_states_is_named() {
    let script = "let low = 1..3; let wide = 1..10000; hit 1d2; hit low + wide / 5000";
    run("max_hp = 9, attack = 1", &format!("hp = 9, damage = 0, on_turn = '{script}'")).refuses(&["`let wide`"]);
}

#[test]
fn blocks_are_nested_only_so_deep() {
    let nested = |depth: usize| format!("do = '{}hit 1{}'", "if 1 { ".repeat(depth), " }".repeat(depth));
    assert!(run("max_hp = 9", &nested(60)).answer().starts_with("Survives with 8 HP."));
    run("max_hp = 9", &nested(100_000)).refuses(&["64"]);
}

#[test]
fn best_play_that_goes_round_for_millions_of_turns_has_no_exact_value() {
    let stalemate =
        "hero = { max_hp = 12, attack = 'pick(0: 99, 1: 1)', move = [{ when = false, do = 'hero.hp += 4' }] }
        step = [{ hp = 8, damage = 'pick(0: 99999999, 20: 1)', on_turn = 'monster.hp += 1 - (d2 == 1)' }]";
    onehp("best - --exact --time-limit 600", stalemate).refuses(&["does not settle", "`end`"]);
}
