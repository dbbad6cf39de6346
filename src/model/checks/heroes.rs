//! Each hero must be complete, and a party must have somebody in it.

use std::collections::BTreeSet;

use crate::diagnostic::{Error, Message, Result, Setting};
use crate::limits;
use crate::model::conflict::Conflict;
use crate::model::key::Key;
use crate::model::owner::Owner;
use crate::model::scenario::Scenario;
use crate::text::quoted;

pub fn check(scenario: &Scenario) -> Result<()> {
    let heroes = scenario.heroes();
    let mut names = BTreeSet::new();
    let mut total = 0_usize;
    for (entry, hero) in heroes.iter().enumerate() {
        let owner = Owner::Hero(entry);
        if !hero.has(Key::MaxHp) {
            let error = Error::invalid("the hero needs `max_hp`").with_advice(how_to_give(scenario, "max_hp=100"));
            return Err(error.at(owner.section().place(None)));
        }
        if let Some(conflict) = Conflict::in_hero(hero) {
            let place = owner.place(conflict.key);
            return Err(conflict.into_error(place));
        }
        if let Some(name) = heroes.name(entry).filter(|&name| !names.insert(name)) {
            let error = Error::invalid(format!("two heroes are called {}", quoted(name)));
            return Err(error.with_help("rename one, or give one entry `count = 2`").at(owner.place(Key::HeroName)));
        }
        total = total.saturating_add(heroes.copies(entry));
        if total > limits::FIGHTERS_A_SIDE {
            let key = hero.has(Key::HeroCount).then_some(Key::HeroCount.name());
            return Err(Error::limit("the party is past the limit of 1e4 heroes").at(owner.section().place(key)));
        }
    }
    if total == 0 {
        return Err(Error::invalid("this leaves no hero")
            .with_help("let one `count` be 1 or more")
            .at(Key::HeroCount.of_hero()));
    }
    // One of a party may be there only to be escorted.
    if let Some(fight) = scenario.all_steps().first_fight
        && !heroes.iter().any(|hero| hero.can_act(scenario.rules()))
    {
        let lack = if scenario.is_party() { "no hero has an" } else { "the hero has no" };
        let error = Error::invalid(format!("this is a fight, and {lack} `attack`"));
        return Err(scenario.in_step(fight, error.with_advice(how_to_give(scenario, "attack=10"))));
    }
    Ok(())
}

/// Advice on a key that a hero lacks. `example` is the key with a value.
fn how_to_give(scenario: &Scenario, example: &str) -> Message {
    if scenario.is_party() {
        return "write it under that [[hero]]".into();
    }
    let usual = Message::from("write it under [hero], or pass ") + Setting::Set + " " + example;
    usual.or_in_a_form("fill in that field of the hero")
}
