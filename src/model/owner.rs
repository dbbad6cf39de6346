//! Whose keys something is among.

use super::fields::Fields;
use super::key::Key;
use crate::diagnostic::{Holder, Place, Section};

/// A hero, a step, or one kind of monster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The entry of `[[hero]]` with this index.
    Hero(usize),
    Step(usize),
    /// The index of the step, and that of the entry.
    PackEntry(usize, usize),
    /// The kind with this index among those that scripts summon.
    Summoned(usize),
}

impl Owner {
    /// The only hero, or the first of a party.
    pub const HERO: Self = Self::Hero(0);

    pub fn section(self) -> Section {
        Section::from(match self {
            Self::Hero(entry) => Holder::Hero(entry),
            Self::Summoned(kind) => Holder::Summoned(kind),
            Self::Step(step) => Holder::Step(step),
            Self::PackEntry(step, entry) => Holder::PackEntry(step, entry),
        })
    }

    /// Where its `key` stands.
    pub fn place(self, key: Key) -> Place {
        key.of(&self.section())
    }

    /// Where the `key` of one of its moves stands.
    pub fn move_place(self, move_index: usize, key: Key) -> Place {
        key.of(&self.section().of_move(move_index))
    }

    /// The step at `index` and each entry of its pack, with their keys.
    pub fn all_in_step(index: usize, step: &Fields) -> impl Iterator<Item = (Self, &Fields)> {
        let entries =
            step.pack().iter().enumerate().map(move |(entry, fields)| (Self::PackEntry(index, entry), fields));
        std::iter::once((Self::Step(index), step)).chain(entries)
    }

    /// The same for all `steps`.
    pub fn all_in_steps(steps: &[Fields]) -> impl Iterator<Item = (Self, &Fields)> {
        steps.iter().enumerate().flat_map(|(index, step)| Self::all_in_step(index, step))
    }
}
