//! Loops over the rows of a table of floats, which lie one after another in a slice.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

/// The lanes of an `f64x8`.
const LANES: usize = 8;
/// A table is transposed in squares of this many floats a side, so that reads and writes stay in the cache.
const TILE: usize = 8;

/// One part of a sum of rows.
#[derive(Clone, Copy, Debug)]
pub struct WeightedRow {
    /// The index of the row's first float.
    pub start: usize,
    pub weight: f64,
}

/// Makes each row of `out` a sum of rows of `input`. `terms_of` is given the index of a row of `out`, in
/// ascending order, and lists its terms.
pub fn combine(
    level: Level,
    out: &mut [f64],
    input: &[f64],
    width: usize,
    mut terms_of: impl FnMut(usize, &mut Vec<WeightedRow>),
) {
    let mut terms = Vec::new();
    dispatch!(level, simd => {
        for (index, row) in out.chunks_exact_mut(width).enumerate() {
            terms.clear();
            terms_of(index, &mut terms);
            combine_row(simd, row, input, &terms);
        }
    });
}

#[inline(always)]
pub(super) fn combine_row<S: Simd>(simd: S, row: &mut [f64], input: &[f64], terms: &[WeightedRow]) {
    match row.len() / LANES {
        0 => {
            for (column, out) in row.iter_mut().enumerate() {
                *out = terms.iter().map(|term| term.weight * input[term.start + column]).sum();
            }
        }
        1 => combine_in_blocks::<S, 1>(simd, row, input, terms),
        2 | 3 => combine_in_blocks::<S, 2>(simd, row, input, terms),
        // Where an `f64x8` takes several registers, eight of them leave none for the terms.
        32.. if S::f64s::LEN == LANES => combine_in_blocks::<S, 8>(simd, row, input, terms),
        _ => combine_in_blocks::<S, 4>(simd, row, input, terms),
    }
}

/// Works out `VECTORS` vectors of the row at a time, which stay in registers until every term is added.
/// The last block ends with the row, and so may overlap the one before.
#[inline(always)]
fn combine_in_blocks<S: Simd, const VECTORS: usize>(simd: S, row: &mut [f64], input: &[f64], terms: &[WeightedRow]) {
    let block_len = VECTORS * LANES;
    for block in 0..row.len().div_ceil(block_len) {
        let column = (block * block_len).min(row.len() - block_len);
        let mut sums = [f64x8::splat(simd, 0.0); VECTORS];
        for term in terms {
            let floats = &input[term.start + column..][..block_len];
            let weight = f64x8::splat(simd, term.weight);
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum = f64x8::from_slice(simd, &floats[index * LANES..][..LANES]).mul_add(weight, *sum);
            }
        }
        for (index, sum) in sums.into_iter().enumerate() {
            sum.store_slice(&mut row[column + index * LANES..][..LANES]);
        }
    }
}

/// The table whose rows are the columns of `input`, which has rows of `width` floats.
pub fn transposed(input: &[f64], width: usize) -> Vec<f64> {
    let height = input.len() / width;
    let mut out = vec![0.0; input.len()];
    let whole_bands = input.chunks_exact(TILE * width);
    let rest = whole_bands.remainder();
    for (band_index, band) in whole_bands.enumerate() {
        let rows: [&[f64]; TILE] = std::array::from_fn(|row| &band[row * width..][..width]);
        for (column, out_row) in (0..width).zip(out.chunks_exact_mut(height)) {
            out_row[band_index * TILE..][..TILE].copy_from_slice(&rows.map(|row| row[column]));
        }
    }
    for (row_index, row) in (height / TILE * TILE..).zip(rest.chunks_exact(width)) {
        for (out_row, &weight) in out.chunks_exact_mut(height).zip(row) {
            out_row[row_index] = weight;
        }
    }
    out
}
