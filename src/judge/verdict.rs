//! Whether someone's answer is right.

use std::fmt;

use serde::Serialize;

use super::remark::Remark;
use crate::catalogue::{Language, Phrase, phrase};
use crate::text::quoted;

/// Whether an answer is right, and if not, where it goes wrong.
///
/// It is displayed as one line, and serializes as `passed` and `reason`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    passed: bool,
    reason: Option<Remark>,
}

impl Verdict {
    pub(super) const RIGHT: Self = Self { passed: true, reason: None };

    pub(super) fn wrong(reason: Phrase) -> Self {
        Self { passed: false, reason: Some(reason.into()) }
    }

    /// The verdict on `given`, where the only right answer is the number `right`. A judge compares texts, so
    /// `+5` and `05` are not 5.
    pub(super) fn on_number(given: &str, right: i64) -> Self {
        let given = given.trim();
        if given == right.to_string() {
            Self::RIGHT
        } else if given.is_empty() {
            Self::wrong(phrase!("answer-empty", right))
        } else if given.parse::<i128>().is_ok() {
            Self::wrong(phrase!("answer-differs", given, right))
        } else {
            Self::wrong(phrase!("answer-not-a-number", given = quoted(given), right))
        }
    }

    /// Whether the judge would accept the answer.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// What is wrong with the answer, if anything is.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_ref().map(Remark::english)
    }

    /// The [`reason`](Self::reason) in `language`.
    pub fn reason_in(&self, language: Language) -> Option<String> {
        self.reason.as_ref().map(|reason| reason.phrase.text(language))
    }

    /// The displayed line in `language`.
    pub fn text_in(&self, language: Language) -> String {
        let line = match self.reason_in(language) {
            None => phrase!("right"),
            Some(reason) => phrase!("wrong", reason),
        };
        line.text(language) + "\n"
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text_in(Language::English))
    }
}
