//! A whole scenario, and what the solvers may ask of it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::amount::{Defines, Definitions, HeroNames, Name, Vocabulary};
use super::expect::Expect;
use super::fields::Fields;
use super::group_cells::GroupCells;
use super::heroes::Heroes;
use super::key::Key;
use super::locator::{Locator, locate, location_of, location_of_place};
use super::map::Map;
use super::monsters::Monsters;
use super::owner::Owner;
use super::parameter::Parameter;
use super::raw::Raw;
use super::script::NamedScripts;
use super::sections::Sections;
use super::settler::Settler;
use super::steps::{Links, Steps};
use super::summons::Summoned;
use super::value::Value;
use super::vars::Vars;
use crate::diagnostic::{Diagnostic, Error, Holder, Location, Notices, Place, Result};
use crate::math::DiceCache;
use crate::text::quoted;

/// A hero or a party, and the steps that await: a *route*, whose steps follow one another, or a *timeline*,
/// whose steps each have a time.
///
/// Make one with [`builder`](Self::builder), [`from_toml`](Self::from_toml) or
/// [`from_json`](Self::from_json), then ask it to [`run`](Self::run), [`plan`](Self::plan) or
/// [`min`](Self::min). A scenario is valid by construction and cheap to clone.
#[derive(Clone)]
pub struct Scenario {
    heroes: Heroes,
    pub(super) summoned: Summoned,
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
    pub hero_names: HeroNames,
    pub scripts: NamedScripts,
    /// Present if the steps are those of a map.
    pub map: Option<Map>,
    pub expect: Expect,
    pub cells: GroupCells,
    pub locators: Vec<Arc<dyn Locator>>,
    /// See [`Scenario::is_supplied`].
    pub supplied: Vec<Parameter>,
    pub notices: Notices,
    pub dice_cache: DiceCache,
}

impl Scenario {
    /// Makes the checks that depend on the hero or the vars. The steps have been checked already.
    pub(super) fn checked(
        heroes: Heroes,
        summoned: Summoned,
        vars: Vars,
        steps: Arc<Steps>,
        shared: Arc<Shared>,
    ) -> Result<Self> {
        let mut scenario = Self { heroes, summoned, vars, steps, shared };
        scenario.check_whole().map_err(|error| scenario.locate(error))?;
        scenario.derive().map_err(|error| scenario.locate(error))?;
        Ok(scenario)
    }

    /// Works out each value outside the steps that follows from the vars.
    fn derive(&mut self) -> Result<()> {
        for (entry, hero) in self.heroes.iter_mut().enumerate() {
            hero.derive(&self.vars, &Holder::Hero(entry).into())?;
        }
        for (kind, monster) in self.summoned.kinds.iter_mut().enumerate() {
            monster.derive(&self.vars, &Holder::Summoned(kind).into())?;
        }
        Ok(())
    }

    /// This scenario with another value of a hero key (dotted if nested) or of a var. The value is
    /// written as in a scenario file. In a party, the key follows the hero's name: `Cleric.max_hp`.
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
        let parameter = self.parameter(key)?;
        let changed = self.with_parameter(&parameter, value)?;
        let slips = if parameter.hero_key().is_some() { changed.slips() } else { Vec::new() };
        slips
            .into_iter()
            .find(|slip| slip.diagnostic().place().is_some_and(Place::is_key_of_a_hero))
            .map_or(Ok(changed), Err)
    }

    /// The hero key or var called `name`.
    pub(crate) fn parameter(&self, name: &str) -> Result<Parameter> {
        Parameter::named(name, &self.vars, &self.heroes)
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
        let mut heroes = self.heroes.clone();
        let mut vars = self.vars.clone();
        let mut changes_steps = false;
        for (parameter, value) in values {
            let raw = Raw::Text(value.to_string().into());
            let at_parameter = |error: Error| error.at(parameter.place());
            if let Some((entry, key)) = parameter.hero_key() {
                // The notices are shared, so one about the new value is not kept.
                heroes[entry].set(key, &raw).map_err(at_parameter)?;
                Settler::new(self.vocabulary(), self.named_scripts())
                    .settle(&mut heroes[entry], &Holder::Hero(entry).into())?;
            } else {
                vars.insert(parameter.name().into(), raw.whole().map_err(at_parameter)?);
                changes_steps |= self.steps.follow_from(parameter.name());
            }
        }
        let mut steps = self.steps.clone();
        if changes_steps {
            steps =
                Steps::new(self.steps.list.clone(), &vars, self.rules()).map_err(|error| self.locate(error))?.into();
        }
        Self::checked(heroes, self.summoned.clone(), vars, steps, self.shared.clone())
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
        Ok(Self { steps: Steps::new(list, &self.vars, self.rules())?.into(), ..self.clone() })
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

    /// Where in the scenario's files `place` stands.
    pub(crate) fn location_of(&self, place: &Place) -> Option<Location> {
        location_of_place(&self.shared.locators, place, None)
    }

    /// Whether the file gave `parameter` no value, so that the one here only stands in.
    pub(crate) fn is_supplied(&self, parameter: &Parameter) -> bool {
        self.shared.supplied.contains(parameter)
    }

    /// The same without the hero keys that only stand in. It may not be valid, so it is fit only to be written.
    pub(crate) fn without_supplied(mut self) -> Self {
        for parameter in &self.shared.supplied {
            if let Some((entry, key)) = parameter.hero_key() {
                self.heroes[entry].remove(key);
            }
        }
        self
    }

    /// The only hero, or the first entry of a party.
    #[inline]
    pub(crate) fn hero(&self) -> &Fields {
        &self.heroes[0]
    }

    pub(crate) fn heroes(&self) -> &Heroes {
        &self.heroes
    }

    #[inline]
    pub(crate) fn is_party(&self) -> bool {
        self.heroes.are_a_party()
    }

    /// Whether the heroes' side can have more than one fighter.
    #[inline]
    pub(crate) fn has_allies(&self) -> bool {
        self.is_party() || !self.summoned().is_empty()
    }

    /// The kinds of monsters that scripts summon.
    pub(crate) fn summoned(&self) -> &[Fields] {
        &self.summoned.kinds
    }

    /// The index among those of the one that `summon` calls `name`.
    pub(crate) fn summoned_named(&self, name: &str) -> Option<usize> {
        self.summoned.kind_named(name)
    }

    pub(crate) fn named_scripts(&self) -> &NamedScripts {
        &self.shared.scripts
    }

    pub(crate) fn sections(&self) -> Sections<'_> {
        let (rules, scripts) = (self.rules(), self.named_scripts());
        Sections { heroes: &self.heroes, rules, scripts, summoned: self.summoned(), steps: self.steps() }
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
        Vocabulary { vars: &self.vars, defines: &self.shared.defines, heroes: &self.shared.hero_names }
    }

    /// The monsters of `[monsters]` that are summoned, or that no step has in full. The latter take no part in a
    /// run, but the counters that they set may be read.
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

    pub(crate) fn cells(&self) -> &GroupCells {
        &self.shared.cells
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
            Owner::Hero(entry) => &self.heroes[entry],
            Owner::Summoned(kind) => &self.summoned.kinds[kind],
            Owner::Step(step) => &self.steps()[step],
            Owner::PackEntry(step, entry) => &self.steps()[step].pack()[entry],
        }
    }

    /// Whether it has one hero, and that, the rules and all steps [are](Fields::is_plain).
    pub(crate) fn is_plain(&self) -> bool {
        self.steps.are_plain && self.heroes.len() == 1 && self.hero().is_plain() && self.rules().is_plain()
    }

    /// Whether it has any script, move, pack or reading of state.
    pub(crate) fn has_scripts_or_state(&self) -> bool {
        self.steps.have_scripts_or_state
            || self.sections().without_steps().all().any(|(_, fields)| fields.has_scripts_or_state())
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

    /// Whether the HP of some hero has no cap.
    pub(crate) fn unlimited(&self) -> bool {
        self.heroes.iter().any(Fields::is_unlimited)
    }

    /// Potions found on the way that the hero knows how to use, as far as they are plain numbers.
    pub(crate) fn potions_found(&self) -> u64 {
        if self.hero().has(Key::PotionHeal) { self.steps.potions_found } else { 0 }
    }

    /// Whether any hero may ever have a potion.
    pub(crate) fn has_potions(&self) -> bool {
        self.heroes.iter().any(|hero| self.may_have_potions(hero))
    }

    pub(crate) fn may_have_potions(&self, hero: &Fields) -> bool {
        let finds_some = self.steps.may_find_more_potions || self.steps.potions_found > 0;
        (finds_some && hero.has(Key::PotionHeal)) || hero.count(Key::PotionCount).unwrap_or(0) > 0
    }

    /// Whether any amount reads `name`, be it in a script or a move.
    pub(crate) fn reads(&self, name: &Name) -> bool {
        self.steps.names_read.contains_key(name) || self.sections().without_steps().read_any(|read| read == name)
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
