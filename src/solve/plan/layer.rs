//! Partial orders of one length, of which only the most promising are kept.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::outcomes::StatsId;
use super::ranking::Rank;
use super::trail::LastStep;
use crate::rules::Vitals;
use crate::solve::shortcuts::HpDominance;

/// A layer is cut back to its width when it holds twice that and this many more, so that the cost of
/// a cut is spread over many insertions even at a small width.
const SPARE_ROOM: usize = 16;
/// Partial orders in memory for each unit of width: two layers of twice the width, in vectors that
/// have half as much again to spare.
const ORDERS_PER_WIDTH: usize = 6;
/// Bytes for each unit of width in the two hash tables and in the list of ranks of a cut.
const INDEX_BYTES_PER_WIDTH: usize = 150;

/// The beginning of an order, by where it leaves the hero. Which steps it has done is kept beside it.
#[derive(Clone, Copy, Debug)]
pub struct PartialOrder {
    pub hero: Vitals,
    pub stats: StatsId,
    /// The net gain of the steps that are left, each in its best case.
    pub net_gain_left: i128,
    /// By how much they must fall short of that, going by the order of the gains.
    pub shortfall: i64,
    /// No order that starts this way ends with more HP.
    pub bound: i64,
    pub rank: Rank,
    /// The least damage of the steps that are done.
    pub least_damage_done: i64,
    /// The ranking bonuses of the steps that are done.
    pub ranking_bonus: i64,
    /// Required steps left, not counting heals that can wait for the end.
    pub required_left: u32,
    pub last_step: LastStep,
    /// Whether that was an opener, so that the next must be a step that it has opened.
    pub ends_with_opener: bool,
}

/// The `width` best partial orders of those that are inserted.
///
/// An order goes in one of two ways. It is *merged* with one that has done the same steps and is at
/// least as well off, which loses nothing. Or it is *cut* for lack of room, and its bound is noted.
pub struct Layer {
    width: usize,
    dominance: HpDominance,
    pub orders: Vec<PartialOrder>,
    /// For each order in turn, the `done_words` words that say which steps it has done.
    done: Vec<u64>,
    done_words: usize,
    /// By hash, the index of an order that another may be merged with. Two that collide are merely both kept.
    index_by_hash: FxHashMap<u64, u32>,
    /// Once orders have been cut: the worst rank that was kept.
    worst_kept: Option<Rank>,
    /// The highest bound of any order that was cut, or 0.
    pub highest_cut_bound: i64,
}

impl Layer {
    pub fn new(width: usize, done_words: usize, dominance: HpDominance) -> Self {
        Self {
            width,
            dominance,
            orders: Vec::new(),
            done: Vec::new(),
            done_words,
            index_by_hash: FxHashMap::default(),
            worst_kept: None,
            highest_cut_bound: 0,
        }
    }

    /// The greatest width at which the two layers of a pass fit in so many `bytes`.
    pub fn widest_within(bytes: usize, done_words: usize) -> usize {
        let bytes_per_order = size_of::<PartialOrder>() + size_of::<u64>() * done_words;
        bytes / (ORDERS_PER_WIDTH * bytes_per_order + INDEX_BYTES_PER_WIDTH)
    }

    /// What the order at `index` has done.
    pub fn done(&self, index: usize) -> &[u64] {
        &self.done[index * self.done_words..][..self.done_words]
    }

    pub fn clear(&mut self) {
        self.orders.clear();
        self.done.clear();
        self.index_by_hash.clear();
        self.worst_kept = None;
        self.highest_cut_bound = 0;
    }

    /// What must be equal for two orders that have done the same to be merged: everything, but for HP where more
    /// is no worse.
    #[inline]
    fn merge_key(&self, order: &PartialOrder) -> (Vitals, StatsId, Option<u32>) {
        let hero = &order.hero;
        let hp = if self.dominance.holds_for(hero) { 0 } else { hero.hp };
        (Vitals { hp, ..*hero }, order.stats, order.ends_with_opener.then_some(order.last_step.group))
    }

    fn hash(&self, order: &PartialOrder, done: &[u64]) -> u64 {
        FxBuildHasher.hash_one((self.merge_key(order), done))
    }

    /// The index of the order that `order`, with this `hash` and `done`, can be merged with.
    #[inline]
    fn find_mergeable(&self, hash: u64, order: &PartialOrder, done: &[u64]) -> Option<usize> {
        let index = *self.index_by_hash.get(&hash)? as usize;
        let is_alike = self.done(index) == done && self.merge_key(&self.orders[index]) == self.merge_key(order);
        is_alike.then_some(index)
    }

    #[inline]
    pub fn insert(&mut self, order: PartialOrder, done: &[u64]) {
        let hash = self.hash(&order, done);
        if let Some(index) = self.find_mergeable(hash, &order, done) {
            if order.hero.hp > self.orders[index].hero.hp {
                self.orders[index] = order;
            }
        } else if self.worst_kept.is_some_and(|worst| order.rank <= worst) {
            self.highest_cut_bound = self.highest_cut_bound.max(order.bound);
        } else {
            self.index_by_hash.insert(hash, self.orders.len() as u32);
            self.orders.push(order);
            self.done.extend_from_slice(done);
            if self.orders.len() >= 2 * self.width + SPARE_ROOM {
                self.cut_to_width();
                self.rebuild_index();
            }
        }
    }

    fn rebuild_index(&mut self) {
        let entry = |(index, order): (usize, &PartialOrder)| (self.hash(order, self.done(index)), index as u32);
        self.index_by_hash = self.orders.iter().enumerate().map(entry).collect();
    }

    /// Cuts all but the best `width` orders; of equals, the earlier stays. This moves the orders, so
    /// nothing may be inserted until the layer is cleared or its index rebuilt.
    pub fn cut_to_width(&mut self) {
        if self.orders.len() <= self.width {
            return;
        }
        let sort_key = |index: usize, order: &PartialOrder| (Reverse(order.rank), index);
        let mut keys: Vec<_> = self.orders.iter().enumerate().map(|(index, order)| sort_key(index, order)).collect();
        let (_, &mut last_kept, _) = keys.select_nth_unstable(self.width - 1);

        let words = self.done_words;
        let mut kept = 0;
        for index in 0..self.orders.len() {
            if sort_key(index, &self.orders[index]) > last_kept {
                self.highest_cut_bound = self.highest_cut_bound.max(self.orders[index].bound);
                continue;
            }
            self.orders[kept] = self.orders[index];
            self.done.copy_within(index * words..(index + 1) * words, kept * words);
            kept += 1;
        }
        self.orders.truncate(kept);
        self.done.truncate(kept * words);
        let (Reverse(worst_rank), _) = last_kept;
        self.worst_kept = Some(worst_rank);
    }
}
