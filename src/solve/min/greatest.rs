//! The greatest value that survives, by the searches of `min` with their verdicts reversed.
//!
//! The least value that fails is an *edge*, and the one below it survives. Where more cannot help, that is the answer.
//! Otherwise it is proved by a scan of all higher values: to the end of the range, or to one that fails even in a
//! `relaxation`. Without such an end they are only tried for a while.

use std::ops::RangeInclusive;

use super::bisection::first_where;
use super::confirmation::Confirmed;
use super::evidence::Evidence;
use super::probe::{Finding, ProbeVerdict, Prober, name_the_value};
use super::query::Min;
use super::relaxation::Relaxation;
use super::result::MinResult;
use super::search::{FULL, MEDIUM, Search};
use super::{EFFORT_ABOVE, EFFORT_ABOVE_IN_A_RANGE, LEAST_REACH_ABOVE, Question, SEARCH_SHARE};
use crate::control::{Control, Sampling};
use crate::diagnostic::{ErrorKind, Result};
use crate::model::Scenario;
use crate::rules::Trend;
use crate::solve::shortcuts::MinShortcuts;

/// Where the values have no end, the search goes on past so many edges. Survival may come and go for ever.
const MAX_EDGES_WITHOUT_AN_END: usize = 5;

/// The greatest value that survives.
#[derive(Clone, Debug)]
pub struct MaxResult {
    /// Its `value` is the greatest, and its `fails_above` are the higher values that are known to fail.
    pub found: MinResult,
    /// If there is no greatest because nothing higher was seen to fail: the highest value that was seen to survive.
    pub survives_to: Option<i64>,
    /// Lower values that were seen to fail.
    pub fails_below: Vec<RangeInclusive<i64>>,
}

/// When stopped, it gives the best value found, not proved.
pub fn max(scenario: &Scenario, query: &Min, control: &Control) -> Result<(MaxResult, Evidence)> {
    answer(scenario, query, control).map_err(|error| super::refusal(error, scenario, query, control))
}

fn answer(given: &Scenario, query: &Min, control: &Control) -> Result<(MaxResult, Evidence)> {
    let question = Question::new(given, query)?;
    let search_control = control.share_of_time_left(SEARCH_SHARE);
    let mut search = question.search(search_control.clone());
    let trend = trend_of(&search, query);
    let mut result = if trend.never_falls() {
        by_the_least_value(super::answer(given, query, 1.0, &search_control, |_| ())?, question.values.clone())
    } else {
        search.prober.seeks_failure = true;
        by_edges(search, query)?
    };
    if trend == Trend::Unknown && result.found.sample.is_none() && result.found.runs.is_empty() {
        look_for_failures_below(&mut result, question.search(search_control), query);
    }
    // The end of a range is the greatest value of those in it only if some other fails.
    let end = *result.found.values.end();
    if query.range.is_some() && result.survives_to == Some(end) && !result.fails_below.is_empty() {
        let parameter = &result.found.parameter;
        given.with_parameter(parameter, end).map_err(|error| name_the_value(error, given, parameter, end))?;
        result.found.value = result.survives_to.take();
    }
    let evidence = Evidence::gather_for_max(given, query, &result.found, control);
    Ok((result, evidence))
}

fn trend_of(search: &Search, query: &Min) -> Trend {
    if super::is_hp_in_any_order(search, query) {
        return Trend::Up;
    }
    let shortcuts = search.shortcuts.filter(|_| !query.accepts_failure());
    shortcuts.map_or(Trend::Unknown, |shortcuts| shortcuts.trend_of_survival())
}

/// Where more cannot hurt, all values from the least one up survive.
fn by_the_least_value(mut found: MinResult, values: RangeInclusive<i64>) -> MaxResult {
    let (start, end) = values.clone().into_inner();
    found.values = values;
    let Some(least) = found.value.take() else {
        return MaxResult { found, survives_to: None, fails_below: Vec::new() };
    };
    let failing = start..=if found.sample.is_some() { least - 1 } else { found.fails_below.min(least) - 1 };
    found.proved = found.sample.is_none();
    found.plan = None;
    found.fails_above.clear();
    MaxResult { found, survives_to: Some(end), fails_below: Vec::from_iter((!failing.is_empty()).then_some(failing)) }
}

fn by_edges(mut search: Search, query: &Min) -> Result<MaxResult> {
    let method = search.control.method()?;
    let searched = super::search_by(method, &mut search, query, search_exactly, search_by_samples, prove);
    let mut found = search.result;
    let survivor = found.highest_rejected;
    let has_findings = survivor.is_some() || found.checked_to >= Some(*found.values.start());
    match searched {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::Stopped => found.was_stopped = true,
        // Nobody has asked for a value so high that the scenario is not valid with it.
        Err(error) if has_findings && (error.is_too_large() || query.range.is_none()) => {
            found.refusal = Some(search.prober.scenario.locate(error));
        }
        Err(error) => return Err(error),
    }
    let start = *found.values.start();
    let first_above = survivor.map_or(start, |survivor| survivor + 1);
    let failing_to = found.checked_to.filter(|&value| value >= first_above);
    let has_failure_above = failing_to.is_some() || found.value >= Some(first_above);
    let fails_below = Vec::from_iter(found.first_values_fail_to.filter(|_| survivor.is_some()).map(|end| start..=end));
    found.fails_above = Vec::from_iter(failing_to.map(|end| first_above..=end));
    found.value = survivor.filter(|_| has_failure_above);
    found.plan = None;
    Ok(MaxResult { found, survives_to: survivor.filter(|_| !has_failure_above), fails_below })
}

fn search_by_samples(search: &mut Search, query: &Min, sampling: Sampling) -> Result<()> {
    let sampling = search.start_sampling(sampling)?;
    let probe = |prober: &Prober, value, control: &Control| prober.sample(value, sampling, control, |_| false);
    find_an_edge(search, query, probe)?;
    if search.result.first_values_fail_to.is_none() {
        return Ok(());
    }
    // No scan follows, so the first survivor is sought as `min` would.
    let mut for_the_least = search.afresh();
    for_the_least.prober.seeks_failure = false;
    for_the_least.result.sample = search.result.sample;
    for_the_least.hint = search.result.highest_rejected.or(search.hint);
    match for_the_least.bisect_without_proof(probe) {
        Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
        // It has only come to values at which the scenario is not valid, or too large.
        Ok(()) | Err(_) => {}
    }
    let Some(least) = for_the_least.result.value else { return Ok(()) };
    search.result.first_values_fail_to = Some(least - 1);
    if search.result.highest_rejected.is_none() { find_edge_from(search, least, probe) } else { Ok(()) }
}

fn search_exactly(search: &mut Search, query: &Min) -> Result<()> {
    if trend_of(search, query) == Trend::Down {
        search.bisect()?;
        let is_settled = search.result.proved && search.result.value.is_some();
        search.result.checked_to = is_settled.then_some(*search.result.values.end());
        return Ok(());
    }
    find_an_edge(search, query, probe_exactly)?;
    let overflow_is_the_end = search.shortcuts.as_ref().is_some_and(MinShortcuts::overflow_ends_the_range);
    match scan_past_the_edge(search, query) {
        Err(error) if error.is_overflow() && overflow_is_the_end => {
            search.result.proved = true;
            Ok(())
        }
        scanned => scanned,
    }
}

/// Settles the values above an edge, if they have an end and there is time.
fn prove(confirmed: &mut Confirmed, query: &Min) -> Result<()> {
    let (end, edge) = (*confirmed.search.result.values.end(), confirmed.search.result.value);
    if confirmed.is_the_only_edge() {
        confirmed.search.result.checked_to = Some(end);
        confirmed.search.result.proved = true;
    } else if query.range.is_some() && edge.is_some_and(|edge| confirmed.has_time_for(end.abs_diff(edge))) {
        scan_past_the_edge(&mut confirmed.search, query)?;
    }
    Ok(())
}

fn probe_exactly(prober: &Prober, value: i64, control: &Control) -> Result<Finding> {
    prober.probe(value, FULL, control)
}

/// Looks from the start of the values. If that fails, the scenario's own value may survive, or the end of a range.
fn find_an_edge(
    search: &mut Search,
    query: &Min,
    probe: impl Fn(&Prober, i64, &Control) -> Result<Finding> + Copy,
) -> Result<()> {
    let (start, end) = search.result.values.clone().into_inner();
    find_edge_from(search, start, probe)?;
    search.result.first_values_fail_to = search.result.value.filter(|&failing| failing == start);
    let own_value = search.hint.filter(|&hint| start < hint && hint < end);
    for value in own_value.into_iter().chain(query.range.is_some().then_some(end)) {
        if search.result.highest_rejected.is_none() {
            find_edge_from(search, value, probe)?;
        }
    }
    Ok(())
}

fn find_edge_from(
    search: &mut Search,
    start: i64,
    probe: impl Fn(&Prober, i64, &Control) -> Result<Finding>,
) -> Result<()> {
    search.result.value = None;
    search.result.fails_below = start;
    search.bisect_without_proof(probe)
}

/// Settles the values above the greatest survivor so far. Where another survives, it bisects on from there.
fn scan_past_the_edge(search: &mut Search, query: &Min) -> Result<()> {
    let (start, last_value) = search.result.values.clone().into_inner();
    let mut settled_to = search.result.highest_rejected.unwrap_or(start - 1);
    let hopeless_from = first_hopeless_value(search, settled_to + 1..=last_value)?;
    let has_an_end = query.range.is_some() || hopeless_from.is_some();
    let end = hopeless_from.map_or(last_value, |value| value - 1);
    let mut effort = EFFORT_ABOVE;
    let mut edges = 1;
    while settled_to < end {
        let survivor = search.result.highest_rejected;
        search.scan_above(settled_to, end, effort)?;
        settled_to = search.result.checked_to.unwrap_or(settled_to);
        let has_new_survivor = search.result.highest_rejected > survivor;
        if search.result.highest_rejected == Some(settled_to) && settled_to < end {
            find_edge_from(search, settled_to + 1, probe_exactly)?;
            settled_to = search.result.highest_rejected.unwrap_or(settled_to);
        }
        edges += 1;
        let may_go_on = has_an_end || (has_new_survivor && edges <= MAX_EDGES_WITHOUT_AN_END);
        if settled_to < end && (search.result.undecided.is_some() || !may_go_on) {
            return Ok(());
        }
        search.result.fails_above.clear();
        effort = effort.saturating_mul(2);
    }
    search.result.checked_to = Some(last_value);
    search.result.proved = true;
    Ok(())
}

/// The first of `values` from which on all fail, if an easier scenario can show that.
fn first_hopeless_value(search: &Search, values: RangeInclusive<i64>) -> Result<Option<i64>> {
    let has_an_edge = search.result.value.is_some();
    if !has_an_edge || !search.shortcuts.as_ref().is_some_and(MinShortcuts::helps_only_through_potions) {
        return Ok(None);
    }
    let fails_even_so = |value| {
        let finding = search.prober.probe_relaxed(value, Relaxation::PotionsAsHp, MEDIUM, &search.control)?;
        // The verdicts are reversed.
        Ok(finding.verdict == ProbeVerdict::Survives)
    };
    match first_where(values, fails_even_so) {
        Err(error) if error.kind() != ErrorKind::Stopped => Ok(None),
        found => found,
    }
}

/// Tries the values below the answer for a while, to warn of those that fail. `search` has the usual verdicts.
fn look_for_failures_below(result: &mut MaxResult, mut search: Search, query: &Min) {
    let Some(survivor) = result.found.value.or(result.survives_to) else { return };
    let start = *result.found.values.start();
    let (first, effort) = match result.found.value {
        _ if query.range.is_some() => (start, EFFORT_ABOVE_IN_A_RANGE),
        Some(value) => (start.max(value - LEAST_REACH_ABOVE), EFFORT_ABOVE),
        None => (start, EFFORT_ABOVE),
    };
    // This only adds warnings, so neither an error nor a stop withholds the answer.
    let _ = search.scan_above(first - 1, survivor - 1, effort);
    if !search.result.fails_above.is_empty() {
        result.fails_below = search.result.fails_above;
    }
}
