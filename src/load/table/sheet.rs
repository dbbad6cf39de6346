//! The grid that a table stands in, and how messages point into it.

use super::grid::{Cell, Grid, Row};
use super::open::how_to_name_an_encoding;
use crate::diagnostic::{Error, Location, Message};
use crate::spreadsheet::column_letters;
use crate::text::{quoted, shortened};

/// How much of a row its location shows.
const SHOWN_CELLS: usize = 12;
const SHOWN_CHARS: usize = 80;

/// One sheet of a workbook, or the whole of a text table.
pub struct Sheet {
    /// What messages call the file.
    pub file: String,
    pub grid: Grid,
    /// The name of the legacy encoding that its text is taken to be in.
    pub guessed_encoding: Option<&'static str>,
}

impl Sheet {
    /// The file, and the sheet if the file has sheets: `monsters.xlsx, sheet "Stage 1"`.
    pub fn label(&self) -> String {
        match &self.grid.sheet_name {
            Some(name) => format!("{}, sheet {}", self.file, quoted(name)),
            None => self.file.clone(),
        }
    }

    /// The sheet as a whole.
    pub fn location(&self) -> Location {
        self.location_of(None, None, self.label())
    }

    /// Shown as `monsters.csv, row 4: Ogre | 240 | 21`.
    pub fn row_location(&self, row: Row) -> Location {
        let texts: Vec<_> = row.cells().take(SHOWN_CELLS).map(|cell| cell.text).collect();
        let label = format!("{}, row {}: {}", self.label(), row.number(), shortened(&texts.join(" | "), SHOWN_CHARS));
        self.location_of(Some(row), None, label)
    }

    /// Shown as `monsters.csv, cell B4: "240"`. Where there is no cell, it is the location of the row.
    pub fn cell_location(&self, row: Row, cell: Option<Cell>) -> Location {
        let Some(cell) = cell else { return self.row_location(row) };
        let address = match self.grid.row(0).get(cell.column).filter(|_| self.grid.is_list) {
            Some(header) => format!("entry {}, {}", row.number(), quoted(header.text)),
            None => format!("cell {}{}", column_letters(cell.column), row.number()),
        };
        let text = quoted(cell.shown.unwrap_or(cell.text));
        self.location_of(Some(row), Some(cell), format!("{}, {address}: {text}", self.label()))
    }

    /// Shown as `monsters.csv, row 4, through the template "{hp} * 2"`.
    pub fn template_location(&self, row: Row, template: &str) -> Location {
        let label = format!("{}, row {}, through the template {}", self.label(), row.number(), quoted(template));
        self.location_of(Some(row), None, label)
    }

    /// Adds to `error` that a wrong guess of the encoding may be its cause, if there was a guess.
    pub fn blame_encoding(&self, error: Error) -> Error {
        let Some(name) = self.guessed_encoding else { return error };
        error.with_advice_last(Message::from(format!("if it is not {name} text, ")) + how_to_name_an_encoding())
    }

    /// Whether `text` may be what a wrong guess of the encoding has made of a word that would be known.
    pub fn may_be_garbled(&self, text: &str) -> bool {
        self.guessed_encoding.is_some() && !text.is_ascii()
    }

    /// `error`, pointing at `row`.
    pub fn error_at(&self, row: Row, error: Error) -> Error {
        error.located(Some(self.row_location(row)))
    }

    fn location_of(&self, row: Option<Row>, cell: Option<Cell>, label: String) -> Location {
        // The rows of a list are no lines of its file.
        let row = row.filter(|_| !self.grid.is_list).map(|row| row.number() as usize);
        let column = cell.filter(|_| row.is_some()).map(|cell| usize::from(cell.column) + 1);
        Location::in_table(&self.file, self.grid.sheet_name.as_deref(), row, column, label)
    }
}
