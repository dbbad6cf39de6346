//! From a first pass over the probabilities to an answer within the error bound.
//!
//! An ending that the pass has not seen may be impossible, or only rare. A search through the possible states tells
//! which. The pass is then repeated with deeper cuts, until what it drops is negligible beside the rarest ending.

use std::collections::BTreeSet;

use super::Setup;
use super::endings::Backtracker;
use super::graph::{Graph, Op};
use super::pass::{self, ScriptedProbabilities};
use super::slices::{SearchExtent, Slices};
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::math::RangeSet;
use crate::model::{Assignment, Fields, Key, Property, Scenario, Statement};
use crate::rules::Stuck;
use crate::rules::program::Tallies;
use crate::rules::referee::Style;
use crate::solve::odds::{FIRST_CUT, deeper_cut};
use crate::solve::result::{Detail, RunResult};

/// The effort of a search that can only add that the hero may be stuck, with a chance too small to show: about 5 ms.
const EFFORT_FOR_DETAIL: u64 = 100_000;
/// The effort of a search on which the outcome rests, first before the deepest pass and then after it: about a
/// tenth of a second, and a few seconds.
const EFFORTS_FOR_OUTCOME: [u64; 2] = [2_000_000, 40_000_000];

pub struct Certified {
    pub run: RunResult,
    /// With the work that is left.
    pub control: Control,
    /// The cut and the work of the last pass.
    pub cut: f64,
    pub work: u64,
}

/// What a search through the possible states has found.
#[derive(Default)]
struct Possibilities {
    /// Whether it has seen them all, so that what it has not found is impossible.
    is_complete: bool,
    final_hps: RangeSet,
    fatal_rows: BTreeSet<usize>,
    stuck_at: Option<(usize, Stuck)>,
    may_be_endless: bool,
}

impl Possibilities {
    /// The chances of survival, death and being stuck, each if it is known to be possible.
    fn possible(&self, run: &RunResult) -> [Option<f64>; 3] {
        let found = [!self.final_hps.is_empty(), !self.fatal_rows.is_empty(), self.stuck_at.is_some()];
        let chances = [run.survival, run.death, run.stuck];
        std::array::from_fn(|ending| (found[ending] || chances[ending] > 0.0).then_some(chances[ending]))
    }

    /// Whether it is still open if the hero can survive, or if the hero can fail.
    fn leave_outcome_open(&self, run: &RunResult) -> bool {
        let [survival, death, stuck] = self.possible(run);
        !self.is_complete && (survival.is_none() || (death.is_none() && stuck.is_none()))
    }
}

pub(super) fn certify(setup: Setup, first_pass: ScriptedProbabilities) -> Result<Certified> {
    let mut control = setup.control.after_work(first_pass.work);
    let mut pass = first_pass;
    let mut cut = FIRST_CUT;
    let [first_effort, last_effort] = EFFORTS_FOR_OUTCOME;
    let is_open = Possibilities::default().leave_outcome_open(&pass.run);
    let mut findings = search(setup, if is_open { first_effort } else { EFFORT_FOR_DETAIL })?;
    loop {
        let possible = findings.possible(&pass.run);
        let is_open = findings.leave_outcome_open(&pass.run) && pass.dropped > 0.0;
        let rarest = match possible.iter().flatten().count() {
            _ if is_open => 0.0,
            1 => 1.0,
            _ => possible.into_iter().flatten().fold(1.0, f64::min),
        };
        let Some(deeper) = deeper_cut(cut, pass.dropped, rarest) else { break };
        cut = deeper;
        WorkMeter::new(&control).foresee(pass.work)?;
        pass = pass::follow(Setup { control: &control, ..setup }, cut)?;
        control = control.after_work(pass.work);
    }
    if findings.leave_outcome_open(&pass.run) {
        findings = search(Setup { control: &control, ..setup }, last_effort)?;
    }
    Ok(Certified { control, cut, work: pass.work, run: into_answer(setup.program.scenario, pass.run, &findings) })
}

/// A search that runs into a limit has still found what it found. A fault in a possible state is an error.
fn search(setup: Setup, effort: u64) -> Result<Possibilities> {
    let setup = Setup { tallies: Tallies::default(), detail: Detail::default(), ..setup };
    let mut graph = Graph::new(setup.referee(Style::AsWritten)?);
    let (game, hp) = graph.referee.start()?;
    if !game.a_hero_stands() {
        return Ok(Possibilities { is_complete: true, ..Possibilities::default() });
    }
    let mut slices = Slices::new(SearchExtent::WholeRun);
    let mut findings = Possibilities::default();
    let explored = graph.enter(game).and_then(|start| {
        slices.add(start.to, 0, &RangeSet::point(hp));
        slices.explore(&mut graph, effort)?;
        if slices.is_complete() {
            slices.link(&mut graph)?;
            let endless = Backtracker::new(&slices).endless(&mut graph)?;
            // Those who are bound for a step that cannot end are endless too, so the step is the last that has any.
            let endless_slices = slices.slices.iter().zip(&endless).filter(|(_, hps)| !hps.is_empty());
            let position = endless_slices.map(|(slice, _)| graph.game(slice.node).position).max();
            findings.stuck_at = position.map(|position| (graph.referee.program.agenda[position].step, Stuck::Endless));
            findings.may_be_endless = position.is_some();
            findings.is_complete = true;
        }
        Ok(())
    });
    if let Err(error) = explored
        && error.kind() != ErrorKind::Limit
    {
        return Err(error);
    }
    for slice in &slices.slices {
        let appointment = graph.referee.program.agenda.get(graph.game(slice.node).position);
        match (graph.op(slice.node), appointment) {
            (Op::Survived, _) => {
                let others = RangeSet::point(graph.game(slice.node).total_vitals().hp);
                findings.final_hps = findings.final_hps.union(&slice.hero_hp.plus(&others));
            }
            (Op::Died, Some(appointment)) => drop(findings.fatal_rows.insert(appointment.row)),
            (&Op::Stuck(why), Some(appointment)) => findings.stuck_at = Some((appointment.step, why)),
            _ => {}
        }
    }
    Ok(findings)
}

/// Makes the figures of the last pass agree with what can happen.
fn into_answer(scenario: &Scenario, mut run: RunResult, findings: &Possibilities) -> RunResult {
    // The smaller chances are the accurate ones. None is 0 if it can happen, and the greatest is the rest.
    let mut chances = findings.possible(&run).map(|chance| chance.map_or(0.0, |chance| chance.max(f64::MIN_POSITIVE)));
    let greatest = (0..chances.len()).max_by(|&one, &other| chances[one].total_cmp(&chances[other])).unwrap_or(0);
    chances[greatest] = 0.0;
    chances[greatest] = 1.0 - chances.iter().sum::<f64>();
    run.is_undecided = findings.leave_outcome_open(&run);
    [run.survival, run.death, run.stuck] = chances;
    run.stuck_at = run.stuck_at.or(findings.stuck_at);
    run.may_be_endless |= findings.may_be_endless;
    if findings.is_complete && run.failure() == 0.0 && findings.final_hps.len() == 1 {
        run.hp = findings.final_hps.values().next();
    }
    if run.is_undecided {
        let ending = if run.survival == 0.0 { "survive" } else { "fail" };
        run.notices.push(Diagnostic::new(format!(
            "the states are too many to rule out that the hero can {ending}; no such run was found, and its chance is \
             below 1e-280"
        )));
    }

    let may_die = run.death > 0.0 || run.is_undecided;
    let stuck_rows = run.steps.iter().filter(|row| row.stuck_chance > 0.0).count();
    let mut may_be_dead = false;
    let mut may_be_stuck = false;
    for (index, row) in run.steps.iter_mut().enumerate() {
        let is_unknown = !findings.is_complete && may_die && may_take_hp(scenario, &scenario.steps()[row.step]);
        row.may_die = row.death > 0.0 || findings.fatal_rows.contains(&index) || is_unknown;
        row.death = row.death.min(run.death);
        if stuck_rows == 1 && row.stuck_chance > 0.0 {
            row.stuck_chance = run.stuck;
        }
        may_be_dead |= row.may_die;
        may_be_stuck |= row.stuck_chance > 0.0;
        // The occurrences of a timeline's rows are interleaved.
        row.may_be_dead = may_be_dead || (scenario.is_timeline() && may_die);
        if !row.may_be_dead && !may_be_stuck && run.stuck == 0.0 && row.hp.is_some() {
            row.alive = 1.0;
        }
    }
    run
}

/// False only for a step in which nothing can lower the hero's HP.
fn may_take_hp(scenario: &Scenario, step: &Fields) -> bool {
    let mut script_may = false;
    for script in step.script(Key::Do).into_iter() {
        script.walk(&mut |statement| {
            script_may |= match statement {
                Statement::Assign { target, how, .. } => {
                    target.name.property == Property::Hp && *how != Assignment::Add
                }
                Statement::Hit(_) | Statement::Call { .. } => true,
                Statement::Attack(_)
                | Statement::Let { .. }
                | Statement::If { .. }
                | Statement::Each(..)
                | Statement::Repeat(..)
                | Statement::Revive(_)
                | Statement::Summon(_)
                | Statement::End(_) => false,
            };
        });
    }
    let counts_seconds = scenario.heroes().iter().chain([scenario.rules()]).any(|keys| keys.has(Key::OnSecond));
    let has_seconds = counts_seconds && (step.has(Key::Wait) || step.has(Key::At));
    script_may || has_seconds || step.is_fight() || step.has(Key::Attack) || step.has(Key::Damage)
}
