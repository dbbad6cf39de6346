//! An edit changes what it says, and nothing else.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value as Json, json};

use super::{Edit, edit, outline};
use crate::work::{File, Work};

fn edited_work(work: &Work, edits: Json) -> String {
    edit(work, &serde_json::from_value::<Vec<Edit>>(edits).unwrap()).unwrap()
}

fn edited(text: &str, edits: Json) -> String {
    edited_work(&Work { text: text.to_owned(), ..Work::default() }, edits)
}

fn set(path: Json, value: &str) -> Json {
    json!({ "kind": "set", "path": path, "value": value })
}

fn clear(path: Json) -> Json {
    json!({ "kind": "clear", "path": path })
}

fn on_row(kind: &str, index: usize) -> Json {
    json!({ "kind": kind, "path": ["step"], "index": index })
}

fn outline_of(text: &str) -> Json {
    json!(outline(text).unwrap())
}

#[test]
fn a_value_changes_between_its_comments() {
    let text = "# top\n[hero]\n# above\nmax_hp = 20  # beside\n";
    assert_eq!(edited(text, json!([set(json!(["hero", "max_hp"]), "2*level")])), text.replace("20", "\"2*level\""));
    assert_eq!(edited(text, json!([clear(json!(["hero", "max_hp"]))])), "# top\n[hero]\n# above\n# beside\n");
}

#[test]
fn what_is_typed_is_what_the_form_then_shows() {
    let all = [
        "5",
        "007",
        "0.10",
        "1e3",
        "0x10",
        "nan",
        "true",
        "5 ",
        "'a'",
        "a\"b\\",
        "{ a = 1 }",
        "[1]",
        "5 # x",
        "1:30",
        "a\nb",
    ];
    for typed in all {
        for key in ["name", "hp", "first", "takes", "after"] {
            let text = edited("", json!([set(json!(["step", 0, key]), typed)]));
            assert_eq!(outline_of(&text)["steps"][0][key], typed, "{text}");
        }
    }
    assert_eq!(edited("", json!([set(json!(["step", 0, "name"]), "true")])), "[[step]]\nname = \"true\"\n");
    assert_eq!(edited("", json!([set(json!(["step", 0, "first"]), "true")])), "[[step]]\nfirst = true\n");
}

#[test]
fn a_group_comes_and_goes_with_its_keys() {
    let path = json!(["hero", "potions", "count"]);
    for text in ["[hero]\nmax_hp = 9\n", "hero = { max_hp = 9 }\n", "hero.max_hp = 9\n"] {
        let with_potions = edited(text, json!([set(path.clone(), "2")]));
        assert_eq!(outline_of(&with_potions)["hero"], json!({ "max_hp": "9", "potions.count": "2" }));
        assert_eq!(edited(&with_potions, json!([clear(path.clone())])), text);
    }
    assert_eq!(edited("[hero]\n[hero.potions]\ncount = 2\n", json!([clear(path)])), "[hero]\n");
}

#[test]
fn a_step_moves_with_its_comment_and_its_moves() {
    let [a, b] = ["\n# first\n[[step]]\nname = 'a'\n\n[[step.move]]\ndo = 'attack'\n", "\n[[step]]\nname = 'b'\n"];
    let text = format!("[hero]\n{a}{b}\n[vars]\n");
    assert_eq!(edited(&text, json!([on_row("swap", 0)])), format!("[hero]\n{b}{a}\n[vars]\n"));
    assert_eq!(edited(&text, json!([on_row("delete", 0)])), format!("[hero]\n{b}\n[vars]\n"));
    assert_eq!(edited(&text, json!([on_row("insert", 1)])), format!("[hero]\n{a}\n[[step]]\n{b}\n[vars]\n"));
}

#[test]
fn a_heading_stays_where_it_is() {
    let text = "# Act 1\n\n[[step]]\nhp = 1\n\n[[step]]\nhp = 2\n";
    assert_eq!(edited(text, json!([on_row("swap", 0)])), "# Act 1\n\n[[step]]\nhp = 2\n\n[[step]]\nhp = 1\n");
    assert!(edited(text, json!([on_row("insert", 0)])).starts_with("# Act 1\n\n[[step]]\n\n[[step]]\nhp = 1"));
}

#[test]
fn comments_that_are_not_the_deleted_steps_stay() {
    let text = "# about the file\n\n# about a\n[[step]]\nname = 'a'\n";
    assert_eq!(edited(text, json!([on_row("delete", 0)])), "# about the file\n");
    let inline = "step = [\n  { hp = 1 }, # one\n  { hp = 2 }, # two\n]\n";
    assert_eq!(edited(inline, json!([on_row("delete", 1)])), "step = [\n  { hp = 1 }, # one\n]\n");
    assert_eq!(edited(inline, json!([on_row("delete", 0)])), "step = [\n  { hp = 2 }, # two\n]\n");
}

#[test]
fn rows_keep_their_values_through_any_edits() {
    let starts = [
        "",
        "step = []\n[hero]\n",
        "step = [{ name = 'a' }, { name = 'b' }]",
        "step = [\n  { name = 'a' }, # one\n  { name = 'b' } # two\n]",
        "[[step]]\nname = 'a'\n[hero]\n[[step.move]]\n[[step]]\nname = 'b'\ntakes.key = 1\n[step.gives]\nkey = 2\n[vars]",
        r#"{ "step": [{ "name": "a", "move": [{ "do": "end" }] }, { "name": "b" }] }"#,
    ];
    let mut random = fastrand::Rng::with_seed(17);
    for start in starts.iter().cycle().take(120) {
        let mut text = (*start).to_owned();
        let mut rows = outline_of(&text)["steps"].as_array().unwrap().clone();
        for turn in 0..12 {
            let index = random.usize(..=rows.len());
            let change = match random.u8(..5) {
                0 if index < rows.len() => (rows.remove(index), on_row("delete", index)).1,
                1 if index + 1 < rows.len() => (rows.swap(index, index + 1), on_row("swap", index)).1,
                2 if index < rows.len() => {
                    rows[index].as_object_mut().unwrap().remove("name");
                    clear(json!(["step", index, "name"]))
                }
                3 => (rows.insert(index, json!({})), on_row("insert", index)).1,
                _ => {
                    rows.resize(rows.len().max(index + 1), json!({}));
                    rows[index]["name"] = json!(format!("n{turn}"));
                    set(json!(["step", index, "name"]), &format!("n{turn}"))
                }
            };
            let before = std::mem::take(&mut text);
            text = edited(&before, json!([change]));
            assert_eq!(outline_of(&text)["steps"], json!(rows), "{change} on\n{before}\ngives\n{text}");
        }
    }
}

#[test]
fn json_keeps_its_digits_as_toml() {
    let json = r#"{ "hero": { "max_hp": 999999999999999999, "hit_chance": 0.1234567890123456789012 } }"#;
    let text = edited(json, json!([]));
    assert_eq!(text, "[hero]\nmax_hp = 999999999999999999\nhit_chance = 0.1234567890123456789012\n");
}

#[test]
fn a_table_that_is_written_in_gives_the_same_scenario() {
    let base64 = BASE64_STANDARD.encode("Name,Vitality,ATK,Hit Rate\nRat,20,5,80\nWolf,40,9,75\n");
    let table = File { name: "cave.csv".to_owned(), base64, ..File::default() };
    let text = "# mine\nsteps_file = 'data/cave.csv'\n[hero]\nmax_hp = 50\nattack = 9\n[columns]\nhp = 'Vitality'\n";
    let work = Work { name: "cave".to_owned(), text: text.to_owned(), tables: vec![table] };
    let written_in = edited_work(&work, json!([{ "kind": "write_in_table" }]));
    assert!(written_in.starts_with("# mine\n[hero]"), "{written_in}");
    let alone = onehp::Scenario::from_toml(&written_in).unwrap();
    assert_eq!(alone.to_toml(), work.draft().unwrap().build().unwrap().to_toml());
}

#[test]
fn a_column_holds_only_the_key_that_was_chosen_last() {
    let base64 = BASE64_STANDARD.encode("Name,HP,ATK,DMG\nRat,20,5,1\n");
    let table = File { name: "cave.csv".to_owned(), base64, ..File::default() };
    let work = Work { name: "cave".to_owned(), text: "steps_file = 'cave.csv'\n".to_owned(), tables: vec![table] };
    let read_as = |key: Option<&str>| json!({ "kind": "read_as", "header": "ATK", "key": key });
    let as_heal = edited_work(&work, json!([read_as(Some("defense")), read_as(Some("heal"))]));
    assert!(as_heal.ends_with("[columns]\nheal = \"ATK\"\n"), "{as_heal}");
    let unused = edited_work(&work, json!([read_as(Some("heal")), read_as(None)]));
    assert!(unused.ends_with("[columns]\nattack = \"\"\n"), "{unused}");
}
