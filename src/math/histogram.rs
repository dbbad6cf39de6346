//! How often each value has come up in a sample, within a bound on memory.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// It counts each value apart for as long as they are few, and then those together that share their leading bits.
/// What it holds depends on the values alone, and never on their order or on how they were shared out.
#[derive(Clone, Serialize, Deserialize)]
pub struct Histogram {
    /// By the leading bits.
    buckets: FxHashMap<i64, Bucket>,
    leading_bits: u32,
    most_buckets: usize,
    count: u64,
    sum: i128,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Bucket {
    count: u64,
    /// It stands for them all, so that a cap which many reach is given as it is.
    greatest: i64,
}

impl Histogram {
    pub fn new(most_buckets: usize) -> Self {
        Self { buckets: FxHashMap::default(), leading_bits: i64::BITS, most_buckets, count: 0, sum: 0 }
    }

    #[inline]
    pub fn add(&mut self, value: i64) {
        self.count += 1;
        self.sum += i128::from(value);
        self.put(Bucket { count: 1, greatest: value });
        if self.buckets.len() > self.most_buckets {
            self.coarsen_to(self.leading_bits);
        }
    }

    #[inline]
    fn put(&mut self, added: Bucket) {
        let dropped_bits =
            (i64::BITS - added.greatest.unsigned_abs().leading_zeros()).saturating_sub(self.leading_bits);
        let key = (added.greatest.abs() >> dropped_bits << dropped_bits) * added.greatest.signum();
        let bucket = self.buckets.entry(key).or_insert(Bucket { count: 0, ..added });
        bucket.count += added.count;
        bucket.greatest = bucket.greatest.max(added.greatest);
    }

    /// To no more than these leading bits, and as few more as it takes. With one, there are at most 127 buckets.
    #[cold]
    fn coarsen_to(&mut self, leading_bits: u32) {
        let widest = self.buckets.keys().map(|key| i64::BITS - key.unsigned_abs().leading_zeros()).max().unwrap_or(0);
        while self.leading_bits > leading_bits || (self.buckets.len() > self.most_buckets && self.leading_bits > 1) {
            self.leading_bits =
                if self.leading_bits > leading_bits { leading_bits } else { self.leading_bits.min(widest).max(2) - 1 };
            for bucket in std::mem::take(&mut self.buckets).into_values() {
                self.put(bucket);
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.coarsen_to(other.leading_bits);
        other.buckets.values().for_each(|&bucket| self.put(bucket));
        self.coarsen_to(self.leading_bits);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.count as f64
    }

    /// Each value with how often it has come up, ascending.
    pub fn values(&self) -> Vec<(i64, f64)> {
        let mut values: Vec<_> = self.buckets.values().map(|bucket| (bucket.greatest, bucket.count as f64)).collect();
        values.sort_unstable_by_key(|&(value, _)| value);
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_the_order_nor_the_sharing_out_changes_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for most_buckets in [1, 8, 100, 5000] {
            let mut values: Vec<_> = (0..3000).map(|_| rng.i64(-1000..1 << 50) >> rng.u32(0..55)).collect();
            let of = |values: &[i64]| {
                let mut histogram = Histogram::new(most_buckets);
                values.iter().for_each(|&value| histogram.add(value));
                histogram
            };
            let whole = of(&values);
            values.sort_unstable();
            let mut merged = of(&values[..100]);
            merged.merge(&of(&values[2000..]));
            merged.merge(&of(&values[100..2000]));
            assert_eq!((merged.values(), merged.mean()), (whole.values(), whole.mean()));
            assert!(whole.values().len() <= most_buckets.max(127));
        }
    }
}
