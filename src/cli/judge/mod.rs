//! `onehp judge`: the three contest problems.
//!
//! `solve`, `verify` and `convert` pass files to the library's `judge` module, and are all here.
//! `test` runs a learner's program, and has the other files of this folder:
//!
//! | File | Job |
//! | --- | --- |
//! | `test_command` | The arguments, and the steps below in their order. |
//! | `source` | Compiles a source file into a command. |
//! | `suite`, `case` | The inputs, as numbers that can be edited. |
//! | `process`, `trial` | Runs the command on one input, and judges what it did. |
//! | `tester` | Looks for a failing input; `shrink` makes it small and `hint` finds its likely cause. |
//! | `screen`, `excerpt` | The report, as text and as JSON. |
//! | `monitor` | Ctrl-C and the progress bar. |
//!
//! All their words are phrases of the library's catalogue.

mod case;
mod excerpt;
mod hint;
mod monitor;
mod problem;
mod process;
mod screen;
mod shrink;
mod source;
mod suite;
mod test_command;
mod tester;
#[cfg(test)]
mod tests;
mod trial;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use problem::Problem;

use super::files;
use super::output::{Ending, FLAGS, Output, Status, refusal};
use onehp::catalogue::phrase;
use onehp::judge::Input;
use onehp::{Control, Error, ErrorKind, Language};

/// Outside the judge's bounds a battle royale is NP-hard, so the search must end somewhere.
const SEARCH_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The language of verdicts, hints and errors; JSON is always in English [default: by the locale]
    #[arg(long, global = true, value_parser = ["en", "ko"], display_order = 99)]
    lang: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print exactly what the judge expects
    Solve {
        problem: Problem,
        /// The judge's input; - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
        /// Also print the steps that show why
        #[arg(long)]
        explain: bool,
    },
    /// Accept any right answer, or say where a wrong one goes wrong
    Verify {
        problem: Problem,
        /// The file with the judge's input
        input: PathBuf,
        /// The file with the answer; - for standard input
        answer: PathBuf,
    },
    /// Print the judge's input as a TOML scenario
    Convert {
        problem: Problem,
        /// The judge's input; - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Find a small input on which your program fails, and show why
    Test(test_command::Args),
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let locale = args.lang.clone().or_else(sys_locale::get_locale);
    output.language = locale.as_deref().map(Language::of_locale).unwrap_or_default();
    match &args.command {
        Command::Solve { problem, file, explain: false } => solve(*problem, file, output),
        Command::Solve { problem, file, explain: true } => explain(*problem, file, output),
        Command::Verify { problem, input, answer } => verify(*problem, input, answer, output),
        Command::Convert { problem, file } => convert(*problem, file, output),
        Command::Test(args) => test_command::main(args, output),
    }
}

fn solve(problem: Problem, file: &Path, output: &mut Output) -> Ending {
    let bytes = files::read(file)?;
    let solution = within_search_time(output.language, |control| {
        with_file_name(file, output.language, |name| problem.in_library().solve(name, &bytes, control))
    })?;
    output.translated_notice(|language| solution.notice_in(language));
    if output.json {
        return output.answer(|| &solution, String::new);
    }
    // An order may be over a megabyte long, so it is not made into a string first.
    write!(output.out, "{solution}")?;
    Ok(Status::Answered)
}

fn explain(problem: Problem, file: &Path, output: &mut Output) -> Ending {
    let language = output.language;
    let input = read(problem, file, output)?;
    let explanation = within_search_time(language, |control| input.explain(control))?;
    output.translated_notice(|language| explanation.notice_in(language));
    let text = || match explanation.notice() {
        Some(_) => explanation.solution().to_string(),
        None => format!("{}\n{}", explanation.solution(), explanation.text_in(language)),
    };
    output.answer(|| &explanation, text)
}

fn verify(problem: Problem, input_file: &Path, answer_file: &Path, output: &mut Output) -> Ending {
    if files::is_stdin(input_file) && files::is_stdin(answer_file) {
        return Err(refusal(phrase!("both-standard-input")).into());
    }
    let language = output.language;
    let input = read(problem, input_file, output)?;
    let answer = files::read(answer_file)?;
    let verdict = within_search_time(language, |control| input.verify(&answer, control))?;
    output.answer(|| &verdict, || verdict.text_in(language))?;
    Ok(if verdict.passed() { Status::Answered } else { Status::CheckFailed })
}

fn convert(problem: Problem, file: &Path, output: &mut Output) -> Ending {
    let scenario = read(problem, file, output)?.convert()?;
    output.document(|| &scenario, || scenario.to_toml())
}

fn read(problem: Problem, file: &Path, output: &mut Output) -> Result<Input, Error> {
    let bytes = files::read(file)?;
    let input = with_file_name(file, output.language, |name| problem.in_library().read(name, &bytes))?;
    output.translated_notice(|language| input.notice_in(language));
    Ok(input)
}

/// Gives `read` what errors are to call `file`. To translate the name of standard input would parse the catalogue,
/// which a good input does not need. So only a bad one gets that name, by being read again.
fn with_file_name<T>(file: &Path, language: Language, read: impl Fn(&str) -> Result<T, Error>) -> Result<T, Error> {
    match read(&files::name(file)) {
        Err(error) if files::is_stdin(file) && error.diagnostic().location().is_some() => {
            read(&phrase!("standard-input").text(language))
        }
        answer => answer,
    }
}

/// Asks the library a question, and stops its search after [`SEARCH_TIME`].
fn within_search_time<T>(language: Language, ask: impl FnOnce(&Control) -> Result<T, Error>) -> Result<T, Error> {
    let deadline = Instant::now() + SEARCH_TIME;
    match ask(&Control::new().stop_when(move || Instant::now() >= deadline)) {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            let reason = error.named(FLAGS.in_language(language)).diagnostic().summary();
            let message = phrase!("search-timed-out", reason, seconds = SEARCH_TIME.as_secs());
            Err(Error::of_phrase(ErrorKind::Limit, message).with_help_phrase(phrase!("search-timed-out-help")))
        }
        answer => answer,
    }
}
