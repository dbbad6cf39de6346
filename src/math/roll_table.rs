//! A distribution in the form from which one random word draws a value.

use super::distribution::Distribution;

/// With so many starts for each value, a draw seldom has to step on, which would be a mispredicted branch.
const STARTS_PER_VALUE: usize = 16;

/// But the starts of one table stay within a few kilobytes, or else are about as many as its values.
const FEW_STARTS: usize = 2048;

/// A higher word never gives a lower value. So two variants of a scenario have the same luck from the same words,
/// which an alias table would not give.
pub struct RollTable {
    /// Each value, ascending, after the highest word that gives it.
    values: Box<[(u64, i64)]>,
    /// By the top bits of a word, the first value that it can give.
    starts: Box<[u16]>,
    shift: u32,
}

impl RollTable {
    pub const MOST_VALUES: usize = 1 << 12;

    /// `roll` has at most [`MOST_VALUES`](Self::MOST_VALUES).
    pub fn of(roll: &Distribution) -> Self {
        let mut passed = 0.0;
        let mut values = Vec::with_capacity(roll.len());
        for (value, chance) in roll.values() {
            passed += chance;
            values.push(((passed * u64::MAX as f64) as u64, value));
        }
        if let Some((highest_word, _)) = values.last_mut() {
            *highest_word = u64::MAX;
        }
        let count = (values.len() * STARTS_PER_VALUE).min(FEW_STARTS.max(values.len())).next_power_of_two();
        let shift = u64::BITS - count.ilog2();
        let start = |top: u64| values.partition_point(|&(highest_word, _)| highest_word < top << shift) as u16;
        Self { starts: (0..count as u64).map(start).collect(), values: values.into(), shift }
    }

    #[inline(always)]
    pub fn draw(&self, word: u64) -> i64 {
        let mut index = usize::from(self.starts[(word >> self.shift) as usize]);
        while self.values[index].0 < word {
            index += 1;
        }
        self.values[index].1
    }
}
