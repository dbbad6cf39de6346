//! What the title of a column says: the key that it holds, and remarks about it.

use super::numbers::ascii_folded;
use super::remarks::{self, Unit};
use super::vocabulary::{ColumnContent, RangeEnd, look_up, range_end};
use super::words::normalized;
use crate::model::Key;

/// A longer text is prose, and is not searched for a title.
const MAX_TITLE_BYTES: usize = 200;

/// A column's title, taken apart.
///
/// `Base Attack Delay (ms)` has the stem `baseattackdelay`, holds `interval`, and has the remark `ms`.
#[derive(Clone)]
pub struct Title {
    /// What stands before any bracket or colon, [`normalized`].
    pub stem: String,
    /// None if the title is not known.
    pub content: Option<ColumnContent>,
    /// What it holds if another column has the other end.
    pub range_end: Option<RangeEnd>,
    /// All else that is said about the column. The module `remarks` works out what that means.
    pub remarks: Vec<String>,
    /// A group that starts further left, and may or may not reach this column.
    pub possible_group: Option<String>,
}

impl Title {
    pub fn parse(text: &str) -> Self {
        let text = ascii_folded(if text.len() > MAX_TITLE_BYTES { "" } else { text });
        let mut parts = text.split(['(', '[', '【', ':', ')', ']', '】']).filter(|part| !normalized(part).is_empty());
        let stem = normalized(parts.next().unwrap_or_default());
        let mut title = Self {
            content: look_up(&stem),
            range_end: range_end(&stem),
            stem,
            remarks: Vec::new(),
            possible_group: None,
        };
        if title.content.is_none() {
            title.split_off_unit();
        }
        if title.content.is_none() {
            title.content = named_twice(&text);
        }
        if title.stem.ends_with('%') {
            title.remarks.push("%".to_owned());
        }
        for part in parts {
            title.qualify(part.trim());
        }
        // In `Hit (%)` the stem alone says nothing.
        if normalized(&text) == "hit%" {
            title.content = Some(ColumnContent::Key(Key::HitChance));
        }
        title
    }

    pub fn key(&self) -> Option<Key> {
        self.content?.key()
    }

    /// Whether it names anything that a column could hold.
    pub fn has_meaning(&self) -> bool {
        self.content.is_some() || self.range_end.is_some()
    }

    /// Takes in `text`, which stands in the title's brackets, above it or below it. The two may make one
    /// title, as `Crit` and `Damage` do. Otherwise `text` is a remark.
    pub fn qualify(&mut self, text: &str) {
        let word = normalized(text);
        self.range_end = self.range_end.or_else(|| self.joins(&word).iter().find_map(|joined| range_end(joined)));
        match self.joined_with(text) {
            Some(content) => self.content = Some(content),
            None => self.remarks.push(text.to_owned()),
        }
        if self.key().is_some_and(|key| remarks::names_other_thing(text, key)) {
            self.content = None;
            self.range_end = None;
        }
    }

    /// What this title and `text` name together, if they are one title.
    pub fn joined_with(&self, text: &str) -> Option<ColumnContent> {
        let word = normalized(text);
        // `Time (s)` is not `times`, and `HP (M)` is not `mhp`.
        if Unit::named(&word).is_some() || word.len() <= 1 {
            return None;
        }
        let joined = self.joins(&word).iter().find_map(|joined| look_up(joined))?;
        // `Damage` in a group `Attack` is still the damage.
        if self.key() == Some(Key::Damage) && joined == ColumnContent::Key(Key::Attack) {
            return self.content;
        }
        Some(joined)
    }

    fn joins(&self, word: &str) -> [String; 2] {
        [format!("{word}{}", self.stem), format!("{}{word}", self.stem)]
    }

    /// Reads a stem whose unit is not in brackets, such as `timems` or `heal%`.
    fn split_off_unit(&mut self) {
        for (split, _) in self.stem.char_indices().skip(1) {
            let (title, written_unit) = self.stem.split_at(split);
            let Some(unit) = Unit::named(written_unit) else { continue };
            let Some(known) = look_up(title) else { continue };
            // Too many words end in `k` for that to mean thousands.
            if !matches!(unit, Unit::MultiplesOf(_)) && known.key().is_some_and(|key| unit.suits(key)) {
                self.content = Some(known);
                self.remarks.push(written_unit.to_owned());
                return;
            }
        }
    }
}

/// Reads a title that says the same in two languages, such as `방어력/DEF`.
fn named_twice(text: &str) -> Option<ColumnContent> {
    let (first, second) = text.split_once(['/', '\n', ' '])?;
    look_up(&normalized(first)).filter(|&content| look_up(&normalized(second)) == Some(content))
}
