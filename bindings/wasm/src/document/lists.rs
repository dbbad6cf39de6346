//! Rows of a list of tables, which is written as `[[step]]` or as `step = [{ … }]`.

use onehp::Error;
use toml_edit::{Array, ArrayOfTables, Decor, InlineTable, Item, Table, Value};

use super::bad_syntax;

pub fn len(list: &Item) -> Result<usize, Error> {
    list.as_array_of_tables().map(ArrayOfTables::len).or(list.as_array().map(Array::len)).ok_or_else(bad_syntax)
}

/// Puts an empty row at `index`.
pub fn insert(list: &mut Item, index: usize) -> Result<(), Error> {
    let index = index.min(len(list)?);
    match list {
        Item::ArrayOfTables(tables) if index == tables.len() => tables.push(Table::new()),
        Item::ArrayOfTables(tables) => {
            let mut row = Table::new();
            row.set_position(tables.get(index).and_then(Table::position));
            rearrange(tables, |rows| {
                rows.insert(index, row);
                swap_loose_comments(rows, index);
            });
        }
        Item::Value(Value::Array(rows)) => {
            let last_prefix = rows.iter().last().map_or("", |row| prefix(row.decor()));
            let indent = last_prefix.rfind('\n').map(|line_end| last_prefix[line_end..].to_owned());
            let default = if index == 0 { "" } else { " " };
            rows.insert_formatted(
                index,
                Value::from(InlineTable::new()).decorated(indent.as_deref().unwrap_or(default), ""),
            );
        }
        _ => return Err(bad_syntax()),
    }
    Ok(())
}

/// Takes out the row at `index`, with the comments right above it. Any that a blank line parts from it go to the next
/// row, or else are returned.
pub fn delete(list: &mut Item, index: usize) -> Result<String, Error> {
    if index >= len(list)? {
        return Ok(String::new());
    }
    match list {
        Item::ArrayOfTables(tables) => {
            let (loose, _) = tables.get(index).map(comments_above).unwrap_or_default();
            tables.remove(index);
            let Some(next) = tables.get_mut(index) else { return Ok(loose) };
            let joined = loose + prefix(next.decor());
            next.decor_mut().set_prefix(joined);
        }
        Item::Value(Value::Array(rows)) => {
            // What stands before a row has the comment at the end of the line above, so that stays where it is.
            let before = prefix(rows.remove(index).decor()).to_owned();
            match rows.get_mut(index) {
                Some(next) => next.decor_mut().set_prefix(before),
                None if before.contains('#') => rows.set_trailing(before.trim_end_matches(' ')),
                None => {}
            }
        }
        _ => return Err(bad_syntax()),
    }
    Ok(String::new())
}

/// Swaps the row at `index` with the next.
pub fn swap(list: &mut Item, index: usize) -> Result<(), Error> {
    if index + 1 >= len(list)? {
        return Ok(());
    }
    match list {
        Item::ArrayOfTables(tables) => rearrange(tables, |rows| {
            rows.swap(index, index + 1);
            swap_loose_comments(rows, index);
        }),
        Item::Value(Value::Array(rows)) => {
            let (Some(first), Some(second)) = (rows.get(index).cloned(), rows.get(index + 1).cloned()) else {
                return Ok(());
            };
            rows.replace(index, second);
            rows.replace(index + 1, first);
        }
        _ => return Err(bad_syntax()),
    }
    Ok(())
}

fn prefix(decor: &Decor) -> &str {
    decor.prefix().and_then(|prefix| prefix.as_str()).unwrap_or("\n")
}

/// What stands above the header of `row`: up to its last blank line, and the rest. Only the rest is about the row.
fn comments_above(row: &Table) -> (String, String) {
    let above = prefix(row.decor());
    let (loose, own) = above.split_at(above.rfind("\n\n").map_or(0, |blank_line| blank_line + 1));
    (loose.to_owned(), own.to_owned())
}

/// Between the row at `index` and the next, so that those comments stay where they were when the rows have moved.
fn swap_loose_comments(rows: &mut [Table], index: usize) {
    let (first_loose, first_own) = comments_above(&rows[index]);
    let (second_loose, second_own) = comments_above(&rows[index + 1]);
    rows[index].decor_mut().set_prefix(second_loose + &first_own);
    rows[index + 1].decor_mut().set_prefix(first_loose + &second_own);
}

/// Changes the order of `tables`. A file is written by the positions of its headers, so those are dealt out again.
fn rearrange(tables: &mut ArrayOfTables, change: impl FnOnce(&mut Vec<Table>)) {
    let mut rows: Vec<Table> = std::mem::take(tables).into_iter().collect();
    change(&mut rows);
    let mut positions = Vec::new();
    for row in &mut rows {
        for_each_header(row, &mut |table| positions.extend(table.position()));
    }
    positions.sort_unstable();
    let mut positions = positions.into_iter();
    for row in &mut rows {
        for_each_header(row, &mut |table| table.set_position(positions.next()));
    }
    tables.extend(rows);
}

fn for_each_header(table: &mut Table, visit: &mut dyn FnMut(&mut Table)) {
    visit(table);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) if !inner.is_dotted() => for_each_header(inner, visit),
            Item::ArrayOfTables(inner) => inner.iter_mut().for_each(|row| for_each_header(row, visit)),
            _ => {}
        }
    }
}
