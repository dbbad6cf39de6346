//! Scenario files in JSON.
//!
//! serde_json checks the syntax, but hands over each value as its raw text, borrowed from the file. The
//! address of that text tells where the value stands, and a decimal keeps all its digits. An object or
//! an array is taken apart by parsing its raw text again.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::reader::Reader;
use super::source::{ByteSpan, SourceText};
use super::tree::{Entry, Item, MAX_TOKENS, Node, too_many_tokens};
use crate::diagnostic::{Error, Result};

/// Nothing in a scenario is nested deeper.
const MAX_DEPTH: usize = 5;
/// Raw text shorter than this is not worth scanning for its number of tokens.
const SHORT_TEXT_BYTES: usize = 1000;

/// Hands the parts of the reader's file to it.
pub fn read(reader: &mut Reader) -> Result<()> {
    let source = reader.source;
    if !source.text.trim_start().starts_with('{') {
        return Err(source.syntax_error_at(
            &(0..1),
            Error::invalid("a JSON scenario is an object, in braces, and a table a list of objects"),
        ));
    }
    let mut top = TopLevel { reader, seen_keys: HashSet::new(), tokens_outside_steps: 0 };
    visit_members(source, source.text, Level::Top, |member| top.read(member))
}

/// The object that a file consists of.
struct TopLevel<'r, 't> {
    reader: &'r mut Reader<'t>,
    seen_keys: HashSet<Cow<'t, str>>,
    tokens_outside_steps: usize,
}

impl<'t> TopLevel<'_, 't> {
    fn read(&mut self, member: JsonMember<'t>) -> Result<()> {
        let source = self.reader.source;
        match member {
            JsonMember::StepsKey(key) => self.refuse_repeat("step".into(), &span_of(source, key)),
            JsonMember::Element(step) => {
                if token_bound(step) > MAX_TOKENS {
                    return Err(source.error_at(&span_of(source, step), too_many_tokens()));
                }
                self.reader.read_step(&parse_node(source, step, 0)?)
            }
            JsonMember::Entry { key, value } => {
                self.tokens_outside_steps += token_bound(value);
                if self.tokens_outside_steps > MAX_TOKENS {
                    return Err(source.error_at(&span_of(source, key), too_many_tokens()));
                }
                let entry = parse_entry(source, key, value, 0)?;
                self.refuse_repeat(entry.key.clone(), &entry.key_span)?;
                self.reader.read_top_entry(&entry)
            }
        }
    }

    fn refuse_repeat(&mut self, key: Cow<'t, str>, span: &ByteSpan) -> Result<()> {
        if self.seen_keys.contains(&key) {
            return Err(self.reader.repeated_key(&key, span));
        }
        self.seen_keys.insert(key);
        Ok(())
    }
}

/// At least the number of values in `raw`.
fn token_bound(raw: &str) -> usize {
    if raw.len() < SHORT_TEXT_BYTES {
        return raw.len();
    }
    raw.bytes().filter(|byte| matches!(byte, b',' | b':' | b'[')).count()
}

/// Where `raw`, which must be a slice of the file's text, stands in it.
fn span_of(source: SourceText, raw: &str) -> ByteSpan {
    let start = raw.as_ptr() as usize - source.text.as_ptr() as usize;
    start..start + raw.len()
}

/// The content of a string, given with its quotes.
fn parse_string<'t>(source: SourceText, raw: &'t str) -> Result<Cow<'t, str>> {
    if !raw.contains('\\') {
        return Ok(raw[1..raw.len() - 1].into());
    }
    serde_json::from_str(raw).map(Cow::Owned).map_err(|error| syntax_error(source, raw, &error))
}

fn parse_entry<'t>(source: SourceText<'t>, key: &'t str, value: &'t str, depth: usize) -> Result<Entry<'t>> {
    Ok(Entry {
        key: parse_string(source, key)?,
        key_span: span_of(source, key),
        value: parse_node(source, value, depth)?,
    })
}

fn parse_node<'t>(source: SourceText<'t>, raw: &'t str, depth: usize) -> Result<Node<'t>> {
    let span = span_of(source, raw);
    let item = match raw.bytes().next() {
        Some(b'{' | b'[') if depth > MAX_DEPTH => {
            return Err(source.error_at(&span, Error::invalid("nothing in a scenario is nested this deep")));
        }
        Some(b'{' | b'[') => parse_container(source, raw, depth)?,
        Some(b'"') => Item::Text(parse_string(source, raw)?),
        Some(b't' | b'f') => Item::Bool(raw == "true"),
        Some(b'n') | None => Item::Null,
        Some(_) => Item::Text(raw.into()),
    };
    Ok(Node { span, item })
}

/// An object or an array.
fn parse_container<'t>(source: SourceText<'t>, raw: &'t str, depth: usize) -> Result<Item<'t>> {
    let mut entries = Vec::new();
    let mut elements = Vec::new();
    visit_members(source, raw, Level::Nested, |member| {
        match member {
            JsonMember::Entry { key, value } => entries.push(parse_entry(source, key, value, depth + 1)?),
            JsonMember::Element(value) => elements.push(parse_node(source, value, depth + 1)?),
            JsonMember::StepsKey(_) => unreachable!("steps are only looked for at the top"),
        }
        Ok(())
    })?;
    Ok(if raw.starts_with('{') { Item::Table(entries) } else { Item::List(elements) })
}

/// Our error for the `error` that serde_json found in `raw`, a slice of the file.
fn syntax_error(source: SourceText, raw: &str, error: &serde_json::Error) -> Error {
    let line_start: usize = raw.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = span_of(source, raw).start + line_start + error.column().saturating_sub(1);
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _position)| cause);
    let cause = cause.replace("EOF", "the file ends");
    source.syntax_error_at(&(offset..offset + 1), Error::invalid(format!("not valid JSON: {cause}")))
}

/// A part of an object or an array, as raw text.
enum JsonMember<'t> {
    Entry {
        key: &'t str,
        value: &'t str,
    },
    Element(&'t str),
    /// The key of the top-level array `step`. The steps follow as elements, which spares the largest
    /// part of a file one pass of the parser.
    StepsKey(&'t str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Top,
    Nested,
}

/// Shows `visit` each member of the object or array `raw`.
fn visit_members<'t>(
    source: SourceText<'t>,
    raw: &'t str,
    level: Level,
    visit: impl FnMut(JsonMember<'t>) -> Result<()>,
) -> Result<()> {
    let mut visitor = MemberVisitor { source, level, visit, refusal: None };
    let mut parser = serde_json::Deserializer::from_str(raw);
    let parsed = parser.deserialize_any(&mut visitor).and_then(|()| parser.end());
    parsed.map_err(|error| visitor.refusal.unwrap_or_else(|| syntax_error(source, raw, &error)))
}

struct MemberVisitor<'t, Visit> {
    source: SourceText<'t>,
    level: Level,
    visit: Visit,
    /// The error that `visit` gave. serde can only carry errors of its own, so ours waits here.
    refusal: Option<Error>,
}

impl<'t, Visit: FnMut(JsonMember<'t>) -> Result<()>> MemberVisitor<'t, Visit> {
    fn show<E: serde::de::Error>(&mut self, member: JsonMember<'t>) -> Result<(), E> {
        if let Err(error) = (self.visit)(member) {
            self.refusal = Some(error);
            return Err(E::custom("refused"));
        }
        Ok(())
    }

    /// Whether `key` is the top-level `"step"`, and an array comes after it.
    fn is_steps_key(&self, key: &'t str) -> bool {
        if self.level != Level::Top {
            return false;
        }
        let after_key = &self.source.text[span_of(self.source, key).end..];
        let Some(value) = after_key.trim_ascii_start().strip_prefix(':') else { return false };
        value.trim_ascii_start().starts_with('[') && parse_string(self.source, key).is_ok_and(|key| key == "step")
    }
}

impl<'t, Visit: FnMut(JsonMember<'t>) -> Result<()>> Visitor<'t> for &mut MemberVisitor<'t, Visit> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<Map: MapAccess<'t>>(self, mut map: Map) -> Result<(), Map::Error> {
        while let Some(key) = map.next_key()?.map(RawValue::get) {
            if self.is_steps_key(key) {
                self.show(JsonMember::StepsKey(key))?;
                map.next_value_seed(&mut *self)?;
            } else {
                let value = map.next_value::<&RawValue>()?.get();
                self.show(JsonMember::Entry { key, value })?;
            }
        }
        Ok(())
    }

    fn visit_seq<List: SeqAccess<'t>>(self, mut list: List) -> Result<(), List::Error> {
        while let Some(value) = list.next_element()?.map(RawValue::get) {
            self.show(JsonMember::Element(value))?;
        }
        Ok(())
    }
}

/// Lets the visitor go on into the array of steps.
impl<'t, Visit: FnMut(JsonMember<'t>) -> Result<()>> DeserializeSeed<'t> for &mut MemberVisitor<'t, Visit> {
    type Value = ();

    fn deserialize<Parser: Deserializer<'t>>(self, parser: Parser) -> Result<(), Parser::Error> {
        parser.deserialize_seq(self)
    }
}
