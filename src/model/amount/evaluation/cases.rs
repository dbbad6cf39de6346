//! Rolls that are tried value by value.
//!
//! A roll that is read twice, such as an argument of a define or a stat in a formula, must be the same
//! both times. So the amount is evaluated once for each combination of the values of such rolls, a
//! *case*, and the results are mixed.

use super::outcomes::Outcomes;
use super::points::Possibility;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Workspace;

/// Parts are mixed into one as soon as they hold more values than this, which bounds their memory.
const MAX_UNMIXED_VALUES: usize = 1 << 22;

/// Every combination of the values of some independent rolls.
pub struct Cases {
    value_lists: Vec<Vec<Possibility>>,
    count: usize,
}

impl Cases {
    pub fn of<'r>(rolls: impl Iterator<Item = &'r Outcomes>, workspace: &mut Workspace) -> Result<Self> {
        let mut cases = Self { value_lists: Vec::new(), count: 1 };
        for roll in rolls {
            let values = roll.clone().into_sorted_points(workspace)?;
            cases.count = check_case_count(cases.count.saturating_mul(values.len()))?;
            cases.value_lists.push(values);
        }
        Ok(cases)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Shows `set` the index and the value of each roll in the case with this number. Gives its probability.
    pub fn enter(&self, case: usize, mut set: impl FnMut(usize, Outcomes)) -> f64 {
        // The number of a case has one digit for each roll, which picks its value.
        let mut digits = case;
        let mut probability = 1.0;
        for (index, values) in self.value_lists.iter().enumerate() {
            let point = &values[digits % values.len()];
            digits /= values.len();
            set(index, Outcomes::Fixed(point.value.clone()));
            probability *= point.weight;
        }
        probability
    }
}

/// Gives `count` back, unless that many cases are past the limit.
pub fn check_case_count(count: usize) -> Result<usize> {
    if count > limits::VALUES {
        return Err(
            Error::limit("this formula combines more than the limit of 1e7 values").with_help("use narrower rolls")
        );
    }
    Ok(count)
}

/// The outcomes of cases that exclude each other, gathered one at a time.
#[derive(Default)]
pub struct Mixture {
    parts: Vec<(Outcomes, f64)>,
    unmixed_values: usize,
    /// That of all cases so far.
    probability: f64,
}

impl Mixture {
    pub fn add(&mut self, outcomes: Outcomes, probability: f64, workspace: &mut Workspace) -> Result<()> {
        self.unmixed_values += outcomes.len();
        self.probability += probability;
        self.parts.push((outcomes, probability));
        if self.unmixed_values > MAX_UNMIXED_VALUES && self.parts.len() > 1 {
            let mixed = Outcomes::mix(std::mem::take(&mut self.parts), workspace)?;
            // The weights of a mixed roll add up to the probability so far, but a fixed number has none.
            let share = if mixed.is_fixed() { self.probability } else { 1.0 };
            self.parts.push((mixed, share));
            self.unmixed_values = 0;
        }
        Ok(())
    }

    pub fn finish(self, workspace: &mut Workspace) -> Result<Outcomes> {
        Outcomes::mix(self.parts, workspace)
    }
}
