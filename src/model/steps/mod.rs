//! The steps of a scenario, checked against each other.

mod links;
mod listed;
mod order;

use std::collections::{BTreeMap, BTreeSet};

use links::LinkTable;
pub use links::{ItemCount, Links, StepFinder, key_error};

use super::amount::Name;
use super::conflict::Conflict;
use super::fields::Fields;
use super::key::Key;
use super::owner::Owner;
use super::readings::Spot;
use super::vars::{Vars, with_its_vars};
use crate::diagnostic::{Error, Place, Result};
use crate::limits;
use crate::text::quoted;

/// A message names so many steps of a cycle at most.
const MAX_NAMED_IN_CYCLE: usize = 8;
/// The keys that say when and how often a step happens.
const REPEAT_KEYS: [Key; 4] = [Key::At, Key::Every, Key::Until, Key::Times];

/// The steps, with what can be known of them without the hero.
///
/// That is worked out once, so that a search or a sweep can change the hero and check the scenario
/// again without a look at each step. Only a var that a count of repeats, a time or the like
/// [follows from](Self::follow_from) calls for new steps.
#[derive(Debug, Default)]
pub struct Steps {
    pub list: Vec<Fields>,
    pub links: LinkTable,
    /// Whether the steps have times. Either all do or none does.
    pub is_timeline: bool,
    /// How often a step happens, over all steps.
    pub occurrences: u64,
    /// The index of the step with which the run ends.
    pub goal: Option<usize>,
    /// Whether any step has a condition of `after_any`.
    pub have_several_ways_in: bool,
    /// The index of the first step that is a fight.
    pub first_fight: Option<usize>,
    /// Each name that a step reads, with the first spot that reads it.
    pub names_read: BTreeMap<Name, Spot>,
    /// Whether each step [is plain](Fields::is_plain).
    pub are_plain: bool,
    /// Whether any step [has](Fields::has_scripts_or_state).
    pub have_scripts_or_state: bool,
    /// The vars that a [`Derived`](super::derived::Derived) value reads.
    vars_derived_from: BTreeSet<Box<str>>,
    /// Potions found on the way, as far as they are plain numbers.
    pub potions_found: u64,
    /// Whether any `gain_potions` is an amount.
    pub may_find_more_potions: bool,
}

impl Steps {
    pub fn new(mut list: Vec<Fields>, vars: &Vars, rules: &Fields) -> Result<Self> {
        let is_timeline = list.first().is_some_and(|step| step.has(Key::At));
        let mut steps = Self { is_timeline, are_plain: true, ..Self::default() };
        for (index, step) in list.iter_mut().enumerate() {
            let derived = step.derive(vars, &Owner::Step(index).section());
            let in_step = |error: Error| error.in_step(index, step.text(Key::Name));
            derived.map_err(in_step)?;
            steps.check_step(index, step, vars, rules).map_err(in_step)?;
            steps.count_step(index, step).map_err(|error| in_step(with_derived_repeats(error, step, vars)))?;
        }
        steps.links = LinkTable::new(&list)?;
        steps.list = list;
        steps.check_for_cycles()?;
        Ok(steps)
    }

    /// Just the `list`, for looking at its values one by one.
    pub fn unchecked(list: Vec<Fields>) -> Self {
        Self { list, ..Self::default() }
    }

    /// Whether they must be worked out and checked again when the var `name` changes.
    pub fn follow_from(&self, name: &str) -> bool {
        self.vars_derived_from.contains(name)
    }

    pub fn too_many() -> Error {
        Error::limit("the scenario has more than the limit of 1e6 steps").with_help("repeat a step with `times`")
    }

    /// A step's name, or its number.
    pub fn label(&self, index: usize) -> String {
        self.list[index].label(index)
    }

    /// Says of `error` that it is about the step at `index`.
    pub fn in_step(&self, index: usize, error: Error) -> Error {
        error.in_step(index, self.list[index].text(Key::Name))
    }

    /// Names the step that `error` stands in, if it stands in one.
    pub fn in_its_step(&self, error: Error) -> Error {
        match error.diagnostic().place().and_then(Place::step) {
            Some(step) => self.in_step(step, error),
            None => error,
        }
    }

    /// Every step after those that it needs, and otherwise as listed.
    pub fn in_dependency_order(&self) -> Vec<usize> {
        // `new` has refused any cycle.
        order::dependency_order(self.list.len(), &self.links).unwrap_or_default()
    }

    fn check_step(&self, index: usize, step: &Fields, vars: &Vars, rules: &Fields) -> Result<()> {
        if index >= limits::STEPS {
            return Err(Self::too_many());
        }
        if step.has(Key::At) != self.is_timeline {
            let problem = if self.is_timeline {
                "this step has no `at`, but step 1 has"
            } else {
                "this step has `at`, but step 1 has none"
            };
            return Err(
                Error::invalid(problem).with_help("give every step an `at` for a timeline, or none for a route")
            );
        }
        if let Some(first) = self.goal.filter(|_| step.is_goal()) {
            let error = Error::invalid(format!("this is a second goal; the first is step {}", first + 1))
                .with_help("for several ways to win, add one goal that has `after_any`");
            return Err(error.at(Key::Goal.of_step(index)));
        }
        if let Some(conflict) = Conflict::in_step(step, rules) {
            let place = conflict.key.of_step(index);
            let is_about_repeats = REPEAT_KEYS.contains(&conflict.key);
            let error = conflict.into_error(place);
            return Err(if is_about_repeats { with_derived_repeats(error, step, vars) } else { error });
        }
        for (entry, monster) in step.pack().iter().enumerate() {
            if let Some(conflict) = Conflict::in_pack_entry(monster, rules) {
                let place = Owner::PackEntry(index, entry).place(conflict.key);
                return Err(conflict.into_error(place));
            }
        }
        Ok(())
    }

    /// Adds `step` to what is known of all steps together.
    fn count_step(&mut self, index: usize, step: &Fields) -> Result<()> {
        self.occurrences += step.occurrences();
        if self.occurrences > limits::OCCURRENCES {
            return Err(Error::limit("the scenario has more than the limit of 1e8 occurrences"));
        }
        if step.is_goal() {
            self.goal = Some(index);
        }
        self.have_several_ways_in |= !step.names(Key::AfterAny).is_empty();
        if step.is_fight() && self.first_fight.is_none() {
            self.first_fight = Some(index);
        }
        let potions = step.count(Key::GainPotions).unwrap_or(0).saturating_mul(step.occurrences());
        self.potions_found = self.potions_found.saturating_add(potions);
        if !step.is_plain() {
            self.are_plain = false;
            self.have_scripts_or_state |= step.has_scripts_or_state();
            self.may_find_more_potions |= step.amount(Key::GainPotions).is_some();
        }
        self.note_names(Owner::Step(index), step);
        for (entry, monster) in step.pack().iter().enumerate() {
            self.note_names(Owner::PackEntry(index, entry), monster);
        }
        Ok(())
    }

    fn note_names(&mut self, owner: Owner, fields: &Fields) {
        fields.for_each_reading(|reading| {
            let name = reading.name;
            if reading.key.kind().is_derived() && !self.vars_derived_from.contains(name.as_str()) {
                self.vars_derived_from.insert(name.as_str().into());
            }
            if !self.names_read.contains_key(name) {
                self.names_read.insert(name.clone(), reading.spot(&owner.section()));
            }
        });
    }

    fn check_for_cycles(&self) -> Result<()> {
        if self.links.is_empty() {
            return Ok(());
        }
        let Err(cycle) = order::dependency_order(self.list.len(), &self.links) else { return Ok(()) };
        let name_of = |step: usize| quoted(&self.label(step));
        let first = cycle.steps[0];
        let mut names: Vec<_> = cycle.steps.iter().copied().take(MAX_NAMED_IN_CYCLE).map(name_of).collect();
        names.push(if cycle.steps.len() > MAX_NAMED_IN_CYCLE { "…".to_owned() } else { name_of(first) });
        let error = Error::invalid(format!("these steps form a cycle: {}", names.join(" after ")));
        Err(key_error(first, &self.list[first], Key::After, error))
    }
}

/// Adds to an error about the repeats of `step` the vars that they follow from.
fn with_derived_repeats(error: Error, step: &Fields, vars: &Vars) -> Error {
    let mut causes = Vec::new();
    for (key, derived) in step.derived() {
        if REPEAT_KEYS.contains(&key) {
            causes.push(format!("{} = {}", key.name(), with_its_vars(&derived.amount, vars)));
        }
    }
    if causes.is_empty() { error } else { error.context(format!("given {}", causes.join(", and "))) }
}
