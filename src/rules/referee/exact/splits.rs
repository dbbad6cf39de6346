//! Rolls that are drawn in two stages: whether they are above some value, and if so by how much.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::math::Distribution;
use crate::rules::roll::Roll;

/// The cache of splits is emptied once they have more values than this, which is about 16 MB.
const MAX_SPLIT_VALUES: usize = 1 << 20;

#[derive(Clone)]
pub struct Split {
    /// The roll, with one more than that value in place of all that are above it.
    pub lots: Roll,
    /// By how much it is above, given that it is.
    pub excess: Roll,
}

/// The splits that have been worked out, so that a solver meets the same distributions again.
#[derive(Default)]
pub struct Splits {
    /// By the address of the roll, which the entry keeps alive.
    known: FxHashMap<(*const Distribution, i64), (Split, Arc<Distribution>)>,
    values: usize,
}

impl Splits {
    pub fn at(&mut self, roll: &Roll, last: i64) -> Result<Split> {
        if roll.is_fixed() || roll.high <= last {
            return Ok(Split { lots: roll.clone(), excess: Roll::fixed((roll.low - last).max(0)) });
        }
        let dist = roll.dist();
        let key = (Arc::as_ptr(&dist), last);
        if let Some((split, _)) = self.known.get(&key) {
            return Ok(split.clone());
        }
        let above = dist.split(last).1.reweighed(|weight| weight.max(f64::MIN_POSITIVE));
        let total = above.total();
        let split = Split {
            lots: Roll::of_dist(Distribution::clone(&dist).at_most(last + 1).into())?,
            excess: Roll::of_dist(above.reweighed(|weight| weight / total).into())?.plus(-last)?,
        };
        if self.values > MAX_SPLIT_VALUES {
            *self = Self::default();
        }
        self.values += dist.len();
        self.known.insert(key, (split.clone(), dist));
        Ok(split)
    }
}
