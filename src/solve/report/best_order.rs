//! The best order of a route, which a report sets beside the listed one.

use super::charted_run;
use crate::control::Control;
use crate::diagnostic::{Error, Result};
use crate::model::Scenario;
use crate::solve::plan::{Goal, PlanResult, plan};
use crate::solve::result::RunResult;

/// A longer route is not planned, since the run of its best order would hold a row for each occurrence.
const MAX_OCCURRENCES: u64 = 200_000;

/// The best order that was found, and how it goes.
#[derive(Clone)]
pub struct BestOrder {
    pub plan: PlanResult,
    /// `None` if no order was found to survive.
    pub run: Option<RunResult>,
}

impl BestOrder {
    /// A plain route without chance is planned in any case. One step leaves nothing to choose.
    pub(super) fn is_worth_seeking(scenario: &Scenario, listed: &RunResult) -> bool {
        scenario.is_plain() && !listed.rolled && !scenario.is_timeline() && scenario.steps().len() > 1
    }

    /// Whether the route says that its order is to be planned. With scripts, optional steps alone are for best play.
    pub(super) fn is_meant_to_be_sought(scenario: &Scenario, listed: &RunResult) -> bool {
        let steps = || 0..scenario.steps().len();
        let has_an_order = scenario.goal().is_some()
            || scenario.has_several_ways_in()
            || steps().any(|step| !scenario.links(step).after.is_empty());
        let has_a_choice = scenario.is_plain() && steps().any(|step| scenario.is_optional(step));
        (has_an_order || has_a_choice) && !listed.rolled && !scenario.is_timeline() && steps().len() > 1
    }

    /// Whether it is a better answer than the `listed` run. If no order survives, a death as listed still shows why.
    pub(super) fn says_more_than(&self, listed: &RunResult) -> bool {
        listed.stuck > 0.0 || listed.unhurt_step.is_some() || self.plan.hp() > listed.hp
    }

    /// The search may use all of its time, so the run of the order that it finds has a control of its own.
    pub(super) fn find(scenario: &Scenario, search_control: &Control, run_control: &Control) -> Result<Self> {
        if scenario.occurrences() > MAX_OCCURRENCES {
            let cause = format!("a report plans at most {MAX_OCCURRENCES} steps; a plan on its own takes more");
            return Err(Error::limit(cause));
        }
        let plan = plan(scenario, Goal::Best, search_control)?;
        let run = match plan.order() {
            Some(order) => Some(charted_run::in_order(scenario, order, run_control)?),
            None => None,
        };
        Ok(Self { plan, run })
    }
}
