//! Direct convolution, in `len × taps` multiply-adds at close to the processor's peak.
//!
//! A block of outputs stays in registers. Taps that lie a whole vector apart read the same input
//! vectors, so they are taken together and each unaligned load serves up to four multiply-adds.

use fearless_simd::{Simd, dispatch, prelude::*};

use super::Workspace;

/// Vectors of output in a block.
const ROWS: usize = 8;
/// Floats in the widest block.
const MARGIN: usize = ROWS * 8;

/// `out[i + t] += x[i] × taps[t]`. `out` has `x.len() + taps.len() − 1` entries, or fewer to
/// leave out the lowest outputs.
pub fn add_convolved(ws: &mut Workspace, out: &mut [f64], x: &[f64], taps: &[f64]) {
    let padded = &mut ws.scratch;
    padded.clear();
    padded.resize(MARGIN, 0.0);
    padded.extend_from_slice(x);
    padded.resize(x.len() + 2 * MARGIN, 0.0);
    dispatch!(ws.level, simd => convolve(simd, out, padded, taps));
}

#[inline(always)]
fn convolve<S: Simd>(simd: S, out: &mut [f64], padded: &[f64], taps: &[f64]) {
    let lanes = S::f64s::LEN;
    let width = ROWS * lanes;
    let len = padded.len() - 2 * MARGIN;
    let mut start = len + taps.len() - 1 - out.len();
    for block in out.chunks_mut(width) {
        // Only these taps reach from the input into this block.
        let (first, end) = ((start + 1).saturating_sub(len), taps.len().min(start + width));
        let mut sums = [S::f64s::splat(simd, 0.0); ROWS];
        for residue in first..end.min(first + lanes) {
            let (mut tap, mut left) = (residue, (end - residue).div_ceil(lanes));
            while left >= 4 {
                add_taps::<S, 4>(simd, &mut sums, padded, MARGIN + start - tap, &taps[tap..]);
                (tap, left) = (tap + 4 * lanes, left - 4);
            }
            match left {
                3 => add_taps::<S, 3>(simd, &mut sums, padded, MARGIN + start - tap, &taps[tap..]),
                2 => add_taps::<S, 2>(simd, &mut sums, padded, MARGIN + start - tap, &taps[tap..]),
                1 => add_taps::<S, 1>(simd, &mut sums, padded, MARGIN + start - tap, &taps[tap..]),
                _ => {}
            }
        }
        if block.len() == width {
            for (row, sum) in sums.into_iter().enumerate() {
                let out = &mut block[row * lanes..][..lanes];
                (S::f64s::from_slice(simd, out) + sum).store_slice(out);
            }
        } else {
            let mut spilled = [0.0; MARGIN];
            for (row, sum) in sums.into_iter().enumerate() {
                sum.store_slice(&mut spilled[row * lanes..][..lanes]);
            }
            block.iter_mut().zip(spilled).for_each(|(out, sum)| *out += sum);
        }
        start += width;
    }
}

/// Adds `N` taps that lie a vector apart; the first reads the input from `at` on.
#[inline(always)]
fn add_taps<S: Simd, const N: usize>(simd: S, sums: &mut [S::f64s; ROWS], padded: &[f64], at: usize, taps: &[f64]) {
    let lanes = S::f64s::LEN;
    let input = &padded[at - (N - 1) * lanes..][..(ROWS + N - 1) * lanes];
    let taps = &taps[..(N - 1) * lanes + 1];
    for k in 0..N {
        let weight = S::f64s::splat(simd, taps[k * lanes]);
        for (row, sum) in sums.iter_mut().enumerate() {
            let values = S::f64s::from_slice(simd, &input[(row + N - 1 - k) * lanes..][..lanes]);
            *sum = values.mul_add(weight, *sum);
        }
    }
}
