//! The exact search and the local one, side by side on all cores.
//!
//! One thread *leads*. It takes turns at both searches, by counted work, and takes nothing from the others, so a
//! search that ends with a proof gives the same order on every machine. Each other core *helps* with a local search
//! of its own, whose best order is used if there is no proof.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::beam::BeamSearch;
use super::goal::Goal;
use super::local::{Elite, Elites, LocalSearch, Showcase};
use super::memory::{MemoryBudget, STATES_PER_LOCAL_STATE};
use super::problem::OrderProblem;
use super::result::{PlanResult, SurvivingOrder};
use crate::control::{Control, Effort};
use crate::diagnostic::Result;
use crate::parallel;

/// The exact search goes alone for so many polls, since it settles most routes at once: about 10 ms, or with the
/// tight bound about a second.
const HEAD_START: u64 = 20;
const HEAD_START_WITH_TIGHT_BOUND: u64 = 3000;
/// Without the tight bound, a proof is the less likely the more groups there are. So the leader gives the local
/// search the work of the exact one once for each so many groups.
const GROUPS_PER_SHARE: u64 = 30;

/// Improves `plan` until `goal` is met, or until neither search is of use any more.
pub fn search(
    plan: &mut PlanResult,
    problem: &OrderProblem,
    goal: Goal,
    states: usize,
    control: &Control,
) -> Result<()> {
    let occurrences = problem.route.scenario.occurrences();
    let budget = MemoryBudget::new(states, occurrences);
    let (exact_control, exact_effort) = control.within_effort(u64::MAX);
    let mut exact = BeamSearch::new(problem, &budget, goal, &exact_control)?;
    let mut exact_goes_on = true;
    let head_start =
        |exact: &BeamSearch| if exact.has_tight_bound() { HEAD_START_WITH_TIGHT_BOUND } else { HEAD_START };
    while exact_goes_on && exact_effort.polls() < head_start(&exact) {
        exact_goes_on = exact.next_pass(plan)?;
    }
    if goal.is_met_by(plan) {
        return Ok(());
    }

    let local_budget = MemoryBudget::new(states / STATES_PER_LOCAL_STATE, occurrences);
    let showcase = Showcase::default();
    let (local_control, local_effort) = control.within_effort(u64::MAX);
    let mut local = LocalSearch::new(problem, local_budget, 0, goal, &local_control)?;
    if let (Some(local), Some(best), true) = (&mut local, &plan.best, plan.is_resumed) {
        local.elites.add(&Elite { order: problem.groups.groups_of(&best.steps), hp: best.hp });
    }
    let leader = Leader {
        problem,
        goal,
        share: if exact.has_tight_bound() { 1 } else { 1 + problem.groups.list.len() as u64 / GROUPS_PER_SHARE },
        exact: exact_goes_on.then_some(exact),
        exact_effort,
        local,
        local_effort,
        showcase: &showcase,
        control,
    };
    if goal != Goal::Best || leader.local.is_none() {
        return leader.lead(plan);
    }

    let is_over = Arc::new(AtomicBool::new(false));
    let helpers_control = control.clone().stop_when({
        let is_over = is_over.clone();
        move || is_over.load(Ordering::Relaxed)
    });
    // A helper ends only with an error, which mostly says that it was stopped.
    let help = |number| _ = help(problem, local_budget, number, &showcase, &helpers_control);
    let led = parallel::with_helpers(help, || {
        let led = leader.lead(plan);
        is_over.store(true, Ordering::Relaxed);
        led
    });
    offer_best(&showcase.elites(), problem, plan);
    led
}

fn offer_best(elites: &Elites, problem: &OrderProblem, plan: &mut PlanResult) {
    if let Some(best) = elites.best().filter(|best| Some(best.hp) > plan.hp()) {
        plan.offer(SurvivingOrder { steps: problem.groups.steps_of(&best.order, problem.route), hp: best.hp });
    }
}

fn help(
    problem: &OrderProblem,
    budget: MemoryBudget,
    number: usize,
    showcase: &Showcase,
    control: &Control,
) -> Result<()> {
    let Some(mut local) = LocalSearch::new(problem, budget, number as u64, Goal::Best, control)? else { return Ok(()) };
    loop {
        control.check()?;
        local.elites = showcase.elites();
        let run = local.next_run();
        showcase.add(&local.elites);
        run?;
    }
}

struct Leader<'s> {
    problem: &'s OrderProblem<'s>,
    goal: Goal,
    /// `None` once no further pass is of use.
    exact: Option<BeamSearch<'s>>,
    exact_effort: Effort,
    /// `None` if the route does not suit it.
    local: Option<LocalSearch<'s>>,
    local_effort: Effort,
    /// The work of the local search, in multiples of that of the exact one.
    share: u64,
    showcase: &'s Showcase,
    control: &'s Control,
}

impl Leader<'_> {
    fn lead(mut self, plan: &mut PlanResult) -> Result<()> {
        loop {
            self.search_locally(self.share * self.exact_effort.polls().max(1), plan)?;
            let Some(exact) = self.exact.as_mut().filter(|_| !self.goal.is_met_by(plan)) else { break };
            if !exact.next_pass(plan)? {
                self.exact = None;
            }
        }
        // With no proof to come, the local search goes on until it has found nothing for as long as it had run.
        let mut hp_before = None;
        while self.goal == Goal::Best && hp_before != Some(plan.hp()) {
            hp_before = Some(plan.hp());
            self.search_locally(2 * self.local_effort.polls(), plan)?;
        }
        Ok(())
    }

    /// Makes runs of the local search until it has taken so many `polls` in all, or the goal is met.
    fn search_locally(&mut self, polls: u64, plan: &mut PlanResult) -> Result<()> {
        let Some(local) = &mut self.local else { return Ok(()) };
        while self.local_effort.polls() < polls && !self.goal.is_met_by(plan) {
            let run = local.next_run();
            offer_best(&local.elites, self.problem, plan);
            self.showcase.add(&local.elites);
            plan.report_to(self.control);
            run?;
        }
        Ok(())
    }
}
