//! `onehp report`. How its pages look is tested in tests/browser.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{onehp, onehp_in};

const DEN: &str = include_str!("../../examples/den.toml");
const CRYPT: &str = include_str!("../../examples/crypt.toml");

/// The page for a scenario, and the command's JSON.
pub fn report(scenario: &str, flags: &str) -> (String, Value) {
    let folder = TempDir::new().unwrap();
    let answer = onehp_in(folder.path(), &format!("report - -o out.html --json {flags}"), scenario).json();
    (fs::read_to_string(folder.path().join("out.html")).unwrap(), answer)
}

/// The text from the element with this id up to `end`, with a `|` after each piece.
pub fn text(page: &str, id: &str, end: &str) -> String {
    let (_, rest) = page.split_once(&format!("id=\"{id}\"")).expect(id);
    let pieces = rest[..rest.find(end).unwrap()].split('<').filter_map(|tag| Some(tag.split_once('>')?.1.trim()));
    pieces.filter(|piece| !piece.is_empty()).map(|piece| format!("{}|", piece.replace("&#34;", "\""))).collect()
}

#[test]
fn its_numbers_are_those_of_run_and_min() {
    for (scenario, goals) in [(CRYPT, &[100][..]), (DEN, &[50, 90, 99])] {
        let (page, answer) = report(scenario, "--time-limit 600");
        let run = onehp("run - --json", scenario).json();
        for field in ["outcome", "survival", "death", "stuck", "hp", "mean_hp"] {
            assert_eq!(answer[field], run[field], "{field}");
        }
        let verdict = onehp("run -", scenario).answer().lines().next().unwrap().to_owned();
        assert_eq!(text(&page, "answer", "</h1>"), verdict + "|");
        let table = text(&page, "steps", "</table>");
        for step in run["steps"].as_array().unwrap() {
            let hp = format!("|{:.1}|", step["mean_hp"].as_f64().unwrap());
            assert!(table.contains(&hp) || table.contains(&hp.replace(".0", "")), "{hp} is not in {table}");
        }
        for (key, goal) in
            ["max_hp", "attack", "defense"].iter().flat_map(|key| goals.iter().map(move |goal| (key, goal)))
        {
            let least = &onehp(&format!("min {key} - --chance {goal}% --json"), scenario).json()["value"];
            let shown = format!("|{}", text(&page, &format!("least-{key}-{goal}"), "</p>"));
            assert!(shown.contains(&format!("|{least}|")), "{key} at {goal}%: {least} is not in {shown}");
            let listed = json!({ "key": key, "chance": f64::from(*goal) / 100.0, "value": least, "proved": true, "error": null });
            assert!(answer["least"].as_array().unwrap().contains(&listed), "{listed}");
        }
    }
}

#[test]
fn a_negative_stat_says_where_its_search_starts() {
    let card = |max_hp: u32| {
        let hero = format!("hero = {{ max_hp = {max_hp}, defense = -2 }}");
        let (page, _) = report(&format!("rules.negative_stats = true\n{hero}\nstep = [{{ attack = 5 }}]"), "");
        text(&page, "least-defense-100", "</p>")
    };
    assert_eq!(card(50), "-4|the lowest tried|");
    assert_eq!(card(9), "-3|1 less|");
}

#[test]
fn a_curve_marks_where_more_is_worse() {
    let scenario =
        "hero = { max_hp = 10, potions = { count = 1, heal = 10, drink_at = 5 } }\nstep = [{ damage = 7, times = 2 }]";
    let curves = text(&report(scenario, "--time-limit 600").0, "curves", "</section>");
    for part in ["|now 10|survives from 8|fails from 13|survives from 15|", "12 ends with 5 HP, but 13 dies"] {
        assert!(curves.contains(part), "{part} is not in {curves}");
    }
}

#[test]
fn a_breakpoint_of_a_var_is_found_exactly_on_a_wide_range() {
    let scenario = "vars.gold = 1000000\nhero.max_hp = 'gold'\nstep = [{ damage = 765431 }]";
    let curves = text(&report(scenario, "--time-limit 600").0, "curves", "</section>");
    assert_eq!(curves.matches("|survives from 765432|").count(), 2, "{curves}");
}

#[test]
fn the_best_order_stands_beside_the_listed_one() {
    let scenario = "hero.max_hp = 10\nstep = [{ name = 'Well', heal = 6 }, { name = 'Pit', damage = 7, times = 2 }]";
    let (page, answer) = report(scenario, "--time-limit 600");
    assert_eq!(answer["plan"], json!({ "hp": 2, "proved": true }));
    let order = text(&page, "order", "</section>");
    assert!(order.ends_with("|Best order|#|Step|HP after|2|Pit|3|1|Well|9|2|Pit|closest call|2|"), "{order}");
}

#[test]
fn what_is_not_available_says_why() {
    let (page, _) =
        report("hero = { max_hp = 30, attack = '2d6' }\nstep = [{ hp = 9, damage = 3 }]", "--time-limit 600");
    let cards = text(&page, "least", "</section>");
    assert!(cards.contains("a roll has no least value") && cards.contains("no step has an attack"), "{cards}");
    assert!(page.contains("Added to 2d6"));

    let (page, answer) = report(CRYPT, "--time-limit 0");
    assert_eq!((&answer["hp"], &answer["complete"]), (&json!(16), &json!(false)));
    assert!(text(&page, "curves", "</section>").contains("Not available: time ran out."));
}

#[test]
fn names_stay_text() {
    let script = "<script>alert(1)</script>";
    for damage in ["30", "4d6"] {
        let steps = json!([{ "name": script, "damage": damage, "gives": script }, { "heal": 1, "takes": "<img>" }]);
        let (page, _) =
            report(&json!({ "name": script, "hero": { "max_hp": 20 }, "step": steps }).to_string(), "--time-limit 1");
        assert!(!page.contains("<script") && !page.contains("<img"));
        assert!(page.contains("&#60;script&#62;alert(1)&#60;/script&#62;"));
    }
}

#[test]
fn extreme_scenarios_give_small_pages() {
    let long = |damage: &str| {
        let steps = vec![json!({ "name": "<&>".repeat(50), "damage": damage, "heal": 3 }); 10_000];
        json!({ "hero": { "max_hp": 40 }, "step": steps }).to_string()
    };
    for (scenario, verdict) in [
        ("hero.max_hp = 5\nstep = [{ times = 0 }]".to_owned(), "Survives with 5 HP"),
        ("hero = { max_hp = 5, hp = 0 }\nstep = [{ heal = 1 }]".to_owned(), "Dies at the start"),
        ("hero.max_hp = 5\nstep = [{ takes = 'key' }]".to_owned(), "Stuck at step 1"),
        ("hero = { max_hp = 'unlimited', hp = 5 }\nstep = [{ heal = 9 }]".to_owned(), "Survives with 14 HP"),
        ("hero.max_hp = 1e18\nstep = [{ damage = 'pick(1, 5e17, 1e18)' }]".to_owned(), "Survives 66.7%"),
        (long("3"), "Survives with 40 HP"),
        (long("d4"), "Survives"),
    ] {
        let (page, _) = report(&scenario, "");
        assert!(text(&page, "answer", "</h1>").starts_with(verdict), "{verdict}");
        assert!(page.len() < 500_000 && page.contains("<svg") && !page.contains("NaN"), "{verdict}: {}", page.len());
    }
}

#[test]
fn it_overwrites_no_input_and_leaves_no_page_for_bad_input() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("crypt.toml"), CRYPT).unwrap();
    onehp_in(folder.path(), "report crypt.toml -o ./crypt.toml", "").refuses(&["it is an input"]);
    onehp_in(folder.path(), "report crypt.toml -o sheet.XLSX", "").refuses(&["not a .xlsx file"]);
    onehp_in(folder.path(), "report crypt.toml -o out.html --set attack=1/0", "").refuses(&["zero"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
