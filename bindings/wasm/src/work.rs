//! What the user works on, as files that the library can load.

use std::collections::HashMap;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use onehp::{Campaign, Draft, Error, Files, Loader, Proofread};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::invalid;

/// A scenario's text, and the tables that it may name.
#[derive(Clone, Default, Deserialize)]
pub struct Work {
    /// Without an extension.
    pub name: String,
    pub text: String,
    pub tables: Vec<File>,
    /// The one group of a campaign that is asked about, if not all are.
    pub group: Option<Group>,
}

#[derive(Clone, Deserialize)]
pub struct Group {
    /// The header of the column that makes the groups.
    by: String,
    name: String,
}

#[derive(Clone, Default, Deserialize)]
pub struct File {
    pub name: String,
    pub base64: String,
    /// These two are only in stored work, until it is upgraded. The sheets are by their role.
    #[serde(default)]
    pub sheets: HashMap<String, String>,
    pub encoding: Option<String>,
}

/// How one table is read, as [`Loader::survey_tables`] tells it.
#[derive(Deserialize, Serialize)]
pub struct Reading {
    file: String,
    role: String,
    sheets: Vec<String>,
    sheet: Option<String>,
    pub columns: Vec<Column>,
}

#[derive(Deserialize, Serialize)]
pub struct Column {
    number: usize,
    pub header: String,
    pub keys: Vec<String>,
    cells: Vec<String>,
}

impl Reading {
    /// The headers of the columns that give `key`.
    pub fn holders_of(&self, key: &str) -> impl Iterator<Item = &str> {
        let holders = self.columns.iter().filter(move |column| column.keys.iter().any(|held| held == key));
        holders.map(|column| column.header.as_str())
    }
}

impl File {
    fn bytes(&self) -> Result<Vec<u8>, Error> {
        BASE64_STANDARD.decode(&self.base64).map_err(|_| invalid(format!("{} is damaged", self.name)))
    }

    /// `None` if it is a table. It fails for a table in which no choice of a sheet or of columns would find steps.
    pub fn scenario_text(&self) -> Result<Option<String>, Error> {
        let text = Loader::scenario_text(&self.name, &mut HashMap::from([(&self.name, self.bytes()?)]))?;
        if text.is_none() {
            let has_a_figure = |cell: &String| cell.starts_with(|first: char| first.is_ascii_digit());
            let is_of_use = |column: &Column| {
                (!column.keys.is_empty() && !column.cells.is_empty()) || column.cells.iter().any(has_a_figure)
            };
            let is_a_table = |reading: &Reading| !reading.sheets.is_empty() || reading.columns.iter().any(is_of_use);
            let readings = self.alone().readings()?;
            if !readings.iter().any(is_a_table) {
                let is_text = readings.iter().any(|reading| !reading.columns.is_empty());
                let as_no_table = |error: Error| error.with_help("a table has a header, and figures under it");
                self.alone().draft().map_err(|error| if is_text { as_no_table(error) } else { error })?;
            }
        }
        Ok(text.map(|text| text.trim_start_matches('\u{feff}').to_owned()))
    }

    pub fn is_workbook(&self) -> bool {
        self.alone().readings().is_ok_and(|readings| readings.iter().any(|reading| !reading.sheets.is_empty()))
    }

    /// A scenario that has nothing but this table of steps.
    fn alone(&self) -> Work {
        Work {
            name: self.name.clone(),
            text: json!({ "steps_file": self.name }).to_string(),
            tables: vec![self.clone()],
            group: None,
        }
    }
}

impl Work {
    /// JSON is known by its content, so this suits either syntax.
    pub fn file_name(&self) -> String {
        format!("{}.toml", self.name)
    }

    pub fn with_text(&self, text: String) -> Self {
        Self { name: self.name.clone(), text, tables: self.tables.clone(), group: None }
    }

    /// The same, about the group with this `name` in the column `by`.
    pub fn of_group(&self, by: &str, name: &str) -> Self {
        Self { group: Some(Group { by: by.to_owned(), name: name.to_owned() }), ..self.clone() }
    }

    pub fn draft(&self) -> Result<Draft, Error> {
        self.campaign(Loader::new())?.into_draft()
    }

    pub fn campaign(&self, loader: Loader) -> Result<Campaign, Error> {
        self.for_its_group(loader).load_campaign(self.file_name(), &mut Uploads(self))
    }

    /// Whether it is about all groups of `campaign`, and not about one scenario.
    pub fn is_whole(&self, campaign: &Campaign) -> bool {
        campaign.has_groups() && self.group.is_none()
    }

    pub fn proofread(&self) -> Result<Proofread, Error> {
        self.for_its_group(Loader::new()).proofread(self.file_name(), &mut Uploads(self))
    }

    fn for_its_group(&self, loader: Loader) -> Loader {
        self.group.iter().fold(loader, |loader, group| loader.rows_where(&group.by, &group.name))
    }

    /// Which column of each table is read as what.
    pub fn readings(&self) -> Result<Vec<Reading>, Error> {
        let survey = Loader::new().survey_tables(self.file_name(), &mut Uploads(self))?;
        serde_json::from_value(json!(survey)).map_err(|error| invalid(error.to_string()))
    }

    /// The table that a scenario means by `path`. A browser does not tell folders, so the name alone counts.
    pub fn table(&self, path: &str) -> Option<&File> {
        let name = path.rsplit(['/', '\\']).next()?;
        self.tables.iter().find(|table| table.name == name)
    }
}

struct Uploads<'a>(&'a Work);

impl Files for Uploads<'_> {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let Self(work) = self;
        let path = path.to_string_lossy();
        if path == work.file_name() {
            return Ok(work.text.clone().into_bytes());
        }
        let missing = || invalid(format!("the table {path} is not here")).with_help("drop it on this page, or open it");
        work.table(&path).ok_or_else(missing)?.bytes()
    }
}
