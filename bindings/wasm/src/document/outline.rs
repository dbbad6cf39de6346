//! The values that the form and the grid show.

use indexmap::IndexMap;
use onehp::Error;
use serde::Serialize;
use toml_edit::{Item, Table, TableLike, Value};

use super::{entries, parse, tables};

/// The tables inside `[hero]` whose keys have fields of their own, such as `potions.heal`.
pub const HERO_GROUPS: [&str; 2] = ["regen", "potions"];

#[derive(Serialize)]
pub struct Outline {
    name: String,
    /// Whether the heroes are a list, which only the text can show. `hero` and `moves` are then empty.
    lists_heroes: bool,
    hero: Fields,
    moves: Vec<Fields>,
    vars: Fields,
    steps: Vec<Fields>,
    has_map: bool,
    /// The paths of the tables that it names, by their role.
    tables: IndexMap<&'static str, String>,
    /// The entries of `[columns]` and of `[where]`.
    columns: Fields,
    filters: Fields,
    /// The text of all that has no field, by its key, so that the page can tell whether it has changed.
    rest: IndexMap<String, String>,
}

pub type Fields = IndexMap<String, Field>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Field {
    /// As it would be typed into the form.
    Text(String),
    /// So many tables with headers or comments of their own, which only the text can show.
    Tables(usize),
}

pub fn outline(text: &str) -> Result<Outline, Error> {
    let document = parse(text)?;
    let hero_item = document.get("hero");
    let mut hero = fields_of(hero_item);
    hero.shift_remove("move");
    for group in HERO_GROUPS {
        let members = fields_of(hero_item.and_then(|hero| hero.get(group)));
        hero.shift_remove(group);
        hero.extend(members.into_iter().map(|(key, field)| (format!("{group}.{key}"), field)));
    }
    Ok(Outline {
        name: document.get("name").and_then(Item::as_value).map(as_typed).unwrap_or_default(),
        lists_heroes: lists_heroes(document.as_table()),
        hero,
        moves: rows_of(hero_item.and_then(|hero| hero.get("move"))),
        vars: fields_of(document.get("vars")),
        steps: rows_of(document.get("step")),
        has_map: document.contains_key("map"),
        tables: tables::named_in(&document).collect(),
        columns: fields_of(document.get("columns")),
        filters: fields_of(document.get("where")),
        rest: rest_of(document.as_table()),
    })
}

/// Whether the scenario lists no step, and names no table of them.
pub fn lacks_steps(text: &str) -> bool {
    outline(text).is_ok_and(|outline| outline.steps.is_empty() && !outline.tables.contains_key("steps"))
}

fn lists_heroes(top: &Table) -> bool {
    top.get("hero").is_some_and(|hero| hero.is_array_of_tables() || hero.is_array())
}

fn rest_of(top: &Table) -> IndexMap<String, String> {
    let as_text = |item: &Item| item.clone().into_value().map(|value| as_typed(&value)).unwrap_or_default();
    let has_fields = |key| ["name", "vars", "step"].contains(&key) || (key == "hero" && !lists_heroes(top));
    let others = top.iter().filter(|&(key, _)| !has_fields(key));
    let mut rest: IndexMap<String, String> = others.map(|(key, item)| (key.to_owned(), as_text(item))).collect();
    let steps = (0..).map_while(|index| top.get("step")?.get(index)?.as_table_like());
    for (key, item) in steps.flat_map(TableLike::iter).filter(|(key, _)| ["move", "pack"].contains(key)) {
        rest.entry(format!("step.{key}")).or_default().push_str(&as_text(item));
    }
    rest
}

/// The tables of a list, with headers or inline.
fn rows_of(list: Option<&Item>) -> Vec<Fields> {
    let Some(list) = list else { return Vec::new() };
    (0..).map_while(|index| list.get(index)).map(|row| fields_of(Some(row))).collect()
}

pub fn fields_of(table: Option<&Item>) -> Fields {
    entries(table).map(|(key, item)| (key.to_owned(), field(item))).collect()
}

fn field(item: &Item) -> Field {
    match item {
        Item::Value(Value::Array(list)) if list.to_string().contains('\n') => Field::Tables(list.len()),
        Item::Value(value) => Field::Text(as_typed(value)),
        Item::Table(table) => Field::Text(as_typed(&table.clone().into_inline_table().into())),
        Item::ArrayOfTables(tables) => Field::Tables(tables.len()),
        Item::None => Field::Text(String::new()),
    }
}

fn as_typed(value: &Value) -> String {
    match value.as_str() {
        Some(text) => text.to_owned(),
        None => value.clone().decorated("", "").to_string(),
    }
}
