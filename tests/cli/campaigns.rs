//! `--by`, several `--hero`, columns as vars, `diff` and the campaign's report.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, onehp, onehp_in, onehp_on};

pub const SHEET: &str = "tests/data/campaign/stages.csv --by Stage --set level={Level}";
pub const WARRIOR: &str = "--hero tests/data/campaign/warrior.toml";
const OTHERS: &str = "--hero tests/data/campaign/mage.toml --hero tests/data/campaign/rogue.toml";

pub fn groups(json: &Value) -> &[Value] {
    json["groups"].as_array().expect("groups")
}

fn json_of(ran: &Ran) -> Value {
    serde_json::from_str(&ran.out).expect(&ran.err)
}

#[test]
fn three_classes_meet_all_stages_in_one_command() {
    let json = onehp(&format!("run {SHEET} {WARRIOR} {OTHERS} --json"), "").json();
    assert_eq!((groups(&json).len(), &json["notices"]), (120, &json!([])));
    let mage = &groups(&json)[3 * 18 + 1];
    assert_eq!([&mage["group"], &mage["hero"], &mage["target"]], [&json!("19"), &json!("mage"), &json!(0.79)]);
    let alone = "run tests/data/campaign/stages.csv --hero tests/data/campaign/mage.toml --where Stage=19 --set level=21 --json";
    assert_eq!(mage["survival"], onehp(alone, "").json()["survival"]);
    assert_eq!(json, onehp_on(1, &format!("run {SHEET} {WARRIOR} {OTHERS} --json")).json());

    let screen = onehp(&format!("run {SHEET} {WARRIOR} {OTHERS}"), "");
    let findings = ["Too hard: every Stage.", "sharpest drop is at Stage 16, warrior", "mage falls behind"];
    assert!(findings.iter().all(|finding| screen.answer().contains(finding)), "{}", screen.out);
}

#[test]
fn every_stage_is_checked_against_its_target() {
    let sheet = "Stage,Target,Damage\n1,90,1d10\n2,90,1d10+2\n3,50,1d10+4\n";
    let check = |flags: &str| onehp(&format!("check - --by Stage --set max_hp=10 {flags}"), sheet);
    let ran = check("--chance {Target} --json");
    let statuses: Vec<_> = groups(&json_of(&ran)).iter().map(|group| group["status"].clone()).collect();
    assert_eq!((ran.status, json!(statuses)), (1, json!(["passed", "failed", "passed"])));
    assert!(check("--chance {Target}").out.starts_with("1 of 3 failed: Stage 2.\n"));
    assert_eq!(check("--chance '{Target} +- 20%'").status, 0);
    assert!(check("").err.contains("--chance {Target}"));

    let folder = tempfile::tempdir().unwrap();
    let hero = "by = 'Stage'\nhero.max_hp = 10\nexpect.survival = '>= {Target}'\n";
    fs::write(folder.path().join("hero.toml"), hero.replace("by = 'Stage'", "")).unwrap();
    fs::write(folder.path().join("game.toml"), format!("steps_file = 'game.csv'\n{hero}")).unwrap();
    fs::write(folder.path().join("game.csv"), sheet).unwrap();
    for args in ["check game.csv --by Stage --hero hero.toml --json", "check . --json"] {
        let json = json_of(&onehp_in(folder.path(), args, ""));
        assert_eq!([&json["passed"], &json["failed"], &json["broken"]], [2, 1, 0], "{args}");
    }
    onehp_in(folder.path(), "best game.toml", "")
        .refuses(&["there are 3: one for each \"Stage\"", "--where \"Stage=1\""]);
    assert_eq!(onehp_in(folder.path(), "best game.toml --where Stage=2 --json", "").status, 0);
}

#[test]
fn a_diff_names_the_stages_and_the_cells() {
    let args = format!("diff {} {WARRIOR} --json", SHEET.replace(" --by", " tests/data/campaign/stages-next.csv --by"));
    let json = onehp(&args, "").json();
    let changed: Vec<_> = groups(&json).iter().filter(|group| group["differences"] != json!([])).collect();
    assert_eq!(changed.iter().map(|group| &group["group"]).collect::<Vec<_>>(), ["7", "19", "33"]);
    assert_eq!(changed[0]["differences"], json!(["\"Boss 7\": HP 459 → 528 (cell F22)"]));
    let [old, new, change] = ["old", "new", "change"].map(|field| changed[0][field].as_f64().unwrap());
    assert!(new < old && change == new - old && groups(&json)[0]["change"] == 0.0);
}

#[test]
fn a_diff_tells_of_steps_and_groups_that_come_and_go() {
    let folder = tempfile::tempdir().unwrap();
    let differences = |old: &str, new: &str, flags: &str| {
        fs::write(folder.path().join("old"), old).unwrap();
        onehp_in(folder.path(), &format!("diff old - --json {flags}"), new).json()
    };
    let json = differences(
        "hero.max_hp = 9\nstep = [{ damage = 1 }, { name = 'A', damage = 2 }, { name = 'B', damage = 3 }, { name = 'C', heal = 1 }]",
        "hero.max_hp = 8\nstep = [{ damage = 1 }, { name = 'B', damage = 3 }, { name = 'A', damage = 2, times = 2 }]",
        "",
    );
    let texts = ["hero.max_hp 9 → 8", "\"A\": times none → 2", "the steps are in another order", "\"C\" is removed"];
    assert_eq!([&json["old"], &json["new"], &json["differences"]], [&json!(1.0), &json!(0.0), &json!(texts)]);

    let json = differences(
        "Stage,Damage\n1,1000\n2,5\n",
        "Stage;Damage;Note\n3;5\n01;1 000;new\n",
        "--by Stage --set max_hp=9",
    );
    let rows: Vec<_> =
        groups(&json).iter().map(|group| json!([group["group"], group["new"], group["differences"]])).collect();
    assert_eq!(json!(rows), json!([["3", 1.0, ["added"]], ["01", 0.0, []], ["2", null, ["removed"]]]));
}

#[test]
fn a_broken_stage_has_its_error_in_its_row() {
    let sheet = "Stage,Level,Damage\n1,1,4\n2,2,4\n2,3,4\n3,,4\n4,1,2d\n5,1,3\n";
    let ran = onehp("run - --by Stage --set 'max_hp=5 * {Level}' --json", sheet);
    let json = json_of(&ran);
    let [first, disagreeing, without_level, mistyped, last] = groups(&json) else { panic!("{json}") };
    assert_eq!((ran.status, &first["hp"], &last["hp"]), (2, &json!(1), &json!(2)));
    assert!(disagreeing["error"].as_str().unwrap().contains("\"Level\" is \"2\" in row 3, and \"3\" in row 4"));
    assert!(without_level["error"].is_string() && mistyped["error"].is_string() && ran.err.contains("cell C6"));
    assert!(onehp("run - --by Stage --set 'max_hp=5 * {Level}'", sheet).out.starts_with("Broken: Stage 2 to 4.\n"));
}

#[test]
fn what_is_wrong_with_all_stages_is_said_once() {
    let sheet = "Stage,Level,Damage\n1,1,4\n2,2,4\n";
    onehp("run - --by Stgae --set max_hp=9", sheet).refuses(&["--by: there is no column", "did you mean \"Stage\""]);
    onehp("run - --by Stage --set max_hp={Levl}", sheet).refuses(&["did you mean \"Level\""]);
    onehp("run - --by Stage --set max_hp=9", format!("{sheet},2,4\n")).refuses(&["nothing under \"Stage\"", "row 4"]);
    onehp("run - --by Stage --set max_hp=9", format!("{sheet}NaN,2,4\n")).refuses(&["nothing under \"Stage\""]);
    onehp("run - --by Stage --set max_hp=9 --trace", sheet).refuses(&["this takes one scenario"]);
    onehp("run examples/crypt.toml --by Stage", "").refuses(&["--by: it is for a table of steps"]);
    onehp("run examples/stage.toml --set level={Level}", "").refuses(&["there is no column \"Level\""]);
    onehp("run examples/campaign/knight.toml", "").refuses(&["reads a column, and no table of steps is read"]);
    onehp("plan examples/monsters.csv --hero examples/stage.toml --hero examples/den.toml", "")
        .refuses(&["one --hero"]);
}

#[test]
fn a_column_is_read_as_its_key_would_be() {
    let target = |cell: &str, chance: &str| {
        let sheet = format!("Stage;Win;Damage\n1;{cell};1d100\n");
        onehp(&format!("min max_hp - --chance '{chance}' --json"), sheet).json()["value"].clone()
    };
    for (cell, chance) in [("85%", "{Win}"), ("85", "{win}"), ("0,85", "{Win}"), ("85", "{Win}%"), ("85 %", "{Win}%")] {
        assert_eq!(target(cell, chance), 86, "{cell} in {chance}");
    }
    let lent = "run examples/monsters.csv --hero examples/campaign/knight.toml --set level=9 --json";
    assert!(onehp(lent, "").json()["survival"].is_number());
}

#[test]
fn a_screen_claims_nothing_of_what_it_could_not_read() {
    let sheet = "Stage,Target,Damage\n1,90%,4\n2,9O%,4\n";
    let ran = onehp("run - --by Stage --set max_hp=9", sheet);
    assert!(ran.status == 0 && ran.err.contains("Stage 2: the target is left out"), "{}", ran.err);

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.csv"), sheet).unwrap();
    let ran = onehp_in(folder.path(), "diff old.csv - --by Stage --set max_hp=9", sheet.replace("O%,4", "O%,4d"));
    assert!(ran.out.starts_with("Broken: Stage 2.\nThe others have not changed.\n"), "{}", ran.out);
}

#[test]
fn a_long_script_is_shown_from_where_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let scenario =
        |last: u32| format!("hero.max_hp = 9\nstep = [{{ do = '{}hero.hp -= {last}' }}]", "hero.hp += 1; ".repeat(9));
    fs::write(folder.path().join("old.toml"), scenario(2)).unwrap();
    let ran = onehp_in(folder.path(), "diff old.toml -", scenario(3));
    assert!(ran.answer().contains("hero.hp -= 2 → …") && ran.out.ends_with("hero.hp -= 3\n"), "{}", ran.out);
}

#[test]
fn samples_find_a_greatest_value_past_the_first_ones_that_fail() {
    let scenario = "vars.x = 1\nhero.max_hp = 20\nstep = [{ damage = '1d4 + max(30 - x, x - 10)' }]";
    for method in ["--exact", "--runs 1000"] {
        let json = onehp(&format!("max x - --chance 90% --json {method}"), scenario).json();
        assert_eq!([&json["value"], &json["fails_below"]], [&json!(25), &json!([[0, 14]])], "{method}");
    }
}

#[test]
fn names_stay_text() {
    let sheet = "Stage,Damage\n=1+1,4\n\"<b>a,\u{1b}[2J\",5\n";
    let csv = onehp("run - --by Stage --set max_hp=9 --csv", sheet);
    let starts: Vec<_> = csv.answer().lines().map(|line| line.split(",,").next().unwrap()).collect();
    assert_eq!(starts[1..], ["'=1+1", "\"<b>a,\\u{1b}[2J\""]);
    assert!(!onehp("run - --by Stage --set max_hp=9", sheet).answer().contains('\u{1b}'));

    let folder = tempfile::tempdir().unwrap();
    onehp_in(folder.path(), "report - --by Stage --set max_hp=9 -o page.html", sheet).answer();
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("b&#62;a,") && !page.contains("<b>a,"));
}

#[test]
fn the_report_of_a_campaign_has_the_least_levels_and_ranks_the_stats() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let game = "examples/campaign/stages.csv --by Stage --hero examples/campaign/knight.toml --hero examples/campaign/ranger.toml --json";
    let report = onehp(&format!("report {game} --time-limit 600 -o '{}'", page.display()), "").json();
    let least = onehp(&format!("min level {game} --chance {{Target}}"), "").json();
    let of_report: Vec<_> = groups(&report).iter().map(|group| &group["least"][0]["value"]).collect();
    assert_eq!(of_report, groups(&least).iter().map(|group| &group["value"]).collect::<Vec<_>>());
    assert!(
        report["complete"] == true && report["worth"].as_array().unwrap().iter().any(|stat| stat["hero"] == "ranger")
    );
    let page = fs::read_to_string(page).unwrap();
    assert!(["survival", "least", "worth", "groups"].iter().all(|id| page.contains(&format!("id=\"{id}\""))));
}

#[test]
fn the_worth_of_a_stat_is_what_a_run_with_that_step_gains() {
    let folder = tempfile::tempdir().unwrap();
    let knight = "examples/campaign/stages.csv --where Stage=4 --hero examples/campaign/knight.toml --json";
    let report =
        onehp(&format!("report {knight} --time-limit 600 -o '{}'", folder.path().join("page.html").display()), "")
            .json();
    let worth = report["worth"].as_array().unwrap();
    assert!(worth.is_sorted_by(|a, b| a["survival"].as_f64() >= b["survival"].as_f64()));
    let steps = ["level=8", "max_hp=233", "hit_chance=95%", "potions.count=3", "potions.heal=31.5%", "defense=6"];
    for step in steps {
        let stat = worth.iter().find(|stat| stat["key"] == step.split('=').next().unwrap()).expect(step);
        let stepped = onehp(&format!("run {knight} --set {step}"), "").json();
        let gain = stepped["survival"].as_f64().unwrap() - report["survival"].as_f64().unwrap();
        assert!((gain - stat["survival"].as_f64().unwrap()).abs() < 1e-9, "{step}: {stat}");
    }
}

#[test]
fn a_sweep_gives_the_mean_of_a_measure() {
    let row = &onehp("sweep examples/hunt.toml max_hp=20..30:10 --measure hero.kills --json", "").json()["rows"][1];
    assert_eq!(
        row["measure"],
        onehp("run examples/hunt.toml --measure hero.kills --json", "").json()["measure"]["mean"]
    );
    let csv = onehp("sweep - max_hp=2..4:2 --measure 2*hero.hp --csv", "step = [{ damage = 3 }]");
    assert!(
        csv.answer().ends_with("mean_hp,measure\n2,dies,0.0,1.0,0.0,,,\n4,survives,1.0,0.0,0.0,1,1.0,2.0\n"),
        "{}",
        csv.out
    );
}
