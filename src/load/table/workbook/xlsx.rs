//! Excel workbooks since 2007, read a cell at a time so that no empty range is ever allocated.

use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxFormulaMetadata};

use super::archive::Archive;
use super::errors::damaged;
use super::number_format::{CellText, ExcelFormat, clock_in_days};
use super::xlsx_marks::XlsxMarks;
use crate::diagnostic::{Error, Result};
use crate::load::table::grid::{Budget, CellKind, CellPosition, Grid, Merge, Strike};

/// Excel allows 65,490 cell styles and as many named ones. Each takes hundreds of bytes once read.
const MAX_STYLES: usize = 200_000;

/// Every worksheet of the workbook in `bytes`, which is also open as `archive`.
pub fn read(bytes: &[u8], archive: &mut Archive, budget: &mut Budget) -> Result<Vec<Grid>> {
    if archive.text_of("xl/styles.xml").matches("<xf").count() > MAX_STYLES {
        return Err(Error::limit("it is past the limit of 200,000 cell styles"));
    }
    let marks = XlsxMarks::read(archive)?;
    let parser = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = parser.sheets_metadata().to_vec();
    let mut workbook = XlsxWorkbook { parser, marks };
    let worksheets = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    worksheets.map(|sheet| workbook.read_sheet(sheet, archive, budget)).collect()
}

/// calamine's merged ranges, as a grid takes them.
pub fn merges_of(ranges: &[Dimensions]) -> Vec<Merge> {
    let merge = |range: &Dimensions| {
        let (row, column) = range.start;
        let (last_row, last_column) = range.end;
        Merge { row, column, last_row, last_column }
    };
    ranges.iter().map(merge).collect()
}

/// calamine's row and column, as a grid takes them.
pub fn position_of((row, column): (u32, u32)) -> CellPosition {
    CellPosition { row: row.into(), column: column.into() }
}

struct XlsxWorkbook<'a> {
    parser: Xlsx<Cursor<&'a [u8]>>,
    marks: XlsxMarks,
}

impl XlsxWorkbook<'_> {
    fn read_sheet(&mut self, sheet: &calamine::Sheet, archive: &mut Archive, budget: &mut Budget) -> Result<Grid> {
        let is_hidden = sheet.visible != SheetVisible::Visible;
        let mut grid = Grid::of_sheet(&sheet.name, is_hidden);
        let may_have_unsaved_formulas = self.put_values(&sheet.name, &mut grid, budget)?;
        if may_have_unsaved_formulas {
            self.put_unsaved_formulas(&sheet.name, &mut grid, budget)?;
        }
        self.marks.add_to(&mut grid, &sheet.name, archive)?;
        let merged = self.parser.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?;
        grid.finish(&merges_of(&merged), budget)?;
        Ok(grid)
    }

    /// Fills `grid`, and says whether any cell has what an unsaved formula would.
    fn put_values(&mut self, sheet: &str, grid: &mut Grid, budget: &mut Budget) -> Result<bool> {
        let counts_from_1904 = self.parser.has_1904_epoch();
        let may_lack_values = self.marks.asks_for_calculation || self.marks.is_calculated_manually;
        let mut cells = self.parser.worksheet_cells_reader(sheet).map_err(damaged)?;
        let formats_by_style: Vec<_> = cells.styles().iter().map(|style| format_of(style, counts_from_1904)).collect();
        let is_struck = |style: &calamine::Style| style.font.as_ref().is_some_and(|font| font.strikethrough);
        let struck_by_style: Vec<_> = cells.styles().iter().map(is_struck).collect();
        let general = ExcelFormat::default();
        let mut has_placeholder = false;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let format = formats_by_style.get(style).unwrap_or(&general);
            cell_text(cell.get_value(), format).put_into(grid, position_of(cell.get_position()), budget)?;
            has_placeholder |= is_placeholder(cell.get_value(), may_lack_values);
            if struck_by_style.get(style) == Some(&true) {
                grid.struck.insert(position_of(cell.get_position()), Strike::Whole);
            }
        }
        Ok(has_placeholder)
    }

    /// A second pass, as calamine gives a cell's style or its formula but not both.
    fn put_unsaved_formulas(&mut self, sheet: &str, grid: &mut Grid, budget: &mut Budget) -> Result<()> {
        let mut cells = self.parser.worksheet_cells_reader(sheet).map_err(damaged)?;
        let mut in_doubt = Vec::new();
        let mut has_results = false;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let formula = match &cell.formula {
                Some(XlsxFormulaMetadata::Normal { formula } | XlsxFormulaMetadata::Shared { formula, .. }) => formula,
                Some(_) => "…",
                None => continue,
            };
            if is_placeholder(&cell.value, true) {
                in_doubt.push((cell.pos, cell.value, format!("={formula}")));
            } else {
                has_results = true;
            }
        }
        // A workbook that is calculated by hand has been, if any formula has a result.
        let may_lack_values = self.marks.asks_for_calculation || (self.marks.is_calculated_manually && !has_results);
        for (position, _, formula) in in_doubt.iter().filter(|(_, value, _)| is_placeholder(value, may_lack_values)) {
            grid.put(position_of(*position), formula, CellKind::UnsavedFormula, budget)?;
        }
        Ok(())
    }
}

/// Whether `value` is what a formula has that was never calculated.
fn is_placeholder(value: &DataRef, may_lack_values: bool) -> bool {
    *value == DataRef::Empty || (may_lack_values && *value == DataRef::Float(0.0))
}

fn format_of(style: &calamine::Style, counts_from_1904: bool) -> ExcelFormat {
    match &style.number_format {
        Some(format) => ExcelFormat::new(format.format_id.unwrap_or(0), Some(&format.format_code), counts_from_1904),
        None => ExcelFormat::default(),
    }
}

fn cell_text(value: &DataRef, format: &ExcelFormat) -> CellText {
    match value {
        DataRef::Int(number) => format.show(*number as f64),
        DataRef::Float(number) => format.show(*number),
        DataRef::DateTime(moment) => format.show(moment.as_f64()),
        DataRef::String(text) | DataRef::DurationIso(text) => CellText::new(text, CellKind::Text),
        DataRef::SharedString(text) => CellText::new(*text, CellKind::Text),
        DataRef::Bool(flag) => CellText::new(flag.to_string(), CellKind::Text),
        DataRef::DateTimeIso(text) => match clock_in_days(text) {
            Some(days) if !format.is_general() => format.show(days),
            _ => CellText::new(text, CellKind::Date),
        },
        DataRef::Error(error) => CellText::new(error.to_string(), CellKind::FormulaError),
        DataRef::Empty => CellText::new("", CellKind::Text),
    }
}
