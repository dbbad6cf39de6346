//! From what is typed into a field to a value of the file.

use std::sync::LazyLock;

use onehp::Scenario;
use serde_json::{Value as Json, json};
use toml_edit::{InlineTable, Value};

use super::Part;

static SCHEMA: LazyLock<Json> = LazyLock::new(|| json!(Scenario::schema()));

/// A number, a flag, a list or a table if `typed` is that and the key at `path` takes one. Otherwise it is text.
pub fn value(path: &[Part], typed: &str) -> Value {
    let schema = path.iter().fold(&*SCHEMA, |schema, part| match part {
        Part::Index(_) => &schema["items"],
        Part::Key(key) => schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]),
    });
    let takes =
        |name: &str| schema["type"] == name || schema["type"].as_array().is_some_and(|all| all.contains(&json!(name)));
    let trimmed = typed.trim();
    if let Some(flag) = flag(trimmed).filter(|_| takes("boolean")) {
        return flag.into();
    }
    // The library itself reads `gold: 5, key`.
    let first_name = trimmed.split(':').next().unwrap_or_default();
    let is_like_a_table = first_name.starts_with('"') || first_name.contains(['{', '=', '：']);
    if takes("object")
        && is_like_a_table
        && let Some(items) = items(trimmed)
    {
        return items.into();
    }
    match plain_value(trimmed) {
        Some(value @ Value::Integer(_)) if takes("integer") || takes("number") => value,
        Some(value @ Value::Float(_)) if takes("number") => value,
        Some(value @ Value::Array(_)) if takes("array") => value,
        _ => typed.into(),
    }
}

/// As a file or a spreadsheet writes it.
fn flag(typed: &str) -> Option<bool> {
    match typed.to_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => None,
    }
}

/// The value of TOML that is just `typed`. That also has numbers such as `0x10` and `nan`, which are more likely names.
fn plain_value(typed: &str) -> Option<Value> {
    let value = typed.parse::<Value>().ok().filter(|value| value.to_string() == typed)?;
    let is_number = value.is_integer() || value.is_float();
    (!is_number || typed.parse::<serde_json::Number>().is_ok()).then_some(value)
}

/// Names with counts, however they are typed: `{ flasks = 3 }`, `flasks = level`, or `flasks: 3, key`. `None` if a name
/// comes twice.
pub fn items(typed: &str) -> Option<InlineTable> {
    let typed = typed.trim();
    if let Some(Value::InlineTable(table)) = plain_value(typed) {
        return Some(table);
    }
    let mut depth = 0;
    let ends_entry = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth <= 0 && matches!(character, ',' | '\n')
    };
    let unquoted = |text: &str| text.trim().trim_matches(['"', '\'']).to_owned();
    let entries = typed.trim_start_matches('{').trim_end_matches('}').split(ends_entry);
    let mut items = InlineTable::new();
    for entry in entries.filter(|entry| !entry.trim().is_empty()) {
        let (name, count) = entry.split_once(['=', ':', '：']).unwrap_or((entry, "1"));
        let (name, count) = (unquoted(name), unquoted(count));
        let count = plain_value(&count).filter(Value::is_integer).unwrap_or_else(|| count.into());
        if items.insert(&name, count).is_some() {
            return None;
        }
    }
    Some(items)
}
