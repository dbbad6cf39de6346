//! Gathers all that a report shows, by asking the other solvers.
//!
//! A report is one run of the scenario, and an account of what would change its answer. It is worked out
//! in six stages, each with a share of the time that is left, so that a slow one cannot starve the next:
//!
//! 1. The run as listed. Only this stage can fail.
//! 2. What a small step in each stat is [`worth`].
//! 3. Best play, if the hero has choices ([`best_play`]).
//! 4. With chance, a few runs that bracket each least value ([`bracketing`]), and with scripts the runs below
//!    those ([`survey`]).
//! 5. The searches for the least values and the best order ([`searches`]).
//! 6. A curve of the ending against each parameter, from coarse to fine ([`refinement`]).
//!
//! With chance they also keep to a [`budget`] of counted work. Those stages make an [`Account`]. A route that is meant to be planned is planned first, and gets a second account
//! of the same kind, for its best order.
//!
//! What is learnt about one parameter, in all stages, is kept in its [`Sensitivity`].

mod best_order;
mod best_play;
mod bracketing;
mod budget;
mod charted_run;
mod curve;
mod goal;
mod hero_keys;
mod points;
mod refinement;
mod searches;
mod sensitivity;
mod survey;
pub mod worth;

pub use best_order::BestOrder;
pub use best_play::BestPlay;
pub use curve::{Crossing, Curve, CurvePoint, Dip, Yardstick};
pub use goal::SurvivalGoal;
pub use sensitivity::{LeastValue, Sensitivity};

use self::budget::Budget;
use self::searches::Searches;
use self::worth::Worth;
use super::plan::PlanResult;
use super::result::{RunResult, Sample};
use crate::control::{Control, Method, Progress};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::model::Scenario;

/// The most of the time left that the worth of the stats may take. It is a dozen runs, of some hundreds.
const WORTH_SHARE: f64 = 0.25;
/// The most of the time left that best play may take. It gives nothing if it is stopped early, so its share is large;
/// what it does not use goes to the later stages.
const BEST_PLAY_SHARE: f64 = 0.4;
/// The most of the time then left that bracketing may take. It is large because bracketing spares the searches
/// most of their runs, and its points also serve the curves.
const BRACKETING_SHARE: f64 = 0.55;
/// The most of the time then left that the searches may take. That leaves the curves 0.45 × 0.4, or a good
/// sixth, of what the run and best play have left.
const SEARCH_SHARE: f64 = 0.6;
/// The most of the time that the best order may take, where the rest of the report is about it.
const PLANNING_SHARE: f64 = 0.7;
/// The most of the time then left that goes to the listed order of such a route.
const LISTED_SHARE: f64 = 0.4;

/// If the run is sampled, it gets as much as one part in so many of the budget.
const PARTS_FOR_THE_SAMPLE: u64 = 4;
/// The shares of the budget for samples of the worth of the stats, and for best play.
const WORK_FOR_WORTH: f64 = 0.1;
const WORK_FOR_BEST_PLAY: f64 = 0.15;
/// The most of its rest for bracketing, then for the runs below the least values, and then for the searches.
const WORK_FOR_BRACKETING: f64 = 0.7;
const WORK_FOR_THE_SURVEY: f64 = 0.5;
const WORK_FOR_SEARCHES: f64 = 0.5;

/// What is known of the work before an account is made.
#[derive(Clone, Copy)]
struct Start {
    /// `None` if the run is sampled.
    work_of_run: Option<u64>,
    budget: u64,
}

/// All that a report shows.
#[derive(Clone)]
pub struct ReportResult {
    /// `None` for a map.
    pub listed: Option<Account>,
    /// `None` where there is chance, or no order to choose.
    pub best_order: Option<Result<BestOrder>>,
    /// Whether the best order is the answer, and the listed one is of little interest.
    pub leads_with_plan: bool,
    /// Present if it does, and an order was found.
    pub planned: Option<Account>,
}

/// How the steps go in one order, and what would change that.
#[derive(Clone)]
pub struct Account {
    /// With its steps in that order.
    pub scenario: Scenario,
    /// With a row for each step, and points for a chart.
    pub run: RunResult,
    /// `None` where there is nothing to choose, or the best order stands for it.
    pub best_play: Option<BestPlay>,
    /// What the least values are sought for.
    pub goals: &'static [SurvivalGoal],
    /// Keys of the heroes, then the vars.
    pub sensitivities: Vec<Sensitivity>,
    /// `None` if time ran out.
    pub worth: Option<Vec<Worth>>,
}

impl ReportResult {
    /// The account that the page is about.
    pub fn leading(&self) -> Option<&Account> {
        if self.leads_with_plan { self.planned.as_ref() } else { self.listed.as_ref() }
    }

    /// The plan, if the page leads with it.
    pub fn leading_plan(&self) -> Option<&PlanResult> {
        let best = self.best_order.as_ref().filter(|_| self.leads_with_plan)?;
        Some(&best.as_ref().ok()?.plan)
    }

    /// Whether more time might have added something.
    pub fn was_cut_short(&self) -> bool {
        let order_was_cut_short = match &self.best_order {
            Some(Ok(best)) => !best.plan.proved(),
            Some(Err(error)) => error.kind() == ErrorKind::Stopped,
            None => false,
        };
        order_was_cut_short || self.listed.iter().chain(&self.planned).any(Account::was_cut_short)
    }
}

impl Account {
    /// Just the run as listed, with nothing on what would change it.
    pub fn of_run_alone(scenario: &Scenario, control: &Control) -> Result<Self> {
        let run = charted_run::listed(scenario, u64::MAX, &control.quiet())?;
        let goals = SurvivalGoal::all_for(&run);
        Ok(Self {
            scenario: scenario.clone(),
            run,
            best_play: None,
            goals,
            sensitivities: Vec::new(),
            worth: Some(Vec::new()),
        })
    }

    /// That of its run, or else the smallest that any other figure rests on.
    pub fn sample(&self) -> Option<Sample> {
        let of_curves = self.sensitivities.iter().filter_map(|sensitivity| sensitivity.curve.smallest_sample());
        let least_values = self.sensitivities.iter().flat_map(|sensitivity| &sensitivity.least_values);
        let of_worth = self.worth.iter().flatten().filter_map(|stat| Some(stat.sample?.0));
        self.run
            .sample
            .or_else(|| Sample::smallest(of_curves.chain(of_worth).chain(least_values.filter_map(LeastValue::sample))))
    }

    fn was_cut_short(&self) -> bool {
        let play_was_cut_short = self.best_play.as_ref().is_some_and(|best| best.was_stopped);
        play_was_cut_short || self.worth.is_none() || self.sensitivities.iter().any(Sensitivity::was_cut_short)
    }
}

/// Fails only if the run itself does, or its plan if it has no listed order. Every other part says for itself what it lacks.
pub fn report(scenario: &Scenario, control: &Control) -> Result<ReportResult> {
    let quiet = control.quiet();
    let plan_first = || {
        control.report(Progress::Report { task: "the best order" });
        BestOrder::find(scenario, &quiet.share_of_time_left(PLANNING_SHARE), &quiet.with_grace())
    };
    scenario.check_has_steps()?;
    if let Err(unordered) = scenario.check_listed_order() {
        // A route that cannot be planned, as one with chance, needs its listed order mended.
        let is_beyond_plans = |error: &Error| error.kind() == ErrorKind::Unsupported && !scenario.is_map();
        let best = plan_first().map_err(|error| if is_beyond_plans(&error) { unordered } else { error })?;
        let planned = account_of_plan(&best.plan, control)?;
        return Ok(ReportResult { listed: None, best_order: Some(Ok(best)), leads_with_plan: true, planned });
    }

    control.report(Progress::Report { task: "the run" });
    let budget = Budget::usual(control);
    let (for_the_run, spending) = quiet.with_spending();
    let run = charted_run::listed(scenario, budget / PARTS_FOR_THE_SAMPLE, &for_the_run)?;
    let start = Start { work_of_run: run.sample.is_none().then(|| spending.work()), budget };

    let planned_first = BestOrder::is_meant_to_be_sought(scenario, &run).then(plan_first);
    let leading = planned_first.iter().flatten().find(|best| best.says_more_than(&run));
    let listed_control = control.share_of_time_left(if leading.is_some() { LISTED_SHARE } else { 1.0 });
    let seeks_order = planned_first.is_none() && BestOrder::is_worth_seeking(scenario, &run);
    let (listed, found_on_the_way) = account(scenario, run, start, seeks_order, &listed_control)?;
    let planned = leading.map(|best| account_of_plan(&best.plan, control)).transpose()?.flatten();
    let leads_with_plan = leading.is_some();
    Ok(ReportResult { listed: Some(listed), best_order: planned_first.or(found_on_the_way), leads_with_plan, planned })
}

/// `None` if there is no order.
fn account_of_plan(plan: &PlanResult, control: &Control) -> Result<Option<Account>> {
    let Some(planned) = plan.scenario()? else { return Ok(None) };
    let run = charted_run::listed(&planned, u64::MAX, &control.quiet().with_grace())?;
    let start = Start { work_of_run: Some(0), budget: Budget::usual(control) };
    Ok(Some(account(&planned, run, start, false, control)?.0))
}

/// All that follows from `run`, which takes the steps as listed. With `seeks_order`, also the best order.
fn account(
    scenario: &Scenario,
    run: RunResult,
    start: Start,
    seeks_order: bool,
    control: &Control,
) -> Result<(Account, Option<Result<BestOrder>>)> {
    let (mut budget, control) = match run.rolled {
        true => Budget::for_chance(scenario, start.budget, control),
        false => (Budget::unlimited(), control.clone()),
    };
    let mut sensitivities = Sensitivity::all(scenario, &run, &control).map_err(|error| scenario.locate(error))?;
    let may_sample = !matches!(control.method()?, Method::Exact);
    let mut is_exact =
        !may_sample || budget.choose_exact_runs(scenario, &sensitivities, start.work_of_run, &control.quiet());
    let for_many_runs = |is_exact| if is_exact { control.quiet() } else { control.quiet().sampling_at_once() };
    let goals = SurvivalGoal::all_for(&run);

    control.report(Progress::Report { task: "what each stat is worth" });
    let for_worth = &for_many_runs(is_exact).share_of_time_left(WORTH_SHARE);
    let worth = worth::of_stats(scenario, &run, budget.share(WORK_FOR_WORTH), for_worth).ok();

    let best_play = BestPlay::is_worth_seeking(scenario, &run).then(|| {
        control.report(Progress::Report { task: "best play" });
        // Long runs are dearer, and have more choices too.
        let work = budget.share(WORK_FOR_BEST_PLAY).saturating_mul(budget.growth).min(start.budget.saturating_mul(2));
        // Best play takes far more than a run.
        let may_be_exact = is_exact || start.work_of_run.is_some_and(|of_run| of_run < work);
        let control = for_many_runs(may_be_exact);
        BestPlay::find(scenario, &run, work, &control.share_of_time_left(BEST_PLAY_SHARE))
    });

    if run.rolled && is_exact {
        control.report(Progress::Report { task: "where the odds turn" });
        let share = for_many_runs(is_exact).share_of_time_left(BRACKETING_SHARE);
        let work = if may_sample { budget.share_of_the_rest(WORK_FOR_BRACKETING) } else { u64::MAX };
        // Runs at other values may take far longer than the scenario's own, as where that ends early.
        is_exact = bracketing::bracket_goals(scenario, &mut sensitivities, goals, work, &share);
        if is_exact && !scenario.is_plain() {
            let work = budget.share_of_the_rest(WORK_FOR_THE_SURVEY);
            survey::try_lower_values(scenario, &mut sensitivities, goals, work, &share);
        }
    }

    let searches =
        Searches { scenario, goals, seeks_order, is_exact, work: budget.share_of_the_rest(WORK_FOR_SEARCHES) };
    let best_order = searches.make(&mut sensitivities, &control, SEARCH_SHARE);

    control.report(Progress::Report { task: "the curves" });
    refinement::refine_curves(
        scenario,
        &mut sensitivities,
        goals,
        budget.share_of_the_rest(1.0),
        &for_many_runs(is_exact),
    );

    Ok((Account { scenario: scenario.clone(), run, best_play, goals, sensitivities, worth }, best_order))
}
