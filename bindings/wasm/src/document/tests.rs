//! An edit changes what it says, and nothing else.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value as Json, json};

use super::{Edit, edit, outline, with_its_choices};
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
    assert_eq!(edited(text, json!([clear(json!(["hero", "max_hp"]))])), text.replace("max_hp", "# max_hp"));
    assert_eq!(edited("# top\nname = 'a'\n[hero]\n", json!([clear(json!(["name"]))])), "# top\n[hero]\n");
}

#[test]
fn the_comments_of_a_cleared_key_stay_with_its_step() {
    let [a, b] = ["[[step]]\nheal = 1\n# Why.\ndamage = 3 # Deep.\n", "# Second.\n[[step]]\nheal = 2\n"];
    let cleared = a.replace("damage", "# damage");
    for gap in ["", "\n"] {
        let text = edited(&format!("{a}{gap}{b}"), json!([clear(json!(["step", 0, "damage"]))]));
        assert_eq!(edited(&text, json!([on_row("swap", 0)])), format!("{b}{gap}{cleared}"));
        assert_eq!(edited(&text, json!([on_row("delete", 1)])), cleared);
        let grown = edited(&cleared, json!([set(json!(["step", 1, "heal"]), "2")]));
        assert_eq!(grown, format!("{cleared}\n[[step]]\nheal = 2\n"));
    }
}

#[test]
fn counters_with_a_header_keep_their_lines() {
    let text = "[hero.counters] # All.\n# Red.\nflasks = 2 # Few.\nkeys = 1 # Gold.\nrope = 1\n";
    let path = json!(["hero", "counters"]);
    for typed in ["{ flasks = 3, keys = 1, rope = 1 }", "flasks: 3, keys, rope"] {
        assert_eq!(edited(text, json!([set(path.clone(), typed)])), text.replace('2', "3"));
    }
    let fewer = "[hero.counters] # All.\n# Red.\nflasks = 2 # Few.\n# keys = 1 # Gold.\n";
    assert_eq!(edited(text, json!([set(path.clone(), "flasks = 2")])), fewer);
    assert_eq!(edited(fewer, json!([clear(path)])), fewer.replace("[hero", "# [hero").replace("flasks", "# flasks"));
}

#[test]
fn items_and_flags_are_read_as_they_are_meant() {
    for (key, typed, written) in [
        ("gives", "flasks = 3", "{ flasks = 3 }"),
        ("gives", "{ flasks = flasks }", "{ flasks = \"flasks\" }"),
        ("gives", " { flasks = \"flasks\" } ", "{ flasks = \"flasks\" }"),
        ("takes", "gold = max(1, level), yellow key", "{ gold = \"max(1, level)\", \"yellow key\" = 1 }"),
        ("takes", "gold: (level >= 2)", "\"gold: (level >= 2)\""),
        ("gives", "\"flasks\": 3", "{ flasks = 3 }"),
        ("gives", "flasks：3", "{ flasks = 3 }"),
        ("first", "TRUE", "true"),
        ("optional", "No ", "false"),
        ("name", "TRUE", "\"TRUE\""),
        ("hp", " 5 ", "5"),
        ("after", "['a', 'b'] ", "['a', 'b']"),
    ] {
        assert_eq!(edited("", json!([set(json!(["step", 0, key]), typed)])), format!("[[step]]\n{key} = {written}\n"));
    }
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
        assert_eq!(outline_of(&with_potions)["heroes"][0]["fields"], json!({ "max_hp": "9", "potions.count": "2" }));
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
fn an_inline_step_moves_and_goes_with_its_comments() {
    let [a, b, c] = ["  # Above a.\n  { hp = 1 }, # a\n", "  { hp = 2 },\n", "  # Above c.\n  { hp = 3 }, # c\n"];
    let list = |rows: &[&str]| format!("step = [ # All.\n{}  # End.\n]\n", rows.concat());
    let text = list(&[a, b, c]);
    assert_eq!(edited(&text, json!([on_row("swap", 0)])), list(&[b, a, c]));
    assert_eq!(edited(&text, json!([on_row("swap", 1)])), list(&[a, c, b]));
    assert_eq!(edited(&text, json!([on_row("delete", 0)])), list(&[b, c]));
    assert_eq!(edited(&text, json!([on_row("delete", 1)])), list(&[a, c]));
    assert_eq!(edited(&text, json!([on_row("delete", 2)])), list(&[a, b]));
    assert_eq!(edited(&text, json!([on_row("insert", 1)])), list(&[a, "  {},\n", b, c]));
    assert_eq!(edited(&text, json!([on_row("insert", 3)])), list(&[a, b, c, "  {},\n"]));
}

#[test]
fn rows_keep_their_values_through_any_edits() {
    let starts = [
        "",
        "step = []\n[hero]\n",
        "step = [{ name = 'a' }, { name = 'b' }]",
        "step = [{ name = 'a' } # one, or so\n  , { name = 'b' }, { name = 'c' }\n,]",
        "step = [\n  {\n    name = 'a', # one\n    hp = 1,\n  },\n  # two\n  { name = 'b' }]",
        "map = '''\n#@#\n###'''\n[[step]] # one\nname = 'a' # x\ndo = '''\n# no comment'''\n[[step]]\n# y\nname = 'b'",
        "step = [\n  { name = 'a' }, # one\n  { name = 'b' } # two\n]",
        "[[step]]\nname = 'a'\n[hero]\n[[step.move]]\n[[step]]\nname = 'b'\ntakes.key = 1\n[step.gives]\nkey = 2\n[vars]",
        r#"{ "step": [{ "name": "a", "move": [{ "do": "end" }] }, { "name": "b" }] }"#,
    ];
    let mut random = fastrand::Rng::with_seed(17);
    for start in starts.iter().cycle().take(450) {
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

fn with_tables(text: &str, tables: &[(&str, &str)]) -> Work {
    let file = |&(name, content): &(&str, &str)| File {
        name: name.to_owned(),
        base64: BASE64_STANDARD.encode(content),
        ..File::default()
    };
    Work { name: "cave".to_owned(), text: text.to_owned(), tables: tables.iter().map(file).collect(), group: None }
}

fn written_in(work: &Work) -> Work {
    with_tables(&edited_work(work, json!([{ "kind": "write_in_tables" }])), &[])
}

const HERO: &str = "[hero]\nmax_hp = 50\nattack = 9\n";

#[test]
fn a_table_is_not_written_in_while_a_var_reads_its_column() {
    let text = "steps_file = 'cave.csv'\nvars.level = '{Level}'\nhero.max_hp = '9 * level'";
    let work = with_tables(text, &[("cave.csv", "Level,Damage\n2,5")]);
    let error = super::written_in::write_in_tables(&work).unwrap_err();
    assert!(error.to_string().contains("\"level\" reads a column"), "{error}");
}

#[test]
fn tables_that_are_written_in_give_the_same_scenario_and_nothing_unused() {
    let monsters = ("all.csv", "ID,Name,HP,ATK,Notes\n1,Rat,20,5,secret\n2,Wolf,40,9,\n3,secret,1,1,");
    let cases = [
        (
            "steps_file = 'a.csv'\ncolumns.hp = 'Vitality'",
            "Name,Vitality,ATK,Hit Rate,Notes\nRat,20,5,80,secret\nWolf,40,9,75,",
        ),
        ("steps_file = 'data/a.csv'\nwhere.Stage = 1", "Stage,Name,Damage,After\n1,1.10,3,\n1,yes,4,1.10\n2,secret,5,"),
        ("steps_file = 'a.csv'\nmonsters_file = 'all.csv'", "Monster,Count,Pack\nRat,2,\n2,,\n,,\"Rat: 2, Wolf\""),
        ("monsters_file = 'all.csv'\nstep = [{ monster = 'Wolf', hp = 9 }]", ""),
        ("steps_file = 'a.csv'\nmap = '@ab'", "Name,Tile,Damage,Heal\nPit,a,3,0\nWell,b,0,2"),
    ];
    for (top, steps) in cases {
        let work = with_tables(&format!("# mine\n{top}\n{HERO}"), &[("a.csv", steps), monsters]);
        let alone = written_in(&work);
        assert!(alone.text.starts_with("# mine\n") && !alone.text.contains("secret"), "{}", alone.text);
        let [before, after] = [&work, &alone].map(|work| work.draft().unwrap().build().unwrap().to_toml());
        assert_eq!(before, after);
    }
}

#[test]
fn a_cell_that_is_wrong_or_in_doubt_is_still_so_once_it_is_written_in() {
    let steps = "Name,HP,ATK,Count\nA,12x,5,\nB,450/300,5,\nC,20,2024-10-14,\nD,20,5,0\nE,,5,\nF,20,5,\nG,20,lots,";
    let work = with_tables(&format!("steps_file = 'a.csv'\n{HERO}"), &[("a.csv", steps)]);
    let expected = [(0, "hp"), (1, "hp"), (2, "attack"), (3, "count"), (4, "hp"), (6, "attack")];
    for work in [&work, &written_in(&work)] {
        let mistakes = work.proofread().unwrap().mistakes;
        let place = |error: &onehp::Error| (error.diagnostic().step().unwrap(), error.diagnostic().key().unwrap());
        let mut places: Vec<_> = mistakes.iter().map(place).collect();
        places.sort();
        assert_eq!(places, expected.map(|(step, key)| (step, key.to_owned())), "{}", work.text);
    }
}

#[test]
fn a_table_is_not_written_in_while_a_column_is_in_doubt() {
    for steps in ["Name,HP,DMG\nRat,12x,5", "Name,HP,ATK,defnse\nRat,12x,5,1"] {
        let work = with_tables(&format!("steps_file = 'a.csv'\n{HERO}defense = 1"), &[("a.csv", steps)]);
        assert!(edit(&work, &[Edit::WriteInSteps]).is_err_and(|error| error.to_string().contains("column")), "{steps}");
    }
}

#[test]
fn a_new_table_of_steps_keeps_what_the_scenario_says_of_tables() {
    let kept = "[columns]\nhp = 'Vitality'\n[where]\nStage = 2\n[expect]\nhp = '>= 1'\n";
    let work = with_tables(&format!("steps_file = 'a.csv'\nencoding = 'cp949'\n{kept}"), &[]);
    let text = edited_work(&work, json!([{ "kind": "use_table", "file": "b.csv" }]));
    assert_eq!(text, format!("steps_file = \"b.csv\"\n{kept}"));
}

#[test]
fn steps_that_are_written_in_keep_their_monsters_and_the_next_table_its_choices() {
    let tables = [("a.csv", "Stage,Foe\n1,Rat\n2,Wolf"), ("all.csv", "Name,Vitality,ATK\nRat,20,5\nWolf,40,9")];
    let choices = "[columns]\nmonster = 'Foe'\nhp = 'Vitality'\n[where]\nStage = 1\n";
    let work = with_tables(&format!("steps_file = 'a.csv'\nmonsters_file = 'all.csv'\n{HERO}{choices}"), &tables);
    let as_built = |work: &Work| work.draft().unwrap().build().unwrap().to_toml();
    let after = |work: &Work, edit: Json| work.with_text(edited_work(work, json!([edit])));

    let written = after(&work, json!({ "kind": "write_in_steps" }));
    assert_eq!(as_built(&written), as_built(&work));
    assert!(as_built(&after(&written, set(json!(["step", 0, "monster"]), "Wolf"))).contains("hp = 40"));
    let again = after(&written, json!({ "kind": "use_table", "file": "a.csv" }));
    assert_eq!(as_built(&again), as_built(&work));
    assert!(!again.text.contains('#'), "{}", again.text);
}

#[test]
fn a_column_holds_only_the_key_that_was_chosen_last() {
    let work = with_tables("steps_file = 'cave.csv'\n", &[("cave.csv", "Name,HP,ATK,DMG\nRat,20,5,1\n")]);
    let read_as = |key: Option<&str>| json!({ "kind": "read_as", "header": "ATK", "key": key });
    let as_heal = edited_work(&work, json!([read_as(Some("defense")), read_as(Some("heal"))]));
    assert!(as_heal.ends_with("[columns]\nheal = \"ATK\"\n"), "{as_heal}");
    let unused = edited_work(&work, json!([read_as(Some("heal")), read_as(None)]));
    assert!(unused.ends_with("[columns]\nattack = \"\"\n"), "{unused}");
}

#[test]
fn a_column_is_left_out_without_its_twin() {
    let work = with_tables("steps_file = 'cave.csv'\n", &[("cave.csv", "Name,HP,Health,ATK\nRat,20,30,5\n")]);
    let leave_out = |header: &str| json!({ "kind": "read_as", "header": header, "key": null });
    assert!(edited_work(&work, json!([leave_out("HP")])).ends_with("hp = \"Health\"\n"));
    assert!(edited_work(&work, json!([leave_out("Health")])).ends_with("hp = \"HP\"\n"));
    assert!(edited_work(&work, json!([leave_out("HP"), leave_out("Health")])).ends_with("hp = \"\"\n"));
}

#[test]
fn stored_choices_move_into_the_text_even_if_that_is_broken() {
    let mut work = with_tables("steps_file = 'a.xlsx'\n", &[("a.xlsx", ""), ("unnamed.csv", "")]);
    work.tables[0].sheets =
        [("steps", "One"), ("monsters", "Two")].map(|(role, name)| (role.into(), name.into())).into();
    work.tables[1].encoding = Some("cp949".to_owned());
    assert_eq!(with_its_choices(&work), "steps_file = 'a.xlsx'\nsteps_sheet = \"One\"\n");
    work.text.push_str("[hero");
    assert_eq!(with_its_choices(&work), format!("steps_sheet = \"One\"\n{}", work.text));
}

/// Each table of the project's tests, beside a hero who reads most stats.
#[test]
fn no_table_gets_another_answer_for_being_written_in() {
    let data = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data");
    let paths = ["tables", "defaults"].into_iter().flat_map(|folder| data.join(folder).read_dir().unwrap());
    let mut answered = 0;
    for path in paths.map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let text = format!("steps_file = '{name}'\n{HERO}defense = 1");
        let table = File { name, base64: BASE64_STANDARD.encode(std::fs::read(&path).unwrap()), ..File::default() };
        let work = Work { name: "cave".to_owned(), text, tables: vec![table], group: None };
        let as_built = |work: &Work| work.draft().and_then(onehp::Draft::build).ok().map(|built| built.to_toml());
        let alone = edit(&work, &[Edit::WriteInTables]).ok().map(|text| with_tables(&text, &[]));
        assert_eq!(alone.as_ref().and_then(as_built), as_built(&work), "{path:?}");
        assert_eq!(work.proofread().is_ok_and(|read| read.mistakes.is_empty()), as_built(&work).is_some(), "{path:?}");
        answered += usize::from(as_built(&work).is_some());
    }
    assert!(answered > 10);
}

#[test]
fn one_hero_becomes_a_party_however_it_is_written() {
    let spellings = [
        "# Ours.\n[hero] # Brave.\nmax_hp = 9\n\n[[hero.move]]\ndo = 'attack'\n\n[[step]]\ndamage = 3\n",
        "hero = { max_hp = 9, move = [{ do = 'attack' }] } # Brave.\nstep = [{ damage = 3 }]\n",
        "hero.max_hp = 9 # Brave.\nhero.move = [{ do = 'attack' }]\nstep = [{ damage = 3 }]\n",
        "[[step]]\ndamage = 3\n[[hero.move]]\ndo = 'attack'\n[hero] # Brave.\nmax_hp = 9\n",
    ];
    for text in spellings {
        let party = edited(text, json!([{ "kind": "list_heroes" }, set(json!(["hero", 1, "max_hp"]), "7")]));
        let shown = outline_of(&party);
        let first = json!({ "fields": { "max_hp": "9" }, "moves": [{ "do": "attack" }] });
        assert_eq!(shown["heroes"], json!([first, { "fields": { "max_hp": "7" }, "moves": [] }]), "{party}");
        assert_eq!(shown["steps"], json!([{ "damage": "3" }]), "{party}");
        assert!(party.contains("# Brave."), "{party}");
    }
}

#[test]
fn each_fighter_keeps_its_own_moves() {
    let text = "[[hero]]\nmax_hp = 9\n\n[[hero]]\nmax_hp = 7\npotions = { count = 1 }\n\n[monsters.'Acid slime']\nhp = 1\n\n\
        [[step]]\nhp = 2\n\n[[step]]\npack = [{ hp = 3 }]\n";
    let owners =
        [json!(["hero", 0]), json!(["monsters", "Acid slime"]), json!(["step", 0]), json!(["step", 1, "pack", 0])];
    let mut text = edited(text, json!([clear(json!(["hero", 1, "potions", "count"]))]));
    for (index, script) in ["hit 1", "hit 2"].into_iter().enumerate() {
        for owner in &owners {
            let path = [owner.as_array().unwrap().clone(), vec![json!("move"), json!(index), json!("do")]].concat();
            text = edited(&text, json!([set(json!(path), script)]));
        }
    }
    let (shown, moves) = (outline_of(&text), json!([{ "do": "hit 1" }, { "do": "hit 2" }]));
    assert_eq!(shown["heroes"][1], json!({ "fields": { "max_hp": "7" }, "moves": [] }), "{text}");
    let lists = &shown["lists_of_steps"];
    for fighter in [&shown["heroes"][0], &shown["monsters"]["Acid slime"], &lists["0"], &lists["1"]["pack"][0]] {
        assert_eq!(fighter["moves"], moves, "{text}");
    }
    assert!(!text.contains("potions"), "{text}");
}

/// The edit that adds each recipe of the cookbook, by its title.
fn recipes(hero: &Json, step: Option<usize>) -> Vec<(&'static str, Json)> {
    let between = |text: &'static str, start, end| text.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let recipe = |section: &'static str| {
        let parts: Vec<_> = between(section, "<!-- ", " -->").split(',').collect();
        let text = between(section, "```toml", "```");
        let step = step.map(|index| json!(["step", index]));
        let edit = json!({ "kind": "add_recipe", "text": text, "parts": parts, "heroes": [hero], "step": step });
        (section.lines().next().unwrap(), edit)
    };
    include_str!("../../../../docs/cookbook.md").split("\n### ").skip(1).map(recipe).collect()
}

#[test]
fn every_recipe_can_be_added_to_a_scenario_that_then_runs() {
    let one_hero = include_str!("../../../../examples/forest.toml");
    let party = "[[hero]]\nmax_hp = 30\nattack = 4\n[[hero]]\nmax_hp = 20\nattack = 3\n[[step]]\nhp = 40\nattack = 5\n";
    for (text, step) in [(one_hero, Some(0)), (one_hero, None), (party, Some(0))] {
        let hero = if text == party { json!(["hero", 0]) } else { json!(["hero"]) };
        for (title, edit) in recipes(&hero, step) {
            let with_it = edited(text, json!([edit]));
            assert_ne!(with_it, text, "{title}");
            let control = onehp::Control::new().runs(10);
            let run = onehp::Scenario::from_toml(&with_it).and_then(|scenario| scenario.run_with(&control));
            // A party must say whose counter a step means, and a step of a timeline does not fit into a route.
            let is_unfit = |message: String| {
                (text == party && message.contains("`each")) || (step.is_none() && message.contains("timeline"))
            };
            let is_as_expected = run.as_ref().err().map(ToString::to_string).is_none_or(is_unfit);
            assert!(is_as_expected, "{title}: {run:?}\n{with_it}");
        }
    }
}

#[test]
fn a_recipe_keeps_the_rules_that_are_there() {
    let text = "[hero]\nmax_hp = 9\ncounters = 'flasks: 3, gold: 2'\non_turn = 'self.hp += 1' # Ours.\nmove = [{ do = 'end' }]\n";
    let wanted = recipes(&json!(["hero"]), None)
        .into_iter()
        .filter(|(title, _)| ["Poison", "A potion that costs the turn"].contains(title));
    let with_both = edited(text, wanted.map(|(_, edit)| edit).collect());
    let shown = outline_of(&with_both);
    let hero = &shown["heroes"][0];
    assert_eq!(hero["fields"]["on_turn"], "self.hp += 1\nself.hp -= self.poison; self.poison -= 1");
    assert_eq!(hero["fields"]["counters"], "{ flasks = 3, gold = 2 }");
    assert_eq!([&hero["moves"][0]["name"], &hero["moves"][1]["do"]], ["Drink", "end"]);
    assert_eq!(shown["steps"][0]["name"], "Spider");
    assert!(with_both.contains("# Ours."));
}

#[test]
fn a_recipe_that_is_added_again_doubles_no_script_and_no_move() {
    let text =
        "rules.on_turn = 'self.turns += 1'\nhero = { max_hp = 9, attack = 1 }\nstep = [{ hp = 4, damage = 1 }]\n";
    for (title, edit) in recipes(&json!(["hero"]), Some(0)) {
        let adds_a_row = |part: &Json| part.as_str().unwrap().ends_with(|last: char| last.is_ascii_digit());
        if !edit["parts"].as_array().unwrap().iter().any(adds_a_row) {
            let once = edited(text, json!([edit]));
            assert_eq!(edited(&once, json!([edit])), once, "{title}");
            assert!(title != "A bench" || once.contains("self.turns += 1") && once.contains("self.next"), "{once}");
        }
    }
}
