//! Runs that are played apart from their sample, such as on another machine.
//!
//! A sample that is given [`Stretch`]es goes through its rounds as always, and takes the tally of a stretch wherever it
//! would have come to the same one. It plays all other runs itself, so neither a figure nor an error depends on them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use super::{GROWTH, Sampled, USUAL_PATIENCE};
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::rules::program::Program;
use crate::solve::result::Detail;

/// Consecutive runs within one round of a sample, played with the usual patience.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stretch {
    pub(super) runs: Range<u64>,
    pub(super) tally: Tally,
}

impl Stretch {
    /// The stretches that make up `runs`, ascending. They end before one in which a run meets an error, since only the
    /// whole sample can tell whether that error is its first.
    pub fn play(
        program: &Program,
        detail: Detail,
        seed: u64,
        runs: Range<u64>,
        control: &Control,
    ) -> Result<Vec<Self>> {
        let mut stretches = Vec::new();
        let mut start = runs.start;
        while start < runs.end {
            let end = end_of_round(start).min(runs.end);
            let mut sample = Sampled { first_run: start, ..Sampled::new(program, detail, seed, control) };
            // The first run tells how many a core should take at a time.
            match [start + 1, end].into_iter().try_for_each(|end| sample.play_on_all_cores(end, runs.end)) {
                Ok(()) => stretches.push(Self { runs: start..end, tally: sample.tally }),
                Err(stop) if stop.kind() == ErrorKind::Stopped => return Err(stop),
                Err(_) => break,
            }
            start = end;
        }
        Ok(stretches)
    }

    /// Whether its runs go just the same with this `patience`, which is at least the usual one.
    pub(super) fn holds_with(&self, patience: u64) -> bool {
        patience == USUAL_PATIENCE || self.tally.most_tasks < USUAL_PATIENCE
    }
}

/// That of the round which has the run with this `number`.
fn end_of_round(number: u64) -> u64 {
    number.checked_ilog(GROWTH).map_or(1, |round| GROWTH.pow(round + 1))
}
