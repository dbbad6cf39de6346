//! How best to play? docs/best.md gives the method and its error bound.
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

mod advisor;
mod circuit;
mod figure;
mod learn;
mod lessons;
mod lingering;
mod optimum;
mod options;
mod planes;
mod polish;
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

pub use figure::Figure;
use optimum::Optimum;
pub use optimum::{meets, survival};
use options::{Options, is_better};
pub use schedule::{Press, Timetable};
pub use survey::{HeroMove, MoveMap};
pub use tactic::{StepAdvice, Tactic};

use super::result::Sample;
use super::run::cut_off_notice;
use super::target::TOLERANCE;
use crate::control::{Control, Method, Sampling, WorkMeter};
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Message, Result, Setting};
use crate::model::{Amount, Key, Owner, Scenario};
use crate::rules::Order;
use crate::rules::program::{Measure, Program};

/// The most of the time that the exact value may take, where a search can stand in for it.
const SHARE_FOR_THE_OPTIMUM: f64 = 0.7;
/// The most of the time then left that the figure as written may take, and after that the search.
const SHARE_AS_WRITTEN: f64 = 0.3;
const SHARE_FOR_THE_SEARCH: f64 = 0.8;
/// The most of a figure's time that the exact method may take.
const SHARE_FOR_AN_EXACT_FIGURE: f64 = 0.4;
/// A search without a time limit ends after this much work at the latest.
const WORK_WITHOUT_A_LIMIT: u64 = 30 * WorkMeter::SECOND;
/// Where the optimum is known, one is not worth a longer wait than this.
const WORK_BESIDE_AN_OPTIMUM: u64 = 2 * WorkMeter::SECOND;
/// An exact value that seems out of reach gets this much, in case every run ends early.
const WORK_AGAINST_THE_ODDS: u64 = WorkMeter::SECOND / 20;
/// The figures beside a search each get one part in so many of the work of a run on its own.
const PARTS_OF_A_RUN: u64 = 3;
/// A sample also gets no more than one part in so many of the search's work, or of the time that is left.
const PARTS_FOR_A_SAMPLE: u64 = 3;

/// What `best` finds. The figures are chances of survival, or means of the amount that is maximized.
#[derive(Clone, Debug)]
pub struct BestResult {
    /// What best play gives, if that is proved.
    pub optimum: Option<f64>,
    pub as_written: Figure,
    /// Empty if no rules were found that do better than the scenario's own.
    pub tactic: Tactic,
    /// The scenario with that tactic, and its figure.
    pub advised_scenario: Scenario,
    pub advised: Figure,
    /// The moves that are never the best.
    pub needless_moves: Vec<HeroMove>,
    pub map: Option<MoveMap>,
    pub timetable: Option<Timetable>,
    pub notices: Vec<Diagnostic>,
}

impl BestResult {
    /// For a scenario whose own play gives `figure`, while nothing better is known.
    fn as_written(scenario: &Scenario, figure: Figure, optimum: Option<f64>) -> Self {
        let on_potions = |entry| {
            scenario.locate_notice(Diagnostic::about(
                Owner::Hero(entry).place(Key::DrinkAt),
                "potions are drunk by this rule, which best play does not change; to leave drinking to the hero, write \
                 `counters = { flasks = 2 }` and the move \
                 `{ name = \"Drink\", needs = \"hero.flasks\", do = \"hero.flasks -= 1; hero.hp += 10\" }`",
            ))
        };
        let drinker = scenario.heroes().iter().position(|hero| scenario.may_have_potions(hero));
        Self {
            optimum,
            as_written: figure,
            tactic: Tactic::default(),
            advised_scenario: scenario.clone(),
            advised: figure,
            needless_moves: Vec::new(),
            map: None,
            timetable: None,
            notices: drinker.map(on_potions).into_iter().collect(),
        }
    }

    fn follow(&mut self, tactic: Tactic, scenario: Scenario, figure: Figure) {
        self.tactic = tactic;
        self.advised_scenario = scenario;
        self.advised = figure;
    }

    /// The most that any way of playing is known to give. An exact figure can be above the optimum by rounding.
    pub fn value(&self) -> f64 {
        match self.optimum {
            Some(optimum) if self.advised.sample.is_some() => optimum,
            optimum => optimum.unwrap_or(0.0).max(self.advised.value),
        }
    }

    /// Whether the advice gives all that best play does.
    pub fn advice_is_best(&self) -> bool {
        let is_best = |optimum: f64| self.advised.value >= optimum * (1.0 - TOLERANCE);
        self.advised.sample.is_none() && self.optimum.is_some_and(is_best)
    }

    /// The smaller of those that its figures rest on.
    pub fn sample(&self) -> Option<Sample> {
        Sample::smallest([self.as_written, self.advised].into_iter().filter_map(|figure| Some(figure.sample?.0)))
    }
}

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
    result.timetable = Timetable::of(program, &result.tactic, &control.with_grace())?;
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
        Method::Either(..) if schedule::has_too_many_cooldowns(question.scenario, control) => WORK_AGAINST_THE_ODDS,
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

fn with_exact_advice(
    question: BestQuery,
    optimum: f64,
    mut space: space::Space,
    options: &Options,
) -> Result<BestResult> {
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

fn with_advice_from_a_search(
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
fn search_for_advice(question: BestQuery, program: &Program, method: Method, result: &mut BestResult) -> Result<()> {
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
        Err(error) if error.kind() == ErrorKind::Stopped => Ok(()),
        done => done,
    }
}

/// Exact if that is quick, and otherwise sampled. It takes no more than this `share` of the time that is left.
fn figure_beside_a_search(question: BestQuery, method: Method, share: f64) -> Result<Figure> {
    let control = &question.control.quiet().share_of_time_left(share);
    let question = BestQuery { control, ..question };
    let sampled = |sampling: Sampling| {
        let most = question.work.min(control.work_left().unwrap_or(u64::MAX)) / PARTS_FOR_A_SAMPLE;
        question.sampled_figure(Sampling { work: most.min(sampling.work / PARTS_OF_A_RUN), ..sampling })
    };
    match method {
        Method::Exact => Ok(Figure::exact(BestQuery { control: &control.with_grace(), ..question }.exact_figure()?.0)),
        Method::Sampled(sampling) => sampled(sampling),
        Method::Either(work, sampling) => {
            let trying =
                BestQuery { control: &control.share_of_time_left(SHARE_FOR_AN_EXACT_FIGURE).with_grace(), ..question };
            trying.quick_figure((work / PARTS_OF_A_RUN).min(question.work))?.map_or_else(|| sampled(sampling), Ok)
        }
    }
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
