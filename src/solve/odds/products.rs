//! Heroes whose shield depends on the rolls, held as a sum of products.
//!
//! While a shield holds, blows change the shield alone, and heals change HP alone. So among heroes who got their
//! shields at the same moment, the two stay independent, and a table of shield × HP is the product of two vectors:
//!
//! ```text
//! HP  8: 1/2   9: 1/2      ×      shield  1: 1/4   2: 1/4
//! ```
//!
//! That stands for four states of 1/8 each. Each gain of a shield adds one product, for those who had none.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::context::OddsContext;
use super::hero_distribution::{GROUP_OVERHEAD, HeroDistribution, NonHpState};
use crate::control::WorkMeter;
use crate::diagnostic::{Error, Message, Result, advice};
use crate::math::{Mass, Workspace};

/// The work of adding one vector to another, beside that on its weights.
const WORK_PER_COPY: u64 = 5 * WorkMeter::SCALAR;

/// All of a product but its vector over the shield.
#[derive(Clone, Debug)]
pub struct HpFactor {
    /// Its `shield` is 0, and means nothing.
    pub state: NonHpState,
    /// Outside a search its weights add up to 1, but for what was trimmed. The weight of the product is in its
    /// vector over the shield, so that this one stays the same on every branch, and equal factors can be joined.
    pub hp: Mass,
}

impl Ord for HpFactor {
    fn cmp(&self, other: &Self) -> Ordering {
        self.state.cmp(&other.state).then_with(|| self.hp.compare(&other.hp))
    }
}

impl PartialOrd for HpFactor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for HpFactor {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for HpFactor {}

/// An HP factor, and a vector over shields above 0.
pub type Product = (HpFactor, Mass);

/// A group as a product, whose vector over the shield has one value.
pub fn product_of(state: NonHpState, mut hp: Mass, context: &OddsContext) -> Product {
    let weight = context.weight(hp.total(&context.workspace).max(f64::MIN_POSITIVE), true);
    hp.reweigh(|_, share| share / weight);
    (HpFactor { state: state.with_shield(0), hp }, Mass::point(state.shield, weight))
}

impl HeroDistribution {
    /// Adds a product, whose shields must be above 0.
    pub fn insert_product(&mut self, factor: HpFactor, shields: Mass, workspace: &mut Workspace) -> Result<()> {
        if factor.hp.is_empty() || shields.is_empty() {
            return Ok(());
        }
        self.products.entry(factor).or_default().merge(shields, workspace)
    }

    /// Adds `scale ×` the products of `other`.
    pub(super) fn add_scaled_products(&mut self, other: &Self, scale: f64, workspace: &mut Workspace) -> Result<()> {
        for (factor, shields) in &other.products {
            workspace.meter.charge(WORK_PER_COPY + factor.hp.states() as u64 * WorkMeter::SCALAR / 10)?;
            match self.products.get_mut(factor) {
                Some(known) => known.add_scaled(shields, scale, workspace)?,
                None => self.products.entry(factor.clone()).or_default().add_scaled(shields, scale, workspace)?,
            }
        }
        Ok(())
    }

    /// The states that the products stand for.
    pub fn states_in_products(&self) -> u128 {
        self.products.iter().map(|(factor, shields)| factor.hp.states() as u128 * shields.states() as u128).sum()
    }

    /// Puts a group for each value of the shield in the place of the products, for work that cannot take those.
    pub fn multiply_out(&mut self, context: &mut OddsContext) -> Result<()> {
        let mut states = (self.states() + context.states_elsewhere) as u128;
        for family in self.take_families() {
            let [hps, shields] = family.values(&mut context.workspace)?;
            states += shields.points().count() as u128 * (hps.states() + GROUP_OVERHEAD) as u128;
            context.workspace.meter.admit(states).map_err(blame_the_shield)?;
            family.part_by_shield(self, &mut context.workspace)?;
        }
        Ok(())
    }

    /// No table needs more products than it has rows or columns. Many small shields can make more, and then
    /// those are parted anew, by whichever of the shield and HP has fewer values.
    pub(super) fn regroup_products(&mut self, workspace: &mut Workspace) -> Result<()> {
        let count = self.products.len();
        let has_enough_values = |vector: &Mass| vector.points().nth(count - 1).is_some();
        let is_wide =
            |(factor, shields): (&HpFactor, &Mass)| has_enough_values(&factor.hp) && has_enough_values(shields);
        if count < 2 || self.products.iter().all(is_wide) {
            return Ok(());
        }
        for family in self.take_families() {
            let count = family.0.len();
            let [hps, shields] = family.values(workspace)?.map(|values| values.points().take(count).count());
            if hps == count && shields == count {
                self.products.extend(family.0);
            } else if shields <= hps {
                family.part_by_shield(self, workspace)?;
            } else {
                family.part_by_hp(self, workspace)?;
            }
        }
        Ok(())
    }

    fn take_families(&mut self) -> Vec<Family> {
        let mut families: BTreeMap<NonHpState, Family> = BTreeMap::new();
        for (factor, shields) in std::mem::take(&mut self.products) {
            families.entry(factor.state).or_default().0.push((factor, shields));
        }
        families.into_values().collect()
    }
}

/// The products of one [`NonHpState`], which add up to one table of shield × HP.
#[derive(Default)]
struct Family(Vec<Product>);

impl Family {
    /// Two vectors with a weight at each HP, and at each shield, that the table has.
    fn values(&self, workspace: &mut Workspace) -> Result<[Mass; 2]> {
        let hps = Mass::sum(self.0.iter().map(|(factor, _)| &factor.hp), workspace)?;
        let shields = Mass::sum(self.0.iter().map(|(_, shields)| shields), workspace)?;
        Ok([hps, shields])
    }

    /// Adds it to `heroes` as a group for each shield.
    fn part_by_shield(self, heroes: &mut HeroDistribution, workspace: &mut Workspace) -> Result<()> {
        for (factor, shields) in self.0 {
            for (shield, weight) in shields.points() {
                workspace.meter.charge(WORK_PER_COPY)?;
                heroes.insert_scaled(factor.state.with_shield(shield), &factor.hp, weight, workspace)?;
            }
        }
        Ok(())
    }

    /// Adds it to `heroes` as a product for each HP.
    fn part_by_hp(self, heroes: &mut HeroDistribution, workspace: &mut Workspace) -> Result<()> {
        for (factor, shields) in self.0 {
            for (hp, share) in factor.hp.points() {
                workspace.meter.charge(WORK_PER_COPY)?;
                let of_one_hp = HpFactor { state: factor.state, hp: Mass::point(hp, 1.0) };
                heroes.products.entry(of_one_hp).or_default().add_scaled(&shields, share, workspace)?;
            }
        }
        Ok(())
    }
}

fn blame_the_shield(error: Error) -> Error {
    let cause = "what is left of the shield depends on the rolls, and here each value of it is followed with each HP";
    let remedies = "keep the shield below the weakest blow, or model it as a heal or as `reduce`";
    error.context(cause).with_advice(Message::from(remedies) + "; or " + advice::raise_the_limit(""))
}
