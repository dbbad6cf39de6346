//! `onehp report`: works out a report within the time limit, and writes its page.

use std::path::{Path, PathBuf};
use std::time::Instant;

use onehp::answer::Report;
use onehp::{Error, ErrorKind, Scenario};
use serde::Serialize;

use super::files::{self, Destination};
use super::limits::{MethodArgs, SearchArgs, interrupted};
use super::load::LoadArgs;
use super::output::{Ending, FLAGS, Output};
use crate::text::printable;

/// The share of the time limit for the solvers. The rest lets them stop, and writes the page.
const SOLVING_SHARE: f64 = 0.93;

const INCOMPLETE: &str =
    "some figures are not proved or some curves are coarse, as the page says; --time-limit gives more time";

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (TOML or JSON) or a table; - for standard input
    file: PathBuf,
    /// The HTML page to write
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    load: LoadArgs,
}

/// The report's own JSON, with the name of the page that was written.
#[derive(Serialize)]
struct WrittenReport<'a> {
    #[serde(flatten)]
    report: &'a Report,
    file: &'a str,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let start = Instant::now();
    let mut files_read = Vec::new();
    let scenario = args.load.scenario(&args.file, &mut files_read, output)?;
    let destination = Destination::new(&args.output, &files_read)?.unlike_data(&["toml", "json"])?;

    let report = solve(&scenario, args, start)?;
    output.notices(report.diagnostics());
    if !report.is_complete() {
        output.notice(INCOMPLETE);
    }

    let sources: Vec<_> = files_read.iter().map(|path| name_without_folder(path)).collect();
    destination.write(report.to_html(&sources, FLAGS)?.as_bytes())?;
    let file = files::name(&args.output);
    let json = || WrittenReport { report: &report, file: &file };
    let text = || format!("{}\nWrote {}.\n", report.verdict(), printable(&file));
    output.answer(json, text)
}

/// Works out the report under a progress bar. The time limit counts from `start`.
fn solve(scenario: &Scenario, args: &Args, start: Instant) -> Result<Report, Error> {
    let limit = args.search.time_limit.mul_f64(SOLVING_SHARE);
    let control = args.method.applied_to(args.search.control_within(start, limit));
    match scenario.report(&control) {
        Err(error) if error.kind() == ErrorKind::Stopped && !interrupted() => {
            let cause = "the time limit passed before the run itself had ended";
            Err(Error::new(ErrorKind::Limit, cause)
                .with_help("raise --time-limit, or sample sooner with --estimate or --runs"))
        }
        result => result,
    }
}

/// A page is passed around, so it does not give away where its sources are kept.
fn name_without_folder(path: &Path) -> String {
    files::name(path.file_name().map_or(path, Path::new))
}
