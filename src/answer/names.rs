//! What answers call fighters and moves. The names are as the user wrote them, and not yet safe to print.

use crate::model::{Key, Owner, Scenario};
use crate::rules::program::attacks_by_default;

/// `hero` or `monster`.
pub fn side(owner: Owner) -> &'static str {
    if matches!(owner, Owner::Hero(_)) { "hero" } else { "monster" }
}

/// `hero`, or a monster's name. One without a name is called by its place: `step 2`, `step 2, monster 1`.
pub fn fighter(scenario: &Scenario, owner: Owner) -> String {
    match (owner, scenario.fields_of(owner).text(Key::Name)) {
        (Owner::Hero(entry), _) if scenario.is_party() => scenario.heroes().label(entry),
        (Owner::Hero(_), _) => "hero".to_owned(),
        (_, Some(name)) => name.to_owned(),
        (Owner::Summoned(_), None) => unreachable!("a monster that is called by name has one"),
        (Owner::Step(step), None) => format!("step {}", step + 1),
        (Owner::PackEntry(step, entry), None) => {
            format!("{}, monster {}", fighter(scenario, Owner::Step(step)), entry + 1)
        }
    }
}

/// The name of the move at `index`, or else its number. For `None`, what its owner falls back on.
pub fn of_move(scenario: &Scenario, owner: Owner, index: Option<usize>) -> String {
    let fields = scenario.fields_of(owner);
    match index {
        Some(index) => fields.moves()[index].text(Key::Name).map_or_else(|| (index + 1).to_string(), str::to_owned),
        None if attacks_by_default(fields) => "usual attack".to_owned(),
        None => "wait".to_owned(),
    }
}
