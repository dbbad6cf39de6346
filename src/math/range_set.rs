//! Sets of whole numbers that are mostly consecutive.

use smallvec::{SmallVec, smallvec};

/// The whole numbers from `low` to `high`, both included. It is empty if `low` is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// The count of its numbers. It must not be empty. With 32-bit addresses a count may not fit, and is then the
    /// largest there is, which is past any limit.
    pub fn len(self) -> usize {
        usize::try_from(self.high - self.low + 1).unwrap_or(usize::MAX)
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The numbers that are in both.
    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn values(self) -> std::ops::RangeInclusive<i64> {
        self.low..=self.high
    }
}

/// A set of whole numbers, held as intervals: the HP that a hero can have, or the values of a roll.
///
/// `{1, 2, 3, 7}` is the two intervals `1..=3` and `7..=7`. The cost of an operation goes by the number of
/// intervals, however long they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RangeSet {
    /// Ascending, none empty, and with a gap between any two.
    intervals: SmallVec<[Interval; 1]>,
}

impl RangeSet {
    pub fn point(value: i64) -> Self {
        Self { intervals: smallvec![Interval::new(value, value)] }
    }

    /// `values` must not descend.
    pub fn of_ascending(values: impl IntoIterator<Item = i64>) -> Self {
        let mut set = Self::default();
        for value in values {
            set.push(Interval::new(value, value));
        }
        set
    }

    /// `intervals` may come in any order, overlap or be empty.
    pub fn of(intervals: impl IntoIterator<Item = Interval>) -> Self {
        let mut sorted: SmallVec<[Interval; 4]> = intervals.into_iter().collect();
        sorted.sort_unstable();
        let mut set = Self::default();
        for interval in sorted {
            set.push(interval);
        }
        set
    }

    /// Adds `interval`, which must not start below any other.
    pub fn push(&mut self, interval: Interval) {
        match self.intervals.last_mut() {
            _ if interval.is_empty() => {}
            Some(last) if interval.low <= last.high.saturating_add(1) => last.high = last.high.max(interval.high),
            _ => self.intervals.push(interval),
        }
    }

    pub fn intervals(&self) -> &[Interval] {
        &self.intervals
    }

    pub fn is_empty(&self) -> bool {
        self.intervals.is_empty()
    }

    /// The count of its numbers.
    pub fn len(&self) -> usize {
        self.intervals.iter().map(|interval| interval.len()).fold(0, usize::saturating_add)
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.intervals.iter().flat_map(|interval| interval.values())
    }

    /// From its least number to its greatest, unless it is empty.
    pub fn hull(&self) -> Option<Interval> {
        Some(Interval::new(self.intervals.first()?.low, self.intervals.last()?.high))
    }

    pub fn contains(&self, value: i64) -> bool {
        self.intervals_from(value).first().is_some_and(|interval| interval.contains(value))
    }

    /// Whether it has all the numbers of `other`.
    pub fn includes(&self, other: &Self) -> bool {
        let has = |part: &Interval| self.intervals_from(part.high).first().is_some_and(|own| own.low <= part.low);
        other.intervals.iter().all(has)
    }

    /// The intervals that hold `value` or lie above it.
    pub fn intervals_from(&self, value: i64) -> &[Interval] {
        &self.intervals[self.intervals.partition_point(|interval| interval.high < value)..]
    }

    pub fn union(&self, other: &Self) -> Self {
        if self.is_empty() {
            return other.clone();
        }
        Self::of(self.intervals.iter().chain(&other.intervals).copied())
    }

    /// Its numbers that are in `bounds`.
    pub fn within(&self, bounds: Interval) -> Self {
        let overlapping = self.intervals_from(bounds.low).iter().take_while(|interval| interval.low <= bounds.high);
        let parts = overlapping.map(|interval| interval.meet(bounds)).filter(|part| !part.is_empty());
        Self { intervals: parts.collect() }
    }

    /// Its numbers that are in `other`.
    pub fn meet(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    /// Its numbers that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        let mut rest = Self::default();
        for interval in &self.intervals {
            let mut low = interval.low;
            for hole in other.intervals_from(low).iter().take_while(|hole| hole.low <= interval.high) {
                rest.push(Interval::new(low, hole.low - 1));
                low = hole.high.saturating_add(1);
            }
            rest.push(Interval::new(low, interval.high));
        }
        rest
    }

    /// Every sum of one of its numbers and one of `other`'s.
    pub fn plus(&self, other: &Self) -> Self {
        let sums_with = |mine: Interval| {
            other.intervals.iter().map(move |theirs| Interval::new(mine.low + theirs.low, mine.high + theirs.high))
        };
        Self::of(self.intervals.iter().copied().flat_map(sums_with))
    }

    pub fn negated(&self) -> Self {
        let mirrored = self.intervals.iter().rev().map(|interval| Interval::new(-interval.high, -interval.low));
        Self { intervals: mirrored.collect() }
    }

    /// Each number moved to the nearest one in `bounds`.
    pub fn clamped(&self, bounds: Interval) -> Self {
        let clamp = |value: i64| value.clamp(bounds.low, bounds.high);
        Self::of(self.intervals.iter().map(|interval| Interval::new(clamp(interval.low), clamp(interval.high))))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn set_of(values: &BTreeSet<i64>) -> RangeSet {
        RangeSet::of_ascending(values.iter().copied())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn operations_match_those_on_single_numbers(
            left in btree_set(-9..9i64, 0..14),
            right in btree_set(-9..9i64, 0..14),
        ) {
            let first = set_of(&left);
            let second = set_of(&right);
            let sums = left.iter().flat_map(|one| right.iter().map(move |other| one + other)).collect();
            let bounds = Interval::new(-2, 4);
            prop_assert_eq!(first.includes(&second), left.is_superset(&right));
            prop_assert_eq!(first.union(&second), set_of(&(&left | &right)));
            prop_assert_eq!(first.meet(&second), set_of(&(&left & &right)));
            prop_assert_eq!(first.without(&second), set_of(&(&left - &right)));
            prop_assert_eq!(first.plus(&second), set_of(&sums));
            prop_assert_eq!(first.negated(), set_of(&left.iter().map(|value| -value).collect()));
            prop_assert_eq!(first.within(bounds), set_of(&left.range(bounds.values()).copied().collect()));
            prop_assert_eq!(first.clamped(bounds), set_of(&left.iter().map(|&value| value.clamp(-2, 4)).collect()));
        }
    }
}
