//! What has happened in each row of a run, and how often.

use std::collections::BTreeMap;

use super::{Fall, MoveUse, RunResult};
use crate::rules::program::{FighterId, Program, StatBlockId};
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
    /// By row, hero and cause. Each happens at most once in a run, so its mean is a chance, also where runs never end.
    falls: BTreeMap<(usize, FighterId, StatBlockId), f64>,
    first_falls: f64,
}

impl Ledger {
    /// Counts `mark` for runs whose probability is `weight`.
    pub fn add(&mut self, row: usize, mark: Mark, weight: f64) {
        let counts = self.rows.entry(row).or_default();
        match mark {
            Mark::Occurrence => counts.occurrences += weight,
            Mark::Fight => counts.fights += weight,
            Mark::HeroTurns(turns) => counts.hero_turns += weight * turns as f64,
            Mark::Fall { hero, by } => *self.falls.entry((row, hero, by)).or_default() += weight,
            Mark::FirstFall => self.first_falls += weight,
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
        if let Some(party) = &mut result.party {
            party.nobody_falls = as_chance(party.nobody_falls - self.first_falls);
            for (&(row, hero, by), &chance) in &self.falls {
                party.heroes[hero.index()].falls += chance;
                party.falls.push(Fall { row, hero: hero.index(), by: program.stat_block(by).owner, chance });
            }
            party.heroes.iter_mut().filter(|hero| hero.falls > 0.5).for_each(|hero| hero.falls = as_chance(hero.falls));
        }
        for (index, counts) in self.rows.into_iter().filter(|(_, counts)| !counts.is_endless) {
            let Some(row) = result.steps.get_mut(index) else { return };
            let fights = counts.fights + counts.plain_fights;
            row.rounds = (fights > 0.0).then(|| counts.hero_turns / fights);
            row.rounds_are_turns = counts.fights > 0.0;
            row.mean_occurrences = Some(counts.occurrences);
            row.retreats = counts.retreats;
            let (step, moves) = (program.step_in_row(index), Vec::from_iter(program.moves_in_row(index)));
            for (listed, mean) in counts.moves {
                let (owner, index) = moves[listed as usize];
                result.moves.push(MoveUse { step: step.index, owner, index, mean });
            }
        }
    }
}

/// Without the rounding errors by which a total of chances misses 0 or 1.
fn as_chance(total: f64) -> f64 {
    /// More than those errors, and than the exact method drops; and less than one run of the largest sample.
    const NOISE: f64 = 1e-11;
    if !(NOISE..=1.0 - NOISE).contains(&total) { total.round().abs() } else { total }
}
