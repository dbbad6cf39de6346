//! What the form needs beyond the text itself: every mistake, and the tables as they are read.

use serde::Serialize;

use crate::document::{Fields, fields_of_row};
use crate::remark::Remark;
use crate::work::{Reading, Work};

#[derive(Serialize)]
pub struct Review {
    mistakes: Vec<Remark>,
    readings: Vec<Reading>,
    /// The rows of the table of steps. `None` if there is none, or its rows cannot be found.
    steps: Option<Vec<Fields>>,
}

impl Review {
    pub fn of(work: &Work) -> Self {
        let (mistakes, steps) = match work.proofread() {
            Ok(proofread) => (proofread.mistakes, proofread.steps),
            Err(error) => (vec![error], Vec::new()),
        };
        Self {
            mistakes: mistakes.into_iter().map(|error| Remark::of_error(error, Some(work))).collect(),
            readings: if work.tables.is_empty() { Vec::new() } else { work.readings().unwrap_or_default() },
            steps: (!steps.is_empty()).then(|| steps.iter().map(|row| fields_of_row(row)).collect()),
        }
    }
}
