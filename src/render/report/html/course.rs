//! Charts of the course of a run: HP, or deaths, against the steps of a route or the time of a timeline.

use super::chart::{
    BOTTOM, Chart, ChartAxis, LEFT, MarkStyle, Point, RIGHT, Scale, ShapeStyle, TOP, Tooltip, number_label,
    percent_label,
};
use super::labels::step_name;
use crate::model::{Key, Scenario, clock};
use crate::render::run::alive_in;
use crate::render::voice::{Voice, capitalized};
use crate::render::words;
use crate::solve::result::{ChartPoint, HpSummary, RunResult};

/// A route of at most this many occurrences has room for their names along its axis.
const MAX_NAMED_OCCURRENCES: u64 = 10;
/// A timeline's axis shows at least a second, the smallest step between its ticks.
const MIN_MILLISECONDS: i64 = 1000;
/// Deaths that are rarer than this in all would make a flat line on a scale of all runs.
const RARE_DEATH: f64 = 0.05;

/// HP along the listed order.
pub fn hp_chart(scenario: &Scenario, run: &RunResult) -> Chart {
    let mut chart = hp_chart_in(ChartScales::around(scenario, &[run]), run);
    if !scenario.is_timeline() && scenario.occurrences() <= MAX_NAMED_OCCURRENCES {
        chart.categories = occurrence_names(scenario);
    }
    chart
}

/// The same for two scenarios, on the same scales as far as they measure the same.
pub fn hp_charts_alike(runs: [(&Scenario, &RunResult); 2]) -> [Chart; 2] {
    let [one, other] = runs.map(|(scenario, run)| ChartScales::around(scenario, &[run]));
    [hp_chart_in(one.widened_to(other), runs[0].1), hp_chart_in(other.widened_to(one), runs[1].1)]
}

fn hp_chart_in(frame: ChartScales, run: &RunResult) -> Chart {
    let plot = RunPlot { frame, run };
    let of_one_hero = if run.rolled { "HP of the living" } else { "HP" };
    let mut chart = frame.empty_hp_chart(if frame.scenario.is_party() { "The heroes' total HP" } else { of_one_hero });

    if run.rolled {
        plot.draw_percentile_band(&mut chart);
    } else {
        plot.draw_area(&mut chart);
    }
    plot.draw_max_hp(&mut chart);
    plot.draw_main_line(&mut chart);
    chart
}

/// HP along the best order, over that along the listed one.
pub fn comparison_chart(scenario: &Scenario, listed: &RunResult, best: &RunResult) -> Chart {
    let frame = ChartScales::around(scenario, &[best, listed]);
    let mut chart = frame.empty_hp_chart("HP");
    chart.draw(ShapeStyle::ReferenceLine, RunPlot { frame, run: listed }.median_line());
    RunPlot { frame, run: best }.draw_main_line(&mut chart);
    chart.add_to_legend(ShapeStyle::Line, "best order");
    chart.add_to_legend(ShapeStyle::ReferenceLine, "as listed");
    chart
}

/// The share of runs that have ended in death, along the way. With scripts, runs may be stuck all along it, and
/// count too.
pub fn deaths_chart(scenario: &Scenario, run: &RunResult) -> Chart {
    let frame = ChartScales::around(scenario, &[run]);
    let counts_stuck = !scenario.is_plain() && run.stuck > 0.0;
    let ended = if counts_stuck { run.failure() } else { run.death };
    // Drawn as a share of all deaths, the line keeps its shape however rare they are.
    let deaths_are_rare = ended < RARE_DEATH;
    let whole = if deaths_are_rare { ended } else { 1.0 };
    let title = match (deaths_are_rare, counts_stuck) {
        (true, true) => "Share of all dead or stuck so far",
        (true, false) => "Share of all deaths so far",
        (false, true) => "Dead or stuck so far",
        (false, false) => "Dead so far",
    };
    let percent_scale = Scale::from_zero_to((100.0 * ended / whole).ceil().clamp(1.0, 100.0) as i64);

    let mut chart = Chart::new(frame.x_axis(), ChartAxis::new(title, percent_scale.y_ticks(percent_label)));
    chart.description = title.to_owned();
    let mut line = vec![Point { x: LEFT, y: BOTTOM }];
    for moment in &run.course {
        let dead = ((1.0 - moment.alive) / whole).clamp(0.0, 1.0);
        let point = Point { x: frame.x(moment), y: percent_scale.y(100.0 * dead) };
        let text = format!("Alive: {}", share_alive(run, moment));
        chart.tooltips.push(Tooltip { point, title: moment_title(scenario, moment), text });
        line.push(point);
    }
    chart.draw(ShapeStyle::DangerLine, line);
    chart
}

/// The scales of a chart of one scenario's runs.
#[derive(Clone, Copy)]
struct ChartScales<'a> {
    scenario: &'a Scenario,
    x_scale: Scale,
    hp_scale: Scale,
}

impl<'a> ChartScales<'a> {
    /// Scales that hold all of `runs`.
    fn around(scenario: &'a Scenario, runs: &[&RunResult]) -> Self {
        let mut farthest = 0;
        let mut highest_hp = runs[0].start_hp.max(1);
        for moment in runs.iter().flat_map(|run| &run.course) {
            farthest = farthest.max(x_value(moment));
            for hp in [moment.before, moment.after].into_iter().flatten() {
                highest_hp = highest_hp.max(hp.p90);
            }
        }
        let end = if scenario.is_timeline() {
            farthest.max(MIN_MILLISECONDS)
        } else {
            // An early death in a long route would be a sliver of the whole, so it gets half of the width.
            (2 * farthest).max(MAX_NAMED_OCCURRENCES as i64).min(scenario.occurrences() as i64)
        };
        Self { scenario, x_scale: Scale::new(0, end), hp_scale: Scale::from_zero_to(highest_hp) }
    }

    fn widened_to(self, other: ChartScales) -> Self {
        let is_alike = self.scenario.is_timeline() == other.scenario.is_timeline();
        let x_scale = if is_alike { self.x_scale.longer_of(other.x_scale) } else { self.x_scale };
        Self { x_scale, hp_scale: self.hp_scale.longer_of(other.hp_scale), ..self }
    }

    fn x_axis(self) -> ChartAxis {
        if self.scenario.is_timeline() {
            ChartAxis::new("Time (minutes:seconds)", self.x_scale.clock_ticks())
        } else {
            ChartAxis::new("Steps taken", self.x_scale.x_ticks(number_label))
        }
    }

    fn empty_hp_chart(self, y_title: &str) -> Chart {
        Chart::new(self.x_axis(), ChartAxis::new(y_title, self.hp_scale.y_ticks(number_label)))
    }

    fn x(self, moment: &ChartPoint) -> f64 {
        self.x_scale.x(x_value(moment))
    }

    fn point(self, x: f64, hp: i64) -> Point {
        Point { x, y: self.hp_scale.y(hp.max(0) as f64) }
    }

    /// Where the main line is after `moment`.
    fn point_after(self, moment: &ChartPoint) -> Point {
        self.point(self.x(moment), moment.after.map_or(0, |hp| hp.median))
    }
}

/// Draws one run in a frame. An `index` is that of a moment in the run's course.
struct RunPlot<'a> {
    frame: ChartScales<'a>,
    run: &'a RunResult,
}

impl RunPlot<'_> {
    /// The line of one percentile of HP.
    fn line(&self, percentile: impl Fn(HpSummary) -> i64) -> Vec<Point> {
        let Self { frame, run } = *self;
        let mut points = vec![frame.point(LEFT, run.start_hp)];
        for (index, moment) in run.course.iter().enumerate() {
            let x = frame.x(moment);
            // On a timeline HP changes between steps too, and a step is a sheer drop.
            if moment.at.is_some()
                && let Some(before) = moment.before
            {
                points.push(frame.point(x, percentile(before)));
            }
            if let Some(lowest) = moment.lowest {
                points.push(frame.point(self.x_of_lowest(index), lowest));
            }
            match moment.after {
                Some(after) => points.push(frame.point(x, percentile(after))),
                None if run.steps[moment.step].stuck => {
                    points.extend(moment.before.map(|before| frame.point(x, percentile(before))));
                }
                None if run.rolled && run.survival == 0.0 => points.push(frame.point(x, 0)),
                None => {}
            }
        }
        points.dedup();
        points
    }

    fn median_line(&self) -> Vec<Point> {
        self.line(|hp| hp.median)
    }

    /// Where a moment's lowest HP is drawn. On a route that is in the middle of the step if HP then rises.
    fn x_of_lowest(&self, index: usize) -> f64 {
        let moment = &self.run.course[index];
        let x = self.frame.x(moment);
        let recovers = moment.after.is_some_and(|hp| Some(hp.median) != moment.lowest);
        if moment.at.is_some() || !recovers {
            return x;
        }
        let previous_x = if index == 0 { LEFT } else { self.frame.x(&self.run.course[index - 1]) };
        x.midpoint(previous_x)
    }

    fn draw_percentile_band(&self, chart: &mut Chart) {
        let mut outline = self.line(|hp| hp.p10);
        outline.extend(self.line(|hp| hp.p90).into_iter().rev());
        chart.draw(ShapeStyle::Band, outline);
        chart.add_to_legend(ShapeStyle::Line, "median");
        chart.add_to_legend(ShapeStyle::Band, "10th–90th percentile");
    }

    fn draw_area(&self, chart: &mut Chart) {
        let mut outline = self.median_line();
        let end = outline[outline.len() - 1];
        outline.push(Point { x: end.x, y: BOTTOM });
        outline.push(Point { x: LEFT, y: BOTTOM });
        chart.draw(ShapeStyle::Area, outline);
    }

    /// Draws max HP if it never changes and is within the plot.
    fn draw_max_hp(&self, chart: &mut Chart) {
        let Some(max_hp) = self.run.max_hp else { return };
        let can_grow = self.frame.scenario.steps().iter().any(|step| step.has(Key::GainMaxHp));
        if can_grow || self.frame.hp_scale.y(max_hp as f64) < TOP {
            return;
        }
        chart.draw(ShapeStyle::ReferenceLine, [LEFT, RIGHT].map(|x| self.frame.point(x, max_hp)));
        chart.add_to_legend(ShapeStyle::ReferenceLine, "max HP");
    }

    /// Draws the median HP, with its tooltips and marks.
    fn draw_main_line(&self, chart: &mut Chart) {
        let Self { frame, run } = *self;
        chart.description = format!("HP from {} at the start. {}", run.start_hp, words::verdict(frame.scenario, run));
        chart.draw(ShapeStyle::Line, self.median_line());

        let start = frame.point(LEFT, run.start_hp);
        chart.tooltips.push(Tooltip { point: start, title: "Start".to_owned(), text: format!("{} HP", run.start_hp) });
        for moment in &run.course {
            let title = moment_title(frame.scenario, moment);
            chart.tooltips.push(Tooltip {
                point: frame.point_after(moment),
                title,
                text: hp_text(frame.scenario, run, moment),
            });
        }

        if run.start_hp <= 0 {
            chart.mark(MarkStyle::Danger, start, format!("{} at the start", dies(frame.scenario)));
        }
        self.mark_lowest_hp(chart);
        if run.rolled {
            self.mark_deadliest_step(chart);
            self.mark_bottom_of_band(chart);
        }
        self.mark_stuck(chart);
    }

    /// Marks the closest call or the death of a run without chance.
    fn mark_lowest_hp(&self, chart: &mut Chart) {
        let Some(closest) = self.run.closest else { return };
        let Some(index) = self.run.course.iter().position(|moment| moment.lowest == Some(closest.hp)) else { return };
        let name = step_name(self.frame.scenario, closest.step);
        let text = match closest.hp {
            ..=0 => format!("{}: {name}", dies(self.frame.scenario)),
            hp => format!("Closest call, {hp} HP: {name}"),
        };
        chart.mark(MarkStyle::Danger, self.frame.point(self.x_of_lowest(index), closest.hp), text);
    }

    fn mark_deadliest_step(&self, chart: &mut Chart) {
        let Some(row) = self.run.deadliest() else { return };
        let step = self.run.steps[row].step;
        let Some(moment) = self.deadliest_moment_of(step).or_else(|| self.first_moment_from(step)) else { return };
        let text = format!("Deadliest: {}", step_name(self.frame.scenario, step));
        chart.mark(MarkStyle::Danger, self.frame.point_after(moment), text);
    }

    /// The first of a step's moments at which most die. In a thinned course a step may have none.
    fn deadliest_moment_of(&self, step: usize) -> Option<&ChartPoint> {
        let mut deadliest = None;
        let mut most_deaths = f64::NEG_INFINITY;
        let mut alive_before = 1.0;
        for moment in &self.run.course {
            let deaths = alive_before - moment.alive;
            if moment.step == step && deaths > most_deaths {
                deadliest = Some(moment);
                most_deaths = deaths;
            }
            alive_before = moment.alive;
        }
        deadliest
    }

    /// The first moment at or after the start of a step.
    fn first_moment_from(&self, step: usize) -> Option<&ChartPoint> {
        let steps = self.frame.scenario.steps();
        let start = match steps[step].time(Key::At) {
            Some(time) => time,
            None => 1 + steps[..step].iter().map(|earlier| earlier.occurrences() as i64).sum::<i64>(),
        };
        self.run.course.iter().find(|moment| x_value(moment) >= start)
    }

    /// With chance, the closest call is where the 10th percentile is lowest, if it ever falls below the start.
    fn mark_bottom_of_band(&self, chart: &mut Chart) {
        let lower_edge = self.run.course.iter().filter_map(|moment| Some((moment, moment.after?.p10)));
        let Some((moment, hp)) = lower_edge.min_by_key(|&(_, hp)| hp) else { return };
        if hp < self.run.start_hp {
            let text = format!("Closest call: {}", step_name(self.frame.scenario, moment.step));
            chart.mark(MarkStyle::Neutral, self.frame.point(self.frame.x(moment), hp), text);
        }
    }

    /// Marks the step at which the hero is stuck or, if nobody gets into it, the end of the line.
    fn mark_stuck(&self, chart: &mut Chart) {
        let Some((step, _)) = self.run.stuck_at else { return };
        let course = &self.run.course;
        let in_step = course.iter().rfind(|moment| moment.step == step);
        let Some(moment) = in_step.or_else(|| self.first_moment_from(step)).or(course.last()) else { return };
        let hp = moment.after.or(moment.before).map_or(0, |hp| hp.median);
        let text = format!("Stuck: {}", step_name(self.frame.scenario, step));
        chart.mark(MarkStyle::Danger, self.frame.point(self.frame.x(moment), hp), text);
    }
}

fn dies(scenario: &Scenario) -> String {
    capitalized(Voice::of(scenario).dies)
}

/// Its time, or on a route the number of its occurrence.
fn x_value(moment: &ChartPoint) -> i64 {
    moment.at.unwrap_or(moment.occurrence as i64)
}

fn occurrence_names(scenario: &Scenario) -> Vec<String> {
    let mut names = Vec::new();
    for (step, fields) in scenario.steps()[scenario.listed_steps()].iter().enumerate() {
        names.extend(std::iter::repeat_n(step_name(scenario, step), fields.occurrences() as usize));
    }
    names
}

fn moment_title(scenario: &Scenario, moment: &ChartPoint) -> String {
    let name = step_name(scenario, moment.step);
    match moment.at {
        Some(time) => format!("{name} at {}", clock(time)),
        None => name,
    }
}

/// What a tooltip says of HP at `moment`.
fn hp_text(scenario: &Scenario, run: &RunResult, moment: &ChartPoint) -> String {
    let Some(after) = moment.after else {
        let some_survive = run.rolled && run.survival > 0.0;
        let ending = if run.steps[moment.step].stuck { "Nobody gets through" } else { &dies(scenario) };
        return if some_survive { "Almost nobody is alive" } else { ending }.to_owned();
    };
    if run.rolled {
        let alive = share_alive(run, moment);
        return format!(
            "Median {} HP, 10–90%: {}. Alive: {alive}",
            words::percentile(&after, after.median),
            words::middle(&after)
        );
    }
    let change = format!("{} → {} HP", moment.before.unwrap_or(after).median, after.median);
    match moment.lowest {
        Some(lowest) if lowest < after.median => format!("{change}, lowest {lowest}"),
        _ => change,
    }
}

fn share_alive(run: &RunResult, moment: &ChartPoint) -> String {
    alive_in(run, &run.steps[moment.step], moment.alive)
}
