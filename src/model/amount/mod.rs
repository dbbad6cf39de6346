//! Amounts, and the small language in which they are written.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`parse`] | Turns a text such as `2d6+3` into the syntax tree of [`expr`]. |
//! | [`group`] | The groups of fighters that an amount can count, and a `target` can name. |
//! | [`fit`] | Checks that an amount suits its key. |
//! | [`defines`] | Turns the `[define]` table into amounts that others can use. |
//! | [`evaluation`] | Works out what an amount can come to. |
//!
//! # Settling
//!
//! An amount is parsed as soon as it is read, when the scenario's vars and defines may still be to come.
//! So some of its words are open: `swing(2)` may be a define or a slip, and `dF` a die or a var. When
//! the scenario is built, such an amount is *settled*: parsed again with the whole [`Vocabulary`].

mod defines;
mod evaluation;
mod expr;
mod fit;
mod group;
mod name;
mod parse;
mod percentages;
mod slip;
mod state;
mod vocabulary;
mod words;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use defines::{DefineHeader, Definition, Definitions};
pub(crate) use evaluation::{Cases, Evaluation, FormulaStats, Mixture, Outcomes, RolledDice, State};
use expr::Contents;
pub(crate) use expr::{Comparison, Define, DiceTerm, Expr, Faces, Name, PickEntry, Stat, Weight};
pub(crate) use group::{Filter, Gives, Group, GroupBase};
pub(super) use name::DEALT;
use parse::Parsed;
pub(super) use parse::wrong_count;
pub(super) use slip::Slip;
pub(crate) use state::{Property, Side, StateName, Who};
pub(super) use vocabulary::{Defines, HeroNames, LetNames, Locals, Vars, Vocabulary, unknown_var};
pub(crate) use words::is_name;
pub(super) use words::{continues_name, first_token, has_a_meaning, is_keyword, starts_name};

use super::share::to_percent;
use crate::diagnostic::{Error, Result};
use crate::limits;

/// A quantity of HP or of a stat: a number, a roll or a formula.
///
/// Whole numbers convert with [`From`]; anything else is parsed from the amount language, which
/// has dice (`2d6+3`, `4d6kh3`), ranges (`10..14`), weighted picks (`pick(4: 10, 2d8: 1)`), shares of
/// max HP (`25%`), exact arithmetic, functions, conditions, vars and defines. `docs/amounts.md` in the
/// repository describes it. Names are looked up when the scenario is built.
///
/// ```
/// use onehp::Amount;
///
/// let trap: Amount = "2d6+3".parse()?;
/// assert_eq!(trap.to_string(), "2d6+3");
/// assert!("14..10".parse::<Amount>().is_err());
/// # Ok::<(), onehp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    repr: AmountRepr,
}

#[derive(Clone, Debug, PartialEq)]
enum AmountRepr {
    /// Most amounts are whole numbers, which need no allocation.
    Whole(i64),
    Written(Arc<Written>),
}

/// An amount that is not a plain whole number.
#[derive(Debug, PartialEq)]
struct Written {
    text: Box<str>,
    expr: Expr,
    contents: Contents,
    /// How a pasted form, such as `61-73`, was read.
    notice: Option<String>,
    slip: Option<Slip>,
    /// Present if the amount cannot be checked before it is settled.
    open: Option<OpenWords>,
}

/// The words of an amount that are dice or an operator unless the scenario names something so: `dF`, `not`.
type OpenWords = Vec<Box<str>>;

/// What there is to evaluate in an amount.
#[derive(Clone, Copy)]
pub(crate) enum AmountForm<'a> {
    Whole(i64),
    Expr(&'a Expr),
}

impl Amount {
    fn of_whole(value: i64) -> Self {
        Self { repr: AmountRepr::Whole(value) }
    }

    /// Like [`from_str`](Self::from_str), but an error says which words of the text are at fault.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(value) = text.parse() {
            return Ok(Self::of_whole(value));
        }
        if text.len() > limits::TEXT_BYTES {
            return Err(Error::limit("this amount is past the limit of 16 MB of text"));
        }
        Ok(Self::of_parsed(text, parse::without_vocabulary(text)?))
    }

    /// Reads a group of fighters, which is kept and settled as an amount is.
    pub(super) fn parse_group(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.len() > limits::TEXT_BYTES {
            return Err(Error::limit("this group is past the limit of 16 MB of text"));
        }
        Ok(Self::of_parsed(text, parse::group(text, None)?))
    }

    /// The group, if it is one and no number.
    pub(crate) fn as_group(&self) -> Option<&Group> {
        let AmountForm::Expr(Expr::Group(group)) = self.form() else { return None };
        matches!(group.gives, Gives::Members | Gives::Random(_)).then_some(group)
    }

    fn of_parsed(text: &str, parsed: Parsed) -> Self {
        // `1e6` and `12.0` are whole numbers too.
        if let Expr::Number(number) = &parsed.expr
            && let Some(value) = number.as_int()
        {
            return Self::of_whole(value);
        }
        let contents = parsed.expr.contents();
        let open = if parsed.is_open { Some(parsed.open_words) } else { None };
        let written =
            Written { text: text.into(), expr: parsed.expr, contents, notice: parsed.notice, slip: parsed.slip, open };
        Self { repr: AmountRepr::Written(Arc::new(written)) }
    }

    /// Whether it cannot be checked before it is settled.
    pub(super) fn is_open(&self) -> bool {
        matches!(&self.repr, AmountRepr::Written(written) if written.open.is_some())
    }

    /// Whether settling could change it, or find a fault that only the defines can explain.
    pub(super) fn needs_settling(&self, vocabulary: Vocabulary) -> bool {
        let is_group = |word: &str| GroupBase::of_word(word).is_some() || vocabulary.heroes.contains(word);
        let may_be_no_var = |word: &str| !vocabulary.defines.is_empty() || word == DEALT || is_group(word);
        let may_change = |name: &Name| match name {
            Name::Var(word) => !vocabulary.vars.contains_key(word) && may_be_no_var(word),
            Name::State(state) => !matches!(state.who, Who::Named(_)) && vocabulary.heroes.contains(state.who.word()),
            _ => false,
        };
        self.is_open() || self.names().iter().any(may_change)
    }

    /// The same text, read with all that the scenario names.
    pub(super) fn settled(&self, vocabulary: Vocabulary) -> Result<Self> {
        self.settled_among(vocabulary, Locals::None)
    }

    /// The same, where `locals` are named too.
    pub(super) fn settled_among(&self, vocabulary: Vocabulary, locals: Locals) -> Result<Self> {
        let Some(text) = self.text() else { return Ok(self.clone()) };
        let parsed = match self.as_group() {
            Some(_) => parse::group(text, Some((vocabulary, locals)))?,
            None => parse::with_vocabulary(text, vocabulary, locals)?,
        };
        Ok(Self::of_parsed(text, parsed))
    }

    /// Whether it may as well be a phrase that describes a column, such as `time to kill` or `health (points)`.
    pub(crate) fn may_be_a_phrase(&self, definitions: &Definitions) -> bool {
        let AmountRepr::Written(written) = &self.repr else { return false };
        let mut may_be =
            written.text.contains(['×', '÷', '−', '–', '^']) || matches!(written.expr, Expr::Compare { .. });
        let mut uses_define = false;
        written.expr.walk(&mut |part| match part {
            Expr::UnsettledCall(call) if definitions.has(&call.name) => uses_define = true,
            Expr::Name(name) => uses_define |= definitions.has(name.as_str()),
            Expr::UnsettledCall(_) | Expr::ComputedRange { .. } | Expr::Not(_) | Expr::And(_) | Expr::Or(_) => {
                may_be = true
            }
            _ => {}
        });
        // Sheets describe their columns by paths such as `monster.hp`.
        self.reads_state() || (may_be && !uses_define)
    }

    /// The number as text, if it is just the name of a define that is a plain number or percentage.
    pub(super) fn named_number(&self) -> Option<String> {
        let AmountForm::Expr(call @ Expr::Call { .. }) = self.form() else { return None };
        match call.behind_names() {
            Expr::Number(number) => Some(number.to_string()),
            Expr::Percent(share) => Some(format!("{}%", to_percent(share))),
            _ => None,
        }
    }

    /// Whether it would read a var called `word`, if there were one.
    pub(super) fn may_read_var(&self, word: &str) -> bool {
        self.reads(&Name::Var(word.into())) || self.open_words().any(|open| open == word)
    }

    fn open_words(&self) -> impl Iterator<Item = &str> {
        let words = if let AmountRepr::Written(written) = &self.repr { written.open.as_deref() } else { None };
        words.into_iter().flatten().map(Box::as_ref)
    }

    /// How it is read as the value of a key that `is_rounded` or not, if that is not quite what it says.
    pub(super) fn notice(&self, is_rounded: bool) -> Option<String> {
        let AmountRepr::Written(written) = &self.repr else { return None };
        match written.expr.behind_names() {
            Expr::Number(number) if is_rounded && !number.is_whole() => {
                Some(format!("{number} is rounded down to {}", number.floor()))
            }
            _ => written.notice.clone(),
        }
    }

    /// The slip that its text shows by itself, if any.
    pub(super) fn slip(&self) -> Option<&Slip> {
        if let AmountRepr::Written(written) = &self.repr { written.slip.as_ref() } else { None }
    }

    #[inline]
    pub(crate) fn form(&self) -> AmountForm<'_> {
        match &self.repr {
            AmountRepr::Whole(value) => AmountForm::Whole(*value),
            AmountRepr::Written(written) => AmountForm::Expr(&written.expr),
        }
    }

    /// The number, if it is a plain whole number.
    #[inline]
    pub(crate) fn as_whole(&self) -> Option<i64> {
        match self.repr {
            AmountRepr::Whole(value) => Some(value),
            AmountRepr::Written(_) => None,
        }
    }

    /// The text, unless it is a plain whole number.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.repr {
            AmountRepr::Whole(_) => None,
            AmountRepr::Written(written) => Some(&written.text),
        }
    }

    /// Whether it has dice, a range or a pick.
    pub(crate) fn rolls(&self) -> bool {
        matches!(&self.repr, AmountRepr::Written(written) if written.contents.rolls)
    }

    /// The names that it reads: sorted, each once.
    pub(crate) fn names(&self) -> &[Name] {
        match &self.repr {
            AmountRepr::Whole(_) => &[],
            AmountRepr::Written(written) => &written.contents.names,
        }
    }

    pub(crate) fn reads(&self, name: &Name) -> bool {
        self.names().contains(name)
    }

    /// Whether it reads a fighter, a group, `dealt` or a name that `let` gave.
    #[inline]
    pub(crate) fn reads_state(&self) -> bool {
        self.names().iter().any(Name::is_state)
    }

    /// The bytes at which its text first has `name`; all of them if only a define reads that.
    pub(super) fn span_of(&self, name: &Name) -> Range<usize> {
        let text = self.text().unwrap_or_default();
        words::find_word(text, name.as_str()).unwrap_or(0..text.len())
    }
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).map_err(Error::widened)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.repr {
            AmountRepr::Whole(value) => value.fmt(f),
            AmountRepr::Written(written) => written.text.fmt(f),
        }
    }
}

macro_rules! from_whole {
    ($($number:ty),*) => {$(
        impl From<$number> for Amount {
            /// A number that its key does not take, such as negative damage, is refused when the scenario is built.
            fn from(value: $number) -> Self {
                Self::of_whole(i128::from(value).min(i64::MAX.into()) as i64)
            }
        }
    )*};
}

from_whole!(i32, u32, i64, u64);
