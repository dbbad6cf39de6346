//! The heroes of a scenario: one, or the entries of `[[hero]]`.

use std::ops::{Deref, DerefMut};

use smallvec::{SmallVec, smallvec};

use super::amount::{HeroNames, is_name};
use super::fields::Fields;
use super::key::Key;

/// At least one entry. With a `count`, an entry stands for several heroes.
#[derive(Clone, Debug)]
pub struct Heroes(SmallVec<[Fields; 1]>);

impl Default for Heroes {
    fn default() -> Self {
        Self(smallvec![Fields::default()])
    }
}

impl Deref for Heroes {
    type Target = [Fields];

    #[inline]
    fn deref(&self) -> &[Fields] {
        &self.0
    }
}

impl DerefMut for Heroes {
    fn deref_mut(&mut self) -> &mut [Fields] {
        &mut self.0
    }
}

impl Heroes {
    pub fn push(&mut self, entry: Fields) {
        self.0.push(entry);
    }

    /// The same, with other `keys` for the hero at `entry`.
    pub fn with_entry(&self, entry: usize, keys: Fields) -> Self {
        let mut heroes = self.clone();
        heroes[entry] = keys;
        heroes
    }

    /// How many heroes an entry stands for.
    pub fn copies(&self, entry: usize) -> usize {
        self[entry].count(Key::HeroCount).map_or(1, |count| usize::try_from(count).unwrap_or(usize::MAX))
    }

    /// The entry of each hero, by place.
    pub fn entries_by_place(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).flat_map(|entry| std::iter::repeat_n(entry, self.copies(entry)))
    }

    /// Several entries are a party whatever their counts, so that a sweep of a count does not change what a text means.
    #[inline]
    pub fn are_a_party(&self) -> bool {
        self.len() > 1 || self.copies(0) > 1
    }

    pub fn name(&self, entry: usize) -> Option<&str> {
        self[entry].text(Key::HeroName).map(str::trim)
    }

    pub fn entry_named(&self, name: &str) -> Option<usize> {
        (0..self.len()).find(|&entry| self.name(entry) == Some(name))
    }

    /// Those by which an amount can name a hero.
    pub fn names(&self) -> HeroNames {
        (0..self.len()).filter_map(|entry| self.name(entry)).filter(|name| is_name(name)).map(Box::from).collect()
    }

    /// What results call an entry: `Cleric`, or without a name `Hero 3`.
    pub fn label(&self, entry: usize) -> String {
        match self.name(entry) {
            Some(name) => name.to_owned(),
            None if self.len() == 1 => "Hero".to_owned(),
            None => format!("Hero {}", (0..entry).map(|earlier| self.copies(earlier)).sum::<usize>() + 1),
        }
    }

    /// What results call each hero, by place. Copies are numbered.
    pub fn labels_by_place(&self) -> Vec<String> {
        let mut labels = Vec::new();
        for entry in 0..self.len() {
            for copy in 1..=self.copies(entry) {
                labels.push(match self.name(entry) {
                    Some(name) if self.copies(entry) > 1 => format!("{name} {copy}"),
                    None if self.are_a_party() => format!("Hero {}", labels.len() + 1),
                    _ => self.label(entry),
                });
            }
        }
        labels
    }
}
