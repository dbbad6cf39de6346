//! The text of a run: the verdict, a table of the steps, the moves and counters, and a histogram of how it ends.

use super::histogram::histogram;
use super::party::Roster;
use super::table::{cell, folded, table};
use super::voice::Voice;
use super::words::{self, nonzero_if};
use super::{margins, story};
use crate::answer::{Answer, Run, stuck_in};
use crate::diagnostic::{Diagnostic, Naming};
use crate::model::{Key, Scenario, clock};
use crate::solve::result::{Measured, RunResult, StepResult};

/// The remark on a step whose `while` never holds.
pub const SKIPPED: &str = "skipped";

/// The attacks that the hero needs to win a plain fight, and the turns that the hero takes in one with scripts.
pub fn rounds_headings(scenario: &Scenario) -> [&'static str; 2] {
    ["rounds to win", Voice::of(scenario).turns_taken]
}

impl Answer for Run {
    fn to_text(&self, naming: Naming) -> String {
        let Self { scenario, result, .. } = self;
        let mut headline = words::verdict(scenario, result) + "\n";
        headline.extend(result.sample.map(|sample| margins::source(sample) + "\n"));
        headline += &evidence(scenario, result);
        if let Some(place) = words::where_stuck(scenario, result) {
            headline += &format!("{place}\n");
        }
        let survivors = format!("{}s", Voice::of(scenario).survivor);
        let ending = match self.measured_amount.as_deref().map(words::label).zip(result.measured.as_ref()) {
            Some((amount, measured)) => {
                headline += &measurement(&amount, measured, result, &survivors, self.measures_all);
                histogram(
                    &amount,
                    if self.measures_all { "all runs" } else { &survivors },
                    &measured.distribution,
                    result,
                )
            }
            None => histogram(&format!("final {}", Voice::of(scenario).hp), &survivors, &result.distribution, result),
        };
        let mut paragraphs = vec![
            headline,
            Roster::of(scenario, result).map(|roster| roster.to_text()).unwrap_or_default(),
            steps(scenario, result),
            story::moves(scenario, result),
            story::counters(scenario, result, self.measured_amount.as_deref(), naming),
            ending,
        ];
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs.join("\n")
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        self.notices.diagnostics()
    }
}

/// The line under the verdict, if there is one.
fn evidence(scenario: &Scenario, run: &RunResult) -> String {
    let Voice { hp, death, .. } = Voice::of(scenario);
    match (&run.closest, run.deadliest()) {
        (Some(closest), _) if closest.hp > 0 => {
            format!("Closest call: {} {hp} {}.\n", closest.hp, words::moment(scenario, closest))
        }
        (None, Some(deadliest)) if run.steps.len() > 1 => {
            let row = &run.steps[deadliest];
            let share = row.death / run.death;
            let others_may_kill = run.steps.iter().filter(|row| row.may_die).count() > 1;
            let share = words::share_among(run, run.death, share, nonzero_if(others_may_kill, 1.0 - share));
            format!("Deadliest step: {}, with {share} of the {death}s.\n", scenario.mention(row.step))
        }
        _ => String::new(),
    }
}

/// What the measured `amount` comes to, as a line.
fn measurement(amount: &str, measured: &Measured, run: &RunResult, survivors: &str, is_of_all_runs: bool) -> String {
    match measured.summary {
        None if run.survival > 0.0 => format!("Too few survive to measure {amount}.\n"),
        None => format!("There are no {survivors} to measure {amount} on.\n"),
        Some(summary) if !run.rolled => format!("At the end, {amount} is {}.\n", summary.median),
        Some(summary) => {
            let mean = margins::mean_with_margin(summary);
            let whose = if is_of_all_runs { "Over all runs".to_owned() } else { format!("For {survivors}") };
            let percentiles =
                format!("median {}, 10–90%: {}", words::percentile(&summary, summary.median), words::middle(&summary));
            format!("{whose}, {amount} is {mean} on average ({percentiles}).\n")
        }
    }
}

/// The chance of being stuck in a step, if that can happen. A plain scenario needs no such figure: its
/// verdict has it.
pub fn stuck_here(scenario: &Scenario, run: &RunResult, row: &StepResult) -> Option<String> {
    let stuck = stuck_in(run, row);
    if (scenario.is_plain() && run.sample.is_none()) || stuck == 0.0 {
        return None;
    }
    Some(words::share(run, stuck, run.survival + run.death + (run.stuck - stuck).max(0.0)))
}

/// How many of a step's fights are broken off in a run, if any can be.
pub fn broken_off(run: &RunResult, row: &StepResult) -> Option<String> {
    (row.retreats > 0.0).then(|| story::times(run, row.retreats))
}

/// A fight's mean length, under whichever of the [`rounds_headings`] it belongs.
pub fn rounds(run: &RunResult, rounds: Option<f64>, are_turns: bool) -> [Option<String>; 2] {
    let text = rounds.map(|rounds| words::mean_count(run, rounds));
    if are_turns { [None, text] } else { [text, None] }
}

/// Tells the rows whose `while` never holds from those that nobody gets to.
pub struct Skips<'a> {
    scenario: &'a Scenario,
    run: &'a RunResult,
    /// Some hero gets past all rows before this one.
    passed_until: usize,
}

impl<'a> Skips<'a> {
    pub fn of(scenario: &'a Scenario, run: &'a RunResult) -> Self {
        let last_reached = run.steps.iter().rposition(|row| row.reached > 0).unwrap_or(0);
        let passed_until = if run.survival > 0.0 { run.steps.len() } else { last_reached };
        Self { scenario, run, passed_until }
    }

    /// Whether the hero gets to the row at `index`, and always passes it by.
    pub fn has(&self, index: usize) -> bool {
        let row = &self.run.steps[index];
        let step = &self.scenario.steps()[row.step];
        row.reached == 0 && index < self.passed_until && (step.has(Key::While) || step.is_absent())
    }
}

/// The chance of dying in a step; a dash if that is impossible.
pub fn dies_here(run: &RunResult, row: &StepResult) -> String {
    if !row.may_die && run.sample.is_none() {
        return "–".to_owned();
    }
    let any_other_end = run.survival + run.stuck + (run.death - row.death).max(0.0);
    words::share(run, nonzero_if(row.may_die, row.death), any_other_end)
}

/// The chance of having got through a step.
pub fn alive_after(run: &RunResult, row: &StepResult) -> String {
    alive_in(run, row, row.alive)
}

/// The chance `alive`, at some point of a step. It reads 0% or 100% only if that is certain, whatever rounding has
/// made of the chance.
pub fn alive_in(run: &RunResult, row: &StepResult, alive: f64) -> String {
    let mut rows_so_far = run.steps.iter().take_while(|earlier| earlier.step <= row.step);
    let may_be_stuck = run.stuck > 0.0 && rows_so_far.any(|earlier| earlier.stuck_chance > 0.0);
    let out = if row.may_be_dead || may_be_stuck { (1.0 - alive).max(f64::MIN_POSITIVE) } else { 0.0 };
    words::share(run, nonzero_if(run.survival > 0.0, alive), out)
}

/// Without chance: the HP that a step's blows took, or a dash.
pub fn hp_lost(row: &StepResult) -> String {
    match row.lost {
        Some(lost @ 1..) => lost.to_string(),
        _ => "–".to_owned(),
    }
}

/// The cells of shield and potions after each step. A column is left empty if the hero never has any.
pub struct Supplies {
    has_shield: bool,
    has_potions: bool,
}

impl Supplies {
    pub fn of(scenario: &Scenario, run: &RunResult) -> Self {
        Self { has_shield: run.steps.iter().any(|row| row.shield > 0.0), has_potions: scenario.has_potions() }
    }

    pub fn cells(&self, run: &RunResult, row: &StepResult) -> [String; 2] {
        let has_survivors = row.hp.is_some();
        let shield = (has_survivors && self.has_shield).then(|| words::mean_count(run, row.shield));
        let potions = (has_survivors && self.has_potions).then(|| words::mean_count(run, row.potions));
        [cell(shield), cell(potions)]
    }
}

/// The table of the steps that the hero can reach. A timeline's times are shown as on a clock.
pub fn steps(scenario: &Scenario, run: &RunResult) -> String {
    let on_a_clock = |step: usize| cell(scenario.steps()[step].time(Key::At).map(clock));
    let skips = Skips::of(scenario, run);
    let reached: Vec<usize> =
        (0..run.steps.len()).filter(|&row| run.steps[row].reached > 0 || skips.has(row)).collect();
    let dies_here = format!("{} here", Voice::of(scenario).dies);
    let [to_win, taken] = rounds_headings(scenario);
    let hp_columns: &[&str] = if run.rolled {
        &[&dies_here, "stuck here", "alive", "HP after", "10–90%"]
    } else {
        &["HP lost", "HP after"]
    };
    let header = [&["step", "at"], hp_columns, &["shield", "potions", to_win, taken, "broken off", ""]].concat();
    let worst = worst_row(run);
    let worst_line = reached.iter().position(|&row| Some(row) == worst);
    let supplies = Supplies::of(scenario, run);
    let line = |line: usize| {
        let row = &run.steps[reached[line]];
        if skips.has(reached[line]) {
            let mut cells = vec![words::step(scenario, row.step)];
            cells.resize(header.len() - 1, String::new());
            cells.push(SKIPPED.to_owned());
            return cells;
        }
        let mut cells = vec![words::row_with_repeats(scenario, run, row), on_a_clock(row.step)];
        if run.rolled {
            cells.extend(cells_with_chance(scenario, run, row));
        } else {
            cells.extend([hp_lost(row), cell(row.hp.map(|hp| hp.median))]);
        }
        cells.extend(supplies.cells(run, row));
        cells.extend(rounds(run, row.rounds, row.rounds_are_turns).map(cell));
        cells.push(cell(broken_off(run, row)));
        cells.push(cell(remark(scenario, run, reached[line], worst)));
        cells
    };
    let mut text = table(&header, folded(reached.len(), worst_line.as_slice(), line));
    if reached.len() < run.steps.len() {
        text += &format!("Not reached: {}.\n", words::count(run.steps.len() - reached.len(), "step"));
    }
    text
}

fn cells_with_chance(scenario: &Scenario, run: &RunResult, row: &StepResult) -> [String; 5] {
    let alive = if row.stuck { String::new() } else { alive_after(run, row) };
    let stuck = cell(stuck_here(scenario, run, row));
    [dies_here(run, row), stuck, alive, cell(row.hp.map(words::mean_of)), cell(row.hp.as_ref().map(words::middle))]
}

/// The index of the row that matters most: the deadliest, or without chance the one with the lowest HP.
pub fn worst_row(run: &RunResult) -> Option<usize> {
    if run.rolled { run.deadliest() } else { run.closest.map(|closest| closest.row) }
}

/// Why the row at `index` stands out, if it does. `worst` is the run's [`worst_row`].
pub fn remark(scenario: &Scenario, run: &RunResult, index: usize, worst: Option<usize>) -> Option<&'static str> {
    let row = &run.steps[index];
    if row.stuck {
        Some("stuck")
    } else if !run.rolled && run.unhurt_step == Some(row.step) {
        Some(Voice::of(scenario).dies)
    } else if worst != Some(index) {
        None
    } else if run.rolled {
        Some("deadliest")
    } else if row.death > 0.0 {
        Some(Voice::of(scenario).dies)
    } else {
        Some("closest call")
    }
}
