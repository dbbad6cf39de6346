//! How much each of the search's large stores may hold.
//!
//! The constants are the sizes at the default limit on states. Together they come to 1.8 GB, or
//! 36 bytes a state, and another limit scales them all in proportion. Whatever else the planner
//! holds grows only with the route.
//!
//! A full store is never an error. Outcomes are forgotten and worked out again, and without the table of gain orders
//! the search goes on with the plain bound. Any other ends the search unproved, with its best order and a valid bound.

use crate::limits;

/// The two layers of partial orders.
const LAYER_BYTES: u64 = 500 << 20;
/// Remembered outcomes of steps.
const OUTCOME_BYTES: u64 = 300 << 20;
/// At 8 bytes each, 270 MB.
const TRAIL_ENTRIES: u64 = 1 << 25;
/// Up to 350 MB, while their hash table doubles for the last time.
const STAT_SETS: u64 = 3_000_000;
/// Up to 320 MB, likewise.
const GAIN_ORDER_ENTRIES: u64 = 7_000_000;
/// The stores are indexed by `u32`, which a budget of more states than this could overflow.
const MAX_STATES: u64 = 64 * limits::STATES as u64;

/// Each local search has a budget of its own, for one in so many states. It uses only the outcomes and the stats.
pub const STATES_PER_LOCAL_STATE: usize = 16;

/// The size at which each store is full. A full store costs time or the proof, and is never an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryBudget {
    /// Passes get no wider than fits in this.
    pub layer_bytes: usize,
    /// Past this, the outcomes are forgotten, and worked out again when they are needed.
    pub outcome_bytes: usize,
    /// When either of these two is reached, the search ends unproved.
    pub trail_entries: usize,
    pub stat_sets: usize,
    /// Past this, the search goes on with the looser bound.
    pub gain_order_entries: usize,
}

impl MemoryBudget {
    /// The budget for a limit of so many `states`, and a route of so many `occurrences`.
    pub fn new(states: usize, occurrences: u64) -> Self {
        let states = (states as u64).min(MAX_STATES);
        // However small the limit, the trail has room for the start and one whole order.
        let trail_entries = scaled(TRAIL_ENTRIES, states).max(occurrences + 1);
        Self {
            layer_bytes: as_size(scaled(LAYER_BYTES, states)),
            outcome_bytes: as_size(scaled(OUTCOME_BYTES, states)),
            trail_entries: as_size(trail_entries),
            stat_sets: as_size(scaled_hash_table(STAT_SETS, states)),
            gain_order_entries: as_size(scaled_hash_table(GAIN_ORDER_ENTRIES, states)),
        }
    }
}

fn scaled(default_size: u64, states: u64) -> u64 {
    default_size * states / limits::STATES as u64
}

/// A hash table has a power of two of slots, so its entries are scaled by a power of two, rounded down.
fn scaled_hash_table(default_entries: u64, states: u64) -> u64 {
    let default_slots = default_entries.next_power_of_two();
    match scaled(default_slots, states).checked_ilog2() {
        Some(log_of_slots) => (default_entries << log_of_slots) / default_slots,
        None => 0,
    }
}

fn as_size(size: u64) -> usize {
    usize::try_from(size).unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(states: usize) -> [u64; 5] {
        let MemoryBudget { layer_bytes, outcome_bytes, trail_entries, stat_sets, gain_order_entries } =
            MemoryBudget::new(states, 9);
        [layer_bytes, outcome_bytes, trail_entries, stat_sets, gain_order_entries].map(|size| size as u64)
    }

    #[test]
    fn every_store_follows_the_limit_on_states() {
        let default = [LAYER_BYTES, OUTCOME_BYTES, TRAIL_ENTRIES, STAT_SETS, GAIN_ORDER_ENTRIES];
        assert_eq!(sizes(limits::STATES), default);
        assert_eq!(sizes(limits::STATES / 4), default.map(|size| size / 4));
        assert_eq!(sizes(limits::STATES * 2), default.map(|size| size * 2));
        assert_eq!(sizes(0), [0, 0, 10, 0, 0]);
    }

    #[test]
    fn no_limit_overflows_an_index() {
        let budget = MemoryBudget::new(usize::MAX, limits::OCCURRENCES_IN_A_PLAN);
        assert!(budget.trail_entries.max(budget.stat_sets) < u32::MAX as usize);
    }
}
