//! What a node that looks at the hero's HP has replied so far. The replies are the same on all of its slices.

use std::collections::BTreeMap;

use crate::diagnostic::Result;
use crate::math::{Interval, RangeSet};

#[derive(Default)]
pub struct Replies {
    asked: RangeSet,
    /// Each run of HPs with one reply, by its highest HP: its lowest HP, and the reply.
    runs: BTreeMap<i64, (i64, i64)>,
}

impl Replies {
    /// Those of `hps` whose reply is not known yet.
    pub fn unknown_of(&self, hps: &RangeSet) -> RangeSet {
        hps.without(&self.asked)
    }

    /// Asks for the reply to each of `hps`, which must be unknown.
    pub fn learn(&mut self, hps: &RangeSet, mut reply_to: impl FnMut(i64) -> Result<i64>) -> Result<()> {
        for hp in hps.values() {
            let reply = reply_to(hp)?;
            let mut run = Interval::new(hp, hp);
            if let Some(&(low, _)) = self.runs.get(&(hp - 1)).filter(|&&(_, below)| below == reply) {
                self.runs.remove(&(hp - 1));
                run.low = low;
            }
            if let Some((&high, _)) = self.runs.range(hp..).next().filter(|&(_, &above)| above == (hp + 1, reply)) {
                run.high = high;
            }
            self.runs.insert(run.high, (run.low, reply));
        }
        self.asked = self.asked.union(hps);
        Ok(())
    }

    /// The replies to `hps`, each with an interval in which all of `hps` have it. They must be known.
    pub fn to(&self, hps: &RangeSet) -> Vec<(i64, Interval)> {
        let mut replies: Vec<(i64, Interval)> = Vec::new();
        for &interval in hps.intervals() {
            for (&high, &(low, reply)) in self.runs.range(interval.low..) {
                let part = interval.meet(Interval::new(low, high));
                match replies.last_mut() {
                    _ if part.is_empty() => break,
                    Some((last_reply, last_part)) if *last_reply == reply => last_part.high = part.high,
                    _ => replies.push((reply, part)),
                }
            }
        }
        replies
    }
}
