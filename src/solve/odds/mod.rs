//! Exact odds of a plain scenario, within the error bound that docs/sampling.md states.
//!
//! A *pass* plays the scenario's effects on a distribution over all the states that the hero may be
//! in. How likely an ending is and whether it can happen at all are worked out in separate passes,
//! since floats underflow.
//!
//! Each of these groups of files builds only on those above it:
//!
//! | Files | Job |
//! | --- | --- |
//! | `roll_cache`, `context`, `rolled_count` | What a pass carries along, and what its weights mean. |
//! | `hero_distribution`, `products`, `summary` | The distribution itself. |
//! | `healing`, `shield`, `blows` | What a heal, a shield and a blow do to it. |
//! | `monster_chain`, `first_monster`, `stages`, `turns`, `landed_blows`, `fight` | What a fight does to it. |
//! | `effect_target`, `plain_fight` | All of that behind the trait on which effects are played. |
//! | `lower_bound`, `extremes` | Single runs that often settle what can happen. |
//! | `question`, `probabilities`, `reachability` | Passes over a whole scenario. |
//! | `certify` | Passes repeated until the answer is within its bound. |
//!
//! # Method
//!
//! Attack, defense and max HP follow from the steps taken, never from rolls. That leaves HP, shield, potions and the
//! regeneration clock. For each value of the last three (`NonHpState`) there is one vector of probabilities over HP,
//! held as dense stretches, so wide rolls and a few far-apart values are both cheap. A blow is a convolution. Potions
//! split a vector at the highest HP at which the hero drinks, by the same rule as a run without chance. A rolled
//! `count` or `hits` is a mixture over its values.
//!
//! The steps depend on each other, so only a large one is shared among cores: the parts of a long vector, the vectors
//! of many states, or the stages of a pack. What they count is added in a fixed order, so no digit depends on the
//! number of threads.
//!
//! # Error
//!
//! - **Rounding.** Probabilities are only added and multiplied, never subtracted, and deaths are totalled apart from
//!   survivors. So each operation adds about 1e-16 of *relative* error to each entry, however small. An FFT or a
//!   running sum would be faster, but its error is relative to the largest entry, which turns a chance of 1e-39 into
//!   noise. The complement of a chance is taken exactly, as a fraction.
//! - **Trimming** of light edges, and of the tail of a fight that could go on for ever, is bounded in `certify`.

mod blows;
mod certify;
mod context;
mod effect_target;
mod extremes;
mod fight;
mod first_monster;
mod healing;
mod hero_distribution;
mod landed_blows;
mod lower_bound;
mod monster_chain;
mod plain_fight;
mod probabilities;
mod products;
mod question;
mod reachability;
mod roll_cache;
mod rolled_count;
mod shield;
mod stages;
mod summary;
mod turns;

#[cfg(test)]
mod tests;

use certify::certify;
pub(super) use certify::{DEEPEST_CUT, FIRST_CUT, deeper_cut};
use context::Ending;
pub(super) use hero_distribution::{HeroDistribution, NonHpState};
pub(super) use plain_fight::PlainFight;
use probabilities::Extent;
use question::OddsQuery;

use super::result::{Detail, RunResult};
use super::target::SurvivalTarget;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::model::Scenario;
use crate::rules::Order;

/// To tell whether a target is met, the cut is this share of the target's smaller chance. A million cuts then blur its
/// sixth digit, and only a run that is as close as that needs a deeper one.
const CUT_PER_CHANCE_FOR_A_VERDICT: f64 = 1e-12;

/// The odds of taking the steps in `order`.
pub fn run(scenario: &Scenario, order: Order, detail: Detail, control: &Control) -> Result<RunResult> {
    let question = OddsQuery::new(scenario, order, control)?;
    let first_pass = probabilities::follow(question, FIRST_CUT, detail, Extent::WhileAlive)?;
    certify(question, first_pass, detail)
}

/// Why survival is not certain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PossibleFailure {
    /// A step at which the hero can die or is stuck, if one is known.
    pub step: Option<usize>,
}

/// How the listed order can fail, or `None` if survival is certain. No probability is worked out.
pub fn possible_failure(scenario: &Scenario, control: &Control) -> Result<Option<PossibleFailure>> {
    let question = OddsQuery::new(scenario, Order::Listed, control)?;
    let (extremes, stuck_at) = reachability::play_extremes(question)?;
    if stuck_at.is_some() || reachability::is_possible(question, Ending::Death, &extremes)? {
        return Ok(Some(PossibleFailure { step: extremes.fatal_step().or(stuck_at) }));
    }
    Ok(None)
}

/// Whether survival in the listed order meets `target`, worked out only as closely as it takes to
/// tell. Also gives about how far above the target it is, in log-odds.
pub fn meets(scenario: &Scenario, target: SurvivalTarget, control: &Control) -> Result<(bool, f64)> {
    let question = OddsQuery::new(scenario, Order::Listed, control)?;
    let smaller_chance = 1.0 / (1.0 + target.log_odds().abs().exp());
    let cut = (CUT_PER_CHANCE_FOR_A_VERDICT * smaller_chance).max(FIRST_CUT);
    let pass = probabilities::follow(question, cut, Detail::default(), Extent::WhileAlive)?;
    let margin = (pass.finished / pass.died).ln() - target.log_odds();
    if pass.run.start_hp <= 0 {
        return Ok((false, margin));
    }
    let is_met_with = |death: f64, finished: f64| {
        let mut run = RunResult { stuck_at: pass.run.stuck_at, ..RunResult::default() };
        run.end(death, finished);
        target.met_by(&run)
    };
    // What was dropped, or lost to underflow, may belong to either ending.
    let unknown = pass.dropped + DEEPEST_CUT;
    let met_at_worst = is_met_with(pass.died + unknown, pass.finished);
    let met_at_best = is_met_with(pass.died, pass.finished + unknown);
    if met_at_worst == met_at_best {
        return Ok((met_at_worst, margin));
    }
    Ok((target.met_by(&run(scenario, Order::Listed, Detail::default(), control)?), margin))
}
