//! A distribution cut into the pieces that convolve fastest.

use super::dist::Flat;
use super::{Dist, Mass, Workspace, fir, reduce, window};
use crate::control::Meter;
use crate::error::Result;

/// Points this close together share one dense piece, with zeros between them.
const DENSE_GAP: i64 = 6;
/// Uniform rolls with a longer stride are taken point by point.
const LONGEST_STRIDE: i64 = 128;
/// Taps convolved between two polls of the meter; they also fit the first-level cache.
const TAPS_AT_ONCE: usize = 2048;

/// The shifts that a roll can cause, with their probabilities.
#[derive(Debug, Default)]
pub struct Kernel {
    pub(super) pieces: Vec<Piece>,
    weights: Vec<f64>,
    /// The probability that was left out at the two ends.
    pub trimmed: f64,
}

#[derive(Debug)]
pub(super) struct Piece {
    /// The least shift.
    pub lo: i64,
    /// How many shifts it spans.
    pub len: usize,
    shape: Shape,
}

#[derive(Debug)]
enum Shape {
    /// Its weights start at this index.
    Dense(usize),
    Flat(Flat),
}

impl Kernel {
    /// Leaves out up to `cut` of probability at each end.
    pub fn new(dist: &Dist, cut: f64) -> Self {
        let mut kernel = Self::default();
        let mut points = dist.points();
        let (low, low_mass) = super::mass::negligible(points.iter().map(|point| &point.1), cut);
        points = &points[low..];
        let (high, high_mass) = super::mass::negligible(points.iter().rev().map(|point| &point.1), cut);
        points = &points[..points.len() - high];
        kernel.trimmed = low_mass + high_mass;
        kernel.weights.reserve(2 * points.len());
        points.iter().for_each(|&(value, weight)| kernel.push(value, weight));
        for flat in dist.flats() {
            if flat.stride > LONGEST_STRIDE {
                flat.points().for_each(|(value, weight)| kernel.push(value, weight));
            } else {
                let len = (flat.last() - flat.first) as usize + 1;
                kernel.pieces.push(Piece { lo: flat.first, len, shape: Shape::Flat(*flat) });
            }
        }
        kernel
    }

    /// The shifts and weights that `mass` holds.
    pub fn of_mass(mass: &Mass) -> Self {
        let mut kernel = Self::default();
        for (lo, weights) in mass.slices() {
            kernel.pieces.push(Piece { lo, len: weights.len(), shape: Shape::Dense(kernel.weights.len()) });
            kernel.weights.extend_from_slice(weights);
        }
        kernel
    }

    fn push(&mut self, value: i64, weight: f64) {
        match self.pieces.last_mut() {
            Some(Piece { lo, len, shape: Shape::Dense(at) })
                if (0..=DENSE_GAP).contains(&(value - *lo - *len as i64)) =>
            {
                *len = (value - *lo) as usize + 1;
                self.weights.resize(*at + *len - 1, 0.0);
            }
            _ => self.pieces.push(Piece { lo: value, len: 1, shape: Shape::Dense(self.weights.len()) }),
        }
        self.weights.push(weight);
    }

    /// The work of convolving `len` values that lie in `spans` stretches.
    pub fn work(&self, len: usize, spans: usize) -> u64 {
        let flats = self.pieces.iter().filter(|piece| matches!(piece.shape, Shape::Flat(_))).count();
        let work = len as u128 * (self.weights.len() + 16 * flats) as u128
            + spans as u128 * self.pieces.len() as u128 * u128::from(Meter::SCALAR);
        work.try_into().unwrap_or(u64::MAX)
    }

    /// Adds `x` convolved with `piece` to `out`, which has `x.len() + piece.len − 1` entries.
    pub(super) fn add_piece(&self, piece: &Piece, out: &mut [f64], x: &[f64], ws: &mut Workspace) -> Result<()> {
        let taps = match piece.shape {
            Shape::Dense(at) => &self.weights[at..][..piece.len],
            Shape::Flat(flat) => {
                window::add_windows(ws, out, x, flat.count, flat.stride as usize, flat.weight);
                return ws.meter.charge(16 * out.len() as u64 + Meter::SCALAR);
            }
        };
        let (long, short) = if x.len() < taps.len() { (taps, x) } else { (x, taps) };
        for (index, taps) in short.chunks(TAPS_AT_ONCE).enumerate() {
            ws.meter.charge((long.len() * (taps.len() + 4)) as u64 + Meter::SCALAR)?;
            let out = &mut out[index * TAPS_AT_ONCE..][..long.len() + taps.len() - 1];
            if taps.len() <= 2 || long.len() < 12 {
                for (shift, &weight) in taps.iter().enumerate() {
                    reduce::add_scaled(ws.level, &mut out[shift..], long, weight);
                }
            } else {
                fir::add_convolved(ws, out, long, taps);
            }
        }
        Ok(())
    }
}
