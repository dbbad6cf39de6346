//! The section on what would change the answer: a chart of the ending against each parameter.

use super::chart::{Chart, ChartAxis, MarkStyle, Point, Scale, ShapeStyle, TOP, Tooltip, number_label, percent_label};
use super::labels::{TIME_RAN_OUT, amount_excerpt, parameter_title};
use crate::math::Rational;
use crate::render::apart::{self, Odds};
use crate::render::words;
use crate::solve::report::{Crossing, Curve, CurvePoint, Dip, Sensitivity, SurvivalGoal, Yardstick};
use crate::solve::result::{Outcome, RunResult};

/// The crossings that are labelled on one curve. Each label may need a lane of its own above the plot.
const MAX_MARKED_CROSSINGS: usize = 4;
/// A curve of at most this many points has a dot for each. More would merge into a thick line on a phone.
const MAX_DOTS: usize = 33;

/// The curve of one parameter, and what to see in it.
pub struct CurvePanel {
    pub title: String,
    pub caption: String,
    /// `None` if there is nothing to draw. The caption says why.
    pub chart: Option<Chart>,
}

/// A panel for each parameter that is read.
pub fn panels(sensitivities: &[Sensitivity], goals: &[SurvivalGoal]) -> Vec<CurvePanel> {
    let read = sensitivities.iter().filter(|sensitivity| sensitivity.is_read);
    read.map(|sensitivity| panel(sensitivity, goals)).collect()
}

fn panel(sensitivity: &Sensitivity, goals: &[SurvivalGoal]) -> CurvePanel {
    let title = parameter_title(&sensitivity.parameter);
    let curve = &sensitivity.curve;
    let answered: Vec<_> = curve.points().iter().filter(|point| point.has_answer()).collect();
    if answered.len() < 2 {
        let caption = if curve.is_complete { "Not available: no other value is valid." } else { TIME_RAN_OUT };
        return CurvePanel { title, caption: caption.to_owned(), chart: None };
    }
    let plot = CurvePlot::new(sensitivity, goals);
    let mut caption = plot.describe_shape(&answered);
    if !curve.is_complete {
        caption += &format!(" Coarse: time ran out after {} values.", curve.points().len());
    }
    let chart = curve.can_survive().then(|| plot.chart(goals, &caption));
    CurvePanel { title, caption, chart }
}

/// Draws and describes one curve.
struct CurvePlot<'a> {
    sensitivity: &'a Sensitivity,
    curve: &'a Curve,
    /// Survival if that is in doubt for any value, and otherwise final HP.
    measure: Yardstick,
    x_scale: Scale,
    y_scale: Scale,
    /// The chances of the goals, which no figure may seem to reach unless it does.
    targets: Vec<Rational>,
}

impl<'a> CurvePlot<'a> {
    fn new(sensitivity: &'a Sensitivity, goals: &[SurvivalGoal]) -> Self {
        let curve = &sensitivity.curve;
        let is_ever_in_doubt =
            curve.runs().any(|run| (run.survival > 0.0 || run.sample.is_some()) && run.outcome() == Outcome::Chance);
        let measure = if is_ever_in_doubt { Yardstick::Survival } else { Yardstick::FinalHp };
        let highest = match measure {
            Yardstick::Survival => 100.0,
            Yardstick::FinalHp => curve.runs().filter_map(|run| run.mean_hp()).fold(1.0, f64::max),
        };
        let x_scale = Scale::new(curve.lowest_value(), curve.highest_value());
        let y_scale = Scale::from_zero_to(highest.ceil() as i64);
        Self { sensitivity, curve, measure, x_scale, y_scale, targets: goals.iter().map(|goal| goal.share()).collect() }
    }

    fn survival_text(&self, run: &RunResult) -> String {
        if run.sample.is_some() { words::survival(run) } else { apart::chance_beside(Odds::of(run), &self.targets) }
    }

    /// A point's value. A number that is added to a roll has its sign.
    fn value_text(&self, point: &CurvePoint) -> String {
        if self.sensitivity.roll.is_some() { format!("{:+}", point.value) } else { point.value.to_string() }
    }

    /// Survival in percent, or final HP. `None` where the line has a gap.
    fn height(&self, point: &CurvePoint) -> Option<f64> {
        let run = point.run()?;
        match self.measure {
            Yardstick::Survival => Some(100.0 * run.survival),
            Yardstick::FinalHp => run.mean_hp(),
        }
    }

    fn x(&self, point: &CurvePoint) -> f64 {
        self.x_scale.x(point.value)
    }

    fn point(&self, point: &CurvePoint) -> Point {
        Point { x: self.x(point), y: self.y_scale.y(self.height(point).unwrap_or(0.0)) }
    }

    fn chart(&self, goals: &[SurvivalGoal], description: &str) -> Chart {
        let mut chart = Chart::new(self.x_axis(), self.y_axis());
        chart.description = description.to_owned();
        match self.measure {
            Yardstick::Survival => self.shade_dips(&mut chart),
            Yardstick::FinalHp => self.shade_failures(&mut chart),
        }
        self.draw_line(&mut chart);
        self.mark_present_value(&mut chart);
        self.mark_crossings(&mut chart, goals);
        chart.tooltips = self.curve.points().iter().map(|point| self.tooltip(point)).collect();
        chart
    }

    fn x_axis(&self) -> ChartAxis {
        match &self.sensitivity.roll {
            Some(roll) => {
                ChartAxis::new(format!("Added to {}", amount_excerpt(roll)), self.x_scale.x_ticks(signed_label))
            }
            None => ChartAxis::new(parameter_title(&self.sensitivity.parameter), self.x_scale.x_ticks(number_label)),
        }
    }

    fn y_axis(&self) -> ChartAxis {
        if self.measure == Yardstick::Survival {
            return ChartAxis::new("Survival", self.y_scale.y_ticks(percent_label));
        }
        let hp_is_certain = self.curve.runs().all(|run| run.hp.is_some() || run.survival == 0.0);
        let title = if hp_is_certain { "Final HP" } else { "Mean final HP" };
        ChartAxis::new(title, self.y_scale.y_ticks(number_label))
    }

    fn shade_dips(&self, chart: &mut Chart) {
        let dips = self.curve.dips(Yardstick::Survival);
        for dip in &dips {
            chart.draw_column(ShapeStyle::Shade, self.x(&dip.from), self.x(&dip.to), TOP);
        }
        if !dips.is_empty() {
            chart.add_to_legend(ShapeStyle::Shade, "more is worse");
        }
    }

    /// Shades each value that nobody survives, up to halfway to its neighbours.
    fn shade_failures(&self, chart: &mut Chart) {
        let points = self.curve.points();
        let mut any_fails = false;
        for (index, point) in points.iter().enumerate() {
            if point.run().is_some_and(|run| run.survival == 0.0) {
                let previous = &points[index.saturating_sub(1)];
                let next = points.get(index + 1).unwrap_or(point);
                let left = self.x(previous).midpoint(self.x(point));
                let right = self.x(next).midpoint(self.x(point));
                chart.draw_column(ShapeStyle::Shade, left, right, TOP);
                any_fails = true;
            }
        }
        if any_fails {
            chart.add_to_legend(ShapeStyle::Shade, "does not survive");
        }
    }

    fn draw_line(&self, chart: &mut Chart) {
        let points = self.curve.points();
        let stretches: Vec<_> = points.split(|point| self.height(point).is_none()).collect();
        for stretch in &stretches {
            chart.draw(ShapeStyle::Line, stretch.iter().map(|point| self.point(point)));
        }
        if points.len() <= MAX_DOTS {
            for point in stretches.into_iter().flatten() {
                chart.draw(ShapeStyle::Dots, [self.point(point)]);
            }
        }
    }

    fn mark_present_value(&self, chart: &mut Chart) {
        let Some(present) = self.curve.point_at(self.sensitivity.present_on_curve()) else { return };
        let text = if self.sensitivity.roll.is_some() { "now".to_owned() } else { format!("now {}", present.value) };
        chart.mark(MarkStyle::Neutral, self.point(present), text);
    }

    fn mark_crossings(&self, chart: &mut Chart, goals: &[SurvivalGoal]) {
        let crossings = self.curve.crossings(goals);
        // Of goals that are crossed at once, only the hardest is marked. It comes last.
        let hardest_at_each_value = crossings.chunk_by(|a, b| a.point.value == b.point.value).filter_map(<[_]>::last);
        for crossing in hardest_at_each_value.take(MAX_MARKED_CROSSINGS) {
            let style = if crossing.is_met { MarkStyle::Good } else { MarkStyle::Danger };
            chart.mark(style, self.point(&crossing.point), self.crossing_label(crossing));
        }
    }

    /// Such as `90% from 62`, or `90% by 62` if the crossing may be lower.
    fn crossing_label(&self, crossing: &Crossing) -> String {
        let percent = crossing.goal.percent;
        let state = if !crossing.goal.is_certainty() {
            if crossing.is_met { format!("{percent}%") } else { format!("under {percent}%") }
        } else if self.measure == Yardstick::Survival {
            if crossing.is_met { "certain" } else { "not certain" }.to_owned()
        } else {
            if crossing.is_met { "survives" } else { "fails" }.to_owned()
        };
        let preposition = if crossing.is_exact { "from" } else { "by" };
        format!("{state} {preposition} {}", self.value_text(&crossing.point))
    }

    fn tooltip(&self, point: &CurvePoint) -> Tooltip {
        let title = format!("{} {}", parameter_title(&self.sensitivity.parameter), self.value_text(point));
        let text = match point.run() {
            Some(run) => ending_in_full(&run, &self.survival_text(&run)),
            None => "No answer with this value".to_owned(),
        };
        Tooltip { point: self.point(point), title, text }
    }

    /// The one thing to see in the curve. `answered` are its points that have an answer, at least two.
    fn describe_shape(&self, answered: &[&CurvePoint]) -> String {
        if let Some(dip) = self.deepest_dip() {
            return format!("More can be worse: {}, but {}.", self.clause(&dip.from), self.clause(&dip.to));
        }
        let first = answered[0];
        let last = answered[answered.len() - 1];
        let range = format!("from {} to {}", self.value_text(first), self.value_text(last));
        if !self.curve.can_survive() {
            return format!("No value tried {range} survives.");
        }
        if answered.iter().all(|point| self.height(point) == self.height(first)) {
            return format!("No value tried {range} makes a difference.");
        }
        format!("{} {}, and {}.", parameter_title(&self.sensitivity.parameter), self.clause(first), self.clause(last))
    }

    /// A dip in survival matters more than one in HP.
    fn deepest_dip(&self) -> Option<Dip> {
        let mut dips = self.curve.dips(Yardstick::Survival);
        if dips.is_empty() && self.measure == Yardstick::FinalHp {
            dips = self.curve.dips(Yardstick::FinalHp);
        }
        dips.into_iter().next()
    }

    /// A point within a sentence, such as `12 ends with 5 HP`.
    fn clause(&self, point: &CurvePoint) -> String {
        let value = self.value_text(point);
        let Some(run) = point.run() else { return format!("{value} has no answer") };
        if self.measure == Yardstick::Survival {
            return format!("{value} survives {}", self.survival_text(&run));
        }
        match (run.hp, run.mean_hp()) {
            (Some(hp), _) => format!("{value} ends with {hp} HP"),
            (None, Some(mean)) => format!("{value} ends with {} HP", words::mean(mean)),
            (None, None) if run.outcome() == Outcome::Stuck => format!("{value} gets stuck"),
            (None, None) => format!("{value} dies"),
        }
    }
}

fn signed_label(value: i64) -> String {
    let sign = if value > 0 { "+" } else { "" };
    format!("{sign}{}", number_label(value))
}

fn ending_in_full(run: &RunResult, survival: &str) -> String {
    match (run.hp, run.last) {
        (Some(hp), _) => format!("Survives with {hp} HP"),
        (None, Some(last)) => format!("Survives {survival}, with {} HP on average", words::mean_of(last)),
        (None, None) if run.survival > 0.0 || run.sample.is_some() => format!("Survives {survival}"),
        (None, None) if run.outcome() == Outcome::Stuck => "Stuck".to_owned(),
        (None, None) => "Never survives".to_owned(),
    }
}
