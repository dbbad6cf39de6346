//! What `[expect]` asks of a scenario: the ranges in which its results should lie.

use super::raw::Raw;
use super::share::share;
use crate::diagnostic::{Error, Result};
use crate::math::Rational;
use crate::text::quoted;

/// The ways to write a range, for messages.
const FORMS: &str = "a value, \">= x\", \"<= x\", \"a..b\" or \"x ± y\"";

/// The `[expect]` table of a scenario.
#[derive(Clone, Debug, Default)]
pub struct Expect {
    /// The chance to survive.
    pub survival: Option<ExpectedRange>,
    /// The mean final HP of survivors.
    pub hp: Option<ExpectedRange>,
    /// Why one that reads a column could not be filled in. Only a check fails for that.
    pub unfilled: Option<Error>,
}

impl Expect {
    pub fn is_empty(&self) -> bool {
        self.survival.is_none() && self.hp.is_none() && self.unfilled.is_none()
    }
}

/// A value, `>= x`, `<= x`, `a..b` or `x ± y`. Both ends are included, and a value is both ends at once.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpectedRange {
    pub least: Option<Rational>,
    pub most: Option<Rational>,
    /// As it was written.
    pub text: String,
}

impl ExpectedRange {
    /// Reads a range of chances.
    pub fn survival(raw: &Raw) -> Result<Self> {
        Self::read(raw, parse_chance)
    }

    /// Reads a range of HP.
    pub fn hp(raw: &Raw) -> Result<Self> {
        Self::read(raw, parse_hp)
    }

    pub fn around(middle: &Rational, margin: &Rational, text: String) -> Self {
        Self { least: Some(middle - margin), most: Some(middle + margin), text }
    }

    /// The one figure that stands for it: its middle, or its only end.
    pub fn aim(&self) -> Rational {
        match (&self.least, &self.most) {
            (Some(least), Some(most)) => &(least + most) * &Rational::ratio(1, 2),
            (least, most) => least.as_ref().or(most.as_ref()).cloned().unwrap_or(Rational::ZERO),
        }
    }

    fn read(raw: &Raw, parse_end: fn(&str) -> Result<Rational>) -> Result<Self> {
        let text = raw.text(FORMS)?.trim();
        if let Some(least) = text.strip_prefix(">=") {
            return Ok(Self { least: Some(parse_end(least)?), most: None, text: text.to_owned() });
        }
        if let Some(most) = text.strip_prefix("<=") {
            return Ok(Self { least: None, most: Some(parse_end(most)?), text: text.to_owned() });
        }
        if let Some((middle, margin)) = ["±", "+-", "+/-"].iter().find_map(|sign| text.split_once(sign)) {
            // `90% ± 1` would mean any chance at all.
            if middle.contains('%') && !margin.contains('%') {
                return Err(Error::invalid(format!("in {}, the margin is not a percentage", quoted(text)))
                    .with_help("put % on it too"));
            }
            return Ok(Self::around(&parse_end(middle)?, &parse_end(margin)?, text.to_owned()));
        }
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        // `1..5%` would mean from 100% to 5%. Only 0 is the same with and without the sign.
        if most.contains('%') && !least.contains('%') && Rational::parse(least.trim()) != Some(Rational::ZERO) {
            return Err(Error::invalid(format!("in {}, only one end is a percentage", quoted(text)))
                .with_help("put % on both ends"));
        }
        let least = parse_end(least)?;
        let most = parse_end(most)?;
        if least > most {
            return Err(Error::invalid(format!("the range {} runs backwards", quoted(text))));
        }
        Ok(Self { least: Some(least), most: Some(most), text: text.to_owned() })
    }
}

fn parse_chance(text: &str) -> Result<Rational> {
    match share(text) {
        Ok(chance) if (Rational::ZERO..=Rational::ONE).contains(&chance) => Ok(chance),
        _ => Err(unreadable(text, "a chance from 0 to 1, or from 0% to 100%")),
    }
}

fn parse_hp(text: &str) -> Result<Rational> {
    match Rational::parse(text.trim()) {
        Some(hp) if hp >= Rational::ZERO => Ok(hp),
        _ => Err(unreadable(text, "a plain number of HP")),
    }
}

fn unreadable(text: &str, wanted: &str) -> Error {
    Error::invalid(format!("expected {wanted}, found {}", quoted(text.trim()))).with_help(format!("write {FORMS}"))
}
