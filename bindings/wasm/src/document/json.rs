//! A scenario in JSON as TOML, so that the form can change it.

use indexmap::IndexMap;
use onehp::Error;
use serde_json::value::RawValue;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

use super::bad_syntax;

/// No valid scenario comes near this.
const MAX_DEPTH: usize = 16;

pub fn to_toml(json: &str) -> Result<String, Error> {
    let Some(Value::InlineTable(top)) = to_value(json.trim(), MAX_DEPTH) else { return Err(bad_syntax()) };
    let mut document = DocumentMut::new();
    for (key, value) in top {
        document.insert(&key, with_headers(value));
    }
    Ok(document.to_string())
}

/// A number keeps its digits as they are written, since decimals are exact in a scenario.
fn to_value(json: &str, depth: usize) -> Option<Value> {
    let inner = |raw: &RawValue| to_value(raw.get(), depth.checked_sub(1)?);
    match json.chars().next()? {
        '{' => {
            let entries: IndexMap<String, &RawValue> = serde_json::from_str(json).ok()?;
            let entries = entries.into_iter().map(|(key, raw)| Some((key, inner(raw)?)));
            entries.collect::<Option<InlineTable>>().map(Value::from)
        }
        '[' => {
            let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
            items.into_iter().map(inner).collect::<Option<Array>>().map(Value::from)
        }
        '"' => serde_json::from_str::<String>(json).ok().map(Value::from),
        _ => json.parse().ok(),
    }
}

/// A table as `[table]`, and a list of them as `[[table]]`.
fn with_headers(value: Value) -> Item {
    let as_list = |item: Item| item.into_array_of_tables().map_or_else(|item| item, Item::ArrayOfTables);
    Item::Value(value).into_table().map_or_else(as_list, Item::Table)
}
