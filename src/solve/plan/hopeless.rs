//! Simple reasons why no order survives, which spare the search and tell the user more than it would.

use super::bound::RouteBounds;
use super::groups::StepGroups;
use super::route::Route;
use crate::model::ItemCount;

/// Why no order survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hopeless {
    /// The hero starts dead.
    NoHp,
    /// A step that must be taken waits for others in vain.
    NeverOpens { step: usize },
    /// A monster cannot be hurt, even with every gain that can come before it.
    NeverHurt { step: usize },
    /// The steps that must be taken need more of an item than there is. `step` is the last of them.
    TooFew { step: usize, item: usize, needed: i128, found: i128 },
    /// One step does at least `damage`, and the hero can never take more than `most`.
    TooStrong { step: usize, damage: i64, most: i128 },
    /// The steps do at least `damage`, and HP and all healing come to at most `supply`.
    Totals { damage: i128, supply: i128 },
}

impl Hopeless {
    /// The first reason that applies, if any does.
    pub(super) fn find(route: &Route, groups: &StepGroups, bounds: &RouteBounds) -> Option<Self> {
        if !route.start.alive() {
            return Some(Self::NoHp);
        }
        if let Some(group) = groups.first_locked() {
            return Some(Self::NeverOpens { step: groups.list[group].first_step() });
        }
        // The other reasons are bounds, which hold only where the shortcuts of a plain route do.
        route.shortcuts.as_ref()?;
        Self::too_few(route, groups)
            .or_else(|| Self::never_hurt(groups, bounds))
            .or_else(|| Self::too_strong(groups, bounds))
            .or_else(|| Self::totals(route, groups, bounds))
    }

    fn too_few(route: &Route, groups: &StepGroups) -> Option<Self> {
        let mut supplies = vec![ItemSupply::default(); route.scenario.items().len()];
        for group in &groups.list {
            let links = route.scenario.links(group.first_step());
            let copies = i128::from(group.copies);
            for &ItemCount { item, count } in &links.gives {
                supplies[item].found += i128::from(count) * copies;
            }
            if group.required {
                for &ItemCount { item, count } in &links.takes {
                    supplies[item].needed += i128::from(count) * copies;
                    supplies[item].last_taker = group.first_step();
                }
            }
        }
        let item = supplies.iter().position(|supply| supply.needed > supply.found)?;
        let ItemSupply { last_taker, needed, found } = supplies[item];
        Some(Self::TooFew { step: last_taker, item, needed, found })
    }

    fn never_hurt(groups: &StepGroups, bounds: &RouteBounds) -> Option<Self> {
        let (group, _) = bounds.of_required(groups).find(|(_, best_case)| best_case.cannot_be_hurt)?;
        Some(Self::NeverHurt { step: group.first_step() })
    }

    fn too_strong(groups: &StepGroups, bounds: &RouteBounds) -> Option<Self> {
        let most = bounds.survivable_damage;
        let (group, best_case) =
            bounds.of_required(groups).find(|(_, best_case)| i128::from(best_case.least_damage) > most)?;
        Some(Self::TooStrong { step: group.first_step(), damage: best_case.least_damage, most })
    }

    fn totals(route: &Route, groups: &StepGroups, bounds: &RouteBounds) -> Option<Self> {
        let mut damage = 0;
        for (group, best_case) in bounds.of_required(groups) {
            damage += i128::from(best_case.least_damage) * i128::from(group.copies);
        }
        // The net gain has that damage taken off already.
        let supply = bounds.worth_in_hp(&route.start) + bounds.net_gain_of_all(groups) + damage;
        (damage >= supply).then_some(Self::Totals { damage, supply })
    }
}

/// How many of one item the required steps take, and how many all steps give.
#[derive(Clone, Copy, Default)]
struct ItemSupply {
    needed: i128,
    found: i128,
    last_taker: usize,
}
