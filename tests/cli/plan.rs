//! `plan`: the towers, routes too large for the oracle, and `--write`.

use serde_json::{Value, json};

use crate::support::{onehp, onehp_in};

#[test]
fn every_tower_is_proved_at_its_best_value() {
    let best: Value = serde_json::from_str(include_str!("../data/towers-best.json")).unwrap();
    for (file, best) in best.as_object().unwrap() {
        let plan = onehp(&format!("plan tests/data/towers/{file} --json --time-limit 1000"), "").json();
        assert_eq!([&plan["hp"], &plan["bound"], &plan["proved"]], [&best["hp"], &best["hp"], &json!(true)], "{file}");
    }
}

#[test]
fn long_polynomial_routes_need_no_search() {
    let plan = |hero: Value, steps: Vec<Value>| {
        let plan = onehp("plan - --json --time-limit 1000", json!({ "hero": hero, "step": steps }).to_string()).json();
        json!([plan["hp"], plan["proved"], plan["order"].as_array().map(Vec::len)])
    };
    let amounts = || (0..10_000).map(|n| 1 + n * 37 % 500);
    let blows_then_heals = amounts().map(|n| json!({ "damage": n })).chain(amounts().map(|n| json!({ "heal": n })));
    assert_eq!(plan(json!({ "max_hp": 1000 }), blows_then_heals.collect()), json!([1000, true, 20_000]));
    let ladder = (1..=20_000).rev().map(|n| json!({ "damage": n, "heal": n + 1 }));
    assert_eq!(plan(json!({ "max_hp": "unlimited", "hp": 2 }), ladder.collect()), json!([20_002, true, 20_000]));
}

#[test]
fn a_written_plan_replays_to_the_same_hp() {
    let folder = tempfile::tempdir().unwrap();
    let tower = include_str!("../data/tower-floor.toml").replace("Priest", "Pri\\\"est\\n[[step]]");
    std::fs::write(folder.path().join("tower.toml"), &tower).unwrap();
    for out in ["best.toml", "best.json"] {
        let plan = onehp_in(folder.path(), &format!("plan tower.toml --json --set hp=700 --write {out}"), "").json();
        let replay = onehp_in(folder.path(), &format!("run {out} --json"), "");
        assert_eq!((&plan["hp"], &replay.json()["hp"], &*replay.err), (&json!(342), &json!(342), ""));
    }
    onehp_in(folder.path(), "plan tower.toml --write ./tower.toml", "").refuses(&["it is an input"]);
    onehp_in(folder.path(), "plan tower.toml --set hp=1 --write none.toml", "").answer();
    assert_eq!(std::fs::read_to_string(folder.path().join("tower.toml")).unwrap(), tower);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_hopeless_route_gets_its_reason() {
    for (steps, reason) in [
        ("{ damage = 6, times = 3 }, { heal = 4 }", "at least 18 damage, and HP and all healing come to only 14"),
        (
            "{ name = 'Golem', hp = 1, attack = 1, defense = 9 }, { gain_attack = 9, after = 'Golem' }",
            "\"Golem\" can never be hurt",
        ),
        ("{ takes = 'red key' }, { gives = 'key' }", "\"red key\", which is never found"),
        ("{ damage = 10 }, { heal = 99 }", "at least 10 damage, and the hero can never survive more than 9"),
    ] {
        let ran = onehp("plan -", format!("hero = {{ max_hp = 10, attack = 5 }}\nstep = [{steps}]"));
        assert!(ran.answer().starts_with("No order survives (proved)") && ran.out.contains(reason), "{}", ran.out);
    }
}

#[test]
fn a_stopped_search_keeps_a_valid_bound() {
    let plan = onehp("plan tests/data/towers/dag-100.json --json --time-limit 0", "").json();
    assert!(
        plan["proved"] == false && plan["bound"].as_i64() >= Some(1720) && plan["hp"].as_i64() <= Some(1720),
        "{plan}"
    );
}

#[test]
fn a_search_that_is_stopped_at_once_gives_the_listed_order() {
    let route =
        "hero = { max_hp = 10, attack = 1, regen.amount = 1 }\nstep = [{ hp = 1e6, attack = 1 }, { damage = 1 }]";
    let plan = onehp("plan - --json --time-limit 0", route).json();
    assert_eq!([&plan["order"], &plan["hp"], &plan["bound"]], [&json!([1, 2]), &json!(9), &json!(10)]);
}

#[test]
fn timelines_and_chance_are_refused() {
    onehp("plan examples/boss.toml", "").refuses(&["timeline"]);
    onehp("plan -", "hero.max_hp = 1\nstep = [{ damage = 5 }, { heal = 'd4', optional = true }]")
        .refuses(&["step 2", "chance"]);
}

#[test]
fn battle_royale_stays_right_above_half_of_max_hp() {
    for (input, winnable) in
        [("2 2 3\n2\n2\n1\n1\n", true), ("3 2 4\n1\n3\n3\n2\n2\n", true), ("3 1 4\n2\n2\n2\n3\n", false)]
    {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("input"), input).unwrap();
        let solved = onehp("judge solve battle-royale", input);
        assert_eq!(solved.answer() != "0\n", winnable);
        onehp_in(folder.path(), "judge verify battle-royale input -", solved.out).answer();
    }
}

#[test]
fn chance_is_refused_before_its_dice_are_added_up() {
    // With no time, the dice could never be added up.
    for command in ["plan", "plan --time-limit 0", "min max_hp --any-order"] {
        onehp(&format!("{command} tests/data/slow/plan-dice.toml"), "").refuses(&["step 1", "chance"]);
    }
    let decides_nothing = "hero = { max_hp = 9, attack = '50 + 2d6' }\nstep = [{ hp = 80, damage = 'max(4, d3)' }]";
    assert_eq!(onehp("plan - --json", decides_nothing).json()["hp"], 5);
    let only_between_the_extremes = "hero.max_hp = 9\nstep = [{ damage = 'if(2d6 == 7, 1, 2)' }]";
    onehp("plan -", only_between_the_extremes).refuses(&["chance"]);
}

#[test]
fn a_long_fight_is_not_played_past_the_time_limit() {
    let plan = onehp("plan tests/data/slow/plan-long-fight.toml --time-limit 0", "");
    assert!(plan.answer().contains("stopped before the listed order was played"), "{}", plan.out);
}
