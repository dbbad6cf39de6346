//! The last checks of a scenario: those that depend on the hero or the vars, and so are made again whenever
//! one of them changes.

mod attacks;
mod counters;
mod heroes;
mod stats;
mod subjects;

use super::amount::{Amount, GroupBase, Name, Property, Side, StateName, Who};
use super::conflict::Conflict;
use super::counters::Counters;
use super::fields::Fields;
use super::monsters::no_such_monster;
use super::owner::Owner;
use super::scenario::Scenario;
use super::vars::unknown_var;
use crate::diagnostic::{Error, Result};
use crate::text::brief;

impl Scenario {
    pub(super) fn check_whole(&self) -> Result<()> {
        heroes::check(self)?;
        self.check_names()?;
        // These look at each step, which is little beside a run of such a scenario.
        if self.has_scripts_or_state() {
            self.check_scripts_and_state().map_err(|error| self.in_its_step(error))?;
        }
        Ok(())
    }

    fn check_scripts_and_state(&self) -> Result<()> {
        attacks::check_rules(self.rules())?;
        for (owner, fields) in self.sections().owners() {
            attacks::check(owner, fields)?;
        }
        self.check_what_scripts_name()?;
        subjects::check(self)?;
        counters::check(&self.counters(), self.vocabulary())?;
        stats::check(self)
    }

    /// Whom a script summons or changes must be there.
    fn check_what_scripts_name(&self) -> Result<()> {
        for (section, fields) in self.sections().with_moves() {
            for (key, script) in fields.scripts() {
                let outline = script.outline();
                if let Some((name, span)) = outline.summons.iter().find(|(name, _)| self.summoned_named(name).is_none())
                {
                    let error = no_such_monster(name, self.spare_monsters(), "describe it there, as [monsters.Slime]");
                    return Err(error.within(span.clone()).at(key.of(&section)));
                }
                for (target, span) in &outline.targets {
                    self.check_is_one(&target.who).map_err(|error| error.within(span.clone()).at(key.of(&section)))?;
                }
            }
        }
        for (kind, monster) in self.summoned().iter().enumerate() {
            if let Some(conflict) = Conflict::in_pack_entry(monster, self.rules()) {
                let place = Owner::Summoned(kind).place(conflict.key);
                return Err(conflict.into_error(place));
            }
        }
        Ok(())
    }

    pub(crate) fn counters(&self) -> Counters {
        Counters::of(self.sections(), self.spare_monsters())
    }

    /// Checks a name or a group that `amount` reads without rolls, once the run has ended.
    pub(super) fn check_final_state(&self, amount: &Amount, read: &Name) -> Result<()> {
        let is_of_monsters =
            read.is_of(&Who::Side(Side::Monster)) || *read == Name::Group(GroupBase::Side(Side::Monster));
        if is_of_monsters && self.all_steps().first_fight.is_none() {
            return Err(Error::invalid(format!(
                "`{}` is read of the last fight, and no step is a fight",
                read.as_str()
            )));
        }
        subjects::check_at_the_end(self, amount, read)?;
        self.check_name(read)?;
        let Name::State(name) = read else { return Ok(()) };
        counters::check_final(name, &self.counters(), self.vocabulary())?;
        stats::refuse_roll_at_the_end(self, name)
    }

    /// Every name that an amount reads must have a value.
    fn check_names(&self) -> Result<()> {
        for (section, fields) in self.sections().without_steps().all() {
            for reading in fields.readings() {
                self.check_name(reading.name).map_err(|error| reading.spot(&section).blame(error))?;
            }
        }
        for (name, spot) in &self.all_steps().names_read {
            self.check_name(name).map_err(|error| self.in_its_step(spot.blame(error)))?;
        }
        Ok(())
    }

    fn check_name(&self, name: &Name) -> Result<()> {
        let is_unlimited = match name {
            Name::Var(var) if !self.vars().contains_key(var) => return Err(unknown_var(var, self.vars())),
            Name::MaxHp => self.unlimited(),
            Name::State(StateName { who, property, .. }) => {
                self.check_is_one(who)?;
                *property == Property::MaxHp && self.heroes_meant_by(who).any(Fields::is_unlimited)
            }
            _ => false,
        };
        if is_unlimited {
            let message = format!("this reads `{}`, which is unlimited", name.as_str());
            return Err(Error::invalid(message).with_help("write a number of HP"));
        }
        Ok(())
    }

    /// The entries of those whom `who` may stand for.
    fn heroes_meant_by(&self, who: &Who) -> impl Iterator<Item = &Fields> {
        let entries = match who {
            Who::Named(name) => self.heroes().entry_named(name).map_or(0..0, |entry| entry..entry + 1),
            _ if who.may_be_on(Side::Hero) => 0..self.heroes().len(),
            _ => 0..0,
        };
        self.heroes()[entries].iter()
    }

    /// A hero's name before a dot must stand for just one.
    fn check_is_one(&self, who: &Who) -> Result<()> {
        let Who::Named(name) = who else { return Ok(()) };
        match self.heroes().entry_named(name).map_or(0, |entry| self.heroes().copies(entry)) {
            1 => Ok(()),
            copies => {
                let name = brief(name);
                let help = format!("as a group it is all of them: `sum({name}, it.hp)`, or `each {name} {{ … }}`");
                Err(Error::invalid(format!("`{name}` is the name of {copies} heroes")).with_help(help))
            }
        }
    }
}
