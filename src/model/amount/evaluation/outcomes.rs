//! Exact arithmetic on what a part of an amount can come to.

use std::sync::Arc;

use num_integer::Integer;

use self::Outcomes::{Fixed, Listed, Rolled};
use super::points::{self, Possibility};
use crate::control::WorkMeter;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Chance, Distribution, NoPower, Rational, Workspace};
use crate::model::amount::expr::Comparison;

/// The work of one operation on exact fractions.
const WORK_PER_FRACTION: u64 = 30 * WorkMeter::SCALAR;

/// A power of up to so many bits takes the usual work, and a longer one more, by the square of its length.
const ORDINARY_BITS: usize = 512;

/// The values that a part of an amount can come to before rounding, with their probabilities.
///
/// The first two forms are the fast ones: `1d6 / 2` is the numerators 1 to 6 over the denominator 2.
/// An operation whose result they cannot express, such as `1 / 1d6`, falls back to the third.
#[derive(Clone, Debug)]
pub enum Outcomes {
    Fixed(Rational),
    Rolled {
        numerators: Arc<Distribution>,
        denominator: i128,
    },
    /// In any order, possibly with repeats.
    Listed(Vec<Possibility>),
}

impl Default for Outcomes {
    fn default() -> Self {
        Fixed(Rational::ZERO)
    }
}

impl Outcomes {
    /// A roll of whole numbers.
    pub fn whole(values: Arc<Distribution>) -> Self {
        Rolled { numerators: values, denominator: 1 }
    }

    /// 1 with the chance `holds`, and otherwise 0.
    pub fn of_truth(holds: Chance) -> Self {
        if holds.certain() || !holds.possible() {
            return Fixed(Rational::int(holds.certain().into()));
        }
        Self::whole(Distribution::from_points(vec![(0, holds.no), (1, holds.yes)]).into())
    }

    /// The fastest form that holds `points`.
    fn from_points(points: Vec<Possibility>) -> Self {
        if points.iter().all(|point| point.value == points[0].value) {
            return Fixed(points.into_iter().next().map_or(Rational::ZERO, |point| point.value));
        }
        match points.iter().map(|point| Some((small_whole(&point.value)?, point.weight))).collect() {
            Some(whole_numbers) => Self::whole(Distribution::from_points(whole_numbers).into()),
            None => Listed(points),
        }
    }

    pub fn into_points(self, workspace: &mut Workspace) -> Result<Vec<Possibility>> {
        let points = match self {
            Fixed(value) => vec![Possibility { value, weight: 1.0 }],
            Rolled { numerators, denominator } => {
                let fraction = |numerator: i64| match denominator {
                    1 => Rational::int(numerator),
                    _ => Rational::ratio(numerator.into(), denominator),
                };
                let point = |(numerator, weight)| Possibility { value: fraction(numerator), weight };
                numerators.values().into_iter().map(point).collect()
            }
            Listed(points) => points,
        };
        workspace.meter.charge(points.len() as u64 * WORK_PER_FRACTION)?;
        Ok(points)
    }

    /// Ascending, with each value once.
    pub fn into_sorted_points(self, workspace: &mut Workspace) -> Result<Vec<Possibility>> {
        self.into_points(workspace).map(points::sorted)
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self, Fixed(_))
    }

    /// The greatest value that can come up.
    pub fn highest(&self) -> Option<Rational> {
        match self {
            Fixed(value) => Some(value.clone()),
            Rolled { numerators, denominator } => {
                let (_, highest) = numerators.bounds()?;
                Some(Rational::ratio(highest.into(), *denominator))
            }
            Listed(points) => points.iter().map(|point| &point.value).max().cloned(),
        }
    }

    /// At least the number of different values.
    pub fn len(&self) -> usize {
        match self {
            Fixed(_) => 1,
            Rolled { numerators, .. } => numerators.len(),
            Listed(points) => points.len(),
        }
    }

    /// The sum of two independent rolls.
    pub fn plus(self, other: Self, workspace: &mut Workspace) -> Result<Self> {
        let fast = match (&self, &other) {
            (Fixed(left), Fixed(right)) => Some(Fixed(bounded(left + right)?)),
            (Rolled { numerators, denominator }, Fixed(offset))
            | (Fixed(offset), Rolled { numerators, denominator }) => {
                linear(numerators, *denominator, &Rational::ONE, offset)
            }
            _ => self.convolved(&other, workspace)?,
        };
        match fast {
            Some(sum) => Ok(sum),
            None => self.combine_each_pair(other, |left, right| left + right, workspace),
        }
    }

    /// The sum as one convolution, if the fast form can hold it.
    fn convolved(&self, other: &Self, workspace: &mut Workspace) -> Result<Option<Self>> {
        let Some(Aligned { numerators, denominator }) = Aligned::of(&[self, other]) else { return Ok(None) };
        let sum = numerators[0].plus(&numerators[1], workspace)?;
        Ok(sum.map(|sum| Rolled { numerators: sum.into(), denominator }))
    }

    /// The product of two independent rolls.
    pub fn times(self, other: Self, workspace: &mut Workspace) -> Result<Self> {
        let fast = match (&self, &other) {
            (Fixed(left), Fixed(right)) => Some(Fixed(bounded(left * right)?)),
            (Rolled { numerators, denominator }, Fixed(factor))
            | (Fixed(factor), Rolled { numerators, denominator }) => {
                linear(numerators, *denominator, factor, &Rational::ZERO)
            }
            _ => None,
        };
        match fast {
            Some(product) => Ok(product),
            None => self.combine_each_pair(other, |left, right| left * right, workspace),
        }
    }

    /// The slow way of any operation on two independent rolls.
    fn combine_each_pair(
        self,
        other: Self,
        combine: impl Fn(&Rational, &Rational) -> Rational,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let lefts = self.into_sorted_points(workspace)?;
        let rights = other.into_sorted_points(workspace)?;
        check_count(lefts.len().saturating_mul(rights.len()))?;
        let mut points = Vec::with_capacity(lefts.len() * rights.len());
        let mut bits = 0;
        for left in &lefts {
            workspace.meter.charge(rights.len() as u64 * WORK_PER_FRACTION)?;
            for right in &rights {
                let value = bounded(combine(&left.value, &right.value))?;
                count_bits(&mut bits, &value)?;
                points.push(Possibility { value, weight: left.weight * right.weight });
            }
        }
        Ok(Self::from_points(points))
    }

    /// This to the power of an independent roll, unless some pair of their values has none.
    pub fn power(self, exponent: Self, workspace: &mut Workspace) -> Result<Result<Self, NoPower>> {
        let bases = self.into_sorted_points(workspace)?;
        let exponents = exponent.into_sorted_points(workspace)?;
        check_count(bases.len().saturating_mul(exponents.len()))?;
        let work_per_base: u64 = exponents.iter().map(|exponent| exponent.value.work_as_exponent()).sum();
        workspace.meter.foresee(work_per_base.saturating_mul(bases.len() as u64))?;
        let mut points = Vec::new();
        let mut bits = 0;
        // The largest first, since they are the likeliest to be refused.
        for exponent in exponents.iter().rev() {
            let work = exponent.value.work_as_exponent();
            for base in bases.iter().rev() {
                let value = match base.value.power(&exponent.value) {
                    Ok(value) => value,
                    Err(reason) => return Ok(Err(reason)),
                };
                workspace.meter.charge(work * value.bits().div_ceil(ORDINARY_BITS).pow(2) as u64)?;
                count_bits(&mut bits, &value)?;
                points.push(Possibility { value, weight: base.weight * exponent.weight });
            }
        }
        Ok(Ok(Self::from_points(points)))
    }

    pub fn abs(self) -> Result<Self> {
        Ok(match self {
            Fixed(number) => Fixed(number.abs()),
            Rolled { numerators, denominator } => {
                let (negative, others) = numerators.split(-1);
                let folded = Distribution::mix([(&negative.subtracted_from(0), 1.0), (&others, 1.0)])?;
                Rolled { numerators: folded.into(), denominator }
            }
            Listed(points) => Listed(points.into_iter().map(|point| point.map(Rational::abs)).collect()),
        })
    }

    pub fn negated(self) -> Self {
        match self {
            Fixed(number) => Fixed(number.negated()),
            Rolled { numerators, denominator } => {
                Rolled { numerators: Arc::unwrap_or_clone(numerators).subtracted_from(0).into(), denominator }
            }
            Listed(points) => Listed(points.into_iter().map(|point| point.map(Rational::negated)).collect()),
        }
    }

    /// `1 / value`, or `None` if the value can be 0.
    pub fn inverted(self, workspace: &mut Workspace) -> Result<Option<Self>> {
        if let Fixed(number) = &self {
            return Ok(Rational::ONE.checked_div(number).map(Fixed));
        }
        let mut points = self.into_points(workspace)?;
        for point in &mut points {
            let Some(inverse) = Rational::ONE.checked_div(&point.value) else { return Ok(None) };
            point.value = inverse;
        }
        Ok(Some(Listed(points)))
    }

    pub fn floor(self) -> Self {
        match self {
            Fixed(number) => Fixed(number.floor()),
            Rolled { denominator: 1, .. } => self,
            Rolled { numerators, denominator } => {
                // Dividing makes no value larger, so this cannot fail.
                Self::whole(numerators.linear(1, 0, denominator).unwrap_or_default().into())
            }
            Listed(points) => Self::from_points(points.into_iter().map(|point| point.map(Rational::floor)).collect()),
        }
    }

    pub fn ceil(self) -> Self {
        self.negated().floor().negated()
    }

    /// To the nearest whole number, with halves going up.
    pub fn round(self, workspace: &mut Workspace) -> Result<Self> {
        Ok(self.plus(Fixed(Rational::ratio(1, 2)), workspace)?.floor())
    }

    /// The greater of two independent rolls.
    pub fn max(self, other: Self, workspace: &mut Workspace) -> Result<Self> {
        match (&self, &other) {
            (Fixed(left), Fixed(right)) => return Ok(Fixed(left.max(right).clone())),
            (rolled, fixed @ Fixed(_)) | (fixed @ Fixed(_), rolled) => {
                if let Some(Aligned { numerators, denominator }) = Aligned::of(&[rolled, fixed]) {
                    let (least, _) = numerators[1].bounds().unwrap_or_default();
                    let raised = Distribution::clone(&numerators[0]).at_least(least);
                    return Ok(Rolled { numerators: raised.into(), denominator });
                }
            }
            _ => {}
        }
        let left = self.into_sorted_points(workspace)?;
        let right = other.into_sorted_points(workspace)?;
        Ok(Self::from_points(points::max(&left, &right)))
    }

    /// The chance that `comparison` holds between this and an independent roll.
    pub fn compare(self, comparison: Comparison, other: Self, workspace: &mut Workspace) -> Result<Chance> {
        if let (Fixed(left), Fixed(right)) = (&self, &other) {
            return Ok(points::verdict(comparison, left.cmp(right)));
        }
        let left = self.into_sorted_points(workspace)?;
        let right = other.into_sorted_points(workspace)?;
        Ok(points::compare(&left, comparison, &right))
    }

    /// One of `parts`, each with the probability beside it.
    pub fn mix(mut parts: Vec<(Self, f64)>, workspace: &mut Workspace) -> Result<Self> {
        if parts.len() == 1 {
            let (only, _) = parts.swap_remove(0);
            return Ok(only);
        }
        if parts.iter().any(|(part, _)| matches!(part, Rolled { .. }))
            && let Some(aligned) = Aligned::of(&parts.iter().map(|(part, _)| part).collect::<Vec<_>>())
        {
            let probabilities = parts.iter().map(|&(_, probability)| probability);
            let mixture = Distribution::mix(aligned.numerators.iter().map(Arc::as_ref).zip(probabilities))?;
            return Ok(Rolled { numerators: mixture.into(), denominator: aligned.denominator });
        }
        let mut points = Vec::with_capacity(parts.len());
        let mut bits = 0;
        for (part, probability) in parts {
            let points_before = points.len();
            if let Fixed(value) = part {
                points.push(Possibility { value, weight: probability });
            } else {
                let scaled = |point: Possibility| Possibility { weight: point.weight * probability, ..point };
                points.extend(part.into_points(workspace)?.into_iter().map(scaled));
            }
            check_count(points.len())?;
            for point in &points[points_before..] {
                count_bits(&mut bits, &point.value)?;
            }
        }
        Ok(Self::from_points(points))
    }

    /// A common denominator of its values, if it is in a fast form.
    fn denominator(&self) -> Option<i128> {
        match self {
            Fixed(number) => number.parts().map(|(_, denominator)| denominator),
            Rolled { denominator, .. } => Some(*denominator),
            Listed(_) => None,
        }
    }

    /// Its numerators over `common`, a multiple of its denominator, if they are small enough.
    fn numerators_over(&self, common: i128) -> Option<Arc<Distribution>> {
        match self {
            Fixed(number) => {
                let (numerator, denominator) = number.parts()?;
                let numerator = numerator.checked_mul(common / denominator)?;
                Distribution::point(1).linear(numerator, 0, 1).map(Arc::new)
            }
            Rolled { numerators, denominator } if *denominator == common => Some(numerators.clone()),
            Rolled { numerators, denominator } => numerators.linear(common / denominator, 0, 1).map(Arc::new),
            Listed(_) => None,
        }
    }
}

/// Several outcomes over one denominator, so that they can be combined as whole numbers.
struct Aligned {
    numerators: Vec<Arc<Distribution>>,
    denominator: i128,
}

impl Aligned {
    /// `None` if a part is in the slow form, or a number grows too large.
    fn of(parts: &[&Outcomes]) -> Option<Self> {
        let mut denominator = 1;
        for part in parts {
            denominator = checked_lcm(denominator, part.denominator()?)?;
        }
        let numerators = parts.iter().map(|part| part.numerators_over(denominator)).collect::<Option<_>>()?;
        Some(Self { numerators, denominator })
    }
}

/// `numerators / denominator × factor + offset`, if the fast form can hold it.
fn linear(numerators: &Distribution, denominator: i128, factor: &Rational, offset: &Rational) -> Option<Outcomes> {
    let (slope, slope_denominator) = (factor * &Rational::ratio(1, denominator)).parts()?;
    let (offset, offset_denominator) = offset.parts()?;
    let common = checked_lcm(slope_denominator, offset_denominator)?;
    let slope = slope.checked_mul(common / slope_denominator)?;
    let offset = offset.checked_mul(common / offset_denominator)?;
    Some(Rolled { numerators: numerators.linear(slope, offset, 1)?.into(), denominator: common })
}

fn checked_lcm(first: i128, second: i128) -> Option<i128> {
    first.checked_mul(second / second.gcd(&first))
}

/// `number`, if it is whole and small enough to be a value of a [`Distribution`].
pub fn small_whole(number: &Rational) -> Option<i64> {
    number.as_int().filter(|value| value.unsigned_abs() <= limits::AMOUNT as u64)
}

/// Refuses a number with too many digits.
pub fn bounded(number: Rational) -> Result<Rational> {
    if number.bits() > limits::NUMBER_BITS {
        return Err(Error::limit("a number in this amount is past the limit of about 5,000 digits"));
    }
    Ok(number)
}

/// Adds the length of `value` to the `bits` of a list of values, and refuses a list that takes too much memory.
fn count_bits(bits: &mut u64, value: &Rational) -> Result<()> {
    *bits += value.bits() as u64;
    if *bits > limits::BITS_OF_VALUES {
        return Err(Error::limit("the values of this amount are past the limit of about 4e8 digits in all")
            .with_help("use narrower rolls or smaller powers"));
    }
    Ok(())
}

fn check_count(values: usize) -> Result<()> {
    if values > limits::VALUES {
        return Err(
            Error::limit("this amount combines more than the limit of 1e7 values").with_help("use narrower rolls")
        );
    }
    Ok(())
}
