//! OpenDocument spreadsheets.
//!
//! calamine neither tells 25% from 0.25 in them nor keeps their repeated rows sparse, so the XML is
//! read here. Each cell states its type, its value and the text that it shows, and the last two together
//! tell its number format.

use std::collections::HashSet;
use std::io::BufReader;
use std::ops::Range;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::archive::Archive;
use super::errors::{damaged, password_protected};
use super::number_format::{CellText, NumberFormat, SECONDS_PER_DAY};
use super::xml::attribute;
use crate::diagnostic::Result;
use crate::load::table::grid::{Budget, CellKind, CellPosition, Grid, Merge, Strike, trimmed};
use crate::load::table::words;

/// What a sheet is charged, even an empty one, so that a file cannot have millions.
const CELLS_PER_SHEET: u64 = 1000;
/// A count of repeats is cut to this. It is past every limit, and sums of it still do not overflow.
const MAX_REPEATS: u128 = 1 << 40;
/// A longer run of spaces is cut to this, so that a small file cannot ask for much memory.
const MAX_SPACES: u64 = 32;
/// A number that shows more decimals is taken as it is stored.
const MAX_ROUNDED_DECIMALS: u8 = 3;

/// Every sheet of the workbook in `archive`.
pub fn read(archive: &mut Archive, budget: &mut Budget) -> Result<Vec<Grid>> {
    if archive.text_of("META-INF/manifest.xml").contains("encryption-data") {
        return Err(password_protected());
    }
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.part("content.xml")?));
    xml.config_mut().expand_empty_elements = true;
    let mut workbook = OdsWorkbook::default();
    let mut buffer = Vec::new();
    let mut skipped = Vec::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) if is_comment_or_drawing(&tag) => {
                xml.read_to_end_into(tag.name(), &mut skipped).map_err(damaged)?;
            }
            Event::Start(tag) => workbook.start_element(&tag, budget)?,
            Event::End(tag) => workbook.end_element(tag.local_name().as_ref(), budget)?,
            Event::Text(text) => workbook.add_text(&text.xml10_content()),
            Event::CData(text) => workbook.add_text(&text.xml10_content()),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.xml10_content());
                workbook.add_text(&quick_xml::escape::unescape(&reference).map_err(damaged)?);
            }
            Event::Eof if workbook.grid.is_some() => return Err(damaged("a sheet does not end")),
            Event::Eof => return Ok(workbook.finished_grids),
            _ => {}
        }
    }
}

/// These hold paragraphs too, which are no part of a cell's text.
fn is_comment_or_drawing(tag: &BytesStart) -> bool {
    tag.local_name().as_ref() == "annotation" || tag.name().as_ref().starts_with("draw:")
}

/// A workbook as far as its XML has been read.
#[derive(Default)]
struct OdsWorkbook {
    finished_grids: Vec<Grid>,
    /// The name of the last style that was opened.
    style: String,
    styles_of_hidden_sheets: HashSet<String>,
    struck_styles: HashSet<String>,
    /// The columns whose cells are struck through unless they have a style of their own.
    struck_columns: Vec<Range<u64>>,
    is_row_struck: bool,

    /// The current sheet.
    grid: Option<Grid>,
    merges: Vec<Merge>,

    /// The current row, from 0, and how many equal rows it stands for.
    row: u64,
    row_repeats: u64,
    filled_in_row: Vec<EqualCells>,

    /// The current cell, and its column from 0.
    cell: XmlCell,
    column: u64,
    in_paragraph: bool,
}

/// Neighbours in a row that have the same content.
struct EqualCells {
    columns: Range<u64>,
    content: CellText,
    strike: Option<Strike>,
}

impl OdsWorkbook {
    fn start_element(&mut self, tag: &BytesStart, budget: &mut Budget) -> Result<()> {
        match tag.local_name().as_ref() {
            "style" => self.style = attribute(tag, "name")?.unwrap_or_default(),
            "table-properties" if attribute(tag, "display")?.as_deref() == Some("false") => {
                self.styles_of_hidden_sheets.insert(std::mem::take(&mut self.style));
            }
            "text-properties" if strikes_through(tag)? => {
                self.struck_styles.insert(self.style.clone());
            }
            "table" => self.start_sheet(tag, budget)?,
            "table-column" => {
                let columns = self.column..self.column.saturating_add(count_in(tag, "number-columns-repeated")?);
                self.column = columns.end;
                if self.is_struck(tag, "default-cell-style-name")? == Some(true) {
                    self.struck_columns.push(columns);
                }
            }
            "span" if self.is_struck(tag, "style-name")? == Some(true) => {
                self.cell.strike = self.cell.strike.max(Some(Strike::Part))
            }
            "table-row" => self.start_row(tag)?,
            "table-cell" | "covered-table-cell" => self.start_cell(tag)?,
            "p" => self.start_paragraph(),
            "s" => self.add_text(&" ".repeat(count_in(tag, "c")?.min(MAX_SPACES) as usize)),
            "tab" => self.add_text("\t"),
            "line-break" => self.add_text("\n"),
            _ => {}
        }
        Ok(())
    }

    fn end_element(&mut self, name: &str, budget: &mut Budget) -> Result<()> {
        match name {
            "table" => self.end_sheet(budget)?,
            "table-row" => self.end_row(budget)?,
            "table-cell" | "covered-table-cell" => self.end_cell(),
            "p" => self.in_paragraph = false,
            _ => {}
        }
        Ok(())
    }

    /// Whether the style that `tag` names under `name` strikes text through, if it names one.
    fn is_struck(&self, tag: &BytesStart, name: &str) -> Result<Option<bool>> {
        if self.struck_styles.is_empty() {
            return Ok(None);
        }
        Ok(attribute(tag, name)?.map(|style| self.struck_styles.contains(&style)))
    }

    fn start_sheet(&mut self, tag: &BytesStart, budget: &mut Budget) -> Result<()> {
        budget.spend_cells(CELLS_PER_SHEET)?;
        let is_hidden =
            attribute(tag, "style-name")?.is_some_and(|style| self.styles_of_hidden_sheets.contains(&style));
        self.grid = attribute(tag, "name")?.map(|name| Grid::of_sheet(&name, is_hidden));
        self.merges.clear();
        self.struck_columns.clear();
        self.column = 0;
        self.row = 0;
        Ok(())
    }

    fn end_sheet(&mut self, budget: &mut Budget) -> Result<()> {
        if let Some(mut grid) = self.grid.take() {
            grid.finish(&self.merges, budget)?;
            self.finished_grids.push(grid);
        }
        Ok(())
    }

    fn start_row(&mut self, tag: &BytesStart) -> Result<()> {
        self.row_repeats = count_in(tag, "number-rows-repeated")?;
        self.is_row_struck = self.is_struck(tag, "default-cell-style-name")? == Some(true);
        if let Some(grid) = &mut self.grid
            && attribute(tag, "visibility")?.is_some_and(|visibility| visibility != "visible")
        {
            grid.hidden_rows.push(self.row..self.row.saturating_add(self.row_repeats));
        }
        self.column = 0;
        Ok(())
    }

    fn end_row(&mut self, budget: &mut Budget) -> Result<()> {
        let rows = self.row..self.row.saturating_add(self.row_repeats);
        self.row = rows.end;
        let filled = std::mem::take(&mut self.filled_in_row);
        let Some(grid) = &mut self.grid else { return Ok(()) };
        if filled.is_empty() {
            return Ok(());
        }
        // Refuse a vast repeat before making any of it.
        let cells_per_row: u64 = filled.iter().map(|cells| cells.columns.end - cells.columns.start).sum();
        budget.check_cells(cells_per_row.saturating_mul(self.row_repeats))?;
        for row in rows {
            for EqualCells { columns, content, strike } in &filled {
                for column in columns.clone() {
                    content.put_into(grid, CellPosition { row, column }, budget)?;
                    grid.struck.extend(strike.map(|strike| (CellPosition { row, column }, strike)));
                }
            }
        }
        Ok(())
    }

    fn start_cell(&mut self, tag: &BytesStart) -> Result<()> {
        let is_struck_by_default =
            self.is_row_struck || self.struck_columns.iter().any(|columns| columns.contains(&self.column));
        let strike = self.is_struck(tag, "style-name")?.unwrap_or(is_struck_by_default).then_some(Strike::Whole);
        self.cell = XmlCell { repeats: 1, strike, ..XmlCell::default() };
        let mut rows_spanned = 1;
        let mut columns_spanned = 1;
        let mut attributes = tag.attributes();
        for attribute in attributes.with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            let text = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
            match attribute.key.local_name().as_ref() {
                // LibreOffice states two types, and only one of them says `error`.
                "value-type" if self.cell.value_type != "error" => self.cell.value_type = text.into_owned(),
                "value" | "date-value" | "time-value" | "boolean-value" | "string-value" => {
                    self.cell.value = Some(text.into_owned());
                }
                "formula" => self.cell.formula = Some(text.into_owned()),
                "number-columns-repeated" => self.cell.repeats = parse_count(&text)?,
                "number-rows-spanned" => rows_spanned = parse_count(&text)?,
                "number-columns-spanned" => columns_spanned = parse_count(&text)?,
                _ => {}
            }
        }
        if rows_spanned > 1 || columns_spanned > 1 {
            self.merge(rows_spanned, columns_spanned);
        }
        Ok(())
    }

    /// Notes that the current cell spans so many `rows` and `columns`.
    fn merge(&mut self, rows: u64, columns: u64) {
        let capped = |index: u64| u32::try_from(index).unwrap_or(u32::MAX);
        self.merges.push(Merge {
            row: capped(self.row),
            column: capped(self.column),
            last_row: capped(self.row.saturating_add(rows - 1)),
            last_column: capped(self.column.saturating_add(columns - 1)),
        });
    }

    fn end_cell(&mut self) {
        let cell = std::mem::take(&mut self.cell);
        let columns = self.column..self.column.saturating_add(cell.repeats);
        self.column = columns.end;
        let content = cell.content();
        if !trimmed(&content.text).is_empty() {
            self.filled_in_row.push(EqualCells { columns, content, strike: cell.strike });
        }
    }

    fn start_paragraph(&mut self) {
        match &mut self.cell.shown {
            Some(earlier_paragraphs) => earlier_paragraphs.push('\n'),
            None => self.cell.shown = Some(String::new()),
        }
        self.in_paragraph = true;
    }

    fn add_text(&mut self, text: &str) {
        if self.in_paragraph
            && let Some(shown) = &mut self.cell.shown
        {
            shown.push_str(text);
        }
    }
}

/// For a part of a cell's text, LibreOffice states only the type of the line.
fn strikes_through(properties: &BytesStart) -> Result<bool> {
    let style = attribute(properties, "text-line-through-style")?;
    Ok(style.or(attribute(properties, "text-line-through-type")?).is_some_and(|line| line != "none"))
}

/// The count under `name`, or else 1.
fn count_in(tag: &BytesStart, name: &str) -> Result<u64> {
    attribute(tag, name)?.map_or(Ok(1), |count| parse_count(&count))
}

/// A number of rows, columns or spaces; at least 1.
fn parse_count(text: &str) -> Result<u64> {
    let count: u128 = text.parse().map_err(damaged)?;
    Ok(count.clamp(1, MAX_REPEATS) as u64)
}

/// What the XML says about one cell.
#[derive(Default)]
struct XmlCell {
    value_type: String,
    value: Option<String>,
    formula: Option<String>,
    /// The text of its paragraphs, if it has any.
    shown: Option<String>,
    strike: Option<Strike>,
    /// How many equal cells it stands for.
    repeats: u64,
}

impl XmlCell {
    fn content(&self) -> CellText {
        let shown = self.shown.as_deref().unwrap_or_default().trim();
        if self.value_type == "error" {
            return CellText::new(shown, CellKind::FormulaError);
        }
        if let Some(typed) = self.typed_content(shown) {
            return typed;
        }
        let has_no_result = self.value.is_none() && self.shown.is_none() && self.value_type != "string";
        match &self.formula {
            Some(formula) if has_no_result => {
                CellText::new(formula.trim_start_matches("of:"), CellKind::UnsavedFormula)
            }
            _ if shown.is_empty() => CellText::new(self.value.as_deref().unwrap_or_default(), CellKind::Text),
            _ => CellText::new(shown, CellKind::Text),
        }
    }

    /// The content of a cell that stores something other than text, and displays it as `shown`.
    fn typed_content(&self, shown: &str) -> Option<CellText> {
        let value = self.value.as_deref()?;
        Some(match self.value_type.as_str() {
            "percentage" => NumberFormat::Percent.show(value.parse().ok()?),
            "float" | "currency" => {
                let number = value.parse().ok()?;
                let mut content = format_of_number(number, shown).show(number);
                if self.value_type == "float" && is_dressed(number, shown) {
                    content.shown = Some(shown.to_owned());
                }
                content
            }
            "date" => CellText::new(value, CellKind::Date),
            "time" => match duration_in_days(value) {
                Some(days) => format_of_time(days, shown).show(days),
                None => CellText::new(value, CellKind::Date),
            },
            "boolean" => CellText::new(value, CellKind::Text),
            _ => return None,
        })
    }
}

/// `PT01H30M00S`, `PT90S` or `P0DT1M30S` in days.
fn duration_in_days(duration: &str) -> Option<f64> {
    let mut rest = duration.strip_prefix('P')?.trim_start_matches("0Y0M");
    let mut seconds = 0.0;
    for (letter, seconds_each) in [('D', SECONDS_PER_DAY), ('H', 3600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, after)) = rest.split_once(letter) {
            seconds += count.trim_start_matches('T').parse::<f64>().ok()? * seconds_each;
            rest = after;
        }
    }
    if rest.is_empty() { Some(seconds / SECONDS_PER_DAY) } else { None }
}

/// The number that the digits of `text` make by themselves: 12345 for `1.234,5 €`.
fn digits_of(text: &str) -> Option<f64> {
    text.replace(|c: char| !c.is_ascii_digit(), "").parse().ok()
}

/// Whether `shown` has the digits of `number`, rounded to the decimals that it shows.
fn shows(number: f64, shown: &str) -> bool {
    /// Half a unit, and a little for the noise of floating point.
    const MAX_ROUNDED_OFF: f64 = 0.501;
    let is_digit = |c: char| c.is_ascii_digit();
    let figure = shown.trim_matches(|c: char| !is_digit(c));
    let decimals = figure.rsplit_once(['.', ',']).map_or(0, |(_, fraction)| fraction.matches(is_digit).count());
    let fits_with = |decimals: usize| {
        let scaled = number.abs() * 10f64.powi(decimals as i32);
        digits_of(figure).is_some_and(|digits| (digits - scaled).abs() < MAX_ROUNDED_OFF)
    };
    // Three digits after a mark may be a group of thousands.
    !figure.contains(char::is_alphabetic) && (fits_with(decimals) || (decimals == 3 && fits_with(0)))
}

/// Whether `number` is `shown` with words or leading zeros. The `k` of 2000 shown as `2k` only makes up for a division.
fn is_dressed(number: f64, shown: &str) -> bool {
    let has_words = shown.contains(|c: char| c.is_alphabetic() || c == '‰' || c == '#');
    let has_leading_zero = shown.strip_prefix('0').is_some_and(words::starts_with_digit);
    // 1500 that is shown as `1.500k` may be either.
    let may_be_divided = number.abs() >= 1000.0 && shown.contains('.') && shows(number / 1000.0, shown);
    (has_words || has_leading_zero) && !shown.ends_with('%') && shows(number, shown) && !may_be_divided
}

/// The format that displays `number` as `shown`.
fn format_of_number(number: f64, shown: &str) -> NumberFormat {
    if shown.ends_with('%') {
        // Gnumeric saves 25% as the plain number 0.25.
        return if shows(number * 100.0, shown) { NumberFormat::Percent } else { NumberFormat::LiteralPercentSign };
    }
    let shown_digits = digits_of(shown);
    for decimals in 0..=MAX_ROUNDED_DECIMALS {
        if shown_digits == Some((number * 10f64.powi(decimals.into())).round()) {
            return NumberFormat::Fixed { decimals };
        }
    }
    NumberFormat::General
}

/// The format that displays a time of so many `days` as `shown`.
fn format_of_time(days: f64, shown: &str) -> NumberFormat {
    let whole_part = |part: &str| part.split(['.', ',']).next().and_then(digits_of);
    let parts: Vec<Option<f64>> = shown.split(':').map(whole_part).collect();
    let [Some(left), Some(right)] = parts[..] else { return NumberFormat::HoursMinutesSeconds };
    let seconds = days * SECONDS_PER_DAY;
    let minutes_past_the_hour = (seconds.round() / 60.0).floor() % 60.0;
    if (left * 60.0 + right - seconds).abs() < 1.0 {
        NumberFormat::ElapsedMinutesSeconds
    } else if right == minutes_past_the_hour {
        NumberFormat::HoursMinutes
    } else {
        NumberFormat::MinutesSeconds
    }
}
