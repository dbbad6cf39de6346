//! What each part of a scenario file means, whatever its syntax.

mod fighters;
mod heroes;

use super::contents::{Document, TopText};
use super::keys;
use super::source::{ByteSpan, SourceText, Spans};
use super::tree::{self, Entry, Item, Node};
use crate::diagnostic::{Error, Holder, Place, Result};
use crate::load::column_values::{ColumnValue, Filled};
use crate::load::request::{ChoiceOrigin, ColumnChoice, RowFilter, check_fits_a_cell};
use crate::model::{
    DefineHeader, Definition, ExpectedRange, Fields, KeyScope, KnownValues, NamedScripts, Proofs, Raw, read_amount,
};
use crate::text::quoted;

/// Puts a [`Document`] together from the parts that a parser hands it: [top-level
/// entries](Self::read_top_entry) and [steps](Self::read_step), one at a time.
pub struct Reader<'t> {
    pub source: SourceText<'t>,
    document: Document,
    spans: Spans,
    known_values: KnownValues,
}

impl<'t> Reader<'t> {
    pub fn new(source: SourceText<'t>, proofs: Option<Proofs>) -> Self {
        let mut document = Document::default();
        document.draft.proofs = proofs;
        Self { source, document, spans: Spans::default(), known_values: KnownValues::default() }
    }

    /// The document, and where its values stand.
    pub fn finish(self) -> Result<(Document, Spans)> {
        if let Some(table) = &self.document.tables.steps_file
            && !self.document.draft.steps.is_empty()
        {
            let error = Error::invalid("the steps come from `steps_file` or from [[step]], not from both");
            return Err(error.located(Some(table.location.clone())));
        }
        Ok((self.document, self.spans))
    }

    /// Reads one key at the top of the file.
    pub fn read_top_entry(&mut self, entry: &Entry) -> Result<()> {
        match &*entry.key {
            "name" => self.document.draft.name = Some(self.text_of(entry)?),
            "format" => self.value_of(entry, check_format)?,
            "hero" => self.read_heroes(entry)?,
            "rules" => {
                self.document.draft.rules = self.read_section(&entry.value, KeyScope::Rules, &Holder::Rules.into())?
            }
            "step" => self.read_steps(entry)?,
            "map" => self.read_map(entry)?,
            "monsters" => self.read_monsters(&entry.value)?,
            "vars" => self.read_vars(&entry.value)?,
            "define" => self.read_defines(&entry.value)?,
            "scripts" => self.read_scripts(&entry.value)?,
            "expect" => self.read_expectations(&entry.value)?,
            "steps_file" => self.document.tables.steps_file = Some(self.top_text(entry)?),
            "monsters_file" => self.document.tables.monsters_file = Some(self.top_text(entry)?),
            "steps_sheet" => self.document.tables.steps_sheet = Some(self.top_text(entry)?),
            "monsters_sheet" => self.document.tables.monsters_sheet = Some(self.top_text(entry)?),
            "encoding" => self.document.tables.encoding = Some(self.top_text(entry)?),
            "hidden_rows" => self.document.tables.hidden_rows = Some(self.top_text(entry)?),
            "by" => self.document.tables.by = Some(self.top_text(entry)?),
            "columns" => self.read_columns(&entry.value)?,
            "where" => self.read_filters(&entry.value)?,
            // It only tells an editor where the schema is.
            "$schema" => _ = self.text_of(entry)?,
            other => return Err(self.at_key(entry, keys::unknown_at_top(other))),
        }
        Ok(())
    }

    /// Reads the next step.
    pub fn read_step(&mut self, node: &Node) -> Result<()> {
        let index = self.document.draft.steps.len();
        let step =
            self.step_fields(index, node).map_err(|error| error.in_step(index, self.name_of(node).as_deref()))?;
        self.document.draft.push(step).map_err(|error| self.source.error_at(&node.span, error.in_step(index, None)))
    }

    /// The error for the second of two equal keys.
    pub fn repeated_key(&self, key: &str, span: &ByteSpan) -> Error {
        self.source.error_at(span, Error::invalid(format!("{} is given twice", quoted(key))))
    }

    fn read_steps(&mut self, entry: &Entry) -> Result<()> {
        let Item::List(steps) = &entry.value.item else {
            let error = Error::invalid("`step` must be a list of steps")
                .with_help("start each step with [[step]], in double brackets; in JSON, \"step\": [{…}]");
            return Err(self.at_key(entry, error));
        };
        steps.iter().try_for_each(|step| self.read_step(step))
    }

    /// Reads one floor, or a list of them.
    fn read_map(&mut self, map: &Entry) -> Result<()> {
        let floors = if let Item::List(floors) = &map.value.item { floors } else { std::slice::from_ref(&map.value) };
        if floors.is_empty() {
            return Err(
                self.at_value(map, Error::invalid("the map has no floor").with_help("draw one, or leave it out"))
            );
        }
        for (index, floor) in floors.iter().enumerate() {
            let Item::Text(text) = &floor.item else {
                let error = Error::invalid("a map is a text, or a list of texts with one for each floor")
                    .with_help("put the rows of a floor on the lines of one text, between triple quotes");
                return Err(self.source.error_at(&floor.span, error));
            };
            self.spans.add(Place::Floor(index), &floor.span);
            self.document.draft.floors.push(text.to_string());
        }
        Ok(())
    }

    fn step_fields(&mut self, index: usize, node: &Node) -> Result<Fields> {
        self.spans.add_step(index, None, &node.span);
        let section = Holder::Step(index).into();
        let mut step = Fields::default();
        for entry in self.entries_of(node, "a step")? {
            let key = keys::of(KeyScope::Step, &entry.key).map_err(|error| self.at_key(entry, error))?;
            self.read_value(&mut step, key, entry, &section)?;
            self.spans.add_step(index, Some(key), &entry.value.span);
        }
        Ok(step)
    }

    /// The name of a step that could not be read, for the error to mention.
    fn name_of(&self, step: &Node) -> Option<String> {
        let Item::Table(entries) = &step.item else { return None };
        let name = entries.iter().find(|entry| entry.key == "name")?;
        self.text_of(name).ok()
    }

    fn read_scripts(&mut self, scripts: &Node) -> Result<()> {
        for entry in self.entries_of(scripts, "`scripts`")? {
            let header = NamedScripts::header(&entry.key).map_err(|error| self.at_key(entry, error))?;
            self.spans.add(NamedScripts::place_of(&header.name), &entry.value.span);
            let added = entry.value.to_raw().and_then(|body| self.document.draft.scripts.add(header, &body));
            added.map_err(|error| self.at_value(entry, error))?;
        }
        Ok(())
    }

    fn read_defines(&mut self, defines: &Node) -> Result<()> {
        for entry in self.entries_of(defines, "`define`")? {
            let header = DefineHeader::parse(&entry.key).map_err(|error| self.at_key(entry, error))?;
            let body = self.value_of(entry, read_amount).map_err(|error| error.at(header.place()))?;
            self.spans.add(header.place(), &entry.value.span);
            let added = self.document.draft.definitions.add(Definition { header, body });
            added.map_err(|error| self.at_key(entry, error))?;
        }
        Ok(())
    }

    fn read_vars(&mut self, vars: &Node) -> Result<()> {
        for var in self.entries_of(vars, "`vars`")? {
            let place = Place::Var(var.key.to_string());
            let reads_columns = self.note_if_it_reads_columns(var, Filled::Var(var.key.as_ref().into()));
            let read =
                |raw: &Raw| if reads_columns { Ok(1) } else { raw.whole().map_err(|error| error.at(place.clone())) };
            let value = self.value_of(var, read);
            // With a value to stand in, what reads the var is no mistake of its own.
            let value = value.or_else(|error| self.document.draft.refuse_value(error).map(|()| 1))?;
            self.spans.add(place, &var.value.span);
            self.document.draft.set_var(&var.key, value).map_err(|error| self.at_key(var, error))?;
        }
        Ok(())
    }

    fn read_expectations(&mut self, expect: &Node) -> Result<()> {
        for entry in self.entries_of(expect, "`expect`")? {
            match &*entry.key {
                "survival" if self.note_if_it_reads_columns(entry, Filled::Survival) => {}
                "hp" if self.note_if_it_reads_columns(entry, Filled::Hp) => {}
                "survival" => {
                    self.document.draft.expect.survival = Some(self.value_of(entry, ExpectedRange::survival)?)
                }
                "hp" => self.document.draft.expect.hp = Some(self.value_of(entry, ExpectedRange::hp)?),
                other => {
                    let error = Error::invalid(format!("{} is not a key of [expect]", quoted(other)))
                        .with_help("the keys are `survival` and `hp`");
                    return Err(self.at_key(entry, error));
                }
            }
        }
        Ok(())
    }

    /// Whether `entry` has a `{Header}`. It is then filled in once the table is read.
    fn note_if_it_reads_columns(&mut self, entry: &Entry, filled: Filled) -> bool {
        let Some(text) = self.text_of(entry).ok().filter(|text| text.contains('{')) else { return false };
        let location = self.source.location(&entry.value.span);
        self.document.tables.column_values.push(ColumnValue { filled, text, location });
        true
    }

    fn read_columns(&mut self, columns: &Node) -> Result<()> {
        for entry in self.entries_of(columns, "`columns`")? {
            let key = keys::of(KeyScope::Step, &entry.key)
                .and_then(check_fits_a_cell)
                .map_err(|error| self.at_key(entry, error))?;
            let title = self.text_of(entry)?;
            let location = Some(self.source.location(&entry.value.span));
            self.document.tables.columns.push(ColumnChoice { key, title, origin: ChoiceOrigin::Scenario, location });
        }
        Ok(())
    }

    fn read_filters(&mut self, filters: &Node) -> Result<()> {
        for entry in self.entries_of(filters, "`where`")? {
            let value = self.value_of(entry, |raw| match raw {
                Raw::Bool(flag) => Ok(flag.to_string()),
                _ => raw.text("the value that the rows must have").map(str::to_owned),
            })?;
            let location = Some(self.source.location(&entry.value.span));
            self.document.tables.filters.push(RowFilter {
                header: entry.key.to_string(),
                value: Some(value),
                location,
            });
        }
        Ok(())
    }

    fn top_text(&self, entry: &Entry) -> Result<TopText> {
        Ok(TopText { text: self.text_of(entry)?, location: self.source.location(&entry.value.span) })
    }

    /// The entries of `node`, which must be a table without a repeated key. An error calls it `what`.
    fn entries_of<'n, 'a>(&self, node: &'n Node<'a>, what: &str) -> Result<&'n [Entry<'a>]> {
        let Item::Table(entries) = &node.item else {
            let error = Error::invalid(format!("{what} must be a table of keys and values"));
            return Err(self.source.error_at(&node.span, error));
        };
        match tree::first_repeat(entries) {
            Some(repeat) => Err(self.repeated_key(&repeat.key, &repeat.key_span)),
            None => Ok(entries),
        }
    }

    /// What `read` makes of the value of `entry`.
    fn value_of<T>(&self, entry: &Entry, read: impl FnOnce(&Raw) -> Result<T>) -> Result<T> {
        entry.value.to_raw().and_then(|raw| read(&raw)).map_err(|error| self.at_value(entry, error))
    }

    fn text_of(&self, entry: &Entry) -> Result<String> {
        self.value_of(entry, |raw| raw.text("text").map(str::to_owned).map_err(|error| error.context(&*entry.key)))
    }

    fn at_key(&self, entry: &Entry, error: Error) -> Error {
        self.source.error_at(&entry.key_span, error)
    }

    fn at_value(&self, entry: &Entry, error: Error) -> Error {
        let span = self.source.narrowed(&entry.value.span, error.diagnostic().words());
        self.source.error_at(&span, error)
    }
}

fn check_format(raw: &Raw) -> Result<()> {
    match raw.whole()? {
        1 => Ok(()),
        other => Err(Error::invalid(format!("this version of onehp reads format 1, not {other}"))),
    }
}
