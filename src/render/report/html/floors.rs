//! The section that draws each floor of a map with the best order on it, and tells that order floor by floor.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::labels::excerpt;
use crate::model::{Map, MapCell, Position};
use crate::render::visits::Visit;
use crate::render::words;
use crate::solve::plan::PlanResult;
use crate::solve::report::Account;

/// A larger map is not drawn, which keeps the page small enough to mail.
const MAX_CELLS: usize = 20_000;
/// The most characters of the names of a tile's steps.
const NAMES_LENGTH: usize = 80;
/// More characters of numbers cannot be read on a tile. Its tooltip has them all.
const TURNS_LENGTH: usize = 12;

pub struct Floors {
    pub title: &'static str,
    pub caption: &'static str,
    pub drawings: Vec<Drawing>,
    /// Each character, with the names of its steps.
    pub legend: Vec<(String, String)>,
    pub visits: Vec<Visit>,
}

/// One floor. `walls` and `trail` are SVG paths.
pub struct Drawing {
    pub name: String,
    pub rows: usize,
    pub columns: usize,
    pub walls: String,
    pub trail: String,
    pub tiles: Vec<DrawnTile>,
}

pub struct DrawnTile {
    pub row: usize,
    pub column: usize,
    pub character: String,
    /// Shown when it is pointed at.
    pub title: String,
    /// The numbers of the steps there, if the route takes any: `7`, or `7,9` for two visits, or `7×3` for three in a row.
    pub turns: String,
}

impl DrawnTile {
    /// Whether its numbers must be squeezed to fit.
    pub fn is_crowded(&self) -> bool {
        const DIGITS_THAT_FIT: usize = 4;
        self.turns.chars().count() > DIGITS_THAT_FIT
    }
}

impl Floors {
    /// `None` if the steps have no floors. `account` is that of the best order.
    pub fn of(plan: &PlanResult, account: Option<&Account>) -> Option<Self> {
        let visits = account.and_then(|account| Visit::all(&account.scenario, &account.run)).unwrap_or_default();
        let title = if account.is_some() { "The route" } else { "The map" };
        let mut floors = Self { title, caption: "", drawings: Vec::new(), legend: Vec::new(), visits };
        match plan.route.map() {
            None if floors.visits.is_empty() => return None,
            None => floors.caption = "Floor by floor, going by the names of the steps.",
            Some(map) if map.floors.iter().flatten().map(Vec::len).sum::<usize>() > MAX_CELLS => {
                floors.caption = "The map is too large to be drawn.";
            }
            Some(map) => floors.draw(map, plan.order().unwrap_or_default()),
        }
        Some(floors)
    }

    fn draw(&mut self, map: &Map, order: &[usize]) {
        self.caption = if order.is_empty() {
            "The hero starts at @."
        } else {
            "The hero starts at @, and takes the filled tiles in the order of their numbers."
        };
        let described = |(character, names): &(Box<str>, Vec<String>)| {
            (words::label(character), excerpt(&names.join(", "), NAMES_LENGTH))
        };
        self.legend = map.legend.iter().map(described).collect();

        // Repeats in a row have one number, as in the table of steps.
        let mut turns: HashMap<Position, Vec<String>> = HashMap::new();
        for (index, repeats) in order.chunk_by(|step, next| step == next).enumerate() {
            if let Some(position) = map.position_of(repeats[0]) {
                let times = if repeats.len() > 1 { format!("×{}", repeats.len()) } else { String::new() };
                turns.entry(position).or_default().push(format!("{}{times}", index + 1));
            }
        }
        let trail = map.trail(order);
        self.drawings = (0..map.floors.len()).map(|floor| self.drawing(map, floor, &turns, &trail)).collect();
    }

    fn drawing(
        &self,
        map: &Map,
        floor: usize,
        turns: &HashMap<Position, Vec<String>>,
        trail: &BTreeSet<[Position; 2]>,
    ) -> Drawing {
        let rows = &map.floors[floor];
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let mut walls = String::new();
        let mut tiles = Vec::new();
        for (row, column) in (0..rows.len()).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let position = Position { floor, row, column };
            let (character, name) = match map.cell(position) {
                MapCell::Wall => {
                    // Writing to a string cannot fail.
                    let _ = write!(walls, "M{column} {row}h1v1h-1z");
                    continue;
                }
                MapCell::Floor => continue,
                MapCell::Start => ("@", "Start"),
                MapCell::StairsUp => (">", "To the next floor"),
                MapCell::StairsDown => ("<", "To the floor before"),
                MapCell::Tile(tile) => (self.legend[tile].0.as_str(), self.legend[tile].1.as_str()),
            };
            let turns = turns.get(&position).map_or(&[][..], Vec::as_slice);
            let numbers: String = turns.iter().map(|turn| format!(" #{turn}")).collect();
            let title = format!("{name} ({position}){numbers}");
            let turns = excerpt(&turns.join(","), TURNS_LENGTH);
            tiles.push(DrawnTile { row, column, character: character.to_owned(), title, turns });
        }
        let on_this_floor = trail.iter().filter(|[from, to]| from.floor == floor && to.floor == floor);
        let line =
            |[from, to]: &[Position; 2]| format!("M{}.5 {}.5L{}.5 {}.5", from.column, from.row, to.column, to.row);
        let trail = on_this_floor.map(line).collect();
        Drawing { name: format!("{}F", floor + 1), rows: rows.len(), columns, walls, trail, tiles }
    }
}
