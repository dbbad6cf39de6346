//! What has happened in each row of a run, and how often.

use std::collections::BTreeMap;

use super::{MoveUse, RunResult};
use crate::rules::program::Program;
use crate::rules::referee::Mark;

/// Mean counts over all runs.
#[derive(Default)]
struct MeanCounts {
    occurrences: f64,
    fights: f64,
    plain_fights: f64,
    hero_turns: f64,
    retreats: f64,
    /// By the index among the step's moves.
    moves: BTreeMap<u32, f64>,
    /// Whether some runs never leave the row, so that no count of it has a mean.
    is_endless: bool,
}

#[derive(Default)]
pub struct Ledger {
    rows: BTreeMap<usize, MeanCounts>,
}

impl Ledger {
    /// Counts `mark` for runs whose probability is `weight`.
    pub fn add(&mut self, row: usize, mark: Mark, weight: f64) {
        let counts = self.rows.entry(row).or_default();
        match mark {
            Mark::Occurrence => counts.occurrences += weight,
            Mark::Fight => counts.fights += weight,
            Mark::HeroTurns(turns) => counts.hero_turns += weight * turns as f64,
            Mark::Measured(_) => {}
            Mark::Retreat => counts.retreats += weight,
            Mark::PlainFight => counts.plain_fights += weight,
            Mark::Move(index) => *counts.moves.entry(index).or_default() += weight,
        }
    }

    pub fn note_endless(&mut self, row: usize) {
        self.rows.entry(row).or_default().is_endless = true;
    }

    pub fn write_into(self, result: &mut RunResult, program: &Program) {
        for (index, counts) in self.rows.into_iter().filter(|(_, counts)| !counts.is_endless) {
            let Some(row) = result.steps.get_mut(index) else { return };
            let fights = counts.fights + counts.plain_fights;
            row.rounds = (fights > 0.0).then(|| counts.hero_turns / fights);
            row.rounds_are_turns = counts.fights > 0.0;
            row.mean_occurrences = Some(counts.occurrences);
            row.retreats = counts.retreats;
            let step = program.step_in_row(index);
            for (listed, mean) in counts.moves {
                let (owner, index) = step.moves[listed as usize];
                result.moves.push(MoveUse { step: step.index, owner, index, mean });
            }
        }
    }
}
