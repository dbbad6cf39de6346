//! The distribution of a rolled whole number: how one is made, and what can be asked of it.
//!
//! [`transform`] changes the values of a distribution, and [`roll_sums`](super::roll_sums) adds
//! rolls together.

mod transform;
mod uniform_run;

pub(super) use uniform_run::UniformRun;

use crate::diagnostic::{Error, Result};
use crate::limits;

/// Shorter uniform runs convolve faster as points.
const SHORTEST_RUN: usize = 24;

/// Values stay within this of 0, so that two of them and an HP can be added without overflow.
pub(super) const LARGEST_VALUE: i128 = 3 * limits::AMOUNT as i128;

/// The values that a roll can take, each with its weight.
///
/// It has two kinds of parts. A *point* is one `(value, weight)`. A *run* is many evenly spaced
/// values of equal weight, kept whole because it takes no memory and convolves in linear time.
/// `pick(0: 1, 1..100: 3)` is the point `(0, 0.25)` and a run of 100 values that weigh 0.0075 each.
/// Runs may overlap the points and each other; the weights of a value then add up.
///
/// Every value listed can happen, even if its weight has underflowed to 0, and no other can. So the
/// least value of `500d6` is known to be 500, although no float holds its chance of 6⁻⁵⁰⁰.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    /// Ascending, each value once.
    points: Vec<(i64, f64)>,
    /// Each of at least [`SHORTEST_RUN`] values.
    runs: Vec<UniformRun>,
}

/// Refuses a roll that has `count` different values, if that is too many.
pub(super) fn check_value_count(count: u128) -> Result<()> {
    if count > limits::VALUES as u128 {
        return Err(Error::limit("this roll has more than the limit of 1e7 values")
            .with_help("use a narrower roll and multiply it, as in `1000 * (1..100)`"));
    }
    Ok(())
}

/// Sorts `points` by value, and makes one point of those that have the same value.
fn sort_and_merge(points: &mut Vec<(i64, f64)>) {
    if points.is_sorted_by(|(earlier, _), (later, _)| earlier < later) {
        return;
    }
    points.sort_by_key(|&(value, _)| value);
    points.dedup_by(|(value, weight), (kept_value, kept_weight)| {
        let is_repeat = value == kept_value;
        if is_repeat {
            *kept_weight += *weight;
        }
        is_repeat
    });
}

impl Distribution {
    /// A roll that always gives `value`.
    pub fn point(value: i64) -> Self {
        Self::from_ascending_points(vec![(value, 1.0)])
    }

    /// `points` may come in any order, and repeat.
    pub fn from_points(points: Vec<(i64, f64)>) -> Self {
        Self::from_parts(points, Vec::new())
    }

    /// `points` must ascend, and have each value once.
    pub(super) fn from_ascending_points(points: Vec<(i64, f64)>) -> Self {
        Self { points, runs: Vec::new() }
    }

    /// `points` may come in any order, and repeat; `runs` may be of any length.
    fn from_parts(mut points: Vec<(i64, f64)>, mut runs: Vec<UniformRun>) -> Self {
        runs.retain(|run| {
            let is_long = run.count >= SHORTEST_RUN;
            if !is_long {
                points.extend(run.points());
            }
            is_long
        });
        sort_and_merge(&mut points);
        Self { points, runs }
    }

    /// Every whole number from `low` to `high`, equally likely.
    pub fn uniform(low: i64, high: i64) -> Result<Self> {
        let count = u128::from(high.abs_diff(low)) + 1;
        check_value_count(count)?;
        let run = UniformRun { first: low, stride: 1, count: count as usize, weight: 1.0 / count as f64 };
        Ok(Self::from_parts(Vec::new(), vec![run]))
    }

    /// A roll of one of `parts`, each chosen with the probability given beside it.
    pub fn mix<'a>(parts: impl IntoIterator<Item = (&'a Self, f64)>) -> Result<Self> {
        let mut points = Vec::new();
        let mut runs = Vec::new();
        for (part, share) in parts {
            points.extend(part.points.iter().map(|&(value, weight)| (value, weight * share)));
            runs.extend(part.runs.iter().map(|run| UniformRun { weight: run.weight * share, ..*run }));
            if points.len() > limits::VALUES {
                // Merging the repeats on the way bounds the memory.
                let so_far = Self::from_parts(points, runs).within_limit()?;
                points = so_far.points;
                runs = so_far.runs;
            }
        }
        Self::from_parts(points, runs).within_limit()
    }

    /// The same distribution, unless it has too many different values.
    pub(super) fn within_limit(self) -> Result<Self> {
        if self.len() <= limits::VALUES {
            return Ok(self);
        }
        // Runs may overlap, so turn them into points to count each value once.
        let Self { mut points, runs } = self;
        let mut merged = 0;
        for run in runs {
            points.extend(run.points());
            // Merging only when the list has doubled bounds both the memory and the time.
            if points.len() > 2 * merged {
                sort_and_merge(&mut points);
                merged = points.len();
                check_value_count(merged as u128)?;
            }
        }
        sort_and_merge(&mut points);
        check_value_count(points.len() as u128)?;
        Ok(Self::from_ascending_points(points))
    }

    /// The values that are not held in runs, ascending.
    pub(super) fn points(&self) -> &[(i64, f64)] {
        &self.points
    }

    pub(super) fn runs(&self) -> &[UniformRun] {
        &self.runs
    }

    /// The number of values, where one that stands in several parts counts once for each.
    pub fn len(&self) -> usize {
        self.points.len() + self.runs.iter().map(|run| run.count).sum::<usize>()
    }

    /// Every value once with its weight, ascending.
    pub fn values(&self) -> Vec<(i64, f64)> {
        let in_runs = self.runs.iter().flat_map(|run| run.points());
        let mut values = self.points.iter().copied().chain(in_runs).collect();
        sort_and_merge(&mut values);
        values
    }

    /// The least and the greatest value, unless there is none.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        let of_points = self.points.first().zip(self.points.last()).map(|(&(low, _), &(high, _))| (low, high));
        let of_runs = self.runs.iter().map(|run| (run.first, run.last()));
        let of_parts = of_points.into_iter().chain(of_runs);
        of_parts.reduce(|(least, greatest), (low, high)| (least.min(low), greatest.max(high)))
    }

    /// The weight of all values together.
    pub fn total(&self) -> f64 {
        let of_points = self.points.iter().map(|&(_, weight)| weight);
        let of_runs = self.runs.iter().map(UniformRun::total);
        of_points.chain(of_runs).sum()
    }

    /// The weight of the values up to and including `last`.
    pub fn weight_to(&self, last: i64) -> f64 {
        let of_points = self.points.iter().take_while(|&&(value, _)| value <= last).map(|&(_, weight)| weight);
        let of_runs = self.runs.iter().map(|run| run.weight * run.count_to(last) as f64);
        of_points.chain(of_runs).sum()
    }

    /// The mean of the values, given that one of them is rolled.
    pub fn mean(&self) -> f64 {
        let of_points = self.points.iter().map(|&(value, weight)| value as f64 * weight);
        let of_runs = self.runs.iter().map(|run| run.total() * (run.first + run.last()) as f64 / 2.0);
        of_points.chain(of_runs).sum::<f64>() / self.total()
    }

    /// The least weight in any part, and at most 1.
    pub(super) fn lightest_weight(&self) -> f64 {
        let of_points = self.points.iter().map(|&(_, weight)| weight);
        let of_runs = self.runs.iter().map(|run| run.weight);
        of_points.chain(of_runs).fold(1.0, f64::min)
    }
}
