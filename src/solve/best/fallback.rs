//! The answer where the values of the states are not known: advice from a search, and its figure from a run.

use super::figure::Figure;
use super::options::is_better;
use super::result::BestResult;
use super::tactic::Tactic;
use super::{BestQuery, schedule, search};
use crate::control::{Method, Sampling, WorkMeter};
use crate::diagnostic::{ErrorKind, Result};
use crate::rules::program::Program;
use crate::solve::target::TOLERANCE;

/// The most of the time left that the figure as written may take, and after that the search.
const SHARE_AS_WRITTEN: f64 = 0.3;
const SHARE_FOR_THE_SEARCH: f64 = 0.8;
/// The most of a figure's time that the exact method may take.
const SHARE_FOR_AN_EXACT_FIGURE: f64 = 0.4;
/// Where the optimum is known, a search is not worth a longer wait than this.
const WORK_BESIDE_AN_OPTIMUM: u64 = 2 * WorkMeter::SECOND;
/// The figures beside a search each get one part in so many of the work of a run on its own.
const PARTS_OF_A_RUN: u64 = 3;
/// A sample also gets no more than one part in so many of the search's work, or of the time that is left.
const PARTS_FOR_A_SAMPLE: u64 = 3;

pub fn with_advice_from_a_search(
    question: BestQuery,
    program: &Program,
    method: Method,
    optimum: Option<f64>,
) -> Result<BestResult> {
    let as_written =
        question.as_written.map_or_else(|| figure_beside_a_search(question, method, SHARE_AS_WRITTEN), Ok)?;
    let mut result = BestResult::as_written(question.scenario, as_written, optimum);
    // A run that is not exact as written is unlikely to be with other rules. But one hero's schedule may be plain.
    let may_become_plain = question.scenario.is_timeline() && !question.scenario.has_allies();
    let method = match method {
        Method::Either(_, sampling) if as_written.sample.is_some() && !may_become_plain => Method::Sampled(sampling),
        method => method,
    };
    if !result.advice_is_best() {
        search_for_advice(question, program, method, &mut result)?;
    }
    // Nothing does better than to survive for certain.
    if question.goal.is_none() && result.advised.sample.is_none() && result.advised.value == 1.0 {
        result.optimum = Some(1.0);
    }
    Ok(result)
}

/// Puts what it finds in `result`, if that is better.
pub fn search_for_advice(
    question: BestQuery,
    program: &Program,
    method: Method,
    result: &mut BestResult,
) -> Result<()> {
    let seed = if let Method::Either(_, sampling) | Method::Sampled(sampling) = method { sampling.seed } else { 0 };
    let work = if result.optimum.is_some() { question.work.min(WORK_BESIDE_AN_OPTIMUM) } else { question.work };
    let searching = BestQuery { control: &question.control.share_of_time_left(SHARE_FOR_THE_SEARCH), work, ..question };
    let mut tactics = vec![Tactic::default()];
    let searched = if question.scenario.is_timeline() {
        schedule::find(searching, program, seed).map(|found| tactics = found)
    } else {
        search::find_rules(searching, program, seed, &mut tactics[0])
    };
    tactics.dedup();
    tactics.retain(|tactic| *tactic != Tactic::default());
    let mut has_sampled = false;
    let judged = tactics.into_iter().try_for_each(|tactic| {
        // To pick among several by their samples would flatter the one that is picked.
        if has_sampled {
            return Ok(());
        }
        let scenario = tactic.written_into(question.scenario)?;
        let figure = figure_beside_a_search(BestQuery { scenario: &scenario, ..question }, method, 1.0)?;
        has_sampled = figure.sample.is_some();
        let least = figure.sample.map_or(figure.value, |(_, [low, _])| low);
        let is_allowed = result.optimum.is_none_or(|optimum| least <= optimum * (1.0 + TOLERANCE));
        if is_allowed && is_better(figure.value, result.advised.value) {
            result.follow(tactic, scenario, figure);
        }
        Ok(())
    });
    match searched.and(judged) {
        Err(error) if error.kind() == ErrorKind::Stopped || error.is_too_large() => Ok(()),
        done => done,
    }
}

/// Exact if that is quick, and otherwise sampled. Where it may sample, it takes no more than this `share` of the time that is left.
fn figure_beside_a_search(question: BestQuery, method: Method, share: f64) -> Result<Figure> {
    let whole = question.control.quiet();
    let control = &whole.share_of_time_left(share);
    let question = BestQuery { control, ..question };
    let sampled = |sampling: Sampling| {
        let most = question.work.min(control.work_left().unwrap_or(u64::MAX)) / PARTS_FOR_A_SAMPLE;
        question.sampled_figure(Sampling { work: most.min(sampling.work / PARTS_OF_A_RUN), ..sampling })
    };
    match method {
        Method::Exact => Ok(Figure::exact(BestQuery { control: &whole.with_grace(), ..question }.exact_figure()?.0)),
        Method::Sampled(sampling) => sampled(sampling),
        Method::Either(work, sampling) => {
            let trying =
                BestQuery { control: &control.share_of_time_left(SHARE_FOR_AN_EXACT_FIGURE).with_grace(), ..question };
            trying.quick_figure((work / PARTS_OF_A_RUN).min(question.work))?.map_or_else(|| sampled(sampling), Ok)
        }
    }
}
