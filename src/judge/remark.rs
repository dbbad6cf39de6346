//! A notice or a reason, which the public API lends in English and makes in any language.

use serde::{Serialize, Serializer};

use crate::catalogue::{Language, Phrase};

/// A phrase with its English words. It serializes as those, so JSON is the same in every language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub phrase: Phrase,
    english: String,
}

impl Remark {
    pub fn english(&self) -> &str {
        &self.english
    }
}

impl From<Phrase> for Remark {
    fn from(phrase: Phrase) -> Self {
        Self { english: phrase.text(Language::English), phrase }
    }
}

impl Serialize for Remark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.english)
    }
}
