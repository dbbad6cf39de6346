//! Fast paths: what [`TurnOrder`] comes to when every monster takes a known number of blows.
//!
//! The hero's turns then need not be played, since it is known in which *round* (a turn of the
//! hero's, counted from 1) each monster falls. [`MonsterTurns`] skips them, and
//! [`Fight::monster_attacks`] only counts, so that a fight of 1e12 rounds costs the same as a short one.
//!
//! Nothing here is a rule of its own. The tests in `rules/tests.rs` hold both to the turn order.

use super::intervals::TurnIntervals;
use super::sides::Fight;
use super::turn_order::TurnOrder;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::rules::regen::QuietTime;
use crate::rules::roll::Luck;

impl Fight {
    /// The round in which the `nth` monster falls, counted from 1, if the hero never misses.
    #[inline(always)]
    pub fn round_of_fall(&self, nth: u64, blows_per_monster: u64, luck: Luck) -> u128 {
        let blows = u128::from(nth) * u128::from(blows_per_monster);
        let hits = self.hero_hits(luck);
        if hits == 1 { blows } else { blows.div_ceil(hits.into()) }
    }

    /// The rounds of the whole fight, if the hero never misses.
    pub fn rounds(&self, luck: Luck) -> u128 {
        self.round_of_fall(self.pack_size(luck), self.blows_per_monster(luck), luck)
    }

    /// The time of the last turn, if the hero never misses, or an error if that is too late to count.
    pub fn duration(&self, intervals: TurnIntervals, luck: Luck) -> Result<i128> {
        intervals.of_hero_times(self.rounds(luck))
    }

    /// The blows that the monsters strike in all, if the hero lasts and never misses.
    #[inline(always)]
    pub fn monster_blows(&self, luck: Luck, meter: &mut WorkMeter) -> Result<u128> {
        Ok(self.blows_of_attacks(self.monster_attacks(luck, meter)?).count(luck))
    }

    /// The attacks that the monsters make in all, if the hero lasts and never misses. It takes
    /// constant time for one monster, and for a pack at most time linear in the period of its pattern.
    #[inline(always)]
    pub fn monster_attacks(&self, luck: Luck, meter: &mut WorkMeter) -> Result<u128> {
        let intervals = self.intervals()?;
        let blows_per_monster = self.blows_per_monster(luck);
        let pack_size = self.pack_size(luck);
        let mut attacks = if pack_size == 1 {
            monster_turns_before(self.round_of_fall(1, blows_per_monster, luck), intervals)?
        } else {
            self.attacks_of_pack(intervals, luck, meter)?
        };
        if self.opens(luck) {
            attacks = attacks.saturating_add(pack_size.into());
        }
        Ok(attacks)
    }

    /// The sum, over the monsters, of the turns that each has before it falls.
    ///
    /// Monster `n + period` always has the same number of turns more than monster `n`. So each
    /// monster of the first period starts an arithmetic series.
    fn attacks_of_pack(&self, intervals: TurnIntervals, luck: Luck, meter: &mut WorkMeter) -> Result<u128> {
        let pack_size = self.pack_size(luck);
        let blows_per_monster = self.blows_per_monster(luck);
        let period = (intervals.monsters as u128).saturating_mul(self.hero_hits(luck).into());
        let period = u64::try_from(period).unwrap_or(u64::MAX).min(pack_size);
        let more_each_period = u128::from(blows_per_monster).saturating_mul(intervals.hero as u128);
        meter.blows(period)?;
        let mut attacks: u128 = 0;
        for nth in 1..=period {
            let first_term = monster_turns_before(self.round_of_fall(nth, blows_per_monster, luck), intervals)?;
            let later_terms = u128::from((pack_size - nth) / period);
            attacks = attacks.saturating_add(first_term.saturating_mul(later_terms + 1));
            attacks = attacks.saturating_add(more_each_period.saturating_mul(later_terms * (later_terms + 1) / 2));
        }
        Ok(attacks)
    }
}

/// The monsters' turns before the hero's turn number `round`, an opening attack aside.
#[inline(always)]
fn monster_turns_before(round: u128, intervals: TurnIntervals) -> Result<u128> {
    // A turn on the very tick of the hero's comes after it.
    let last_tick = intervals.of_hero_times(round)? as u128 - 1;
    Ok(if intervals.monsters == 1 { last_tick } else { last_tick / intervals.monsters as u128 })
}

/// A turn of the monsters.
#[derive(Clone, Copy, Debug)]
pub struct MonsterTurn {
    /// What passes between their turn before, or the start, and this one.
    pub wait: QuietTime,
    /// How many of them take it.
    pub standing: u64,
}

/// The monsters' turns in a fight in which the hero never misses, with the hero's turns skipped.
pub struct MonsterTurns<'a> {
    fight: &'a Fight,
    luck: Luck,
    intervals: TurnIntervals,
    blows_per_monster: u64,
    standing: u64,
    // Times, in ticks from the start of the fight.
    last_turn: i128,
    next_turn: i128,
    /// `standing` holds until just before this.
    next_fall: i128,
    end: i128,
}

impl<'a> MonsterTurns<'a> {
    #[inline]
    pub fn new(fight: &'a Fight, intervals: TurnIntervals, luck: Luck) -> Result<Self> {
        Ok(Self {
            fight,
            luck,
            intervals,
            blows_per_monster: fight.blows_per_monster(luck),
            standing: fight.pack_size(luck),
            last_turn: 0,
            next_turn: if fight.opens(luck) { 0 } else { intervals.monsters },
            next_fall: 0,
            end: fight.duration(intervals, luck)?,
        })
    }

    /// What passes between the last turn that was yielded, or the start, and the hero's winning turn.
    #[inline]
    pub fn wait_for_end(&self) -> QuietTime {
        TurnOrder::before_turn(self.end - self.last_turn)
    }

    /// Works out who stands at the next turn, and until when.
    #[inline]
    fn count_standing(&mut self) {
        let rounds = (self.next_turn / self.intervals.hero) as u128;
        let hero_blows = rounds * u128::from(self.fight.hero_hits(self.luck));
        let fallen = (hero_blows / u128::from(self.blows_per_monster)) as u64;
        self.standing = self.fight.pack_size(self.luck) - fallen;
        // This is at most `end`, so it cannot overflow.
        self.next_fall =
            self.fight.round_of_fall(fallen + 1, self.blows_per_monster, self.luck) as i128 * self.intervals.hero;
    }
}

impl Iterator for MonsterTurns<'_> {
    type Item = MonsterTurn;

    #[inline]
    fn next(&mut self) -> Option<MonsterTurn> {
        if self.next_turn >= self.end {
            return None;
        }
        if self.next_turn >= self.next_fall {
            self.count_standing();
        }
        let wait = TurnOrder::before_turn(self.next_turn - self.last_turn);
        self.last_turn = self.next_turn;
        self.next_turn += self.intervals.monsters;
        Some(MonsterTurn { wait, standing: self.standing })
    }
}
