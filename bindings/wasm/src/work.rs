//! What the user works on, as files that the library can load.

use std::collections::HashMap;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use onehp::{Draft, Error, Files, Loader};
use serde::Deserialize;

use crate::{document, invalid};

/// A scenario's text, and the tables that it may name.
#[derive(Clone, Default, Deserialize)]
pub struct Work {
    /// Without an extension.
    pub name: String,
    pub text: String,
    pub tables: Vec<File>,
}

#[derive(Clone, Default, Deserialize)]
pub struct File {
    pub name: String,
    pub base64: String,
    /// The sheets that the user has chosen in a workbook, by their role: `steps` or `monsters`.
    #[serde(default)]
    pub sheets: HashMap<String, String>,
    /// The encoding that the user has named for a text table.
    pub encoding: Option<String>,
}

impl File {
    fn bytes(&self) -> Result<Vec<u8>, Error> {
        BASE64_STANDARD.decode(&self.base64).map_err(|_| invalid(format!("{} is damaged", self.name)))
    }

    /// Its text as an editor holds it, with plain line ends and no byte-order mark. `None` if it is a table.
    pub fn scenario_text(&self) -> Result<Option<String>, Error> {
        let text = Loader::scenario_text(&self.name, &mut HashMap::from([(&self.name, self.bytes()?)]))?;
        Ok(text.map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
    }
}

impl Work {
    /// JSON is known by its content, so this suits either syntax.
    pub fn file_name(&self) -> String {
        format!("{}.toml", self.name)
    }

    pub fn draft(&self) -> Result<Draft, Error> {
        self.loader().load(self.file_name(), &mut Uploads(self))
    }

    /// Which column of each table is read as what.
    pub fn columns(&self) -> Result<serde_json::Value, Error> {
        Ok(serde_json::json!(self.loader().survey_tables(self.file_name(), &mut Uploads(self))?))
    }

    /// The table that a scenario means by `path`. A browser does not tell folders, so the name alone counts.
    fn table(&self, path: &str) -> Option<&File> {
        let name = path.rsplit(['/', '\\']).next()?;
        self.tables.iter().find(|table| table.name == name)
    }

    /// It has the user's choices for those tables that the text names.
    fn loader(&self) -> Loader {
        let mut loader = Loader::new();
        if self.tables.iter().all(|table| table.sheets.is_empty() && table.encoding.is_none()) {
            return loader;
        }
        for (role, path) in document::named_tables(&self.text) {
            let Some(table) = self.table(&path) else { continue };
            if let Some(sheet) = table.sheets.get(role) {
                loader = loader.sheet(sheet);
            }
            if let Some(encoding) = &table.encoding {
                loader = loader.encoding(encoding);
            }
        }
        loader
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
