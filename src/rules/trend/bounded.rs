//! Arithmetic on what is known of a part of an amount.

use super::direction::Trend;
use crate::math::{POWER_DECIMALS, Rational};

/// Bounds of more bits than this are forgotten, to keep the analysis quick.
const MAX_BITS_OF_A_BOUND: usize = 512;

/// A trend, with bounds on the value where they are known. A product needs them for the signs of
/// its factors, and an `if` to tell which branch is the higher.
#[derive(Clone, Debug)]
pub struct BoundedTrend {
    pub(super) trend: Trend,
    least: Option<Rational>,
    most: Option<Rational>,
    /// No value has more decimals than this. A power needs it to tell whether its rounding keeps the order.
    decimals: Option<u32>,
}

impl BoundedTrend {
    /// A whole number.
    pub fn between(trend: Trend, least: i64, most: i64) -> Self {
        Self { trend, least: Some(Rational::int(least)), most: Some(Rational::int(most)), decimals: Some(0) }
    }

    /// Any whole number from 0 up.
    pub fn non_negative(trend: Trend) -> Self {
        Self { trend, least: Some(Rational::ZERO), most: None, decimals: Some(0) }
    }

    pub fn unbounded(trend: Trend) -> Self {
        Self { trend, least: None, most: None, decimals: None }
    }

    pub(super) fn constant(number: &Rational) -> Self {
        let bound = Some(number.clone());
        Self { trend: Trend::Flat, least: bound.clone(), most: bound, decimals: decimals_of(number) }
    }

    /// Its value, if it has only one.
    fn only_value(&self) -> Option<&Rational> {
        if self.least == self.most { self.least.as_ref() } else { None }
    }

    pub fn is_non_negative(&self) -> bool {
        self.least.as_ref().is_some_and(|least| *least >= Rational::ZERO)
    }

    /// Whether it is at most 0, and not known to be just 0.
    fn is_negative(&self) -> bool {
        !self.is_non_negative() && self.most.as_ref().is_some_and(|most| *most <= Rational::ZERO)
    }

    fn is_never_below(&self, other: &Self) -> bool {
        match (&self.least, &other.most) {
            (Some(least), Some(most)) => least >= most,
            _ => false,
        }
    }

    /// After `rounding` to a whole number.
    pub(super) fn rounded(self, rounding: fn(&Rational) -> Rational) -> Self {
        let least = self.least.as_ref().map(rounding);
        Self { trend: self.trend, least, most: self.most.as_ref().map(rounding), decimals: Some(0) }
    }

    pub(super) fn negated(self) -> Self {
        let least = self.most.as_ref().map(Rational::negated);
        let most = self.least.as_ref().map(Rational::negated);
        Self { trend: self.trend.flipped(), least, most, decimals: self.decimals }
    }

    pub(super) fn abs(self) -> Self {
        if self.is_non_negative() {
            return self;
        }
        if self.is_negative() {
            return self.negated();
        }
        let most = join_bounds(&self.least, &self.most, |least, most| least.abs().max(most.abs()));
        Self { trend: self.trend.scrambled(), least: Some(Rational::ZERO), most, decimals: self.decimals }
    }

    /// Its trend as a condition, with false below true.
    pub(super) fn truth(self) -> Trend {
        self.abs().trend
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            trend: self.trend.and(other.trend),
            least: join_bounds(&self.least, &other.least, |left, right| left + right),
            most: join_bounds(&self.most, &other.most, |left, right| left + right),
            decimals: join_decimals(self.decimals, other.decimals, u32::max),
        }
    }

    /// One of the two, chosen by something that does not move.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            trend: self.trend.and(other.trend),
            least: join_bounds(&self.least, &other.least, |left, right| left.min(right).clone()),
            most: join_bounds(&self.most, &other.most, |left, right| left.max(right).clone()),
            decimals: join_decimals(self.decimals, other.decimals, u32::max),
        }
    }

    pub(super) fn max(self, other: Self) -> Self {
        // `None` sorts below any bound, so one known lower bound is enough.
        let least = self.least.clone().max(other.least.clone());
        Self { least, ..self.or(other) }
    }

    pub(super) fn min(self, other: Self) -> Self {
        self.negated().max(other.negated()).negated()
    }

    pub(super) fn times(self, other: Self) -> Self {
        if self.is_negative() {
            return self.negated().times(other).negated();
        }
        if other.is_negative() {
            return other.times(self);
        }
        let trend = self.trend_when_scaled_by(&other).and(other.trend_when_scaled_by(&self));
        let decimals = join_decimals(self.decimals, other.decimals, u32::saturating_add);
        if !self.is_non_negative() || !other.is_non_negative() {
            return Self { decimals, ..Self::unbounded(trend) };
        }
        Self {
            trend,
            least: join_bounds(&self.least, &other.least, |left, right| left * right).or(Some(Rational::ZERO)),
            most: join_bounds(&self.most, &other.most, |left, right| left * right),
            decimals,
        }
    }

    fn trend_when_scaled_by(&self, factor: &Self) -> Trend {
        if factor.is_non_negative() { self.trend } else { self.trend.scrambled() }
    }

    /// 1 divided by it.
    pub(super) fn inverted(self) -> Self {
        if self.is_negative() {
            return self.negated().inverted().negated();
        }
        if !self.is_non_negative() {
            return Self::unbounded(self.trend.scrambled());
        }
        let inverse = |bound: &Option<Rational>| Rational::ONE.checked_div(bound.as_ref()?);
        Self {
            trend: self.trend.flipped(),
            least: inverse(&self.most).or(Some(Rational::ZERO)),
            most: inverse(&self.least),
            decimals: inverse(&self.only_value().cloned()).as_ref().and_then(decimals_of),
        }
    }

    pub(super) fn power(self, exponent: Self) -> Self {
        if !self.is_non_negative() {
            return Self::unbounded(self.trend.and(exponent.trend).scrambled());
        }
        let one = Self::constant(&Rational::ONE);
        let by_exponent = if self.is_never_below(&one) {
            exponent.trend
        } else if one.is_never_below(&self) {
            exponent.trend.flipped()
        } else {
            exponent.trend.scrambled()
        };
        let by_base = if exponent.is_negative() { self.trend.flipped() } else { self.trend_when_scaled_by(&exponent) };
        let mut trend = by_base.and(by_exponent);
        if !self.rounding_keeps_order_of_powers(&exponent) {
            trend = trend.scrambled();
        }
        let is_at_least_one = self.is_never_below(&one) && exponent.is_non_negative();
        let is_at_most_one = one.is_never_below(&self) && exponent.is_non_negative();
        let is_whole = self.decimals == Some(0) && exponent.decimals == Some(0) && exponent.is_non_negative();
        Self {
            trend,
            least: Some(if is_at_least_one { Rational::ONE } else { Rational::ZERO }),
            most: if is_at_most_one { Some(Rational::ONE) } else { None },
            decimals: if is_whole { Some(0) } else { None },
        }
    }

    /// A rational power is exact and any other is rounded, which can put two of them out of order:
    /// `0.5^65.5` is rounded to 0, and `0.5^66` is not. That cannot happen if none is rounded, or if
    /// rounding would leave the rational ones as they are.
    fn rounding_keeps_order_of_powers(&self, exponent: &Self) -> bool {
        if exponent.decimals == Some(0) {
            return true;
        }
        match (self.decimals, &exponent.most) {
            _ if !exponent.is_non_negative() => false,
            (Some(0), _) => true,
            (Some(decimals), Some(most)) => {
                most * &Rational::int(decimals.into()) <= Rational::int(POWER_DECIMALS.into())
            }
            _ => false,
        }
    }

    /// An `if`. Its `condition` is `Up` if it can only turn from false to true.
    pub(super) fn choice(condition: Trend, then: Self, otherwise: Self) -> Self {
        let jump = if then.is_never_below(&otherwise) {
            condition
        } else if otherwise.is_never_below(&then) {
            condition.flipped()
        } else {
            condition.scrambled()
        };
        let either = then.or(otherwise);
        Self { trend: either.trend.and(jump), ..either }
    }
}

/// The decimals of `number`, unless it has more than a rounded power.
fn decimals_of(number: &Rational) -> Option<u32> {
    (0..=POWER_DECIMALS).find(|&decimals| (number * &Rational::int(10i64.pow(decimals))).is_whole())
}

/// The decimals that `operation` makes of two numbers of them, if both are known.
fn join_decimals(left: Option<u32>, right: Option<u32>, operation: fn(u32, u32) -> u32) -> Option<u32> {
    Some(operation(left?, right?))
}

/// The bound that `operation` makes of two, if both are known and the result is not too long.
fn join_bounds(
    left: &Option<Rational>,
    right: &Option<Rational>,
    operation: impl Fn(&Rational, &Rational) -> Rational,
) -> Option<Rational> {
    let bound = operation(left.as_ref()?, right.as_ref()?);
    (bound.bits() <= MAX_BITS_OF_A_BOUND).then_some(bound)
}
