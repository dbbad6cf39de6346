//! The text of a scenario file, and where each value stands in it.

use std::ops::Range;

use super::strings;
use crate::diagnostic::{Error, Location, Place};
use crate::model::{Key, Locator};

/// A range of bytes in the file.
pub type ByteSpan = Range<usize>;

const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// A file while it is being read.
#[derive(Clone, Copy)]
pub struct SourceText<'t> {
    /// What errors call the file.
    pub name: &'t str,
    pub text: &'t str,
}

impl SourceText<'_> {
    pub fn location(self, span: &ByteSpan) -> Location {
        Location::in_text(self.name, self.text, span.clone())
    }

    /// Where some `words` of the string at `value` stand. Without words, or for any other value, it is all of it.
    pub fn narrowed(self, value: &ByteSpan, words: Option<&Range<usize>>) -> ByteSpan {
        let narrowed = words.and_then(|words| strings::span_as_written(self.text.get(value.clone())?, words));
        narrowed.map_or(value.clone(), |span| value.start + span.start..value.start + span.end)
    }

    /// `error`, pointing at `span`.
    pub fn error_at(self, span: &ByteSpan, error: Error) -> Error {
        error.located(Some(self.location(span)))
    }

    /// Like [`error_at`](Self::error_at), and names a slip of copying and pasting if the line shows one.
    pub fn syntax_error_at(self, span: &ByteSpan, error: Error) -> Error {
        let error = match pasting_help(&self.line_at(span.start)) {
            Some(help) => error.with_help(help),
            None => error,
        };
        self.error_at(span, error)
    }

    /// The line that holds the byte at `offset`.
    fn line_at(self, offset: usize) -> String {
        let (before, after) = self.text.split_at_checked(offset).unwrap_or_default();
        let start = before.rsplit('\n').next().unwrap_or_default();
        let end = after.lines().next().unwrap_or_default();
        [start, end].concat()
    }
}

/// What to do about the marks that a chat, a web page or a word processor has left on `line`.
fn pasting_help(line: &str) -> Option<&'static str> {
    let is_special_space = |c: char| !c.is_ascii() && (c.is_whitespace() || c == ZERO_WIDTH_SPACE);
    if line.trim_start().starts_with("```") {
        Some("delete the ``` lines around the scenario")
    } else if line.contains(is_special_space) {
        Some("this line has a no-break or other special space; type a plain one")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("this line has curly quotes; type straight ones")
    } else if line.trim_start().starts_with("//") {
        Some("JSON has no comments, and those of TOML start with #")
    } else {
        None
    }
}

/// Where each value of a file stands.
#[derive(Default)]
pub struct Spans {
    /// In the order of the steps; each step comes before its keys.
    of_steps: Vec<StepSpan>,
    others: Vec<(Place, ByteSpan)>,
}

/// The span of a step or of one of its keys. There may be millions, so it takes only 16 bytes.
struct StepSpan {
    step: u32,
    /// None for the step itself.
    key: Option<Key>,
    span: Range<u32>,
}

impl Spans {
    /// Notes where a place stands that is not a step or one of its own keys.
    pub fn add(&mut self, place: Place, span: &ByteSpan) {
        self.others.push((place, span.clone()));
    }

    /// Notes where a step stands or, with a key, its value of that key.
    pub fn add_step(&mut self, step: usize, key: Option<Key>, span: &ByteSpan) {
        self.of_steps.push(StepSpan { step: step as u32, key, span: span.start as u32..span.end as u32 });
    }

    fn find(&self, place: &Place) -> Option<ByteSpan> {
        if let Place::Step(step, key_name) = place {
            return self.find_in_step(*step, *key_name);
        }
        let (_, span) = self.others.iter().find(|(other, _)| other == place)?;
        Some(span.clone())
    }

    /// The span of the key if the step has it, and otherwise that of the step.
    fn find_in_step(&self, step: usize, key_name: Option<&str>) -> Option<ByteSpan> {
        let first = self.of_steps.partition_point(|entry| (entry.step as usize) < step);
        let of_step = self.of_steps[first..].iter().take_while(|entry| entry.step as usize == step);
        let nearest = of_step.filter(|entry| entry.key.is_none() || entry.key.map(Key::name) == key_name).last()?;
        Some(nearest.span.start as usize..nearest.span.end as usize)
    }
}

/// A file that has been read. The scenario keeps it, so that later errors can show their line.
pub struct SourceFile {
    pub name: String,
    pub text: String,
    pub spans: Spans,
}

impl Locator for SourceFile {
    fn locate(&self, place: &Place) -> Option<Location> {
        Some(Location::in_text(&self.name, &self.text, self.spans.find(place)?))
    }

    fn locate_words(&self, place: &Place, words: &Range<usize>) -> Option<Location> {
        let source = SourceText { name: &self.name, text: &self.text };
        Some(source.location(&source.narrowed(&self.spans.find(place)?, Some(words))))
    }
}
