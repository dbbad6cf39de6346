//! Aligned columns of text.

use comfy_table::{CellAlignment, presets};

/// A table with more rows than about a screenful is folded.
pub const MAX_UNFOLDED_ROWS: usize = 60;
/// Rows kept at each end of a folded table, and on each side of a notable row.
const END_ROWS: usize = 12;
const NEIGHBOUR_ROWS: usize = 2;
/// Spaces between two columns.
pub const COLUMN_GAP: u16 = 3;

/// Lays out `rows` under `header`. The first column, those that hold names and any without a heading are aligned left,
/// the others right; a column with nothing in it is left out. Cells must already be printable.
pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let first = filled_columns(header.len(), &rows).first().copied();
    aligned(header, rows, |index| Some(index) == first || holds_words(header[index]))
}

/// Those of the columns `0..count` that have something in them.
pub fn filled_columns(count: usize, rows: &[Vec<String>]) -> Vec<usize> {
    let is_filled = |column: &usize| rows.iter().any(|row| row.get(*column).is_some_and(|cell| !cell.is_empty()));
    (0..count).filter(is_filled).collect()
}

/// The same as [`table`], for a caller who says which columns are aligned left.
pub fn aligned(header: &[&str], rows: Vec<Vec<String>>, is_left: impl Fn(usize) -> bool) -> String {
    let filled = filled_columns(header.len(), &rows);
    if filled.is_empty() {
        return String::new();
    }
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_header(filled.iter().map(|&column| header[column]));
    for mut row in rows {
        row.resize(header.len(), String::new());
        table.add_row(filled.iter().map(|&column| std::mem::take(&mut row[column])));
    }
    for (column, &index) in table.column_iter_mut().zip(&filled) {
        column.set_padding((0, COLUMN_GAP));
        column.set_cell_alignment(if is_left(index) { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt() + "\n"
}

/// Whether the column under `heading` holds names or remarks, and no figures.
pub fn holds_words(heading: &str) -> bool {
    ["", "hero", "press", "for"].contains(&heading) || heading.ends_with("step")
}

/// A line of a table that may be folded.
pub enum TableLine {
    /// The row of this index.
    Row(usize),
    /// So many rows are left out here.
    Gap(usize),
}

/// What stands in place of `hidden` rows.
pub fn gap_note(hidden: usize) -> String {
    format!("… {hidden} more")
}

/// The rows `0..count` or, of a long table, only the ends and the surroundings of the `notable` rows.
pub fn fold(count: usize, notable: &[usize]) -> Vec<TableLine> {
    let is_shown = |index: usize| {
        count <= MAX_UNFOLDED_ROWS
            || index < END_ROWS
            || index + END_ROWS >= count
            || notable.iter().any(|row| row.abs_diff(index) <= NEIGHBOUR_ROWS)
    };
    let mut lines = Vec::new();
    let mut hidden = 0;
    for index in 0..count {
        if !is_shown(index) {
            hidden += 1;
            continue;
        }
        match hidden {
            0 => {}
            // The row takes no more room than the line that would count it.
            1 => lines.push(TableLine::Row(index - 1)),
            _ => lines.push(TableLine::Gap(hidden)),
        }
        hidden = 0;
        lines.push(TableLine::Row(index));
    }
    lines
}

/// The cells of those lines. `row` makes those of a row, and is not called for the hidden ones.
pub fn folded(count: usize, notable: &[usize], row: impl Fn(usize) -> Vec<String>) -> Vec<Vec<String>> {
    let cells = |line| match line {
        TableLine::Row(index) => row(index),
        TableLine::Gap(hidden) => vec![gap_note(hidden)],
    };
    fold(count, notable).into_iter().map(cells).collect()
}

/// A cell with `value`, or an empty one.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
