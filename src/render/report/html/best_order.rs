//! The section that sets the best order of a route beside the listed one.

use super::chart::Chart;
use super::course;
use super::labels::{not_available, step_name, step_name_with_repeats};
use super::step_table::StepTable;
use crate::diagnostic::{ErrorKind, Naming, Result};
use crate::limits;
use crate::model::Scenario;
use crate::solve::plan::PlanResult;
use crate::solve::report::BestOrder;
use crate::solve::result::RunResult;

pub struct OrderComparison {
    pub caption: String,
    /// There are a chart and tables only if an order was found that improves on the listed one.
    pub chart: Option<Chart>,
    pub orders: Vec<OrderTable>,
}

pub struct OrderTable {
    pub heading: &'static str,
    pub table: StepTable,
}

impl OrderComparison {
    /// `None` if the route is of a kind that cannot be planned.
    pub fn of(scenario: &Scenario, listed: &RunResult, best: &Result<BestOrder>, naming: Naming) -> Option<Self> {
        match best {
            Ok(best) => Some(Self::compare(scenario, listed, best)),
            Err(error) if error.kind() == ErrorKind::Unsupported => None,
            Err(error) => Some(Self::caption_only(not_available(error, naming))),
        }
    }

    fn caption_only(caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), chart: None, orders: Vec::new() }
    }

    fn compare(scenario: &Scenario, listed: &RunResult, best: &BestOrder) -> Self {
        let plan = &best.plan;
        let (Some(best_run), Some(best_hp)) = (&best.run, plan.hp()) else {
            return Self::caption_only(no_order_found(plan));
        };
        let proof = proof(plan);

        let listed_ending = match listed.hp {
            Some(hp) if hp == best_hp => {
                return Self::caption_only(format!("The listed order ends with {hp} HP. {proof}"));
            }
            Some(hp) => format!("ends with {hp} HP"),
            None if listed.death > 0.0 => "dies".to_owned(),
            None => "gets stuck".to_owned(),
        };
        // A planned order has a row for each repeat of a step, and the listed order one for all of them.
        let listed_table = StepTable::brief(scenario, listed, step_name_with_repeats);
        let best_table = StepTable::brief(scenario, best_run, step_name);
        Self {
            caption: format!("As listed, the hero {listed_ending}. The order below ends with {best_hp} HP. {proof}"),
            chart: Some(course::comparison_chart(scenario, listed, best_run)),
            orders: vec![
                OrderTable { heading: "As listed", table: listed_table },
                OrderTable { heading: if plan.proved() { "Best order" } else { "Best found" }, table: best_table },
            ],
        }
    }
}

fn no_order_found(plan: &PlanResult) -> &'static str {
    if plan.proved() { "No order survives." } else { "No order that survives was found in time. That is not proved." }
}

/// How sure it is that the order found is the best.
fn proof(plan: &PlanResult) -> String {
    if plan.proved() {
        return "No order does better.".to_owned();
    }
    match plan.bound() {
        // A search that was stopped before it had a bound gives the largest amount there is.
        Some(limits::AMOUNT) | None => "That is not proved to be the best: time ran out.".to_owned(),
        Some(bound) => format!("Not proved: time ran out, and another may end with up to {bound} HP."),
    }
}
