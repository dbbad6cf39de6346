//! Every step alone on a fresh hero, which ranks a list of monsters by how dangerous they are.
//!
//! The hero has the counters that the scenario starts with, and nothing that other steps would give. So a step
//! may be stuck for what it `takes`, or not happen at all since its `while` does not hold.

use serde::Serialize;

use super::cheaper::next_attack;
use super::result::{Detail, RunResult};
use super::run::RunQuery;
use super::sweep::SweepCell;
use crate::control::{Control, Progress};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::math::Workspace;
use crate::model::Scenario;
use crate::rules::{Order, Resolver, StatGains};

/// How a fresh hero fares in one step, with its repeats.
#[derive(Clone, Debug)]
pub struct StepAlone {
    /// Without its lists, since there may be a million of these.
    pub run: RunResult,
    /// Present for a party.
    pub nobody_falls: Option<f64>,
    /// `None` if nobody survives.
    pub hp_lost: Option<HpLost>,
    /// As in [`StepResult`](super::result::StepResult).
    pub rounds: Option<f64>,
    pub rounds_are_turns: bool,
    /// The mean number of its fights that are broken off.
    pub retreats: f64,
    /// Whether its `while` does not hold, so that nothing happens.
    pub is_skipped: bool,
    /// The attack at which it gets cheaper.
    pub cheaper_at: Option<i64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum HpLost {
    /// Without chance: the HP that the blows take.
    Exactly(i64),
    /// With chance: how far below the start survivors end.
    OnAverage(f64),
}

/// One result for each step, as listed.
pub fn each(scenario: &Scenario, control: &Control) -> Result<Vec<StepAlone>> {
    let total = scenario.steps().len();
    let quiet = &control.quiet().one_of(total);
    let mut resolver = Resolver::new(scenario, &mut Workspace::new(quiet)).map_err(|error| scenario.locate(error))?;
    let mut results = Vec::with_capacity(total);
    for step in 0..total {
        control.report(Progress::Run { done: step as u64, total: total as u64 });
        control.check()?;
        let whole = RunQuery::new(scenario, Order::Only(step), Detail::STEPS)
            .answer(quiet)
            .map_err(|error| on_its_own(error, scenario))?;
        results.push(StepAlone {
            nobody_falls: scenario.is_party().then(|| whole.party_or_lone_hero().nobody_falls),
            hp_lost: hp_lost(&whole),
            is_skipped: whole.steps[0].reached == 0 && whole.survival > 0.0,
            rounds: whole.steps[0].rounds,
            rounds_are_turns: whole.steps[0].rounds_are_turns,
            retreats: whole.steps[0].retreats,
            cheaper_at: next_attack(scenario, step, StatGains::default(), &mut resolver, &mut Workspace::new(quiet)),
            run: RunResult { rolled: whole.rolled, ..SweepCell::of(&whole).run() },
        });
    }
    Ok(results)
}

/// An amount may be valid in the whole run and not here, as when it divides by a counter that other steps raise.
fn on_its_own(error: Error, scenario: &Scenario) -> Error {
    if scenario.is_plain() || error.kind() == ErrorKind::Stopped {
        return error;
    }
    error.context(if scenario.is_party() { "alone on a fresh party" } else { "alone on a fresh hero" })
}

fn hp_lost(run: &RunResult) -> Option<HpLost> {
    if run.rolled {
        let below_start = run.start_hp as f64 - run.mean_hp()?;
        Some(HpLost::OnAverage(below_start.max(0.0)))
    } else if run.survival > 0.0 {
        run.lost.map(HpLost::Exactly)
    } else {
        None
    }
}
