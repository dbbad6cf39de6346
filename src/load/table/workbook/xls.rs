//! Excel workbooks of 97 to 2003.
//!
//! calamine gives their values but not their number formats, so those come from `xls_records`.

use std::cell::Cell;
use std::io::Cursor;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};

use super::errors::damaged;
use super::number_format::{CellText, ExcelFormat};
use super::xls_records::WorkbookStream;
use super::xlsx::{merges_of, position_of};
use crate::diagnostic::{Error, Result};
use crate::load::table::grid::{Budget, CellKind, Grid};

/// calamine allocates the whole rectangle around a sheet's cells, at 32 bytes each, and copies it.
const MAX_AREA: usize = 10_000_000;

type XlsParser<'a> = Xls<Cursor<&'a [u8]>>;

/// Every worksheet of the workbook in `bytes`.
pub fn read(bytes: &[u8], budget: &mut Budget) -> Result<Vec<Grid>> {
    let stream = WorkbookStream::read(bytes)?;
    let mut parser = parse(bytes)?;
    let sheets = parser.sheets_metadata().to_vec();
    let mut grids = Vec::new();
    for (sheet, &start) in sheets.iter().zip(&stream.sheet_starts) {
        if sheet.typ == SheetType::WorkSheet {
            grids.push(read_sheet(&mut parser, sheet, &stream, start, budget)?);
        }
    }
    Ok(grids)
}

fn parse(bytes: &[u8]) -> Result<XlsParser<'_>> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_AREA;
    match catch_quietly(|| Xls::new_with_options(Cursor::new(bytes), options)) {
        Some(Ok(parser)) => Ok(parser),
        Some(Err(XlsError::CellLimitExceeded { .. })) => {
            Err(Error::limit("its sheets span more than the limit of 1e7 cells for xls")
                .with_help("delete stray cells far from the table, or save it as xlsx"))
        }
        Some(Err(error)) => Err(damaged(error)),
        None => Err(damaged("a record is malformed")),
    }
}

/// What `parse` gives, or none if it panics, as calamine does on some damaged records. That panic is not
/// printed; any other still goes to the hook that was there before.
fn catch_quietly<T>(parse: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    thread_local!(static IS_PARSING: Cell<bool> = const { Cell::new(false) });
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_PARSING.get() {
                earlier_hook(info);
            }
        }));
    });
    IS_PARSING.set(true);
    let parsed = panic::catch_unwind(parse);
    IS_PARSING.set(false);
    parsed.ok()
}

/// The `sheet` whose records begin at `start` in `stream`.
fn read_sheet(
    parser: &mut XlsParser,
    sheet: &calamine::Sheet,
    stream: &WorkbookStream,
    start: usize,
    budget: &mut Budget,
) -> Result<Grid> {
    let is_hidden = sheet.visible != SheetVisible::Visible;
    let mut grid = Grid::of_sheet(&sheet.name, is_hidden);
    let values = parser.worksheet_range(&sheet.name).map_err(damaged)?;
    let formulas = parser.worksheet_formula(&sheet.name).map_err(damaged)?;
    let formats = stream.formats_of_sheet(start, &mut grid);
    let general = ExcelFormat::default();
    let (top, left) = values.start().unwrap_or_default();
    for (row, column, value) in values.used_cells() {
        let place = (top + row as u32, left + column as u32);
        let format = formats.get(&place).copied().unwrap_or(&general);
        let formula = if stream.is_calculated { "" } else { formulas.get_value(place).map_or("", String::as_str) };
        cell_text(value, formula, format).put_into(&mut grid, position_of(place), budget)?;
    }
    let merged = parser.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?;
    grid.finish(&merges_of(&merged), budget)?;
    Ok(grid)
}

/// The text of a cell. Its `formula` is empty unless it has one that may never have been calculated.
fn cell_text(value: &Data, formula: &str, format: &ExcelFormat) -> CellText {
    match value {
        // Programs that cannot calculate save empty text, which a formula without `""` is unlikely to give.
        Data::String(text) if text.is_empty() && !formula.is_empty() && !formula.contains("\"\"") => {
            CellText::new(format!("={formula}"), CellKind::UnsavedFormula)
        }
        Data::Int(number) => format.show(*number as f64),
        Data::Float(number) => format.show(*number),
        Data::DateTime(moment) => format.show(moment.as_f64()),
        Data::Error(error) => CellText::new(error.to_string(), CellKind::FormulaError),
        other => CellText::new(other.to_string(), CellKind::Text),
    }
}
