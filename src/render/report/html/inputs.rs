//! The section that lists the hero and its moves, the vars and the rules as they were used.

use super::labels::{excerpt, value_excerpt};
use crate::model::{Fields, Key, Owner, Scenario};
use crate::render::words;

/// Further vars are only counted. A scenario may have thousands.
const MAX_VARS: usize = 60;
/// The most characters of a var's name, and of a value, which may be a long formula.
const NAME_LENGTH: usize = 40;
const VALUE_LENGTH: usize = 200;

/// One table of the scenario file.
pub struct InputGroup {
    pub heading: &'static str,
    pub inputs: Vec<InputRow>,
}

pub struct InputRow {
    pub name: String,
    pub value: String,
}

/// The groups that have anything in them.
pub fn groups(scenario: &Scenario) -> Vec<InputGroup> {
    let mut groups = vec![
        InputGroup { heading: "Hero", inputs: keys(scenario.hero()) },
        InputGroup { heading: "The hero's moves", inputs: moves(scenario) },
        InputGroup { heading: "Vars", inputs: vars(scenario) },
        InputGroup { heading: "Rules", inputs: keys(scenario.rules()) },
    ];
    groups.retain(|group| !group.inputs.is_empty());
    groups
}

fn keys(fields: &Fields) -> Vec<InputRow> {
    let mut inputs = Vec::new();
    for (key, value) in fields.iter().filter(|&(key, _)| key != Key::Move) {
        inputs.push(InputRow { name: key.name().to_owned(), value: value_excerpt(value, VALUE_LENGTH) });
    }
    inputs
}

fn moves(scenario: &Scenario) -> Vec<InputRow> {
    let mut inputs = Vec::new();
    for (index, fields) in scenario.hero().moves().iter().enumerate() {
        let parts = keys(fields).into_iter().filter(|part| part.name != Key::Name.name());
        let parts: Vec<_> = parts.map(|part| format!("{}\u{a0}{}", part.name, part.value)).collect();
        inputs.push(InputRow { name: words::move_name(scenario, Owner::HERO, Some(index)), value: parts.join(" · ") });
    }
    inputs
}

fn vars(scenario: &Scenario) -> Vec<InputRow> {
    let vars = scenario.vars();
    let mut inputs = Vec::new();
    for (name, value) in vars.iter().take(MAX_VARS) {
        inputs.push(InputRow { name: excerpt(name, NAME_LENGTH), value: value.to_string() });
    }
    if vars.len() > MAX_VARS {
        inputs.push(InputRow { name: "…".to_owned(), value: format!("{} more", vars.len() - MAX_VARS) });
    }
    inputs
}
