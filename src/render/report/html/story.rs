//! The sections on the moves that are taken, and on the counters that survivors end with.

use crate::diagnostic::Naming;
use crate::model::Scenario;
use crate::render::story::{MoveTally, counter_cells, counters_to_show, not_counted, not_followed};
use crate::render::words;
use crate::solve::result::RunResult;

/// A panel with a table of names and their figures.
pub struct StoryPanel {
    /// In the page.
    pub id: &'static str,
    pub title: &'static str,
    pub caption: String,
    pub headings: Vec<String>,
    /// Each starts with its name. One that stands for rows that are left out has nothing else.
    pub rows: Vec<Vec<String>>,
}

/// The panels that have anything to say.
pub fn panels(scenario: &Scenario, run: &RunResult, naming: Naming) -> Vec<StoryPanel> {
    [moves(scenario, run), counters(scenario, run, naming)].into_iter().flatten().collect()
}

fn moves(scenario: &Scenario, run: &RunResult) -> Option<StoryPanel> {
    let tally = MoveTally::of(scenario, run);
    let note = not_counted(scenario, run);
    if tally.rows.is_empty() && note.is_none() {
        return None;
    }
    let mut headings = vec!["Move".to_owned()];
    headings.extend(tally.steps.iter().map(|&step| words::step_name(scenario, step)));
    headings.push(if tally.steps.is_empty() { "Uses" } else { "In all" }.to_owned());
    let mut caption = if run.rolled {
        "How often each is taken, on average over all runs, also those that end early."
    } else {
        "How often each is taken."
    }
    .to_owned();
    if let Some(note) = note {
        caption += &format!(" {note}");
    }
    Some(StoryPanel { id: "moves", title: "Moves", caption, headings, rows: tally.cells(run) })
}

fn counters(scenario: &Scenario, run: &RunResult, naming: Naming) -> Option<StoryPanel> {
    if counters_to_show(scenario, run).is_empty() || run.last.is_none() {
        return None;
    }
    let mut headings = vec!["Counter".to_owned(), "At the end".to_owned()];
    headings.extend(run.rolled.then(|| "10–90%".to_owned()));
    let mut caption = match (scenario.is_party(), run.rolled) {
        (false, false) => "What the hero ends with.",
        (false, true) => "What survivors end with, on average.",
        (true, false) => "What the party and its first hero end with.",
        (true, true) => "What the party and its first hero have after a win, on average.",
    }
    .to_owned();
    if let Some(note) = not_followed(scenario, run, None, naming) {
        caption += &format!(" {note}");
    }
    Some(StoryPanel { id: "counters", title: "Counters", caption, headings, rows: counter_cells(scenario, run) })
}
