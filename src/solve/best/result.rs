//! What `best` has found so far.

use super::figure::Figure;
use super::schedule::Timetable;
use super::survey::{HeroMove, MoveMap};
use super::tactic::Tactic;
use crate::diagnostic::Diagnostic;
use crate::model::{Key, Owner, Scenario};
use crate::solve::result::Sample;
use crate::solve::target::TOLERANCE;

/// What `best` finds. The figures are chances of survival, or means of the amount that is maximized.
#[derive(Clone, Debug)]
pub struct BestResult {
    /// What best play gives, if that is proved.
    pub optimum: Option<f64>,
    pub as_written: Figure,
    /// Empty if no rules were found that do better than the scenario's own.
    pub tactic: Tactic,
    /// The scenario with that tactic, and its figure.
    pub advised_scenario: Scenario,
    pub advised: Figure,
    /// The moves that are never the best.
    pub needless_moves: Vec<HeroMove>,
    pub map: Option<MoveMap>,
    pub timetable: Option<Timetable>,
    pub notices: Vec<Diagnostic>,
}

impl BestResult {
    /// For a scenario whose own play gives `figure`, while nothing better is known.
    pub(super) fn as_written(scenario: &Scenario, figure: Figure, optimum: Option<f64>) -> Self {
        let on_potions = |entry| {
            scenario.locate_notice(Diagnostic::about(
                Owner::Hero(entry).place(Key::DrinkAt),
                "potions are drunk by this rule, which best play does not change; to leave drinking to the hero, write \
                 `counters = { flasks = 2 }` and the move \
                 `{ name = \"Drink\", needs = \"hero.flasks\", do = \"hero.flasks -= 1; hero.hp += 10\" }`",
            ))
        };
        let drinker = scenario.heroes().iter().position(|hero| scenario.may_have_potions(hero));
        Self {
            optimum,
            as_written: figure,
            tactic: Tactic::default(),
            advised_scenario: scenario.clone(),
            advised: figure,
            needless_moves: Vec::new(),
            map: None,
            timetable: None,
            notices: drinker.map(on_potions).into_iter().collect(),
        }
    }

    pub(super) fn follow(&mut self, tactic: Tactic, scenario: Scenario, figure: Figure) {
        self.tactic = tactic;
        self.advised_scenario = scenario;
        self.advised = figure;
    }

    /// The most that any way of playing is known to give. An exact figure can be above the optimum by rounding.
    pub fn value(&self) -> f64 {
        match self.optimum {
            Some(optimum) if self.advised.sample.is_some() => optimum,
            optimum => optimum.unwrap_or(0.0).max(self.advised.value),
        }
    }

    /// Whether the advice gives all that best play does.
    pub fn advice_is_best(&self) -> bool {
        let is_best = |optimum: f64| self.advised.value >= optimum * (1.0 - TOLERANCE);
        self.advised.sample.is_none() && self.optimum.is_some_and(is_best)
    }

    /// The smaller of those that its figures rest on.
    pub fn sample(&self) -> Option<Sample> {
        Sample::smallest([self.as_written, self.advised].into_iter().filter_map(|figure| Some(figure.sample?.0)))
    }
}
