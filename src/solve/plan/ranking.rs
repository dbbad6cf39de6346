//! Which partial orders a pass keeps when it cannot keep all.
//!
//! A ranking only decides how soon a good order is found. No proof depends on it, so its constants
//! are rules of thumb.

use super::bound::RouteBounds;
use super::groups::{StepGroup, StepGroups};

/// The share of a step's bonus that also goes to its prerequisites.
const SHARE_FOR_PREREQUISITES: f64 = 0.6;
/// A typical gain is worth the damage of so many typical steps.
const STEPS_PER_GAIN: f64 = 1.5;
/// The least that counts as typical damage, since the best cases of a route may all be near 0.
const LEAST_TYPICAL_DAMAGE: f64 = 8.0;

/// How promising a partial order is. Higher is better, and each field breaks the ties of the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// What the pass's [`Ranking`] makes of it.
    pub score: i64,
    /// How much of the unavoidable damage it has already taken.
    pub damage_behind: i64,
    pub hp: i64,
}

/// How a pass scores partial orders. Each suits other routes, so the passes take turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ranking {
    /// By their bound.
    Bound,
    /// By their bound before it is cut to the cap, which tells orders apart when there is healing to spare.
    UncappedBound,
    /// The same, plus the [`ranking_bonuses`] of the steps that are done.
    UncappedBoundWithBonuses,
}

/// By group, in HP: what draws the search to gains where the table of their order is too large to fill.
///
/// By the plain bound, a gain is worth nothing until a later step turns out cheaper, and its guard
/// only costs. So a bonus credits gains and the steps that lead to them.
pub fn ranking_bonuses(groups: &StepGroups, bounds: &RouteBounds) -> Vec<i64> {
    let groups = &groups.list;
    let mut typical_gains = sizes_of_gains(groups);
    for (index, group) in groups.iter().enumerate().rev() {
        let share = typical_gains[index] * SHARE_FOR_PREREQUISITES / group.prerequisites.len() as f64;
        for &needed in &group.prerequisites {
            typical_gains[needed] += share / groups[needed].copies as f64;
        }
    }
    let least_damages = bounds.best_cases.iter().map(|best_case| best_case.least_damage);
    let typical_damage = mean_above_zero(least_damages).max(LEAST_TYPICAL_DAMAGE);
    typical_gains.into_iter().map(|gains| (gains * STEPS_PER_GAIN * typical_damage) as i64).collect()
}

/// By group, its gains of attack and defense, each in units of a typical gain of that stat.
fn sizes_of_gains(groups: &[StepGroup]) -> Vec<f64> {
    let typical_attack = mean_above_zero(groups.iter().map(|group| group.gains.attack));
    let typical_defense = mean_above_zero(groups.iter().map(|group| group.gains.defense));
    let size =
        |group: &StepGroup| group.gains.attack as f64 / typical_attack + group.gains.defense as f64 / typical_defense;
    groups.iter().map(size).collect()
}

/// The mean of the values that are above 0, or 1 if there are none.
fn mean_above_zero(values: impl Iterator<Item = i64>) -> f64 {
    let mut count = 0.0;
    let mut sum = 0.0;
    for value in values.filter(|&value| value > 0) {
        count += 1.0;
        sum += value as f64;
    }
    if count > 0.0 { sum / count } else { 1.0 }
}
