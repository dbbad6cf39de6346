//! Monsters that are described once, under `[monsters]` or in a table, and called by name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::fields::Fields;
use super::key::{Key, KeyScope, Use};
use super::key_set::KeySet;
use super::locator::{Locator, location_of_place};
use super::owner::Owner;
use crate::diagnostic::{Error, Holder, Location, Place, Result, Section};
use crate::spelling::nearest;
use crate::text::quoted;

const HOW_TO_DESCRIBE: &str =
    "describe it there, or name a table with `monsters_file`; a count follows its name, as in \"Goblin: 2\"";

/// The keys of each monster under `[monsters]`, by its name.
pub type Monsters = BTreeMap<Arc<str>, Fields>;

/// Which keys each step and each entry of a pack took from which monster. A `Source` says where that is described.
pub struct Inheritances<Source> {
    by_heir: FxHashMap<Holder, (Source, KeySet)>,
}

impl<Source> Default for Inheritances<Source> {
    fn default() -> Self {
        Self { by_heir: FxHashMap::default() }
    }
}

impl<Source> Inheritances<Source> {
    /// Replaces the key `monster` of `heir` by the `stats` that it lacks.
    pub fn pass_on(&mut self, stats: &Fields, source: Source, heir: Owner, draft: &mut Draft) {
        let keys = inherit(draft.fields_mut(heir), stats);
        self.by_heir.insert(heir.section().holder, (source, keys));
    }

    /// The monster that `place` came from, and the key under which it did.
    pub fn source_of(&self, place: &Place) -> Option<(&Source, Key)> {
        let (section, key_name) = place.section_and_key()?;
        let key = if section.move_index.is_some() { Key::Move } else { Key::named(KeyScope::Step, key_name?)? };
        let (source, keys) = self.by_heir.get(&section.holder)?;
        keys.contains(key).then_some((source, key))
    }
}

/// Replaces the key `monster` of `heir` by the `stats` that it lacks, and gives their keys.
fn inherit(heir: &mut Fields, stats: &Fields) -> KeySet {
    let called_as = heir.remove(Key::Monster);
    let has_own_attack = heir.has_attack();
    let is_on_timeline = heir.has(Key::At);
    let mut inherited = KeySet::default();
    for (key, value) in stats.iter() {
        let is_barred = match key {
            // These are two ways to say one thing.
            Key::Attack | Key::Damage => has_own_attack,
            // On a timeline a monster strikes, but is not fought.
            _ => is_on_timeline && matches!(key.used_by(), Use::Route | Use::Fighter | Use::Monster),
        };
        if !is_barred && !heir.has(key) {
            heir.put(key, value.clone());
            inherited.insert(key);
        }
    }
    if let Some(name) = called_as
        && !heir.has(Key::Name)
    {
        heir.put(Key::Name, name);
    }
    inherited
}

impl Draft {
    /// Each step and each entry of a pack that has `monster`, with the name that it calls. A step that has a
    /// `pack` too is left out, so that it is refused as it was written.
    pub(crate) fn calls_of_monsters(&self) -> Vec<(Owner, Box<str>)> {
        let callers = Owner::all_in_steps(&self.steps).filter(|(_, fields)| !fields.has(Key::Pack));
        callers.filter_map(|(owner, fields)| Some((owner, fields.text(Key::Monster)?.trim().into()))).collect()
    }

    /// `error`, naming the step of `caller` and pointing at its key `monster`.
    pub(crate) fn at_call_of_monster(&self, caller: Owner, error: Error) -> Error {
        let error = error.at(caller.place(Key::Monster));
        self.locate(match caller.section().step() {
            Some(step) => error.in_step(step, self.steps[step].text(Key::Name)),
            None => error,
        })
    }

    fn fields_mut(&mut self, owner: Owner) -> &mut Fields {
        match owner {
            Owner::Hero(entry) => &mut self.heroes[entry],
            Owner::Summoned(kind) => &mut self.summoned.kinds[kind],
            Owner::Step(step) => &mut self.steps[step],
            Owner::PackEntry(step, entry) => &mut self.steps[step].pack_mut()[entry],
        }
    }

    /// Fills in the monsters of `[monsters]` where they are called, and keeps only those that are summoned, or not written
    /// out in full anywhere.
    pub(super) fn fill_in_monsters(&mut self) -> Result<()> {
        if self.monsters.is_empty() {
            return Ok(());
        }
        let monsters = std::mem::take(&mut self.monsters);
        let mut inheritances = Inheritances::default();
        let mut written_out = BTreeSet::new();
        for (caller, name) in self.calls_of_monsters() {
            let Some((name, stats)) = monsters.get_key_value(&*name) else {
                return Err(self.at_call_of_monster(caller, no_such_monster(&name, &monsters, HOW_TO_DESCRIBE)));
            };
            inheritances.pass_on(stats, name.clone(), caller, self);
            let heir = self.fields_mut(caller);
            if heir.has(Key::At) && stats.has(Key::Move) && !heir.has_attack() {
                let error = Error::invalid("on a timeline a monster strikes one attack, and this one has only moves")
                    .with_help("give it or the step `attack` or `damage`");
                return Err(self.at_call_of_monster(caller, error));
            }
            if !written_out.contains(name)
                && stats.iter().all(|(key, value)| !key.is_scripted() || heir.get(key) == Some(value))
            {
                written_out.insert(name.clone());
            }
        }
        self.monsters = monsters;
        self.list_the_summoned(&mut inheritances);
        self.monsters.retain(|name, _| !written_out.contains(name) || self.summoned.kind_named(name).is_some());
        self.locators.push(Arc::new(InheritedKeys { inheritances, earlier: self.locators.clone() }));
        Ok(())
    }
}

/// `help` is for when no name is near.
pub(super) fn no_such_monster(name: &str, monsters: &Monsters, help: &str) -> Error {
    let likely = nearest(name, monsters.keys().map(Arc::as_ref));
    let help = likely.map_or(help.to_owned(), |likely| format!("did you mean {}?", quoted(likely)));
    Error::invalid(format!("there is no monster {} under [monsters]", quoted(name))).with_help(help)
}

/// Points errors about an inherited key at where `[monsters]` has it.
struct InheritedKeys {
    inheritances: Inheritances<Arc<str>>,
    /// One of these knows `[monsters]`.
    earlier: Vec<Arc<dyn Locator>>,
}

impl InheritedKeys {
    fn original(&self, place: &Place) -> Option<Place> {
        let (name, _) = self.inheritances.source_of(place)?;
        let (section, key) = place.section_and_key()?;
        Some(Section { holder: Holder::Monster(name.clone()), ..section }.place(key))
    }
}

impl Locator for InheritedKeys {
    fn locate(&self, place: &Place) -> Option<Location> {
        location_of_place(&self.earlier, &self.original(place)?, None)
    }

    fn locate_words(&self, place: &Place, words: &Range<usize>) -> Option<Location> {
        location_of_place(&self.earlier, &self.original(place)?, Some(words))
    }
}
