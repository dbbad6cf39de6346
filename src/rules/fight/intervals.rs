//! Attack intervals as whole numbers, so that turns are compared exactly.

use num_integer::Integer;

use crate::diagnostic::{Error, Result};
use crate::math::Rational;
use crate::rules::regen::{MILLIS_PER_SECOND, RegenClock};

/// Times in a fight stay below this, so that a few of them can be added without overflow.
const TICKS_LIMIT: i128 = i128::MAX / 4;

/// The time between two turns of each side, in whole ticks of a length that suits both.
///
/// Intervals of 1.5 s and 2/3 s are 9 and 4 ticks of 1/6 s.
#[derive(Clone, Copy, Debug)]
pub struct TurnIntervals {
    pub hero: i128,
    pub monsters: i128,
}

impl TurnIntervals {
    /// Intervals given in seconds, in the longest tick that measures both. That keeps the order of
    /// turns but not their times, which is enough when nothing regenerates.
    #[inline(always)]
    pub fn in_common_ticks(hero: &Rational, monsters: &Rational) -> Result<Self> {
        if hero.as_int().is_some_and(|seconds| monsters.as_int() == Some(seconds)) {
            return Ok(Self { hero: 1, monsters: 1 });
        }
        // Passing copies lets the caller's fight stay in registers on the path above.
        Self::from_ratio(hero.clone(), monsters.clone())
    }

    fn from_ratio(hero: Rational, monsters: Rational) -> Result<Self> {
        let ratio = hero.checked_div(&monsters).ok_or_else(no_common_tick)?;
        let (hero, monsters) = ratio.parts().ok_or_else(no_common_tick)?;
        Ok(Self { hero, monsters })
    }

    /// Intervals given in seconds, in a tick to which each of `clocks` can be refined. Also gives
    /// the number of those ticks in a millisecond.
    pub fn in_clock_ticks(
        hero: &Rational,
        monsters: &Rational,
        clocks: impl IntoIterator<Item = RegenClock>,
    ) -> Result<(Self, i128)> {
        let hero = ExactMillis::of(hero)?;
        let monsters = ExactMillis::of(monsters)?;
        let mut ticks_per_milli = common_refinement(hero.denominator, monsters.denominator)?;
        for clock in clocks {
            ticks_per_milli = common_refinement(ticks_per_milli, clock.ticks_per_milli())?;
        }
        let intervals = Self { hero: hero.ticks(ticks_per_milli)?, monsters: monsters.ticks(ticks_per_milli)? };
        Ok((intervals, ticks_per_milli))
    }

    /// The length of `count` of the hero's intervals, or an error if that is too long to count.
    #[inline(always)]
    pub fn of_hero_times(self, count: u128) -> Result<i128> {
        if self.hero == 1 {
            return Ok(count as i128);
        }
        match (count as i128).checked_mul(self.hero) {
            Some(ticks) if ticks < TICKS_LIMIT => Ok(ticks),
            _ => Err(fight_too_long()),
        }
    }
}

/// A time in milliseconds, as a fraction in lowest terms.
struct ExactMillis {
    numerator: i128,
    denominator: i128,
}

impl ExactMillis {
    fn of(seconds: &Rational) -> Result<Self> {
        // Fast path: most intervals are whole milliseconds, and a search plays the same fight many times.
        if let Some((numerator, denominator @ 1..=1000)) = seconds.parts()
            && MILLIS_PER_SECOND % denominator as i64 == 0
            && let Some(numerator) = numerator.checked_mul((MILLIS_PER_SECOND / denominator as i64).into())
        {
            return Ok(Self { numerator, denominator: 1 });
        }
        let millis = seconds * &Rational::int(MILLIS_PER_SECOND);
        let (numerator, denominator) = millis.parts().ok_or_else(no_common_tick)?;
        Ok(Self { numerator, denominator })
    }

    /// `ticks_per_milli` must be a multiple of the denominator.
    fn ticks(&self, ticks_per_milli: i128) -> Result<i128> {
        match self.numerator.checked_mul(ticks_per_milli / self.denominator) {
            Some(ticks) if ticks < TICKS_LIMIT => Ok(ticks),
            _ => Err(no_common_tick()),
        }
    }
}

/// The least common multiple of two numbers of ticks in a millisecond, if a clock can count that finely.
fn common_refinement(first: i128, second: i128) -> Result<i128> {
    match first.checked_mul(second / first.gcd(&second)) {
        Some(multiple) if multiple <= RegenClock::MAX_TICKS_PER_MILLI => Ok(multiple),
        _ => Err(no_common_tick()),
    }
}

#[cold]
fn no_common_tick() -> Error {
    Error::limit("the attack intervals have no common tick within the limit of 38 digits")
        .with_help("write them with fewer decimals")
}

#[cold]
fn fight_too_long() -> Error {
    Error::limit("the length of this fight is past the limit of 38 digits")
}
