//! Tables (CSV and its kin, JSON lists, xlsx, xls and ods) as steps or as monsters.
//!
//! A table is taken as a designer laid it out, with titles above it, totals below it and numbers in any
//! country's notation. What has one sensible reading is read so, with a notice if that is not plain to see. Whatever
//! leaves a used figure in doubt is refused at its cell.
//!
//! | Stage | Modules | Gives |
//! | --- | --- | --- |
//! | 1. Open the file | `open`, with `delimited`, `json_list`, or `workbook` and `choose_sheet` | A [`Sheet`](sheet::Sheet): a `grid` of cells, as text. |
//! | 2. Find the header | `header` | The row with the known titles. |
//! | 3. Read the titles | `headings`, with `titles` and `vocabulary` | Each `column`, with one title and its `remarks`. |
//! | 4. Assign the columns | `columns`, `suitability` | The `source` of each key: a column, a range or a `template`. |
//! | 5. Sort the rows | `subheaders`, `rows`, `marks`, `totals`, `filter` | The rows that are steps or monsters. |
//! | 6. Infer conventions | `conventions` | How each column writes numbers, chances, ticks and clocks. |
//! | 7. Report doubts | `doubts` | A message for all that the sheet says of a used column and was not understood. |
//! | 8. Read each row | `record`, with `cells` and `fillers` | Its values, as a scenario file would write them. |
//! | 9. Fill the draft | `steps`, `monsters` | Steps, checked as those of a scenario file are. |
//!
//! `layout` runs stages 2 to 7 and gives a [`Table`]. One convention, the decimal mark, is inferred before the rows
//! are sorted, because a total is known by its numbers. `numbers` and `words` know how things are spelled in a
//! cell, and `notices` collects what the user should know about the reading. `survey` tells what stages 1 to 7 made
//! of each column.
//!
//! Stages 8 and 9 are run for each group of a campaign. `group_values` reads a column that has one value for a whole group.
//! `tuned_column` tries other numbers in a column, and `rewrite` puts them into the file.

mod cells;
mod choose_sheet;
mod column;
mod columns;
mod conventions;
mod delimited;
mod doubts;
mod fillers;
mod filter;
mod grid;
mod group_values;
mod header;
mod headings;
mod json_list;
mod layout;
mod marks;
mod monsters;
mod notices;
mod numbers;
mod open;
mod record;
mod remarks;
mod rewrite;
mod role;
mod rows;
mod sheet;
mod source;
mod steps;
mod subheaders;
mod suitability;
mod survey;
mod template;
mod titles;
mod totals;
mod tuned_column;
mod vocabulary;
mod words;
mod workbook;

use std::sync::Arc;

use layout::Table;
use monsters::MonsterTable;
use notices::TableNotices;
use open::Opener;
use role::TableRole;
use source::KeySource;
pub use survey::survey;
use template::Template;
pub use tuned_column::TunedColumn;

use super::files::InputFile;
use super::request::{ChoiceOrigin, ColumnChoice, GroupName, TableRequest};
use crate::diagnostic::{Error, Result};
use crate::model::{Draft, GroupCells};
use crate::text::quoted;

/// The tables of a scenario, laid out. The one of steps may be narrowed to a group. They are cheap to clone.
#[derive(Clone)]
pub struct Tables {
    steps: Option<Table>,
    monsters: Option<Arc<MonsterTable>>,
}

impl Tables {
    /// `draft` is the scenario that they are for, without what they hold.
    pub fn read(draft: &mut Draft, request: &TableRequest) -> Result<Self> {
        let mut opener = Opener::new(request);
        let mut read = |file: &Option<InputFile>, role: TableRole| -> Result<Option<Table>> {
            let Some(file) = file else { return Ok(None) };
            let mut notices = TableNotices::default();
            let sheet = opener.open(file, role, &mut notices)?;
            Table::lay_out(sheet, role, request, draft, notices).map(Some)
        };
        let steps = read(&request.steps, TableRole::of_steps(draft, request))?;
        let monsters = read(&request.monsters, TableRole::Monsters)?;

        let tables: Vec<&Table> = steps.iter().chain(&monsters).collect();
        for choice in &request.columns {
            check_choice(choice, &tables, draft).map_err(|error| tables[0].sheet.blame_encoding(error))?;
        }
        steps.iter().try_for_each(Table::refuse_missing_column)?;
        Ok(Self { steps, monsters: monsters.map(MonsterTable::new).transpose()?.map(Arc::new) })
    }

    /// That of the column which splits the steps into groups.
    pub fn header_of_groups(&self) -> Option<String> {
        Some(self.steps.as_ref()?.by.as_ref()?.name.clone())
    }

    /// The tables of each group, with its value. Without such a column there is one group, which has none.
    pub fn into_groups(self) -> Result<Vec<(Option<GroupName>, Self)>> {
        let Some((steps, by)) = self.steps.as_ref().and_then(|steps| Some((steps, steps.by.as_ref()?))) else {
            return Ok(vec![(None, self)]);
        };
        let with_monsters = |steps| Self { steps: Some(steps), monsters: self.monsters.clone() };
        Ok(filter::split(steps, by)?.into_iter().map(|(value, steps)| (Some(value), with_monsters(steps))).collect())
    }

    /// Adds to `draft` the steps, and the stats of their monsters.
    pub fn add_to(&self, draft: &mut Draft) -> Result<()> {
        if let Some(steps) = &self.steps {
            // A cell may be invalid only because its column is misread.
            steps::add_steps(draft, steps, self.monsters.as_deref())
                .map_err(|error| steps.doubts().first().cloned().unwrap_or(error))?;
            draft.cells = GroupCells(Some(Arc::new(steps.clone())));
        }
        self.monsters.iter().try_for_each(|monsters| monsters.complete_steps(draft))
    }

    /// The chance that the steps have under `Target`.
    pub fn target(&self) -> Option<Result<String>> {
        group_values::target(self.steps.as_ref()?)
    }
}

/// Refuses a choice of a column that none of `tables` could follow.
fn check_choice(choice: &ColumnChoice, tables: &[&Table], draft: &mut Draft) -> Result<()> {
    let sources: Vec<&KeySource> = tables.iter().filter_map(|table| table.columns.source(choice.key)).collect();
    if tables.is_empty() || choice.title.trim().is_empty() || sources.iter().any(|source| source.is_chosen()) {
        return Ok(());
    }
    let error = unfollowed_choice(choice, tables);
    // The `[columns]` of a borrowed hero were named for other tables, so any column with that key will do.
    if choice.origin == ChoiceOrigin::HeroScenario && !sources.is_empty() {
        if Template::of(choice).is_some() {
            let cause = error.diagnostic().message();
            draft.notice(format!("[columns]: {cause}, so {} is read alone", sources[0].mention()));
        }
        return Ok(());
    }
    Err(choice.blame(error))
}

/// Says why `choice` chose none of the columns of `tables`.
fn unfollowed_choice(choice: &ColumnChoice, tables: &[&Table]) -> Error {
    let columns = tables.iter().flat_map(|table| &table.columns.all);
    let is_missing = |name: &&str| !columns.clone().any(|column| column.likeness(name).is_some());
    let key = choice.key.name();
    let title = quoted(&choice.title);
    let Some(template) = Template::of(choice) else {
        if is_missing(&choice.title.as_str()) {
            let help = column::suggestion(&choice.title, columns);
            return Error::invalid(format!("there is no column {title} for `{key}`")).with_help(help);
        }
        return Error::invalid(format!("column {title} cannot give `{key}` here")).with_help(
            "a column holds one key, and a table of monsters gives only combat keys, `hp`, counters and triggers",
        );
    };
    if let Some(name) = template.headers().find(is_missing) {
        let help = column::suggestion(name, columns);
        return Error::invalid(format!("there is no column {} for the template of `{key}`", quoted(name)))
            .with_help(help);
    }
    Error::invalid(format!("the template {title} cannot give `{key}` here")).with_help(
        "its columns must be in one table, and a table of monsters gives only combat keys, `hp`, counters and triggers",
    )
}
