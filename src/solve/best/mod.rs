//! How best to play? docs/best.md gives the method and its error bound.
//!
//! It shares the [referee](crate::rules::referee), the graph and the slices with the solver for
//! [scripts](super::scripted). That one pushes probabilities forward, and this one pulls values back.
//!
//! Each of these groups of files builds only on those above it:
//!
//! | Files | Job |
//! | --- | --- |
//! | `space` | All the states that any way of playing comes to. |
//! | `values`, `circuit` | The value of each state. |
//! | `options`, `traffic` | What each choice is worth, and how often it comes up. |
//! | `learn`, `tactic`, `advisor` | A few rules that come close to best play. |
//! | `survey` | The moves that are never the best, and a map of those that are. |

mod advisor;
mod circuit;
mod learn;
mod options;
mod space;
mod survey;
mod tactic;
mod traffic;
mod values;

use advisor::Advisor;
use options::{Options, is_better};
use space::Space;
pub use survey::MoveMap;
pub use tactic::{HeroMove, StepAdvice, Tactic};
use traffic::Traffic;
use values::Values;

use super::result::{Detail, RunResult};
use super::run::RunQuery;
use super::target::{SurvivalTarget, TOLERANCE};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Message, Result, Setting};
use crate::model::{Amount, Key, Owner, Scenario};
use crate::rules::Order;
use crate::rules::program::{Measure, Program};
use crate::rules::referee::Style;

/// Rules are fitted at most so many times. They seldom change after the third.
const MAX_LESSONS: usize = 6;
/// Advice is good if it loses less than this share of what best play gives.
const GOOD_ENOUGH: f64 = 0.02;
/// There is no further lesson after this much work: about 20 ms with good advice, and 2 s without.
const WORK_WITH_GOOD_ADVICE: u64 = 400_000_000;
const WORK_WITHOUT_GOOD_ADVICE: u64 = 40_000_000_000;
/// The chance of failure is 1 less that of survival, and so may be off by about this much.
const ROUNDING_OF_FAILURE: f64 = 1e-13;

/// What `best` finds. The figures are chances of survival, or means of the amount that is maximized.
#[derive(Clone, Debug)]
pub struct BestResult {
    pub value: f64,
    pub as_written: f64,
    /// `None` if no rules were found that do better than the scenario's own.
    pub tactic: Option<Tactic>,
    /// The scenario with that tactic, and its figure.
    pub advised_scenario: Scenario,
    pub advised: f64,
    /// The moves that are never the best.
    pub needless_moves: Vec<HeroMove>,
    /// Only if it was asked for.
    pub map: Option<MoveMap>,
    pub notices: Vec<Diagnostic>,
}

impl BestResult {
    /// Whether the advice gives all that best play does.
    pub fn advice_is_best(&self) -> bool {
        self.advised >= self.value * (1.0 - TOLERANCE)
    }
}

/// What is asked of `best`.
#[derive(Clone, Copy)]
pub struct BestQuery<'a> {
    pub scenario: &'a Scenario,
    /// The amount whose mean is maximized. Without one it is the chance of survival.
    pub goal: Option<&'a Amount>,
    pub control: &'a Control,
}

/// Whether a hero has a move, or a step is optional.
pub fn has_choices(scenario: &Scenario) -> bool {
    scenario.heroes().iter().any(|hero| !hero.moves().is_empty())
        || scenario.listed_steps().any(|step| scenario.is_optional(step))
}

/// An error says where in the scenario's files it stands. When stopped after the value is known, it gives the best
/// advice so far.
pub fn best(question: BestQuery) -> Result<BestResult> {
    solve(question).map_err(|error| match error.kind() {
        ErrorKind::Stopped => {
            let advice = Message::from("best play weighs every state that can come about; give it a longer ");
            error.with_advice(advice + Setting::TimeLimit + ", or use a coarser unit of HP or fewer counters")
        }
        _ => question.scenario.locate(error),
    })
}

fn solve(question: BestQuery) -> Result<BestResult> {
    let BestQuery { scenario, goal, control } = question;
    scenario.check_listed_order()?;
    refuse_steps_after_optional_ones(scenario)?;
    let program = has_choices(scenario)
        .then(|| Program::compile(scenario, Order::Listed, goal.map(Measure::of_survivors), control))
        .transpose()?;
    let space = program.as_ref().map_or(Ok(None), |program| Space::explore(program, Style::Chosen, control))?;
    let Some(mut space) = space else { return Ok(as_written(scenario, figure_by_run(question)?)) };
    let values = Values::of(&mut space, goal)?;
    let value = value_at_start(&mut space, &values, goal)?;

    let quietly = BestQuery { control: &control.quiet(), ..question };
    let mut result = as_written(scenario, figure(quietly)?.0);
    // They can differ by rounding where the scenario's own play is the best.
    result.value = value.max(result.as_written);
    let options = Options::new(&space, values);
    result.needless_moves = survey::needless_moves(&space, &options);
    match advise(quietly, &mut space, &options, &mut result) {
        Err(error) if matches!(error.kind(), ErrorKind::Stopped | ErrorKind::Limit) => {
            let cause = if error.kind() == ErrorKind::Stopped { "was stopped" } else { "came to a limit" };
            let notice = Diagnostic::new(format!("the search for advice {cause}, so there may be better rules"));
            result.notices.extend((!result.advice_is_best()).then_some(notice));
        }
        advised => advised?,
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

/// The result if the scenario's own play, which gives `figure`, is the best.
fn as_written(scenario: &Scenario, figure: f64) -> BestResult {
    let mut notices = Vec::new();
    if let Some(entry) = scenario.heroes().iter().position(|hero| scenario.may_have_potions(hero)) {
        notices.push(scenario.locate_notice(Diagnostic::about(
            Owner::Hero(entry).place(Key::DrinkAt),
            "potions are drunk by this rule, which best play does not change; to leave drinking to the hero, write \
             `counters = { flasks = 2 }` and the move \
             `{ name = \"Drink\", needs = \"hero.flasks\", do = \"hero.flasks -= 1; hero.hp += 10\" }`",
        )));
    }
    BestResult {
        value: figure,
        as_written: figure,
        tactic: None,
        advised_scenario: scenario.clone(),
        advised: figure,
        needless_moves: Vec::new(),
        map: None,
        notices,
    }
}

/// It is 0 only if nothing can be gained, and a chance of survival is 1 only if that is certain.
fn value_at_start(space: &mut Space, values: &Values, goal: Option<&Amount>) -> Result<f64> {
    let value = values.at(space, space.start);
    if goal.is_none() && value > 1.0 - TOLERANCE {
        return Ok(if is_safe(space)? { 1.0 } else { value.min(1f64.next_down()) });
    }
    Ok(if values.can_gain { value.max(f64::MIN_POSITIVE) } else { 0.0 })
}

fn is_safe(space: &mut Space) -> Result<bool> {
    let (slice, hp) = space.start;
    Ok(space.safe_hps(slice)?.contains(hp))
}

/// The figure of a scenario that is played as written, and the work that it took. Pulling values back is quicker
/// than a run where all states are possible anyway, but a run can answer more.
fn figure(question: BestQuery) -> Result<(f64, u64)> {
    let by_values = || {
        let BestQuery { scenario, goal, control } = question;
        let program = &Program::compile(scenario, Order::Listed, goal.map(Measure::of_survivors), control)?;
        let Some(mut space) = Space::explore(program, Style::AsWritten, control)? else { return Ok((0.0, 0)) };
        let values = Values::of(&mut space, goal)?;
        Ok::<_, Error>((value_at_start(&mut space, &values, goal)?, space.work_done()))
    };
    match by_values() {
        Err(error) if error.kind() == ErrorKind::Limit => Ok((figure_by_run(question)?, WORK_WITHOUT_GOOD_ADVICE)),
        found => found,
    }
}

fn figure_by_run(BestQuery { scenario, goal, control }: BestQuery) -> Result<f64> {
    let query = RunQuery::listed(scenario, Detail::default());
    let Some(amount) = goal else {
        let run = query.exact(control)?;
        return Ok(if run.failure() > 0.0 { run.survival.min(1f64.next_down()) } else { run.survival });
    };
    let run = RunQuery { measure: Some(Measure::of_survivors(amount)), ..query }.exact(control)?;
    let measured = run.measured.unwrap_or_default();
    if let Some(lowest) = measured.distribution.first().filter(|lowest| lowest.from < 0) {
        return Err(values::below_zero(amount, lowest.from));
    }
    Ok(run.survival * measured.summary.map_or(0.0, |summary| summary.mean))
}

/// Puts in `result` each tactic that does better than those before it, and the map.
fn advise(question: BestQuery, space: &mut Space, options: &Options, result: &mut BestResult) -> Result<()> {
    let mut traffic = Traffic::of(space, options, &|space, slice| options.worths(space, slice).best_picks())?;
    result.map = MoveMap::of(space, options, &traffic);
    let failure = if question.goal.is_none() { 1.0 - result.as_written } else { f64::INFINITY };
    let mut advisor = Advisor::new(result.value.min(failure));
    let mut tried: Vec<Tactic> = Vec::new();
    let mut work_of_trials = 0;
    while !result.advice_is_best() {
        let tactic = advisor.learn(space, options, &traffic)?;
        if !tried.contains(&tactic) {
            let scenario = tactic.written_into(question.scenario)?;
            let (advised, work) = figure(BestQuery { scenario: &scenario, ..question })?;
            work_of_trials += work;
            if is_better(advised, result.advised) {
                result.advised = advised;
                result.value = result.value.max(advised);
                result.advised_scenario = scenario;
                result.tactic = Some(tactic.clone());
            }
        }
        let is_good = result.advised >= result.value * (1.0 - GOOD_ENOUGH);
        let allowed = if is_good { WORK_WITH_GOOD_ADVICE } else { WORK_WITHOUT_GOOD_ADVICE };
        if tried.len() + 1 == MAX_LESSONS || space.work_done() + work_of_trials > allowed {
            break;
        }
        traffic = Traffic::of(space, options, &|space, slice| tactic.picks_at(space, slice))?;
        tried.push(tactic);
    }
    Ok(())
}

/// The highest chance of survival, without advice.
pub fn survival(scenario: &Scenario, control: &Control) -> Result<f64> {
    let program = &Program::compile(scenario, Order::Listed, None, control)?;
    let Some(mut space) = Space::explore(program, Style::Chosen, control)? else { return Ok(0.0) };
    let values = Values::of(&mut space, None)?;
    value_at_start(&mut space, &values, None)
}

/// Whether best play meets `target`, or without one makes survival certain. `None` if that cannot be told.
pub fn meets(scenario: &Scenario, target: Option<SurvivalTarget>, control: &Control) -> Result<Option<bool>> {
    let program = &Program::compile(scenario, Order::Listed, None, control)?;
    let Some(mut space) = Space::explore(program, Style::Chosen, control)? else { return Ok(Some(false)) };
    let Some(target) = target.filter(|target| !target.is_certainty()) else { return is_safe(&mut space).map(Some) };
    let values = Values::of(&mut space, None)?;
    let survival = value_at_start(&mut space, &values, None)?;
    let is_met = |death: f64| target.met_by(&RunResult { survival, death, ..RunResult::default() });
    let failure = 1.0 - survival;
    if failure == 0.0 || is_met(failure + ROUNDING_OF_FAILURE) {
        return Ok(Some(true));
    }
    Ok((!is_met(failure - ROUNDING_OF_FAILURE)).then_some(false))
}
