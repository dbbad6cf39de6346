//! The section on the steps that cost most: in deaths where there is chance, and otherwise in HP.

use super::chart::Chart;
use super::course;
use super::labels::step_name;
use crate::model::Scenario;
use crate::render::run::dies_here;
use crate::solve::result::{RunResult, StepResult};

/// As many bars as are about as tall as the panel beside them.
const MAX_BARS: usize = 10;
/// A chart takes the room of half of the bars.
const MAX_BARS_UNDER_CHART: usize = MAX_BARS / 2;
/// Rarer deaths are lost in the rounding of the chance of being alive, from which their chart is drawn.
const MIN_CHARTED_DEATH: f64 = 1e-9;

pub struct CostlySteps {
    pub title: &'static str,
    pub caption: String,
    /// For deaths that are spread over more steps than have a bar.
    pub chart: Option<Chart>,
    /// In the order of the steps.
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub name: String,
    /// In percent of the longest.
    pub length: f64,
    pub value: String,
    pub is_worst: bool,
}

impl CostlySteps {
    /// `None` if no step costs anything.
    pub fn of(scenario: &Scenario, run: &RunResult) -> Option<Self> {
        let mut rows = candidates_worst_first(run);
        let highest_cost = rows.iter().map(|row| cost(run, row)).fold(0.0, f64::max);
        if highest_cost == 0.0 {
            return None;
        }
        let worst_step = rows[0].step;
        let candidate_count = rows.len();

        let mut chart = None;
        if run.rolled && candidate_count > MAX_BARS && run.death > MIN_CHARTED_DEATH {
            chart = Some(course::deaths_chart(scenario, run));
            rows.truncate(MAX_BARS_UNDER_CHART);
        } else {
            rows.truncate(MAX_BARS);
        }
        rows.sort_by_key(|row| row.step);

        let mut caption = what_bars_measure(scenario, run).to_owned();
        if rows.len() < candidate_count {
            caption += &format!(" The bars are the worst {} of {candidate_count}.", rows.len());
        }
        let bar = |row: &StepResult| Bar {
            name: step_name(scenario, row.step),
            length: 100.0 * (cost(run, row) / highest_cost),
            value: if run.rolled { dies_here(run, row) } else { row.lost.unwrap_or(0).to_string() },
            is_worst: row.step == worst_step,
        };
        let title = match (run.rolled, scenario.is_party()) {
            (false, _) => "Where the HP goes",
            (true, false) => "Where the deaths happen",
            (true, true) => "Where the party loses",
        };
        Some(Self { title, caption, chart, bars: rows.into_iter().map(bar).collect() })
    }
}

fn cost(run: &RunResult, row: &StepResult) -> f64 {
    if run.rolled { row.death } else { row.lost.unwrap_or(0) as f64 }
}

/// The steps that cost something. With chance, the safe ones too if all have room.
fn candidates_worst_first(run: &RunResult) -> Vec<&StepResult> {
    let shows_safe_steps = run.rolled && run.steps.len() <= MAX_BARS;
    let is_candidate = |row: &&StepResult| cost(run, row) > 0.0 || (shows_safe_steps && row.reached > 0);
    let mut rows: Vec<_> = run.steps.iter().filter(is_candidate).collect();
    // Without chance, this puts the step that kills first, even if another takes more HP.
    rows.sort_by(|a, b| b.death.total_cmp(&a.death).then(cost(run, b).total_cmp(&cost(run, a))));
    rows
}

fn what_bars_measure(scenario: &Scenario, run: &RunResult) -> &'static str {
    if run.rolled && scenario.is_party() {
        "The chance that the last hero falls in each step."
    } else if run.rolled {
        "The chance of dying in each step."
    } else if run.death > 0.0 {
        "HP lost in each step, up to the one that kills."
    } else {
        "HP lost in each step, before any healing."
    }
}
