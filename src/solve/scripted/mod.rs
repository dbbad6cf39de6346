//! Exact odds with scripts. The error is bounded as in `solve::odds`, for each of survival, death and being stuck.
//!
//! The [referee](crate::rules::referee) plays a game until it needs a roll or one of two HPs: the hero's, and that
//! of one monster. The games at which it halts are the nodes of a graph, and the rules run once for each node,
//! however many values those two HPs have there.
//!
//! Each of these groups of files builds only on those above it:
//!
//! | Files | Job |
//! | --- | --- |
//! | `alone` | One run, if nothing is rolled. It needs no graph. |
//! | `graph` | The nodes and their edges, made as they are needed. |
//! | `replies`, `slices`, `endings` | Which HPs are possible at each node, and which endings from there. |
//! | `outflow`, `elimination`, `waves` | The probabilities through one occurrence of a step. |
//! | `pass` | The probabilities through the whole scenario. |
//! | `certify` | Passes and searches, repeated until the answer is within its bound. |
//!
//! # Method
//!
//! Each node holds a *plane* of probabilities over the two HPs. A blow shifts it, a condition such as `hero.hp < 10`
//! cuts it in two, and planes that come to the same node are added. Only a script that reads an HP in another way takes
//! its values one by one. All of this stays on one core, but a fight without scripts goes to `solve::odds`. In a party,
//! every other HP is part of the game, which is why only small parties are exact.
//!
//! Counters multiply the games only as far as the rules can tell their values apart. One that nothing reads is left
//! out, and one that only grows and is compared with 10 stops at 11. The table of counters at the end comes from a
//! second run that follows them all, if that is cheap.
//!
//! Where the heroes are slow to leave a fight, the possible states are listed. Those who can never get out are stuck,
//! and the others go to `elimination`.

mod alone;
mod certify;
mod elimination;
pub(super) mod endings;
pub(super) mod graph;
mod outflow;
mod pass;
mod replies;
pub(super) mod slices;
mod waves;

use certify::Certified;

use super::odds::FIRST_CUT;
use super::result::{Detail, FinalCounter, Recorder, RunResult};
use super::target::SurvivalTarget;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::model::{Scenario, Side};
use crate::rules::Order;
use crate::rules::program::{Program, Tallies};
pub use crate::rules::referee::OpeningBlows;
use crate::rules::referee::{Exact, Referee, Style};

/// To follow the counters that no rule needs may take so many times the work of the run itself, and this much more:
/// about a fifth of a second.
const WORK_FOR_TALLIES_PER_RUN: u64 = 2;
const WORK_FOR_TALLIES: u64 = 4_000_000_000;

/// A program, what to work out, and the caller's limits.
#[derive(Clone, Copy)]
struct Setup<'a> {
    program: &'a Program<'a>,
    detail: Detail,
    tallies: Tallies,
    control: &'a Control,
}

impl<'a> Setup<'a> {
    fn new(program: &'a Program, detail: Detail, control: &'a Control) -> Self {
        Self { program, detail, tallies: Tallies::MEASURE, control }
    }

    fn referee(self, style: Style) -> Result<Referee<'a, Exact>> {
        Referee::exact(self.program, style, self.tallies, self.control)
    }

    fn recorder(self, referee: &mut Referee<Exact>) -> Result<Recorder> {
        Recorder::new(self.program.order, self.detail, &mut referee.resolver, &mut referee.workspace)
    }
}

/// The run, or `None` as soon as something is rolled.
pub fn run_if_fixed(program: &Program, detail: Detail, control: &Control) -> Result<Option<RunResult>> {
    let setup = Setup::new(program, detail, control);
    Ok(alone::run(setup)?.map(|result| with_all_counters(setup, result, FIRST_CUT, 0)))
}

/// The exact odds. They have no trace.
pub fn odds(program: &Program, detail: Detail, control: &Control) -> Result<RunResult> {
    let setup = Setup::new(program, detail, control);
    let Certified { run, control, cut, work } = certify::certify(setup, pass::follow(setup, FIRST_CUT)?)?;
    Ok(with_all_counters(Setup { control: &control, ..setup }, run, cut, work))
}

/// Whichever of the two applies. `None` if a trace is wanted and something is rolled.
pub fn run(scenario: &Scenario, order: Order, detail: Detail, control: &Control) -> Result<Option<RunResult>> {
    let program = &Program::compile(scenario, order, None, control)?;
    match run_if_fixed(program, detail, control)? {
        None if !detail.trace => odds(program, detail, control).map(Some),
        fixed => Ok(fixed),
    }
}

/// Fills in the counters that no rule needs, by a second run that follows them, unless that takes long.
fn with_all_counters(setup: Setup, mut result: RunResult, cut: f64, work: u64) -> RunResult {
    let is_unknown = |counter: &FinalCounter| counter.summary.is_none();
    if !setup.detail.trace && (result.last.is_none() || !result.counters.iter().any(is_unknown)) {
        return result;
    }
    let tallies = Tallies { all_of_hero: true, all_of_monsters: setup.detail.trace, ..setup.tallies };
    if !result.rolled
        && result.stuck == 0.0
        && let Ok(Some(fuller)) = alone::run(Setup { tallies, ..setup })
    {
        return fuller;
    }
    let control = &setup.control.quiet().within_work(WORK_FOR_TALLIES_PER_RUN * work + WORK_FOR_TALLIES);
    if let Ok(fuller) = pass::follow(Setup { tallies, control, detail: Detail::STEPS, ..setup }, cut) {
        result.counters = fuller.run.counters;
    }
    result
}

/// Whether survival in the listed order meets `target`, or without one is certain. It is worked out only as
/// closely as it takes to tell. `None` if that cannot be told.
pub fn meets(scenario: &Scenario, target: Option<SurvivalTarget>, control: &Control) -> Result<Option<bool>> {
    let program = &Program::compile(scenario, Order::Listed, None, control)?;
    let setup = Setup::new(program, Detail::default(), control);
    let is_met = |run: &RunResult| run.start_hp > 0 && target.map_or(run.failure() == 0.0, |target| target.met_by(run));
    if let Some(run) = alone::run(setup)? {
        return Ok(Some(is_met(&run)));
    }
    let pass = pass::follow(setup, FIRST_CUT)?;
    // What was dropped, or lost to underflow, may belong to any ending.
    let unknown = pass.dropped + super::odds::DEEPEST_CUT;
    let RunResult { survival, start_hp, .. } = pass.run;
    let at_worst = RunResult { survival, death: pass.run.failure() + unknown, start_hp, ..RunResult::default() };
    let at_best =
        RunResult { survival: survival + unknown, death: pass.run.failure(), start_hp, ..RunResult::default() };
    if is_met(&at_worst) == is_met(&at_best) {
        return Ok(Some(is_met(&at_worst)));
    }
    let run = certify::certify(setup, pass)?.run;
    Ok((!run.is_undecided).then(|| is_met(&run)))
}

/// For each kind of monster of the program's first step, or for the step itself if it is no fight: the usual blows
/// at its start, for a hero who is as at the start of the run.
pub fn opening_blows<'s>(program: &'s Program, control: &Control) -> Result<Vec<OpeningBlows<'s>>> {
    let mut referee = Referee::exact(program, Style::AsWritten, Tallies::default(), control)?;
    referee.opening_blows().map_err(|error| program.scenario.in_step(program.order.step(0), error))
}

/// An entry for each of the hero's counters, with a summary by `summary_of` where games hold its true value.
fn final_counters(
    referee: &Referee<Exact>,
    mut summary_of: impl FnMut(usize) -> Option<super::result::HpSummary>,
) -> Vec<FinalCounter> {
    FinalCounter::all(referee.program, |index| {
        referee.memory.is_exact(Side::Hero, index).then(|| summary_of(index)).flatten()
    })
}
