//! What the loader asks of the table reader.

use std::str::FromStr;

use super::files::InputFile;
use crate::diagnostic::{Error, Location, Result, Setting};
use crate::model::Key;
use crate::text::quoted;

/// The tables of one scenario, and all that the user has said about how to read them.
#[derive(Clone)]
pub struct TableRequest {
    /// The table whose rows are the steps.
    pub steps: Option<InputFile>,
    /// The table whose rows the steps call by `monster`.
    pub monsters: Option<InputFile>,
    pub columns: Vec<ColumnChoice>,
    /// For the table of steps. The caller's come first, and the one that splits it into groups last.
    pub filters: Vec<RowFilter>,
    /// The names or numbers of sheets, one for each workbook at most.
    pub sheets: Vec<String>,
    /// What the scenario says of the sheets, which counts where the caller says nothing.
    pub steps_sheet: Option<String>,
    pub monsters_sheet: Option<String>,
    /// The name of the encoding of text tables.
    pub encoding: Option<String>,
    pub hidden_rows: Option<HiddenRows>,
    /// The vars that the caller has yet to set.
    pub expected_vars: Vec<String>,
    /// The texts, such as `>= {Target}`, whose columns will be read once the steps are.
    pub column_texts: Vec<String>,
    /// Whether there are groups or several heroes, whose answers show a column of targets.
    pub is_campaign: bool,
}

/// What becomes of the rows that a workbook hides or filters out. It parses from `use` and `skip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HiddenRows {
    /// They are read like any other.
    Use,
    /// They are left out.
    Skip,
}

impl FromStr for HiddenRows {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "use" => Ok(Self::Use),
            "skip" => Ok(Self::Skip),
            _ => Err(Error::invalid(format!("hidden rows are to \"use\" or to \"skip\", not {}", quoted(text)))),
        }
    }
}

/// The user's word on which column holds a key.
#[derive(Clone)]
pub struct ColumnChoice {
    pub key: Key,
    /// The column's title, or else a template. If it is blank, no column holds the key.
    pub title: String,
    pub origin: ChoiceOrigin,
    /// Where a scenario says so.
    pub location: Option<Location>,
}

/// Refuses a `key` that no cell can hold.
pub fn check_fits_a_cell(key: Key) -> Result<Key> {
    if key == Key::Move {
        return Err(Error::invalid("a column cannot hold moves")
            .with_help("describe a monster that has moves under [monsters]"));
    }
    Ok(key)
}

impl ColumnChoice {
    /// Whether the two are for one key, or name one column. A template may serve several keys.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let names_one_column = !self.title.is_empty() && !self.title.contains('{');
        self.key == other.key || (names_one_column && self.title == other.title)
    }

    /// `error`, pointing at where this choice was made.
    pub fn blame(&self, error: Error) -> Error {
        match self.origin {
            ChoiceOrigin::Caller => error.context(Setting::Column),
            ChoiceOrigin::Scenario | ChoiceOrigin::HeroScenario => {
                error.context("[columns]").located(self.location.clone())
            }
        }
    }
}

/// The user's word that only the rows with `value` under `header` are steps.
#[derive(Clone, Debug)]
pub struct RowFilter {
    pub header: String,
    /// Without one all rows are kept, and those with one value are a group.
    pub value: Option<String>,
    /// Where a scenario says so. None if the caller does.
    pub location: Option<Location>,
}

impl RowFilter {
    /// `error`, pointing at where this filter was given.
    pub fn blame(&self, error: Error) -> Error {
        let (key, setting) = if self.value.is_some() { ("[where]", Setting::Where) } else { ("by", Setting::By) };
        match &self.location {
            Some(location) => error.context(key).located(Some(location.clone())),
            None => error.context(setting),
        }
    }
}

/// Where a [`ColumnChoice`] was made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChoiceOrigin {
    /// In [`Loader::column`](super::Loader::column).
    Caller,
    /// Under `[columns]` in the scenario that is being loaded.
    Scenario,
    /// Under `[columns]` in a scenario that only lends its hero. It was made for other tables.
    HeroScenario,
}

/// The value that the rows of a group have in the column that parts them.
#[derive(Clone)]
pub struct GroupName {
    /// As its first row has it.
    pub written: String,
    /// The same for every spelling, such as `02` and `2`.
    pub comparable: String,
}
