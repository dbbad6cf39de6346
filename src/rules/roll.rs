//! An amount once it is evaluated.

use std::sync::Arc;

use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Chance, Distribution, Rational};
use crate::model::Outcomes;

/// A whole number from 0 to 1e18, fixed or rolled.
///
/// `2d6+3` evaluates to a roll with `low` 5, `high` 15 and a distribution over those values. A fixed
/// number has no distribution, so a scenario without chance allocates none. Clones share theirs.
///
/// Only a stat without a [`Floor`] can be negative, down to -1e18. Formulas alone read such a roll.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roll {
    /// The least value that can come up.
    pub low: i64,
    /// The greatest value that can come up.
    pub high: i64,
    /// Present exactly when `low < high`.
    dist: Option<Arc<Distribution>>,
}

/// Which way every roll falls for the hero in a single run. Without chance the two are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Luck {
    Worst,
    Best,
}

/// What becomes of the values of an amount that are below 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Floor {
    /// They count as 0.
    Zero,
    /// They stay, as for a defense.
    None,
}

impl Floor {
    /// `number` rounded down, and raised to this floor.
    pub fn whole(self, number: &Rational) -> Result<i64> {
        let whole = match self {
            Self::Zero => number.floor().max(Rational::ZERO),
            Self::None => number.floor(),
        };
        match whole.as_int() {
            Some(value) if (-limits::AMOUNT..=limits::AMOUNT).contains(&value) => Ok(value),
            _ => Err(too_large()),
        }
    }
}

impl Roll {
    pub const ZERO: Self = Self::fixed(0);
    pub const ONE: Self = Self::fixed(1);

    #[inline]
    pub const fn fixed(value: i64) -> Self {
        Self { low: value, high: value, dist: None }
    }

    /// `number` rounded down, and at least 0.
    pub fn of_number(number: &Rational) -> Result<Self> {
        Ok(Self::fixed(Floor::Zero.whole(number)?))
    }

    /// The values of `dist`, each raised to at least 0.
    pub fn of_dist(dist: Arc<Distribution>) -> Result<Self> {
        let (low, high) = dist.bounds().unwrap_or_default();
        if high <= 0 {
            Ok(Self::ZERO)
        } else if low < 0 {
            Self::of_signed_dist(Arc::unwrap_or_clone(dist).at_least(0).into())
        } else {
            Self::of_signed_dist(dist)
        }
    }

    /// The values of `dist` as they are.
    fn of_signed_dist(dist: Arc<Distribution>) -> Result<Self> {
        let (low, high) = dist.bounds().unwrap_or_default();
        if high > limits::AMOUNT || low < -limits::AMOUNT {
            Err(too_large())
        } else if low == high {
            Ok(Self::fixed(high))
        } else {
            Ok(Self { low, high, dist: Some(dist) })
        }
    }

    /// Each of `outcomes` rounded down, and at least 0.
    pub fn of_outcomes(outcomes: Outcomes) -> Result<Self> {
        Self::of_outcomes_above(Floor::Zero, outcomes)
    }

    /// Each of `outcomes` rounded down, and raised to `floor`.
    pub fn of_outcomes_above(floor: Floor, outcomes: Outcomes) -> Result<Self> {
        let dist = match outcomes.floor() {
            Outcomes::Fixed(number) => return Ok(Self::fixed(floor.whole(&number)?)),
            Outcomes::Rolled { numerators, .. } => numerators,
            Outcomes::Listed(points) => {
                let mut values = Vec::with_capacity(points.len());
                for point in &points {
                    values.push((floor.whole(&point.value)?, point.weight));
                }
                Distribution::from_points(values).into()
            }
        };
        match floor {
            Floor::Zero => Self::of_dist(dist),
            Floor::None => Self::of_signed_dist(dist),
        }
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.dist.is_none()
    }

    /// The distribution, which for a fixed number is made anew at each call.
    pub fn dist(&self) -> Arc<Distribution> {
        self.dist.clone().unwrap_or_else(|| Distribution::point(self.low).into())
    }

    /// The value under `luck` of something that helps the hero, such as a heal.
    #[inline]
    pub fn helping(&self, luck: Luck) -> i64 {
        match luck {
            Luck::Best => self.high,
            Luck::Worst => self.low,
        }
    }

    /// The value under `luck` of something that harms the hero, such as a monster's blow or HP.
    #[inline]
    pub fn harming(&self, luck: Luck) -> i64 {
        match luck {
            Luck::Best => self.low,
            Luck::Worst => self.high,
        }
    }

    /// The least value above 0, or 0 if there is none.
    #[inline(always)]
    pub fn least_above_zero(&self) -> i64 {
        match &self.dist {
            Some(dist) if self.low == 0 => least_above_zero(dist),
            _ => self.low,
        }
    }

    /// The chance that it is above 0.
    pub fn chance_above_zero(&self) -> Chance {
        let verdict = |(value, weight)| (if value > 0 { Chance::ALWAYS } else { Chance::NEVER }, weight);
        Chance::mean(self.dist().values().into_iter().map(verdict))
    }

    /// `floor(value × factor)`.
    pub fn times(&self, factor: &Rational) -> Result<Self> {
        self.linear(factor, 0)
    }

    /// `value + offset`, at least 0.
    #[inline]
    pub fn plus(&self, offset: i64) -> Result<Self> {
        if self.is_fixed() && self.low + offset <= limits::AMOUNT {
            return Ok(Self::fixed((self.low + offset).max(0)));
        }
        self.linear(&Rational::ONE, offset)
    }

    /// `value + gain`, raised to `floor`. The gain is from -1e18 to 1e18.
    #[inline]
    pub fn raised_by(self, gain: i64, floor: Floor) -> Result<Self> {
        if gain == 0 {
            return Ok(self);
        }
        if floor == Floor::Zero {
            return self.plus(gain);
        }
        if self.high + gain > limits::AMOUNT || self.low + gain < -limits::AMOUNT {
            return Err(too_large());
        }
        let Some(dist) = &self.dist else { return Ok(Self::fixed(self.low + gain)) };
        Self::of_signed_dist(dist.linear(1, gain.into(), 1).ok_or_else(too_large)?.into())
    }

    /// Values below `least` become `least`.
    pub fn at_least(self, least: i64) -> Result<Self> {
        if self.low >= least {
            return Ok(self);
        }
        let excess = self.plus(-least)?;
        excess.plus(least)
    }

    /// `floor(value × factor) + offset`, at least 0.
    fn linear(&self, factor: &Rational, offset: i64) -> Result<Self> {
        if offset == 0 && *factor == Rational::ONE {
            return Ok(self.clone());
        }
        let exact = |value: i64| {
            let scaled = &Rational::int(value) * factor;
            Self::of_number(&(&scaled + &Rational::int(offset)))
        };
        let Some(dist) = &self.dist else { return exact(self.low) };
        if let Some((numerator, denominator)) = factor.parts()
            && let Some(scaled_offset) = denominator.checked_mul(offset.into())
            && let Some(mapped) = dist.linear(numerator, scaled_offset, denominator)
        {
            return Self::of_dist(mapped.into());
        }
        // The numbers are too large for machine arithmetic, so each value goes through exact fractions.
        let mut points = Vec::new();
        for (value, weight) in dist.values() {
            points.push((exact(value)?.low, weight));
        }
        Self::of_dist(Distribution::from_points(points).into())
    }

    /// `then` with the given chance, and else `otherwise`.
    pub fn either(chance: Chance, then: &Self, otherwise: &Self) -> Result<Self> {
        if !chance.possible() {
            return Ok(otherwise.clone());
        }
        if chance.certain() {
            return Ok(then.clone());
        }
        let mixture = Distribution::mix([(&*otherwise.dist(), chance.no), (&*then.dist(), chance.yes)])?;
        Self::of_dist(mixture.into())
    }
}

impl From<&Roll> for Outcomes {
    fn from(roll: &Roll) -> Self {
        if roll.is_fixed() { Self::Fixed(Rational::int(roll.low)) } else { Self::whole(roll.dist()) }
    }
}

impl From<Roll> for Outcomes {
    fn from(roll: Roll) -> Self {
        Self::from(&roll)
    }
}

fn least_above_zero(dist: &Distribution) -> i64 {
    let (_, above_zero) = dist.split(0);
    above_zero.bounds().map_or(0, |(least, _)| least)
}

fn too_large() -> Error {
    Error::overflow("this amount")
}
