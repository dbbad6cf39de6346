//! Regeneration: when it pulses and how much that heals.

use num_integer::Integer;

use crate::limits;
use crate::model::Millis;

/// Milliseconds in a second.
pub const MILLIS_PER_SECOND: i64 = 1000;

/// The hero's regeneration at the present max HP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResolvedRegen {
    /// What each pulse heals.
    pub amount: i64,
    /// What every `streak`-th pulse in a row heals on top of that.
    pub bonus: i64,
    /// 1, with no bonus, if the scenario gives no streak.
    pub streak: u64,
    /// The time between two pulses.
    pub every: Millis,
    /// Extra time before the first pulse.
    pub delay: Millis,
    /// Whether a blow that takes HP restarts the clock and the streak.
    pub resets_on_hit: bool,
}

/// What becomes of a pulse that falls on the very end of a stretch of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LastPulse {
    /// It heals within the stretch.
    Included,
    /// It waits for the blows of its instant, and heals at the start of the next stretch.
    Deferred,
}

/// A stretch of time in which nothing happens but regeneration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuietTime {
    /// Its length, in the ticks of the clock on which it passes.
    pub ticks: i128,
    pub last_pulse: LastPulse,
}

/// Where the hero stands between two pulses.
///
/// The clock holds no absolute time, so heroes with the same future have equal clocks, and a solver
/// can merge them. It counts in *ticks*. A tick is a millisecond unless an attack interval needs a
/// finer one: a fight with an interval of 1/3 s [refines](Self::refine) the clock to 3 ticks a
/// millisecond, and [coarsens](Self::coarsen) it afterwards as far as stays exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegenClock {
    /// 0 while the pulse of this instant is deferred.
    ticks_to_pulse: i128,
    ticks_per_milli: i128,
    /// The pulses of the present streak.
    pulses: u64,
}

impl RegenClock {
    /// The clock of a hero without regeneration.
    pub const IDLE: Self = Self { ticks_to_pulse: 0, ticks_per_milli: 1, pulses: 0 };
    /// The most ticks in a millisecond with which no duration overflows.
    pub const MAX_TICKS_PER_MILLI: i128 = 20_000_000_000_000_000_000;

    /// The clock at the start of a run.
    pub fn started(regen: &ResolvedRegen) -> Self {
        let mut clock = Self::IDLE;
        clock.restart(regen);
        clock
    }

    /// Starts the delay and the streak over.
    pub fn restart(&mut self, regen: &ResolvedRegen) {
        self.ticks_to_pulse = self.ticks_in(regen.delay + regen.every);
        self.pulses = 0;
    }

    pub fn ticks_per_milli(&self) -> i128 {
        self.ticks_per_milli
    }

    pub fn ticks_to_pulse(&self) -> i128 {
        self.ticks_to_pulse
    }

    /// The pulses of the present streak; 0 right after the pulse that completes one.
    pub fn pulses(&self) -> u64 {
        self.pulses
    }

    #[inline]
    pub fn ticks_in(&self, time: Millis) -> i128 {
        i128::from(time) * self.ticks_per_milli
    }

    /// Counts in finer ticks. `ticks_per_milli` must be a multiple of the present number.
    pub fn refine(&mut self, ticks_per_milli: i128) {
        self.ticks_to_pulse *= ticks_per_milli / self.ticks_per_milli;
        self.ticks_per_milli = ticks_per_milli;
    }

    /// Counts in the coarsest ticks that are still exact.
    pub fn coarsen(&mut self) {
        if self.ticks_per_milli > 1 {
            let common = self.ticks_to_pulse.gcd(&self.ticks_per_milli);
            self.ticks_to_pulse /= common;
            self.ticks_per_milli /= common;
        }
    }

    /// Whether at least one pulse heals within `time`.
    #[inline]
    pub fn pulses_within(&self, time: QuietTime) -> bool {
        self.ticks_after_next_pulse(time) >= 0
    }

    /// The ticks from the next pulse to the last tick of `time` on which a pulse would heal.
    #[inline]
    fn ticks_after_next_pulse(&self, time: QuietTime) -> i128 {
        time.ticks - self.ticks_to_pulse - i128::from(time.last_pulse == LastPulse::Deferred)
    }

    /// Lets `time` pass, at a cost that does not depend on its length, and gives what its pulses
    /// heal. A total past the limit on amounts is given as just past it.
    #[inline]
    pub fn pass(&mut self, regen: &ResolvedRegen, time: QuietTime) -> i64 {
        let after_first = self.ticks_after_next_pulse(time);
        if after_first < 0 {
            self.ticks_to_pulse -= time.ticks;
            return 0;
        }
        // A division of 128 bits is slow, so the usual small cases below go without one.
        let period = self.ticks_in(regen.every);
        let pulses = if after_first < period { 1 } else { after_first / period + 1 };
        self.ticks_to_pulse += pulses * period - time.ticks;

        let in_a_row = i128::from(self.pulses) + pulses;
        let streak = i128::from(regen.streak);
        let bonuses = if in_a_row < 2 * streak { i128::from(in_a_row >= streak) } else { in_a_row / streak };
        self.pulses = (in_a_row - bonuses * streak) as u64;

        let healed = saturated(pulses) * i128::from(regen.amount) + saturated(bonuses) * i128::from(regen.bonus);
        saturated(healed) as i64
    }
}

/// `value`, or just past the limit on amounts if it is more. No hero can use more healing than that.
#[inline]
fn saturated(value: i128) -> i128 {
    value.min(i128::from(limits::AMOUNT) + 1)
}
