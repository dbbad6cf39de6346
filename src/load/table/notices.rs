//! What the user should know about how a table was read.

use crate::diagnostic::{Diagnostic, Error, Location, Message};
use crate::model::Draft;

/// Items that a message lists. The rest are only counted.
const LISTED_ITEMS: usize = 20;

/// What there is to say about one table as a whole: its encoding, its columns and the rows that were left out.
/// What is about one value goes straight to the draft.
#[derive(Default)]
pub struct TableNotices {
    /// Each with the location of the first row or cell that it is about, or else of the sheet.
    notices: Vec<(Message, Location)>,
    /// What leaves a figure in doubt. The table can be looked at, but gets no answer.
    pub doubts: Vec<Error>,
}

impl TableNotices {
    pub fn add(&mut self, message: impl Into<Message>, location: Location) {
        self.notices.push((message.into(), location));
    }

    pub fn doubt(&mut self, doubt: Error) {
        self.doubts.push(doubt);
    }

    /// Hands them to `draft`, each notice under the name of the table's `file`.
    pub fn add_to(&self, draft: &mut Draft, file: &str) {
        for (message, location) in &self.notices {
            let mut diagnostic = Diagnostic::new(Message::from(format!("{file}: ")) + message.clone());
            diagnostic.set_location(Some(location.clone()));
            draft.add_notice(diagnostic);
        }
        self.doubts.iter().for_each(|doubt| draft.hidden_doubt(doubt.clone()));
    }
}

/// The first few of `items`, for a message.
pub fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items = items.fuse();
    let shown = items.by_ref().take(LISTED_ITEMS).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
