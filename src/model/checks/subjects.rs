//! It must be clear whom a name or a blow means. A step has no `self`, and some of its keys are about no one hero.

use std::ops::Range;

use crate::diagnostic::{Error, Result, Section};
use crate::model::amount::{Amount, GroupBase, Name, Side, Who};
use crate::model::fields::Fields;
use crate::model::key::{Key, KeyScope};
use crate::model::owner::Owner;
use crate::model::scenario::Scenario;
use crate::model::script::Script;

/// The keys of a step that are worked out once, and not for each hero.
const KEYS_FOR_ALL: [Key; 7] = [Key::Takes, Key::Gives, Key::While, Key::Do, Key::Hp, Key::Count, Key::Target];

pub fn check(scenario: &Scenario) -> Result<()> {
    if let Some(span) = scenario.rules().script(Key::OnRound).and_then(|script| script.outline().needs_a_self.clone()) {
        return Err(no_self("`on_round`").within(span).at(Key::OnRound.of_rules()));
    }
    for (owner, fields) in scenario.sections().owners().filter(|(owner, _)| !matches!(owner, Owner::Hero(_))) {
        check_keys(fields, &owner.section(), scenario.is_party())?;
    }
    Ok(())
}

/// Checks a step or a monster.
fn check_keys(fields: &Fields, section: &Section, is_party: bool) -> Result<()> {
    let is_of_a_fighter = |key: Key| fields.has(Key::Hp) && key.stands_in(KeyScope::PackEntry);
    let is_for_all = |key| is_party && KEYS_FOR_ALL.contains(&key) && !(key == Key::Target && is_of_a_fighter(key));
    for reading in fields.readings().into_iter().filter(|reading| reading.move_index.is_none()) {
        let error = match reading.name {
            _ if fields.script(reading.key).is_some() => continue,
            name if name.needs_a_self() && !is_of_a_fighter(reading.key) => no_self("a step"),
            name if name.is_of(&Who::Side(Side::Hero)) && is_for_all(reading.key) => which_hero(),
            _ => continue,
        };
        return Err(reading.spot(section).blame(error));
    }
    for (key, script) in fields.scripts().filter(|&(key, _)| !is_of_a_fighter(key)) {
        if let Some((span, error)) = doubt_in(script, is_for_all(key), key == Key::Do && fields.has(Key::Target)) {
            return Err(error.within(span).at(key.of(section)));
        }
    }
    Ok(())
}

/// The first doubt in a script of a step.
fn doubt_in(script: &Script, is_for_all: bool, is_beside_a_target: bool) -> Option<(Range<usize>, Error)> {
    let outline = script.outline();
    let of_self = outline.needs_a_self.clone().map(|span| (span, no_self("a step")));
    let of_hero = outline.side_named[Side::Hero as usize].clone().or(outline.blow.clone()).filter(|_| is_for_all);
    let of_target = outline.target.clone().filter(|_| is_beside_a_target).map(|span| {
        let error = Error::invalid("a step's `do` runs once, and has not the step's `target`");
        (span, error.with_help("say whom it is for, as in `each random(heroes) { target.hp -= 5 }`"))
    });
    of_self.or(of_hero.map(|span| (span, which_hero()))).or(of_target)
}

/// Checks a name that `amount` reads once the run has ended.
pub fn check_at_the_end(scenario: &Scenario, amount: &Amount, name: &Name) -> Result<()> {
    if name.needs_a_self() || name.is_of(&Who::Target) || *name == Name::Group(GroupBase::Target) {
        let error = Error::invalid(format!("once the run has ended there is no {}", amount.mention(name)));
        return Err(error.with_help("read a hero by its name, or write `count(heroes)` or `sum(heroes, it.hp)`"));
    }
    if scenario.is_party() && name.is_of(&Who::Side(Side::Hero)) { Err(which_hero()) } else { Ok(()) }
}

fn no_self(what: &str) -> Error {
    Error::invalid(format!("{what} is no fighter, so it has no `self`, `allies` or `others`"))
        .with_help("write `heroes` or `monsters`; in `each heroes { … }`, `target` is each one in turn")
}

fn which_hero() -> Error {
    Error::invalid("this happens once for the whole party, so it is not clear which hero is meant").with_help(
        "a script says so with `each heroes { … }`; `party.gold` is a counter of all, `sum(heroes, it.hp)` a total, \
         and `Cleric.hp` is by name",
    )
}
