//! From the bytes of a file to the one sheet that holds its table.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::grid::Grid;
use super::notices::TableNotices;
use super::role::TableRole;
use super::sheet::Sheet;
use super::{choose_sheet, delimited, json_list, workbook};
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::load::encoding;
use crate::load::files::InputFile;
use crate::load::kind::{is_json_list, is_workbook};
use crate::load::request::TableRequest;
use crate::text::quoted;

/// Bytes that the detector is shown from the first that is not ASCII. More would only take longer.
const DETECTOR_SAMPLE_BYTES: usize = 1 << 17;

/// Opens the tables of one request: first that of the steps, and then that of the monsters.
pub struct Opener<'a> {
    request: &'a TableRequest,
    /// The caller's names of sheets. Each workbook takes out the first that it has.
    unclaimed_sheets: Vec<String>,
}

impl<'a> Opener<'a> {
    pub fn new(request: &'a TableRequest) -> Self {
        Self { request, unclaimed_sheets: request.sheets.clone() }
    }

    /// The sheet of `file`. The `role` helps to tell which that is.
    pub fn open(&mut self, file: &InputFile, role: TableRole, notices: &mut TableNotices) -> Result<Sheet> {
        let mut sheet = Sheet { file: file.name.clone(), grid: Grid::default(), guessed_encoding: None };
        let opened = if is_workbook(&file.bytes) {
            self.open_workbook(&file.bytes, role, &mut sheet, notices)
        } else {
            self.open_text(&file.bytes, &mut sheet, notices)
        };
        opened.map_err(|error| error.context(file.name.as_str()))?;
        Ok(sheet)
    }

    fn open_text(&self, bytes: &[u8], sheet: &mut Sheet, notices: &mut TableNotices) -> Result<()> {
        let encoding = encoding_of(bytes, self.request)?;
        if self.request.encoding.is_none() && encoding != UTF_8 && Encoding::for_bom(bytes).is_none() {
            let name = encoding::name(encoding);
            sheet.guessed_encoding = Some(name);
            notices.add(
                Message::from(format!("read as {name} text; ")) + Setting::Encoding + " names another",
                sheet.location(),
            );
        }
        let text = encoding::decode(bytes, encoding).map_err(|error| error.with_advice(how_to_name_an_encoding()))?;
        sheet.grid =
            if is_json_list(&text) { json_list::read(&text)? } else { delimited::read(text, &self.request.columns)? };
        Ok(())
    }

    fn open_workbook(
        &mut self,
        bytes: &[u8],
        role: TableRole,
        sheet: &mut Sheet,
        notices: &mut TableNotices,
    ) -> Result<()> {
        let mut grids = workbook::read(bytes)?;
        if let Some(index) = self.named_sheet(&grids, role)? {
            sheet.grid = grids.swap_remove(index);
            return Ok(());
        }
        let (index, doubt) = choose_sheet::by_content(&grids, role, &self.request.columns)?;
        let has_others = grids.iter().filter(|grid| grid.row_count() > 0).count() > 1;
        sheet.grid = grids.swap_remove(index);
        if let Some(doubt) = doubt {
            notices.doubt(doubt.context(sheet.file.as_str()));
        } else if has_others {
            let name = choose_sheet::mention(&sheet.grid);
            notices.add(
                Message::from(format!("read sheet {name}; ")) + Setting::Sheet + " names another",
                sheet.location(),
            );
        }
        Ok(())
    }

    /// The index of the sheet that the caller names, or else the scenario. A name of the caller's is then used up.
    fn named_sheet(&mut self, grids: &[Grid], role: TableRole) -> Result<Option<usize>> {
        for (position, name) in self.unclaimed_sheets.iter().enumerate() {
            if let Some(index) = choose_sheet::by_name(grids, name) {
                self.unclaimed_sheets.remove(position);
                return Ok(Some(index));
            }
        }
        // With two workbooks and one name of a sheet, the name may be meant for either.
        let TableRequest { sheets, monsters, steps_sheet, monsters_sheet, .. } = self.request;
        let is_for_later =
            role != TableRole::Monsters && sheets.len() == 1 && monsters.iter().any(|file| is_workbook(&file.bytes));
        let of_scenario = if role == TableRole::Monsters { monsters_sheet } else { steps_sheet };
        let name = self.unclaimed_sheets.first().filter(|_| !is_for_later).or(of_scenario.as_ref());
        name.map(|name| choose_sheet::by_name(grids, name).ok_or_else(|| choose_sheet::no_such_sheet(grids, name)))
            .transpose()
    }
}

pub fn how_to_name_an_encoding() -> Message {
    let usual = Message::from("name its encoding, as in ") + Setting::Encoding + " cp949";
    Message::from("save it as UTF-8, or ") + usual.or_in_a_form(Message::from("choose its ") + Setting::Encoding)
}

/// That of a text table, unless it has a byte-order mark.
pub fn encoding_of(bytes: &[u8], request: &TableRequest) -> Result<&'static Encoding> {
    request.encoding.as_deref().map_or_else(|| Ok(likely_encoding(bytes)), encoding_named)
}

fn likely_encoding(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTOR_SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// The encoding that `label` names, on the web or on Windows.
fn encoding_named(label: &str) -> Result<&'static Encoding> {
    let web_label = match label.to_lowercase().replace(['-', '_', ' '], "").as_str() {
        "cp949" | "ms949" | "949" | "uhc" | "euckr" => "euc-kr",
        "cp932" | "shiftjis" => "shift_jis",
        "cp936" => "gbk",
        "cp950" => "big5",
        "cp874" => "windows-874",
        "latin1" => "windows-1252",
        "macroman" => "macintosh",
        "utf8sig" | "utf8bom" => "utf-8",
        "utf16" | "utf16le" => "utf-16le",
        "utf16be" => "utf-16be",
        _ => label,
    };
    Encoding::for_label_no_replacement(web_label.as_bytes()).ok_or_else(|| {
        Error::invalid(format!("there is no encoding {}", quoted(label)))
            .with_help("some are utf-8, utf-16, cp949, shift_jis, gbk, big5 and windows-1252")
    })
}
