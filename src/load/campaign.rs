//! A scenario for each group of a table's rows, and for each hero.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::column_values::{ColumnValue, Filled};
use super::request::{GroupName, TableRequest};
use super::table::Tables;
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::limits;
use crate::model::Draft;
use crate::text::quoted;

/// A whole game: each value of one column of a table is a *group*, such as a stage, and each group is a scenario of its
/// own for each hero. [`Loader::load_campaign`](super::Loader::load_campaign) makes it.
///
/// ```
/// # if !cfg!(feature = "tables") { return Ok(()); }
/// use std::collections::HashMap;
/// use onehp::{Control, Loader};
///
/// let mut files = HashMap::from([("game.csv", "Stage,Level,Damage\n1,2,8\n1,2,8\n2,3,40")]);
/// let loader = Loader::new().by("Stage").set("max_hp", "10 * {Level}");
/// let runs = loader.load_campaign("game.csv", &mut files)?.run(&Control::new())?;
///
/// let final_hp: Vec<_> = runs.iter().map(|group| group.answer().unwrap().hp()).collect();
/// assert_eq!(final_hp, [Some(4), None]);
/// # Ok::<(), onehp::Error>(())
/// ```
///
/// Its questions are answered on all cores. Each group gets the answer that it would get alone, also from a sample, and a
/// [time limit](crate::Control::time_limit) counts for each anew. When stopped, a question gives the groups that are done.
#[derive(Clone)]
pub struct Campaign {
    /// The header of the column that makes the groups.
    pub(crate) by: Option<String>,
    /// In the order of the sheet, and within a group in that of the heroes.
    pub(crate) parts: Vec<Part>,
}

/// One group with one hero.
#[derive(Clone)]
pub(crate) struct Part {
    group: Option<GroupName>,
    pub(super) source: Arc<Source>,
    pub(super) tables: Tables,
}

/// All that the groups of one hero have in common.
pub(super) struct Source {
    pub hero: Option<String>,
    /// Without what its tables hold.
    pub draft: Draft,
    pub request: TableRequest,
    pub column_values: Vec<ColumnValue>,
    pub settings: Vec<(String, String)>,
    pub expected_survival: Option<String>,
}

impl Campaign {
    pub(super) fn new(sources: Vec<Source>) -> Result<Self> {
        let mut by = None;
        let mut parts = Vec::new();
        // A hero's `[where]` may leave out groups that another has.
        let mut ranks = FxHashMap::default();
        for mut source in sources {
            let whole = Tables::read(&mut source.draft, &source.request)?;
            by = whole.header_of_groups();
            let source = Arc::new(source);
            for (group, tables) in whole.into_groups()? {
                if parts.len() == limits::GROUPS {
                    return Err(Error::limit("the groups times the heroes are past the limit of 1e5"));
                }
                let next_rank = ranks.len();
                let part = Part { group, source: source.clone(), tables };
                ranks.entry(part.identity().0.map(str::to_owned)).or_insert(next_rank);
                parts.push(part);
            }
        }
        parts.sort_by_cached_key(|part| ranks[&part.identity().0.map(str::to_owned)]);
        Ok(Self { by, parts })
    }

    /// Whether it has groups or several heroes, and so is more than a scenario.
    pub fn has_groups(&self) -> bool {
        self.by.is_some() || self.parts.len() > 1
    }

    /// The name of each group, in the order of the sheet.
    pub fn group_names(&self) -> Vec<&str> {
        let of_each_group = self.parts.chunk_by(|one, next| one.identity().0 == next.identity().0);
        of_each_group.filter_map(|parts| parts[0].group()).collect()
    }

    /// Its only scenario.
    ///
    /// # Errors
    ///
    /// If it has several, or if the rows of that one are not valid.
    pub fn into_draft(mut self) -> Result<Draft> {
        let (first, count) = (&self.parts[0], self.parts.len());
        if self.parts.iter().any(|part| part.hero() != first.hero()) {
            return Err(Error::unsupported(Message::from("this takes one ") + Setting::Hero + ", and not several"));
        }
        if let (Some(by), Some(group), 2..) = (&self.by, first.group(), count) {
            let problem = format!("this takes one scenario, and there are {count}: one for each {}", quoted(by));
            let choose = Message::from("choose one with ") + Setting::Where + " " + quoted(&format!("{by}={group}"));
            return Err(Error::unsupported(problem).with_advice(choose.or_in_a_form("choose one under [where]")));
        }
        let Part { mut source, tables, .. } = self.parts.swap_remove(0);
        // A scenario file may have a million steps, which are not to be copied.
        let unshared = Arc::get_mut(&mut source).map(|source| std::mem::take(&mut source.draft));
        source.completed(unshared.unwrap_or_else(|| source.draft.clone()), &tables)
    }
}

impl Part {
    pub fn group(&self) -> Option<&str> {
        Some(&self.group.as_ref()?.written)
    }

    /// Its group, however that is spelt, and its hero.
    pub fn identity(&self) -> (Option<&str>, Option<&str>) {
        (self.group.as_ref().map(|group| group.comparable.as_str()), self.hero())
    }

    pub fn hero(&self) -> Option<&str> {
        self.source.hero.as_deref()
    }

    pub fn draft(&self) -> Result<Draft> {
        self.source.completed(self.source.draft.clone(), &self.tables)
    }

    pub fn expects_anything(&self) -> bool {
        let Source { draft, column_values, expected_survival, .. } = &*self.source;
        let reads_columns = column_values.iter().any(|value| !matches!(value.filled, Filled::Var(_)));
        reads_columns || expected_survival.is_some() || !draft.expect.is_empty()
    }

    /// The chance under `Target`, if the table has such a column.
    pub fn target(&self) -> Option<Result<String>> {
        self.tables.target()
    }
}

impl Source {
    /// Those that give a var, a hero key or a rule its value, and may read columns.
    pub fn texts_of_values(&self) -> impl Iterator<Item = &String> {
        let of_vars = self.column_values.iter().filter(|value| matches!(value.filled, Filled::Var(_)));
        of_vars.map(|value| &value.text).chain(self.settings.iter().map(|(_, value)| value))
    }

    /// `draft` with the rows of `tables`, and with all that reads their columns.
    pub fn completed(&self, mut draft: Draft, tables: &Tables) -> Result<Draft> {
        tables.add_to(&mut draft)?;
        for value in &self.column_values {
            value.fill_in(&mut draft);
        }
        for (key, value) in &self.settings {
            draft.set(key, value)?;
        }
        if let Some(chance) = &self.expected_survival {
            draft.expect_survival(chance)?;
        }
        Ok(draft)
    }
}

impl fmt::Debug for Campaign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Campaign").field("by", &self.by).field("scenarios", &self.parts.len()).finish()
    }
}
