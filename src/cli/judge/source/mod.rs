//! Turns a learner's source file into a command that the tester can run.
//!
//! The file is copied into a temporary folder under a fixed name, and is compiled and run there, as
//! on a judge. So neither its own name nor the files around it matter, and nothing is left behind.
//!
//! BOJ takes whole programs. Programmers takes a function, which an *adapter* from `adapters/`
//! turns into a program; a file for the bandage problem may be either.

mod java;
mod language;
mod recipes;
mod workspace;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub use language::Language;
use recipes::Source;
use serde::Serialize;
use workspace::{Compiled, Invocation, Workspace};

use super::case::Case;
use super::excerpt::{Keep, excerpt};
use super::monitor::Monitor;
use super::problem::Problem;
use super::process::{self, Exit, Stop};
use super::trial::Trial;
use crate::cli::files;
use crate::cli::output::{print_aside, refusal};
use crate::text::quoted;
use onehp::catalogue::phrase;

/// The exit status by which the adapters for Python and JavaScript say that there is no `solution`.
const NO_SOLUTION: i32 = 64;

/// How a file is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// It reads standard input and prints its answer.
    Program,
    /// An adapter calls its `solution`.
    Function,
}

/// A file that is ready to run. Its temporary folder is removed when this is dropped.
pub struct Built {
    pub form: Form,
    workspace: Workspace,
    invocation: Invocation,
}

impl Built {
    pub fn command(&self) -> Command {
        self.workspace.command(&self.invocation)
    }
}

/// Compiles `file`, or checks its syntax. `stack_bytes` is the stack that it will have, if known.
pub fn build(
    file: &Path,
    problem: Problem,
    time_limit: Duration,
    stack_bytes: Option<u64>,
    monitor: &Monitor,
) -> Result<Built, Stop> {
    let language = Language::of(file)?;
    let bytes = files::read(file)?;
    // A judge is given text, so the file's encoding is no fault. What is not UTF-8, such as a
    // comment in CP949, becomes a replacement character.
    let (text, _encoding, _malformed) = encoding_rs::UTF_8.decode(&bytes);
    let builder = Builder {
        name: files::name(file),
        source: Source { language, text: &text, stack_bytes },
        workspace: Workspace::new()?,
        time_limit,
        monitor,
    };
    let (form, invocation) = match problem {
        Problem::Bandage => builder.program_or_function()?,
        Problem::BattleRoyale | Problem::Dungeon => (Form::Program, builder.program()?),
    };
    Ok(Built { form, workspace: builder.workspace, invocation })
}

struct Builder<'a> {
    /// What messages call the file.
    name: String,
    source: Source<'a>,
    workspace: Workspace,
    time_limit: Duration,
    monitor: &'a Monitor,
}

impl Builder<'_> {
    fn program(&self) -> Result<Invocation, Stop> {
        match self.compile_program()? {
            Compiled::Ready(invocation) => Ok(invocation),
            Compiled::Rejected { messages } => Err(self.compile_error(&messages)),
            Compiled::NothingToRun => {
                let error = refusal(phrase!("no-main", file = quoted(&self.name)));
                Err(error.with_help_phrase(phrase!("no-main-help")).into())
            }
        }
    }

    /// The text of a file cannot tell its form: a `solution` often comes with a `main` that tries
    /// it on a sample, and a whole program may call a function of its own `solution`. So the file
    /// is a program if it answers an easy input as one. Otherwise it is a function if it has one
    /// with the right parameters, and a program with a mistake if not.
    fn program_or_function(&self) -> Result<(Form, Invocation), Stop> {
        let program = self.compile_program()?;
        let mut is_silent = false;
        if let Compiled::Ready(invocation) = &program {
            let trial = self.try_easy_input(invocation)?;
            if !trial.failed() {
                return Ok((Form::Program, invocation.clone()));
            }
            is_silent = trial.execution.exit == Exit::Success && trial.execution.stdout.is_empty();
        }
        match (self.compile_function()?, program) {
            (Compiled::Ready(invocation), _) => Ok((Form::Function, invocation)),
            (_, Compiled::Ready(invocation)) if !is_silent => Ok((Form::Program, invocation)),
            (_, Compiled::Rejected { messages }) | (Compiled::Rejected { messages }, Compiled::NothingToRun) => {
                Err(self.compile_error(&messages))
            }
            _ => Err(refusal(phrase!("no-solution", file = quoted(&self.name))).into()),
        }
    }

    fn compile_program(&self) -> Result<Compiled, Stop> {
        self.workspace.compile_first(recipes::for_program(&self.source)?, self.monitor)
    }

    fn compile_function(&self) -> Result<Compiled, Stop> {
        let compiled = self.workspace.compile_first(recipes::for_function(&self.source)?, self.monitor)?;
        // Without a compiler, only running the adapter shows whether the function is there.
        if let Compiled::Ready(invocation) = &compiled
            && let Exit::Crash(status) = self.try_easy_input(invocation)?.execution.exit
            && status.code() == Some(NO_SOLUTION)
        {
            return Ok(Compiled::NothingToRun);
        }
        Ok(compiled)
    }

    fn try_easy_input(&self, invocation: &Invocation) -> Result<Trial, Stop> {
        // One attack and no healing. The answer, 723, is not that of any sample that a file may print.
        let easy = Case::bandage([1, 1, 1, 737], &[(1, 14)]);
        let mut program = |input: &str, limit| {
            process::run(self.workspace.command(invocation), input, limit, || self.monitor.interrupted())
        };
        let trial = Trial::run(&mut program, &easy, self.time_limit)?;
        Ok(trial.expect("the easy input is within the judge's bounds"))
    }

    /// Shows the compiler's messages, which are too many lines for an error, and gives the error.
    fn compile_error(&self, messages: &str) -> Stop {
        self.monitor.clear_bar();
        print_aside(excerpt(messages, Keep::StartAndEnd, self.monitor.language).trim_end());
        let language = self.source.language.name();
        let error = refusal(phrase!("compile-error", file = quoted(&self.name), language));
        error.with_help_phrase(phrase!("compile-error-help")).into()
    }
}
