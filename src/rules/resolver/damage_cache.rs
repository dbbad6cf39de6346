//! A cache of the damage of rolled blows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::math::{Distribution, Rational};
use crate::rules::blow::Blow;
use crate::rules::roll::Roll;

/// The cache is emptied once its distributions have more values than this, which is about 4 MB.
const MAX_VALUES: usize = 1 << 18;
/// The memory of an entry beside its distributions, counted in values.
const ENTRY_OVERHEAD: usize = 32;

/// The last damage worked out from each rolled amount.
///
/// Equal blows of different steps then share one distribution, and with it whatever a solver has
/// prepared for that distribution.
#[derive(Default)]
pub struct DamageCache<'s> {
    /// By the address of the plain damage, which the entry keeps alive.
    entries: FxHashMap<*const Distribution, CachedDamage<'s>>,
    values: usize,
}

struct CachedDamage<'s> {
    blow: Blow<'s>,
    kept: Rational,
    damage: Roll,
}

impl CachedDamage<'_> {
    /// Whether it holds for a blow with the same plain damage.
    fn holds_for(&self, blow: &Blow, kept: &Rational) -> bool {
        self.blow.lands == blow.lands
            && self.blow.crit == blow.crit
            && self.blow.crit_damage == blow.crit_damage
            && self.kept == *kept
    }
}

impl<'s> DamageCache<'s> {
    /// [`Blow::damage`].
    #[inline(always)]
    pub fn damage(&mut self, blow: Blow<'s>, kept: &Rational) -> Result<Roll> {
        if blow.plain.is_fixed() { blow.damage(kept) } else { self.rolled_damage(blow, kept) }
    }

    fn rolled_damage(&mut self, blow: Blow<'s>, kept: &Rational) -> Result<Roll> {
        let address = Arc::as_ptr(&blow.plain.dist());
        if let Some(entry) = self.entries.get(&address)
            && entry.holds_for(&blow, kept)
        {
            return Ok(entry.damage.clone());
        }
        let damage = blow.damage(kept)?;
        if self.values > MAX_VALUES {
            *self = Self::default();
        }
        self.values += damage.dist().len() + blow.plain.dist().len() + ENTRY_OVERHEAD;
        self.entries.insert(address, CachedDamage { blow, kept: kept.clone(), damage: damage.clone() });
        Ok(damage)
    }
}
