//! A whole scenario, and what the solvers may ask of it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::amount::{Defines, Definitions, Name, Vocabulary};
use super::expect::Expect;
use super::fields::Fields;
use super::key::Key;
use super::locator::{Locator, locate, location_of};
use super::map::Map;
use super::monsters::Monsters;
use super::owner::Owner;
use super::parameter::Parameter;
use super::raw::Raw;
use super::settler::Settler;
use super::steps::{Links, Steps};
use super::value::Value;
use super::vars::Vars;
use crate::diagnostic::{Diagnostic, Error, Holder, Notices, Place, Result};
use crate::math::DiceCache;
use crate::text::quoted;

/// A hero and the steps that await: a *route*, whose steps follow one another, or a *timeline*,
/// whose steps each have a time.
///
/// Make one with [`builder`](Self::builder), [`from_toml`](Self::from_toml) or
/// [`from_json`](Self::from_json), then ask it to [`run`](Self::run), [`plan`](Self::plan) or
/// [`min`](Self::min). A scenario is valid by construction and cheap to clone.
#[derive(Clone)]
pub struct Scenario {
    hero: Fields,
    vars: Vars,
    steps: Arc<Steps>,
    shared: Arc<Shared>,
}

/// What stays the same when a [`Parameter`] changes, and so is shared by all runs of a search or a sweep.
pub(super) struct Shared {
    pub name: Option<String>,
    pub rules: Fields,
    /// See [`Scenario::spare_monsters`].
    pub monsters: Monsters,
    /// The `[define]` table as it was written, and as amounts use it.
    pub definitions: Definitions,
    pub defines: Defines,
    /// Present if the steps are those of a map.
    pub map: Option<Map>,
    pub expect: Expect,
    pub locators: Vec<Arc<dyn Locator>>,
    /// See [`Scenario::is_supplied`].
    pub supplied: Vec<Parameter>,
    pub notices: Notices,
    pub dice_cache: DiceCache,
}

impl Scenario {
    /// Makes the checks that depend on the hero or the vars. The steps have been checked already.
    pub(super) fn checked(hero: Fields, vars: Vars, steps: Arc<Steps>, shared: Arc<Shared>) -> Result<Self> {
        let mut scenario = Self { hero, vars, steps, shared };
        scenario.check_whole().map_err(|error| scenario.locate(error))?;
        scenario.hero.derive(&scenario.vars, &Holder::Hero.into()).map_err(|error| scenario.locate(error))?;
        Ok(scenario)
    }

    /// This scenario with another value of a hero key (dotted if nested) or of a var. The value is
    /// written as in a scenario file.
    ///
    /// ```
    /// # use onehp::{Hero, Scenario, Step};
    /// let trap = Scenario::builder(Hero::new(10)).step(Step::damage(12)).build()?;
    /// assert_eq!(trap.with("shield", "50%")?.run()?.hp(), Some(3));
    /// assert_eq!(trap.with("max_hp", 20)?.run()?.hp(), Some(8));
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such key or var, or the scenario is not valid with that value.
    pub fn with(&self, key: &str, value: impl fmt::Display) -> Result<Self> {
        let parameter = Parameter::named(key, &self.vars)?;
        let changed = self.with_parameter(&parameter, value)?;
        let slips = if matches!(parameter, Parameter::Hero(_)) { changed.slips() } else { Vec::new() };
        slips
            .into_iter()
            .find(|slip| matches!(slip.diagnostic().place(), Some(Place::Hero(_))))
            .map_or(Ok(changed), Err)
    }

    /// [`with`](Self::with), for a parameter that has been looked up.
    pub(crate) fn with_parameter(&self, parameter: &Parameter, value: impl fmt::Display) -> Result<Self> {
        self.with_parameters([(parameter, value)])
    }

    /// The same for several at once. Only the scenario with all the new values need be valid.
    pub(crate) fn with_parameters<'p>(
        &self,
        values: impl IntoIterator<Item = (&'p Parameter, impl fmt::Display)>,
    ) -> Result<Self> {
        let mut hero = self.hero.clone();
        let mut vars = self.vars.clone();
        let mut changes_steps = false;
        for (parameter, value) in values {
            let raw = Raw::Text(value.to_string().into());
            let at_parameter = |error: Error| error.at(parameter.place());
            match parameter {
                Parameter::Hero(key) => {
                    // The notices are shared, so one about the new value is not kept.
                    hero.set(*key, &raw).map_err(at_parameter)?;
                    Settler::new(self.vocabulary()).settle(&mut hero, &Holder::Hero.into())?;
                }
                Parameter::Var(name) => {
                    vars.insert(name.clone(), raw.whole().map_err(at_parameter)?);
                    changes_steps |= self.steps.follow_from(name);
                }
            }
        }
        let mut steps = self.steps.clone();
        if changes_steps {
            steps = Steps::new(self.steps.list.clone(), &vars).map_err(|error| self.locate(error))?.into();
        }
        Self::checked(hero, vars, steps, self.shared.clone())
    }

    /// The same with each step that has no occurrence as an optional one that does nothing. In a planned order, such
    /// a step still keeps those that come after it behind those that it comes after.
    pub(crate) fn with_absent_steps_emptied(&self) -> Result<Self> {
        let mut list = self.steps.list.clone();
        for step in list.iter_mut().filter(|step| step.is_absent()) {
            let mut emptied = Fields::default();
            for key in [Key::Name, Key::After, Key::AfterAny, Key::Goal] {
                if let Some(value) = step.remove(key) {
                    emptied.put(key, value);
                }
            }
            emptied.put(Key::Optional, Value::Flag(emptied.flag(Key::Goal) != Some(true)));
            *step = emptied;
        }
        Ok(Self { steps: Steps::new(list, &self.vars)?.into(), ..self.clone() })
    }

    /// The scenario's name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.shared.name.as_deref()
    }

    /// How some of its input was read, such as a number that was rounded down, and what was left unused.
    pub fn notices(&self) -> &[String] {
        self.shared.notices.summaries()
    }

    /// The same notices as data, each with its place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.shared.notices.diagnostics()
    }

    /// Adds to `notice` where in the scenario's files it stands.
    pub(crate) fn locate_notice(&self, mut notice: Diagnostic) -> Diagnostic {
        notice.set_location(location_of(&self.shared.locators, &notice));
        notice
    }

    /// Whether the file gave `parameter` no value, so that the one here only stands in.
    pub(crate) fn is_supplied(&self, parameter: &Parameter) -> bool {
        self.shared.supplied.contains(parameter)
    }

    /// The same without the hero keys that only stand in. It may not be valid, so it is fit only to be written.
    pub(crate) fn without_supplied(mut self) -> Self {
        for parameter in &self.shared.supplied {
            if let Parameter::Hero(key) = parameter {
                self.hero.remove(*key);
            }
        }
        self
    }

    pub(crate) fn hero(&self) -> &Fields {
        &self.hero
    }

    /// Whether `key` goes below 0 here, and does not stop there.
    #[inline]
    pub(crate) fn lets_go_negative(&self, key: Key) -> bool {
        let is_stopped = key.is_signed_stat() && self.rules().flag(Key::NegativeStats) == Some(false);
        key.may_be_negative() && !is_stopped
    }

    /// The keys of the `[rules]` table.
    pub(crate) fn rules(&self) -> &Fields {
        &self.shared.rules
    }

    pub(crate) fn vars(&self) -> &Vars {
        &self.vars
    }

    pub(super) fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary { vars: &self.vars, defines: &self.shared.defines }
    }

    /// The monsters of `[monsters]` that no step has in full. They take no part in a run, but the counters that
    /// they set may be read.
    pub(crate) fn spare_monsters(&self) -> &Monsters {
        &self.shared.monsters
    }

    pub(crate) fn definitions(&self) -> &Definitions {
        &self.shared.definitions
    }

    pub(crate) fn dice_cache(&self) -> &DiceCache {
        &self.shared.dice_cache
    }

    pub(crate) fn expect(&self) -> &Expect {
        &self.shared.expect
    }

    pub(crate) fn steps(&self) -> &[Fields] {
        &self.steps.list
    }

    /// The steps with what is known of them all.
    pub(super) fn all_steps(&self) -> &Steps {
        &self.steps
    }

    // Each key of each step is read through this. Left as a call, it slows a sweep by a fifth.
    #[inline(always)]
    pub(crate) fn fields_of(&self, owner: Owner) -> &Fields {
        match owner {
            Owner::Hero => &self.hero,
            Owner::Step(step) => &self.steps()[step],
            Owner::PackEntry(step, entry) => &self.steps()[step].pack()[entry],
        }
    }

    /// Whether the hero, the rules and all steps [are](Fields::is_plain).
    pub(crate) fn is_plain(&self) -> bool {
        self.steps.are_plain && self.hero.is_plain() && self.rules().is_plain()
    }

    /// Whether it has any script, move, pack or reading of state.
    pub(crate) fn has_scripts_or_state(&self) -> bool {
        self.steps.have_scripts_or_state || self.hero.has_scripts_or_state() || self.rules().has_scripts_or_state()
    }

    pub(crate) fn links(&self, step: usize) -> &Links {
        self.steps.links.of_step(step)
    }

    /// The step with which the run ends, if one says so.
    #[inline]
    pub(crate) fn goal(&self) -> Option<usize> {
        self.steps.goal
    }

    /// Whether `step` may be left out: it says so, or says nothing and another is the goal.
    pub(crate) fn is_optional(&self, step: usize) -> bool {
        self.steps()[step].flag(Key::Optional).unwrap_or(self.goal().is_some_and(|goal| goal != step))
    }

    /// The steps of a run as listed, which ends with the goal.
    #[inline]
    pub(crate) fn listed_steps(&self) -> Range<usize> {
        0..self.goal().map_or(self.steps().len(), |goal| goal + 1)
    }

    /// Whether any step has a condition of `after_any`.
    pub(crate) fn has_several_ways_in(&self) -> bool {
        self.steps.have_several_ways_in
    }

    /// The map that the steps were drawn on, if any.
    pub(crate) fn map(&self) -> Option<&Map> {
        self.shared.map.as_ref()
    }

    /// The names of the items, by the indices that [`Links`] gives them.
    pub(crate) fn items(&self) -> &[Box<str>] {
        &self.steps.links.item_names
    }

    /// Every step after those that it needs, and otherwise as listed.
    pub(crate) fn in_dependency_order(&self) -> Vec<usize> {
        self.steps.in_dependency_order()
    }

    /// A step's name, or its number.
    pub(crate) fn label(&self, step: usize) -> String {
        self.steps.label(step)
    }

    /// A step as a sentence names it: `"Ogre"`, or `step 3`.
    pub(crate) fn mention(&self, step: usize) -> String {
        match self.steps()[step].text(Key::Name) {
            Some(name) => quoted(name),
            None => format!("step {}", step + 1),
        }
    }

    pub(crate) fn is_timeline(&self) -> bool {
        self.steps.is_timeline
    }

    /// How often a step happens, over all steps.
    pub(crate) fn occurrences(&self) -> u64 {
        self.steps.occurrences
    }

    /// Whether the hero's HP has no cap.
    pub(crate) fn unlimited(&self) -> bool {
        self.hero.get(Key::MaxHp) == Some(&Value::Unlimited)
    }

    /// Potions found on the way that the hero knows how to use, as far as they are plain numbers.
    pub(crate) fn potions_found(&self) -> u64 {
        if self.hero.has(Key::PotionHeal) { self.steps.potions_found } else { 0 }
    }

    /// Whether the hero may ever have a potion.
    pub(crate) fn has_potions(&self) -> bool {
        let may_find_more = self.steps.may_find_more_potions && self.hero.has(Key::PotionHeal);
        may_find_more || self.potions_found() > 0 || self.hero.count(Key::PotionCount).unwrap_or(0) > 0
    }

    /// Whether an amount of the hero, the rules or a step reads `name`, be it in a script or a move.
    pub(crate) fn reads(&self, name: &Name) -> bool {
        self.steps.names_read.contains_key(name) || self.hero.reads(name) || self.rules().reads(name)
    }

    /// Says of `error` that it is about the step at this index.
    pub(crate) fn in_step(&self, step: usize, error: Error) -> Error {
        self.steps.in_step(step, error)
    }

    /// Names the step that `error` stands in, if it stands in one.
    pub(super) fn in_its_step(&self, error: Error) -> Error {
        self.steps.in_its_step(error)
    }

    /// Adds to `error` where in the scenario's files it stands.
    pub(crate) fn locate(&self, error: Error) -> Error {
        locate(&self.shared.locators, error)
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("name", &self.name())
            .field("steps", &self.steps().len())
            .finish_non_exhaustive()
    }
}
