//! Scenario files, in TOML or JSON.
//!
//! A file may hold a million steps, and a tree of all of it would take about 100 times its size. So the
//! parsers, `toml` and `json`, turn one step or one top-level key at a time into a small `tree`, which is the
//! same for both. The `reader` gives each tree its meaning, and `source` remembers where each value stood.

mod contents;
mod json;
mod keys;
mod reader;
mod source;
mod strings;
mod toml;
mod tree;

use std::sync::Arc;

pub use contents::{Document, TableKeys, TopText};
use reader::Reader;
use source::{SourceFile, SourceText};

use super::kind::Syntax;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::Proofs;

const BYTE_ORDER_MARK: char = '\u{feff}';

impl Document {
    /// Reads `text`, which errors will call `name`. With `proofs`, it goes on past a value that cannot be read.
    pub(super) fn read(name: &str, mut text: String, syntax: Syntax, proofs: Option<Proofs>) -> Result<Self> {
        if text.len() as u64 > limits::FILE_BYTES {
            return Err(Error::limit(format!("{name} is past the limit of 256 MB")));
        }
        if text.starts_with(BYTE_ORDER_MARK) {
            text.remove(0);
        }
        let mut reader = Reader::new(SourceText { name, text: &text }, proofs);
        match syntax {
            Syntax::Toml => toml::read(&mut reader)?,
            Syntax::Json => json::read(&mut reader)?,
        }
        let (mut document, spans) = reader.finish()?;
        document.draft.locators.push(Arc::new(SourceFile { name: name.to_owned(), text, spans }));
        Ok(document)
    }
}
