//! The hero's own keys: the state at the start, regeneration and potions.

use std::rc::Rc;

use super::Resolver;
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::model::{Amount, Key, Millis};
use crate::rules::healing_rules::HealingRules;
use crate::rules::limit::check_limit;
use crate::rules::regen::{RegenClock, ResolvedRegen};
use crate::rules::roll::Roll;
use crate::rules::stat_gains::StatGains;
use crate::rules::vitals::Vitals;

/// A pulse every second.
const DEFAULT_REGEN_EVERY: Millis = 1000;

impl Resolver<'_> {
    /// The hero at the start.
    pub fn start(&mut self, workspace: &mut Workspace) -> Result<Vitals> {
        let hero = self.fields(self.hero);
        let healing = self.healing(StatGains::default(), workspace)?;
        let hp = if hero.has(Key::StartHp) {
            self.number(self.hero, Key::StartHp, healing.cap, workspace)?.min(healing.cap)
        } else {
            healing.cap
        };
        Ok(Vitals {
            hp,
            shield: self.number(self.hero, Key::Shield, healing.cap, workspace)?,
            potions: hero.count(Key::PotionCount).unwrap_or(0),
            clock: healing.regen.as_ref().map_or(RegenClock::IDLE, RegenClock::started),
        })
    }

    /// An amount of the hero's at the start, if it is given.
    pub fn hero_amount(&mut self, key: Key, workspace: &mut Workspace) -> Result<Option<Roll>> {
        if self.fields(self.hero).amount(key).is_none() {
            return Ok(None);
        }
        self.roll(self.hero, key, self.starting_max_hp(), workspace).map(Some)
    }

    /// How a hero who has gained `stats` heals.
    #[inline]
    pub fn healing(&mut self, stats: StatGains, workspace: &mut Workspace) -> Result<Rc<HealingRules>> {
        let cap = match self.base_max_hp {
            Some(base) => {
                let max_hp = base + stats.max_hp;
                check_limit(max_hp, "max HP")?;
                max_hp
            }
            None => HealingRules::UNCAPPED,
        };
        if let Some(healing) = &self.last_healing
            && healing.cap == cap
        {
            return Ok(healing.clone());
        }
        let healing = Rc::new(self.healing_at(cap, workspace)?);
        self.last_healing = Some(healing.clone());
        Ok(healing)
    }

    fn healing_at(&mut self, cap: i64, workspace: &mut Workspace) -> Result<HealingRules> {
        let hero = self.fields(self.hero);
        let mut healing = HealingRules::plain(cap);
        if hero.has(Key::RegenAmount) {
            healing.regen = Some(ResolvedRegen {
                amount: self.number(self.hero, Key::RegenAmount, cap, workspace)?,
                bonus: self.number(self.hero, Key::RegenBonus, cap, workspace)?,
                streak: hero.count(Key::RegenStreak).unwrap_or(1),
                every: hero.time(Key::RegenEvery).unwrap_or(DEFAULT_REGEN_EVERY),
                delay: hero.time(Key::RegenDelay).unwrap_or(0),
                resets_on_hit: hero.flag(Key::RegenReset).unwrap_or(false),
            });
        }
        if self.scenario.may_have_potions(hero) {
            // One that reads state is worked out for each drink.
            let is_left_open = |heal: &Amount| heal.reads_state() || (heal.rolls() && !self.works_out_potions);
            if !hero.amount(Key::PotionHeal).is_some_and(is_left_open) {
                healing.potion = self.roll(self.hero, Key::PotionHeal, cap, workspace)?;
            }
            healing.drink_at = self.number(self.hero, Key::DrinkAt, cap, workspace)?;
        }
        Ok(healing)
    }
}
