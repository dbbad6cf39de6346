//! What a search for a least value has found so far.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::obstacle::Obstacle;
use crate::diagnostic::Error;
use crate::model::Parameter;
use crate::solve::plan::PlanResult;
use crate::solve::result::{RunResult, Sample};

/// The least value that survives.
///
/// A search closes in from two sides: it lowers `value` and raises `fails_below`. When the two meet,
/// the answer is proved.
#[derive(Clone, Debug)]
pub struct MinResult {
    pub(crate) value: Option<i64>,
    pub(crate) proved: bool,
    pub(crate) fails_above: Vec<RangeInclusive<i64>>,
    /// For any order: an order that survives with the value.
    pub(crate) plan: Option<PlanResult>,
    pub(crate) parameter: Parameter,
    /// The values that are searched.
    pub(crate) values: RangeInclusive<i64>,
    /// Every value of the range below this is known to fail.
    pub(crate) fails_below: i64,
    /// The highest value that was seen to fail: in a search for the greatest value, to survive.
    pub(super) highest_rejected: Option<i64>,
    /// In such a search, how far the first values were seen to fail.
    pub(super) first_values_fail_to: Option<i64>,
    /// The value at which a scan ended, since it could not be told whether it survives.
    pub(crate) undecided: Option<i64>,
    /// Why a value below the answer could not be tried, if it is too large to work out.
    pub(crate) refusal: Option<Error>,
    /// Where more may hurt: how far above the answer every value was tried.
    pub(crate) checked_to: Option<i64>,
    /// Why no value survives, if that can be said.
    pub(crate) obstacle: Option<Obstacle>,
    /// Present if the values were tried by samples: the runs and the seed of each.
    pub(crate) sample: Option<Sample>,
    /// The sampled runs that were cut off at the value, and at the highest that failed. The answer rests on those two.
    pub(crate) cut_off_at: u64,
    pub(crate) cut_off_below: u64,
    pub(crate) was_stopped: bool,
    /// Those runs that took long, by their value.
    pub(super) runs: BTreeMap<i64, RunResult>,
}

impl MinResult {
    /// Nothing is known yet.
    pub(super) fn new(parameter: &Parameter, values: RangeInclusive<i64>) -> Self {
        Self {
            value: None,
            proved: false,
            fails_above: Vec::new(),
            plan: None,
            parameter: parameter.clone(),
            fails_below: *values.start(),
            values,
            highest_rejected: None,
            first_values_fail_to: None,
            undecided: None,
            refusal: None,
            checked_to: None,
            obstacle: None,
            sample: None,
            cut_off_at: 0,
            cut_off_below: 0,
            was_stopped: false,
            runs: BTreeMap::new(),
        }
    }

    /// The least value found to survive; `None` if none was.
    pub fn value(&self) -> Option<i64> {
        self.value
    }

    /// Whether the value is certain to be the least, or certain not to exist. It is false only if
    /// the search was stopped, ran out of memory for orders, met a lower value that it could not decide, or went by
    /// [samples](crate::Control::exact).
    pub fn proved(&self) -> bool {
        self.proved
    }

    /// Whether the search ended before its two sides met, so that the least may be far below the value.
    pub(crate) fn is_unfinished(&self) -> bool {
        self.was_stopped || self.refusal.is_some() || self.undecided.is_some()
    }

    /// Whether the value below the answer has been seen to fail.
    pub(crate) fn is_at_an_edge(&self) -> bool {
        self.value.is_some_and(|value| self.highest_rejected == Some(value - 1))
    }

    /// Higher values that were seen to fail, since more is not always better. There may be others.
    pub fn fails_above(&self) -> &[RangeInclusive<i64>] {
        &self.fails_above
    }
}
