//! Convolution with a uniform roll in linear time, by additions alone.
//!
//! Each output is the sum of a window of inputs, times one weight. A running sum would give that, but
//! its subtraction turns small probabilities into noise. So the input is cut into blocks as long as
//! the window. Every window is then a suffix of one block and a prefix of the next:
//!
//! ```text
//! input, in blocks of 3      a   b     c      |  d       e       f
//! prefix of the own block    a   a+b   a+b+c  |  d       d+e     d+e+f
//! suffix of the one before                    |  b+c     c
//! the window: both added     a   a+b   a+b+c  |  b+c+d   c+d+e   d+e+f
//! ```
//!
//! With a stride, a window holds every `stride`-th input. The inputs then fall into `stride`
//! interleaved *classes*, each of which has a running sum of its own.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

use super::{CACHE_LINE_BYTES, CACHE_LINE_FLOATS};

/// The lanes of an `f64x8`, which fills one cache line.
const LANES: usize = CACHE_LINE_FLOATS;

/// From this stride on, the widest vectors pay for what is left over at the end of each.
const LONG_STRIDE: usize = 64;

/// The shifts 0, `stride`, `2 × stride` and so on: `count` of them, each of the same weight.
#[derive(Clone, Copy)]
pub struct Window {
    pub count: usize,
    pub stride: usize,
    pub weight: f64,
}

/// `out[i + k × stride] += weight × input[i]` for each `k` below `count`.
///
/// `out` has `input.len() + (count − 1) × stride` entries. `sums` is scratch space.
pub fn add(level: Level, out: &mut [f64], input: &[f64], window: Window, sums: &mut Vec<f64>) {
    let Window { count, stride, weight } = window;
    let block_len = count * stride;
    sums.resize(stride, 0.0);
    for (index, block) in input.chunks(block_len).enumerate() {
        // `block[i]` reaches the outputs from `i` to `i + block_len − stride`: those of its own block
        // through the prefix sums, and those of the next through the suffix sums. The first `stride`
        // inputs do not reach the next block.
        let out = &mut out[index * block_len..];
        let (own_out, next_out) = out.split_at_mut(block_len.min(out.len()));
        let reaching_next = block.get(stride..).unwrap_or_default();
        let (own_out, past_input) = own_out.split_at_mut(block.len());
        let next_out = &mut next_out[..reaching_next.len()];

        sums.fill(0.0);
        match stride {
            1 => dispatch!(level, simd => add_suffixes_with::<_, 1>(simd, next_out, reaching_next, weight, sums)),
            2 => dispatch!(level, simd => add_suffixes_with::<_, 2>(simd, next_out, reaching_next, weight, sums)),
            LONG_STRIDE.. => dispatch!(level, _simd => add_suffixes(next_out, reaching_next, weight, sums)),
            _ => add_suffixes(next_out, reaching_next, weight, sums),
        }
        sums.fill(0.0);
        match stride {
            1 => dispatch!(level, simd => add_prefixes_with::<_, 1>(simd, own_out, block, weight, sums)),
            2 => dispatch!(level, simd => add_prefixes_with::<_, 2>(simd, own_out, block, weight, sums)),
            LONG_STRIDE.. => dispatch!(level, _simd => add_prefixes(own_out, block, weight, sums)),
            _ => add_prefixes(own_out, block, weight, sums),
        }
        add_final_prefixes(past_input, weight, sums);
    }
}

/// Goes on where the input ends within a block: there the prefix sums stay as they are. The strides
/// 1 and 2 have loops of their own, which the compiler can vectorise.
#[inline(always)]
fn add_final_prefixes(out: &mut [f64], weight: f64, sums: &[f64]) {
    match *sums {
        [sum] => {
            for out in out {
                *out += weight * sum;
            }
        }
        [even, odd] => {
            let (pairs, unpaired) = out.as_chunks_mut::<2>();
            for pair in pairs {
                *pair = [pair[0] + weight * even, pair[1] + weight * odd];
            }
            for out in unpaired {
                *out += weight * even;
            }
        }
        _ => {
            for row in out.chunks_mut(sums.len()) {
                row.iter_mut().zip(sums).for_each(|(out, sum)| *out += weight * sum);
            }
        }
    }
}

/// Adds to each `out[i]` the sum of the inputs of its class up to `input[i]`, times `weight`.
///
/// `sums` holds the sum so far of each class, before and after; that of the next input comes first.
#[inline(always)]
fn add_prefixes(out: &mut [f64], input: &[f64], weight: f64, sums: &mut [f64]) {
    let stride = sums.len();
    for (out, row) in out.chunks_mut(stride).zip(input.chunks(stride)) {
        for ((out, value), sum) in out.iter_mut().zip(row).zip(&mut *sums) {
            *sum += value;
            *out += weight * *sum;
        }
    }
    sums.rotate_left(input.len() % stride);
}

/// [`add_prefixes`] from the end to the start. In `sums`, the class of the next input comes last.
#[inline(always)]
fn add_suffixes(out: &mut [f64], input: &[f64], weight: f64, sums: &mut [f64]) {
    let stride = sums.len();
    for (out, row) in out.rchunks_mut(stride).zip(input.rchunks(stride)) {
        for ((out, value), sum) in out.iter_mut().zip(row).zip(&mut sums[stride - row.len()..]) {
            *sum += value;
            *out += weight * *sum;
        }
    }
    sums.rotate_right(input.len() % stride);
}

/// The indices of `out` that fill whole cache lines. Only those are written as vectors.
#[inline(always)]
fn whole_cache_lines(out: &[f64]) -> Range<usize> {
    let start = out.as_ptr().align_offset(CACHE_LINE_BYTES).min(out.len());
    start..start + (out.len() - start) / LANES * LANES
}

/// In each lane, the sum of the inputs of its class among the nearest one, two and four inputs.
#[derive(Clone, Copy)]
struct ShortSums<S: Simd> {
    ones: f64x8<S>,
    twos: f64x8<S>,
    fours: f64x8<S>,
}

impl<S: Simd> ShortSums<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zero = f64x8::splat(simd, 0.0);
        Self { ones: zero, twos: zero, fours: zero }
    }
}

/// [`add_prefixes`] for a stride of 1 or 2, eight inputs at a time.
///
/// Adding to a vector itself moved by one lane, then by two and then by four gives each lane the sum
/// of the eight inputs up to it. Adding the running sums of eight inputs earlier makes that the prefix
/// sum. With a stride of 2 the move by one is left out, so that the classes stay apart.
///
/// `a.slide::<N>(b)` is the eight lanes from `N` on of `a` followed by `b`.
#[inline(always)]
fn add_prefixes_with<S: Simd, const STRIDE: usize>(
    simd: S,
    out: &mut [f64],
    input: &[f64],
    weight: f64,
    sums: &mut [f64],
) {
    let Range { start, end } = whole_cache_lines(out);
    let sums = &mut sums[..STRIDE];
    add_prefixes(&mut out[..start], &input[..start], weight, sums);

    let mut before = ShortSums::zero(simd);
    let mut running = f64x8::from_fn(simd, |lane| sums[lane % STRIDE]);
    for (out, row) in out[start..end].chunks_exact_mut(LANES).zip(input[start..end].chunks_exact(LANES)) {
        let ones = f64x8::from_slice(simd, row);
        let twos = if STRIDE == 1 { ones + before.ones.slide::<7>(ones) } else { ones };
        let fours = twos + before.twos.slide::<6>(twos);
        running += fours + before.fours.slide::<4>(fours);
        before = ShortSums { ones, twos, fours };
        running.mul_add(weight, f64x8::from_slice(simd, out)).store_slice(out);
    }
    sums.copy_from_slice(&running.to_array()[LANES - STRIDE..]);

    add_prefixes(&mut out[end..], &input[end..], weight, sums);
}

/// [`add_suffixes`] for a stride of 1 or 2: the mirror image of [`add_prefixes_with`].
#[inline(always)]
fn add_suffixes_with<S: Simd, const STRIDE: usize>(
    simd: S,
    out: &mut [f64],
    input: &[f64],
    weight: f64,
    sums: &mut [f64],
) {
    let Range { start, end } = whole_cache_lines(out);
    let sums = &mut sums[..STRIDE];
    add_suffixes(&mut out[end..], &input[end..], weight, sums);

    let mut after = ShortSums::zero(simd);
    let mut running = f64x8::from_fn(simd, |lane| sums[lane % STRIDE]);
    for (out, row) in out[start..end].chunks_exact_mut(LANES).zip(input[start..end].chunks_exact(LANES)).rev() {
        let ones = f64x8::from_slice(simd, row);
        let twos = if STRIDE == 1 { ones + ones.slide::<1>(after.ones) } else { ones };
        let fours = twos + twos.slide::<2>(after.twos);
        running += fours + fours.slide::<4>(after.fours);
        after = ShortSums { ones, twos, fours };
        running.mul_add(weight, f64x8::from_slice(simd, out)).store_slice(out);
    }
    sums.copy_from_slice(&running.to_array()[..STRIDE]);

    add_suffixes(&mut out[..start], &input[..start], weight, sums);
}
