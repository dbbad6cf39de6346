//! Tells the rows that are steps (or monsters) from remarks, headings, repeated headers and totals.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::column::Column;
use super::columns::Columns;
use super::filter::Filter;
use super::grid::{Cell, Row};
use super::header::{self, CLEAR_TITLES, Header};
use super::marks::{RowMark, RowMarks, is_remark};
use super::notices::{TableNotices, listed};
use super::numbers::is_number;
use super::role::TableRole;
use super::sheet::Sheet;
use super::totals::{Figure, RowVerdict, TotalFinder, figures_of};
use super::words;
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::limits;
use crate::load::request::{ColumnChoice, HiddenRows};
use crate::model::{Key, Kind};
use crate::text::quoted;

/// The part of a sheet below the header and the rows that describe the columns.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub sheet: &'a Sheet,
    pub header: Header,
    pub columns: &'a Columns,
    pub choices: &'a [ColumnChoice],
    pub filters: &'a [Filter<'a>],
    /// The index of its first row.
    pub first_row: usize,
}

/// What becomes of a row that the user is told about. Notices come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Notable {
    Total,
    Heading,
    CommentedOut,
    Continuation,
    StaleTotal,
    StepLabelledAsTotal,
    StepThatAddsUp,
    StepWithMark,
    StepWithMergedName,
}

impl Notable {
    fn fate(self) -> &'static str {
        match self {
            Self::Total => "left out, as totals",
            Self::Heading => "left out, having only a name",
            Self::CommentedOut => "left out, as commented out",
            Self::Continuation => "left out, as merged with the row above",
            Self::StaleTotal | Self::StepLabelledAsTotal => "taken as steps, since they are not totals",
            Self::StepThatAddsUp => "taken as steps, although they sum up the rows above",
            Self::StepWithMark => "taken as steps, although they start with a mark such as # or *",
            Self::StepWithMergedName => "taken as steps, although merged with the row above",
        }
    }
}

/// What a row turns out to be.
enum Sorted {
    Step(Option<Notable>),
    LeftOut(Option<Notable>),
}

/// Goes down the rows of a [`Body`].
struct Sorter<'a> {
    body: Body<'a>,
    awaited_names: FxHashSet<&'a str>,
    marks: RowMarks<'a>,
    totals: TotalFinder<'a>,
}

impl Sorter<'_> {
    fn sort(&mut self, index: usize) -> Result<Sorted> {
        let body = self.body;
        let row = body.sheet.grid.row(index);
        if is_remark(row) {
            self.totals.start_section();
            return Ok(Sorted::LeftOut(None));
        }
        // A row with only a name is a heading, unless it is a milestone that some step comes after.
        let name = body.columns.cell(row, Key::Name);
        if body.has_no_values(row) && !name.is_some_and(|name| self.awaited_names.contains(name.text)) {
            self.totals.start_section();
            let has_name = name.is_some_and(|name| !words::is_dash(name.text));
            return Ok(Sorted::LeftOut(has_name.then_some(Notable::Heading)));
        }
        if body.is_spare(row) {
            return Ok(Sorted::LeftOut(None));
        }
        let doubt = match self.marks.of(row) {
            Some(RowMark::Comment) => return Ok(Sorted::LeftOut(Some(Notable::CommentedOut))),
            _ if name.is_some_and(|name| row.is_merged_from_above(name)) => {
                if body.continues_row_above(row) {
                    return Ok(Sorted::LeftOut(Some(Notable::Continuation)));
                }
                Some(Notable::StepWithMergedName)
            }
            Some(RowMark::Unclear) => Some(Notable::StepWithMark),
            None => None,
        };
        Ok(match self.sort_by_figures(index)? {
            Sorted::Step(notable) => Sorted::Step(notable.or(doubt)),
            left_out => left_out,
        })
    }

    /// Whether the last row, whose label may be `Total` or `Average` in another encoding, has the figures of one.
    fn may_be_a_garbled_total(&self, index: usize, figures: &[Figure]) -> bool {
        let Body { sheet, columns, .. } = self.body;
        let is_last = index + 1 == sheet.grid.row_count();
        is_last && sheet.may_be_garbled(columns.label_of(sheet.grid.row(index))) && self.totals.would_add_up(figures)
    }

    /// Tells a step from a header and from a total.
    fn sort_by_figures(&mut self, index: usize) -> Result<Sorted> {
        let body = self.body;
        let row = body.sheet.grid.row(index);
        let figures = figures_of(row, body.columns);
        if figures.is_empty() {
            if body.repeats_header(row) {
                return Ok(Sorted::LeftOut(None));
            }
            body.refuse_second_header(row)?;
        }
        body.refuse_extra_fields(index)?;
        let notable = match self.totals.examine(index, &figures) {
            RowVerdict::Total => return Ok(Sorted::LeftOut(Some(Notable::Total))),
            RowVerdict::Unclear => Some(Notable::StaleTotal),
            RowVerdict::StepLabelledAsTotal => Some(Notable::StepLabelledAsTotal),
            RowVerdict::Step
                if self.totals.are_exact_sums(&figures) || self.may_be_a_garbled_total(index, &figures) =>
            {
                Some(Notable::StepThatAddsUp)
            }
            RowVerdict::Step => None,
        };
        self.totals.add_step(row, &figures);
        Ok(Sorted::Step(notable))
    }
}

impl<'a> Body<'a> {
    /// The indices of the rows that are steps.
    pub fn step_rows(self, notices: &mut TableNotices) -> Result<Vec<u32>> {
        let grid = &self.sheet.grid;
        let with_values =
            grid.rows_from(self.first_row).filter(|&row| !self.has_no_values(row) && !self.repeats_header(row));
        let mut sorter = Sorter {
            body: self,
            awaited_names: self.awaited_names(),
            marks: RowMarks::new(self.columns, with_values),
            totals: TotalFinder::new(grid, self.columns),
        };
        let mut notable_rows = BTreeMap::<Notable, Vec<Row>>::new();
        let mut steps = Vec::new();
        for index in self.first_row..grid.row_count() {
            let row = grid.row(index);
            let notable = match sorter.sort(index)? {
                Sorted::LeftOut(notable) => notable,
                Sorted::Step(_) if steps.len() == limits::STEPS => {
                    return Err(self
                        .sheet
                        .error_at(row, Error::limit("the table has more than the limit of 1e6 steps")));
                }
                Sorted::Step(notable) => {
                    steps.push(index as u32);
                    notable
                }
            };
            if let Some(notable) = notable {
                notable_rows.entry(notable).or_default().push(row);
            }
        }
        for (notable, rows) in notable_rows {
            match notable {
                Notable::StaleTotal => notices.doubt(self.unclear_total(rows[0])),
                Notable::StepThatAddsUp if self.may_be_a_total(rows[0], steps.len()) => {
                    let error = Error::invalid(
                        "this row sums up those above it, and its label is not known as that of a total",
                    )
                    .with_help("call it Total, or delete it; if it is a step, put its numbers in brackets");
                    notices.doubt(self.sheet.blame_encoding(self.sheet.error_at(rows[0], error)));
                }
                // A row that a filter leaves out is not taken as a step.
                _ if notable >= Notable::StepLabelledAsTotal => {
                    let is_kept = |row: &&Row| self.filters.iter().all(|filter| filter.keeps(**row));
                    let kept: Vec<Row> = rows.iter().filter(is_kept).copied().collect();
                    if !kept.is_empty() {
                        self.notify(notices, notable.fate(), &kept);
                    }
                }
                _ => self.notify(notices, notable.fate(), &rows),
            }
            if notable == Notable::Heading {
                notices.doubts.extend(rows.iter().find_map(|&row| self.step_in_words(row)));
            }
        }
        Ok(steps)
    }

    /// Takes out of `rows` those that are struck through, and those that are hidden if the user wants that. A hidden
    /// monster is in no doubt, since only a step that calls it by name uses it.
    pub fn leave_out_the_unseen(
        self,
        rows: &mut Vec<u32>,
        hidden_rows: Option<HiddenRows>,
        role: TableRole,
        notices: &mut TableNotices,
    ) {
        let grid = &self.sheet.grid;
        if grid.struck.is_empty() && grid.hidden_rows.is_empty() {
            return;
        }
        let mut leave_out = |is_unseen: &dyn Fn(Row) -> bool, fate| {
            let unseen = rows.extract_if(.., |index| is_unseen(grid.row(*index as usize)));
            self.notify(notices, fate, &unseen.map(|index| grid.row(index as usize)).collect::<Vec<_>>());
        };
        leave_out(&|row| self.columns.are_struck(row), "left out, as struck through");
        leave_out(&|row| row.is_hidden() && hidden_rows == Some(HiddenRows::Skip), "left out, as hidden");

        let hidden = rows.iter().map(|&index| grid.row(index as usize)).find(|row| row.is_hidden());
        if let Some(row) = hidden.filter(|_| hidden_rows.is_none() && role != TableRole::Monsters) {
            let help = Message::from("pass ")
                + Setting::HiddenRows
                + " use or "
                + Setting::HiddenRows
                + " skip, or write hidden_rows = \"use\" or \"skip\" in the scenario";
            let help = help.or_in_a_form(Message::from("set ") + Setting::HiddenRows + " to use or skip");
            notices.doubt(self.sheet.error_at(
                row,
                Error::invalid("this row is hidden or filtered out, and may or may not be a step").with_advice(help),
            ));
        }
    }

    /// Every name that a cell of `after` or `after_any` may mean.
    fn awaited_names(self) -> FxHashSet<&'a str> {
        let mut names = FxHashSet::default();
        for row in self.sheet.grid.rows_from(self.first_row) {
            for cell in [Key::After, Key::AfterAny].into_iter().filter_map(|key| self.columns.cell(row, key)) {
                names.insert(cell.text);
                names.extend(words::listed_names(cell.text));
            }
        }
        names
    }

    /// Whether the used columns of `row` hold nothing but a name.
    fn has_no_values(self, row: Row) -> bool {
        self.columns.cells(row).all(|(reader, cell)| reader.key == Key::Name || words::is_blank(cell.text))
    }

    /// Whether `row` has no name, and only what a sheet fills its spare rows with: unticked boxes, and zeros.
    fn is_spare(self, row: Row) -> bool {
        let mut cells = self.columns.cells(row).peekable();
        cells.peek().is_some()
            && cells.all(|(reader, cell)| {
                let is_box = matches!(reader.key.kind(), Kind::Flag | Kind::FlagOrShare);
                let may_fill = is_box || (reader.is_numeric() && self.columns.has(Key::Name));
                may_fill && words::is_zero_or_no(cell.text)
            })
    }

    /// Whether `row` only gives the monster above more room, say for a list of drops: all that is used of it is
    /// merged from above, and it has no number of its own as a wave or the like.
    fn continues_row_above(self, row: Row) -> bool {
        const SEQUENCES: &str = "wave stage floor room round step encounter order no id 웨이브 스테이지 층 순서 번호";
        let has_own_cell = |column: &Column| row.get(column.index).is_some_and(|cell| !row.is_merged_from_above(cell));
        let sequences = self.columns.all.iter().filter(|column| words::is_among(&column.title.stem, SEQUENCES));
        let used = self.columns.readers().map(|reader| &reader.column);
        let filtered = self.filters.iter().map(|filter| &filter.column);
        !used.chain(sequences).chain(filtered).any(has_own_cell)
    }

    /// Whether `row` is the header again, as on each page of a long list.
    fn repeats_header(self, row: Row) -> bool {
        let header = self.sheet.grid.row(self.header.index);
        let is_title =
            |cell: Cell| header.get(cell.column).is_some_and(|title| title.text.eq_ignore_ascii_case(cell.text));
        row.cell_count() == header.cell_count() && row.cells().all(is_title)
    }

    fn refuse_second_header(self, row: Row) -> Result<()> {
        let has_digits = self.columns.numeric_cells(row).any(|(_, cell)| words::has_digit(cell.text));
        if has_digits || header::count_recognized(row, self.choices) < CLEAR_TITLES {
            return Ok(());
        }
        let first_header = self.sheet.grid.row(self.header.index).number();
        let error = Error::invalid(format!("this is a second header, unlike the one in row {first_header}"))
            .with_help("keep one table to a sheet");
        Err(self.sheet.error_at(row, error))
    }

    /// In a text file, a separator inside an unquoted value shifts every cell after it. Extra fields that are
    /// empty are harmless, unless there are signs that the row's last cell was empty before it was shifted.
    fn refuse_extra_fields(self, index: usize) -> Result<()> {
        let grid = &self.sheet.grid;
        let Some(&fields) = grid.field_counts.get(index) else { return Ok(()) };
        let header_fields = grid.field_counts[self.header.index];
        if fields <= header_fields {
            return Ok(());
        }
        let row = grid.row(index);
        let fills_extra_field = row.cells().any(|cell| u32::from(cell.column) >= header_fields);
        let seems_shifted = grid.separator == Some(b',') && self.is_wider_than_others(index) && has_split_number(row);
        if !fills_extra_field && !seems_shifted {
            return Ok(());
        }
        let error = Error::invalid(format!("this row has {fields} fields, and the header has {header_fields}"))
            .with_help("a value that holds the separator goes in quotes, with no space before them: \"1,500\"");
        Err(self.sheet.error_at(row, error))
    }

    /// Whether the row at `index` has more fields than the first row or than one next to it.
    fn is_wider_than_others(self, index: usize) -> bool {
        let field_counts = &self.sheet.grid.field_counts;
        let others = [self.first_row, index - 1, index + 1].into_iter().filter(|&other| other >= self.first_row);
        others.filter_map(|other| field_counts.get(other)).any(|&fields| fields < field_counts[index])
    }

    /// Whether `row`, which has the sums of those above, is likelier a total than one of so many `steps`.
    fn may_be_a_total(self, row: Row, steps: usize) -> bool {
        /// In `10, 20, 30` the third is the sum of two by chance.
        const FEW_STEPS: usize = 3;
        let grid = &self.sheet.grid;
        let is_last = row.number() == grid.row(grid.row_count() - 1).number();
        (is_last && steps > FEW_STEPS) || self.sheet.may_be_garbled(self.columns.label_of(row))
    }

    /// The doubt about a `row` that seems to have only a name, since its one figure is a word such as `half`.
    fn step_in_words(self, row: Row) -> Option<Error> {
        let mut unsuited = self.columns.unused().filter(|column| column.is_unsuited);
        let (key, cell) = unsuited.find_map(|column| {
            let key = column.title.key().filter(|&key| matches!(key.kind(), Kind::Hp { .. }) || key == Key::Attack)?;
            Some((key.name(), row.get(column.index).filter(|cell| !words::is_blank(cell.text))?))
        })?;
        let error = Error::invalid(format!("{} is no amount for `{key}`, and its row has no other", quoted(cell.text)));
        let help = "write a number or a share such as 50%; if the row is only a heading, empty the cell";
        Some(error.with_help(help).located(Some(self.sheet.cell_location(row, Some(cell)))))
    }

    fn unclear_total(self, row: Row) -> Error {
        let label = quoted(self.columns.label_of(row));
        let error = Error::invalid(format!("{label} could be a total or a step: it does not add up"))
            .with_help("correct a total or delete it; give a step another name");
        self.sheet.error_at(row, error)
    }

    /// Says what became of `rows`, if there are any.
    fn notify(self, notices: &mut TableNotices, fate: &str, rows: &[Row]) {
        let Some(&first) = rows.first() else { return };
        let mentions = rows.iter().map(|&row| format!("{} ({})", row.number(), quoted(self.columns.label_of(row))));
        notices.add(format!("rows {fate}: {}", listed(mentions)), self.sheet.row_location(first));
    }
}

/// Whether two cells side by side would be one number with a comma between them.
fn has_split_number(row: Row) -> bool {
    let mut pairs = row.cells().zip(row.cells().skip(1));
    pairs.any(|(left, right)| right.column == left.column + 1 && is_number(&format!("{},{}", left.text, right.text)))
}
