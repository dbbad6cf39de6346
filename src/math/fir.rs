//! Direct convolution, in `len × taps` multiply-adds at close to the processor's peak.
//!
//! A block of outputs stays in registers. Taps that lie a whole vector apart read the same input
//! vectors, so they are taken together and each unaligned load serves up to four multiply-adds.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

/// Vectors of output in a block.
const ROWS: usize = 8;
/// The most floats that one group of taps reads.
const REACH: usize = (ROWS + 3) * 8;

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
            for residue in first..end.min(first + lanes) {
                let (mut tap, mut left) = (residue, (end - residue).div_ceil(lanes));
                while left >= 4 {
                    add_taps::<S, 4>(simd, &mut sums, x, past - tap, &taps[tap..]);
                    (tap, left) = (tap + 4 * lanes, left - 4);
                }
                match left {
                    3 => add_taps::<S, 3>(simd, &mut sums, x, past - tap, &taps[tap..]),
                    2 => add_taps::<S, 2>(simd, &mut sums, x, past - tap, &taps[tap..]),
                    1 => add_taps::<S, 1>(simd, &mut sums, x, past - tap, &taps[tap..]),
                    _ => {}
                }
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

/// Adds `N` taps that lie a vector apart; the first reads the input up to just before `past`.
#[inline(always)]
fn add_taps<S: Simd, const N: usize>(simd: S, sums: &mut [S::f64s; ROWS], x: &Padded, past: usize, taps: &[f64]) {
    let lanes = S::f64s::LEN;
    let len = (ROWS + N - 1) * lanes;
    let (input, taps) = (x.read(REACH + past - len, len), &taps[..(N - 1) * lanes + 1]);
    for k in 0..N {
        let weight = S::f64s::splat(simd, taps[k * lanes]);
        for (row, sum) in sums.iter_mut().enumerate() {
            let values = S::f64s::from_slice(simd, &input[(row + N - 1 - k) * lanes..][..lanes]);
            *sum = values.mul_add(weight, *sum);
        }
    }
}
