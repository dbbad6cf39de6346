//! A run for every value of a hero key or var, or for every pair of values of two.

mod axis;
mod cell;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

pub use axis::SweepAxis;
pub use cell::{Grade, SweepCell};

use super::result::{Detail, Sample};
use super::run::RunQuery;
use crate::control::{Control, Progress};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::model::{Parameter, Scenario};
use crate::rules::program::Measure;
use crate::{limits, parallel};

/// A grid of runs.
#[derive(Clone, Debug)]
pub struct SweepResult {
    pub axes: Vec<SweepAxis>,
    /// The last axis varies fastest.
    pub cells: Vec<SweepCell>,
}

impl SweepResult {
    /// The cells that are done, each with its number.
    pub fn done(&self) -> impl Iterator<Item = (usize, &SweepCell)> + Clone {
        self.cells.iter().enumerate().filter(|(_, cell)| cell.is_done)
    }

    /// Those of the runs that are sampled.
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.cells.iter().filter_map(|cell| cell.run().sample)
    }
}

/// Each axis, with the index on it of the cell numbered `cell`.
pub fn position(axes: &[SweepAxis], cell: usize) -> impl Iterator<Item = (&SweepAxis, usize)> {
    axes.iter().enumerate().map(move |(number, axis)| {
        let cells_per_value: usize = axes[number + 1..].iter().map(|later| later.len).product();
        (axis, cell / cells_per_value % axis.len)
    })
}

/// Runs the grid. Of several errors, it gives that of the first cell, however the threads take turns. When stopped,
/// it gives the cells that are done.
pub fn sweep(
    scenario: &Scenario,
    axes: Vec<SweepAxis>,
    measure: Option<Measure>,
    control: &Control,
) -> Result<SweepResult> {
    let total = count_runs(&axes)?;
    control.method()?;
    // A range that ends outside what its key takes is refused before any work is done.
    for axis in &axes {
        if axes.len() > 1 && matches!(axis.parameter, Parameter::Var(_)) {
            // Whether its value is valid may depend on that of the other var.
            continue;
        }
        let last = axis.len - 1;
        let at_the_end = scenario.with_parameter(&axis.parameter, axis.text(last));
        at_the_end.map_err(|error| error.context(format!("with {}", axis.assignment(last))))?;
    }

    // If the run in the middle is sampled, the exact method is not tried on each of the others.
    let shared = control.quiet().one_of(total);
    let middle = axes.iter().fold(0, |cell, axis| cell * axis.len + axis.len / 2);
    let in_the_middle = run_cell(scenario, &axes, measure, middle, &shared).ok();
    let quiet =
        &if in_the_middle.is_some_and(|cell| cell.run().sample.is_some()) { shared.sampling_at_once() } else { shared };
    let started = AtomicU64::new(0);
    let failure = FirstFailure::new();
    let mut cells = vec![SweepCell::default(); total];
    parallel::for_each_mut(&mut cells, |index, cell| {
        if failure.is_before(index) {
            return;
        }
        control.report(Progress::Sweep { done: started.fetch_add(1, Ordering::Relaxed), total: total as u64 });
        match in_the_middle
            .filter(|_| index == middle)
            .map_or_else(|| run_cell(scenario, &axes, measure, index, quiet), Ok)
        {
            Ok(result) => *cell = result,
            Err(error) if error.kind() == ErrorKind::Stopped => {}
            Err(error) => failure.offer(index, error),
        }
    });
    let Some((index, error)) = failure.take() else { return Ok(SweepResult { axes, cells }) };
    let values: Vec<_> = position(&axes, index).map(|(axis, index)| axis.assignment(index)).collect();
    Err(error.context(format!("with {}", values.join(", "))))
}

fn count_runs(axes: &[SweepAxis]) -> Result<usize> {
    let total = axes.iter().fold(1, |total: usize, axis| total.saturating_mul(axis.len));
    if total > limits::SWEEP_RUNS { Err(axis::too_many_runs()) } else { Ok(total) }
}

fn run_cell(
    scenario: &Scenario,
    axes: &[SweepAxis],
    measure: Option<Measure>,
    cell: usize,
    control: &Control,
) -> Result<SweepCell> {
    control.check()?;
    let values = position(axes, cell).map(|(axis, index)| (&axis.parameter, axis.text(index)));
    let scenario = scenario.with_parameters(values)?;
    Ok(SweepCell::of(&RunQuery { measure, ..RunQuery::listed(&scenario, Detail::default()) }.answer(control)?))
}

/// The error of the lowest cell that has failed so far.
struct FirstFailure {
    /// Every cell reads this, so it takes no lock.
    cell: AtomicUsize,
    error: Mutex<Option<Error>>,
}

impl FirstFailure {
    fn new() -> Self {
        Self { cell: AtomicUsize::new(usize::MAX), error: Mutex::new(None) }
    }

    fn is_before(&self, cell: usize) -> bool {
        self.cell.load(Ordering::Relaxed) < cell
    }

    fn offer(&self, cell: usize, error: Error) {
        let mut first = self.error.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.is_before(cell) {
            self.cell.store(cell, Ordering::Relaxed);
            *first = Some(error);
        }
    }

    fn take(self) -> Option<(usize, Error)> {
        let error = self.error.into_inner().unwrap_or_else(PoisonError::into_inner)?;
        Some((self.cell.into_inner(), error))
    }
}
