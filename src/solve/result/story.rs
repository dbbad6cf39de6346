//! What a run with scripts tells beside HP: the moves that were taken, who falls, and the counters at the end.

use super::parts::{Bin, HpSummary};
use crate::model::{Owner, Side};
use crate::rules::program::Program;

/// How often one move is taken in the fights of one step.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveUse {
    pub step: usize,
    pub owner: Owner,
    /// Its index among the owner's moves; `None` for what the owner falls back on.
    pub index: Option<usize>,
    /// The mean over all runs, also those that end before the step.
    pub mean: f64,
}

/// One of the first hero's counters at the end.
#[derive(Clone, Debug, PartialEq)]
pub struct FinalCounter {
    pub name: String,
    /// Over the survivors. `None` if there are none, or if no rule needs the counter and to follow it would take long.
    pub summary: Option<HpSummary>,
}

impl FinalCounter {
    /// Each with what `summary_of` gives for its index. One that may be only the monsters' is left out if it stays 0.
    pub fn all(program: &Program, mut summary_of: impl FnMut(usize) -> Option<HpSummary>) -> Vec<Self> {
        let entry = |(index, name): (usize, &&str)| {
            let summary = summary_of(index);
            let is_a_heros =
                program.counters.is_named_as_a_heros(index) || summary.is_none_or(|summary| summary.mean > 0.0);
            is_a_heros.then(|| Self { name: (*name).to_owned(), summary })
        };
        program.counters.names(Side::Hero).iter().enumerate().filter_map(entry).collect()
    }
}

/// One hero of a party.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeroResult {
    /// The chance that it ever falls.
    pub falls: f64,
    /// Over the runs that survive, with 0 where it has fallen.
    pub hp: Option<HpSummary>,
}

/// The chance that a hero's first fall is in one row, and by a blow or a script of one owner's.
#[derive(Clone, Debug, PartialEq)]
pub struct Fall {
    pub row: usize,
    /// Its index among the heroes.
    pub hero: usize,
    pub by: Owner,
    pub chance: f64,
}

/// An amount of the final state, over the survivors.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measured {
    /// `None` if there are no survivors.
    pub summary: Option<HpSummary>,
    /// The chances add up to that of survival. The values may be negative.
    pub distribution: Vec<Bin>,
}
