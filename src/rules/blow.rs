//! What one blow does before it meets the shield.

use super::Roll;
use crate::error::Result;
use crate::math::{Chance, Num};

/// The default attack formula, `atk - def`, for fixed numbers.
#[inline]
pub fn default_damage(attack: i64, defense: i64) -> i64 {
    (attack - defense).max(0)
}

/// One attacker's blow against one defender, with the formulas resolved.
#[derive(Clone, Debug)]
pub struct Blow<'s> {
    pub lands: Chance,
    /// The damage of a blow that lands and is not critical.
    pub plain: Roll,
    pub crit: Chance,
    pub crit_damage: &'s Num,
}

impl Blow<'_> {
    /// The damage of a blow that lands, of which `kept` gets through the reductions.
    pub fn landed(&self, kept: &Num) -> Result<Roll> {
        if !self.crit.possible() {
            return self.plain.scaled(kept, 0);
        }
        self.plain.scaled(self.crit_damage, 0)?.mixed(self.crit.yes, &self.plain, self.crit.no)?.scaled(kept, 0)
    }

    /// The damage, with 0 for a miss.
    pub fn damage(&self, kept: &Num) -> Result<Roll> {
        self.landed(kept)?.mixed(self.lands.yes, &Roll::ZERO, self.lands.no)
    }
}
