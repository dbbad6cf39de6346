//! The text of a scenario file, and where each value stands in it.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::error::{Excerpt, Location, Place};
use crate::model::{Key, Locator};
use crate::text::printable;

pub type Span = Range<usize>;

/// Characters shown on each side of the start of a span.
const CONTEXT: usize = 50;

/// Where `span` stands in `text`, which came from the file `name`.
pub fn location(name: &str, text: &str, span: Span) -> Location {
    let boundary = |at: usize| (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (before, after) = text.split_at(boundary(span.start));
    let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
    let before = before.rsplit('\n').next().unwrap_or_default();
    let after = after.lines().next().unwrap_or_default();
    let label = format!("{name}:{line}:{}", before.chars().count() + 1);

    let clean = |text: &str| printable(&text.replace('\t', " "));
    let before = match before.char_indices().rev().nth(CONTEXT) {
        Some((cut, _)) => format!("…{}", clean(&before[cut..])),
        None => clean(before),
    };
    let after = crate::text::shortened(after, CONTEXT);
    let marked = clean(after.get(..span.len()).unwrap_or(&after));
    let marks = format!("{}{}", " ".repeat(before.width()), "^".repeat(marked.width().max(1)));
    Location { label, excerpt: Some(Excerpt { line, text: before + &clean(&after), marks }) }
}

/// Where each value stands. Steps are many, so theirs are packed.
#[derive(Default)]
pub struct Spans {
    pub others: Vec<(Place, Span)>,
    /// By step: the step, the key or none for the step itself, and the span.
    pub steps: Vec<(u32, Option<Key>, Range<u32>)>,
}

pub struct Source {
    pub name: String,
    pub text: String,
    pub spans: Spans,
}

impl Locator for Source {
    fn locate(&self, place: &Place) -> Option<Location> {
        let span = match place {
            Place::Step(index, key) => {
                let first = self.spans.steps.partition_point(|entry| (entry.0 as usize) < *index);
                let own = self.spans.steps[first..].iter().take_while(|entry| entry.0 as usize == *index);
                let span = &own.filter(|entry| entry.1.is_none() || entry.1 == *key).last()?.2;
                span.start as usize..span.end as usize
            }
            _ => self.spans.others.iter().find(|entry| entry.0 == *place)?.1.clone(),
        };
        Some(location(&self.name, &self.text, span))
    }
}
