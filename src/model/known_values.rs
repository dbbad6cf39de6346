//! A cache for readers of long scenarios.

use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::key::Key;
use super::raw::Raw;
use super::value::Value;
use crate::diagnostic::Result;

/// Bounds the cache when a scenario's values are all different.
const MAX_KEPT: usize = 4096;

/// Rolls, shares and scripts that have been read before. Long scenarios repeat a few of them many times, so
/// this spares most of the parsing and the memory.
#[derive(Default)]
pub struct KnownValues {
    by_text: FxHashMap<Box<str>, KnownValue>,
}

/// What a text was last read as. For another key, the same text may mean something else.
struct KnownValue {
    key: Key,
    value: Value,
}

impl KnownValues {
    /// The same as [`Fields::set`].
    pub fn set(&mut self, fields: &mut Fields, key: Key, raw: &Raw) -> Result<()> {
        let Raw::Text(text) = raw else { return fields.set(key, raw) };
        let text: &str = text;
        if let Some(known) = self.by_text.get(text)
            && known.key == key
        {
            fields.put(key, known.value.clone());
            return Ok(());
        }
        let value = Value::read(key, raw)?;
        if is_costly_to_read(&value) && self.by_text.len() < MAX_KEPT {
            self.by_text.insert(text.into(), KnownValue { key, value: value.clone() });
        }
        fields.put(key, value);
        Ok(())
    }
}

fn is_costly_to_read(value: &Value) -> bool {
    match value {
        Value::Share(_) | Value::Derived(_) | Value::Script(_) => true,
        Value::Amount(amount) => amount.text().is_some(),
        _ => false,
    }
}
