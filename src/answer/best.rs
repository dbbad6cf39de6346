//! How best to play?

use serde::{Serialize, Serializer};

use super::advice::{Rules, for_hero};
use super::names;
use crate::control::Control;
use crate::diagnostic::{Error, Result, Setting};
use crate::model::{Owner, Scenario};
use crate::solve::best::{BestQuery, BestResult, HeroMove, best};

impl Scenario {
    /// Finds the highest chance of survival that any way of playing gives, and a few rules that come close to it.
    ///
    /// The hero sees the whole state but no roll ahead, and chooses each move and whether to take each
    /// optional step. So does every hero of a party. The order of the steps stays as listed, and each `target` as
    /// it is written.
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
    /// If a step must come after an optional one, if the states are too many or have no end, and as for
    /// [`run_with`](Self::run_with) in any state that some way of playing comes to. When it is stopped after the
    /// highest chance is known, that is no error, but the advice may be poorer.
    pub fn best(&self, control: &Control) -> Result<Best, Error> {
        let result = best(BestQuery { scenario: self, goal: None, control })?;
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
        let result = best(BestQuery { scenario: self, goal: Some(&goal), control })?;
        Ok(Best::new(self, Some(amount.trim().to_owned()), result))
    }
}

/// What the best way of playing gives, and advice that a person can follow.
///
/// Its three figures are chances of survival, or means of the amount that is [maximized](Scenario::maximize).
/// Each is within a relative error of 1e-9.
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
        let rules = Rules::all_of(scenario, result.tactic.as_ref());
        let advice = rules.iter().flat_map(|rules| rules.listed.clone()).collect();
        Self { scenario: scenario.clone(), goal, result, rules, advice }
    }

    /// The figure under the best way of playing.
    pub fn value(&self) -> f64 {
        self.result.value
    }

    /// The figure when the scenario is played as it is written.
    pub fn as_written(&self) -> f64 {
        self.result.as_written
    }

    /// Rules in words, such as `Drink when hero.hp <= 17`. Of those for a hero's moves the first that applies counts,
    /// and in a party each starts with that hero's name: `Cleric: Mend when Knight.hp <= 4`. They are the scenario's
    /// own if no better ones were found. Their wording may change between releases.
    pub fn advice(&self) -> &[String] {
        &self.advice
    }

    /// The figure that following just that advice gives.
    pub fn advised(&self) -> f64 {
        self.result.advised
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
    as_written: f64,
    advice: &'a [String],
    advised: f64,
    never_worth_taking: Vec<String>,
}

impl Serialize for Best {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name_of = |&HeroMove { entry, index }: &HeroMove| {
            for_hero(&self.scenario, entry, names::of_move(&self.scenario, Owner::Hero(entry), Some(index)))
        };
        let json = BestJson {
            maximize: self.goal.as_deref(),
            value: self.value(),
            as_written: self.as_written(),
            advice: self.advice(),
            advised: self.advised(),
            never_worth_taking: self.result.needless_moves.iter().map(name_of).collect(),
        };
        json.serialize(serializer)
    }
}
