//! How the hero regains HP: the cap, regeneration and potions.

use super::regen::ResolvedRegen;
use super::roll::Roll;
use crate::limits;

/// How the hero heals at one value of max HP.
///
/// Regeneration and potions may be written as shares of max HP, so each gain of max HP brings new
/// rules. Nothing else changes them.
#[derive(Clone, Debug, PartialEq)]
pub struct HealingRules {
    /// Max HP, at which all healing stops.
    pub cap: i64,
    pub regen: Option<ResolvedRegen>,
    /// What one potion heals.
    pub potion: Roll,
    /// The HP at or below which potions are drunk.
    pub drink_at: i64,
}

impl HealingRules {
    /// The cap of a hero whose max HP is unlimited. To reach it is to pass the limit on HP, which is an error.
    pub const UNCAPPED: i64 = limits::AMOUNT + 1;

    /// A cap, with no regeneration and no potions.
    pub const fn plain(cap: i64) -> Self {
        Self { cap, regen: None, potion: Roll::ZERO, drink_at: 0 }
    }

    /// The regeneration that starts over after a blow that takes HP, if there is one. `interrupts`
    /// is the key of the step that strikes.
    #[inline]
    pub fn regen_reset_by(&self, interrupts: bool) -> Option<&ResolvedRegen> {
        self.regen.as_ref().filter(|regen| regen.resets_on_hit && interrupts)
    }

    /// The highest HP at which a hero who holds `potions` drinks one after a blow that took HP.
    /// `None` for a hero who drinks at no HP.
    #[inline]
    pub fn drinking_threshold(&self, potions: u64) -> Option<i64> {
        if potions > 0 { Some(self.drink_at) } else { None }
    }
}
