//! The checked value of one key.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::amount::{Amount, AmountForm, Expr};
use super::derived::{Derived, DerivedValue};
use super::fields::Fields;
use super::items::{NamedItem, read_items};
use super::key::{Key, Kind};
use super::pack::read_pack;
use super::raw::Raw;
use super::script::Script;
use super::share::{CRIT_DAMAGE_PERCENT, SHARE_PERCENT, Share, share, to_percent};
use super::time::{Millis, parse_time, seconds};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::text::quoted;

/// Where `true` or `false` may stand, these are hardly meant as the names of vars.
const FLAG_WORDS: [&str; 4] = ["true", "false", "yes", "no"];

/// A value that is valid for its key. The key's [`Kind`] decides which variant it is. A count, a time
/// or a share that is not written as a plain number is an `Amount`, or else [`Derived`].
///
/// Whatever is large stands behind an `Arc`, so that steps can share it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Amount(Amount),
    Derived(Arc<Derived>),
    /// The `max_hp` of a hero whose HP has no cap.
    Unlimited,
    Share(Arc<Share>),
    Flag(bool),
    Count(i64),
    Time(Millis),
    Text(Arc<str>),
    /// The names of steps.
    Names(Arc<[Box<str>]>),
    Items(Arc<[NamedItem]>),
    Script(Arc<Script>),
    /// The moves of a fighter, or the entries of a pack. There is at least one.
    Tables(Arc<[Fields]>),
}

impl Value {
    /// Checks `raw` as a value of `key`.
    pub fn read(key: Key, raw: &Raw) -> Result<Self> {
        // Fast path: most values of a long scenario are whole numbers of HP or of a stat.
        if let Kind::Stat { .. } | Kind::Hp { .. } = key.kind()
            && let Raw::Text(text) = raw
            && let Ok(number @ 0..=limits::AMOUNT) = text.parse::<i64>()
        {
            return Ok(Self::Amount(number.into()));
        }
        match Self::read_plain(key, raw) {
            Err(_) if key.kind().is_amount() && is_expression(key.kind(), raw) => Self::read_expression(key, raw),
            result => result,
        }
    }

    /// Reads an amount in the place of a plain count, time or share.
    fn read_expression(key: Key, raw: &Raw) -> Result<Self> {
        let amount = read_amount(raw)?;
        // A plain number is held to the key's range however it is spelled, as in `(0)`.
        let number = match amount.form() {
            AmountForm::Whole(number) => number.to_string(),
            AmountForm::Expr(Expr::Number(number) | Expr::Percent(number)) => number.to_string(),
            AmountForm::Expr(_) => return Self::of_amount(key, amount),
        };
        Self::read_plain(key, &number.as_str().into())
    }

    /// [`read`](Self::read), for a count, a time or a share only if it is a plain number.
    fn read_plain(key: Key, raw: &Raw) -> Result<Self> {
        Ok(match key.kind() {
            Kind::MaxHp if matches!(raw, Raw::Text(text) if text.trim() == "unlimited") => Self::Unlimited,
            Kind::MaxHp
            | Kind::Stat { .. }
            | Kind::Hp { .. }
            | Kind::Interval
            | Kind::AttackFormula
            | Kind::HitFormula => return Self::of_amount(key, read_amount(raw)?),
            Kind::Share { .. } => Self::read_share(raw, SHARE_PERCENT)?,
            Kind::CritDamage => Self::read_share(raw, CRIT_DAMAGE_PERCENT)?,
            Kind::FlagOrShare => match raw.as_flag() {
                Some(flag) => Self::Flag(flag),
                None => Self::read_share(raw, SHARE_PERCENT)?,
            },
            Kind::Flag => Self::Flag(read_flag(raw)?),
            Kind::Count { least, .. } => Self::Count(raw.count(least)?),
            Kind::Time { least } => Self::Time(read_time(raw, least)?),
            Kind::Text => Self::Text(raw.text("a name")?.into()),
            Kind::Names => Self::Names(read_names(raw)?),
            Kind::Items => Self::Items(read_items(key, raw)?.into()),
            Kind::Condition | Kind::Weight | Kind::Duration => {
                let amount = match raw.as_flag() {
                    Some(flag) if key.kind() == Kind::Condition => i64::from(flag).into(),
                    _ => Amount::parse(raw.text("an amount")?)?,
                };
                return Self::of_amount(key, amount);
            }
            Kind::Initiative => return Self::of_amount(key, Amount::parse(raw.text("an amount")?)?),
            Kind::Group => Self::Amount(Amount::parse_group(raw.text("a group, such as \"foes\"")?)?),
            Kind::Script => Self::Script(Script::parse(read_script_text(raw)?)?.into()),
            Kind::Moves => return Err(not_a_list_of_moves()),
            Kind::Pack => Self::Tables(read_pack(raw)?.into()),
        })
    }

    /// [`read`](Self::read) for an amount that is already parsed.
    pub(super) fn of_amount(key: Key, amount: Amount) -> Result<Self> {
        let amount = amount.fit(key)?;
        Ok(if key.kind().is_derived() { Self::Derived(Derived::new(amount).into()) } else { Self::Amount(amount) })
    }

    /// `true` or `false`, if it is the value of a `key` that holds a condition, and is just that.
    pub fn as_plain_condition(&self, key: Key) -> Option<bool> {
        let number = self.as_written()?.as_whole()?;
        (key.kind() == Kind::Condition && number <= 1).then_some(number == 1)
    }

    /// The amount that it is written as, if any.
    pub fn as_written(&self) -> Option<&Amount> {
        match self {
            Self::Amount(amount) => Some(amount),
            Self::Derived(derived) => Some(&derived.amount),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn as_count(&self) -> Option<u64> {
        match (self, self.derived_value()) {
            (Self::Count(count), _) | (_, Some(DerivedValue::Count(count))) => Some(*count as u64),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn as_time(&self) -> Option<Millis> {
        match (self, self.derived_value()) {
            (Self::Time(time), _) | (_, Some(DerivedValue::Time(time))) => Some(*time),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn as_share(&self) -> Option<&Share> {
        match (self, self.derived_value()) {
            (Self::Share(share), _) | (_, Some(DerivedValue::Share(share))) => Some(share),
            _ => None,
        }
    }

    #[inline]
    fn derived_value(&self) -> Option<&DerivedValue> {
        if let Self::Derived(derived) = self { derived.value.as_ref() } else { None }
    }

    fn read_share(raw: &Raw, percent: RangeInclusive<i64>) -> Result<Self> {
        Ok(Self::Share(Arc::new(Share::read(raw, percent)?)))
    }
}

/// Whether `raw` is meant as an expression, for a kind that is otherwise a plain count, time or share.
fn is_expression(kind: Kind, raw: &Raw) -> bool {
    let Raw::Text(text) = raw else { return false };
    let is_number = share(text).is_ok();
    let is_clock = text.contains(':') && !text.contains('(');
    let has_plain_form = kind.is_derived() || matches!(kind, Kind::Count { .. } | Kind::Share { .. });
    let is_misspelled_flag = kind == Kind::FlagOrShare && FLAG_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    has_plain_form && !is_number && !is_clock && !is_misspelled_flag
}

pub fn read_amount(raw: &Raw) -> Result<Amount> {
    match raw.text("an amount") {
        Ok(text) => text.parse(),
        Err(error) if matches!(raw, Raw::List(_)) => {
            Err(error.with_help("write a range as \"10..14\", and a choice as \"pick(10, 14)\""))
        }
        Err(error) => Err(error),
    }
}

pub(super) fn read_script_text<'r>(raw: &'r Raw) -> Result<&'r str> {
    raw.text("a script")
        .map_err(|error| error.with_help("a script is one text, with `;` or line ends between its statements"))
}

pub fn not_a_list_of_moves() -> Error {
    Error::invalid("expected a list of moves").with_help(
        "start each with [[hero.move]] or [[step.move]], in double brackets, or write move = [{ do = \"hit 2d6\" }]",
    )
}

fn read_flag(raw: &Raw) -> Result<bool> {
    if let Some(flag) = raw.as_flag() {
        return Ok(flag);
    }
    let text = raw.text("true or false")?;
    Err(Error::invalid(format!("expected true or false, found {}", quoted(text))))
}

/// `least` is 0, or 1 for a time that must be above 0.
fn read_time(raw: &Raw, least: Millis) -> Result<Millis> {
    let time = parse_time(raw.text("seconds")?)?;
    if time < least {
        return Err(Error::invalid("this time must be above 0"));
    }
    Ok(time)
}

/// Reads a list of names, or one name alone.
fn read_names(raw: &Raw) -> Result<Arc<[Box<str>]>> {
    let names = if let Raw::List(names) = raw { names } else { std::slice::from_ref(raw) };
    names.iter().map(|name| name.text("a step's name").map(Box::from)).collect()
}

/// Text that [`Value::read`] reads back as the same value, but for tables, and for names and items with commas.
/// Unlike values of one key have unlike texts.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Amount(amount) => amount.fmt(f),
            Self::Derived(derived) => derived.amount.fmt(f),
            Self::Unlimited => f.write_str("unlimited"),
            Self::Share(share) => write!(f, "{}%", to_percent(&share.exact)),
            Self::Flag(flag) => flag.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Time(time) => seconds(*time).fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Names(names) => names.join(", ").fmt(f),
            Self::Items(items) => {
                let items: Vec<_> = items.iter().map(|NamedItem { name, count }| format!("{name}: {count}")).collect();
                items.join(", ").fmt(f)
            }
            Self::Script(script) => script.fmt(f),
            Self::Tables(tables) => {
                let entries = |table: &Fields| -> Vec<_> {
                    table.iter().map(|(key, value)| (key.name(), value.to_string())).collect()
                };
                f.debug_list().entries(tables.iter().map(entries)).finish()
            }
        }
    }
}
