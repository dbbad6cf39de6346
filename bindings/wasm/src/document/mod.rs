//! The scenario's text as the form and the grid see it.
//!
//! The text is the one document. The form shows an `outline` of it, and each change in the form is an `edit` of it
//! that leaves the rest as it was written. What the values mean is for the library to say.

mod edit;
mod heroes;
mod json;
mod lines;
mod lists;
mod outline;
mod recipe;
mod removal;
mod sections;
mod set_aside;
mod setting;
mod tables;
#[cfg(test)]
mod tests;
mod typed;
mod upgrade;
mod written_in;

use std::borrow::Cow;

pub use edit::{Edit, edit};
use onehp::Error;
pub use outline::{Fields, lacks_steps, outline};
use serde::Deserialize;
pub use tables::{column_of_groups, named_table};
use toml_edit::{DocumentMut, Item, TableLike};
pub use upgrade::with_its_choices;
pub use written_in::fields_of_row;

use crate::invalid;

/// One part of the path to a value, as in `["step", 2, "hp"]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Part {
    Index(usize),
    Key(String),
}

impl Part {
    fn key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}

impl From<&str> for Part {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

/// What `path` leads to from `item`, if that is there.
fn find<'a>(item: &'a Item, path: &[Part]) -> Option<&'a Item> {
    path.iter().try_fold(item, |item, part| match part {
        Part::Index(index) => item.get(*index),
        Part::Key(key) => item.get(key.as_str()),
    })
}

/// The keys and values of `table`, with a header or inline, if it is there.
fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter)
}

/// The rows of `list`, with headers or inline, if it is there.
fn rows(list: Option<&Item>) -> impl Iterator<Item = &Item> {
    (0..).map_while(move |index| list?.get(index))
}

/// `text` itself, unless it is JSON.
fn as_toml(text: &str) -> Result<Cow<'_, str>, Error> {
    if text.trim_start().starts_with('{') { json::to_toml(text).map(Cow::Owned) } else { Ok(Cow::Borrowed(text)) }
}

fn parse(text: &str) -> Result<DocumentMut, Error> {
    as_toml(text)?.parse().map_err(|_| bad_syntax())
}

/// The library says where and why, when it is asked the question.
fn bad_syntax() -> Error {
    invalid("the text has a mistake that the form cannot show")
}
