//! The items that steps take and give: keys, gold and the like.

use super::effect::Stuck;
use crate::model::{ItemCount, Links};

/// How many of each item the hero holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Inventory {
    /// By the item's index in the scenario. Wide enough for the largest gift at every occurrence.
    counts: Vec<i128>,
}

impl Inventory {
    /// None of each of `items` kinds of item.
    pub fn empty(items: usize) -> Self {
        Self { counts: vec![0; items] }
    }

    /// So many of each item.
    pub fn holding(counts: impl IntoIterator<Item = i128>) -> Self {
        Self { counts: counts.into_iter().collect() }
    }

    /// By item. A count is below 0 if a step was [traded](Self::trade) although the hero lacked what it takes.
    #[inline]
    pub fn counts(&self) -> &[i128] {
        &self.counts
    }

    /// Takes on the counts of `other`, which has the same items.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.counts.copy_from_slice(&other.counts);
    }

    /// The first item of which the step takes more than the hero holds.
    #[inline]
    pub fn lack(&self, step: &Links) -> Option<Stuck> {
        for &ItemCount { item, count: needs } in &step.takes {
            let has = self.counts[item];
            if has < i128::from(needs) {
                return Some(Stuck::Lacks { item, needs, has: has as i64 });
            }
        }
        None
    }

    /// Hands over what the step takes and receives what it gives, so many `times`.
    #[inline]
    pub fn trade(&mut self, step: &Links, times: u64) {
        for &ItemCount { item, count } in &step.takes {
            self.counts[item] -= i128::from(count) * i128::from(times);
        }
        for &ItemCount { item, count } in &step.gives {
            self.counts[item] += i128::from(count) * i128::from(times);
        }
    }
}
