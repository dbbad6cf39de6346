//! From a file and flags to a scenario, through the library's [`Loader`].

use std::path::{Path, PathBuf};

use onehp::{Campaign, Draft, Error, Files, Loader, Scenario};

use super::files;
use super::output::{Output, invalid};
use crate::text::quoted;

/// The flags of every command that reads a scenario.
#[derive(clap::Args)]
#[command(next_help_heading = "Scenario")]
pub struct LoadArgs {
    /// Give a hero key (dotted if nested), a var or a rule another value; {Header} in it reads a column of the table of steps
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// When FILE is a table: take all but the steps of this scenario; several times to compare heroes
    #[arg(long, value_name = "SCENARIO", help_heading = "Tables")]
    hero: Vec<PathBuf>,
    /// Name the column that holds a step key, or give a template such as `{Min}..{Max}`; with no HEADER, use none
    #[arg(long, value_name = "KEY=HEADER", help_heading = "Tables")]
    column: Vec<String>,
    /// Keep only the rows of the table of steps that have this value
    #[arg(long = "where", value_name = "HEADER=VALUE", help_heading = "Tables")]
    filters: Vec<String>,
    /// The sheet of a workbook, by name or number; twice for the steps and then the monsters
    #[arg(long, value_name = "NAME", help_heading = "Tables")]
    sheet: Vec<String>,
    /// The encoding of a text table, such as cp949 [default: guessed]
    #[arg(long, value_name = "NAME", help_heading = "Tables")]
    encoding: Option<String>,

    /// What becomes of the rows that a workbook hides or filters out
    #[arg(long, value_name = "WHAT", value_parser = ["use", "skip"], help_heading = "Tables")]
    hidden_rows: Option<String>,
}

/// The flags of a command that answers for each group of a table.
#[derive(clap::Args)]
#[command(next_help_heading = "Campaigns")]
pub struct GroupArgs {
    /// Make each value of this column of the table of steps a scenario of its own
    #[arg(long, value_name = "HEADER")]
    by: Option<String>,
    #[command(flatten)]
    pub load: LoadArgs,
}

impl GroupArgs {
    pub fn loader(&self) -> Result<Loader, Error> {
        Ok(self.by.iter().fold(self.load.loader()?, Loader::by))
    }

    /// Reads the campaign at `path` with a `loader` that comes from [`loader`](Self::loader). Adds to `read` each file
    /// that it opens or tries to.
    pub fn campaign(&self, loader: &Loader, path: &Path, read: &mut Vec<PathBuf>) -> Result<Campaign, Error> {
        self.load.refuse_two_from_stdin(path)?;
        loader.load_campaign(path, &mut Disk { read })
    }

    pub fn has_several_heroes(&self) -> bool {
        self.load.hero.len() > 1
    }
}

/// `loader`, for a question that varies the keys of these `ranges`, each written as `KEY` or `KEY=…`.
pub fn varying(loader: Loader, ranges: &[String]) -> Loader {
    ranges.iter().filter_map(|range| range.split('=').next()).map(str::trim).fold(loader, Loader::expect_var)
}

impl LoadArgs {
    /// Reads the scenario at `path` and prints its notices. Adds to `read` each file that it
    /// opens or tries to, even if it then fails.
    pub fn scenario(&self, path: &Path, read: &mut Vec<PathBuf>, output: &mut Output) -> Result<Scenario, Error> {
        let scenario = self.draft(path, read)?.build()?;
        output.notices(scenario.diagnostics());
        Ok(scenario)
    }

    /// The scenario at `path` with `--set` applied, not yet checked as a whole.
    pub fn draft(&self, path: &Path, read: &mut Vec<PathBuf>) -> Result<Draft, Error> {
        self.draft_varying(&[], path, read)
    }

    /// The same, for a question that is [`varying`] these `ranges`.
    pub fn draft_varying(&self, ranges: &[String], path: &Path, read: &mut Vec<PathBuf>) -> Result<Draft, Error> {
        self.refuse_two_from_stdin(path)?;
        varying(self.loader()?, ranges).load(path, &mut Disk { read })
    }

    /// `file`, and any other that the flags name.
    pub fn given<'a>(&'a self, file: &'a Path) -> impl Iterator<Item = &'a Path> {
        [file].into_iter().chain(self.hero.iter().map(PathBuf::as_path))
    }

    fn refuse_two_from_stdin(&self, file: &Path) -> Result<(), Error> {
        if self.given(file).filter(|path| files::is_stdin(path)).count() > 1 {
            return Err(invalid("FILE and --hero cannot both be standard input"));
        }
        Ok(())
    }

    fn loader(&self) -> Result<Loader, Error> {
        let mut loader = Loader::new().heroes(&self.hero);
        for setting in &self.set {
            let Some((key, value)) = setting.split_once('=') else {
                return Err(invalid(format!("--set {} has no value", quoted(setting)))
                    .with_help("write --set KEY=VALUE, as in --set max_hp=120"));
            };
            loader = loader.set(key, value);
        }
        for column in &self.column {
            let Some((key, header)) = column.split_once('=') else {
                return Err(invalid(format!("--column {} has no header", quoted(column)))
                    .with_help("write --column KEY=HEADER, as in --column hp=Vitality"));
            };
            loader = loader.column(key, header);
        }
        for filter in &self.filters {
            let Some((header, value)) = filter.split_once('=') else {
                return Err(invalid(format!("--where {} has no value", quoted(filter)))
                    .with_help("write --where HEADER=VALUE, as in --where Stage=2"));
            };
            loader = loader.rows_where(header, value);
        }
        for sheet in &self.sheet {
            loader = loader.sheet(sheet);
        }
        if let Some(encoding) = &self.encoding {
            loader = loader.encoding(encoding);
        }
        if let Some(choice) = &self.hidden_rows {
            loader = loader.hidden_rows(choice.parse()?);
        }
        Ok(loader)
    }
}

/// The file system, with `-` for standard input.
struct Disk<'a> {
    /// Every path that was asked for. `--watch` watches these, and no output may replace one.
    read: &'a mut Vec<PathBuf>,
}

impl Files for Disk<'_> {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        self.read.push(path.to_owned());
        files::read(path)
    }

    fn name(&self, path: &Path) -> String {
        files::name(path)
    }

    fn table_path(&self, scenario: &Path, table: &str) -> PathBuf {
        let folder = scenario.parent().unwrap_or(Path::new(""));
        let as_written = folder.join(table);
        // A scenario that was written on Windows works elsewhere too.
        let with_slashes = folder.join(table.replace('\\', "/"));
        let path = if !as_written.exists() && with_slashes.exists() { with_slashes } else { as_written };
        // Only an argument can ask for standard input.
        if files::is_stdin(&path) { PathBuf::from("./-") } else { path }
    }
}
