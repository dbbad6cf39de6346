//! Answers as CSV, which is safe to open in a spreadsheet.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Check, Difference, Greatest, Groups, Least, Run};
use crate::spreadsheet::{csv_field, kept_from_formulas, marked_as_utf8};
use crate::text::printable;

/// Each column of a table: its header, and the path to its value in the JSON of a row.
type Columns = &'static [(&'static str, &'static str)];

/// An answer that makes a row of a table.
pub trait Tabular: Serialize {
    const COLUMNS: Columns;
    /// Those that are added if any row is sampled. The first has the number of runs.
    const SAMPLE_COLUMNS: Columns =
        &[("runs", "/runs"), ("survival_low", "/interval/survival/0"), ("survival_high", "/interval/survival/1")];
}

impl Tabular for Run {
    const COLUMNS: Columns = &[
        ("outcome", "/outcome"),
        ("survival", "/survival"),
        ("death", "/death"),
        ("stuck", "/stuck"),
        ("hp", "/hp"),
        ("mean_hp", "/mean_hp"),
        ("nobody_falls", "/nobody_falls"),
        ("deadliest_step", "/deadliest_step"),
        ("measure", "/measure/mean"),
        ("target", "/target"),
    ];
}

impl Tabular for Least {
    const COLUMNS: Columns = &[
        ("key", "/key"),
        ("value", "/value"),
        ("proved", "/proved"),
        ("survival", "/survival"),
        ("survival_below", "/survival_below"),
    ];
}

impl Tabular for Greatest {
    const COLUMNS: Columns = &[
        ("key", "/key"),
        ("value", "/value"),
        ("proved", "/proved"),
        ("survival", "/survival"),
        ("survival_above", "/survival_above"),
        ("survives_to", "/survives_to"),
    ];
}

impl Tabular for Check {
    const COLUMNS: Columns = &[
        ("status", "/status"),
        ("expected_survival", "/expect/survival/expected"),
        ("survival", "/found/survival"),
        ("expected_hp", "/expect/hp/expected"),
        ("mean_hp", "/found/mean_hp"),
    ];
    const SAMPLE_COLUMNS: Columns = &[
        ("runs", "/found/runs"),
        ("survival_low", "/found/interval/survival/0"),
        ("survival_high", "/found/interval/survival/1"),
    ];
}

#[cfg(feature = "tables")]
impl Tabular for super::Tuning {
    const COLUMNS: Columns = &[
        ("chance", "/chance"),
        ("before", "/before"),
        ("survival", "/survival"),
        ("reached", "/reached"),
        ("factor", "/factor"),
        ("cells", "/cells"),
    ];
}

impl Tabular for Difference {
    const COLUMNS: Columns =
        &[("old", "/old"), ("new", "/new"), ("change", "/change"), ("differences", "/differences")];
    const SAMPLE_COLUMNS: Columns = &[
        ("runs", "/runs"),
        ("old_low", "/interval/old/0"),
        ("old_high", "/interval/old/1"),
        ("new_low", "/interval/new/0"),
        ("new_high", "/interval/new/1"),
    ];
}

impl<A: Tabular> Groups<A> {
    /// A row for each group and hero, with the main fields of the JSON under a header.
    pub fn to_csv(&self) -> String {
        let columns =
            [&[("group", "/group"), ("hero", "/hero")], A::COLUMNS, &[("error", "/error")], A::SAMPLE_COLUMNS].concat();
        let cells = |group| {
            let json = json!(group);
            columns.iter().map(|(_, path)| json.pointer(path).cloned().unwrap_or_default()).collect()
        };
        let mut rows: Vec<Vec<Json>> = self.iter().map(cells).collect();
        let of_runs = columns.len() - A::SAMPLE_COLUMNS.len();
        let width = if rows.iter().all(|row| row[of_runs].is_null()) { of_runs } else { columns.len() };
        rows.iter_mut().for_each(|row| row.truncate(width));
        let header = columns[..width].iter().map(|(header, _)| cell(&json!(header))).collect();
        table([header].into_iter().chain(rows.iter().map(|row| row.iter().map(cell).collect())))
    }
}

/// The `rows` of finished cells as one text.
pub(super) fn table(rows: impl Iterator<Item = Vec<String>>) -> String {
    let csv: String = rows.map(|row| row.join(",") + "\n").collect();
    marked_as_utf8(csv)
}

pub(super) fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => csv_field(&kept_from_formulas(&printable(text))),
        Json::Array(entries) => cell(&json!(entries.iter().map(entry_of_a_list).collect::<Vec<_>>().join("; "))),
        number => number.to_string(),
    }
}

/// A text, or a tuned cell.
fn entry_of_a_list(entry: &Json) -> String {
    entry.as_str().map_or_else(|| format!("row {}: {} to {}", entry["row"], entry["old"], entry["new"]), str::to_owned)
}
