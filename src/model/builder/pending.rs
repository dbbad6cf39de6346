//! The values that a builder has been given and has not checked yet.

use crate::diagnostic::{Error, Holder, Result, Section};
use crate::model::amount::Amount;
use crate::model::fields::Fields;
use crate::model::key::{Key, KeyScope};
use crate::model::pack::check_pack_size;
use crate::model::raw::Raw;
use crate::model::value::Value;

/// Values that are checked when the scenario is built; of two for one key, the later counts.
#[derive(Clone, Debug, Default)]
pub struct Pending {
    entries: Vec<(Key, Given)>,
}

#[derive(Clone, Debug)]
enum Given {
    Amount(Amount),
    Raw(Raw<'static>),
    /// Moves, or the entries of a pack.
    Tables(Vec<Pending>),
}

impl Pending {
    /// Starts with one amount.
    pub fn with_amount(key: Key, amount: impl Into<Amount>) -> Self {
        Self { entries: vec![(key, Given::Amount(amount.into()))] }
    }

    pub fn set_amount(&mut self, key: Key, amount: impl Into<Amount>) {
        self.entries.push((key, Given::Amount(amount.into())));
    }

    /// Sets `key` to the text of `value`, as a file would. So the float 0.1 means exactly 1/10.
    pub fn set_text(&mut self, key: Key, value: impl ToString) {
        self.entries.push((key, Given::Raw(text_of(value))));
    }

    /// Adds `name` to the list under `key`.
    pub fn add_name(&mut self, key: Key, name: &str) {
        match self.get_mut(key) {
            Some(Given::Raw(Raw::List(names))) => names.push(text_of(name)),
            _ => self.entries.push((key, Given::Raw(Raw::List(vec![text_of(name)])))),
        }
    }

    /// Adds `count` of `item` to the items under `key`.
    pub fn add_item(&mut self, key: Key, item: &str, count: impl ToString) {
        let entry = (item.to_owned().into(), text_of(count));
        match self.get_mut(key) {
            Some(Given::Raw(Raw::Map(items))) => items.push(entry),
            _ => self.entries.push((key, Given::Raw(Raw::Map(vec![entry])))),
        }
    }

    /// Adds `tables` to the list under `key`.
    pub fn add_tables(&mut self, key: Key, tables: impl IntoIterator<Item = Self>) {
        match self.get_mut(key) {
            Some(Given::Tables(earlier)) => earlier.extend(tables),
            _ => self.entries.push((key, Given::Tables(tables.into_iter().collect()))),
        }
    }

    /// Replaces all keys whose names start with `prefix`, such as `regen.`, by those of `table`.
    pub fn replace_table(&mut self, prefix: &str, table: Self) {
        self.entries.retain(|(key, _)| !key.name().starts_with(prefix));
        self.entries.extend(table.entries);
    }

    fn get_mut(&mut self, wanted: Key) -> Option<&mut Given> {
        self.entries.iter_mut().find(|(key, _)| *key == wanted).map(|(_, given)| given)
    }

    /// Checks each value. The keys stand in `section`.
    pub fn check(self, section: &Section) -> Result<Fields> {
        let mut fields = Fields::default();
        for (key, given) in self.entries {
            check_belongs(key, section).map_err(|error| error.at(key.of(section)))?;
            let checked = match given {
                Given::Tables(tables) => check_tables(key, tables, section),
                Given::Amount(amount) => Value::of_amount(key, amount),
                Given::Raw(raw) => Value::read(key, &raw),
            };
            fields.put(key, checked.map_err(|error| error.at(key.of(section)))?);
        }
        Ok(fields)
    }
}

/// A monster is built as a step, which has more keys.
fn check_belongs(key: Key, section: &Section) -> Result<()> {
    match section.holder {
        _ if section.move_index.is_some() => Ok(()),
        Holder::PackEntry(..) if !key.stands_in(KeyScope::PackEntry) => {
            Err(Error::invalid("this is not a key of an entry of a pack").with_help("set it on the step"))
        }
        Holder::Monster(_) if !key.stands_in(KeyScope::Monster) => {
            Err(Error::invalid("this is a key of a step, and not of a monster that is summoned"))
        }
        _ => Ok(()),
    }
}

fn check_tables(key: Key, tables: Vec<Pending>, section: &Section) -> Result<Value> {
    if key == Key::Pack {
        check_pack_size(tables.len())?;
    }
    let checked = tables.into_iter().enumerate().map(|(index, table)| table.check(&key.table_in(section, index)));
    checked.collect::<Result<_>>().map(Value::Tables)
}

fn text_of(value: impl ToString) -> Raw<'static> {
    Raw::Text(value.to_string().into())
}
