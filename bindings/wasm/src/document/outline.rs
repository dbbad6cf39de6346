//! The values that the form and the grid show.

use indexmap::IndexMap;
use onehp::Error;
use serde::Serialize;
use toml_edit::{Item, Table, Value};

use super::heroes::lists_heroes;
use super::{entries, parse, rows, tables};

/// The tables inside a hero whose keys have fields of their own, such as `potions.heal`.
pub const HERO_GROUPS: [&str; 2] = ["regen", "potions"];

#[derive(Serialize)]
pub struct Outline {
    name: String,
    /// Whether the heroes are a list, so that the path to one has an index. Otherwise there is just one.
    lists_heroes: bool,
    heroes: Vec<Fighter>,
    vars: Fields,
    steps: Vec<Fields>,
    /// What the steps hold beside their fields, by their indices. Only those that hold any are here.
    lists_of_steps: IndexMap<usize, Lists>,
    monsters: IndexMap<String, Fighter>,
    rules: Fields,
    define: Fields,
    scripts: Fields,
    has_map: bool,
    /// The paths of the tables that it names, by their role.
    tables: IndexMap<&'static str, String>,
    /// The entries of `[columns]` and of `[where]`.
    columns: Fields,
    filters: Fields,
    /// The text of all that has no field, by its key, so that the page can tell whether it has changed.
    rest: IndexMap<String, String>,
}

/// A hero or a monster.
#[derive(Serialize)]
struct Fighter {
    fields: Fields,
    moves: Vec<Fields>,
}

#[derive(Serialize)]
struct Lists {
    moves: Vec<Fields>,
    /// Empty for a pack that only names its monsters, which is a field.
    pack: Vec<Fighter>,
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
    let top = document.as_table();
    let heroes = if lists_heroes(top) {
        rows(top.get("hero")).map(|hero| Fighter::of(Some(hero))).collect()
    } else {
        vec![Fighter::of(top.get("hero"))]
    };
    let mut steps = Vec::new();
    let mut lists_of_steps = IndexMap::new();
    for (index, step) in rows(top.get("step")).enumerate() {
        let Fighter { mut fields, moves } = Fighter::of(Some(step));
        let pack: Vec<_> = tables_in(step.get("pack")).map(|entry| Fighter::of(Some(entry))).collect();
        if !pack.is_empty() {
            fields.insert("pack".to_owned(), Field::Tables(pack.len()));
        }
        if !moves.is_empty() || !pack.is_empty() {
            lists_of_steps.insert(index, Lists { moves, pack });
        }
        steps.push(fields);
    }
    let monsters = entries(top.get("monsters")).map(|(name, monster)| (name.to_owned(), Fighter::of(Some(monster))));
    Ok(Outline {
        name: top.get("name").and_then(Item::as_value).map(as_typed).unwrap_or_default(),
        lists_heroes: lists_heroes(top),
        heroes,
        vars: fields_of(top.get("vars")),
        steps,
        lists_of_steps,
        monsters: monsters.collect(),
        rules: fields_of(top.get("rules")),
        define: fields_of(top.get("define")),
        scripts: fields_of(top.get("scripts")),
        has_map: top.contains_key("map"),
        tables: tables::named_in(&document).collect(),
        columns: fields_of(top.get("columns")),
        filters: fields_of(top.get("where")),
        rest: rest_of(top),
    })
}

impl Fighter {
    fn of(table: Option<&Item>) -> Self {
        let inner = |key: &str| table.and_then(|table| table.get(key));
        let mut fields = fields_of(table);
        fields.shift_remove("move");
        for group in HERO_GROUPS {
            fields.shift_remove(group);
            fields.extend(fields_of(inner(group)).into_iter().map(|(key, field)| (format!("{group}.{key}"), field)));
        }
        Self { fields, moves: rows(inner("move")).map(|row| fields_of(Some(row))).collect() }
    }
}

/// Whether the scenario lists no step, and names no table of them.
pub fn lacks_steps(text: &str) -> bool {
    outline(text).is_ok_and(|outline| outline.steps.is_empty() && !outline.tables.contains_key("steps"))
}

fn rest_of(top: &Table) -> IndexMap<String, String> {
    const WITH_FIELDS: [&str; 8] = ["name", "hero", "vars", "step", "monsters", "rules", "define", "scripts"];
    let as_text = |item: &Item| item.clone().into_value().map(|value| as_typed(&value)).unwrap_or_default();
    let others = top.iter().filter(|(key, _)| !WITH_FIELDS.contains(key));
    others.map(|(key, item)| (key.to_owned(), as_text(item))).collect()
}

/// The rows of `list`, if all of them are tables.
fn tables_in(list: Option<&Item>) -> impl Iterator<Item = &Item> {
    let has_only_tables = rows(list).all(Item::is_table_like);
    rows(list.filter(|_| has_only_tables))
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

pub fn as_typed(value: &Value) -> String {
    match value.as_str() {
        Some(text) => text.to_owned(),
        None => value.clone().decorated("", "").to_string(),
    }
}
