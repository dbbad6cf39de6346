//! When the best order can be written down without a search.

use super::plan::PlanShortcuts;
use crate::rules::{HealingRules, StatGains, Vitals};

/// Where a step goes in an order that is found by sorting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// It costs nothing, wastes nothing, and its gains cannot hurt.
    First,
    /// It gains no stat. So once the first steps are done, it does the same wherever it stands.
    Sorted,
}

/// One copy of a step that is [`Placement::Sorted`].
#[derive(Clone, Copy, Debug)]
pub struct SortableStep {
    pub step: usize,
    pub required: bool,
    pub damage: i64,
    pub heal: i64,
}

impl PlanShortcuts<'_> {
    /// Is there only one order? There is if every step is required, and each of `dependency_order`
    /// comes `after` the one before.
    pub fn has_only_one_order(&self, dependency_order: &[usize], required: &[bool]) -> bool {
        let is_chain = dependency_order.windows(2).all(|pair| self.scenario.links(pair[1]).after.contains(&pair[0]));
        is_chain && !required.contains(&false) && self.order_goes_by_after_alone()
    }

    /// Is it worth asking for the [`placement`](Self::placement) of each step? Sorting knows nothing
    /// of items, potions or regeneration.
    pub fn may_be_sorted(&self) -> bool {
        self.steps_are_plain() && self.scenario.items().is_empty() && self.order_goes_by_after_alone()
    }

    fn order_goes_by_after_alone(&self) -> bool {
        self.scenario.goal().is_none() && !self.scenario.has_several_ways_in()
    }

    /// Where `step` goes, or `None` if it needs a search. `comes_first` says, by step, which of those
    /// before it in dependency order are [`Placement::First`]; it may wait for no others.
    pub fn placement(&self, step: usize, gains: StatGains, comes_first: &[bool]) -> Option<Placement> {
        let parts = self.parts(step);
        let must_wait = self.scenario.links(step).after.iter().any(|&needed| !comes_first[needed]);
        if must_wait || parts.gives_shield {
            None
        } else if !parts.strikes && !parts.heals && self.gains_cannot_hurt(gains) {
            Some(Placement::First)
        } else if gains == StatGains::default() {
            Some(Placement::Sorted)
        } else {
            None
        }
    }
}

/// Whether a heal that is put off until a blow would be fatal is never wasted. HP is then at most the
/// largest blow, so even the largest heal stays within the cap.
pub fn are_small(blows: &[i64], heals: &[i64], cap: i64) -> bool {
    let largest = |amounts: &[i64]| amounts.iter().copied().max().unwrap_or(0);
    largest(blows).saturating_add(largest(heals)) <= cap
}

/// Is it best to take the blows in any order, and heal only in need? It is if each step only hurts or
/// only heals, and no heal is wasted that way.
pub fn blows_and_heals_are_small(steps: &[SortableStep], cap: i64) -> bool {
    let largest_blow = steps.iter().map(|step| step.damage).max().unwrap_or(0);
    let largest_heal = steps.iter().map(|step| step.heal).max().unwrap_or(0);
    let some_step_does_both = steps.iter().any(|step| step.damage > 0 && step.heal > 0);
    !some_step_does_both && (largest_heal == 0 || are_small(&[largest_blow], &[largest_heal], cap))
}

/// Does each step add the same to final HP wherever it stands, so that only survival depends on the order?
///
/// It does if the cap is out of reach even with every step that gains HP, each behind the whole shield.
/// With a shield, what an optional step is worth depends on the others that are taken.
pub fn final_hp_is_a_sum(hero: &Vitals, steps: &[SortableStep], cap: i64) -> bool {
    let most_gained = |step: &SortableStep| {
        let least_lost = (step.damage - hero.shield).max(0);
        i128::from(step.heal - least_lost).max(0)
    };
    let highest_hp = i128::from(hero.hp) + steps.iter().map(most_gained).sum::<i128>();
    let may_reach_cap = cap != HealingRules::UNCAPPED && highest_hp > cap.into();
    let shield_affects_choice = hero.shield > 0 && steps.iter().any(|step| !step.required);
    !may_reach_cap && !shield_affects_choice
}
