//! Tells the rows that sum up other rows from those that are steps.
//!
//! A label is not enough, since a monster may be called `Total` or `Max`. So the numbers of such a row are
//! compared with those of the steps around it.

use super::columns::Columns;
use super::grid::{CellKind, Grid, Row};
use super::numbers::Expected;
use super::words;

/// A total may have been rounded to a whole number, and an average even cut off.
const SUM_TOLERANCE: f64 = 0.51;
const AVERAGE_TOLERANCE: f64 = 1.0;

/// A plain number in a column that could be summed.
#[derive(Clone, Copy)]
pub struct Figure {
    /// Among the used columns.
    column: usize,
    value: f64,
}

/// The figures of `row`.
pub fn figures_of(row: Row, columns: &Columns) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (column, reader) in columns.readers().enumerate() {
        if reader.expected() == Expected::Whole
            && let Some(cell) = row.get(reader.column.index)
            && let Some(number) = reader.plain_number(cell)
        {
            figures.push(Figure { column, value: number.to_f64() });
        }
    }
    figures
}

/// What a row turns out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowVerdict {
    Step,
    /// Its name has a word for a total in it, as `Average Joe` has, and its numbers are none.
    StepLabelledAsTotal,
    Total,
    /// It is labelled as a total, and does not add up.
    Unclear,
}

/// Goes down the rows of a table, and keeps the sums that a total would have to show.
pub struct TotalFinder<'a> {
    grid: &'a Grid,
    columns: &'a Columns,
    /// Of all steps so far, for a grand total.
    whole_table: ColumnSums,
    /// Of the steps since the last total or heading, for a subtotal.
    section: ColumnSums,
    /// Of the steps so far that are neither hidden nor struck through, for a total that leaves those out.
    shown: ColumnSums,
    step_count: usize,
    all_steps_have_names: bool,
    /// The row number of the last total.
    last_total: Option<u32>,
}

impl<'a> TotalFinder<'a> {
    pub fn new(grid: &'a Grid, columns: &'a Columns) -> Self {
        Self {
            grid,
            columns,
            whole_table: ColumnSums::new(columns),
            section: ColumnSums::new(columns),
            shown: ColumnSums::new(columns),
            step_count: 0,
            all_steps_have_names: true,
            last_total: None,
        }
    }

    pub fn start_section(&mut self) {
        self.section.clear();
    }

    /// Counts `row`, which has these `figures`, towards later totals.
    pub fn add_step(&mut self, row: Row, figures: &[Figure]) {
        self.whole_table.add(figures);
        self.section.add(figures);
        if !row.is_hidden() && !self.columns.are_struck(row) {
            self.shown.add(figures);
        }
        self.step_count += 1;
        self.all_steps_have_names &= self.columns.name_in(row).is_some();
    }

    /// Decides what the row at `index`, which has these `figures`, is.
    pub fn examine(&mut self, index: usize, figures: &[Figure]) -> RowVerdict {
        let row = self.grid.row(index);
        let label = self.columns.label_of(row);
        let is_labelled_total = words::is_total(label);
        let is_total_on_top = is_labelled_total && self.is_total_of_rows_below(index, figures);
        if is_total_on_top || self.is_statistic(row, label, figures) {
            self.last_total = Some(row.number());
            return RowVerdict::Total;
        }
        let verdict = if is_labelled_total {
            self.examine_labelled(row, figures)
        } else if words::hints_at_total(label) {
            self.examine_hinted(label, figures)
        } else if self.is_nameless_last(index) && self.agrees_with_rows_above(figures, ColumnSummary::has_sum) {
            RowVerdict::Total
        } else {
            RowVerdict::Step
        };
        if verdict == RowVerdict::Total {
            self.last_total = Some(row.number());
            self.start_section();
        }
        verdict
    }

    /// Whether `figures` are exactly the sums of all steps so far, which is hardly chance.
    pub fn are_exact_sums(&self, figures: &[Figure]) -> bool {
        self.are_exactly(figures, |column| column.sum)
    }

    /// Whether a row with these `figures` would be taken for a total of several steps, if it had such a label.
    pub fn would_add_up(&self, figures: &[Figure]) -> bool {
        // Rows that are all alike are each the average of the others.
        let varies = |figure: &Figure| self.whole_table.of(figure).smallest < self.whole_table.of(figure).largest;
        let agrees =
            if figures.iter().any(varies) { ColumnSummary::has_sum_or_average } else { ColumnSummary::has_sum };
        self.step_count > 1 && self.agrees_with_rows_above(figures, agrees)
    }

    /// Whether the row at `index` is the first of the table, and sums up all the others.
    fn is_total_of_rows_below(&self, index: usize, figures: &[Figure]) -> bool {
        if self.step_count > 0 || self.last_total.is_some() {
            return false;
        }
        let mut below = ColumnSums::new(self.columns);
        for row in self.grid.rows_from(index + 1) {
            below.add(&figures_of(row, self.columns));
        }
        figures.iter().any(|figure| figure.value > 0.0 && below.of(figure).count > 1)
            && figures.iter().all(|figure| below.of(figure).has_sum(figure.value))
    }

    /// Whether a row labelled `Max` or the like is that, and not a monster of that name.
    fn is_statistic(&self, row: Row, label: &str, figures: &[Figure]) -> bool {
        let is_extreme = || {
            self.are_exactly(figures, |column| column.largest) || self.are_exactly(figures, |column| column.smallest)
        };
        if words::is_statistic(label) {
            return self.last_total == Some(row.number() - 1) || is_extreme();
        }
        let Some((first_word, rest)) = label.split_once(' ') else { return false };
        words::is_statistic(first_word) && words::is_among(rest, "stats value values") && is_extreme()
    }

    /// Whether a row is the last one, and the only one without a name.
    fn is_nameless_last(&self, index: usize) -> bool {
        let is_last = index + 1 == self.grid.row_count();
        let others_have_names = self.step_count > 1 && self.all_steps_have_names;
        is_last && others_have_names && self.columns.name_in(self.grid.row(index)).is_none()
    }

    /// Decides about a row that is labelled like `Floor 1 total` or `Average stats`.
    fn examine_hinted(&self, label: &str, figures: &[Figure]) -> RowVerdict {
        let has_average = |column: &ColumnSummary, value| column.count > 1 && column.has_average(value);
        let is_average = figures.len() > 1 && self.agrees_with_rows_above(figures, has_average);
        if is_average || self.agrees_with_rows_above(figures, ColumnSummary::has_sum) {
            RowVerdict::Total
        } else if label.rsplit(' ').next().is_some_and(words::is_total) {
            RowVerdict::Unclear
        } else {
            RowVerdict::StepLabelledAsTotal
        }
    }

    /// Decides about a row that is labelled just `Total`, `Average` or the like.
    fn examine_labelled(&self, row: Row, figures: &[Figure]) -> RowVerdict {
        if self.agrees_with_rows_above(figures, ColumnSummary::has_sum_or_average) || self.has_only_formulas(row) {
            return RowVerdict::Total;
        }
        RowVerdict::Unclear
    }

    /// Whether each figure `agrees` with its column, in the whole table so far, in this section or in the rows that show.
    fn agrees_with_rows_above(&self, figures: &[Figure], agrees: impl Fn(&ColumnSummary, f64) -> bool) -> bool {
        let all_agree_with =
            |summary: &ColumnSums| figures.iter().all(|figure| agrees(summary.of(figure), figure.value));
        figures.iter().any(|figure| figure.value > 0.0)
            && [&self.whole_table, &self.section, &self.shown].into_iter().any(all_agree_with)
    }

    /// Whether `row` has formulas such as `=SUM(B2:B5)`, or more labels, where a step would have numbers.
    fn has_only_formulas(&self, row: Row) -> bool {
        self.columns.numeric_cells(row).all(|(_, cell)| {
            cell.kind == CellKind::UnsavedFormula || cell.text.starts_with('=') || words::is_total(cell.text)
        })
    }

    /// Whether several `figures` each equal the `statistic` of their column over several steps.
    fn are_exactly(&self, figures: &[Figure], statistic: impl Fn(&ColumnSummary) -> f64) -> bool {
        self.step_count > 1
            && figures.len() > 1
            && figures.iter().all(|figure| figure.value == statistic(self.whole_table.of(figure)))
    }
}

/// The figures of some rows, summed up for each used column.
struct ColumnSums(Vec<ColumnSummary>);

impl ColumnSums {
    fn new(columns: &Columns) -> Self {
        Self(vec![ColumnSummary::default(); columns.readers().count()])
    }

    fn clear(&mut self) {
        self.0.fill(ColumnSummary::default());
    }

    fn add(&mut self, figures: &[Figure]) {
        for figure in figures {
            self.0[figure.column].add(figure.value);
        }
    }

    /// That of the column of `figure`.
    fn of(&self, figure: &Figure) -> &ColumnSummary {
        &self.0[figure.column]
    }
}

#[derive(Clone, Copy, Default)]
struct ColumnSummary {
    count: usize,
    sum: f64,
    smallest: f64,
    /// At least 0.
    largest: f64,
}

impl ColumnSummary {
    fn add(&mut self, value: f64) {
        self.smallest = if self.count == 0 { value } else { self.smallest.min(value) };
        self.largest = self.largest.max(value);
        self.sum += value;
        self.count += 1;
    }

    fn has_sum(&self, value: f64) -> bool {
        (value - self.sum).abs() < SUM_TOLERANCE
    }

    fn has_sum_or_average(&self, value: f64) -> bool {
        self.has_sum(value) || self.has_average(value)
    }

    fn has_average(&self, value: f64) -> bool {
        self.count > 0 && (value - self.sum / self.count as f64).abs() < AVERAGE_TOLERANCE
    }
}
