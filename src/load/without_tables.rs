//! What stands in for the module `table` in a build without the feature `tables`.

use super::request::{GroupName, TableRequest};
use crate::diagnostic::{Error, Result};
use crate::model::Draft;

/// There never are any.
#[derive(Clone)]
pub struct Tables;

impl Tables {
    /// Refuses a request that has a table.
    pub fn read(_draft: &mut Draft, request: &TableRequest) -> Result<Self> {
        let Some(table) = request.steps.as_ref().or(request.monsters.as_ref()) else { return Ok(Self) };
        Err(Error::unsupported(format!("{} is a table, and onehp was built without the feature `tables`", table.name))
            .with_help("turn that feature on, or write the steps in a scenario file"))
    }

    pub fn header_of_groups(&self) -> Option<String> {
        None
    }

    pub fn into_groups(self) -> Result<Vec<(Option<GroupName>, Self)>> {
        Ok(vec![(None, self)])
    }

    pub fn add_to(&self, _draft: &mut Draft) -> Result<()> {
        Ok(())
    }

    pub fn target(&self) -> Option<Result<String>> {
        None
    }
}
