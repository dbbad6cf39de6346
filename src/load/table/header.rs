//! Finds the header row.

use super::column::Column;
use super::grid::{CellKind, Grid, Row};
use super::numbers::is_number;
use super::template::Template;
use super::titles::Title;
use super::vocabulary::Content;
use super::words;
use crate::load::request::ColumnChoice;
use crate::model::Key;

/// Filled rows among which the header is looked for.
const SEARCHED_ROWS: usize = 200;
/// Rows among which the widest is taken for the header, if none has a known title.
const LIKELY_HEADER_ROWS: usize = 10;
/// Recognized titles that make a row clearly a header. One alone may be a word in a note.
pub const CLEAR_TITLES: usize = 2;

/// A row that reads as a header.
#[derive(Clone, Copy)]
pub struct Header {
    /// Among the filled rows.
    pub index: usize,
    /// What [`count_recognized`] gives for it.
    pub recognized: usize,
    /// The titles that it was found by.
    pub found_by: Titles,
}

/// Which titles are recognized.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Titles {
    Firm,
    All,
}

/// How many different things the cells of `row` name as titles. Names and ids alone make no step, and count as 0.
pub fn count_recognized(row: Row, titles: Titles, choices: &[ColumnChoice]) -> usize {
    let templates: Vec<Template> = choices.iter().filter_map(Template::of).collect();
    let mut contents = Vec::new();
    let mut only_in_templates = 0;
    // Only the user can make a title of a stored number or date.
    for cell in row.cells().filter(|cell| cell.kind == CellKind::Text || !choices.is_empty()) {
        let mut column = Column::titled(cell);
        column.follow(choices);
        let content = match titles {
            Titles::Firm if !column.is_firm() => None,
            Titles::Firm => column.content,
            Titles::All => column.content.or(column.title.range_end.map(|end| Content::Key(end.key))),
        };
        match content {
            Some(content) if !contents.contains(&content) => contents.push(content),
            None if templates.iter().flat_map(Template::headers).any(|name| column.likeness(name).is_some()) => {
                only_in_templates += 1;
            }
            _ => {}
        }
    }
    let only_labels = contents.iter().all(|content| matches!(content, Content::Id | Content::Key(Key::Name)));
    if only_labels && only_in_templates == 0 { 0 } else { contents.len() + only_in_templates }
}

/// The header of `grid`. Tentative titles count only if the firm ones show no clear header.
pub fn find(grid: &Grid, choices: &[ColumnChoice]) -> Option<Header> {
    let Some(firm) = find_by(Titles::Firm, grid, choices) else { return find_by(Titles::All, grid, choices) };
    if firm.is_clear() {
        return Some(firm);
    }
    match find_by(Titles::All, grid, choices) {
        Some(other) if other.recognized > firm.recognized => Some(other),
        _ => Some(firm),
    }
}

/// The index of the row that may have been meant as the header, where none is found. `None` for an empty grid.
pub fn widest_top_row(grid: &Grid) -> Option<usize> {
    // Reversed, so that the first of the widest is taken.
    (0..grid.row_count().min(LIKELY_HEADER_ROWS)).rev().max_by_key(|&index| grid.row(index).cell_count())
}

/// The first row that is clearly a header, or else the one that comes closest.
fn find_by(titles: Titles, grid: &Grid, choices: &[ColumnChoice]) -> Option<Header> {
    let mut candidates = (0..grid.row_count().min(SEARCHED_ROWS)).map(|index| Header {
        index,
        recognized: count_recognized(grid.row(index), titles, choices),
        found_by: titles,
    });
    let mut closest: Option<Header> = None;
    while let Some(candidate) = candidates.next() {
        // Above a table, `HP, 100, ATK, 12` is a note.
        if candidate.is_clear() && count_numbers(grid.row(candidate.index)) < candidate.recognized {
            return Some(best_of_stack(candidate, candidates));
        }
        if candidate.recognized > 0 && closest.is_none_or(|earlier| candidate.comes_closer_than(earlier, grid)) {
            closest = Some(candidate);
        }
    }
    closest
}

/// The best of `top` and the clear headers right `below` it. Names of groups, or names in another language,
/// may stand above the names of the columns.
fn best_of_stack(top: Header, below: impl Iterator<Item = Header>) -> Header {
    let mut best = top;
    for candidate in below.take_while(|candidate| candidate.is_clear()) {
        if candidate.recognized > best.recognized {
            best = candidate;
        }
    }
    best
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
