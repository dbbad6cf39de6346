//! From a file and flags to a scenario.

use std::path::{Path, PathBuf};

use super::files;
use crate::error::{Error, Result};
use crate::input::{Document, Syntax};
use crate::model::{Draft, Knob, Scenario};
use crate::text::quoted;

/// The flags of every command that reads a scenario.
#[derive(clap::Args)]
#[command(next_help_heading = "Scenario")]
pub struct LoadArgs {
    /// Give a hero key (dotted if nested) or a var another value
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl LoadArgs {
    /// Reads the scenario at `path` and prints its notices. Adds to `read` each file that it
    /// opens or tries to, even if it then fails.
    pub fn scenario(&self, path: &Path, read: &mut Vec<PathBuf>) -> Result<Scenario> {
        finish(self.draft(path, read)?)
    }

    /// The scenario at `path` with `--set` applied, not yet checked as a whole.
    pub fn draft(&self, path: &Path, read: &mut Vec<PathBuf>) -> Result<Draft> {
        read.push(path.to_owned());
        let name = files::name(path);
        let text =
            String::from_utf8(files::read(path)?).map_err(|_| Error::invalid(format!("{name} is not UTF-8 text")))?;
        let json = text.trim_start_matches('\u{feff}').trim_start().starts_with('{')
            || path.extension().is_some_and(|end| end == "json");
        let Document { mut draft, tables } =
            Document::read(&name, text, if json { Syntax::Json } else { Syntax::Toml })?;
        if let Some(file) = tables.steps_file.or(tables.monsters_file) {
            return Err(Error::unsupported("tables are not read yet").located(Some(file.location)));
        }
        for setting in &self.set {
            let (key, value) = setting.split_once('=').ok_or_else(|| {
                Error::invalid(format!("--set {} has no value", quoted(setting)))
                    .help("write --set KEY=VALUE, as in --set max_hp=120")
            })?;
            let knob = draft.knob(key.trim()).map_err(|error| error.context("--set"))?;
            draft.set(&knob, value, format!("--set {}", crate::text::shortened(setting, 60)))?;
        }
        Ok(draft)
    }
}

/// Checks a draft as a whole and prints its notices.
pub fn finish(draft: Draft) -> Result<Scenario> {
    draft.build().inspect(|scenario| super::notices(scenario.notices()))
}

/// Gives `knob` a value if the file has none, for commands that go on to turn it. Says whether it had one.
pub fn supply(draft: &mut Draft, knob: &Knob, value: i64) -> Result<bool> {
    let given = match knob {
        Knob::Hero(key) => draft.hero.has(*key),
        Knob::Var(name) => draft.vars.contains_key(name),
    };
    if !given {
        draft.set(knob, &value.to_string(), format!("{} on the command line", knob.name()))?;
    }
    Ok(given)
}
