//! xlsx, xls and ods. `cells.*`, `marks.*` and `sheets.*` were saved by LibreOffice, `unsaved.*` by openpyxl and xlwt.
//! `malformed.xls` has a few bytes changed, on which calamine panics.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::support::{Ran, onehp};

const FORMATS: [&str; 3] = ["xlsx", "xls", "ods"];
const HERO: &str = "--set max_hp=1000 --set attack=10";

fn sheet(format: &str, name: &str, flags: &str) -> Ran {
    onehp(&format!("run tests/data/tables/cells.{format} --sheet {name} --json {HERO} {flags}"), "")
}

fn piped(bytes: &[u8]) -> Ran {
    onehp(&format!("run - --json {HERO}"), bytes)
}

pub fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An ods file whose only column, `damage`, is followed by `rows`.
fn ods(rows: &str) -> Vec<u8> {
    let header = "<table:table-row><table:table-cell><text:p>damage</text:p></table:table-cell></table:table-row>";
    archive(&[("content.xml", &format!("<table:table table:name='S'>{header}{rows}</table:table>"))])
}

fn xlsx(settings: &str, rows: &str) -> Vec<u8> {
    let link = |kind, target| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let header = r#"<dimension ref="A1:XFD1048576"/><sheetData><row><c t="inlineStr"><is><t>damage</t></is></c></row>"#;
    archive(&[
        ("[Content_Types].xml", "<Types/>"),
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &format!(r#"<workbook><sheets><sheet name="S" r:id="a"/></sheets>{settings}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/s.xml")),
        ("xl/worksheets/s.xml", &format!("<worksheet>{header}{rows}</sheetData></worksheet>")),
    ])
}

#[test]
fn a_cell_means_what_it_shows() {
    for format in FORMATS {
        assert_eq!(sheet(format, "Percent", "").json()["hp"], 1000 - 400 + 250 - 125 - 100, "{format}");
        assert_eq!(sheet(format, "Noise", "").json()["hp"], 1000 - 115 - 100 - 200 - 10, "{format}");
        for name in ["Clock", "Minutes", "Seconds"] {
            assert_eq!(sheet(format, name, "--set regen.amount=5").json()["hp"], 205, "{format} {name}");
        }
        let merged = sheet(format, "Merged", "").json();
        assert_eq!(merged["hp"], 1000 - 4 * 5 - 3 * 7, "{format}");
        assert_eq!(merged["steps"][0]["name"], "Rat & <co>");
    }
}

#[test]
fn a_cell_without_a_clear_value_is_a_message() {
    for format in FORMATS {
        sheet(format, "Padded", "").refuses(&["could be hours and minutes", "sheet \"Padded\", cell A3"]);
        sheet(format, "Partly", "").refuses(&["shows only a part", "cell A2"]);
        sheet(format, "Date", "").refuses(&["\"2024-10-14\" is a date", "10..14", "cell B2"]);
        sheet(format, "Failed", "").refuses(&["\"#REF!\" is the error of a formula", "cell B2"]);
    }
    for format in ["xlsx", "xls"] {
        let ran = onehp(&format!("run tests/data/tables/unsaved.{format} {HERO}"), "");
        ran.refuses(&["\"=B2*2\" is a formula without a saved value", "cell B3"]);
    }
    let formula = "<table:table-row><table:table-cell table:formula='of:=1+1'/></table:table-row>";
    piped(&ods(formula)).refuses(&["without a saved value"]);
    let zero = "<row><c><f>1+1</f><v>0</v></c></row>";
    for setting in ["fullCalcOnLoad='1'", "fullCalcOnLoad='true'", "calcMode='manual' calcOnSave='0'"] {
        piped(&xlsx(&format!("<calcPr {setting}/>"), zero)).refuses(&["without a saved value"]);
    }
    for settings in ["", "<calcPr fullCalcOnLoad='false'/>"] {
        assert_eq!(piped(&xlsx(settings, zero)).json()["hp"], 1000);
    }
}

fn marked(format: &str, name: &str, flags: &str) -> Ran {
    onehp(&format!("run tests/data/tables/marks.{format} --sheet '{name}' --json {HERO} {flags}"), "")
}

#[test]
fn a_struck_row_is_left_out_and_a_struck_cell_is_refused() {
    for format in FORMATS {
        let struck = marked(format, "Struck", "");
        assert_eq!(struck.json()["hp"], 1000 - 4 - 3, "{format}");
        assert!(struck.err.contains("struck through: 3"), "{}", struck.err);
        for (name, cell) in [("One cell", "cell C3"), ("Name only", "cell A3"), ("Partly", "cell C3")] {
            marked(format, name, "").refuses(&["struck through", cell]);
        }
    }
}

#[test]
fn the_user_says_what_becomes_of_hidden_rows() {
    for (format, name) in FORMATS.into_iter().flat_map(|format| [(format, "Hidden"), (format, "Filtered")]) {
        marked(format, name, "").refuses(&["row 3", "--hidden-rows skip"]);
        assert_eq!(marked(format, name, "--hidden-rows skip").json()["hp"], 1000 - 4 - 3);
        assert_eq!(marked(format, name, "--hidden-rows use").json()["outcome"], "dies");
    }
}

#[test]
fn a_scenario_can_settle_what_the_flags_do() {
    let file = "steps_file = 'tests/data/tables/marks.xlsx'\nsteps_sheet = 'Hidden'\nhidden_rows = 'skip'";
    let run = |flags: &str| onehp(&format!("run - --json {HERO} {flags}"), file).json();
    assert_eq!(run("")["hp"], 1000 - 4 - 3);
    assert_eq!(run("--hidden-rows use")["outcome"], "dies");
    assert_eq!(run("--sheet Spaces")["hp"], 1000 - 12);

    let monsters = "monsters_file = 'tests/data/tables/marks.ods'\nmonsters_sheet = 5\nstep = [{ monster = 'Rat' }]";
    assert_eq!(piped(monsters.as_bytes()).json()["hp"], 1000 - 4);
    let korean = "steps_file = 'tests/data/tables/korean-cp949.csv'\nencoding = 'utf-8'";
    piped(korean.as_bytes()).refuses(&["not UTF-8"]);
    piped(b"hidden_rows = 'use'\nstep = [{ damage = 1 }]").refuses(&["for a workbook", "standard input:1"]);
}

#[test]
fn the_sections_of_a_number_format_go_by_their_conditions() {
    for format in FORMATS {
        assert_eq!(marked(format, "Conditions", "").json()["hp"], 1000 - 12 - 250, "{format}");
    }
}

#[test]
fn a_run_of_spaces_keeps_its_length() {
    for format in FORMATS {
        assert_eq!(marked(format, "Spaces", "").json()["steps"][0]["name"], "Deep   pit", "{format}");
    }
}

#[test]
fn a_workbook_may_count_its_days_from_1904() {
    onehp(&format!("run tests/data/tables/from-1904.xlsx {HERO}"), "").refuses(&["\"2024-10-14\" is a date", "10..14"]);
}

#[test]
fn the_sheet_is_found_or_asked_for() {
    for format in FORMATS {
        let file = format!("tests/data/tables/sheets.{format}");
        let run = |flags| onehp(&format!("run {file} --json {HERO} {flags}"), "");
        run("").refuses(&["could be meant: \"Route\", \"Monsters\"\n"]);
        assert_eq!(run("--sheet Monsters").json()["hp"], 1000 - 5 - 27, "{format}");
        assert_eq!(run("--sheet old").json()["hp"], 550);
        assert_eq!(run("--sheet 2").json()["hp"], 550);
        run("--sheet Monster").refuses(&["did you mean \"Monsters\"", "\"Old\" (hidden)"]);
        let several = onehp(&format!("run tests/data/tables/cells.{format}"), "");
        several.refuses(&["several sheets", "\"Percent\", \"Clock\"", "--sheet"]);

        let both = format!("steps_file = '{file}'\nmonsters_file = '{file}'");
        for flags in ["", "--sheet Route", "--sheet Route --sheet Monsters"] {
            assert_eq!(onehp(&format!("run - --json {HERO} {flags}"), &both).json()["hp"], 1000 - 10 - 27, "{flags}");
        }
    }
}

#[test]
fn vast_empty_ranges_cost_nothing() {
    let far = r#"<row><c><v>7</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    assert_eq!(piped(&xlsx("", far)).json()["hp"], 993);
    let rows = |rows: u64, columns: u64, value: &str| {
        let cell = format!("<table:table-cell table:number-columns-repeated='{columns}' {value}/>");
        format!("<table:table-row table:number-rows-repeated='{rows}'>{cell}</table:table-row>")
    };
    let seven = "office:value-type='float' office:value='7'";
    assert_eq!(piped(&ods(&(rows(1 << 30, u64::MAX, "") + &rows(3, 1, seven)))).json()["hp"], 979);
    piped(&ods(&rows(1 << 30, 16_000, seven))).refuses(&["limit of 4e7 cells"]);
}

#[test]
fn the_unpacked_size_is_limited_whatever_the_archive_states() {
    let size = 257u32 << 20;
    let mut bytes = archive(&[("content.xml", &" ".repeat(size as usize))]);
    piped(&bytes).refuses(&["limit of 256 MB"]);
    while let Some(at) = bytes.windows(4).position(|word| word == size.to_le_bytes()) {
        bytes[at..at + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    piped(&bytes).refuses(&["standard input"]);
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let whole = xlsx("", "");
    piped(&whole[..whole.len() / 2]).refuses(&["damaged or incomplete"]);
    piped(&archive(&[("readme.txt", "hello")])).refuses(&["no xlsx or ods workbook"]);
    piped(&archive(&[("content.xml", ""), ("META-INF/manifest.xml", "<encryption-data/>")])).refuses(&["password"]);
}

#[test]
fn a_panic_in_the_xls_reader_is_an_error() {
    piped(include_bytes!("../data/tables/malformed.xls")).refuses(&["damaged", "a record is malformed"]);
}
