//! Counts, chances and times as amounts, and stats below 0.

use serde_json::{Value, json};

use crate::support::{Ran, onehp};

fn ask(args: &str, scenario: &Value) -> Ran {
    onehp(args, scenario.to_string())
}

#[track_caller]
fn assert_survival(scenario: &Value, expected: f64) {
    let survival = ask("run - --json", scenario).json()["survival"].as_f64().unwrap();
    assert!((survival - expected).abs() < 1e-12, "{survival} is not {expected}");
}

#[track_caller]
fn least(question: &str, scenario: &Value) -> Value {
    let answer = ask(&format!("min {question} - --json"), scenario).json();
    assert_eq!(answer["proved"], true);
    answer["value"].clone()
}

#[test]
fn hits_are_rolled_for_each_attack_of_each_monster() {
    let step = json!({ "damage": "11..14", "hits": "pick(2: 3, 3: 3, 4: 1, 5: 1)" });
    assert_survival(&json!({ "hero": { "max_hp": 40 }, "step": [step] }), 0.69140625);
    // The two monsters make three attacks in all, and only three single blows are survived.
    let pack = json!({ "hp": 1, "count": 2, "first": true, "damage": 1, "hits": "d2" });
    let scenario = json!({ "hero": { "max_hp": 4, "attack": 1 }, "step": [pack] });
    assert_survival(&scenario, 0.125);
    assert!(ask("run - --explain 1", &scenario).answer().contains("1 to 2 (mean 1.5) blows every 1 s"));
    ask("plan -", &scenario).refuses(&["chance"]);
}

#[test]
fn a_count_is_rolled_for_each_fight_and_may_be_zero() {
    let pack = |count: Value| {
        let step = json!({ "name": "Rats", "hp": 1, "count": count, "damage": 1, "times": 2 });
        json!({ "hero": { "max_hp": 1, "attack": 1 }, "step": [step] })
    };
    assert_survival(&pack(json!("d4 - 2")), 0.75 * 0.75);
    assert!(ask("run -", &pack(json!("d4 - 2"))).answer().contains("Rats ×(d4 - 2)"));
    ask("run -", &pack(json!("1..20000"))).refuses(&["count", "limit of 1e4"]);
    for zero in [json!(0), json!("(0)")] {
        assert_survival(&pack(zero), 1.0);
    }
}

#[test]
fn a_chance_is_read_like_a_hit_formula() {
    let duel = |chance: Value| {
        let hero = json!({ "max_hp": 1, "attack": 1, "hit_chance": 0.4 });
        json!({ "hero": hero, "step": [{ "hp": 1, "attack": 1, "hit_chance": chance }] })
    };
    assert_survival(&duel(json!("2/3")), 0.5);
    assert_survival(&duel(json!("d3 > 1")), 0.5);
    assert_survival(&duel(json!("50% + atk / 6")), 0.5);
    for too_high in [json!(35), json!("150%"), json!("(2)")] {
        ask("run -", &duel(too_high)).refuses(&["from 0% to 100%"]);
    }
    let trap = json!({ "hero": { "max_hp": 1 }, "step": [{ "damage": 1, "hit_chance": "atk / 10" }] });
    ask("run -", &trap).refuses(&["hit_chance", "no `attack`"]);
}

#[test]
fn stats_go_below_zero_unless_the_rule_is_off() {
    let mut scenario = json!({
        "hero": { "max_hp": 5, "evasion": 12 },
        "step": [{ "attack": 5, "accuracy": -2 }],
        "rules": { "hit_formula": "if(d20 + acc >= eva, 1, 0)" },
    });
    assert_survival(&scenario, 0.65);
    let stopped = ask("run - --set negative_stats=false", &scenario);
    assert!(stopped.answer().contains("55") && stopped.err.is_empty(), "{}", stopped.err);

    ask("min evasion=-9..30 - --set negative_stats=false", &scenario).refuses(&["negative_stats"]);

    scenario["step"][0]["accuracy"] = json!(-25);
    assert_eq!(least("evasion=-9..30", &scenario), -4);
    assert_eq!(least("evasion", &scenario), 0);
    let from_zero = ask("min evasion -", &scenario);
    assert!(from_zero.answer().contains("evasion 0 is the least from 0 up"), "{}", from_zero.answer());
    assert!(from_zero.answer().contains("No value below 0 was tried"), "{}", from_zero.answer());
}

#[test]
fn min_does_not_take_a_negative_stat_to_be_positive() {
    let rules = json!({ "negative_stats": true, "attack_formula": "def * def" });
    let scenario = json!({ "rules": rules, "hero": { "max_hp": 5 }, "step": [{ "attack": 1 }] });
    assert_eq!(least("defense=-9..9", &scenario), -2);
}

#[test]
fn a_gain_may_be_a_loss_but_an_attack_stops_at_zero() {
    let cursed = |attack: &str, gains: Value| {
        let hero = json!({ "max_hp": 50, "attack": attack, "attack_formula": "atk + 1" });
        let steps = json!([gains, { "hp": 6, "attack": 2 }]);
        ask("run - --json", &json!({ "vars": { "curse": 3 }, "hero": hero, "step": steps })).json()["hp"].clone()
    };
    assert_eq!(cursed("2", json!({ "gain_defense": -4 })), 50 - 6);
    assert_eq!(cursed("2", json!({ "gain_attack": -9 })), 50 - 5 * 2);
    assert_eq!(cursed("1 - curse", json!({ "gain_attack": 2 })), 50 - 2);
}

#[test]
fn repeats_and_times_follow_their_vars() {
    let step = json!({ "damage": 1, "at": "start", "every": "1/3", "until": "stop" });
    let scenario = json!({ "vars": { "start": 0, "stop": 1 }, "hero": { "max_hp": 10 }, "step": [step] });
    assert_eq!(ask("run - --json", &scenario).json()["hp"], 6);
    assert_eq!(ask("run - --json --set stop=2", &scenario).json()["hp"], 3);
    ask("run - --set start=2", &scenario).refuses(&["until", "before `at`", "start = 2", "stop = 1"]);
    ask("run - --set start=-1", &scenario).refuses(&["at", "comes to -1", "start = -1"]);
    ask("run - --set stop=1e9", &scenario).refuses(&["1e8 occurrences", "stop = 1000000000"]);

    // Only the pairs of a sweep need be valid, and not one new value with one old.
    let built = onehp::Scenario::from_json(&scenario.to_string()).unwrap();
    let sweep = built.sweep(&["start=5..6", "stop=6..7"], &onehp::Control::new()).unwrap();
    assert_eq!(sweep.to_csv().lines().count(), 5);
    assert_eq!(built.with("stop", 2).unwrap().run().unwrap().hp(), Some(3));
    assert!(built.to_toml().contains("every = \"1/3\""));
}

#[test]
fn min_is_not_misled_by_what_holds_only_at_the_lowest_value() {
    let steps = json!([{ "gives": "coin", "times": "n + 1" }, { "takes": "coin: 4" }]);
    assert_eq!(least("n", &json!({ "hero": { "max_hp": 1 }, "step": steps })), 3);
    // At 0 there is no potion, and what one heals falls as their number rises.
    let hero = json!({ "max_hp": 10, "potions": { "count": "n", "heal": "if(n < 3, 4, 0)", "drink_at": 9 } });
    assert_eq!(least("n", &json!({ "hero": hero, "step": [{ "damage": 8, "times": 2 }] })), 2);
}

#[test]
fn min_meets_an_invalid_value_only_if_all_below_it_fail() {
    let fight = |hp: i64| {
        let hero = json!({ "max_hp": 1, "attack": 10, "crit_chance": 1, "crit_damage": "1 + level / 2" });
        json!({ "hero": hero, "step": [{ "hp": hp, "damage": 1 }] })
    };
    assert_eq!(least("level", &fight(95)), 17);
    ask("min level -", &fight(101)).refuses(&["crit_damage", "level = 19", "to 1000%"]);
    let repeats = json!({ "hero": { "max_hp": 9 }, "step": [{ "damage": 1, "times": "n - 5" }] });
    assert_eq!(least("n=5..9", &repeats), 5);
}
