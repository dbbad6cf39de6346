//! What a search for an order has found so far.

use super::hopeless::Hopeless;
use super::written;
use crate::control::{Control, Progress};
use crate::diagnostic::Result;
use crate::limits;
use crate::model::Scenario;
use crate::solve::result::RunResult;

/// The order of a route that ends with the most HP.
///
/// A search closes in from two sides: it finds better orders, and lowers the bound on all others.
/// When the two meet, the answer is proved.
#[derive(Clone, Debug)]
pub struct PlanResult {
    /// With its steps as they were listed.
    pub(crate) route: Scenario,
    pub(super) best: Option<SurvivingOrder>,
    /// The best order as the search had it, if that has passive steps.
    with_passive_steps: Option<Vec<usize>>,
    /// Whether the search goes on from an order of an earlier one.
    pub(super) is_resumed: bool,
    pub(super) proved: bool,
    /// No order ends with more HP. It is 0 if none survives.
    pub(super) bound: i64,
    pub(crate) hopeless: Option<Hopeless>,
    /// `None` for a map, if the listed order is not allowed, or if the search was stopped before it was played to its end.
    pub(crate) listed_run: Option<Box<RunResult>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SurvivingOrder {
    /// One for each occurrence.
    pub steps: Vec<usize>,
    /// At the end.
    pub hp: i64,
}

impl PlanResult {
    /// Nothing is known yet.
    pub(super) fn new(route: &Scenario) -> Self {
        Self {
            route: route.clone(),
            best: None,
            with_passive_steps: None,
            is_resumed: false,
            proved: false,
            bound: limits::AMOUNT,
            hopeless: None,
            listed_run: None,
        }
    }

    /// The HP that an order must exceed to be of use.
    #[inline]
    pub(super) fn hp_to_beat(&self) -> i64 {
        self.hp().unwrap_or(0)
    }

    /// Keeps `order` if it is the best so far.
    pub(super) fn offer(&mut self, order: SurvivingOrder) {
        if Some(order.hp) > self.hp() {
            self.best = Some(order);
        }
        self.tighten_bound(self.bound);
    }

    /// Replaces the best order by one that ends with at least as much HP.
    pub(super) fn replace_best(&mut self, order: SurvivingOrder) {
        self.best = Some(order);
        self.tighten_bound(self.bound);
    }

    /// Notes that no order but the best so far ends with more HP than `bound`.
    pub(super) fn tighten_bound(&mut self, bound: i64) {
        let best = self.hp_to_beat();
        self.bound = self.bound.min(bound).max(best);
        self.proved = self.bound == best;
    }

    /// Notes that no order beats the best so far.
    pub(super) fn mark_proved(&mut self) {
        self.tighten_bound(0);
    }

    pub(super) fn report_to(&self, control: &Control) {
        control.report_order(self.order());
        control.report(Progress::Plan { best: self.hp(), bound: self.bound });
    }

    /// Once the search has ended. No answer shows such steps.
    pub(super) fn hide_passive_steps(&mut self) {
        let Some(best) = &mut self.best else { return };
        if best.steps.iter().any(|&step| self.route.is_passive(step)) {
            self.with_passive_steps = Some(best.steps.clone());
            best.steps.retain(|&step| !self.route.is_passive(step));
        }
    }

    /// The best order found, as indices into the steps (from 0), one for each occurrence. Optional
    /// steps may be missing. `None` if no order was found to survive.
    pub fn order(&self) -> Option<&[usize]> {
        self.best.as_ref().map(|best| &best.steps[..])
    }

    /// The HP with which that order ends.
    pub fn hp(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.hp)
    }

    /// Whether the order is certain to be the best, or certain not to exist.
    pub fn proved(&self) -> bool {
        self.proved
    }

    /// No order ends with more HP than this. `None` if it is proved that none survives.
    pub fn bound(&self) -> Option<i64> {
        if self.proved { self.hp() } else { Some(self.bound) }
    }

    /// The route with its steps in that order, which [`Scenario::run`] takes to the same HP. `None`
    /// if there is no order.
    ///
    /// # Errors
    ///
    /// If the order, written out, has more than 1e6 steps.
    pub fn scenario(&self) -> Result<Option<Scenario>> {
        let order = self.with_passive_steps.as_deref().or(self.order());
        order.map(|order| written::in_order(&self.route, order)).transpose()
    }
}
