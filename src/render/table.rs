//! Aligned columns on the terminal.

use comfy_table::{CellAlignment, presets};

/// Longer tables are folded.
const MOST_ROWS: usize = 60;
/// Rows kept at each end of a folded table.
const END_ROWS: usize = 12;

/// Lays out `rows` under `header`. The first column and any without a heading are aligned left,
/// the others right; a column with nothing in it is left out. Cells must already be printable.
pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let used: Vec<_> = (0..header.len())
        .filter(|&column| rows.iter().any(|row| row.get(column).is_some_and(|cell| !cell.is_empty())))
        .collect();
    if used.is_empty() {
        return String::new();
    }
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_header(used.iter().map(|&column| header[column]));
    for mut row in rows {
        table.add_row(used.iter().map(|&column| row.get_mut(column).map(std::mem::take).unwrap_or_default()));
    }
    for (column, &index) in table.column_iter_mut().zip(&used) {
        let left = index == 0 || header[index].is_empty() || header[index] == "step";
        column.set_padding((0, 3)).set_cell_alignment(if left { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt() + "\n"
}

/// The rows `0..count`, made by `row`. Of a long table only the ends and the surroundings of the
/// `notable` rows are made, with a line that counts each gap.
pub fn folded(count: usize, notable: &[usize], row: impl Fn(usize) -> Vec<String>) -> Vec<Vec<String>> {
    let shown = |index: usize| {
        count <= MOST_ROWS
            || index < END_ROWS
            || index + END_ROWS >= count
            || notable.iter().any(|row| row.abs_diff(index) <= 2)
    };
    let (mut rows, mut hidden) = (Vec::new(), 0);
    for index in 0..count {
        if !shown(index) {
            hidden += 1;
            continue;
        }
        match std::mem::take(&mut hidden) {
            0 => {}
            1 => rows.push(row(index - 1)),
            hidden => rows.push(vec![format!("… {hidden} more")]),
        }
        rows.push(row(index));
    }
    rows
}
