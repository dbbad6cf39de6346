//! What `[expect]` asks of a scenario.

use super::{Raw, share};
use crate::error::{Error, Result};
use crate::math::Num;
use crate::text::quoted;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expect {
    pub survival: Option<Wanted>,
    /// The mean final HP of survivors.
    pub hp: Option<Wanted>,
}

/// A value, `>= x`, `<= x` or `a..b`.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    pub least: Option<Num>,
    pub most: Option<Num>,
    pub text: String,
}

impl Wanted {
    pub fn survival(raw: &Raw) -> Result<Self> {
        Self::read(raw, |text| {
            let number = share(text).ok().filter(|number| (Num::ZERO..=Num::ONE).contains(number));
            number.ok_or("a chance from 0 to 1, or from 0% to 100%")
        })
    }

    pub fn hp(raw: &Raw) -> Result<Self> {
        Self::read(raw, |text| {
            Num::parse(text.trim()).filter(|number| *number >= Num::ZERO).ok_or("a plain number of HP")
        })
    }

    fn read(raw: &Raw, number: impl Fn(&str) -> Result<Num, &'static str>) -> Result<Self> {
        const FORMS: &str = "a value, \">= x\", \"<= x\" or \"a..b\"";
        let text = raw.text(FORMS)?.trim();
        let number = |part: &str| {
            let unreadable = |wanted| Error::invalid(format!("expected {wanted}, found {}", quoted(part.trim())));
            number(part).map(Some).map_err(|wanted| unreadable(wanted).help(format!("write {FORMS}")))
        };
        let (least, most) = if let Some(least) = text.strip_prefix(">=") {
            (number(least)?, None)
        } else if let Some(most) = text.strip_prefix("<=") {
            (None, number(most)?)
        } else if let Some((least, most)) = text.split_once("..") {
            if most.contains('%') && !least.contains('%') && Num::parse(least.trim()) != Some(Num::ZERO) {
                return Err(Error::invalid(format!("in {}, only one end is a percentage", quoted(text)))
                    .help("put % on both ends"));
            }
            (number(least)?, number(most)?)
        } else {
            (number(text)?, number(text)?)
        };
        if most.is_some() && least > most {
            return Err(Error::invalid(format!("the range {} runs backwards", quoted(text))));
        }
        Ok(Self { least, most, text: text.to_owned() })
    }
}
