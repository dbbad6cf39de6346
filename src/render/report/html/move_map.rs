//! The map of the best move over the hero's HP and the monster's.
//!
//! It is drawn only where it spans six HPs of each side, and a second move has a thirtieth of it. Above 80 HP a cell
//! spans several, and shows the move for the lowest. Of more than five moves, the four that cover most get a colour
//! each.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::PARAGRAPH_LENGTH;
use super::chart::{Chart, ChartAxis, Point, REGION_COLOURS, Scale, ShapeStyle, TOP, Tooltip, number_label};
use super::labels::excerpt;
use crate::model::{Owner, Scenario};
use crate::render::words;
use crate::rules::referee::Choice;
use crate::solve::best::MoveMap;

/// The most stretches of the hero's HP that a tooltip lists, so that it fits in the plot.
const MAX_STRETCHES: usize = 5;
/// The most characters of a move's name that fit in the legend on a phone.
const LEGEND_LENGTH: usize = 24;

pub struct MapPanel {
    /// The fight and the situation that it holds for.
    pub caption: String,
    pub chart: Chart,
}

/// Neighbouring cells of one column with the same choice.
#[derive(Clone, PartialEq)]
struct CellRun {
    choice: Choice,
    rows: Range<usize>,
}

/// The same stretch in neighbouring columns.
struct Rectangle {
    stretch: CellRun,
    columns: Range<usize>,
}

impl MapPanel {
    /// `None` if no cell has a choice.
    pub fn of(scenario: &Scenario, map: &MoveMap) -> Option<Self> {
        let columns: Vec<_> = (0..map.monster_hps.len()).map(|column| stretches(map, column)).collect();
        let blocks = blocks(&columns);
        if blocks.is_empty() {
            return None;
        }
        let monster_hp = Scale::of_cells(1, map.monster_hps.last()?.high);
        let hero_hp = Scale::of_cells(1, map.hero_hps.last()?.high);
        let mut chart = Chart::new(
            ChartAxis::new("Monster's HP", monster_hp.x_ticks(number_label)),
            ChartAxis::new("Hero's HP", hero_hp.y_ticks(number_label)),
        );
        chart.description = "The best move for each HP of the hero and of the monster".to_owned();

        // The upper right one of the cell of these HPs.
        let corner = |monster: i64, hero: i64| Point {
            x: monster_hp.x(monster) + monster_hp.cell_size() / 2.0,
            y: hero_hp.y(hero as f64) - hero_hp.cell_size() / 2.0,
        };
        for (style, meaning, choices) in colours(scenario, &blocks) {
            chart.add_to_legend(style, meaning);
            for Rectangle { stretch, columns } in blocks.iter().filter(|block| choices.contains(&block.stretch.choice))
            {
                let rows = &stretch.rows;
                let lowest = corner(map.monster_hps[columns.start].low - 1, map.hero_hps[rows.start].low - 1);
                let highest = corner(map.monster_hps[columns.end - 1].high, map.hero_hps[rows.end - 1].high);
                chart.draw_box(style, lowest, highest);
            }
        }
        if map.cells.iter().flatten().any(Option::is_none) {
            chart.add_to_legend(ShapeStyle::Blank, "lost anyway, or cannot happen");
        }

        for (band, stretches) in map.monster_hps.iter().zip(&columns) {
            let x = monster_hp.x(band.low).midpoint(monster_hp.x(band.high));
            chart.tooltips.push(Tooltip {
                point: Point { x, y: TOP },
                title: format!("Monster at {} HP", words::range(band.low, band.high)),
                text: column_text(scenario, map, stretches),
            });
        }
        Some(Self { caption: caption(scenario, map), chart })
    }
}

/// From the lowest HP up.
fn stretches(map: &MoveMap, column: usize) -> Vec<CellRun> {
    let mut stretches: Vec<CellRun> = Vec::new();
    for (row, cells) in map.cells.iter().enumerate() {
        let Some(choice) = cells[column] else { continue };
        match stretches.last_mut() {
            Some(last) if last.choice == choice && last.rows.end == row => last.rows.end += 1,
            _ => stretches.push(CellRun { choice, rows: row..row + 1 }),
        }
    }
    stretches
}

/// Merging cells keeps the page small.
fn blocks(columns: &[Vec<CellRun>]) -> Vec<Rectangle> {
    let mut blocks: Vec<Rectangle> = Vec::new();
    for (column, stretches) in columns.iter().enumerate() {
        for stretch in stretches {
            match blocks.iter_mut().rfind(|block| block.columns.end == column && block.stretch == *stretch) {
                Some(block) => block.columns.end += 1,
                None => blocks.push(Rectangle { stretch: stretch.clone(), columns: column..column + 1 }),
            }
        }
    }
    blocks
}

/// Each style with its words in the legend and the choices that it stands for. The moves that cover most of the map
/// get a colour each, and any others share the last.
fn colours(scenario: &Scenario, blocks: &[Rectangle]) -> Vec<(ShapeStyle, String, Vec<Choice>)> {
    let mut cells_of: BTreeMap<Choice, usize> = BTreeMap::new();
    for Rectangle { stretch, columns } in blocks {
        *cells_of.entry(stretch.choice).or_default() += stretch.rows.len() * columns.len();
    }
    let name = |choice| excerpt(&choice_name(scenario, choice), LEGEND_LENGTH);
    let mut colours = Vec::new();
    if cells_of.remove(&Choice::FallBack).is_some() {
        colours.push((ShapeStyle::PlainRegion, name(Choice::FallBack), vec![Choice::FallBack]));
    }
    let mut moves: Vec<_> = cells_of.keys().copied().collect();
    moves.sort_by_key(|choice| Reverse(cells_of[choice]));
    let (commonest, rest) = moves.split_at(moves.len().min(REGION_COLOURS - 1));
    for (colour, &choice) in commonest.iter().enumerate() {
        colours.push((ShapeStyle::Region(colour), name(choice), vec![choice]));
    }
    if let Some(&first) = rest.first() {
        let meaning = if rest.len() == 1 { name(first) } else { format!("{} other moves", rest.len()) };
        colours.push((ShapeStyle::Region(commonest.len()), meaning, rest.to_vec()));
    }
    colours
}

fn choice_name(scenario: &Scenario, choice: Choice) -> String {
    let index = if let Choice::Move(index) = choice { Some(index) } else { None };
    words::move_name(scenario, Owner::HERO, index)
}

/// `Hero at 1–14: Drink; 15–32: usual attack`. It passes over cells without a choice.
fn column_text(scenario: &Scenario, map: &MoveMap, stretches: &[CellRun]) -> String {
    if stretches.is_empty() {
        return "Lost anyway, or cannot happen".to_owned();
    }
    let described = |alike: &[CellRun]| {
        let lowest = map.hero_hps[alike[0].rows.start].low;
        let highest = map.hero_hps[alike[alike.len() - 1].rows.end - 1].high;
        format!("{}: {}", words::range(lowest, highest), choice_name(scenario, alike[0].choice))
    };
    let mut parts: Vec<_> = stretches.chunk_by(|below, above| below.choice == above.choice).map(described).collect();
    if parts.len() > MAX_STRETCHES {
        parts.truncate(MAX_STRETCHES);
        parts.push("…".to_owned());
    }
    format!("Hero at {}", parts.join("; "))
}

fn caption(scenario: &Scenario, map: &MoveMap) -> String {
    let mut caption = format!("In {}", scenario.mention(map.step));
    if !map.situation.is_empty() {
        let parts: Vec<_> = map.situation.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        caption += &format!(", with {}", parts.join(", "));
    }
    let is_banded = map.hero_hps.iter().chain(&map.monster_hps).any(|band| band.low < band.high);
    let bands = if is_banded { " A cell spans several HP, and shows the move for the lowest." } else { "" };
    format!("{}.{bands}", excerpt(&caption, PARAGRAPH_LENGTH))
}
