//! Vectorised sums and scaled additions over slices.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

/// Below this length, choosing an instruction set costs more than it saves.
const SHORT: usize = 8;

/// `out[i] += scale × x[i]`.
pub fn add_scaled(level: Level, out: &mut [f64], x: &[f64], scale: f64) {
    #[inline(always)]
    fn plain(out: &mut [f64], x: &[f64], scale: f64) {
        out.iter_mut().zip(x).for_each(|(out, x)| *out += scale * x);
    }
    if x.len() < SHORT { plain(out, x, scale) } else { dispatch!(level, _simd => plain(out, x, scale)) }
}

pub fn sum(level: Level, x: &[f64]) -> f64 {
    if x.len() < SHORT { x.iter().sum() } else { dispatch!(level, simd => sum_with(simd, x)) }
}

#[inline(always)]
fn sum_with<S: Simd>(simd: S, x: &[f64]) -> f64 {
    let mut totals = [f64x8::splat(simd, 0.0); 2];
    let (blocks, rest) = x.as_chunks::<16>();
    for block in blocks {
        totals[0] += f64x8::from_slice(simd, &block[..8]);
        totals[1] += f64x8::from_slice(simd, &block[8..]);
    }
    (totals[0] + totals[1]).reduce_sum() + rest.iter().sum::<f64>()
}

/// The length of the blocks of [`block_sums`].
pub const BLOCK: usize = 64;

/// The sum of `x[i]`, and of `i × x[i]`. With `x[0]` at the value `lo`, it also shows `block` each
/// multiple of [`BLOCK`] and the sum from there to the next.
pub fn block_sums(level: Level, lo: i64, x: &[f64], block: impl FnMut(i64, f64)) -> (f64, f64) {
    dispatch!(level, simd => block_sums_with(simd, lo, x, block))
}

#[inline(always)]
fn block_sums_with<S: Simd>(simd: S, lo: i64, x: &[f64], mut block: impl FnMut(i64, f64)) -> (f64, f64) {
    let zero = f64x8::splat(simd, 0.0);
    let (mut total, mut weighted, mut weighted_rest, mut at) = (0.0, zero, 0.0, 0);
    while at < x.len() {
        let skipped = (lo + at as i64).rem_euclid(BLOCK as i64);
        let part = &x[at..x.len().min(at + BLOCK - skipped as usize)];
        let (rows, rest) = part.as_chunks::<8>();
        let (mut sums, mut by_index, mut index) = (zero, zero, f64x8::from_fn(simd, |lane| lane as f64) + at as f64);
        // Two calls, so that the one for a whole block is unrolled.
        match rows.first_chunk::<{ BLOCK / 8 }>() {
            Some(rows) => add_rows(simd, rows, [&mut sums, &mut by_index, &mut index]),
            None => add_rows(simd, rows, [&mut sums, &mut by_index, &mut index]),
        }
        weighted += by_index;
        let mut sum = sums.reduce_sum();
        for (index, value) in (at + 8 * rows.len()..).zip(rest) {
            (sum, weighted_rest) = (sum + value, weighted_rest + index as f64 * value);
        }
        block(lo + at as i64 - skipped, sum);
        (total, at) = (total + sum, at + part.len());
    }
    (total, weighted.reduce_sum() + weighted_rest)
}

#[inline(always)]
fn add_rows<S: Simd>(simd: S, rows: &[[f64; 8]], [sums, by_index, index]: [&mut f64x8<S>; 3]) {
    for row in rows {
        let values = f64x8::from_slice(simd, row);
        (*sums, *by_index, *index) = (*sums + values, values.mul_add(*index, *by_index), *index + 8.0);
    }
}
