//! Direct convolution, in `len × taps` multiply-adds at close to the processor's peak.
//!
//! A block of outputs stays in registers. Taps that lie a whole vector apart read the same input
//! vectors, so they are taken together and each unaligned load serves up to four multiply-adds.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, prelude::*};

/// Vectors of output in a block.
const ROWS: usize = 8;
/// The most floats that one band of taps reads.
const REACH: usize = (ROWS + 4) * 8;

/// Taps, and the index in the output at which the first of them puts `x[0]`.
pub type Taps<'a> = (usize, &'a [f64]);

/// The input as if zeros lay around it. Only its two ends are copied.
pub struct Padded<'a> {
    x: &'a [f64],
    /// `REACH` floats on each side of the start, and of the end.
    head: &'a [f64],
    tail: &'a [f64],
}

impl<'a> Padded<'a> {
    /// `ends` must serve nothing else, so that its outer quarters stay 0.
    pub fn new(x: &'a [f64], ends: &'a mut Vec<f64>) -> Self {
        ends.resize(4 * REACH, 0.0);
        let ((head, tail), len) = (ends.split_at_mut(2 * REACH), x.len().min(REACH));
        head[REACH..][..len].copy_from_slice(&x[..len]);
        head[REACH + len..].fill(0.0);
        tail[..REACH - len].fill(0.0);
        tail[REACH - len..REACH].copy_from_slice(&x[x.len() - len..]);
        Self { x, head, tail }
    }

    /// `len` floats, the first `at − REACH` into the input.
    #[inline(always)]
    fn read(&self, at: usize, len: usize) -> &[f64] {
        match at.checked_sub(REACH) {
            Some(start) if start + len <= self.x.len() => &self.x[start..][..len],
            Some(_) => &self.tail[at - self.x.len()..][..len],
            None => &self.head[at..][..len],
        }
    }
}

/// Adds `x[i] × taps[t]` to `out[offset + i + t]`, for each of `pieces`. With `fresh`, what `out`
/// held is ignored, which spares clearing it.
pub fn convolve(level: Level, out: &mut [f64], x: &Padded, pieces: &[Taps], fresh: bool) {
    dispatch!(level, simd => convolve_with(simd, out, x, pieces, fresh));
}

#[inline(always)]
fn convolve_with<S: Simd>(simd: S, out: &mut [f64], x: &Padded, pieces: &[Taps], fresh: bool) {
    let lanes = S::f64s::LEN;
    let width = ROWS * lanes;
    for (index, block) in out.chunks_mut(width).enumerate() {
        let mut sums = [S::f64s::splat(simd, 0.0); ROWS];
        for &(offset, taps) in pieces {
            // Only the taps from `first` to `end` reach from the input into this block.
            let past = ((index + 1) * width).saturating_sub(offset);
            let (first, end) = ((past + 1).saturating_sub(width + x.x.len()), taps.len().min(past));
            let mut tap = first;
            while tap < end {
                let band = &taps[tap..end.min(tap + 4 * lanes)];
                let len = width + band.len() - 1;
                add_band(simd, &mut sums, x.read(REACH + past - tap - len, len), band);
                tap += band.len();
            }
        }
        if block.len() == width {
            for (row, sum) in sums.into_iter().enumerate() {
                let out = &mut block[row * lanes..][..lanes];
                if fresh { sum } else { S::f64s::from_slice(simd, out) + sum }.store_slice(out);
            }
        } else {
            let mut spilled = [0.0; ROWS * 8];
            for (row, sum) in sums.into_iter().enumerate() {
                sum.store_slice(&mut spilled[row * lanes..][..lanes]);
            }
            block.iter_mut().zip(&spilled).for_each(|(out, &sum)| *out = if fresh { sum } else { *out + sum });
        }
    }
}

/// Adds up to four vectors' worth of taps. The first reads the end of `input`, and the last its start.
#[inline(always)]
fn add_band<S: Simd>(simd: S, sums: &mut [S::f64s; ROWS], input: &[f64], taps: &[f64]) {
    let lanes = S::f64s::LEN;
    // The first `longer` taps each have one more partner than the others.
    let longer = taps.len() % lanes;
    match taps.len() / lanes {
        0 => add_taps::<S, 1>(simd, sums, input, taps, 0..longer),
        1 => {
            add_taps::<S, 2>(simd, sums, input, taps, 0..longer);
            add_taps::<S, 1>(simd, sums, input, taps, longer..lanes);
        }
        2 => {
            add_taps::<S, 3>(simd, sums, input, taps, 0..longer);
            add_taps::<S, 2>(simd, sums, input, taps, longer..lanes);
        }
        3 => {
            add_taps::<S, 4>(simd, sums, input, taps, 0..longer);
            add_taps::<S, 3>(simd, sums, input, taps, longer..lanes);
        }
        _ => add_taps::<S, 4>(simd, sums, input, taps, 0..lanes),
    }
}

/// For each of `firsts`, adds that tap and the `N − 1` that follow it a vector apart.
#[inline(always)]
fn add_taps<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [S::f64s; ROWS],
    input: &[f64],
    taps: &[f64],
    firsts: Range<usize>,
) {
    let lanes = S::f64s::LEN;
    let inputs = input[..input.len() - firsts.start].windows((ROWS + N - 1) * lanes).rev();
    for (input, taps) in inputs.zip(taps[firsts.start..].windows((N - 1) * lanes + 1)).take(firsts.len()) {
        let mut weights = [S::f64s::splat(simd, 0.0); N];
        for (k, weight) in weights.iter_mut().enumerate() {
            *weight = S::f64s::splat(simd, taps[(N - 1 - k) * lanes]);
        }
        for (row, sum) in sums.iter_mut().enumerate() {
            for (k, &weight) in weights.iter().enumerate() {
                *sum = S::f64s::from_slice(simd, &input[(row + k) * lanes..][..lanes]).mul_add(weight, *sum);
            }
        }
    }
}
