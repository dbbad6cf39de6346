//! Maps: steps that are drawn as text.
//!
//! A map is only a way to write steps, so no solver knows of it. It becomes steps in three stages:
//!
//! 1. [`grid`] reads the characters, by the [`legend`] that the steps give with `tile`.
//! 2. [`ways`] finds, for each tile, the tiles from which the hero can walk to it.
//! 3. [`copies`] makes a step of each tile, with those others as its `after_any`.

mod copies;
mod grid;
mod legend;
mod trail;
mod ways;

use std::fmt;

use grid::{MapGrid, Stairs};
use legend::Legend;
use ways::Ways;

use super::draft::Draft;
use super::key::Key;
use super::scenario::Scenario;
use super::steps::key_error;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::text::quoted;

/// Where a tile is. All three count from 0, and they sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub floor: usize,
    pub row: usize,
    pub column: usize,
}

impl Position {
    /// The four positions beside it. Those above row 0 and left of column 0 wrap round to where no cell is.
    fn neighbours(self) -> [Self; 4] {
        let Self { row, column, .. } = self;
        let beside =
            [(row.wrapping_sub(1), column), (row, column.wrapping_sub(1)), (row, column + 1), (row + 1, column)];
        beside.map(|(row, column)| Self { row, column, ..self })
    }
}

/// As in the name of a copy, where all count from 1: `2F r5c3`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}F r{}c{}", self.floor + 1, self.row + 1, self.column + 1)
    }
}

/// What one character of a map stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapCell {
    Wall,
    Floor,
    Start,
    StairsUp,
    StairsDown,
    /// The tile with this index in the legend.
    Tile(usize),
}

/// What a scenario keeps of its map, so that it can be drawn.
#[derive(Debug)]
pub struct Map {
    /// By floor, row and column.
    pub floors: Vec<Vec<Vec<MapCell>>>,
    /// By tile of the legend: its character, and the names of its steps.
    pub legend: Vec<(Box<str>, Vec<String>)>,
    /// By tile of the legend.
    is_shop: Vec<bool>,
    start: Position,
    stairs: Stairs,
    /// By step, for all but the junctions. `None` for a step that has no tile.
    positions: Vec<Option<Position>>,
}

impl Map {
    /// All that lies outside a floor is wall.
    pub fn cell(&self, Position { floor, row, column }: Position) -> MapCell {
        self.floors[floor].get(row).and_then(|cells| cells.get(column)).copied().unwrap_or(MapCell::Wall)
    }

    pub fn position_of(&self, step: usize) -> Option<Position> {
        self.positions.get(step).copied().flatten()
    }
}

impl Scenario {
    /// Whether `step` was added to a map's steps only to join two conditions. It does nothing, and no answer shows it.
    pub(crate) fn is_junction(&self, step: usize) -> bool {
        self.map().is_some_and(|map| step >= map.positions.len())
    }

    /// Whether `step` does nothing but keep other steps in order: a junction, or one that never happens.
    pub(crate) fn is_passive(&self, step: usize) -> bool {
        self.is_junction(step) || self.steps()[step].is_absent()
    }

    /// The floor that `step` is on, going by a word such as `2F` or `B1F` in its name. The copies on a map have one,
    /// and keep it when they are written out.
    pub(crate) fn floor_of(&self, step: usize) -> Option<&str> {
        let is_floor = |word: &&str| {
            let number = word.strip_prefix('B').unwrap_or(word).strip_suffix('F');
            number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        self.steps()[step].text(Key::Name)?.split(|c: char| !c.is_alphanumeric()).rfind(is_floor)
    }

    /// Whether its steps are the tiles of a map, which have no order until one is [planned](Self::plan).
    pub fn is_map(&self) -> bool {
        self.map().is_some()
    }
}

/// A map that has been read and checked, and whose steps are yet to be copied.
pub(super) struct Layout {
    legend: Legend,
    grid: MapGrid,
    ways: Ways,
}

impl Draft {
    /// Reads the map, if there is one.
    pub(super) fn lay_out_map(&mut self) -> Result<Option<Layout>> {
        if self.floors.is_empty() {
            return self.refuse_tiles().map(|()| None);
        }
        let legend = Legend::of(&self.steps)?;
        let grid = MapGrid::read(std::mem::take(&mut self.floors), &legend)?;
        let ways = Ways::find(&grid, &legend)?;
        let layout = Layout { legend, grid, ways };
        self.check_goal(&layout)?;
        self.note_idle_tiles(&layout);
        Ok(Some(layout))
    }

    fn refuse_tiles(&self) -> Result<()> {
        let Some(index) = self.steps.iter().position(|step| step.has(Key::Tile)) else { return Ok(()) };
        let error = Error::invalid("there is no map for this tile")
            .with_help("draw one with `map` at the top of the file, before any table");
        Err(key_error(index, &self.steps[index], Key::Tile, error))
    }

    /// A goal that has a tile must be drawn once, where the hero can come to it.
    fn check_goal(&self, Layout { legend, grid, ways }: &Layout) -> Result<()> {
        let Some(goal) = self.steps.iter().position(|step| step.is_goal()) else { return Ok(()) };
        let Some(tile) = legend.tile_of_step(goal) else { return Ok(()) };
        let name = quoted(&self.steps[goal].label(goal));
        match ways.spots_of(tile)[..] {
            [] => {
                let error = Error::invalid("the goal's tile is not on the map").with_help("draw it there once");
                Err(key_error(goal, &self.steps[goal], Key::Tile, error))
            }
            [spot] if ways.spots[spot].is_reachable => Ok(()),
            [spot] => {
                let error = Error::invalid(format!("the goal {name} cannot be reached from the start"))
                    .with_help("the hero walks in four directions, and not over walls, spaces or shops");
                Err(grid.blame(ways.spots[spot].position, error))
            }
            [first, second, ..] => {
                let first = grid.mention(ways.spots[first].position);
                let error = Error::invalid(format!("the goal {name} is drawn a second time, after {first}"))
                    .with_help("for several ways to win, give the tiles a step of their own, and the goal `after_any`");
                Err(grid.blame(ways.spots[second].position, error))
            }
        }
    }

    /// Adds notices of steps that are not drawn, and of tiles that are walled in.
    fn note_idle_tiles(&mut self, Layout { legend, grid, ways }: &Layout) {
        for step in 0..self.steps.len() {
            if legend.tile_of_step(step).is_some_and(|tile| ways.spots_of(tile).is_empty()) {
                let problem = "this tile is not on the map, so the step never happens";
                if self.steps[step].flag(Key::Optional) == Some(false) {
                    self.slip(
                        Error::invalid(problem)
                            .with_help("draw it, or remove `optional = false`")
                            .at(Key::Tile.of_step(step)),
                    );
                } else {
                    self.notice_at(Key::Tile.of_step(step), problem);
                }
            }
        }
        let mut walled_in = ways.spots.iter().filter(|spot| !spot.is_reachable);
        if let Some(first) = walled_in.next() {
            let others = match walled_in.count() {
                0 => String::new(),
                count => format!(", and neither can {count} more"),
            };
            let message =
                format!("{}: this tile cannot be reached from the start{others}", grid.mention(first.position));
            let (place, words) = grid.place_of(first.position);
            self.add_notice(Diagnostic::about(place, message).within(Some(words)));
        }
    }
}
