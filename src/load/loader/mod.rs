//! What a caller can say about how a scenario and its tables are to be read, and the ways to read them.

mod fetch;

use std::path::{Path, PathBuf};

use self::fetch::scenario_text;
use super::campaign::Campaign;
use super::files::{Files, InputFile};
use super::kind::FileKind;
use super::proofread::Proofread;
use super::request::{HiddenRows, RowFilter};
use crate::diagnostic::Result;
use crate::model::Draft;

/// Reads a scenario file with the tables that it names, or a table whose rows are the steps.
///
/// The bytes come from the caller's [`Files`]. The result is a [`Draft`], in which hero keys and vars can
/// still be [set](Draft::set) before it is [built](Draft::build).
///
/// ```
/// # if !cfg!(feature = "tables") { return Ok(()); }
/// use std::collections::HashMap;
/// use onehp::Loader;
///
/// let mut files = HashMap::from([
///     ("cave.toml", "steps_file = 'cave.csv'\nhero = { max_hp = 50, attack = 10 }"),
///     ("cave.csv", "Name,Vitality,ATK\nRat,20,5\nWolf,40,9"),
/// ]);
///
/// let mut draft = Loader::new().column("hp", "Vitality").load("cave.toml", &mut files)?;
/// draft.set("max_hp", 40)?;
/// let cave = draft.build()?;
///
/// // The rat strikes once and the wolf three times.
/// assert_eq!(cave.run()?.hp(), Some(40 - 5 - 3 * 9));
/// # Ok::<(), onehp::Error>(())
/// ```
///
/// Tables (CSV, TSV, JSON lists, xlsx, xls and ods) need the feature `tables`.
/// `docs/tables.md` in the repository says how a table is read.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    heroes: Vec<PathBuf>,
    by: Option<String>,
    /// Keys and their values.
    settings: Vec<(String, String)>,
    expected_survival: Option<String>,
    /// Keys and headers as the caller wrote them.
    columns: Vec<(String, String)>,
    filters: Vec<RowFilter>,
    sheets: Vec<String>,
    encoding: Option<String>,
    hidden_rows: Option<HiddenRows>,
    expected_vars: Vec<String>,
    column_texts: Vec<String>,
    is_proofreading: bool,
}

impl Loader {
    /// A longer file is refused, so [`Files`] need read no further.
    pub const MAX_FILE_BYTES: u64 = crate::limits::FILE_BYTES;

    /// A loader that works out columns, sheets and encodings by itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// For loading a table: takes the hero, vars, defines, rules, `[monsters]`, `[columns]`, `[where]`,
    /// `[expect]` and `monsters_file` of the scenario at `path`, and what else it says about reading tables.
    #[must_use]
    pub fn hero(self, path: impl Into<PathBuf>) -> Self {
        self.heroes([path])
    }

    /// The same for each of several scenarios, whose heroes a [campaign](Self::load_campaign) compares.
    #[must_use]
    pub fn heroes(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.heroes = paths.into_iter().map(Into::into).collect();
        self
    }

    /// Makes each value under `header` in the table of steps a scenario of its own, whatever the scenario's `by` says.
    #[must_use]
    pub fn by(mut self, header: impl Into<String>) -> Self {
        self.by = Some(header.into());
        self
    }

    /// [Sets](Draft::set) a hero key, a var or a rule in each draft, after those of earlier calls.
    #[must_use]
    pub fn set(mut self, key: impl Into<String>, value: impl ToString) -> Self {
        let (key, value) = (key.into(), value.to_string());
        self = self.expect_var(key.trim()).expect_columns(&value);
        self.settings.push((key, value));
        self
    }

    /// Replaces the `[expect]` of each draft by a least `chance` of survival, such as `90%` or `{Target}`, or by a range
    /// of chances as that table has them.
    #[must_use]
    pub fn expect_survival(mut self, chance: impl Into<String>) -> Self {
        let chance = chance.into();
        self = self.expect_columns(&chance);
        self.expected_survival = Some(chance);
        self
    }

    /// Names the column that holds the step key `key`, whatever `[columns]` says. With an empty `header`,
    /// no column holds it. A `header` that no column has may be a template, such as `{Min ATK}..{Max ATK}`.
    #[must_use]
    pub fn column(mut self, key: impl Into<String>, header: impl Into<String>) -> Self {
        self.columns.push((key.into(), header.into()));
        self
    }

    /// Keeps only the rows of the table of steps that have `value` under `header`, whatever `[where]` says
    /// of that column. With several calls, a row must have each value.
    #[must_use]
    pub fn rows_where(mut self, header: impl Into<String>, value: impl Into<String>) -> Self {
        self.filters.push(RowFilter { header: header.into(), value: Some(value.into()), location: None });
        self
    }

    /// Chooses the sheet of a workbook, by its name or its number from 1. With two workbooks, call it
    /// twice: for the steps, and then for the monsters.
    #[must_use]
    pub fn sheet(mut self, name: impl Into<String>) -> Self {
        self.sheets.push(name.into());
        self
    }

    /// Names the encoding of text tables, such as `cp949`.
    #[must_use]
    pub fn encoding(mut self, name: impl Into<String>) -> Self {
        self.encoding = Some(name.into());
        self
    }

    /// Says what becomes of the rows that a workbook hides or filters out. Without it, such a step is refused.
    #[must_use]
    pub fn hidden_rows(mut self, choice: HiddenRows) -> Self {
        self.hidden_rows = Some(choice);
        self
    }

    /// Says that the var `name` will get its value once the draft is loaded. Otherwise a column that holds nothing but
    /// such words is taken for prose.
    #[must_use]
    pub fn expect_var(mut self, name: impl Into<String>) -> Self {
        self.expected_vars.push(name.into());
        self
    }

    /// Says that a question will read the columns in `text`, such as `{Target}`, so that no notice calls them unused.
    #[must_use]
    pub fn expect_columns(mut self, text: impl Into<String>) -> Self {
        self.column_texts.push(text.into());
        self
    }

    /// Reads the scenario or the table at `path`. The extension tells which it is, or else the content does.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, is larger than 256 MB or is not valid, or if a setting of this loader has
    /// no file to apply to. Without the feature `tables`, a table is [`Unsupported`](crate::ErrorKind::Unsupported),
    /// and so is a campaign of several groups or heroes.
    pub fn load(&self, path: impl AsRef<Path>, files: &mut impl Files) -> Result<Draft> {
        self.load_campaign(path, files)?.into_draft()
    }

    /// The same for all the groups that [`by`](Self::by) or the scenario's `by` makes, and for all the
    /// [heroes](Self::heroes). Without those, the campaign is just one scenario.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load), but a mistake in the rows of one group is left for that group's answer.
    pub fn load_campaign(&self, path: impl AsRef<Path>, files: &mut impl Files) -> Result<Campaign> {
        Campaign::new(self.fetch(path.as_ref(), files)?)
    }

    /// Reads the scenario at `path` as [`load`](Self::load) and [`Draft::build`] do, but goes on past a mistake. It is
    /// for an editor, which marks them all and shows the rows of a table that has some.
    ///
    /// ```
    /// use std::collections::HashMap;
    ///
    /// let text = "hero.max_hp = '9..2'\nstep = [{ damage = 1 }, { damage = '2d' }]";
    /// let proofread = onehp::Loader::new().proofread("pit.toml", &mut HashMap::from([("pit.toml", text)]))?;
    /// let keys: Vec<_> = proofread.mistakes.iter().filter_map(|error| error.diagnostic().key()).collect();
    /// assert_eq!(keys, ["hero.max_hp", "damage"]);
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// For a mistake past which nothing can be read, such as broken syntax or a table without a header.
    pub fn proofread(&self, path: impl AsRef<Path>, files: &mut impl Files) -> Result<Proofread> {
        Ok(Proofread::of(self.proofreader().load(path, files)?))
    }

    fn proofreader(&self) -> Self {
        Self { is_proofreading: true, ..self.clone() }
    }

    /// Which column of each table [`load`](Self::load) reads as which key, even where it would then fail. It is for a
    /// front end that lets its user correct that.
    ///
    /// It serializes as a list, in which the table of steps comes before that of the monsters. Each has its `file`,
    /// its `role` (`steps` or `monsters`), the names of a workbook's `sheets`, the `sheet` that is read or null, and
    /// its `columns`. Each of those has its `number`, its `header`, the `keys` that it gives, and its first few `cells`.
    ///
    /// # Errors
    ///
    /// If the scenario file has a mistake in more than a value, or a file cannot be fetched.
    #[cfg(feature = "tables")]
    pub fn survey_tables(
        &self,
        path: impl AsRef<Path>,
        files: &mut impl Files,
    ) -> Result<impl serde::Serialize + 'static> {
        let source = self.proofreader().fetch(path.as_ref(), files)?.swap_remove(0);
        Ok(super::table::survey(&source.draft, source.request))
    }

    /// The text of the file at `path` as [`load`](Self::load) reads it, for an editor. `None` if it is a table.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is empty, or is not text.
    pub fn scenario_text(path: impl AsRef<Path>, files: &mut impl Files) -> Result<Option<String>> {
        let file = InputFile::read(path.as_ref(), files)?;
        if FileKind::of(path.as_ref(), &file.bytes) == FileKind::Table {
            return Ok(None);
        }
        scenario_text(&file.bytes).map(Some).map_err(|error| error.context(file.name))
    }
}
