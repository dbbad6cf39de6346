//! A scenario while it is being put together, and the step from there to a [`Scenario`].

use std::sync::Arc;

use super::amount::{Amount, Defines, Definitions, Vocabulary};
use super::capped_notices::CappedNotices;
use super::expect::Expect;
use super::fields::Fields;
use super::key::Key;
use super::locator::{Locator, Override, locate, location_of};
use super::monsters::Monsters;
use super::parameter::Parameter;
use super::raw::Raw;
use super::scenario::{Scenario, Shared};
use super::settler::Settler;
use super::slips::SlipFinder;
use super::steps::Steps;
use super::vars::{Vars, check_var};
use crate::diagnostic::{Diagnostic, Error, Holder, Message, Place, Result};
use crate::limits;
use crate::math::DiceCache;

/// A scenario that has been read but is not yet checked as a whole.
///
/// Each value in a draft is valid on its own, but the values may not yet fit together: the hero may
/// lack `max_hp`, or an amount may read a var that has no value. So a draft can still be completed
/// before it becomes a [`Scenario`].
#[derive(Clone, Default)]
pub struct Draft {
    pub(crate) name: Option<String>,
    pub(crate) hero: Fields,
    pub(crate) rules: Fields,
    pub(crate) vars: Vars,
    pub(crate) definitions: Definitions,
    pub(crate) monsters: Monsters,
    pub(crate) steps: Vec<Fields>,
    /// The text of each floor of the map. Empty without one.
    pub(crate) floors: Vec<String>,
    pub(crate) expect: Expect,
    /// Where the parts came from. The last one that knows a place has the say.
    pub(crate) locators: Vec<Arc<dyn Locator>>,
    /// The hero keys and vars whose values only stand in until a question varies them.
    pub(crate) supplied: Vec<Parameter>,
    /// The notices about a file or a table as a whole. None of them may be left out.
    general_notices: Vec<Diagnostic>,
    value_notices: CappedNotices,
}

impl Draft {
    /// Adds a notice that is about no key in particular.
    pub(crate) fn notice(&mut self, notice: impl Into<Message>) {
        self.add_notice(Diagnostic::new(notice));
    }

    /// Adds the notice, if there is one, that the check of the value at `place` gave.
    pub(crate) fn notice_at(&mut self, place: Place, notice: Option<String>) {
        if let Some(notice) = notice {
            self.value_notices.push(Diagnostic::about(place, notice));
        }
    }

    /// Adds a notice about a file or a table as a whole.
    pub(crate) fn add_notice(&mut self, notice: Diagnostic) {
        self.general_notices.push(notice);
    }

    /// Adds a step, unless there are too many.
    pub(crate) fn push(&mut self, step: Fields) -> Result<()> {
        if self.steps.len() == limits::STEPS {
            return Err(Steps::too_many());
        }
        self.steps.push(step);
        Ok(())
    }

    /// Defines a var, or gives it another value.
    pub(crate) fn set_var(&mut self, name: &str, value: i64) -> Result<()> {
        check_var(name, value).map_err(|error| error.at(Place::Var(name.to_owned())))?;
        self.vars.insert(name.into(), value);
        Ok(())
    }

    /// The hero key or var called `name`. A var need not be in `[vars]` if an amount reads it.
    pub(crate) fn parameter(&self, name: &str) -> Result<Parameter> {
        match Parameter::named(name, &self.vars) {
            Ok(Parameter::Hero(key)) if key.is_scripted() && self.may_read_var(name) => Ok(Parameter::Var(name.into())),
            Err(_) if self.definitions.has(name) => Err(Parameter::is_a_define(name)),
            Err(_) if self.may_read_var(name) => Ok(Parameter::Var(name.into())),
            result => result,
        }
    }

    /// Gives a hero key or a var the value `text`; errors about it will point at `origin`.
    pub(crate) fn set_parameter(
        &mut self,
        parameter: &Parameter,
        text: &str,
        origin: impl Into<Message>,
    ) -> Result<()> {
        self.locators.push(Arc::new(Override { place: parameter.place(), origin: origin.into() }));
        self.assign(parameter, &Raw::from(text)).map_err(|error| self.locate(error.at(parameter.place())))
    }

    /// Gives a key of `[rules]` the value `text`; errors about it will point at `origin`.
    pub(crate) fn set_rule(&mut self, key: Key, text: &str, origin: impl Into<Message>) -> Result<()> {
        self.locators.push(Arc::new(Override { place: key.of_rules(), origin: origin.into() }));
        let notice = self.rules.set(key, &Raw::from(text)).map_err(|error| self.locate(error.at(key.of_rules())))?;
        self.notice_at(key.of_rules(), notice);
        Ok(())
    }

    fn assign(&mut self, parameter: &Parameter, raw: &Raw) -> Result<()> {
        match parameter {
            Parameter::Hero(key) => {
                let notice = self.hero.set(*key, raw)?;
                self.notice_at(parameter.place(), notice);
                Ok(())
            }
            Parameter::Var(name) => self.set_var(name, raw.whole()?),
        }
    }

    /// Checks the values against each other.
    pub(crate) fn into_scenario(mut self) -> Result<Scenario> {
        let defines = self.settle().map_err(|error| self.locate(error))?;
        self.fill_in_monsters()?;
        let layout = self.lay_out_map().map_err(|error| self.locate(error))?;
        // Errors and notices speak of the steps as they are written, and not of each copy on a map.
        let written = if layout.is_some() { without_order(&self.steps) } else { std::mem::take(&mut self.steps) };
        let mut steps = Steps::new(written, &self.vars).map_err(|error| self.locate(error))?;
        let slips = SlipFinder {
            hero: &self.hero,
            rules: &self.rules,
            steps: &steps,
            spare_monsters: &self.monsters,
            vars: &self.vars,
            supplied: &self.supplied,
        };
        let mut notices = std::mem::take(&mut self.general_notices);
        notices.extend(std::mem::take(&mut self.value_notices).into_vec());
        notices.extend(slips.notices());
        for notice in &mut notices {
            notice.set_location(location_of(&self.locators, notice));
        }
        let map = match layout {
            Some(layout) => {
                let map = self.replace_steps_by_copies(layout)?;
                steps = Steps::new(std::mem::take(&mut self.steps), &self.vars).map_err(|error| self.locate(error))?;
                Some(map)
            }
            None => None,
        };
        let shared = Shared {
            name: self.name,
            rules: self.rules,
            monsters: self.monsters,
            definitions: self.definitions,
            defines,
            map,
            expect: self.expect,
            locators: self.locators,
            supplied: self.supplied,
            notices: notices.into(),
            dice_cache: DiceCache::default(),
        };
        Scenario::checked(self.hero, self.vars, Arc::new(steps), Arc::new(shared))
    }

    /// Reads the defines, and again each amount that depends on them or on the names of the vars.
    fn settle(&mut self) -> Result<Defines> {
        let (defines, mut notices) = self.definitions.settle(&self.vars)?;
        let mut settler = Settler::new(Vocabulary { vars: &self.vars, defines: &defines });
        settler.settle(&mut self.hero, &Holder::Hero.into())?;
        settler.settle(&mut self.rules, &Holder::Rules.into())?;
        for (name, monster) in &mut self.monsters {
            settler.settle(monster, &Holder::Monster(name.clone()).into())?;
        }
        for (index, step) in self.steps.iter_mut().enumerate() {
            let settled = settler.settle(step, &Holder::Step(index).into());
            settled.map_err(|error| error.in_step(index, step.text(Key::Name)))?;
        }
        notices.extend(settler.notices);
        for notice in notices {
            self.value_notices.push(notice);
        }
        Ok(defines)
    }

    /// Whether `amount` rolls, be it in a define. If that cannot be told, building the scenario will say why.
    pub(crate) fn rolls(&self, amount: &Amount) -> bool {
        let Ok((defines, _)) = self.definitions.settle(&self.vars) else { return amount.rolls() };
        amount.settled(Vocabulary { vars: &self.vars, defines: &defines }).as_ref().unwrap_or(amount).rolls()
    }

    /// Whether an amount would read a var called `name`, if there were one.
    fn may_read_var(&self, name: &str) -> bool {
        let mut all_fields = self.steps.iter().chain([&self.hero, &self.rules]).chain(self.monsters.values());
        self.definitions.may_read_var(name) || all_fields.any(|fields| fields.may_read_var(name))
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        locate(&self.locators, error)
    }
}

/// `steps` without the keys that name other steps, since those may name copies that are yet to be made.
fn without_order(steps: &[Fields]) -> Vec<Fields> {
    let mut steps = steps.to_vec();
    for step in &mut steps {
        step.remove(Key::After);
        step.remove(Key::AfterAny);
    }
    steps
}

impl Scenario {
    /// The same hero and rules on other steps, which have no places in a file.
    pub(crate) fn with_steps(&self, steps: Vec<Fields>) -> Result<Self> {
        self.redrafted(self.hero().clone(), steps).into_scenario()
    }

    /// The same scenario with another hero and other steps, which have no places in a file.
    pub(crate) fn with_fields(&self, hero: Fields, steps: Vec<Fields>) -> Result<Self> {
        Draft { expect: self.expect().clone(), ..self.redrafted(hero, steps) }.into_scenario()
    }

    fn redrafted(&self, hero: Fields, steps: Vec<Fields>) -> Draft {
        let mut draft = Draft {
            name: self.name().map(str::to_owned),
            hero,
            rules: self.rules().clone(),
            vars: self.vars().clone(),
            definitions: self.definitions().clone(),
            monsters: self.spare_monsters().clone(),
            steps,
            ..Draft::default()
        };
        if self.has_scripts_or_state() {
            draft.keep_counters_set(&self.counters());
        }
        draft
    }
}
