//! Reading scenarios from text and from files, and writing them as TOML.
//!
//! The library opens no file itself: a [`Loader`] asks the caller's [`Files`] for bytes. From there:
//!
//! | Stage | Module | Gives |
//! | --- | --- | --- |
//! | Fetch the bytes | `files` | An input file, with the name that messages call it. |
//! | Tell a scenario file from a table | `kind` | TOML, JSON or a table. |
//! | Decode | `encoding` | Text. |
//! | Read a scenario file | `document` | A draft, and the tables that the file names. |
//! | Read the tables | `table` | The draft's steps, and the stats of their monsters. |
//! | Split the steps into groups | `campaign` | A draft for each group and hero. |
//! | Apply the caller's values | `draft`, `column_values` | A checked [`Scenario`]. |
//!
//! `loader` runs these stages in order. Every reader checks each value through
//! [`Fields::set`](crate::model::Fields::set), and leaves a [`Locator`](crate::model::Locator) in the draft,
//! so that a fault that is found much later still points at its line or its cell.

mod campaign;
mod column_values;
mod document;
mod draft;
mod encoding;
mod files;
pub(crate) mod kind;
mod loader;
mod proofread;
#[cfg_attr(not(feature = "tables"), expect(dead_code, reason = "only the table reader looks inside a request"))]
mod request;
mod write;

#[cfg(feature = "tables")]
mod table;
#[cfg(all(test, feature = "tables"))]
mod tests;
#[cfg(not(feature = "tables"))]
mod without_tables;
#[cfg(not(feature = "tables"))]
use without_tables as table;

pub use campaign::Campaign;
pub(crate) use campaign::Part;
pub use files::Files;
pub use loader::Loader;
pub use proofread::Proofread;
pub use request::HiddenRows;
#[cfg(feature = "tables")]
pub(crate) use table::TunedColumn;

use crate::diagnostic::{Error, Result};
use crate::model::Scenario;
use document::Document;
use kind::Syntax;

impl Scenario {
    /// Reads a scenario from TOML.
    ///
    /// ```
    /// let text = "
    ///     hero = { max_hp = 30 }
    ///     step = [{ damage = 12, times = 2 }]
    /// ";
    /// assert_eq!(onehp::Scenario::from_toml(text)?.run()?.hp(), Some(6));
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Shows the line that is not valid. `steps_file` and `monsters_file` are refused, since a text has no
    /// files beside it; a [`Loader`] reads such a scenario.
    pub fn from_toml(text: &str) -> Result<Self> {
        from_text(text, Syntax::Toml)
    }

    /// Reads a scenario from JSON of the same shape as the TOML.
    ///
    /// # Errors
    ///
    /// As for [`from_toml`](Self::from_toml).
    pub fn from_json(text: &str) -> Result<Self> {
        from_text(text, Syntax::Json)
    }
}

fn from_text(text: &str, syntax: Syntax) -> Result<Scenario> {
    let Document { mut draft, tables } = Document::read("scenario", text.to_owned(), syntax, None)?;
    let settings = [tables.steps_sheet, tables.monsters_sheet, tables.encoding, tables.hidden_rows, tables.by];
    if let Some(table) = [tables.steps_file, tables.monsters_file].into_iter().chain(settings).flatten().next() {
        let error = Error::unsupported(
            "a scenario that names a table, or says how to read one, cannot be read from its text alone",
        )
        .with_help("read it with a `Loader`, which is given the table too");
        return Err(error.located(Some(table.location)));
    }
    tables.column_values.iter().for_each(|value| value.fill_in(&mut draft));
    draft.build()
}
