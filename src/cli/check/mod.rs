//! `onehp check`: [`search`] finds the files, the library checks each, and [`results`] lists the results.

mod results;
mod search;
mod sniff;

use std::path::PathBuf;

use onehp::answer::{Answer, Check, Groups};
use onehp::{Error, Loader};
use results::Results;
use search::Found;

use super::files;
use super::groups::{RunArgs, report_missing_answers};
use super::limits::interrupted;
use super::output::{Ending, FLAGS, Output, Status, invalid, notice_text, print_aside};
use crate::text::printable;

const HOW_TO_EXPECT: &str = "give a scenario an [expect] table, with survival = \">= 95%\" or hp = \"20..40\"; or pass --chance 95%, or --chance {Target} for a column";

#[derive(clap::Args)]
pub struct Args {
    /// Scenarios, or folders to search for .toml and .json scenarios; - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// In place of [expect]: at least this chance of survival, as 90% or {Header}, or a range such as "{Target} +- 2%"
    #[arg(long, value_name = "P")]
    chance: Option<String>,
    #[command(flatten)]
    runs: RunArgs,
}

/// What one file holds.
enum Checked {
    Scenario(Box<Check>),
    Campaign(Groups<Check>),
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    args.runs.table.refuse_beside_json(output)?;
    let files = search::files_in(&args.paths);
    let is_one_file = matches!(&files[..], [only] if only.is_named);
    if args.runs.table.csv && !is_one_file {
        return Err(invalid("--csv prints the table of one file").into());
    }
    let loader = args.chance.iter().fold(args.runs.groups.loader()?, Loader::expect_survival);
    let mut results = Results::default();
    for found in files {
        let name = files::name(&found.path);
        match check_file(args, &loader, found, &name, output) {
            Ok(None) => results.skip(),
            Ok(Some(Checked::Scenario(check))) => results.add_check(name, *check),
            Ok(Some(Checked::Campaign(checks))) => {
                results.is_unfinished |= report_missing_answers(&checks, output) == Status::Interrupted;
                results.add_campaign(name, checks);
            }
            Err(error) => {
                let error = error.named(FLAGS);
                print_aside(format_args!("error: {}: {error}", printable(&name)));
                results.add_broken(name, &error);
            }
        }
        if interrupted() {
            results.is_unfinished = true;
            break;
        }
    }
    if results.is_empty() {
        return Err(nothing_to_check(results.skipped).into());
    }
    let printed = output.answer(
        || results.json(),
        || match results.first_campaign().filter(|_| is_one_file) {
            Some(checks) if args.runs.table.csv => checks.to_csv(),
            Some(checks) => checks.to_text(FLAGS),
            None if args.runs.table.csv => String::new(),
            None => results.text(),
        },
    );
    // A failure stands even if nobody reads the output.
    if results.broken > 0 {
        Ok(Status::BadInput)
    } else if results.failed > 0 {
        Ok(Status::CheckFailed)
    } else if results.is_unfinished {
        Ok(Status::Interrupted)
    } else {
        printed
    }
}

/// `None` for a scenario that expects nothing and was only found in a folder.
fn check_file(
    args: &Args,
    loader: &Loader,
    found: Found,
    name: &str,
    output: &mut Output,
) -> Result<Option<Checked>, Error> {
    if let Some(error) = found.error {
        return Err(error);
    }
    let expects_nothing = || {
        if found.is_named { Err(invalid("there is no [expect] to check").with_help(HOW_TO_EXPECT)) } else { Ok(None) }
    };
    let mut print_with_name = |notices: &[_]| {
        for notice in notices {
            output.notice(&format!("{name}: {}", notice_text(notice)));
        }
    };
    let campaign = args.runs.groups.campaign(loader, &found.path, &mut Vec::new())?;
    if args.runs.table.is_wanted_for(&campaign) {
        if !campaign.expects_anything() {
            return expects_nothing();
        }
        let checks = campaign.check(&args.runs.control_of_rows())?.named(FLAGS);
        print_with_name(checks.diagnostics());
        return Ok(Some(Checked::Campaign(checks)));
    }
    // A hero's file that reads columns is skipped in a folder. If it is named, building it says what it lacks.
    let is_meant_to_be_checked = found.is_named && campaign.expects_anything();
    let draft = campaign.into_draft()?;
    let built = if is_meant_to_be_checked { Some(draft.build()?) } else { draft.build_for_check()? };
    let Some(scenario) = built else { return expects_nothing() };
    print_with_name(scenario.diagnostics());
    let check = scenario.check(&args.runs.control().stop_when(interrupted))?;
    print_with_name(check.diagnostics());
    Ok(Some(Checked::Scenario(check.into())))
}

fn nothing_to_check(skipped: usize) -> Error {
    let found = match skipped {
        0 => "no .toml or .json scenario".to_owned(),
        1 => "1 scenario, and no [expect]".to_owned(),
        _ => format!("{skipped} scenarios, and no [expect]"),
    };
    invalid(format!("nothing to check: found {found}")).with_help(HOW_TO_EXPECT)
}
