//! Routes whose best order can be written down without a search, in `n log n` time.
//!
//! None has scripts, `after_any` or a goal. In the last two kinds, gains of stats that cost nothing come first. What is
//! left must gain no stat or shield and wait for no `after`, and there must be no items, potions or regeneration.
//!
//! 1. Each step comes after the one before, so there is one order.
//! 2. Each step only hurts or only heals, and the largest blow plus the largest heal is at most max HP. The blows go in
//!    any order, with a heal only when the next would be fatal, and the other heals last.
//! 3. The cap is never reached. Steps that gain HP go by rising damage, and then those that lose HP by falling heal.

use super::plain::{self, BlowOrHeal};
use super::route::Route;
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::rules::{EffectSummary, HealingRules, Resolver, StatGains, Vitals};
use crate::solve::shortcuts::{Placement, PlanShortcuts, SortableStep, blows_and_heals_are_small, final_hp_is_a_sum};

/// An order that is the best if it survives, and whose death proves that none does. `None` if the
/// route is not of a kind that has one.
pub fn best_order(route: &Route, resolver: &mut Resolver, workspace: &mut Workspace) -> Result<Option<Vec<usize>>> {
    let Some(shortcuts) = &route.shortcuts else { return Ok(None) };
    if shortcuts.has_only_one_order(&route.dependency_order, &route.required) {
        return Ok(Some(route.listed_order()));
    }
    if !shortcuts.may_be_sorted() {
        return Ok(None);
    }
    let Some(opening) = Opening::of(route, shortcuts, resolver, workspace)? else { return Ok(None) };
    let Some(rest) = steps_after(&opening, route, resolver, workspace)? else { return Ok(None) };

    let cap = resolver.healing(opening.stats, workspace)?.cap;
    let hero = Vitals { hp: route.start.hp + opening.stats.max_hp, ..route.start };
    let mut order = opening.order;
    if blows_and_heals_are_small(&rest, cap) {
        order.extend(heals_when_needed(hero, cap, &rest));
    } else if final_hp_is_a_sum(&hero, &rest, cap) {
        order.extend(gains_before_losses(hero, cap, rest));
    } else {
        return Ok(None);
    }
    Ok(Some(order))
}

/// The steps that cost nothing, and so come first.
struct Opening {
    order: Vec<usize>,
    /// By step: whether it is one of them.
    includes: Vec<bool>,
    /// What they gain.
    stats: StatGains,
}

impl Opening {
    /// `None` if some step can neither come first nor be sorted.
    fn of(
        route: &Route,
        shortcuts: &PlanShortcuts,
        resolver: &mut Resolver,
        workspace: &mut Workspace,
    ) -> Result<Option<Self>> {
        let includes = vec![false; route.scenario.steps().len()];
        let mut opening = Self { order: Vec::new(), includes, stats: StatGains::default() };
        for &step in &route.dependency_order {
            let gains = resolver.gains(step, workspace)?;
            let Some(placement) = shortcuts.placement(step, gains, &opening.includes) else { return Ok(None) };
            if placement == Placement::First {
                opening.includes[step] = true;
                for copy in route.copies(step) {
                    opening.order.push(copy);
                    opening.stats = opening.stats.plus(gains)?;
                }
            }
        }
        Ok(Some(opening))
    }
}

/// Each copy of each other step that is required or may be of use. `None` if a step is more than its sums.
fn steps_after(
    opening: &Opening,
    route: &Route,
    resolver: &mut Resolver,
    workspace: &mut Workspace,
) -> Result<Option<Vec<SortableStep>>> {
    let mut steps = Vec::new();
    for (step, &required) in route.required.iter().enumerate() {
        if opening.includes[step] {
            continue;
        }
        let effect = route.effect(step, opening.stats, resolver, workspace)?;
        let EffectSummary { sums, is_exact } = EffectSummary::of(&effect, &mut workspace.meter)?;
        if !is_exact {
            return Ok(None);
        }
        if required || (effect.stuck().is_none() && sums.heal > 0) {
            let sortable = |step| SortableStep { step, required, damage: sums.damage, heal: sums.heal };
            steps.extend(route.copies(step).map(sortable));
        }
    }
    Ok(Some(steps))
}

/// The blows as listed, with a heal whenever the next would be fatal. If the hero dies even so, any order will do.
fn heals_when_needed(hero: Vitals, cap: i64, steps: &[SortableStep]) -> Vec<usize> {
    let (heals, blows): (Vec<&SortableStep>, Vec<&SortableStep>) = steps.iter().partition(|step| step.heal > 0);
    let damages: Vec<_> = blows.iter().map(|step| step.damage).collect();
    let heal_amounts: Vec<_> = heals.iter().map(|step| step.heal).collect();
    let mut order = Vec::with_capacity(steps.len());
    let survives = plain::heal_when_needed(hero, cap, &damages, &heal_amounts, |taken| match taken {
        BlowOrHeal::Blow(index) => order.push(blows[index].step),
        BlowOrHeal::Heal(index) => order.push(heals[index].step),
    });
    if survives { order } else { steps.iter().map(|step| step.step).collect() }
}

/// The safest place for a step when the cap does not matter. Steps that gain HP come first, by rising
/// damage. Read backwards, the same rule puts those that lose HP by falling heal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SafestPlace {
    Gaining { damage: i64 },
    Losing { negated_heal: i64 },
}

impl SafestPlace {
    fn of(step: &SortableStep) -> Self {
        if step.heal >= step.damage {
            Self::Gaining { damage: step.damage }
        } else {
            Self::Losing { negated_heal: -step.heal }
        }
    }
}

/// The steps in their safest order. An optional one is taken if it gains HP and the hero survives it.
fn gains_before_losses(mut hero: Vitals, cap: i64, mut steps: Vec<SortableStep>) -> Vec<usize> {
    steps.sort_by_key(SafestPlace::of);
    let healing = HealingRules::plain(cap);
    let mut order = Vec::with_capacity(steps.len());
    for step in steps {
        let is_worth_taking = step.heal > step.damage && step.damage <= hero.safe_damage(&healing);
        if !step.required && !is_worth_taking {
            continue;
        }
        order.push(step.step);
        if hero.alive() {
            hero.take_damage(step.damage);
            hero.heal(step.heal, &healing);
        }
    }
    order
}
