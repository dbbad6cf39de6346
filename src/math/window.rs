//! Convolution with a uniform roll in linear time, by additions alone.
//!
//! The input is cut into blocks as long as the window. Every window is then the tail of one block
//! and the head of the next, so a suffix sum and a prefix sum give it. A running sum would be
//! simpler, but its subtraction turns small probabilities into noise.

use fearless_simd::{Simd, dispatch, f64x8, prelude::*};

use super::Workspace;

/// `out[i + k × stride] += weight × x[i]` for each `k` below `count`.
/// `out` has `x.len() + (count − 1) × stride` entries.
pub fn add_windows(ws: &mut Workspace, out: &mut [f64], x: &[f64], count: usize, stride: usize, weight: f64) {
    let block = count * stride;
    let scratch = &mut ws.scratch;
    for (index, values) in x.chunks(block).enumerate() {
        let out = &mut out[index * block..];
        // `values[i]` reaches the outputs from `i` to `i + block − stride`: those in its own block
        // through the prefix sums, and those in the next through the suffix sums.
        let (own, next) = out.split_at_mut(block.min(out.len()));
        let later = values.get(stride..).unwrap_or_default();
        let (head, past_input) = own.split_at_mut(values.len());
        let next = &mut next[..later.len()];
        match stride {
            1 => dispatch!(ws.level, simd => scans::<_, 1>(simd, head, values, next, later, weight)),
            2 => dispatch!(ws.level, simd => scans::<_, 2>(simd, head, values, next, later, weight)),
            _ => {
                add_prefixes(head, values, stride, weight, totals(scratch, &[], stride));
                add_suffixes(next, later, stride, weight, totals(scratch, &[], stride));
            }
        }
        if !past_input.is_empty() {
            let totals = totals(scratch, values, stride).iter().cycle().skip(values.len() % stride);
            past_input.iter_mut().zip(totals).for_each(|(out, total)| *out += weight * total);
        }
    }
}

/// The sum of each residue class of `values`.
fn totals<'a>(scratch: &'a mut Vec<f64>, values: &[f64], stride: usize) -> &'a mut [f64] {
    scratch.clear();
    scratch.resize(stride, 0.0);
    for row in values.chunks(stride) {
        scratch.iter_mut().zip(row).for_each(|(total, value)| *total += value);
    }
    scratch
}

/// `totals[0]` is the sum so far of the class of the first value, and so on.
#[inline(always)]
fn add_prefixes(out: &mut [f64], values: &[f64], stride: usize, weight: f64, totals: &mut [f64]) {
    for (out, row) in out.chunks_mut(stride).zip(values.chunks(stride)) {
        for ((out, value), total) in out.iter_mut().zip(row).zip(&mut *totals) {
            *total += value;
            *out += weight * *total;
        }
    }
}

/// The last of `totals` is the sum so far of the class of the last value, and so on.
#[inline(always)]
fn add_suffixes(out: &mut [f64], values: &[f64], stride: usize, weight: f64, totals: &mut [f64]) {
    for (out, row) in out.rchunks_mut(stride).zip(values.rchunks(stride)) {
        for ((out, value), total) in out.iter_mut().zip(row).zip(&mut totals[stride - row.len()..]) {
            *total += value;
            *out += weight * *total;
        }
    }
}

/// Both scans, eight values at a time. Doubling gives each lane the sum of the eight values up to
/// it, and adding the previous vector of sums makes that a running total.
#[inline(always)]
fn scans<S: Simd, const STRIDE: usize>(
    simd: S,
    head: &mut [f64],
    values: &[f64],
    next: &mut [f64],
    later: &[f64],
    weight: f64,
) {
    let zero = f64x8::splat(simd, 0.0);

    let ((outs, out_rest), (rows, rest)) = (head.as_chunks_mut::<8>(), values.as_chunks::<8>());
    let (mut before, mut total) = ([zero; 3], zero);
    for (out, row) in outs.iter_mut().zip(rows) {
        let ones = f64x8::from_slice(simd, row);
        let twos = if STRIDE == 1 { ones + before[0].slide::<7>(ones) } else { ones };
        let fours = twos + before[1].slide::<6>(twos);
        total += fours + before[2].slide::<4>(fours);
        before = [ones, twos, fours];
        total.mul_add(weight, f64x8::from_slice(simd, out)).store_slice(out);
    }
    add_prefixes(out_rest, rest, STRIDE, weight, &mut total.to_array()[8 - STRIDE..]);

    let ((out_rest, outs), (rest, rows)) = (next.as_rchunks_mut::<8>(), later.as_rchunks::<8>());
    let (mut after, mut total) = ([zero; 3], zero);
    for (out, row) in outs.iter_mut().zip(rows).rev() {
        let ones = f64x8::from_slice(simd, row);
        let twos = if STRIDE == 1 { ones + ones.slide::<1>(after[0]) } else { ones };
        let fours = twos + twos.slide::<2>(after[1]);
        total += fours + fours.slide::<4>(after[2]);
        after = [ones, twos, fours];
        total.mul_add(weight, f64x8::from_slice(simd, out)).store_slice(out);
    }
    add_suffixes(out_rest, rest, STRIDE, weight, &mut total.to_array()[..STRIDE]);
}
