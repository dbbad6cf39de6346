//! Text tables: CSV, TSV and their kin.

use csv::StringRecord;

use super::grid::{Budget, CellKind, CellPosition, Grid, trimmed};
use super::header;
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::load::request::ColumnChoice;

/// The separators that are tried. Of two that do equally well, the later is taken.
const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];
/// Enough text to hold the header.
const SAMPLE_BYTES: usize = 1 << 16;
/// Fields in one line. The parser holds even empty ones, at many bytes each.
const MAX_FIELDS: usize = 1_000_000;

/// Text may have this many stray control characters, and one more in every so many bytes. Random bytes
/// have one in ten.
const STRAY_CONTROLS: usize = 8;
const BYTES_PER_STRAY_CONTROL: usize = 16;

/// The cells of `text`, parted by the separator that it declares, or else by the one that gives the best header.
pub fn read(mut text: String, choices: &[ColumnChoice]) -> Result<Grid> {
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text.push('\n');
    let sample = sample_of(&text);
    refuse_other_formats(sample)?;
    if text.lines().any(|line| line.len() > MAX_FIELDS && line.matches(SEPARATORS).count() > MAX_FIELDS) {
        return Err(Error::limit("it has a line past the limit of 1e6 fields"));
    }
    let (first_line, rest) = text.split_once('\n').unwrap_or_default();
    let (separator, table) = match declared_separator(first_line) {
        Some(separator) => (separator, rest),
        None => (best_separator(sample, choices), text.as_str()),
    };
    let mut grid = Grid::of_text(separator);
    put_fields(table, separator, &mut grid)?;
    grid.finish(&[], &mut Budget::new())?;
    Ok(grid)
}

fn sample_of(text: &str) -> &str {
    let mut end = SAMPLE_BYTES.min(text.len());
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    &text[..end]
}

/// Refuses binary data, and the web pages that some programs save under a spreadsheet's extension.
fn refuse_other_formats(sample: &str) -> Result<()> {
    let controls = sample.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    let start = sample.trim_start().to_lowercase();
    if controls > STRAY_CONTROLS + sample.len() / BYTES_PER_STRAY_CONTROL {
        let of_utf16 = Message::from("; UTF-16 without a byte-order mark needs ") + Setting::Encoding + " utf-16";
        let help = Message::from("save it as CSV, xlsx, xls or ods") + of_utf16.or_in_a_form("");
        return Err(Error::invalid("it is neither text nor a workbook").with_advice(help));
    }
    if ["<?xml", "<html", "<!doctype", "<table"].iter().any(|tag| start.starts_with(tag)) {
        return Err(
            Error::invalid("it is a web page or XML, not a table").with_help("save it as CSV, xlsx, xls or ods")
        );
    }
    Ok(())
}

/// The `;` of a first line `sep=;`, which Excel obeys too.
pub fn declared_separator(first_line: &str) -> Option<u8> {
    let (keyword, rest) = first_line.trim_start_matches('"').split_at_checked("sep=".len())?;
    let separator = rest.bytes().next()?;
    (keyword.eq_ignore_ascii_case("sep=") && separator.is_ascii()).then_some(separator)
}

/// How well a separator parts a text. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SeparatorScore {
    /// None if it gives no header.
    recognized_titles: Option<usize>,
    occurrences: usize,
}

fn best_separator(sample: &str, choices: &[ColumnChoice]) -> u8 {
    let score = |&separator: &u8| SeparatorScore {
        recognized_titles: recognized_titles(sample, separator, choices),
        occurrences: sample.bytes().filter(|&byte| byte == separator).count(),
    };
    SEPARATORS.into_iter().map(|separator| separator as u8).max_by_key(score).unwrap_or(b',')
}

fn recognized_titles(sample: &str, separator: u8, choices: &[ColumnChoice]) -> Option<usize> {
    let mut grid = Grid::of_text(separator);
    // The sample may end inside quotes, which is an error; the rows before that are enough.
    let _ = put_fields(sample, separator, &mut grid);
    grid.finish(&[], &mut Budget::new()).ok()?;
    Some(header::find(&grid, choices)?.recognized)
}

/// Puts each field of `text` into `grid`.
fn put_fields(text: &str, separator: u8, grid: &mut Grid) -> Result<()> {
    let mut parser =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    let mut budget = Budget::new();
    let mut row = 0;
    let mut record_start = 0;
    while parser.read_record(&mut record).map_err(|error| Error::invalid(error.to_string()))? {
        let record_end = parser.position().byte() as usize;
        let written = text.get(record_start..record_end).unwrap_or_default();
        // The parser skips empty lines, but a spreadsheet program counts them as rows.
        row += written.bytes().take_while(|&byte| byte == b'\n').count() as u64;
        for (column, field) in record.iter().enumerate() {
            grid.put(CellPosition { row, column: column as u64 }, field, CellKind::Text, &mut budget)?;
        }
        if has_unclosed_quote(&record, written) {
            return Err(Error::invalid(format!("a quote in row {} is never closed", row + 1))
                .with_help("close it, or write a quote inside a quoted field twice"));
        }
        if record.iter().any(|field| !trimmed(field).is_empty()) {
            grid.field_counts.push(record.len() as u32);
        }
        row += 1;
        record_start = record_end;
    }
    Ok(())
}

/// The parser forgives a stray quote, by taking the rows after it for one field. So each field of
/// several lines must be found, properly quoted, in the record as it was `written`.
fn has_unclosed_quote(record: &StringRecord, written: &str) -> bool {
    let mut rest = written;
    for field in record.iter().filter(|field| field.contains('\n')) {
        let properly_quoted = format!("\"{}\"", field.replace('"', "\"\""));
        let Some((_, after)) = rest.split_once(&properly_quoted) else { return true };
        rest = after;
    }
    false
}
