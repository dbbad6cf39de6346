//! Works out what no cell says by itself: the table's decimal mark, and each column's scale, ticks and clocks.

use std::cmp::Ordering;

use super::cells::{CellNumber, ColumnReader, LongClock};
use super::columns::Columns;
use super::grid::{Cell, Grid, Row};
use super::notices::TableNotices;
use super::numbers::{MarkMeaning, Notation, Spelling};
use super::remarks::Unit;
use super::sheet::Sheet;
use super::words;
use crate::diagnostic::{Error, Message, advice};
use crate::math::Rational;
use crate::model::{Key, Kind};
use crate::text::quoted;

/// The largest `crit_damage` that a scenario may have, as a factor. A larger number must be in percent.
const MAX_CRIT_FACTOR: i64 = 10;

/// Lets every clear number from the row at `first_row` on say which mark is the decimal one.
pub fn infer_notation(columns: &mut Columns, grid: &Grid, first_row: usize) {
    let mut notation = Notation::new(grid.separator);
    for row in grid.rows_from(first_row) {
        for (reader, cell) in columns.cells(row) {
            if reader.is_numeric()
                && cell.text.contains([',', '.'])
                && let Some(spelling) = reader.spelling(cell)
            {
                notation.learn_from(&spelling.number);
            }
        }
    }
    for reader in columns.readers_mut() {
        reader.notation = notation;
    }
}

/// Tells each reader the conventions that its column follows in `rows`, which are indices in the grid.
pub fn infer_for_columns(sheet: &Sheet, header: Row, rows: &[u32], columns: &mut Columns, notices: &mut TableNotices) {
    let rows = rows.iter().map(|&index| sheet.grid.row(index as usize));
    for reader in columns.readers_mut() {
        let name = quoted(&reader.column.name);
        let location = sheet.cell_location(header, header.get(reader.column.index));
        if let Some(number) = doubtful_scale(reader, rows.clone().filter_map(|row| row.get(reader.column.index))) {
            let (key, slot) = (reader.key.name(), &reader.column.name);
            let help = Message::from("write % in its header or its cells, or ")
                + advice::use_template(key, &format!("{{{slot}}}%"))
                + "; for shares of 1, "
                + advice::use_template(key, &format!("{{{slot}}} * 100%"));
            let error = Error::invalid(format!(
                "under {name}, {number} could be {number}% or {}%",
                &number * &Rational::int(100)
            ));
            notices.doubt(error.with_advice(help).located(Some(location.clone())));
        }
        for notice in infer_for_column(reader, rows.clone()) {
            notices.add(format!("{name} {notice}"), location.clone());
        }
    }
}

/// Gives a notice for each convention that was a guess, worded to follow the column's title.
fn infer_for_column<'a>(
    reader: &mut ColumnReader,
    rows: impl ExactSizeIterator<Item = Row<'a>> + Clone,
) -> Vec<String> {
    if !reader.is_numeric() {
        return Vec::new();
    }
    let row_count = rows.len();
    let column = reader.column.index;
    let cells = rows.filter_map(move |row| row.get(column));
    let kind = reader.key.kind();

    let mut notices = Vec::new();
    notices.extend(likely_thousands_notice(reader, cells.clone()));
    if reader.infers_scale && matches!(kind, Kind::Share { .. } | Kind::FlagOrShare | Kind::CritDamage) {
        notices.extend(infer_scale(reader, cells.clone()));
    }
    if matches!(kind, Kind::Flag | Kind::FlagOrShare) {
        notices.extend(infer_crosses(reader, cells.clone(), row_count));
    }
    if matches!(kind, Kind::Time { .. }) {
        notices.extend(infer_clocks(reader, cells));
    }
    notices
}

fn likely_thousands_notice<'a>(reader: &ColumnReader, mut cells: impl Iterator<Item = Cell<'a>>) -> Option<String> {
    let example = cells.find(|&cell| match reader.spelling(cell) {
        Some(CellNumber { number: Spelling::Ambiguous { mark, .. }, has_percent_sign: false }) => {
            reader.notation.meaning(mark, reader.expected()) == Some(MarkMeaning::LikelyThousands)
        }
        _ => false,
    })?;
    Some(format!("has thousands separators: {} is {}", example.text, example.text.replace([',', '.'], "")))
}

/// The largest plain number among `cells`, if they are chances that could be in shares of 1 or in percent.
fn doubtful_scale<'a>(reader: &ColumnReader, cells: impl Iterator<Item = Cell<'a>>) -> Option<Rational> {
    if !reader.infers_scale || reader.unit.is_some() || !matches!(reader.key.kind(), Kind::Share { .. }) {
        return None;
    }
    let numbers =
        cells.filter(|&cell| reader.unit_of_format(cell).is_none()).filter_map(|cell| reader.plain_number(cell));
    let numbers: Vec<_> = numbers.filter(|number| *number > Rational::ZERO).collect();
    let (least, largest) = (numbers.iter().min()?, numbers.iter().max()?);
    let is_in_doubt = match largest.cmp(&Rational::ONE) {
        Ordering::Less => false,
        // Blows often always land, but they are seldom always critical or dodged.
        Ordering::Equal => reader.key == Key::DodgeChance || (reader.key == Key::CritChance && least == largest),
        // A share may overshoot 1 a little, and hardly a blow lands less than once in a hundred.
        Ordering::Greater => *largest < Rational::int(2) || (reader.key == Key::HitChance && *least <= Rational::ONE),
    };
    is_in_doubt.then(|| if *largest < Rational::int(2) { largest } else { least }.clone())
}

/// Decides between `0.05` and `5` for a chance, or between `1.5` and `150` for `crit_damage`.
fn infer_scale<'a>(reader: &mut ColumnReader, cells: impl Iterator<Item = Cell<'a>>) -> Option<String> {
    let without_units = cells.filter(|&cell| reader.unit_of_format(cell).is_none());
    let largest = without_units.filter_map(|cell| reader.plain_number(cell)).max()?;
    if largest <= Rational::ZERO {
        return None;
    }
    let largest_valid = Rational::int(if reader.key == Key::CritDamage { MAX_CRIT_FACTOR } else { 1 });
    if reader.unit.is_none() && largest > largest_valid {
        reader.unit = Some(Unit::PERCENT);
    }
    let (scale, whole) = match reader.unit {
        Some(Unit::PERCENT) => ("in percent".to_owned(), 100),
        Some(Unit::PartsPer(whole)) => (format!("in parts of {whole}"), whole),
        // Here 1 is just a yes.
        _ if reader.key == Key::First && largest == Rational::ONE => return None,
        _ if reader.key == Key::CritDamage => ("as factors".to_owned(), 1),
        _ => ("as shares of 1".to_owned(), 1),
    };
    let percent = &largest * &Rational::ratio(100, whole.into());
    Some(format!("is read {scale}: {largest} is {percent}%"))
}

/// In Korea an X is the opposite of an O; elsewhere it ticks a box. If every row has one, nothing tells.
fn infer_crosses<'a>(
    reader: &mut ColumnReader,
    mut cells: impl Iterator<Item = Cell<'a>> + Clone,
    row_count: usize,
) -> Option<String> {
    let crosses = cells.clone().filter(|cell| words::is_cross(cell.text)).count();
    if crosses == 0 {
        return None;
    }
    let has_other_answers = cells.any(|cell| words::yes_or_no(cell.text).is_some());
    if has_other_answers || !reader.column.text.is_ascii() {
        reader.cross_means = Some(false);
    } else if crosses < row_count {
        reader.cross_means = Some(true);
        return Some("is read as ticks: x is yes".to_owned());
    }
    None
}

/// Spreadsheets turn a typed `1:30` into `1:30:00`. Only a time with other seconds shows that they have not.
fn infer_clocks<'a>(reader: &mut ColumnReader, mut cells: impl Iterator<Item = Cell<'a>> + Clone) -> Option<String> {
    let mut clocks = cells.clone().filter_map(|cell| LongClock::parse(cell.text));
    reader.clocks_may_be_padded = clocks.all(|clock| clock.has_zero_seconds);
    if !reader.clocks_may_be_padded {
        return None;
    }
    let example = cells.find(|cell| LongClock::parse(cell.text).is_some() && words::has_nonzero_digit(cell.text))?;
    Some(format!("is read as hours, minutes and seconds, as in {}", example.text))
}
