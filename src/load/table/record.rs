//! The values of one row, on their way from cells to a step.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::grid::Row;
use super::layout::Table;
use super::source::{CellError, Form};
use super::words;
use crate::diagnostic::{Error, Location, Result};
use crate::model::{Draft, Fields, Key, Kind, Raw};
use crate::text::quoted;

/// The keys of a row, each with its value as a scenario file would write it. They are not yet checked, so
/// those that only fill a cell can still be dropped.
pub struct Record<'a> {
    table: &'a Table,
    row: Row<'a>,
    /// The index of the step that the row is read for.
    step: usize,
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub key: Key,
    pub text: Cow<'a, str>,
    /// Whether its cells hold only 0 or no.
    pub is_zero: bool,
}

impl<'a> Record<'a> {
    /// Reads `row` of `table` for the step at index `step`. Notices about its cells go to `draft`.
    pub fn read(table: &'a Table, row: Row<'a>, step: usize, draft: &mut Draft) -> Result<Self> {
        let mut record = Self { table, row, step, entries: Vec::with_capacity(table.columns.sources.len()) };
        for source in &table.columns.sources {
            let key = source.key;
            let mut value = match source.value(row) {
                Ok(Some(value)) => value,
                Ok(None) => continue,
                Err(CellError { cell, error }) => {
                    return Err(record.error_at(key, table.sheet.cell_location(row, Some(cell)), error));
                }
            };
            // A 1 that is shown as 001 is named so, unless `after` may call it by its number.
            if key == Key::Name
                && let Some(shown) = value.cell.shown
                && value.text == value.cell.text
                && !table.columns.name_other_steps()
            {
                value.text = shown.into();
            }
            draft.notice_at(key.of_step(step), value.notice);
            record.entries.push(Entry { key, text: value.text, is_zero: value.is_zero });
        }
        Ok(record)
    }

    pub fn get(&self, key: Key) -> Option<&str> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &*entry.text)
    }

    pub fn has_nonzero(&self, key: Key) -> bool {
        self.entries.iter().any(|entry| entry.key == key && !entry.is_zero)
    }

    /// Checks each value as that of a scenario file is. A cell of `after` is a list of names, unless
    /// all of it is one of the `step_names`.
    pub fn to_fields(&self, step_names: &FxHashSet<&str>, draft: &mut Draft) -> Result<Fields> {
        let mut fields = Fields::default();
        for entry in &self.entries {
            let key = entry.key;
            let text = &*entry.text;
            let raw = if key.kind() == Kind::Names && !step_names.contains(text) {
                Raw::List(words::listed_names(text).map(Raw::from).collect())
            } else {
                Raw::from(text)
            };
            let mut notice = fields.set(key, &raw).map_err(|error| self.refusal_of(entry, error))?;
            if notice.is_none() && key == Key::HitChance && text == "0" {
                notice = Some("0 means that it never hits".to_owned());
            }
            draft.notice_at(key.of_step(self.step), notice);
        }
        Ok(fields)
    }

    /// `error`, which checking `entry` gave. It says how the text came about, if that is not just a cell's.
    fn refusal_of(&self, entry: &Entry, mut error: Error) -> Error {
        if let Some(source) = self.table.columns.source(entry.key) {
            let text = quoted(&entry.text);
            error = match &source.form {
                Form::Column => error,
                Form::Range => error.context(format!("{} give {text}", source.mention())),
                Form::Template(_) => error.context(format!("the template gives {text}")),
            };
        }
        let location = self.table.location_of_words(self.row, entry.key, error.diagnostic().words());
        self.error_at(entry.key, location, error)
    }

    /// `error`, naming the step and `key`.
    fn error_at(&self, key: Key, location: Location, error: Error) -> Error {
        let name = self.table.columns.name_in(self.row);
        error.at(key.of_step(self.step)).in_step(self.step, name).located(Some(location))
    }
}
