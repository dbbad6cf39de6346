//! The numbers that one group has in one column, and its scenario with others in their place.
//!
//! The group's rows are read again for each try. So templates and columns as vars need no code of their own here, and
//! the file that is written gives just what was tried.

use std::ops::Range;
use std::sync::Arc;

use super::cells::{ColumnReader, check_has_value};
use super::grid::{Cell, CellEdit};
use super::layout::Table;
use super::remarks::Unit;
use super::{Tables, group_values, rewrite, words};
use crate::diagnostic::{Error, Result};
use crate::load::campaign::{Part, Source};
use crate::load::files::InputFile;
use crate::math::Rational;
use crate::model::{Draft, Key};
use crate::text::quoted;

/// Up to here, a float still tells each whole number at the largest factor that is tried.
const LARGEST_NUMBER: f64 = 1e12;

/// A column of the table of steps, as one group has it.
#[derive(Clone)]
pub struct TunedColumn {
    source: Arc<Source>,
    tables: Tables,
    table: Table,
    column: u16,
    /// Whether a plain number in it is a percentage.
    is_in_percent: bool,
    pub header: String,
    /// Those that are filled, from the top.
    pub cells: Vec<TunedCell>,
}

#[derive(Clone, Debug)]
pub struct TunedCell {
    /// Among the rows of the group.
    index: usize,
    /// As a spreadsheet program numbers it.
    pub row: u32,
    /// As it is written, so 85 for `85%`.
    pub number: Rational,
}

impl TunedColumn {
    pub fn of(part: &Part, header: &str) -> Result<Self> {
        let Some(table) = &part.tables.steps else {
            return Err(Error::unsupported("tuning changes a column of a table of steps, and none is read"));
        };
        let reader = reader_of(table, header, part)?;
        let mut cells = Vec::new();
        for (index, row) in table.rows().enumerate() {
            let Some(cell) = row.get(reader.column.index).filter(|cell| !words::is_blank(cell.text)) else { continue };
            let number = number_in(cell, &reader)
                .map_err(|error| error.located(Some(table.sheet.cell_location(row, Some(cell)))))?;
            cells.push(TunedCell { index, row: row.number(), number });
        }
        let (source, tables, table) = (part.source.clone(), part.tables.clone(), table.clone());
        let is_in_percent = reader.unit == Some(Unit::PERCENT);
        Ok(Self {
            source,
            tables,
            table,
            is_in_percent,
            column: reader.column.index,
            header: reader.column.name,
            cells,
        })
    }

    /// The group's scenario with one of `numbers` in each cell.
    pub fn draft_with(&self, numbers: &[i64]) -> Result<Draft> {
        let mut edits: Vec<_> = self.table.rows().map(|_| None).collect();
        for (index, text) in self.changes(numbers) {
            edits[index] = Some(CellEdit { column: self.column, text });
        }
        let tables = Tables { steps: Some(self.table.edited(edits)), ..self.tables.clone() };
        self.source.completed(self.source.draft.clone(), &tables)
    }

    /// The index in the group and the new text of each row whose number changes. A unit around the number stays.
    fn changes(&self, numbers: &[i64]) -> impl Iterator<Item = (usize, String)> {
        let changed = self.cells.iter().zip(numbers).filter(|(cell, new)| cell.number.as_int() != Some(**new));
        changed.filter_map(|(cell, new)| {
            let mut text = self.table.row(cell.index).get(self.column)?.text.to_owned();
            text.replace_range(span_of_digits(&text)?, &new.unsigned_abs().to_string());
            // Alone, a 1 could be all of it.
            if self.is_in_percent && *new == 1 && !text.ends_with(['%', '％']) {
                text.push('%');
            }
            Some((cell.index, text))
        })
    }

    /// Whether its file is no text table, and so is written as a new one.
    pub fn is_converted(&self) -> bool {
        self.table.sheet.grid.separator.is_none()
    }

    /// The file, and its sheet if it has sheets.
    pub fn file_label(&self) -> String {
        self.table.sheet.label()
    }

    /// The file of the table with the numbers of all `groups`, which are of one hero. It comes with the error for which
    /// that file would now be refused, as when it has a total of the column.
    pub fn rewritten(groups: &[(&Self, &[i64])]) -> Result<(Vec<u8>, Option<Error>)> {
        let Some(&(first, _)) = groups.first() else { return Err(Error::invalid("nothing has been tuned")) };
        let mut edits = rewrite::Edits::new();
        for (group, numbers) in groups {
            for (index, text) in group.changes(numbers) {
                edits.insert(group.table.rows[index] as usize, CellEdit { column: first.column, text });
            }
        }
        let bytes = rewrite::with_edits(&first.table, &first.source.request, &edits)?;
        match first.reads_back_as(groups, &bytes) {
            Ok(true) => Ok((bytes, None)),
            Ok(false) => {
                Err(Error::unsupported(format!("{} would not be read alike once it is written", first.file_label()))
                    .with_help("save it as CSV with plain numbers, and tune that"))
            }
            Err(refusal) => Ok((bytes, Some(refusal))),
        }
    }

    /// Whether `bytes` give each of `groups` the steps that it was tuned to.
    fn reads_back_as(&self, groups: &[(&Self, &[i64])], bytes: &[u8]) -> Result<bool> {
        let mut request = self.source.request.clone();
        request.steps = Some(InputFile { name: "the written file".to_owned(), bytes: Arc::new(bytes.to_vec()) });
        request.sheets.retain(|name| self.table.sheet.grid.sheet_name.as_ref() != Some(name));
        let written = Tables::read(&mut self.source.draft.clone(), &request)?.into_groups()?;
        let figures = |draft: Draft| {
            let mut steps = draft.steps;
            steps.iter_mut().for_each(|step| drop(step.remove(Key::Name)));
            (steps, draft.vars)
        };
        let first_row = |table: &Table| table.row(0).number();
        let mut written = written.iter().filter_map(|(_, tables)| Some((first_row(tables.steps.as_ref()?), tables)));
        for (group, numbers) in groups {
            // A JSON list gains a header, and so its rows have other numbers.
            let row = first_row(&group.table) + u32::from(group.table.sheet.grid.is_list);
            let Some((_, tables)) = written.find(|&(first, _)| first == row) else { return Ok(false) };
            let draft = self.source.completed(self.source.draft.clone(), tables)?;
            if let Some(doubt) = tables.steps.iter().flat_map(Table::doubts).next() {
                return Err(doubt.clone());
            }
            if figures(draft) != figures(group.draft_with(numbers)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The reader of the column `header`, which something must read.
fn reader_of(table: &Table, header: &str, part: &Part) -> Result<ColumnReader> {
    let column = table.column(header).map_err(|error| match &part.tables.monsters {
        Some(monsters) if monsters.has_column(header) => {
            error.with_help("the table of monsters has one, but all groups share that, so it cannot be tuned")
        }
        _ => error,
    })?;
    match table.columns.readers().find(|reader| reader.column.index == column.index) {
        Some(reader) if reader.is_numeric() => Ok(reader.clone()),
        None if group_values::is_read(column, part.source.texts_of_values()) => {
            let mut reader = ColumnReader::new(column.clone(), Key::Hp);
            reader.notation = table.columns.readers().next().map(|other| other.notation).unwrap_or_default();
            Ok(reader)
        }
        _ => Err(Error::invalid(format!(
            "no number is read from {}, so tuning it would change nothing",
            quoted(&column.name)
        ))),
    }
}

fn number_in(cell: Cell, reader: &ColumnReader) -> Result<Rational> {
    check_has_value(cell)?;
    let text = quoted(cell.shown.unwrap_or(cell.text));
    let Some(found) = reader.number(cell)?.filter(|_| reader.unit_of_format(cell).is_none()) else {
        return Err(Error::unsupported(format!("{text} is not a plain number, and so cannot be tuned")).with_help(
            "give its number a column of its own, and join the two with a template such as {Dice} + {Bonus}",
        ));
    };
    let is_share_of_one = reader.key.kind().is_share() && !found.has_percent_sign && reader.unit.is_none();
    if !found.number.is_zero() && (is_share_of_one || found.number.abs() < Rational::ONE) {
        return Err(Error::unsupported(format!("{text} is a share of 1, and tuning gives whole numbers"))
            .with_help("write that column in a smaller unit, such as percent"));
    }
    if found.number.to_f64().abs() > LARGEST_NUMBER {
        return Err(Error::limit(format!("{text} is past the limit of 1e12 for a number that is tuned")));
    }
    Ok(found.number)
}

/// From the first digit of `text`, or a decimal mark before it, to its last digit.
fn span_of_digits(text: &str) -> Option<Range<usize>> {
    let start = text.find(|c: char| c.is_numeric() || c == '.' || c == ',')?;
    let (last, digit) = text.char_indices().rfind(|(_, c)| c.is_numeric())?;
    Some(start..last + digit.len_utf8())
}
