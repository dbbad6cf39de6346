//! What runs end with, as a chart of columns and a sentence: the HP of the survivors, or a measure.

use super::chart::{Chart, ChartAxis, MarkStyle, Point, Scale, ShapeStyle, Tooltip, number_label, percent_label};
use crate::answer::Run;
use crate::model::Scenario;
use crate::render::voice::Voice;
use crate::render::words;
use crate::solve::result::{Bin, HpSummary, RunResult};

/// More columns would each be under five pixels wide on a phone.
const MAX_COLUMNS: i64 = 48;
/// Fewer columns than this get more room at their sides, or they would be slabs that fill the plot.
const FEW_COLUMNS: usize = 8;
/// The share of runs at each end that is left out. Its columns would be too low to see.
const TAIL: f64 = 1e-4;
/// The share of a column's width that is left blank at each side.
const COLUMN_GAP: f64 = 0.07;

pub struct Histogram {
    pub caption: String,
    pub chart: Chart,
}

/// What a histogram calls its parts.
struct Labels<'a> {
    axis: String,
    /// What follows a value, with its space.
    unit: &'a str,
    /// A run that is counted, such as `survivor`.
    run: &'a str,
}

impl Histogram {
    /// `None` without chance or without survivors.
    pub fn of_final_hp(scenario: &Scenario, run: &RunResult) -> Option<Self> {
        let hp = run.last.filter(|_| run.rolled)?;
        let voice = Voice::of(scenario);
        let labels = Labels { axis: format!("Final {}", voice.hp), unit: " HP", run: voice.survivor };
        Self::of(&run.distribution, hp, &labels)
    }

    /// `None` without chance or without runs to measure.
    pub fn of_measure(run: &Run) -> Option<Self> {
        let measured = run.result.measured.as_ref().filter(|_| run.result.rolled)?;
        let counted = if run.measures_all { "run" } else { Voice::of(&run.scenario).survivor };
        let labels = Labels { axis: words::label(run.measured_amount.as_deref()?), unit: "", run: counted };
        Self::of(&measured.distribution, measured.summary?, &labels)
    }

    fn of(distribution: &[Bin], summary: HpSummary, labels: &Labels) -> Option<Self> {
        let mut chart = Columns::of(distribution)?.chart(words::percentile(&summary, summary.median), labels);
        let (mean, middle) = (words::mean_of(summary), words::middle(&summary));
        let caption = format!("The mean is {mean}{}, and 8 in 10 end with {middle}.", labels.unit);
        chart.description = caption.clone();
        Some(Self { caption, chart })
    }
}

/// The runs by their values, in columns of equal width from `lowest` up.
struct Columns {
    lowest: i64,
    highest: i64,
    column_width: i64,
    /// The share of all runs in each column.
    shares: Vec<f64>,
    /// Whether no run can be outside the one column. Only then may it read 100%.
    is_one_bin: bool,
}

impl Columns {
    fn of(distribution: &[Bin]) -> Option<Self> {
        let survival: f64 = distribution.iter().map(|bin| bin.chance).sum();
        let bins = without_tails(distribution, survival);
        let first = bins.first()?;
        let lowest = first.from;
        let highest = bins.last()?.to;
        // A column holds whole bins, or some would be taller only for holding one more.
        let bin_width = first.to - first.from + 1;
        let bins_per_column = (highest - lowest) / bin_width / MAX_COLUMNS + 1;
        let column_width = bins_per_column * bin_width;

        let column_of = |value: i64| ((value - lowest) / column_width) as usize;
        let mut shares = vec![0.0; column_of(highest) + 1];
        for bin in bins {
            shares[column_of(bin.from)] += bin.chance / survival;
        }
        Some(Self { lowest, highest, column_width, shares, is_one_bin: distribution.len() == 1 })
    }

    fn chart(&self, median: i64, labels: &Labels) -> Chart {
        let value_scale = self.value_scale();
        let highest_share = self.shares.iter().copied().fold(0.0, f64::max);
        let percent_scale = Scale::from_zero_to((100.0 * highest_share).ceil().min(100.0) as i64);
        let mut chart = Chart::new(
            ChartAxis::new(labels.axis.clone(), value_scale.x_ticks(number_label)),
            ChartAxis::new(format!("Share of {}s", labels.run), percent_scale.y_ticks(percent_label)),
        );

        // Columns are moved left by half a unit, so that a column of one value is centred on it.
        let half_a_unit = (value_scale.x(self.lowest + 1) - value_scale.x(self.lowest)) / 2.0;
        for (column, &share) in self.shares.iter().enumerate() {
            if share == 0.0 {
                continue;
            }
            let left = value_scale.x(self.start_of(column)) - half_a_unit;
            let right = value_scale.x(self.start_of(column + 1)) - half_a_unit;
            let top = percent_scale.y(100.0 * share);
            let gap = (right - left) * COLUMN_GAP;
            chart.draw_column(ShapeStyle::Column, left + gap, right - gap, top);
            chart.tooltips.push(self.tooltip(column, Point { x: left.midpoint(right), y: top }, labels));
        }

        let median_point = Point { x: value_scale.x(median), y: percent_scale.y(100.0 * self.share_at(median)) };
        chart.mark(MarkStyle::Neutral, median_point, format!("median {median}"));
        chart
    }

    /// It reaches one unit past the columns on each side, or two if they are few, but not below 0 without need.
    fn value_scale(&self) -> Scale {
        let just_past_columns = self.start_of(self.shares.len());
        if self.shares.len() < FEW_COLUMNS {
            Scale::new((self.lowest - 2).max(if self.lowest > 0 { 0 } else { self.lowest - 1 }), just_past_columns + 1)
        } else {
            Scale::new(self.lowest - 1, just_past_columns)
        }
    }

    /// The lowest value that `column` holds.
    fn start_of(&self, column: usize) -> i64 {
        self.lowest + self.column_width * column as i64
    }

    /// The share of the column that holds `value`.
    fn share_at(&self, value: i64) -> f64 {
        let column = (value - self.lowest).max(0) / self.column_width;
        self.shares.get(column as usize).copied().unwrap_or(0.0)
    }

    fn tooltip(&self, column: usize, point: Point, labels: &Labels) -> Tooltip {
        let from = self.start_of(column);
        let to = self.highest.min(self.start_of(column + 1) - 1);
        let title = if from == to { from.to_string() } else { format!("{from}–{to}") } + labels.unit;
        let share = self.shares[column];
        let others = if self.is_one_bin { 0.0 } else { (1.0 - share).max(f64::MIN_POSITIVE) };
        Tooltip { point, title, text: format!("{} of {}s", words::percent(share, others), labels.run) }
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
