//! The text of best play: the figures, the advice, and the moves that are never worth taking.

use super::apart::{self, Odds};
use super::{margins, table, words};
use crate::answer::{Answer, Best};
use crate::diagnostic::{Diagnostic, Naming};
use crate::model::{Key, Owner, Scenario, clock};
use crate::solve::best::{Figure, HeroMove, Press, Tactic, has_choices};
use crate::solve::target::TOLERANCE;
use crate::text::printable;

/// The headings of a timetable.
pub const TIMETABLE_COLUMNS: [&str; 3] = ["time", "press", "for"];

pub fn nothing_to_choose(scenario: &Scenario) -> &'static str {
    if scenario.is_party() {
        "There is nothing to choose: no hero has moves, and no step is optional."
    } else {
        "There is nothing to choose: the hero has no moves, and no step is optional."
    }
}

/// Whose survival is in question.
fn subject(scenario: &Scenario) -> &'static str {
    if scenario.is_party() { "party" } else { "hero" }
}

impl Answer for Best {
    fn to_text(&self, _: Naming) -> String {
        let Wording { headline, remarks, advice, needless_moves } = Wording::of(self);
        let mut lines = vec![headline];
        lines.extend(remarks);
        if let Some(Advice { lead, rules }) = advice {
            let width = rules.len().to_string().len();
            lines.extend([String::new(), lead]);
            lines.extend(rules.iter().enumerate().map(|(index, rule)| format!("  {:width$}. {rule}", index + 1)));
        }
        if let Some(timetable) = &self.result.timetable {
            let row = |index: usize| timetable_row(&self.scenario, &timetable.presses[index]).into();
            let rows = (0..timetable.presses.len()).map(row).collect();
            lines.extend([String::new(), table::table(&TIMETABLE_COLUMNS, rows).trim_end().to_owned()]);
        }
        if let Some(needless) = needless_moves {
            lines.extend([String::new(), needless]);
        }
        lines.join("\n") + "\n"
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.result.notices
    }
}

/// All that the screen and the report say of best play, in sentences that are safe to print.
pub struct Wording {
    pub headline: String,
    /// What it takes to read the headline rightly.
    pub remarks: Vec<String>,
    /// `None` if no choice can make a difference.
    pub advice: Option<Advice>,
    pub needless_moves: Option<String>,
}

pub struct Advice {
    /// What the rules give. It ends in a colon.
    pub lead: String,
    pub rules: Vec<String>,
}

impl Wording {
    pub fn of(best: &Best) -> Self {
        let [value, as_written, advised] = figures(best);
        let choices_matter = has_choices(&best.scenario) && best.value() > 0.0;
        Self {
            headline: headline(best, &value, &as_written),
            remarks: remarks(best),
            advice: choices_matter.then(|| Advice { lead: lead(best, &advised), rules: rules(best) }),
            needless_moves: needless_moves(best).filter(|_| choices_matter),
        }
    }
}

/// Those of best play, of play as written and of the advice.
fn figures(best: &Best) -> [String; 3] {
    let as_written = unless_same_as(best.value(), best.as_written());
    let advised = unless_same_as(best.value(), unless_same_as(as_written, best.advised()));
    let figures = [best.value(), as_written, advised];
    let [value, as_written, advised] = match best.goal {
        Some(_) => apart::means(figures),
        None => apart::chances(figures.map(|survival| Odds { survival, failure: 1.0 - survival })),
    };
    let advised = with_margin(best, best.result.advised).unwrap_or(advised);
    let as_written = with_margin(best, best.result.as_written).unwrap_or(as_written);
    [if best.proved() { value } else { advised.clone() }, as_written, advised]
}

/// `None` if it is not sampled.
fn with_margin(best: &Best, figure: Figure) -> Option<String> {
    let (sample, [_, high]) = figure.sample?;
    Some(match best.goal {
        Some(_) => margins::with_margin(figure.value, high - figure.value),
        None => words::spelt_out(&margins::percent_with_margin(sample, figure.value)),
    })
}

/// Its cells under [`TIMETABLE_COLUMNS`].
pub fn timetable_row(scenario: &Scenario, press: &Press) -> [String; 3] {
    let blows =
        press.blows.iter().map(|blow| format!("{} at {}", words::step_name(scenario, blow.step), clock(blow.at)));
    [clock(press.at), words::step_name(scenario, press.step), blows.collect::<Vec<_>>().join(", ")]
}

/// `other` in place of a `figure` that may differ from it only by rounding. What is certain stays apart from what is not.
fn unless_same_as(other: f64, figure: f64) -> f64 {
    let is_same = (figure - other).abs() <= other * TOLERANCE && (figure == 1.0) == (other == 1.0);
    if is_same { other } else { figure }
}

fn headline(best: &Best, value: &str, as_written: &str) -> String {
    let goal = best.goal.as_deref().map(printable);
    let subject = subject(&best.scenario);
    match (goal, has_choices(&best.scenario)) {
        (None, false) => format!("The {subject} survives {value} of the time."),
        (None, true) if !best.proved() && best.value() == 0.0 => {
            "No way of playing was found that survives.".to_owned()
        }
        (None, true) if !best.proved() => {
            format!("The best play that was found survives {value} of the time; as written, {as_written}.")
        }
        (Some(goal), true) if !best.proved() => {
            format!("The best play that was found ends with {goal} at {value} on average; as written, {as_written}.")
        }
        (None, true) if best.value() == 0.0 => "No way of playing survives.".to_owned(),
        (None, true) => format!("Best play survives {value} of the time; as written, {as_written}."),
        (Some(goal), false) => format!("The {subject} ends with {goal} at {value} on average."),
        (Some(goal), true) if best.value() == 0.0 => format!("No way of playing survives with {goal} above 0."),
        (Some(goal), true) => format!("Best play ends with {goal} at {value} on average; as written, {as_written}."),
    }
}

fn remarks(best: &Best) -> Vec<String> {
    let mut remarks = Vec::new();
    if !best.proved() && has_choices(&best.scenario) {
        remarks.push(if best.value() > 0.0 {
            "It comes from a search, and is not proved to be the best."
        } else {
            "That comes from a search, and is not proved."
        });
    }
    if best.goal.is_some() {
        remarks.push("A run that dies or is stuck counts as 0.");
    }
    if !best.result.tactic.steps.is_empty() {
        remarks.push(if best.scenario.steps().iter().any(|step| step.has(Key::StepCooldown)) {
            "As written, an optional step is skipped only for its cooldown."
        } else {
            "As written, no optional step is skipped."
        });
    }
    let has_a_price = |step: usize| best.scenario.is_optional(step) && best.scenario.steps()[step].has(Key::Takes);
    if !best.result.tactic.steps.is_empty() && best.scenario.listed_steps().any(has_a_price) {
        remarks.push("A run is stuck at one that cannot be paid for.");
    }
    if !has_choices(&best.scenario) {
        remarks.push(nothing_to_choose(&best.scenario));
    }
    remarks.into_iter().map(str::to_owned).chain(best.result.sample().map(margins::source)).collect()
}

fn lead(best: &Best, advised: &str) -> String {
    let is_new = best.result.tactic != Tactic::default();
    let subject = subject(&best.scenario);
    match (is_new, best.result.advice_is_best()) {
        (true, _) if !best.proved() => "It follows this advice:".to_owned(),
        (true, true) => "This advice does as well as best play:".to_owned(),
        (true, false) if best.goal.is_some() => format!("With just this advice, the average is {advised}:"),
        (true, false) => format!("With just this advice, the {subject} survives {advised} of the time:"),
        (false, true) => "The scenario's own rules do as well as best play:".to_owned(),
        (false, false) => "No short advice was found that does better than the scenario's own rules:".to_owned(),
    }
}

/// The advice, with what to do where none of it applies.
fn rules(best: &Best) -> Vec<String> {
    best.rules.iter().flat_map(|rules| rules.all()).map(|rule| format!("{}.", printable(rule))).collect()
}

fn needless_moves(best: &Best) -> Option<String> {
    let name = if best.scenario.is_party() { words::fighter_and_move } else { words::move_name };
    let name_of = |&HeroMove { entry, index }: &HeroMove| name(&best.scenario, Owner::Hero(entry), Some(index));
    let names: Vec<_> = best.result.needless_moves.iter().map(name_of).collect();
    let opening = "Never worth taking, since another choice is always at least as good";
    (!names.is_empty())
        .then(|| format!("{opening}: {}.", names.join(if best.scenario.is_party() { "; " } else { ", " })))
}
