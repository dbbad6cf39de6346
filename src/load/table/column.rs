//! A column with a title, and how the user's name for a column is matched to it.

use super::grid::Cell;
use super::notices::listed;
use super::numbers::composed;
use super::template::Template;
use super::titles::Title;
use super::vocabulary::ColumnContent;
use super::words::normalized;
use crate::diagnostic::{Error, Result};
use crate::load::request::ColumnChoice;
use crate::model::Key;
use crate::spelling::nearest;
use crate::spreadsheet::column_letters;
use crate::text::quoted;

/// A column with a title.
#[derive(Clone)]
pub struct Column {
    /// From 0.
    pub index: u16,
    /// The text of its cell in the header.
    pub text: String,
    /// The same, joined with the other row of a header of two: `Attack Min`.
    pub name: String,
    pub title: Title,
    /// None if the column holds no key by itself.
    pub content: Option<ColumnContent>,
    /// Whether the user said what it holds.
    pub is_chosen: bool,
    /// Whether none of its cells suits the key that its title names.
    pub is_unsuited: bool,
}

/// How well a name fits a column, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// But for the brackets of the title.
    Stem,
    /// But for case, spacing and punctuation.
    Similar,
    Exact,
}

impl Column {
    /// The column whose title is in `cell`.
    pub fn titled(cell: Cell) -> Self {
        let title = Title::parse(cell.text);
        let text = composed(cell.text).into_owned();
        Self {
            index: cell.column,
            name: text.clone(),
            text,
            content: title.content,
            title,
            is_chosen: false,
            is_unsuited: false,
        }
    }

    /// Takes the key of the first of `choices` that names this column, or else that of its title.
    pub fn follow(&mut self, choices: &[ColumnChoice]) {
        let choice = choices.iter().find(|choice| self.likeness(&choice.title).is_some());
        self.is_chosen = choice.is_some();
        self.content = match choice {
            Some(choice) => Some(ColumnContent::Key(choice.key)),
            None => self.title.content,
        };
    }

    /// None if `name` does not name this column.
    pub fn likeness(&self, name: &str) -> Option<Likeness> {
        let name = composed(name.trim());
        if name == self.text || name == self.name {
            return Some(Likeness::Exact);
        }
        let name = normalized(&name);
        if name.is_empty() {
            None
        } else if name == normalized(&self.text) || name == normalized(&self.name) {
            Some(Likeness::Similar)
        } else if name == self.title.stem {
            Some(Likeness::Stem)
        } else {
            None
        }
    }

    pub fn key(&self) -> Option<Key> {
        if let Some(ColumnContent::Key(key)) = self.content { Some(key) } else { None }
    }

    /// Its [`key`](Self::key), or the one that it gives an end of a range of, as `Min Damage` does.
    pub fn key_or_range_key(&self) -> Option<Key> {
        self.key().or(self.title.range_end.map(|end| end.key))
    }

    /// Whether it is `Monster`, `Enemy ID` or the like.
    pub fn refers_to_monsters(&self) -> bool {
        const MONSTER_WORDS: [&str; 8] = ["monster", "enemy", "mob", "몬스터", "怪物", "敌人", "敵", "モンスター"];
        match self.content {
            Some(ColumnContent::Key(Key::Monster)) => true,
            Some(ColumnContent::Id | ColumnContent::Key(Key::Name)) => {
                let title = normalized(&self.text);
                MONSTER_WORDS.iter().any(|word| title.starts_with(word))
            }
            _ => false,
        }
    }

    /// As a message names it: `B ("HP")`.
    pub fn mention(&self) -> String {
        format!("{} ({})", column_letters(self.index), quoted(&self.name))
    }
}

/// The one of `columns` that `name` fits best, if it fits any. It fails if two fit equally well.
pub fn find<'a>(columns: &'a [Column], name: &str) -> Result<Option<&'a Column>> {
    let Some(best) = columns.iter().filter_map(|column| column.likeness(name)).max() else { return Ok(None) };
    let mut fitting = columns.iter().filter(|column| column.likeness(name) == Some(best));
    match (fitting.next(), fitting.next()) {
        (Some(first), Some(second)) => {
            let message = format!("{} could be column {} or {}", quoted(name), first.mention(), second.mention());
            Err(Error::invalid(message).with_help("write the whole header, or rename one of them"))
        }
        (only, _) => Ok(only),
    }
}

/// The help for a `name` that none of `columns` has.
pub fn suggestion<'a>(name: &str, columns: impl Iterator<Item = &'a Column> + Clone) -> String {
    let names = columns.map(|column| column.name.as_str());
    match nearest(name, names.clone()) {
        Some(likely) => format!("did you mean {}?", quoted(likely)),
        None => format!("the columns are {}", listed(names.map(quoted))),
    }
}

/// Whether `choice` is a template, and `columns` has each of its headers.
pub fn can_fill(columns: &[Column], choice: &ColumnChoice) -> bool {
    let has_column = |header: &str| columns.iter().any(|column| column.likeness(header).is_some());
    Template::of(choice).is_some_and(|template| template.headers().all(has_column))
}
