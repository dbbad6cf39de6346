//! Which steps of a scenario a run takes.

use std::ops::Range;

use crate::model::Scenario;

/// Which steps to take.
///
/// An order is a list of *rows*, as in a table of results. Each row is a step that happens once or
/// several times, and the same step may stand in several rows.
#[derive(Clone, Copy, Debug)]
pub enum Order<'a> {
    /// Every step with its repeats, as the scenario lists them, up to its goal.
    Listed,
    /// One step, with its repeats.
    Only(usize),
    /// One occurrence of every step of a route, for a search to take in any order.
    EachOnce,
    /// One occurrence of each of these steps of a route.
    Given(&'a [usize]),
}

impl Order<'_> {
    pub fn rows(self, scenario: &Scenario) -> Range<usize> {
        match self {
            Self::Listed => scenario.listed_steps(),
            Self::Only(_) => 0..1,
            Self::EachOnce => 0..scenario.steps().len(),
            Self::Given(steps) => 0..steps.len(),
        }
    }

    /// The index in the scenario of the step in `row`.
    #[inline]
    pub fn step(self, row: usize) -> usize {
        match self {
            Self::Listed | Self::EachOnce => row,
            Self::Only(step) => step,
            Self::Given(steps) => steps[row],
        }
    }

    /// How often the step in `row` happens there.
    #[inline]
    pub fn repeats(self, row: usize, scenario: &Scenario) -> u64 {
        match self {
            Self::Listed | Self::Only(_) => scenario.steps()[self.step(row)].occurrences(),
            Self::EachOnce | Self::Given(_) => 1,
        }
    }

    /// The repeats of all rows together.
    pub fn occurrences(self, scenario: &Scenario) -> u64 {
        match self {
            Self::Listed if scenario.goal().is_none() => scenario.occurrences(),
            _ => self.rows(scenario).map(|row| self.repeats(row, scenario)).sum(),
        }
    }
}
