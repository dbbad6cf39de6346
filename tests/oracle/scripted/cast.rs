//! Reads the heroes, the monsters and the steps from a scenario's JSON. Amounts stay text.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::script::{self, Script};
use crate::sheet::{items, steps};

/// One table of a scenario: a hero, a step, a monster or a move.
#[derive(Default)]
pub struct Table {
    /// Nested keys are dotted, as in `regen.amount`.
    texts: FxHashMap<String, String>,
    scripts: FxHashMap<String, Script>,
    pub counters: Vec<(String, String)>,
    pub takes: Vec<(String, String)>,
    pub gives: Vec<(String, String)>,
    pub moves: Vec<Table>,
    /// The kinds of monster that a step's fight has; none if it is no fight.
    pub pack: Vec<Table>,
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(yes) => u8::from(*yes).to_string(),
        number => number.to_string(),
    }
}

/// The names and amounts of `{ gold = 2 }` or `"gold: 2, key"`.
fn named_amounts(value: &Value) -> Vec<(String, String)> {
    match value.as_object() {
        Some(table) => table.iter().map(|(name, amount)| (name.clone(), text(amount))).collect(),
        None => items(value).into_iter().map(|(name, count)| (name.into(), count.to_string())).collect(),
    }
}

/// `table`, with the keys that it lacks filled in from the `[monsters]` entry that it names.
fn filled_in(table: &Value, scenario: &Value) -> Value {
    let Some(name) = table["monster"].as_str() else { return table.clone() };
    let mut filled = scenario["monsters"][name].as_object().expect("a known monster").clone();
    filled.extend(table.as_object().expect("a table").clone());
    filled.into()
}

impl Table {
    pub fn new(source: &Value) -> Self {
        let mut table = Self::default();
        for (key, value) in source.as_object().into_iter().flatten() {
            match (key.as_str(), value) {
                ("pack", _) => {}
                ("counters", _) => table.counters = named_amounts(value),
                ("takes", _) => table.takes = named_amounts(value),
                ("gives", _) => table.gives = named_amounts(value),
                ("move", Value::Array(moves)) => table.moves = moves.iter().map(Self::new).collect(),
                (_, Value::String(code)) if script::KEYS.contains(&key.as_str()) => {
                    table.scripts.insert(key.clone(), script::parse(code));
                }
                (_, Value::Object(nested)) => {
                    table.texts.extend(nested.iter().map(|(inner, value)| (format!("{key}.{inner}"), text(value))));
                }
                _ => drop(table.texts.insert(key.clone(), text(value))),
            }
        }
        table
    }

    /// One table for each copy of each hero.
    pub fn heroes(scenario: &Value) -> Vec<Self> {
        let heroes = &scenario["hero"];
        let entries = heroes.as_array().map_or(std::slice::from_ref(heroes), Vec::as_slice);
        entries.iter().flat_map(|hero| (0..hero["count"].as_i64().unwrap_or(1)).map(|_| Self::new(hero))).collect()
    }

    pub fn steps(scenario: &Value) -> Vec<Self> {
        steps(scenario).iter().map(|step| Self::step(&filled_in(step, scenario), scenario)).collect()
    }

    fn step(source: &Value, scenario: &Value) -> Self {
        let entries = match &source["pack"] {
            Value::Array(entries) => entries.clone(),
            Value::Null if source.get("hp").is_some() => vec![source.clone()],
            listed => (items(listed).into_iter())
                .map(|(name, count)| serde_json::json!({ "monster": name, "count": count }))
                .collect(),
        };
        let pack = entries.iter().map(|entry| Self::new(&filled_in(entry, scenario))).collect();
        Self { pack, ..Self::new(source) }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.texts.get(key).map(String::as_str)
    }

    pub fn get_or<'a>(&'a self, key: &str, default: &'a str) -> &'a str {
        self.get(key).unwrap_or(default)
    }

    pub fn script(&self, key: &str) -> Option<&Script> {
        self.scripts.get(key)
    }

    pub fn has_usual_attack(&self) -> bool {
        self.get("attack").or(self.get("damage")).is_some()
    }
}
