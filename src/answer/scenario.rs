//! A scenario as JSON.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

use super::Streamed;
use crate::model::{DefineHeader, Fields, Scenario, Value};

/// The JSON that [`from_json`](Scenario::from_json) reads back to the same answers. Empty tables are left out.
impl Serialize for Scenario {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut file = serializer.serialize_map(None)?;
        if let Some(name) = self.name() {
            file.serialize_entry("name", name)?;
        }
        file.serialize_entry("format", &1)?;
        for (name, table) in self.tables() {
            if table.as_object().is_none_or(|keys| !keys.is_empty()) {
                file.serialize_entry(name, &table)?;
            }
        }
        file.serialize_entry("step", &Streamed(self.steps().iter().map(table)))?;
        file.end()
    }
}

impl Scenario {
    /// The JSON of each of its tables but the steps.
    pub(super) fn tables(&self) -> impl Iterator<Item = (&'static str, Json)> {
        let tables = [
            ("vars", json!(self.vars())),
            ("define", defines(self)),
            ("scripts", scripts(self)),
            ("rules", table(self.rules())),
            ("hero", if self.is_party() { self.heroes().iter().map(table).collect() } else { table(self.hero()) }),
            ("expect", expectations(self)),
            ("monsters", self.spare_monsters().iter().map(|(name, monster)| (&**name, table(monster))).collect()),
        ];
        tables.into_iter()
    }
}

pub(super) fn table(fields: &Fields) -> Json {
    let mut table = Json::Object(Map::new());
    for (key, value) in fields.iter() {
        // A dotted key, such as `regen.amount`, goes into a table of its own.
        let slot = key.name().split('.').fold(&mut table, |table, part| &mut table[part]);
        *slot = value.as_plain_condition(key).map_or_else(|| value_json(value), Json::Bool);
    }
    table
}

fn value_json(value: &Value) -> Json {
    match value {
        Value::Flag(flag) => json!(flag),
        Value::Text(text) => json!(**text),
        Value::Names(names) => json!(**names),
        Value::Items(items) => items.iter().map(|item| (&*item.name, exact_json(item.count.to_string()))).collect(),
        Value::Tables(tables) => tables.iter().map(table).collect(),
        _ => exact_json(value.to_string()),
    }
}

/// Whatever is not a whole number stays text, which keeps it exact.
fn exact_json(text: String) -> Json {
    text.parse::<i64>().map_or(Json::String(text), Json::from)
}

fn defines(scenario: &Scenario) -> Json {
    let definitions = scenario.definitions().iter();
    definitions.map(|definition| (definition.header.to_string(), definition.body.to_string())).collect()
}

fn scripts(scenario: &Scenario) -> Json {
    let named = scenario.named_scripts().iter().map(|(name, script)| {
        let header = DefineHeader { name: name.into(), parameters: script.parameters().into() };
        (header.to_string(), script.to_string())
    });
    named.collect()
}

fn expectations(scenario: &Scenario) -> Json {
    let expect = scenario.expect();
    let ranges = [("survival", &expect.survival), ("hp", &expect.hp)];
    ranges.into_iter().filter_map(|(name, range)| Some((name, range.as_ref()?.text.as_str()))).collect()
}
