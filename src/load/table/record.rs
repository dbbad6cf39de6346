//! The values of one row, on their way from cells to a step.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::cells::slashed_pair;
use super::grid::{Row, Strike};
use super::layout::Table;
use super::numbers::Expected;
use super::source::{CellError, Form};
use super::words;
use crate::diagnostic::{Error, Location, Result};
use crate::model::{Amount, Draft, Fields, Key, Kind, Name, Raw, Value};
use crate::text::quoted;

/// More different words than the vars that a caller would set by hand.
const MAX_DOUBTFUL_WORDS: usize = 20;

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
                Ok(None) => {
                    if let Some(column) = source.gap(row) {
                        let problem = format!("the template needs {}, which is empty", quoted(&column.name));
                        record.doubt(
                            key,
                            problem,
                            "write 0 or another number there; to leave the key out, empty all its cells",
                            draft,
                        );
                    }
                    continue;
                }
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
            if let Some(notice) = value.notice {
                draft.notice_at(key.of_step(step), notice);
            }
            if matches!(source.form, Form::Column)
                && source.readers[0].expected() == Expected::Whole
                && slashed_pair(&value.text).is_some()
            {
                let problem = format!("{} could be a pair of numbers or a division", quoted(&value.text));
                record.doubt(key, problem, "write the number that counts, or put a division in brackets", draft);
            }
            record.entries.push(Entry { key, text: value.text, is_zero: value.is_zero });
        }
        record.check_strikes(draft);
        Ok(record)
    }

    /// A row that is all struck through has been left out. A name may be struck in part, as no figure rests on it.
    fn check_strikes(&self, draft: &mut Draft) {
        if self.table.sheet.grid.struck.is_empty() {
            return;
        }
        for source in &self.table.columns.sources {
            let least = if source.key == Key::Name { Some(Strike::Part) } else { None };
            if source.readers.iter().any(|reader| reader.cell(self.row).and_then(|cell| self.row.strike(cell)) > least)
            {
                let fix = "delete what no longer counts; a row that is all struck through is left out";
                return self.doubt(source.key, "this has text that is struck through".to_owned(), fix, draft);
            }
        }
    }

    /// Notes that the value of `key` is in doubt.
    pub fn doubt(&self, key: Key, problem: String, fix: &str, draft: &mut Draft) {
        draft.slip(self.error_at(
            key,
            self.table.location(self.row, Some(key)),
            Error::invalid(problem).with_help(fix),
        ));
    }

    /// A monster with `hp` whose attack is empty is harmless.
    pub fn fill_empty_attack(&mut self, draft: &mut Draft) {
        let ways_to_act = [Key::Attack, Key::Damage, Key::Monster].into_iter().chain(Key::TRIGGERS);
        let Some(key) = [Key::Attack, Key::Damage].into_iter().find(|&key| self.table.columns.has(key)) else { return };
        if self.has_nonzero(Key::Hp) && !ways_to_act.into_iter().any(|key| self.get(key).is_some()) {
            draft.notice_at(key.of_step(self.step), "this is empty, so the monster is harmless");
            self.entries.push(Entry { key: Key::Damage, text: "0".into(), is_zero: true });
        }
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
            let is_prose = !text.contains(char::is_numeric);
            let may_be_about_else = is_prose || text.starts_with(char::is_alphabetic);
            let blame = |error, draft: &Draft| {
                let error = self.table.sheet.blame_encoding(self.refusal_of(entry, error));
                if may_be_about_else { draft.blame_column(error) } else { error }
            };
            fields.set(key, &raw).map_err(|error| blame(error, draft))?;
            if key == Key::HitChance && text == "0" {
                draft.notice_at(key.of_step(self.step), "0 means that it never hits");
            }

            // The caller may yet give a var of that name. If not, the likely fault is the word, and not a missing var.
            let names = fields.get(key).and_then(Value::as_written).filter(|_| is_prose).map_or(&[][..], Amount::names);
            let unknown = names.iter().find(|name| matches!(name, Name::Var(word) if !draft.names(word)));
            if let Some(word) = unknown.map(Name::as_str)
                && draft.doubtful_words.len() < MAX_DOUBTFUL_WORDS
                && !draft.doubtful_words.iter().any(|(known, _)| **known == *word)
            {
                let error = Error::invalid(format!("{} is no number, and no var", quoted(word)))
                    .with_help("write a number, or leave the cell empty");
                draft.doubtful_words.push((word.into(), blame(error, draft)));
            }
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
