//! Workbooks as grids of text. xlsx, xls and ods are told apart by their content.
//!
//! A workbook stores 25% as 0.25 and 1:30 as a fraction of a day. Each reader therefore finds the
//! `number_format` of each cell, and writes the cell's text as its author saw it.
//!
//! calamine reads xlsx, and the values of xls; ods is read directly. Panics must unwind, because one of calamine on a
//! damaged xls is caught and reported as an error.

mod archive;
mod errors;
mod format_code;
mod number_format;
mod ods;
mod xls;
mod xls_records;
mod xlsx;
mod xlsx_marks;
mod xml;

use archive::Archive;

use super::grid::{Budget, Grid};
use crate::diagnostic::{Error, Result};
use crate::load::kind::COMPOUND_FILE_SIGNATURE;

/// Every worksheet, in order.
pub fn read(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut budget = Budget::new();
    if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
        return xls::read(bytes, &mut budget);
    }
    let mut archive = Archive::open(bytes)?;
    let is_xlsb_or_docx = archive.has("xl/workbook.bin") || archive.has("word/document.xml");
    if archive.has("content.xml") {
        ods::read(&mut archive, &mut budget)
    } else if archive.has("[Content_Types].xml") && !is_xlsb_or_docx {
        xlsx::read(bytes, &mut archive, &mut budget)
    } else {
        Err(Error::invalid("it is a zip archive, but no xlsx or ods workbook")
            .with_help("save it as CSV, xlsx, xls or ods"))
    }
}
