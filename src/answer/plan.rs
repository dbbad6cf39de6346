//! In which order?

use serde::{Serialize, Serializer};

use super::step_number;
use crate::control::Control;
use crate::diagnostic::{Error, Result};
use crate::model::Scenario;
use crate::solve::plan::{Goal, PlanResult, plan_onward};
use crate::solve::result::RunResult;
use crate::solve::review::{Review, review, run_in_advance};

impl Scenario {
    /// Finds the order of a route that ends with the most HP, leaving out optional steps where
    /// that helps.
    ///
    /// The problem is NP-hard. Routes of a hundred steps mostly take a moment, but a hard one can
    /// take minutes before memory ends the search; [`plan_with`](Self::plan_with) takes a time limit.
    ///
    /// # Errors
    ///
    /// Of kind [`Unsupported`](crate::ErrorKind::Unsupported) for a party, a timeline, a route with chance, and one
    /// with `while`; and as for [`run`](Self::run).
    pub fn plan(&self) -> Result<Plan, Error> {
        self.plan_with(&Control::new())
    }

    /// [`plan`](Self::plan), under the caller's control. When stopped, it gives the best order found
    /// and a bound, not proved.
    ///
    /// # Errors
    ///
    /// As for `plan`.
    pub fn plan_with(&self, control: &Control) -> Result<Plan, Error> {
        self.plan_onward(&[], control)
    }

    /// [`plan_with`](Self::plan_with), going on from an order that an `earlier` search of this scenario
    /// [has told of](Control::on_best_order). The answer is no worse than that order. One that does not fit is passed over.
    ///
    /// # Errors
    ///
    /// As for `plan`.
    pub fn plan_onward(&self, earlier: &[usize], control: &Control) -> Result<Plan, Error> {
        Ok(Plan::new(plan_onward(self, Goal::Best, earlier, control)?, control))
    }
}

/// The order of a route that ends with the most HP.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) result: PlanResult,
    /// That of the best order, if it was made in advance.
    run: Option<Result<RunResult>>,
}

impl Plan {
    pub(super) fn new(result: PlanResult, control: &Control) -> Self {
        let run = result.order().and_then(|order| run_in_advance(&result.route, order, control));
        Self { result, run }
    }

    /// The route with its steps as they were listed.
    pub(crate) fn route(&self) -> &Scenario {
        &self.result.route
    }

    /// The best order found, as indices into the steps (from 0), one for each occurrence. Optional
    /// steps may be missing. On a map, each tile is a step, as in [`Scenario::to_toml`]. `None` if no order was found to survive.
    pub fn order(&self) -> Option<&[usize]> {
        self.result.order()
    }

    /// The HP with which that order ends.
    pub fn hp(&self) -> Option<i64> {
        self.result.hp()
    }

    /// Whether the order is certain to be the best, or certain not to exist.
    pub fn proved(&self) -> bool {
        self.result.proved()
    }

    /// No order ends with more HP than this. `None` if it is proved that none survives.
    pub fn bound(&self) -> Option<i64> {
        self.result.bound()
    }

    /// The route with its steps in that order, which [`Scenario::run`] takes to the same HP. Each step keeps, as
    /// `after`, those that opened the way to it. `None` if there is no order.
    ///
    /// # Errors
    ///
    /// If the order, written out, has more than 1e6 steps.
    pub fn scenario(&self) -> Result<Option<Scenario>> {
        self.result.scenario()
    }

    /// The order step by step, if there is one. Most of it is worked out on demand, since only the text shows it.
    pub(crate) fn review(&self) -> Option<Result<Review>> {
        Some(review(self.route(), self.order()?, self.run.clone()))
    }

    /// The order as JSON has it.
    pub(super) fn step_numbers(&self) -> Option<Vec<usize>> {
        Some(self.order()?.iter().copied().map(step_number).collect())
    }
}

#[derive(Serialize)]
struct PlanJson {
    objective: &'static str,
    order: Option<Vec<usize>>,
    hp: Option<i64>,
    proved: bool,
    bound: Option<i64>,
    listed_hp: Option<i64>,
}

impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = PlanJson {
            objective: "final_hp",
            order: self.step_numbers(),
            hp: self.hp(),
            proved: self.proved(),
            bound: self.bound(),
            listed_hp: self.result.listed_run.as_ref().and_then(|run| run.hp),
        };
        json.serialize(serializer)
    }
}
