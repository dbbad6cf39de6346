//! The filled cells of one sheet, whatever file they came from.
//!
//! Empty cells and empty rows take no memory. So a row has two numbers: its *index* among the filled rows,
//! by which the reader walks a [`Grid`], and the [`Row::number`] that a spreadsheet program shows.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Result};
use crate::limits;

/// Filled cells in one file, at 16 bytes each.
const MAX_CELLS: u64 = 40_000_000;
/// Text in the cells of one file. It is more than the file may have, since legacy encodings grow when decoded.
const MAX_TEXT_BYTES: u64 = 2 * limits::FILE_BYTES;
/// As many as Excel has.
pub const MAX_COLUMNS: usize = 16_384;

/// Parts the text of a stored number from how it is shown, so that other cells need no room for that.
const SHOWN_MARK: char = '\u{1f}';

/// What a cell's text stands for. In a text file, every cell is `Text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// Typed text, which may be a number in any country's notation.
    Text,
    /// A stored number, written with a decimal point and perhaps `%`.
    Number,
    /// The same, where the cell shows only so many decimals of it.
    RoundedNumber {
        decimals: u8,
    },
    Date,
    /// A time of which the cell shows only a part.
    PartlyShownTime,
    /// A formula whose value is not in the file.
    UnsavedFormula,
    /// `#REF!` and the like.
    FormulaError,
}

/// A filled cell.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    /// From 0.
    pub column: u16,
    /// Trimmed, and never empty.
    pub text: &'a str,
    pub kind: CellKind,
    /// How a stored number is shown, if that is with words or leading zeros: `2k`, `001`.
    pub shown: Option<&'a str>,
}

impl Cell<'_> {
    /// What the number format adds to the number: the `k` of `2k`.
    pub fn label(self) -> Option<String> {
        let is_of_number = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,'-+".contains(c);
        let shown = self.shown?;
        let (before, rest) = shown.split_once(|c: char| c.is_ascii_digit()).unwrap_or((shown, ""));
        let label = before.trim_matches(is_of_number).to_owned() + rest.trim_start_matches(is_of_number);
        if label.is_empty() { None } else { Some(label) }
    }
}

/// Where a file says that a cell is, counted from 0. It may be past the limits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CellPosition {
    pub row: u64,
    pub column: u64,
}

/// Another text for a filled cell of a row.
pub struct CellEdit {
    pub column: u16,
    pub text: String,
}

/// How much of a cell's text is struck through.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strike {
    Part,
    Whole,
}

/// A cell that is merged with those below it and to its right. All count from 0.
#[derive(Clone, Copy)]
pub struct Merge {
    pub row: u32,
    pub column: u32,
    pub last_row: u32,
    pub last_column: u32,
}

/// What the sheets of one file may still take, together.
pub struct Budget {
    cells: u64,
    text_bytes: u64,
}

impl Budget {
    pub fn new() -> Self {
        Self { cells: MAX_CELLS, text_bytes: MAX_TEXT_BYTES }
    }

    /// Fails if there is no room for so many cells.
    pub fn check_cells(&self, cells: u64) -> Result<()> {
        if cells > self.cells {
            return Err(Error::limit("it is past the limit of 4e7 cells"));
        }
        Ok(())
    }

    pub fn spend_cells(&mut self, cells: u64) -> Result<()> {
        self.check_cells(cells)?;
        self.cells -= cells;
        Ok(())
    }

    fn spend_text(&mut self, text: &str) -> Result<()> {
        if text.len() as u64 > self.text_bytes {
            return Err(Error::limit("it is past the limit of 512 MB of text in its cells"));
        }
        self.text_bytes -= text.len() as u64;
        Ok(())
    }
}

/// The cells of a sheet. [`put`](Self::put) them in any order, [`finish`](Self::finish), and then read the rows.
#[derive(Default)]
pub struct Grid {
    /// In a workbook.
    pub sheet_name: Option<String>,
    pub is_hidden: bool,
    /// In a text file, what parts the fields.
    pub separator: Option<u8>,
    /// In a text file, the number of fields in each filled row, empty fields included.
    pub field_counts: Vec<u32>,
    /// Whether it is a JSON list, whose rows count from the one under the header.
    pub is_list: bool,
    /// In a workbook, the rows that are hidden or filtered out: from 0, and ascending.
    pub hidden_rows: Vec<Range<u64>>,
    /// In a workbook, the cells with text that is struck through.
    pub struck: FxHashMap<CellPosition, Strike>,
    /// The texts of all cells, end to end.
    text: String,
    cells: Vec<StoredCell>,
    /// Where each filled row ends in `cells`.
    row_ends: Vec<u32>,
    /// By their column, and then by their row.
    merges: BTreeMap<(u32, u32), Merge>,
}

#[derive(Clone, Copy)]
struct StoredCell {
    row: u32,
    column: u16,
    kind: CellKind,
    text_start: u32,
    text_len: u32,
}

impl StoredCell {
    /// What the cells are sorted by.
    fn row_and_column(&self) -> (u32, u32) {
        (self.row, self.column.into())
    }
}

impl Grid {
    /// An empty sheet of a workbook.
    pub fn of_sheet(name: &str, is_hidden: bool) -> Self {
        Self { sheet_name: Some(name.to_owned()), is_hidden, ..Self::default() }
    }

    /// An empty text table.
    pub fn of_text(separator: u8) -> Self {
        Self { separator: Some(separator), ..Self::default() }
    }

    pub fn of_list() -> Self {
        Self { is_list: true, ..Self::default() }
    }

    /// Whether any cell has `text` in it.
    pub fn mentions(&self, text: &str) -> bool {
        self.text.contains(text)
    }

    /// Fills a cell, unless `text` is blank. Of two texts for one cell, the later counts.
    pub fn put(&mut self, position: CellPosition, text: &str, kind: CellKind, budget: &mut Budget) -> Result<()> {
        let text = trimmed(text);
        if text.is_empty() {
            return Ok(());
        }
        if position.column >= MAX_COLUMNS as u64 || position.row >= u32::MAX.into() {
            return Err(Error::limit("it has a cell past the limit of 16,384 columns or 4e9 rows"));
        }
        budget.spend_cells(1)?;
        budget.spend_text(text)?;
        self.cells.push(StoredCell {
            row: position.row as u32,
            column: position.column as u16,
            kind,
            text_start: self.text.len() as u32,
            text_len: text.len() as u32,
        });
        self.text.push_str(text);
        Ok(())
    }

    /// Fills a cell with a stored `number` that is `shown` with words or leading zeros.
    pub fn put_shown(
        &mut self,
        position: CellPosition,
        number: &str,
        shown: &str,
        kind: CellKind,
        budget: &mut Budget,
    ) -> Result<()> {
        self.put(position, &format!("{number}{SHOWN_MARK}{shown}"), kind, budget)
    }

    /// Makes the rows readable. A merged cell gets its value in each filled row that it covers.
    pub fn finish(&mut self, merges: &[Merge], budget: &mut Budget) -> Result<()> {
        self.merges = merges.iter().map(|&merge| ((merge.column, merge.row), merge)).collect();
        self.arrange_rows();
        let mut copies = self.copies_of_merged_cells(merges, budget)?;
        if !copies.is_empty() {
            self.cells.append(&mut copies);
            self.arrange_rows();
        }
        Ok(())
    }

    fn copies_of_merged_cells(&self, merges: &[Merge], budget: &mut Budget) -> Result<Vec<StoredCell>> {
        let mut copies = Vec::new();
        for merge in merges.iter().filter(|merge| merge.last_row > merge.row) {
            let Ok(top) = self.cells.binary_search_by_key(&(merge.row, merge.column), StoredCell::row_and_column)
            else {
                continue;
            };
            let top_row_index = self.row_ends.partition_point(|&end| end as usize <= top);
            let rows_below = self.rows_from(top_row_index + 1).map(|row| row.cells[0].row);
            for row in rows_below.take_while(|&row| row <= merge.last_row) {
                budget.spend_cells(1)?;
                copies.push(StoredCell { row, ..self.cells[top] });
            }
        }
        Ok(copies)
    }

    /// Sorts the cells, and finds where each row ends.
    fn arrange_rows(&mut self) {
        if !self.cells.is_sorted_by(|earlier, later| earlier.row_and_column() < later.row_and_column()) {
            // The sort is stable and `dedup` keeps the first, so reversing lets the later of two cells count.
            self.cells.reverse();
            self.cells.sort_by_key(StoredCell::row_and_column);
            self.cells.dedup_by_key(|cell| cell.row_and_column());
        }
        self.row_ends.clear();
        let mut end = 0;
        for row in self.cells.chunk_by(|earlier, later| earlier.row == later.row) {
            end += row.len() as u32;
            self.row_ends.push(end);
        }
    }

    pub fn has_merges(&self) -> bool {
        !self.merges.is_empty()
    }

    /// The number of filled rows.
    pub fn row_count(&self) -> usize {
        self.row_ends.len()
    }

    /// The filled row at `index`.
    pub fn row(&self, index: usize) -> Row<'_> {
        let start = if index == 0 { 0 } else { self.row_ends[index - 1] };
        Row { grid: self, cells: &self.cells[start as usize..self.row_ends[index] as usize], edit: None }
    }

    /// The filled rows from the one at `first` on.
    pub fn rows_from(&self, first: usize) -> impl Iterator<Item = Row<'_>> + Clone {
        (first..self.row_count()).map(|index| self.row(index))
    }
}

/// The filled cells of a row, of which there is at least one.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    grid: &'a Grid,
    cells: &'a [StoredCell],
    edit: Option<&'a CellEdit>,
}

impl<'a> Row<'a> {
    pub fn with_edit(self, edit: Option<&'a CellEdit>) -> Self {
        Self { edit, ..self }
    }

    /// As a spreadsheet program shows it, from 1.
    pub fn number(self) -> u32 {
        self.cells[0].row + u32::from(!self.grid.is_list)
    }

    pub fn is_hidden(self) -> bool {
        let row = u64::from(self.cells[0].row);
        let hidden = &self.grid.hidden_rows;
        hidden.get(hidden.partition_point(|rows| rows.end <= row)).is_some_and(|rows| rows.start <= row)
    }

    pub fn strike(self, cell: Cell) -> Option<Strike> {
        self.grid.struck.get(&CellPosition { row: self.cells[0].row.into(), column: cell.column.into() }).copied()
    }

    pub fn cell_count(self) -> usize {
        self.cells.len()
    }

    /// From left to right.
    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> + Clone {
        self.cells.iter().map(move |stored| self.unpack(stored))
    }

    pub fn first(self) -> Cell<'a> {
        self.unpack(&self.cells[0])
    }

    /// The cell in `column`, if it is filled.
    pub fn get(self, column: u16) -> Option<Cell<'a>> {
        let index = self.cells.binary_search_by_key(&column, |cell| cell.column).ok()?;
        Some(self.unpack(&self.cells[index]))
    }

    /// The cell to the left that is merged over `column`.
    pub fn merged_over(self, column: u16) -> Option<Cell<'a>> {
        if !self.grid.has_merges() {
            return None;
        }
        let nearest = self.cells.partition_point(|cell| cell.column <= column).checked_sub(1)?;
        let cell = self.unpack(&self.cells[nearest]);
        let covers = cell.column < column && self.merge_of(cell)?.last_column >= column.into();
        if covers { Some(cell) } else { None }
    }

    pub fn is_merged(self, cell: Cell) -> bool {
        self.merge_of(cell).is_some()
    }

    pub fn is_merged_from_above(self, cell: Cell) -> bool {
        self.merge_of(cell).is_some_and(|merge| merge.row < self.cells[0].row)
    }

    fn merge_of(self, cell: Cell) -> Option<&'a Merge> {
        let column = u32::from(cell.column);
        let row = self.cells[0].row;
        let (_, merge) = self.grid.merges.range((column, 0)..=(column, row)).next_back()?;
        if merge.last_row >= row { Some(merge) } else { None }
    }

    fn unpack(self, stored: &StoredCell) -> Cell<'a> {
        if let Some(edit) = self.edit.filter(|edit| edit.column == stored.column) {
            return Cell { column: edit.column, text: &edit.text, kind: CellKind::Text, shown: None };
        }
        let text = &self.grid.text[stored.text_start as usize..][..stored.text_len as usize];
        let cell = Cell { column: stored.column, text, kind: stored.kind, shown: None };
        if matches!(stored.kind, CellKind::Number | CellKind::RoundedNumber { .. })
            && let Some((number, shown)) = text.split_once(SHOWN_MARK)
        {
            return Cell { text: number, shown: Some(shown), ..cell };
        }
        cell
    }
}

/// `text` without the blank and invisible characters around it.
pub fn trimmed(text: &str) -> &str {
    // Padding, the end-of-file mark of DOS, a zero-width space, two marks of direction and a byte-order mark.
    let is_invisible = |c: char| matches!(c, '\0' | '\x1a' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}');
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}
