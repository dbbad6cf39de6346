//! A run for every low value of a stat, in a scenario with scripts.
//!
//! More may hurt there, so a least value is proved only by trying all below it. Each search would do that on its
//! own. One run answers for all three goals, and is a point of the curve too.

use super::goal::SurvivalGoal;
use super::points::add_points_in_rounds;
use super::sensitivity::Sensitivity;
use crate::control::Control;
use crate::model::Scenario;

/// Values from the lowest up that get a run. A curve with more would make the page large, so the searches go on from there.
const MAX_VALUES: usize = 400;
/// Values of one stat in a round: enough for the cores, and few enough that the stats take turns.
const VALUES_PER_ROUND: usize = 8;

/// Runs each searched key at every value up to the highest at which a goal is first seen to be met, or until that has
/// taken `work`.
pub(super) fn try_lower_values(
    scenario: &Scenario,
    sensitivities: &mut [Sensitivity],
    goals: &[SurvivalGoal],
    work: u64,
    control: &Control,
) {
    add_points_in_rounds(scenario, sensitivities, control, |sensitivity, round| {
        if round.work_so_far < work { next_values(sensitivity, goals) } else { Vec::new() }
    });
}

fn next_values(sensitivity: &Sensitivity, goals: &[SurvivalGoal]) -> Vec<i64> {
    if !sensitivity.is_searched() || sensitivity.roll.is_some() {
        return Vec::new();
    }
    let Some(end) = goals.iter().filter_map(|&goal| sensitivity.lowest_seen_to_meet(goal)).max() else {
        return Vec::new();
    };
    let values = (sensitivity.lowest_to_try()..end).take(MAX_VALUES);
    values.filter(|&value| sensitivity.curve.point_at(value).is_none()).take(VALUES_PER_ROUND).collect()
}
