//! What a scenario's text says about its tables.

use onehp::Error;
use toml_edit::{DocumentMut, Item};

use super::lists::List;
use super::outline::as_typed;
use super::setting::set;
use super::{Part, entries, parse, removal, set_aside};
use crate::invalid;
use crate::work::{File, Reading, Work};

pub const ROLES: [&str; 2] = ["steps", "monsters"];

/// The role and the path of each table, steps first.
pub fn named_in(document: &DocumentMut) -> impl Iterator<Item = (&'static str, String)> {
    ROLES.into_iter().filter_map(|role| Some((role, document.get(&format!("{role}_file"))?.as_str()?.to_owned())))
}

/// The path of the table that has this `role`.
pub fn named_table(text: &str, role: &str) -> Option<String> {
    // Most texts name none, and may be long.
    let document = text.contains("_file").then(|| parse(text).ok())??;
    named_in(&document).find_map(|(its_role, path)| (its_role == role).then_some(path))
}

/// The header under `by`, if the scenario is a campaign.
pub fn column_of_groups(text: &str) -> Option<String> {
    // Most texts name no table, and may be long.
    let document = text.contains("_file").then(|| parse(text).ok())??;
    document.get("by")?.as_value().map(as_typed)
}

/// Takes the steps from `file`. What the scenario says of columns, rows and its expectations holds for that too.
pub fn use_table(work: &Work, file: &str) -> Result<String, Error> {
    let mut text = set_aside::take_back(&without_choices_for(work, "steps")?)?;
    let document = parse(&text)?;
    if document.get("step").is_some_and(Item::is_array_of_tables) {
        text = List::at(&text, &["step".into()])?.map_or_else(String::new, |steps| steps.without(0..usize::MAX));
    }
    text = with_text(&without_keys(&text, &["step"])?, &["steps_file"], file)?;

    if !document.contains_key("map") {
        return Ok(text);
    }
    let readings = work.with_text(text.clone()).readings().unwrap_or_default();
    let has_tiles = readings.iter().any(|reading| reading.holders_of("tile").next().is_some());
    if has_tiles { Ok(text) } else { without_keys(&text, &["map"]) }
}

pub fn remove_table(work: &Work, role: &str) -> Result<String, Error> {
    let text = without_keys(&without_choices_for(work, role)?, &[&format!("{role}_file")])?;
    if role == "steps" { set_aside::put_aside(&work.with_text(without_keys(&text, &["by"])?)) } else { Ok(text) }
}

/// The text without the choices that were made for the very file that has `role`.
fn without_choices_for(work: &Work, role: &str) -> Result<String, Error> {
    let other_role = ROLES.into_iter().find(|&other| other != role).unwrap_or_default();
    let other = named_table(&work.text, other_role).and_then(|path| work.table(&path));
    let sheet = format!("{role}_sheet");
    match other.map(File::is_workbook) {
        Some(true) => without_keys(&work.text, &[&sheet, "encoding"]),
        Some(false) => without_keys(&work.text, &[&sheet, "hidden_rows"]),
        None => without_keys(&work.text, &[&sheet, "encoding", "hidden_rows"]),
    }
}

/// Changes `[columns]` so that the column with this `header` holds `key`, or without one nothing.
pub fn read_as(work: &Work, header: &str, key: Option<&str>) -> Result<String, Error> {
    let document = parse(&work.text)?;
    let naming_it = entries(document.get("columns")).filter(|(_, chosen)| chosen.as_str() == Some(header));
    let withdrawn: Vec<[Part; 2]> = naming_it.map(|(key, _)| ["columns".into(), key.into()]).collect();
    let mut text = removal::clear(&work.text, &withdrawn)?;
    if let Some(key) = key {
        return with_text(&text, &["columns", key], header);
    }

    // `[columns]` can only say which column holds a key, so another that holds it now is named.
    let before = work.readings()?;
    for key in keys_of(&work.with_text(text.clone()).readings()?, header) {
        let other = before.iter().flat_map(|reading| reading.holders_of(&key)).find(|&other| other != header);
        text = with_text(&text, &["columns", &key], other.unwrap_or_default())?;
    }
    let is_told_apart = |reading: &Reading| reading.columns.iter().filter(|column| column.header == header).count() < 2;
    if !before.iter().all(is_told_apart) || !keys_of(&work.with_text(text.clone()).readings()?, header).is_empty() {
        let error = invalid(format!("{header:?} cannot be left out alone, since another column means the same"));
        return Err(error.with_help("rename or delete it in the table"));
    }
    Ok(text)
}

/// Those that are read from the column with this `header`, in any table.
fn keys_of(readings: &[Reading], header: &str) -> Vec<String> {
    let columns = readings.iter().flat_map(|reading| &reading.columns);
    columns.filter(|column| column.header == header).flat_map(|column| column.keys.clone()).collect()
}

pub fn with_text(text: &str, keys: &[&str], value: &str) -> Result<String, Error> {
    let mut document = parse(text)?;
    set(&mut document, &keys.iter().map(|&key| key.into()).collect::<Vec<_>>(), value.into())?;
    Ok(document.to_string())
}

/// They stand at the top of the file.
pub fn without_keys(text: &str, keys: &[&str]) -> Result<String, Error> {
    removal::clear(text, &keys.iter().map(|&key| [key.into()]).collect::<Vec<_>>())
}
