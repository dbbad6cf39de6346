//! The temporary folder in which a source file is compiled and run.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::cli::judge::monitor::Monitor;
use crate::cli::judge::process::{self, Exit, Stop};
use onehp::catalogue::phrase;
use onehp::{Error, ErrorKind};

/// Far more than any solution needs, on any machine.
const COMPILE_TIME: Duration = Duration::from_secs(120);

/// A program and its arguments. Relative paths in them start from the workspace.
#[derive(Clone, Debug)]
pub struct Invocation {
    program: Executable,
    arguments: Vec<OsString>,
}

#[derive(Clone, Debug)]
enum Executable {
    Installed(PathBuf),
    /// The name of a file that a compiler writes in the workspace.
    Compiled(String),
}

impl Invocation {
    pub fn of_tool(tool: impl Into<PathBuf>) -> Self {
        Self { program: Executable::Installed(tool.into()), arguments: Vec::new() }
    }

    pub fn of_compiled(name: &str) -> Self {
        Self { program: Executable::Compiled(name.to_owned()), arguments: Vec::new() }
    }

    pub fn with(mut self, arguments: &[&str]) -> Self {
        self.arguments.extend(arguments.iter().map(OsString::from));
        self
    }
}

/// One way to make a source file run.
pub struct Recipe {
    pub files: Vec<TextFile>,
    /// Compiles the files, or checks their syntax.
    pub compile: Invocation,
    pub run: Invocation,
}

#[derive(Clone)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}

impl TextFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

pub enum Compiled {
    Ready(Invocation),
    /// The compiler found errors.
    Rejected {
        messages: String,
    },
    /// The file lacks the `main` or the `solution` that was asked for.
    NothingToRun,
}

/// The folder is removed when this is dropped.
pub struct Workspace {
    folder: TempDir,
}

impl Workspace {
    pub fn new() -> Result<Self, Stop> {
        Ok(Self { folder: tempfile::Builder::new().prefix("onehp-").tempdir()? })
    }

    pub fn command(&self, invocation: &Invocation) -> Command {
        let folder = self.folder.path();
        let mut command = match &invocation.program {
            Executable::Installed(tool) => Command::new(tool),
            Executable::Compiled(name) => Command::new(folder.join(name)),
        };
        command.args(&invocation.arguments).current_dir(folder);
        // A compiler that is ended by Ctrl-C cannot remove its own temporary files.
        command.env("TMPDIR", folder);
        // Names and debugging in Korean must work whatever the user's locale is.
        command.env("PYTHONUTF8", "1");
        if cfg!(target_os = "linux") {
            command.env("LC_ALL", "C.UTF-8");
        }
        command
    }

    /// Follows the first of `recipes` that compiles. If none does, the messages are those of the
    /// first, which is the most usual.
    pub fn compile_first(&self, recipes: Vec<Recipe>, monitor: &Monitor) -> Result<Compiled, Stop> {
        let mut outcome = Compiled::NothingToRun;
        for recipe in recipes {
            for file in &recipe.files {
                fs::write(self.folder.path().join(&file.name), &file.text)?;
            }
            let execution = process::run(self.command(&recipe.compile), "", COMPILE_TIME, || monitor.interrupted())?;
            match (execution.exit, &outcome) {
                (Exit::Success, _) => return Ok(Compiled::Ready(recipe.run)),
                (Exit::TimeOut, _) => {
                    let message = phrase!("compiler-timed-out", seconds = COMPILE_TIME.as_secs());
                    return Err(Error::of_phrase(ErrorKind::Limit, message).into());
                }
                (_, Compiled::NothingToRun) => {
                    let printed = [execution.stdout, execution.stderr].concat();
                    outcome = Compiled::Rejected { messages: String::from_utf8_lossy(&printed).into_owned() };
                }
                _ => {}
            }
        }
        Ok(outcome)
    }
}
