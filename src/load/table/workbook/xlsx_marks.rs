//! What calamine does not tell of an xlsx workbook: how it is calculated, which rows are hidden, and which texts are
//! struck through in runs of their own.

use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::xml::{attribute, flag, visit_elements};
use crate::diagnostic::Result;
use crate::load::table::grid::{CellPosition, Grid, Strike};

#[derive(Default)]
pub struct XlsxMarks {
    /// Programs that cannot calculate save 0 for every formula, and ask for a calculation unless that is manual.
    pub asks_for_calculation: bool,
    pub is_calculated_manually: bool,
    parts_by_sheet: FxHashMap<String, String>,
    /// By the index of a shared string.
    struck_strings: FxHashMap<usize, Strike>,
}

/// The runs of one text so far.
#[derive(Default)]
struct Runs {
    all: usize,
    struck: usize,
}

impl Runs {
    /// Takes in an element inside the text, and gives how much of that is struck by now.
    fn add(&mut self, name: &str, tag: &quick_xml::events::BytesStart) -> Result<Option<Strike>> {
        self.all += usize::from(name == "r");
        self.struck += usize::from(name == "strike" && flag(tag, "val")? != Some(false));
        Ok((self.struck > 0).then_some(if self.struck == self.all { Strike::Whole } else { Strike::Part }))
    }
}

impl XlsxMarks {
    pub fn read(archive: &mut Archive) -> Result<Self> {
        let mut marks = Self::default();
        let mut parts_by_id = FxHashMap::default();
        visit_elements(&archive.text_of("xl/_rels/workbook.xml.rels"), |_, tag, _| {
            parts_by_id.extend(attribute(tag, "Id")?.zip(attribute(tag, "Target")?));
            Ok(())
        })?;
        visit_elements(&archive.text_of("xl/workbook.xml"), |name, tag, _| {
            if name == "calcPr" {
                marks.asks_for_calculation = flag(tag, "fullCalcOnLoad")? == Some(true);
                marks.is_calculated_manually = attribute(tag, "calcMode")?.as_deref() == Some("manual");
            } else if name == "sheet"
                && let Some(part) = attribute(tag, "id")?.and_then(|id| parts_by_id.get(&id))
            {
                let path = part.strip_prefix('/').map_or_else(|| format!("xl/{part}"), str::to_owned);
                marks.parts_by_sheet.insert(attribute(tag, "name")?.unwrap_or_default(), path);
            }
            Ok(())
        })?;

        let strings = archive.text_of("xl/sharedStrings.xml");
        let (mut count, mut runs) = (0_usize, Runs::default());
        visit_elements(if strings.contains("strike") { &strings } else { "" }, |name, tag, _| {
            if name == "si" {
                (count, runs) = (count + 1, Runs::default());
            }
            marks.struck_strings.extend(runs.add(name, tag)?.map(|strike| (count.saturating_sub(1), strike)));
            Ok(())
        })?;
        Ok(marks)
    }

    /// Marks the hidden rows and the struck texts in the `grid` of `sheet`.
    pub fn add_to(&self, grid: &mut Grid, sheet: &str, archive: &mut Archive) -> Result<()> {
        let xml = self.parts_by_sheet.get(sheet).map(|part| archive.text_of(part)).unwrap_or_default();
        let may_have_any = ["hidden=\"1", "hidden=\"t", "hidden='", "strike"].iter().any(|sign| xml.contains(sign));
        if !may_have_any && self.struck_strings.is_empty() {
            return Ok(());
        }
        // A row or a cell without a reference follows the one before it. Both count from 1 here.
        let (mut row, mut column) = (0_u64, 0_u64);
        let (mut is_shared, mut runs) = (false, Runs::default());
        visit_elements(&xml, |name, tag, text| {
            let mut strike = None;
            match name {
                "row" => {
                    row = attribute(tag, "r")?.and_then(|number| number.parse().ok()).unwrap_or(row.saturating_add(1));
                    column = 0;
                    grid.hidden_rows.extend((flag(tag, "hidden")? == Some(true)).then_some(row.saturating_sub(1)..row));
                }
                "c" => {
                    column = attribute(tag, "r")?.map_or(column.saturating_add(1), |reference| column_of(&reference));
                    is_shared = attribute(tag, "t")?.as_deref() == Some("s");
                    runs = Runs::default();
                }
                "v" if is_shared => {
                    strike = text.parse().ok().and_then(|index| self.struck_strings.get(&index).copied())
                }
                "r" | "strike" => strike = runs.add(name, tag)?,
                _ => {}
            }
            let position = CellPosition { row: row.saturating_sub(1), column: column.saturating_sub(1) };
            grid.struck.extend(strike.map(|strike| (position, strike)));
            Ok(())
        })
    }
}

/// 28 for `AB7`.
fn column_of(reference: &str) -> u64 {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase);
    letters.fold(0, |column: u64, letter| column.saturating_mul(26).saturating_add(u64::from(letter - b'A') + 1))
}
