//! The statement `attack` needs someone who has a usual attack.

use crate::diagnostic::{Error, Result};
use crate::model::fields::Fields;
use crate::model::key::Key;
use crate::model::owner::Owner;

/// In a trigger of `[rules]`, it is that of each fighter who has one.
pub fn check_rules(rules: &Fields) -> Result<()> {
    let Some(span) = rules.script(Key::OnRound).and_then(|script| script.outline().attack.clone()) else {
        return Ok(());
    };
    let error = Error::invalid("`on_round` is nobody's script, so nobody can `attack` in it")
        .with_help("`on_second` under [rules] runs for each fighter; `hit 2d6` strikes a hero");
    Err(error.within(span).at(Key::OnRound.of_rules()))
}

/// Checks the scripts of `owner`, whose keys are `fields`.
pub fn check(owner: Owner, fields: &Fields) -> Result<()> {
    let first_attack = |fields: &Fields, key| fields.script(key)?.outline().attack.clone();
    if let Some(span) = first_attack(fields, Key::Do) {
        let error = Error::invalid("a step's `do` runs outside any fight, so nobody can `attack` in it")
            .with_help("`hit 2d6` strikes the hero; what a monster does on its turn is a move");
        return Err(error.within(span).at(owner.place(Key::Do)));
    }
    if fields.has_attack() {
        return Ok(());
    }
    for trigger in Key::TRIGGERS {
        if let Some(span) = first_attack(fields, trigger) {
            return Err(no_usual_attack(owner).within(span).at(owner.place(trigger)));
        }
    }
    for (index, fields) in fields.moves().iter().enumerate() {
        if let Some(span) = first_attack(fields, Key::Do) {
            return Err(no_usual_attack(owner).within(span).at(owner.move_place(index, Key::Do)));
        }
    }
    Ok(())
}

fn no_usual_attack(owner: Owner) -> Error {
    let lack = if matches!(owner, Owner::Hero(_)) {
        "the hero has no `attack`"
    } else {
        "its owner has no `attack` or `damage`"
    };
    Error::invalid(format!("this is the usual attack, and {lack}"))
        .with_help("add that key, or strike a blow with `hit 2d6`")
}
