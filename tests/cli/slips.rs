//! Likely slips: refused with the spelling for each meaning, and marked by `show`.

use serde_json::{Value, json};

use crate::support::onehp;

#[track_caller]
fn assert_slip(scenario: &Value, parts: &[&str]) {
    let refused = onehp("run -", scenario.to_string());
    refused.refuses(parts);
    let shown = onehp("show -", scenario.to_string());
    assert!(shown.answer().contains("[[step]]"), "{scenario}");
    let cause = refused.err.lines().next().and_then(|line| line.strip_prefix("error: ")).expect("an error");
    assert!(shown.err.contains(cause), "{cause:?} is not in:\n{}", shown.err);
}

#[track_caller]
fn assert_sound(command: &str, scenario: &Value) {
    let ran = onehp(&format!("{command} --json"), scenario.to_string());
    assert_eq!(ran.json()["notices"], json!([]), "{scenario}");
}

fn with_step(step: Value) -> Value {
    json!({ "vars": { "level": 1 }, "hero": { "max_hp": 50, "attack": 5 }, "step": [step] })
}

fn trap(damage: &str) -> Value {
    with_step(json!({ "damage": damage }))
}

#[test]
fn an_amount_that_is_always_0() {
    assert_slip(&trap("1/16"), &["step 1, damage", "\"1/16\"", "0.0625", "\"max_hp * (1/16)\""]);
    assert_slip(&trap("1d4-5"), &["at most -1"]);
    assert_slip(&trap("level * 5%"), &["max_hp"]);
    assert_slip(&json!({ "hero": { "max_hp": 9, "shield": "2/3" }, "step": [{ "damage": 1 }] }), &["hero.shield"]);
}

#[test]
fn a_dash_between_numbers_is_a_slip_whatever_follows() {
    for damage in ["10-14+2", "10-14+8", "10-14 + level", "d6 + 10-14", "level+10-14", "8+10-14", "10-14*level"] {
        assert_slip(&trap(damage), &["`10..14`"]);
    }
}

#[test]
fn the_advice_on_an_amount_is_no_slip_itself() {
    for damage in ["max_hp * (1/16)", "10..14+2", "1d4 + 1d4 + 1d8", "5d6cs>=5", "5d6 >= 5", "3d6! > 5", "2d6ro<=2"] {
        assert_sound("run -", &trap(damage));
    }
}

#[test]
fn what_a_value_happens_to_bring_about_is_no_slip() {
    for damage in
        ["0", "0%", "0..0", "1d4-3", "level - 1", "level / 16", "1%", "d20+2-5", "30-5*level", "2 - 5 * level"]
    {
        assert_sound("run -", &trap(damage));
    }
}

#[test]
fn a_slash_list_is_told_from_a_division() {
    assert_slip(&trap("1d4/1d4/1d8"), &["\"1d4/1d4/1d8\"", "\"1d4 + 1d4 + 1d8\""]);
    for damage in ["300/450/600", "1d6+2 / 1d8+2", "600/20/10"] {
        assert_slip(&trap(damage), &["division"]);
    }
    for damage in ["100/7", "8d6/2", "8d6/2/2", "1d6/2 + 1d4/2", "(600/20)/10", "40/level/2"] {
        assert_sound("run -", &trap(damage));
    }
}

#[test]
fn several_dice_touch_a_comparison_only_in_a_condition_that_can_go_both_ways() {
    for (damage, counted) in [
        ("5d6>=5", "5d6cs>=5"),
        ("5d6==6", "5d6cs==6"),
        ("2 * (5d6<3)", "2 * (5d6cs<3)"),
        ("if(5d6>=5, 3, 0)", "if(5d6cs>=5, 3, 0)"),
        ("(level)d10>level", "(level)d10cs>(level)"),
    ] {
        assert_slip(&trap(damage), &[counted]);
        assert_sound("run -", &trap(counted));
    }
    for damage in ["if(2d6>=7, 3, 0)", "d20>=11", "2d20kh>=11"] {
        assert_sound("run -", &trap(damage));
    }
}

#[test]
fn a_chance_that_counts_in_percent() {
    let with_chance = |chance: &str| with_step(json!({ "attack": 5, "hit_chance": chance }));
    assert_slip(&with_chance("70%-90%"), &["(70..90) * 1%"]);
    for chance in ["70..90", "50 + level", "75 + acc - eva", "acc / 2"] {
        assert_slip(&with_chance(chance), &[&format!("({chance}) * 1%")]);
    }
    for chance in ["75% + acc - eva", "5% + level"] {
        assert_slip(&with_chance(chance), &["adds points to a percentage"]);
    }
    let [halved, scaled] = ["level / 2", "level / 10"].map(|chance| with_chance(chance).to_string());
    onehp("run - --set level=20", halved).refuses(&["(level / 2) * 1%"]);
    onehp("run - --set level=20", scaled).answer();
    for chance in
        ["(2 + acc - eva) / 4", "(70..90) * 1%", "50% + level * 1%", "2/3", "d20 >= 5", "(level - 1) * 10%", "0%"]
    {
        assert_sound("run -", &with_chance(chance));
    }
}

#[test]
fn a_gain_that_is_certain_to_be_negative() {
    assert_slip(&with_step(json!({ "heal": "-level" })), &["heal", "`damage`"]);
    assert_slip(&with_step(json!({ "gain_shield": "0 - 1d6" })), &["gain_shield", "-="]);
    assert_slip(&with_step(json!({ "do": "hero.hp += -2 * level" })), &["`-=` lowers"]);
    assert_sound("run -", &with_step(json!({ "heal": "1 - 2 * level" })));
}

#[test]
fn an_item_that_is_none() {
    for (item, fix) in [("hp: 5", "`heal`"), ("Shield", "`gain_shield`"), ("3 keys", "colon"), ("{ key = 1 }", "colon")]
    {
        assert_slip(&with_step(json!({ "gives": item })), &["gives", fix]);
    }
}

#[test]
fn hp_above_max_hp_unless_a_question_tries_that() {
    let scenario = json!({ "hero": { "max_hp": 40, "hp": 80 }, "step": [{ "damage": 1 }] });
    assert_slip(&scenario, &["hero.hp", "80 is above max_hp"]);
    for command in ["run - --set max_hp=80", "sweep - max_hp=10..100:10", "min max_hp -"] {
        assert_sound(command, &scenario);
    }
}

#[test]
fn damage_skips_accuracy_and_the_formulas() {
    let with_steps = |steps: Value| {
        let rules = json!({ "hit_formula": "if(d20 + acc >= eva, 1, 0)" });
        json!({ "rules": rules, "hero": { "max_hp": 20, "attack": 5, "evasion": 8 }, "step": steps })
    };
    let skipped = |steps: Value, key: &str| assert_slip(&with_steps(steps), &[key, "`damage` skips", "`attack`"]);
    skipped(json!([{ "damage": "2d8+2", "accuracy": 4 }]), "accuracy");
    skipped(json!([{ "damage": 2, "hit_formula": "0.5" }]), "hit_formula");
    skipped(json!([{ "damage": 2 }]), "hit_formula");
    skipped(json!([{ "hp": 4, "damage": 2 }]), "hit_formula");
    assert_sound("run -", &with_steps(json!([{ "damage": 2 }, { "hp": 4, "attack": 2, "accuracy": 4 }])));
    assert_sound("run -", &with_steps(json!([{ "hp": 4, "damage": 2, "hit_chance": 1, "accuracy": 0 }])));
}

#[test]
fn a_stat_that_any_amount_reads_is_read() {
    assert_slip(&with_step(json!({ "hp": 4, "attack": 2, "evasion": 3 })), &["no formula reads `eva`"]);
    assert_sound("run -", &with_step(json!({ "hp": 4, "damage": "monster.evasion", "evasion": 3 })));
}

#[test]
fn a_move_named_attack_must_say_what_it_does() {
    let with_move = |listed: Value| with_step(json!({ "hp": 9, "attack": 1, "move": [listed] }));
    assert_slip(&with_move(json!({ "name": "Attack", "weight": 3 })), &["do = \"attack\""]);
    assert_sound("run -", &with_move(json!({ "name": "Attack", "do": "attack" })));
    assert_sound("run -", &with_move(json!({ "name": "attack", "when": false })));
}

#[test]
fn lasts_does_not_end_a_shield() {
    assert_slip(&with_step(json!({ "at": 0, "reduce": "10%", "lasts": 5, "gain_shield": 20 })), &["`gain_shield`"]);
}

#[test]
fn every_question_refuses_a_slip_and_has_the_notices_in_its_json() {
    let folder = tempfile::tempdir().unwrap();
    let report = format!("report - -o '{}'", folder.path().join("report.html").display());
    let runs = ["run -", "run - --each", "run - --trace", "run - --explain 1"];
    let others = ["plan -", "best -", "min max_hp -", "sweep - max_hp=1..2", "check -", &report];
    for command in runs.into_iter().chain(others) {
        let [slip, rounded] = ["1/16", "2.5"].map(|damage| {
            let mut scenario = trap(damage);
            scenario["expect"] = json!({ "survival": 1 });
            onehp(&format!("{command} --json"), scenario.to_string())
        });
        assert!(slip.status == 2 && slip.err.contains("1/16"), "{command}: {}", slip.err);
        assert!(rounded.json()["notices"][0].as_str().unwrap().contains("2.5"), "{command}");
    }
    let outside_the_bounds = onehp("judge solve dungeon --json", "1 1\n2 1 1\n").json();
    assert_eq!(outside_the_bounds["notices"].as_array().map(Vec::len), Some(1));
}

#[test]
fn many_notices_hide_no_slip() {
    let mut steps = vec![json!({ "damage": "1-2" }); 12];
    steps.push(json!({ "damage": "300/450/600" }));
    assert_slip(&json!({ "hero": { "max_hp": 50 }, "step": steps }), &["300/450/600"]);
}

#[test]
fn only_a_question_that_chooses_the_order_takes_one_that_is_broken() {
    let sword = json!({ "name": "Sword", "after": "Dragon", "heal": 1 });
    let scenario = json!({ "hero": { "max_hp": 9 }, "step": [sword, { "name": "Dragon", "damage": 5 }] }).to_string();
    for command in ["run -", "best -", "min max_hp -", "sweep - max_hp=1..2"] {
        onehp(command, &scenario).refuses(&["must come after \"Dragon\"", "plan --write"]);
    }
    assert_eq!(onehp("plan - --json", &scenario).json()["hp"], 5);
    assert_eq!(onehp("min max_hp - --any-order --json", &scenario).json()["value"], 6);
    assert!(onehp("show -", &scenario).answer().contains("Sword"));
}

#[test]
fn a_scenario_without_steps_is_only_shown() {
    onehp("run -", "hero.max_hp = 9").refuses(&["no steps"]);
    assert!(onehp("show -", "hero.max_hp = 9").answer().contains("max_hp = 9"));
}
