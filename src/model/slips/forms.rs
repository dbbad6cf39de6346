//! The forms by which an amount shows a slip, whatever the values of its names.

use crate::math::Rational;
use crate::model::amount::{Amount, Expr, Name, is_name};

impl Expr {
    /// Whether it has a minus before all of it, as `-curse`, `0 - 1d6` and `-2 * level` have.
    pub(super) fn is_negated(&self) -> bool {
        match self {
            Self::Number(number) | Self::Percent(number) => *number < Rational::ZERO,
            Self::Sum(terms) => {
                let mut terms = terms.iter().filter(|term| term.expr != Self::Number(Rational::ZERO)).peekable();
                terms.peek().is_some() && terms.all(|term| term.subtracted != term.expr.is_negated())
            }
            Self::Product(factors) => {
                let may_have_any_sign = |expr: &Self| matches!(expr, Self::Sum(_)) && !expr.is_negated();
                let negated = factors.iter().filter(|factor| factor.expr.is_negated()).count();
                negated % 2 == 1 && !factors.iter().any(|factor| may_have_any_sign(&factor.expr))
            }
            Self::Floor(part) | Self::Ceil(part) | Self::Round(part) => part.is_negated(),
            Self::Call { define, .. } => define.body.is_negated(),
            _ => false,
        }
    }

    /// Whether it can come only to whole numbers. As a chance, it then has none between never and always.
    pub(super) fn is_always_whole(&self) -> bool {
        match self {
            Self::Number(number) => number.is_whole(),
            Self::Percent(_) | Self::Power { .. } => false,
            Self::Product(factors) => factors.iter().all(|factor| !factor.divides && factor.expr.is_always_whole()),
            Self::If(choice) => choice.then.is_always_whole() && choice.otherwise.is_always_whole(),
            Self::Call { define, arguments } => {
                define.body.is_always_whole() && arguments.iter().all(Self::is_always_whole)
            }
            _ => {
                let mut is_whole = true;
                self.for_each_part(|part| is_whole &= part.is_always_whole());
                is_whole
            }
        }
    }

    /// Whether it adds a bare var or stat to a percentage, as `75% + acc - eva` does. Each point is then 100%.
    pub(super) fn adds_points_to_a_percentage(&self) -> bool {
        let Self::Sum(terms) = self else { return false };
        terms.iter().any(|term| matches!(term.expr, Self::Percent(_)))
            && terms.iter().any(|term| matches!(term.expr, Self::Name(Name::Var(_) | Name::Stat(_))))
    }

    /// Shows `visit` each comparison that touches several dice, also in a define, and whether it is a condition.
    pub(super) fn visit_dice_comparisons<'a>(&'a self, is_condition: bool, visit: &mut impl FnMut(&'a Self, bool)) {
        match self {
            Self::If(choice) => {
                choice.condition.visit_dice_comparisons(true, visit);
                choice.then.visit_dice_comparisons(is_condition, visit);
                choice.otherwise.visit_dice_comparisons(is_condition, visit);
                return;
            }
            Self::Compare { touches_dice: true, .. } => visit(self, is_condition),
            Self::Call { define, .. } => define.body.visit_dice_comparisons(is_condition, visit),
            _ => {}
        }
        let has_conditions = matches!(self, Self::Not(_) | Self::And(_) | Self::Or(_));
        self.for_each_part(|part| part.visit_dice_comparisons(has_conditions, visit));
    }
}

/// `5d6>=5` as `5d6cs>=5` and as `5d6 >= 5`, if `text` has just one comparison.
pub fn respelled_comparison(text: &str) -> Option<[String; 2]> {
    let is_sign = |character| ['<', '=', '>'].contains(&character);
    let (dice, rest) = text.split_at(text.find(is_sign)?);
    let (sign, target) = rest.split_at(rest.find(|character| !is_sign(character))?);
    let target = target.trim_start();
    let is_plain = target.starts_with(|first: char| first.is_ascii_digit() || first == '(');
    let counted = if is_plain { format!("{dice}cs{sign}{target}") } else { format!("{dice}cs{sign}({target})") };
    (!dice.ends_with([' ', '!']) && !target.contains(is_sign) && (is_plain || is_name(target)))
        .then(|| [counted, format!("{dice} {sign} {target}")])
}

/// Whether `text` only adds up whole numbers, dice and ranges. Most amounts do, and hide no slip.
pub fn is_plain_sum(text: &str) -> bool {
    text.split("..").all(|part| part.bytes().all(|byte| byte.is_ascii_digit() || b"d+ ".contains(&byte)))
}

/// Whether `text` has a 0 that stands alone, as `0%`, `0d6` and `50 * 0` have.
pub fn has_zero(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.').flat_map(|part| part.split(".."));
    numbers.any(|number| Rational::parse(number) == Some(Rational::ZERO))
}

/// The entries of a list such as `300/450/600` or `1d6+2/1d8+2`. `None` for what may well be a
/// division, such as `1000/17` or `8d6/2/2`.
pub fn slash_list(text: &str) -> Option<Vec<&str>> {
    if !text.contains('/') || text.contains('(') {
        return None;
    }
    let entries: Vec<&str> = text.split('/').map(str::trim).collect();
    let rolls = entries.iter().map(|entry| rolls_as_entry(entry)).collect::<Option<Vec<_>>>()?;
    let is_list = match rolls[..] {
        [first, second] => first && second,
        [true, ref divisors @ ..] => divisors.contains(&true),
        _ => true,
    };
    is_list.then_some(entries)
}

/// False for a number, true for dice or a range with or without a bonus, and `None` for what is no entry of a list.
fn rolls_as_entry(text: &str) -> Option<bool> {
    if text.bytes().all(|byte| byte.is_ascii_digit() || b".%".contains(&byte)) && !text.contains("..") {
        return Some(false);
    }
    let first_term: Amount = text.split(['+', '-']).next()?.parse().ok()?;
    first_term.rolls().then_some(true)
}
