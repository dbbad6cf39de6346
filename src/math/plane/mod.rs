//! Probability spread over pairs of whole numbers: how it is stored, read, parted and joined.
//!
//! [`shift`] adds a roll to one number of each pair.

mod shift;
#[cfg(test)]
mod tests;

pub use shift::Shifts;

use super::mass::Mass;
use super::vector::{WORK_PER_STORE, rows, sums};
use super::workspace::Workspace;
use crate::control::WorkMeter;
use crate::diagnostic::Result;

/// The work of setting up a new plane, whatever its size.
const WORK_PER_PLANE: u64 = 40 * WorkMeter::SCALAR;
/// The work of matching a row or a column with those of another plane.
const WORK_PER_MATCH: u64 = WorkMeter::SCALAR / 2;
/// The work of moving one float from a row to a column.
const WORK_PER_TRANSPOSED: u64 = 4 * WORK_PER_STORE;

/// Counts the making of a table of `len` floats, with this work for each. A large one comes as fresh pages, and is in no
/// cache.
fn charge_for_table(len: usize, work_per_float: u64, workspace: &mut Workspace) -> Result<()> {
    const FLOATS_IN_A_MEGABYTE: usize = 1 << 17;
    const WAIT_PER_FRESH_FLOAT: u64 = 8 * WORK_PER_STORE;
    if len > FLOATS_IN_A_MEGABYTE {
        workspace.meter.wait_for_memory(WAIT_PER_FRESH_FLOAT * len as u64);
    }
    workspace.meter.charge(WORK_PER_PLANE + work_per_float * len as u64)
}

/// One of the two numbers of a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    #[default]
    First,
    Second,
}

/// Probability spread over pairs of whole numbers, such as the HP of a hero and of a monster.
///
/// It is a table with a row for each value of one number and a column for each value of the other. Only values
/// that occur have one, so a few far-apart values take as little room as a few close ones:
///
/// ```text
///            second:  0     40    80
/// first:  7           0.25  0.0   0.125
/// first:  500         0.0   0.5   0.125
/// ```
///
/// Every operation on one number works on whole rows, which suits vector instructions. An operation on the
/// other number first transposes the table. As with a [`Mass`], nothing is ever subtracted.
#[derive(Clone, Debug, Default)]
pub struct Plane {
    /// The number that the rows stand for.
    row_axis: Axis,
    /// The value of each row, ascending.
    rows: Vec<i64>,
    /// The value of each column, ascending.
    columns: Vec<i64>,
    /// Row after row, from the index `start` on.
    weights: Vec<f64>,
    start: usize,
}

impl Plane {
    /// `mass` as the first number, with 0 as the second.
    pub fn of_mass(mass: &Mass) -> Self {
        let (rows, weights) = mass.points().unzip();
        Self { row_axis: Axis::First, rows, columns: vec![0], weights, start: 0 }
    }

    /// The first number, whatever the second is.
    pub fn into_mass(mut self, workspace: &mut Workspace) -> Result<Mass> {
        self.turn(Axis::First, workspace)?;
        // Fast path: outside a fight there is one column, and mostly no gap.
        let weights = &self.weights[self.start..][..self.rows.len() * self.columns.len()];
        if let ([first, .., last], [_]) = (&self.rows[..], &self.columns[..])
            && (last - first) as u64 + 1 == weights.len() as u64
        {
            charge_for_table(weights.len(), 2 * WORK_PER_TRANSPOSED, workspace)?;
            return Ok(Mass::dense(*first, weights.to_vec()));
        }
        let totals = self.each_row().map(|(value, row)| (value, sums::sum(workspace.level, row)));
        Ok(Mass::from_points(totals))
    }

    /// A plane whose weights are all 0.
    fn zeros(row_axis: Axis, rows: Vec<i64>, columns: Vec<i64>, workspace: &mut Workspace) -> Result<Self> {
        workspace.meter.admit(rows.len() as u128 * columns.len() as u128)?;
        let len = rows.len() * columns.len();
        charge_for_table(len, 2 * WORK_PER_STORE, workspace)?;
        Ok(Self { row_axis, rows, columns, weights: vec![0.0; len], start: 0 })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The memory held, in states. A state is the memory of one weight.
    pub fn states(&self) -> usize {
        self.weights.len() + self.rows.len() + self.columns.len()
    }

    /// The values of one number that have a row or a column, ascending.
    pub fn values(&self, axis: Axis) -> &[i64] {
        if axis == self.row_axis { &self.rows } else { &self.columns }
    }

    fn table(&self) -> &[f64] {
        &self.weights[self.start..]
    }

    fn row(&self, index: usize) -> &[f64] {
        &self.table()[index * self.columns.len()..][..self.columns.len()]
    }

    fn each_row(&self) -> impl DoubleEndedIterator<Item = (i64, &[f64])> {
        self.rows.iter().enumerate().map(|(index, &value)| (value, self.row(index)))
    }

    /// The first number, the second and the weight of each pair whose weight is above 0.
    pub fn points(&self) -> impl Iterator<Item = (i64, i64, f64)> {
        let all = self.each_row().flat_map(move |(row_value, row)| {
            self.columns.iter().zip(row).map(move |(&column_value, &weight)| match self.row_axis {
                Axis::First => (row_value, column_value, weight),
                Axis::Second => (column_value, row_value, weight),
            })
        });
        all.filter(|&(_, _, weight)| weight > 0.0)
    }

    /// Whether any weight is above 0.
    pub fn has_weight(&self) -> bool {
        self.table().iter().any(|&weight| weight > 0.0)
    }

    /// Whether any pair in which the number `axis` is `value` has a weight above 0.
    pub fn has_weight_at(&self, axis: Axis, value: i64) -> bool {
        self.points().any(|(first, second, _)| value == if axis == Axis::First { first } else { second })
    }

    pub fn total(&self, workspace: &Workspace) -> f64 {
        sums::sum(workspace.level, self.table())
    }

    /// Transposes the table if its rows do not stand for `axis`.
    fn turn(&mut self, axis: Axis, workspace: &mut Workspace) -> Result<()> {
        if self.row_axis == axis {
            return Ok(());
        }
        if self.rows.len() > 1 && self.columns.len() > 1 {
            charge_for_table(self.table().len(), WORK_PER_TRANSPOSED, workspace)?;
            self.weights = rows::transposed(self.table(), self.columns.len());
            self.start = 0;
        }
        self.row_axis = axis;
        std::mem::swap(&mut self.rows, &mut self.columns);
        Ok(())
    }

    /// A copy with every weight multiplied by `factor`.
    pub fn scaled(&self, factor: f64, workspace: &mut Workspace) -> Result<Self> {
        charge_for_table(self.table().len(), WORK_PER_STORE, workspace)?;
        let weights = self.table().iter().map(|weight| weight * factor).collect();
        Ok(Self { row_axis: self.row_axis, rows: self.rows.clone(), columns: self.columns.clone(), weights, start: 0 })
    }

    /// Takes out the pairs for which `is_taken` holds, and gives their weight.
    pub fn remove_where(&mut self, mut is_taken: impl FnMut(i64, i64) -> bool) -> f64 {
        let mut removed = 0.0;
        let mut weights = self.weights[self.start..].iter_mut();
        for &row_value in &self.rows {
            for (&column_value, weight) in self.columns.iter().zip(&mut weights) {
                let (first, second) = match self.row_axis {
                    Axis::First => (row_value, column_value),
                    Axis::Second => (column_value, row_value),
                };
                if *weight > 0.0 && is_taken(first, second) {
                    removed += std::mem::take(weight);
                }
            }
        }
        removed
    }

    /// Takes out the lowest `count` values of `axis`, as a plane of their own.
    pub fn split_off_lowest(&mut self, axis: Axis, count: usize, workspace: &mut Workspace) -> Result<Self> {
        if count == self.values(axis).len() {
            return Ok(std::mem::take(self));
        }
        self.turn(axis, workspace)?;
        let weights = self.table()[..count * self.columns.len()].to_vec();
        charge_for_table(weights.len(), WORK_PER_STORE, workspace)?;
        self.start += weights.len();
        let rows = self.rows.drain(..count).collect();
        Ok(Self { row_axis: axis, rows, columns: self.columns.clone(), weights, start: 0 })
    }

    /// Drops the rows at each end that together weigh less than `cut`, and gives the weight dropped.
    pub fn trim(&mut self, cut: f64, workspace: &Workspace) -> f64 {
        let (low_rows, low_weight) = light_rows(self.each_row(), cut, workspace);
        self.rows.drain(..low_rows);
        self.start += low_rows * self.columns.len();

        let (high_rows, high_weight) = light_rows(self.each_row().rev(), cut, workspace);
        self.rows.truncate(self.rows.len() - high_rows);
        self.weights.truncate(self.start + self.rows.len() * self.columns.len());
        low_weight + high_weight
    }

    /// Adds `other`.
    pub fn merge(&mut self, mut other: Self, workspace: &mut Workspace) -> Result<()> {
        if other.table().len() > self.table().len() {
            std::mem::swap(self, &mut other);
        }
        if other.is_empty() {
            return Ok(());
        }
        other.turn(self.row_axis, workspace)?;
        workspace.meter.charge(WORK_PER_MATCH * (self.rows.len() + self.columns.len()) as u64)?;
        let rows = union(&self.rows, &other.rows);
        let columns = union(&self.columns, &other.columns);
        if rows.len() > self.rows.len() || columns.len() > self.columns.len() {
            let smaller = std::mem::replace(self, Self::zeros(self.row_axis, rows, columns, workspace)?);
            self.add_within(&smaller, workspace)?;
        }
        self.add_within(&other, workspace)
    }

    /// Adds `other`, which lies the same way and has no row or column that this lacks.
    fn add_within(&mut self, other: &Self, workspace: &mut Workspace) -> Result<()> {
        workspace.meter.charge(WORK_PER_PLANE + 2 * WORK_PER_STORE * other.table().len() as u64)?;
        let column_indices = indices_in(&self.columns, &other.columns);
        let first_column = column_indices[0];
        let is_unbroken = column_indices[column_indices.len() - 1] - first_column + 1 == column_indices.len();
        let width = self.columns.len();
        for (row_index, (_, added)) in indices_in(&self.rows, &other.rows).into_iter().zip(other.each_row()) {
            let row = &mut self.weights[self.start + row_index * width..][..width];
            if is_unbroken {
                sums::add_scaled(workspace.level, &mut row[first_column..], added, 1.0);
            } else {
                for (&column, weight) in column_indices.iter().zip(added) {
                    row[column] += weight;
                }
            }
        }
        Ok(())
    }
}

/// How many of the first `rows` together weigh less than `cut`, and their weight.
fn light_rows<'a>(rows: impl Iterator<Item = (i64, &'a [f64])>, cut: f64, workspace: &Workspace) -> (usize, f64) {
    let mut count = 0;
    let mut weight = 0.0;
    for (_, row) in rows {
        let with_row = weight + sums::sum(workspace.level, row);
        if with_row >= cut {
            break;
        }
        count += 1;
        weight = with_row;
    }
    (count, weight)
}

/// The values of two ascending lists, ascending and each once. The first is not empty.
fn union(first: &[i64], second: &[i64]) -> Vec<i64> {
    let (low, high) = (first[0], first[first.len() - 1]);
    // Most lists have no gaps.
    if (high - low + 1) as usize == first.len() {
        let (below, above) =
            (second.partition_point(|&other| other < low), second.partition_point(|&other| other <= high));
        return [&second[..below], first, &second[above..]].concat();
    }
    let mut all = Vec::with_capacity(first.len() + second.len());
    let mut others = second.iter().copied().peekable();
    for &value in first {
        while let Some(other) = others.next_if(|&other| other <= value) {
            if other < value {
                all.push(other);
            }
        }
        all.push(value);
    }
    all.extend(others);
    all
}

/// The index in `all` of each of `some`. Both ascend.
fn indices_in(all: &[i64], some: &[i64]) -> Vec<usize> {
    let mut index = 0;
    let index_of = |&value: &i64| {
        while all[index] < value {
            index += 1;
        }
        index
    };
    some.iter().map(index_of).collect()
}
