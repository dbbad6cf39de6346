//! The file of a table, with other texts in some of its cells.
//!
//! In a text table those are replaced where they stand, so every other byte stays. Any other table becomes a new CSV file.

use std::collections::BTreeMap;
use std::ops::Range;

use csv_core::ReadFieldResult;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::delimited::declared_separator;
use super::grid::{Cell, CellEdit, CellKind, Row, trimmed};
use super::layout::Table;
use super::numbers::is_number;
use super::open::encoding_of;
use super::words;
use crate::diagnostic::{Error, Result};
use crate::load::encoding;
use crate::load::request::{HiddenRows, TableRequest};
use crate::spreadsheet::{csv_field, kept_from_formulas, marked_as_utf8};

/// By the index of their rows in the grid.
pub type Edits = BTreeMap<usize, CellEdit>;

/// `request` is the one by which `table` was read.
pub fn with_edits(table: &Table, request: &TableRequest, edits: &Edits) -> Result<Vec<u8>> {
    let (Some(separator), Some(file)) = (table.sheet.grid.separator, &request.steps) else {
        return Ok(as_csv(table, request.hidden_rows, edits).into_bytes());
    };
    let encoding = encoding_of(&file.bytes, request)?;
    let spans = spans_of_cells(&encoding::decode(&file.bytes, encoding)?, separator, edits);
    if spans.len() < edits.len() {
        return Err(Error::invalid(format!("a tuned cell cannot be found again in {}", table.sheet.label())));
    }
    let encoding = Encoding::for_bom(&file.bytes).map_or(encoding, |(marked, _)| marked);
    Ok(spliced(&file.bytes, encoding, spans.into_iter().zip(edits.values().map(|edit| edit.text.as_str()))))
}

/// Where the cells of `edits` stand in `text`, within their quotes and padding.
fn spans_of_cells(text: &str, separator: u8, edits: &Edits) -> Vec<Range<usize>> {
    let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
    let mut position = if declared_separator(first_line).is_some() { first_line.len() } else { 0 };
    let mut parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let mut buffer = vec![0; text.len() + 1];
    let (mut filled_rows, mut column, mut row_is_filled) = (0, 0, false);
    let mut spans = Vec::new();
    while position < text.len() {
        let (result, read, written) = parser.read_field(&text.as_bytes()[position..], &mut buffer);
        let field = trimmed(str::from_utf8(&buffer[..written]).unwrap_or_default());
        if !field.is_empty() {
            row_is_filled = true;
            if edits.get(&filled_rows).is_some_and(|edit| usize::from(edit.column) == column) {
                let start = text[position..position + read].find(field).map(|offset| position + offset);
                spans.extend(start.map(|start| start..start + field.len()));
            }
        }
        position += read;
        column += 1;
        if result == (ReadFieldResult::Field { record_end: true }) {
            filled_rows += usize::from(row_is_filled);
            (column, row_is_filled) = (0, false);
        }
    }
    spans
}

/// `bytes` with each of `changes`, whose spans ascend and are those of the decoded text. Encoding all the text again
/// would not do, since some encodings have two codes for one character.
fn spliced<'a>(
    bytes: &[u8],
    encoding: &'static Encoding,
    changes: impl Iterator<Item = (Range<usize>, &'a str)>,
) -> Vec<u8> {
    let mut decoder = encoding.new_decoder();
    let (mut read, mut decoded) = (0, 0);
    let mut offset_in_bytes = |offset_in_text: usize| {
        // One byte completes a few characters at most.
        let mut characters = [0; 16];
        while decoded < offset_in_text {
            let (_, _, written, _) = decoder.decode_to_utf8(&bytes[read..=read], &mut characters, false);
            decoded += written;
            read += 1;
        }
        read
    };
    let mut spliced = Vec::with_capacity(bytes.len());
    let mut copied_to = 0;
    for (span, text) in changes {
        spliced.extend(&bytes[copied_to..offset_in_bytes(span.start)]);
        match encoding {
            _ if encoding == UTF_16LE => spliced.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            _ if encoding == UTF_16BE => spliced.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => spliced.extend(&*encoding.encode(text).0),
        }
        copied_to = offset_in_bytes(span.end);
    }
    spliced.extend(&bytes[copied_to..]);
    spliced
}

/// Each row keeps its number. CSV cannot strike or hide one, so a step that is left out that way is left empty.
fn as_csv(table: &Table, hidden_rows: Option<HiddenRows>, edits: &Edits) -> String {
    let grid = &table.sheet.grid;
    let width = grid.rows_from(0).flat_map(Row::cells).map(|cell| cell.column + 1).max().unwrap_or(0);
    let mut csv = String::new();
    let mut lines = 0;
    for (index, row) in grid.rows_from(0).enumerate() {
        let is_step = table.all_rows.binary_search(&(index as u32)).is_ok();
        let is_skipped = row.is_hidden() && hidden_rows == Some(HiddenRows::Skip);
        if is_step && (is_skipped || table.columns.are_struck(row)) {
            continue;
        }
        let line = row.number() + u32::from(grid.is_list);
        csv += &"\n".repeat((line - 1 - lines) as usize);
        lines = line;
        let row = row.with_edit(edits.get(&index));
        let fields: Vec<_> = (0..width).map(|column| field(table, row, column, is_step)).collect();
        csv += &(fields.join(",") + "\n");
    }
    marked_as_utf8(csv)
}

/// A merged cell is written in each place where it counts.
fn field(table: &Table, row: Row, column: u16, is_step: bool) -> String {
    let reader = table.columns.readers().find(|reader| reader.column.index == column).filter(|_| is_step);
    let cell = reader.map_or_else(|| row.get(column), |reader| reader.cell(row));
    let Some(cell) = cell.filter(|&cell| is_step || !row.is_merged_from_above(cell)) else { return String::new() };
    match reader.filter(|reader| reader.is_numeric()) {
        // The cell means what it shows.
        Some(reader) if reader.unit.is_none() && (cell.shown.is_some() || is_rounded(cell)) => {
            csv_field(&reader.value(cell).ok().flatten().map_or(cell.text.into(), |value| value.text))
        }
        Some(_) => csv_field(&as_text(cell.text, cell)),
        None => csv_field(&as_text(cell.shown.unwrap_or(cell.text), cell)),
    }
}

fn is_rounded(cell: Cell) -> bool {
    matches!(cell.kind, CellKind::RoundedNumber { .. })
}

fn as_text(text: &str, cell: Cell) -> String {
    let is_harmless = is_number(cell.text.trim_end_matches('%')) || words::is_dash(text);
    if is_harmless { text.to_owned() } else { kept_from_formulas(text) }
}
