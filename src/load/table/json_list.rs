//! A JSON list of objects as a table: each object is a row, and the path to each of its values is a header.

use rustc_hash::FxHashMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::grid::{Budget, CellKind, CellPosition, Grid};
use super::numbers::without_float_noise;
use crate::diagnostic::{Error, Result};

/// The header is row 0, so that the number of each row is that of its entry.
pub fn read(text: &str) -> Result<Grid> {
    let not_json = |error: serde_json::Error| Error::invalid(format!("not valid JSON: {error}"));
    let grid = Grid::of_list();
    let mut list = List { grid, budget: Budget::new(), columns: FxHashMap::default(), row: 0 };
    for entry in serde_json::from_str::<Vec<&RawValue>>(text).map_err(not_json)? {
        list.row += 1;
        match serde_json::from_str(entry.get()).map_err(not_json)? {
            Value::Null => {}
            Value::Object(fields) => fields.iter().try_for_each(|(key, value)| list.put(key, value))?,
            _ => return Err(Error::invalid(format!("entry {} of the list is not an object", list.row))),
        }
    }
    list.grid.finish(&[], &mut list.budget)?;
    Ok(list.grid)
}

struct List {
    grid: Grid,
    budget: Budget,
    columns: FxHashMap<String, u64>,
    row: u64,
}

impl List {
    fn put(&mut self, path: &str, value: &Value) -> Result<()> {
        let (text, kind) = match (path, value) {
            // A scenario writes these keys so, and one cell holds each.
            ("takes" | "gives" | "counters", Value::Object(items)) => {
                (items.iter().map(|(name, count)| format!("{name}: {}\n", plain(count))).collect(), CellKind::Text)
            }
            ("after" | "after_any" | "takes" | "gives", Value::Array(names)) => {
                (names.iter().map(|name| plain(name) + "\n").collect(), CellKind::Text)
            }
            ("move" | "pack", Value::Array(tables)) if tables.iter().any(Value::is_object) => {
                let error = Error::invalid(format!("a table cannot hold the `{path}` of entry {}", self.row));
                return Err(error.with_help("make the list a scenario: { \"step\": [ … ] }"));
            }
            (_, Value::Object(fields)) => {
                return fields.iter().try_for_each(|(key, value)| self.put(&format!("{path}.{key}"), value));
            }
            (_, Value::Array(values)) => {
                return values
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, value)| self.put(&format!("{path}.{index}"), value));
            }
            (_, Value::Null) => (String::new(), CellKind::Text),
            (_, Value::Number(_)) => (plain(value), CellKind::Number),
            (_, Value::Bool(_) | Value::String(_)) => (plain(value), CellKind::Text),
        };
        let column = self.columns.get(path).copied().unwrap_or(self.columns.len() as u64);
        if column == self.columns.len() as u64 {
            self.columns.insert(path.to_owned(), column);
            self.grid.put(CellPosition { row: 0, column }, path, CellKind::Text, &mut self.budget)?;
        }
        self.grid.put(CellPosition { row: self.row, column }, &text, kind, &mut self.budget)
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ if value.is_f64() => {
            value.as_f64().and_then(without_float_noise).map(|number| number.to_string()).unwrap_or_default()
        }
        _ => value.to_string(),
    }
}
