//! The tables that a scenario's text names.

use onehp::Error;
use onehp::answer::Answer;
use serde::Serialize;
use serde_json::Value as Json;
use toml_edit::{DocumentMut, Item};

use super::edit::set;
use super::outline::{Fields, rows_of};
use super::{Part, parse, removal};
use crate::invalid;
use crate::remark::LABELS;
use crate::work::Work;

/// The key that names the table of each role.
const KEYS_BY_ROLE: [(&str, &str); 2] = [("steps", "steps_file"), ("monsters", "monsters_file")];
/// The keys that say how tables are read, and that a new table of steps would be misread by.
const KEYS_OF_READING: [&str; 5] = ["columns", "where", "steps_sheet", "encoding", "hidden_rows"];

#[derive(Serialize)]
pub struct Tables {
    /// As [`onehp::Loader::survey_tables`] gives them.
    readings: Json,
    /// The rows of the table of steps as they are read. `None` if there is none, or it cannot be read.
    steps: Option<Vec<Fields>>,
}

pub fn tables(work: &Work) -> Result<Tables, Error> {
    let has_steps_file = parse(&work.text)?.contains_key("steps_file");
    let steps = has_steps_file.then(|| steps_as_read(work).ok()).flatten();
    Ok(Tables { readings: work.columns()?, steps: steps.map(|steps| rows_of(Some(&steps))) })
}

/// The role and the path of each table, steps first.
pub fn named_tables(text: &str) -> Vec<(&'static str, String)> {
    parse(text).map(|document| named_in(&document).collect()).unwrap_or_default()
}

pub fn named_in(document: &DocumentMut) -> impl Iterator<Item = (&'static str, String)> {
    KEYS_BY_ROLE.into_iter().filter_map(|(role, key)| Some((role, document.get(key)?.as_str()?.to_owned())))
}

fn steps_as_read(work: &Work) -> Result<Item, Error> {
    let mut shown = parse(&work.draft()?.show()?.to_text(LABELS))?;
    Ok(shown.remove("step").unwrap_or_default())
}

pub fn use_table(document: &mut DocumentMut, file: &str) -> Result<(), Error> {
    remove(document, &["step", "map", "expect"])?;
    remove(document, &KEYS_OF_READING)?;
    document["steps_file"] = toml_edit::value(file);
    Ok(())
}

pub fn read_as(document: &mut DocumentMut, work: &Work, header: &str, key: Option<&str>) -> Result<(), Error> {
    if let Some(choices) = document.get_mut("columns").and_then(Item::as_table_like_mut) {
        let naming_it = choices.iter().filter(|(_, chosen)| chosen.as_str() == Some(header));
        for withdrawn in naming_it.map(|(key, _)| key.to_owned()).collect::<Vec<_>>() {
            choices.remove(&withdrawn);
        }
    }
    let (keys, chosen) = match key {
        Some(key) => (vec![key.to_owned()], header),
        None => (keys_of_column(&Work { text: document.to_string(), ..work.clone() }, header)?, ""),
    };
    for key in keys {
        set(document, &[Part::Key("columns".to_owned()), Part::Key(key)], chosen.into())?;
    }
    Ok(())
}

/// Those that the library reads from the column with this `header`, in any table.
fn keys_of_column(work: &Work, header: &str) -> Result<Vec<String>, Error> {
    let readings = work.columns()?;
    let items = |list: &Json| list.as_array().cloned().unwrap_or_default();
    let columns = items(&readings).into_iter().flat_map(|table| items(&table["columns"]));
    let keys = columns.filter(|column| column["header"] == header).flat_map(|column| items(&column["keys"]));
    Ok(keys.filter_map(|key| key.as_str().map(str::to_owned)).collect())
}

pub fn write_in(document: &mut DocumentMut, work: &Work) -> Result<(), Error> {
    if !document.contains_key("steps_file") {
        return Ok(());
    }
    if document.contains_key("map") {
        return Err(invalid("the tiles of this map come from a table").with_help("change the table, and open it again"));
    }
    let work = &Work { text: document.to_string(), ..work.clone() };
    refuse_doubts(work)?;
    let mut steps = DocumentMut::new();
    steps.insert("step", steps_as_read(work)?);
    remove(document, &["steps_file", "monsters_file", "monsters_sheet"])?;
    remove(document, &KEYS_OF_READING)?;
    *document = parse(&format!("{}\n{steps}", document.to_string().trim_end()))?;
    Ok(())
}

/// Once its rows are written in, nothing would tell that a table was read by a guess.
fn refuse_doubts(work: &Work) -> Result<(), Error> {
    let draft = work.draft()?;
    let Err(error) = draft.clone().build() else { return Ok(()) };
    let is_in_text = error.diagnostic().location().is_some_and(|location| location.span().is_some());
    let is_slip = draft.show()?.diagnostics().iter().any(|notice| notice.summary() == error.diagnostic().summary());
    if is_slip && !is_in_text { Err(error) } else { Ok(()) }
}

/// Takes out keys at the top of the file, and leaves the comments around them.
fn remove(document: &mut DocumentMut, keys: &[&str]) -> Result<(), Error> {
    let paths: Vec<[Part; 1]> = keys.iter().map(|&key| [Part::Key(key.to_owned())]).collect();
    let paths: Vec<&[Part]> = paths.iter().map(|path| &path[..]).collect();
    *document = parse(&removal::clear(&document.to_string(), &paths)?)?;
    Ok(())
}
