//! Values that follow from the vars, such as `times = "2 * waves"`.
//!
//! Most amounts are evaluated when a run uses them. Counts of repeats and times cannot wait that long,
//! since the checks of a scenario rest on them. They are worked out when the scenario is built, and again
//! whenever a var changes.

use std::sync::Arc;

use super::amount::Amount;
use super::key::Kind;
use super::share::{CRIT_DAMAGE_PERCENT, SHARE_PERCENT, Share, to_percent};
use super::time::{Millis, whole_millis};
use super::vars::{Vars, with_its_vars};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::text::shortened;

/// A message shows so many characters of a number.
const MAX_DIGITS_SHOWN: usize = 30;

/// An amount that stands in the place of a plain count, time or share, with what it comes to.
#[derive(Clone, Debug, PartialEq)]
pub struct Derived {
    /// It does not roll, and reads only vars.
    pub amount: Amount,
    /// `None` until the scenario is built.
    pub value: Option<DerivedValue>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DerivedValue {
    Count(i64),
    Time(Millis),
    Share(Arc<Share>),
}

impl Derived {
    pub fn new(amount: Amount) -> Self {
        Self { amount, value: None }
    }

    /// The same amount, with its value as a key of `kind` under `vars`.
    pub(super) fn worked_out(&self, kind: Kind, vars: &Vars) -> Result<Self> {
        let exact = self.amount.exact(vars)?;
        let value = match kind {
            Kind::Count { .. } => DerivedValue::Count(self.count(&exact, vars)?),
            Kind::Time { least } => DerivedValue::Time(self.time(&exact, least, vars)?),
            _ => DerivedValue::Share(self.share(exact, kind, vars)?.into()),
        };
        Ok(Self { amount: self.amount.clone(), value: Some(value) })
    }

    /// Rounded down and at least 0, like any amount.
    fn count(&self, exact: &Rational, vars: &Vars) -> Result<i64> {
        match exact.floor().max(Rational::ZERO).as_int() {
            Some(count) if count <= limits::AMOUNT => Ok(count),
            _ => Err(self.too_large(vars)),
        }
    }

    /// Rounded down to a millisecond. `least` is 0, or 1 for a time that must be above 0.
    fn time(&self, seconds: &Rational, least: Millis, vars: &Vars) -> Result<Millis> {
        let millis = whole_millis(seconds);
        if millis < Rational::int(least) {
            let least_seconds = super::time::seconds(least);
            let error = self.out_of_range(&seconds.to_string(), &format!("at least {least_seconds} s"), vars);
            return Err(error.with_help(format!("guard it, as in `max({least_seconds}, x)`")));
        }
        match millis.as_int() {
            Some(millis) if millis <= limits::AMOUNT => Ok(millis),
            _ => Err(self.too_large(vars)),
        }
    }

    /// Not rounded.
    fn share(&self, exact: Rational, kind: Kind, vars: &Vars) -> Result<Share> {
        let allowed = if kind == Kind::CritDamage { CRIT_DAMAGE_PERCENT } else { SHARE_PERCENT };
        let (least, most) = allowed.into_inner();
        let percent = to_percent(&exact);
        if (Rational::int(least)..=Rational::int(most)).contains(&percent) {
            return Ok(Share::of(exact));
        }
        let shown = if percent.as_int().is_some() { format!("{percent}%") } else { exact.to_string() };
        let error = self.out_of_range(&shown, &format!("from {least}% to {most}%"), vars);
        Err(error.with_help(format!("guard it, as in `max({least}%, min(x, {most}%))`")))
    }

    fn out_of_range(&self, value: &str, allowed: &str, vars: &Vars) -> Error {
        let written = with_its_vars(&self.amount, vars);
        let value = shortened(value, MAX_DIGITS_SHOWN);
        Error::invalid(format!("{written} comes to {value}, and must be {allowed}"))
    }

    fn too_large(&self, vars: &Vars) -> Error {
        Error::overflow(&with_its_vars(&self.amount, vars))
    }
}
