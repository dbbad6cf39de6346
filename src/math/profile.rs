//! The mean and the quantiles of several masses together, from one pass over each.

use smallvec::SmallVec;

use super::mass::Mass;
use super::vector::sums::{self, BLOCK_LEN};
use super::workspace::Workspace;

/// A quantile asks for this much less of the weight, relatively, so that rounding does not carry it
/// past a value at which its share is met exactly.
const ROUNDING_SLACK: f64 = 1e-12;
/// Within a block, a quantile is sought by so many values at a time, and then one by one.
const COARSE_STEP: usize = 8;

/// A summary of several masses, as if they were added together.
///
/// Given the masses `{10: ¼, 20: ¼}` and `{20: ¼}`, `total` is ¾, `weighted` is 12.5, the mean is
/// `weighted / total`, and the median is 20.
///
/// The masses are never really added. Their weights are summed over blocks of [`BLOCK_LEN`] values,
/// so that a quantile needs a second look at one block only.
#[derive(Default)]
pub struct Profile<'a> {
    masses: SmallVec<[&'a Mass; 8]>,
    /// Several entries may stand for the same block; their weights then add up.
    blocks: Vec<BlockWeight>,
    /// So many of the first entries come from the first mass, and so ascend. Later masses add to
    /// those where they can.
    sorted_len: usize,
    /// The weight of all masses together.
    pub total: f64,
    /// The total of value × weight.
    pub weighted: f64,
}

/// The weight of [`BLOCK_LEN`] consecutive values.
#[derive(Clone, Copy, Default)]
struct BlockWeight {
    /// The first value, a multiple of [`BLOCK_LEN`].
    start: i64,
    weight: f64,
}

impl<'a> Profile<'a> {
    /// Takes in a mass, and gives its total weight.
    pub fn add(&mut self, mass: &'a Mass, workspace: &Workspace) -> f64 {
        // Room for its whole blocks, and for a part of one at each end.
        self.blocks.reserve(mass.states() / BLOCK_LEN + 2);
        let mut mass_total = 0.0;
        let mut likely_index = 0;
        for (first_value, weights) in mass.slices() {
            let span = sums::block_sums(workspace.level, first_value, weights, |start, weight| {
                self.add_block(BlockWeight { start, weight }, &mut likely_index);
            });
            mass_total += span.total;
            self.weighted += span.weighted_by_index + first_value as f64 * span.total;
        }
        if self.masses.is_empty() {
            self.sorted_len = self.blocks.len();
        }
        self.masses.push(mass);
        self.total += mass_total;
        mass_total
    }

    /// Adds `block` to its sorted entry, or else as a new one. Blocks come in ascending order, so the
    /// entry is mostly the one after the last, at `likely_index`.
    #[inline(always)]
    fn add_block(&mut self, block: BlockWeight, likely_index: &mut usize) {
        let sorted = &mut self.blocks[..self.sorted_len];
        if sorted.get(*likely_index).is_none_or(|entry| entry.start != block.start) {
            *likely_index = sorted.partition_point(|entry| entry.start < block.start);
        }
        match sorted.get_mut(*likely_index) {
            Some(entry) if entry.start == block.start => {
                entry.weight += block.weight;
                *likely_index += 1;
            }
            _ => self.blocks.push(block),
        }
    }

    /// For each of the rising `shares`, the least value with that share of the weight at or below it.
    pub fn quantiles<const N: usize>(mut self, shares: [f64; N]) -> [i64; N] {
        if self.blocks.len() > self.sorted_len || self.masses.iter().any(|mass| mass.span_count() > 1) {
            self.blocks.sort_by_key(|block| block.start);
            self.blocks.dedup_by(|entry, kept| {
                let is_repeat = entry.start == kept.start;
                if is_repeat {
                    kept.weight += entry.weight;
                }
                is_repeat
            });
        }
        let mut blocks = self.blocks.iter().copied();
        let mut block = blocks.next().unwrap_or_default();
        let mut weight_below = 0.0;
        shares.map(|share| {
            let wanted = share * self.total * (1.0 - ROUNDING_SLACK);
            while weight_below + block.weight < wanted
                && let Some(next) = blocks.next()
            {
                weight_below += block.weight;
                block = next;
            }
            self.value_reaching(wanted, block.start, weight_below)
        })
    }

    /// The least value of the block from `start` that has `wanted` of weight at or below it, given
    /// the weight below the block.
    fn value_reaching(&self, wanted: f64, start: i64, mut weight_below: f64) -> i64 {
        let mut weights = [0.0; BLOCK_LEN];
        for mass in &self.masses {
            mass.add_weights_to(start, &mut weights);
        }
        let mut index = 0;
        for step in [COARSE_STEP, 1] {
            while let Some(next_weights) = weights.get(index..index + step) {
                let reached = weight_below + next_weights.iter().sum::<f64>();
                if reached >= wanted {
                    break;
                }
                weight_below = reached;
                index += step;
            }
        }
        if index == BLOCK_LEN {
            // Rounding left the block just short, so its last value is the one.
            index = weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0);
        }
        start + index as i64
    }
}
