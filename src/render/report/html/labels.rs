//! Wording that several sections of the page share.

use crate::diagnostic::{Error, ErrorKind, Naming};
use crate::model::{Amount, Fields, Key, Parameter, Scenario, Value};
use crate::render::words;
use crate::solve::result::{RunResult, StepResult};
use crate::text::{printable, shortened};

/// The most characters of a var's name that fit in the heading of a panel.
const VAR_TITLE_LENGTH: usize = 30;
/// The most characters of an amount that fit beside a heading or under an axis.
const AMOUNT_LENGTH: usize = 24;
/// The most characters of an error, which is a few lines of a caption.
const ERROR_LENGTH: usize = 240;

pub const TIME_RAN_OUT: &str = "Not available: time ran out.";

/// At most `length` characters of a user's text, all of them printable.
pub fn excerpt(text: &str, length: usize) -> String {
    printable(&shortened(text, length))
}

/// At most `length` characters of a key's value, on one line. Moves and the monsters of a pack are only named.
pub fn value_excerpt(value: &Value, length: usize) -> String {
    let text = match value {
        Value::Script(script) => script.text().lines().map(str::trim).collect::<Vec<_>>().join(" ↵ "),
        Value::Tables(tables) => tables.iter().enumerate().map(name_in_a_list).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    };
    excerpt(&text, length)
}

/// `Goblin ×2`, or `#3` for one with no name.
fn name_in_a_list((index, fields): (usize, &Fields)) -> String {
    let name = fields.text(Key::Name).map_or_else(|| format!("#{}", index + 1), str::to_owned);
    match fields.get(Key::Count) {
        Some(count) => format!("{name} ×{count}"),
        None => name,
    }
}

pub fn amount_excerpt(amount: &Amount) -> String {
    excerpt(&amount.to_string(), AMOUNT_LENGTH)
}

/// `Wolf`, or `Step 3` for a step with no name.
pub fn step_name(scenario: &Scenario, step: usize) -> String {
    prefixed_if_unnamed(scenario, step, words::step(scenario, step))
}

/// `Wolf (2 times)`, for a row that stands for all of a step's repeats.
pub fn step_name_with_repeats(scenario: &Scenario, step: usize) -> String {
    prefixed_if_unnamed(scenario, step, words::step_with_repeats(scenario, step))
}

/// The same for a row of `run`.
pub fn row_name_with_repeats(scenario: &Scenario, run: &RunResult, row: &StepResult) -> String {
    prefixed_if_unnamed(scenario, row.step, words::row_with_repeats(scenario, run, row))
}

fn prefixed_if_unnamed(scenario: &Scenario, step: usize, label: String) -> String {
    if scenario.steps()[step].has(Key::Name) { label } else { format!("Step {label}") }
}

/// A parameter as a heading.
pub fn parameter_title(parameter: &Parameter) -> String {
    let Some((_, key)) = parameter.hero_key() else { return excerpt(parameter.name(), VAR_TITLE_LENGTH) };
    let title = match key {
        Key::MaxHp => "Max HP",
        Key::StartHp => "Starting HP",
        Key::Attack => "Attack",
        Key::Defense => "Defense",
        Key::Interval => "Interval",
        Key::HitChance => "Hit chance",
        Key::CritChance => "Crit chance",
        Key::CritDamage => "Crit damage",
        Key::DodgeChance => "Dodge chance",
        Key::Accuracy => "Accuracy",
        Key::Evasion => "Evasion",
        Key::Shield => "Shield",
        Key::RegenAmount => "Regeneration",
        Key::PotionCount => "Potions",
        Key::PotionHeal => "Potion's heal",
        _ => key.name(),
    };
    match parameter.name().strip_suffix(key.name()).and_then(|rest| rest.strip_suffix('.')) {
        Some(hero) => format!("{}: {title}", excerpt(hero, VAR_TITLE_LENGTH)),
        None => title.to_owned(),
    }
}

/// What stands in the place of a part of the report that ended in `error`.
pub fn not_available(error: &Error, naming: Naming) -> String {
    if error.kind() == ErrorKind::Stopped {
        return TIME_RAN_OUT.to_owned();
    }
    let cause = error.diagnostic().clone().named(naming).summary();
    format!("Not available: {}.", excerpt(&cause, ERROR_LENGTH))
}
