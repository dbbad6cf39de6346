//! In which order? docs/planning.md gives the method.

mod answer;
mod beam;
mod board;
mod bound;
mod direct;
mod facts;
mod layer;
mod lure;
pub(crate) mod plain;
mod prices;
mod roles;
mod table;

#[cfg(feature = "cli")]
pub(crate) use answer::Hopeless;
pub use answer::Plan;
use answer::Route;
use beam::Beam;
use board::Board;
use bound::Bounds;
use facts::Facts;
use prices::Prices;

use super::run::{Detail, run_if_fixed};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::math::Workspace;
use crate::model::Scenario;
use crate::rules::{Lowerer, Order, Stats};

/// When a search may end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Best,
    /// At the first order that survives, or after a pass that keeps `width` partial orders.
    Any {
        width: usize,
    },
}

impl Scenario {
    /// Finds the order of a route that ends with the most HP, leaving out optional steps where
    /// that helps.
    ///
    /// The problem is NP-hard. Routes of a hundred steps mostly take a moment, but a hard one can
    /// take minutes before memory ends the search; [`plan_with`](Self::plan_with) takes a time limit.
    ///
    /// # Errors
    ///
    /// Of kind [`ErrorKind::Unsupported`] for a timeline or a route with chance, and as for [`run`](Self::run).
    pub fn plan(&self) -> Result<Plan> {
        self.plan_with(&Control::new())
    }

    /// [`plan`](Self::plan), under the caller's control. When stopped, it gives the best order found
    /// and a bound, not proved.
    ///
    /// # Errors
    ///
    /// As for `plan`.
    pub fn plan_with(&self, control: &Control) -> Result<Plan> {
        plan(self, Goal::Best, control)
    }
}

pub(crate) fn plan(scenario: &Scenario, goal: Goal, control: &Control) -> Result<Plan> {
    if scenario.is_timeline() {
        return Err(
            Error::unsupported("this is a timeline, whose order is fixed by `at`").help("only a route can be planned")
        );
    }
    if scenario.occurrences() > limits::OCCURRENCES_IN_A_PLAN {
        return Err(Error::limit("the route has more than the limit of 1e7 occurrences for a plan"));
    }
    let mut plan = Plan { route: scenario.clone(), best: None, proved: false, bound: limits::AMOUNT, hopeless: None };
    match search(scenario, goal, &mut plan, control) {
        Err(error) if error.kind() != ErrorKind::Stopped => Err(scenario.locate(error)),
        _ => Ok(plan),
    }
}

impl Plan {
    /// Keeps `route` if it is the best so far.
    fn offer(&mut self, route: Route) {
        if Some(route.hp) > self.hp() {
            self.best = Some(route);
        }
        self.tighten(self.bound);
    }

    /// Notes that no order but the best so far ends with more HP than `bound`.
    fn tighten(&mut self, bound: i64) {
        let best = self.hp().unwrap_or(0);
        self.bound = self.bound.min(bound).max(best);
        self.proved = self.bound == best;
    }
}

/// The HP with which `steps` end by the rules of `run`, if they survive. It is not stopped, so that
/// even a search that is stopped at once has the listed order to give.
fn replay(scenario: &Scenario, steps: &[usize]) -> Result<Option<i64>> {
    let run = run_if_fixed(scenario, Order::Given(steps), Detail::default(), &Control::new())?;
    run.map(|run| run.hp)
        .ok_or_else(|| Error::unsupported("this route has chance, and an order is planned only for fixed numbers"))
}

fn search(scenario: &Scenario, goal: Goal, plan: &mut Plan, control: &Control) -> Result<()> {
    let mut ws = Workspace::new(control);
    let mut lowerer = Lowerer::new(scenario, &mut ws)?;
    let facts = Facts::new(scenario, &mut lowerer, &mut ws)?;
    if let Ok(kit) = lowerer.kit(facts.gains, &mut ws) {
        plan.tighten(kit.cap);
    }
    // Chance is refused even in a step that the search would never reach.
    for step in 0..scenario.steps().len() {
        facts::if_possible(facts::lower(scenario, step, Stats::default(), &mut lowerer, &mut ws))?;
    }
    let mut offer = |steps: Vec<usize>| -> Result<()> {
        if let Some(hp) = replay(scenario, &steps)? {
            plan.offer(Route { steps, hp });
        }
        Ok(())
    };
    // The listed order comes first, so that it stands unless another is better.
    offer(facts.sorted_copies())?;
    if let Some(steps) = direct::order(&facts, &mut lowerer, &mut ws)? {
        offer(steps)?;
        plan.tighten(0);
    }
    if plan.best.is_some() && (plan.proved || goal != Goal::Best) {
        return Ok(());
    }

    let board = Board::new(&facts, &mut lowerer, &mut ws)?;
    let bounds = Bounds::new(&facts, &board, &mut lowerer, &mut ws)?;
    plan.hopeless = bounds.hopeless(&facts, &board);
    if plan.proved || plan.hopeless.is_some() {
        plan.tighten(0);
        return Ok(());
    }
    let searched = Beam::new(&facts, &board, &bounds, Prices::new(&facts, &board, lowerer, ws), goal).improve(plan);
    match &plan.best {
        Some(best) if replay(scenario, &best.steps)? != Some(best.hp) => {
            Err(Error::unsupported("the order that was found does not replay to the same HP; this is a fault in onehp"))
        }
        _ => searched,
    }
}
