//! `onehp check`: [`search`] finds the files, the library checks each, and [`results`] lists the results.

mod results;
mod search;
mod sniff;

use std::path::PathBuf;

use onehp::Error;
use onehp::answer::{Answer, Check};
use results::Results;
use search::Found;

use super::files;
use super::limits::{MethodArgs, StatesArg};
use super::load::LoadArgs;
use super::output::{Ending, FLAGS, Output, Status, invalid, notice_text, print_aside};
use crate::text::printable;

const HOW_TO_EXPECT: &str = "give a scenario an [expect] table, with survival = \">= 95%\" or hp = \"20..40\"";

#[derive(clap::Args)]
pub struct Args {
    /// Scenarios, or folders to search for .toml and .json scenarios; - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    states: StatesArg,
    #[command(flatten)]
    load: LoadArgs,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let mut results = Results::default();
    for found in search::files_in(&args.paths) {
        let name = files::name(&found.path);
        match check_file(args, found, &name, output) {
            Ok(None) => results.skip(),
            Ok(Some(check)) => results.add_check(name, check),
            Err(error) => {
                let error = error.named(FLAGS);
                print_aside(format_args!("error: {}: {error}", printable(&name)));
                results.add_broken(name, &error);
            }
        }
    }
    if results.is_empty() {
        return Err(nothing_to_check(results.skipped).into());
    }
    let printed = output.answer(|| &results, || results.text());
    // A failure stands even if nobody reads the output.
    if results.broken > 0 {
        Ok(Status::BadInput)
    } else if results.failed > 0 {
        Ok(Status::CheckFailed)
    } else {
        printed
    }
}

/// `None` for a scenario that expects nothing and was only found in a folder.
fn check_file(args: &Args, found: Found, name: &str, output: &mut Output) -> Result<Option<Check>, Error> {
    if let Some(error) = found.error {
        return Err(error);
    }
    let Some(scenario) = args.load.draft(&found.path, &mut Vec::new())?.build_for_check()? else {
        if found.is_named {
            return Err(invalid("there is no [expect] to check").with_help(HOW_TO_EXPECT));
        }
        return Ok(None);
    };
    let mut print_with_name = |notices: &[_]| {
        for notice in notices {
            output.notice(&format!("{name}: {}", notice_text(notice)));
        }
    };
    print_with_name(scenario.diagnostics());
    let check = scenario.check(&args.method.applied_to(args.states.control()))?;
    print_with_name(check.diagnostics());
    Ok(Some(check))
}

fn nothing_to_check(skipped: usize) -> Error {
    let found = match skipped {
        0 => "no .toml or .json scenario".to_owned(),
        1 => "1 scenario, and no [expect]".to_owned(),
        _ => format!("{skipped} scenarios, and no [expect]"),
    };
    invalid(format!("nothing to check: found {found}")).with_help(HOW_TO_EXPECT)
}
