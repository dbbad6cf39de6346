//! A sweep of two keys: a grid of shades, with a number beside each if there is room.

use super::grades::{BEST_TO_WORST, has_chance, meaning, measure, shade, stretches};
use super::{MAX_ROWS, name};
use crate::diagnostic::{Naming, Setting};
use crate::render::table::table;
use crate::render::words;
use crate::solve::sweep::{Grade, SweepAxis, SweepCell};

/// With more columns, the numbers would not fit in a terminal, so there are only shades.
const MAX_NUMBERED_COLUMNS: usize = 12;
/// A wider grid is thinned. This leaves room for every value from 0 to 100.
const MAX_COLUMNS: usize = 101;
/// Columns from one label to the next, over a grid without numbers.
const RULER_SPACING: usize = 10;

pub struct SweepGrid<'a> {
    cells: &'a [SweepCell],
    grades: &'a [Grade],
    down: &'a SweepAxis,
    across: &'a SweepAxis,
    /// The amount whose means are the numbers, if one is measured.
    measured: Option<&'a str>,
    has_chance: bool,
    is_numbered: bool,
    /// One row in so many is shown, and one column in so many.
    row_stride: usize,
    column_stride: usize,
    /// The grade that the sentences are about: certain survival, or with chance the best that is reached up to 90%.
    aim: Grade,
}

impl<'a> SweepGrid<'a> {
    pub fn new(
        cells: &'a [SweepCell],
        grades: &'a [Grade],
        down: &'a SweepAxis,
        across: &'a SweepAxis,
        measured: Option<&'a str>,
    ) -> Self {
        let has_chance = has_chance(grades);
        let best = grades.iter().copied().max().unwrap_or(Grade::Certain);
        Self {
            cells,
            grades,
            down,
            across,
            measured,
            has_chance,
            is_numbered: across.len <= MAX_NUMBERED_COLUMNS || measured.is_some(),
            row_stride: down.len.div_ceil(MAX_ROWS),
            column_stride: across.len.div_ceil(if measured.is_some() { MAX_NUMBERED_COLUMNS } else { MAX_COLUMNS }),
            aim: if has_chance { best.min(Grade::NineInTen) } else { Grade::Certain },
        }
    }

    pub fn text(&self, naming: Naming) -> String {
        let header = self.header();
        let rows = (0..self.down.len).step_by(self.row_stride).map(|row| self.row(row));
        let table = table(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows.collect());
        let reaching = self.grades.iter().filter(|&&grade| grade >= self.aim).count();
        let runs = words::count(self.grades.len(), "run");
        let mut text = format!("{} in {reaching} of {runs}.\n\n{table}\n{}\n", self.claim(), self.legend());
        if reaching > 0 {
            text += &self.how_to_read();
        }
        if self.row_stride > 1 || self.column_stride > 1 {
            let shown = format!("1 row in {} and 1 column in {}", self.row_stride, self.column_stride);
            text += &format!("Shown: {shown}. {} lists every run.\n", naming.of(Setting::Csv));
        }
        text
    }

    fn columns(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.across.len).step_by(self.column_stride)
    }

    fn header(&self) -> Vec<String> {
        let mut header = vec![format!("{} \\ {}", name(self.down), name(self.across))];
        if self.is_numbered {
            header.extend(self.columns().map(|column| self.across.text(column)));
        } else {
            header.extend([self.ruler(), String::new()]);
        }
        header
    }

    /// Values over a row of shades, each starting above its own.
    fn ruler(&self) -> String {
        let width = self.columns().len();
        let mut ruler = String::new();
        for (offset, column) in self.columns().enumerate().step_by(RULER_SPACING) {
            let label = self.across.text(column);
            let fits = ruler.len() < offset && offset + label.len() <= width;
            if offset == 0 || fits {
                ruler = format!("{ruler:offset$}{label}");
            }
        }
        format!("{ruler:width$}")
    }

    fn row(&self, row: usize) -> Vec<String> {
        let first_cell = row * self.across.len;
        let grades = &self.grades[first_cell..first_cell + self.across.len];
        let mut line = vec![self.down.text(row)];
        if self.is_numbered {
            line.extend(self.columns().map(|column| self.numbered_cell(first_cell + column)));
        } else {
            line.push(self.columns().map(|column| shade(grades[column])).collect());
            line.extend(stretches(self.across, grades, |grade| grade >= self.aim));
        }
        line
    }

    fn numbered_cell(&self, index: usize) -> String {
        let run = self.cells[index].run();
        let number = if self.measured.is_some() {
            measure(&self.cells[index])
        } else if self.has_chance && (run.survival > 0.0 || run.sample.is_some()) {
            words::survival(&run)
        } else {
            words::final_hp(&run)
        };
        format!("{number} {}", shade(self.grades[index]))
    }

    fn claim(&self) -> &'static str {
        match self.aim {
            Grade::Certain => "Survives",
            Grade::NineInTen => "Survives 90% of the time or more",
            Grade::Half => "Survives 50% of the time or more",
            Grade::UnderHalf | Grade::Dies | Grade::Stuck => "Can survive",
        }
    }

    fn legend(&self) -> String {
        let seen = BEST_TO_WORST.into_iter().filter(|grade| self.grades.contains(grade));
        seen.map(|grade| format!("{} {}", shade(grade), meaning(grade))).collect::<Vec<_>>().join("   ")
    }

    fn how_to_read(&self) -> String {
        if let Some(amount) = self.measured {
            format!("The numbers are means of {}.\n", words::label(amount))
        } else if !self.is_numbered {
            format!("On the right: each {} that {}.\n", name(self.across), self.claim().to_lowercase())
        } else if self.has_chance {
            "The numbers are chances of survival.\n".to_owned()
        } else {
            "The numbers are final HP.\n".to_owned()
        }
    }
}
