//! A distribution as a few bars of text.

use super::table::table;
use super::words;
use crate::solve::result::{Bin, RunResult};

/// The histogram has at most this many bars, of at most this many characters, to fit beside the table.
const HISTOGRAM_BARS: i64 = 8;
const LONGEST_BAR: f64 = 30.0;
/// A value that fewer than this share of survivors have does not widen the histogram.
const NEGLIGIBLE_SHARE: f64 = 1e-4;

/// The survivors of `run`, or whoever else `whose` names, by their value of what `heading` names. It is empty if
/// nearly all have the same.
pub fn histogram(heading: &str, whose: &str, distribution: &[Bin], run: &RunResult) -> String {
    let part = distribution.iter().map(|bin| bin.chance).sum();
    let bars = histogram_bars(distribution);
    let tallest = bars.iter().map(|bar| bar.chance).fold(0.0, f64::max);
    let rows = bars.iter().filter(|bar| bar.chance > 0.0).map(|&Bin { from, to, chance }| {
        let share = words::share_among(run, part, chance, (1.0 - chance).max(f64::MIN_POSITIVE));
        vec![words::range(from, to), share, "█".repeat((LONGEST_BAR * chance / tallest).round() as usize)]
    });
    table(&[heading, &format!("of {whose}"), ""], rows.collect())
}

/// The distribution in a few wider bins, each with its share of the survivors. The far tails join the outer ones.
fn histogram_bars(distribution: &[Bin]) -> Vec<Bin> {
    let total: f64 = distribution.iter().map(|bin| bin.chance).sum();
    let mut visible = distribution.iter().filter(|bin| bin.chance > NEGLIGIBLE_SHARE * total);
    let (Some(first), Some(last)) = (visible.next(), visible.next_back()) else { return Vec::new() };
    let span = last.from - first.from;
    let bin_width = first.to - first.from + 1;
    let bar_width = (span / bin_width / HISTOGRAM_BARS + 1) * bin_width;
    let last_bar = span / bar_width;
    let mut bars = vec![Bin { from: i64::MAX, to: 0, chance: 0.0 }; last_bar as usize + 1];
    for bin in distribution {
        let index = ((bin.from - first.from) / bar_width).clamp(0, last_bar);
        let bar = &mut bars[index as usize];
        bar.from = bar.from.min(bin.from);
        bar.to = bin.to;
        bar.chance += bin.chance / total;
    }
    bars
}
