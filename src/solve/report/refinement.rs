//! Chooses the values at which the curves have points, from coarse to fine while time lasts.
//!
//! First come the ends of a curve and the values that the searches have singled out. Each later round
//! halves the widest gaps, and every gap in which a goal is crossed.
//!
//! A stat's curve covers its present and least values, and a quarter to a half more on each side. Where runs are quick,
//! a range of up to 200 gets a run for every value, and a wider one 100 to 400. Otherwise a curve has at least 13.

use std::ops::RangeInclusive;

use super::curve::{Curve, CurvePoint};
use super::goal::SurvivalGoal;
use super::points::add_points_in_rounds;
use super::sensitivity::{LeastValue, Sensitivity};
use crate::control::Control;
use crate::limits;
use crate::model::{Key, Scenario};

/// A finished curve has no gap wider than its range over this, which is a few pixels of a chart.
const RESOLUTION: i64 = 100;
/// It is finished with gaps up to its range over this, once the work for it is spent.
const LEAST_RESOLUTION: i64 = 12;
/// Samples are so large that the work is spent at about so many points.
const POINTS_OF_A_SAMPLED_CURVE: u64 = 36;
/// Past this many points, crossings are narrowed no further. A jagged curve may have any number of them.
const MAX_POINTS: usize = 400;
/// The least range on each side of the present and least values, so that a small stat has a curve to show.
const MIN_MARGIN: i64 = 5;
/// A search may find many stretches that fail above its least value. This many get a point of their own.
const MAX_FAILING_STRETCHES: usize = 8;

/// Draws each curve over its range, as finely as about `work` allows, and uses
/// the points to improve least values that are not proved.
pub(super) fn refine_curves(
    scenario: &Scenario,
    sensitivities: &mut [Sensitivity],
    goals: &[SurvivalGoal],
    work: u64,
    control: &Control,
) {
    // The ranges follow from the least values, so those stay as they are until the curves are drawn.
    for sensitivity in sensitivities.iter_mut() {
        sensitivity.improve_unproved_values();
        let range = range_of(sensitivity);
        sensitivity.curve.trim_to(&range);
    }
    let curves = sensitivities.iter().filter(|sensitivity| sensitivity.is_read).count().max(1) as u64;
    let control = &control.clone().sampling_within(work / (curves * POINTS_OF_A_SAMPLED_CURVE));
    add_points_in_rounds(scenario, sensitivities, control, |sensitivity, round| {
        let values = next_values(sensitivity, goals);
        // The other curves ask for about as many.
        let work_after = round.work_so_far.saturating_add(round.work_per_point * curves * values.len() as u64);
        if work_after <= work || !has_a_shape(sensitivity) { values } else { Vec::new() }
    });
    for sensitivity in sensitivities {
        sensitivity.improve_unproved_values();
    }
}

/// The values that a finished curve covers: the present one and the least ones, with a margin on each side.
fn range_of(sensitivity: &Sensitivity) -> RangeInclusive<i64> {
    let mut lowest = sensitivity.present_on_curve();
    let mut highest = lowest;
    for value in sensitivity.least_values.iter().filter_map(LeastValue::value) {
        lowest = lowest.min(value);
        highest = highest.max(value);
    }
    let margins = Margins::of(sensitivity, lowest, highest);
    let start = (lowest - margins.below.max(MIN_MARGIN)).max(sensitivity.lowest_to_try().min(lowest));
    let end = (highest + margins.above.max(MIN_MARGIN)).min(limits::AMOUNT);
    start..=end
}

/// How far a curve reaches beyond the `lowest` and `highest` values that it must show.
struct Margins {
    below: i64,
    above: i64,
}

impl Margins {
    /// The odds turn within a narrow band of HP, and more slowly with attack and defense. Nothing is known of
    /// a var, so its curve runs from 0 to twice its value.
    fn of(sensitivity: &Sensitivity, lowest: i64, highest: i64) -> Self {
        let even = |margin| Self { below: margin, above: margin };
        if sensitivity.roll.is_some() {
            return even(sensitivity.present_value / 2);
        }
        match sensitivity.parameter.hero_key() {
            Some((_, Key::MaxHp | Key::StartHp)) => Self { below: lowest / 3, above: highest / 4 },
            Some(_) => even(highest / 2),
            None => even(highest.abs()),
        }
    }
}

/// Whether the curve has both its ends, and no gap that would hide how it goes.
fn has_a_shape(sensitivity: &Sensitivity) -> bool {
    let (curve, range) = (&sensitivity.curve, range_of(sensitivity));
    let widest = (range.end() - range.start()) / LEAST_RESOLUTION + 1;
    range == (curve.lowest_value()..=curve.highest_value())
        && curve.neighbours().all(|(lower, higher)| higher.value - lower.value <= widest)
}

fn next_values(sensitivity: &Sensitivity, goals: &[SurvivalGoal]) -> Vec<i64> {
    let range = range_of(sensitivity);
    let mut values = vec![*range.start(), *range.end()];
    values.extend(singled_out_by_searches(sensitivity));
    values.retain(|&value| range.contains(&value) && sensitivity.curve.point_at(value).is_none());
    if values.is_empty() { middles_of_gaps(&sensitivity.curve, &range, goals) } else { values }
}

/// Each least value, the one below it, and the start of each stretch above it that fails again.
fn singled_out_by_searches(sensitivity: &Sensitivity) -> Vec<i64> {
    let mut values = Vec::new();
    for least in &sensitivity.least_values {
        let Ok(found) = &least.result else { continue };
        if let Some(value) = found.value() {
            values.extend([value - 1, value]);
        }
        let failing_stretches = found.fails_above().iter().take(MAX_FAILING_STRETCHES);
        values.extend(failing_stretches.map(|stretch| *stretch.start()));
    }
    values
}

/// The middle of each gap that is among the widest, or that hides a crossing.
fn middles_of_gaps(curve: &Curve, range: &RangeInclusive<i64>, goals: &[SurvivalGoal]) -> Vec<i64> {
    let widest = curve.neighbours().map(|(lower, higher)| higher.value - lower.value).max().unwrap_or(0);
    let finished_width = (range.end() - range.start()) / RESOLUTION;
    let tolerated_width = finished_width.max(widest / 2);
    let narrows_crossings = curve.points().len() < MAX_POINTS;

    let mut middles = Vec::new();
    for (lower, higher) in curve.neighbours() {
        let width = higher.value - lower.value;
        if width <= 1 {
            continue;
        }
        if width > tolerated_width || (narrows_crossings && differ_on_a_goal(lower, higher, goals)) {
            middles.push(lower.value.midpoint(higher.value));
        }
    }
    middles
}

fn differ_on_a_goal(lower: &CurvePoint, higher: &CurvePoint, goals: &[SurvivalGoal]) -> bool {
    goals.iter().any(|&goal| lower.meets(goal) != higher.meets(goal))
}
