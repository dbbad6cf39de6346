//! The text of a sweep: a [`list`] for one key, and a shaded [`grid`] for two.

mod grades;
mod grid;
mod list;

use crate::answer::{Answer, Sweep};
use crate::diagnostic::{Diagnostic, Naming};
use crate::solve::sweep::{Grade, SweepAxis};
use crate::text::printable;

/// A longer list is folded, and a taller grid is thinned: a few screenfuls.
const MAX_ROWS: usize = 200;

impl Answer for Sweep {
    fn to_text(&self, naming: Naming) -> String {
        if !self.is_complete() {
            return list::unfinished(&self.result);
        }
        let cells = &self.result.cells;
        let measured = self.measured_amount.as_deref();
        let grades: &[Grade] = &cells.iter().map(|cell| Grade::of(&cell.run())).collect::<Vec<_>>();
        match &self.result.axes[..] {
            [down, across] => grid::SweepGrid::new(cells, grades, down, across, measured).text(naming),
            axes => list::text(cells, grades, &axes[0], measured, naming),
        }
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.notices
    }
}

/// That of the key or var, which may hold a hero's.
fn name(axis: &SweepAxis) -> String {
    printable(axis.parameter.name())
}
