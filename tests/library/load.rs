//! `Loader` and `Draft`, with files in memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use onehp::{Error, ErrorKind, Files, Loader, Naming, Scenario};

const HERO: &str = "hero = { max_hp = 50, attack = 10 }";
/// The rat costs `HERO` 5 HP, and the wolf 27.
const MONSTERS: &str = "name,hp,attack\nRat,20,5\nWolf,40,9\n";

/// Loads the first of `files`.
fn load(loader: Loader, files: &[(&str, &[u8])]) -> Result<Scenario, Error> {
    let (path, _) = files[0];
    let mut files: HashMap<_, _> = files.iter().copied().collect();
    loader.load(path, &mut files)?.build()
}

#[track_caller]
fn hp_left(scenario: Result<Scenario, Error>) -> i64 {
    scenario.unwrap().run().unwrap().hp().expect("certain survival")
}

#[test]
fn the_content_tells_toml_from_json() {
    let toml = b"hero.max_hp = 9\n[[step]]\ndamage = 2";
    let json = br#"{"hero": {"max_hp": 9}, "step": [{"damage": 3}]}"#;
    assert_eq!(hp_left(load(Loader::new(), &[("pasted", toml)])), 7);
    assert_eq!(hp_left(load(Loader::new(), &[("pasted", json)])), 6);
}

#[test]
fn a_draft_can_be_completed() {
    let mut files = HashMap::from([("pit.toml", "step = [{ damage = '2 * depth' }]")]);
    let mut draft = Loader::new().load("pit.toml", &mut files).unwrap();
    assert!(format!("{draft:?}").contains("steps: 1"));
    assert_eq!(draft.clone().build().unwrap_err().kind(), ErrorKind::Invalid);

    draft.set("max_hp", "4 * 5").unwrap();
    draft.set("depth", 3).unwrap();
    assert_eq!(hp_left(draft.build()), 14);
}

#[test]
fn a_refused_setting_is_spelled_by_the_front_end() {
    let slashes = Naming::new(|setting| format!("/{setting}"));
    let mut files = HashMap::from([("hero.toml", HERO)]);
    let mut draft = Loader::new().load("hero.toml", &mut files).unwrap();

    let unknown = draft.set("atack", 1).unwrap_err().named(slashes);
    assert_eq!(unknown.diagnostic().message(), "/set: \"atack\" is neither a hero key nor a var");

    let unfit = draft.set("hit_chance", "35").unwrap_err().named(slashes);
    let location = unfit.diagnostic().location().unwrap();
    assert_eq!(location.to_string(), "/set hit_chance=35");
    assert_eq!(location.file(), None);

    let idle = Loader::new().sheet("1").load("hero.toml", &mut files).unwrap_err().named(slashes);
    assert!(idle.to_string().starts_with("/sheet is for workbooks"), "{idle}");
}

#[test]
fn an_error_in_toml_has_its_span() {
    let text = "hero.max_hp = 9\n\n[[step]]\ndamage = '14..10'\n";
    let error = load(Loader::new(), &[("stages/pit.toml", text.as_bytes())]).unwrap_err();
    let location = error.diagnostic().location().unwrap();
    assert_eq!(location.file(), Some("stages/pit.toml"));
    assert_eq!(location.line(), Some(4));
    assert_eq!(location.column(), Some(10));
    assert_eq!(&text[location.span().unwrap()], "'14..10'");
}

#[test]
fn a_missing_table_is_blamed_on_the_line_that_names_it() {
    let text = format!("{HERO}\nsteps_file = 'gone.csv'");
    let error = load(Loader::new(), &[("cave.toml", text.as_bytes())]).unwrap_err();
    assert_eq!(error.diagnostic().message(), "cannot read gone.csv: there is no such file");
    assert_eq!(error.diagnostic().location().unwrap().line(), Some(2));
}

#[test]
fn a_text_alone_cannot_name_a_table() {
    let error = Scenario::from_toml("steps_file = 'cave.csv'").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("`Loader`"), "{error}");
}

#[test]
fn a_file_past_the_limit_is_refused_under_its_own_name() {
    struct Enormous;

    impl Files for Enormous {
        fn read(&mut self, _: &Path) -> Result<Vec<u8>, Error> {
            Ok(vec![0; 256 * 1024 * 1024 + 1])
        }

        fn name(&self, _: &Path) -> String {
            "the upload".to_owned()
        }
    }

    let error = Loader::new().load(PathBuf::from("7f3a.toml"), &mut Enormous).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert_eq!(error.to_string(), "the upload is past the limit of 256 MB for a file");
}

#[cfg(not(feature = "tables"))]
#[test]
fn a_table_needs_its_feature() {
    let error = load(Loader::new(), &[("cave.csv", MONSTERS.as_bytes())]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("feature `tables`"), "{error}");
}

#[cfg(feature = "tables")]
mod tables {
    use super::*;

    /// Loads `table`, under `name`, as the steps of `HERO`.
    fn load_steps(loader: Loader, name: &str, table: &[u8]) -> Result<Scenario, Error> {
        load(loader.hero("hero.toml"), &[(name, table), ("hero.toml", HERO.as_bytes())])
    }

    #[test]
    fn tables_are_found_beside_their_scenario() {
        let scenario = format!("steps_file = './route.csv'\nmonsters_file = '..\\data\\monsters.csv'\n{HERO}");
        let files: [(&str, &[u8]); 3] = [
            ("stages/cave.toml", scenario.as_bytes()),
            ("stages/route.csv", b"monster,times\nRat,2\nWolf,1"),
            ("data/monsters.csv", MONSTERS.as_bytes()),
        ];
        assert_eq!(hp_left(load(Loader::new(), &files)), 50 - 2 * 5 - 27);
    }

    #[test]
    fn the_hero_columns_and_encoding_can_be_chosen() {
        assert_eq!(hp_left(load_steps(Loader::new(), "cave.csv", MONSTERS.as_bytes())), 18);

        let latin_1 = b"name,Vitalit\xe9,attack\nRat,20,5";
        let loader = Loader::new().column("hp", "Vitalité").encoding("latin1");
        assert_eq!(hp_left(load_steps(loader, "cave.csv", latin_1)), 45);
    }

    #[test]
    fn an_error_in_a_text_table_has_its_cell() {
        let error = load_steps(Loader::new(), "cave.csv", b"Floor 1\n\nname,hp,attack\nRat,20,5x").unwrap_err();
        let location = error.diagnostic().location().unwrap();
        assert_eq!(location.to_string(), "cave.csv, cell C4: \"5x\"");
        assert_eq!(location.file(), Some("cave.csv"));
        assert_eq!(location.sheet(), None);
        assert_eq!(location.line(), Some(4));
        assert_eq!(location.column(), Some(3));
    }

    #[test]
    fn an_error_in_a_workbook_has_its_sheet() {
        let workbook = include_bytes!("../data/tables/unsaved.xlsx");
        let error = load_steps(Loader::new().sheet("1"), "book.xlsx", workbook).unwrap_err();
        assert!(error.diagnostic().message().contains("formula without a saved value"), "{error}");
        let location = error.diagnostic().location().unwrap();
        assert_eq!(location.file(), Some("book.xlsx"));
        assert_eq!(location.sheet(), Some("Sheet"));
        assert_eq!(location.line(), Some(3));
        assert_eq!(location.column(), Some(2));
    }

    #[test]
    fn notices_have_their_row_or_cell() {
        let table = "name,damage,crit,gold\nstring,int,int,int\nPit,1,5,0\nDart,2,0,0\nTotal,3,,\n";
        let scenario = load_steps(Loader::new(), "traps.csv", table.as_bytes()).unwrap();
        let mut notices = Vec::new();
        for notice in scenario.diagnostics() {
            let location = notice.location().unwrap();
            assert_eq!(location.file(), Some("traps.csv"));
            notices.push(format!("{:?} {:?} {}", location.line(), location.column(), notice.summary()));
        }
        let expected = [
            "Some(2) None traps.csv: row 2 describes the columns, and is not a step",
            "Some(5) None traps.csv: rows left out, as totals: 5 (\"Total\")",
            "Some(1) Some(3) traps.csv: \"crit\" is read in percent: 5 is 5%",
            "Some(1) None traps.csv: columns not used: \"gold\"",
        ];
        assert_eq!(notices, expected);
    }

    #[test]
    fn a_guessed_sheet_is_named_in_a_notice() {
        let workbook = include_bytes!("../data/tables/sheets.xlsx");
        let text = format!("monsters_file = 'book.xlsx'\n{HERO}");
        let scenario = load(Loader::new(), &[("cave.toml", text.as_bytes()), ("book.xlsx", workbook)]).unwrap();
        let notice = &scenario.diagnostics()[0];
        let location = notice.location().unwrap();
        assert_eq!(notice.summary(), "book.xlsx: read sheet \"Monsters\"; `sheet` names another");
        assert_eq!(location.sheet(), Some("Monsters"));
        assert_eq!(location.line(), None);
    }
}
