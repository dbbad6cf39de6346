//! Plays a whole scenario by the oracle's rules, with its steps as listed.

use onehp::Outcome;
use serde_json::Value;

use crate::game::{Crowd, Game, total};
use crate::harness::Checked;
use crate::sheet::{Sheet, steps};
use crate::weight::Weight;

/// The chance of each ending; `None` if it cannot happen.
#[derive(Debug)]
pub struct Ending {
    pub survival: Option<f64>,
    pub death: Option<f64>,
    pub stuck: Option<f64>,
    /// The final HP, if there is one for all survivors.
    pub hp: Option<i64>,
    pub mean_hp: f64,
    /// The chance that is in none of the above.
    pub slack: f64,
    pub drank: bool,
    pub rows: Vec<Row>,
}

/// The deaths in a step, and the survivors of its last occurrence.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub death: Option<f64>,
    pub alive: f64,
    pub mean_hp: f64,
}

impl Ending {
    pub fn outcome(&self) -> Outcome {
        match (self.survival, self.death, self.stuck) {
            (Some(_), None, None) => Outcome::Survives,
            (None, Some(_), None) => Outcome::Dies,
            (None, None, Some(_)) => Outcome::Stuck,
            _ => Outcome::Chance,
        }
    }
}

fn mean_hp<W: Weight>(crowd: &Crowd<W>) -> f64 {
    crowd.iter().map(|(body, weight)| body.hp as f64 * weight.float()).sum::<f64>() / total(crowd)
}

fn only_hp<W>(crowd: &Crowd<W>) -> Option<i64> {
    crowd.keys().next().map(|body| body.hp).filter(|&hp| crowd.keys().all(|body| body.hp == hp))
}

/// The time and the step of every occurrence, in order. On a route all the times are 0.
fn occurrences(sheet: &Sheet) -> Vec<(i64, usize)> {
    let mut all = Vec::new();
    for (index, step) in steps(sheet.scenario).iter().enumerate() {
        let (at, every) = (sheet.ticks(&step["at"], "0"), sheet.ticks(&step["every"], "0"));
        let times = (0..).map(|repeat| (at + repeat * every, index));
        match step.get("until").map(|until| sheet.ticks(until, "0")) {
            Some(until) => all.extend(times.take_while(|&(time, _)| time <= until)),
            None => all.extend(times.take(sheet.count(&step["times"], 1) as usize)),
        }
    }
    all.sort();
    all
}

pub fn as_listed<W: Weight>(scenario: &Value) -> Checked<Ending> {
    finish(Game::<W>::new(scenario))
}

/// As [`as_listed`], for a scenario that is meant to be large.
pub fn patiently(scenario: &Value) -> Checked<Ending> {
    let mut game = Game::<f64>::new(scenario);
    game.patience *= 10;
    finish(game)
}

fn finish<W: Weight>(mut game: Game<W>) -> Checked<Ending> {
    game.plays_hopeless_fights = true;
    let steps = steps(game.sheet.scenario);
    let sum = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(|a, b| a + b);
    let mut death = game.dead.take().map(|weight| weight.float());
    let (mut rows, mut now) = (vec![Row::default(); steps.len()], 0);
    let occurrences = occurrences(&game.sheet);
    let start = Row { death: None, alive: total(&game.alive), mean_hp: mean_hp(&game.alive) };
    for (number, &(time, index)) in occurrences.iter().enumerate() {
        game.pass(time - now, false);
        now = time;
        game.take(&steps[index])?;
        // The last row shows the final HP, which has the pulse of the last instant.
        game.pass(0, number + 1 == occurrences.len());
        let died = game.dead.take().map(|weight| weight.float());
        death = sum(death, died);
        rows[index] =
            Row { death: sum(rows[index].death, died), alive: total(&game.alive), mean_hp: mean_hp(&game.alive) };
    }
    // A step without occurrences shows what the step before it left.
    for index in (0..steps.len()).filter(|&index| occurrences.iter().all(|&(_, step)| step != index)) {
        let before = if index == 0 { &start } else { &rows[index - 1] };
        rows[index] = Row { death: None, ..before.clone() };
    }
    Ok(Ending {
        survival: (!game.alive.is_empty()).then(|| total(&game.alive)),
        death,
        stuck: game.stuck.as_ref().map(W::float),
        hp: only_hp(&game.alive),
        mean_hp: mean_hp(&game.alive),
        slack: game.slack,
        drank: game.drank,
        rows,
    })
}
