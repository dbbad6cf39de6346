//! The two sides of a fight, and what follows from their numbers alone.

use super::intervals::TurnIntervals;
use super::turn_order::TurnOrder;
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{Chance, Rational};
use crate::rules::blow::Blows;
use crate::rules::regen::{MILLIS_PER_SECOND, RegenClock, ResolvedRegen};
use crate::rules::roll::{Luck, Roll};

/// Stands in for a time too long to count. It outlasts any regeneration, and leaves room for sums.
const FOREVER: i128 = i128::MAX / 2;

/// How one side of a fight attacks.
#[derive(Clone, Debug, PartialEq)]
pub struct Attack {
    /// The damage of one blow, with 0 for a miss.
    pub blow: Roll,
    /// The blows in one turn. It is rolled anew for each turn of each fighter.
    pub hits: Roll,
    /// The seconds between two turns, above 0.
    pub interval: Rational,
}

/// The hero against a pack of monsters of one kind.
///
/// The hero strikes one monster until it falls, and damage beyond its HP is lost. All the monsters
/// that stand attack together. The hero can always win: some blow of the hero's does damage.
#[derive(Clone, Debug, PartialEq)]
pub struct Fight {
    /// The HP of one monster, at least 1. It is rolled anew for each.
    pub hp: Roll,
    /// The number of monsters. It is rolled once, when the fight starts, and can be above 0.
    pub count: Roll,
    /// The chance that the monsters get an opening attack.
    pub first: Chance,
    /// Whether the monsters' blows restart a regeneration that resets on a hit.
    pub interrupts: bool,
    pub hero: Attack,
    pub monster: Attack,
}

impl Fight {
    /// One monster, fixed blows, and every other key at its default.
    #[inline(always)]
    pub fn duel(hp: i64, hero_blow: i64, monster_blow: i64) -> Self {
        let attack = |blow| Attack { blow: Roll::fixed(blow), hits: Roll::ONE, interval: Rational::ONE };
        Self {
            hp: Roll::fixed(hp.max(1)),
            count: Roll::ONE,
            first: Chance::NEVER,
            interrupts: true,
            hero: attack(hero_blow),
            monster: attack(monster_blow),
        }
    }

    /// Whether what the fight does to the hero depends on no roll.
    pub fn is_fixed(&self) -> bool {
        let Attack { blow, hits, interval: _ } = &self.monster;
        self.has_fixed_length() && blow.is_fixed() && hits.is_fixed() && self.has_fixed_opening()
    }

    /// Whether the same monsters fall in the same rounds, whatever is rolled.
    pub fn has_fixed_length(&self) -> bool {
        self.count.is_fixed() && self.hero.hits.is_fixed() && self.has_fixed_blows_per_monster()
    }

    /// Whether every monster takes the same number of blows, whatever is rolled.
    pub fn has_fixed_blows_per_monster(&self) -> bool {
        !self.can_miss() && self.blows_per_monster(Luck::Worst) == self.blows_per_monster(Luck::Best)
    }

    /// Whether the monsters get an opening attack either always or never.
    pub fn has_fixed_opening(&self) -> bool {
        self.first.certain() || !self.first.possible()
    }

    /// Whether the monsters get an opening attack under `luck`.
    #[inline]
    pub fn opens(&self, luck: Luck) -> bool {
        match luck {
            Luck::Best => self.first.certain(),
            Luck::Worst => self.first.possible(),
        }
    }

    /// Whether a turn of the hero's can do no damage, so that the fight can last any time.
    pub fn can_miss(&self) -> bool {
        self.hero.blow.low == 0 || self.hero.hits.low == 0
    }

    /// The number of monsters under `luck`.
    #[inline(always)]
    pub fn pack_size(&self, luck: Luck) -> u64 {
        self.count.harming(luck) as u64
    }

    /// The blows under `luck` in each turn of the hero's that has any.
    #[inline(always)]
    pub fn hero_hits(&self, luck: Luck) -> u64 {
        match luck {
            Luck::Best => self.hero.hits.high as u64,
            Luck::Worst => self.hero.hits.least_above_zero() as u64,
        }
    }

    /// The damage under `luck` of a blow of the hero's that does not miss.
    #[inline(always)]
    pub fn hero_damage(&self, luck: Luck) -> i64 {
        match luck {
            Luck::Best => self.hero.blow.high,
            Luck::Worst => self.hero.blow.least_above_zero(),
        }
    }

    /// The blows that fell one monster, not counting misses.
    #[inline(always)]
    pub fn blows_per_monster(&self, luck: Luck) -> u64 {
        (self.hp.harming(luck) as u64 - 1) / self.hero_damage(luck) as u64 + 1
    }

    /// What the monsters strike in one turn, when `standing` of them are left.
    #[inline]
    pub fn blows_of_turn(&self, standing: u64) -> Blows<'_> {
        self.blows_of_attacks(standing.into())
    }

    /// The blows of so many `attacks`, each by one monster.
    #[inline(always)]
    pub fn blows_of_attacks(&self, attacks: u128) -> Blows<'_> {
        Blows { damage: &self.monster.blow, attacks, hits: &self.monster.hits, interrupts: self.interrupts }
    }

    /// See [`TurnIntervals::in_common_ticks`].
    #[inline(always)]
    pub fn intervals(&self) -> Result<TurnIntervals> {
        TurnIntervals::in_common_ticks(&self.hero.interval, &self.monster.interval)
    }

    /// See [`TurnIntervals::in_clock_ticks`].
    pub fn intervals_on(&self, clocks: impl IntoIterator<Item = RegenClock>) -> Result<(TurnIntervals, i128)> {
        TurnIntervals::in_clock_ticks(&self.hero.interval, &self.monster.interval, clocks)
    }

    /// Whether a hero who keeps missing loses more than regeneration brings back, and so can die with any HP.
    pub fn can_kill_at_any_hp(&self, regen: Option<&ResolvedRegen>) -> bool {
        if !self.can_miss() || self.monster.blow.high == 0 {
            return false;
        }
        regen.is_none_or(|regen| self.monster.can_outpace(regen, self.count.high, self.interrupts))
    }
}

impl Attack {
    /// Whether so many monsters, with their hardest blows, take more than `regen` brings back.
    pub fn can_outpace(&self, regen: &ResolvedRegen, count: i64, interrupts: bool) -> bool {
        let blows_per_turn = &Rational::int(self.hits.high) * &Rational::int(count);
        let damage_per_turn = &Rational::int(self.blow.high) * &blows_per_turn;
        let millis_per_turn = &self.interval * &Rational::int(MILLIS_PER_SECOND);
        if regen.resets_on_hit && interrupts {
            // Pulses fall on whole milliseconds, so those before the next turn are those before its ceiling.
            let gap = millis_per_turn.ceil().parts().map_or(FOREVER, |(millis, _)| millis);
            let healed = RegenClock::started(regen).pass(regen, TurnOrder::before_turn(gap));
            return healed <= limits::AMOUNT && damage_per_turn > Rational::int(healed);
        }
        let bonus_per_pulse = Rational::ratio(regen.bonus.into(), regen.streak.into());
        let healed_per_pulse = &Rational::int(regen.amount) + &bonus_per_pulse;
        // The two rates per millisecond, each multiplied by both periods.
        &damage_per_turn * &Rational::int(regen.every) > &healed_per_pulse * &millis_per_turn
    }
}
