//! Which way an amount moves when one thing that it reads rises, whatever is rolled.
//!
//! The analysis goes up the amount's syntax tree. It is safe but not complete: what it cannot
//! show is [`Trend::Unknown`], even if the amount does move only one way.
//!
//! Where the rolls themselves move, as in `0..atk` or `(level)d6`, an amount is `Up` if its rolls at
//! two values can be paired so that the one at the higher value is never less.

mod bounded;
mod direction;

pub use bounded::BoundedTrend;
pub use direction::Trend;

use crate::math::{Rational, Selection, Suffix};
use crate::model::{Amount, AmountForm, Comparison, DiceTerm, Expr, Faces, Name, PickEntry};

impl Trend {
    /// The trend of `amount`, given what is known of each name that it reads.
    pub fn of(amount: &Amount, names: &dyn Fn(&Name) -> BoundedTrend) -> Self {
        let AmountForm::Expr(expr) = amount.form() else { return Self::Flat };
        if amount.names().iter().all(|name| names(name).trend == Self::Flat) {
            return Self::Flat;
        }
        TrendContext { names, arguments: &[] }.of(expr).trend
    }
}

impl BoundedTrend {
    /// The trend of `amount` with its bounds, given what is known of each name that it reads.
    pub fn of(amount: &Amount, names: &dyn Fn(&Name) -> Self) -> Self {
        match amount.form() {
            AmountForm::Expr(expr) => TrendContext { names, arguments: &[] }.of(expr),
            AmountForm::Whole(whole) => Self::between(Trend::Flat, whole, whole),
        }
    }
}

/// What is known of all that a part of an amount may read.
#[derive(Clone, Copy)]
struct TrendContext<'a> {
    names: &'a dyn Fn(&Name) -> BoundedTrend,
    /// In the body of a define, its parameters.
    arguments: &'a [BoundedTrend],
}

impl TrendContext<'_> {
    fn of(self, expr: &Expr) -> BoundedTrend {
        let of = |part: &Expr| self.of(part);
        let truth = |part: &Expr| self.of(part).truth();
        match expr {
            Expr::Number(number) | Expr::Percent(number) => BoundedTrend::constant(number),
            Expr::Name(name) => (self.names)(name),
            Expr::Parameter(index) => self.arguments[*index].clone(),
            Expr::Dice { count, sides } => BoundedTrend::between(Trend::Flat, *count, count * sides),
            Expr::DiceTerm(dice) => self.dice(dice),
            Expr::Range { low, high } => BoundedTrend::between(Trend::Flat, *low, *high),
            Expr::ComputedRange { low, high } => of(low).rounded(Rational::floor).or(of(high).rounded(Rational::floor)),
            Expr::Sum(terms) => {
                let terms =
                    terms.iter().map(|term| if term.subtracted { of(&term.expr).negated() } else { of(&term.expr) });
                join(terms, BoundedTrend::plus)
            }
            Expr::Product(factors) => {
                let factors = factors
                    .iter()
                    .map(|factor| if factor.divides { of(&factor.expr).inverted() } else { of(&factor.expr) });
                join(factors, BoundedTrend::times)
            }
            Expr::Power { base, exponent } => of(base).power(of(exponent)),
            Expr::Abs(part) => of(part).abs(),
            Expr::Clamp(clamp) => of(&clamp.value).max(of(&clamp.low)).min(of(&clamp.high)),
            Expr::Max(parts) => join(parts.iter().map(of), BoundedTrend::max),
            Expr::Min(parts) => join(parts.iter().map(of), BoundedTrend::min),
            Expr::Floor(part) => of(part).rounded(Rational::floor),
            Expr::Ceil(part) => of(part).rounded(Rational::ceil),
            Expr::Round(part) => of(part).rounded(Rational::round),
            Expr::Compare { left, comparison, right, .. } => {
                BoundedTrend::between(trend_of_comparison(of(left).trend, *comparison, of(right).trend), 0, 1)
            }
            Expr::Not(part) => BoundedTrend::between(truth(part).flipped(), 0, 1),
            Expr::And(parts) | Expr::Or(parts) => {
                BoundedTrend::between(parts.iter().map(truth).fold(Trend::Flat, Trend::and), 0, 1)
            }
            Expr::If(test) => BoundedTrend::choice(truth(&test.condition), of(&test.then), of(&test.otherwise)),
            Expr::Pick(entries) => self.pick(entries),
            Expr::Call { define, arguments } => {
                let arguments: Vec<_> = arguments.iter().map(of).collect();
                TrendContext { arguments: &arguments, ..self }.of(&define.body)
            }
            Expr::Group(_) | Expr::UnsettledCall(_) => BoundedTrend::unbounded(Trend::Unknown),
        }
    }

    fn dice(self, dice: &DiceTerm) -> BoundedTrend {
        let count = self.of(&dice.count).trend;
        if let Some(success) = &dice.success {
            let sides = if let Faces::UpTo(sides) = &dice.faces { self.of(sides).trend } else { Trend::Flat };
            let by_count = if dice.suffixes.iter().any(Suffix::selects) { count.scrambled() } else { count };
            return BoundedTrend::non_negative(
                by_count.and(sides.scrambled()).and(self.of(&success.target).trend.scrambled()),
            );
        }
        let Faces::UpTo(sides) = &dice.faces else {
            return BoundedTrend::unbounded(count.scrambled()).rounded(Rational::floor);
        };
        let sides = self.of(sides).trend;
        // A smaller die explodes more often, and a reroll turns a low face into a fresh chance.
        let larger_is_more =
            dice.suffixes.iter().all(|suffix| matches!(suffix, Suffix::Select(..) | Suffix::AtLeast(_)));
        let by_count = if another_die_never_lowers(&dice.suffixes) { count } else { count.scrambled() };
        let by_sides = if larger_is_more { sides } else { sides.scrambled() };
        BoundedTrend::non_negative(by_count.and(by_sides))
    }

    fn pick(self, entries: &[PickEntry]) -> BoundedTrend {
        let weight = |entry: &PickEntry| entry.weight.computed().map_or(Trend::Flat, |weight| self.of(weight).trend);
        if let [first, second] = entries {
            let towards_first = weight(first).and(weight(second).flipped());
            return BoundedTrend::choice(towards_first, self.of(&first.expr), self.of(&second.expr));
        }
        let mut picked = join(entries.iter().map(|entry| self.of(&entry.expr)), BoundedTrend::or);
        picked.trend = entries.iter().map(weight).map(Trend::scrambled).fold(picked.trend, Trend::and);
        picked
    }
}

fn join(
    parts: impl Iterator<Item = BoundedTrend>,
    operation: fn(BoundedTrend, BoundedTrend) -> BoundedTrend,
) -> BoundedTrend {
    parts.reduce(operation).unwrap_or(BoundedTrend::unbounded(Trend::Unknown))
}

/// For dice whose faces are all above 0.
fn another_die_never_lowers(suffixes: &[Suffix]) -> bool {
    let mut from_selection = suffixes.iter().skip_while(|suffix| !suffix.selects());
    let may_push_out_a_higher_die = matches!(from_selection.next(), Some(Suffix::Select(Selection::KeepLowest, _)));
    !may_push_out_a_higher_die && from_selection.all(|suffix| matches!(suffix, Suffix::AtLeast(_)))
}

/// With false below true.
fn trend_of_comparison(left: Trend, comparison: Comparison, right: Trend) -> Trend {
    let difference = left.and(right.flipped());
    match comparison {
        Comparison::Greater | Comparison::AtLeast => difference,
        Comparison::Less | Comparison::AtMost => difference.flipped(),
        Comparison::Equal | Comparison::Unequal => difference.scrambled(),
    }
}

#[cfg(test)]
mod tests;
