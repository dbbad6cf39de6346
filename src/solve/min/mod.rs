//! The least value of a hero key or a var with which the hero survives.
//!
//! More is not always better, so plain bisection could miss the answer. [`min`] asks
//! `solve::shortcuts` what holds for the parameter, and takes the first method that is valid:
//!
//! 1. One run that gives the least max HP (`one_pass`).
//! 2. An `obstacle` that stops the hero at every value.
//! 3. Bisection (`search`).
//! 4. A `scan` of every value in turn, on all cores (`batch`). Where it can, it skips the values that fail in a
//!    `relaxation`, those on one `plateau`, and the `ranges` that a `range_bound` settles.
//!
//! Next to nothing is known to hold for a scenario that is not plain, or for best play, so those are scanned. No
//! party is plain: one more hero, or more HP for one, can draw blows to another and lose the fight.
//!
//! For a chance, a scenario whose exact runs are slow is searched `by_samples` first, and then gets what `confirmation`
//! there is time for.
//!
//! The searches try single values through `probe`. `evidence` then shows what happens around the answer, and
//! last of all higher values are tried, to warn of those that fail.
//!
//! The `greatest` value that survives is found by the same searches.

mod batch;
mod bisection;
mod by_samples;
mod confirmation;
mod evidence;
mod greatest;
mod obstacle;
mod one_pass;
mod plateau;
mod probe;
mod query;
mod question;
mod range_bound;
mod ranges;
mod relaxation;
mod result;
mod scan;
mod search;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub(crate) use bisection::first_where;
use confirmation::Confirmed;
pub(crate) use evidence::Evidence;
pub use greatest::{MaxResult, max};
pub(crate) use obstacle::Obstacle;
pub use query::Min;
use question::Question;
use relaxation::Relaxation;
pub use result::MinResult;
use search::Search;

use super::run::advise_sampling;
use super::shortcuts::{MinShortcuts, ScriptShortcuts};
use crate::control::{Control, Method, Sampling};
use crate::diagnostic::{Error, ErrorKind, Message, Result, Setting};
use crate::math::Workspace;
use crate::model::{Amount, Parameter, Scenario};
use crate::rules::{Resolver, StatGains, Trend};

/// The effort that goes to warning of failures above the answer: so many quick runs, or a few tenths of a second.
/// It is counted and not timed, so it needs no clock.
const EFFORT_ABOVE: u64 = 3000;
/// The same when the caller gave a range, and so wants to know about all of it.
const EFFORT_ABOVE_IN_A_RANGE: u64 = 10 * EFFORT_ABOVE;
/// Without a range, the warning looks as far as twice the answer, and at least this far above it.
const LEAST_REACH_ABOVE: i64 = 100;
/// A scan may take all the time that it is given, so the rest is kept for the three runs of the evidence.
const SEARCH_SHARE: f64 = 0.85;
/// Under best play, searches for advice take over if exact values have not found the answer within this share of that.
const EXACT_SHARE_OF_BEST_PLAY: f64 = 0.45;

impl Scenario {
    /// The value that the scenario gives a hero key or a var, if that is a fixed number.
    pub(crate) fn value_of(&self, parameter: &Parameter) -> Option<i64> {
        let Some((entry, key)) = parameter.hero_key() else { return self.vars().get(parameter.name()).copied() };
        if self.heroes()[entry].amount(key).is_some_and(Amount::reads_state) {
            return None;
        }
        let workspace = &mut Workspace::new(&Control::new());
        let mut resolver = Resolver::of_hero(self, entry, workspace).ok()?;
        if let Some(count) = self.heroes()[entry].count(key) {
            return Some(count as i64);
        }
        let amount = resolver.hero_amount(key, workspace).ok()??;
        amount.is_fixed().then_some(amount.low)
    }
}

/// Finds the least value that survives. When stopped, it gives the best value found, not proved.
pub fn min(scenario: &Scenario, query: &Min, control: &Control) -> Result<MinResult> {
    answer(scenario, query, 1.0, control, |_| ()).map_err(|error| refusal(error, scenario, query, control))
}

/// The same, with the runs that explain the answer. They are made before any time goes to the values above it.
pub fn min_with_evidence(scenario: &Scenario, query: &Min, control: &Control) -> Result<(MinResult, Evidence)> {
    let search_share = if query.any_order { 1.0 } else { SEARCH_SHARE };
    let mut evidence = Evidence::default();
    let gather = |found: &MinResult| evidence = Evidence::gather(scenario, query, found, control);
    let result = answer(scenario, query, search_share, control, gather);
    Ok((result.map_err(|error| refusal(error, scenario, query, control))?, evidence))
}

fn refusal(error: Error, scenario: &Scenario, query: &Min, control: &Control) -> Error {
    let advised = match control.method() {
        _ if !error.is_too_large() || query.any_order => error,
        _ if !query.suits_samples() => error.with_advice_first(Setting::Chance + " 99% can be answered from samples"),
        Ok(Method::Exact) => advise_sampling(error),
        _ => error,
    };
    scenario.locate(advised)
}

/// The search for the value may take `search_share` of the time. Then comes `on_found`, and then the values above.
fn answer(
    given: &Scenario,
    query: &Min,
    search_share: f64,
    control: &Control,
    on_found: impl FnOnce(&MinResult),
) -> Result<MinResult> {
    let question = Question::new(given, query)?;
    let mut search = question.search(control.share_of_time_left(search_share));
    if search.shortcuts.is_some_and(|shortcuts| shortcuts.values_above_max_hp_are_alike()) {
        search.result.values = up_to_max_hp(question.values.clone(), &question.at_lowest, control)?;
    }
    let by_samples = |search: &mut Search, _: &Min, sampling| search.bisect_by_samples(sampling);
    match search_by(control.method()?, &mut search, query, search_exactly, by_samples, prove) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::Stopped => search.result.was_stopped = true,
        Err(error) if error.is_too_large() && search.result.value.is_some() => {
            search.result.refusal = Some(given.locate(error));
        }
        Err(error) => return Err(error),
    }
    on_found(&search.result);
    if search.result.sample.is_some() || !search.result.runs.is_empty() {
        return Ok(search.result);
    }

    search.control = control.clone();
    // This only adds warnings, so neither an error nor a stop withholds the answer.
    let _ = look_for_failures_above(&mut search, given, query);
    Ok(search.result)
}

fn up_to_max_hp(values: RangeInclusive<i64>, scenario: &Scenario, control: &Control) -> Result<RangeInclusive<i64>> {
    let workspace = &mut Workspace::new(control);
    let max_hp = Resolver::new(scenario, workspace)?.healing(StatGains::default(), workspace)?.cap;
    let (start, end) = values.into_inner();
    Ok(start..=max_hp.clamp(start, end))
}

fn search_exactly(search: &mut Search, query: &Min) -> Result<()> {
    match search.shortcuts {
        Some(shortcuts) => search_with_shortcuts(search, &shortcuts, query),
        None if is_hp_in_any_order(search, query) => search.bisect(),
        None => search.scan(),
    }
}

/// Settles the values below an edge, if there is time.
fn prove(confirmed: &mut Confirmed, query: &Min) -> Result<()> {
    let candidates = confirmed.search.candidates();
    if confirmed.is_the_only_edge() || candidates.is_empty() {
        confirmed.search.result.fails_below = candidates.end() + 1;
        confirmed.search.result.proved = true;
    } else if confirmed.has_time_for(candidates.end().abs_diff(*candidates.start())) {
        search_exactly(&mut confirmed.search, query)?;
    }
    Ok(())
}

/// Whether it is a route with scripts on which more cannot hurt. Each value takes a search, so a scan would be slow.
fn is_hp_in_any_order(search: &Search, query: &Min) -> bool {
    query.any_order && ScriptShortcuts::more_cannot_hurt(search.prober.scenario, &search.result.parameter)
}

/// Searches exactly or by samples, as `method` asks and the scenario allows.
fn search_by(
    method: Method,
    search: &mut Search,
    query: &Min,
    search_exactly: fn(&mut Search, &Min) -> Result<()>,
    search_by_samples: fn(&mut Search, &Min, Sampling) -> Result<()>,
    prove: fn(&mut Confirmed, &Min) -> Result<()>,
) -> Result<()> {
    match method {
        Method::Sampled(sampling) if query.suits_samples() => search_by_samples(search, query, sampling),
        Method::Sampled(_) => Err(Error::unsupported("no sample can show certain survival, or an order").with_advice(
            Message::from("ask for a ")
                + Setting::Chance
                + " below 100%, or leave out "
                + Setting::Runs
                + " and "
                + Setting::Seed,
        )),
        Method::Either(work, sampling) if query.suits_samples() => {
            // The states of best play grow so fast that a quick try at one value says little of the others.
            let whole = search.control.clone();
            search.control =
                whole.share_of_time_left(if search.prober.best_play { EXACT_SHARE_OF_BEST_PLAY } else { 1.0 });
            let exactly = search.exact_runs_are_quick(work, sampling.seed).then(|| search_exactly(search, query));
            search.control = whole;
            let has_used_its_share =
                |error: &Error| error.kind() == ErrorKind::Stopped && search.control.check().is_ok();
            match exactly {
                None => {}
                Some(Err(error)) if error.is_too_large() && !search.has_an_answer() => {}
                Some(Err(error)) if has_used_its_share(&error) && !search.result.is_at_an_edge() => {}
                Some(Err(error)) if has_used_its_share(&error) => return search_exactly(search, query),
                Some(searched) => return searched,
            }
            match search_by_samples(search, query, sampling) {
                // What is too long for samples may yet be exact in the time that there is.
                Err(error) if error.is_too_large() && search.result.sample.is_none() => {
                    search_exactly(search, query).map_err(|exact| if exact.is_too_large() { error } else { exact })
                }
                Ok(()) if !search.control.is_in_a_hurry() && !search.prober.best_play => {
                    let Some(mut confirmed) = search.confirmed(work) else { return Ok(()) };
                    let proof = prove(&mut confirmed, query);
                    *search = confirmed.search;
                    proof
                }
                searched => searched,
            }
        }
        Method::Exact | Method::Either(..) => search_exactly(search, query),
    }
}

fn search_with_shortcuts(search: &mut Search, shortcuts: &MinShortcuts, query: &Min) -> Result<()> {
    // One pass and the obstacles each show that the listed order fails, which must then matter.
    let listed_order_must_survive = !query.any_order && !query.accepts_failure();
    if listed_order_must_survive && settle_without_search(search, shortcuts, query)? {
        return Ok(());
    }
    match shortcuts.trend_of_survival() {
        Trend::Up => search.bisect()?,
        Trend::Flat | Trend::Down if !query.accepts_failure() => search.try_lowest()?,
        Trend::Flat | Trend::Down | Trend::Unknown => {
            if let Some(relaxation) = Relaxation::allowed_by(shortcuts) {
                search.skip_values_that_fail_even_with(relaxation)?;
            }
            search.scan()?;
        }
    }
    if listed_order_must_survive && search.result.value.is_none() {
        // What stops the highest value that failed is the best explanation there is.
        let highest = (search.result.fails_below - 1).max(*search.result.values.start());
        if let Ok(scenario) = search.prober.scenario_with(highest) {
            search.result.obstacle = Obstacle::find(&scenario, query, &search.control.quiet());
        }
    }
    Ok(())
}

/// Tries one pass, and then to find an obstacle at every value. Says whether either gave the answer.
fn settle_without_search(search: &mut Search, shortcuts: &MinShortcuts, query: &Min) -> Result<bool> {
    let scenario = search.prober.scenario;
    let control = &search.control.quiet();
    let result = &mut search.result;
    if shortcuts.wounds_are_the_same_at_any_max_hp() {
        one_pass::find_least_max_hp(result, scenario, query, control)?;
    }
    if !result.proved
        && let Some(obstacle) = Obstacle::find(scenario, query, control)
        && obstacle.stands_at_any_value(shortcuts)
    {
        result.obstacle = Some(obstacle);
        result.proved = true;
    }
    Ok(result.proved)
}

/// Where more may hurt, tries the values above the answer for a while, to warn of those that fail.
fn look_for_failures_above(search: &mut Search, given: &Scenario, query: &Min) -> Result<()> {
    let Some(value) = search.result.value else { return Ok(()) };
    let end = *search.result.values.end();
    match search.shortcuts.map_or(Trend::Unknown, |shortcuts| shortcuts.trend_of_survival()) {
        Trend::Down if !query.accepts_failure() => search.bisect_above(),
        Trend::Up | Trend::Flat | Trend::Down => Ok(()),
        Trend::Unknown if is_hp_in_any_order(search, query) => Ok(()),
        Trend::Unknown if query.range.is_some() => search.scan_above(value, end, EFFORT_ABOVE_IN_A_RANGE),
        Trend::Unknown => {
            let nearby = value.saturating_add(value.abs().max(LEAST_REACH_ABOVE));
            let own_value = given.value_of(&search.result.parameter).unwrap_or(0);
            search.scan_above(value, end.min(nearby.max(own_value)), EFFORT_ABOVE)
        }
    }
}
