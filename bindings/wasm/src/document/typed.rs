//! From what is typed into a field to a value of the file.

use std::sync::LazyLock;

use onehp::Scenario;
use serde_json::{Value as Json, json};
use toml_edit::Value;

use super::Part;

static SCHEMA: LazyLock<Json> = LazyLock::new(|| json!(Scenario::schema()));

/// A number, a flag, a list or a table if `typed` is just that and the key at `path` takes one. Otherwise it is text.
pub fn value(path: &[Part], typed: &str) -> Value {
    match typed.parse::<Value>() {
        Ok(value) if value.to_string() == typed && is_taken_at(path, &value) => value,
        _ => Value::from(typed),
    }
}

fn is_taken_at(path: &[Part], value: &Value) -> bool {
    let schema = path.iter().fold(&*SCHEMA, |schema, part| match part {
        Part::Index(_) => &schema["items"],
        Part::Key(key) => schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]),
    });
    let takes =
        |name: &str| schema["type"] == name || schema["type"].as_array().is_some_and(|all| all.contains(&json!(name)));
    // TOML also has numbers such as `0x10` and `nan`, which are more likely names.
    let is_decimal = value.to_string().parse::<serde_json::Number>().is_ok();
    match value {
        Value::Integer(_) => is_decimal && (takes("integer") || takes("number")),
        Value::Float(_) => is_decimal && takes("number"),
        Value::Boolean(_) => takes("boolean"),
        Value::Array(_) => takes("array"),
        Value::InlineTable(_) => takes("object"),
        Value::String(_) | Value::Datetime(_) => false,
    }
}
