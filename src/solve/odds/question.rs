//! What every pass over a scenario is given.

use crate::control::Control;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Workspace;
use crate::model::Scenario;
use crate::rules::{Order, Schedule};

/// A scenario with chance, the order in which it is taken, and the caller's limits.
#[derive(Clone, Copy)]
pub struct OddsQuery<'a> {
    pub scenario: &'a Scenario,
    pub order: Order<'a>,
    pub control: &'a Control,
}

impl<'a> OddsQuery<'a> {
    /// Refuses an order with too many occurrences, and names the step that passes the limit.
    pub fn new(scenario: &'a Scenario, order: Order<'a>, control: &'a Control) -> Result<Self> {
        let mut occurrences = 0;
        for row in order.rows(scenario) {
            occurrences += order.repeats(row, scenario);
            if occurrences > limits::OCCURRENCES_WITH_CHANCE {
                let error = Error::limit("a scenario with chance has more than the limit of 1e6 occurrences");
                return Err(scenario.in_step(order.step(row), error));
            }
        }
        Ok(Self { scenario, order, control })
    }

    pub fn schedule(self, workspace: &mut Workspace) -> Result<Schedule<'a>> {
        Schedule::new(self.scenario, self.order, workspace)
    }
}
