//! A step as three sums, which the planner can play in a few instructions.
//!
//! The sums are recorded by letting the step's [`Effect`] happen to an [`EffectSummary`].

use super::{Blows, Effect, EffectTarget, Fight, HealingRules, LastPulse, Luck, Roll, Vitals, check_limit};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::limits;
use crate::model::Millis;

/// One blow, and then, if the hero lives, one heal and one gain of shield.
///
/// Without potions or regeneration, nothing happens between the blows of a step, so they act as one.
/// A fight with five blows of 8, whose prize is 10 max HP and a heal of 20, has `damage` 40 and `heal` 30.
#[derive(Clone, Copy, Debug)]
pub struct PlainEffect {
    /// At most [`FATAL`](Self::FATAL).
    pub damage: i64,
    /// With any gain of max HP.
    pub heal: i64,
    shield: i64,
    /// Where the heal stops.
    cap: i64,
}

impl PlainEffect {
    /// More damage than any hero can take at once, with HP and shield both at their limit.
    pub const FATAL: i64 = 3 * limits::AMOUNT;

    /// A blow and a heal, which stops at `cap`.
    pub fn new(damage: i64, heal: i64, cap: i64) -> Self {
        Self { damage: damage.min(Self::FATAL), heal, shield: 0, cap }
    }

    /// Where the heal stops.
    pub fn cap(&self) -> i64 {
        self.cap
    }

    /// [`play`](Self::play) in place, if the hero survives and no limit is passed. Says whether that is so.
    #[inline(always)]
    pub fn try_on(&self, hero: &mut Vitals) -> bool {
        // Only the two numbers that can change are handed over, so that they stay in registers.
        let Ok(Some(after)) = self.play(Vitals { shield: hero.shield, ..Vitals::plain(hero.hp) }) else { return false };
        hero.hp = after.hp;
        hero.shield = after.shield;
        true
    }

    /// The hero afterwards, or `None` for a death.
    #[inline]
    pub fn play(&self, mut hero: Vitals) -> Result<Option<Vitals>> {
        let healing = HealingRules::plain(self.cap);
        hero.take_damage(self.damage);
        if !hero.alive() {
            return Ok(None);
        }
        hero.heal(self.heal, &healing);
        hero.shield += self.shield;
        check_limit(hero.hp.max(hero.shield), "the hero's HP or shield")?;
        Ok(Some(hero))
    }
}

/// What the parts of an effect add up to, with every roll at its worst.
#[derive(Clone, Copy, Debug)]
pub struct EffectSummary {
    pub sums: PlainEffect,
    /// Whether playing the sums does just what the effect does, to any hero. It does not if potions or
    /// regeneration come in, if a blow follows a heal or a shield, or if two heals have different caps.
    pub is_exact: bool,
}

impl EffectSummary {
    pub fn of(effect: &Effect, meter: &mut WorkMeter) -> Result<Self> {
        let nothing = PlainEffect { damage: 0, heal: 0, shield: 0, cap: HealingRules::UNCAPPED };
        let mut summary = Self { sums: nothing, is_exact: true };
        effect.happen_to(&mut summary, meter)?;
        Ok(summary)
    }

    fn add_blows(&mut self, blow: &Roll, count: u128, healing: &HealingRules) {
        let follows_help = self.sums.heal > 0 || self.sums.shield > 0;
        if follows_help || !only_caps(healing) {
            self.is_exact = false;
        }
        let damage = count.saturating_mul(blow.harming(Luck::Worst) as u128);
        let total = damage.saturating_add(self.sums.damage as u128);
        self.sums.damage = total.min(PlainEffect::FATAL as u128) as i64;
    }
}

/// Whether these rules never heal the hero by themselves. A living hero drinks nothing at 0 HP.
fn only_caps(healing: &HealingRules) -> bool {
    let HealingRules { cap: _, regen, potion: _, drink_at } = healing;
    regen.is_none() && *drink_at == 0
}

impl EffectTarget for EffectSummary {
    type Context = WorkMeter;

    fn wait(&mut self, _: Millis, _: LastPulse, healing: &HealingRules, _: &mut WorkMeter) -> Result<()> {
        self.is_exact &= only_caps(healing);
        Ok(())
    }

    fn take_blows(&mut self, blows: Blows, healing: &HealingRules, _: &mut WorkMeter) -> Result<()> {
        self.add_blows(blows.damage, blows.count(Luck::Worst), healing);
        Ok(())
    }

    fn fight(&mut self, fight: &Fight, healing: &HealingRules, meter: &mut WorkMeter) -> Result<()> {
        self.add_blows(&fight.monster.blow, fight.monster_blows(Luck::Worst, meter)?, healing);
        Ok(())
    }

    /// Every part is recorded. [`PlainEffect::play`] finds out whether a hero lives to see it.
    fn alive(&self) -> bool {
        true
    }

    fn gain_potions(&mut self, _: u64) -> Result<()> {
        self.is_exact = false;
        Ok(())
    }

    fn heal(&mut self, heal: &Roll, healing: &HealingRules, _: &mut WorkMeter) -> Result<()> {
        if self.sums.heal > 0 && self.sums.cap != healing.cap {
            self.is_exact = false;
        }
        self.sums.heal = self.sums.heal.saturating_add(heal.helping(Luck::Worst));
        self.sums.cap = healing.cap;
        Ok(())
    }

    fn gain_shield(&mut self, shield: &Roll, _: &mut WorkMeter) -> Result<()> {
        self.sums.shield = (self.sums.shield + shield.helping(Luck::Worst)).min(HealingRules::UNCAPPED);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::control::Control;
    use crate::math::Workspace;
    use crate::model::Scenario;
    use crate::rules::{Order, Schedule, SingleHero};

    prop_compose! {
        fn step()(
            monster in prop::option::of((1..30, 1..4, 1..4, any::<bool>())),
            damage in 0..9, hits in 0..3, wait in 0..3,
            heal in 0..25, shield in 0..4, max_hp in 0..4, potions in 0..2,
        ) -> serde_json::Value {
            let mut step = json!({
                "damage": damage, "hits": hits, "wait": wait,
                "heal": heal, "gain_shield": shield, "gain_max_hp": max_hp, "gain_potions": potions,
            });
            if let Some((hp, count, interval, first)) = monster {
                step["hp"] = json!(hp);
                step["count"] = json!(count);
                step["interval"] = json!(interval);
                step["first"] = json!(first);
            }
            step
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn exact_sums_do_what_the_single_hero_does(
            mut step in step(), hp in 1..60, shield in 0..9,
            regen in prop::bool::weighted(0.2), drink_at in prop::option::weighted(0.3, 0..20),
        ) {
            let mut hero = json!({ "max_hp": 60, "hp": hp, "shield": shield, "attack": 7 });
            if regen {
                hero["regen"] = json!({ "amount": 2, "reset_on_hit": true });
            }
            if let Some(drink_at) = drink_at {
                hero["potions"] = json!({ "count": 2, "heal": 9, "drink_at": drink_at });
            } else {
                step["gain_potions"] = json!(0);
            }
            let scenario = Scenario::from_json(&json!({ "hero": hero, "step": [step] }).to_string()).unwrap();
            let workspace = &mut Workspace::new(&Control::new());
            let mut schedule = Schedule::new(&scenario, Order::Listed, workspace).unwrap();
            let effect = schedule.next(workspace).unwrap().unwrap().effect;

            let summary = EffectSummary::of(&effect, &mut workspace.meter).unwrap();
            let mut single = SingleHero::new(schedule.start, Luck::Worst);
            effect.happen_to(&mut single, &mut workspace.meter).unwrap();
            if summary.is_exact {
                let survivor = Some(single.vitals).filter(Vitals::alive);
                prop_assert_eq!(summary.sums.play(schedule.start).unwrap(), survivor);
            } else {
                prop_assert!(regen || drink_at.is_some());
            }
        }
    }

    #[test]
    fn parts_in_another_shape_are_not_exact() {
        let meter = &mut WorkMeter::new(&Control::new());
        let nothing = PlainEffect { damage: 0, heal: 0, shield: 0, cap: HealingRules::UNCAPPED };
        let mut healed = EffectSummary { sums: nothing, is_exact: true };
        healed.heal(&Roll::fixed(5), &HealingRules::plain(10), meter).unwrap();
        assert!(healed.is_exact);

        let mut then_struck = healed;
        then_struck.add_blows(&Roll::fixed(3), 1, &HealingRules::plain(10));
        assert!(!then_struck.is_exact);

        let mut then_healed_higher = healed;
        then_healed_higher.heal(&Roll::fixed(5), &HealingRules::plain(20), meter).unwrap();
        assert!(!then_healed_higher.is_exact);
    }
}
