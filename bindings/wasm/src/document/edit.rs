//! Changes to the text, as the form and the grid make them.

use onehp::Error;
use serde::Deserialize;

use super::lists::List;
use super::recipe::Recipe;
use super::{Part, as_toml, heroes, removal, setting, tables, written_in};
use crate::work::Work;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Edit {
    /// Makes the tables and rows on the way to `path`, if they are not there.
    Set {
        path: Vec<Part>,
        value: String,
    },
    /// Takes a key out. Its comments stay.
    Clear {
        path: Vec<Part>,
    },
    /// Puts an empty row into the list at `path`.
    Insert {
        path: Vec<Part>,
        index: usize,
    },
    Delete {
        path: Vec<Part>,
        index: usize,
    },
    /// Swaps the row at `index` with the next.
    Swap {
        path: Vec<Part>,
        index: usize,
    },
    /// Makes one hero the first of a list, so that a path with an index leads to it or to a new one.
    ListHeroes,
    AddRecipe(Recipe),
    /// Takes the steps from this table, in place of all that said what they were.
    UseTable {
        file: String,
    },
    /// Changes `[columns]` so that the column with this header holds `key`, or without one nothing.
    ReadAs {
        header: String,
        key: Option<String>,
    },
    /// Names no table of this role any more.
    RemoveTable {
        role: String,
    },
    /// Writes in the rows of the table of steps, if there is one.
    WriteInSteps,
    /// Writes in the rows of any table, so that the scenario needs no other file.
    WriteInTables,
}

/// The text of `work` after `edits`.
pub fn edit(work: &Work, edits: &[Edit]) -> Result<String, Error> {
    let mut work = work.with_text(as_toml(&work.text)?.into_owned());
    // A paste has thousands of these, so each run of them is done at once.
    let go_together = |edit: &Edit, next: &Edit| {
        matches!((edit, next), (Edit::Set { .. }, Edit::Set { .. }) | (Edit::Clear { .. }, Edit::Clear { .. }))
    };
    for run in edits.chunk_by(go_together) {
        if !work.text.is_empty() && !work.text.ends_with('\n') {
            work.text.push('\n');
        }
        work.text = apply(run, &work)?;
    }
    Ok(work.text)
}

fn apply(run: &[Edit], work: &Work) -> Result<String, Error> {
    let text = &work.text;
    let with_list =
        |path, change: &dyn Fn(List) -> String| Ok(List::at(text, path)?.map_or_else(|| text.clone(), change));
    match &run[0] {
        Edit::Set { .. } => setting::set_typed(text, &run.iter().filter_map(Edit::typed_value).collect::<Vec<_>>()),
        Edit::Clear { .. } => removal::clear(text, &run.iter().filter_map(Edit::cleared_path).collect::<Vec<_>>()),
        Edit::Insert { path, index } => match List::at(text, path)? {
            Some(list) => Ok(list.with_new_row(*index)),
            None => setting::with_a_new_list(text, path),
        },
        Edit::Delete { path, index } => with_list(path, &|list| list.without(*index..index + 1)),
        Edit::Swap { path, index } => with_list(path, &|list| list.swapped(*index)),
        Edit::ListHeroes => heroes::as_a_list(text),
        Edit::AddRecipe(recipe) => recipe.added_to(text),
        Edit::UseTable { file } => tables::use_table(work, file),
        Edit::ReadAs { header, key } => tables::read_as(work, header, key.as_deref()),
        Edit::RemoveTable { role } => tables::remove_table(work, role),
        Edit::WriteInSteps => written_in::write_in_steps(work),
        Edit::WriteInTables => written_in::write_in_tables(work),
    }
}

impl Edit {
    fn typed_value(&self) -> Option<(&[Part], &str)> {
        if let Self::Set { path, value } = self { Some((path, value)) } else { None }
    }

    fn cleared_path(&self) -> Option<&[Part]> {
        if let Self::Clear { path } = self { Some(path) } else { None }
    }
}
