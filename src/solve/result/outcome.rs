//! How a run ends, in one word.

use std::fmt;

use serde::{Serialize, Serializer};

/// How a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The hero is certain to get through.
    Survives,
    /// The hero is certain to die.
    Dies,
    /// The hero is certain to reach a step that cannot be taken: an item is missing, or the
    /// monster cannot be hurt.
    Stuck,
    /// More than one of these can happen, however rarely, or is not ruled out.
    Chance,
}

impl Outcome {
    fn name(self) -> &'static str {
        match self {
            Self::Survives => "survives",
            Self::Dies => "dies",
            Self::Stuck => "stuck",
            Self::Chance => "chance",
        }
    }
}

/// As in the command's JSON: `survives`, `dies`, `stuck` or `chance`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
