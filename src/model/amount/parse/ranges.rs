//! Ranges, in all their spellings: `10..14`, `10~14`, `10–14`, `10 to 14`, `0..atk`.

use super::scanner::Scanner;
use super::{EN_DASH, MINUS, Parser, as_whole};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::amount::expr::{Addend, Expr};
use crate::model::amount::words::continues_name;
use crate::model::share::to_percent;
use crate::text::quoted;

/// With the full-width tilde and the wave dash of East Asian pages.
const TILDES: [char; 3] = ['~', '～', '〜'];

impl<'a> Parser<'a> {
    /// Reads an atom or a range, and says whether it was a range.
    pub(super) fn range(&mut self) -> Result<(Expr, bool)> {
        self.scanner.skip_space();
        let start = self.scanner;
        let low = self.atom()?;
        let low_text = self.read_since(start);
        let is_dashed = self.eat_dash_after(low_text);
        if !is_dashed && !self.scanner.eat("..") && !self.scanner.eat_sign(&TILDES) && !self.scanner.eat_word("to") {
            return Ok((low, false));
        }
        let has_sign = self.scanner.eat_sign(&MINUS);
        self.scanner.skip_space();
        let high_start = self.scanner;
        let high = self.atom()?;
        let text = self.read_since(start);
        if has_sign {
            return Err(negative_end(text));
        }
        check_end(&low, low_text, text)?;
        check_end(&high, self.read_since(high_start), text)?;
        let range = match (as_whole(&low), as_whole(&high)) {
            (Some(low), Some(high)) if is_dashed && low > high => {
                return Err(backwards(text).with_help(format!("write `{high}..{low}`, or subtract with `-`")));
            }
            (Some(low), Some(high)) => range_in_digits(low, high)?,
            _ => Expr::ComputedRange { low: Box::new(low), high: Box::new(high) },
        };
        Ok((range, true))
    }

    /// Notes a slip if a sum, which has been read from `start`, takes a number from a smaller one as `10-14+8` does.
    /// Further on in a sum it has no spaces, and beside a d20 it needs one before it: `d20+2-5` is a bonus and a penalty.
    pub(super) fn check_for_dashed_range(&mut self, terms: &[Addend], start: Scanner<'a>) {
        let text = self.read_since(start);
        // A number in brackets is no end of a range.
        let is_bare = text.starts_with(|first: char| first.is_ascii_digit()) && !text.contains("- (");
        for (index, pair) in terms.windows(2).enumerate() {
            let [Addend { subtracted: false, expr: low }, Addend { subtracted: true, expr: high }] = pair else {
                continue;
            };
            let range = match (low, high) {
                (Expr::Number(low), Expr::Number(high)) if low < high => {
                    let lead = if self.text.to_lowercase().contains("d20") { " " } else { "" };
                    let is_set_apart = || text.contains(&format!("{lead}{low}-{high}"));
                    let is_suspect = if index == 0 { is_bare && !text.starts_with("0 ") } else { is_set_apart() };
                    is_suspect.then(|| (format!("{low}..{high}"), (low - high).to_string()))
                }
                (Expr::Number(low), Expr::Product(factors)) if index == 0 && text.starts_with(&format!("{low}-")) => {
                    match &factors[0].expr {
                        Expr::Number(high) if *low > Rational::ONE && low < high => {
                            Some((format!("{low}..{high}"), format!("{low} - {high}")))
                        }
                        _ => None,
                    }
                }
                (Expr::Percent(low), Expr::Percent(high)) if low < high && index == 0 && is_bare => {
                    let range = format!("({}..{}) * 1%", to_percent(low), to_percent(high));
                    Some((range, format!("{}%", to_percent(&(low - high)))))
                }
                _ => None,
            };
            if let Some((range, difference)) = range {
                let fix = format!("for a range write `{range}`, and for the difference `{difference}`");
                return self.slip("has a dash that is read as minus, and takes a number from a smaller one", fix);
            }
        }
    }

    /// Reads an en dash, if it stands between `before` and another whole number. Says whether it did.
    fn eat_dash_after(&mut self, before: &str) -> bool {
        let mut ahead = self.scanner;
        if !ahead.eat_sign(&[EN_DASH]) || !before.bytes().all(|byte| byte.is_ascii_digit()) {
            return false;
        }
        ahead.skip_space();
        let after_dash = ahead;
        let is_whole = !ahead.digits().is_empty()
            && !ahead.rest().starts_with(continues_name)
            && !ahead.peek().is_some_and(|next| next == '.' || next == '%' || TILDES.contains(&next));
        if is_whole {
            self.scanner = after_dash;
        }
        is_whole
    }
}

/// Refuses an end of `range` that is too large, or that would silently be rounded, as in `atk * 0.9..1.1`.
fn check_end(end: &Expr, end_text: &str, range: &str) -> Result<()> {
    let is_fraction = match end {
        Expr::Number(number) if number.abs() > Rational::int(limits::AMOUNT) => {
            return Err(Error::overflow(&quoted(end_text)));
        }
        Expr::Number(number) => !number.is_whole() && !end_text.starts_with('('),
        Expr::Percent(_) => true,
        _ => false,
    };
    if !is_fraction {
        return Ok(());
    }
    Err(Error::invalid(format!("the range {} has an end that is not a whole number", quoted(range)))
        .with_help("a range gives whole numbers; for 90% to 110% of 200, write `200 * (90..110) / 100`"))
}

pub fn range_in_digits(low: i64, high: i64) -> Result<Expr> {
    if low > high {
        let help = if high < 0 { "write the lower end first".to_owned() } else { format!("write `{high}..{low}`") };
        Err(backwards(&format!("{low}..{high}")).with_help(help))
    } else {
        Ok(Expr::Range { low, high })
    }
}

fn backwards(range: &str) -> Error {
    Error::invalid(format!("the range `{range}` runs backwards"))
}

pub fn negative_end(range: &str) -> Error {
    Error::invalid(format!("the range {} has a negative end", quoted(range)))
        .with_help("put that end in brackets, as in `(-2)..2`, or write `-(1..3)` to subtract a roll")
}
