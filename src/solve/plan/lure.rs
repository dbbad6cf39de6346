//! What draws the beam to gains where the table of their order is too large to fill.
//!
//! By the plain bound, a gain is worth nothing until a later step turns out cheaper, and its guard
//! only costs. So the ranking, never the bound, credits gains and the steps that lead to them.

use super::board::{Board, Kind};
use super::bound::Bounds;

/// The share of a step's lure that goes to the steps before it.
const PASSED_ON: f64 = 0.6;

/// By kind, in HP: a typical gain is worth somewhat more than the damage of a typical step.
pub fn lures(board: &Board, bounds: &Bounds) -> Vec<i64> {
    let mut lures = vec![0.0; board.kinds.len()];
    for gain in [|kind: &Kind| kind.gains.attack, |kind: &Kind| kind.gains.defense] {
        let typical = mean_above_zero(board.kinds.iter().map(gain));
        lures.iter_mut().zip(&board.kinds).for_each(|(lure, kind)| *lure += gain(kind) as f64 / typical);
    }
    for (index, kind) in board.kinds.iter().enumerate().rev() {
        let share = lures[index] * PASSED_ON / kind.needs.len() as f64;
        kind.needs.iter().for_each(|&needed| lures[needed] += share / board.kinds[needed].copies as f64);
    }
    let damage = mean_above_zero(bounds.hopes.iter().map(|hope| hope.least_damage));
    lures.into_iter().map(|lure| (lure * 1.5 * damage.max(8.0)) as i64).collect()
}

fn mean_above_zero(values: impl Iterator<Item = i64>) -> f64 {
    let (count, sum) =
        values.filter(|&value| value > 0).fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value as f64));
    if count > 0.0 { sum / count } else { 1.0 }
}
