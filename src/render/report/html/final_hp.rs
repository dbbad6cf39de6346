//! The section on how much HP the survivors have left: a histogram, and a sentence.

use super::chart::{Chart, ChartAxis, MarkStyle, Point, Scale, ShapeStyle, Tooltip, number_label, percent_label};
use crate::model::Scenario;
use crate::render::voice::Voice;
use crate::render::words;
use crate::solve::result::{Bin, RunResult};

/// More columns would each be under five pixels wide on a phone.
const MAX_COLUMNS: i64 = 48;
/// Fewer columns than this get more room at their sides, or they would be slabs that fill the plot.
const FEW_COLUMNS: usize = 8;
/// The share of survivors at each end that is left out. Its columns would be too low to see.
const TAIL: f64 = 1e-4;
/// The share of a column's width that is left blank at each side.
const COLUMN_GAP: f64 = 0.07;

pub struct FinalHp {
    pub caption: String,
    pub chart: Chart,
}

impl FinalHp {
    /// `None` without chance or without survivors.
    pub fn of(scenario: &Scenario, run: &RunResult) -> Option<Self> {
        if !run.rolled {
            return None;
        }
        let hp = run.last?;
        let mut chart = HpColumns::of(&run.distribution)?.chart(words::percentile(&hp, hp.median), Voice::of(scenario));
        let caption = format!("The mean is {} HP, and 8 in 10 end with {}.", words::mean_of(hp), words::middle(&hp));
        chart.description = caption.clone();
        Some(Self { caption, chart })
    }
}

/// The survivors by their final HP, in columns of equal width from `lowest_hp` up.
struct HpColumns {
    lowest_hp: i64,
    highest_hp: i64,
    hp_per_column: i64,
    /// The share of all survivors in each column.
    shares: Vec<f64>,
    /// Whether no survivor can be outside the one column. Only then may it read 100%.
    is_one_bin: bool,
}

impl HpColumns {
    fn of(distribution: &[Bin]) -> Option<Self> {
        let survival: f64 = distribution.iter().map(|bin| bin.chance).sum();
        let bins = without_tails(distribution, survival);
        let first = bins.first()?;
        let lowest_hp = first.from;
        let highest_hp = bins.last()?.to;
        // A column holds whole bins, or some would be taller only for holding one more.
        let hp_per_bin = first.to - first.from + 1;
        let bins_per_column = (highest_hp - lowest_hp) / hp_per_bin / MAX_COLUMNS + 1;
        let hp_per_column = bins_per_column * hp_per_bin;

        let column_of = |hp: i64| ((hp - lowest_hp) / hp_per_column) as usize;
        let mut shares = vec![0.0; column_of(highest_hp) + 1];
        for bin in bins {
            shares[column_of(bin.from)] += bin.chance / survival;
        }
        Some(Self { lowest_hp, highest_hp, hp_per_column, shares, is_one_bin: distribution.len() == 1 })
    }

    fn chart(&self, median: i64, voice: &Voice) -> Chart {
        let hp_scale = self.hp_scale();
        let highest_share = self.shares.iter().copied().fold(0.0, f64::max);
        let percent_scale = Scale::from_zero_to((100.0 * highest_share).ceil().min(100.0) as i64);
        let mut chart = Chart::new(
            ChartAxis::new(format!("Final {}", voice.hp), hp_scale.x_ticks(number_label)),
            ChartAxis::new(format!("Share of {}s", voice.survivor), percent_scale.y_ticks(percent_label)),
        );

        // Columns are moved left by half an HP, so that a column of one value is centred on it.
        let half_hp = (hp_scale.x(self.lowest_hp + 1) - hp_scale.x(self.lowest_hp)) / 2.0;
        for (column, &share) in self.shares.iter().enumerate() {
            if share == 0.0 {
                continue;
            }
            let left = hp_scale.x(self.start_of(column)) - half_hp;
            let right = hp_scale.x(self.start_of(column + 1)) - half_hp;
            let top = percent_scale.y(100.0 * share);
            let gap = (right - left) * COLUMN_GAP;
            chart.draw_column(ShapeStyle::Column, left + gap, right - gap, top);
            chart.tooltips.push(self.tooltip(column, Point { x: left.midpoint(right), y: top }, voice));
        }

        let median_point = Point { x: hp_scale.x(median), y: percent_scale.y(100.0 * self.share_at(median)) };
        chart.mark(MarkStyle::Neutral, median_point, format!("median {median}"));
        chart
    }

    /// It reaches one HP past the columns on each side, or two if they are few, but never below 0.
    fn hp_scale(&self) -> Scale {
        let just_past_columns = self.start_of(self.shares.len());
        if self.shares.len() < FEW_COLUMNS {
            Scale::new((self.lowest_hp - 2).max(0), just_past_columns + 1)
        } else {
            Scale::new(self.lowest_hp - 1, just_past_columns)
        }
    }

    /// The lowest HP that `column` holds.
    fn start_of(&self, column: usize) -> i64 {
        self.lowest_hp + self.hp_per_column * column as i64
    }

    /// The share of the column that holds `hp`.
    fn share_at(&self, hp: i64) -> f64 {
        let column = (hp - self.lowest_hp).max(0) / self.hp_per_column;
        self.shares.get(column as usize).copied().unwrap_or(0.0)
    }

    fn tooltip(&self, column: usize, point: Point, voice: &Voice) -> Tooltip {
        let from = self.start_of(column);
        let to = self.highest_hp.min(self.start_of(column + 1) - 1);
        let title = if from == to { format!("{from} HP") } else { format!("{from}–{to} HP") };
        let share = self.shares[column];
        let others = if self.is_one_bin { 0.0 } else { (1.0 - share).max(f64::MIN_POSITIVE) };
        Tooltip { point, title, text: format!("{} of {}s", words::percent(share, others), voice.survivor) }
    }
}

/// The bins that do not lie wholly within the [`TAIL`] at either end. Their chances add up to `survival`.
fn without_tails(distribution: &[Bin], survival: f64) -> Vec<&Bin> {
    let mut kept = Vec::new();
    let mut share_so_far = 0.0;
    for bin in distribution {
        let share = bin.chance / survival;
        share_so_far += share;
        if share_so_far > TAIL && share_so_far - share < 1.0 - TAIL {
            kept.push(bin);
        }
    }
    kept
}
