//! The text of every step alone: a table with a line for each.

use super::run::{SKIPPED, rounds, rounds_headings};
use super::story;
use super::table::{cell, table};
use super::voice::Voice;
use super::words;
use crate::answer::{Answer, Each};
use crate::diagnostic::{Diagnostic, Naming};
use crate::model::Scenario;
use crate::solve::each::{HpLost, StepAlone};
use crate::solve::result::{Outcome, RunResult};
use crate::solve::sweep::Grade;

impl Answer for Each {
    fn to_text(&self, _: Naming) -> String {
        let taken = || self.steps.iter().filter(|alone| !alone.is_skipped);
        let safe = taken().filter(|alone| Grade::of(&alone.run) == Grade::Certain).count();
        let all = words::count(taken().count(), "step");
        let rows = self.steps.iter().enumerate().map(|(step, alone)| row(&self.scenario, step, alone));
        let Voice { hero, .. } = Voice::of(&self.scenario);
        let [to_win, turns] = rounds_headings(&self.scenario);
        let table = table(
            &["step", "outcome", "someone falls", "HP lost", to_win, turns, "broken off", "cheaper at attack"],
            rows.collect(),
        );
        let mut headline = if self.steps.iter().any(|alone| alone.run.sample.is_some()) {
            format!("A fresh {hero} takes each of {all} alone.\n")
        } else {
            format!("A fresh {hero} is certain to survive {safe} of {all}, each taken alone.\n")
        };
        if !self.scenario.is_plain() {
            headline +=
                &format!("The {hero} starts each with the starting counters, and nothing that other steps give.\n");
        }
        if self.steps.iter().any(|alone| alone.is_skipped) {
            headline += &format!(
                "A step is skipped, and not counted, if its `times` is 0 or its `while` does not hold for that {hero}.\n"
            );
        }
        format!("{headline}\n{table}")
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.notices
    }
}

fn row(scenario: &Scenario, step: usize, alone: &StepAlone) -> Vec<String> {
    if alone.is_skipped {
        return vec![words::step(scenario, step), SKIPPED.to_owned()];
    }
    let run = &alone.run;
    let someone_falls = alone.nobody_falls.map(|nobody| match nobody {
        _ if run.rolled => words::share(run, (1.0 - nobody).max(run.death), nobody),
        0.0 => "yes".to_owned(),
        _ => "–".to_owned(),
    });
    let hp_lost = alone.hp_lost.map(|lost| match lost {
        HpLost::Exactly(hp) => hp.to_string(),
        HpLost::OnAverage(hp) => words::mean_within(hp, run.last.map_or(0.0, |last| last.margin)),
    });
    let [to_win, taken] = rounds(run, alone.rounds, alone.rounds_are_turns).map(cell);
    let broken_off = (alone.retreats > 0.0).then(|| story::times(run, alone.retreats));
    let name = words::step_with_repeats(scenario, step);
    let outcome = outcome(Voice::of(scenario), run);
    vec![name, outcome, cell(someone_falls), cell(hp_lost), to_win, taken, cell(broken_off), cell(alone.cheaper_at)]
}

fn outcome(voice: &Voice, run: &RunResult) -> String {
    match run.outcome() {
        Outcome::Survives => voice.survives.to_owned(),
        Outcome::Dies => voice.dies.to_owned(),
        Outcome::Stuck => "stuck".to_owned(),
        Outcome::Chance => {
            let mut text = format!("{} {}", words::survival_with_margin(run), voice.survives);
            if run.stuck > 0.0 {
                text += &format!(", {} stuck", words::share(run, run.stuck, run.survival + run.death));
            }
            text
        }
    }
}
