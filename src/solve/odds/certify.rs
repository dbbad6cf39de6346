//! From a first pass over the probabilities to an answer within the error bound.
//!
//! A pass drops edges of the distribution that weigh less than its *cut*, and totals what it drops.
//! That total must be negligible beside the smaller of the chances of dying and of finishing, which
//! is known only afterwards. So the pass is repeated with deeper cuts until it is.
//!
//! The first cut is 1e-18 and the deepest 1e-300. Negligible is at most 1e-10 of that smaller chance.

use super::context::Ending;
use super::probabilities::{self, Extent, Probabilities};
use super::question::OddsQuery;
use super::reachability;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::solve::result::{Detail, RunResult};

/// The cut of the first pass, which is deep enough for endings down to a chance of about 1e-4.
pub const FIRST_CUT: f64 = 1e-18;
/// The deepest cut, a little above where floats begin to lose digits.
pub const DEEPEST_CUT: f64 = 1e-300;
/// What may be dropped in all, as a share of the smaller chance: a tenth of the promised error.
const TOLERANCE: f64 = 1e-10;
/// A new cut aims at this share of what may be dropped, so that one more pass is nearly always enough.
const SAFETY_FACTOR: f64 = 0.01;
/// While a possible ending has not shown up at all, the cut is raised to this power. It then takes
/// three more passes to get from the first cut to the deepest: about 1e-50, 1e-136 and 1e-300.
const BLIND_DEEPENING: f64 = 2.75;

/// Which endings can happen. To finish is to get to the end alive, or to where the hero is stuck.
#[derive(Clone, Copy, PartialEq)]
enum Possible {
    OnlyFinish,
    OnlyDeath,
    Both,
}

/// Settles what can happen, and repeats the pass until what it dropped cannot matter.
pub fn certify(question: OddsQuery, first_pass: Probabilities, detail: Detail) -> Result<RunResult> {
    let mut control = question.control.after_work(first_pass.work);
    let possible = possible_endings(OddsQuery { control: &control, ..question }, &first_pass)?;
    let extent = if possible == Possible::OnlyDeath { Extent::WhileAlive } else { Extent::ToTheEnd };
    let mut pass = first_pass;
    let mut cut = FIRST_CUT;
    while let Some(deeper) = deeper_cut(cut, pass.dropped, smaller_chance(&pass, possible)) {
        cut = deeper;
        WorkMeter::new(&control).foresee(pass.work)?;
        pass = probabilities::follow(OddsQuery { control: &control, ..question }, cut, detail, extent)?;
        control = control.after_work(pass.work);
    }
    Ok(into_answer(pass, possible))
}

/// An ending that a pass has given any probability is possible. Any other needs a closer look.
fn possible_endings(question: OddsQuery, pass: &Probabilities) -> Result<Possible> {
    let can_die = pass.died > 0.0 || reachability::is_possible(question, Ending::Death, &pass.extremes)?;
    if !can_die {
        return Ok(Possible::OnlyFinish);
    }
    let can_finish = pass.finished > 0.0 || reachability::is_possible(question, Ending::Finish, &pass.extremes)?;
    Ok(if can_finish { Possible::Both } else { Possible::OnlyDeath })
}

fn smaller_chance(pass: &Probabilities, possible: Possible) -> f64 {
    if possible == Possible::Both { pass.died.min(pass.finished) } else { 1.0 }
}

/// The cut for the next pass, or `None` if the one that was made with `cut` is the last. It has `dropped` so
/// much, and found `smaller_chance` for the rarest ending that can happen.
pub fn deeper_cut(cut: f64, dropped: f64, smaller_chance: f64) -> Option<f64> {
    let is_close_enough = smaller_chance > 0.0 && dropped <= TOLERANCE * smaller_chance;
    if is_close_enough || cut <= DEEPEST_CUT {
        return None;
    }
    let deeper = if smaller_chance > 0.0 {
        // What is dropped is roughly in proportion to the cut.
        cut * SAFETY_FACTOR * TOLERANCE * smaller_chance / dropped
    } else {
        cut.powf(BLIND_DEEPENING)
    };
    Some(deeper.max(DEEPEST_CUT))
}

/// Makes the figures of the last pass agree with what can happen.
fn into_answer(pass: Probabilities, possible: Possible) -> RunResult {
    let Probabilities { mut run, died, finished, extremes, .. } = pass;
    if possible == Possible::OnlyDeath {
        run.stuck_at = None;
    }
    // The smaller chance is the accurate one. It is never 0 if it can happen, and the greater is the rest.
    match possible {
        Possible::OnlyFinish => run.end(0.0, 1.0),
        Possible::OnlyDeath => run.end(1.0, 0.0),
        Possible::Both if died < finished => run.end(died.max(f64::MIN_POSITIVE), 1.0 - died),
        Possible::Both => run.end(1.0 - finished, finished.max(f64::MIN_POSITIVE)),
    }
    let can_die = possible != Possible::OnlyFinish;
    if !can_die && run.stuck_at.is_none() {
        run.hp = extremes.certain_hp();
    }
    for row in &mut run.steps {
        row.may_die &= can_die;
        row.may_be_dead &= can_die;
        row.death = row.death.min(run.death);
        if !row.may_be_dead && row.hp.is_some() {
            row.alive = 1.0;
        }
    }
    run
}
