//! Changes to the text, as the form and the grid make them.

use onehp::Error;
use serde::Deserialize;
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::{Part, as_toml, bad_syntax, lists, parse, removal, tables, typed};
use crate::work::Work;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Edit {
    /// Makes the tables and rows on the way to `path`, if they are not there.
    Set {
        path: Vec<Part>,
        value: String,
    },
    /// Takes a key out. The comments around it stay.
    Clear {
        path: Vec<Part>,
    },
    /// Puts an empty row into the list at `path`.
    Insert {
        path: Vec<Part>,
        index: usize,
    },
    Delete {
        path: Vec<Part>,
        index: usize,
    },
    /// Swaps the row at `index` with the next.
    Swap {
        path: Vec<Part>,
        index: usize,
    },
    /// Takes the steps from this table, in place of all that said what they were.
    UseTable {
        file: String,
    },
    /// Changes `[columns]` so that the column with this header holds `key`, or without one nothing.
    ReadAs {
        header: String,
        key: Option<String>,
    },
    /// Writes the rows of the table of steps in as steps, if there is such a table.
    WriteInTable,
}

/// The text of `work` after `edits`.
pub fn edit(work: &Work, edits: &[Edit]) -> Result<String, Error> {
    let mut text = as_toml(&work.text)?.into_owned();
    // Clearing works on the text and all else on its tree, so each run of either is parsed once.
    let is_clearing = |edit: &Edit| matches!(edit, Edit::Clear { .. });
    for run in edits.chunk_by(|edit, next| is_clearing(edit) == is_clearing(next)) {
        let cleared: Vec<&[Part]> = run.iter().filter_map(Edit::cleared_path).collect();
        if !cleared.is_empty() {
            text = removal::clear(&text, &cleared)?;
            continue;
        }
        let mut document = parse(&text)?;
        for edit in run {
            edit.apply(&mut document, work)?;
        }
        text = document.to_string();
    }
    Ok(text)
}

impl Edit {
    fn cleared_path(&self) -> Option<&[Part]> {
        if let Self::Clear { path } = self { Some(path) } else { None }
    }

    fn apply(&self, document: &mut DocumentMut, work: &Work) -> Result<(), Error> {
        match self {
            Self::Set { path, value } => set(document, path, typed::value(path, value)),
            Self::Insert { path, index } => lists::insert(reach_list(document, path)?, *index),
            Self::Delete { path, index } => {
                let loose_comments = lists::delete(reach_list(document, path)?, *index)?;
                document.set_trailing(loose_comments + document.trailing().as_str().unwrap_or_default());
                Ok(())
            }
            Self::Swap { path, index } => lists::swap(reach_list(document, path)?, *index),
            Self::UseTable { file } => tables::use_table(document, file),
            Self::ReadAs { header, key } => tables::read_as(document, work, header, key.as_deref()),
            Self::WriteInTable => tables::write_in(document, work),
            Self::Clear { .. } => Ok(()),
        }
    }
}

pub fn set(document: &mut DocumentMut, path: &[Part], mut value: Value) -> Result<(), Error> {
    let Some((Part::Key(key), owner)) = path.split_last() else { return Err(bad_syntax()) };
    let owner = reach(document, owner, path)?;
    if let Some(old) = owner.as_table_like_mut().ok_or_else(bad_syntax)?.get_mut(key).and_then(Item::as_value_mut) {
        // That holds the comment after it.
        *value.decor_mut() = old.decor().clone();
        *old = value;
        return Ok(());
    }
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

fn reach_list<'a>(document: &'a mut DocumentMut, path: &[Part]) -> Result<&'a mut Item, Error> {
    reach(document, path, &[path, &[Part::Index(0)]].concat())
}

/// What `path` leads to. Whatever is missing is made, as a list or a table by how `whole_path` goes on from there.
fn reach<'a>(document: &'a mut DocumentMut, path: &[Part], whole_path: &[Part]) -> Result<&'a mut Item, Error> {
    let mut item = document.as_item_mut();
    for (depth, part) in path.iter().enumerate() {
        let next = match part {
            Part::Key(key) => {
                if item.get(key.as_str()).is_none() {
                    let is_list = matches!(whole_path.get(depth + 1), Some(Part::Index(_)));
                    put(item, key, empty(item, is_list, depth))?;
                }
                item.get_mut(key.as_str())
            }
            Part::Index(index) => {
                while lists::len(item)? <= *index {
                    lists::insert(item, lists::len(item)?)?;
                }
                item.get_mut(*index)
            }
        };
        item = next.ok_or_else(bad_syntax)?;
    }
    Ok(item)
}

/// A new list or table for `owner`, written as the examples write theirs.
fn empty(owner: &Item, is_list: bool, depth: usize) -> Item {
    match (is_list, owner.is_table()) {
        (true, true) => toml_edit::array(),
        (true, false) => Value::Array(Default::default()).into(),
        (false, _) if depth == 0 => Item::Table(Table::new()),
        (false, _) => InlineTable::new().into(),
    }
}
