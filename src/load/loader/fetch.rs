//! Reads a file, and fetches the other files that belong to it.

use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use super::Loader;
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::load::campaign::Source;
use crate::load::document::{Document, TableKeys, TopText};
use crate::load::encoding;
use crate::load::files::{Files, InputFile};
use crate::load::kind::{FileKind, Syntax, is_workbook};
use crate::load::request::{ChoiceOrigin, ColumnChoice, RowFilter, TableRequest, check_fits_a_cell};
use crate::model::{Key, KeyScope, Proofs};
use crate::text::quoted;

impl Loader {
    /// A source for each hero, or the only one.
    pub(super) fn fetch(&self, path: &Path, files: &mut impl Files) -> Result<Vec<Source>> {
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

pub(super) fn scenario_text(bytes: &[u8]) -> Result<String> {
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
