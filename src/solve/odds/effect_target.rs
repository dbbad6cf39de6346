//! Lets effects be played on a distribution of heroes, just as on a single one.

use super::context::OddsContext;
use super::hero_distribution::HeroDistribution;
use super::{blows, fight, healing, shield};
use crate::diagnostic::Result;
use crate::model::Millis;
use crate::rules::{Blows, EffectTarget, Fight, HealingRules, LastPulse, QuietTime, RegenClock, Roll};

impl EffectTarget for HeroDistribution {
    type Context = OddsContext;

    fn wait(
        &mut self,
        time: Millis,
        last_pulse: LastPulse,
        rules: &HealingRules,
        context: &mut OddsContext,
    ) -> Result<()> {
        let time_on = |clock: &RegenClock| QuietTime { ticks: clock.ticks_in(time), last_pulse };
        healing::regenerate(self, time_on, rules, context)
    }

    fn take_blows(&mut self, blows: Blows, rules: &HealingRules, context: &mut OddsContext) -> Result<()> {
        blows::take(self, blows, rules, context)
    }

    fn fight(&mut self, fight: &Fight, rules: &HealingRules, context: &mut OddsContext) -> Result<()> {
        fight::play(self, fight, rules, context)
    }

    fn alive(&self) -> bool {
        !self.is_empty()
    }

    fn gain_potions(&mut self, potions: u64) -> Result<()> {
        healing::gain_potions(self, potions)
    }

    fn heal(&mut self, amount: &Roll, rules: &HealingRules, context: &mut OddsContext) -> Result<()> {
        healing::heal(self, amount, rules, context)
    }

    fn gain_shield(&mut self, amount: &Roll, context: &mut OddsContext) -> Result<()> {
        shield::gain(self, amount, context)
    }
}
