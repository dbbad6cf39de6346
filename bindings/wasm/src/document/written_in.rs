//! The rows of a scenario's tables, as its text would have them.

use onehp::Error;
use toml_edit::{ArrayOfTables, DocumentMut, Table, Value};

use super::outline::{Fields, fields_of};
use super::setting::set;
use super::tables::{named_in, without_keys};
use super::{parse, typed};
use crate::work::Work;

/// The keys that are refused once there is no table.
const KEYS_OF_TABLES: [&str; 7] =
    ["steps_file", "monsters_file", "steps_sheet", "monsters_sheet", "encoding", "hidden_rows", "where"];

type Row = [(&'static str, Vec<String>)];

/// The text with just those cells of its tables that are used, in place of the tables.
pub fn write_in(work: &Work) -> Result<String, Error> {
    if named_in(&parse(&work.text)?).next().is_none() {
        return Ok(work.text.clone());
    }
    let proofread = work.proofread()?;
    // Once the rows are written in, nothing would tell that they were read by a guess.
    if let Some(doubt) = proofread.hidden_doubt {
        return Err(doubt);
    }
    let mut document = parse(&without_keys(&work.text, &KEYS_OF_TABLES)?)?;
    for (name, row) in &proofread.monsters {
        set(&mut document, &["monsters".into(), name.as_str().into()], as_table(row).into_inline_table().into())?;
    }
    if proofread.steps.is_empty() {
        return Ok(document.to_string());
    }
    let mut steps = DocumentMut::new();
    steps.insert("step", proofread.steps.iter().map(|row| as_table(row)).collect::<ArrayOfTables>().into());
    Ok(format!("{}\n\n{steps}", without_keys(&document.to_string(), &["step"])?.trim_end()))
}

/// As the grid shows it.
pub fn fields_of_row(row: &Row) -> Fields {
    fields_of(Some(&as_table(row).into()))
}

fn as_table(row: &Row) -> Table {
    let value = |key: &str, texts: &[String]| match texts {
        [text] => typed::value(&["step".into(), super::Part::Index(0), key.into()], text),
        names => Value::from_iter(names),
    };
    row.iter().map(|(key, texts)| (*key, value(key, texts))).collect()
}
