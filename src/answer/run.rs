//! Does the hero survive?

use serde::{Serialize, Serializer};

use super::summary::{Intervals, Precision, Summary};
use super::{HeroFate, Streamed, names, step_number};
use crate::control::Control;
use crate::diagnostic::{Error, Notices, Setting};
use crate::model::{Amount, Hero, Scenario};
use crate::rules::Order;
use crate::rules::program::Measure;
use crate::solve::result::{Bin, Detail, HpSummary, MoveUse, Outcome, RunResult, StepResult};
use crate::solve::run::RunQuery;

impl Scenario {
    /// Takes the steps as listed, and says whether the hero survives.
    ///
    /// # Errors
    ///
    /// For a map, which has no order until one is [planned](Self::plan); if a formula divides by zero; or if even a
    /// sample is past a limit.
    pub fn run(&self) -> Result<Run, Error> {
        self.run_with(&Control::new())
    }

    /// [`run`](Self::run), under the caller's control.
    ///
    /// # Errors
    ///
    /// As for `run`, and if it is stopped.
    pub fn run_with(&self, control: &Control) -> Result<Run, Error> {
        Run::answering(RunQuery::listed(self, Detail::STEPS), control)
    }

    /// [`run_with`](Self::run_with), and what `amount` comes to at the end for those who survive, rounded down.
    /// It may read vars, defines, the hero's state and that of the last fight, as in `hero.kills` or `fight.time`.
    ///
    /// ```
    /// # use onehp::{Control, Scenario};
    /// let chest = Scenario::from_toml("hero.max_hp = 9\nstep = [{ do = 'hero.gold += 1d4' }]")?;
    /// let run = chest.measure("10 * hero.gold", &Control::new())?;
    /// assert_eq!(run.measured_mean(), Some(25.0));
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `run_with`, and if `amount` is not valid, rolls, or reads anything else.
    pub fn measure(&self, amount: &str, control: &Control) -> Result<Run, Error> {
        self.measure_among(amount, false, control)
    }

    /// [`measure`](Self::measure) over all runs, each at the moment when it ends, and not only over the survivors.
    ///
    /// # Errors
    ///
    /// As for `measure`, and if a run can go on for ever.
    pub fn measure_all(&self, amount: &str, control: &Control) -> Result<Run, Error> {
        self.measure_among(amount, true, control)
    }

    pub(super) fn measure_among(&self, text: &str, is_of_all_runs: bool, control: &Control) -> Result<Run, Error> {
        Run::measuring(RunQuery::listed(self, Detail::STEPS), text, is_of_all_runs, control)
    }

    pub(super) fn amount_to_measure(&self, text: &str) -> Result<Amount, Error> {
        self.final_amount(text).map_err(|error| error.context(Setting::Measure))
    }
}

/// Whether the hero survives, how likely that is, and with how much HP. A party survives unless all have fallen, and
/// its HP is the heroes' total.
///
/// Unless it is [sampled](Control::exact), the three probabilities are each within a relative error of 1e-9, down to 1e-280. One is
/// exactly 0 only if that ending cannot happen.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) scenario: Scenario,
    pub(crate) result: RunResult,
    pub(crate) notices: Notices,
    /// As the caller wrote it.
    pub(crate) measured_amount: Option<String>,
    pub(crate) measures_all: bool,
}

/// A run of which nothing is known: every probability is 0, and there are no steps.
impl Default for Run {
    fn default() -> Self {
        let scenario = Scenario::builder(Hero::new(0)).build().expect("a hero alone is a valid scenario");
        Self {
            scenario,
            result: RunResult::default(),
            notices: Notices::default(),
            measured_amount: None,
            measures_all: false,
        }
    }
}

impl Run {
    pub(crate) fn solve(scenario: &Scenario, order: Order, detail: Detail, control: &Control) -> Result<Self, Error> {
        Ok(Self::of(scenario, RunQuery::new(scenario, order, detail).exact(control)?))
    }

    /// The answer to `query` with the measure that `text` gives.
    pub(super) fn measuring(
        query: RunQuery,
        text: &str,
        is_of_all_runs: bool,
        control: &Control,
    ) -> Result<Self, Error> {
        let amount = &query.scenario.amount_to_measure(text)?;
        let run = Self::answering(RunQuery { measure: Some(Measure { amount, is_of_all_runs }), ..query }, control)?;
        Ok(Self { measured_amount: Some(text.trim().to_owned()), measures_all: is_of_all_runs, ..run })
    }

    pub(super) fn answering(query: RunQuery, control: &Control) -> Result<Self, Error> {
        query.scenario.check_listed_order()?;
        let result = query.answer(control)?;
        // A stop may be why a counter was not followed, and an answer must not depend on the clock.
        if result.counters.iter().any(|counter| counter.summary.is_none()) {
            control.check()?;
        }
        Ok(Self::of(query.scenario, result))
    }

    pub(crate) fn of(scenario: &Scenario, mut result: RunResult) -> Self {
        let found = std::mem::take(&mut result.notices).into_iter();
        let notices = found.map(|notice| scenario.locate_notice(notice)).collect::<Vec<_>>().into();
        Self { scenario: scenario.clone(), result, notices, measured_amount: None, measures_all: false }
    }

    /// How it ends, decided by what can happen and never by rounding. A sample rules nothing out, and gives `Chance`.
    pub fn outcome(&self) -> Outcome {
        self.result.outcome()
    }

    /// False if it is [sampled](Control::exact). Its figures are then shares of the runs that were played.
    pub fn is_exact(&self) -> bool {
        self.result.sample.is_none()
    }

    /// The number of runs, if it is sampled.
    pub fn runs(&self) -> Option<u64> {
        self.result.sample.map(|sample| sample.runs)
    }

    /// The 95% intervals of its figures, if it is sampled.
    pub fn intervals(&self) -> Option<Intervals> {
        Intervals::with_nobody_falls(&self.result, Some(self.nobody_falls()))
    }

    /// The probability that the hero gets through.
    pub fn survival(&self) -> f64 {
        self.result.survival
    }

    /// The probability that the hero dies. It is accurate where `1 - survival` is not.
    pub fn death(&self) -> f64 {
        self.result.death
    }

    /// The probability that the hero lives to reach a step that cannot be taken, or that can never end.
    pub fn stuck(&self) -> f64 {
        self.result.stuck
    }

    /// The probability that no hero ever falls. A hero who is revived has fallen, and the summoned do not count.
    pub fn nobody_falls(&self) -> f64 {
        self.result.party_or_lone_hero().nobody_falls
    }

    /// How each hero fares, as listed and with an entry for each copy.
    pub fn heroes(&self) -> Vec<HeroFate> {
        HeroFate::all(&self.scenario, &self.result.party_or_lone_hero())
    }

    /// The final HP, if the hero is certain to survive with just that. With chance in the scenario
    /// it may be `None` even then.
    pub fn hp(&self) -> Option<i64> {
        self.result.hp
    }

    /// The mean final HP of survivors; `None` if the chance of survival is 1e-290 or less.
    pub fn mean_hp(&self) -> Option<f64> {
        self.result.mean_hp()
    }

    /// One result for each step, as listed.
    pub fn steps(&self) -> &[StepResult] {
        &self.result.steps
    }

    /// The final HP of survivors, from lowest to highest. The chances add up to [`survival`](Self::survival).
    /// Up to 1,000 values have a bin each, and more are put in 200.
    pub fn distribution(&self) -> &[Bin] {
        &self.result.distribution
    }

    /// After [`Scenario::measure`], the mean of its amount over the survivors. `None` for any other run, and
    /// where [`mean_hp`](Self::mean_hp) is.
    pub fn measured_mean(&self) -> Option<f64> {
        Some(self.result.measured.as_ref()?.summary?.mean)
    }

    /// After [`Scenario::measure`], the values of its amount, as [`distribution`](Self::distribution) has those
    /// of HP. They may be negative. Empty for any other run.
    pub fn measured_distribution(&self) -> &[Bin] {
        self.result.measured.as_ref().map_or(&[], |measured| &measured.distribution)
    }

    /// What was accepted but may be a slip, such as regeneration that rounds down to nothing.
    /// [`Answer::diagnostics`](super::Answer::diagnostics) gives the same as data.
    pub fn notices(&self) -> &[String] {
        self.notices.summaries()
    }
}

#[derive(Serialize)]
struct RunJson<'a, Steps, Moves> {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    precision: Precision,
    closest_call: Option<ClosestCallJson>,
    deadliest_step: Option<usize>,
    stuck_step: Option<usize>,
    steps: Steps,
    nobody_falls: f64,
    heroes: Vec<HeroFate>,
    distribution: &'a [Bin],
    moves: Moves,
    counters: Vec<CounterJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    measure: Option<MeasureJson<'a>>,
}

#[derive(Serialize)]
struct MoveJson {
    step: usize,
    side: &'static str,
    owner: String,
    name: String,
    mean: f64,
}

#[derive(Serialize)]
struct CounterJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    spread: SpreadJson,
}

#[derive(Serialize)]
struct MeasureJson<'a> {
    amount: &'a str,
    all: bool,
    #[serde(flatten)]
    spread: SpreadJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<[f64; 2]>,
    distribution: &'a [Bin],
}

#[derive(Serialize)]
struct SpreadJson {
    mean: Option<f64>,
    p10: Option<i64>,
    median: Option<i64>,
    p90: Option<i64>,
}

impl SpreadJson {
    fn of(summary: Option<HpSummary>) -> Self {
        Self {
            mean: summary.map(|summary| summary.mean),
            p10: summary.map(|summary| summary.p10),
            median: summary.map(|summary| summary.median),
            p90: summary.map(|summary| summary.p90),
        }
    }
}

#[derive(Serialize)]
struct ClosestCallJson {
    step: usize,
    hp: i64,
}

#[derive(Serialize)]
struct StepJson {
    step: usize,
    name: String,
    death: f64,
    stuck: f64,
    alive: f64,
    mean_hp: Option<f64>,
    hp_p10: Option<i64>,
    hp_median: Option<i64>,
    hp_p90: Option<i64>,
    hp_lost: Option<i64>,
    shield: Option<f64>,
    potions: Option<f64>,
    rounds: Option<f64>,
    broken_off: f64,
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { scenario, result, .. } = self;
        let counters = result.counters.iter();
        let measured = self.measured_amount.as_ref().zip(result.measured.as_ref());
        let nobody_falls = self.nobody_falls();
        let json = RunJson {
            summary: Summary::of(result).with_nobody_falls(result, Some(nobody_falls)),
            precision: Precision::of(result.sample),
            closest_call: result
                .closest
                .map(|call| ClosestCallJson { step: step_number(call.step), hp: call.hp.max(0) }),
            deadliest_step: result.deadliest().map(|row| step_number(result.steps[row].step)),
            stuck_step: result.stuck_at.map(|(step, _)| step_number(step)),
            steps: Streamed(result.steps.iter().map(|row| step_json(scenario, result, row))),
            nobody_falls,
            heroes: self.heroes(),
            distribution: &result.distribution,
            moves: Streamed(result.moves.iter().map(|used| move_json(scenario, used))),
            counters: counters
                .map(|counter| CounterJson { name: &counter.name, spread: SpreadJson::of(counter.summary) })
                .collect(),
            measure: measured.map(|(amount, measured)| MeasureJson {
                amount,
                all: self.measures_all,
                spread: SpreadJson::of(measured.summary),
                interval: result.sample.and(measured.summary).and_then(HpSummary::interval),
                distribution: &measured.distribution,
            }),
        };
        json.serialize(serializer)
    }
}

fn move_json(scenario: &Scenario, used: &MoveUse) -> MoveJson {
    MoveJson {
        step: step_number(used.step),
        side: names::side(used.owner),
        owner: names::fighter(scenario, used.owner),
        name: names::of_move(scenario, used.owner, used.index),
        mean: used.mean,
    }
}

/// The chance of being stuck in `row`. A plain scenario has one such row at most, which leaves it to the run to say.
pub(crate) fn stuck_in(run: &RunResult, row: &StepResult) -> f64 {
    if row.stuck && row.stuck_chance == 0.0 { run.stuck } else { row.stuck_chance }
}

fn step_json(scenario: &Scenario, run: &RunResult, row: &StepResult) -> StepJson {
    let has_survivors = row.hp.is_some();
    StepJson {
        step: step_number(row.step),
        name: scenario.label(row.step),
        death: row.death,
        stuck: stuck_in(run, row),
        alive: row.alive,
        mean_hp: row.mean_hp(),
        hp_p10: row.hp.map(|hp| hp.p10),
        hp_median: row.hp.map(|hp| hp.median),
        hp_p90: row.hp.map(|hp| hp.p90),
        hp_lost: row.lost,
        shield: has_survivors.then_some(row.shield),
        potions: has_survivors.then_some(row.potions),
        rounds: row.rounds,
        broken_off: row.retreats,
    }
}
