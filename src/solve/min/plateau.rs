//! Whether two values of a parameter make the same game, so that a scan can skip what lies between.
//!
//! Against a monster of 100 HP, every attack from 34 to 49 takes three blows. Such a run of values is a
//! *plateau*, and trying one of them settles all.
//!
//! The comparisons name every field and variant, so that a new one does not compile until it is compared.

use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::{Rational, Workspace};
use crate::model::Scenario;
use crate::rules::{
    Action, Attack, Effect, Fight, HealingRules, Luck, Order, ResolvedRegen, Resolver, Roll, Schedule, StatGains,
};
use crate::solve::shortcuts::MinShortcuts;

/// A miss, a blow and a critical blow, and one kind more. With more kinds, two values are hardly ever alike.
const MAX_KINDS_OF_BLOW: usize = 4;
/// The mixes of blows that are compared for one fight: a fraction of a millisecond.
const MAX_MIXES: f64 = 20_000.0;

/// Whether the steps as listed have the same effects in both scenarios.
pub fn same_as_listed(low: &Scenario, high: &Scenario, control: &Control) -> Result<bool> {
    let workspace = &mut Workspace::new(control);
    let mut low = Schedule::new(low, Order::Listed, workspace)?;
    let mut high = Schedule::new(high, Order::Listed, workspace)?;
    if low.start != high.start {
        return Ok(false);
    }
    while let (Some(low), Some(high)) = (low.next(workspace)?, high.next(workspace)?) {
        if !same_effect(&low.effect, &high.effect) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether each step has the same effect in both scenarios, whatever comes before it.
pub fn same_in_any_order(low: &Scenario, high: &Scenario, shortcuts: &MinShortcuts, control: &Control) -> Result<bool> {
    let workspace = &mut Workspace::new(control);
    let steps = low.steps().len();
    let mut low = Resolver::new(low, workspace)?;
    let mut high = Resolver::new(high, workspace)?;
    if low.loses_stats(workspace)? {
        return Ok(false);
    }
    let Some(gains) = shortcuts.gains_that_extend_the_parameter(high.all_gains(workspace)?) else { return Ok(false) };
    let order_matters = shortcuts.effects_depend_on_the_order();
    for step in 0..steps {
        let weakest = low.effect(step, StatGains::default(), &Rational::ONE, workspace)?;
        // Being stuck hides what the step would do once other gains let the hero past.
        if order_matters && weakest.stuck().is_some() {
            return Ok(false);
        }
        let strongest = high.effect(step, gains, &Rational::ONE, workspace)?;
        if !same_effect(&weakest, &strongest) {
            return Ok(false);
        }
    }
    Ok(low.start(workspace)? == high.start(workspace)?)
}

fn same_effect(low: &Effect, high: &Effect) -> bool {
    // The stats matter only through the effects of other steps, which are compared in their turn.
    let Effect { healing, wait, action, gain_max_hp, gain_potions, stats_after: _, healing_after, heal, shield } = low;
    same_action(action, &high.action)
        && same_healing(healing, &high.healing)
        && same_healing(healing_after, &high.healing_after)
        && *wait == high.wait
        && *gain_max_hp == high.gain_max_hp
        && *gain_potions == high.gain_potions
        && *shield == high.shield
        && same_up_to(heal, &high.heal, healing_after.cap)
}

fn same_action(low: &Action, high: &Action) -> bool {
    match low {
        Action::Fight(low) => matches!(high, Action::Fight(high) if same_fight(low, high)),
        Action::None | Action::Stuck(_) | Action::Blows { .. } | Action::Unwinnable(_) => low == high,
    }
}

/// The monster's HP and the hero's blow matter only through how many blows fell it.
fn same_fight(low: &Fight, high: &Fight) -> bool {
    let Fight { hp, count, first, interrupts, hero, monster } = low;
    let Attack { blow, hits, interval } = hero;
    let same_length = if low.has_fixed_blows_per_monster() && high.has_fixed_blows_per_monster() {
        low.blows_per_monster(Luck::Best) == high.blows_per_monster(Luck::Best)
    } else {
        (*hp == high.hp && same_up_to(blow, &high.hero.blow, hp.high)) || same_rolls_fell_the_monster(low, high)
    };
    same_length
        && *hits == high.hero.hits
        && *interval == high.hero.interval
        && *count == high.count
        && *first == high.first
        && *interrupts == high.interrupts
        && *monster == high.monster
}

/// Whether the hero's blows have the same few chances in both fights, and any mix of them that fells the monster in
/// one does so in the other. The number of blows then has the same distribution.
///
/// Against 100 HP, blows of 21 with critical ones of 42 are like those of 24 and 48: each takes 5, where a
/// critical one counts twice.
fn same_rolls_fell_the_monster(low: &Fight, high: &Fight) -> bool {
    let has_few_values = |fight: &Fight| fight.hp.is_fixed() && fight.hero.blow.dist().len() <= MAX_KINDS_OF_BLOW;
    if !has_few_values(low) || !has_few_values(high) {
        return false;
    }
    let low_blows = low.hero.blow.dist().values();
    let high_blows = high.hero.blow.dist().values();
    let outline = |&(damage, chance): &(i64, f64)| (damage > 0, chance);
    if !low_blows.iter().map(outline).eq(high_blows.iter().map(outline)) {
        return false;
    }
    let pairs = low_blows.iter().zip(&high_blows).map(|(&(low, _), &(high, _))| [low, high]);
    let hits: Vec<_> = pairs.filter(|&[low, _]| low > 0).collect();
    let mixes: f64 = hits.iter().skip(1).map(|&[damage, _]| (low.hp.low / damage + 1) as f64).product();
    mixes <= MAX_MIXES && same_mixes_fell([low.hp.low, high.hp.low], &hits)
}

/// `hp_left` and each of `hits` are given for both fights. The hits ascend, and the HP is above 0.
fn same_mixes_fell(mut hp_left: [i64; 2], hits: &[[i64; 2]]) -> bool {
    let Some((&[low, high], weaker)) = hits.split_last() else { return false };
    if weaker.is_empty() {
        return (hp_left[0] - 1) / low == (hp_left[1] - 1) / high;
    }
    while hp_left[0] > 0 && hp_left[1] > 0 {
        if !same_mixes_fell(hp_left, weaker) {
            return false;
        }
        hp_left = [hp_left[0] - low, hp_left[1] - high];
    }
    hp_left[0] <= 0 && hp_left[1] <= 0
}

fn same_healing(low: &HealingRules, high: &HealingRules) -> bool {
    let HealingRules { cap, regen, potion, drink_at } = low;
    // Healing past the cap is wasted. All other fields of the regeneration are compared as they are.
    let capped =
        |regen: ResolvedRegen| ResolvedRegen { amount: regen.amount.min(*cap), bonus: regen.bonus.min(*cap), ..regen };
    *cap == high.cap
        && *drink_at == high.drink_at
        && regen.map(capped) == high.regen.map(capped)
        && same_up_to(potion, &high.potion, *cap)
}

/// Whether two rolls are the same, if all values from `enough` up count as one.
fn same_up_to(low: &Roll, high: &Roll, enough: i64) -> bool {
    let capped = |roll: &Roll| (*roll.dist()).clone().at_most(enough);
    // Comparing the least values first spares most of the copies.
    low == high || (low.low.min(enough) == high.low.min(enough) && capped(low) == capped(high))
}
