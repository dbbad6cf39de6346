//! Heals, regeneration and potions, on whole vectors of HP.

use super::context::OddsContext;
use super::hero_distribution::{GROUP_OVERHEAD, HeroDistribution, NonHpState, WORK_PER_GROUP, highest};
use super::products::HpFactor;
use super::roll_cache::Shift;
use crate::diagnostic::Result;
use crate::math::Mass;
use crate::rules::{HealingRules, QuietTime, RegenClock, Roll, check_limit};

/// Heals every hero by `amount`.
pub fn heal(
    heroes: &mut HeroDistribution,
    amount: &Roll,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<()> {
    // A fixed heal hardly reads the vectors.
    let states = if amount.is_fixed() { 0 } else { heroes.states() };
    context.share_out(heroes.groups.values_mut(), states, |hp, context| heal_vector(hp, amount, healing, context))?;
    heroes.change_hp_factors(context, |_, hp, context| heal_vector(hp, amount, healing, context))?;
    if amount.is_fixed() { Ok(()) } else { heroes.prune(context) }
}

fn heal_vector(hp: &mut Mass, amount: &Roll, healing: &HealingRules, context: &mut OddsContext) -> Result<()> {
    if amount.is_fixed() {
        hp.shift(amount.low);
    } else {
        let healed = context.convolve(hp, amount, Shift::Up)?;
        context.replace(hp, healed);
        context.trim(hp);
    }
    hp.cap(healing.cap, &context.workspace);
    check_limit(highest(hp), "the hero's HP")
}

/// Lets time pass. Clocks may count in different ticks, so `time_on` gives it for each.
pub fn regenerate(
    heroes: &mut HeroDistribution,
    time_on: impl Fn(&RegenClock) -> QuietTime,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<()> {
    let Some(regen) = &healing.regen else { return Ok(()) };
    heroes.change_groups(context, |state, hp, context| {
        let healed = state.clock.pass(regen, time_on(&state.clock));
        heal_vector(hp, &Roll::fixed(healed), healing, context)
    })
}

pub fn gain_potions(heroes: &mut HeroDistribution, potions: u64) -> Result<()> {
    let richer = |state: NonHpState| NonHpState { potions: state.potions + potions, ..state };
    let HeroDistribution { groups, products } = std::mem::take(heroes);
    heroes.groups = groups.into_iter().map(|(state, hp)| (richer(state), hp)).collect();
    for (factor, shields) in products {
        heroes.products.insert(HpFactor { state: richer(factor.state), ..factor }, shields);
    }
    let most = heroes.healthiest().map(|vitals| vitals.potions).max().unwrap_or(0);
    check_limit(most as i64, "the number of potions")
}

/// Adds to `heroes` a group of living heroes who have just lost HP, after they have drunk.
///
/// Those above the drinking threshold are done. The rest drink and are split again, until none is
/// left or their potions run out.
pub fn drink_and_insert(
    heroes: &mut HeroDistribution,
    mut state: NonHpState,
    mut hp: Mass,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<()> {
    let potions_held = state.potions;
    while let Some(threshold) = healing.drinking_threshold(state.potions) {
        let mut drinkers = hp.split_to(threshold);
        if drinkers.is_empty() {
            break;
        }
        heroes.insert(state, hp, &mut context.workspace)?;
        context.workspace.meter.charge(WORK_PER_GROUP)?;
        context.workspace.meter.admit((heroes.groups.len() * GROUP_OVERHEAD) as u128)?;
        if healing.potion.is_fixed() {
            // All of them drink at least as many as the healthiest, so those potions act as one.
            let healthiest = state.with_hp(highest(&drinkers));
            let potions = healthiest.potions_to_drink(healing.potion.low, healing);
            let amount = healing.potion.low.saturating_mul(potions as i64).min(HealingRules::UNCAPPED);
            heal_vector(&mut drinkers, &Roll::fixed(amount), healing, context)?;
            state.potions -= potions;
        } else {
            context.count_blow(potions_held - state.potions, potions_held as f64)?;
            heal_vector(&mut drinkers, &healing.potion, healing, context)?;
            state.potions -= 1;
        }
        hp = drinkers;
    }
    heroes.insert(state, hp, &mut context.workspace)
}
