//! What stands in for the module `table` in a build without the feature `tables`.

use super::request::TableRequest;
use crate::diagnostic::{Error, Result};
use crate::model::Draft;

/// Refuses a request that has a table.
pub fn read_into(_draft: &mut Draft, request: TableRequest) -> Result<()> {
    let Some(table) = request.steps.or(request.monsters) else { return Ok(()) };
    Err(Error::unsupported(format!("{} is a table, and onehp was built without the feature `tables`", table.name))
        .with_help("turn that feature on, or write the steps in a scenario file"))
}
