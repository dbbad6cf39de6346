//! Where a key gets its value in a row: from one column, from the two ends of a range, or through a template.

use super::cells::{CellValue, ColumnReader, holds_numbers};
use super::column::Column;
use super::grid::{Cell, Row};
use super::template::Template;
use super::vocabulary::is_end_word;
use super::words::is_dash;
use crate::diagnostic::Error;
use crate::model::{Amount, Key, Kind, parse_time, seconds};
use crate::text::quoted;

/// The columns that give one key.
#[derive(Clone)]
pub struct KeySource {
    pub key: Key,
    /// The one column, the low and the high end, or a column for each slot of the template.
    pub readers: Vec<ColumnReader>,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    Column,
    Range,
    Template(Template),
}

/// An error, and the cell that it is about.
pub struct CellError<'a> {
    pub cell: Cell<'a>,
    pub error: Error,
}

type ValueResult<'a> = Result<Option<CellValue<'a>>, CellError<'a>>;

impl KeySource {
    pub fn of_column(key: Key, column: Column) -> Self {
        Self { key, readers: vec![ColumnReader::new(column, key)], form: Form::Column }
    }

    pub fn of_range(key: Key, low: Column, high: Column) -> Self {
        let mut readers = Vec::new();
        for mut column in [low, high] {
            column.title.remarks.retain(|remark| !is_end_word(remark));
            readers.push(ColumnReader::new(column, key));
        }
        Self { key, readers, form: Form::Range }
    }

    /// `columns` has one for each slot of `template`.
    pub fn of_template(key: Key, template: Template, columns: Vec<Column>) -> Self {
        let mut readers = Vec::new();
        for (slot, mut column) in columns.into_iter().enumerate() {
            column.is_chosen = true;
            if template.is_one_cell() {
                readers.push(ColumnReader::new(column, key));
                continue;
            }
            let mut reader = ColumnReader::in_template(column, key);
            if template.converts_percent(slot) {
                reader.infers_scale = false;
            }
            reader.unit = reader.unit.filter(|&unit| !template.converts(slot, unit));
            readers.push(reader);
        }
        Self { key, readers, form: Form::Template(template) }
    }

    /// Whether the user said that the key comes from here.
    pub fn is_chosen(&self) -> bool {
        self.readers[0].column.is_chosen
    }

    /// The names of its columns, for a message.
    pub fn mention(&self) -> String {
        let names: Vec<String> = self.readers.iter().map(|reader| quoted(&reader.column.name)).collect();
        names.join(" and ")
    }

    /// The column of an empty cell of `row` in a template that has other cells filled. If the key's own column has a
    /// dash, or is empty in a product, the key is just left out.
    pub fn gap(&self, row: Row) -> Option<&Column> {
        let Form::Template(template) = &self.form else { return None };
        let is_empty = |reader: &&ColumnReader| matches!(read(reader, row), Ok(None));
        let leaves_key_out = |reader: &ColumnReader| {
            let is_dash = reader.cell(row).is_some_and(|cell| is_dash(cell.text));
            reader.column.title.key() == Some(self.key) && (is_dash || !template.text.contains(['+', '-']))
        };
        let mut empty = self.readers.iter().filter(is_empty);
        let has_figure =
            self.readers.iter().any(|reader| matches!(read(reader, row), Ok(Some(value)) if !value.is_zero));
        let first =
            empty.clone().next().filter(|_| has_figure && self.key != Key::Name && !empty.any(leaves_key_out))?;
        Some(&first.column)
    }

    /// The value of the key in `row`, or none if it is left out.
    pub fn value<'a>(&self, row: Row<'a>) -> ValueResult<'a> {
        match &self.form {
            Form::Column => read(&self.readers[0], row),
            Form::Range => self.range(row),
            Form::Template(template) if template.is_one_cell() => read(&self.readers[0], row),
            Form::Template(template) => self.filled(template, row),
        }
    }

    /// With only one end, or two that are equal, the value is that.
    fn range<'a>(&self, row: Row<'a>) -> ValueResult<'a> {
        let (low, high) = match (read(&self.readers[0], row)?, read(&self.readers[1], row)?) {
            (Some(low), Some(high)) if low.text != high.text => (low, high),
            (low, high) => return Ok(low.or(high)),
        };
        let text = format!("{}..{}", as_range_end(&low)?, as_range_end(&high)?);
        Ok(Some(CellValue { cell: low.cell, text: text.into(), is_zero: false, notice: low.notice.or(high.notice) }))
    }

    fn filled<'a>(&self, template: &Template, row: Row<'a>) -> ValueResult<'a> {
        let mut values = Vec::new();
        for reader in &self.readers {
            let Some(value) = read(reader, row)? else { return Ok(None) };
            values.push(value);
        }
        let text = if holds_numbers(self.key) || self.key.kind() == Kind::Script {
            template.fill_amount(&self.operands(template, &values)?)
        } else {
            template.fill(&values.iter().map(|value| value.text.to_string()).collect::<Vec<_>>())
        };
        // A trap with 0 under both `hp` and `lv_hp` has no `hp`, as it would have none without the template.
        let is_own = |column: &Column| column.title.key() == Some(self.key) || column.title.range_end.is_some();
        let may_be_filler = self.key.is_scripted() || self.readers.iter().any(|reader| is_own(&reader.column));
        let is_zero = may_be_filler && values.iter().all(|value| value.is_zero);
        let cell = values[0].cell;
        let notice = values.into_iter().find_map(|value| value.notice);
        Ok(Some(CellValue { cell, text: text.into(), is_zero, notice }))
    }

    /// The `values` for the slots of `template`, as parts of an amount.
    pub fn operands<'a>(&self, template: &Template, values: &[CellValue<'a>]) -> Result<Vec<String>, CellError<'a>> {
        let mut operands = Vec::new();
        for (slot, (value, reader)) in values.iter().zip(&self.readers).enumerate() {
            let mut operand = as_operand(value)?;
            if template.adds_percent_sign(slot) && operand.ends_with('%') {
                operand.pop();
            }
            // 25% under `Heal` is a share of max HP alone, and so it is in `{Heal} * 2`.
            let measures_hp = self.key.kind().reads_max_hp() && reader.key.kind().reads_max_hp();
            if measures_hp && operand.ends_with('%') && !template.has_base_for(slot) {
                operand.push_str(" * max_hp");
            }
            operands.push(operand);
        }
        Ok(operands)
    }
}

fn read<'a>(reader: &ColumnReader, row: Row<'a>) -> ValueResult<'a> {
    let Some(cell) = reader.cell(row) else { return Ok(None) };
    reader.value(cell).map_err(|error| CellError { cell, error })
}

fn as_range_end<'a>(value: &CellValue<'a>) -> Result<String, CellError<'a>> {
    if value.text.ends_with('%') {
        let error = Error::invalid(format!("{} cannot be an end of a range", quoted(&value.text)));
        return Err(CellError { cell: value.cell, error: error.with_help("the ends are whole numbers") });
    }
    let operand = as_operand(value)?;
    Ok(if operand.parse::<u64>().is_ok() { operand } else { format!("({operand})") })
}

/// `value` in a form that means inside an amount what it means alone.
fn as_operand<'a>(value: &CellValue<'a>) -> Result<String, CellError<'a>> {
    let at_cell = |error| CellError { cell: value.cell, error };
    let text = &*value.text;
    if let Ok(flag) = text.parse::<bool>() {
        return Ok(u8::from(flag).to_string());
    }
    if text.contains(':') && !text.contains('(') {
        return Ok(seconds(parse_time(text).map_err(at_cell)?).to_string());
    }
    text.parse::<Amount>().map_err(at_cell)?;
    // `61-73` and `15 (2d6 + 8)` are a range and dice only as whole amounts.
    let whole = |part: &str| part.trim().parse::<u64>().ok();
    if let Some((low, high)) = text.split_once('-')
        && let (Some(low), Some(high)) = (whole(low), whole(high))
        && low < high
    {
        return Ok(format!("{low}..{high}"));
    }
    match text.split_once('(') {
        Some((average, dice)) if whole(average).is_some() => Ok(format!("({dice}")),
        _ => Ok(text.to_owned()),
    }
}
