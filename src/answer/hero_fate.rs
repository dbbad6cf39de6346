//! How does each hero fare?

use serde::Serialize;

use crate::model::Scenario;
use crate::solve::result::PartyResult;

/// How one hero fares in a [`Run`](super::Run).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeroFate {
    /// Such as `Cleric`, `Archer 2` for a copy, or `Hero 3` for one without a name.
    pub name: String,
    /// The probability that it ever falls, even if it is revived.
    pub falls: f64,
    /// Its mean final HP over the runs that survive, with 0 where it has fallen. `None` without such runs.
    pub mean_hp: Option<f64>,
}

impl HeroFate {
    pub(super) fn all(scenario: &Scenario, party: &PartyResult) -> Vec<Self> {
        let heroes = scenario.heroes().labels_by_place().into_iter().zip(&party.heroes);
        heroes.map(|(name, hero)| Self { name, falls: hero.falls, mean_hp: hero.hp.map(|hp| hp.mean) }).collect()
    }
}
