//! Where something stands in the file that it came from.

use std::fmt;
use std::ops::Range;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::{Message, Naming};
use crate::text::{printable, shortened};

/// Characters of a line that are shown on each side of the start of a span. A line of JSON may be 100 MB long.
const CONTEXT_CHARS: usize = 50;

/// Where a [`Diagnostic`](super::Diagnostic) stands: a span of a text file, a row or a cell of a table,
/// or a value that the caller has set.
///
/// It displays as `crypt.toml:7:10`, or as `monsters.xlsx, sheet "Stage 1", cell C4: "12x"`. It serializes as
/// `file`, `sheet`, `line`, `column` and `span` (with `start` and `end`), each null where it does not apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Location {
    file: Option<String>,
    sheet: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    span: Option<Range<usize>>,
    #[serde(skip)]
    label: Message,
    #[serde(skip)]
    excerpt: Option<Excerpt>,
}

/// A line of a file, and marks to put under the offending part of it.
#[derive(Clone, Debug, PartialEq)]
struct Excerpt {
    text: String,
    marks: String,
}

impl Location {
    /// Where the bytes `span` stand in `text`, which came from `file`.
    pub(crate) fn in_text(file: &str, text: &str, span: Range<usize>) -> Self {
        let start = char_boundary_at_or_before(text, span.start);
        let end = char_boundary_at_or_before(text, span.end).max(start);
        let line = text[..start].bytes().filter(|&byte| byte == b'\n').count() + 1;
        let (before, after) = line_around(text, start);
        let column = before.chars().count() + 1;
        Self {
            file: Some(file.to_owned()),
            sheet: None,
            line: Some(line),
            column: Some(column),
            span: Some(start..end),
            label: format!("{file}:{line}:{column}").into(),
            excerpt: Some(Excerpt::new(before, after, span.len())),
        }
    }

    /// A whole table, one of its rows, or with a column too one of its cells. Both count from 1. It is shown as `label`.
    pub(crate) fn in_table(
        file: &str,
        sheet: Option<&str>,
        row: Option<usize>,
        column: Option<usize>,
        label: String,
    ) -> Self {
        let sheet = sheet.map(str::to_owned);
        Self { file: Some(file.to_owned()), sheet, line: row, column, ..Self::outside_files(label) }
    }

    /// The same row or cell, shown with the line of its `value` that has the bytes `words`.
    #[cfg(feature = "tables")]
    pub(crate) fn marking(self, value: &str, words: &Range<usize>) -> Self {
        let (before, after) = line_around(value, char_boundary_at_or_before(value, words.start));
        Self { excerpt: Some(Excerpt::new(before, after, words.len())), ..self }
    }

    /// A value that came from the caller. It is shown as `label`.
    pub(crate) fn outside_files(label: impl Into<Message>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// The name of the file.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The name of the sheet, in a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.sheet.as_deref()
    }

    /// The line of a text, or the row of a table, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The character in the line, or the column of a table, from 1.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// The bytes to underline in a text, counted in UTF-8 and after any byte-order mark.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// Such as `B4`, if it is a cell.
    pub(crate) fn cell(&self) -> Option<String> {
        let column = u16::try_from(self.column().filter(|_| self.span().is_none())? - 1).ok()?;
        Some(format!("{}{}", crate::spreadsheet::column_letters(column), self.line()?))
    }

    pub(super) fn rename(&mut self, naming: Naming) {
        self.label.rename(naming);
    }

    /// Writes the line of the file and its marks, each on a new line.
    pub(super) fn write_excerpt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(line), Some(Excerpt { text, marks })) = (self.line, &self.excerpt) else { return Ok(()) };
        let width = line.to_string().len();
        write!(f, "\n {line} | {text}\n {:width$} | {marks}", "")
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.label.to_string()))
    }
}

impl Excerpt {
    /// A line, given as what comes `before` and `after` the start of the `marked_bytes`.
    fn new(before: &str, after: &str, marked_bytes: usize) -> Self {
        let clean = |text: &str| printable(&text.replace('\t', " "));
        let before = match before.char_indices().rev().nth(CONTEXT_CHARS) {
            Some((cut, _)) => format!("…{}", clean(&before[cut..])),
            None => clean(before),
        };
        let after = shortened(after, CONTEXT_CHARS);
        let marked = clean(after.get(..marked_bytes).unwrap_or(&after));
        let marks = " ".repeat(before.width()) + &"^".repeat(marked.width().max(1));
        Self { text: before + &clean(&after), marks }
    }
}

/// What comes before and after the byte `offset` in its line of `text`.
fn line_around(text: &str, offset: usize) -> (&str, &str) {
    let (earlier, later) = text.split_at(offset);
    (earlier.rsplit('\n').next().unwrap_or_default(), later.lines().next().unwrap_or_default())
}

fn char_boundary_at_or_before(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
}
