//! `onehp show`.

use crate::support::onehp;

fn answer(args: &str, input: &str) -> serde_json::Value {
    onehp(&format!("run --json {args}"), input).figures()
}

fn planned(args: &str, input: &str) -> serde_json::Value {
    onehp(&format!("plan --json {args}"), input).figures()
}

#[test]
fn what_is_shown_runs_to_the_same_answer() {
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap();
    let names = examples.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let scenarios: Vec<String> = names.filter(|name| name.ends_with(".toml")).collect();
    assert!(scenarios.len() > 5);
    for name in scenarios {
        let whose = if name == "party.toml" { "Knight." } else { "" };
        let args = format!("examples/{name} --set {whose}shield=3");
        for format in ["", "--json"] {
            let shown = onehp(&format!("show {args} {format}"), "");
            assert!(!shown.answer().contains("_file"), "{name}");
            let answer = if name == "tower.toml" { planned } else { answer };
            assert_eq!(answer("-", shown.answer()), answer(&args, ""), "{name} {format}");
        }
    }
}

#[test]
fn a_table_is_shown_without_a_hero() {
    let ran = onehp("show -", "Name,HP,ATK,Crit,Gold\nRat,\"1,200\",5,25,3");
    let expected = "format = 1\n\n[[step]]\nname = \"Rat\"\nhp = 1200\nattack = 5\ncrit_chance = \"25%\"\n";
    assert_eq!(ran.answer(), expected);
    assert!(ran.err.contains("not used: \"Gold\""), "{}", ran.err);
}

#[test]
fn a_fault_is_refused_as_by_any_command() {
    onehp("show -", "step = [{ damage = 'level' }]").refuses(&["level", ":1"]);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let name = "a\u{1b}[2J\u{9b}2J\u{202e}b";
    let scenario = serde_json::json!({ "hero": { "max_hp": 5 }, "step": [{ "name": name, "gives": { name: 1 } }] });
    let shown = onehp("show -", scenario.to_string());
    assert!(shown.answer().is_ascii() && !shown.answer().contains('\u{1b}'), "{:?}", shown.answer());
    assert_eq!(answer("-", shown.answer())["steps"][0]["name"], name);
}
