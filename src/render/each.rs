//! The text of every step alone: a table with a line for each.

use super::run::{ROUNDS_HEADINGS, SKIPPED, rounds};
use super::story;
use super::table::{cell, table};
use super::words;
use crate::answer::{Answer, Each};
use crate::diagnostic::{Diagnostic, Naming};
use crate::model::Scenario;
use crate::solve::each::{HpLost, StepAlone};
use crate::solve::result::Outcome;
use crate::solve::sweep::Grade;

impl Answer for Each {
    fn to_text(&self, _: Naming) -> String {
        let taken = || self.steps.iter().filter(|alone| !alone.is_skipped);
        let safe = taken().filter(|alone| Grade::of(&alone.run) == Grade::Certain).count();
        let all = words::count(taken().count(), "step");
        let rows = self.steps.iter().enumerate().map(|(step, alone)| row(&self.scenario, step, alone));
        let table = table(
            &["step", "outcome", "HP lost", ROUNDS_HEADINGS[0], ROUNDS_HEADINGS[1], "broken off", "cheaper at attack"],
            rows.collect(),
        );
        let mut headline = if self.steps.iter().any(|alone| alone.run.sample.is_some()) {
            format!("A fresh hero takes each of {all} alone.\n")
        } else {
            format!("A fresh hero is certain to survive {safe} of {all}, each taken alone.\n")
        };
        if !self.scenario.is_plain() {
            headline += "The hero starts each with the starting counters, and nothing that other steps give.\n";
        }
        if self.steps.iter().any(|alone| alone.is_skipped) {
            headline +=
                "A step is skipped, and not counted, if its `times` is 0 or its `while` does not hold for that hero.\n";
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
    let mut outcome = run.outcome().to_string();
    if run.outcome() == Outcome::Chance {
        outcome = format!("{} survives", words::survival_with_margin(run));
        if run.stuck > 0.0 {
            outcome += &format!(", {} stuck", words::share(run, run.stuck, run.survival + run.death));
        }
    }
    let hp_lost = alone.hp_lost.map(|lost| match lost {
        HpLost::Exactly(hp) => hp.to_string(),
        HpLost::OnAverage(hp) => words::mean_within(hp, run.last.map_or(0.0, |last| last.margin)),
    });
    let [to_win, taken] = rounds(run, alone.rounds, alone.rounds_are_turns).map(cell);
    let broken_off = (alone.retreats > 0.0).then(|| story::times(run, alone.retreats));
    let name = words::step_with_repeats(scenario, step);
    vec![name, outcome, cell(hp_lost), to_win, taken, cell(broken_off), cell(alone.cheaper_at)]
}
