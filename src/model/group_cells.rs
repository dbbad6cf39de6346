//! The columns that hold one value for a whole scenario, such as the level of a stage.

use std::sync::Arc;

use super::key::Key;
use crate::diagnostic::{Error, Result};
use crate::text::quoted;

/// What a text with `{Header}` in it is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TextForm {
    /// A value of this key.
    ValueOf(Key),
    /// One or two values of this key with signs around them, such as `>= {Target}`.
    RangeOf(Key),
}

impl TextForm {
    pub const WHOLE_NUMBER: Self = Self::ValueOf(Key::Hp);
    pub const CHANCES: Self = Self::RangeOf(Key::HitChance);
    pub const HPS: Self = Self::RangeOf(Key::Hp);
}

/// The rows of a table that a scenario's steps were read from.
pub trait CellSource: Send + Sync {
    /// `text` with the value of that column in place of each `{Header}`.
    fn fill(&self, text: &str, form: TextForm) -> Result<String>;
}

/// Those rows, if the steps are from a table.
#[derive(Clone, Default)]
pub struct GroupCells(pub Option<Arc<dyn CellSource>>);

impl GroupCells {
    /// A text without braces stays as it is.
    pub fn fill(&self, text: &str, form: TextForm) -> Result<String> {
        match &self.0 {
            _ if !text.contains('{') => Ok(text.to_owned()),
            Some(source) => source.fill(text, form),
            None => Err(Error::invalid(format!("{} reads a column, and no table of steps is read", quoted(text)))),
        }
    }
}
