//! The parts of a run's result: a row for each step, summaries of HP, and points for a chart.

use serde::Serialize;

use crate::model::Millis;
use crate::rules::Vitals;

/// What one step, with all its repeats, does to the hero.
///
/// Its probabilities are within an absolute error of 1e-9 times the smaller of the run's chances of
/// death and of getting to the end.
#[derive(Clone, Debug, Default)]
pub struct StepResult {
    /// Its index in the scenario.
    pub(crate) step: usize,
    /// How many of its occurrences the hero can reach. In a sample it is the mean, rounded up.
    pub(crate) reached: u64,
    pub(crate) death: f64,
    /// False only if death here is impossible.
    pub(crate) may_die: bool,
    pub(crate) alive: f64,
    /// False only if it is impossible to have died by now.
    pub(crate) may_be_dead: bool,
    /// Whether all who get this far and do not die are stuck here.
    pub(crate) stuck: bool,
    /// With scripts: the chance of being stuck here, and the mean number of fights that are broken off.
    pub(crate) stuck_chance: f64,
    pub(crate) retreats: f64,
    /// With scripts: how often it begins, as a mean over all runs.
    pub(crate) mean_occurrences: Option<f64>,
    /// The HP of those who are alive after the step, and their mean potions and shield.
    pub(crate) hp: Option<HpSummary>,
    pub(crate) potions: f64,
    pub(crate) shield: f64,
    /// The mean number of attacks that the hero needs to win one of its fights, or else of the hero's turns in one.
    pub(crate) rounds: Option<f64>,
    /// Whether those are the turns that the hero takes, however the fight ends. That is so if it has scripts.
    pub(crate) rounds_are_turns: bool,
    /// Without chance: the HP that its blows took, and the least HP that they left.
    pub(crate) lost: Option<i64>,
    pub(crate) lowest: Option<i64>,
}

impl StepResult {
    /// The probability that the hero dies in this step.
    pub fn death(&self) -> f64 {
        self.death
    }

    /// The probability that the hero has got through this step and all before it.
    pub fn alive(&self) -> f64 {
        self.alive
    }

    /// The mean HP of those who have.
    pub fn mean_hp(&self) -> Option<f64> {
        self.hp.map(|hp| hp.mean)
    }

    /// Counts one more occurrence, and takes the `rounds` of its fight into the mean. The mean is
    /// unknown once one occurrence's rounds are.
    pub(crate) fn reach(&mut self, rounds: Option<f64>) {
        self.reached += 1;
        self.rounds = match (self.rounds, rounds) {
            _ if self.reached == 1 => rounds,
            (Some(mean), Some(rounds)) => Some(mean + (rounds - mean) / self.reached as f64),
            _ => None,
        };
    }
}

/// The chance to survive with a final HP from `from` to `to`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bin {
    /// The lowest HP.
    pub from: i64,
    /// The highest HP.
    pub to: i64,
    /// The probability, out of all runs.
    pub chance: f64,
}

impl Bin {
    pub(crate) fn certainly(value: i64) -> Self {
        Self { from: value, to: value, chance: 1.0 }
    }
}

/// The living heroes at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survivors {
    /// Their probability.
    pub alive: f64,
    /// `None` if they are too few to have one.
    pub hp: Option<HpSummary>,
    /// Their mean number of potions.
    pub potions: f64,
    /// Their mean shield.
    pub shield: f64,
}

impl Survivors {
    /// The hero of a run without chance.
    #[inline]
    pub fn alone(hero: &Vitals) -> Self {
        let Vitals { hp, potions, shield, .. } = *hero;
        let alive =
            Self { alive: 1.0, hp: Some(HpSummary::exactly(hp)), potions: potions as f64, shield: shield as f64 };
        if hero.alive() { alive } else { Self::default() }
    }
}

/// The HP of those who are alive: its mean, and its 10th, 50th and 90th percentiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HpSummary {
    pub mean: f64,
    pub p10: i64,
    pub median: i64,
    pub p90: i64,
    /// For a sample, how far the 95% interval of the mean reaches to each side. Infinite if just one run shows it.
    pub margin: f64,
}

impl HpSummary {
    /// The 95% interval of the mean, if the runs are enough for one.
    pub fn interval(self) -> Option<[f64; 2]> {
        self.margin.is_finite().then_some([self.mean - self.margin, self.mean + self.margin])
    }

    pub fn exactly(hp: i64) -> Self {
        Self { mean: hp as f64, p10: hp, median: hp, p90: hp, margin: 0.0 }
    }
}

/// One occurrence in a run without chance, and the least HP that its blows left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub row: usize,
    pub step: usize,
    /// Which of the step's repeats, from 1.
    pub repeat: u64,
    /// Its time, on a timeline.
    pub at: Option<Millis>,
    /// At or below 0 for a death.
    pub hp: i64,
}

/// The hero around one occurrence, for a chart. In a long run only some occurrences have one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChartPoint {
    /// Counted from 1 over the whole run.
    pub occurrence: u64,
    pub step: usize,
    /// Its time, on a timeline.
    pub at: Option<Millis>,
    pub before: Option<HpSummary>,
    /// Without chance: the least HP that a blow left since the point before.
    pub lowest: Option<i64>,
    /// `None` once nobody is alive.
    pub after: Option<HpSummary>,
    /// The probability of being alive after it.
    pub alive: f64,
}
