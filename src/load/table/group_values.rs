//! The value that a column has for a whole group of rows, for `{Level}` in a var or `{Target}` in a chance.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::cells::{CellValue, ColumnReader};
use super::column::{self, Column};
use super::columns::Columns;
use super::conventions;
use super::grid::Row;
use super::layout::Table;
use super::notices::TableNotices;
use super::remarks::Unit;
use super::source::KeySource;
use super::template::Template;
use super::words;
use crate::diagnostic::{Error, Result};
use crate::model::{CellSource, Key, Kind, TextForm};
use crate::text::quoted;

/// The titles of a column that holds the chance at which each group is meant to be survived.
const TARGET_TITLES: &str = "target 목표";

/// How the columns of each text are read. That takes a look at all rows of the table, so its groups share it.
pub type KnownSources = Mutex<FxHashMap<(String, TextForm), Result<Arc<KeySource>>>>;

impl CellSource for Table {
    fn fill(&self, text: &str, form: TextForm) -> Result<String> {
        let (TextForm::ValueOf(key) | TextForm::RangeOf(key)) = form;
        let Some(template) = Template::parse(text, key.kind() == Kind::Script) else { return Ok(text.to_owned()) };
        let source = {
            let mut known = self.known_sources.lock().unwrap_or_else(PoisonError::into_inner);
            let known = known.entry((text.to_owned(), form));
            known.or_insert_with(|| self.source_of(&template, key, form).map(Arc::new)).clone()?
        };
        let values = source.readers.iter().map(|reader| self.agreed_value(reader)).collect::<Result<Vec<_>>>()?;
        if template.is_one_cell() {
            return Ok(values[0].text.to_string());
        }
        let operands = source.operands(&template, &values).map_err(|fault| fault.error)?;
        Ok(if form == TextForm::ValueOf(key) { template.fill_amount(&operands) } else { template.fill(&operands) })
    }
}

impl Table {
    /// The column that the user calls `header`.
    pub fn column(&self, header: &str) -> Result<&Column> {
        column::find(&self.columns.all, header)?.ok_or_else(|| {
            Error::invalid(format!("there is no column {} in {}", quoted(header), self.sheet.label()))
                .with_help(column::suggestion(header, self.columns.all.iter()))
        })
    }

    fn source_of(&self, template: &Template, key: Key, form: TextForm) -> Result<KeySource> {
        let columns = template.headers().map(|header| self.column(header).cloned()).collect::<Result<_>>()?;
        // Max HP is written like any other.
        let key = if key == Key::MaxHp { Key::Hp } else { key };
        let mut source = KeySource::of_template(key, template.clone(), columns);
        for (slot, reader) in source.readers.iter_mut().enumerate() {
            if form == TextForm::RangeOf(key) && !template.converts_percent(slot) {
                *reader = ColumnReader::new(reader.column.clone(), key);
            }
        }
        self.with_conventions(source)
    }

    /// `source`, whose columns are read as those of keys are: by what all their cells and the table's numbers show.
    fn with_conventions(&self, source: KeySource) -> Result<KeySource> {
        let mut columns = Columns { all: Vec::new(), sources: [&self.columns.sources[..], &[source]].concat() };
        conventions::infer_notation(&mut columns, &self.sheet.grid, self.all_rows[0] as usize);
        columns.sources.drain(..self.columns.sources.len());
        let mut notices = TableNotices::default();
        conventions::infer_for_columns(&self.sheet, self.header_row(), &self.all_rows, &mut columns, &mut notices);
        match notices.doubts.pop() {
            Some(doubt) => Err(doubt.with_help("write % in its header or its cells")),
            None => Ok(columns.sources.swap_remove(0)),
        }
    }

    fn agreed_value(&self, reader: &ColumnReader) -> Result<CellValue<'_>> {
        let name = quoted(&reader.column.name);
        let mut agreed: Option<(Row, CellValue)> = None;
        for row in self.rows() {
            let Some(cell) = reader.cell(row) else { continue };
            let at_the_cell = |error: Error| error.located(Some(self.sheet.cell_location(row, Some(cell))));
            if row.strike(cell).is_some() {
                return Err(at_the_cell(Error::invalid(format!("{name} has text that is struck through"))));
            }
            match (reader.value(cell).map_err(at_the_cell)?, &agreed) {
                (Some(value), None) => agreed = Some((row, value)),
                (Some(value), Some((first_row, first))) if value.text != first.text => {
                    let [first, other] = [first, &value].map(|value| quoted(value.cell.text));
                    let problem =
                        format!("{name} is {first} in row {}, and {other} in row {}", first_row.number(), row.number());
                    let help = "its filled cells must agree within one scenario, such as a stage";
                    return Err(at_the_cell(Error::invalid(problem).with_help(help)));
                }
                _ => {}
            }
        }
        let missing =
            || self.sheet.error_at(self.row(0), Error::invalid(format!("none of these rows has a value under {name}")));
        agreed.map(|(_, value)| value).ok_or_else(missing)
    }
}

/// Whether any of `texts` reads `column`.
pub fn is_read<'a>(column: &Column, texts: impl Iterator<Item = &'a String>) -> bool {
    let mut templates = texts.filter_map(|text| Template::parse(text, false));
    templates.any(|template| template.headers().any(|header| column.likeness(header).is_some()))
}

/// Whether `column` is a `Target` that plainly holds chances.
pub fn holds_targets(table: &Table, column: &Column) -> bool {
    let is_in_percent = || column.title.remarks.iter().any(|remark| Unit::named(remark) == Some(Unit::PERCENT));
    let is_chance = |text: &str| text.ends_with('%') || text.starts_with("0.") || text.starts_with("0,");
    let mut cells = table.all_rows.iter().filter_map(|&index| table.sheet.grid.row(index as usize).get(column.index));
    words::is_among(&column.title.stem, TARGET_TITLES)
        && (is_in_percent() || cells.next().is_some_and(|cell| is_chance(cell.text)))
}

/// The value of such a column, if it has one.
pub fn target(table: &Table) -> Option<Result<String>> {
    let column = table.columns.unused().find(|column| holds_targets(table, column))?;
    table.rows().find(|row| row.get(column.index).is_some_and(|cell| !words::is_blank(cell.text)))?;
    Some(table.fill(&format!("{{{}}}", column.name), TextForm::CHANCES))
}
