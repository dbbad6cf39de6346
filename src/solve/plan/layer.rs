//! Partial orders of one length, of which only the most promising are kept.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::prices::StatsId;
use crate::rules::Vitals;

/// Higher is more promising.
pub type Rank = (i64, i64, i64);

/// The hero after a partial order.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub hero: Vitals,
    pub stats: StatsId,
    /// The sum of the hopes of the steps that are left, and how much worse they must turn out.
    pub hopes: i128,
    pub extra: i64,
    /// No order that starts this way ends with more HP.
    pub bound: i64,
    pub rank: Rank,
    /// The least damage of the steps that are done.
    pub paid: i64,
    /// The sum of their lures.
    pub lured: i64,
    /// Required steps left, not counting heals that can wait for the end.
    pub duties: u32,
    /// The trail of the order before its last step, and the kind of that step.
    pub parent: u32,
    pub kind: u32,
}

pub struct Layer {
    words: usize,
    width: usize,
    /// Whether potions can still be found, so that more HP may be worse even with none in hand.
    potions_ahead: bool,
    pub nodes: Vec<Node>,
    done: Vec<u64>,
    /// By hash, a node that another may replace. Two that collide are merely both kept.
    places: FxHashMap<u64, u32>,
    /// Once nodes have been cut: the worst rank that was kept.
    floor: Option<Rank>,
    /// The highest bound of any node that was cut.
    pub cut: Option<i64>,
}

impl Layer {
    pub fn new(words: usize, width: usize, potions_ahead: bool) -> Self {
        Self {
            words,
            width,
            potions_ahead,
            nodes: Vec::new(),
            done: Vec::new(),
            places: FxHashMap::default(),
            floor: None,
            cut: None,
        }
    }

    pub fn done(&self, index: usize) -> &[u64] {
        &self.done[index * self.words..][..self.words]
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.done.clear();
        self.places.clear();
        (self.floor, self.cut) = (None, None);
    }

    /// What must be equal for the node with more HP to be the better. Potions make HP part of it.
    fn standing(&self, hero: &Vitals) -> Vitals {
        Vitals { hp: if hero.potions > 0 || self.potions_ahead { hero.hp } else { 0 }, ..*hero }
    }

    fn hash(&self, hero: &Vitals, done: &[u64]) -> u64 {
        FxBuildHasher.hash_one((self.standing(hero), done))
    }

    #[inline]
    pub fn insert(&mut self, node: Node, done: &[u64]) {
        let hash = self.hash(&node.hero, done);
        let rival = self.places.get(&hash).map(|&place| place as usize);
        if let Some(place) = rival.filter(|&place| {
            self.done(place) == done && self.standing(&self.nodes[place].hero) == self.standing(&node.hero)
        }) {
            if node.hero.hp > self.nodes[place].hero.hp {
                self.nodes[place] = node;
            }
        } else if self.floor.is_some_and(|floor| node.rank <= floor) {
            self.cut = self.cut.max(Some(node.bound));
        } else {
            self.places.insert(hash, self.nodes.len() as u32);
            self.nodes.push(node);
            self.done.extend_from_slice(done);
            if self.nodes.len() >= 2 * self.width + 16 {
                self.narrow();
                self.places = (0..self.nodes.len())
                    .map(|place| (self.hash(&self.nodes[place].hero, self.done(place)), place as u32))
                    .collect();
            }
        }
    }

    /// Cuts all but the best `width` nodes; of equals, the earlier stays. Nothing may be inserted afterwards.
    pub fn narrow(&mut self) {
        if self.nodes.len() <= self.width {
            return;
        }
        let mut ranks: Vec<_> =
            self.nodes.iter().enumerate().map(|(place, node)| (Reverse(node.rank), place)).collect();
        let last = *ranks.select_nth_unstable(self.width - 1).1;
        let mut kept = 0;
        for place in 0..self.nodes.len() {
            if (Reverse(self.nodes[place].rank), place) > last {
                self.cut = self.cut.max(Some(self.nodes[place].bound));
                continue;
            }
            self.nodes[kept] = self.nodes[place];
            self.done.copy_within(place * self.words..(place + 1) * self.words, kept * self.words);
            kept += 1;
        }
        self.nodes.truncate(kept);
        self.done.truncate(kept * self.words);
        self.floor = Some(last.0.0);
    }
}
