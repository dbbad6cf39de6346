//! `onehp sweep`.

use std::path::PathBuf;

use onehp::answer::Answer;

use super::limits::{MethodArgs, StatesArg};
use super::load::LoadArgs;
use super::output::{Ending, FLAGS, Output, invalid};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (TOML or JSON) or a table; - for standard input
    file: PathBuf,
    /// One or two hero keys or vars with their values, as in max_hp=80..160:10 or hit_chance=50%..100%:10%
    #[arg(required = true, value_name = "KEY=A..B[:STEP]")]
    ranges: Vec<String>,
    /// Print a row for each run, as CSV
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    states: StatesArg,
    #[command(flatten)]
    load: LoadArgs,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    if args.csv && output.json {
        return Err(invalid("--csv and --json cannot be used together").into());
    }
    let scenario = args.load.draft_varying(&args.ranges, &args.file, &mut Vec::new())?.build_for_sweep(&args.ranges)?;
    output.notices(scenario.diagnostics());
    let sweep = scenario.sweep(&args.ranges, &args.method.applied_to(args.states.control()))?;
    output.notices(sweep.diagnostics());
    output.answer(|| &sweep, || if args.csv { sweep.to_csv() } else { sweep.to_text(FLAGS) })
}
