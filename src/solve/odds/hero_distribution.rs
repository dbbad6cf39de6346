//! All the states that a living hero may be in, each with its weight.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::context::{Ending, Mode, OddsContext};
use super::products::HpFactor;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::{Mass, Workspace};
use crate::rules::{Luck, RegenClock, SingleHero, Vitals};

/// The memory of a group beside its vector, counted in states.
pub const GROUP_OVERHEAD: usize = 32;
/// The work of moving a group to another state, beside that on its vector.
pub const WORK_PER_GROUP: u64 = 20 * WorkMeter::SCALAR;
/// The work of setting up a single hero.
const WORK_PER_HERO: u64 = 10 * WorkMeter::SCALAR;
/// A single hero takes about as long as one turn on this many states of a vector.
const STATES_PER_HERO_ALONE: u128 = 100;

/// All of [`Vitals`] but HP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NonHpState {
    pub potions: u64,
    pub clock: RegenClock,
    pub shield: i64,
}

impl NonHpState {
    pub fn of(vitals: &Vitals) -> Self {
        Self { potions: vitals.potions, clock: vitals.clock, shield: vitals.shield }
    }

    pub fn with_hp(self, hp: i64) -> Vitals {
        Vitals { hp, shield: self.shield, potions: self.potions, clock: self.clock }
    }

    pub fn with_shield(self, shield: i64) -> Self {
        Self { shield, ..self }
    }
}

/// The living heroes of a pass. The dead are only counted, in the [`OddsContext`].
///
/// HP takes many values and the rest few, so the heroes are held in *groups*: one vector over HP for
/// each [`NonHpState`]. A hero with 10 HP and one potion, which heals 5 and is drunk at 7 HP, is in
/// two groups after a blow of `1d4`:
///
/// ```text
/// 1 potion    8 HP: 1/4    9 HP: 1/4
/// 0 potions  11 HP: 1/4   12 HP: 1/4
/// ```
///
/// A shield that depends on the rolls would need a group for each of its values. Those heroes are held as
/// [products](super::products) instead.
#[derive(Clone, Debug, Default)]
pub struct HeroDistribution {
    /// Sorted, so that weights are added in the same order on every run.
    pub groups: BTreeMap<NonHpState, Mass>,
    /// The vector over the shield of each product.
    pub products: BTreeMap<HpFactor, Mass>,
}

impl HeroDistribution {
    /// One hero with the weight 1, or nobody if that hero is dead.
    pub fn certain(vitals: Vitals) -> Self {
        let mut heroes = Self::default();
        if vitals.alive() {
            heroes.groups.insert(NonHpState::of(&vitals), Mass::point(vitals.hp, 1.0));
        }
        heroes
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.products.is_empty()
    }

    pub fn total_weight(&self, workspace: &Workspace) -> f64 {
        let of_groups = self.groups.values().map(|hp| hp.total(workspace));
        let of_products =
            self.products.iter().map(|(factor, shields)| factor.hp.total(workspace) * shields.total(workspace));
        of_groups.chain(of_products).sum()
    }

    /// The memory held, counted in states.
    pub fn states(&self) -> usize {
        let of_groups = self.groups.values().map(Mass::states);
        let of_products = self.products.iter().map(|(factor, shields)| factor.hp.states() + shields.states());
        of_groups.chain(of_products).map(|states| states + GROUP_OVERHEAD).sum()
    }

    /// Of each group and each product, the hero with the most HP and shield.
    pub fn healthiest(&self) -> impl Iterator<Item = Vitals> {
        let of_groups = self.groups.iter().map(|(state, hp)| state.with_hp(highest(hp)));
        let of_products = self.products.iter();
        of_groups.chain(
            of_products
                .map(|(factor, shields)| factor.state.with_shield(highest(shields)).with_hp(highest(&factor.hp))),
        )
    }

    /// Adds a vector to the group of `state`.
    pub fn insert(&mut self, state: NonHpState, hp: Mass, workspace: &mut Workspace) -> Result<()> {
        if hp.is_empty() {
            return Ok(());
        }
        match self.groups.entry(state) {
            Entry::Vacant(entry) => {
                entry.insert(hp);
                Ok(())
            }
            Entry::Occupied(entry) => entry.into_mut().merge(hp, workspace),
        }
    }

    /// Adds `scale × hp` to the group of `state`.
    pub fn insert_scaled(&mut self, state: NonHpState, hp: &Mass, scale: f64, workspace: &mut Workspace) -> Result<()> {
        self.groups.entry(state).or_default().add_scaled(hp, scale, workspace)
    }

    /// Adds `other`.
    pub fn merge(&mut self, other: Self, workspace: &mut Workspace) -> Result<()> {
        if self.is_empty() {
            *self = other;
            return Ok(());
        }
        for (state, hp) in other.groups {
            self.insert(state, hp, workspace)?;
        }
        for (factor, shields) in other.products {
            self.insert_product(factor, shields, workspace)?;
        }
        Ok(())
    }

    /// Adds `scale × other`.
    pub fn add_scaled(&mut self, other: &Self, scale: f64, workspace: &mut Workspace) -> Result<()> {
        if scale > 0.0 {
            for (&state, hp) in &other.groups {
                self.insert_scaled(state, hp, scale, workspace)?;
            }
            self.add_scaled_products(other, scale, workspace)?;
        }
        Ok(())
    }

    /// Changes each group and each HP factor, and joins those that end the same. `change` must leave the shield
    /// alone, and kill nobody who has one.
    pub fn change_groups(
        &mut self,
        context: &mut OddsContext,
        mut change: impl FnMut(&mut NonHpState, &mut Mass, &mut OddsContext) -> Result<()>,
    ) -> Result<()> {
        for (mut state, mut hp) in std::mem::take(&mut self.groups) {
            context.workspace.meter.charge(WORK_PER_GROUP)?;
            change(&mut state, &mut hp, context)?;
            self.insert(state, hp, &mut context.workspace)?;
        }
        self.change_hp_factors(context, change)
    }

    /// The same for the HP factors alone.
    #[inline]
    pub fn change_hp_factors(
        &mut self,
        context: &mut OddsContext,
        mut change: impl FnMut(&mut NonHpState, &mut Mass, &mut OddsContext) -> Result<()>,
    ) -> Result<()> {
        if self.products.is_empty() {
            return Ok(());
        }
        for (mut factor, shields) in std::mem::take(&mut self.products) {
            context.workspace.meter.charge(WORK_PER_GROUP)?;
            change(&mut factor.state, &mut factor.hp, context)?;
            self.insert_product(factor, shields, &mut context.workspace)?;
        }
        Ok(())
    }

    /// The same for a change that leaves HP alone.
    pub fn change_states(&mut self, context: &mut OddsContext, change: impl Fn(&mut NonHpState)) -> Result<()> {
        self.change_groups(context, |state, _, _| {
            change(state);
            Ok(())
        })
    }

    /// Whether the products are small enough for [`play_each_alone`](Self::play_each_alone) to beat so many `turns`
    /// on the vectors.
    pub fn products_suit_playing_alone(&self, turns: u128) -> bool {
        self.states_in_products() * STATES_PER_HERO_ALONE <= turns.saturating_mul(self.states() as u128)
    }

    /// Plays something without chance on each state as a single hero, whose fast paths can beat the vectors.
    pub fn play_each_alone(
        &mut self,
        context: &mut OddsContext,
        play: impl Fn(&mut SingleHero, &mut WorkMeter) -> Result<()>,
    ) -> Result<()> {
        self.multiply_out(context)?;
        let mut survivors: BTreeMap<NonHpState, Vec<(i64, f64)>> = BTreeMap::new();
        for (state, vector) in std::mem::take(&mut self.groups) {
            for (hp, weight) in vector.points() {
                // Nothing is rolled, so either luck will do.
                let mut hero = SingleHero::new(state.with_hp(hp), Luck::Worst);
                context.workspace.meter.charge(WORK_PER_HERO)?;
                play(&mut hero, &mut context.workspace.meter)?;
                if hero.vitals.alive() {
                    survivors.entry(NonHpState::of(&hero.vitals)).or_default().push((hero.vitals.hp, weight));
                } else {
                    context.count_dead(weight);
                }
            }
        }
        for (state, mut points) in survivors {
            points.sort_by_key(|&(hp, _)| hp);
            self.groups.insert(state, Mass::from_points(points));
        }
        self.prune(context)
    }

    /// Drops what cannot matter to the pass, and refuses to hold more states than the limit.
    pub fn prune(&mut self, context: &mut OddsContext) -> Result<()> {
        self.groups.retain(|state, hp| {
            prune_vector(state, hp, context);
            !hp.is_empty()
        });
        if !self.products.is_empty() {
            self.prune_products(context)?;
        }
        context.workspace.meter.admit((self.states() + context.states_elsewhere) as u128)
    }

    /// Outside a search the HP factors are left as they are, so that those which are equal stay so.
    fn prune_products(&mut self, context: &mut OddsContext) -> Result<()> {
        if context.is_search() {
            self.change_hp_factors(context, |state, hp, context| {
                prune_vector(state, hp, context);
                Ok(())
            })?;
        }
        self.products.retain(|_, shields| {
            context.trim(shields);
            !shields.is_empty()
        });
        self.regroup_products(&mut context.workspace)
    }

    /// In a search, keeps only the heroes who may get further than those in `seen`, and adds them to it.
    pub fn retain_unseen(&mut self, seen: &mut Self, context: &mut OddsContext) -> Result<()> {
        self.multiply_out(context)?;
        for (state, vector) in &mut self.groups {
            let Some(seen_hp) = seen.groups.get(state) else { continue };
            let decisive = decisive_hp(state, seen_hp, context);
            let is_new = |hp: i64| match decisive {
                Some(DecisiveHp::Lowest(lowest)) => hp < lowest,
                Some(DecisiveHp::Highest(highest)) => hp > highest,
                None => seen_hp.get(hp) == 0.0,
            };
            vector.reweigh(|hp, weight| if is_new(hp) { weight } else { 0.0 });
        }
        self.prune(context)?;
        seen.add_scaled(self, 1.0, &mut context.workspace)?;
        seen.prune(context)
    }
}

#[inline]
fn prune_vector(state: &NonHpState, hp: &mut Mass, context: &mut OddsContext) {
    context.trim(hp);
    if let Some(DecisiveHp::Lowest(only) | DecisiveHp::Highest(only)) = decisive_hp(state, hp, context) {
        *hp = Mass::point(only, 1.0);
    }
}

/// The one HP of a group that a search needs to follow.
#[derive(Clone, Copy)]
enum DecisiveHp {
    Lowest(i64),
    Highest(i64),
}

/// For a hero who has no potion and will find none, more HP never ends worse. So a search for a death
/// needs only the lowest HP of such a group, and a search for a way through only the highest.
fn decisive_hp(state: &NonHpState, hp: &Mass, context: &OddsContext) -> Option<DecisiveHp> {
    let Mode::Search(ending) = context.mode() else { return None };
    if state.potions > 0 || context.search.potions_ahead {
        return None;
    }
    let (lowest, highest) = hp.bounds()?;
    Some(match ending {
        Ending::Death => DecisiveHp::Lowest(lowest),
        Ending::Finish => DecisiveHp::Highest(highest),
    })
}

/// The highest value in a vector, or 0 if it is empty.
pub fn highest(vector: &Mass) -> i64 {
    vector.bounds().map_or(0, |(_, highest)| highest)
}
