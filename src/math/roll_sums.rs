//! Sums of independent rolls, such as `3d6` or `2d6 + (1..100)`.
//!
//! The weights come from convolving a [`Mass`]. A mass forgets the values whose weights underflow
//! and a [`Distribution`] must not, so the values are found apart from the weights.

use super::distribution::{Distribution, LARGEST_VALUE, check_value_count};
use super::kernel::Kernel;
use super::mass::Mass;
use super::workspace::Workspace;
use crate::control::WorkMeter;
use crate::diagnostic::{Error, Result};
use crate::limits;

/// Weights below this are treated as 0 while rolls are added up, to stay clear of denormal floats,
/// which are slow.
pub(super) const UNDERFLOW: f64 = 1e-305;

/// Two weights from [`UNDERFLOW`] to 1 have a normal float as their product, if each is scaled by this.
const TAIL_SCALE: f64 = 1e152;

/// Enough values to tell that a sum is past the limit.
const MAX_VALUES_LISTED: usize = limits::VALUES + 1;

impl Distribution {
    /// The sum of `count` dice, in time `count² × sides` or, for many dice, `count^1.5 × sides`.
    pub fn dice(count: i64, sides: i64, workspace: &mut Workspace) -> Result<Self> {
        check_value_count(count as u128 * (sides as u128 - 1) + 1)?;
        let die = Self::uniform(1, sides)?;
        if count == 1 {
            return Ok(die);
        }
        let kernel = Kernel::new(&die, 0.0);
        // The sum is symmetric: `value` is as likely as `least + greatest − value`. So only its lower
        // half is kept, and as much more as the next die needs.
        let mut lower_half = Mass::point(0, 1.0);
        for thrown in 1..=count {
            let next = lower_half.convolve(&kernel, workspace)?;
            lower_half.recycle(workspace);
            lower_half = next;

            let least_plus_greatest = thrown * (sides + 1);
            let middle = least_plus_greatest / 2;
            let last_needed = (least_plus_greatest + sides) / 2;
            lower_half.remove_above(middle, workspace);
            for value in middle + 1..=last_needed {
                lower_half.push(value, lower_half.get(least_plus_greatest - value));
            }
            lower_half.trim(UNDERFLOW);
        }
        let least_plus_greatest = count * (sides + 1);
        let weight_of = |value: i64| lower_half.get(value.min(least_plus_greatest - value));
        let points = (count..=count * sides).map(|value| (value, weight_of(value)));
        Ok(Self::from_ascending_points(points.collect()))
    }

    /// The sum of `count` independent rolls of this, by doubling. `count` is at least 1.
    pub fn sum_of_copies(&self, count: i64, workspace: &mut Workspace) -> Result<Self> {
        if count == 1 {
            return Ok(self.clone());
        }
        let half = self.sum_of_copies(count / 2, workspace)?;
        let even = half.plus_with_long_tails(&half, workspace)?;
        if count % 2 == 0 { Ok(even) } else { even.plus_with_long_tails(self, workspace) }
    }

    /// [`plus`](Self::plus), for rolls with many tiny weights. Their products would be denormal floats, so
    /// all weights are scaled up for the time being.
    pub fn plus_with_long_tails(&self, other: &Self, workspace: &mut Workspace) -> Result<Self> {
        let scaled = |roll: &Self| roll.clone().reweighed(|weight| weight * TAIL_SCALE);
        let sum = scaled(self).plus(&scaled(other), workspace)?.ok_or_else(|| Error::overflow("this roll"))?;
        let unit = TAIL_SCALE * TAIL_SCALE;
        Ok(sum.reweighed(|weight| if weight < UNDERFLOW * unit { 0.0 } else { weight / unit }))
    }

    /// A whole number from one roll up to another, each as likely as the next. `lows` and `highs` are
    /// the values of two independent rolls, and no low is above any high.
    pub fn between(lows: &[(i64, f64)], highs: &[(i64, f64)], workspace: &mut Workspace) -> Result<Self> {
        let (first, _) = lows[0];
        let (last, _) = highs[highs.len() - 1];
        if lows.len() == 1 && highs.len() == 1 {
            return Self::uniform(first, last);
        }
        check_value_count(u128::from(last.abs_diff(first)) + 1)?;
        // What each value of a range weighs, totalled at the two ends of the range.
        let index = |value: i64| (value - first) as usize;
        let mut starting = vec![0.0; index(last) + 1];
        let mut ending = starting.clone();
        for &(low, low_weight) in lows {
            workspace.meter.charge(highs.len() as u64 * WorkMeter::SCALAR)?;
            for &(high, high_weight) in highs {
                let weight = low_weight * high_weight / (high - low + 1) as f64;
                starting[index(low)] += weight;
                ending[index(high)] += weight;
            }
        }
        // Up to the greatest low no range has ended, and from there on all have started.
        for position in 1..starting.len() {
            starting[position] += starting[position - 1];
        }
        for position in (1..ending.len()).rev() {
            ending[position - 1] += ending[position];
        }
        let (greatest_low, _) = lows[lows.len() - 1];
        let weight_of = |value| if value <= greatest_low { starting[index(value)] } else { ending[index(value)] };
        Ok(Self::from_ascending_points((first..=last).map(|value| (value, weight_of(value))).collect()))
    }

    /// The sum of two independent rolls. `None` if a value grows too large.
    pub fn plus(&self, other: &Self, workspace: &mut Workspace) -> Result<Option<Self>> {
        if !sum_fits(self, other) {
            return Ok(None);
        }
        // Uniform runs are quick only in a kernel, so a roll that has none is the one to list.
        let (listed, added) = if self.runs().is_empty() { (self, other) } else { (other, self) };
        let values = listed.values();
        let sum = Mass::from_points(values.iter().copied()).convolve(&Kernel::new(added, UNDERFLOW), workspace)?;

        let nothing_underflows = self.lightest_weight() * other.lightest_weight() > UNDERFLOW;
        let points = if nothing_underflows {
            sum.points().take(MAX_VALUES_LISTED).collect()
        } else {
            let ones = Mass::from_points(values.iter().map(|&(value, _)| (value, 1.0)));
            let possible = ones.convolve(&Kernel::new(&added.support(), 0.0), workspace)?;
            possible.points().take(MAX_VALUES_LISTED).map(|(value, _)| (value, sum.get(value))).collect()
        };
        Self::from_ascending_points(points).within_limit().map(Some)
    }
}

/// Whether both rolls have values, and no sum of them is too large.
fn sum_fits(left: &Distribution, right: &Distribution) -> bool {
    let Some((left_low, left_high)) = left.bounds() else { return false };
    let Some((right_low, right_high)) = right.bounds() else { return false };
    let lowest = left_low + right_low;
    let highest = left_high + right_high;
    i128::from(lowest.abs().max(highest.abs())) <= LARGEST_VALUE
}
