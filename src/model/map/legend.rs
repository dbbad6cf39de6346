//! What each character of a map stands for.

use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::MapCell;
use crate::diagnostic::{Error, Result};
use crate::model::fields::Fields;
use crate::model::key::Key;
use crate::model::steps::key_error;
use crate::text::quoted;

/// The characters that mean the same on every map, with what messages call them.
const BUILT_IN: [(&str, MapCell, &str); 6] = [
    ("#", MapCell::Wall, "a wall"),
    (" ", MapCell::Wall, "a wall"),
    (".", MapCell::Floor, "floor"),
    ("@", MapCell::Start, "the start"),
    (">", MapCell::StairsUp, "the stairs to the next floor"),
    ("<", MapCell::StairsDown, "the stairs to the floor before"),
];

/// A character that steps have as their `tile`.
pub struct Tile {
    pub character: Box<str>,
    /// One, or several offers of a shop.
    pub steps: Vec<usize>,
    /// A shop is visited from beside it, and never walked over.
    pub is_shop: bool,
}

#[derive(Default)]
pub struct Legend {
    pub tiles: Vec<Tile>,
    by_character: FxHashMap<Box<str>, usize>,
    by_step: Vec<Option<usize>>,
}

impl Legend {
    pub fn of(steps: &[Fields]) -> Result<Self> {
        let mut legend = Self::default();
        for (index, step) in steps.iter().enumerate() {
            let added = step.text(Key::Tile).map(|character| legend.add(character, index, steps)).transpose();
            legend.by_step.push(added.map_err(|error| key_error(index, step, Key::Tile, error))?);
        }
        Ok(legend)
    }

    /// Gives the index of the tile.
    fn add(&mut self, character: &str, step: usize, steps: &[Fields]) -> Result<usize> {
        check_character(character)?;
        let is_shop = steps[step].has(Key::Times);
        let index = *self.by_character.entry(character.into()).or_insert(self.tiles.len());
        match self.tiles.get_mut(index) {
            None => self.tiles.push(Tile { character: character.into(), steps: vec![step], is_shop }),
            Some(tile) if tile.is_shop && is_shop => tile.steps.push(step),
            Some(tile) => {
                let other = quoted(&steps[tile.steps[0]].label(tile.steps[0]));
                return Err(Error::invalid(format!("{} is already the tile of {other}", quoted(character)))
                    .with_help("only the offers of a shop share a tile, and each of them has `times`"));
            }
        }
        Ok(index)
    }

    pub fn tile_of_step(&self, step: usize) -> Option<usize> {
        self.by_step[step]
    }

    /// `None` for a character that means nothing.
    pub fn cell(&self, character: &str) -> Option<MapCell> {
        match BUILT_IN.iter().find(|(built_in, ..)| *built_in == character) {
            Some(&(_, cell, _)) => Some(cell),
            None => self.by_character.get(character).copied().map(MapCell::Tile),
        }
    }
}

fn check_character(character: &str) -> Result<()> {
    if let Some((_, _, meaning)) = BUILT_IN.iter().find(|(built_in, ..)| *built_in == character) {
        let error = Error::invalid(format!("{} is {meaning} on every map", quoted(character)));
        return Err(error.with_help("choose a character other than # . @ < > and a space"));
    }
    if character.graphemes(true).count() != 1 || character.contains(char::is_control) {
        return Err(Error::invalid(format!("a tile is one character, not {}", quoted(character))));
    }
    Ok(())
}
