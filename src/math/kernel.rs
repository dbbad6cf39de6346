//! A roll cut into the pieces that convolve fastest.

use std::ops::Range;

use super::distribution::{Distribution, UniformRun};
use super::mass::Mass;
use super::tail::Tail;
use super::vector::short_runs::{self, ShortRuns};
use crate::control::WorkMeter;

/// Points this close together share one dense piece, with zeros between them.
const DENSE_GAP: i64 = 6;
/// Uniform runs with a longer stride are taken point by point, since a piece writes every value
/// between its ends.
const LONGEST_STRIDE: i64 = 128;
/// A uniform run that spans no more is quicker as a dense piece.
const LONGEST_DENSE_RUN: usize = 56;
/// [`ShortRuns`] are the quickest way up to so many values in a run, so many points, and such a span in all.
const LONGEST_SHORT_RUN: usize = 100;
const MOST_POINTS_BESIDE_SHORT_RUNS: usize = 8;
const WIDEST_SHORT_RUNS: i64 = 2000;
/// What a uniform piece costs for each value, in multiply-adds, however long the piece is.
pub(super) const UNIFORM_WORK_PER_VALUE: u64 = 16;

/// A roll, prepared to be added to the values of a [`Mass`] by [`Mass::convolve`].
///
/// The values of the roll are *shifts*: each moves a copy of the mass, scaled by the shift's weight.
/// They are grouped into pieces, each of which one vector loop can take. The roll
/// `pick(0, 2, 500..599)` has two:
///
/// ```text
/// dense    from 0:    [⅓, 0, ⅓]
/// uniform  from 500:  100 shifts of 1/300 each
/// ```
///
/// Make a kernel once, and use it for every blow with that roll.
#[derive(Debug, Default)]
pub struct Kernel {
    pieces: Vec<Piece>,
    /// The weights of all dense pieces.
    taps: Vec<f64>,
    /// All the pieces once more, if they suit that form.
    short_runs: Option<ShortRuns>,
    /// The weight that was left out at the two ends.
    pub trimmed: f64,
}

/// Shifts that lie close together.
#[derive(Debug)]
pub(super) struct Piece {
    /// The least shift.
    pub start: i64,
    /// How many whole numbers it spans, from the least shift to the greatest.
    pub len: usize,
    pub shape: Shape,
}

#[derive(Debug)]
pub(super) enum Shape {
    /// A weight, or *tap*, for each whole number; the first is at `offset` among the kernel's taps.
    Dense {
        offset: usize,
    },
    Uniform(UniformRun),
}

impl Piece {
    /// One more than the greatest shift.
    pub fn end(&self) -> i64 {
        self.start + self.len as i64
    }

    pub fn is_uniform(&self) -> bool {
        matches!(self.shape, Shape::Uniform(_))
    }
}

impl Kernel {
    /// The kernel of `roll`. Less than `cut` of weight is left out at each end of its points.
    pub fn new(roll: &Distribution, cut: f64) -> Self {
        let points = roll.points();
        let low_tail = Tail::lighter_than(cut, points.iter().map(|(_, weight)| weight));
        let points = &points[low_tail.len..];
        let high_tail = Tail::lighter_than(cut, points.iter().rev().map(|(_, weight)| weight));
        let points = &points[..points.len() - high_tail.len];

        let mut kernel = Self { trimmed: low_tail.weight + high_tail.weight, ..Self::default() };
        // Room for the points, and for as many zeros between them.
        kernel.taps.reserve(2 * points.len());
        for &(shift, weight) in points {
            kernel.push_point(shift, weight);
        }
        for &run in roll.runs() {
            kernel.push_run(run);
        }
        kernel.short_runs = kernel.as_short_runs(points, roll.runs());
        kernel
    }

    fn as_short_runs(&self, points: &[(i64, f64)], runs: &[UniformRun]) -> Option<ShortRuns> {
        let is_short = |run: &UniformRun| run.count <= LONGEST_SHORT_RUN && run.stride <= short_runs::MAX_STRIDE as i64;
        if runs.is_empty() || !runs.iter().all(is_short) || points.len() > MOST_POINTS_BESIDE_SHORT_RUNS {
            return None;
        }
        let shifts = self.shifts().filter(|shifts| shifts.end - shifts.start <= WIDEST_SHORT_RUNS)?;
        let mut short = ShortRuns::new((shifts.end - 1 - shifts.start) as usize);
        for &(shift, weight) in points {
            short.push_point((shift - shifts.start) as usize, weight);
        }
        for run in runs {
            short.push_run((run.first - shifts.start) as usize, run.stride as usize, run.count, run.weight);
        }
        Some(short)
    }

    pub(super) fn short_runs(&self) -> Option<&ShortRuns> {
        self.short_runs.as_ref()
    }

    /// From the least shift to one more than the greatest, unless there is none.
    pub(super) fn shifts(&self) -> Option<Range<i64>> {
        let start = self.pieces.iter().map(|piece| piece.start).min()?;
        Some(start..self.pieces.iter().map(Piece::end).max()?)
    }

    /// The kernel whose shifts are the values of `mass`.
    pub fn of_mass(mass: &Mass) -> Self {
        let mut kernel = Self::default();
        for (start, weights) in mass.slices() {
            kernel.push_dense(start, weights);
        }
        kernel
    }

    fn push_point(&mut self, shift: i64, weight: f64) {
        if let Some(piece) = self.pieces.last_mut()
            && let Shape::Dense { offset } = piece.shape
            && (0..=DENSE_GAP).contains(&(shift - piece.end()))
        {
            piece.len = (shift - piece.start) as usize + 1;
            self.taps.resize(offset + piece.len - 1, 0.0);
            self.taps.push(weight);
        } else {
            self.push_dense(shift, &[weight]);
        }
    }

    #[inline]
    fn push_dense(&mut self, start: i64, taps: &[f64]) {
        self.pieces.push(Piece { start, len: taps.len(), shape: Shape::Dense { offset: self.taps.len() } });
        self.taps.extend_from_slice(taps);
    }

    fn push_run(&mut self, run: UniformRun) {
        let len = usize::try_from(run.last() - run.first + 1).unwrap_or(usize::MAX);
        if run.stride > LONGEST_STRIDE || len <= LONGEST_DENSE_RUN {
            for (shift, weight) in run.points() {
                self.push_point(shift, weight);
            }
        } else {
            self.pieces.push(Piece { start: run.first, len, shape: Shape::Uniform(run) });
        }
    }

    /// The work of convolving a mass of `len` values that lie in `spans` spans.
    pub fn work(&self, len: usize, spans: usize) -> u64 {
        let uniform_pieces = self.pieces.iter().filter(|piece| piece.is_uniform()).count();
        let per_value = self.taps.len() as u64 + UNIFORM_WORK_PER_VALUE * uniform_pieces as u64;
        let per_span = self.pieces.len() as u64 * WorkMeter::SCALAR;
        let work = len as u128 * u128::from(per_value) + spans as u128 * u128::from(per_span);
        work.try_into().unwrap_or(u64::MAX)
    }

    /// The pieces, which mostly ascend but may overlap.
    pub(super) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The taps of all dense pieces.
    pub(super) fn taps(&self) -> &[f64] {
        &self.taps
    }

    /// The least shift and the taps of each dense piece.
    pub(super) fn dense_pieces(&self) -> impl Iterator<Item = (i64, &[f64])> {
        self.pieces.iter().filter_map(|piece| match piece.shape {
            Shape::Dense { offset } => Some((piece.start, &self.taps[offset..][..piece.len])),
            Shape::Uniform(_) => None,
        })
    }
}
