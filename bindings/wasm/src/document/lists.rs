//! Rows of a list of tables, which is written as `[[step]]` or as `step = [{ … }]`.
//!
//! A row is moved or cut as text, with the comments above it and beside it. Those that a blank line parts from it stay.

use std::ops::Range;

use onehp::Error;
use toml_edit::{Array, Document, Item, Key};

use super::lines::{Change, changed, closing_comments, line_start, next_line, past_comma, rest_of_line};
use super::sections::Sections;
use super::{Part, bad_syntax, find};

pub struct List<'a> {
    /// It ends with a line end.
    text: &'a str,
    rows: Vec<Row>,
    form: Form,
}

enum Form {
    /// Each row starts with this line.
    Headers(String),
    /// The rows stand in these bytes, between the brackets.
    Inline(Range<usize>),
}

/// Where a row stands in the text.
struct Row {
    /// With a header, this has the row's comments too.
    body: Range<usize>,
    /// Tables of the row that stand further on, after others.
    strays: Vec<Range<usize>>,
    /// The comment lines above an inline row, if it starts a line. It may be empty.
    above: Option<Range<usize>>,
    /// What follows an inline row and its comma, if it ends a line.
    beside: Option<Range<usize>>,
    /// That after an inline row, with the spaces after it. It may stand on a later line.
    comma: Option<Range<usize>>,
}

impl<'a> List<'a> {
    /// `None` if `text` has nothing at `path`.
    pub fn at(text: &'a str, path: &[Part]) -> Result<Option<Self>, Error> {
        let document = Document::parse(text).map_err(|_| bad_syntax())?;
        let (rows, form) = match find(document.as_item(), path) {
            None => return Ok(None),
            Some(Item::ArrayOfTables(tables)) => {
                let sections = Sections::new(text, document.as_table());
                let rows = tables.iter().map(|table| Row::of_sections(sections.of_row(table))).collect();
                let keys: Vec<_> = path.iter().filter_map(Part::key).map(|key| Key::new(key).to_string()).collect();
                (rows, Form::Headers(format!("[[{}]]\n", keys.join("."))))
            }
            Some(item) => {
                let array = item.as_array().ok_or_else(bad_syntax)?;
                let span = array.span().ok_or_else(bad_syntax)?;
                let within = span.start + 1..span.end - 1;
                (inline_rows(text, array, within.clone()), Form::Inline(within))
            }
        };
        Ok(Some(Self { text, rows, form }))
    }

    /// The text with empty rows at the end of the list, as far as it has fewer than `count`.
    pub fn grown_to(&self, count: usize) -> String {
        let missing = count.saturating_sub(self.rows.len());
        let at = |offset: usize, new: String| (offset..offset, new);
        let changes = match (&self.form, self.rows.last()) {
            _ if missing == 0 => vec![],
            (Form::Headers(header), last) => {
                let end = last.map_or(self.text.len(), |row| row.strays.last().unwrap_or(&row.body).end);
                vec![at(end, format!("\n{header}").repeat(missing))]
            }
            (Form::Inline(within), None) => vec![at(within.start, vec!["{}"; missing].join(", "))],
            (Form::Inline(_), Some(last)) => match (self.indent_of(last), &last.beside) {
                (Some(indent), Some(beside)) if last.comma.as_ref().is_none_or(|comma| comma.start < beside.start) => {
                    let comma = if last.comma.is_some() { "" } else { "," };
                    let rows = format!("{indent}{{}},\n").repeat(missing);
                    vec![at(last.body.end, comma.to_owned()), at(next_line(self.text, beside.end), rows)]
                }
                _ => vec![at(last.body.end, ", {}".repeat(missing))],
            },
        };
        changed(self.text, changes)
    }

    /// The text with an empty row at `index`.
    pub fn with_new_row(&self, index: usize) -> String {
        let Some(row) = self.rows.get(index) else { return self.grown_to(self.rows.len() + 1) };
        let start = row.above.as_ref().map_or(row.body.start, |above| above.start);
        let new = match (&self.form, self.indent_of(row)) {
            (Form::Headers(header), _) => format!("{header}\n"),
            (Form::Inline(_), Some(indent)) => format!("{indent}{{}},\n"),
            (Form::Inline(_), None) => "{}, ".to_owned(),
        };
        changed(self.text, vec![(start..start, new)])
    }

    /// The text without the rows at `indices`.
    pub fn without(&self, indices: Range<usize>) -> String {
        let rows = self.rows.iter().take(indices.end).skip(indices.start);
        let cuts = rows.flat_map(|row| match self.form {
            Form::Headers(_) => row.sections().map(|section| self.with_a_blank_line(section)).collect(),
            Form::Inline(_) => self.inline_cuts(row),
        });
        changed(self.text, cuts.map(|cut| (cut, String::new())).collect())
    }

    /// The text with the row at `index` and the next in each other's place.
    pub fn swapped(&self, index: usize) -> String {
        let Some([first, second]) = self.rows.get(index..index + 2) else { return self.text.to_owned() };
        let text_of = |range: &Range<usize>| self.text[range.clone()].to_owned();
        let mut changes: Vec<Change> = Vec::new();
        for (row, other) in [(first, second), (second, first)] {
            changes.push((row.body.clone(), other.sections().map(text_of).collect()));
            changes.extend(row.strays.iter().map(|stray| (stray.clone(), String::new())));
            for (place, comments) in [(&row.above, &other.above), (&row.beside, &other.beside)] {
                changes.extend(place.clone().zip(comments.as_ref().map(text_of)));
            }
        }
        changed(self.text, changes)
    }

    /// That of an inline row that starts a line.
    fn indent_of(&self, row: &Row) -> Option<&str> {
        row.above.as_ref().map(|above| &self.text[above.end..row.body.start])
    }

    fn with_a_blank_line(&self, section: &Range<usize>) -> Range<usize> {
        if self.text[..section.start].ends_with("\n\n") {
            return section.start - 1..section.end;
        }
        section.start..section.end + usize::from(self.text[section.end..].starts_with('\n'))
    }

    fn inline_cuts(&self, row: &Row) -> Vec<Range<usize>> {
        let itself = match (&row.above, &row.beside) {
            (Some(above), Some(beside)) => above.start..next_line(self.text, beside.end),
            (None, Some(beside)) => row.body.start..beside.end,
            (_, None) => row.body.clone(),
        };
        [Some(itself), row.above.clone(), row.comma.clone()].into_iter().flatten().collect()
    }
}

impl Row {
    fn of_sections(mut sections: Vec<Range<usize>>) -> Self {
        let body = sections.remove(0);
        Self { body, strays: sections, above: None, beside: None, comma: None }
    }

    fn sections(&self) -> impl Iterator<Item = &Range<usize>> {
        std::iter::once(&self.body).chain(&self.strays)
    }
}

fn inline_rows(text: &str, array: &Array, within: Range<usize>) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut end_of_the_last = within.start;
    for body in array.iter().filter_map(|value| value.span()) {
        let before = &text[end_of_the_last..body.start];
        let line = end_of_the_last + line_start(before, before.len());
        let starts_a_line = before.contains('\n') && text[line..body.start].trim().is_empty();
        let above = starts_a_line.then(|| line - closing_comments(&text[next_line(text, end_of_the_last)..line])..line);
        let after_comma = past_comma(text, body.end).unwrap_or(body.end);
        let beside = rest_of_line(text, after_comma);
        end_of_the_last = body.end;
        let comma = comma_at(text, body.end..within.end);
        rows.push(Row { body, strays: Vec::new(), above, beside, comma });
    }
    rows
}

/// The comma with which `range` starts, but for comments and white space.
fn comma_at(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let mut rest = text[range.clone()].trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n')?.1.trim_start();
    }
    let after = rest.strip_prefix(',')?.trim_start_matches(' ');
    Some(range.end - rest.len()..range.end - after.len())
}
