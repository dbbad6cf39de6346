//! From which tiles the hero can walk to each other one.
//!
//! A *room* is floor that hangs together, be it by stairs. A *spot* is a cell with the tile of a step. A spot opens
//! once a spot is finished that is next to it, or next to a room that it is next to:
//!
//! ```text
//! @.a..b     a is next to the room of the start, and so is open at once.
//! ###c#d     b opens after a, c or d; c after a or b; and d after b.
//! ```

use std::collections::BTreeSet;

use super::grid::MapGrid;
use super::legend::Legend;
use super::{MapCell, Position};
use crate::diagnostic::{Error, Place, Result};
use crate::limits;

/// The index of the room in which the hero starts.
const FIRST_ROOM: usize = 0;

/// A cell with the tile of a step.
pub struct StepCell {
    pub position: Position,
    /// The indices of the spots of which any one opens it. `None` if it is open from the start.
    pub openers: Option<Vec<usize>>,
    /// Whether the hero could come to it if every step on the way could be done.
    pub is_reachable: bool,
    is_shop: bool,
    rooms_beside: BTreeSet<usize>,
    spots_beside: Vec<usize>,
}

/// What a cell is a part of.
#[derive(Clone, Copy, PartialEq)]
enum Area {
    Wall,
    /// Floor whose room is not yet known.
    Floor,
    Room(usize),
    Spot(usize),
}

/// The area of each cell, by floor, row and column.
struct Areas(Vec<Vec<Vec<Area>>>);

impl Areas {
    fn at(&self, Position { floor, row, column }: Position) -> Area {
        self.0[floor].get(row).and_then(|areas| areas.get(column)).copied().unwrap_or(Area::Wall)
    }

    fn set(&mut self, Position { floor, row, column }: Position, area: Area) {
        self.0[floor][row][column] = area;
    }

    /// Makes `room` of all the floor that hangs together with `first`.
    fn flood(&mut self, first: Position, room: usize, grid: &MapGrid) {
        let mut to_visit = vec![first];
        while let Some(position) = to_visit.pop() {
            if self.at(position) == Area::Floor {
                self.set(position, Area::Room(room));
                to_visit.extend(position.neighbours());
                to_visit.extend(grid.stairs.other_end(position));
            }
        }
    }
}

pub struct Ways {
    /// In reading order.
    pub spots: Vec<StepCell>,
    /// By tile of the legend, the indices of its spots.
    spots_by_tile: Vec<Vec<usize>>,
    /// By room, the indices of the spots beside it.
    spots_by_room: Vec<Vec<usize>>,
}

impl Ways {
    pub fn find(grid: &MapGrid, legend: &Legend) -> Result<Self> {
        let spots_by_tile = vec![Vec::new(); legend.tiles.len()];
        let mut ways = Self { spots: Vec::new(), spots_by_tile, spots_by_room: Vec::new() };
        let areas = ways.divide(grid, legend);
        ways.note_what_is_beside(&areas);
        ways.mark_the_reachable();
        ways.find_openers()?;
        Ok(ways)
    }

    pub fn spots_of(&self, tile: usize) -> &[usize] {
        &self.spots_by_tile[tile]
    }

    /// Numbers the spots and the rooms.
    fn divide(&mut self, grid: &MapGrid, legend: &Legend) -> Areas {
        let walls = |rows: &Vec<Vec<MapCell>>| rows.iter().map(|cells| vec![Area::Wall; cells.len()]).collect();
        let mut areas = Areas(grid.floors.iter().map(walls).collect());
        let cells = || (0..grid.floors.len()).flat_map(|floor| grid.cells_of(floor));
        for (position, cell) in cells() {
            match cell {
                MapCell::Wall => {}
                MapCell::Floor | MapCell::Start | MapCell::StairsUp | MapCell::StairsDown => {
                    areas.set(position, Area::Floor)
                }
                MapCell::Tile(tile) => {
                    areas.set(position, Area::Spot(self.spots.len()));
                    self.spots_by_tile[tile].push(self.spots.len());
                    self.spots.push(StepCell {
                        position,
                        openers: None,
                        is_reachable: false,
                        is_shop: legend.tiles[tile].is_shop,
                        rooms_beside: BTreeSet::new(),
                        spots_beside: Vec::new(),
                    });
                }
            }
        }
        for position in std::iter::once(grid.start).chain(cells().map(|(position, _)| position)) {
            if areas.at(position) == Area::Floor {
                areas.flood(position, self.spots_by_room.len(), grid);
                self.spots_by_room.push(Vec::new());
            }
        }
        areas
    }

    fn note_what_is_beside(&mut self, areas: &Areas) {
        for (index, spot) in self.spots.iter_mut().enumerate() {
            for neighbour in spot.position.neighbours() {
                match areas.at(neighbour) {
                    Area::Room(room) if spot.rooms_beside.insert(room) => self.spots_by_room[room].push(index),
                    Area::Spot(other) => spot.spots_beside.push(other),
                    _ => {}
                }
            }
        }
    }

    fn mark_the_reachable(&mut self) {
        let mut is_entered = vec![false; self.spots_by_room.len()];
        let mut to_visit = self.spots_by_room[FIRST_ROOM].clone();
        while let Some(index) = to_visit.pop() {
            let spot = &mut self.spots[index];
            let was_reached = std::mem::replace(&mut spot.is_reachable, true);
            if was_reached || spot.is_shop {
                continue;
            }
            to_visit.extend(&spot.spots_beside);
            for &room in &spot.rooms_beside {
                if !std::mem::replace(&mut is_entered[room], true) {
                    to_visit.extend(&self.spots_by_room[room]);
                }
            }
        }
    }

    fn find_openers(&mut self) -> Result<()> {
        let is_walked_over = |spot: &StepCell| spot.is_reachable && !spot.is_shop;
        // A spot that touches nothing but one room is reached only from that room, and so is no way into it.
        let is_a_way_in = |&index: &usize| {
            let spot = &self.spots[index];
            is_walked_over(spot) && spot.rooms_beside.len() + spot.spots_beside.len() > 1
        };
        let ways_in = |spots: &Vec<usize>| spots.iter().copied().filter(is_a_way_in).collect();
        let ways_into_room: Vec<Vec<usize>> = self.spots_by_room.iter().map(ways_in).collect();

        let mut links = 0;
        for index in 0..self.spots.len() {
            let spot = &self.spots[index];
            if spot.rooms_beside.contains(&FIRST_ROOM) {
                continue;
            }
            let beside = spot.spots_beside.iter().filter(|&&other| is_walked_over(&self.spots[other]));
            let across_rooms = spot.rooms_beside.iter().flat_map(|&room| &ways_into_room[room]);
            let openers: BTreeSet<_> = beside.chain(across_rooms).copied().filter(|&other| other != index).collect();
            links += openers.len();
            check_links(links)?;
            self.spots[index].openers = Some(openers.into_iter().collect());
        }
        Ok(())
    }
}

pub fn check_links(links: usize) -> Result<()> {
    if links <= limits::MAP_LINKS {
        return Ok(());
    }
    let error = Error::limit("the tiles of the map have more than the limit of 5e6 ways from one to another");
    Err(error.with_help("divide its largest rooms with walls").at(Place::Floor(0)))
}
