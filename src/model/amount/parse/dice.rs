//! Dice notation. No spaces stand in it, and its letters may be in either case.
//!
//! ```text
//! dice   = "d" ( digits | "%" | "F" | "(" expression ")" ) { suffix } [ "cs" sign ( digits | "(" expression ")" ) ]
//! suffix = ("kh" | "k" | "kl" | "dh" | "dl") [ digits ] | "ro" [ "<=" ] digits | "min" digits | "!" | "!!"
//! ```

use super::{COMPARISONS, Parser, as_whole, hints};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Rational, Selection, Suffix};
use crate::model::amount::expr::{Comparison, DiceTerm, Expr, Faces, Success};
use crate::model::amount::words::continues_name;
use crate::text::quoted;

const SELECTIONS: [(&str, Selection); 5] = [
    ("kh", Selection::KeepHighest),
    ("kl", Selection::KeepLowest),
    ("dh", Selection::DropHighest),
    ("dl", Selection::DropLowest),
    ("k", Selection::KeepHighest),
];

/// The sides of `d%`.
const PERCENTILE_SIDES: i64 = 100;

/// Whether `text` starts with the `d` of dice.
pub fn starts_dice(text: &str) -> bool {
    matches!(text.as_bytes(), [b'd' | b'D', b'0'..=b'9' | b'%' | b'F' | b'f' | b'(', ..])
}

impl Parser<'_> {
    /// Reads dice from their `d` on.
    pub(super) fn dice(&mut self, count: Expr) -> Result<Expr> {
        self.scanner.eat_adjacent("d");
        let faces = self.faces()?;
        let suffixes = self.suffixes()?;
        let success = self.success()?;
        let keeps_one =
            matches!(suffixes.last(), Some(Suffix::Select(Selection::KeepHighest | Selection::KeepLowest, 1)));
        if as_whole(&count) != Some(1) && !keeps_one && success.is_none() {
            self.rest_after_several_dice = Some(self.scanner.rest().len());
        }
        if let Faces::UpTo(sides) = &faces
            && let Some(sides) = as_whole(sides)
            && let Some(count @ 1..) = as_whole(&count)
        {
            check_dice_in_digits(count, sides)?;
            if suffixes.is_empty() && success.is_none() {
                return Ok(Expr::Dice { count, sides });
            }
        }
        Ok(Expr::DiceTerm(Box::new(DiceTerm { count, faces, suffixes, success })))
    }

    fn faces(&mut self) -> Result<Faces> {
        if self.scanner.eat_adjacent("F") {
            return Ok(Faces::Fudge);
        }
        if self.scanner.eat_adjacent("%") {
            return Ok(Faces::UpTo(Expr::Number(Rational::int(PERCENTILE_SIDES))));
        }
        if self.scanner.rest().starts_with('(') {
            return Ok(Faces::UpTo(self.bracketed(Self::expression)?));
        }
        let digits = self.scanner.digits();
        match digits.parse() {
            Ok(sides) if sides <= limits::AMOUNT => Ok(Faces::UpTo(Expr::Number(Rational::int(sides)))),
            _ => Err(Error::overflow(&quoted(digits))),
        }
    }

    fn suffixes(&mut self) -> Result<Vec<Suffix>> {
        let mut suffixes = Vec::new();
        loop {
            let start = self.scanner;
            let Some(suffix) = self.suffix()? else { return Ok(suffixes) };
            if suffix.explodes() && suffixes.iter().any(Suffix::explodes) {
                self.scanner = start;
                return Err(self.unknown_suffix());
            }
            if suffixes.len() == limits::DICE_SUFFIXES {
                return Err(Error::limit("these dice have more than the limit of 8 suffixes"));
            }
            if suffix.explodes() && self.scanner.rest().starts_with(['<', '>']) {
                let problem = "has a comparison right after `!`, which other rollers take for the faces that explode";
                let fix = "only the highest face explodes here; compare the total with a space, as in `3d6! > 5`, or count dice with `3d6!cs>5`";
                self.slip(problem, fix.to_owned());
            }
            suffixes.push(suffix);
        }
    }

    fn suffix(&mut self) -> Result<Option<Suffix>> {
        let start = self.scanner;
        let rest = start.rest();
        let counts = { start }.eat_adjacent("cs");
        if counts || rest.starts_with("!=") || !rest.starts_with(|next| next == '!' || continues_name(next)) {
            return Ok(None);
        }
        if !rest.starts_with("!!=") && self.scanner.eat_adjacent("!!") {
            return Ok(Some(Suffix::Compound));
        }
        if self.scanner.eat_adjacent("!") {
            return Ok(Some(Suffix::Explode));
        }
        let suffix = if let Some((_, selection)) = SELECTIONS.iter().find(|(word, _)| self.scanner.eat_adjacent(word)) {
            Some(Suffix::Select(*selection, self.suffix_number()?.unwrap_or(1)))
        } else if self.scanner.eat_adjacent("ro<=") {
            self.suffix_number()?.map(|highest| Suffix::RerollBelow(highest + 1))
        } else if self.scanner.eat_adjacent("ro<") {
            let number = self.suffix_number()?;
            if let Some(number) = number {
                let fix =
                    format!("write `ro<={number}` to reroll a {number} too, or else `ro<={}`", (number - 1).max(0));
                self.slip(&format!("has `ro<{number}`, on which dice rollers disagree"), fix);
            }
            number.map(Suffix::RerollBelow)
        } else if self.scanner.eat_adjacent("ro") {
            self.suffix_number()?.map(Suffix::Reroll)
        } else if self.scanner.eat_adjacent("min") {
            self.suffix_number()?.map(Suffix::AtLeast)
        } else {
            None
        };
        if suffix.is_none() || self.scanner.rest().starts_with('(') {
            self.scanner = start;
            return Err(self.unknown_suffix());
        }
        Ok(suffix)
    }

    fn suffix_number(&mut self) -> Result<Option<i64>> {
        let digits = self.scanner.digits();
        match digits.parse() {
            _ if digits.is_empty() => Ok(None),
            Ok(number) if number <= limits::VALUES as i64 => Ok(Some(number)),
            _ => Err(Error::limit(format!("{} is past the limit of 1e7 in a suffix of dice", quoted(digits)))),
        }
    }

    fn unknown_suffix(&self) -> Error {
        let rest = self.scanner.rest();
        Error::invalid(format!("{} is not an amount: the dice cannot go on with {}", quoted(self.text), quoted(rest)))
            .with_help(hints::for_suffix(rest))
    }

    /// Reads `cs>=5`, if it comes next.
    fn success(&mut self) -> Result<Option<Success>> {
        let start = self.scanner;
        if !self.scanner.eat_adjacent("cs") {
            return Ok(None);
        }
        let mut signs = COMPARISONS.into_iter().filter(|(sign, _)| *sign != "!=").chain([("=", Comparison::Equal)]);
        let comparison = signs.find(|(sign, _)| self.scanner.eat_adjacent(sign)).map(|(_, comparison)| comparison);
        let target = if self.scanner.rest().starts_with('(') {
            Some(self.bracketed(Self::expression)?)
        } else {
            self.suffix_number()?.map(|number| Expr::Number(Rational::int(number)))
        };
        let (Some(comparison), Some(target)) = (comparison, target) else {
            self.scanner = start;
            return Err(self.unknown_suffix());
        };
        Ok(Some(Success { comparison, target }))
    }
}

fn check_dice_in_digits(count: i64, sides: i64) -> Result<()> {
    if sides <= 0 {
        Err(Error::invalid(format!("`{count}d{sides}` needs dice with at least one side")))
    } else if count > limits::DICE {
        Err(Error::limit(format!("`{count}d{sides}` is past the limit of 1e4 dice in a term")))
    } else {
        Ok(())
    }
}
