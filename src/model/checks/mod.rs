//! The last checks of a scenario: those that depend on the hero or the vars, and so are made again whenever
//! one of them changes.

mod attacks;
mod counters;
mod stats;

use super::amount::{Name, Property, Side, StateName};
use super::conflict::Conflict;
use super::counters::Counters;
use super::fields::Fields;
use super::key::Key;
use super::owner::Owner;
use super::scenario::Scenario;
use super::vars::unknown_var;
use crate::diagnostic::{Error, Holder, Message, Place, Result, Section, Setting};

impl Scenario {
    pub(super) fn check_whole(&self) -> Result<()> {
        self.check_hero()?;
        self.check_names()?;
        // These look at each step, which is little beside a run of such a scenario.
        if self.has_scripts_or_state() {
            self.check_scripts_and_state().map_err(|error| self.in_its_step(error))?;
        }
        Ok(())
    }

    fn check_scripts_and_state(&self) -> Result<()> {
        attacks::check(Owner::Hero, self.hero())?;
        for (owner, fields) in Owner::all_in_steps(self.steps()) {
            attacks::check(owner, fields)?;
        }
        let counters = self.counters();
        for (name, spot) in &counters.read {
            counters::check_is_set(name, &counters, self.vocabulary()).map_err(|error| spot.blame(error))?;
        }
        stats::check(self)
    }

    pub(crate) fn counters(&self) -> Counters {
        Counters::of(self.hero(), self.rules(), self.steps(), self.spare_monsters())
    }

    /// Checks a `hero.X` or `monster.X` that is read without rolls, once the run has ended.
    pub(super) fn check_final_state(&self, name: &StateName) -> Result<()> {
        let read = Name::State(name.clone());
        if name.side == Side::Monster && self.all_steps().first_fight.is_none() {
            return Err(Error::invalid(format!(
                "`{}` is read of the last fight, and no step is a fight",
                read.as_str()
            )));
        }
        self.check_name(&read)?;
        counters::check_is_set(name, &self.counters(), self.vocabulary())?;
        stats::refuse_roll_at_the_end(self, name)
    }

    fn check_hero(&self) -> Result<()> {
        if !self.hero().has(Key::MaxHp) {
            let error = Error::invalid("the hero needs `max_hp`").with_advice(how_to_give("max_hp=100"));
            return Err(error.at(Place::Hero(None)));
        }
        if let Some(conflict) = Conflict::in_hero(self.hero()) {
            let place = conflict.key.of_hero();
            return Err(conflict.into_error(place));
        }
        if let Some(fight) = self.all_steps().first_fight
            && !self.hero().can_act()
        {
            let error = Error::invalid("this is a fight, and the hero has no `attack`");
            return Err(self.in_step(fight, error.with_advice(how_to_give("attack=10"))));
        }
        Ok(())
    }

    /// Every name that an amount reads must have a value.
    fn check_names(&self) -> Result<()> {
        self.check_names_in(self.hero(), &Holder::Hero.into())?;
        self.check_names_in(self.rules(), &Holder::Rules.into())?;
        for (name, spot) in &self.all_steps().names_read {
            self.check_name(name).map_err(|error| self.in_its_step(spot.blame(error)))?;
        }
        Ok(())
    }

    fn check_names_in(&self, fields: &Fields, section: &Section) -> Result<()> {
        for reading in fields.readings() {
            self.check_name(reading.name).map_err(|error| reading.spot(section).blame(error))?;
        }
        Ok(())
    }

    fn check_name(&self, name: &Name) -> Result<()> {
        match name {
            Name::Var(var) if !self.vars().contains_key(var) => Err(unknown_var(var, self.vars())),
            Name::MaxHp | Name::State(StateName { side: Side::Hero, property: Property::MaxHp, .. })
                if self.unlimited() =>
            {
                let message = format!("this reads `{}`, which is unlimited", name.as_str());
                Err(Error::invalid(message).with_help("write a number of HP"))
            }
            _ => Ok(()),
        }
    }
}

/// Advice on a key that the hero lacks. `example` is the key with a value.
fn how_to_give(example: &str) -> Message {
    let usual = Message::from("write it under [hero], or pass ") + Setting::Set + " " + example;
    usual.or_in_a_form("fill in that field of the hero")
}
