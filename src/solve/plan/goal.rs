//! When a search for an order may end.

use super::result::PlanResult;

/// A survey of the steps may take about a second. Before a narrow search, it may take about as long as that search.
const POLLS_FOR_A_SURVEY: u64 = 2000;
const LEAST_POLLS_FOR_A_SURVEY: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Once the best order is proved.
    Best,
    /// At the first order that survives, or after a pass that keeps `width` partial orders.
    Any { width: usize },
}

impl Goal {
    pub(super) fn is_met_by(self, plan: &PlanResult) -> bool {
        match self {
            Self::Best => plan.proved,
            Self::Any { .. } => plan.proved || plan.best.is_some(),
        }
    }

    /// The effort that may go to a survey of a route with scripts.
    pub(super) fn polls_for_a_survey(self) -> u64 {
        (self.width_limit() as u64).clamp(LEAST_POLLS_FOR_A_SURVEY, POLLS_FOR_A_SURVEY)
    }

    /// The most partial orders of one length that a pass may keep.
    pub(super) fn width_limit(self) -> usize {
        match self {
            Self::Best => usize::MAX,
            Self::Any { width } => width,
        }
    }
}
