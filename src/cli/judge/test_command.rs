//! `onehp judge test`: its arguments, and its steps from a source file or a command to a report.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::excerpt::is_large;
use super::monitor::Monitor;
use super::problem::Problem;
use super::process::{self, Exit, Stop};
use super::screen::{Finding, Screen};
use super::source::{self, Form, Language};
use super::tester::{self, Report, Settings};
use crate::cli::limits;
use crate::cli::output::{Ending, Output, Status, print_aside, refusal};
use onehp::catalogue::{Phrase, phrase};
use onehp::{Control, Error};

/// More than a judge gives, to suit slow machines.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
/// A binary search that BOJ accepts under PyPy can take CPython over 10 s on the largest dungeon.
const PYTHON_TIME_LIMIT: Duration = Duration::from_secs(20);
/// Added to the limit for a Java file, since the start of the JVM is not the program's doing.
const JVM_START_TIME: Duration = Duration::from_secs(1);
/// A program that passes but takes longer on some input gets a notice.
const SLOW: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(
    override_usage = "onehp judge test [OPTIONS] <PROBLEM> <FILE>\n       onehp judge test [OPTIONS] <PROBLEM> -- <COMMAND>...",
    after_help = "Examples:\n  onehp judge test dungeon solution.cpp\n  onehp judge test dungeon -- pypy3 solution.py"
)]
pub struct Args {
    problem: Problem,
    /// Your source file, in Python, C, C++, Java, JavaScript or Rust: a whole program, or a Programmers `solution`
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    file: Option<PathBuf>,
    /// Or your program and its arguments; it reads standard input and prints its answer
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Picks the random inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How many random inputs to try, beside the samples, edge cases and extremes
    #[arg(long, value_name = "N", default_value = "20")]
    cases: usize,
    /// How long the program may take on one input [default: 10, or 20 for a Python file]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
}

fn parse_time_limit(text: &str) -> Result<Duration, String> {
    let limit = limits::seconds(text)?;
    if limit.is_zero() { Err("expected more than 0 seconds".to_owned()) } else { Ok(limit) }
}

impl Args {
    fn source_file(&self) -> Option<&Path> {
        match self.command.as_slice() {
            // `--` is also the usual way to give a file whose name starts with a dash.
            [word] if word.as_encoded_bytes().starts_with(b"-") => Some(Path::new(word)),
            _ => self.file.as_deref(),
        }
    }

    fn settings(&self, language: Option<Language>) -> Settings {
        let time_limit = match language {
            Some(Language::Python) => self.time_limit.unwrap_or(PYTHON_TIME_LIMIT),
            Some(Language::Java) => self.time_limit.unwrap_or(DEFAULT_TIME_LIMIT) + JVM_START_TIME,
            _ => self.time_limit.unwrap_or(DEFAULT_TIME_LIMIT),
        };
        Settings { problem: self.problem, seed: self.seed, random_cases: self.cases, time_limit }
    }
}

/// A finished test.
struct Tested {
    settings: Settings,
    report: Report,
    /// How a source file was run; `None` for a command.
    form: Option<Form>,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let tested = test(args, Monitor::start(output.language)?)?;
    if let Some(advice) = advice(&tested) {
        output.translated_notice(|language| Some(advice.text(language)));
    }
    match show(&tested, output) {
        // A reader that has seen enough does not turn a failure into a pass.
        Err(failure) if failure.is_closed_pipe() => {}
        Err(failure) => return Err(failure),
        Ok(_) => {}
    }
    Ok(if tested.report.failure.is_none() { Status::Answered } else { Status::CheckFailed })
}

fn test(args: &Args, monitor: Monitor) -> Result<Tested, Error> {
    let stack_bytes = process::raise_stack_limit();
    let tested = match args.source_file() {
        Some(file) => test_file(args, file, stack_bytes, &monitor),
        None => test_command(args, &monitor),
    };
    match tested {
        Ok(tested) => Ok(tested),
        Err(Stop::Failed(error)) => Err(error),
        // By here the program has ended, and what was compiled is removed.
        Err(Stop::Interrupted) => {
            let farewell = phrase!("interrupted").text(monitor.language);
            let status = monitor.into_exit_status();
            print_aside(farewell);
            std::process::exit(status)
        }
    }
}

fn test_file(args: &Args, file: &Path, stack_bytes: Option<u64>, monitor: &Monitor) -> Result<Tested, Stop> {
    let settings = args.settings(Some(Language::of(file)?));
    let built = source::build(file, settings.problem, settings.time_limit, stack_bytes, monitor)?;
    let report = run_tester(settings, || built.command(), monitor)?;
    Ok(Tested { settings, report, form: Some(built.form) })
}

fn test_command(args: &Args, monitor: &Monitor) -> Result<Tested, Stop> {
    let Some((program, arguments)) = args.command.split_first() else {
        return Err(refusal(phrase!("no-command")).into());
    };
    let command = || {
        let mut command = Command::new(program);
        command.args(arguments);
        command
    };
    let settings = args.settings(None);
    Ok(Tested { settings, report: run_tester(settings, command, monitor)?, form: None })
}

fn run_tester(settings: Settings, command: impl Fn() -> Command, monitor: &Monitor) -> Result<Report, Stop> {
    let mut program = |input: &str, limit| process::run(command(), input, limit, || monitor.interrupted());
    tester::test(settings, &mut program, &|stage| monitor.enter(stage))
}

/// What the verdict alone might make a learner misread.
fn advice(tested: &Tested) -> Option<Phrase> {
    let Some(failure) = &tested.report.failure else {
        let slowest = tested.report.slowest;
        if slowest <= SLOW {
            return None;
        }
        return Some(phrase!("advice-slow", seconds = format!("{:.1}", slowest.as_secs_f64())));
    };
    let execution = &failure.trial.execution;
    let is_bandage_command = tested.settings.problem == Problem::Bandage && tested.form.is_none();
    if execution.exit == Exit::TimeOut && failure.hint.is_none() {
        Some(phrase!("advice-time-limit"))
    } else if is_bandage_command && execution.stdout.is_empty() && tested.report.cases == 1 {
        Some(phrase!("advice-function"))
    } else {
        None
    }
}

fn show(tested: &Tested, output: &mut Output) -> Ending {
    let Tested { settings, ref report, form } = *tested;
    let mut saved_input = None;
    let mut finding = None;
    if let Some(failure) = &report.failure {
        let trial = &failure.trial;
        if is_large(&trial.text) {
            saved_input = save(settings.problem, &trial.text);
            if saved_input.is_none() {
                output.translated_notice(|language| Some(phrase!("input-not-saved").text(language)));
            }
        }
        // What a program printed before it crashed or was ended is not its answer.
        let explanation = match trial.execution.exit {
            Exit::Success => trial.input.explain_mistake(&trial.execution.stdout, &Control::new())?,
            _ => trial.input.explain(&Control::new())?,
        };
        finding = Some(Finding { failure, explanation, file: saved_input.as_deref() });
    }
    let screen = Screen { settings, report, form, finding };
    let language = output.language;
    output.answer(|| screen.json(), || screen.text(language))
}

/// Saves `input` in the current folder, or else in the temporary one.
fn save(problem: Problem, input: &str) -> Option<PathBuf> {
    for folder in [PathBuf::new(), std::env::temp_dir()] {
        if let Ok(path) = save_in(&folder, problem, input) {
            return Some(path);
        }
    }
    None
}

/// Saves `input` under the first name that is not taken. A file that cannot be finished is removed.
fn save_in(folder: &Path, problem: Problem, input: &str) -> io::Result<PathBuf> {
    let mut number = 0u64;
    loop {
        number += 1;
        let path = folder.join(format!("{}-failing-{number}.txt", problem.name()));
        let written = match File::create_new(&path) {
            Ok(mut file) => file.write_all(input.as_bytes()),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            Err(error) => return Err(error),
        };
        if let Err(error) = written {
            fs::remove_file(&path)?;
            return Err(error);
        }
        return Ok(path);
    }
}
