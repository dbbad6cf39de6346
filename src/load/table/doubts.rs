//! Tells the user what a sheet says about its used columns beyond their titles, and what became of that.
//!
//! Nothing is dropped in silence. What leaves a used figure in doubt is refused, with the way to say each thing that
//! may be meant, and the rest is a notice. Once the user has named a column, its title is in no doubt.

use super::cells::{ColumnReader, holds_numbers};
use super::column::Column;
use super::columns::Columns;
use super::filter::Filter;
use super::grid::{Cell, Row};
use super::notices::{TableNotices, listed};
use super::open::how_to_name_an_encoding;
use super::remarks::{self, Meaning, Unit};
use super::sheet::Sheet;
use super::source::{Form, KeySource};
use super::suitability::SheetBody;
use super::titles::Title;
use super::vocabulary::nearly_named;
use super::words;
use crate::diagnostic::{Error, Location, Message, Setting, advice};
use crate::load::request::ColumnChoice;
use crate::math::Rational;
use crate::model::Key;
use crate::spreadsheet::column_letters;
use crate::text::quoted;

/// A table whose columns and rows are settled.
pub struct TableReview<'a> {
    pub sheet: &'a Sheet,
    pub header: Row<'a>,
    pub columns: &'a Columns,
    /// The indices in the grid of the rows that are read.
    pub rows: &'a [u32],
    pub choices: &'a [ColumnChoice],
    pub filters: &'a [Filter<'a>],
    pub evidence: SheetBody<'a>,
}

/// A remark about a column that was not understood.
struct Doubt {
    remark: String,
    is_unit: bool,
    location: Location,
}

impl<'a> TableReview<'a> {
    pub fn report(&self, notices: &mut TableNotices) {
        notices.doubts.extend(self.doubt_about_encoding());
        notices.doubts.extend(self.columns.unused().filter_map(|column| self.doubt_about_unused(column)));
        notices.doubts.extend(self.columns.unused().filter_map(|column| self.doubt_about_entry(column)));
        self.report_remarks(notices);
        for source in &self.columns.sources {
            notices.doubts.extend(self.doubt_about_count(source));
            if let Some(notice) = self.source_notice(source) {
                notices.add(notice, self.title_location(&source.readers[0].column));
            }
            for reader in source.readers.iter().filter(|reader| reader.is_numeric()) {
                if let Some(notice) = self.conversion_notice(source, reader) {
                    notices.add(notice, self.title_location(&reader.column));
                }
            }
        }
        self.report_merged_cells(notices);
    }

    /// A guessed encoding is borne out by a foreign header that is known, or that the user names.
    fn doubt_about_encoding(&self) -> Option<Error> {
        let is_foreign =
            |text: &str| self.sheet.may_be_garbled(text) && text.contains(|c: char| !c.is_ascii() && c.is_alphabetic());
        let is_known = |column: &Column| {
            let is_named =
                self.columns.readers().any(|reader| reader.column.is_chosen && reader.column.index == column.index)
                    || self.filters.iter().any(|filter| filter.column.index == column.index);
            let has_unit =
                column.title.remarks.iter().any(|remark| is_foreign(remark) && Unit::named(remark).is_some());
            is_named || has_unit || (column.title.has_meaning() && is_foreign(&column.title.stem))
        };
        let mut foreign = self.columns.all.iter().filter(|column| is_foreign(&column.name));
        let first = foreign.clone().next().filter(|_| !foreign.any(is_known))?;
        let name = self.sheet.guessed_encoding?;
        let problem = format!(
            "read as {name} text, which is a guess, none of the headers such as {} is known",
            quoted(&first.name)
        );
        let confirm = (Message::from("pass ") + Setting::Encoding + format!(" {name}"))
            .or_in_a_form(Message::from("set ") + Setting::Encoding + format!(" to {}", name.to_lowercase()));
        let help = Message::from("if that reads rightly, ") + confirm + "; if not, " + how_to_name_an_encoding();
        Some(Error::invalid(problem).with_advice(help).located(Some(self.title_location(first))))
    }

    /// A column of numbers whose header is nearly that of a key which no column gives.
    fn doubt_about_unused(&self, column: &Column) -> Option<Error> {
        let key = nearly_named(&column.title.stem)
            .filter(|_| !column.title.has_meaning() && column.title.remarks.is_empty())?;
        let has_figures = || self.evidence.values(column, key).any(|cell| words::starts_with_digit(cell.text));
        let is_filtered = self.filters.iter().any(|filter| filter.column.index == column.index);
        let is_in_doubt = holds_numbers(key)
            && !is_filtered
            && self.columns.lack(key, self.evidence.role, self.choices)
            && has_figures();
        is_in_doubt.then(|| self.may_be_key(column, key, format!("is not used, and is nearly `{}`", key.name())))
    }

    /// An entry of a JSON list that has a key misspelt or nested, and so seems to lack it.
    fn doubt_about_entry(&self, column: &Column) -> Option<Error> {
        if !self.sheet.grid.is_list {
            return None;
        }
        let outer = column.text.split_once('.').and_then(|(outer, _)| Title::parse(outer).key());
        let key = outer.or(nearly_named(&column.title.stem)).filter(|&key| self.columns.has(key))?;
        let row = self.rows().find(|&row| row.get(column.index).is_some() && self.columns.cell(row, key).is_none())?;
        let error = Error::invalid(format!("this entry has {}, and no `{}`", quoted(&column.name), key.name()));
        Some(self.sheet.error_at(row, error.with_help("give it that key as the other entries have it")))
    }

    /// A count that may be that of the drops beside it, or that a template has multiplied in already.
    fn doubt_about_count(&self, source: &KeySource) -> Option<Error> {
        let column = &source.readers[0].column;
        if source.is_chosen() || !matches!(source.key, Key::Count | Key::Hits | Key::Times) {
            return None;
        }
        let mut templates =
            self.columns.sources.iter().filter(|other| other.key != source.key && holds_numbers(other.key));
        if let Some(template) =
            templates.find(|other| other.readers.iter().any(|slot| slot.column.index == column.index))
        {
            let problem = format!(
                "is in the template of `{}`, and would count again as `{}`",
                template.key.name(),
                source.key.name()
            );
            return Some(self.may_be_key(column, source.key, problem));
        }
        let before = self.columns.all.iter().find(|other| other.index + 1 == column.index).map(|other| &other.text);
        let items = before
            .into_iter()
            .chain(&column.title.possible_group)
            .find(|text| remarks::names_items(&words::normalized(text)))?;
        let says_of_what = ["monster", "enemy", "mob", "spawn", "pack", "group", "마리"]
            .iter()
            .any(|word| column.title.stem.starts_with(word));
        (source.key == Key::Count && !says_of_what).then(|| {
            self.may_be_key(column, Key::Count, format!("may count the monsters, or what is under {}", quoted(items)))
        })
    }

    fn may_be_key(&self, column: &Column, key: Key, problem: String) -> Error {
        let (key, name) = (key.name(), quoted(&column.name));
        let help = Message::from(format!("if it is `{key}`, "))
            + advice::read_as(key, &column.name)
            + ", and if not, "
            + advice::leave_out(key, &column.name);
        Error::invalid(format!("column {name} {problem}")).with_advice(help).located(Some(self.title_location(column)))
    }

    fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        self.rows.iter().map(|&index| self.sheet.grid.row(index as usize))
    }

    fn cells(&self, reader: &ColumnReader) -> impl Iterator<Item = Cell<'a>> {
        self.rows().filter_map(|row| reader.cell(row))
    }

    fn title_location(&self, column: &Column) -> Location {
        let index = column.index;
        self.sheet.cell_location(self.header, self.header.get(index).or_else(|| self.header.merged_over(index)))
    }

    fn report_remarks(&self, notices: &mut TableNotices) {
        let mut mentions = Vec::new();
        let mut first_location = None;
        for source in &self.columns.sources {
            for reader in &source.readers {
                for doubt in self.doubts_about(reader) {
                    if doubt.is_unit && !source.is_chosen() && self.has_plain_numbers(reader) {
                        notices.doubt(unknown_unit(source, reader, doubt));
                    } else if !self.is_written_out(source, &doubt.remark) {
                        let name = quoted(&reader.column.name);
                        mentions.push(format!("{} of {name} (read as `{}`)", quoted(&doubt.remark), source.key.name()));
                        first_location.get_or_insert(doubt.location);
                    }
                }
            }
        }
        if let Some(location) = first_location {
            mentions.dedup();
            notices.add(format!("not understood, and so without effect: {}", listed(mentions.into_iter())), location);
        }
    }

    /// Those in the header, and the first in the number format of a cell.
    fn doubts_about(&self, reader: &ColumnReader) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        for remark in &reader.unclear_remarks {
            let is_unit = remarks::meaning(remark, reader.key) == Meaning::UnknownUnit;
            doubts.push(Doubt { remark: remark.clone(), is_unit, location: self.title_location(&reader.column) });
        }
        if let Some(group) = &reader.column.title.possible_group
            && remarks::meaning(group, reader.key) != Meaning::Idle
        {
            doubts.push(Doubt { remark: group.clone(), is_unit: false, location: self.title_location(&reader.column) });
        }
        if reader.is_numeric() && self.sheet.grid.sheet_name.is_some() {
            doubts.extend(self.rows().find_map(|row| self.doubt_about_format(reader, row)));
        }
        doubts
    }

    fn doubt_about_format(&self, reader: &ColumnReader, row: Row) -> Option<Doubt> {
        let cell = reader.cell(row)?;
        let label = cell.label()?;
        let is_unit = match remarks::meaning(&label, reader.key) {
            Meaning::Idle | Meaning::Unit(_) => return None,
            Meaning::UnknownUnit => true,
            // Right after a number, `M` is millions whatever the column.
            Meaning::Unknown => label == "M",
        };
        Some(Doubt { remark: label, is_unit, location: self.sheet.cell_location(row, Some(cell)) })
    }

    /// Whether a unit would change anything. It does not change `1:30`, `25%` or 0.
    fn has_plain_numbers(&self, reader: &ColumnReader) -> bool {
        self.cells(reader).any(|cell| reader.plain_number(cell).is_some_and(|number| number != Rational::ZERO))
    }

    fn choice_of(&self, source: &KeySource) -> Option<&ColumnChoice> {
        self.choices.iter().find(|choice| choice.key == source.key && source.is_chosen())
    }

    /// Whether the user wrote `remark` in choosing `source`, and so knows of it. One letter may be there by chance.
    fn is_written_out(&self, source: &KeySource, remark: &str) -> bool {
        remark.len() > 1 && self.choice_of(source).is_some_and(|choice| choice.title.contains(remark))
    }

    /// How `source` was read, where its titles may suggest something else.
    fn source_notice(&self, source: &KeySource) -> Option<String> {
        let key = source.key.name();
        let columns = source.mention();
        match (&source.form, self.choice_of(source)) {
            (Form::Range, _) => Some(format!("{columns} are read as the range of `{key}`")),

            (Form::Column, Some(choice)) if choice.title.contains(['{', '}']) => {
                Some(format!("{} is read as the header {columns}, not as a template", quoted(&choice.title)))
            }
            _ => None,
        }
    }

    /// Gives an example if a number format scales the cells of `reader`, or if a template gets them scaled.
    fn conversion_notice(&self, source: &KeySource, reader: &ColumnReader) -> Option<String> {
        let scales = |unit| matches!(unit, Some(Unit::Milliseconds | Unit::Minutes | Unit::MultiplesOf(_)));
        let is_scaled_slot = matches!(source.form, Form::Template(_)) && scales(reader.unit);
        if !is_scaled_slot && self.sheet.grid.sheet_name.is_none() {
            return None;
        }
        let cell = self.cells(reader).find(|&cell| is_scaled_slot || scales(reader.unit_of_format(cell)))?;
        let value = reader.value(cell).ok()??;
        let shown = quoted(cell.shown.unwrap_or(cell.text));
        Some(format!("{} is converted from its unit: {shown} is {}", quoted(&reader.column.name), value.text))
    }

    /// Reports the used cells that lie under a cell merged from their left.
    fn report_merged_cells(&self, notices: &mut TableNotices) {
        if !self.sheet.grid.has_merges() {
            return;
        }
        let mentions_in = |row| self.columns.readers().filter_map(move |reader| covered_cell_mention(reader, row));
        let Some(first) = self.rows().find(|&row| mentions_in(row).next().is_some()) else { return };
        let mentions = listed(self.rows().flat_map(mentions_in));
        notices
            .add(format!("cells that are merged with one to their left: {mentions}"), self.sheet.row_location(first));
    }
}

/// `D2 is read as "8"`, if the cell of `reader` in `row` is covered by a merged one.
fn covered_cell_mention(reader: &ColumnReader, row: Row) -> Option<String> {
    row.merged_over(reader.column.index)?;
    let reading = match reader.cell(row) {
        Some(cell) => quoted(cell.text),
        None => "empty".to_owned(),
    };
    Some(format!("{}{} is read as {reading}", column_letters(reader.column.index), row.number()))
}

fn unknown_unit(source: &KeySource, reader: &ColumnReader, doubt: Doubt) -> Error {
    let key = source.key.name();
    let name = &reader.column.name;
    let is_part_of_a_second = Unit::Seconds.suits(source.key) && !remarks::is_long_time(&doubt.remark);
    let is_finer_unit = is_part_of_a_second || source.key.kind().is_share();
    let template = if remarks::is_rate(&doubt.remark) {
        format!("N / {{{name}}}")
    } else if is_finer_unit {
        format!("{{{name}}} / N")
    } else {
        format!("{{{name}}} * N")
    };
    let help = Message::from("to convert it, ")
        + advice::use_template(key, &template)
        + " with your own number for N; to take it as it is, "
        + advice::read_as(key, name);
    let message = format!("column {} counts in {}, which onehp cannot convert", quoted(name), quoted(&doubt.remark));
    Error::invalid(message).with_advice(help).located(Some(doubt.location))
}
