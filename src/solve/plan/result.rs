//! What a search for an order has found so far.

use rustc_hash::FxHashSet;

use super::hopeless::Hopeless;
use crate::diagnostic::Result;
use crate::limits;
use crate::model::{Fields, Key, Scenario, Value};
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
        let Some(order) = self.order() else { return Ok(None) };
        // One step past the limit is enough for the error.
        let repeats = order.chunk_by(|step, next| step == next).take(limits::STEPS + 1);
        let mut steps: Vec<_> = repeats.map(|copies| self.written_step(copies[0], copies.len())).collect();
        if steps.is_empty() {
            // A scenario needs a step.
            let mut nothing = Fields::default();
            nothing.put(Key::Name, Value::Text("Nothing".into()));
            steps.push(nothing);
        }
        let planned = self.route.with_steps(steps)?;
        if planned.slips().is_empty() {
            return Ok(Some(planned));
        }
        // A stat or a counter has lost its only reader. So the steps that are left out stay, and do not occur.
        let taken: FxHashSet<_> = order.iter().collect();
        let left_out =
            (0..self.route.steps().len()).filter(|step| !taken.contains(step) && !self.route.is_junction(*step));
        let steps = planned.steps().iter().cloned().chain(left_out.map(|step| self.written_step(step, 0)));
        self.route.with_steps(steps.collect()).map(Some)
    }

    /// A step of the route as it stands in a fixed order, taken so many `times` in a row.
    fn written_step(&self, step: usize, times: usize) -> Fields {
        let mut fields = self.route.steps()[step].clone();
        fields.put(Key::Name, Value::Text(self.route.label(step).into()));
        // A name may stand on several steps of the order, so `after` could not tell them apart.
        for key in [Key::After, Key::AfterAny, Key::Goal, Key::Optional, Key::Times] {
            fields.remove(key);
        }
        if times != 1 {
            fields.put(Key::Times, Value::Count(times as i64));
        }
        fields
    }
}
