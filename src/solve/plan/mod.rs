//! The order of a route that ends with the most HP.
//!
//! [`plan`] does four things in turn, and its [`PlanResult`] is valid at every moment between:
//!
//! 1. It tries the listed order, and an order that can be written down without a search (`direct`).
//! 2. It looks for a simple reason why no order survives (`hopeless`).
//! 3. It runs two searches side by side (`search`). That of `beam` goes over sets of finished steps, drops what its
//!    `bound` shows to be no better than the best order so far, and gives the proofs. That of `local` changes whole
//!    orders, and finds good ones on long routes.
//! 4. It takes needless steps and detours out of the best order (`polish`), and replays it.
//!
//! Which shortcuts and bounds hold for a route is not decided here, but in `solve::shortcuts`.
//!
//! The problem is strongly NP-hard: blows that must add up exactly to max HP between full heals are 3-partition. That
//! is why the search always holds a best order and a bound, and can stop at any time.
//!
//! A stop also ends a long fight or a large roll. Polishing is done all the same, and three more things each get about
//! a tenth of a second of grace:
//!
//! | Work | If that is too short |
//! | --- | --- |
//! | Playing the listed order, so that there is one to give | There is no order. |
//! | Replaying the best order by the rules of `run` | It is given as the search played it. |
//! | Playing it for the table of its steps | There is no table. |
//!
//! The table of an order of more than 20,000 steps, and its column "cheaper at attack", are worked out when the text is
//! written, and left out if they would take more than about a second.

mod beam;
mod bound;
mod direct;
mod gain_order;
mod goal;
mod grouping;
mod groups;
mod hopeless;
mod layer;
mod local;
mod memory;
mod next_steps;
mod outcomes;
pub(crate) mod plain;
mod polish;
mod problem;
mod ranking;
mod refusal;
mod result;
mod route;
mod search;
mod survey;
mod trail;
mod walker;
mod written;

pub(crate) use goal::Goal;
use groups::StepGroups;
pub(crate) use hopeless::Hopeless;
use memory::MemoryBudget;
use outcomes::{OutcomeCache, STARTING_STATS};
use problem::{OrderProblem, groups_of};
pub(crate) use refusal::refuse_unplannable;
use refusal::{has_chance, refuse_too_long};
pub use result::PlanResult;
use result::SurvivingOrder;
use route::{Route, ignore_bad_amounts, refuse_evident_chance};

use super::result::{Detail, RunResult};
use super::{fixed, scripted, unwinnable};
use crate::control::Control;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::limits;
use crate::math::Workspace;
use crate::model::{Fields, Scenario};
use crate::rules::program::Program;
use crate::rules::{Order, Resolver, StatGains};

/// Searches until `goal` is met. When stopped or out of memory, it gives the best found, not proved.
pub(crate) fn plan(scenario: &Scenario, goal: Goal, control: &Control) -> Result<PlanResult> {
    plan_onward(scenario, goal, &[], control)
}

/// The same, from the best order of an `earlier` search. It is passed over unless it is allowed, and survives.
pub(crate) fn plan_onward(scenario: &Scenario, goal: Goal, earlier: &[usize], control: &Control) -> Result<PlanResult> {
    refuse_unplannable(scenario)?;
    refuse_too_long(scenario)?;
    let mut plan = PlanResult::new(scenario);

    let emptied =
        scenario.steps().iter().any(Fields::is_absent).then(|| scenario.with_absent_steps_emptied()).transpose()?;
    let route = emptied.as_ref().unwrap_or(scenario);
    unless_stopped(improve(&mut plan, route, goal, earlier, control)).map_err(|error| scenario.locate(error))?;
    control.report_order(plan.order());
    plan.hide_passive_steps();
    Ok(plan)
}

/// A stop is no error, since the plan is valid at every moment.
fn unless_stopped(result: Result<()>) -> Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::Stopped { Ok(()) } else { Err(error) })
}

fn improve(plan: &mut PlanResult, scenario: &Scenario, goal: Goal, earlier: &[usize], given: &Control) -> Result<()> {
    // A low limit on states shrinks the search. It must not also refuse a roll that decides nothing,
    // such as an attack of `50 + 2d6` against 40 HP.
    let states = given.state_limit();
    let control = &given.clone().max_states(states.max(limits::STATES));
    // With grace, even a search that is stopped at once mostly has the listed order to give.
    let route = if scenario.is_plain() {
        begin_plain(plan, scenario, &control.with_grace())?
    } else {
        begin_scripted(plan, scenario, &control.with_grace())?
    };
    if !earlier.is_empty()
        && earlier.iter().all(|&step| step < scenario.steps().len())
        && route.allows(earlier)
        && let Some(hp) = replay(scenario, Order::Given(earlier), &control.with_grace())?.hp
    {
        plan.offer(SurvivingOrder { steps: earlier.to_vec(), hp });
        plan.is_resumed = true;
    }
    let replayed = plan.best.clone();

    // Even if it is already proved that no order survives, the reason is still worth finding.
    if plan.best.is_none() || !goal.is_met_by(plan) {
        unless_stopped(search_route(plan, &route, goal, states, control))?;
    }
    unless_stopped(polish::polish(plan, &route))?;
    match &plan.best {
        Some(best) if plan.best != replayed => check(best, &route, &control.with_grace()),
        _ => Ok(()),
    }
}

/// The route, after all that needs no search.
fn begin_plain<'s>(plan: &mut PlanResult, scenario: &'s Scenario, control: &Control) -> Result<Route<'s>> {
    let workspace = &mut Workspace::new(control);
    refuse_evident_chance(scenario, workspace)?;
    let resolver = &mut Resolver::new(scenario, workspace)?;
    let route = Route::plain(scenario, resolver, workspace)?;
    // No order ends above the highest max HP. Like every bound, this holds only where the shortcuts do.
    if route.shortcuts.is_some()
        && let Ok(healing) = resolver.healing(route.all_gains, workspace)
    {
        plan.tighten_bound(healing.cap);
    }
    // Chance is refused even in a step that the search would never reach.
    for step in 0..scenario.steps().len() {
        ignore_bad_amounts(route.effect(step, StatGains::default(), resolver, workspace))?;
    }
    let listed_order = try_listed_order(plan, &route, control)?;
    if let Some(steps) = direct::best_order(&route, resolver, workspace)? {
        if steps != listed_order
            && let Some(hp) = replay(scenario, Order::Given(&steps), control)?.hp
        {
            plan.offer(SurvivingOrder { steps, hp });
        }
        plan.mark_proved();
    }
    Ok(route)
}

/// The same for a route with scripts or state.
fn begin_scripted<'s>(plan: &mut PlanResult, scenario: &'s Scenario, control: &Control) -> Result<Route<'s>> {
    let route = Route::scripted(scenario, control)?;
    refuse_chance_at_the_start(&route, &groups_of(&route, control)?, control)?;
    try_listed_order(plan, &route, control)?;
    Ok(route)
}

fn refuse_chance_at_the_start(route: &Route, groups: &StepGroups, control: &Control) -> Result<()> {
    let budget = MemoryBudget::new(limits::STATES, 0);
    let mut outcomes = OutcomeCache::new(route, groups, &budget, control)?;
    for group in 0..groups.list.len() {
        ignore_bad_amounts(outcomes.outcome(group, STARTING_STATS, route.start.hp.max(1)))?;
    }
    Ok(())
}

/// The listed order comes first, so that it stands unless another is better. A map has none.
fn try_listed_order(plan: &mut PlanResult, route: &Route, control: &Control) -> Result<Vec<usize>> {
    let scenario = route.scenario;
    let steps = route.listed_order();
    if scenario.map().is_some() || !route.allows(&steps) {
        return Ok(Vec::new());
    }
    let is_as_listed = scenario.fault_in_listed_order().is_none();
    let run = replay(scenario, if is_as_listed { Order::Listed } else { Order::Given(&steps) }, control)?;
    if let Some(hp) = run.hp {
        plan.offer(SurvivingOrder { steps: steps.clone(), hp });
    }
    if is_as_listed {
        // No order is the worse for it if the reason why the listed one fails is out of reach.
        plan.listed_run =
            unwinnable::play_out(run, scenario, Order::Listed, Detail::default(), &control.quiet()).ok().map(Box::new);
    }
    Ok(steps)
}

/// The searches may take the memory of so many `states`.
fn search_route(plan: &mut PlanResult, route: &Route, goal: Goal, states: usize, control: &Control) -> Result<()> {
    let groups = groups_of(route, control)?;
    let problem = OrderProblem::new(route, &groups, goal.polls_for_a_survey(), control)?;
    plan.hopeless = Hopeless::find(route, &groups, &problem.bounds);
    if plan.proved || plan.hopeless.is_some() {
        plan.mark_proved();
        return Ok(());
    }
    search::search(plan, &problem, goal, states, control)
}

/// Holds an order that was found to the rules of `run`.
fn check(order: &SurvivingOrder, route: &Route, control: &Control) -> Result<()> {
    if route.allows(&order.steps) && replay(route.scenario, Order::Given(&order.steps), control)?.hp == Some(order.hp) {
        return Ok(());
    }
    Err(Error::unsupported("the order that was found does not replay to the same HP; this is a fault in onehp"))
}

/// How `order` goes by the rules of `run`.
fn replay(scenario: &Scenario, order: Order, control: &Control) -> Result<RunResult> {
    let run = if scenario.is_plain() {
        fixed::run_if_fixed(scenario, order, Detail::default(), &control.quiet())?
    } else {
        scripted::run_if_fixed(&Program::compile(scenario, order, None, control)?, Detail::default(), &control.quiet())?
    };
    run.ok_or_else(|| has_chance(scenario.has_allies()))
}
