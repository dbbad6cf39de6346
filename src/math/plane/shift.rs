//! Adding a roll to one number of a plane's pairs, or putting a roll in its place.

use super::{Axis, Plane};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::distribution::Distribution;
use crate::math::kernel::{Kernel, UNIFORM_WORK_PER_VALUE};
use crate::math::mass::Mass;
use crate::math::range_set::{Interval, RangeSet};
use crate::math::vector::rows::{self, WeightedRow};
use crate::math::vector::sums;
use crate::math::vector::uniform_convolution::{self, Window};
use crate::math::workspace::Workspace;

/// With more values than this, a roll is added line by line, where a [`Kernel`] has quicker ways for it.
const MAX_SHIFTS_BY_ROWS: usize = 64;
/// Narrower rows are not worth a running sum.
const FEWEST_COLUMNS_FOR_RUNS: usize = 8;
/// The work of finding one row of a sum of rows, and of each of its floats. They come from memory, not registers.
const WORK_PER_TERM: u64 = 40;
const WORK_PER_FLOAT: u64 = 2;

/// A roll, prepared to be added to a number of a [`Plane`].
#[derive(Debug)]
pub struct Shifts {
    /// Each value once with its weight, ascending. No weight is 0, even if it has underflowed.
    pub weighted: Vec<(i64, f64)>,
    pub values: RangeSet,
    /// Present if it is mostly uniform runs.
    runs: Option<Distribution>,
    /// Present if the values are many.
    kernel: Option<Kernel>,
}

impl Shifts {
    pub fn new(roll: &Distribution) -> Self {
        let mut weighted = roll.values();
        for (_, weight) in &mut weighted {
            *weight = weight.max(f64::MIN_POSITIVE);
        }
        let values = RangeSet::of_ascending(weighted.iter().map(|&(value, _)| value));
        let kernel = (weighted.len() > MAX_SHIFTS_BY_ROWS).then(|| Kernel::new(roll, 0.0));
        let runs = (!roll.runs().is_empty() && roll.points().len() <= roll.runs().len() + 1).then(|| roll.clone());
        Self { weighted, values, runs, kernel }
    }
}

impl Plane {
    /// Adds the roll to the number `axis`, and moves what falls outside `bounds` to the nearest end of them.
    pub fn shift(&mut self, axis: Axis, shifts: &Shifts, bounds: Interval, workspace: &mut Workspace) -> Result<()> {
        if let [(by, _)] = shifts.weighted[..] {
            let values = if axis == self.row_axis { &mut self.rows } else { &mut self.columns };
            values.iter_mut().for_each(|value| *value += by);
        } else {
            let before = RangeSet::of_ascending(self.values(axis).iter().copied());
            let pairs = before.intervals().len() as u128 * shifts.values.intervals().len() as u128;
            workspace.meter.admit(pairs)?;
            workspace.meter.charge(pairs as u64 * WorkMeter::SCALAR)?;
            let after = before.plus(&shifts.values);
            workspace.meter.admit(after.len() as u128)?;
            let is_unbroken = before.intervals().len() == 1 && after.intervals().len() == 1;
            let suits_runs = is_unbroken && self.table().len() >= FEWEST_COLUMNS_FOR_RUNS * before.len();
            *self = match (&shifts.runs, &shifts.kernel) {
                (Some(roll), _) if suits_runs => self.shifted_by_runs(axis, roll, &after, workspace)?,
                (_, Some(kernel)) => self.shifted_by_lines(axis, kernel, &after, workspace)?,
                (_, None) => self.shifted_by_rows(axis, shifts, &after, workspace)?,
            };
        }
        self.clamp(axis, bounds, workspace)
    }

    /// Where no row is missing, the table is one vector, in which a shift by 1 is a shift by a row's length.
    fn shifted_by_runs(
        &mut self,
        axis: Axis,
        roll: &Distribution,
        after: &RangeSet,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        self.turn(axis, workspace)?;
        let width = self.columns.len();
        let mut shifted = Self::zeros(axis, after.values().collect(), self.columns.clone(), workspace)?;
        workspace.meter.charge(UNIFORM_WORK_PER_VALUE * (roll.runs().len() * shifted.weights.len()) as u64)?;
        let offset = |shift: i64| (self.rows[0] + shift - shifted.rows[0]) as usize * width;
        for &(shift, weight) in roll.points() {
            let out = &mut shifted.weights[offset(shift)..];
            sums::add_scaled(workspace.level, out, self.table(), weight.max(f64::MIN_POSITIVE));
        }
        for run in roll.runs() {
            let window = Window { count: run.count, stride: run.stride as usize * width, weight: run.weight };
            let out = &mut shifted.weights[offset(run.first)..offset(run.last()) + self.table().len()];
            uniform_convolution::add(workspace.level, out, self.table(), window, &mut workspace.running_sums);
        }
        Ok(shifted)
    }

    /// Each row of the result is a sum of rows.
    fn shifted_by_rows(
        &mut self,
        axis: Axis,
        shifts: &Shifts,
        after: &RangeSet,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        self.turn(axis, workspace)?;
        let width = self.columns.len();
        let terms = (self.rows.len() * shifts.weighted.len()) as u64;
        workspace.meter.charge(terms * (WORK_PER_TERM + WORK_PER_FLOAT * width as u64))?;
        let mut shifted = Self::zeros(axis, after.values().collect(), self.columns.clone(), workspace)?;

        // For each shift, the first row that it has not moved yet.
        let mut next_rows = vec![0; shifts.weighted.len()];
        rows::combine(workspace.level, &mut shifted.weights, self.table(), width, |index, terms| {
            let value = shifted.rows[index];
            for (&(shift, weight), next_row) in shifts.weighted.iter().zip(&mut next_rows) {
                if self.rows.get(*next_row) == Some(&(value - shift)) {
                    terms.push(WeightedRow { start: *next_row * width, weight });
                    *next_row += 1;
                }
            }
        });
        Ok(shifted)
    }

    /// Each value of the other number has a [`Mass`] over `axis`, which is convolved alone.
    fn shifted_by_lines(
        &mut self,
        axis: Axis,
        kernel: &Kernel,
        after: &RangeSet,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let other_axis = if axis == Axis::First { Axis::Second } else { Axis::First };
        self.turn(other_axis, workspace)?;
        let mut shifted = Self::zeros(other_axis, self.rows.clone(), after.values().collect(), workspace)?;
        for ((_, row), out) in self.each_row().zip(shifted.weights.chunks_exact_mut(after.len())) {
            let line = Mass::from_points(self.columns.iter().copied().zip(row.iter().copied()));
            let convolved = line.convolve(kernel, workspace)?;
            let mut first_column = 0;
            for interval in after.intervals() {
                convolved.add_weights_to(interval.low, &mut out[first_column..][..interval.len()]);
                first_column += interval.len();
            }
            convolved.recycle(workspace);
        }
        Ok(shifted)
    }

    fn clamp(&mut self, axis: Axis, bounds: Interval, workspace: &mut Workspace) -> Result<()> {
        let values = self.values(axis);
        if values.first().is_none_or(|&lowest| bounds.contains(lowest) && bounds.contains(values[values.len() - 1])) {
            return Ok(());
        }
        self.turn(axis, workspace)?;
        let width = self.columns.len();

        let low_rows = self.rows.partition_point(|&value| value <= bounds.low);
        if let Some(last_low) = low_rows.checked_sub(1) {
            let (folded, kept) = self.weights[self.start..].split_at_mut(last_low * width);
            for row in folded.chunks_exact(width) {
                sums::add_scaled(workspace.level, kept, row, 1.0);
            }
            self.start += last_low * width;
            self.rows.drain(..last_low);
            self.rows[0] = bounds.low;
        }

        let first_high = self.rows.partition_point(|&value| value < bounds.high);
        if first_high < self.rows.len() {
            let end = self.start + (first_high + 1) * width;
            let (kept, folded) = self.weights.split_at_mut(end);
            for row in folded.chunks_exact(width) {
                sums::add_scaled(workspace.level, &mut kept[end - width..], row, 1.0);
            }
            self.weights.truncate(end);
            self.rows.truncate(first_high + 1);
            self.rows[first_high] = bounds.high;
        }
        Ok(())
    }

    /// Makes the number `axis` 0, so that a [`shift`](Self::shift) puts a roll in its place.
    pub fn clear(&mut self, axis: Axis, workspace: &mut Workspace) -> Result<()> {
        self.clamp(axis, Interval::new(0, 0), workspace)
    }
}
