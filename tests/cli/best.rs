//! `onehp best` and `onehp min --best`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{onehp, onehp_in};

pub const DUEL: &str = include_str!("../../examples/duel.toml");
pub const DUEL_BEST: f64 = 0.753930893425093;
pub const DUEL_AS_WRITTEN: f64 = 0.5539699626518079;

/// The blows come to 280. Rampart can cover two, and only 30% off both of 90 saves the hero, with 4 HP.
pub const COOLDOWN: &str = r#"
hero = { max_hp = 230, counters = { charge = 1 } }
step = [
  { name = "Rampart", at = 0, every = 1, until = 50, optional = true, takes = "charge", reduce = "30%", lasts = 20 },
  { at = 10, damage = 60 },
  { at = 20, damage = 90 },
  { at = 35, damage = 90 },
  { at = 50, damage = 40 },
]"#;
/// The gold buys two nights of the three, and the pit is of no use.
const INN: &str = r#"
hero = { max_hp = 20, hp = 4, counters = { gold = 2 } }
step = [
  { name = "Pit", optional = true, damage = "1d2" },
  { name = "Well", optional = true, heal = 1 },
  { name = "Inn", optional = true, times = 3, takes = "gold", heal = 2 },
  { damage = "1d10" },
]"#;
const DIG: &str = r#"
hero.max_hp = 20
step = [{ name = "Dig", optional = true, while = "hero.gold < 10", damage = "1d6", gives = "gold" }]"#;

#[track_caller]
pub fn assert_close(found: &Value, expected: f64) {
    let number = found.as_f64().expect("a number");
    assert!((number - expected).abs() <= 1e-9 * expected, "{number} is not {expected}");
}

/// A fight of 10 HP against 10 HP, for a hero with these keys.
fn fight(hero: &str) -> String {
    format!("hero = {{ max_hp = 10, {hero} }}\nstep = [{{ hp = 10, damage = '1d6' }}]")
}

fn screen(scenario: &str, flags: &str) -> String {
    onehp(&format!("best - {flags}"), scenario).answer().to_owned()
}

#[test]
fn a_few_rules_come_close_to_best_play_in_the_duel() {
    let best = onehp("best - --json", DUEL).json();
    assert_close(&best["value"], DUEL_BEST);
    assert_close(&best["as_written"], DUEL_AS_WRITTEN);
    assert!((1..=8).contains(&best["advice"].as_array().unwrap().len()), "{best}");
    let advised = best["advised"].as_f64().unwrap();
    assert!((0.73..DUEL_BEST + 1e-9).contains(&advised), "{best}");
    assert_eq!((&best["maximize"], &best["never_worth_taking"]), (&Value::Null, &json!([])));

    let text = screen(DUEL, "");
    assert!(text.starts_with("Best play survives 75.4% of the time; as written, 55.4%.\n"), "{text}");
    for rule in best["advice"].as_array().unwrap() {
        assert!(text.contains(rule.as_str().unwrap()), "{rule} is not in {text}");
    }
}

#[test]
fn a_larger_duel_gives_what_a_model_checker_does() {
    let best = onehp("best - --json --set size=88 --set foe=160 --set flasks=3 --time-limit 600", DUEL).json();
    assert_close(&best["value"], 0.649988782934075);
}

#[test]
fn one_cooldown_is_kept_for_the_two_hardest_blows() {
    let best = onehp("best - --maximize hero.hp --json", COOLDOWN).json();
    assert_close(&best["value"], 4.0);
    assert_close(&best["advised"], 4.0);
    assert_eq!((&best["maximize"], &best["as_written"]), (&json!("hero.hp"), &json!(0.0)));
    let text = screen(COOLDOWN, "--maximize hero.hp");
    assert!(text.starts_with("Best play ends with hero.hp at 4.00 on average; as written, 0.\n"), "{text}");
    assert!(text.contains("counts as 0") && text.contains("1. Take Rampart only at "), "{text}");
}

#[test]
fn optional_steps_are_skipped_or_cut_short() {
    assert_close(&onehp("best - --json", INN).json()["value"], 0.8);
    let text = screen(INN, "");
    for part in ["As written, no optional step is skipped.", "1. Skip Pit.", " Inn ", "Take all other optional steps."]
    {
        assert!(text.contains(part), "{part:?} is not in {text}");
    }
}

#[test]
fn a_run_of_the_written_file_gives_what_the_advice_does() {
    let weighted = fight("move = [{ weight = 2, do = 'hit 1d4' }, { weight = 1, do = 'hit 1d10' }]");
    let cases = [(DUEL, ""), (INN, ""), (&weighted, ""), (COOLDOWN, "hero.hp"), (DIG, "hero.gold"), (DUEL, "hero.hp")];
    let folder = TempDir::new().unwrap();
    for (scenario, amount) in cases {
        for file in ["out.toml", "out.json"] {
            let with_amount = |flag: &str| if amount.is_empty() { String::new() } else { format!("{flag} {amount}") };
            let command = format!("best - --json --write {file} {}", with_amount("--maximize"));
            let best = onehp_in(folder.path(), &command, scenario).json();
            assert!(best["advised"].as_f64() > best["as_written"].as_f64(), "{best}");
            let run = onehp_in(folder.path(), &format!("run {file} --json {}", with_amount("--measure")), "").json();
            let mean = run["measure"]["mean"].as_f64().unwrap_or(1.0);
            assert_close(&best["advised"], run["survival"].as_f64().unwrap() * mean);
            let written = fs::read_to_string(folder.path().join(file)).unwrap();
            assert_eq!(written.starts_with('{'), file.ends_with(".json"));
        }
    }
}

#[test]
fn no_input_is_written_over() {
    let folder = TempDir::new().unwrap();
    let inputs = [
        ("day.toml", "monsters_file = 'zoo.txt'\nhero = { max_hp = 9, attack = 2 }\nstep = [{ monster = 'Rat' }]"),
        ("zoo.txt", "name,hp,attack\nRat,3,1\n"),
    ];
    for (file, text) in inputs {
        fs::write(folder.path().join(file), text).unwrap();
    }
    for (file, text) in inputs {
        onehp_in(folder.path(), &format!("best day.toml --write ./{file}"), "").refuses(&["it is an input"]);
        assert_eq!(fs::read_to_string(folder.path().join(file)).unwrap(), text);
    }
    onehp_in(folder.path(), "best day.toml --write other.csv", "").refuses(&["not a .csv file"]);
}

#[test]
fn figures_that_differ_do_not_look_equal() {
    let scenario = "hero.max_hp = 8001\nstep = [{ damage = 1, optional = true }, { damage = '1..10000' }]";
    let text = screen(scenario, "");
    assert!(text.starts_with("Best play survives 80.00% of the time; as written, 79.99%.\n"), "{text}");
}

#[test]
fn a_free_move_that_does_nothing_wins_nothing() {
    let taunts = fight("attack = '1d6', move = [{ name = 'Taunt', time = 0 }]");
    let best = onehp("best - --json", &taunts).json();
    let without = onehp("run - --json", fight("attack = '1d6'")).json()["survival"].as_f64().unwrap();
    assert_close(&best["value"], without);
    assert_eq!((&best["as_written"], &best["never_worth_taking"]), (&json!(0.0), &json!(["Taunt"])));
    let text = screen(&taunts, "");
    assert!(text.contains("  1. Always make the usual attack.\n\nNever worth taking"), "{text}");
}

#[test]
fn the_own_rules_are_the_advice_if_none_do_better() {
    let text = screen(&fight("move = [{ name = 'Jab', weight = 2, do = 'hit 3' }, { weight = 1, do = 'hit 3' }]"), "");
    let rules = "The scenario's own rules do as well as best play:\n  \
                 1. Jab at random, with weight 2.\n  2. Move 2 at random, with weight 1.\n\n";
    assert!(text.contains(rules), "{text}");

    let text = screen(&fight("move = [{ name = 'attack', needs = 'hero.hp > 0', do = 'hit 3' }]"), "");
    assert!(text.ends_with("  1. Attack whenever possible.\n  2. Otherwise wait.\n"), "{text}");
}

#[test]
fn there_is_no_advice_where_nothing_can_help() {
    let nothing_to_choose = "There is nothing to choose: the hero has no moves, and no step is optional.\n";
    let pit = "hero.max_hp = 3\nstep = [{ damage = '1d4' }]";
    assert_eq!(screen(pit, ""), format!("The hero survives 50.0% of the time.\n{nothing_to_choose}"));
    assert!(onehp("min max_hp - --best", pit).answer().contains(nothing_to_choose));

    let doom = "hero.max_hp = 3\nstep = [{ heal = 1, optional = true }, { damage = 3 }]";
    assert_eq!(screen(doom, ""), "No way of playing survives.\n");
    assert!(screen(doom, "--maximize hero.hp").starts_with("No way of playing survives with hero.hp above 0.\n"));
}

#[test]
fn drink_at_stays_a_rule_and_gets_a_notice() {
    let scenario = fight("attack = '1d6', potions = { count = 1, heal = 5, drink_at = 2 }");
    let best = onehp("best - --json", &scenario).json();
    assert_close(&best["value"], onehp("run - --json", &scenario).json()["survival"].as_f64().unwrap());
    assert!(best["notices"][0].as_str().unwrap().contains("name = \"Drink\""), "{best}");
}

#[test]
fn names_cannot_steer_the_terminal() {
    let text = screen(&fight(r#"move = [{ name = "A\u001b[2J", do = "hit 5" }, { name = "B\u001b[2J" }]"#), "");
    assert!(text.contains("1. A") && text.contains(": B") && !text.contains('\u{1b}'), "{text:?}");
}

#[test]
fn a_step_after_an_optional_one_is_refused() {
    let scenario =
        "hero.max_hp = 9\nstep = [{ name = 'Door', optional = true, damage = 1 }, { after = 'Door', heal = 1 }]";
    for command in ["best -", "min max_hp - --best"] {
        onehp(command, scenario).refuses(&["step 2", "must come after \"Door\"", "`takes` or `while`"]);
    }
}

#[test]
fn a_counter_without_bound_is_named_in_the_refusal() {
    let scenario = "hero.max_hp = 9\nstep = [{ optional = true, while = true, gives = 'gold' }]";
    let command = "best - --maximize hero.gold --exact --max-states 1e5 --time-limit 600";
    onehp(command, scenario).refuses(&["more states than the limit", "hero.gold"]);
}

#[test]
fn an_amount_that_can_be_negative_or_rolls_is_refused() {
    for scenario in [DUEL, &fight("attack = '1d6'")] {
        onehp("best - --maximize 'hero.hp - 5'", scenario).refuses(&["\"hero.hp - 5\" can come to -"]);
    }
    onehp("best - --maximize 1d4", DUEL).refuses(&["--maximize", "rolls"]);
}

#[test]
fn without_time_there_is_no_answer_and_no_file() {
    let folder = TempDir::new().unwrap();
    onehp_in(folder.path(), "best - --time-limit 0 --write out.toml", DUEL).refuses(&["stopped", "--time-limit"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn min_finds_the_least_value_under_best_play() {
    let least = onehp("min flasks=0..5 - --best --chance 90% --json --time-limit 600", DUEL).json();
    assert_eq!((&least["value"], &least["proved"]), (&json!(4), &json!(true)));
    for (field, flasks) in [("survival", 4), ("survival_below", 3)] {
        let best = onehp(&format!("best - --json --set flasks={flasks}"), DUEL).json();
        assert_close(&least[field], best["value"].as_f64().unwrap());
    }
    let text = onehp("min max_hp=1..300 - --best --time-limit 600", COOLDOWN).answer().to_owned();
    assert!(text.starts_with("max_hp 227 is the least") && text.contains("under best play"), "{text}");
    onehp("min max_hp - --best --any-order", COOLDOWN).refuses(&["--best", "--any-order"]);
}
