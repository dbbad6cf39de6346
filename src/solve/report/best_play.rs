//! Best play, which a report sets beside the scenario's own.

use super::best_order::BestOrder;
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::model::Scenario;
use crate::solve::best::{BestQuery, BestResult, Figure, best, has_choices};
use crate::solve::result::RunResult;

/// What best play gives, with the map of its moves.
#[derive(Clone)]
pub struct BestPlay {
    pub result: Result<BestResult>,
    /// Whether it was stopped, before it had a figure or in the search for advice.
    pub was_stopped: bool,
}

impl BestPlay {
    /// On a route that is planned, the best order already says which optional steps to take.
    pub(super) fn is_worth_seeking(scenario: &Scenario, listed: &RunResult) -> bool {
        has_choices(scenario) && !BestOrder::is_worth_seeking(scenario, listed)
    }

    pub(super) fn find(scenario: &Scenario, listed: &RunResult, work: u64, control: &Control) -> Self {
        let question = BestQuery::new(scenario, None, control);
        let result = best(BestQuery {
            work: work.min(question.work),
            as_written: Some(Figure::survival_in(listed)),
            ..question
        });
        let was_stopped = match &result {
            Ok(_) => control.check().is_err(),
            Err(error) => error.kind() == ErrorKind::Stopped,
        };
        Self { result, was_stopped }
    }
}
