//! `onehp sweep`.

use serde_json::{Value, json};

use crate::support::onehp;

/// Max HP 8 to 12 survives, and 13 and 14 die. The file has no `max_hp` of its own.
const POTION: &str = "hero.potions = { count = 1, heal = 10, drink_at = 5 }\nstep = [{ damage = 7, times = 2 }]";

fn column(args: &str, input: &str, field: &str) -> Value {
    let answer = onehp(&format!("sweep - {args} --json"), input).json();
    answer["rows"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn every_row_is_the_answer_of_run() {
    let sweep = onehp("sweep examples/crypt.toml max_hp=40..130:45 attack=3..15:6 --json", "").json();
    let rows = sweep["rows"].as_array().unwrap();
    assert_eq!((rows.len(), &rows[1]["max_hp"], &rows[1]["attack"]), (9, &json!(40), &json!(9)));
    for row in rows {
        let set = format!("--set max_hp={} --set attack={}", row["max_hp"], row["attack"]);
        let run = onehp(&format!("run examples/crypt.toml {set} --json"), "").json();
        for field in ["outcome", "survival", "death", "stuck", "hp", "mean_hp"] {
            assert_eq!(row[field], run[field], "{set}: {field}");
        }
    }
}

#[test]
fn the_table_marks_each_flip() {
    let ran = onehp("sweep - max_hp=6..16", POTION);
    let expected = "Survives with max_hp 8 to 12, 15 to 16.\nDies with max_hp 6 to 7, 13 to 14.\n";
    assert!(ran.answer().starts_with(expected), "{}", ran.out);
    let marked = ran.out.lines().filter(|line| line.contains('←')).map(|line| line.split(' ').next().unwrap());
    assert_eq!(marked.collect::<Vec<_>>(), ["8", "13", "15"]);
}

#[test]
fn a_wide_grid_has_a_shade_for_each_run() {
    let ran = onehp("sweep - potions.count=0..1 max_hp=1..20", POTION);
    assert!(ran.answer().contains("··············██████   15 to 20\n"), "{}", ran.out);
    assert!(ran.out.contains("·······█████··██████   8 to 12, 15 to 20\n"), "{}", ran.out);
}

#[test]
fn a_key_never_hides_a_field_of_run() {
    let input = "vars.death = 1\nhero.max_hp = 20\nstep = [{ damage = 'death' }]";
    let answer = onehp("sweep - hp=10..10 death=3..3 --json", input).json();
    assert_eq!(answer["keys"], json!(["hero.hp", "vars.death"]));
    let fields = ["hero.hp", "vars.death", "hp", "death"].map(|field| answer["rows"][0][field].as_f64().unwrap());
    assert_eq!(fields, [10.0, 3.0, 7.0, 0.0]);
}

#[test]
fn decimals_and_percentages_step_exactly() {
    let input = "hero.max_hp = 200\nstep = [{ damage = 10 }]";
    assert_eq!(column("interval=0.1..0.3:0.1", input, "interval"), json!([0.1, 0.2, 0.3]));
    assert_eq!(column("hit_chance=70%..100%:15%", input, "hit_chance"), json!([0.7, 0.85, 1]));
    assert_eq!(column("hp=0..25%:12.5%", input, "hero.hp"), json!(["0%", "12.5%", "25%"]));
    assert_eq!(column("hp=0..25%:12.5%", input, "hp"), json!([null, 15, 40]));
}

#[test]
fn csv_has_a_row_for_each_run() {
    let expected =
        "max_hp,outcome,survival,death,stuck,hp,mean_hp\n7,dies,0.0,1.0,0.0,,\n8,survives,1.0,0.0,0.0,1,1.0\n";
    assert_eq!(onehp("sweep - max_hp=7..8 --csv", POTION).answer(), expected);
    let korean = onehp("sweep - 레벨=-1..1 --csv", "hero.max_hp = '5 + 레벨'\nstep = [{ damage = 1 }]");
    assert!(korean.answer().starts_with("\u{feff}레벨,outcome,"), "{}", korean.out);
}

#[test]
fn an_error_names_the_values_of_the_first_run_that_fails() {
    let input = "vars.n = 1\nstep = [{ damage = '60 / ((n - 3) * (n - 40))' }]";
    onehp("sweep - max_hp=5..9 n=0..50", input).refuses(&["with max_hp=5, n=3", "zero"]);
}

#[test]
fn bad_ranges_are_refused() {
    for (args, cause) in [
        ("max_hp", "has no range"),
        ("max_hp=5", "not a range"),
        ("max_hp=1...5", "not a range"),
        ("max_hp=9..5", "backwards"),
        ("max_hp=1..x", "not a number"),
        ("max_hp=1..5:0", "above 0"),
        ("max_hp=1..5:-1", "above 0"),
        ("max_hp=1..5:0.5", "whole numbers"),
        ("max_hp=10%..50%", "no percentage"),
        ("max_hp=-5..5", "negative"),
        ("max_hp=1..1e18", "limit of 1e6"),
        ("max_hp=1..2000 attack=1..2000", "limit of 1e6"),
        ("max_hp=1..2 hero.max_hp=3..4", "twice"),
        ("max_hp=1..2 attack=1..2 defense=1..2", "one or two"),
        ("max_pv=1..2", "did you mean `max_hp`"),
        ("max_hp=1..2 hit_chance=50%..100%:10", "not a percentage"),
        ("max_hp=1..2 hit_chance=0.5..1", "needs a step"),
        ("max_hp=1..2 hit_chance=50%..150%:50%", "with hit_chance=150%"),
        ("max_hp=1..2 --csv --json", "together"),
    ] {
        onehp(&format!("sweep - {args}"), POTION).refuses(&[cause]);
    }
}

#[test]
fn with_chance_the_table_marks_a_half_and_nine_in_ten() {
    let ran = onehp("sweep - max_hp=1..11", "step = [{ damage = 'd10' }]");
    let expected = "Survives with max_hp 11.\nSurvives 90% or more with max_hp 10.\n\
        Survives 50% to 90% with max_hp 6 to 9.\nSurvives under 50% with max_hp 2 to 5.\nDies with max_hp 1.\n";
    assert!(ran.answer().starts_with(expected), "{}", ran.out);
}
