//! A first look for where each goal is crossed, which leaves the searches little to do.
//!
//! A search on its own climbs from the lowest value and bisects, in some 35 runs for a large stat.
//! Survival is smooth in most stats, so secants from the present value find all three goals in
//! about as many. They prove nothing: the searches still do that, over what range is left.

use std::cell::Cell;

use super::curve::{Curve, CurvePoint};
use super::goal::SurvivalGoal;
use super::points::add_points_in_rounds;
use super::sensitivity::Sensitivity;
use crate::control::Control;
use crate::limits;
use crate::model::Scenario;

/// A curve that needs more points than this is not smooth, and is better left to the searches.
const MAX_POINTS: usize = 48;
/// A goal that is not met by this many times the present value may be out of reach, which only a search can tell.
const MAX_MULTIPLE: i64 = 8;
/// A lower present value counts as this, so that a stat of 0 is also followed upwards.
const MIN_BASE: i64 = 5;
/// A step outwards is a quarter of the value, and at least this, so that a small stat does not creep.
const MIN_STEP: i64 = 3;
/// One round in this many halves the bracket, since secants crawl where the curve is a staircase.
const HALVING_PERIOD: usize = 4;

/// Adds points to the curve of each searched key until two neighbouring values lie on either side of each goal. Says
/// whether `work` has been enough for that.
pub(super) fn bracket_goals(
    scenario: &Scenario,
    sensitivities: &mut [Sensitivity],
    goals: &[SurvivalGoal],
    work: u64,
    control: &Control,
) -> bool {
    let has_enough = Cell::new(true);
    add_points_in_rounds(scenario, sensitivities, control, |sensitivity, round| {
        let values = next_values(sensitivity, goals, round.number);
        has_enough.set(has_enough.get() && (values.is_empty() || round.work_so_far < work));
        if has_enough.get() { values } else { Vec::new() }
    });
    has_enough.get()
}

fn next_values(sensitivity: &Sensitivity, goals: &[SurvivalGoal], round: usize) -> Vec<i64> {
    let can_have_least_value = sensitivity.is_searched() && sensitivity.roll.is_none();
    if !can_have_least_value || sensitivity.curve.points().len() >= MAX_POINTS {
        return Vec::new();
    }
    goals.iter().filter_map(|&goal| next_value(sensitivity, goal, round)).collect()
}

/// `None` if the goal is bracketed as tightly as it can be, or is not worth following further.
fn next_value(sensitivity: &Sensitivity, goal: SurvivalGoal, round: usize) -> Option<i64> {
    let points = sensitivity.curve.points();
    let failing_count = points.iter().take_while(|point| point.meets(goal) == Some(false)).count();
    let Some(first_not_failing) = points.get(failing_count) else { return step_up(sensitivity) };
    if !first_not_failing.has_answer() {
        return None;
    }
    if failing_count == 0 {
        return step_down(sensitivity);
    }

    let failing = points[failing_count - 1].value;
    let meeting = first_not_failing.value;
    if meeting - failing <= 1 {
        return None;
    }
    let is_halving_round = (round + 1).is_multiple_of(HALVING_PERIOD);
    let guess = match secant_root(&sensitivity.curve, goal) {
        Some(root) if !is_halving_round && (failing..=meeting).contains(&root) => root,
        _ => failing.midpoint(meeting),
    };
    Some(guess.clamp(failing + 1, meeting - 1))
}

/// A value above all the points, unless that is too far from the present one.
fn step_up(sensitivity: &Sensitivity) -> Option<i64> {
    let highest = sensitivity.curve.highest_value();
    let next = highest + step_from(highest);
    let farthest = (MAX_MULTIPLE * sensitivity.present_value.max(MIN_BASE)).min(limits::AMOUNT);
    (next <= farthest).then_some(next)
}

/// A value below all the points, unless there is none to try.
fn step_down(sensitivity: &Sensitivity) -> Option<i64> {
    let lowest = sensitivity.curve.lowest_value();
    let next = (lowest - step_from(lowest)).max(sensitivity.lowest_to_try());
    (next < lowest).then_some(next)
}

fn step_from(value: i64) -> i64 {
    (value / 4).max(MIN_STEP)
}

/// How far a point is from a goal, in log odds. On that scale an S-shaped curve of survival is nearly straight.
struct Residual {
    value: i64,
    log_odds: f64,
}

impl Residual {
    /// `None` if the point has no answer, or is certain to survive or to fail.
    fn of(point: &CurvePoint, goal: SurvivalGoal) -> Option<Self> {
        let run = point.run()?;
        let log_odds = (run.survival / (run.death + run.stuck)).ln() - goal.log_odds();
        log_odds.is_finite().then_some(Self { value: point.value, log_odds })
    }
}

/// Where the line through the two points that come nearest to `goal` reaches it.
fn secant_root(curve: &Curve, goal: SurvivalGoal) -> Option<i64> {
    let mut residuals: Vec<_> = curve.points().iter().filter_map(|point| Residual::of(point, goal)).collect();
    residuals.sort_by(|a, b| a.log_odds.abs().total_cmp(&b.log_odds.abs()));
    let [nearest, second, ..] = &residuals[..] else { return None };
    let offset = (second.value - nearest.value) as f64 * nearest.log_odds / (nearest.log_odds - second.log_odds);
    if !offset.is_finite() {
        return None;
    }
    Some(nearest.value.saturating_add(offset.ceil() as i64))
}
