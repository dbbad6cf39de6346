//! A route without chance, folded into its visits of floors.

use std::ops::Range;

use super::words;
use crate::model::Scenario;
use crate::solve::result::{RunResult, StepResult};

/// A longer route is not told step by step, even so.
const MAX_ROWS: usize = 10_000;

/// Steps in a row on one floor.
pub struct Visit {
    /// Such as `2F`.
    pub floor: String,
    rows: Range<usize>,
    /// Their names without the floor, each once for a run of repeats.
    pub steps: Vec<String>,
    pub lost: i64,
    pub hp_after: Option<i64>,
}

impl Visit {
    /// Those of `run`, if its steps have floors. A step without one counts to the visit in which it is taken.
    pub fn all(scenario: &Scenario, run: &RunResult) -> Option<Vec<Self>> {
        let floor_of = |row: &StepResult| scenario.floor_of(row.step);
        let mut floor = run.steps.iter().find_map(floor_of).filter(|_| run.steps.len() <= MAX_ROWS)?;
        let mut visits = Vec::new();
        let mut start = 0;
        for (index, row) in run.steps.iter().enumerate() {
            if let Some(next) = floor_of(row).filter(|&next| next != floor) {
                visits.push(Self::new(floor, start..index, scenario, run));
                floor = next;
                start = index;
            }
        }
        visits.push(Self::new(floor, start..run.steps.len(), scenario, run));
        Some(visits)
    }

    fn new(floor: &str, rows: Range<usize>, scenario: &Scenario, run: &RunResult) -> Self {
        let results = &run.steps[rows.clone()];
        let name = |repeats: &[StepResult]| {
            let name = words::step(scenario, repeats[0].step).replacen(&format!("{floor} "), "", 1);
            match repeats.iter().map(|row| row.reached).sum() {
                0 | 1 => name,
                times => format!("{name} ×{times}"),
            }
        };
        Self {
            floor: floor.to_owned(),
            rows,
            steps: results.chunk_by(|row, next| row.step == next.step).map(name).collect(),
            lost: results.iter().filter_map(|row| row.lost).fold(0, i64::saturating_add),
            hp_after: results.last().and_then(|row| row.hp).map(|hp| hp.median),
        }
    }

    /// Those of its rows, from 1: `12–19`.
    pub fn numbers(&self) -> String {
        words::range(self.rows.start as i64 + 1, self.rows.end as i64)
    }
}
