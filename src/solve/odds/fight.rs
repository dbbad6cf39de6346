//! A fight on a whole distribution: the choice of method, and how long the fight lasts.
//!
//! To follow the fight turn by turn is always right. Each of the other methods is a fast path for
//! fights in which the length is known, or in which time does not matter.
//!
//! | Fight | Method |
//! | --- | --- |
//! | With regeneration | Turn by turn; each hero alone, if nothing rolls and the states are few. |
//! | Without, and of fixed length | The monsters' blows are counted by a formula, and then taken. |
//! | Without, and of rolled length, as with rolled `hits` | A mixture over the number of blows that land. |

use std::collections::BTreeMap;

use super::context::OddsContext;
use super::hero_distribution::HeroDistribution;
use super::monster_chain::MonsterChain;
use super::rolled_count::CountCase;
use super::{blows, landed_blows, turns};
use crate::diagnostic::Result;
use crate::rules::{Attack, EffectTarget, Fight, HealingRules, Luck, Roll, Vitals};

/// Up to this many states, a fight without chance is quicker on each state alone than turn by turn.
const MAX_STATES_PLAYED_ALONE: usize = 200;
/// With fewer states, the stages of a pack fit the processor's cache anyway.
const MIN_STATES_BY_CLOCK: usize = 30_000;
/// About how many stages even a small pack has.
const STAGES_OF_A_PACK: usize = 10;
/// The most blows of the hero's that are followed only to say how long a fight lasts.
const MAX_BLOWS_FOR_LENGTH: usize = 2000;

/// Plays `fight`, and leaves the winners in `heroes` and its mean rounds in `context`.
pub fn play(
    heroes: &mut HeroDistribution,
    fight: &Fight,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<()> {
    if fight.count.is_fixed() {
        play_fixed_pack(heroes, fight, healing, context)
    } else {
        play_each_pack_size(heroes, fight, healing, context)
    }
}

/// Plays the fight once for each number of monsters that can come up, and mixes the winners.
fn play_each_pack_size(
    heroes: &mut HeroDistribution,
    fight: &Fight,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<()> {
    let before = std::mem::take(heroes);
    let states_outside_fight = context.states_elsewhere;
    let mut mean_rounds = Some(0.0);
    for case in CountCase::all_of(&fight.count, context)? {
        if context.found_death() {
            break;
        }
        if case.weight < context.cut() {
            context.count_dropped(case.weight);
            continue;
        }
        let pack = Fight { count: Roll::fixed(case.count as i64), ..fight.clone() };
        let mut winners = HeroDistribution::default();
        winners.add_scaled(&before, 1.0, &mut context.workspace)?;
        context.states_elsewhere = states_outside_fight + before.states() + heroes.states();
        context.rounds = None;
        context.in_branch(case.weight, |context| play_fixed_pack(&mut winners, &pack, healing, context))?;
        heroes.add_scaled(&winners, case.weight, &mut context.workspace)?;
        mean_rounds = mean_rounds.zip(context.rounds).map(|(sum, rounds)| sum + case.weight * rounds);
    }
    context.states_elsewhere = states_outside_fight;
    context.rounds = mean_rounds;
    heroes.prune(context)
}

/// [`play`], for a fixed number of monsters.
fn play_fixed_pack(
    heroes: &mut HeroDistribution,
    fight: &Fight,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<()> {
    if fight.count == Roll::ZERO {
        context.rounds = Some(0.0);
        return Ok(());
    }
    let regenerates = healing.regen.is_some();
    let is_harmless = fight.monster.blow.high == 0;
    let has_fixed_length = fight.has_fixed_length();
    if has_fixed_length {
        // Either luck gives the same turns.
        context.rounds = Some(fight.rounds(Luck::Worst) as f64);
        if !regenerates && fight.has_fixed_opening() {
            let attacks = fight.monster_attacks(Luck::Worst, &mut context.workspace.meter)?;
            return blows::take(heroes, fight.blows_of_attacks(attacks), healing, context);
        }

        let nothing_rolls = fight.is_fixed() && healing.potion.is_fixed();
        let is_quicker_alone = is_harmless || heroes.states() <= MAX_STATES_PLAYED_ALONE;
        if nothing_rolls && is_quicker_alone && heroes.products_suit_playing_alone(fight.rounds(Luck::Worst)) {
            return heroes.play_each_alone(context, |hero, meter| hero.fight(fight, healing, meter));
        }
    }

    let mut chain = MonsterChain::new(fight, context);
    if is_harmless && !regenerates {
        // The fight does nothing to the hero, however long it takes.
    } else if is_quicker_by_clock(heroes, fight, healing, context) {
        follow_by_clock(heroes, fight, healing, context)?;
    } else if regenerates || context.is_search() {
        turns::follow(heroes, fight, &mut chain, healing, context)?;
    } else {
        landed_blows::fight(heroes, fight, &mut chain, healing, context)?;
    }
    if context.wants_rounds && !has_fixed_length {
        context.rounds = mean_rounds(fight, &mut chain, context)?;
    }
    Ok(())
}

/// Heroes whose regeneration clocks differ never meet in a fight, unless blows restart those. With a pack they
/// are each held at many stages, and one clock at a time then fits the processor's cache where all would not.
/// Each is also a job for one core, which shares no memory with the others.
fn is_quicker_by_clock(
    heroes: &HeroDistribution,
    fight: &Fight,
    healing: &HealingRules,
    context: &OddsContext,
) -> bool {
    let clocks_stay_apart = healing.regen.is_some() && healing.regen_reset_by(fight.interrupts).is_none();
    let is_large = fight.pack_size(Luck::Worst) > 1 && heroes.states() >= MIN_STATES_BY_CLOCK;
    clocks_stay_apart && is_large && !context.is_search()
}

fn follow_by_clock(
    heroes: &mut HeroDistribution,
    fight: &Fight,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<()> {
    let mut by_clock: BTreeMap<_, HeroDistribution> = BTreeMap::new();
    let HeroDistribution { groups, products } = std::mem::take(heroes);
    for (state, hp) in groups {
        by_clock.entry(state.clock).or_default().groups.insert(state, hp);
    }
    for (factor, shields) in products {
        by_clock.entry(factor.state.clock).or_default().products.insert(factor, shields);
    }
    let states = by_clock.values().map(HeroDistribution::states).sum::<usize>() * STAGES_OF_A_PACK;
    context.share_out(by_clock.values_mut(), states, |part, context| {
        let mut chain = MonsterChain::new(fight, context);
        turns::follow(part, fight, &mut chain, healing, context).map(drop)
    })?;
    for part in by_clock.into_values() {
        heroes.merge(part, &mut context.workspace)?;
    }
    heroes.prune(context)
}

/// The mean number of rounds that a hero who cannot die needs to win, unless that is costly to know.
fn mean_rounds(fight: &Fight, chain: &mut MonsterChain, context: &mut OddsContext) -> Result<Option<f64>> {
    let Some(blows) = chain.mean_blows(MAX_BLOWS_FOR_LENGTH, context)? else { return Ok(None) };
    if fight.hero.hits == Roll::ONE {
        return Ok(Some(blows));
    }
    // The last round may be cut short, so the mean blows do not give the mean rounds. The fight is
    // followed again, against monsters that do no harm and add no turns of their own.
    if blows * fight.pack_size(Luck::Worst) as f64 > MAX_BLOWS_FOR_LENGTH as f64 {
        return Ok(None);
    }
    let harmless = Fight { monster: Attack { blow: Roll::ZERO, ..fight.hero.clone() }, ..fight.clone() };
    let mut hero = HeroDistribution::certain(Vitals::plain(1));
    context.aside(|context| turns::follow(&mut hero, &harmless, chain, &HealingRules::plain(1), context)).map(Some)
}
