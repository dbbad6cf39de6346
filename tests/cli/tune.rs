//! `tune`, and the file that it writes.

use std::fs;

use serde_json::{Value, json};

use crate::campaigns::{SHEET, WARRIOR, groups};
use crate::support::{Ran, onehp};

/// What `tune` prints, and the file that it writes.
fn tuned(args: &str, input: impl AsRef<[u8]>) -> (Ran, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tuned.csv");
    let ran = onehp(&format!("tune {args} --write '{}'", path.display()), input);
    (ran, fs::read(path).unwrap_or_default())
}

#[test]
fn forty_stages_come_within_a_point_and_a_half() {
    let (ran, written) = tuned(&format!("ATK {SHEET} {WARRIOR} --chance {{Target}} --json"), "");
    let runs = onehp(&format!("run - --by Stage --set level={{Level}} {WARRIOR} --json"), written).json();
    assert_eq!(groups(&runs).len(), 40);
    for (tuning, run) in groups(&ran.json()).iter().zip(groups(&runs)) {
        let number = |value: &Value| value.as_f64().unwrap();
        assert_eq!((&tuning["survival"], &tuning["reached"]), (&run["survival"], &json!(true)));
        assert!((number(&run["survival"]) - number(&run["target"])).abs() <= 0.015, "{tuning}");
    }
}

#[test]
fn the_tuned_example_is_what_the_tutorial_writes() {
    let args = "ATK examples/campaign/stages.csv --by Stage --hero examples/campaign/knight.toml --chance {Target}";
    assert_eq!(tuned(args, "").1, include_bytes!("../../examples/campaign/tuned.csv"));
}

#[test]
fn every_other_byte_stays() {
    let sheets = [
        "Name,Damage\nPit,@",
        "\u{feff}1층 함정\r\n\r\n이름;피해;메모\r\n\"구덩이; 깊음\";  @ ;\"두\r\n줄 4\"\r\n\r\n",
        "sep=|\rNote|Name|Damage\r4|Pit|\"@\"\r# 4|old|4\r",
        "Name\tNote\tDamage\n\"a \"\"4\"\"\"\t\t@\n,\n",
    ];
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encoders: [Encoder; 4] = [
        &|text| text.into(),
        &|text| utf16(text.trim_start_matches('\u{feff}'), u16::to_le_bytes),
        &|text| utf16(text.trim_start_matches('\u{feff}'), u16::to_be_bytes),
        &|text| encoding_rs::EUC_KR.encode(text.trim_start_matches('\u{feff}')).0.into(),
    ];
    for (sheet, encode) in sheets.iter().flat_map(|sheet| encoders.map(|encode| (sheet.replace("\n,\n", "\n"), encode)))
    {
        let header = if sheet.contains("피해") { "피해" } else { "Damage" };
        let (ran, written) =
            tuned(&format!("{header} - --set max_hp=100 --chance 100%"), encode(&sheet.replace('@', "1400")));
        assert_eq!(written, encode(&sheet.replace('@', "99")), "{sheet:?}: {}", ran.err);
    }
}

#[test]
fn a_unit_stays_and_an_empty_cell_is_left() {
    let sheet = "Name,Damage,Hit Rate\nPit,9,80 %\nDart,0,-\n";
    assert_eq!(tuned("'Hit Rate' - --set max_hp=5 --chance 60%", sheet).1, sheet.replace("80", "40").as_bytes());
}

#[test]
fn a_workbook_is_written_as_csv() {
    for (book, flags) in
        [("examples/monsters.xlsx", ""), ("tests/data/tables/marks.xlsx", "--sheet 1 --hidden-rows skip")]
    {
        let hero = "--hero examples/stage.toml --set level=1 --json";
        let (ran, written) = tuned(&format!("ATK {book} {flags} {hero} --chance 50%"), "");
        assert!(ran.err.contains("is written as CSV"), "{}", ran.err);
        assert_eq!(ran.json()["survival"], onehp(&format!("run - {hero}"), written).json()["survival"]);
    }
    let list = r#"[{ "name": "=Pit", "damage": 40 }]"#;
    assert_eq!(tuned("damage - --set max_hp=10 --chance 100%", list).1, b"name,damage\n'=Pit,9\n");
}

#[test]
fn a_target_that_is_not_reached_is_said() {
    for (sheet, why) in
        [("Damage,Heal\n1d6,2\n", "no factor gets there"), ("Damage,Heal\n8,1\n8,\n", "whole numbers jump past it")]
    {
        let ran = onehp("tune Heal - --set max_hp=10 --chance 50%", sheet);
        assert!(ran.answer().starts_with(&format!("The target of 50% is not reached: {why}.")), "{}", ran.out);
        let json = onehp("tune Heal - --set max_hp=10 --chance 50% --json", sheet).json();
        assert!(json["reached"] == false && json["notices"][0].as_str().unwrap().contains("not reached"));
    }
}

#[test]
fn no_sample_reaches_certainty() {
    let json = onehp(
        "tune Bonus - --column 'damage=1d6+{Bonus}' --set max_hp=20 --chance 100% --runs 100 --json",
        "Bonus\n30\n",
    )
    .json();
    assert_eq!([&json["survival"], &json["reached"]], [&json!(1.0), &json!(false)]);
}

#[test]
fn one_percent_gets_its_sign() {
    let (ran, written) = tuned("'Hit Rate' - --set max_hp=5 --chance 99%", "Damage,Hit Rate\n9,80\n");
    assert_eq!(written, b"Damage,Hit Rate\n9,1%\n", "{}", ran.err);
}

#[test]
fn a_total_that_is_now_stale_is_pointed_out() {
    let (ran, _) = tuned("Damage - --set max_hp=10 --chance 100%", "Name,Damage\nPit,20\nDart,30\nTotal,50\n");
    assert!(
        ran.status == 0 && ran.err.contains("mend this before the tuned table is read") && ran.err.contains("row 4"),
        "{}",
        ran.err
    );
}

#[test]
fn a_broken_stage_keeps_its_numbers() {
    let sheet = "Stage,Damage\n1,40\n2,2d6\n3,50\n";
    let (ran, written) = tuned("Damage - --by Stage --set max_hp=10 --chance 100%", sheet);
    assert!(
        ran.status == 2 && ran.err.contains("\"2d6\" is not a plain number") && ran.err.contains("cell B3"),
        "{}",
        ran.err
    );
    assert_eq!(written, b"Stage,Damage\n1,9\n2,2d6\n3,9\n");
}

#[test]
fn what_cannot_be_tuned_is_refused() {
    let stage = "examples/stage.toml --chance 50%";
    onehp(&format!("tune Gold {stage}"), "").refuses(&["no number is read from \"Gold\""]);
    onehp("tune Target - --set max_hp=9 --chance {Target}", "Damage,Target\n5,90%\n").refuses(&["no number is read"]);
    onehp(&format!("tune AKT {stage}"), "").refuses(&["did you mean \"ATK\""]);
    onehp(&format!("tune ATK {stage} --write examples/monsters.csv"), "").refuses(&["it is an input"]);
    onehp(&format!("tune ATK {stage} --write new.xlsx"), "").refuses(&["not a .xlsx file"]);
    onehp("tune ATK examples/crypt.toml --chance 50%", "").refuses(&["a table of steps"]);
    onehp("tune Crit - --set max_hp=9 --chance 50%", "Damage,Crit\n5,0.1\n").refuses(&["share of 1"]);
}

#[test]
fn the_furthest_off_may_be_a_group_that_misses_its_target() {
    let sheet = "Stage,Target,Damage,Hit Rate\nA,50%,20,50%\nB,70%,20,50%\n";
    let screen = onehp("tune Damage - --by Stage --set max_hp=10 --chance {Target}", sheet).answer().to_owned();
    assert!(screen.contains("1 of 2 on target. The furthest off is 50.0% for 70% (Stage B)."), "{screen}");
}
