//! What a stored number means, given how its cell shows it.

use std::ops::Range;

use calamine::{ExcelDateTime, ExcelDateTimeType};

use super::format_code::{FormatCode, FormatCondition};
use crate::diagnostic::Result;
use crate::load::table::grid::{Budget, CellKind, CellPosition, Grid};
use crate::load::table::numbers::without_float_noise;
use crate::math::Rational;
use crate::model::{Millis, seconds};

pub const SECONDS_PER_DAY: f64 = 86_400.0;
const MILLIS_PER_DAY: f64 = 1000.0 * SECONDS_PER_DAY;
const MILLIS_PER_MINUTE: Millis = 60_000;

/// The days that a time may last. A larger number is a date of which the cell shows only the time of day.
const DAYS_OF_A_TIME: Range<f64> = 0.0..1000.0;
/// A day in the year 7375. Later ones are shown as this one, so that the calendar cannot overflow.
const LAST_DAY: f64 = 2e6;
/// From the first day of Excel's usual calendar to that of the one which counts from 1904.
const DAYS_UNTIL_1904: f64 = 1462.0;

/// What goes into the grid for one cell.
pub struct CellText {
    pub text: String,
    pub kind: CellKind,
    /// How a number is shown, if that is with words or leading zeros.
    pub shown: Option<String>,
}

impl CellText {
    pub fn new(text: impl Into<String>, kind: CellKind) -> Self {
        Self { text: text.into(), kind, shown: None }
    }

    pub fn put_into(&self, grid: &mut Grid, position: CellPosition, budget: &mut Budget) -> Result<()> {
        match &self.shown {
            Some(shown) => grid.put_shown(position, &self.text, shown, self.kind, budget),
            None => grid.put(position, &self.text, self.kind, budget),
        }
    }
}

/// One of Excel's formats. Its sections may each have a condition, as in `[<1]0%;0`.
#[derive(Clone, Default)]
pub struct ExcelFormat {
    sections: Vec<FormatSection>,
    counts_from_1904: bool,
}

/// How a part of a format shows a number, and what it writes around it.
#[derive(Clone, Default)]
struct FormatSection {
    condition: Option<FormatCondition>,
    number: NumberFormat,
    prefix: String,
    suffix: String,
    /// Leading zeros fill the number up to so many digits.
    least_digits: usize,
}

impl ExcelFormat {
    /// By its `code` if the file gives one, or else by its built-in `id`.
    pub fn new(id: u32, code: Option<&str>, counts_from_1904: bool) -> Self {
        let sections = match code.filter(|code| !code.eq_ignore_ascii_case("general")) {
            Some(code) => FormatCode::sections_of(code).into_iter().map(FormatSection::of).collect(),
            None => vec![FormatSection { number: NumberFormat::built_in(id), ..FormatSection::default() }],
        };
        Self { sections, counts_from_1904 }
    }

    pub fn is_general(&self) -> bool {
        self.sections.iter().all(|section| section.number == NumberFormat::General)
    }

    /// The text of a cell in this format that stores `value`. Sections without conditions differ only in how they
    /// show a sign or a zero, so the first stands for them all.
    pub fn show(&self, value: f64) -> CellText {
        let section =
            self.sections.iter().find(|section| section.condition.is_none_or(|condition| condition.holds(value)));
        let cell = section.map_or_else(|| NumberFormat::General.show(value), |section| section.show(value));
        if cell.kind == CellKind::Date && self.counts_from_1904 { show_date(value + DAYS_UNTIL_1904) } else { cell }
    }
}

impl FormatSection {
    fn of(code: FormatCode) -> Self {
        let (number, condition) = (code.format(), code.condition);
        // The `k` of a format that divides by 1000 only makes up for that.
        if !matches!(number, NumberFormat::General | NumberFormat::Fixed { .. }) || code.divides() {
            return Self { condition, number, ..Self::default() };
        }
        let whole_part = code.symbols.split(['.', 'e']).next().unwrap_or_default();
        let least_digits = whole_part.matches('0').count();
        Self { condition, number, least_digits, prefix: code.prefix, suffix: code.suffix }
    }

    fn show(&self, value: f64) -> CellText {
        let mut cell = self.number.show(value);
        let is_dressed = self.least_digits > 1 || !self.prefix.trim().is_empty() || !self.suffix.trim().is_empty();
        if is_dressed && cell.kind != CellKind::FormulaError {
            let shown = format!("{}{:0>width$}{}", self.prefix, cell.text, self.suffix, width = self.least_digits);
            cell.shown = Some(shown.trim().to_owned());
        }
        cell
    }
}

/// How a cell shows its number, as far as that bears on what the number means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NumberFormat {
    #[default]
    General,
    Fixed {
        decimals: u8,
    },
    /// 0.25 as 25%.
    Percent,
    /// 25 as 25%.
    LiteralPercentSign,
    Date,
    HoursMinutes,
    /// 90 minutes as 30:00.
    MinutesSeconds,
    /// 90 minutes as 90:00.
    ElapsedMinutesSeconds,
    HoursMinutesSeconds,
}

impl NumberFormat {
    /// The formats that ECMA-376 numbers, those for East Asian dates and times among them.
    fn built_in(id: u32) -> Self {
        match id {
            1 | 3 | 37 | 38 | 41 => Self::Fixed { decimals: 0 },
            2 | 4 | 39 | 40 | 43 => Self::Fixed { decimals: 2 },
            9 | 10 => Self::Percent,
            18 | 20 | 32 => Self::HoursMinutes,
            19 | 21 | 33 | 46 => Self::HoursMinutesSeconds,
            45 | 47 => Self::MinutesSeconds,
            14..=17 | 22 | 27..=36 | 50..=58 => Self::Date,
            _ => Self::General,
        }
    }

    /// The text of a cell in this format that stores `value`. Dates and times count in days.
    pub fn show(self, value: f64) -> CellText {
        let Some(number) = without_float_noise(value) else { return CellText::new("#NUM!", CellKind::FormulaError) };
        match self {
            Self::General => CellText::new(number.to_string(), CellKind::Number),
            Self::Fixed { decimals } => CellText::new(number.to_string(), CellKind::RoundedNumber { decimals }),
            Self::Percent => CellText::new(format!("{}%", &number * &Rational::int(100)), CellKind::Number),
            Self::LiteralPercentSign => CellText::new(format!("{number}%"), CellKind::Number),
            Self::Date => show_date(value),
            _ if !DAYS_OF_A_TIME.contains(&value) => show_date(value),
            _ => self.show_time((value * MILLIS_PER_DAY).round() as Millis),
        }
    }

    /// A typed `1:30` is stored as 90 minutes but shown as typed, so it is the shown text that counts.
    fn show_time(self, time: Millis) -> CellText {
        let all_minutes = time / MILLIS_PER_MINUTE;
        let hours = all_minutes / 60;
        let minutes = all_minutes % 60;
        let millis = time % MILLIS_PER_MINUTE;
        let padding = if millis < 10_000 { "0" } else { "" };
        let seconds = format!("{padding}{}", seconds(millis));
        match self {
            Self::HoursMinutes if millis == 0 => CellText::new(format!("{hours}:{minutes:02}"), CellKind::Text),
            Self::MinutesSeconds if hours == 0 => CellText::new(format!("{minutes}:{seconds}"), CellKind::Text),
            Self::ElapsedMinutesSeconds => CellText::new(format!("{all_minutes}:{seconds}"), CellKind::Text),
            Self::HoursMinutesSeconds => CellText::new(format!("{hours}:{minutes:02}:{seconds}"), CellKind::Text),
            _ => CellText::new(format!("{hours}:{minutes:02}:{seconds}"), CellKind::PartlyShownTime),
        }
    }
}

fn show_date(days: f64) -> CellText {
    let moment = ExcelDateTime::new(days.clamp(0.0, LAST_DAY), ExcelDateTimeType::DateTime, false);
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    CellText::new(format!("{year}-{month:02}-{day:02}"), CellKind::Date)
}

/// `01:30:00` in days.
pub fn clock_in_days(clock: &str) -> Option<f64> {
    let parts: Vec<f64> = clock.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [hours, minutes, seconds] = parts[..] else { return None };
    Some((hours * 3600.0 + minutes * 60.0 + seconds) / SECONDS_PER_DAY)
}
