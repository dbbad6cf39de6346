//! What steps add to the hero's stats for good.

use super::limit::check_limit;
use crate::diagnostic::Result;
use crate::model::{Key, Owner};

/// The `gain_attack`, `gain_defense` and `gain_max_hp` of one step, or the total of several.
///
/// Gains never roll, so the total follows from which steps are done, in whatever order. Those of attack and
/// defense may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StatGains {
    pub attack: i64,
    pub defense: i64,
    pub max_hp: i64,
}

impl StatGains {
    /// What they add to a key of `owner`.
    #[inline(always)]
    pub fn added_to(self, owner: Owner, key: Key) -> i64 {
        match (owner, key) {
            (Owner::Hero(_), Key::Attack) => self.attack,
            (Owner::Hero(_), Key::Defense) => self.defense,
            _ => 0,
        }
    }

    /// The sum, or an error if a stat passes the limit.
    pub fn plus(self, gains: Self) -> Result<Self> {
        let sum = Self {
            attack: self.attack + gains.attack,
            defense: self.defense + gains.defense,
            max_hp: self.max_hp + gains.max_hp,
        };
        check_limit(sum.attack.abs().max(sum.defense.abs()).max(sum.max_hp), "what the hero has gained")?;
        Ok(sum)
    }
}
