//! The section on the least that survives: a card for each of max HP, attack and defense.

use super::labels::{amount_excerpt, not_available, parameter_title};
use crate::diagnostic::Naming;
use crate::model::{Fields, Key, Scenario};
use crate::render::words;
use crate::solve::min::{MinResult, Obstacle};
use crate::solve::report::{LeastValue, Sensitivity, SurvivalGoal};

/// The stretches of failing values that a note lists. The curve shows the rest.
const MAX_LISTED_STRETCHES: usize = 3;

/// The least values of one hero key.
pub struct LeastValueCard {
    /// The parameter's name, fit for an id.
    pub key: String,
    pub title: String,
    pub present_value: String,
    /// One for each goal, or none if no search gave an answer.
    pub rows: Vec<GoalRow>,
    pub notes: Vec<String>,
}

/// The least value for one goal.
pub struct GoalRow {
    pub goal: SurvivalGoal,
    pub value: Option<i64>,
    /// Shown if there is no value.
    pub why_no_value: &'static str,
    /// How far the value is from the present one, or that it is not proved.
    pub remark: String,
    pub is_proved: bool,
    /// Whether it is near the least. Any other value that is not proved is only enough.
    pub is_estimate: bool,
}

pub fn cards(scenario: &Scenario, sensitivities: &[Sensitivity], naming: Naming) -> Vec<LeastValueCard> {
    let mut cards = Vec::new();
    for sensitivity in sensitivities {
        if let Some((entry, key)) = sensitivity.parameter.hero_key()
            && sensitivity.is_worth_a_search
        {
            cards.push(LeastValueCard {
                key: sensitivity.parameter.name().replace(char::is_whitespace, "_"),
                title: parameter_title(&sensitivity.parameter),
                present_value: present_value(&scenario.heroes()[entry], sensitivity, key),
                rows: rows(sensitivity),
                notes: notes(scenario, sensitivity, key, naming),
            });
        }
    }
    cards
}

/// A number, or the amount as it is written if it is a roll or was never worked out.
fn present_value(hero: &Fields, sensitivity: &Sensitivity, key: Key) -> String {
    match hero.amount(key) {
        Some(amount) if sensitivity.roll.is_some() || !sensitivity.is_read => amount_excerpt(amount),
        _ => sensitivity.present_value.to_string(),
    }
}

fn rows(sensitivity: &Sensitivity) -> Vec<GoalRow> {
    if sensitivity.least_values.iter().all(|least| least.result.is_err()) {
        return Vec::new();
    }
    let row = |least: &LeastValue| GoalRow {
        goal: least.goal,
        value: least.value(),
        why_no_value: why_no_value(least),
        remark: remark(least, sensitivity),
        is_proved: least.is_proved(),
        is_estimate: is_finished_estimate(least),
    };
    sensitivity.least_values.iter().map(row).collect()
}

fn is_finished_estimate(least: &LeastValue) -> bool {
    least.result.as_ref().is_ok_and(|found| found.sample.is_some() && !found.is_unfinished())
}

fn why_no_value(least: &LeastValue) -> &'static str {
    let Ok(found) = &least.result else { return "not available" };
    if found.is_unfinished() {
        return "not known";
    }
    if !found.proved() {
        return "none found";
    }
    // In these cases the hero may well survive, only not as often as the goal asks.
    let can_miss_for_ever = matches!(found.obstacle, Some(Obstacle::Endless(_)));
    if !least.goal.is_certainty() || can_miss_for_ever { "out of reach" } else { "no value survives" }
}

fn remark(least: &LeastValue, sensitivity: &Sensitivity) -> String {
    let Ok(found) = &least.result else { return String::new() };
    if !found.proved() {
        let remark = match found.sample {
            None => "not proved",
            Some(_) if found.is_unfinished() => "search unfinished",
            Some(_) => "sampled",
        };
        return remark.to_owned();
    }
    let Some(value) = found.value() else { return String::new() };
    if sensitivity.starts_search_below_zero(value) {
        return "the lowest tried".to_owned();
    }
    match value - sensitivity.present_value {
        0 => "as now".to_owned(),
        more @ 1.. => format!("{more} more"),
        less => format!("{} less", -less),
    }
}

fn notes(scenario: &Scenario, sensitivity: &Sensitivity, key: Key, naming: Naming) -> Vec<String> {
    if !sensitivity.is_read {
        let has_a_fight = scenario.steps().iter().any(Fields::is_fight);
        if key == Key::Attack && has_a_fight {
            return vec!["Not available: the hero has no usual attack.".to_owned()];
        }
        let why = if key == Key::Attack { "no step is a fight" } else { "no step has an attack" };
        return vec![format!("Makes no difference: {why}.")];
    }
    let note = |least: &LeastValue| match &least.result {
        Ok(found) => obstacle_note(scenario, found).or_else(|| failing_values_note(found, least.goal)),
        Err(error) => Some(match &sensitivity.roll {
            Some(amount) => {
                let what = if amount.rolls() { "a roll" } else { "an amount that reads the state" };
                format!("Not available: {what} has no least value. Its curve below adds a number to it.")
            }
            None => not_available(error, naming),
        }),
    };
    let mut notes: Vec<_> = sensitivity.least_values.iter().filter_map(note).collect();
    notes.dedup();
    notes
}

/// What no value can overcome, if the search has proved that.
fn obstacle_note(scenario: &Scenario, found: &MinResult) -> Option<String> {
    if !found.proved() {
        return None;
    }
    Some(match found.obstacle? {
        Obstacle::Stuck(step, why) => format!("Stuck at {}.", words::stuck(scenario, step, why)),
        Obstacle::Endless(step) => format!("The hero can miss for ever in {}.", scenario.mention(step)),
    })
}

/// The values above the least that fail again, if there are any.
fn failing_values_note(found: &MinResult, goal: SurvivalGoal) -> Option<String> {
    let stretches = found.fails_above();
    if stretches.is_empty() {
        return None;
    }
    let mut listed = Vec::new();
    for stretch in stretches.iter().take(MAX_LISTED_STRETCHES) {
        let from = stretch.start();
        let to = stretch.end();
        listed.push(if from == to { from.to_string() } else { format!("{from}–{to}") });
    }
    if stretches.len() > MAX_LISTED_STRETCHES {
        listed.push("…".to_owned());
    }
    let fails = if goal.is_certainty() { "fails".to_owned() } else { format!("is under {}%", goal.percent) };
    Some(format!("More is not always better: {} {fails}.", listed.join(", ")))
}
