//! The result of one run.

use std::collections::BTreeSet;

use super::outcome::Outcome;
use super::parts::{Bin, ChartPoint, HpSummary, Moment, StepResult};
use super::sample::Sample;
use super::story::{Fall, FinalCounter, HeroResult, Measured, MoveUse};
use crate::diagnostic::Diagnostic;
use crate::model::Scenario;
use crate::rules::{Event, Stuck};

/// Everything that is known of one run. The lists are empty unless its [`Detail`](super::Detail) asked for them.
///
/// A *row* is one entry of the order that was run. For the listed order, rows and steps are the same.
#[derive(Clone, Debug, Default)]
pub struct RunResult {
    /// The probabilities of the three endings. Each is exactly 0 only if that ending cannot happen.
    pub survival: f64,
    pub death: f64,
    pub stuck: f64,
    /// The final HP of survivors.
    pub last: Option<HpSummary>,
    /// The final HP, if survival and it are certain.
    pub hp: Option<i64>,
    /// Whether anything that happened was rolled.
    pub rolled: bool,
    /// The step that cannot be taken, and why. With scripts, the likeliest of several, and others may get past it.
    pub stuck_at: Option<(usize, Stuck)>,
    /// A step in which the hero dies, and whose monster no blow of the hero's can hurt.
    pub unhurt_step: Option<usize>,
    /// Without chance: the lowest HP that a blow left, or the death.
    pub closest: Option<Moment>,
    /// Without chance: the HP that blows took in all.
    pub lost: Option<i64>,
    pub start_hp: i64,
    /// Max HP at the start; `None` if unlimited.
    pub max_hp: Option<i64>,
    /// One for each row.
    pub steps: Vec<StepResult>,
    /// The final HP of survivors; the chances add up to `survival`.
    pub distribution: Vec<Bin>,
    /// The points of a chart of HP along the way.
    pub course: Vec<ChartPoint>,
    pub trace: Vec<Event>,
    pub notices: Vec<Diagnostic>,
    /// By step, then the hero's before the monsters', then as listed. A move that is never taken is left out.
    pub moves: Vec<MoveUse>,
    pub counters: Vec<FinalCounter>,
    /// Present if the heroes' side can have several fighters, and rows were asked for.
    pub party: Option<PartyResult>,
    /// Present if an amount was to be measured.
    pub measured: Option<Measured>,
    /// Whether survival or failure is given as 0 only because a search that had to give up found no way to it.
    pub is_undecided: bool,
    /// Whether some run can go on for ever.
    pub may_be_endless: bool,
    /// Present if the figures are those of a sample, which rules nothing out.
    pub sample: Option<Sample>,
}

#[derive(Clone, Debug)]
pub struct PartyResult {
    /// The chance that no hero ever falls.
    pub nobody_falls: f64,
    /// By place.
    pub heroes: Vec<HeroResult>,
    /// By row, then by hero.
    pub falls: Vec<Fall>,
}

impl RunResult {
    /// A hero without allies falls only to lose the run.
    pub fn party_or_lone_hero(&self) -> PartyResult {
        let mut party = self.party.clone().unwrap_or_else(|| PartyResult {
            nobody_falls: self.survival + self.stuck,
            heroes: vec![HeroResult { falls: self.death, hp: self.last }],
            falls: Vec::new(),
        });
        // A total of shares is off in its last digit.
        if let Some(sample) = self.sample {
            let shares = party.heroes.iter_mut().map(|hero| &mut hero.falls).chain([&mut party.nobody_falls]);
            shares.for_each(|share| *share = sample.runs_in(*share) as f64 / sample.runs as f64);
        }
        party
    }

    /// How it ends, decided by what can happen and never by rounding.
    pub fn outcome(&self) -> Outcome {
        match (self.survival > 0.0, self.death > 0.0, self.stuck > 0.0) {
            _ if self.is_undecided || self.sample.is_some() => Outcome::Chance,
            (true, false, false) => Outcome::Survives,
            (false, true, false) => Outcome::Dies,
            (false, false, true) => Outcome::Stuck,
            _ => Outcome::Chance,
        }
    }

    /// The 95% interval of survival. That of an exact run has no width.
    pub fn interval(&self) -> [f64; 2] {
        self.sample.map_or([self.survival; 2], |sample| sample.interval(self.survival))
    }

    /// The margin of survival. That of an exact run is 0.
    pub fn margin(&self) -> f64 {
        self.sample.map_or(0.0, |sample| sample.margin(self.survival))
    }

    /// The probability of not getting through. It is accurate where `1 - survival` is not.
    pub fn failure(&self) -> f64 {
        self.death + self.stuck
    }

    /// The mean final HP of survivors, if there are enough of them to have one.
    pub fn mean_hp(&self) -> Option<f64> {
        self.last.map(|hp| hp.mean)
    }

    /// Sets the three probabilities. Those who have `finished` are stuck if a step cannot be taken, and otherwise survive.
    pub fn end(&mut self, death: f64, finished: f64) {
        self.death = death;
        if self.stuck_at.is_some() {
            self.stuck = finished;
        } else {
            self.survival = finished;
        }
    }

    /// Notes that the hero met monsters in these `steps` that no blow could hurt, if that is why nobody gets through.
    pub fn blame_unhurt(&mut self, steps: &BTreeSet<usize>) {
        if let Some((step, why @ Stuck::Endless)) = &mut self.stuck_at
            && steps.contains(step)
        {
            *why = Stuck::CannotHurt;
        }
        let last_row = self.steps.iter().rfind(|row| row.reached > 0);
        let last_step = last_row.map(|row| row.step).or(self.closest.map(|death| death.step));
        self.unhurt_step = last_step.filter(|step| self.survival == 0.0 && steps.contains(step));
    }

    /// Gives each row that has no occurrence the hero as the row before it left them.
    pub fn pass_over_absent_rows(&mut self, scenario: &Scenario) {
        let mut before = match self.start_hp {
            ..=0 => StepResult { may_be_dead: true, ..StepResult::default() },
            hp => StepResult { alive: 1.0, hp: Some(HpSummary::exactly(hp)), ..StepResult::default() },
        };
        for row in &mut self.steps {
            if scenario.steps()[row.step].is_absent() {
                let StepResult { alive, may_be_dead, hp, potions, shield, .. } = before;
                *row = StepResult { step: row.step, alive, may_be_dead, hp, potions, shield, ..StepResult::default() };
            }
            before = row.clone();
        }
    }

    /// The row at which the hero most often dies, if that can be told. Of equals, it is the first.
    pub fn deadliest(&self) -> Option<usize> {
        let deadly_rows = self.steps.iter().enumerate().filter(|(_, row)| row.death > 0.0);
        let (index, _) = deadly_rows.rev().max_by(|(_, a), (_, b)| a.death.total_cmp(&b.death))?;
        Some(index)
    }
}
