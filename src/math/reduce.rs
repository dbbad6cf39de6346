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

/// The sum of `x[i]`, and of `i × x[i]`.
pub fn moments(level: Level, x: &[f64]) -> (f64, f64) {
    dispatch!(level, simd => moments_with(simd, x))
}

#[inline(always)]
fn moments_with<S: Simd>(simd: S, x: &[f64]) -> (f64, f64) {
    let zero = f64x8::splat(simd, 0.0);
    let (mut totals, mut weighted) = ([zero; 2], [zero; 2]);
    let mut index = [f64x8::from_fn(simd, |i| i as f64), f64x8::from_fn(simd, |i| (i + 8) as f64)];
    let (blocks, rest) = x.as_chunks::<16>();
    for block in blocks {
        for half in 0..2 {
            let values = f64x8::from_slice(simd, &block[8 * half..][..8]);
            totals[half] += values;
            weighted[half] = values.mul_add(index[half], weighted[half]);
            index[half] += 16.0;
        }
    }
    let start = ((totals[0] + totals[1]).reduce_sum(), (weighted[0] + weighted[1]).reduce_sum());
    (16 * blocks.len()..).zip(rest).fold(start, |(total, weighted), (i, x)| (total + x, weighted + i as f64 * x))
}
