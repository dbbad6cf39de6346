//! However random or mangled its input, a reader either refuses it properly or gives a sound scenario.

use std::collections::HashMap;
use std::io::{Cursor, Read, Write};

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::Loader;
use super::kind::is_workbook;
use crate::control::Control;
use crate::diagnostic::{Error, ErrorKind, Location, Result};
use crate::model::{Amount, Draft, Fields, Key, KeyScope, Scenario};

const TABLES: [&[u8]; 6] = [
    include_bytes!("../../examples/monsters.csv"),
    include_bytes!("../../tests/data/tables/korean-cp949.csv"),
    include_bytes!("../../tests/data/tables/unicode-text.txt"),
    include_bytes!("../../tests/data/tables/crit-decimal-comma.csv"),
    include_bytes!("../../tests/data/tables/total-row.csv"),
    include_bytes!("../../tests/data/tables/type-row.csv"),
];
const ARCHIVES: [&[u8]; 3] = [
    include_bytes!("../../tests/data/tables/percent-cell.xlsx"),
    include_bytes!("../../tests/data/tables/cells.xlsx"),
    include_bytes!("../../tests/data/tables/cells.ods"),
];
const XLS: &[u8] = include_bytes!("../../tests/data/tables/cells.xls");
const SCENARIOS: [&str; 2] = [
    include_str!("../../examples/crypt.toml"),
    r#"{"vars": {"n": 2}, "hero": {"max_hp": "9*n", "regen": {"amount": 1}},
        "step": [{"name": "쥐\n", "damage": "2d6", "gives": {"key": 1}}, {"heal": 1.5e1, "after": ["쥐\n"]}]}"#,
];

/// Pieces that mean something to one reader or another.
const PIECES: &str = "0 1 7 00 500 4294967295 99999999999999999999 1e400 - + * / . .. , ; : % ( ) [ ] [[ { } = \" ' \\ # \
    < > >= & d d6 x min( if( pick( max_hp atk level hp Total yes 월 １ é \u{a0} \u{feff} \0 \t \n \r";

/// A scenario with every scripted key. It is only read and written, since a mangled one may run for long.
const SCRIPTED: &str = include_str!("../../tests/data/scripted.toml");
const SCRIPT: &str = "let x = 1d6 # roll\nif x > 2 { each { hit max(x,\n1) } }\n\
    else if hero.hp { attack; end } else { hero.a += 25% * x }";
/// Pieces of scripts, beside the [`PIECES`].
const SCRIPT_PIECES: [&str; 14] =
    ["if ", "else", " {", "}", "each {", "let x =", "hit ", "hero.", "monster.", "next", "+=", "dealt", "\r\n", "😀"];

/// The sheets of `cells.*`, by number.
const SHEETS: std::ops::Range<usize> = 1..11;

/// What the file under test is called. It has no extension, so its content decides what it is.
const INPUT: &str = "input";
/// What it is called where it must be read as a table.
const TABLE: &str = "input.csv";

/// Scenarios that read the table as their steps, and as their monsters.
const USERS_OF_THE_TABLE: [&str; 2] = [
    "steps_file = 'input.csv'\nhero = { max_hp = 100, attack = 10 }",
    "monsters_file = 'input.csv'\nhero = { max_hp = 100, attack = 10 }\nstep = [{ monster = 'Slime' }]",
];

/// Few enough that a scenario with enormous dice is refused at once.
const MAX_STATES: usize = 2000;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 1000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Fewer than `limit` of the [`PIECES`] and spaces, end to end.
fn random_text(limit: usize) -> impl Strategy<Value = String> {
    let piece = select(PIECES.split(' ').chain([" "]).collect::<Vec<_>>());
    prop::collection::vec(piece, 0..limit).prop_map(|pieces| pieces.concat())
}

#[derive(Clone, Debug)]
struct Edit {
    start: Index,
    removed: usize,
    inserted: Vec<u8>,
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let text = random_text(3).prop_map(String::into_bytes);
    let inserted = prop_oneof![3 => text, 1 => prop::collection::vec(any::<u8>(), 0..3)];
    let edit =
        (any::<Index>(), 0..4usize, inserted).prop_map(|(start, removed, inserted)| Edit { start, removed, inserted });
    prop::collection::vec(edit, 1..4)
}

fn mangled(bytes: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for edit in edits {
        let start = edit.start.index(bytes.len() + 1);
        let end = bytes.len().min(start + edit.removed);
        bytes.splice(start..end, edit.inserted.iter().copied());
    }
    bytes
}

/// A sound archive, in which one of the parts that hold cells, names or styles is mangled.
fn mangled_inside(archive: &[u8], which_part: Index, edits: &[Edit]) -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut parts = Vec::new();
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        part.read_to_end(&mut bytes).unwrap();
        parts.push((String::from_utf8_lossy(part.name_raw()).into_owned(), bytes));
    }
    let is_read = |name: &str| name == "content.xml" || (name.starts_with("xl/") && !name.contains("theme"));
    let mut read_parts: Vec<_> = parts.iter_mut().filter(|(name, _)| is_read(name)).collect();
    let (_, bytes) = which_part.get_mut(&mut read_parts);
    *bytes = mangled(bytes, edits);

    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        writer.start_file(name, stored).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Files by name.
type Folder<'a> = HashMap<&'a str, &'a [u8]>;

/// Loads [`INPUT`] from `files` and checks what comes of it. Says whether it was accepted.
fn check_loading(loader: &Loader, mut files: Folder) -> bool {
    match loader.load(INPUT, &mut files).and_then(Draft::build) {
        Ok(scenario) => {
            for location in scenario.diagnostics().iter().filter_map(|notice| notice.location()) {
                assert_inside_its_file(location, &files);
            }
            assert_survives_round_trip(&scenario);
            true
        }
        Err(error) => {
            assert_proper_refusal(&error);
            match error.diagnostic().location() {
                Some(location) => assert_inside_its_file(location, &files),
                None => assert!(needs_no_location(&error), "no location for: {error}"),
            }
            false
        }
    }
}

fn check_scenario_file(bytes: &[u8]) -> bool {
    check_loading(&Loader::new(), Folder::from([(INPUT, bytes)]))
}

/// Loads `bytes` as steps and as monsters. Says whether either was accepted.
fn check_table(bytes: &[u8], sheet: Option<usize>) -> bool {
    let loader = match sheet {
        Some(number) if is_workbook(bytes) => Loader::new().sheet(number.to_string()),
        _ => Loader::new(),
    };
    let mut is_accepted = false;
    for scenario in USERS_OF_THE_TABLE {
        is_accepted |= check_loading(&loader, Folder::from([(INPUT, scenario.as_bytes()), (TABLE, bytes)]));
    }
    is_accepted
}

/// Written as TOML and read back, `scenario` gives the same TOML and the same run.
fn assert_survives_round_trip(scenario: &Scenario) {
    let text = scenario.to_toml();
    let read_back = Scenario::from_toml(&text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"));
    assert_eq!(read_back.to_toml(), text);
    assert_eq!(answer(&read_back), answer(scenario), "{text}");
}

/// Reads `text` as a scenario. It is refused properly and at a place in it, or else it can be written and read back.
fn check_reading(text: &str, read: fn(&str) -> Result<Scenario>) {
    match read(text) {
        Ok(scenario) => {
            let written = scenario.to_toml();
            let read_back = Scenario::from_toml(&written).unwrap_or_else(|error| panic!("{error}\nin:\n{written}"));
            assert_eq!(read_back.to_toml(), written);
        }
        Err(error) => {
            assert_proper_refusal(&error);
            let span = error.diagnostic().location().and_then(Location::span);
            assert!(span.map_or(error.to_string().contains("max_hp"), |span| text.get(span).is_some()), "{error}");
        }
    }
}

/// Plays a short fight with `script`, if that is valid. It ends in an answer or a refusal, or stops when told to.
fn check_running(script: &str) {
    /// About 50 ms of work.
    const MAX_POLLS: usize = 100;
    let hero = serde_json::json!({ "max_hp": 9, "attack": "1d2", "on_hit": script });
    let file = serde_json::json!({ "hero": hero, "step": [{ "hp": 4, "count": 2, "damage": "1d2" }] });
    let Ok(scenario) = Scenario::from_json(&file.to_string()) else { return };
    let polls = std::sync::atomic::AtomicUsize::new(0);
    let is_late = move || polls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > MAX_POLLS;
    match scenario.run_with(&Control::new().max_states(MAX_STATES).stop_when(is_late)) {
        Ok(run) => assert!((run.survival() + run.death() + run.stuck() - 1.0).abs() < 1e-9, "{script}"),
        Err(error) if error.kind() == ErrorKind::Stopped => {}
        Err(error) => assert_proper_refusal(&error),
    }
}

/// The run of `scenario` as JSON, or the cause of its refusal.
fn answer(scenario: &Scenario) -> Result<serde_json::Value, String> {
    match scenario.run_with(&Control::new().max_states(MAX_STATES)) {
        Ok(run) => Ok(serde_json::to_value(run).unwrap()),
        Err(error) => Err(error.diagnostic().summary()),
    }
}

/// A refusal blames the input, says why, and is fit to print.
fn assert_proper_refusal(error: &Error) {
    assert!(matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Limit), "{:?}: {error}", error.kind());
    assert!(!error.diagnostic().message().trim().is_empty());
    let text = error.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

/// Whether `error` is about a file as a whole, which it then names first, or about a hero key that no file gives.
fn needs_no_location(error: &Error) -> bool {
    let diagnostic = error.diagnostic();
    diagnostic.message().starts_with(INPUT) || diagnostic.message().contains("max_hp")
}

fn assert_inside_its_file(location: &Location, files: &Folder) {
    let bytes = files[location.file().expect("a file")];
    assert_eq!(location.sheet().is_some(), is_workbook(bytes), "{location}");
    if is_workbook(bytes) {
        return;
    }
    let line_count = 1 + bytes.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
    assert!(location.line().is_none_or(|line| (1..=line_count).contains(&line)), "{location}");
    if let Some(span) = location.span()
        && let Ok(text) = str::from_utf8(bytes)
    {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        assert!(text.get(span).is_some(), "{location}");
    }
}

/// The properties below would say little if their inputs were refused even before they are mangled.
#[test]
fn sound_inputs_are_accepted() {
    for text in SCENARIOS {
        assert!(check_scenario_file(text.as_bytes()), "{text}");
    }
    let file = serde_json::json!({ "hero": { "max_hp": 9, "attack": 1, "on_hit": SCRIPT } });
    Scenario::from_json(&file.to_string()).unwrap();
    for table in TABLES {
        assert!(check_table(table, None), "{}", String::from_utf8_lossy(table));
    }
    for workbook in ARCHIVES.into_iter().chain([XLS]) {
        assert!(SHEETS.into_iter().any(|sheet| check_table(workbook, Some(sheet))));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn amounts(text in random_text(12), edits in edits()) {
        let sound = "if(d20 + 2 >= 10..14, pick(4: 10, 2d8), floor(25% * max_hp / 1.5e1))";
        for text in [text, String::from_utf8_lossy(&mangled(sound.as_bytes(), &edits)).into_owned()] {
            if let Ok(amount) = text.parse::<Amount>() {
                prop_assert_eq!(amount.to_string().parse::<Amount>().ok(), Some(amount));
            }
            for &key in Key::ALL {
                let mut fields = Fields::default();
                let checked = fields.set(key, &text.as_str().into());
                prop_assert_eq!(fields.has(key), checked.is_ok());
                if let Err(error) = checked {
                    assert_proper_refusal(&error);
                }
            }
        }
    }

    #[test]
    fn scenario_files(sound in select(&SCENARIOS[..]), edits in edits()) {
        check_scenario_file(&mangled(sound.as_bytes(), &edits));
    }

    #[test]
    fn scripted_files(edits in edits()) {
        check_reading(&String::from_utf8_lossy(&mangled(SCRIPTED.as_bytes(), &edits)), Scenario::from_toml);
    }

    #[test]
    fn scripts(
        mut edits in edits(),
        piece in select(&SCRIPT_PIECES[..]),
        pieces in subsequence(&SCRIPT_PIECES[..], 0..5),
    ) {
        edits[0].inserted.extend(piece.bytes());
        for script in [String::from_utf8_lossy(&mangled(SCRIPT.as_bytes(), &edits)).into_owned(), pieces.concat()] {
            let file = serde_json::json!({ "hero": { "max_hp": 9, "attack": 1, "on_hit": script } });
            check_reading(&file.to_string(), Scenario::from_json);
            check_running(&script);
        }
    }

    #[test]
    fn random_bytes(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        check_table(&bytes, None);
    }

    #[test]
    fn random_cells(
        keys in subsequence(Key::all_in(KeyScope::Step).map(Key::name).collect::<Vec<_>>(), 1..4),
        rows in prop::collection::vec(prop::collection::vec(random_text(4), 3), 1..4),
    ) {
        let mut table = keys.join(",");
        for row in rows {
            table += &format!("\n\"{}\"", row[..keys.len()].join("\",\""));
        }
        check_table(table.as_bytes(), None);
    }

    #[test]
    fn text_tables(sound in select(&TABLES[..]), edits in edits()) {
        check_table(&mangled(sound, &edits), None);
    }

    #[test]
    fn xls(changes in prop::collection::vec(any::<(Index, u8)>(), 1..6), sheet in SHEETS) {
        let mut bytes = XLS.to_vec();
        for (index, byte) in changes {
            *index.get_mut(&mut bytes) = byte;
        }
        check_table(&bytes, Some(sheet));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..seeded() })]

    #[test]
    fn archives(which in 0..ARCHIVES.len(), part: Index, edits in edits(), sheet in SHEETS) {
        // The first archive has only one sheet.
        let sheet = if which == 0 { None } else { Some(sheet) };
        check_table(&mangled(ARCHIVES[which], &edits), sheet);
        check_table(&mangled_inside(ARCHIVES[which], part, &edits), sheet);
    }
}
