//! One hero, or a list of them.

use onehp::Error;
use toml_edit::{Array, ArrayOfTables, Item, Table};

use super::sections::for_each_table;
use super::{bad_syntax, parse};

pub fn lists_heroes(top: &Table) -> bool {
    top.get("hero").is_some_and(|hero| hero.is_array_of_tables() || hero.is_array())
}

/// `text` with its one hero as the first of a list, to which others can be added.
pub fn as_a_list(text: &str) -> Result<String, Error> {
    let mut document = parse(text)?;
    if lists_heroes(document.as_table()) {
        return Ok(text.to_owned());
    }
    let hero = document.entry("hero").or_insert_with(toml_edit::table);
    *hero = match std::mem::take(hero) {
        Item::Table(table) => Item::ArrayOfTables(ArrayOfTables::from_iter([with_a_header(table)])),
        Item::Value(mut inline) => {
            let decor = std::mem::take(inline.decor_mut());
            let mut list = Array::from_iter([inline]);
            *list.decor_mut() = decor;
            toml_edit::value(list)
        }
        _ => return Err(bad_syntax()),
    };
    Ok(document.to_string())
}

/// A row of a list has a header, which comes before those of the tables in it.
fn with_a_header(mut hero: Table) -> Table {
    let mut positions = Vec::new();
    for_each_table(&hero, &mut |table| positions.extend(table.position().filter(|_| !table.is_dotted())));
    hero.set_position(positions.into_iter().min());
    hero.set_dotted(false);
    hero.set_implicit(false);
    hero
}
