//! `onehp report`: works out a report within the time limit, and writes its page.

use std::path::{Path, PathBuf};
use std::time::Instant;

use onehp::{Error, ErrorKind, Loader};
use serde::Serialize;

use super::files::{self, Destination};
use super::groups::report_missing_answers;
use super::limits::{MethodArgs, SearchArgs, interrupted};
use super::load::GroupArgs;
use super::output::{Ending, FLAGS, Output, Status, invalid};
use crate::text::printable;

/// The share of the time limit for the solvers. The rest lets them stop, and writes the page. The size of a report's
/// samples follows from it, so the Python package takes it too.
pub const SOLVING_SHARE: f64 = 0.93;

const INCOMPLETE: &str =
    "some figures are not proved or some curves are coarse, as the page says; --time-limit gives more time";

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (TOML or JSON) or a table; - for standard input
    file: PathBuf,
    /// The HTML page to write
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
    /// The target of each group of a campaign, as for check [default: [expect], or a column Target]
    #[arg(long, value_name = "P")]
    chance: Option<String>,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    groups: GroupArgs,
}

/// The report's own JSON, with the name of the page that was written.
#[derive(Serialize)]
struct WrittenReport<'a, Report> {
    #[serde(flatten)]
    report: &'a Report,
    file: &'a str,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let start = Instant::now();
    let mut files_read = Vec::new();
    let loader = args.chance.iter().fold(args.groups.loader()?, Loader::expect_survival);
    let campaign = args.groups.campaign(&loader, &args.file, &mut files_read)?;
    let destination = Destination::new(&args.output, &files_read)?.unlike_data(&["toml", "json"])?;
    let mut sources: Vec<_> = files_read.iter().map(|path| name_without_folder(path)).collect();
    sources.dedup();
    let control =
        || args.method.applied_to(args.search.control_within(start, args.search.time_limit.mul_f64(SOLVING_SHARE)));

    if campaign.has_groups() {
        let report = campaign.report(&control())?.named(FLAGS);
        output.notices(report.diagnostics());
        let status = report_missing_answers(report.groups(), output);
        destination.write(report.to_html(&sources, FLAGS)?.as_bytes())?;
        show(&report, &report.verdict(), report.is_complete(), &args.output, output)?;
        // As for one scenario, the page is the answer however short the time limit was.
        return Ok(if status == Status::Interrupted && !interrupted() { Status::Answered } else { status });
    }
    if args.chance.is_some() {
        return Err(invalid("--chance is the target of a campaign, and needs --by or several --hero").into());
    }
    let scenario = campaign.into_draft()?.build()?;
    output.notices(scenario.diagnostics());
    let report = scenario.report(&control()).map_err(blame_time_limit)?;
    output.notices(report.diagnostics());
    destination.write(report.to_html(&sources, FLAGS)?.as_bytes())?;
    show(&report, &report.verdict(), report.is_complete(), &args.output, output)
}

fn show(report: &impl Serialize, verdict: &str, is_complete: bool, page: &Path, output: &mut Output) -> Ending {
    if !is_complete {
        output.notice(INCOMPLETE);
    }
    let file = files::name(page);
    output.answer(|| WrittenReport { report, file: &file }, || format!("{verdict}\nWrote {}.\n", printable(&file)))
}

fn blame_time_limit(error: Error) -> Error {
    if error.kind() != ErrorKind::Stopped || interrupted() {
        return error;
    }
    Error::new(ErrorKind::Limit, "the time limit passed before the run itself had ended")
        .with_help("raise --time-limit, or sample sooner with --estimate or --runs")
}

/// A page is passed around, so it does not give away where its sources are kept.
fn name_without_folder(path: &Path) -> String {
    files::name(path.file_name().map_or(path, Path::new))
}
