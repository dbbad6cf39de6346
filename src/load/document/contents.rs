//! What reading a scenario file gives.

use crate::diagnostic::Location;
use crate::load::column_values::ColumnValue;
use crate::load::request::{ColumnChoice, RowFilter};
use crate::model::Draft;

/// A scenario file that has been read, but whose tables have not.
#[derive(Default)]
pub struct Document {
    pub draft: Draft,
    pub tables: TableKeys,
}

/// What a scenario file says about tables.
#[derive(Default)]
pub struct TableKeys {
    /// The paths are relative to the scenario.
    pub steps_file: Option<TopText>,
    pub monsters_file: Option<TopText>,
    pub steps_sheet: Option<TopText>,
    pub monsters_sheet: Option<TopText>,
    pub encoding: Option<TopText>,
    pub hidden_rows: Option<TopText>,
    pub by: Option<TopText>,
    /// The entries of `[vars]` and `[expect]` that read columns.
    pub column_values: Vec<ColumnValue>,
    /// The entries of `[columns]`.
    pub columns: Vec<ColumnChoice>,
    /// The entries of `[where]`.
    pub filters: Vec<RowFilter>,
}

/// The value of a key at the top of the file, and where it stands.
pub struct TopText {
    pub text: String,
    pub location: Location,
}
