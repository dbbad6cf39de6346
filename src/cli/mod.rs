//! The `onehp` command: arguments, files, the terminal and the exit status.
//!
//! It is compiled into the binary and into the Python package, so it can use only what the library exports. Each subcommand has a module
//! with its `Args` and a `main`, which loads a scenario ([`load`]), asks the library under a
//! [`Control`](onehp::Control) ([`limits`], [`progress`]) and prints the answer ([`output`]).

mod best;
mod check;
mod diff;
pub mod files;
mod groups;
mod judge;
mod limits;
pub mod load;
mod manual;
mod min;
mod output;
mod plan;
mod progress;
pub mod report;
mod run;
mod show;
mod sweep;
mod tune;
mod watch;

use std::ffi::OsString;
use std::io::Write;

use clap::{CommandFactory, Parser, Subcommand};
use min::Extreme;
use onehp::Language;
use onehp::catalogue::phrase;
use output::{Ending, Failure, Output, Status, print_error_in, refusal};

/// Survival odds, best order, best play and least stats for a hero or a party with capped hit points.
#[derive(Parser)]
#[command(
    name = "onehp",
    version,
    after_help = "Exit status: 0 answered, even if the hero dies; 1 a check failed; 2 bad input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the answer as JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Does the hero survive, how likely, and with how much left?
    Run(run::Args),
    /// In which order should the steps be taken?
    Plan(plan::Args),
    /// What is the least HP, attack, level… that survives?
    Min(min::Args),
    /// What is the greatest difficulty, count or other value that survives?
    Max(min::Args),
    /// Which moves and optional steps give the highest chance?
    Best(best::Args),
    /// Run every value of a hero key or var, or every pair of values of two
    Sweep(sweep::Args),
    /// Does each scenario meet what it expects?
    Check(check::Args),
    /// Which numbers in a column of a table give the chance that is wanted?
    Tune(tune::Args),
    /// What has changed between two scenarios or tables, and what does that do to survival?
    Diff(diff::Args),
    /// Write one HTML page that shows where the hero dies and what would change it
    Report(report::Args),
    /// Print the scenario as it was read, with its tables and --set written in
    Show(show::Args),
    /// Solve, verify, convert and test the three contest problems
    Judge(judge::Args),
    /// Print the JSON Schema of scenario files, for editors
    Schema,
    /// Print the script that completes onehp's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

/// Runs the command that `args` name, after the program's own name, and gives its exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let Cli { command, json } = Cli::parse_from(args);
    let mut output = Output::new(json);
    let mut ending = dispatch(command, &mut output);
    if let Err(failure) = output.out.flush().map_err(Failure::Output)
        && !failure.is_closed_pipe()
        && ending.is_ok()
    {
        ending = Err(failure);
    }
    ending.unwrap_or_else(|failure| report_failure(failure, output.language)) as u8
}

fn dispatch(command: Command, output: &mut Output) -> Ending {
    match command {
        Command::Run(args) => run::main(&args, output),
        Command::Plan(args) => plan::main(&args, output),
        Command::Min(args) => min::main(&args, Extreme::Least, output),
        Command::Max(args) => min::main(&args, Extreme::Greatest, output),
        Command::Best(args) => best::main(&args, output),
        Command::Sweep(args) => sweep::main(&args, output),
        Command::Check(args) => check::main(&args, output),
        Command::Tune(args) => tune::main(&args, output),
        Command::Diff(args) => diff::main(&args, output),
        Command::Report(args) => report::main(&args, output),
        Command::Show(args) => show::main(&args, output),
        Command::Judge(args) => judge::main(&args, output),
        Command::Schema => manual::schema(output),
        Command::Completions { shell } => manual::completions(Cli::command(), shell, output),
        Command::Man => manual::man(Cli::command(), output),
    }
}

fn report_failure(failure: Failure, language: Language) -> Status {
    match failure {
        _ if failure.is_closed_pipe() => return Status::Answered,
        Failure::Output(error) => {
            print_error_in(language, refusal(phrase!("cannot-write-answer", reason = error.to_string())))
        }
        Failure::Refused(error) => print_error_in(language, error),
    }
    Status::BadInput
}
