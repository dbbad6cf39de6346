//! Settling the amounts and scripts of a scenario: reading them again, once its vars and defines are known.

use rustc_hash::FxHashMap;

use super::amount::Vocabulary;
use super::fields::Fields;
use super::items::fit_counts;
use super::key::Key;
use super::script::NamedScripts;
use super::value::Value;
use crate::diagnostic::{Result, Section};

/// Bounds the memory when a scenario's amounts are all different.
const MAX_KEPT: usize = 4096;

pub struct Settler<'a> {
    vocabulary: Vocabulary<'a>,
    scripts: &'a NamedScripts,
    /// What each text has settled to. Long scenarios repeat a few texts many times.
    known: FxHashMap<(Key, String), Value>,
}

impl<'a> Settler<'a> {
    pub fn new(vocabulary: Vocabulary<'a>, scripts: &'a NamedScripts) -> Self {
        Self { vocabulary, scripts, known: FxHashMap::default() }
    }

    /// Settles each value of `fields` that needs it, and checks it against its key. They stand in `section`.
    pub fn settle(&mut self, fields: &mut Fields, section: &Section) -> Result<()> {
        let mut settled = Vec::new();
        for (key, value) in fields.iter() {
            if self.needs_settling(value) {
                settled.push((key, self.settled(key, value, section).map_err(|error| error.at(key.of(section)))?));
            }
        }
        for (key, value) in settled {
            fields.put(key, value);
        }
        Ok(())
    }

    fn needs_settling(&self, value: &Value) -> bool {
        match value {
            Value::Script(script) => !script.is_settled(),
            Value::Items(items) => items.iter().any(|item| item.count.needs_settling(self.vocabulary)),
            Value::Tables(tables) => tables.iter().flat_map(Fields::iter).any(|(_, value)| self.needs_settling(value)),
            _ => value.as_written().is_some_and(|amount| amount.needs_settling(self.vocabulary)),
        }
    }

    fn settled(&mut self, key: Key, value: &Value, section: &Section) -> Result<Value> {
        match value {
            Value::Tables(tables) => self.settled_tables(key, tables, section),
            Value::Items(items) => {
                Ok(Value::Items(fit_counts(key, items.to_vec(), |count| count.settled(self.vocabulary))?.into()))
            }
            _ => self.settled_text(key, value),
        }
    }

    /// Settles the moves or the pack of the one whose keys stand in `section`.
    fn settled_tables(&mut self, key: Key, tables: &[Fields], section: &Section) -> Result<Value> {
        let mut tables = tables.to_vec();
        for (index, table) in tables.iter_mut().enumerate() {
            self.settle(table, &key.table_in(section, index))?;
        }
        Ok(Value::Tables(tables.into()))
    }

    /// Settles an amount or a script, each text once.
    fn settled_text(&mut self, key: Key, value: &Value) -> Result<Value> {
        let id = (key, value.to_string());
        if let Some(known) = self.known.get(&id) {
            return Ok(known.clone());
        }
        let settled = match (value, value.as_written()) {
            (Value::Script(script), _) => Value::Script(script.settled(key, self.vocabulary, self.scripts)?.into()),
            (_, Some(amount)) => {
                let settled = amount
                    .settled(self.vocabulary)
                    .map_err(|error| if key.is_scripted() || amount.reads_state() { error } else { error.widened() })?;
                if let Some(number) = settled.named_number() {
                    // A chance of 35 is a slip, also under a name.
                    Value::read(key, &number.as_str().into())?;
                }
                Value::of_amount(key, settled)?
            }
            (_, None) => value.clone(),
        };
        if self.known.len() < MAX_KEPT {
            self.known.insert(id, settled.clone());
        }
        Ok(settled)
    }
}
