//! Convolution with a few points and short uniform runs, such as a miss, `108..132` and its critical blow.
//!
//! The sums of eight neighbouring inputs are worked out once, at three additions each. A run of 25 is then three of
//! those and one input, where [`dense_convolution`](super::dense_convolution) takes 25 terms, and
//! [`uniform_convolution`](super::uniform_convolution) spends its time on starting and ending blocks.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

use super::rows::{WeightedRow, combine_row};
use super::{CACHE_LINE_BYTES, CACHE_LINE_FLOATS};

/// The lanes of an `f64x8`, and so the inputs in one sum.
const LANES: usize = CACHE_LINE_FLOATS;
/// So many outputs are worked out at a time, so that their sums stay in the first two levels of cache.
const TILE: usize = 2048;
/// The greatest stride of a run.
pub const MAX_STRIDE: usize = 2;

/// A roll as terms over three rows: the inputs, their sums of eight, and their sums of eight with a stride of 2.
#[derive(Debug)]
pub struct ShortRuns {
    /// The inputs that a tile reads before its own.
    lead: usize,
    terms: Vec<WeightedRow>,
    has_stride: [bool; MAX_STRIDE],
}

impl ShortRuns {
    /// For shifts from 0 to `greatest_shift`.
    pub fn new(greatest_shift: usize) -> Self {
        Self { lead: greatest_shift.next_multiple_of(LANES), terms: Vec::new(), has_stride: [false; MAX_STRIDE] }
    }

    fn row_len(&self) -> usize {
        self.lead + TILE
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    fn push_term(&mut self, row: usize, shift: usize, weight: f64) {
        self.terms.push(WeightedRow { start: row * self.row_len() + self.lead - shift, weight });
    }

    pub fn push_point(&mut self, shift: usize, weight: f64) {
        self.push_term(0, shift, weight);
    }

    pub fn push_run(&mut self, first: usize, stride: usize, count: usize, weight: f64) {
        self.has_stride[stride - 1] = true;
        let in_sums = count / LANES * LANES;
        for index in (0..in_sums).step_by(LANES) {
            self.push_term(stride, first + index * stride, weight);
        }
        for index in in_sums..count {
            self.push_point(first + index * stride, weight);
        }
    }

    /// Overwrites `out`, which is longer than `input` by the greatest shift. `scratch` may hold anything.
    pub fn convolve(&self, level: Level, out: &mut [f64], input: &[f64], scratch: &mut Vec<f64>) {
        let row_len = self.row_len();
        scratch.resize(scratch.len().max((1 + MAX_STRIDE) * row_len + LANES), 0.0);
        let aligned = scratch.as_ptr().align_offset(CACHE_LINE_BYTES).min(LANES);
        let rows = &mut scratch[aligned..];
        dispatch!(level, simd => {
            for (index, tile) in out.chunks_mut(TILE).enumerate() {
                let (inputs, sums) = rows.split_at_mut(row_len);
                let inputs = &mut inputs[..self.lead + tile.len().next_multiple_of(LANES)];
                copy_padded(inputs, input, index * TILE, self.lead);
                if self.has_stride[0] {
                    sums_of_eight::<_, 1>(simd, sums, inputs);
                }
                if self.has_stride[1] {
                    sums_of_eight::<_, 2>(simd, &mut sums[row_len..], inputs);
                }
                combine_row(simd, tile, rows, &self.terms);
            }
        });
    }
}

/// Fills `row` with `input` from the index `start − lead` on, and with zeros where there is none.
#[inline(always)]
fn copy_padded(row: &mut [f64], input: &[f64], start: usize, lead: usize) {
    let (zeros, row) = row.split_at_mut(lead.saturating_sub(start));
    zeros.fill(0.0);
    let input = input.get(start.saturating_sub(lead)..).unwrap_or_default();
    let (copied, zeros) = row.split_at_mut(input.len().min(row.len()));
    copied.copy_from_slice(&input[..copied.len()]);
    zeros.fill(0.0);
}

/// `out[i]` becomes the sum of `input[i − k × STRIDE]` for each `k` below 8.
///
/// `a.slide::<N>(b)` is the eight lanes from `N` on of `a` followed by `b`.
#[inline(always)]
fn sums_of_eight<S: Simd, const STRIDE: usize>(simd: S, out: &mut [f64], input: &[f64]) {
    // The sums over one, two, four and eight lanes, in the vector before.
    let mut before = [f64x8::splat(simd, 0.0); 4];
    for (out, row) in out.chunks_exact_mut(LANES).zip(input.chunks_exact(LANES)) {
        let ones = f64x8::from_slice(simd, row);
        let twos = if STRIDE == 1 { ones + before[0].slide::<7>(ones) } else { ones };
        let fours = twos + before[1].slide::<6>(twos);
        let eights = fours + before[2].slide::<4>(fours);
        let sums = if STRIDE == 1 { eights } else { eights + before[3] };
        sums.store_slice(out);
        before = [ones, twos, fours, eights];
    }
}
