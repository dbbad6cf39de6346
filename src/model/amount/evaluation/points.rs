//! Arithmetic on plain lists of exact numbers with their probabilities: slow, but it can express anything.

use std::cmp::Ordering;

use crate::math::{Chance, Rational};
use crate::model::amount::expr::Comparison;

/// A value that can come up, and its probability.
#[derive(Clone, Debug)]
pub struct Possibility {
    pub value: Rational,
    pub weight: f64,
}

impl Possibility {
    /// The same probability for another value.
    pub fn map(self, change: impl FnOnce(&Rational) -> Rational) -> Self {
        Self { value: change(&self.value), weight: self.weight }
    }
}

/// Ascending, with each value once.
pub fn sorted(mut points: Vec<Possibility>) -> Vec<Possibility> {
    points.sort_by(|left, right| left.value.cmp(&right.value));
    points.dedup_by(|later, earlier| {
        let is_repeat = later.value == earlier.value;
        if is_repeat {
            earlier.weight += later.weight;
        }
        is_repeat
    });
    points
}

/// Walks up a sorted list, and totals the weight that it has passed.
struct WeightCursor<'a> {
    points: &'a [Possibility],
    passed: usize,
    weight_passed: f64,
}

impl<'a> WeightCursor<'a> {
    fn new(points: &'a [Possibility]) -> Self {
        Self { points, passed: 0, weight_passed: 0.0 }
    }

    fn pass_while(&mut self, passes: impl Fn(&Rational) -> bool) {
        while let Some(point) = self.points.get(self.passed)
            && passes(&point.value)
        {
            self.passed += 1;
            self.weight_passed += point.weight;
        }
    }
}

/// The greater of two independent rolls, each of them sorted.
pub fn max(left: &[Possibility], right: &[Possibility]) -> Vec<Possibility> {
    let mut greater = Vec::new();
    // A tie must be counted once, so it goes to the left side.
    push_winners(left, right, |value, rival| value >= rival, &mut greater);
    push_winners(right, left, |value, rival| value > rival, &mut greater);
    greater
}

/// Adds each of `points` that can beat a rival, with the probability that it comes up and does.
fn push_winners(
    points: &[Possibility],
    rivals: &[Possibility],
    beats: impl Fn(&Rational, &Rational) -> bool,
    winners: &mut Vec<Possibility>,
) {
    let mut beaten = WeightCursor::new(rivals);
    for point in points {
        beaten.pass_while(|rival| beats(&point.value, rival));
        if beaten.passed > 0 {
            winners.push(Possibility { value: point.value.clone(), weight: point.weight * beaten.weight_passed });
        }
    }
}

/// Whether `comparison` holds, as a certainty, when its left side is in this `order` to its right side.
pub fn verdict(comparison: Comparison, order: Ordering) -> Chance {
    if comparison.holds(order) { Chance::ALWAYS } else { Chance::NEVER }
}

/// The chance that `comparison` holds between two independent rolls, each of them sorted.
pub fn compare(left: &[Possibility], comparison: Comparison, right: &[Possibility]) -> Chance {
    // Summed from the top, since a difference from the total would lose a tiny weight.
    let mut weight_from = vec![0.0; right.len() + 1];
    for index in (0..right.len()).rev() {
        weight_from[index] = weight_from[index + 1] + right[index].weight;
    }
    let mut cases = Vec::new();
    let mut below = WeightCursor::new(right);
    for point in left {
        below.pass_while(|value| *value < point.value);
        if below.passed > 0 {
            cases.push((verdict(comparison, Ordering::Greater), point.weight * below.weight_passed));
        }
        let mut first_above = below.passed;
        if let Some(equal) = right.get(below.passed)
            && equal.value == point.value
        {
            cases.push((verdict(comparison, Ordering::Equal), point.weight * equal.weight));
            first_above += 1;
        }
        if first_above < right.len() {
            cases.push((verdict(comparison, Ordering::Less), point.weight * weight_from[first_above]));
        }
    }
    Chance::mean(cases)
}
