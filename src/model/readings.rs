//! The names that some keys read, be it in an amount, a count of items, a script or a move.

use std::ops::Range;

use super::amount::{Amount, Name};
use super::fields::Fields;
use super::key::Key;
use super::value::Value;
use crate::diagnostic::{Error, Place, Section};

/// A name, and where it is read.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub name: &'a Name,
    pub key: Key,
    /// The move whose key it is.
    pub move_index: Option<usize>,
    amount: &'a Amount,
    /// The byte at which the amount starts in the key's value. That of an item's count is not known.
    offset: Option<usize>,
}

/// A place, or some words in its value.
#[derive(Clone, Debug)]
pub struct Spot {
    place: Place,
    words: Words,
}

#[derive(Clone, Debug)]
enum Words {
    All,
    At(Range<usize>),
    /// A name in the amount that starts at this byte. It is looked for only for a message, since an amount may
    /// be long and have many names.
    Name {
        name: Name,
        amount: Amount,
        offset: usize,
    },
}

impl Spot {
    pub fn new(place: Place, words: Option<Range<usize>>) -> Self {
        Self { place, words: words.map_or(Words::All, Words::At) }
    }

    fn words(&self) -> Option<Range<usize>> {
        match &self.words {
            Words::All => None,
            Words::At(span) => Some(span.clone()),
            Words::Name { name, amount, offset } => {
                let span = amount.span_of(name);
                Some(offset + span.start..offset + span.end)
            }
        }
    }

    /// `error`, pointing here.
    pub fn blame(&self, error: Error) -> Error {
        let error = error.at(self.place.clone());
        match self.words() {
            Some(words) => error.within(words),
            None => error,
        }
    }
}

impl Reading<'_> {
    /// Where it stands, given the section of the keys that it was found in.
    pub fn spot(&self, section: &Section) -> Spot {
        let place = self.key.of(&Section { move_index: self.move_index, ..section.clone() });
        let points_at_word = self.key.is_scripted() || self.name.is_state();
        let words = match self.offset {
            Some(offset) if points_at_word => {
                Words::Name { name: self.name.clone(), amount: self.amount.clone(), offset }
            }
            _ => Words::All,
        };
        Spot { place, words }
    }
}

impl Fields {
    /// Shows `visit` each name that these keys and their moves read. The entries of a pack are left out.
    pub(super) fn for_each_reading<'a>(&'a self, mut visit: impl FnMut(Reading<'a>)) {
        self.visit_own_readings(None, &mut visit);
        for (index, fields) in self.moves().iter().enumerate() {
            fields.visit_own_readings(Some(index), &mut visit);
        }
    }

    fn visit_own_readings<'a>(&'a self, move_index: Option<usize>, visit: &mut impl FnMut(Reading<'a>)) {
        for (key, value) in self.iter() {
            let mut visit_amount = |amount: &'a Amount, offset| {
                for name in amount.names() {
                    visit(Reading { name, key, move_index, amount, offset });
                }
            };
            match value {
                Value::Items(items) => items.iter().for_each(|item| visit_amount(&item.count, None)),
                Value::Script(script) => {
                    for (name, first) in &script.outline().readings {
                        visit(Reading { name, key, move_index, amount: &first.amount, offset: Some(first.span.start) });
                    }
                }
                _ => value.as_written().into_iter().for_each(|amount| visit_amount(amount, Some(0))),
            }
        }
    }

    /// The same as a list.
    pub(super) fn readings(&self) -> Vec<Reading<'_>> {
        let mut readings = Vec::new();
        self.for_each_reading(|reading| readings.push(reading));
        readings
    }

    /// Whether anything here would read a var called `word`, if there were one.
    pub(super) fn may_read_var(&self, word: &str) -> bool {
        self.iter().any(|(key, value)| match value {
            Value::Items(items) => items.iter().any(|item| item.count.may_read_var(word)),
            Value::Script(script) => script.may_read_var(word, key),
            Value::Tables(tables) => tables.iter().any(|table| table.may_read_var(word)),
            _ => value.as_written().is_some_and(|amount| amount.may_read_var(word)),
        })
    }
}
