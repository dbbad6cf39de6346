//! A chart: shapes in an SVG that stretches to any width, under labels in HTML that keep their size.
//!
//! Every position is a percentage of the plot, from its left or its top.

use std::fmt::{self, Write};

use askama::Template;
use unicode_width::UnicodeWidthStr;

use crate::model::clock;

/// The width of a plot on a small phone, and that of a character of a label, in pixels. Labels
/// that keep apart there keep apart everywhere.
const NARROWEST: f64 = 230.0;
const CHARACTER: f64 = 7.2;
/// Hover details on one chart.
const MOST_TIPS: usize = 150;

/// A percentage of the plot's width or height.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct At(pub f64);

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ((self.0.clamp(0.0, 100.0) * 100.0).round() / 100.0).fmt(f)
    }
}

pub type Spot = (At, At);

/// The whole numbers from `low` to `high`, which is greater, along one side of a plot.
#[derive(Clone, Copy)]
pub struct Scale {
    low: i64,
    high: i64,
}

impl Scale {
    pub fn new(low: i64, high: i64) -> Self {
        Self { low, high: high.max(low + 1) }
    }

    /// From 0 to a round number that is at least `most`.
    pub fn up_to(most: i64) -> Self {
        let step = round_steps().find(|step| step.saturating_mul(5) >= most).unwrap_or(1);
        Self::new(0, (most + step - 1) / step * step)
    }

    pub fn x(self, value: i64) -> At {
        At(100.0 * (value - self.low) as f64 / (self.high - self.low) as f64)
    }

    pub fn y(self, value: f64) -> At {
        At(100.0 - 100.0 * (value - self.low as f64) / (self.high - self.low) as f64)
    }

    /// The multiples of `step` on the scale, unless there are more than `most`.
    fn multiples(self, step: i64, most: i64) -> Option<Vec<i64>> {
        let (first, last) = (-(-self.low).div_euclid(step), self.high.div_euclid(step));
        (last - first < most).then(|| (first..=last).map(|index| index * step).collect())
    }

    pub fn y_ticks(self, text: impl Fn(i64) -> String) -> Vec<Tick> {
        let values = round_steps().find_map(|step| self.multiples(step, 6)).unwrap_or_default();
        values.into_iter().map(|value| Tick { at: self.y(value as f64), text: text(value) }).collect()
    }

    pub fn x_ticks(self, text: impl Fn(i64) -> String) -> Vec<Tick> {
        self.spaced(round_steps(), text)
    }

    /// For a scale of milliseconds.
    pub fn clock_ticks(self) -> Vec<Tick> {
        let seconds = [1, 2, 5, 10, 15, 30].into_iter().map(|seconds| seconds * 1000);
        self.spaced(seconds.chain(round_steps().map_while(|minutes| minutes.checked_mul(60_000))), clock)
    }

    /// Ticks at the first of `steps` that leaves room for their labels.
    fn spaced(self, steps: impl Iterator<Item = i64>, text: impl Fn(i64) -> String) -> Vec<Tick> {
        let ticks = |step: i64| {
            let values = self.multiples(step, 9)?;
            let ticks: Vec<_> = values.into_iter().map(|value| Tick { at: self.x(value), text: text(value) }).collect();
            let apart = |pair: &[Tick]| pair[0].extent().1 + 3.0 < pair[1].extent().0;
            ticks.windows(2).all(apart).then_some(ticks)
        };
        let found = steps.filter_map(ticks).next().filter(|ticks| !ticks.is_empty());
        found.unwrap_or_else(|| vec![Tick { at: At(0.0), text: text(self.low) }])
    }
}

/// 1, 2, 5, 10, 20, 50…
fn round_steps() -> impl Iterator<Item = i64> {
    (0..=18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)))
}

/// `250k` or `1.5M` where that is exact and shorter.
pub fn compact(value: i64) -> String {
    let units = [(15, "e15"), (12, "T"), (9, "B"), (6, "M"), (3, "k")].map(|(power, unit)| (10i64.pow(power), unit));
    match units.into_iter().find(|unit| value.abs() >= unit.0.max(10_000)) {
        Some((size, unit)) if value % (size / 100) == 0 => format!("{}{unit}", (value / (size / 100)) as f64 / 100.0),
        _ => value.to_string(),
    }
}

/// Where a label of this text starts and ends, if it is slid along `at` so as to stay within the plot.
fn slid(at: At, text: &str) -> (f64, f64) {
    let width = width(text).min(100.0);
    (at.0 - width * at.0 / 100.0, at.0 + width * (1.0 - at.0 / 100.0))
}

fn width(text: &str) -> f64 {
    100.0 * CHARACTER * text.width() as f64 / NARROWEST
}

pub struct Tick {
    at: At,
    text: String,
}

impl Tick {
    /// Whether its label is too long to be centred without leaving the chart.
    fn slides(&self) -> bool {
        self.text.len() > 4 && !(width(&self.text) / 2.0..100.0 - width(&self.text) / 2.0).contains(&self.at.0)
    }

    fn extent(&self) -> (f64, f64) {
        let half = width(&self.text) / 2.0;
        if self.slides() { slid(self.at, &self.text) } else { (self.at.0 - half, self.at.0 + half) }
    }
}

/// A dot, with a line up to its label in one of the lanes above the plot.
struct Mark {
    class: &'static str,
    spot: Spot,
    text: String,
    lane: usize,
}

/// What the pointer shows near a spot.
pub struct Tip {
    pub spot: Spot,
    pub title: String,
    pub text: String,
}

#[derive(Default, Template)]
#[template(path = "chart.html", config = "src/render/report/askama.toml")]
pub struct Chart {
    /// For those who cannot see it.
    pub summary: String,
    pub x_title: String,
    pub y_title: &'static str,
    pub x_ticks: Vec<Tick>,
    pub y_ticks: Vec<Tick>,
    /// Names for equal parts of the x axis, shown in place of its ticks where there is room.
    pub slots: Vec<String>,
    /// The class of a shape, and what it stands for.
    pub legend: Vec<(&'static str, &'static str)>,
    /// In the order of their spots.
    pub tips: Vec<Tip>,
    shapes: Vec<(&'static str, String)>,
    marks: Vec<Mark>,
}

impl askama::filters::HtmlSafe for Chart {}

impl Chart {
    pub fn new(x_title: impl Into<String>, x_ticks: Vec<Tick>, y_title: &'static str, y_ticks: Vec<Tick>) -> Self {
        Self { x_title: x_title.into(), x_ticks, y_title, y_ticks, ..Self::default() }
    }

    /// A line through `spots`; one spot alone makes a dot. The style sheet fills those of some classes.
    pub fn line(&mut self, class: &'static str, spots: impl IntoIterator<Item = Spot>) {
        if self.shapes.last().is_none_or(|last| last.0 != class) {
            self.shapes.push((class, String::new()));
        }
        let Some((_, path)) = self.shapes.last_mut() else { return };
        for (index, (x, y)) in spots.into_iter().enumerate() {
            let _ = if index == 0 { write!(path, "M{x} {y}l0 0") } else { write!(path, "L{x} {y}") };
        }
    }

    /// A box that stands on the x axis.
    pub fn column(&mut self, class: &'static str, left: At, right: At, top: At) {
        self.line(class, [(left, At(100.0)), (left, top), (right, top), (right, At(100.0))]);
    }

    /// Labels a spot, in the lowest lane that has room.
    pub fn mark(&mut self, class: &'static str, spot: Spot, text: String) {
        let (from, to) = slid(spot.0, &text);
        let taken = |lane: &usize| {
            let mut others = self.marks.iter().filter(|mark| mark.lane == *lane);
            others.any(
                |mark| matches!(slid(mark.spot.0, &mark.text), (left, right) if left < to + 6.0 && from < right + 6.0),
            )
        };
        let lane = (0..).find(|lane| !taken(lane)).unwrap_or(0);
        self.marks.push(Mark { class, spot, text, lane });
    }

    fn lanes(&self) -> usize {
        self.marks.iter().map(|mark| mark.lane + 1).max().unwrap_or(0)
    }

    /// The width of the longest label of the y axis, in characters.
    fn gutter(&self) -> usize {
        self.y_ticks.iter().map(|tick| tick.text.len()).max().unwrap_or(0)
    }

    /// Tips, each with the width of the strip in which it is the nearest.
    fn strips(&self) -> Vec<(At, &Tip)> {
        let (stride, count) = (self.tips.len().div_ceil(MOST_TIPS), self.tips.len());
        let kept: Vec<_> = (0..count)
            .filter(|index| index % stride == 0 || index + 1 == count)
            .map(|index| &self.tips[index])
            .collect();
        let edge = |index: usize| match index {
            0 => 0.0,
            _ => kept.get(index).map_or(100.0, |tip| tip.spot.0.0.midpoint(kept[index - 1].spot.0.0)),
        };
        kept.iter().enumerate().map(|(index, tip)| (At(edge(index + 1) - edge(index)), *tip)).collect()
    }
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
        assert_eq!(labels(Scale::up_to(120).y_ticks(compact)), ["0", "50", "100", "150"]);
        assert_eq!(labels(Scale::up_to(MOST).y_ticks(compact))[5], "1000e15");
        assert_eq!(labels(Scale::new(-7, 12).x_ticks(compact)), ["-5", "0", "5", "10"]);
        assert_eq!(labels(Scale::new(MOST - 9, MOST - 1).x_ticks(compact)), ["999999999999999995"]);
        assert_eq!(labels(Scale::new(0, 100_000).clock_ticks()), ["0:00", "0:30", "1:00", "1:30"]);
    }
}
