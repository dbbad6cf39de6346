//! JSON scenarios. Values are borrowed as raw text, which keeps their place and their decimals.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::document::{Entry, Item, LARGEST_PIECE, Node, Reader, piece_too_large};
use super::source::Span;
use crate::error::{Error, Result};

/// Nothing in a scenario is nested deeper.
const DEEPEST: usize = 4;

pub fn read(reader: &mut Reader) -> Result<()> {
    let text = reader.text;
    if !text.trim_start().starts_with('{') {
        return Err(reader.syntax_error(&(0..1), Error::invalid("a JSON scenario is an object, in braces")));
    }
    let (mut seen, mut others) = (HashSet::new(), 0);
    let read = members(text, |key, value| {
        let Some(key) = key else { return Ok(()) };
        let streamed = value.starts_with('[') && string(key).is_ok_and(|key| key == "step");
        others += if streamed { 0 } else { weight(value) };
        if others > LARGEST_PIECE {
            return Err(reader.at(&span(text, key), piece_too_large()));
        }
        let entry = entry(reader, key, if streamed { &key[..0] } else { value }, 0)?;
        if !seen.insert(entry.key.clone()) {
            return Err(reader.repeated(&entry));
        }
        if !streamed {
            return reader.top(&entry);
        }
        let steps = members(value, |_, step| match weight(step) {
            ..=LARGEST_PIECE => reader.step(&node(reader, step, 0)?),
            _ => Err(reader.at(&span(text, step), piece_too_large())),
        });
        steps.map_err(|failure| failure.in_text(reader, value))
    });
    read.map_err(|failure| failure.in_text(reader, text))
}

/// At least the number of values in `raw`.
fn weight(raw: &str) -> usize {
    if raw.len() < 1000 { raw.len() } else { raw.bytes().filter(|byte| matches!(byte, b',' | b':' | b'[')).count() }
}

fn span(text: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

fn string(raw: &str) -> serde_json::Result<Cow<'_, str>> {
    if raw.contains('\\') { serde_json::from_str(raw).map(Cow::Owned) } else { Ok(raw[1..raw.len() - 1].into()) }
}

fn entry<'t>(reader: &Reader<'t>, key: &'t str, value: &'t str, depth: usize) -> Result<Entry<'t>> {
    let name = string(key).map_err(|error| Failure::Syntax(error).in_text(reader, key))?;
    Ok(Entry { key: name, key_span: span(reader.text, key), value: node(reader, value, depth)? })
}

fn node<'t>(reader: &Reader<'t>, raw: &'t str, depth: usize) -> Result<Node<'t>> {
    let span = span(reader.text, raw);
    let item = match raw.bytes().next() {
        Some(b'{' | b'[') if depth > DEEPEST => {
            return Err(reader.at(&span, Error::invalid("nothing in a scenario is nested this deep")));
        }
        Some(b'{' | b'[') => {
            let (mut entries, mut nodes) = (Vec::new(), Vec::new());
            members(raw, |key, value| {
                match key {
                    Some(key) => entries.push(entry(reader, key, value, depth + 1)?),
                    None => nodes.push(node(reader, value, depth + 1)?),
                }
                Ok(())
            })
            .map(|()| if raw.starts_with('{') { Item::Table(entries) } else { Item::List(nodes) })
        }
        Some(b'"') => string(raw).map(Item::Text).map_err(Failure::Syntax),
        Some(b't' | b'f') => Ok(Item::Bool(raw == "true")),
        Some(b'n') | None => Ok(Item::Null),
        Some(_) => Ok(Item::Text(raw.into())),
    };
    Ok(Node { span, item: item.map_err(|failure| failure.in_text(reader, raw))? })
}

enum Failure {
    Syntax(serde_json::Error),
    Meaning(Error),
}

impl Failure {
    /// The error, for a failure that arose while `part` of the file was parsed.
    fn in_text(self, reader: &Reader, part: &str) -> Error {
        let error = match self {
            Self::Meaning(error) => return error,
            Self::Syntax(error) => error,
        };
        let lines: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = span(reader.text, part).start + lines + error.column().saturating_sub(1);
        let message = error.to_string();
        let message =
            message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0).replace("EOF", "the file ends");
        reader.syntax_error(&(at..at + 1), Error::invalid(format!("not valid JSON: {message}")))
    }
}

/// Shows each member of the object or array `raw` to `visit`, as raw key and raw value.
fn members<'t>(raw: &'t str, visit: impl FnMut(Option<&'t str>, &'t str) -> Result<()>) -> Result<(), Failure> {
    let mut members = Members { visit, error: None };
    let mut parser = serde_json::Deserializer::from_str(raw);
    let parsed = parser.deserialize_any(&mut members).and_then(|()| parser.end());
    parsed.map_err(|error| members.error.map_or(Failure::Syntax(error), Failure::Meaning))
}

struct Members<F> {
    visit: F,
    error: Option<Error>,
}

impl<'t, F: FnMut(Option<&'t str>, &'t str) -> Result<()>> Members<F> {
    fn show<E: serde::de::Error>(&mut self, key: Option<&'t RawValue>, value: &'t RawValue) -> Result<(), E> {
        (self.visit)(key.map(RawValue::get), value.get()).map_err(|error| {
            self.error = Some(error);
            E::custom("")
        })
    }
}

impl<'t, F: FnMut(Option<&'t str>, &'t str) -> Result<()>> Visitor<'t> for &mut Members<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.show(Some(key), value)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(value) = list.next_element()? {
            self.show(None, value)?;
        }
        Ok(())
    }
}
