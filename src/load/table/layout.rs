//! Works out how a table is laid out in its sheet: its header, its columns and its rows.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::column::Column;
use super::columns::Columns;
use super::doubts::TableReview;
use super::filter::Filter;
use super::grid::{Cell, CellEdit, MAX_COLUMNS, Row};
use super::group_values::{self, KnownSources};
use super::header::{self, Header, MAX_ROWS_OF_A_HEADER};
use super::headings::Headings;
use super::notices::{TableNotices, listed};
use super::role::TableRole;
use super::rows::Body;
use super::sheet::Sheet;
use super::source::{Form, KeySource};
use super::suitability::SheetBody;
use super::{conventions, subheaders, words};
use crate::diagnostic::{Error, Location, Result, advice};
use crate::load::request::{ColumnChoice, TableRequest};
use crate::model::{Draft, Key, Kind, SourceColumn, Use};
use crate::spreadsheet::column_letters;
use crate::text::quoted;

/// A sheet whose layout is known, so that each of its rows can be read.
///
/// ```text
/// Floor 1                      a caption, left out
/// Name    HP    Crit   Gold    the header; Gold is not used
/// string  int   %      int     describes the columns: Crit is in percent
/// Rat     20    5      3       row 0
/// Wolf    40    10     8       row 1
/// Total   60           11      a total, left out
/// ```
#[derive(Clone)]
pub struct Table {
    pub sheet: Arc<Sheet>,
    pub columns: Arc<Columns>,
    header: Header,
    /// The index in the grid of each row that is a step or a monster.
    pub rows: Arc<[u32]>,
    /// The same before any was filtered out, left out as unseen, or parted into groups.
    pub all_rows: Arc<[u32]>,
    /// The column that parts them.
    pub by: Option<Arc<Column>>,
    /// Empty, or one for each of `rows`.
    pub edits: Arc<[Option<CellEdit>]>,
    pub known_sources: Arc<KnownSources>,
    notices: Arc<TableNotices>,
}

impl Table {
    /// Finds the table in `sheet`. The `notices` so far are those from opening its file.
    pub fn lay_out(
        sheet: Sheet,
        role: TableRole,
        request: &TableRequest,
        draft: &Draft,
        mut notices: TableNotices,
    ) -> Result<Self> {
        // If the sheet is in doubt, whatever else is wrong may follow from that.
        let doubt_about_sheet = notices.doubts.first().cloned();
        let sheet = Arc::new(sheet);
        let found = Self::find(&sheet, role, request, draft, &mut notices);
        let table = found.map_err(|error| doubt_about_sheet.unwrap_or_else(|| sheet.blame_encoding(error)))?;
        table.notify_of_unused_columns(request, &mut notices);
        Ok(Self { notices: Arc::new(notices), ..table })
    }

    fn find(
        sheet: &Arc<Sheet>,
        role: TableRole,
        request: &TableRequest,
        draft: &Draft,
        notices: &mut TableNotices,
    ) -> Result<Self> {
        let (grid, choices) = (&sheet.grid, &request.columns[..]);
        let Some(header) = header::find(grid, choices) else { return Err(no_header(sheet, choices)) };
        let header_row = grid.row(header.index);
        let at_header = |error| sheet.error_at(header_row, error);
        if header.is_transposed(grid) {
            let error = Error::invalid("the keys run down a column, with one monster or step per column");
            return Err(at_header(error.with_help("transpose it, so that each step is a row")));
        }

        let Headings { columns, next_row } = Headings::read(grid, header, choices);
        let evidence = SheetBody { sheet, first_row: next_row, role, draft, expected_vars: &request.expected_vars };
        let mut columns = Columns::assign(columns, evidence, choices).map_err(at_header)?;
        let filters =
            if role == TableRole::Monsters { Vec::new() } else { Filter::find_all(&request.filters, &columns.all)? };
        let first_row = subheaders::end(sheet, next_row, &columns, &draft.definitions);
        let evidence = SheetBody { first_row, ..evidence };
        let other_titles = (header.index.saturating_sub(MAX_ROWS_OF_A_HEADER)..header.index).chain(next_row..first_row);
        subheaders::adopt_titles(other_titles.map(|index| grid.row(index)), &mut columns, evidence, choices);
        subheaders::read(sheet, next_row..first_row, &mut columns, notices);
        conventions::infer_notation(&mut columns, grid, first_row);

        let mut rows =
            Body { sheet, header, columns: &columns, choices, filters: &filters, first_row }.step_rows(notices)?;
        // A column's conventions are those of all its rows, whichever are kept.
        conventions::infer_for_columns(sheet, header_row, &rows, &mut columns, notices);
        let body = Body { sheet, header, columns: &columns, choices, filters: &filters, first_row };
        let all_rows = rows.as_slice().into();
        for filter in &filters {
            filter.apply(sheet, &mut rows, notices)?;
        }
        let had_rows = !rows.is_empty();
        body.leave_out_the_unseen(&mut rows, request.hidden_rows, role, notices);
        if had_rows && rows.is_empty() {
            return Err(at_header(Error::invalid(
                "every row under the header is struck through, or hidden and skipped",
            )));
        }
        if rows.is_empty() {
            let error = columns.blame_unsuited(|_| true);
            return Err(at_header(
                error.unwrap_or_else(|| Error::invalid("the table has no rows of values under its header")),
            ));
        }
        TableReview { sheet, header: header_row, columns: &columns, rows: &rows, choices, filters: &filters, evidence }
            .report(notices);
        let by = filters.iter().find(|filter| filter.makes_groups()).map(|filter| Arc::new(filter.column.clone()));
        Ok(Self {
            sheet: sheet.clone(),
            columns: Arc::new(columns),
            header,
            rows: rows.into(),
            all_rows,
            by,
            edits: Arc::default(),
            known_sources: Arc::default(),
            notices: Arc::default(),
        })
    }

    /// The same table with only these of its `rows`.
    pub fn narrowed_to(&self, rows: Vec<u32>) -> Self {
        Self { rows: rows.into(), ..self.clone() }
    }

    /// The same table with an edit, or none, for each row.
    pub fn edited(&self, edits: Vec<Option<CellEdit>>) -> Self {
        Self { edits: edits.into(), ..self.clone() }
    }

    /// The number of steps, or of monsters.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The row of the step or the monster at `index`.
    pub fn row(&self, index: usize) -> Row<'_> {
        self.sheet.grid.row(self.rows[index] as usize).with_edit(self.edits.get(index).and_then(Option::as_ref))
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.row_count()).map(|index| self.row(index))
    }

    /// The cell of `row` or the template that gives `key` if there is one, and otherwise the row.
    pub fn location(&self, row: Row, key: Option<Key>) -> Location {
        match key.and_then(|key| self.columns.source(key)) {
            Some(KeySource { form: Form::Template(template), .. }) => self.sheet.template_location(row, &template.text),
            Some(source) => self.sheet.cell_location(row, self.columns.cell(row, source.key)),
            None => self.sheet.row_location(row),
        }
    }

    /// The same for some `words` in the value of `key`. They are marked in a script or a condition, which may be long.
    pub fn location_of_words(&self, row: Row, key: Key, words: Option<&Range<usize>>) -> Location {
        let location = self.location(row, Some(key));
        match (key.kind(), words, self.text(row, key)) {
            (Kind::Script | Kind::Condition, Some(words), Some(text)) => location.marking(text.trim(), words),
            _ => location,
        }
    }

    /// The text of `key` in `row`, if it has one that can be read.
    pub fn text<'a>(&self, row: Row<'a>, key: Key) -> Option<Cow<'a, str>> {
        Some(self.columns.source(key)?.value(row).ok()??.text)
    }

    /// What leaves a figure of the table in doubt.
    pub fn doubts(&self) -> &[Error] {
        &self.notices.doubts
    }

    pub fn error_at_header(&self, error: Error) -> Error {
        self.sheet.error_at(self.header_row(), error)
    }

    /// Tells `draft` all about the table but its rows.
    pub fn introduce_to(&self, draft: &mut Draft) {
        self.notices.add_to(draft, &self.sheet.file);
        for source in &self.columns.sources {
            let is_template = matches!(source.form, Form::Template(_));
            let header = source.readers[0].column.name.clone();
            draft.columns.push(SourceColumn { key: source.key, header, is_chosen: source.is_chosen(), is_template });
        }
    }

    pub fn header_row(&self) -> Row<'_> {
        self.sheet.grid.row(self.header.index)
    }

    fn notify_of_unused_columns(&self, request: &TableRequest, notices: &mut TableNotices) {
        let is_used_otherwise = |column: &Column| {
            request.filters.iter().any(|filter| column.likeness(&filter.header).is_some())
                || group_values::is_read(column, request.column_texts.iter())
                || (request.is_campaign && group_values::holds_targets(self, column))
        };
        let titled =
            self.columns.unused().filter(|column| !is_used_otherwise(column)).map(|column| quoted(&column.name));
        let untitled = self.untitled_columns().into_iter().map(|index| match self.header_row().merged_over(index) {
            Some(title) => format!("{} (under the merged {})", column_letters(index), quoted(title.text)),
            None => format!("{} (no title)", column_letters(index)),
        });
        let unused = listed(titled.chain(untitled));
        if !unused.is_empty() {
            let location = self.sheet.row_location(self.header_row());
            notices.add(format!("columns not used: {unused}"), location);
        }
    }

    /// The columns that have cells but no title, in the order in which the rows first fill them.
    fn untitled_columns(&self) -> Vec<u16> {
        let mut is_known = vec![false; MAX_COLUMNS];
        for column in &self.columns.all {
            is_known[usize::from(column.index)] = true;
        }
        let mut untitled = Vec::new();
        for Cell { column, .. } in self.rows().flat_map(Row::cells) {
            if !is_known[usize::from(column)] {
                is_known[usize::from(column)] = true;
                untitled.push(column);
            }
        }
        untitled
    }

    /// Refuses steps that lack a key, if one of the unused columns may be the one that holds it.
    pub fn refuse_missing_column(&self) -> Result<()> {
        if self.columns.unused().next().is_none() {
            return Ok(());
        }
        let Some(key) = self.missing_key() else { return Ok(()) };
        let deals_blows = |other| key != Key::Hp && matches!(other, Key::Attack | Key::Damage);
        if let Some(error) = self.columns.blame_unsuited(deals_blows) {
            return Err(self.error_at_header(error));
        }
        let key = key.name();
        let unused = self.columns.unused().map(|column| quoted(&column.name));
        let help = advice::name_a_column(key, "HEADER") + format!("; not used are {}", listed(unused));
        let error =
            self.error_at_header(Error::invalid(format!("no column is known to hold `{key}`")).with_advice(help));
        Err(self.notices.doubts.first().cloned().unwrap_or_else(|| self.sheet.blame_encoding(error)))
    }

    /// A key without which the steps can only fail, or do nothing.
    fn missing_key(&self) -> Option<Key> {
        let has = |key| self.columns.has(key);
        let can_act = [Key::Attack, Key::Damage].into_iter().chain(Key::TRIGGERS).any(has);
        let only_schedules =
            |key| matches!(key, Key::Name | Key::At | Key::Every | Key::Until | Key::Times | Key::Count);
        if has(Key::Monster) || has(Key::Pack) {
            None
        } else if self.columns.keys().all(only_schedules) {
            Some(Key::Damage)
        } else if has(Key::At) {
            None
        } else if !has(Key::Hp) && self.has_nonzero_cell(|key| key.used_by() == Use::Fighter) {
            Some(Key::Hp)
        } else if !can_act && self.has_nonzero_cell(|key| key == Key::Hp) {
            Some(Key::Attack)
        } else {
            None
        }
    }

    /// Whether any row has a digit other than 0 under a key that `is_wanted`.
    fn has_nonzero_cell(&self, is_wanted: impl Fn(Key) -> bool) -> bool {
        self.columns.keys().filter(|&key| is_wanted(key)).any(|key| {
            self.rows().filter_map(|row| self.columns.cell(row, key)).any(|cell| words::has_nonzero_digit(cell.text))
        })
    }
}

/// The error for a sheet without a header.
fn no_header(sheet: &Sheet, choices: &[ColumnChoice]) -> Error {
    let Some(widest) = header::widest_top_row(&sheet.grid).map(|index| sheet.grid.row(index)) else {
        return Error::invalid(format!("{} is empty", sheet.label()));
    };
    let titles = listed(widest.cells().map(|cell| quoted(cell.text)));
    let help = advice::name_the_columns();
    let wanted =
        choices.iter().map(|choice| quoted(&choice.title)).next().unwrap_or_else(|| "hp, attack or damage".to_owned());
    let message = format!("found no header with a column such as {wanted}; this row has {titles}");
    sheet.error_at(widest, Error::invalid(message).with_advice(help))
}
