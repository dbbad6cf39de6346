//! The rows right under a header that describe its columns, with types, units or prose.

use std::ops::Range;

use super::column::Column;
use super::columns::Columns;
use super::grid::Row;
use super::header::MAX_ROWS_OF_A_HEADER;
use super::notices::TableNotices;
use super::remarks::{self, Meaning, Unit};
use super::sheet::Sheet;
use super::source::KeySource;
use super::suitability::SheetBody;
use super::titles::Title;
use super::words;
use crate::load::request::ColumnChoice;
use crate::model::{Amount, Definitions, Key};

/// The index of the first row, from the one at `first_row` on, that is not such a row.
pub fn end(sheet: &Sheet, first_row: usize, columns: &Columns, definitions: &Definitions) -> usize {
    let rows = sheet.grid.rows_from(first_row).take(MAX_ROWS_OF_A_HEADER);
    first_row + rows.take_while(|&row| describes_columns(row, columns, definitions)).count()
}

/// Tells `columns` the units in such `rows`.
pub fn read(sheet: &Sheet, rows: Range<usize>, columns: &mut Columns, notices: &mut TableNotices) {
    for row in rows.map(|index| sheet.grid.row(index)) {
        notices.add(format!("row {} describes the columns, and is not a step", row.number()), sheet.row_location(row));
        for reader in columns.readers_mut() {
            let Some(cell) = row.get(reader.column.index) else { continue };
            match unit_in(cell.text, reader.key) {
                Some(unit) => reader.take_remark(unit),
                None if reader.is_numeric() => reader.take_remark(cell.text.to_owned()),
                None => {}
            }
        }
    }
}

/// Gives a key to each unused column for which one of these `rows` has a title, as a row of Chinese names has for a
/// field `attackCD`. A row counts if it calls some used column by its key.
pub fn adopt_titles<'a>(
    rows: impl Iterator<Item = Row<'a>>,
    columns: &mut Columns,
    evidence: SheetBody,
    choices: &[ColumnChoice],
) {
    for row in rows {
        let key_in_row = |column: &Column| Title::parse(row.get(column.index)?.text).key();
        if !columns.readers().any(|reader| key_in_row(&reader.column) == Some(reader.key)) {
            continue;
        }
        let unused: Vec<_> = columns.unused().filter(|column| !column.title.has_meaning()).cloned().collect();
        for column in unused {
            if let Some(key) = key_in_row(&column)
                && columns.lack(key, evidence.role, choices)
                && !evidence.rules_out(&column, key)
            {
                columns.sources.push(KeySource::of_column(key, column));
            }
        }
    }
}

/// The unit in a `description` such as `Hit points (k)` or `Hit points in thousands`.
fn unit_in(description: &str, key: Key) -> Option<String> {
    let mut parts = Title::parse(description).remarks;
    parts.extend(description.rsplit_once(" in ").map(|(_, tail)| tail.to_owned()));
    parts.into_iter().find(|part| matches!(remarks::meaning(part, key), Meaning::Unit(_) | Meaning::UnknownUnit))
}

/// A step whose amounts are vars looks much like a row of descriptions, so it takes more than one sign.
fn describes_columns(row: Row, columns: &Columns, definitions: &Definitions) -> bool {
    let cells: Vec<(Key, &str)> = columns.numeric_cells(row).map(|(reader, cell)| (reader.key, cell.text)).collect();
    if cells.is_empty() {
        return false;
    }
    let name = columns.name_in(row).filter(|name| !words::is_dash(name));
    if name.is_none_or(|name| is_term(Key::Name, name)) && cells.iter().all(|&(key, text)| is_term(key, text)) {
        return true;
    }
    if cells.len() == 1 {
        return false;
    }
    // A row without the name that the others have is hardly a step, even if its words could be vars.
    let lacks_name = name.is_none() && columns.has(Key::Name);
    let is_description = |text: &str| is_wordy(text) && (lacks_name || is_phrase(text, definitions));
    cells.iter().all(|&(key, text)| is_term(key, text) || is_description(text))
}

fn is_phrase(text: &str, definitions: &Definitions) -> bool {
    match text.parse::<Amount>() {
        Ok(amount) => amount.may_be_a_phrase(definitions),
        Err(_) => true,
    }
}

/// Whether `text` is a type, a unit, or another title for the column of `key`.
fn is_term(key: Key, text: &str) -> bool {
    // A letter or two may well be a var.
    let is_unknown_unit =
        text.len() > 2 && !words::has_digit(text) && remarks::meaning(text, key) == Meaning::UnknownUnit;
    words::is_type(text) || is_unknown_unit || Unit::named(text).is_some() || Title::parse(text).key() == Some(key)
}

fn is_wordy(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '(' || c == '[') && !text.contains(char::is_numeric)
}
