//! Probability spread over whole numbers: how it is stored, read and changed in place.
//!
//! [`addition`] adds masses together, [`removal`] takes values off their ends, and
//! [`convolution`](super::convolution) adds a roll to their values.

mod addition;
mod removal;

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use super::value_range::{JOIN_GAP, STATES_PER_RANGE, ValueRange, states_of};
use super::vector::{WORK_PER_STORE, sums};
use super::workspace::Workspace;
use crate::control::WorkMeter;
use crate::diagnostic::Result;

/// The work of setting up a new mass, whatever its size.
const WORK_PER_MASS: u64 = 10 * WorkMeter::SCALAR;
/// With more weights, about 8 MB, all that is done to a mass waits for memory, and takes this for each.
const WEIGHTS_IN_CACHE: usize = 1 << 20;
const WORK_PER_WEIGHT_OUT_OF_CACHE: u64 = 2 * WorkMeter::SCALAR;

/// Probability spread over whole numbers, such as the HP that a hero may have.
///
/// The weights lie in *spans* of consecutive values: one long span after wide rolls, many short
/// ones for a few far-apart values. A hero who has 7, 9 or 500 HP is held as
///
/// ```text
/// from 7:    [0.25, 0.0, 0.25]
/// from 500:  [0.5]
/// ```
///
/// The total may be less than 1, as when the heroes who died have been removed.
///
/// Every operation only adds and multiplies non-negative numbers, so each weight keeps its
/// relative accuracy however small it is.
#[derive(Clone, Debug, Default)]
pub struct Mass {
    /// Ascending and disjoint, and none is empty.
    spans: SmallVec<[Span; 1]>,
    /// The weights of all spans. What lies outside the spans means nothing.
    weights: Vec<f64>,
}

/// Consecutive values of a mass.
#[derive(Clone, Copy, Debug)]
struct Span {
    /// The first value.
    start: i64,
    /// The index in [`Mass::weights`] of the first value's weight.
    offset: usize,
    len: usize,
}

impl Span {
    /// The value after the last.
    fn end(&self) -> i64 {
        self.start + self.len as i64
    }

    /// The index in [`Mass::weights`] of the weight of `value`.
    fn index_of(&self, value: i64) -> usize {
        self.offset + (value - self.start) as usize
    }

    /// This span's part of all the `weights` of its mass.
    #[inline]
    fn slice<'a>(&self, weights: &'a [f64]) -> &'a [f64] {
        &weights[self.offset..][..self.len]
    }
}

/// Remembers the span that was last written to, so that ascending writes need not search for theirs.
#[derive(Default)]
pub(super) struct Cursor {
    span: usize,
}

impl Mass {
    /// All of `weight` at one value.
    pub fn point(value: i64, weight: f64) -> Self {
        Self { spans: smallvec![Span { start: value, offset: 0, len: 1 }], weights: vec![weight] }
    }

    /// `points` are `(value, weight)`, and their values must not descend.
    pub fn from_points(points: impl IntoIterator<Item = (i64, f64)>) -> Self {
        let mut mass = Self::default();
        for (value, weight) in points {
            mass.push(value, weight);
        }
        mass
    }

    /// `weights` are those of the values from `start` up. There must be some.
    pub(super) fn dense(start: i64, weights: Vec<f64>) -> Self {
        Self { spans: smallvec![Span { start, offset: 0, len: weights.len() }], weights }
    }

    /// A mass with a span for each of `ranges`, and every weight 0.
    pub(super) fn zeros(ranges: &[ValueRange], workspace: &mut Workspace) -> Result<Self> {
        let mut mass = Self::unwritten(ranges, workspace)?;
        mass.weights.fill(0.0);
        Ok(mass)
    }

    /// A mass with a span for each of `ranges`. Its weights are whatever the memory last held, so the
    /// caller must write them all.
    pub(super) fn unwritten(ranges: &[ValueRange], workspace: &mut Workspace) -> Result<Self> {
        workspace.meter.admit(states_of(ranges))?;
        let len: usize = ranges.iter().map(|range| range.len()).sum();
        if len > WEIGHTS_IN_CACHE {
            workspace.meter.wait_for_memory(WORK_PER_WEIGHT_OUT_OF_CACHE * len as u64);
        }
        workspace.meter.charge(WORK_PER_STORE * len as u64 + WORK_PER_MASS)?;
        let buffer = workspace.buffer(len);
        let mut offset = buffer.start;
        let spans = ranges.iter().map(|range| {
            let span = Span { start: range.start, offset, len: range.len() };
            offset += span.len;
            span
        });
        Ok(Self { spans: spans.collect(), weights: buffer.floats })
    }

    /// Hands the memory back for a later result.
    pub fn recycle(self, workspace: &mut Workspace) {
        workspace.recycle(self.weights);
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The memory held, in states. A state is the memory of one weight.
    pub fn states(&self) -> usize {
        self.spans.iter().map(|span| span.len + STATES_PER_RANGE).sum()
    }

    pub(super) fn span_count(&self) -> usize {
        self.spans.len()
    }

    /// The least and the greatest value held, unless there is none.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.spans.first()?.start, self.spans.last()?.end() - 1))
    }

    /// The first value and the weights of each span, ascending.
    pub fn slices(&self) -> impl DoubleEndedIterator<Item = (i64, &[f64])> {
        self.spans.iter().map(|span| (span.start, span.slice(&self.weights)))
    }

    /// The first value and the weights, if there is exactly one span.
    pub(super) fn only_slice(&self) -> Option<(i64, &[f64])> {
        match &self.spans[..] {
            [span] => Some((span.start, span.slice(&self.weights))),
            _ => None,
        }
    }

    /// The values of each span, ascending.
    pub(super) fn ranges(&self) -> impl Iterator<Item = ValueRange> {
        self.spans.iter().map(|span| ValueRange { start: span.start, end: span.end() })
    }

    /// Each value whose weight is above 0, with that weight, ascending.
    pub fn points(&self) -> impl Iterator<Item = (i64, f64)> {
        let all = self.slices().flat_map(|(start, weights)| (start..).zip(weights.iter().copied()));
        all.filter(|&(_, weight)| weight > 0.0)
    }

    /// An order among masses that has no meaning, but in which they are equal only if they hold the same.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.ranges().cmp(other.ranges()).then_with(|| {
            let mut orders =
                self.slices().zip(other.slices()).filter_map(|((_, own), (_, others))| own.partial_cmp(others));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    /// The weight of `value`.
    pub fn get(&self, value: i64) -> f64 {
        match self.spans_from(value).first() {
            Some(span) if span.start <= value => self.weights[span.index_of(value)],
            _ => 0.0,
        }
    }

    /// The weight of all values together.
    pub fn total(&self, workspace: &Workspace) -> f64 {
        self.slices().map(|(_, weights)| sums::sum(workspace.level, weights)).sum()
    }

    /// Adds the weight of the value `start + i` to each `out[i]`.
    pub(super) fn add_weights_to(&self, start: i64, out: &mut [f64]) {
        let end = start + out.len() as i64;
        for span in self.spans_from(start).iter().take_while(|span| span.start < end) {
            let first_shared = span.start.max(start);
            let weights = &span.slice(&self.weights)[(first_shared - span.start) as usize..];
            for (out, weight) in out[(first_shared - start) as usize..].iter_mut().zip(weights) {
                *out += weight;
            }
        }
    }

    /// The spans that hold `value` or lie above it.
    #[inline]
    fn spans_from(&self, value: i64) -> &[Span] {
        &self.spans[self.spans.partition_point(|span| span.end() <= value)..]
    }

    /// Adds `weight` at `value`, which must not be below any value held.
    pub fn push(&mut self, value: i64, weight: f64) {
        match self.spans.last_mut() {
            Some(span) if value <= span.end() + JOIN_GAP => {
                let old_end = span.offset + span.len;
                let new_end = span.index_of(value) + 1;
                // The buffer never shrinks, so that it need not be cleared when it is reused.
                self.weights.resize(self.weights.len().max(new_end), 0.0);
                self.weights[old_end..new_end].fill(0.0);
                self.weights[new_end - 1] += weight;
                span.len = new_end - span.offset;
            }
            _ => {
                self.spans.push(Span { start: value, offset: self.weights.len(), len: 1 });
                self.weights.push(weight);
            }
        }
    }

    /// Adds `by` to every value.
    pub fn shift(&mut self, by: i64) {
        for span in &mut self.spans {
            span.start += by;
        }
    }

    /// Replaces each weight by `change(value, weight)`.
    pub fn reweigh(&mut self, mut change: impl FnMut(i64, f64) -> f64) {
        for span in &self.spans {
            for (value, weight) in (span.start..).zip(&mut self.weights[span.offset..][..span.len]) {
                *weight = change(value, *weight);
            }
        }
    }

    /// The weights of `len` values from `start` on. One span, at or after `cursor`, must hold them all.
    pub(super) fn weights_mut(&mut self, cursor: &mut Cursor, start: i64, len: usize) -> &mut [f64] {
        let lies_below = |span: &Span| span.end() <= start;
        if lies_below(&self.spans[cursor.span]) {
            // Mostly the next span is the one, which spares the search.
            if lies_below(&self.spans[cursor.span + 1]) {
                cursor.span += self.spans[cursor.span..].partition_point(lies_below);
            } else {
                cursor.span += 1;
            }
        }
        let first = self.spans[cursor.span].index_of(start);
        &mut self.weights[first..][..len]
    }
}
