//! The number formats, hidden rows and struck cells of an xls workbook, read from its records.
//!
//! An xls file is a small file system, and one stream in it holds the workbook as a row of records. First come
//! those of the whole workbook, with its formats and styles, and then those of each sheet. A cell has a style,
//! and a style has a format. The specification MS-XLS describes each record, under the name that is given here.

use std::io::{Cursor, Read};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::errors::{damaged, password_protected};
use super::number_format::ExcelFormat;
use super::xlsx::position_of;
use crate::diagnostic::Result;
use crate::load::table::grid::{Grid, Strike};

/// `BOF` and `EOF`, around the records of the workbook, of a sheet or of a chart.
const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
/// `FilePass`
const PASSWORD: u16 = 0x002f;
/// `BoundSheet8`, which says where a sheet starts.
const SHEET: u16 = 0x0085;
/// `Format`
const FORMAT: u16 = 0x041e;
/// `Font`, `Row` and `Date1904`, and the bits of the first two that say "struck through" and "hidden".
const FONT: u16 = 0x0031;
const ROW: u16 = 0x0208;
const CALENDAR: u16 = 0x0022;
const STRUCK_BIT: u16 = 0x08;
const HIDDEN_BIT: u16 = 0x20;
/// No font has this number, so those after it stand one place earlier in the list.
const SKIPPED_FONT: usize = 4;
/// `LabelSst` and `Label`: a cell of text, which starts as one of a number does.
const SHARED_TEXT: u16 = 0x00fd;
const TEXT: u16 = 0x0204;
/// `XF`
const STYLE: u16 = 0x00e0;
/// `Number`, `RK` and `Formula`: one cell, which starts with its row, its column and its style.
const NUMBER: u16 = 0x0203;
const PACKED_NUMBER: u16 = 0x027e;
const FORMULA: u16 = 0x0006;
/// `MulRk`: a row and a first column, a style and a value for each of several cells, and the last column.
const PACKED_NUMBERS: u16 = 0x00bd;
const PACKED_NUMBERS_FRAME_BYTES: usize = 6;
const PACKED_CELL_BYTES: usize = 6;

/// The version in `BOF` of Excel 5 and 95, whose text is not yet Unicode.
const EXCEL_5: u16 = 0x0500;

/// The format of each cell, by row and column.
pub type SheetFormats<'a> = FxHashMap<(u32, u32), &'a ExcelFormat>;

/// The stream that holds the records, with what those of the whole workbook say.
pub struct WorkbookStream {
    bytes: Vec<u8>,
    /// Each with whether its font is struck through.
    formats_by_style: Vec<(Rc<ExcelFormat>, bool)>,
    /// Whether a spreadsheet program saved the file, and so calculated its formulas. Those write a summary of the
    /// document beside the workbook, and libraries that cannot calculate do not.
    pub is_calculated: bool,
    /// Where the records of each sheet start.
    pub sheet_starts: Vec<usize>,
}

impl WorkbookStream {
    /// Takes it out of the xls `file`.
    pub fn read(file: &[u8]) -> Result<Self> {
        let mut file_system = cfb::CompoundFile::open(Cursor::new(file)).map_err(damaged)?;
        let is_calculated = file_system.is_stream("\u{5}SummaryInformation");
        let bytes = extract_stream(&mut file_system, file.len() as u64)?;
        let mut is_unicode = true;
        let mut custom_formats = FxHashMap::default();
        let mut styles = Vec::new();
        let mut struck_fonts = Vec::new();
        let mut counts_from_1904 = false;
        let mut sheet_starts = Vec::new();
        for XlsRecord { kind, data } in Records::new(&bytes) {
            match kind {
                PASSWORD => return Err(password_protected()),
                BEGIN => is_unicode = u16_at(data, 0) != Some(EXCEL_5),
                FORMAT => {
                    let id = u16_at(data, 0).unwrap_or(0);
                    let code = if is_unicode { format_code(data) } else { excel_5_format_code(data) };
                    custom_formats.insert(id, Rc::new(ExcelFormat::new(id.into(), Some(&code), counts_from_1904)));
                }
                CALENDAR => counts_from_1904 = u16_at(data, 0) == Some(1),
                FONT => struck_fonts.push(has_bit(data, 2, STRUCK_BIT)),
                STYLE => {
                    let font = usize::from(u16_at(data, 0).unwrap_or(0));
                    let is_struck = struck_fonts.get(font - usize::from(font > SKIPPED_FONT)) == Some(&true);
                    styles.push((u16_at(data, 2).unwrap_or(0), is_struck));
                }
                SHEET => sheet_starts.push(data.first_chunk().map_or(0, |start| u32::from_le_bytes(*start) as usize)),
                _ => {}
            }
        }
        // Otherwise a small file could have the same cells read without end.
        if sheet_starts.iter().collect::<FxHashSet<_>>().len() < sheet_starts.len() {
            return Err(damaged("two sheets share their cells"));
        }
        let format_of = |id: u16| match custom_formats.get(&id) {
            Some(format) => Rc::clone(format),
            None => Rc::new(ExcelFormat::new(id.into(), None, counts_from_1904)),
        };
        let formats_by_style = styles.into_iter().map(|(id, is_struck)| (format_of(id), is_struck)).collect();
        Ok(Self { bytes, formats_by_style, is_calculated, sheet_starts })
    }

    /// The formats in the sheet whose records begin at `start`. Its hidden rows and struck cells go to `grid`.
    pub fn formats_of_sheet(&self, start: usize, grid: &mut Grid) -> SheetFormats<'_> {
        let mut formats = SheetFormats::default();
        for XlsRecord { kind, data } in Records::new(self.bytes.get(start..).unwrap_or_default()) {
            let cell_count = match kind {
                ROW if has_bit(data, 12, HIDDEN_BIT) => {
                    grid.hidden_rows.extend(u16_at(data, 0).map(|row| u64::from(row)..u64::from(row) + 1));
                    continue;
                }
                NUMBER | PACKED_NUMBER | FORMULA | SHARED_TEXT | TEXT => 1,
                PACKED_NUMBERS => data.len().saturating_sub(PACKED_NUMBERS_FRAME_BYTES) / PACKED_CELL_BYTES,
                _ => continue,
            };
            let Some(row) = u16_at(data, 0) else { continue };
            let Some(first_column) = u16_at(data, 2) else { continue };
            for index in 0..cell_count {
                let Some(style) = u16_at(data, 4 + PACKED_CELL_BYTES * index) else { continue };
                let Some((format, is_struck)) = self.formats_by_style.get(usize::from(style)) else { continue };
                let place = (row.into(), u32::from(first_column) + index as u32);
                formats.insert(place, &**format);
                grid.struck.extend(is_struck.then(|| (position_of(place), Strike::Whole)));
            }
        }
        formats
    }
}

fn extract_stream(file_system: &mut cfb::CompoundFile<Cursor<&[u8]>>, file_bytes: u64) -> Result<Vec<u8>> {
    // This is how an xlsx workbook with a password is stored.
    if file_system.is_stream("EncryptedPackage") {
        return Err(password_protected());
    }
    let stream = file_system.open_stream("Workbook").or_else(|_| file_system.open_stream("Book")).map_err(damaged)?;
    // Nothing in this format is compressed, so a longer stream runs in a circle.
    if stream.len() > file_bytes {
        return Err(damaged("its content is longer than the file"));
    }
    let mut bytes = Vec::new();
    stream.take(file_bytes).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

/// The code in a `Format` record, after two bytes of id, two of length and one that says if it is UTF-16.
fn format_code(data: &[u8]) -> String {
    let [_, _, _, _, flags, text @ ..] = data else { return String::new() };
    if flags & 1 == 1 {
        let (code, ..) = encoding_rs::UTF_16LE.decode(text);
        code.into_owned()
    } else {
        encoding_rs::mem::decode_latin1(text).into_owned()
    }
}

/// The same in Excel 5, after two bytes of id and one of length.
fn excel_5_format_code(data: &[u8]) -> String {
    let [_, _, _, text @ ..] = data else { return String::new() };
    encoding_rs::mem::decode_latin1(text).into_owned()
}

fn has_bit(data: &[u8], offset: usize, bit: u16) -> bool {
    u16_at(data, offset).is_some_and(|bits| bits & bit != 0)
}

fn u16_at(data: &[u8], offset: usize) -> Option<u16> {
    data.get(offset..)?.first_chunk().copied().map(u16::from_le_bytes)
}

struct XlsRecord<'a> {
    kind: u16,
    data: &'a [u8],
}

/// The records from a `BOF` up to its `EOF`, without the contents of the charts between them.
struct Records<'a> {
    rest: &'a [u8],
    /// `BOF`s that have not had their `EOF`.
    depth: i32,
}

impl<'a> Records<'a> {
    fn new(stream: &'a [u8]) -> Self {
        Self { rest: stream, depth: 0 }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = XlsRecord<'a>;

    fn next(&mut self) -> Option<XlsRecord<'a>> {
        loop {
            // Two bytes of kind and two of length come before the data.
            let kind = u16_at(self.rest, 0)?;
            let len = u16_at(self.rest, 2)?;
            let (data, rest) = self.rest[4..].split_at_checked(len.into())?;
            self.rest = rest;
            match kind {
                BEGIN => self.depth += 1,
                END => self.depth -= 1,
                _ => {}
            }
            match self.depth {
                ..=0 => return None,
                1 => return Some(XlsRecord { kind, data }),
                _ => {}
            }
        }
    }
}
