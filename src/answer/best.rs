//! How best to play?

use serde::{Serialize, Serializer};

use super::advice::{Rules, for_hero};
use super::summary::Precision;
use super::{names, step_number};
use crate::control::Control;
use crate::diagnostic::{Error, Result, Setting};
use crate::model::{Owner, Scenario, seconds};
use crate::solve::best::{BestQuery, BestResult, HeroMove, Press, best};

impl Scenario {
    /// Finds the highest chance of survival that any way of playing gives, and a few rules that come close to it.
    ///
    /// The hero sees the whole state but no roll ahead, and chooses each move and whether to take each
    /// optional step. So does every hero of a party. The order of the steps stays as listed, and each `target` as
    /// it is written.
    ///
    /// Where the states are too many, it searches for good advice instead, until that stops improving or the time is up.
    /// The answer is then not [proved](Best::proved).
    ///
    /// ```
    /// # use onehp::{Control, Scenario};
    /// let chest = Scenario::from_toml("hero.max_hp = 3\nstep = [{ damage = '1d4', optional = true }]")?;
    /// let best = chest.best(&Control::new())?;
    /// assert_eq!((best.value(), best.as_written()), (1.0, 0.5));
    /// assert_eq!(best.advice(), ["Skip step 1"]);
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a step must come after an optional one, if the states are too many for a control that is
    /// [exact](Control::exact), and as for [`run_with`](Self::run_with) in any state that some way of playing comes to.
    /// When it is stopped after there is a figure, that is no error, but the advice may be poorer.
    pub fn best(&self, control: &Control) -> Result<Best, Error> {
        let result = best(BestQuery::new(self, None, control))?;
        Ok(Best::new(self, None, result))
    }

    /// [`best`](Self::best), for the mean of `amount` at the end in place of the chance of survival. It is
    /// written as for [`measure`](Self::measure), and counts as 0 for a hero who does not survive.
    ///
    /// # Errors
    ///
    /// As for `best` and `measure`, and if `amount` can come to less than 0.
    pub fn maximize(&self, amount: &str, control: &Control) -> Result<Best, Error> {
        let goal = self.final_amount(amount).map_err(|error| error.context(Setting::Maximize))?;
        let result = best(BestQuery::new(self, Some(&goal), control))?;
        Ok(Best::new(self, Some(amount.trim().to_owned()), result))
    }
}

/// What the best way of playing gives, and advice that a person can follow.
///
/// Its three figures are chances of survival, or means of the amount that is [maximized](Scenario::maximize).
/// Each is within a relative error of 1e-9, unless it is sampled.
#[derive(Clone, Debug)]
pub struct Best {
    pub(crate) scenario: Scenario,
    /// The amount that is maximized, as it was written.
    pub(crate) goal: Option<String>,
    pub(crate) result: BestResult,
    pub(crate) rules: Vec<Rules>,
    /// The listed ones of them all.
    advice: Vec<String>,
}

impl Best {
    pub(crate) fn new(scenario: &Scenario, goal: Option<String>, result: BestResult) -> Self {
        let rules = Rules::all_of(scenario, &result.tactic);
        let advice = rules.iter().flat_map(|rules| rules.listed.clone()).collect();
        Self { scenario: scenario.clone(), goal, result, rules, advice }
    }

    /// The figure under the best way of playing, or if that is not [proved](Self::proved) under the advice.
    pub fn value(&self) -> f64 {
        self.result.value()
    }

    /// Whether no way of playing does better than [`value`](Self::value). False if the states were too many to weigh.
    pub fn proved(&self) -> bool {
        self.result.optimum.is_some()
    }

    /// The 95% interval of [`advised`](Self::advised), if that is sampled.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.result.advised.sample.map(|(_, interval)| interval)
    }

    /// The figure when the scenario is played as it is written.
    pub fn as_written(&self) -> f64 {
        self.result.as_written.value
    }

    /// Rules in words, such as `Drink when hero.hp <= 17`. Of those for a hero's moves the first that applies counts,
    /// and in a party each starts with that hero's name: `Cleric: Mend when Knight.hp <= 4`. They are the scenario's
    /// own if no better ones were found. Their wording may change between releases.
    pub fn advice(&self) -> &[String] {
        &self.advice
    }

    /// The figure that following just that advice gives.
    pub fn advised(&self) -> f64 {
        self.result.advised.value
    }

    /// The scenario with that advice written in, so that a run of it gives that figure.
    pub fn advised_scenario(&self) -> &Scenario {
        &self.result.advised_scenario
    }
}

#[derive(Serialize)]
struct BestJson<'a> {
    maximize: Option<&'a str>,
    value: f64,
    proved: bool,
    as_written: f64,
    advice: &'a [String],
    advised: f64,
    never_worth_taking: Vec<String>,
    #[serde(flatten)]
    precision: Precision,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<IntervalsJson>,
    timetable: Vec<PressJson>,
}

#[derive(Serialize)]
struct IntervalsJson {
    as_written: Option<[f64; 2]>,
    advised: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct PressJson {
    #[serde(flatten)]
    occurrence: OccurrenceJson,
    blows: Vec<OccurrenceJson>,
}

#[derive(Serialize)]
struct OccurrenceJson {
    at: f64,
    step: usize,
    name: String,
}

impl Serialize for Best {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name_of = |&HeroMove { entry, index }: &HeroMove| {
            for_hero(&self.scenario, entry, names::of_move(&self.scenario, Owner::Hero(entry), Some(index)))
        };
        let occurrence = |step, at| OccurrenceJson {
            at: seconds(at).to_f64(),
            step: step_number(step),
            name: names::fighter(&self.scenario, Owner::Step(step)),
        };
        let press = |press: &Press| PressJson {
            occurrence: occurrence(press.step, press.at),
            blows: press.blows.iter().map(|blow| occurrence(blow.step, blow.at)).collect(),
        };
        let intervals = IntervalsJson {
            as_written: self.result.as_written.sample.map(|(_, interval)| interval),
            advised: self.interval(),
        };
        let json = BestJson {
            maximize: self.goal.as_deref(),
            value: self.value(),
            proved: self.proved(),
            as_written: self.as_written(),
            advice: self.advice(),
            advised: self.advised(),
            never_worth_taking: self.result.needless_moves.iter().map(name_of).collect(),
            precision: Precision::of(self.result.sample()),
            interval: self.result.sample().map(|_| intervals),
            timetable: self.result.timetable.iter().flat_map(|timetable| &timetable.presses).map(press).collect(),
        };
        json.serialize(serializer)
    }
}
