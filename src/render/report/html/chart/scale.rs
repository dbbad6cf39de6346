//! Turns whole numbers into positions along a side of a plot, and chooses round ones to label.

use super::geometry::{BOTTOM, LEFT, LabelExtent, RIGHT, label_width};
use crate::model::clock;

/// The most grid lines that a plot of 170 pixels has room to label.
const MAX_Y_TICKS: i64 = 6;
/// More would be clutter, however short their labels.
const MAX_X_TICKS: i64 = 9;
/// The least room between two labels of the x axis, in percent: about a character.
const TICK_GAP: f64 = 3.0;
/// A centred label of this many bytes fits in the margin beside the plot.
const MAX_OVERHANGING_LENGTH: usize = 4;
/// Shorter numbers are as easy to read in full.
const LEAST_ABBREVIATED: i64 = 10_000;

const SECOND: i64 = 1000;
const MINUTE: i64 = 60 * SECOND;

/// The whole numbers from `low` to `high` along one side of a plot.
///
/// On a scale from 0 to 200, the value 50 is at `x` = 25 from the left, or at `y` = 75 from the top.
#[derive(Clone, Copy)]
pub struct Scale {
    low: i64,
    high: i64,
    /// How far the plot reaches beyond each of those.
    margin: f64,
}

/// A labelled place on an axis.
pub struct Tick {
    pub(super) position: f64,
    pub(super) text: String,
}

impl Scale {
    pub fn new(low: i64, high: i64) -> Self {
        Self { low, high: high.max(low + 1), margin: 0.0 }
    }

    /// Each number is the middle of a cell, and the cells fill the side.
    pub fn of_cells(low: i64, high: i64) -> Self {
        Self { low, high, margin: 0.5 }
    }

    /// How much of the side one whole number takes.
    pub fn cell_size(self) -> f64 {
        100.0 / self.span()
    }

    fn span(self) -> f64 {
        (self.high - self.low) as f64 + 2.0 * self.margin
    }

    /// From 0 to a round number that is at least `highest`, so that the top of the plot is a grid line.
    pub fn from_zero_to(highest: i64) -> Self {
        let reaches_highest = |step: &i64| step.saturating_mul(MAX_Y_TICKS - 1) >= highest;
        let step = round_steps().find(reaches_highest).unwrap_or(1);
        Self::new(0, (highest + step - 1) / step * step)
    }

    /// Of two scales that start alike.
    pub fn longer_of(self, other: Self) -> Self {
        if self.high >= other.high { self } else { other }
    }

    pub fn x(self, value: i64) -> f64 {
        100.0 * ((value - self.low) as f64 + self.margin) / self.span()
    }

    pub fn y(self, value: f64) -> f64 {
        BOTTOM - 100.0 * (value - self.low as f64 + self.margin) / self.span()
    }

    pub fn y_ticks(self, label: impl Fn(i64) -> String) -> Vec<Tick> {
        let values = round_steps().find_map(|step| self.multiples(step, MAX_Y_TICKS)).unwrap_or_default();
        values.into_iter().map(|value| Tick { position: self.y(value as f64), text: label(value) }).collect()
    }

    pub fn x_ticks(self, label: impl Fn(i64) -> String) -> Vec<Tick> {
        self.x_ticks_with_room(round_steps(), label)
    }

    /// Ticks for an x axis of milliseconds, labelled as minutes and seconds.
    pub fn clock_ticks(self) -> Vec<Tick> {
        let seconds = [1, 2, 5, 10, 15, 30].map(|seconds| seconds * SECOND);
        let minutes = round_steps().map_while(|minutes| minutes.checked_mul(MINUTE));
        self.x_ticks_with_room(seconds.into_iter().chain(minutes), clock)
    }

    /// Ticks at the first of `steps` that leaves room for their labels. Failing that, one for the low end.
    fn x_ticks_with_room(self, steps: impl Iterator<Item = i64>, label: impl Fn(i64) -> String) -> Vec<Tick> {
        for step in steps {
            let Some(values) = self.multiples(step, MAX_X_TICKS) else { continue };
            if values.is_empty() {
                break;
            }
            let tick = |value| Tick { position: self.x(value), text: label(value) };
            let ticks: Vec<_> = values.into_iter().map(tick).collect();
            if ticks.windows(2).all(|pair| pair[0].extent().right + TICK_GAP < pair[1].extent().left) {
                return ticks;
            }
        }
        vec![Tick { position: LEFT, text: label(self.low) }]
    }

    /// The multiples of `step` on the scale, unless there are more than `max_count`.
    fn multiples(self, step: i64, max_count: i64) -> Option<Vec<i64>> {
        let first = num_integer::div_ceil(self.low, step);
        let last = num_integer::div_floor(self.high, step);
        if last - first >= max_count {
            return None;
        }
        Some((first..=last).map(|index| index * step).collect())
    }
}

impl Tick {
    pub fn new(position: f64, text: String) -> Self {
        Self { position, text }
    }

    /// Whether its label would leave the chart if centred, and so is [slid](LabelExtent::slid).
    pub(super) fn is_slid(&self) -> bool {
        let half = label_width(&self.text) / 2.0;
        let fits_centred = (LEFT + half..RIGHT - half).contains(&self.position);
        self.text.len() > MAX_OVERHANGING_LENGTH && !fits_centred
    }

    fn extent(&self) -> LabelExtent {
        if self.is_slid() {
            LabelExtent::slid(self.position, &self.text)
        } else {
            LabelExtent::centred(self.position, &self.text)
        }
    }
}

/// 1, 2, 5, 10, 20, 50 and so on, as far as an `i64` goes.
fn round_steps() -> impl Iterator<Item = i64> {
    (0..=i64::MAX.ilog10()).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)))
}

/// The label of a tick: `250k` or `1.5M` where two decimals say it exactly, and otherwise all its digits.
pub fn number_label(value: i64) -> String {
    for (power, suffix) in [(15, "e15"), (12, "T"), (9, "B"), (6, "M"), (3, "k")] {
        let unit = 10i64.pow(power);
        if value.abs() < unit.max(LEAST_ABBREVIATED) {
            continue;
        }
        let hundredth = unit / 100;
        if value % hundredth != 0 {
            break;
        }
        return format!("{}{suffix}", (value / hundredth) as f64 / 100.0);
    }
    value.to_string()
}

pub fn percent_label(percent: i64) -> String {
    format!("{percent}%")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Vec<Tick>) -> Vec<String> {
        ticks.into_iter().map(|tick| tick.text).collect()
    }

    #[test]
    fn ticks_are_round_and_exact_at_any_size() {
        const MOST: i64 = crate::limits::AMOUNT;
        assert_eq!(labels(Scale::from_zero_to(120).y_ticks(number_label)), ["0", "50", "100", "150"]);
        assert_eq!(labels(Scale::from_zero_to(MOST).y_ticks(number_label))[5], "1000e15");
        assert_eq!(labels(Scale::new(-7, 12).x_ticks(number_label)), ["-5", "0", "5", "10"]);
        assert_eq!(labels(Scale::new(MOST - 9, MOST - 1).x_ticks(number_label)), ["999999999999999995"]);
        assert_eq!(labels(Scale::new(0, 100_000).clock_ticks()), ["0:00", "0:30", "1:00", "1:30"]);
    }
}
