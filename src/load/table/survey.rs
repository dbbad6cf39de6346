//! Tells which column of each table is read as which key, also for a table that cannot be read as it stands.

use serde::Serialize;

use super::column::Column;
use super::grid::{Grid, Row};
use super::header;
use super::headings::Headings;
use super::layout::Table;
use super::notices::TableNotices;
use super::open::Opener;
use super::role::TableRole;
use super::source::KeySource;
use super::vocabulary::nearly_named;
use super::workbook;
use crate::diagnostic::{Error, Location};
use crate::load::kind::is_workbook;
use crate::load::request::{ColumnChoice, TableRequest};
use crate::model::{Draft, Key};

/// Enough cells to tell what a column holds.
const SAMPLE_ROWS: usize = 3;

#[derive(Serialize)]
pub struct TableSurvey {
    file: String,
    role: &'static str,
    sheets: Vec<String>,
    sheet: Option<String>,
    /// Empty if the file cannot be opened.
    columns: Vec<ColumnSurvey>,
}

#[derive(Serialize)]
struct ColumnSurvey {
    number: usize,
    header: String,
    keys: Vec<&'static str>,
    cells: Vec<String>,
}

/// It leaves the faults of the tables to be reported by whoever reads them.
pub fn survey(draft: &Draft, request: TableRequest) -> Vec<TableSurvey> {
    let mut opener = Opener::new(&request);
    let steps_role = TableRole::of_steps(draft, &request);

    let mut surveys = Vec::new();
    for (file, role) in [(&request.steps, steps_role), (&request.monsters, TableRole::Monsters)] {
        let Some(file) = file else { continue };
        let mut survey = TableSurvey {
            file: file.name.clone(),
            role: if role == TableRole::Monsters { "monsters" } else { "steps" },
            sheets: sheet_names(&file.bytes),
            sheet: None,
            columns: Vec::new(),
        };
        let mut notices = TableNotices::default();
        if let Ok(sheet) = opener.open(file, role, &mut notices) {
            // A sheet that is in doubt is still to be chosen.
            survey.sheet = sheet.grid.sheet_name.clone().filter(|_| notices.doubts.is_empty());
            let by_titles = columns_by_titles(&sheet.grid, &request.columns);
            let table = Table::lay_out(sheet, role, &request, draft, TableNotices::default());
            survey.columns = table.map_or(by_titles, |table| columns_as_read(&table));
        }
        surveys.push(survey);
    }
    surveys
}

fn sheet_names(bytes: &[u8]) -> Vec<String> {
    if !is_workbook(bytes) {
        return Vec::new();
    }
    workbook::read(bytes).into_iter().flatten().filter_map(|grid| grid.sheet_name).collect()
}

fn columns_as_read(table: &Table) -> Vec<ColumnSurvey> {
    let describe = |column: &Column| {
        let reads_it = |source: &&KeySource| source.readers.iter().any(|reader| reader.column.index == column.index);
        let keys = table.columns.sources.iter().filter(reads_it).map(|source| source.key);
        // Whoever is asked whether it holds that key must be able to say no.
        let is_at_it =
            |doubt: &Error| doubt.diagnostic().location().and_then(Location::column) == Some(number_of(column));
        let is_in_doubt = !column.title.has_meaning() && table.doubts().iter().any(is_at_it);
        let nearly = nearly_named(&column.title.stem).filter(|_| is_in_doubt && keys.clone().next().is_none());
        ColumnSurvey::new(column, keys.chain(nearly), table.rows())
    };
    table.columns.all.iter().map(describe).collect()
}

/// What each title means by itself.
fn columns_by_titles(grid: &Grid, choices: &[ColumnChoice]) -> Vec<ColumnSurvey> {
    let Headings { columns, next_row } = match (header::find(grid, choices), header::widest_top_row(grid)) {
        (Some(header), _) => Headings::read(grid, header, choices),
        (None, Some(index)) => {
            let mut columns: Vec<Column> = grid.row(index).cells().map(Column::titled).collect();
            columns.iter_mut().for_each(|column| column.follow(choices));
            Headings { columns, next_row: index + 1 }
        }
        (None, None) => return Vec::new(),
    };
    columns.iter().map(|column| ColumnSurvey::new(column, column.key(), grid.rows_from(next_row))).collect()
}

/// From 1, as in a [`Location`].
fn number_of(column: &Column) -> usize {
    usize::from(column.index) + 1
}

impl ColumnSurvey {
    fn new<'a>(column: &Column, keys: impl IntoIterator<Item = Key>, rows: impl Iterator<Item = Row<'a>>) -> Self {
        let text = |row: Row| row.get(column.index).map_or("", |cell| cell.shown.unwrap_or(cell.text)).to_owned();
        Self {
            number: number_of(column),
            header: column.name.clone(),
            keys: keys.into_iter().map(Key::name).collect(),
            cells: rows.take(SAMPLE_ROWS).map(text).collect(),
        }
    }
}
