//! The section that lists the heroes and their moves, the vars and the rules as they were used.

use super::labels::{excerpt, value_excerpt};
use crate::answer::{GroupReport, Groups};
use crate::model::{Fields, Key, Owner, Scenario};
use crate::render::words;

/// Further vars are only counted. A scenario may have thousands.
const MAX_VARS: usize = 60;
/// Likewise for the entries of a party.
const MAX_HEROES: usize = 60;
/// The most characters of a var's name, and of a value, which may be a long formula.
const NAME_LENGTH: usize = 40;
const VALUE_LENGTH: usize = 200;

/// One table of the scenario file.
pub struct InputGroup {
    pub heading: String,
    pub inputs: Vec<InputRow>,
}

pub struct InputRow {
    pub name: String,
    pub value: String,
}

/// The groups that have anything in them.
pub fn groups(scenario: &Scenario) -> Vec<InputGroup> {
    let heroes = scenario.heroes();
    let mut groups = Vec::new();
    let mut add = |heading: &str, inputs| groups.push(InputGroup { heading: heading.to_owned(), inputs });
    for (entry, hero) in heroes.iter().enumerate().take(MAX_HEROES) {
        let name = words::label(&heroes.label(entry));
        add(&name, keys(hero).into_iter().filter(|input| input.name != Key::HeroName.name()).collect());
        add(
            &format!("{}'s moves", if name == "Hero" { "The hero" } else { &name }),
            moves(scenario, Owner::Hero(entry)),
        );
    }
    add("Other heroes", Vec::from_iter(left_out(heroes.len(), MAX_HEROES)));
    add("Vars", vars(scenario));
    add("Rules", keys(scenario.rules()));
    groups.retain(|group| !group.inputs.is_empty());
    groups
}

/// The keys of each hero of a campaign, or the names of a party.
pub fn of_campaign(campaign: &Groups<GroupReport>) -> Vec<InputGroup> {
    let of_hero = |hero: Option<&str>| {
        let (_, report) = campaign.answered().find(|(group, _)| group.hero() == hero)?;
        let heroes = report.run.scenario.heroes();
        let member = |entry| InputRow { name: "hero".to_owned(), value: words::label(&heroes.label(entry)) };
        let inputs = if heroes.are_a_party() {
            (0..heroes.len().min(MAX_HEROES)).map(member).collect()
        } else {
            keys(&heroes[0])
        };
        Some(InputGroup { heading: words::label(hero.unwrap_or("Hero")), inputs })
    };
    campaign.heroes().into_iter().filter_map(of_hero).collect()
}

fn keys(fields: &Fields) -> Vec<InputRow> {
    let mut inputs = Vec::new();
    for (key, value) in fields.iter().filter(|&(key, _)| key != Key::Move) {
        inputs.push(InputRow { name: key.name().to_owned(), value: value_excerpt(value, VALUE_LENGTH) });
    }
    inputs
}

fn moves(scenario: &Scenario, hero: Owner) -> Vec<InputRow> {
    let mut inputs = Vec::new();
    for (index, fields) in scenario.fields_of(hero).moves().iter().enumerate() {
        let parts = keys(fields).into_iter().filter(|part| part.name != Key::Name.name());
        let parts: Vec<_> = parts.map(|part| format!("{}\u{a0}{}", part.name, part.value)).collect();
        inputs.push(InputRow { name: words::move_name(scenario, hero, Some(index)), value: parts.join(" · ") });
    }
    inputs
}

fn vars(scenario: &Scenario) -> Vec<InputRow> {
    let vars = scenario.vars();
    let mut inputs = Vec::new();
    for (name, value) in vars.iter().take(MAX_VARS) {
        inputs.push(InputRow { name: excerpt(name, NAME_LENGTH), value: value.to_string() });
    }
    inputs.extend(left_out(vars.len(), MAX_VARS));
    inputs
}

/// Counts those of `all` that are past the `most` that are listed.
fn left_out(all: usize, most: usize) -> Option<InputRow> {
    (all > most).then(|| InputRow { name: "…".to_owned(), value: format!("{} more", all - most) })
}
