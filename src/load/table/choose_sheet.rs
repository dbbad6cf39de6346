//! Chooses the sheet of a workbook: the one that the user names, or else the one that looks like the table.

use super::column::{self, Column};
use super::grid::Grid;
use super::header;
use super::headings::Headings;
use super::notices::listed;
use super::numbers::composed;
use super::role::TableRole;
use crate::diagnostic::{Error, Message, Result, Setting, advice};
use crate::load::request::ColumnChoice;
use crate::model::Key;
use crate::spelling::nearest;
use crate::text::quoted;

/// The index of the sheet called `wanted`, or else of the sheet with that number.
pub fn by_name(grids: &[Grid], wanted: &str) -> Option<usize> {
    if let Some(exact) = grids.iter().position(|grid| name(grid) == wanted) {
        return Some(exact);
    }
    let plain = |name: &str| composed(name.trim()).to_lowercase();
    if let Some(similar) = grids.iter().position(|grid| plain(name(grid)) == plain(wanted)) {
        return Some(similar);
    }
    let number: usize = wanted.parse().ok()?;
    if (1..=grids.len()).contains(&number) { Some(number - 1) } else { None }
}

pub fn no_such_sheet(grids: &[Grid], wanted: &str) -> Error {
    let sheets = listed(grids.iter().map(mention));
    let help = match nearest(wanted, grids.iter().map(name)) {
        Some(likely) => format!("did you mean {}? The sheets are {sheets}", quoted(likely)),
        None => format!("the sheets are {sheets}"),
    };
    Error::invalid(format!("it has no sheet {}", quoted(wanted))).with_help(help)
}

/// The index of the visible sheet that is more like a table for `role` than any other, or else the first of
/// the best with the doubt about it.
pub fn by_content(grids: &[Grid], role: TableRole, choices: &[ColumnChoice]) -> Result<(usize, Option<Error>)> {
    let fitnesses: Vec<Option<Fitness>> = grids.iter().map(|grid| Fitness::of(grid, role, choices)).collect();
    let Some(&best) = fitnesses.iter().flatten().max() else {
        // With only one sheet, the search for its header can say better what is wrong.
        return if grids.len() == 1 { Ok((0, None)) } else { Err(no_table(grids)) };
    };
    let candidates: Vec<usize> = (0..grids.len()).filter(|&index| fitnesses[index] == Some(best)).collect();
    if let [only] = candidates[..] {
        return Ok((only, None));
    }
    let sheets = listed(candidates.iter().map(|&index| mention(&grids[index])));
    let usual = Message::from("choose one, as in ") + Setting::Sheet + " " + quoted(name(&grids[candidates[0]]));
    let help = usual.or_in_a_form(Message::from("choose one under ") + Setting::Sheet);
    Ok((candidates[0], Some(Error::invalid(format!("several sheets could be meant: {sheets}")).with_advice(help))))
}

/// A sheet as messages name it.
pub fn mention(grid: &Grid) -> String {
    quoted(name(grid)) + if grid.is_hidden { " (hidden)" } else { "" }
}

fn name(grid: &Grid) -> &str {
    grid.sheet_name.as_deref().unwrap_or_default()
}

fn no_table(grids: &[Grid]) -> Error {
    let sheets = listed(grids.iter().map(mention));
    let help = Message::from("choose a sheet with ") + Setting::Sheet + ", and " + advice::name_the_columns();
    Error::invalid(format!("no visible sheet has a table that onehp knows, among {sheets}")).with_advice(help)
}

/// How much a sheet looks like the table that is wanted. The first field counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    /// Tells a route from the monsters beside it.
    suits_role: bool,
    /// Tells a table from a legend that lists `HP` among other words.
    has_clear_header: bool,
}

impl Fitness {
    /// None for a sheet that is hidden, or has no header with a row under it.
    fn of(grid: &Grid, role: TableRole, choices: &[ColumnChoice]) -> Option<Self> {
        if grid.is_hidden {
            return None;
        }
        let header = header::find(grid, choices).filter(|header| header.index + 1 < grid.row_count())?;
        let columns = Headings::read(grid, header, choices).columns;
        let has = |key| {
            let is_end = |column: &Column| column.title.range_end.is_some_and(|end| end.key == key);
            let has_template = choices.iter().any(|choice| choice.key == key && column::can_fill(&columns, choice));
            has_template || columns.iter().any(|column| column.key() == Some(key) || is_end(column))
        };
        let has_attacks = has(Key::Attack) || has(Key::Damage);
        let suits_role = match role {
            TableRole::Steps => true,
            TableRole::StepsWithMonsters => {
                columns.iter().any(Column::refers_to_monsters) && !(has_attacks && has(Key::Hp))
            }
            TableRole::Monsters => has_attacks,
        };
        Some(Self { suits_role, has_clear_header: header.is_clear() })
    }
}
