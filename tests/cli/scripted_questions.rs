//! `min`, `sweep`, `check`, `plan` and `report` on scenarios with counters, scripts, moves and packs.

use serde_json::{Value, json};

use crate::scripted_runs::{DOOR, OGRE, assert_near, assert_shows};
use crate::support::{onehp, onehp_in};

/// No key but an amount tells that this is not plain. It kills a hero of under 4 HP, and of 7 to 9.
const CURSE: &str = "hero.max_hp = 5\nstep = [{ name = 'Curse', damage = 'if(hero.hp >= 7, 9, 3)' }]";
/// A hero of N HP survives (N - 1) times in 10.
const TRAP: &str = "hero.max_hp = 4\nstep = [{ heal = 1 }, { name = 'Trap', do = 'hit d10' }]";

#[test]
fn min_scans_since_more_may_hurt() {
    let least = onehp("min max_hp - --json", CURSE).json();
    assert_eq!((&least["value"], &least["proved"]), (&json!(4), &json!(true)));
    assert_eq!((&least["fails_above"], &least["step"]), (&json!([[7, 9]]), &json!(1)));
    assert_shows(
        "min max_hp -",
        CURSE,
        &["max_hp 4 is the least that survives (now 5).", "With 3: Dies in \"Curse\"."],
    );
}

#[test]
fn a_counter_is_varied_through_a_var() {
    let camp =
        "vars.rations = 1\nhero = { max_hp = 9, counters = { food = 'rations' } }\nstep = [{ takes = 'food: 3' }]";
    for name in ["counters.food", "hero.counters.food", "hero.food"] {
        for args in [format!("run - --set {name}=3"), format!("min {name} -"), format!("sweep - {name}=1..3")] {
            onehp(&args, camp).refuses(&[name, "let the counter start at a var"]);
        }
    }
    assert_eq!(onehp("min rations - --json", camp).json()["value"], 3);
}

#[test]
fn min_finds_a_chance_and_a_certainty() {
    let least = onehp("min max_hp - --chance 80% --json", TRAP).json();
    assert_eq!((&least["value"], &least["proved"], &least["step"]), (&json!(9), &json!(true), &json!(2)));
    assert_near(&least["survival"], 0.8);
    assert_near(&least["survival_below"], 0.7);
    assert_shows("min max_hp -", TRAP, &["max_hp 11 is the least that is certain to survive (now 4: 30.0%)."]);
}

#[test]
fn min_names_the_step_at_which_most_runs_end() {
    // With 3 HP, half die in the pit, and only a sixth are stuck at the door.
    let least = onehp("min max_hp - --chance 50% --json", DOOR).json();
    assert_eq!((&least["value"], &least["step"]), (&json!(4), &json!(1)));
}

#[test]
fn min_proves_that_there_is_none_only_for_a_range() {
    let in_range = onehp("min max_hp=1..9 - --json", DOOR).json();
    assert_eq!((&in_range["value"], &in_range["proved"]), (&json!(null), &json!(true)));
    let open = onehp("min max_hp - --time-limit 1", DOOR);
    assert!(open.answer().contains("that is not proved") && open.out.contains("The search stopped"), "{}", open.out);
}

#[test]
fn min_refuses_a_key_that_reads_the_state() {
    let rage = "hero = { max_hp = 9, attack = '10 - hero.hp' }\nstep = [{ hp = 3, damage = 1 }]";
    onehp("min attack -", rage).refuses(&["reads the state", "+ extra"]);
}

#[test]
fn a_sweep_and_a_check_play_the_scripts() {
    assert_shows("sweep - max_hp=3..10", CURSE, &["Survives with max_hp 4 to 6, 10.", "Dies with max_hp 3, 7 to 9."]);
    let rows = &onehp("sweep - max_hp=4..5 --json", DOOR).json()["rows"];
    assert_near(&rows[0]["stuck"], 0.25);
    assert_near(&rows[1]["survival"], 2.0 / 3.0);

    let folder = tempfile::tempdir().unwrap();
    for (expected, status) in [("50%", 0), ("75%", 1)] {
        std::fs::write(folder.path().join("door.toml"), format!("expect.survival = '{expected}'\n{DOOR}")).unwrap();
        assert_eq!(onehp_in(folder.path(), "check door.toml", "").status, status);
    }
}

#[test]
fn no_order_is_planned_with_chance_or_while() {
    let hunt = "hero.max_hp = 9\nstep = [{ name = 'Hunt', damage = 1, while = 'hero.hp > 3' }]";
    for command in ["plan -", "min max_hp - --any-order"] {
        onehp(command, DOOR).refuses(&["has chance", "Pit"]);
        onehp(command, hunt).refuses(&["cannot be planned with `while`", "Hunt"]);
    }
}

/// The JSON of a report, and its page.
fn report(scenario: &str) -> (Value, String) {
    let folder = tempfile::tempdir().unwrap();
    let json = onehp_in(folder.path(), "report - -o page.html --json --time-limit 60", scenario).json();
    (json, std::fs::read_to_string(folder.path().join("page.html")).unwrap())
}

#[test]
fn a_report_proves_its_least_values_and_plans_nothing() {
    let (json, page) = report(TRAP);
    let least: Vec<_> = json["least"].as_array().unwrap().iter().map(|least| &least["value"]).collect();
    assert_eq!(least, [6, 10, 11]);
    assert_eq!((&json["complete"], &json["plan"]), (&json!(true), &json!(null)));
    assert!(!page.contains("The best order"));

    // Halving from 12 would find 10.
    let (json, page) = report(&CURSE.replace("max_hp = 5", "max_hp = 12").replace("}]", "}, { heal = 1 }]"));
    assert_eq!((&json["least"][0]["value"], &json["plan"]), (&json!(4), &json!(null)));
    assert!(page.contains("More is not always better: 7–9 fails."));
}

#[test]
fn a_report_shows_moves_and_counters_as_text() {
    let (_, page) = report(&OGRE.replace("Drink", "<b>Drink"));
    assert!(page.contains("<td>Ogre: Smash</td><td>1</td>") && page.contains("<td>flasks</td><td>1</td>"));
    assert!(page.contains("Drink</td><td>1</td>") && !page.contains("<b>Drink"));
}

#[test]
fn a_report_keeps_the_stuck_apart_from_the_dead() {
    // With more HP the key is always found, so that the searches for least values end.
    let (json, page) = report(&DOOR.replace("if d3 > 1", "if d3 > 1 or hero.max_hp > 4"));
    assert_near(&json["stuck"], 0.25);
    assert!(page.contains("<i class=\"stuck\" style=\"width:25%\">") && page.contains("Stuck here"));
}

#[test]
fn a_sweep_says_that_it_replaces_a_formula() {
    let rage = "hero = { max_hp = 9, attack = '10 - hero.hp' }\nstep = [{ hp = 3, damage = 1 }]";
    let notices = &onehp("sweep - attack=1..2 --json", rage).json()["notices"];
    assert!(notices[0].as_str().unwrap().starts_with("plain numbers replace the formula"), "{notices}");
}

#[test]
fn what_cannot_be_decided_is_not_called_certain() {
    // The hero dies only after 1e8 misses in a row, which no search gets to.
    let timer = "hero = { max_hp = 1, attack = 1, hit_chance = '50%' }
        step = [{ hp = 1, damage = 0, on_turn = 'monster.turns += 1; if monster.turns > 100000000 { hit 1 }' }]";
    assert_eq!(onehp("min max_hp=1..1 - --json --time-limit 600", timer).json()["proved"], false);
    let swept = onehp("sweep - max_hp=1..1", timer);
    assert!(swept.answer().contains(">99.9999%") && swept.err.contains("too many to prove"), "{}", swept.err);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("timer.toml"), format!("expect.survival = 1\n{timer}")).unwrap();
    assert_eq!(onehp_in(folder.path(), "check timer.toml", "").status, 1);
}
