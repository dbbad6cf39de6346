//! Spreadsheets as steps or as monsters.
//!
//! Every kind of file first becomes a [`Grid`] of text. Then the header is found, the rows that are
//! no steps are set aside, each column settles how its numbers are written, and the cells go through
//! [`Fields::set`](crate::model::Fields::set) as a scenario file's values do.

mod body;
mod delimited;
pub mod encoding;
mod grid;
mod header;
mod monsters;
mod numbers;
mod sheets;
mod spellings;
mod steps;
mod values;
mod workbook;
mod zeros;

use encoding_rs::Encoding;
use grid::{Cell, Grid, Row, letters};
use header::{Column, Naming};
pub use monsters::Bestiary;
use numbers::Notation;
use spellings::{Content, Unit};
use values::Reading;
pub use workbook::is_workbook;

use crate::error::{Error, Location, Result};
use crate::model::{Draft, Key, Use};
use crate::text::quoted;

/// What a table is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Steps,
    /// Steps, beside a table of monsters.
    StepsWithMonsters,
    Monsters,
}

/// What the user says about tables, and what of it the tables read so far had no use for.
#[derive(Default)]
pub struct Options {
    /// The header of the column that holds each key; an empty one for none.
    pub columns: Vec<(Key, String)>,
    /// Each workbook takes out the first that it has.
    pub sheets: Vec<String>,
    pub encoding: Option<&'static Encoding>,
    /// Whether a workbook that is read later may have the sheet that this one lacks.
    pub more_workbooks: bool,
}

/// A sheet whose header and rows are known.
pub struct Table {
    file: String,
    grid: Grid,
    /// Like `rows`, an index among the filled rows of the grid.
    header: usize,
    rows: Vec<u32>,
    readings: Vec<Reading>,
    /// The columns of ids, in a table of monsters.
    ids: Vec<u16>,
    unused: Vec<Column>,
    notices: Vec<String>,
}

/// The first few of `items`, for a message.
pub fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items = items.fuse();
    let shown = items.by_ref().take(20).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Whether `column` is `Monster`, `Enemy ID` or the like.
fn calls_monsters(column: &Column) -> bool {
    let title = spellings::squeezed(&column.title);
    let of_monster = ["monster", "enemy", "mob", "몬스터"].iter().any(|word| title.starts_with(word));
    column.key() == Some(Key::Monster)
        || (of_monster && matches!(column.content, Some(Content::Id | Content::Key(Key::Name))))
}

impl Table {
    /// Reads the workbook or text in `bytes`, which errors will call `file`.
    pub fn read(file: &str, bytes: &[u8], role: Role, options: &mut Options) -> Result<Self> {
        let mut notices = Vec::new();
        let grid = grid(bytes, role, options, &mut notices).map_err(|error| error.context(file))?;
        let (rows, readings, ids, unused) = Default::default();
        let mut table = Self { file: file.to_owned(), grid, header: 0, rows, readings, ids, unused, notices };
        let naming = &options.columns;
        let header = header::find(&table.grid, naming).ok_or_else(|| table.no_header())?;
        table.header = header.index;
        table.take_columns(header::columns(&table.grid, header, naming), role)?;
        let first = table.take_subheaders();
        table.settle_notation(first);
        table.take_rows(first, naming)?;
        if table.rows.is_empty() {
            return Err(table.at_header(Error::invalid("the table has no rows of values under its header")));
        }
        table.settle_columns();
        table.check_columns(role)?;
        Ok(table)
    }

    fn no_header(&self) -> Error {
        let rows = (0..self.grid.len().min(10)).rev().map(|index| self.grid.row(index));
        let Some(widest) = rows.max_by_key(|row| row.cells().len()) else {
            return Error::invalid(format!("{} is empty", self.source()));
        };
        let titles = listed(widest.cells().map(|cell| quoted(cell.text)));
        let notes: String = self.notices.iter().map(|notice| format!("; {notice}")).collect();
        Error::invalid(format!("found no header with a column such as hp, attack or damage; this row has {titles}"))
            .located(Some(self.location(widest, None)))
            .help(format!("name the columns as in --column hp=Vitality, or under [columns]{notes}"))
    }

    /// Gives each column the meaning that it has in this table.
    fn take_columns(&mut self, mut columns: Vec<Column>, role: Role) -> Result<()> {
        let keys: Vec<_> = columns.iter().filter_map(Column::key).collect();
        let has = |key| keys.contains(&key);
        let stats = has(Key::Hp) || has(Key::Attack) || has(Key::Damage);
        let caller = columns.iter().position(|column| !column.named && calls_monsters(column));
        let rows = (self.header + 1..self.grid.len()).map(|index| self.grid.row(index));
        for (index, column) in columns.iter_mut().enumerate() {
            let in_percent = || {
                let mut cells = rows.clone().filter_map(|row| row.get(column.index));
                matches!(column.unit, Some(Unit::Per(_))) || cells.any(|cell| cell.text.ends_with('%'))
            };
            let key = match (column.key(), role) {
                _ if column.named => column.key(),
                (_, Role::StepsWithMonsters) if caller == Some(index) && !has(Key::Monster) && !stats => {
                    Some(Key::Monster)
                }
                (Some(Key::Monster), Role::Monsters) if has(Key::Name) => {
                    column.content = Some(Content::Id);
                    None
                }
                (Some(Key::Monster), Role::Monsters) => Some(Key::Name),
                (Some(Key::Monster), Role::Steps) if stats && !has(Key::Name) => Some(Key::Name),
                (Some(Key::Accuracy), _) if in_percent() => Some(Key::HitChance),
                (Some(Key::Evasion), _) if in_percent() => Some(Key::DodgeChance),
                (Some(Key::Lasts), _) if !has(Key::Reduce) && !column.title.eq_ignore_ascii_case("lasts") => None,
                (key, _) => key,
            };
            if role == Role::Monsters && column.content == Some(Content::Id) {
                self.ids.push(column.index);
                continue;
            }
            column.content = key.filter(|&key| role != Role::Monsters || monsters::is_inherited(key)).map(Content::Key);
        }
        // `Step` numbers the rows if another column names them.
        if columns.iter().filter(|column| column.key() == Some(Key::Name)).count() > 1 {
            let numbering =
                columns.iter_mut().filter(|column| !column.named && column.title.eq_ignore_ascii_case("step"));
            numbering.for_each(|column| column.content = None);
        }
        header::check_distinct(&columns).map_err(|error| self.at_header(error))?;
        for mut column in columns.into_iter().filter(|column| !self.ids.contains(&column.index)) {
            match column.key() {
                Some(key) => {
                    column.unit = column.unit.filter(|unit| unit.suits(key));
                    self.readings.push(Reading::new(column, key));
                }
                None => self.unused.push(column),
            }
        }
        Ok(())
    }

    /// Lets every clear number in the table say which mark is the decimal one.
    fn settle_notation(&mut self, first: usize) {
        let mut notation = Notation::default();
        notation.separator = self.grid.separator;
        let cells = (first..self.grid.len()).flat_map(|index| self.cells(self.grid.row(index)));
        let marked = cells.filter(|(reading, cell)| reading.is_numeric() && cell.text.contains([',', '.']));
        marked.filter_map(|(reading, cell)| reading.spelled(cell)).for_each(|(number, _)| notation.see(&number));
        self.readings.iter_mut().for_each(|reading| reading.notation = notation);
    }

    fn settle_columns(&mut self) {
        let rows = self.rows.iter().map(|&index| self.grid.row(index as usize));
        let mut titled = vec![false; usize::from(u16::MAX)];
        let columns = self.readings.iter().map(|reading| &reading.column).chain(&self.unused);
        columns
            .map(|column| column.index)
            .chain(self.ids.iter().copied())
            .for_each(|index| titled[usize::from(index)] = true);
        let cells = rows.clone().flat_map(Row::cells);
        let untitled = cells.filter(|cell| !std::mem::replace(&mut titled[usize::from(cell.column)], true));
        let untitled = untitled.map(|cell| format!("{} (no title)", letters(cell.column)));
        let unused = listed(self.unused.iter().map(|column| quoted(&column.title)).chain(untitled));
        if !unused.is_empty() {
            self.notices.push(format!("columns not used: {unused}"));
        }
        for reading in &mut self.readings {
            let column = reading.column.index;
            let notices = reading.settle(rows.clone().filter_map(|row| row.get(column)), self.rows.len());
            self.notices.extend(notices.iter().map(|notice| format!("{} {notice}", quoted(&reading.column.title))));
        }
    }

    /// Refuses a table whose rows can only fail for want of a column, and shows the unused ones.
    fn check_columns(&self, role: Role) -> Result<()> {
        let has = |key| self.reading(key).is_some();
        let filled = |wanted: &dyn Fn(Key) -> bool| {
            let mut cells = self.rows.iter().flat_map(|&index| self.cells(self.grid.row(index as usize)));
            cells.any(|(reading, cell)| wanted(reading.key) && cell.text.contains(|c| ('1'..='9').contains(&c)))
        };
        let lacking = if role == Role::Monsters || has(Key::Monster) || has(Key::At) || self.unused.is_empty() {
            return Ok(());
        } else if !has(Key::Hp) && filled(&|key| key.used_by() == Use::Fighter) {
            "hp"
        } else if !has(Key::Attack) && !has(Key::Damage) && filled(&|key| key == Key::Hp) {
            "attack"
        } else {
            return Ok(());
        };
        let unused = listed(self.unused.iter().map(|column| quoted(&column.title)));
        Err(self.at_header(
            Error::invalid(format!("the rows describe monsters, but no column is known to hold `{lacking}`"))
                .help(format!("name it with --column {lacking}=HEADER, or under [columns]; not used are {unused}")),
        ))
    }

    /// Whether a column holds `key`, and if so whether it is the one that the user named.
    pub fn holds(&self, key: Key) -> Option<bool> {
        self.reading(key).map(|reading| reading.column.named)
    }

    /// The header's text, from left to right.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.grid.row(self.header).cells().map(|cell| cell.text)
    }

    fn reading(&self, key: Key) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.key == key)
    }

    fn cell<'a>(&self, row: Row<'a>, key: Key) -> Option<Cell<'a>> {
        row.get(self.reading(key)?.column.index)
    }

    /// The filled cells of `row` in the columns that are used.
    fn cells<'a>(&'a self, row: Row<'a>) -> impl Iterator<Item = (&'a Reading, Cell<'a>)> {
        self.readings.iter().filter_map(move |reading| Some((reading, row.get(reading.column.index)?)))
    }

    /// The file, and the sheet if it has sheets.
    fn source(&self) -> String {
        self.grid
            .sheet
            .as_ref()
            .map_or_else(|| self.file.clone(), |sheet| format!("{}, sheet {}", self.file, quoted(sheet)))
    }

    /// The cell of `key` in `row` with its text, or else the row.
    fn location(&self, row: Row, key: Option<Key>) -> Location {
        let (source, number) = (self.source(), row.number());
        let label = match key.and_then(|key| self.cell(row, key)) {
            Some(cell) => format!("{source}, cell {}{number}: {}", letters(cell.column), quoted(cell.text)),
            None => {
                let cells: Vec<_> = row.cells().take(12).map(|cell| cell.text).collect();
                format!("{source}, row {number}: {}", crate::text::shortened(&cells.join(" | "), 80))
            }
        };
        Location { label, excerpt: None }
    }

    fn at_header(&self, error: Error) -> Error {
        error.located(Some(self.location(self.grid.row(self.header), None)))
    }

    fn tell(&self, draft: &mut Draft) {
        self.notices.iter().for_each(|notice| draft.notice(format!("{}: {notice}", self.file)));
    }
}

fn grid(bytes: &[u8], role: Role, options: &mut Options, notices: &mut Vec<String>) -> Result<Grid> {
    let naming: &Naming = &options.columns;
    if !is_workbook(bytes) {
        let encoding = options.encoding.or_else(|| encoding::evident(bytes)).unwrap_or_else(|| {
            let guess = encoding::guessed(bytes);
            notices.push(format!("read as {} text; --encoding names another", encoding::name(guess)));
            guess
        });
        return delimited::read(encoding::decode(bytes, encoding)?, naming);
    }
    let mut grids = workbook::read(bytes)?;
    let named = options.sheets.iter().enumerate().find_map(|(at, name)| Some((at, sheets::named(&grids, name)?)));
    let index = match (named, options.sheets.first()) {
        (Some((at, index)), _) => {
            options.sheets.remove(at);
            index
        }
        (None, Some(wanted)) if !options.more_workbooks => return Err(sheets::unknown(&grids, wanted)),
        _ => {
            let index = sheets::only(&grids, naming, role)?;
            if grids.iter().filter(|grid| grid.len() > 0).count() > 1 {
                notices.push(format!("read sheet {}; --sheet names another", sheets::names([&grids[index]])));
            }
            index
        }
    };
    Ok(grids.swap_remove(index))
}
