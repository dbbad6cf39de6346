//! Two forms that are pasted from pages, and are read only as a whole amount: `61-73` and `15 (2d6 + 8)`.

use super::ranges::range_in_digits;
use super::{EN_DASH, MINUS, Parser};
use crate::diagnostic::Result;
use crate::limits;
use crate::math::Rational;
use crate::model::amount::expr::Expr;
use crate::text::quoted;

impl Parser<'_> {
    /// Reads all of the text if it has one of the forms, and else nothing.
    pub(super) fn pasted_form(&mut self) -> Result<Option<Expr>> {
        let mut ahead = self.scanner;
        let Ok(first @ ..=limits::AMOUNT) = ahead.digits().parse() else { return Ok(None) };
        let has_space = ahead.rest().starts_with(char::is_whitespace);
        let start = self.scanner;
        self.scanner = ahead;
        let expr = match ahead.peek() {
            Some('(') => self.stat_block(first, has_space)?,
            Some(sign) if sign != EN_DASH && MINUS.contains(&sign) => self.dashed_range(first)?,
            _ => None,
        };
        if expr.is_none() {
            self.scanner = start;
        }
        Ok(expr)
    }

    fn dashed_range(&mut self, low: i64) -> Result<Option<Expr>> {
        self.scanner.eat_sign(&MINUS);
        self.scanner.skip_space();
        let Ok(high @ ..=limits::AMOUNT) = self.scanner.digits().parse() else { return Ok(None) };
        if low >= high || self.scanner.peek().is_some() {
            return Ok(None);
        }
        self.notice = Some(format!("{} is read as the range `{low}..{high}`", quoted(self.text)));
        range_in_digits(low, high).map(Some)
    }

    /// A stat block gives the average, and then the dice. `2(1d6)` is more likely a product, so without a
    /// space the average has to be right.
    fn stat_block(&mut self, average: i64, has_space: bool) -> Result<Option<Expr>> {
        let start = self.scanner;
        let dice = self.bracketed(Self::expression)?;
        let mut has_dice = false;
        dice.walk(&mut |part| has_dice |= matches!(part, Expr::Dice { .. } | Expr::DiceTerm(_)));
        let is_right = mean(&dice).map(|mean| (&mean - &Rational::int(average)).abs() < Rational::ONE);
        if !has_dice || self.scanner.peek().is_some() || !(has_space || is_right == Some(true)) {
            return Ok(None);
        }
        let in_brackets = self.read_since(start);
        let only_dice = &in_brackets[1..in_brackets.len() - 1];
        if is_right != Some(false) {
            self.notice = Some(format!("{} is read as {}, without its average", quoted(self.text), quoted(only_dice)));
        } else {
            let fix =
                format!("write {} for the dice alone, or `{average} * ({only_dice})` for a product", quoted(only_dice));
            self.slip("has a number before its dice that is not their average", fix);
        }
        Ok(Some(dice))
    }
}

/// The mean of a sum of plain dice and numbers.
fn mean(expr: &Expr) -> Option<Rational> {
    match expr {
        Expr::Number(number) => Some(number.clone()),
        Expr::Dice { count, sides } => Some(Rational::ratio((count * (sides + 1)).into(), 2)),
        Expr::Sum(terms) => {
            let mut total = Rational::ZERO;
            for term in terms {
                let part = mean(&term.expr)?;
                total = if term.subtracted { &total - &part } else { &total + &part };
            }
            Some(total)
        }
        _ => None,
    }
}
