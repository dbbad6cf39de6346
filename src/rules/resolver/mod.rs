//! From the keys of a step and the hero's stats to an [`Effect`](super::Effect).
//!
//! This file holds the [`Resolver`] and its way of reading one key. The others each add one job to it.

mod blows;
mod damage_cache;
mod hero;
mod notices;
mod state;
mod steps;

use std::rc::Rc;

use damage_cache::DamageCache;
pub use steps::checked_interval;

use super::evaluator::Evaluator;
use super::healing_rules::HealingRules;
use super::roll::{Floor, Roll};
use crate::diagnostic::Result;
use crate::math::{DiceCache, Workspace};
use crate::model::{Fields, Key, Owner, RolledDice, Scenario};

/// Given as max HP to an amount whose key cannot read it.
const NO_MAX_HP: i64 = 0;

/// Resolves the steps of one scenario: it fills in defaults, and evaluates amounts and formulas.
///
/// It holds no state of a run, only caches. So any step can be resolved against any stats in any
/// order, as a planner needs.
pub struct Resolver<'s> {
    scenario: &'s Scenario,
    evaluator: Evaluator<'s>,
    /// The entry of the hero whose own keys it resolves.
    hero: Owner,
    /// Max HP before any gain; `None` if it is unlimited.
    base_max_hp: Option<i64>,
    /// The rules that were last asked for, which are most often the next too.
    last_healing: Option<Rc<HealingRules>>,
    damages: DamageCache<'s>,
    /// Whether a potion that rolls is worked out. The sampler rolls it for each drink.
    pub works_out_potions: bool,
}

impl<'s> Resolver<'s> {
    pub fn new(scenario: &'s Scenario, workspace: &mut Workspace) -> Result<Self> {
        Self::of_hero(scenario, 0, workspace)
    }

    /// For the hero at `entry` of a party.
    pub fn of_hero(scenario: &'s Scenario, entry: usize, workspace: &mut Workspace) -> Result<Self> {
        let hero = Owner::Hero(entry);
        let mut resolver = Self {
            scenario,
            hero,
            evaluator: Evaluator::new(scenario),
            base_max_hp: None,
            last_healing: None,
            damages: DamageCache::default(),
            works_out_potions: true,
        };
        if !scenario.fields_of(hero).is_unlimited() {
            resolver.base_max_hp = Some(resolver.number(hero, Key::MaxHp, NO_MAX_HP, workspace)?);
        }
        Ok(resolver)
    }

    /// A resolver for which plain dice come only to their least or their greatest total. Its effects are quick
    /// to work out however many dice there are, and one that has chance has it with the real dice too.
    pub fn with_extreme_dice(scenario: &'s Scenario, workspace: &mut Workspace) -> Result<Self> {
        let mut resolver = Self::new(scenario, workspace)?;
        resolver.evaluator.dice.keep_only_extremes();
        Ok(resolver)
    }

    /// From now on it shares no dice with other calculations, so that its work does not depend on what they have done.
    pub fn keep_dice_in(&mut self, cache: &'s DiceCache) {
        self.evaluator.dice = RolledDice::new(cache);
    }

    pub fn scenario(&self) -> &'s Scenario {
        self.scenario
    }

    /// What `max_hp` means in an amount before any gain. If it is unlimited, no amount reads it.
    fn starting_max_hp(&self) -> i64 {
        self.base_max_hp.unwrap_or(NO_MAX_HP)
    }

    #[inline]
    fn fields(&self, owner: Owner) -> &'s Fields {
        self.scenario.fields_of(owner)
    }

    #[inline(always)]
    fn floor_of(&self, key: Key) -> Floor {
        if self.scenario.lets_go_negative(key) { Floor::None } else { Floor::Zero }
    }

    /// The amount under `key`, or 0 if it is left out.
    #[inline(always)]
    fn roll(&mut self, owner: Owner, key: Key, max_hp: i64, workspace: &mut Workspace) -> Result<Roll> {
        let Some(amount) = self.fields(owner).amount(key) else { return Ok(Roll::ZERO) };
        self.evaluator.roll(amount, max_hp, self.floor_of(key), workspace).map_err(|error| error.at(owner.place(key)))
    }

    /// The same for a key that may not roll.
    #[inline(always)]
    fn number(&mut self, owner: Owner, key: Key, max_hp: i64, workspace: &mut Workspace) -> Result<i64> {
        if !self.fields(owner).has(key) {
            return Ok(0);
        }
        Ok(self.roll(owner, key, max_hp, workspace)?.low)
    }
}
