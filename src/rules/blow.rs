//! What a blow does before it meets the shield: misses, critical blows and reductions.

use super::roll::{Luck, Roll};
use crate::diagnostic::Result;
use crate::math::{Chance, Rational};

/// A critical blow does double damage.
pub static DEFAULT_CRIT_DAMAGE: Rational = Rational::int(2);

/// The default attack formula, `atk - def`, for fixed numbers.
#[inline]
pub fn default_damage(attack: i64, defense: i64) -> i64 {
    (attack - defense).max(0)
}

/// One attacker's blow against one defender, with the formulas evaluated.
///
/// Its parts stay apart here so that they can be explained. The solvers use only [`Blow::damage`],
/// which folds them into one roll: a blow of 10 that lands half the time and is critical one time in
/// five does 0, 10 or 20 with the chances 50%, 40% and 10%.
#[derive(Clone, Debug)]
pub struct Blow<'s> {
    pub lands: Chance,
    /// The damage of a blow that lands and is not critical.
    pub plain: Roll,
    /// The chance that a blow which lands is critical.
    pub crit: Chance,
    /// What a critical blow is multiplied by.
    pub crit_damage: &'s Rational,
}

impl Blow<'_> {
    /// The damage of a blow that lands. `kept` is the share of it that gets through the reductions.
    pub fn landed(&self, kept: &Rational) -> Result<Roll> {
        if !self.crit.possible() {
            return self.plain.times(kept);
        }
        let critical = self.plain.times(self.crit_damage)?;
        Roll::either(self.crit, &critical, &self.plain)?.times(kept)
    }

    /// The same, with 0 for a miss.
    #[inline(always)]
    pub fn damage(&self, kept: &Rational) -> Result<Roll> {
        // Fast path: most blows always land, and nothing multiplies them.
        if self.plain.is_fixed() && self.lands.certain() && !self.crit.possible() && *kept == Rational::ONE {
            return Ok(Roll::fixed(self.plain.low));
        }
        Roll::either(self.lands, &self.landed(kept)?, &Roll::ZERO)
    }
}

/// Blows that strike the hero one after another, with no time between them.
#[derive(Clone, Copy, Debug)]
pub struct Blows<'a> {
    /// The damage of one blow, with 0 for a miss. It is rolled anew for each.
    pub damage: &'a Roll,
    pub attacks: u128,
    /// The blows in one attack. It is rolled anew for each.
    pub hits: &'a Roll,
    /// Whether a blow that takes HP restarts a regeneration that resets on a hit.
    pub interrupts: bool,
}

impl Blows<'_> {
    /// How many blows there are under `luck`.
    #[inline(always)]
    pub fn count(&self, luck: Luck) -> u128 {
        let hits = self.hits.harming(luck);
        if hits == 1 { self.attacks } else { self.attacks.saturating_mul(hits as u128) }
    }
}
