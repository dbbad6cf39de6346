//! The order of steps that only hurt or only heal, in linear time when they are small.

use crate::rules::{HealingRules, Vitals};
pub use crate::solve::shortcuts::are_small;

/// A blow or a heal, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlowOrHeal {
    Blow(usize),
    Heal(usize),
}

/// Takes the blows as listed, and a heal only when the next blow would be fatal, or last. Shows
/// each move to `take`, and says whether the hero survives.
///
/// If [`are_small`], nothing is wasted before the last blow, so no order does better.
pub fn heal_when_needed(
    mut hero: Vitals,
    cap: i64,
    blows: &[i64],
    heals: &[i64],
    mut take: impl FnMut(BlowOrHeal),
) -> bool {
    if !hero.alive() {
        return false;
    }
    let healing = HealingRules::plain(cap);
    let mut next_heal = 0;
    for (index, &blow) in blows.iter().enumerate() {
        while blow > hero.safe_damage(&healing) {
            let Some(&heal) = heals.get(next_heal) else { return false };
            hero.heal(heal, &healing);
            take(BlowOrHeal::Heal(next_heal));
            next_heal += 1;
        }
        hero.take_damage(blow);
        take(BlowOrHeal::Blow(index));
    }
    for index in next_heal..heals.len() {
        take(BlowOrHeal::Heal(index));
    }
    true
}
