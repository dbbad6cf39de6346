//! Gives each key its columns. A title may mean one thing or another, given the other columns, its own
//! cells and the role of the table.

use super::cells::ColumnReader;
use super::column::{self, Column};
use super::grid::{Cell, Row, Strike};
use super::remarks::{self, Unit};
use super::role::TableRole;
use super::source::KeySource;
use super::suitability::SheetBody;
use super::template::Template;
use super::vocabulary::{ColumnContent, End, RangeEnd};
use super::words;
use crate::diagnostic::{Error, Message, Result, Setting, advice};
use crate::load::request::ColumnChoice;
use crate::model::Key;
use crate::text::quoted;

/// The titled columns of a table, and the keys that they give.
#[derive(Default)]
pub struct Columns {
    /// From left to right.
    pub all: Vec<Column>,
    /// No two give the same key.
    pub sources: Vec<KeySource>,
}

impl Columns {
    /// Fails if two columns claim one key.
    pub fn assign(mut all: Vec<Column>, evidence: SheetBody, choices: &[ColumnChoice]) -> Result<Self> {
        let role = evidence.role;
        for column in all.iter_mut().filter(|column| !column.is_chosen) {
            if column.key_or_range_key().is_some_and(|key| evidence.rules_out(column, key)) {
                column.is_unsuited = true;
                column.content = None;
                column.title.range_end = None;
            }
        }
        let context = ColumnContext::new(&all, evidence, choices);
        for column in &mut all {
            column.content = context.content_of(column);
        }
        dismiss_step_numbers(&mut all);

        let mut columns = Self { all, ..Self::default() };
        for choice in choices.iter().filter(|choice| role.gives(choice.key)) {
            columns.add_template(choice).map_err(|error| choice.blame(error))?;
        }
        for &key in Key::ALL.iter().filter(|&&key| role.gives(key)) {
            columns.add_range(key);
        }
        columns.add_single_columns(evidence)?;
        columns.sources.sort_by_key(|source| source.readers[0].column.index);
        Ok(columns)
    }

    /// Follows `choice` if it is a template, no header, and all its columns are in this table.
    fn add_template(&mut self, choice: &ColumnChoice) -> Result<()> {
        let key = choice.key;
        let Some(template) = Template::of(choice) else { return Ok(()) };
        if self.all.iter().any(|column| column.is_chosen && column.key() == Some(key)) {
            return Ok(());
        }
        let mut slots = Vec::new();
        for header in template.headers() {
            let Some(column) = column::find(&self.all, header)? else { return Ok(()) };
            slots.push(column.clone());
        }
        for column in &mut self.all {
            let is_in_template = slots.iter().any(|slot| slot.index == column.index);
            let is_replaced = column.key().is_some_and(|own| own == key || (is_in_template && are_rivals(own, key)));
            if is_replaced && !column.is_chosen {
                column.content = None;
            }
            if is_in_template {
                column.title.range_end = None;
            }
        }
        self.sources.push(KeySource::of_template(key, template, slots));
        Ok(())
    }

    /// Joins the `Min` column of `key` with its `Max` column, unless another column gives that key.
    fn add_range(&mut self, key: Key) {
        let Some(low) = self.only_column_of(RangeEnd { key, end: End::Low }) else { return };
        let Some(high) = self.only_column_of(RangeEnd { key, end: End::High }) else { return };
        if key == Key::Count && self.all.iter().any(|column| remarks::names_items(&column.title.stem)) {
            // `Min Qty` and `Max Qty` count those.
            return;
        }
        let ends = [low, high];
        // `Max HP` alone would give the key, so beside `Min HP` it still does.
        let is_titled = ends.iter().any(|&end| self.all[end].key() == Some(key));
        let is_taken = |other: Key| other == key || (!is_titled && are_rivals(other, key));
        let mut others = (0..self.all.len()).filter(|position| !ends.contains(position));
        if others.any(|other| self.all[other].key().is_some_and(is_taken)) || self.keys().any(is_taken) {
            return;
        }
        for end in ends {
            self.all[end].content = None;
        }
        self.sources.push(KeySource::of_range(key, self.all[low].clone(), self.all[high].clone()));
    }

    /// The position of the column that is this `end`, if there is just one and the user has not chosen it.
    fn only_column_of(&self, end: RangeEnd) -> Option<usize> {
        let mut positions = (0..self.all.len()).filter(|&position| self.all[position].title.range_end == Some(end));
        let position = positions.next()?;
        if positions.next().is_some() || self.all[position].is_chosen { None } else { Some(position) }
    }

    /// Adds the columns that hold a key by themselves. A second one for a key is harmless if it has names in another
    /// language, says the same as the first or says nothing.
    fn add_single_columns(&mut self, evidence: SheetBody) -> Result<()> {
        let mut with_keys: Vec<_> = self.all.iter().filter_map(|column| Some((column.key()?, column))).collect();
        with_keys
            .sort_by_key(|&(key, column)| (evidence.values(column, key).next().is_none(), !column.text.is_ascii()));
        for (key, column) in with_keys {
            let Some(source) = self.source(key) else {
                self.sources.push(KeySource::of_column(key, column.clone()));
                continue;
            };
            let first = &source.readers[0].column;
            let is_translation = key == Key::Name && first.text.is_ascii() != column.text.is_ascii();
            let texts = |column| evidence.values(column, key).map(|cell| cell.text);
            if !is_translation && texts(column).next().is_some() && !texts(column).eq(texts(first)) {
                return Err(shared_key(key, first, column));
            }
        }
        Ok(())
    }

    /// Whether a column could yet give `key`: none does, and the user has not said that none is to.
    pub fn lack(&self, key: Key, role: TableRole, choices: &[ColumnChoice]) -> bool {
        let is_taken = self.keys().any(|other| other == key || are_rivals(other, key));
        role.gives(key) && !is_taken && !choices.iter().any(|choice| choice.key == key)
    }

    pub fn source(&self, key: Key) -> Option<&KeySource> {
        self.sources.iter().find(|source| source.key == key)
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.sources.iter().map(|source| source.key)
    }

    pub fn has(&self, key: Key) -> bool {
        self.source(key).is_some()
    }

    /// Whether a column holds the names of steps that must come first.
    pub fn name_other_steps(&self) -> bool {
        self.has(Key::After) || self.has(Key::AfterAny)
    }

    /// The readers of all sources.
    pub fn readers(&self) -> impl Iterator<Item = &ColumnReader> {
        self.sources.iter().flat_map(|source| &source.readers)
    }

    pub fn readers_mut(&mut self) -> impl Iterator<Item = &mut ColumnReader> {
        self.sources.iter_mut().flat_map(|source| &mut source.readers)
    }

    /// The columns that hold ids, in a table of monsters.
    pub fn ids(&self) -> impl Iterator<Item = &Column> {
        self.all.iter().filter(|column| column.content == Some(ColumnContent::Id))
    }

    /// The columns that give no key and no id.
    pub fn unused(&self) -> impl Iterator<Item = &Column> {
        let is_read = |column: &Column| self.readers().any(|reader| reader.column.index == column.index);
        self.all.iter().filter(move |column| column.content != Some(ColumnContent::Id) && !is_read(column))
    }

    /// The error for the first unused column whose title names a key that `is_needed`, and whose cells do not suit that.
    pub fn blame_unsuited(&self, is_needed: impl Fn(Key) -> bool) -> Option<Error> {
        let column = self.unused().find(|column| column.is_unsuited && column.title.key().is_some_and(&is_needed))?;
        let (key, name) = (column.title.key()?.name(), quoted(&column.name));
        let help = Message::from("write numbers there, give each var a value, or if another one holds it, ")
            + advice::name_a_column(key, "HEADER");
        Some(
            Error::invalid(format!("{name} is not read as `{key}`, since none of its cells is an amount"))
                .with_advice(help),
        )
    }

    /// The first filled cell of `row` that `key` comes from.
    pub fn cell<'a>(&self, row: Row<'a>, key: Key) -> Option<Cell<'a>> {
        self.source(key)?.readers.iter().find_map(|reader| reader.cell(row))
    }

    /// What `row` has in the column of names.
    pub fn name_in<'a>(&self, row: Row<'a>) -> Option<&'a str> {
        Some(self.cell(row, Key::Name)?.text)
    }

    /// The name of `row`, or else its first cell.
    pub fn label_of<'a>(&self, row: Row<'a>) -> &'a str {
        self.name_in(row).unwrap_or_else(|| row.first().text)
    }

    /// The filled cells of `row` in the used columns.
    pub fn cells<'a>(&'a self, row: Row<'a>) -> impl Iterator<Item = (&'a ColumnReader, Cell<'a>)> {
        self.readers().filter_map(move |reader| Some((reader, row.get(reader.column.index)?)))
    }

    /// Whether all that is used of `row` is struck through.
    pub fn are_struck(&self, row: Row) -> bool {
        self.cells(row).all(|(_, cell)| row.strike(cell) == Some(Strike::Whole) || words::is_dash(cell.text))
    }

    /// Those of the [`cells`](Self::cells) that stand in a numeric column and are not blank.
    pub fn numeric_cells<'a>(&'a self, row: Row<'a>) -> impl Iterator<Item = (&'a ColumnReader, Cell<'a>)> {
        self.cells(row).filter(|(reader, cell)| reader.is_numeric() && !words::is_blank(cell.text))
    }
}

/// What the meaning of one column depends on.
struct ColumnContext<'a> {
    evidence: SheetBody<'a>,
    /// The keys that the titles name by themselves, or that templates give.
    titled_keys: Vec<Key>,
    /// The index of the first column like `Enemy ID` that the user has not chosen for some key.
    monster_reference: Option<u16>,
}

impl<'a> ColumnContext<'a> {
    fn new(columns: &[Column], evidence: SheetBody<'a>, choices: &[ColumnChoice]) -> Self {
        let mut titled_keys: Vec<Key> = columns.iter().filter_map(Column::key_or_range_key).collect();
        let templates = choices.iter().filter(|choice| column::can_fill(columns, choice));
        titled_keys.extend(templates.map(|choice| choice.key));
        let reference = columns.iter().find(|column| !column.is_chosen && column.refers_to_monsters());
        let monster_reference = reference.map(|column| column.index);
        Self { evidence, titled_keys, monster_reference }
    }

    /// What `column` holds in this table, or none if it is not used.
    fn content_of(&self, column: &Column) -> Option<ColumnContent> {
        let content = if column.is_chosen { column.content? } else { self.reinterpreted(column)? };
        let role = self.evidence.role;
        let suits_role = match content {
            ColumnContent::Key(key) => role.gives(key),
            ColumnContent::Id => role == TableRole::Monsters,
        };
        suits_role.then_some(content)
    }

    /// What the title of `column` means beside the other columns.
    fn reinterpreted(&self, column: &Column) -> Option<ColumnContent> {
        let role = self.evidence.role;
        let has = |key| self.titled_keys.contains(&key);
        let has_stats = has(Key::Hp) || has(Key::Attack) || has(Key::Damage);
        // Steps without stats must get them from the monsters, so `Enemy Name` stands in for `Monster`.
        let needs_reference = role == TableRole::StepsWithMonsters && !has_stats && !has(Key::Monster);
        if needs_reference && self.monster_reference == Some(column.index) {
            return Some(ColumnContent::Key(Key::Monster));
        }
        let Some(titled_key) = column.key() else { return column.content };
        let key = match titled_key {
            // Where `Monster` has no other table to refer to, it names the row.
            Key::Monster if role == TableRole::Monsters && has(Key::Name) => return Some(ColumnContent::Id),
            Key::Monster if role == TableRole::Monsters => Key::Name,
            Key::Monster if role == TableRole::Steps && has_stats && !has(Key::Name) => Key::Name,
            Key::Accuracy if self.is_in_percent(column) => Key::HitChance,
            Key::Evasion if self.is_in_percent(column) => Key::DodgeChance,
            // Without a reduction, `Duration` is that of something else.
            Key::Lasts if !has(Key::Reduce) && !column.text.eq_ignore_ascii_case("lasts") => return None,
            key => key,
        };
        Some(ColumnContent::Key(key))
    }

    fn is_in_percent(&self, column: &Column) -> bool {
        let mut cells = self.evidence.values(column, Key::HitChance);
        let is_parts = |remark: &String| matches!(Unit::named(remark), Some(Unit::PartsPer(_)));
        column.title.remarks.iter().any(is_parts) || cells.any(|cell| cell.text.ends_with('%'))
    }
}

/// A column `Step` only numbers the rows if another column names them.
fn dismiss_step_numbers(columns: &mut [Column]) {
    if columns.iter().filter(|column| column.key() == Some(Key::Name)).count() < 2 {
        return;
    }
    for column in columns {
        if !column.is_chosen && column.text.eq_ignore_ascii_case("step") {
            column.content = None;
        }
    }
}

/// Whether these are `attack` and `damage`, two ways to say one thing.
fn are_rivals(one: Key, other: Key) -> bool {
    matches!((one, other), (Key::Attack, Key::Damage) | (Key::Damage, Key::Attack))
}

fn shared_key(key: Key, first: &Column, second: &Column) -> Error {
    let key = key.name();
    let name = quoted(&first.name);
    let help = if first.name == second.name {
        Message::from("rename or remove one of them")
    } else {
        let usual = Message::from("choose one with ")
            + Setting::Column
            + format!(" {key}={name}, or with {key} = {name} under [columns]");
        usual.or_in_a_form(Message::from("set ") + Setting::Column + " of one of them to “Not used”")
    };
    Error::invalid(format!("columns {} and {} both mean `{key}`", first.mention(), second.mention())).with_advice(help)
}
