//! What the screens, the trace and the report tell of a party.

use serde_json::json;

use crate::support::onehp;

/// It has no chance, so that each line can be worked out by hand.
const CRYPT: &str = r#"
[[hero]]
name = "Knight"
max_hp = 20
attack = 5
shield = 4

[[hero]]
name = "Cleric"
max_hp = 6
move = [{ name = "Raise", target = "fallen(allies)", do = "revive 10" }]

[monsters.Bat]
hp = 5
damage = 1

[[step]]
name = "Trap"
target = "Knight"
damage = 16

[[step]]
name = "Lich"
hp = 10
damage = 9
target = "foes"
on_death = "summon Bat"
"#;

/// The rat strikes once before it falls. That fells Ann if it goes to her, which it does one time in two.
const COIN: &str = "hero = [{ name = 'Ann', max_hp = 3, attack = 5 }, { name = 'Bob', max_hp = 20, attack = 5 }]\n\
                    step = [{ name = 'Rat', hp = 15, damage = 3 }]";

/// The lines of `text`, with single spaces between their columns.
fn lines(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_run_says_who_falls() {
    let screen = lines(onehp("run -", COIN).answer());
    assert_eq!(screen[0], "Wins with 20 HP in all; someone falls in 50.0%.");
    assert_eq!(screen[2..5], ["hero falls mean HP after a win", "Ann 50.0% 1.5", "Bob – 18.5"]);
    assert_eq!(lines(onehp("run -", CRYPT).answer())[0], "Wins with 7 HP in all; Knight falls.");
}

#[test]
fn a_sample_gives_the_chance_that_nobody_falls_a_margin() {
    let run = onehp("run - --json --runs 10000", COIN).json();
    let [low, high] = [0, 1].map(|end| run["interval"]["nobody_falls"][end].as_f64().unwrap());
    let sampled = run["nobody_falls"].as_f64().unwrap();
    // 10,000 tosses of a coin have a standard error of 0.005, and the interval is 1.96 of them to each side.
    assert!((sampled - 0.5).abs() < 4.0 * 0.005, "{sampled}");
    for margin in [sampled - low, high - sampled] {
        assert!((margin - 1.96 * 0.005).abs() < 0.0002, "{low}..{high}");
    }
}

#[test]
fn that_margin_holds_the_true_chance_19_times_in_20() {
    let holds_a_half = |seed: &u32| {
        let run = onehp(&format!("run - --json --runs 1000 --seed {seed}"), COIN).json();
        let [low, high] = [0, 1].map(|end| run["interval"]["nobody_falls"][end].as_f64().unwrap());
        low < 0.5 && 0.5 < high
    };
    // 190 of 200 are expected, with a standard error of 3.
    let held = (0..200).filter(holds_a_half).count();
    assert!(held >= 181, "{held}");
}

#[test]
fn the_copies_of_a_large_party_share_a_row() {
    let army =
        "hero = [{ name = 'Pike', count = 40, max_hp = 5 }]\nstep = [{ target = 'first(heroes, 10)', damage = 5 }]";
    let screen = lines(onehp("run -", army).answer());
    assert_eq!(screen[0], "Wins with 150 HP in all; 10 of 40 heroes fall.");
    assert!(screen.contains(&"Pike ×40 10 of 40 3.8".to_owned()), "{screen:#?}");
}

#[test]
fn a_trace_reads_as_a_combat_log() {
    let log = [
        "0 Trap Knight is hit for 16 (4 breaks the shield), 8 left",
        "1 Lich Knight hits Lich for 5, 5 left",
        "1 Lich Lich hits Knight for 9",
        "1 Lich Knight falls",
        "2 Lich Cleric uses Raise",
        "2 Lich Cleric revives Knight with 10 HP",
        "2 Lich Lich hits Knight for 9, 1 left",
        "3 Lich Knight hits Lich for 5",
        "3 Lich Lich summons Bat with 5 HP",
        "3 Lich Lich falls",
        "4 Lich Knight hits Bat for 5",
        "4 Lich Bat falls",
    ];
    assert_eq!(lines(onehp("run - --trace", CRYPT).answer())[3..], log);

    let trap = &onehp("run - --trace --json", CRYPT).json()["trace"][0];
    let knight = json!({ "name": "Knight", "side": "hero", "place": 1, "hp": 8, "shield": 0 });
    assert_eq!([&trap["by"], &trap["on"], &trap["absorbed"]], [&json!(null), &knight, &json!(4)]);
}

#[test]
fn each_step_meets_a_fresh_party() {
    let steps = &onehp("run - --each --json", CRYPT).json()["steps"];
    assert_eq!([&steps[0]["hp_lost"], &steps[1]["hp_lost"]], [12, 5]);
    assert_eq!(onehp("run - --each --json", COIN).json()["steps"][0]["nobody_falls"], 0.5);
}

#[test]
fn an_explanation_sets_each_hero_against_each_monster() {
    let duels = &onehp("run - --explain Lich --json", CRYPT).json()["explain"]["monsters"][0]["heroes"];
    assert_eq!([&duels[0]["hero"]["max_damage"], &duels[1]["enemy"]["max_damage"]], [5, 9]);
    assert_eq!([&duels[1]["name"], &duels[1]["hero"]], [&json!("Cleric"), &json!(null)]);
    assert!(onehp("run - --explain Rat", COIN).answer().contains("for the first time: Ann 50.0%"));
}

#[test]
fn a_report_shows_who_falls_where_and_to_whom() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("crypt.html");
    onehp(&format!("report - -o '{}'", file.display()), CRYPT.replace("name = \"Lich\"", "name = '<Lich>'")).answer();
    let page = std::fs::read_to_string(file).unwrap();
    for id in ["falls-where", "falls-to-whom"] {
        let panel = page.split_once(&format!("id=\"{id}\"")).unwrap().1.split_once("</section>").unwrap().0;
        assert!(panel.contains("Lich&#62;</th>") && !panel.contains("Trap"), "{panel}");
        assert!(panel.contains("<td>Knight</td><td>yes</td>"), "{panel}");
    }
}
