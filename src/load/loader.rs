//! From a path to a draft: reads a file, and the other files that belong to it.

use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use super::campaign::{Campaign, Source};
use super::document::{Document, TableKeys, TopText};
use super::encoding;
use super::files::{Files, InputFile};
use super::kind::{FileKind, Syntax, is_workbook};
use super::proofread::Proofread;
use super::request::{ChoiceOrigin, ColumnChoice, HiddenRows, RowFilter, TableRequest, check_fits_a_cell};
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::model::{Draft, Key, KeyScope, Proofs};
use crate::text::quoted;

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
        let Source { draft, request, .. } = self.proofreader().fetch(path.as_ref(), files)?.swap_remove(0);
        Ok(super::table::survey(&draft, request))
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

    /// A source for each hero, or the only one.
    fn fetch(&self, path: &Path, files: &mut impl Files) -> Result<Vec<Source>> {
        let (documents, steps) = self.read_scenarios_and_steps(path, files)?;
        let of_caller = self.by.clone().map(|header| RowFilter { header, value: None, location: None });
        let of_scenario = documents.iter().find_map(|document| document.tables.by.as_ref()).map(|by| RowFilter {
            header: by.text.clone(),
            value: None,
            location: Some(by.location.clone()),
        });
        let by = of_caller.or(of_scenario);
        let mut sources = Vec::new();
        for (index, document) in documents.into_iter().enumerate() {
            let hero = self.heroes.get(index).map(PathBuf::as_path);
            let source = self.source(document, hero.unwrap_or(path), steps.clone(), by.as_ref(), files)?;
            sources.push(Source { hero: hero.map(|hero| self.name_of_hero(hero, files)), ..source });
        }
        Ok(sources)
    }

    /// That of its file without the folder and the extension, unless those tell it from another.
    fn name_of_hero(&self, path: &Path, files: &impl Files) -> String {
        let is_taken = self.heroes.iter().any(|other| other != path && other.file_stem() == path.file_stem());
        files.name(path.file_stem().filter(|_| !is_taken).map_or(path, Path::new))
    }

    /// The scenario at `scenario_path` without what its tables hold, and those tables.
    fn source(
        &self,
        Document { draft, mut tables }: Document,
        scenario_path: &Path,
        steps: Option<InputFile>,
        by: Option<&RowFilter>,
        files: &mut impl Files,
    ) -> Result<Source> {
        let monsters = read_named_table(scenario_path, tables.monsters_file.take(), files)?;

        let table_files: Vec<&InputFile> = steps.iter().chain(&monsters).collect();
        self.refuse_idle_settings(&table_files)?;
        if self.heroes.is_empty() {
            refuse_idle_keys(&tables, steps.as_ref(), monsters.as_ref())?;
        }
        let hidden_rows =
            tables.hidden_rows.map(|key| key.text.parse().map_err(|error: Error| error.located(Some(key.location))));
        let columns = self.column_choices(tables.columns)?;
        let filters = [self.filters.clone(), tables.filters, Vec::from_iter(by.cloned())].concat();
        if let Some(filter) = filters.first()
            && steps.is_none()
        {
            return Err(filter.blame(Error::invalid("it is for a table of steps, and none is read")));
        }
        let request = TableRequest {
            steps,
            monsters,
            columns,
            filters,
            sheets: self.sheets.clone(),
            steps_sheet: tables.steps_sheet.map(|key| key.text),
            monsters_sheet: tables.monsters_sheet.map(|key| key.text),
            encoding: self.encoding.clone().or(tables.encoding.map(|key| key.text)),
            hidden_rows: self.hidden_rows.or(hidden_rows.transpose()?),
            expected_vars: self
                .expected_vars
                .iter()
                .filter(|name| Key::named(KeyScope::Hero, name).is_none_or(Key::yields_to_a_var))
                .cloned()
                .collect(),
            is_campaign: by.is_some() || self.heroes.len() > 1,
            column_texts: self
                .column_texts
                .iter()
                .chain(tables.column_values.iter().map(|value| &value.text))
                .cloned()
                .collect(),
        };
        Ok(Source {
            hero: None,
            draft,
            request,
            column_values: tables.column_values,
            settings: self.settings.clone(),
            expected_survival: self.expected_survival.clone(),
        })
    }

    /// The scenarios that give the heroes, and the table of steps if there is one. Either may be the file at `path`.
    fn read_scenarios_and_steps(
        &self,
        path: &Path,
        files: &mut impl Files,
    ) -> Result<(Vec<Document>, Option<InputFile>)> {
        let file = InputFile::read(path, files)?;
        let FileKind::Scenario(syntax) = FileKind::of(path, &file.bytes) else {
            let mut documents = Vec::from_iter(self.heroes.is_empty().then(Document::default));
            for (index, hero) in self.heroes.iter().enumerate() {
                if self.heroes[..index].contains(hero) {
                    return Err(Error::invalid(Setting::Hero + format!(" names {} twice", files.name(hero))));
                }
                documents.push(read_hero(hero, files)?);
            }
            documents[0].draft.proofs = self.is_proofreading.then(Proofs::default);
            return Ok((documents, Some(file)));
        };
        let mut document = read_document(file, syntax, self.is_proofreading.then(Proofs::default))?;
        if !self.heroes.is_empty() {
            let message = Setting::Hero + format!(" is for a table, and {} is a scenario", files.name(path));
            return Err(Error::invalid(message).with_advice(Message::from("change its hero with ") + Setting::Set));
        }
        let steps = read_named_table(path, document.tables.steps_file.take(), files)?;
        Ok((vec![document], steps))
    }

    /// Refuses a setting that none of `tables` has a use for.
    fn refuse_idle_settings(&self, tables: &[&InputFile]) -> Result<()> {
        let workbooks = tables.iter().filter(|table| is_workbook(&table.bytes)).count();
        let text_tables = tables.len() - workbooks;
        let message = if !self.columns.is_empty() && tables.is_empty() {
            Setting::Column + " is for tables, and none is read"
        } else if !self.sheets.is_empty() && workbooks == 0 {
            Setting::Sheet + " is for workbooks (xlsx, xls, ods), and none is read"
        } else if self.sheets.len() > workbooks {
            Setting::Sheet + " is given more often than there are workbooks"
        } else if self.hidden_rows.is_some() && workbooks == 0 {
            Setting::HiddenRows + " is for workbooks (xlsx, xls, ods), and none is read"
        } else if self.encoding.is_some() && text_tables == 0 {
            Setting::Encoding + " is for CSV and TSV tables, and none is read"
        } else {
            return Ok(());
        };
        Err(Error::invalid(message))
    }

    /// The caller's choices of columns, and then those of the scenario's `[columns]` that they do not overrule.
    fn column_choices(&self, of_scenario: Vec<ColumnChoice>) -> Result<Vec<ColumnChoice>> {
        let mut choices = self.callers_column_choices()?;
        let callers_count = choices.len();
        let origin = if self.heroes.is_empty() { ChoiceOrigin::Scenario } else { ChoiceOrigin::HeroScenario };
        for choice in of_scenario {
            let is_overruled = choices[..callers_count].iter().any(|callers| callers.clashes_with(&choice));
            if !is_overruled {
                choices.push(ColumnChoice { origin, ..choice });
            }
        }
        Ok(choices)
    }

    fn callers_column_choices(&self) -> Result<Vec<ColumnChoice>> {
        let mut choices: Vec<ColumnChoice> = Vec::new();
        for (key_name, title) in &self.columns {
            let key = step_key(key_name)?;
            let choice = ColumnChoice { key, title: title.clone(), origin: ChoiceOrigin::Caller, location: None };
            if choices.iter().any(|earlier| earlier.clashes_with(&choice)) {
                let written = quoted(&format!("{key_name}={title}"));
                return Err(Error::invalid(Setting::Column + format!(" {written} repeats a key or a header")));
            }
            choices.push(choice);
        }
        Ok(choices)
    }
}

/// Refuses a key of the scenario that has no table to apply to.
fn refuse_idle_keys(keys: &TableKeys, steps: Option<&InputFile>, monsters: Option<&InputFile>) -> Result<()> {
    let [steps, monsters] = [steps, monsters].map(|file| file.map(|file| is_workbook(&file.bytes)));
    let needs = [
        (&keys.steps_sheet, steps == Some(true), "a workbook as `steps_file`"),
        (&keys.monsters_sheet, monsters == Some(true), "a workbook as `monsters_file`"),
        (&keys.encoding, [steps, monsters].contains(&Some(false)), "a CSV or TSV table"),
        (&keys.hidden_rows, [steps, monsters].contains(&Some(true)), "a workbook"),
    ];
    let Some((Some(key), _, table)) = needs.into_iter().find(|(key, is_met, _)| key.is_some() && !is_met) else {
        return Ok(());
    };
    Err(Error::invalid(format!("this is for {table}, and the scenario names none")).located(Some(key.location.clone())))
}

/// The key that the caller of [`Loader::column`] means by `name`.
fn step_key(name: &str) -> Result<Key> {
    if let Some(key) = Key::named(KeyScope::Step, name.trim()) {
        return check_fits_a_cell(key).map_err(|error| error.context(Setting::Column));
    }
    let help = match Key::nearest(KeyScope::Step, name.trim()) {
        Some(likely) => format!("did you mean `{likely}`?").into(),
        None => Message::from("the key comes first, as in ") + Setting::Column + " hp=Vitality",
    };
    Err(Error::invalid(Setting::Column + format!(": {} is not a key of a step", quoted(name))).with_advice(help))
}

fn read_document(file: InputFile, syntax: Syntax, proofs: Option<Proofs>) -> Result<Document> {
    let text = scenario_text(&file.bytes).map_err(|error| error.context(file.name.as_str()))?;
    Document::read(&file.name, text, syntax, proofs)
}

fn scenario_text(bytes: &[u8]) -> Result<String> {
    let text = encoding::decode(bytes, UTF_8)?;
    if text.contains('\0') {
        return Err(Error::invalid("it is not UTF-8 text").with_help("save it as UTF-8"));
    }
    if text.trim().is_empty() {
        return Err(Error::invalid("it is empty"));
    }
    // Some Mac programs end lines with a carriage return alone.
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// Reads the table, if any, that the scenario at `scenario` names. An error points at the line that names it.
fn read_named_table(scenario: &Path, table: Option<TopText>, files: &mut impl Files) -> Result<Option<InputFile>> {
    let Some(table) = table else { return Ok(None) };
    let path = files.table_path(scenario, &table.text);
    let error = match InputFile::read(&path, files) {
        Ok(file) if FileKind::of(&path, &file.bytes) == FileKind::Table => return Ok(Some(file)),
        Ok(file) => Error::invalid(format!("{} is not a table", file.name))
            .with_help("a table is a CSV, TSV, xlsx, xls or ods file, or a JSON list of objects"),
        Err(error) => error,
    };
    Err(error.located(Some(table.location)))
}

/// The scenario at `path`, without its name and its steps.
fn read_hero(path: &Path, files: &mut impl Files) -> Result<Document> {
    let file = InputFile::read(path, files)?;
    let FileKind::Scenario(syntax) = FileKind::of(path, &file.bytes) else {
        let message = Setting::Hero + format!(" takes a scenario, and {} is a table", file.name);
        let help = Message::from("write the hero under [hero] in a TOML file, or give its keys with ") + Setting::Set;
        return Err(Error::invalid(message).with_advice(help));
    };
    let Document { mut draft, mut tables } = read_document(file, syntax, None)?;
    draft.name = None;
    draft.steps.clear();
    draft.floors.clear();
    // That is a sheet of its own table of steps.
    tables.steps_sheet.take_if(|_| tables.steps_file.is_some());
    Ok(Document { draft, tables })
}
