//! A table that is a whole answer: the events of a trace, or a row for each group of a campaign.

use crate::answer::{Groups, Trace};
use crate::render::campaign::{Listed, one_under_another, side_by_side};
use crate::render::trace::EventTable;
use crate::render::{table, words};

/// More rows would make a page that a browser is slow to open.
pub const MAX_ROWS: usize = 2000;

pub struct Listing {
    pub columns: Vec<ListedColumn>,
    pub rows: Vec<Vec<String>>,
    /// Says which rows are left out. It may be empty.
    pub note: String,
}

pub struct ListedColumn {
    pub heading: String,
    /// Or else figures, which are aligned on the right.
    pub holds_words: bool,
}

impl Listing {
    /// Of a long run it has the start and the end, since the end is what it is mostly read for.
    pub fn of_events(trace: &Trace) -> Self {
        let table = EventTable::of(trace);
        let count = table.rows().count();
        let left_out = MAX_ROWS / 2..count.saturating_sub(MAX_ROWS / 2);
        let kept = table.rows().enumerate().filter(|(index, _)| !left_out.contains(index));
        let column = |heading: String| ListedColumn { holds_words: EventTable::holds_words(&heading), heading };
        let note = match left_out.len() {
            0 => String::new(),
            events => format!("Left out after the first {}: {}.", left_out.start, words::count(events, "event")),
        };
        Self {
            columns: table.headings().into_iter().map(column).collect(),
            rows: kept.map(|(_, cells)| cells).collect(),
            note,
        }
    }

    pub fn of_groups<A: Listed>(groups: &Groups<A>) -> Self {
        let (headings, rows) = side_by_side(groups).unwrap_or_else(|| one_under_another(groups));
        let note = if rows.len() > MAX_ROWS { format!("The first {MAX_ROWS} rows.") } else { String::new() };
        let rows: Vec<_> = rows.into_iter().take(MAX_ROWS).map(|row| row.cells).collect();
        let cell = |row: usize, column: usize| rows[row].get(column).cloned().unwrap_or_default();
        let filled = table::filled_columns(headings.len(), &rows);
        let column = |&column: &usize| ListedColumn {
            holds_words: column == filled[0] || table::holds_words(&headings[column]),
            heading: headings[column].clone(),
        };
        Self {
            columns: filled.iter().map(column).collect(),
            rows: (0..rows.len()).map(|row| filled.iter().map(|&column| cell(row, column)).collect()).collect(),
            note,
        }
    }
}
