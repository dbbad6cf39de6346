//! The signs with which people switch a row off, or make a remark of it.

use rustc_hash::FxHashSet;

use super::cells::check_has_value;
use super::columns::Columns;
use super::grid::{Cell, Row};
use super::words;
use crate::model::Key;

const COMMENTS: [&str; 7] = ["#", "＃", "//", "/*", "--", ";", "<!--"];
const OTHER_MARKS: [&str; 8] = ["*", "!", "%", "~", "※", "REM ", "(x)", "[x]"];

/// A sign before the first word of a row that has values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowMark {
    /// What starts a comment in some language.
    Comment,
    /// What may switch a row off, or may only set it apart.
    Unclear,
}

/// Tells the marks of a table's rows. A sign is a mark only where other rows lack it, since ids may all be like `#A1`.
pub struct RowMarks<'a> {
    columns: &'a Columns,
    /// The columns in which some row starts, or has its name, without a sign.
    plain_columns: FxHashSet<u16>,
    /// Those of them in which the first such cell is a number.
    numbered_columns: FxHashSet<u16>,
}

impl<'a> RowMarks<'a> {
    /// `rows` are those that have values.
    pub fn new(columns: &'a Columns, rows: impl Iterator<Item = Row<'a>>) -> Self {
        let mut plain_columns = FxHashSet::default();
        let mut numbered_columns = FxHashSet::default();
        for row in rows {
            for cell in [row.first()].into_iter().chain(columns.cell(row, Key::Name)) {
                let is_known = plain_columns.contains(&cell.column);
                if !is_known && !starts_with_any(cell, &COMMENTS) && !words::hints_at_total(cell.text) {
                    plain_columns.insert(cell.column);
                    if words::starts_with_digit(cell.text) {
                        numbered_columns.insert(cell.column);
                    }
                }
            }
        }
        Self { columns, plain_columns, numbered_columns }
    }

    /// The mark at the start of `row`, or of its name.
    pub fn of(&self, row: Row) -> Option<RowMark> {
        let name = self.columns.cell(row, Key::Name);
        let first = row.first();
        if name.is_none_or(|name| name.column != first.column) && starts_with_any(first, &COMMENTS) {
            let stands_alone = !first.text.contains(char::is_alphanumeric);
            let has_plain_cells = self.plain_columns.contains(&first.column);
            if stands_alone || (has_plain_cells && !self.may_be_a_tag(first)) {
                return Some(RowMark::Comment);
            }
            if has_plain_cells || !is_numbered(first) {
                return Some(RowMark::Unclear);
            }
        }
        let name = name?;
        if starts_with_any(name, &COMMENTS) {
            let is_comment = !is_numbered(name) && self.plain_columns.contains(&name.column);
            return Some(if is_comment { RowMark::Comment } else { RowMark::Unclear });
        }
        if starts_with_any(name, &OTHER_MARKS) { Some(RowMark::Unclear) } else { None }
    }

    /// Whether `cell` may be a value such as `#boss` or `#ff0000`. Among plain ids, `#12` is one that is switched off.
    fn may_be_a_tag(&self, cell: Cell) -> bool {
        let is_hashed_word = cell.text.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        is_hashed_word && !(is_numbered(cell) && self.numbered_columns.contains(&cell.column))
    }
}

/// Whether `cell` is like `#2 Dart`, which is likely to be the second dart.
fn is_numbered(cell: Cell) -> bool {
    cell.text.strip_prefix('#').is_some_and(words::starts_with_digit)
}

/// Whether `cell` starts with one of `marks`, and is neither a dash nor an error such as `#REF!`.
fn starts_with_any(cell: Cell, marks: &[&str]) -> bool {
    marks.iter().any(|mark| cell.text.starts_with(mark)) && !words::is_dash(cell.text) && check_has_value(cell).is_ok()
}

/// Whether `row` is just a remark, or the fence of a code block.
pub fn is_remark(row: Row) -> bool {
    // Beside other cells, `#2 Dart` is a name.
    let marks = if row.cell_count() == 1 { ["#", "//", "```", "※"] } else { ["# ", "##", "//", "※"] };
    starts_with_any(row.first(), &marks) && !row.cells().skip(1).any(|cell| words::has_digit(cell.text))
}
