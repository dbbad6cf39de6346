//! A hero or a monster at one moment, with the changes to it that are yet to be taken back.

use thin_vec::ThinVec;

use super::exact::EvaluatedId;
use crate::math::{Exactly, Rational};
use crate::model::{Side, TimeUnit};
use crate::rules::program::{CounterValues, StatBlockId};
use crate::rules::regen::RegenClock;
use crate::rules::stat_gains::StatGains;
use crate::rules::vitals::Vitals;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fighter {
    pub side: Side,
    pub stat_block: StatBlockId,
    /// Its number on its side, from 1. It is 0 where nothing can read that, so that like monsters are equal.
    pub place: u16,
    /// Whether its HP is above 0.
    pub stands: bool,
    /// Whether its HP has come to 0, and its `on_death` has yet to end.
    pub is_dying: bool,
    /// Kept for the listed heroes, if they have allies.
    pub has_ever_fallen: bool,
    /// Whether the `target` of the present step has it.
    pub is_singled_out: bool,
    pub hp: Hp,
    /// `None` if the HP that it started with is a roll that does not matter, or is yet to be rolled.
    pub max_hp: Option<i64>,
    /// The ticks until its next turn.
    pub next: Rational,
    pub initiative: Exactly,
    pub counters: CounterValues,
    pub shield: i64,
    pub potions: u64,
    pub clock: RegenClock,
    pub gains: StatGains,
    /// The oldest first.
    pub timers: ThinVec<Timer>,
}

/// Only the exact driver has games whose HPs are not all known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hp {
    Known(i64),
    /// It is rolled only when it is needed, so that monsters who wait their turn multiply no states.
    Unrolled(EvaluatedId),
    /// The solver keeps it, for many runs at once. That is so for one fighter of each side.
    Tracked,
}

/// An addition that is to be taken back, or a move that is yet to be open again.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Timer {
    pub of: Timed,
    /// What is left of the addition.
    pub amount: i64,
    /// The ticks that it lasts, or the turns that are yet to start.
    pub left: Rational,
    pub unit: TimeUnit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timed {
    Shield,
    /// By its index on the fighter's side.
    Counter(usize),
    /// The move with this index.
    Cooldown(usize),
}

impl Fighter {
    #[inline]
    pub fn new(side: Side, stat_block: StatBlockId, counters: CounterValues) -> Self {
        Self {
            side,
            stat_block,
            place: 0,
            stands: true,
            is_dying: false,
            has_ever_fallen: false,
            is_singled_out: false,
            hp: Hp::Known(0),
            max_hp: None,
            next: Rational::ZERO,
            initiative: Exactly::ZERO,
            counters,
            shield: 0,
            potions: 0,
            clock: RegenClock::IDLE,
            gains: StatGains::default(),
            timers: ThinVec::new(),
        }
    }

    #[inline]
    pub fn has_fallen(&self) -> bool {
        !self.stands && !self.is_dying
    }

    /// 0 if the game does not hold it.
    #[inline(always)]
    pub fn known_hp(&self) -> i64 {
        if let Hp::Known(hp) = self.hp { hp } else { 0 }
    }

    #[inline]
    pub fn vitals(&self) -> Vitals {
        Vitals { hp: self.known_hp(), shield: self.shield, potions: self.potions, clock: self.clock }
    }

    /// All but HP.
    pub fn set_vitals(&mut self, vitals: &Vitals) {
        self.shield = vitals.shield;
        self.potions = vitals.potions;
        self.clock = vitals.clock;
    }

    /// Its shield or a counter.
    #[inline(always)]
    pub fn stock(&mut self, of: Timed) -> &mut i64 {
        if let Timed::Counter(index) = of { &mut self.counters[index] } else { &mut self.shield }
    }

    #[inline(always)]
    pub fn lower_shield(&mut self, amount: i64) {
        self.shield -= amount;
        self.use_up_additions(Timed::Shield, amount);
    }

    /// Whatever lowers a value by some `amount` uses up its timed additions, the oldest first.
    #[inline(always)]
    pub fn use_up_additions(&mut self, of: Timed, amount: i64) {
        if !self.timers.is_empty() && amount > 0 {
            self.use_up(of, amount);
        }
    }

    #[inline(never)]
    fn use_up(&mut self, of: Timed, mut amount: i64) {
        self.timers.retain_mut(|timer| {
            let used = if timer.of == of { timer.amount.min(amount) } else { 0 };
            amount -= used;
            timer.amount -= used;
            timer.of != of || timer.amount > 0
        });
    }

    #[inline(always)]
    pub fn is_on_cooldown(&self, move_index: usize) -> bool {
        self.timers.iter().any(|timer| timer.of == Timed::Cooldown(move_index))
    }

    /// Its memory beside that of the struct, in bytes.
    pub fn bytes_elsewhere(&self) -> usize {
        size_of_val(&self.timers[..]) + if self.counters.spilled() { size_of_val(&self.counters[..]) } else { 0 }
    }
}
