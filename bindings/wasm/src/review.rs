//! What the form needs beyond the text itself: every mistake, and the tables as they are read.

use onehp::{Campaign, Loader};
use serde::Serialize;

use crate::document::{self, Fields, fields_of_row};
use crate::remark::Remark;
use crate::work::{Reading, Work};

#[derive(Serialize)]
pub struct Review {
    mistakes: Vec<Remark>,
    readings: Vec<Reading>,
    /// The rows of the table of steps. `None` if there is none, or its rows cannot be found, or it is a campaign's.
    steps: Option<Vec<Fields>>,
    /// The names of the groups of a campaign.
    groups: Vec<String>,
}

impl Review {
    pub fn of(work: &Work) -> Self {
        let by = document::column_of_groups(&work.text);
        let campaign = by.as_ref().and_then(|_| work.campaign(Loader::new()).ok());
        let groups: Vec<_> = campaign.iter().flat_map(Campaign::group_names).map(str::to_owned).collect();
        // What is wrong with the hero is so in any group. The rows of each are left to its answer.
        let first_group = by.as_ref().zip(groups.first()).map(|(by, name)| work.of_group(by, name));
        let (mistakes, steps) = match first_group.as_ref().unwrap_or(work).proofread() {
            Ok(proofread) => (proofread.mistakes, proofread.steps),
            Err(_) if by.is_some() => (Vec::new(), Vec::new()),
            Err(error) => (vec![error], Vec::new()),
        };
        Self {
            mistakes: mistakes.into_iter().map(|error| Remark::of_error(error, Some(work))).collect(),
            readings: if work.tables.is_empty() { Vec::new() } else { work.readings().unwrap_or_default() },
            steps: (!steps.is_empty() && by.is_none()).then(|| steps.iter().map(|row| fields_of_row(row)).collect()),
            groups,
        }
    }
}
