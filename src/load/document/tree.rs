//! A part of a scenario file as a tree of values, whatever its syntax.

use std::borrow::Cow;
use std::collections::HashSet;

use super::source::ByteSpan;
use crate::diagnostic::{Error, Result};
use crate::model::Raw;

/// The most tokens that are parsed into a tree at once. A tree takes about 100 bytes for each.
pub const MAX_TOKENS: usize = 8_000_000;

/// With fewer entries than this, comparing all pairs of keys is quicker than hashing them.
const FEW_ENTRIES: usize = 16;

/// A value, and where it stands in the file.
pub struct Node<'a> {
    pub span: ByteSpan,
    pub item: Item<'a>,
}

pub enum Item<'a> {
    Null,
    Bool(bool),
    /// A string or a number. Numbers stay text, so that decimals stay exact.
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// In the order of the file. JSON may repeat a key.
    Table(Vec<Entry<'a>>),
}

/// A key of a table, with its value.
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub key_span: ByteSpan,
    pub value: Node<'a>,
}

impl Node<'_> {
    /// The value without its spans, as the model checks it.
    pub fn to_raw(&self) -> Result<Raw<'_>> {
        Ok(match &self.item {
            Item::Null => return Err(Error::invalid("null is not a value").with_help("leave the key out")),
            Item::Bool(flag) => Raw::Bool(*flag),
            Item::Text(text) => Raw::from(&**text),
            Item::List(nodes) => Raw::List(nodes.iter().map(Node::to_raw).collect::<Result<_>>()?),
            Item::Table(entries) => Raw::Map(entries.iter().map(Entry::to_raw).collect::<Result<_>>()?),
        })
    }
}

impl Entry<'_> {
    fn to_raw(&self) -> Result<(Cow<'_, str>, Raw<'_>)> {
        Ok((Cow::from(&*self.key), self.value.to_raw()?))
    }
}

/// The first entry whose key an earlier one has too.
pub fn first_repeat<'n, 'a>(entries: &'n [Entry<'a>]) -> Option<&'n Entry<'a>> {
    if entries.len() >= FEW_ENTRIES {
        let mut seen = HashSet::new();
        return entries.iter().find(|entry| !seen.insert(&entry.key));
    }
    for (index, entry) in entries.iter().enumerate() {
        if entries[..index].iter().any(|earlier| earlier.key == entry.key) {
            return Some(entry);
        }
    }
    None
}

/// The error for a part of a file that is past [`MAX_TOKENS`].
pub fn too_many_tokens() -> Error {
    Error::limit(
        "this part of the file is past the limit of 8 million tokens for one step, or for all that is not a step",
    )
}
