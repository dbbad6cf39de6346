//! Runs a report's searches side by side: one for each hero key and goal, and one for the best order.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::best_order::BestOrder;
use super::curve::CurvePoint;
use super::goal::SurvivalGoal;
use super::sensitivity::{LeastValue, Sensitivity};
use crate::control::{Control, Progress};
use crate::diagnostic::Result;
use crate::model::{Key, Parameter, Scenario};
use crate::rules::Trend;
use crate::solve::min::{Min, min};
use crate::solve::shortcuts::MinShortcuts;
use crate::{limits, parallel};

/// About so many searches share the work: three goals for each of three keys.
const SEARCHES: usize = 9;
/// A search takes about so many times the work that it is given for one sample.
const SAMPLES_OF_A_SEARCH: u64 = 3;

/// A search that is still to be made. `index` is that of a sensitivity.
enum PendingSearch {
    LeastValue { index: usize, goal: SurvivalGoal },
    BestOrder,
}

/// What a [`PendingSearch`] came to.
enum SearchResult {
    LeastValue { index: usize, least: Box<LeastValue> },
    BestOrder(Box<Result<BestOrder>>),
}

pub(super) struct Searches<'s> {
    pub scenario: &'s Scenario,
    pub goals: &'s [SurvivalGoal],
    pub seeks_order: bool,
    /// Whether the curves have exact points on both sides of each goal, so that all work can go to proofs.
    pub is_exact: bool,
    /// About the most for all the least values.
    pub work: u64,
}

impl Searches<'_> {
    /// Fills in the least values of `sensitivities`, and returns the best order if it is sought.
    /// Together the searches take at most `share` of the time that is left.
    pub fn make(&self, sensitivities: &mut [Sensitivity], control: &Control, share: f64) -> Option<Result<BestOrder>> {
        let mut searches = least_value_searches(sensitivities, self.goals);
        let of_numbers = sensitivities.iter().filter(|one| one.is_searched() && one.roll.is_none()).count();
        let work = self.work / (of_numbers * self.goals.len()).max(1) as u64;
        if self.seeks_order {
            searches.push(PendingSearch::BestOrder);
        }

        let quiet = control.quiet();
        let findings =
            map_sharing_time(&searches, &quiet.share_of_time_left(share), |search, own_time| match *search {
                PendingSearch::LeastValue { index, goal } => {
                    let sensitivity = &sensitivities[index];
                    control.report(Progress::Report { task: least_value_task(&sensitivity.parameter) });
                    SearchResult::LeastValue {
                        index,
                        least: Box::new(self.least_value(sensitivity, goal, work, own_time)),
                    }
                }
                PendingSearch::BestOrder => {
                    control.report(Progress::Report { task: "the best order" });
                    SearchResult::BestOrder(Box::new(BestOrder::find(self.scenario, own_time, &quiet)))
                }
            });

        let mut best_order = None;
        for finding in findings {
            match finding {
                SearchResult::LeastValue { index, least } => sensitivities[index].least_values.push(*least),
                SearchResult::BestOrder(found) => best_order = Some(*found),
            }
        }
        best_order
    }

    fn least_value(&self, sensitivity: &Sensitivity, goal: SurvivalGoal, work: u64, control: &Control) -> LeastValue {
        let query = query(self.scenario, sensitivity, goal);
        // A search that waited for a helper would take up another search meanwhile, and lose its own share of the time.
        let control = control.clone().on_one_core().one_of(SEARCHES).sampling_within(work / SAMPLES_OF_A_SEARCH);
        let by_samples = || min(self.scenario, &query, &control.clone().sampling_at_once());
        let result = match self.is_exact.then(|| min(self.scenario, &query, &control.with_work_as_time(work))) {
            // Nothing near the scenario's own value has met the goal, and there was no work left to look further.
            Some(Ok(found)) if found.was_stopped && found.value.or(sensitivity.lowest_seen_to_meet(goal)).is_none() => {
                by_samples().or(Ok(found))
            }
            Some(found) => found,
            None => by_samples(),
        };
        LeastValue { goal, result, had_no_time: control.check().is_err() }
    }
}

fn least_value_searches(sensitivities: &[Sensitivity], goals: &[SurvivalGoal]) -> Vec<PendingSearch> {
    let mut searches = Vec::new();
    for &goal in goals {
        for (index, sensitivity) in sensitivities.iter().enumerate() {
            if sensitivity.is_searched() {
                searches.push(PendingSearch::LeastValue { index, goal });
            }
        }
    }
    searches
}

/// Does the jobs on all cores. As each starts, it is given a control for an equal share of the time that is
/// then left, so what a quick job does not use goes to the later ones.
fn map_sharing_time<Job: Sync, Done: Send>(
    jobs: &[Job],
    control: &Control,
    work: impl Fn(&Job, &Control) -> Done + Sync,
) -> Vec<Done> {
    let threads = parallel::threads();
    let jobs_started = AtomicUsize::new(0);
    parallel::map(jobs, |job| {
        let jobs_left = jobs.len() - jobs_started.fetch_add(1, Ordering::Relaxed);
        let jobs_left_per_thread = jobs_left.div_ceil(threads);
        work(job, &control.share_of_time_left(1.0 / jobs_left_per_thread as f64))
    })
}

fn least_value_task(parameter: &Parameter) -> &'static str {
    match parameter.hero_key() {
        Some((_, Key::MaxHp)) => "the least max_hp",
        Some((_, Key::StartHp)) => "the least hp",
        Some((_, Key::Attack)) => "the least attack",
        Some((_, Key::Defense)) => "the least defense",
        _ => "a least value",
    }
}

fn query(scenario: &Scenario, sensitivity: &Sensitivity, goal: SurvivalGoal) -> Min {
    let mut query = Min::new(sensitivity.parameter.name());
    if sensitivity.roll.is_none() && sensitivity.lowest_to_try() < 0 {
        query = query.range(sensitivity.lowest_to_try()..=limits::AMOUNT);
    }
    if !goal.is_certainty() {
        query = query.chance(goal.chance());
    }
    // A point that is sampled rules nothing out.
    if !goal.is_certainty() && sensitivity.roll.is_none() && sensitivity.curve.smallest_sample().is_none() {
        if more_cannot_hurt(scenario, sensitivity) {
            query = query.range(bracket(sensitivity, goal));
        } else if !scenario.is_plain() {
            query = query.range(not_ruled_out(sensitivity, goal));
        }
    }
    query
}

fn more_cannot_hurt(scenario: &Scenario, sensitivity: &Sensitivity) -> bool {
    let values = sensitivity.lowest_to_try()..=limits::AMOUNT;
    let shortcuts = MinShortcuts::of(scenario, &sensitivity.parameter, &values);
    shortcuts.is_some_and(|shortcuts| shortcuts.trend_of_survival() == Trend::Up)
}

/// From the first value that has no point which fails `goal`, to the first that has one which meets it.
fn not_ruled_out(sensitivity: &Sensitivity, goal: SurvivalGoal) -> RangeInclusive<i64> {
    let mut start = sensitivity.lowest_to_try();
    while sensitivity.curve.point_at(start).is_some_and(|point| point.meets(goal) == Some(false)) {
        start += 1;
    }
    start..=sensitivity.lowest_seen_to_meet(goal).unwrap_or(limits::AMOUNT)
}

/// The values that the points have not ruled out as the least to meet `goal`. It holds only where more
/// cannot hurt, so that one failing value rules out all below it.
fn bracket(sensitivity: &Sensitivity, goal: SurvivalGoal) -> RangeInclusive<i64> {
    let end = sensitivity.lowest_seen_to_meet(goal).unwrap_or(limits::AMOUNT);
    let fails_below_end = |point: &&CurvePoint| point.value < end && point.meets(goal) == Some(false);
    match sensitivity.curve.points().iter().rfind(fails_below_end) {
        Some(highest_failing) => highest_failing.value + 1..=end,
        None => sensitivity.lowest_to_try()..=end,
    }
}
