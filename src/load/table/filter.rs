//! Keeps only the rows that have some value in some column, or parts them by their values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::check_has_value;
use super::column::{self, Column};
use super::grid::{Cell, Row};
use super::layout::Table;
use super::notices::{TableNotices, listed};
use super::numbers::ascii_folded;
use super::sheet::Sheet;
use super::words;
use crate::diagnostic::{Error, Result};
use crate::load::request::{GroupName, RowFilter};
use crate::math::Rational;
use crate::text::quoted;

/// A [`RowFilter`] whose column has been found.
pub struct Filter<'a> {
    request: &'a RowFilter,
    pub column: Column,
    wanted: String,
}

impl<'a> Filter<'a> {
    /// Finds the column of each of `requests`. Of two for one column, the caller's overrules the scenario's.
    pub fn find_all(requests: &'a [RowFilter], columns: &[Column]) -> Result<Vec<Self>> {
        let mut filters: Vec<Self> = Vec::new();
        for request in requests {
            let filter = Self::find(request, columns).map_err(|error| request.blame(error))?;
            match filters.iter().find(|earlier| earlier.column.index == filter.column.index && !filter.makes_groups()) {
                None => filters.push(filter),
                Some(earlier) if earlier.request.location.is_none() && request.location.is_some() => {}
                Some(_) => {
                    let error = Error::invalid(format!("column {} is given twice", quoted(&filter.column.name)));
                    return Err(request.blame(error.with_help("a row has only one value in a column")));
                }
            }
        }
        Ok(filters)
    }

    fn find(request: &'a RowFilter, columns: &[Column]) -> Result<Self> {
        let Some(column) = column::find(columns, &request.header)? else {
            let error = Error::invalid(format!("there is no column {}", quoted(&request.header)));
            return Err(error.with_help(column::suggestion(&request.header, columns.iter())));
        };
        Ok(Self { request, column: column.clone(), wanted: comparable(request.value.as_deref().unwrap_or_default()) })
    }

    /// Such a one keeps every row.
    pub fn makes_groups(&self) -> bool {
        self.request.value.is_none()
    }

    /// Keeps those of `rows`, which are indices in the grid of `sheet`, that have the value. Fails if none has.
    pub fn apply(&self, sheet: &Sheet, rows: &mut Vec<u32>, notices: &mut TableNotices) -> Result<()> {
        let row_at = |index: &u32| sheet.grid.row(*index as usize);
        if self.makes_groups() {
            return Ok(());
        }
        if !rows.iter().any(|index| self.keeps(row_at(index))) {
            return Err(self.request.blame(self.no_match(sheet, rows.iter().map(row_at))));
        }
        // A sheet may name a stage only in its first row. A column of ticks leaves the others empty, and means it.
        let is_tick = words::yes_or_no(&self.wanted).is_some() || words::is_cross(&self.wanted);
        let may_name_once = !self.wanted.is_empty() && !is_tick && self.cell(row_at(&rows[0])).is_some();
        let is_gap = |pair: &&[u32]| self.keeps(row_at(&pair[0])) && self.cell(row_at(&pair[1])).is_none();
        if let Some(pair) = rows.windows(2).filter(|_| may_name_once).find(is_gap) {
            let problem = format!(
                "this row has nothing under {}, and may belong with the one above it",
                quoted(&self.column.name)
            );
            let error =
                Error::invalid(problem).with_help("fill in that column in each row, with - where a row has no value");
            notices.doubt(sheet.error_at(row_at(&pair[1]), error));
        }
        rows.retain(|index| self.keeps(row_at(index)));
        Ok(())
    }

    fn cell<'r>(&self, row: Row<'r>) -> Option<Cell<'r>> {
        cell_under(&self.column, row)
    }

    pub fn keeps(&self, row: Row) -> bool {
        if self.makes_groups() {
            return true;
        }
        let Some(cell) = self.cell(row) else { return self.wanted.is_empty() };
        comparable(cell.text) == self.wanted || cell.shown.is_some_and(|shown| comparable(shown) == self.wanted)
    }

    fn no_match<'r>(&self, sheet: &Sheet, rows: impl Iterator<Item = Row<'r>>) -> Error {
        let mut seen = FxHashSet::default();
        let values = rows.map(|row| self.cell(row).map_or("", |cell| cell.text)).filter(|&text| seen.insert(text));
        let help = format!("the rows to choose from have {}", listed(values.map(quoted)));
        let value = quoted(self.request.value.as_deref().unwrap_or_default());
        Error::invalid(format!("no row of {} has {value} under {}", sheet.label(), quoted(&self.column.name)))
            .with_help(help)
    }
}

fn cell_under<'r>(column: &Column, row: Row<'r>) -> Option<Cell<'r>> {
    row.get(column.index).or_else(|| row.merged_over(column.index))
}

/// A table for each value that the rows of `table` have under `by`, in the order in which they first come.
pub fn split(table: &Table, by: &Column) -> Result<Vec<(GroupName, Table)>> {
    let mut groups: Vec<(GroupName, Vec<u32>)> = Vec::new();
    let mut positions = FxHashMap::default();
    for (row, &index) in table.rows().zip(table.rows.iter()) {
        // Any group might lack this row, so none has an answer.
        let Some(cell) = cell_under(by, row).filter(|cell| !words::is_blank(cell.text)) else {
            let error =
                Error::invalid(format!("this row has nothing under {}, and so is in no group", quoted(&by.name)));
            return Err(table.sheet.error_at(row, error.with_help("fill in that column in each row")));
        };
        check_has_value(cell).map_err(|error| error.located(Some(table.sheet.cell_location(row, Some(cell)))))?;
        let value = cell.shown.unwrap_or(cell.text);
        let position = *positions.entry(comparable(value)).or_insert(groups.len());
        if position == groups.len() {
            groups.push((GroupName { written: value.to_owned(), comparable: comparable(value) }, Vec::new()));
        }
        groups[position].1.push(index);
    }
    Ok(groups.into_iter().map(|(value, rows)| (value, table.narrowed_to(rows))).collect())
}

/// `text` in small letters, and a whole number in its plainest form. A stage `1.10` is not `1.1`.
fn comparable(text: &str) -> String {
    let text = ascii_folded(text.trim()).to_lowercase();
    if !text.contains('e')
        && let Some(whole) = Rational::parse(&text).and_then(|number| number.as_int())
    {
        return whole.to_string();
    }
    text
}
