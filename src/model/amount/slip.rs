//! What the text of an amount says against itself.

use crate::diagnostic::Error;

/// Something that can be read, but was hardly meant so. `model::slips` says what becomes of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    pub problem: String,
    /// How to write each thing that it may mean.
    pub fix: String,
}

impl Slip {
    pub fn into_error(self) -> Error {
        Error::invalid(self.problem).with_help(self.fix)
    }
}
