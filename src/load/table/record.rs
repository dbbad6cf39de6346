//! The values of one row, on their way from cells to a step.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::cells::{holds_numbers, slashed_pair};
use super::grid::{Row, Strike};
use super::layout::Table;
use super::numbers::Expected;
use super::source::{CellError, Form};
use super::words;
use crate::diagnostic::{Error, Location, Result};
use crate::model::{self, Amount, Draft, Fields, Key, Kind, Name, Raw, Value};
use crate::text::quoted;

/// More different words than the vars that a caller would set by hand.
const MAX_DOUBTFUL_WORDS: usize = 20;
/// Takes the place of a figure that cannot be read, while proofreading. With it, the row is still of its kind.
const STAND_IN: &str = "1";

/// The keys of a row, each with its value as a scenario file would write it. They are not yet checked, so
/// those that only fill a cell can still be dropped.
pub struct Record<'a> {
    table: &'a Table,
    row: Row<'a>,
    /// The index of the step that the row is read for.
    step: usize,
    pub entries: Vec<RecordEntry<'a>>,
    /// The keys whose figures cannot be read or are in doubt, each with the text of its cell.
    open_questions: Vec<(Key, &'a str)>,
}

pub struct RecordEntry<'a> {
    pub key: Key,
    pub text: Cow<'a, str>,
    /// Whether its cells hold only 0 or no.
    pub is_zero: bool,
}

impl RecordEntry<'_> {
    /// A cell of `after` is a list of names, unless all of it is one of the `step_names`.
    fn names(&self, step_names: &FxHashSet<&str>) -> Option<Vec<&str>> {
        let is_list = self.key.kind() == Kind::Names && !step_names.contains(&*self.text);
        is_list.then(|| words::listed_names(&self.text).collect())
    }
}

impl<'a> Record<'a> {
    /// Reads `row` of `table` for the step at index `step`. Notices about its cells go to `draft`.
    pub fn read(table: &'a Table, row: Row<'a>, step: usize, draft: &mut Draft) -> Result<Self> {
        let entries = Vec::with_capacity(table.columns.sources.len());
        let mut record = Self { table, row, step, entries, open_questions: Vec::new() };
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
                    let error = record.error_at(key, table.sheet.cell_location(row, Some(cell)), error);
                    draft.refuse_value(error.clone())?;
                    record.question(key, error, draft);
                    let text = if holds_numbers(key) { STAND_IN } else { cell.text };
                    record.entries.push(RecordEntry { key, text: text.into(), is_zero: false });
                    continue;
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
            record.entries.push(RecordEntry { key, text: value.text, is_zero: value.is_zero });
        }
        record.check_strikes(draft);
        Ok(record)
    }

    /// A row that is all struck through has been left out. A name may be struck in part, as no figure rests on it.
    fn check_strikes(&mut self, draft: &mut Draft) {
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
    pub fn doubt(&mut self, key: Key, problem: String, fix: &str, draft: &mut Draft) {
        let location = self.table.location(self.row, Some(key));
        let doubt = self.error_at(key, location, Error::invalid(problem).with_help(fix));
        self.question(key, doubt, draft);
    }

    /// A question mark makes a mistake of a figure, and so can stand for `doubt` in a scenario file. In a name it cannot.
    fn question(&mut self, key: Key, doubt: Error, draft: &mut Draft) {
        if !holds_numbers(key) {
            return draft.hidden_doubt(doubt);
        }
        self.open_questions.push((key, self.table.columns.cell(self.row, key).map_or("", |cell| cell.text)));
        draft.slip(doubt);
    }

    /// For proofreading.
    pub fn to_row(&self, step_names: &FxHashSet<&str>) -> model::RowTexts {
        let question = |key| self.open_questions.iter().find(|(other, _)| *other == key);
        let mut row: Vec<(Key, Vec<String>)> = Vec::new();
        for entry in self.entries.iter().filter(|entry| question(entry.key).is_none()) {
            let texts = entry.names(step_names).unwrap_or_else(|| vec![&entry.text]);
            row.push((entry.key, texts.into_iter().map(str::to_owned).collect()));
        }
        row.extend(self.open_questions.iter().map(|(key, text)| (*key, vec![format!("{text}?")])));
        row.sort_by_key(|(key, _)| *key as usize);
        row.dedup_by_key(|(key, _)| *key);
        row.into_iter().map(|(key, texts)| (key.name(), texts)).collect()
    }

    /// An attack beside an empty `hp` may be a trap's, or a monster's whose `hp` was forgotten.
    pub fn check_empty_hp(&mut self, draft: &mut Draft) {
        let has_a_dash = self.table.columns.cell(self.row, Key::Hp).is_some_and(|cell| words::is_dash(cell.text));
        if self.table.columns.has(Key::Hp)
            && self.get(Key::Hp).is_none()
            && !has_a_dash
            && self.has_nonzero(Key::Attack)
        {
            let fix = "give a monster its hp; for a trap, which strikes once, write 0 or - there";
            self.doubt(Key::Hp, "this row has an attack, and its hp is empty".to_owned(), fix, draft);
        }
    }

    /// A monster with `hp` whose attack is empty is harmless.
    pub fn fill_empty_attack(&mut self, draft: &mut Draft) {
        let ways_to_act = [Key::Attack, Key::Damage, Key::Monster].into_iter().chain(Key::TRIGGERS);
        let Some(key) = [Key::Attack, Key::Damage].into_iter().find(|&key| self.table.columns.has(key)) else { return };
        if self.has_nonzero(Key::Hp) && !ways_to_act.into_iter().any(|key| self.get(key).is_some()) {
            draft.notice_at(key.of_step(self.step), "this is empty, so the monster is harmless");
            self.entries.push(RecordEntry { key: Key::Damage, text: "0".into(), is_zero: true });
        }
    }

    pub fn get(&self, key: Key) -> Option<&str> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &*entry.text)
    }

    pub fn has_nonzero(&self, key: Key) -> bool {
        self.entries.iter().any(|entry| entry.key == key && !entry.is_zero)
    }

    /// Checks each value as that of a scenario file is.
    pub fn to_fields(&self, step_names: &FxHashSet<&str>, draft: &mut Draft) -> Result<Fields> {
        let mut fields = Fields::default();
        for entry in &self.entries {
            let key = entry.key;
            let text = &*entry.text;
            let raw = match entry.names(step_names) {
                Some(names) => Raw::List(names.into_iter().map(Raw::from).collect()),
                None => Raw::from(text),
            };
            let is_prose = !text.contains(char::is_numeric);
            let may_be_about_else = is_prose || text.starts_with(char::is_alphabetic);
            let blame = |error, draft: &Draft| {
                let error = self.table.sheet.blame_encoding(self.refusal_of(entry, error));
                if may_be_about_else { draft.blame_column(error) } else { error }
            };
            if let Err(error) = fields.set(key, &raw) {
                draft.refuse_value(blame(error, draft))?;
                if holds_numbers(key) {
                    fields.set(key, &STAND_IN.into()).ok();
                }
                continue;
            }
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
    fn refusal_of(&self, entry: &RecordEntry, mut error: Error) -> Error {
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
