//! `onehp best`.

use std::path::PathBuf;
use std::time::Instant;

use super::files::Destination;
use super::limits::{MethodArgs, SearchArgs};
use super::load::LoadArgs;
use super::output::{Ending, Output, scenario_text};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (TOML or JSON) or a table; - for standard input
    file: PathBuf,
    /// Make the mean of this amount at the end as high as it can be, as hero.hp; not to survive counts as 0
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// Save the scenario with the advice written in: JSON if OUT ends in .json, and otherwise TOML
    #[arg(long, value_name = "OUT")]
    write: Option<PathBuf>,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    load: LoadArgs,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let start = Instant::now();
    let mut read = Vec::new();
    let scenario = args.load.scenario(&args.file, &mut read, output)?;
    let destination = match &args.write {
        Some(path) => Some((path, Destination::new(path, &read)?.unlike_data(&[])?)),
        None => None,
    };
    // The control is dropped, and its progress bar cleared, before the answer is printed.
    let control = || args.method.applied_to(args.search.control(start));
    let best = match &args.maximize {
        Some(amount) => scenario.maximize(amount, &control())?,
        None => scenario.best(&control())?,
    };
    if let Some((path, destination)) = destination {
        destination.write(scenario_text(best.advised_scenario(), path)?.as_bytes())?;
    }
    output.show(&best)
}
