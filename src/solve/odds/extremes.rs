//! What can happen, as far as three single runs can tell.
//!
//! They are the run with the worst rolls, that with the best, and one that no real run is ever below, because it takes
//! no help that chance could withhold.

use super::lower_bound::LowerBoundHero;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::rules::{EffectTarget, Fight, Luck, Occurrence, SingleHero, Vitals};

/// The worst run is given up at a fight with regeneration that may have more rounds than this,
/// since it would be played turn by turn.
const MAX_ROUNDS: u128 = 1_000_000;

/// The run in which every roll falls worst, the one in which every roll falls best, and a lower bound.
///
/// The first two can both happen, so a death in either shows that the hero can die, and a survival
/// that the hero can live. They are not always the true extremes: a harder blow may bring a potion in
/// time, and a longer fight more regeneration. The [`LowerBoundHero`] always holds, and shows where
/// the hero cannot die.
pub struct Extremes {
    /// `None` once it is given up.
    worst: Option<SingleHero>,
    best: SingleHero,
    /// Whether `worst` and `best` are the true extremes.
    are_exact: bool,
    /// The step in which the worst run has died.
    fatal_step: Option<usize>,
    lower_bound: LowerBoundHero,
    lower_bound_died: bool,
}

impl Extremes {
    pub fn new(start: Vitals, has_potions: bool) -> Self {
        Self {
            worst: Some(SingleHero::new(start, Luck::Worst)),
            best: SingleHero::new(start, Luck::Best),
            are_exact: !has_potions,
            fatal_step: None,
            lower_bound: LowerBoundHero::new(start),
            lower_bound_died: !start.alive(),
        }
    }

    /// Plays an occurrence. Gives false only if the hero cannot die in it.
    pub fn play(&mut self, occurrence: &Occurrence, meter: &mut WorkMeter) -> Result<bool> {
        let resets_on_hit = occurrence.effect.healing.regen.is_some_and(|regen| regen.resets_on_hit);
        if resets_on_hit || fight_of_uncertain_regen(occurrence).is_some() {
            // From here on, when the pulses come depends on rolls.
            self.are_exact = false;
            self.lower_bound.stop_regenerating();
        }
        self.play_worst(occurrence, meter)?;
        if self.worst_is_dead() && self.fatal_step.is_none() {
            self.fatal_step = Some(occurrence.step);
        }
        if self.best.alive() {
            occurrence.play(&mut self.best, meter)?;
        }
        occurrence.play(&mut self.lower_bound, meter)?;
        let may_die = self.lower_bound.take_death();
        self.lower_bound_died |= may_die;
        Ok(may_die)
    }

    fn play_worst(&mut self, occurrence: &Occurrence, meter: &mut WorkMeter) -> Result<()> {
        let Some(worst) = &mut self.worst else { return Ok(()) };
        if !worst.alive() {
            return Ok(());
        }
        let regen = occurrence.effect.healing.regen.as_ref();
        if occurrence.effect.fight().is_some_and(|fight| fight.can_kill_at_any_hp(regen)) {
            // The worst luck is to keep missing.
            worst.vitals.hp = Vitals::DEAD_AT;
        } else if fight_of_uncertain_regen(occurrence).is_some_and(|fight| fight.rounds(Luck::Worst) > MAX_ROUNDS) {
            self.worst = None;
        } else {
            occurrence.play(worst, meter)?;
        }
        Ok(())
    }

    fn worst_is_dead(&self) -> bool {
        self.worst.as_ref().is_some_and(|worst| !worst.alive())
    }

    /// Whether the best or the worst run is still under way. With potions the worst may last longer.
    pub fn alive(&self) -> bool {
        self.best.alive() || self.worst.as_ref().is_some_and(SingleHero::alive)
    }

    /// A step in which the hero can die, if one is known.
    pub fn fatal_step(&self) -> Option<usize> {
        self.fatal_step
    }

    /// False only if the hero cannot have died so far.
    pub fn may_have_died(&self) -> bool {
        self.lower_bound_died
    }

    /// Whether the hero can have died so far, if these runs can tell.
    pub fn can_die(&self) -> Option<bool> {
        if !self.best.alive() || self.worst_is_dead() {
            Some(true)
        } else if !self.lower_bound_died {
            Some(false)
        } else {
            None
        }
    }

    /// Whether the hero can be alive now, if these runs can tell.
    pub fn can_live(&self) -> Option<bool> {
        if self.alive() {
            Some(true)
        } else if self.are_exact {
            Some(false)
        } else {
            None
        }
    }

    /// The hero's HP, if it is known to be the same in every run.
    pub fn certain_hp(&self) -> Option<i64> {
        let worst = self.worst.as_ref()?;
        let is_certain = self.are_exact && worst.alive() && worst.vitals.hp == self.best.vitals.hp;
        is_certain.then_some(worst.vitals.hp)
    }
}

/// The fight of an occurrence, if the hero regenerates in it and its length depends on rolls.
fn fight_of_uncertain_regen(occurrence: &Occurrence) -> Option<&Fight> {
    let fight = occurrence.effect.fight()?;
    let is_uncertain = occurrence.effect.healing.regen.is_some() && !fight.has_fixed_length();
    is_uncertain.then_some(fight)
}
