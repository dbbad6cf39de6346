//! Gives keys their values.

use onehp::Error;
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::lists::List;
use super::{Part, bad_syntax, find, parse, removal, typed};

/// `text` with each value as it was typed at its path. The tables and rows on the way are made, if they are not there.
pub fn set_typed(text: &str, values: &[(&[Part], &str)]) -> Result<String, Error> {
    let mut document = parse(text)?;
    if let Some(grown) = with_rows_for(text, &document, values.iter().map(|(path, _)| *path))? {
        document = parse(&grown)?;
    }
    let mut left_out = Vec::new();
    for &(path, typed) in values {
        // Such as `[hero.counters]`, whose lines may have comments.
        let Some(table) = find(document.as_item(), path).and_then(Item::as_table) else {
            set(&mut document, path, typed::value(path, typed))?;
            continue;
        };
        let Some(items) = typed::items(typed) else {
            // The library says what is wrong with it.
            document = parse(&removal::clear(&document.to_string(), &[path])?)?;
            set(&mut document, path, typed.into())?;
            continue;
        };
        let path_to = |name: &str| [path, &[name.into()]].concat();
        left_out.extend(table.iter().filter(|(name, _)| !items.contains_key(name)).map(|(name, _)| path_to(name)));
        for (name, count) in items {
            set(&mut document, &path_to(&name), count)?;
        }
    }
    if left_out.is_empty() { Ok(document.to_string()) } else { removal::clear(&document.to_string(), &left_out) }
}

/// `text` with the rows that `paths` lead through, if a list of `document` lacks any.
fn with_rows_for<'a>(
    text: &str,
    document: &DocumentMut,
    paths: impl Iterator<Item = &'a [Part]>,
) -> Result<Option<String>, Error> {
    let row_of = |path: &'a [Part]| {
        path.iter().enumerate().find_map(|(depth, part)| match part {
            Part::Index(index) if find(document.as_item(), &path[..=depth]).is_none() => Some((&path[..depth], *index)),
            _ => None,
        })
    };
    let Some((list, last)) = paths.filter_map(row_of).max_by_key(|&(_, index)| index) else { return Ok(None) };
    let text = match find(document.as_item(), list) {
        Some(_) => text.to_owned(),
        None => with_a_new_list(text, list)?,
    };
    Ok(List::at(&text, list)?.map(|rows| rows.grown_to(last + 1)))
}

/// It has one empty row, and is written as the examples write theirs.
pub fn with_a_new_list(text: &str, path: &[Part]) -> Result<String, Error> {
    let mut document = parse(text)?;
    let (owner, key) = reach_owner(&mut document, path)?;
    let list = if owner.as_table().is_some_and(|table| !table.is_dotted()) {
        Item::ArrayOfTables([Table::new()].into_iter().collect())
    } else {
        Value::from_iter([InlineTable::new()]).into()
    };
    put(owner, key, list)?;
    Ok(document.to_string())
}

/// Any rows on the way must be there.
pub fn set(document: &mut DocumentMut, path: &[Part], mut value: Value) -> Result<(), Error> {
    let (owner, key) = reach_owner(document, path)?;
    if let Some(old) = owner.as_table_like_mut().ok_or_else(bad_syntax)?.get_mut(key).and_then(Item::as_value_mut) {
        // That holds the comment after it.
        *value.decor_mut() = old.decor().clone();
        *old = value;
        return Ok(());
    }
    value.decor_mut().clear();
    put(owner, key, value.into())
}

/// Adds a key to a table.
fn put(owner: &mut Item, key: &str, item: Item) -> Result<(), Error> {
    owner.as_table_like_mut().ok_or_else(bad_syntax)?.insert(key, item);
    tidy(owner);
    Ok(())
}

/// Evens out the spaces in a table of one line that has gained or lost a key.
pub fn tidy(table: &mut Item) {
    let Some(inline) = table.as_inline_table_mut() else { return };
    if !Value::from(inline.clone()).decorated("", "").to_string().contains('\n') {
        inline.fmt();
    }
}

/// The table that has the last key of `path`, and that key. Tables that are missing are made.
fn reach_owner<'d, 'p>(document: &'d mut DocumentMut, path: &'p [Part]) -> Result<(&'d mut Item, &'p str), Error> {
    let Some((Part::Key(last_key), owners)) = path.split_last() else { return Err(bad_syntax()) };
    let mut item = document.as_item_mut();
    for (depth, part) in owners.iter().enumerate() {
        let next = match part {
            Part::Key(key) => {
                if item.get(key.as_str()).is_none() {
                    put(item, key, if depth == 0 { Item::Table(Table::new()) } else { InlineTable::new().into() })?;
                }
                item.get_mut(key.as_str())
            }
            Part::Index(index) => item.get_mut(*index),
        };
        item = next.ok_or_else(bad_syntax)?;
    }
    Ok((item, last_key))
}
