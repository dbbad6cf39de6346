//! Small random heroes, rolls and fights for property tests. The numbers are small so that ties,
//! deaths, drinks and broken shields are all common.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fight::{Attack, Fight};
use super::healing_rules::HealingRules;
use super::regen::{LastPulse, QuietTime, RegenClock, ResolvedRegen};
use super::roll::Roll;
use super::vitals::Vitals;
use crate::math::{Chance, Distribution, Rational};

/// The same cases on every run.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// A fixed number, or a few equally likely ones.
pub fn roll(values: Range<i64>) -> impl Strategy<Value = Roll> {
    prop::collection::vec(values, 1..5).prop_map(|values| {
        let points = values.iter().map(|&value| (value, 1.0 / values.len() as f64)).collect();
        Roll::of_dist(Distribution::from_points(points).into()).unwrap()
    })
}

prop_compose! {
    fn regen()(
        amount in 0..4i64,
        bonus in 0..6i64,
        streak in 1..4u64,
        every_half_seconds in 1..5i64,
        delay_half_seconds in 0..3i64,
        resets_on_hit: bool,
    ) -> ResolvedRegen {
        ResolvedRegen { amount, bonus, streak, every: 500 * every_half_seconds, delay: 500 * delay_half_seconds, resets_on_hit }
    }
}

prop_compose! {
    /// Rules whose potion is fixed.
    pub fn healing_rules()(
        cap in 1..80i64,
        regen in prop::option::of(regen()),
        potion in 0..12i64,
        drink_at in 0..30i64,
    ) -> HealingRules {
        HealingRules { cap, regen, potion: Roll::fixed(potion), drink_at }
    }
}

/// A living hero under `healing`, whose regeneration clock has run for a while.
pub fn vitals(healing: &HealingRules) -> impl Strategy<Value = Vitals> + use<> {
    let regen = healing.regen;
    let shield = prop_oneof![Just(0), 0..12i64];
    (1..=healing.cap, shield, 0..4u64, 0..8i128).prop_map(move |(hp, shield, potions, quarter_seconds)| {
        let mut clock = RegenClock::IDLE;
        if let Some(regen) = &regen {
            clock.restart(regen);
            clock.pass(regen, QuietTime { ticks: 250 * quarter_seconds, last_pulse: LastPulse::Included });
        }
        Vitals { hp, shield, potions, clock }
    })
}

prop_compose! {
    fn fixed_attack(damage: Range<i64>)(
        damage in damage,
        hits in 1..4i64,
        numerator in 1..5i128,
        denominator in 1..4i128,
    ) -> Attack {
        Attack { blow: Roll::fixed(damage), hits: Roll::fixed(hits), interval: Rational::ratio(numerator, denominator) }
    }
}

prop_compose! {
    /// A fight in which nothing is rolled.
    pub fn fixed_fight()(
        hp in 1..25i64,
        count in prop_oneof![1..3i64, 1..30i64],
        first in prop_oneof![Just(Chance::NEVER), Just(Chance::ALWAYS)],
        interrupts: bool,
        hero in fixed_attack(1..15),
        monster in fixed_attack(0..4),
    ) -> Fight {
        Fight { hp: Roll::fixed(hp), count: Roll::fixed(count), first, interrupts, hero, monster }
    }
}
