//! Finds the header row.

use std::cmp::Reverse;

use super::column::Column;
use super::grid::{CellKind, Grid, Row};
use super::numbers::is_number;
use super::template::Template;
use super::titles::Title;
use super::vocabulary::ColumnContent;
use super::words;
use crate::load::request::ColumnChoice;
use crate::model::Key;

/// Filled rows among which the header is looked for.
const SEARCHED_ROWS: usize = 200;
/// Rows among which the widest is taken for the header, if none has a known title.
const LIKELY_HEADER_ROWS: usize = 10;
/// More rows of names, types and descriptions than any exporter wants.
pub const MAX_ROWS_OF_A_HEADER: usize = 8;
/// Recognized titles that make a row clearly a header. One alone may be a word in a note.
pub const CLEAR_TITLES: usize = 2;

/// A row that reads as a header.
#[derive(Clone, Copy)]
pub struct Header {
    /// Among the filled rows.
    pub index: usize,
    /// What [`count_recognized`] gives for it.
    pub recognized: usize,
}

/// How many different things the cells of `row` name as titles. Names and ids alone make no step, and count as 0.
pub fn count_recognized(row: Row, choices: &[ColumnChoice]) -> usize {
    let templates: Vec<Template> = choices.iter().filter_map(Template::of).collect();
    let mut contents = Vec::new();
    let mut only_in_templates = 0;
    // Only the user can make a title of a stored number or date.
    for cell in row.cells().filter(|cell| cell.kind == CellKind::Text || !choices.is_empty()) {
        let mut column = Column::titled(cell);
        column.follow(choices);
        match column.content.or(column.title.range_end.map(|end| ColumnContent::Key(end.key))) {
            Some(content) if !contents.contains(&content) => contents.push(content),
            None if templates.iter().flat_map(Template::headers).any(|name| column.likeness(name).is_some()) => {
                only_in_templates += 1;
            }
            _ => {}
        }
    }
    let only_labels =
        contents.iter().all(|content| matches!(content, ColumnContent::Id | ColumnContent::Key(Key::Name)));
    if only_labels && only_in_templates == 0 { 0 } else { contents.len() + only_in_templates }
}

/// The index of the row that may have been meant as the header, where none is found. `None` for an empty grid.
pub fn widest_top_row(grid: &Grid) -> Option<usize> {
    // Reversed, so that the first of the widest is taken.
    (0..grid.row_count().min(LIKELY_HEADER_ROWS)).rev().max_by_key(|&index| grid.row(index).cell_count())
}

/// The first row that is clearly a header, or else the one that comes closest.
pub fn find(grid: &Grid, choices: &[ColumnChoice]) -> Option<Header> {
    let mut candidates = (0..grid.row_count().min(SEARCHED_ROWS))
        .map(|index| Header { index, recognized: count_recognized(grid.row(index), choices) });
    let mut closest: Option<Header> = None;
    while let Some(candidate) = candidates.next() {
        // Above a table, `HP, 100, ATK, 12` is a note.
        if candidate.is_clear() && count_numbers(grid.row(candidate.index)) < candidate.recognized {
            return Some(best_of_stack(candidate, candidates, grid));
        }
        if candidate.recognized > 0 && closest.is_none_or(|earlier| candidate.comes_closer_than(earlier, grid)) {
            closest = Some(candidate);
        }
    }
    closest
}

/// The best of `top` and the clear headers `below` it, as far as the first row with a figure. Names of groups may stand
/// above those of the columns. And beside names in another language, those in ASCII are what a game's code goes by.
fn best_of_stack(top: Header, below: impl Iterator<Item = Header>, grid: &Grid) -> Header {
    let has_no_figure =
        |header: &Header| !grid.row(header.index).cells().any(|cell| words::starts_with_digit(cell.text));
    let is_ascii = |header: &Header| grid.row(header.index).cells().all(|cell| cell.text.is_ascii());
    let stack = below.take(MAX_ROWS_OF_A_HEADER).take_while(|header| header.is_clear() || has_no_figure(header));
    let rank = |header: &Header| (is_ascii(header), header.recognized, Reverse(header.index));
    stack.filter(|header| header.is_clear()).chain([top]).max_by_key(rank).unwrap_or(top)
}

pub fn count_numbers(row: Row) -> usize {
    row.cells().filter(|cell| is_number(cell.text)).count()
}

impl Header {
    pub fn is_clear(self) -> bool {
        self.recognized >= CLEAR_TITLES
    }

    fn comes_closer_than(self, earlier: Self, grid: &Grid) -> bool {
        if self.recognized != earlier.recognized {
            return self.recognized > earlier.recognized;
        }
        // A cell that stands alone above a row of words is the table's caption.
        let row = grid.row(self.index);
        grid.row(earlier.index).cell_count() == 1 && row.cell_count() > 1 && count_numbers(row) == 0
    }

    /// Whether this is no header, but one of several keys that stand below each other with their values to the right.
    pub fn is_transposed(self, grid: &Grid) -> bool {
        let is_key_with_numbers = |row: Row| {
            let mut from_key = row.cells().skip_while(|cell| !Title::parse(cell.text).has_meaning());
            from_key.any(|cell| words::starts_with_digit(cell.text))
        };
        !self.is_clear()
            && is_key_with_numbers(grid.row(self.index))
            && grid.rows_from(self.index + 1).take(SEARCHED_ROWS).any(is_key_with_numbers)
    }
}
