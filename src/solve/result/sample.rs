//! What an answer says of the sample that it rests on.

use crate::math::chance_interval;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub runs: u64,
    pub seed: u64,
    /// The runs that were cut off, and count as stuck.
    pub cut_off: u64,
    /// The number of the first run that dies, from 0.
    pub first_death: Option<u64>,
}

impl Sample {
    /// The runs that make up `share`.
    pub fn runs_in(self, share: f64) -> u64 {
        ((share * self.runs as f64).round() as u64).min(self.runs)
    }

    /// The 95% interval for the chance of what happened in `share` of the runs.
    pub fn interval(self, share: f64) -> [f64; 2] {
        chance_interval(self.runs_in(share), self.runs)
    }

    /// How far that reaches, to the side on which it reaches further.
    pub fn margin(self, share: f64) -> f64 {
        let [low, high] = self.interval(share);
        (share - low).max(high - share)
    }

    /// The smallest of `samples`, which says what an answer that is made of them all is good to.
    pub fn smallest(samples: impl IntoIterator<Item = Self>) -> Option<Self> {
        samples.into_iter().min_by_key(|sample| sample.runs)
    }
}
