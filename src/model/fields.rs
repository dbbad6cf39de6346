//! The keys and values of one hero, step, monster, move or `[rules]` table.

use std::sync::Arc;

use super::amount::Amount;
use super::derived::Derived;
use super::items::NamedItem;
use super::key::Key;
use super::key_set::KeySet;
use super::raw::Raw;
use super::script::Script;
use super::time::Millis;
use super::value::Value;
use super::vars::Vars;
use crate::diagnostic::{Holder, Result, Section};
use crate::math::{Chance, Rational};

/// The checked values of the keys that are given.
///
/// A step gives only a few of its many keys, and there may be a million steps. So the keys are a set
/// of bits, and the values lie side by side in the order of the keys. A step with only the keys
/// number 2 and 5 is `0b100100` and two values. Absent keys take no memory, and a look-up takes
/// constant time: it counts the bits below the key's own.
///
/// Each typed getter, such as [`amount`](Self::amount), is for the keys of its kind. It gives `None`
/// or an empty list if the key is absent; defaults are up to the caller.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields {
    /// The keys that have a value.
    given: KeySet,
    /// In the order of the keys.
    values: Vec<Value>,
}

impl Fields {
    /// The index in `values` at which the value of `key` stands, or would stand.
    #[inline]
    fn slot(&self, key: Key) -> usize {
        self.given.count_before(key)
    }

    /// Keys with whole numbers as their values.
    pub fn of(entries: impl IntoIterator<Item = (Key, i64)>) -> Result<Self> {
        let mut fields = Self::default();
        for (key, value) in entries {
            fields.set(key, &value.to_string().as_str().into())?;
        }
        Ok(fields)
    }

    /// Just the key `monster`.
    pub(super) fn calling(monster: &Arc<str>) -> Self {
        let mut fields = Self::default();
        fields.put(Key::Monster, Value::Text(monster.clone()));
        fields
    }

    /// Checks `raw` and makes it the value of `key`.
    pub fn set(&mut self, key: Key, raw: &Raw) -> Result<()> {
        self.put(key, Value::read(key, raw)?);
        Ok(())
    }

    /// Makes `value` the value of `key`. It must have been checked as a value of `key`.
    pub fn put(&mut self, key: Key, value: Value) {
        let slot = self.slot(key);
        if self.has(key) {
            self.values[slot] = value;
        } else {
            self.given.insert(key);
            self.values.insert(slot, value);
        }
    }

    pub fn remove(&mut self, key: Key) -> Option<Value> {
        if !self.has(key) {
            return None;
        }
        self.given.remove(key);
        Some(self.values.remove(self.slot(key)))
    }

    #[inline]
    pub fn has(&self, key: Key) -> bool {
        self.given.contains(key)
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&Value> {
        if self.has(key) { Some(&self.values[self.slot(key)]) } else { None }
    }

    /// Each key that is given with its value, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (Key, &Value)> {
        let mut keys_left = self.given;
        self.values.iter().map(move |value| (keys_left.take_first(), value))
    }

    /// Each key that is written as an amount.
    pub fn amounts(&self) -> impl Iterator<Item = (Key, &Amount)> {
        self.iter().filter_map(|(key, value)| Some((key, value.as_written()?)))
    }

    /// Each key that holds a script.
    pub fn scripts(&self) -> impl Iterator<Item = (Key, &Script)> {
        self.iter().filter_map(|(key, value)| match value {
            Value::Script(script) => Some((key, &**script)),
            _ => None,
        })
    }

    /// Each key whose value follows from the vars.
    pub(super) fn derived(&self) -> impl Iterator<Item = (Key, &Derived)> {
        self.iter().filter_map(|(key, value)| match value {
            Value::Derived(derived) => Some((key, &**derived)),
            _ => None,
        })
    }

    /// Works out each value that follows from the vars. These keys stand in `section`.
    pub(super) fn derive(&mut self, vars: &Vars, section: &Section) -> Result<()> {
        let mut results = Vec::new();
        for (key, derived) in self.derived() {
            results.push((key, derived.worked_out(key.kind(), vars).map_err(|error| error.at(key.of(section)))?));
        }
        for (key, derived) in results {
            self.put(key, Value::Derived(derived.into()));
        }
        if let Holder::Step(step) = section.holder {
            for (index, entry) in self.pack_mut().iter_mut().enumerate() {
                entry.derive(vars, &Holder::PackEntry(step, index).into())?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn amount(&self, key: Key) -> Option<&Amount> {
        if let Value::Amount(amount) = self.get(key)? { Some(amount) } else { None }
    }

    pub fn share(&self, key: Key) -> Option<&Rational> {
        Some(&self.get(key)?.as_share()?.exact)
    }

    /// A share as a chance; `true` is always, and `false` never. `None` too for an amount that may roll.
    #[inline]
    pub fn chance(&self, key: Key) -> Option<Chance> {
        match self.get(key)? {
            Value::Flag(true) => Some(Chance::ALWAYS),
            Value::Flag(false) => Some(Chance::NEVER),
            value => Some(value.as_share()?.chance),
        }
    }

    #[inline]
    pub fn flag(&self, key: Key) -> Option<bool> {
        self.get(key).map(|value| matches!(value, Value::Flag(true)))
    }

    #[inline]
    pub fn count(&self, key: Key) -> Option<u64> {
        self.get(key)?.as_count()
    }

    #[inline]
    pub fn time(&self, key: Key) -> Option<Millis> {
        self.get(key)?.as_time()
    }

    pub fn text(&self, key: Key) -> Option<&str> {
        if let Value::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    pub fn names(&self, key: Key) -> &[Box<str>] {
        if let Some(Value::Names(names)) = self.get(key) { names } else { &[] }
    }

    pub fn items(&self, key: Key) -> &[NamedItem] {
        if let Some(Value::Items(items)) = self.get(key) { items } else { &[] }
    }

    /// What the counters start at, as far as that is given.
    pub fn counters(&self) -> &[NamedItem] {
        self.items(Key::Counters)
    }

    pub fn script(&self, key: Key) -> Option<&Script> {
        if let Value::Script(script) = self.get(key)? { Some(script) } else { None }
    }

    #[inline]
    pub fn moves(&self) -> &[Self] {
        if let Some(Value::Tables(moves)) = self.get(Key::Move) { moves } else { &[] }
    }

    pub fn set_moves(&mut self, moves: Vec<Self>) {
        if moves.is_empty() {
            self.remove(Key::Move);
        } else {
            self.put(Key::Move, Value::Tables(moves.into()));
        }
    }

    /// The entries of a step's `pack`. In a scenario, each has all the keys of the monster that it calls.
    #[inline]
    pub fn pack(&self) -> &[Self] {
        if let Some(Value::Tables(entries)) = self.get(Key::Pack) { entries } else { &[] }
    }

    #[inline]
    pub fn pack_mut(&mut self) -> &mut [Self] {
        if !self.has(Key::Pack) {
            return &mut [];
        }
        let slot = self.slot(Key::Pack);
        if let Value::Tables(entries) = &mut self.values[slot] { Arc::make_mut(entries) } else { &mut [] }
    }

    /// Whether a hero's HP has no cap.
    pub fn is_unlimited(&self) -> bool {
        self.get(Key::MaxHp) == Some(&Value::Unlimited)
    }

    /// Whether a step is a fight.
    #[inline]
    pub fn is_fight(&self) -> bool {
        self.has(Key::Hp) || self.has(Key::Pack)
    }

    /// Whether the run ends with this step.
    pub fn is_goal(&self) -> bool {
        self.flag(Key::Goal) == Some(true)
    }

    /// Whether it has a usual attack.
    #[inline]
    pub fn has_attack(&self) -> bool {
        self.has(Key::Attack) || self.has(Key::Damage)
    }

    /// Whether a move takes the place of the usual attack.
    pub fn is_named_attack(&self) -> bool {
        self.text(Key::Name).is_some_and(|name| name.trim().eq_ignore_ascii_case("attack"))
    }

    /// Whether it can do anything in a fight, be it by a script of the scenario's `rules`.
    pub(super) fn can_act(&self, rules: &Self) -> bool {
        let has_triggers = Key::TRIGGERS.into_iter().any(|trigger| self.has(trigger));
        self.has_attack() || self.has(Key::Move) || has_triggers || rules.scripts().next().is_some()
    }

    /// Whether all that it does follows from the vars and the hero's stats: it has no scripted key, reads no
    /// state, and counts items and potions in plain numbers.
    pub fn is_plain(&self) -> bool {
        self.iter().all(|(key, value)| match value {
            _ if key.is_scripted() => false,
            Value::Amount(amount) => key != Key::GainPotions && !amount.reads_state(),
            Value::Items(items) => items.iter().all(|item| item.count.as_whole().is_some()),
            _ => true,
        })
    }

    /// Whether it has a script, a move, a pack, or an amount that reads state.
    pub fn has_scripts_or_state(&self) -> bool {
        self.values.iter().any(|value| match value {
            Value::Script(_) | Value::Tables(_) => true,
            Value::Amount(amount) => amount.reads_state(),
            Value::Items(items) => items.iter().any(|item| item.count.reads_state()),
            _ => false,
        })
    }

    /// The name of the step at `index`, or else its number.
    pub(super) fn label(&self, index: usize) -> String {
        match self.text(Key::Name) {
            Some(name) => name.to_owned(),
            None => (index + 1).to_string(),
        }
    }

    /// How often a step happens.
    #[inline]
    pub fn occurrences(&self) -> u64 {
        match (self.time(Key::Until), self.time(Key::Every), self.time(Key::At)) {
            (Some(until), Some(every), Some(at)) => ((until - at) / every) as u64 + 1,
            _ => self.count(Key::Times).unwrap_or(1),
        }
    }

    /// Whether a step never happens, as with `times = 0`.
    pub fn is_absent(&self) -> bool {
        self.occurrences() == 0
    }

    /// Whether its blows interrupt the hero's regeneration, as they do unless it says otherwise.
    pub fn interrupts(&self) -> bool {
        self.flag(Key::Interrupts).unwrap_or(true)
    }
}
