//! From a cell to the text that a scenario file would have for its key.

use std::borrow::Cow;

use super::column::Column;
use super::grid::{Cell, CellKind, Row};
use super::numbers::{self, Expected, MarkMeaning, Notation, Spelling, ascii_folded};
use super::remarks::{self, Meaning, Unit};
use super::words;
use crate::diagnostic::{Error, Result};
use crate::math::Rational;
use crate::model::{Key, Kind};
use crate::text::quoted;

/// A column that holds a key, with all that is needed to read its cells.
///
/// A cell cannot be read alone. `5` under `Crit` is `5%` if the column is in percent, `1,500` depends on the
/// table's other numbers, and `x` may be yes or no. The module `conventions` works these out, and notes them here.
#[derive(Clone)]
pub struct ColumnReader {
    pub column: Column,
    /// The key whose values the cells are written like.
    pub key: Key,
    pub unit: Option<Unit>,
    /// What the header says about the column and was not understood.
    pub unclear_remarks: Vec<String>,
    /// Whether numbers such as 5 may be taken for percentages, for want of a unit.
    pub infers_scale: bool,
    pub notation: Notation,
    /// What an `x` says here, if that is known.
    pub cross_means: Option<bool>,
    /// Whether `1:30:00` may be what a spreadsheet made of `1:30`.
    pub clocks_may_be_padded: bool,
}

/// A number in a cell, as a [`Spelling`] or as a value.
pub struct CellNumber<Number = Rational> {
    pub number: Number,
    pub has_percent_sign: bool,
}

/// The value of a cell as a scenario file would write it.
pub struct CellValue<'a> {
    pub cell: Cell<'a>,
    pub text: Cow<'a, str>,
    /// Whether it is 0 or no, and so may only fill its cell. As a name, it is neither.
    pub is_zero: bool,
    /// Says so if the value is not what the cell stores.
    pub notice: Option<String>,
}

impl ColumnReader {
    pub fn new(column: Column, key: Key) -> Self {
        let remarks = column.title.remarks.clone();
        let mut reader = Self {
            column,
            key,
            unit: None,
            unclear_remarks: Vec::new(),
            infers_scale: true,
            notation: Notation::default(),
            cross_means: None,
            clocks_may_be_padded: false,
        };
        for remark in remarks {
            reader.take_remark(remark);
        }
        reader
    }

    /// The reader of a column in the template of `key`. Its cells are read as they would be alone.
    pub fn in_template(column: Column, key: Key) -> Self {
        let has_unit_of = |key| {
            let mut meanings = column.title.remarks.iter().map(|remark| remarks::meaning(remark, key));
            meanings.any(|meaning| matches!(meaning, Meaning::Unit(_)))
        };
        // With an unknown title, it is read like a key that takes any number: a time, or else a stat.
        let read_like = match column.title.key().filter(|&own| holds_numbers(own)) {
            _ if matches!(key.kind(), Kind::Text | Kind::Names | Kind::Pack) => Key::Name,
            Some(own) => own,
            None if has_unit_of(Key::Wait) || (Unit::Seconds.suits(key) && !has_unit_of(Key::Hp)) => Key::Wait,
            None => Key::Hp,
        };
        Self::new(column, read_like)
    }

    /// Takes in something that the header says about the column. Of two units, the first counts.
    pub fn take_remark(&mut self, remark: String) {
        match remarks::meaning(&remark, self.key) {
            Meaning::Idle => {}
            Meaning::Unit(unit) if self.unit.is_none_or(|earlier| earlier == unit) => self.unit = Some(unit),
            Meaning::UnknownUnit => {
                self.infers_scale = false;
                self.unclear_remarks.push(remark);
            }
            Meaning::Unit(_) | Meaning::Unknown => self.unclear_remarks.push(remark),
        }
    }

    /// Its cell in `row`, if that is filled. A number that is merged over several columns counts in each, but
    /// a row's first cell is its label, as in `1st floor`.
    pub fn cell<'a>(&self, row: Row<'a>) -> Option<Cell<'a>> {
        if let Some(own) = row.get(self.column.index) {
            return Some(own);
        }
        let merged = row.merged_over(self.column.index)?;
        let is_number = words::starts_with_digit(merged.text) && merged.column != row.first().column;
        if is_number && self.is_numeric() { Some(merged) } else { None }
    }

    pub fn is_numeric(&self) -> bool {
        holds_numbers(self.key)
    }

    pub fn expected(&self) -> Expected {
        match self.key.kind() {
            Kind::Stat { .. } | Kind::Hp { .. } | Kind::Count { .. } => Expected::Whole,
            Kind::Share { .. } | Kind::FlagOrShare | Kind::CritDamage | Kind::HitFormula => Expected::BelowThousand,
            _ => Expected::Any,
        }
    }

    /// The value of `cell`, or none if it counts as empty.
    pub fn value<'a>(&self, cell: Cell<'a>) -> Result<Option<CellValue<'a>>> {
        check_has_value(cell)?;
        // A step or a monster may well be called `None`.
        let is_name = matches!(self.key.kind(), Kind::Text | Kind::Names) && !cell.text.eq_ignore_ascii_case("n/a");
        // Where an empty cell means one or always, `none` is its opposite.
        if matches!(self.key, Key::Count | Key::Hits | Key::Times | Key::HitChance)
            && cell.text.eq_ignore_ascii_case("none")
        {
            return Ok(Some(CellValue { cell, text: "0".into(), is_zero: true, notice: None }));
        }
        if words::is_dash(cell.text) || (!is_name && words::is_blank(cell.text)) {
            return Ok(None);
        }
        let mut notice = None;
        let text = if self.key.kind() == Kind::Items {
            ascii_folded(cell.text).replace(['\n', ';'], ",").into()
        } else if self.key.kind() == Kind::Pack {
            cell.text.replace(['\n', ';'], ",").into()
        } else if !self.is_numeric() {
            cell.text.into()
        } else if let Some(mut found) = self.number(cell)? {
            if let Some(shown) = self.whole_number_shown(cell, &found.number) {
                notice = Some(format!("{} is read as the {shown} that its cell shows", found.number));
                found.number = shown;
            }
            self.number_text(&found, self.unit_of(cell)?)
        } else {
            self.non_number_text(cell.text)?
        };
        let is_zero = self.key.kind() != Kind::Text && matches!(&*text, "0" | "false");
        Ok(Some(CellValue { cell, text, is_zero, notice }))
    }

    /// How the number in `cell` is spelled, if it holds just a number and perhaps a unit.
    pub fn spelling(&self, cell: Cell) -> Option<CellNumber<Spelling>> {
        let folded = ascii_folded(cell.text);
        let has_percent_sign = folded.ends_with('%');
        let text = folded.strip_suffix('%').map_or(&*folded, str::trim_end);
        let number = if cell.kind == CellKind::Text {
            // A leading apostrophe is how a spreadsheet is told to keep a number as text.
            Spelling::of(self.without_unit(text).trim().trim_start_matches('\''))?
        } else {
            Spelling::unmarked(Rational::parse(text)?)
        };
        Some(CellNumber { number, has_percent_sign })
    }

    /// `text` without a unit that changes nothing for this key, as in `3 s` or `x2`.
    fn without_unit<'a>(&self, text: &'a str) -> &'a str {
        let counts_seconds = matches!(self.unit, None | Some(Unit::Seconds));
        let units: &[&str] = match self.key.kind() {
            Kind::Time { .. } | Kind::Interval if counts_seconds => &["seconds", "sec", "s", "초"],
            Kind::CritDamage => &["x", "X", "×", "배"],
            Kind::Count { .. } => &["x", "X", "×", "마리", "회", "개"],
            _ => &[],
        };
        units.iter().find_map(|unit| text.strip_suffix(unit).or_else(|| text.strip_prefix(unit))).unwrap_or(text)
    }

    /// The number in `cell`, if it holds just that. It fails if nothing tells what `1,500` is.
    pub fn number(&self, cell: Cell) -> Result<Option<CellNumber>> {
        let Some(CellNumber { number: spelling, has_percent_sign }) = self.spelling(cell) else { return Ok(None) };
        let (if_thousands, mark) = match spelling {
            Spelling::Clear { value, .. } => return Ok(Some(CellNumber { number: value, has_percent_sign })),
            Spelling::Ambiguous { if_thousands, mark } => (if_thousands, mark),
        };
        let if_decimal = &if_thousands * &Rational::ratio(1, 1000);
        let expected = match self.key {
            // It is the one percentage that reaches `1,000%`.
            Key::CritDamage if has_percent_sign => Expected::Whole,
            _ if has_percent_sign => Expected::BelowThousand,
            _ => self.expected(),
        };
        let number = match self.notation.meaning(mark, expected) {
            Some(MarkMeaning::Decimal) => if_decimal,
            Some(MarkMeaning::Thousands | MarkMeaning::LikelyThousands) => if_thousands,
            None => {
                return Err(Error::invalid(format!("{} could be {if_thousands} or {if_decimal}", quoted(cell.text)))
                    .with_help("write it without a thousands separator, or with more or fewer than three decimals"));
            }
        };
        Ok(Some(CellNumber { number, has_percent_sign }))
    }

    /// The number in `cell`, if it clearly holds one and has no percent sign.
    pub fn plain_number(&self, cell: Cell) -> Option<Rational> {
        match self.number(cell) {
            Ok(Some(CellNumber { number, has_percent_sign: false })) => Some(number),
            _ => None,
        }
    }

    /// The unit in the number format of `cell`: `k` if it stores 2 and shows `2k`.
    pub fn unit_of_format(&self, cell: Cell) -> Option<Unit> {
        if let Meaning::Unit(unit) = remarks::meaning(&cell.label()?, self.key) { Some(unit) } else { None }
    }

    /// The unit of the number in `cell`. It fails if the cell shows another one than its column has.
    fn unit_of(&self, cell: Cell) -> Result<Option<Unit>> {
        let Some(shown) = self.unit_of_format(cell) else { return Ok(self.unit) };
        if self.unit.is_some_and(|unit| unit != shown) {
            let help = "take the unit out of the header or out of the number format";
            return Err(refusal(cell.shown.unwrap_or(cell.text), "shows another unit than its column has", help));
        }
        Ok(Some(shown))
    }

    /// The 100 that `cell` shows for a `stored` 99.6, in a column of whole numbers.
    fn whole_number_shown(&self, cell: Cell, stored: &Rational) -> Option<Rational> {
        let CellKind::RoundedNumber { decimals } = cell.kind else { return None };
        let has_unit = self.unit.is_some() || self.unit_of_format(cell).is_some();
        if self.expected() != Expected::Whole || has_unit || stored.as_int().is_some() {
            return None;
        }
        let scale = Rational::int(10).pow(decimals.into());
        let shown = (stored * &scale).round().checked_div(&scale)?;
        shown.as_int().is_some().then_some(shown)
    }

    /// A number of this column, converted from its `unit` to that of scenario files.
    fn number_text(&self, found: &CellNumber, unit: Option<Unit>) -> Cow<'static, str> {
        let number = &found.number;
        let is_flag = self.key.kind() == Kind::Flag;
        if *number == Rational::ZERO {
            return if is_flag { "false" } else { "0" }.into();
        }
        if is_flag && *number == Rational::ONE {
            return "true".into();
        }
        if found.has_percent_sign {
            return format!("{number}%").into();
        }
        let text = match unit {
            Some(Unit::PartsPer(whole)) => format!("{}%", number * &Rational::ratio(100, whole.into())),
            Some(Unit::Milliseconds) => (number * &Rational::ratio(1, 1000)).to_string(),
            Some(Unit::Minutes) => (number * &Rational::int(60)).to_string(),
            Some(Unit::MultiplesOf(factor)) => (number * &Rational::int(factor)).to_string(),
            Some(Unit::Seconds) | None => number.to_string(),
        };
        text.into()
    }

    /// A cell of a numeric column that is not just a number: yes or no, a clock, dice or a formula.
    fn non_number_text<'a>(&self, written: &'a str) -> Result<Cow<'a, str>> {
        let text = ascii_folded(written);
        let kind = self.key.kind();
        if matches!(kind, Kind::Flag | Kind::FlagOrShare | Kind::Condition) {
            if words::is_cross(&text) {
                let Some(flag) = self.cross_means else {
                    return Err(refusal(written, "could be yes or no", "write yes or no"));
                };
                return Ok(flag.to_string().into());
            }
            if let Some(flag) = words::yes_or_no(&text) {
                return Ok(flag.to_string().into());
            }
        }
        self.refuse_lookalikes(&text, written)?;
        if matches!(kind, Kind::Time { .. }) && text.contains(':') {
            return Ok(text.replace(',', ".").into());
        }
        // In a column of percentages, `50% + level * 1%` says for itself what it counts in.
        let has_own_unit = self.unit == Some(Unit::PERCENT) && text.contains('%');
        if kind.is_amount() && !has_own_unit && self.unit.is_some_and(|unit| unit != Unit::Seconds) {
            let fault = "is not a plain number, and its column has a unit";
            return Err(refusal(written, fault, "write a plain number, or take the unit out of the header"));
        }
        Ok(text)
    }

    /// Refuses `text` that could pass for an amount or a time, but is unlikely to be meant as that one.
    fn refuse_lookalikes(&self, text: &str, written: &str) -> Result<()> {
        let error = if numbers::is_date(text) {
            date_refusal(written)
        } else if self.expected() == Expected::Whole && is_rising_pair(text) {
            refusal(written, "is a date or a pair of numbers", "write one number, or a range as 10..14")
        } else if text.starts_with('=') {
            let help = "export the values, or write an amount without the `=`";
            refusal(written, "is a formula without a saved value", help)
        } else if words::is_among(text, "inf infinity") {
            refusal(written, "is not a number", "write a very large one, such as 1e15")
        } else if self.clocks_may_be_padded && LongClock::parse(text).is_some_and(|clock| clock.hours > 0) {
            let help = "spreadsheets turn a typed 1:30 into 1:30:00; write it in seconds, such as 90";
            refusal(written, "could be hours and minutes, or minutes and seconds", help)
        } else {
            return Ok(());
        };
        Err(error)
    }
}

/// Whether `key` holds anything but names and scripts.
pub fn holds_numbers(key: Key) -> bool {
    !matches!(key.kind(), Kind::Text | Kind::Names | Kind::Items | Kind::Script | Kind::Moves | Kind::Pack)
}

/// A time in three parts, such as `1:30:00`.
pub struct LongClock {
    hours: u32,
    pub has_zero_seconds: bool,
}

impl LongClock {
    pub fn parse(text: &str) -> Option<Self> {
        let (hours, rest) = text.split_once(':')?;
        let (_minutes, seconds) = rest.split_once(':')?;
        Some(Self { hours: hours.parse().ok()?, has_zero_seconds: seconds == "00" })
    }
}

/// Whether `text` is like `10/14`, which as a division would give at most 1.
fn is_rising_pair(text: &str) -> bool {
    slashed_pair(text).is_some_and(|(first, second)| first <= second)
}

/// The two numbers of a text like `450/300`.
pub fn slashed_pair(text: &str) -> Option<(u64, u64)> {
    let (first, second) = text.split_once('/')?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

/// Refuses a cell that has no value, whatever its column.
pub fn check_has_value(cell: Cell) -> Result<()> {
    let text = cell.text;
    let error = match cell.kind {
        CellKind::Date => date_refusal(text),
        CellKind::PartlyShownTime => {
            refusal(text, "is a time of which the cell shows only a part", "write it in seconds, such as 90")
        }
        CellKind::UnsavedFormula => {
            let help = "open the workbook in a spreadsheet program, let it calculate, and save it again";
            refusal(text, "is a formula without a saved value", help)
        }
        kind if kind == CellKind::FormulaError || is_exported_formula_error(text) => {
            refusal(text, "is the error of a formula", "repair the formula in the spreadsheet")
        }
        _ => return Ok(()),
    };
    Err(error)
}

/// Whether `text` is like Excel's `#REF!` or LibreOffice's `Err:502`.
fn is_exported_formula_error(text: &str) -> bool {
    let is_of_excel = text == "#N/A" || (text.starts_with('#') && text.ends_with(['!', '?']));
    (is_of_excel || text.starts_with("Err:")) && !text.contains(' ')
}

fn date_refusal(text: &str) -> Error {
    refusal(text, "is a date", "spreadsheets turn a typed 10-14 into a date; a range is written 10..14")
}

fn refusal(text: &str, fault: &str, help: &str) -> Error {
    Error::invalid(format!("{} {fault}", quoted(text))).with_help(help)
}
