//! Parses a part of a TOML file as if it stood alone, and keeps track of where its values really stand.

use std::borrow::Cow;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Error, Result};
use crate::load::document::reader::Reader;
use crate::load::document::source::{ByteSpan, SourceText};
use crate::load::document::tree::{Entry, Item, Node};
use crate::text::shortened;

/// Characters of the parser's message that are shown. It may quote a key of any length.
const MESSAGE_CHARS: usize = 200;
/// A value of this many bytes is too long to repeat in a hint.
const LONG_VALUE_BYTES: usize = 60;

/// Stretches of the file that together make a TOML document, or one value.
#[derive(Default)]
pub struct TomlPiece {
    stretches: Vec<ByteSpan>,
    /// How many tokens it has so far, which bounds the size of its tree.
    pub tokens: usize,
}

impl TomlPiece {
    pub fn of(stretch: ByteSpan) -> Self {
        Self { stretches: vec![stretch], tokens: 0 }
    }

    pub fn append(&mut self, stretch: ByteSpan) {
        match self.stretches.last_mut() {
            Some(last) if last.end == stretch.start => last.end = stretch.end,
            _ => self.stretches.push(stretch),
        }
    }

    /// Parses it as a document, and hands each top-level entry to `reader`.
    pub fn read_entries(&self, reader: &mut Reader) -> Result<()> {
        let text = self.text(reader.source.text);
        let table = DeTable::parse(&text).map_err(|error| self.syntax_error(reader.source, &error))?;
        self.entries(table.into_inner(), &text).iter().try_for_each(|entry| reader.read_top_entry(entry))
    }

    /// Parses it as a value, and hands that to `reader` as a step.
    pub fn read_as_step(&self, reader: &mut Reader) -> Result<()> {
        let text = self.text(reader.source.text);
        let value = DeValue::parse(&text).map_err(|error| self.syntax_error(reader.source, &error))?;
        reader.read_step(&self.node(value, &text))
    }

    fn text<'t>(&self, file: &'t str) -> Cow<'t, str> {
        match &self.stretches[..] {
            [only] => Cow::Borrowed(&file[only.clone()]),
            stretches => Cow::Owned(stretches.iter().map(|stretch| &file[stretch.clone()]).collect()),
        }
    }

    /// Where `span` of this piece's text stands in the file.
    fn span_in_file(&self, span: ByteSpan) -> ByteSpan {
        let mut offset = span.start;
        for (index, stretch) in self.stretches.iter().enumerate() {
            let is_last = index + 1 == self.stretches.len();
            if offset < stretch.len() || is_last {
                let start = stretch.start + offset;
                return start..start + span.len();
            }
            offset -= stretch.len();
        }
        span
    }

    fn syntax_error(&self, source: SourceText, cause: &toml::de::Error) -> Error {
        let span = self.span_in_file(cause.span().unwrap_or(0..0));
        let mut error = Error::invalid(format!("not valid TOML: {}", shortened(cause.message(), MESSAGE_CHARS)));
        if let Some(value) = unquoted_value_at(source.text, span.start) {
            error = error.with_help(format!("anything but a plain number goes in quotes: \"{value}\""));
        }
        source.syntax_error_at(&span, error)
    }

    /// The entries of `table`, which was parsed from `text`, in the order of the file.
    fn entries<'a>(&self, table: DeTable<'a>, text: &'a str) -> Vec<Entry<'a>> {
        let mut entries = Vec::with_capacity(table.len());
        for (key, value) in table {
            let key_span = self.span_in_file(key.span());
            entries.push(Entry { key: key.into_inner(), key_span, value: self.node(value, text) });
        }
        entries.sort_by_key(|entry| entry.key_span.start);
        entries
    }

    fn node<'a>(&self, value: Spanned<DeValue<'a>>, text: &'a str) -> Node<'a> {
        let written = &text[value.span()];
        let span = self.span_in_file(value.span());
        let item = match value.into_inner() {
            DeValue::String(content) => Item::Text(content),
            DeValue::Integer(number) if number.radix() != 10 => {
                match i128::from_str_radix(number.as_str(), number.radix()) {
                    Ok(number) => Item::Text(number.to_string().into()),
                    Err(_) => Item::Text(written.into()),
                }
            }
            DeValue::Integer(_) | DeValue::Float(_) if written.contains('_') => {
                Item::Text(written.replace('_', "").into())
            }
            DeValue::Integer(_) | DeValue::Float(_) => Item::Text(written.into()),
            // Marked, so that a date is not read as two subtractions.
            DeValue::Datetime(moment) if moment.date.is_some() => Item::Text(format!("date {written}").into()),
            DeValue::Datetime(_) => Item::Text(written.into()),
            DeValue::Boolean(flag) => Item::Bool(flag),
            DeValue::Array(values) => Item::List(values.into_iter().map(|value| self.node(value, text)).collect()),
            DeValue::Table(table) => Item::Table(self.entries(table, text)),
        };
        Node { span, item }
    }
}

/// The value around `offset`, if all that it seems to lack is quotes, as in `damage = 2d6`.
fn unquoted_value_at(text: &str, offset: usize) -> Option<&str> {
    let line_so_far = text.get(..offset)?.rsplit('\n').next()?;
    let (_, value_so_far) = line_so_far.rsplit_once('=')?;
    let rest_of_line = text.get(offset - value_so_far.len()..)?.lines().next()?;
    let value = rest_of_line.split(['#', ',', '}']).next()?.trim();
    let is_bare = !value.contains(['"', '\'', '[', ']', '{', '=']);
    (is_bare && (1..LONG_VALUE_BYTES).contains(&value.len())).then_some(value)
}
