//! How best to play?
//!
//! It shares the [referee](crate::rules::referee), the graph and the slices with the solver for
//! [scripts](super::scripted). That one pushes probabilities forward, and this one pulls values back.
//!
//! Each of these groups of files builds only on those above it:
//!
//! | Files | Job |
//! | --- | --- |
//! | `tactic`, `rewrite` | A way of playing that a person can follow, and the scenario that holds it. |
//! | `space` | All the states that any way of playing comes to. |
//! | `values`, `circuit`, `lingering` | The value of each state. |
//! | `planes`, `optimum`, `figure` | The value alone, where states are too many for that; and what a scenario gives as written. |
//! | `options`, `traffic`, `survey` | What each choice is worth and how often it comes up; the moves that are never the best, and a map of those that are. |
//! | `learn`, `advisor`, `polish` | A few rules that suit what the choices are worth. |
//! | `lessons` | Advice from exact values. |
//! | `trials`, `search`; `schedule` | Advice from sampled runs: for moves and routes; for a timeline. |
//! | `fallback`, `result` | Those searches within the time limit, with the figures of what they find. |
//!
//! # Method
//!
//! Every state that any choice can lead to is listed. Its *value* is what a hero there can expect at the end: the mean
//! over a roll, and the greatest over a choice. Where both sides can regain HP, values start at 0 and are raised in
//! sweeps, until none rises by more than a relative 2e-15. They have not settled if they still rise after a few seconds
//! of work, or if the hero lingers. Whether survival is certain, or impossible, is decided from the possible states and
//! never by rounding.
//!
//! If only `planes` reaches the value, the advice comes from samples, and there is no map and no move that is never
//! worth taking. A fight in which both sides can miss comes round again, so it is out of their reach.

mod advisor;
mod circuit;
mod fallback;
mod figure;
mod learn;
mod lessons;
mod lingering;
mod optimum;
mod options;
mod planes;
mod polish;
mod result;
mod rewrite;
mod schedule;
mod search;
mod space;
mod survey;
mod tactic;
#[cfg(test)]
mod tests;
mod traffic;
mod trials;
mod values;

use fallback::{search_for_advice, with_advice_from_a_search};
pub use figure::Figure;
use optimum::Optimum;
pub use optimum::{meets, survival};
use options::{Options, is_better};
pub use result::BestResult;
pub use schedule::{Press, Timetable, has_too_many_cooldowns};
use space::Space;
pub use survey::{HeroMove, MoveMap};
pub use tactic::{StepAdvice, Tactic};

use super::run::cut_off_notice;
use crate::control::{Control, Method, WorkMeter};
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Message, Result, Setting};
use crate::model::{Amount, Key, Scenario};
use crate::rules::Order;
use crate::rules::program::{Measure, Program};

/// The most of the time that the exact value may take, where a search can stand in for it.
const SHARE_FOR_THE_OPTIMUM: f64 = 0.7;
/// A search without a time limit ends after this much work at the latest.
const WORK_WITHOUT_A_LIMIT: u64 = 30 * WorkMeter::SECOND;
/// An exact value that seems out of reach gets this much, in case every run ends early.
const WORK_AGAINST_THE_ODDS: u64 = WorkMeter::SECOND / 20;

/// What is asked of `best`.
#[derive(Clone, Copy)]
pub struct BestQuery<'a> {
    pub scenario: &'a Scenario,
    /// The amount whose mean is maximized. Without one it is the chance of survival.
    pub goal: Option<&'a Amount>,
    pub control: &'a Control,
    /// About the most that the exact value may take where a search can stand in for it, and the most for advice.
    pub work: u64,
    /// If the caller has it.
    pub as_written: Option<Figure>,
}

impl<'a> BestQuery<'a> {
    /// Only the time limit ends it early, if there is one.
    pub fn new(scenario: &'a Scenario, goal: Option<&'a Amount>, control: &'a Control) -> Self {
        let work = if control.work_allowed().is_some() { u64::MAX } else { WORK_WITHOUT_A_LIMIT };
        Self { scenario, goal, control, work, as_written: None }
    }

    /// What advice can win or lose, if `best` can be had and `present` is.
    fn stake(&self, best: f64, present: f64) -> f64 {
        if self.goal.is_some() { best } else { best.min(1.0 - present) }
    }
}

/// Whether a hero has a move, or a step is optional.
pub fn has_choices(scenario: &Scenario) -> bool {
    scenario.heroes().iter().any(|hero| !hero.moves().is_empty())
        || scenario.listed_steps().any(|step| scenario.is_optional(step))
}

/// An error says where in the scenario's files it stands. When stopped after there is a figure, it gives the best
/// advice so far.
pub fn best(question: BestQuery) -> Result<BestResult> {
    solve(question).map_err(|error| match error.kind() {
        ErrorKind::Stopped => error.with_advice(Message::from("best play needs a longer ") + Setting::TimeLimit),
        ErrorKind::Limit if error.is_too_large() && matches!(question.control.method(), Ok(Method::Exact)) => {
            let advice = Message::from("leave out ") + Setting::Exact + " for advice from a search";
            question.scenario.locate(error.with_advice_first(advice))
        }
        _ => question.scenario.locate(error),
    })
}

fn solve(question: BestQuery) -> Result<BestResult> {
    let BestQuery { scenario, goal, control, .. } = question;
    scenario.check_listed_order()?;
    refuse_steps_after_optional_ones(scenario)?;
    if !has_choices(scenario) {
        let figure = question.figure()?;
        return Ok(BestResult::as_written(scenario, figure, figure.sample.is_none().then_some(figure.value)));
    }
    control.check()?;
    let program = &Program::compile(scenario, Order::Listed, goal.map(Measure::of_survivors), control)?;
    let mut result = match (control.method()?, optimum(question, program)?) {
        (_, Some(Optimum { value, states: Some((space, values)) })) => {
            let options = Options::new(&space, values);
            with_exact_advice(question, value, space, &options)?
        }
        (_, Some(Optimum { value: 0.0, .. })) => BestResult::as_written(scenario, Figure::exact(0.0), Some(0.0)),
        (method, optimum) => with_advice_from_a_search(question, program, method, optimum.map(|known| known.value))?,
    };
    // The advice has the same times, so a stop need not withhold it.
    result.timetable = Timetable::of(program, &result.tactic, &control.with_grace()).unwrap_or(None);
    let samples = [result.as_written, result.advised].into_iter().filter_map(|figure| figure.sample);
    result.notices.extend(samples.map(|(sample, _)| sample.cut_off).max().and_then(cut_off_notice));
    Ok(result)
}

/// `None` if it is not to be had, and a search may stand in for it.
fn optimum<'s>(question: BestQuery<'s>, program: &'s Program) -> Result<Option<Optimum<'s>>> {
    let BestQuery { goal, control, .. } = question;
    let work = match control.method()? {
        Method::Exact => return Optimum::of(program, goal, control).map(Some),
        Method::Sampled(_) => return Ok(None),
        Method::Either(moment, _) if control.is_in_a_hurry() => moment,
        Method::Either(..) if has_too_many_cooldowns(question.scenario, control) => WORK_AGAINST_THE_ODDS,
        Method::Either(..) => question.work,
    };
    let trying = control.share_of_time_left(SHARE_FOR_THE_OPTIMUM).within_work(work);
    match Optimum::of(program, goal, &trying) {
        Ok(mut optimum) => {
            optimum.states.iter_mut().for_each(|(space, _)| space.go_on_under(control));
            Ok(Some(optimum))
        }
        Err(error) if error.is_too_large() || (error.kind() == ErrorKind::Stopped && control.check().is_ok()) => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

fn with_exact_advice(question: BestQuery, optimum: f64, mut space: Space, options: &Options) -> Result<BestResult> {
    let question = BestQuery { control: &question.control.quiet(), ..question };
    let as_written = Figure::exact(question.exact_figure()?.0);
    let mut result = BestResult::as_written(question.scenario, as_written, Some(optimum));
    result.needless_moves = survey::needless_moves(&space, options);
    match lessons::advise(question, &mut space, options, &mut result) {
        Err(error) if matches!(error.kind(), ErrorKind::Stopped | ErrorKind::Limit) => {
            let cause = if error.kind() == ErrorKind::Stopped { "was stopped" } else { "came to a limit" };
            let notice = Diagnostic::new(format!("the search for advice {cause}, so there may be better rules"));
            result.notices.extend((!result.advice_is_best()).then_some(notice));
        }
        advised => advised?,
    }
    if !is_better(result.advised.value, as_written.value) {
        result.follow(Tactic::default(), question.scenario.clone(), as_written);
    }
    // The occurrences that best play mostly takes need not make the best fixed schedule.
    if question.scenario.is_timeline() && !result.advice_is_best() {
        search_for_advice(question, space.program(), Method::Exact, &mut result)?;
    }
    Ok(result)
}

pub fn refuse_steps_after_optional_ones(scenario: &Scenario) -> Result<()> {
    for step in scenario.listed_steps() {
        let links = scenario.links(step);
        for (key, named) in [(Key::After, &links.after), (Key::AfterAny, &links.after_any)] {
            let Some(&optional) = named.iter().find(|&&before| scenario.is_optional(before)) else { continue };
            let problem = format!("this must come after {}, which best play may skip", scenario.mention(optional));
            let help = format!(
                "let that step give a counter, and this one have `takes` or `while` in place of `{}`; \
                 or plan the best order, which also chooses the steps",
                key.name()
            );
            return Err(scenario.in_step(step, Error::unsupported(problem).with_help(help).at(key.of_step(step))));
        }
    }
    Ok(())
}
