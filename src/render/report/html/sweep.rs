//! The chart of a sweep of one key.

use super::chart::{Chart, ChartAxis, Point, Scale, ShapeStyle, Tooltip, number_label, percent_label};
use super::labels::parameter_title;
use crate::render::words;
use crate::solve::result::{Outcome, RunResult};
use crate::solve::sweep::{SweepCell, SweepResult};

/// More points than a wide chart has pixels would only make the page larger.
const MAX_POINTS: usize = 1000;

/// Survival if that is in doubt for any value, and otherwise final HP. `None` for a sweep of two keys or of one value.
pub fn chart(sweep: &SweepResult) -> Option<Chart> {
    let [axis] = &sweep.axes[..] else { return None };
    let last = axis.len.checked_sub(1).filter(|&last| last > 0)?;
    let runs = || sweep.cells.iter().map(SweepCell::run);
    let is_in_doubt = runs().any(|run| run.survival > 0.0 && run.outcome() == Outcome::Chance);
    let height = |run: &RunResult| if is_in_doubt { 100.0 * run.survival } else { run.mean_hp().unwrap_or(0.0) };
    let highest = if is_in_doubt { 100.0 } else { runs().map(|run| height(&run)).fold(1.0, f64::max) };

    // The values may be fractions, so the scale counts them.
    let x_scale = Scale::new(0, last as i64);
    let y_scale = Scale::from_zero_to(highest.ceil() as i64);
    let key = parameter_title(&axis.parameter);
    let x_axis = ChartAxis::new(&key, x_scale.x_ticks(|index| axis.text(index as usize)));
    let y_axis = if is_in_doubt {
        ChartAxis::new("Survival", y_scale.y_ticks(percent_label))
    } else {
        ChartAxis::new("Final HP", y_scale.y_ticks(number_label))
    };

    let mut chart = Chart::new(x_axis, y_axis);
    chart.description = format!("How the run ends for each value of {key}.");
    for index in (0..last).step_by(last.div_ceil(MAX_POINTS)).chain([last]) {
        let run = sweep.cells[index].run();
        let point = Point { x: x_scale.x(index as i64), y: y_scale.y(height(&run)) };
        let text = match run.mean_hp() {
            _ if is_in_doubt => format!("Survives {}", words::survival(&run)),
            Some(hp) => format!("{} HP", words::mean(hp)),
            None => "Does not survive".to_owned(),
        };
        chart.tooltips.push(Tooltip { point, title: format!("{key} {}", axis.text(index)), text });
    }
    let points: Vec<Point> = chart.tooltips.iter().map(|tooltip| tooltip.point).collect();
    chart.draw(ShapeStyle::Line, points);
    Some(chart)
}
