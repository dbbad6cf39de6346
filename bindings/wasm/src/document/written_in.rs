//! The rows of a scenario's tables, as its text would have them.

use onehp::{Error, Proofread};
use toml_edit::{ArrayOfTables, DocumentMut, Table, Value};

use super::outline::{Fields, fields_of};
use super::setting::set;
use super::tables::{named_in, named_table, remove_table, without_keys};
use super::{Part, entries, parse, typed};
use crate::invalid;
use crate::work::Work;

/// The keys that are refused once there is no table.
const KEYS_OF_TABLES: [&str; 8] =
    ["steps_file", "monsters_file", "steps_sheet", "monsters_sheet", "encoding", "hidden_rows", "where", "by"];

type Row = [(&'static str, Vec<String>)];

/// The text with the rows of its table of steps in place of that table. A table of monsters stays.
pub fn write_in_steps(work: &Work) -> Result<String, Error> {
    if named_table(&work.text, "steps").is_none() {
        return Ok(work.text.clone());
    }
    let steps = without_hidden_doubts(work)?.steps;
    with_steps(&remove_table(work, "steps")?, &steps)
}

/// The text with just those cells of its tables that are used, in place of the tables.
pub fn write_in_tables(work: &Work) -> Result<String, Error> {
    if named_in(&parse(&work.text)?).next().is_none() {
        return Ok(work.text.clone());
    }
    let proofread = without_hidden_doubts(work)?;
    let calls_no_one = |error: &&Error| error.diagnostic().key().is_some_and(|key| key.ends_with("monster"));
    if let Some(error) = proofread.mistakes.iter().find(calls_no_one) {
        return Err(error.clone());
    }
    let mut document = parse(&without_keys(&work.text, &KEYS_OF_TABLES)?)?;
    for (name, row) in &proofread.monsters {
        set(&mut document, &["monsters".into(), name.as_str().into()], as_table(row).into_inline_table().into())?;
    }
    with_steps(&document.to_string(), &proofread.steps)
}

/// Once the rows are written in, nothing would tell that they were read by a guess, or what a `{Header}` stood for.
fn without_hidden_doubts(work: &Work) -> Result<Proofread, Error> {
    let document = parse(&work.text)?;
    if document.contains_key("by") {
        let error = invalid("a campaign cannot do without its table");
        return Err(error.with_help("change its rows in the sheet, and open that again"));
    }
    let mut values = entries(document.get("vars")).chain(entries(document.get("expect")));
    if let Some((key, _)) = values.find(|(_, value)| value.as_str().is_some_and(|text| text.contains('{'))) {
        let error = invalid(format!("{key:?} reads a column, and so cannot do without the table"));
        return Err(error.with_help("write its value in place of the header, or share the files"));
    }
    let mut proofread = work.proofread()?;
    proofread.hidden_doubt.take().map_or(Ok(proofread), Err)
}

fn with_steps(text: &str, rows: &[impl AsRef<Row>]) -> Result<String, Error> {
    if rows.is_empty() {
        return Ok(text.to_owned());
    }
    let mut steps = DocumentMut::new();
    steps.insert("step", rows.iter().map(|row| as_table(row.as_ref())).collect::<ArrayOfTables>().into());
    Ok(format!("{}\n\n{steps}", without_keys(text, &["step"])?.trim_end()))
}

/// As the grid shows it.
pub fn fields_of_row(row: &Row) -> Fields {
    fields_of(Some(&as_table(row).into()))
}

fn as_table(row: &Row) -> Table {
    let value = |key: &str, texts: &[String]| match texts {
        [text] => typed::value(&["step".into(), Part::Index(0), key.into()], text),
        names => Value::from_iter(names),
    };
    row.iter().map(|(key, texts)| (*key, value(key, texts))).collect()
}
