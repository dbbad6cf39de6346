//! Fractions of two machine words, for arithmetic that must be both exact and quick.

use std::cmp::Ordering;
use std::num::NonZeroI64;

use super::rational::Rational;
use crate::control::WorkMeter;
use crate::limits;

/// Exact arithmetic. An operation gives `None` if it has no result, or one that the type cannot hold.
pub trait Number: Clone {
    fn int(value: i64) -> Self;
    /// `small` is the same number, if it fits.
    fn of(exact: &Rational, small: Option<Fraction>) -> Option<Self>;
    fn of_rational(exact: Rational) -> Option<Self>;
    fn into_rational(self) -> Rational;
    fn as_int(&self) -> Option<i64>;
    fn to_f64(&self) -> f64;
    fn compare(&self, other: &Self) -> Ordering;
    fn floor(&self) -> Self;
    fn plus(&self, other: &Self) -> Option<Self>;
    fn negated(&self) -> Option<Self>;
    fn times(&self, other: &Self) -> Option<Self>;
    fn over(&self, divisor: &Self) -> Option<Self>;
    /// Adds to `work` what that takes.
    fn power(&self, exponent: &Self, work: &mut u64) -> Option<Self>;
    /// About what an operation takes that gives this.
    fn work(&self) -> u64;
}

/// A fraction that is never reduced, since that takes longer than all else that is done to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fraction {
    numerator: i64,
    /// Above 0.
    denominator: NonZeroI64,
}

impl Fraction {
    #[inline(always)]
    fn new(numerator: i64, denominator: i64) -> Option<Self> {
        Some(Self { numerator, denominator: NonZeroI64::new(denominator)? })
    }

    pub fn try_from(exact: &Rational) -> Option<Self> {
        let (numerator, denominator) = exact.parts()?;
        Self::new(numerator.try_into().ok()?, denominator.try_into().ok()?)
    }

    #[inline(always)]
    fn parts(self) -> (i64, i64) {
        (self.numerator, self.denominator.get())
    }
}

impl Number for Fraction {
    #[inline(always)]
    fn int(value: i64) -> Self {
        Self { numerator: value, denominator: const { NonZeroI64::new(1).unwrap() } }
    }

    #[inline(always)]
    fn of(_: &Rational, small: Option<Fraction>) -> Option<Self> {
        small
    }

    #[inline]
    fn of_rational(exact: Rational) -> Option<Self> {
        exact.as_int().map(Self::int).or_else(|| Self::try_from(&exact))
    }

    #[inline]
    fn into_rational(self) -> Rational {
        let (numerator, denominator) = self.parts();
        self.as_int().map_or_else(|| Rational::ratio(numerator.into(), denominator.into()), Rational::int)
    }

    #[inline(always)]
    fn as_int(&self) -> Option<i64> {
        match self.parts() {
            (numerator, 1) => Some(numerator),
            (numerator, denominator) => (numerator % denominator == 0).then_some(numerator / denominator),
        }
    }

    #[inline(always)]
    fn to_f64(&self) -> f64 {
        self.numerator as f64 / self.denominator.get() as f64
    }

    #[inline(always)]
    fn compare(&self, other: &Self) -> Ordering {
        let scaled = |one: &Self, other: &Self| i128::from(one.numerator) * i128::from(other.denominator.get());
        scaled(self, other).cmp(&scaled(other, self))
    }

    #[inline(always)]
    fn floor(&self) -> Self {
        match self.parts() {
            (_, 1) => *self,
            (numerator, denominator) => Self::int(numerator.div_euclid(denominator)),
        }
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Option<Self> {
        let ((left, left_below), (right, right_below)) = (self.parts(), other.parts());
        if left_below == right_below {
            return Self::new(left.checked_add(right)?, left_below);
        }
        let numerator = left.checked_mul(right_below)?.checked_add(right.checked_mul(left_below)?)?;
        Self::new(numerator, left_below.checked_mul(right_below)?)
    }

    #[inline(always)]
    fn negated(&self) -> Option<Self> {
        Some(Self { numerator: self.numerator.checked_neg()?, ..*self })
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Option<Self> {
        let ((left, left_below), (right, right_below)) = (self.parts(), other.parts());
        Self::new(left.checked_mul(right)?, left_below.checked_mul(right_below)?)
    }

    #[inline(always)]
    fn over(&self, divisor: &Self) -> Option<Self> {
        let (numerator, denominator) = divisor.parts();
        self.times(&Self::new(denominator * numerator.signum(), numerator.checked_abs()?)?)
    }

    fn power(&self, exponent: &Self, _: &mut u64) -> Option<Self> {
        let exponent = exponent.as_int()?.try_into().ok()?;
        Self::new(self.numerator.checked_pow(exponent)?, self.denominator.get().checked_pow(exponent)?)
    }

    #[inline(always)]
    fn work(&self) -> u64 {
        WorkMeter::SCALAR / 2
    }
}

fn within_limit(number: Rational) -> Option<Rational> {
    (number.bits() <= limits::NUMBER_BITS).then_some(number)
}

impl Number for Rational {
    fn int(value: i64) -> Self {
        Self::int(value)
    }

    fn of(exact: &Rational, _: Option<Fraction>) -> Option<Self> {
        Some(exact.clone())
    }

    fn of_rational(exact: Rational) -> Option<Self> {
        Some(exact)
    }

    fn into_rational(self) -> Rational {
        self
    }

    fn as_int(&self) -> Option<i64> {
        self.as_int()
    }

    fn to_f64(&self) -> f64 {
        self.to_f64()
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn floor(&self) -> Self {
        self.floor()
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        within_limit(self + other)
    }

    fn negated(&self) -> Option<Self> {
        Some(self.negated())
    }

    fn times(&self, other: &Self) -> Option<Self> {
        within_limit(self * other)
    }

    fn over(&self, divisor: &Self) -> Option<Self> {
        within_limit(self.checked_div(divisor)?)
    }

    fn power(&self, exponent: &Self, work: &mut u64) -> Option<Self> {
        *work += exponent.work_as_exponent();
        self.power(exponent).ok()
    }

    fn work(&self) -> u64 {
        /// Each result is reduced and boxed.
        const WORK_PER_WORD: u64 = 15 * WorkMeter::SCALAR;
        WORK_PER_WORD * self.bits().div_ceil(i64::BITS as usize) as u64
    }
}

/// An exact number that is quick to make and to compare. Only those that come [from](From) equal rationals are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Exactly {
    Small(Fraction),
    Large(Box<Rational>),
}

impl From<Rational> for Exactly {
    #[inline]
    fn from(exact: Rational) -> Self {
        let small = exact.as_int().map(Fraction::int).or_else(|| Fraction::try_from(&exact));
        small.map_or_else(|| Self::Large(exact.into()), Self::Small)
    }
}

impl Exactly {
    pub const ZERO: Self = Self::Small(Fraction { numerator: 0, denominator: NonZeroI64::new(1).unwrap() });

    #[inline(always)]
    pub fn into_rational(self) -> Rational {
        match self {
            Self::Small(small) => small.into_rational(),
            Self::Large(large) => *large,
        }
    }

    #[inline(never)]
    pub fn to_rational(&self) -> Rational {
        self.clone().into_rational()
    }

    #[inline(always)]
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(one), Self::Small(other)) => one.compare(other),
            _ => self.to_rational().cmp(&other.to_rational()),
        }
    }
}
