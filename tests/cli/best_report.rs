//! Best play in `onehp report`. How its map looks is tested in tests/browser.

use serde_json::Value;

use crate::best::{COOLDOWN, DUEL, DUEL_BEST, assert_close};
use crate::report::{report, text};
use crate::support::onehp;

const TOWER: &str = include_str!("../data/tower-floor.toml");

#[test]
fn it_has_the_words_of_best_and_a_small_map() {
    let (page, answer) = report(DUEL, "--time-limit 600");
    assert_close(&answer["best"]["value"], DUEL_BEST);
    let mut best = onehp("best - --json", DUEL).json();
    best.as_object_mut().unwrap().remove("notices");
    assert_eq!(answer["best"], best);

    let section = text(&page, "best", "</section>").replace("&#60;", "<").replace("&#62;", ">").replace("&#39;", "'");
    for line in onehp("best -", DUEL).answer().lines() {
        let sentence = line.trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c));
        assert!(section.contains(sentence), "{sentence:?} is not in {section}");
    }
    let legend = ["|usual attack|", "|Drink|", "|Power attack|"];
    for part in ["In \"Champion\"", "hero.flasks = ", "|Hero's HP|", "|Monster's HP|"].iter().chain(&legend) {
        assert!(section.contains(part), "{part:?} is not in {section}");
    }
    // A box for each of its 32 × 58 cells would take 40 kB.
    let map = &page[page.find("id=\"move-map\"").unwrap()..];
    assert!(map.find("</svg>").unwrap() < 4000);
}

#[test]
fn a_timeline_has_advice_and_no_map() {
    let (page, answer) = report(COOLDOWN, "--time-limit 2");
    assert_eq!((&answer["survival"], &answer["best"]["value"]), (&0.0.into(), &1.0.into()));
    assert!(text(&page, "best", "</section>").contains("|Take Rampart only at "));
    assert!(!page.contains("id=\"move-map\""));
}

#[test]
fn a_refusal_takes_one_line_and_leaves_the_rest() {
    let steps = "{ name = 'Door', optional = true, damage = '1d4' }, { after = 'Door', damage = '1d8' }";
    let (page, answer) = report(&format!("hero.max_hp = 9\nstep = [{steps}]"), "--time-limit 600");
    let section = text(&page, "best", "</section>");
    assert!(section.starts_with("Best play|Not available: ") && section.contains("after \"Door\""), "{section}");
    assert_eq!((&answer["best"], &answer["complete"]), (&Value::Null, &true.into()));
    assert_eq!(answer["least"][0]["proved"], true);
}

#[test]
fn it_is_left_out_of_a_planned_route_and_where_there_is_no_choice() {
    for (scenario, is_planned) in [(TOWER, true), ("hero.max_hp = 9\nstep = [{ damage = '1d10' }]", false)] {
        let (page, answer) = report(scenario, "--time-limit 600");
        assert!(!page.contains("id=\"best\""));
        assert_eq!((&answer["best"], answer["plan"].is_object()), (&Value::Null, is_planned));
    }
}
