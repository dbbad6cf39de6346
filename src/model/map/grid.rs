//! The characters of a map as cells, checked for shape, start and stairs.

use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::legend::Legend;
use super::{MapCell, Position};
use crate::diagnostic::{Error, Place, Result};
use crate::limits;
use crate::text::quoted;

pub struct MapGrid {
    /// By floor, as it was written.
    texts: Vec<String>,
    /// By floor, row and column. Rows may differ in the walls at their ends.
    pub floors: Vec<Vec<Vec<MapCell>>>,
    pub start: Position,
    pub stairs: Stairs,
}

/// Each `>` with the `<` that it leads to, from the first floor on.
#[derive(Debug, Default)]
pub struct Stairs(Vec<[Position; 2]>);

impl Stairs {
    /// Where the stairs at `position` lead, if there are any.
    pub fn other_end(&self, position: Position) -> Option<Position> {
        let find = |end: usize| self.0.binary_search_by_key(&position, |stairs| stairs[end]).ok();
        find(0).map(|index| self.0[index][1]).or_else(|| find(1).map(|index| self.0[index][0]))
    }
}

/// The rows of a floor, each with the byte at which it starts. Blank lines above and below them do not count.
fn rows_of(text: &str) -> Vec<(usize, &str)> {
    let mut rows = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if !rows.is_empty() || !line.trim().is_empty() {
            rows.push((offset, line.trim_end_matches(['\r', '\n'])));
        }
        offset += line.len();
    }
    while rows.pop_if(|(_, row)| row.trim().is_empty()).is_some() {}
    rows
}

impl MapGrid {
    pub fn read(texts: Vec<String>, legend: &Legend) -> Result<Self> {
        if texts.iter().map(|text| text.chars().count()).sum::<usize>() > limits::MAP_TILES {
            return Err(Error::limit("the map has more than the limit of 1e6 characters").at(Place::Floor(0)));
        }
        let start = Position { floor: 0, row: 0, column: 0 };
        let mut grid = Self { texts, floors: Vec::new(), start, stairs: Stairs::default() };
        for floor in 0..grid.texts.len() {
            let cells = grid.read_floor(floor, legend)?;
            grid.check_widths(floor)?;
            grid.floors.push(cells);
        }
        grid.start = grid.find_start()?;
        grid.stairs = grid.find_stairs()?;
        Ok(grid)
    }

    fn read_floor(&self, floor: usize, legend: &Legend) -> Result<Vec<Vec<MapCell>>> {
        let mut rows = Vec::new();
        for (row, (_, line)) in rows_of(&self.texts[floor]).into_iter().enumerate() {
            let cell = |(column, character)| {
                let position = Position { floor, row, column };
                legend.cell(character).ok_or_else(|| self.blame(position, unknown_tile(character)))
            };
            rows.push(line.graphemes(true).enumerate().map(cell).collect::<Result<_>>()?);
        }
        if rows.is_empty() {
            return Err(Error::invalid(format!("floor {} is empty", floor + 1)).at(Place::Floor(floor)));
        }
        Ok(rows)
    }

    /// The rows of a floor must be equally long, with the spaces at their ends or without them.
    fn check_widths(&self, floor: usize) -> Result<()> {
        let rows = rows_of(&self.texts[floor]);
        let widths_by = |visible: fn(&str) -> &str| -> Vec<_> {
            rows.iter().map(|(_, line)| visible(line).graphemes(true).count()).collect()
        };
        let as_written = widths_by(|line| line);
        let trimmed = widths_by(|line| line.trim_end_matches(' '));
        // The way of counting by which fewer rows are odd points at the row that is wrong.
        let (usual, odd) = std::cmp::min_by_key(odd_rows(&as_written), odd_rows(&trimmed), |(_, odd)| odd.len());
        let Some(&(row, width)) = odd.first() else { return Ok(()) };
        let help = if width == 0 {
            "floors go in a list, with one text for each"
        } else {
            "make the rows of a floor equally long; fill them up with #"
        };
        let error = Error::invalid(format!("this row is {width} wide, and others are {usual} wide")).with_help(help);
        Err(self.blame(Position { floor, row, column: width.min(usual) }, error))
    }

    /// Each cell of `floor`, in reading order.
    pub fn cells_of(&self, floor: usize) -> impl Iterator<Item = (Position, MapCell)> {
        self.floors[floor].iter().enumerate().flat_map(move |(row, cells)| {
            cells.iter().enumerate().map(move |(column, &cell)| (Position { floor, row, column }, cell))
        })
    }

    /// The one cell of these `floors` that is `wanted`, if any is. Messages call it `name`.
    fn only(&self, wanted: MapCell, floors: Range<usize>, name: &str, help: &str) -> Result<Option<Position>> {
        let cells = floors.flat_map(|floor| self.cells_of(floor));
        let mut found = cells.filter(|&(_, cell)| cell == wanted).map(|(position, _)| position);
        let Some(first) = found.next() else { return Ok(None) };
        let Some(second) = found.next() else { return Ok(Some(first)) };
        let error = Error::invalid(format!("this is a second {name}; the first is at {}", self.mention(first)));
        Err(self.blame(second, error.with_help(help)))
    }

    fn find_start(&self) -> Result<Position> {
        let start = self.only(MapCell::Start, 0..self.floors.len(), "start", "a map has one @")?;
        start.ok_or_else(|| {
            Error::invalid("the map has no start").with_help("put an @ where the hero starts").at(Place::Floor(0))
        })
    }

    fn find_stairs(&self) -> Result<Stairs> {
        const ONE_EACH_WAY: &str = "a floor has one > and one < at most";
        let floors = self.floors.len();
        let mut stairs = Vec::new();
        // The stairs of the first floor down, and of the last up, have no floor at their other end.
        for upper in 0..=floors {
            let up = self.only(MapCell::StairsUp, upper.saturating_sub(1)..upper, ">", ONE_EACH_WAY)?;
            let down = self.only(MapCell::StairsDown, upper..floors.min(upper + 1), "<", ONE_EACH_WAY)?;
            let (position, lack) = match (up, down) {
                (Some(up), Some(down)) => {
                    stairs.push([up, down]);
                    continue;
                }
                (None, None) => continue,
                (Some(up), None) if upper == floors => (up, "there is no next floor".to_owned()),
                (Some(up), None) => (up, format!("floor {} has no <", upper + 1)),
                (None, Some(down)) if upper == 0 => (down, "there is no floor before this one".to_owned()),
                (None, Some(down)) => (down, format!("floor {upper} has no >")),
            };
            let error = Error::invalid(format!("these stairs lead nowhere: {lack}"))
                .with_help("a floor's > leads to the next floor's <; a way out is the tile of a step with goal = true");
            return Err(self.blame(position, error));
        }
        Ok(Stairs(stairs))
    }

    /// As a message names it: `floor 2, row 5, column 3`.
    pub fn mention(&self, Position { floor, row, column }: Position) -> String {
        let floor = if self.texts.len() > 1 { format!("floor {}, ", floor + 1) } else { String::new() };
        format!("{floor}row {}, column {}", row + 1, column + 1)
    }

    /// Where the character at `position` is written. Past the end of its row, that is the row's last.
    pub fn place_of(&self, position: Position) -> (Place, Range<usize>) {
        let text = &self.texts[position.floor];
        let (row_start, line) = rows_of(text)[position.row];
        let (offset, character) = line.grapheme_indices(true).take(position.column + 1).last().unwrap_or_default();
        // Words are counted from the first character that is not white space.
        let start = (row_start + offset).saturating_sub(text.len() - text.trim_start().len());
        (Place::Floor(position.floor), start..start + character.len().max(1))
    }

    /// `error`, naming `position` and pointing at it.
    pub fn blame(&self, position: Position, error: Error) -> Error {
        let (place, words) = self.place_of(position);
        error.context(self.mention(position)).at(place).within(words)
    }
}

/// The most common of `widths`, or of several the earliest; and each row that has another, with that.
fn odd_rows(widths: &[usize]) -> (usize, Vec<(usize, usize)>) {
    let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
    for &width in widths {
        *counts.entry(width).or_default() += 1;
    }
    let usual = widths.iter().copied().rev().max_by_key(|width| counts[width]).unwrap_or(0);
    (usual, widths.iter().copied().enumerate().filter(|&(_, width)| width != usual).collect())
}

fn unknown_tile(character: &str) -> Error {
    let help = if character.trim().is_empty() {
        "this is a tab or a special space; type plain spaces".to_owned()
    } else {
        format!("give a step tile = {}; built in are # . @ < > and a space", quoted(character))
    };
    Error::invalid(format!("no step has the tile {}", quoted(character))).with_help(help)
}
