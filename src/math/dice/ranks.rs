//! The total of the dice that have certain ranks among equal dice: the highest 50 of 100, say.
//!
//! The faces are gone through in order. At each, some of the dice that are still unplaced turn out to
//! show it, by a binomial distribution, and take the next ranks. So all that has to be remembered is
//! how many dice are placed, and the total of those that count. Nothing is subtracted.
//!
//! A face is measured by its *distance* from the face that comes first.

use std::ops::Range;

use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::distribution::Distribution;
use crate::math::roll_sums::UNDERFLOW;
use crate::math::vector::{WORK_PER_STORE, sums};
use crate::math::workspace::Workspace;

/// `die` lists consecutive faces with their weights, and `ranks` count from the lowest of `count` dice.
pub fn total(die: &[(i64, f64)], count: usize, ranks: Range<usize>, workspace: &mut Workspace) -> Result<Distribution> {
    if ranks.is_empty() {
        return Ok(Distribution::point(0));
    }
    let (lowest_face, _) = die[0];
    let least_total = lowest_face * ranks.len() as i64;
    let mut weights: Vec<f64> = die.iter().map(|&(_, weight)| weight).collect();

    // The work ends with the last rank that counts, so start from the side where that comes sooner.
    let ranks_from_highest = count - ranks.end..count - ranks.start;
    let totals = if ranks.end <= ranks_from_highest.end {
        KeptDice { count, ranks }.total_distances(&weights, workspace)?
    } else {
        weights.reverse();
        let mut totals = KeptDice { count, ranks: ranks_from_highest }.total_distances(&weights, workspace)?;
        totals.reverse();
        totals
    };
    Ok(Distribution::from_ascending_points((least_total..).zip(totals).collect()))
}

/// So many dice, of which those with these ranks count.
struct KeptDice {
    count: usize,
    ranks: Range<usize>,
}

impl KeptDice {
    /// How many of the first `placed` dice count.
    fn counted(&self, placed: usize) -> usize {
        placed.clamp(self.ranks.start, self.ranks.end) - self.ranks.start
    }

    /// The weight of each total of the distances, from 0 up. `weights` are those of the faces.
    fn total_distances(&self, weights: &[f64], workspace: &mut Workspace) -> Result<Vec<f64>> {
        let faces = weights.len();
        workspace.meter.foresee(self.work_of_face(faces / 2).saturating_mul(faces as u64))?;
        let mut weight_from = vec![0.0; faces + 1];
        for distance in (0..faces).rev() {
            weight_from[distance] = weight_from[distance + 1] + weights[distance];
        }

        // The weights of the totals, for each number of dice placed. The last entry stands for any more.
        let finished = self.ranks.end;
        let mut totals = vec![Vec::new(); finished + 1];
        totals[0] = vec![1.0];
        totals[finished] = vec![0.0; self.ranks.len() * (faces - 1) + 1];
        for distance in 0..faces {
            // Downwards, so that no die is placed twice on this face.
            for placed in (0..finished).rev() {
                workspace.meter.charge(self.work_of_state(placed, distance))?;
                let before = std::mem::take(&mut totals[placed]);
                let Some((first_total, before)) = without_negligible_ends(&before) else { continue };
                let mut showing = binomial(self.count - placed, weights[distance], weight_from[distance + 1]);
                showing[finished - placed] = showing[finished - placed..].iter().sum();
                for (now_placed, &chance) in (placed..=finished).zip(&showing) {
                    if chance > 0.0 {
                        let start = first_total + distance * (self.counted(now_placed) - self.counted(placed));
                        let after = &mut totals[now_placed];
                        after.resize(after.len().max(start + before.len()), 0.0);
                        sums::add_scaled(workspace.level, &mut after[start..], before, chance);
                    }
                }
            }
        }
        Ok(totals.swap_remove(finished))
    }

    fn work_of_face(&self, distance: usize) -> u64 {
        (0..self.ranks.end).map(|placed| self.work_of_state(placed, distance)).fold(0, u64::saturating_add)
    }

    fn work_of_state(&self, placed: usize, distance: usize) -> u64 {
        let totals = (self.counted(placed) * distance + 1) as u64;
        let successors = (self.ranks.end - placed + 1) as u64;
        let of_binomial = (self.count - placed) as u64 * WorkMeter::SCALAR;
        successors * (totals * (1 + WORK_PER_STORE) + WorkMeter::SCALAR) + of_binomial
    }
}

/// The stretch of `weights` between its negligible ends, and where it starts. `None` if all is negligible.
fn without_negligible_ends(weights: &[f64]) -> Option<(usize, &[f64])> {
    let first = weights.iter().position(|&weight| weight > UNDERFLOW)?;
    let last = weights.iter().rposition(|&weight| weight > UNDERFLOW)?;
    Some((first, &weights[first..=last]))
}

/// The chance of each number of successes in `trials`, where success and failure are as `yes` to `no`.
fn binomial(trials: usize, yes: f64, no: f64) -> Vec<f64> {
    // Outwards from the likeliest number, so that nothing overflows and only the ends underflow.
    let likeliest = (((trials + 1) as f64 * yes / (yes + no)) as usize).min(trials);
    let mut chances = vec![0.0; trials + 1];
    chances[likeliest] = 1.0;
    for successes in likeliest..trials {
        let next = chances[successes] * (yes / no) * ((trials - successes) as f64 / (successes + 1) as f64);
        if next < UNDERFLOW {
            break;
        }
        chances[successes + 1] = next;
    }
    for successes in (0..likeliest).rev() {
        let next = chances[successes + 1] * (no / yes) * ((successes + 1) as f64 / (trials - successes) as f64);
        if next < UNDERFLOW {
            break;
        }
        chances[successes] = next;
    }
    let total: f64 = chances.iter().sum();
    chances.iter().map(|chance| chance / total).collect()
}
