//! Exact rational numbers, in which amounts are worked out before they are rounded.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Sub};

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// The most digits, and the largest exponent, of a number that is read. Past that, a short text could
/// stand for a number that takes very long to work with.
const MAX_DIGITS: usize = 1000;

/// The size of a number that is held without allocation.
const SMALL_BITS: usize = i64::BITS as usize;

/// An exact fraction of any size.
///
/// Amounts are rounded down, so a float's smallest error could cost a whole point: as floats,
/// `100 × 1.15` is 114.99999999999999 and rounds down to 114. As rationals it is 115.
///
/// The operators work on references, as in `&a + &b`, and never overflow. Whole numbers that fit in
/// 64 bits cost no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rational(Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    /// Never a whole number that `Small` could hold, so that equal numbers are held alike.
    Big(Box<RBig>),
}

impl Rational {
    pub const ZERO: Self = Self::int(0);
    pub const ONE: Self = Self::int(1);

    /// A whole number.
    pub const fn int(value: i64) -> Self {
        Self(Repr::Small(value))
    }

    /// `numerator / denominator`, for a denominator above 0.
    pub fn ratio(numerator: i128, denominator: i128) -> Self {
        Self::from_big(RBig::from_parts(numerator.into(), denominator.unsigned_abs().into()))
    }

    /// Reads `-12`, `0.35`, `.5` or `1e6`. `None` for any other text, and past [`MAX_DIGITS`].
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(value) = text.parse() {
            return Some(Self::int(value));
        }
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
            None => (text, 0),
        };
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, fraction].concat();
        let too_long = digits.len() > MAX_DIGITS || usize::from(exponent.unsigned_abs()) > MAX_DIGITS;
        if too_long || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let mut value: IBig = digits.parse().ok()?;
        if mantissa.starts_with('-') {
            value = -value;
        }
        // The number is `value × 10^scale`.
        let scale = isize::from(exponent) - fraction.len() as isize;
        let power = power_of_ten(scale.unsigned_abs());
        let number = if scale < 0 { RBig::from_parts(value, power) } else { RBig::from(value * power) };
        Some(Self::from_big(number))
    }

    pub(super) fn from_big(value: RBig) -> Self {
        match i64::try_from(value.numerator()) {
            Ok(small) if value.denominator().is_one() => Self::int(small),
            _ => Self(Repr::Big(Box::new(value))),
        }
    }

    pub(super) fn to_big(&self) -> RBig {
        match &self.0 {
            Repr::Small(value) => (*value).into(),
            Repr::Big(value) => (**value).clone(),
        }
    }

    /// The value, if it is whole and fits in 64 bits.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(value) => Some(value),
            Repr::Big(_) => None,
        }
    }

    /// Numerator and denominator in lowest terms, if they fit in 128 bits.
    pub fn parts(&self) -> Option<(i128, i128)> {
        match &self.0 {
            Repr::Small(value) => Some(((*value).into(), 1)),
            Repr::Big(value) => Some((value.numerator().try_into().ok()?, value.denominator().try_into().ok()?)),
        }
    }

    /// The bits of the longer of numerator and denominator, and at least 64: a measure of what
    /// arithmetic with this number costs.
    pub fn bits(&self) -> usize {
        match &self.0 {
            Repr::Small(_) => SMALL_BITS,
            Repr::Big(value) => value.numerator().bit_len().max(value.denominator().bit_len()).max(SMALL_BITS),
        }
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(value) => *value as f64,
            Repr::Big(value) => value.to_f64().value(),
        }
    }

    /// `None` when `divisor` is 0.
    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        if *divisor == Self::ZERO {
            return None;
        }
        Some(Self::from_big(self.to_big() / divisor.to_big()))
    }

    pub fn pow(&self, exponent: usize) -> Self {
        Self::from_big(self.to_big().pow(exponent))
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0))
    }

    pub fn is_whole(&self) -> bool {
        match &self.0 {
            Repr::Small(_) => true,
            Repr::Big(value) => value.denominator().is_one(),
        }
    }

    pub fn abs(&self) -> Self {
        if *self < Self::ZERO { self.negated() } else { self.clone() }
    }

    pub fn negated(&self) -> Self {
        &Self::ZERO - self
    }

    pub fn floor(&self) -> Self {
        match &self.0 {
            Repr::Small(_) => self.clone(),
            Repr::Big(value) => Self::from_big(value.floor().into()),
        }
    }

    pub fn ceil(&self) -> Self {
        self.negated().floor().negated()
    }

    /// The nearest whole number. Halves go up, so −2.5 becomes −2.
    pub fn round(&self) -> Self {
        (self + &Self::ratio(1, 2)).floor()
    }
}

impl Default for Rational {
    fn default() -> Self {
        Self::ZERO
    }
}

fn power_of_ten(exponent: usize) -> UBig {
    UBig::from(10u8).pow(exponent)
}

/// Implements an operator: in 64 bits by the method `$checked` where that works, and else in full.
macro_rules! operator {
    ($trait:ident, $method:ident, $checked:ident) => {
        impl $trait for &Rational {
            type Output = Rational;

            #[inline]
            fn $method(self, other: &Rational) -> Rational {
                if let (Repr::Small(left), Repr::Small(right)) = (&self.0, &other.0)
                    && let Some(value) = left.$checked(*right)
                {
                    return Rational::int(value);
                }
                self.in_full(other, RBig::$method)
            }
        }
    };
}

operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);

impl Rational {
    /// These two stay out of line, so that the operators are small enough to be inlined.
    #[inline(never)]
    fn in_full(&self, other: &Self, operator: fn(RBig, RBig) -> RBig) -> Self {
        Self::from_big(operator(self.to_big(), other.to_big()))
    }

    #[inline(never)]
    fn compare_in_full(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Big(left), Repr::Big(right)) => left.cmp(right),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl Ord for Rational {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(left), Repr::Small(right)) => left.cmp(right),
            _ => self.compare_in_full(other),
        }
    }
}

impl PartialOrd for Rational {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// An exact decimal where there is one, as `0.125`, and otherwise a fraction, as `1000/17`.
impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = match &self.0 {
            Repr::Small(value) => return write!(f, "{value}"),
            Repr::Big(value) => value,
        };
        // A decimal that ends has a denominator of 2^a × 5^b, and max(a, b) places: fewer than its bits.
        let places = value.denominator().bit_len();
        let scaled = &**value * RBig::from(power_of_ten(places));
        if !scaled.denominator().is_one() {
            return write!(f, "{value}");
        }
        let signed_digits = scaled.numerator().to_string();
        let sign = if signed_digits.starts_with('-') { "-" } else { "" };
        let digits = &signed_digits[sign.len()..];
        let digits = format!("{digits:0>width$}", width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        match fraction.trim_end_matches('0') {
            "" => write!(f, "{sign}{whole}"),
            fraction => write!(f, "{sign}{whole}.{fraction}"),
        }
    }
}
