//! `onehp sweep`.

use std::path::PathBuf;

use onehp::answer::Answer;

use super::groups::{CsvArg, UNFINISHED};
use super::limits::{MethodArgs, StatesArg};
use super::load::LoadArgs;
use super::output::{Ending, FLAGS, Output, Status};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (TOML or JSON) or a table; - for standard input
    file: PathBuf,
    /// One or two hero keys or vars with their values, as in max_hp=80..160:10 or hit_chance=50%..100%:10%
    #[arg(required = true, value_name = "KEY=A..B[:STEP]")]
    ranges: Vec<String>,
    /// Also give the mean of an amount such as hero.kills at the end of each run
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    measure: Option<String>,
    /// Measure over all runs, each as it ends, and not only over the survivors
    #[arg(long, requires = "measure")]
    all: bool,
    #[command(flatten)]
    table: CsvArg,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    states: StatesArg,
    #[command(flatten)]
    load: LoadArgs,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    args.table.refuse_beside_json(output)?;
    let scenario = args.load.draft_varying(&args.ranges, &args.file, &mut Vec::new())?.build_for_sweep(&args.ranges)?;
    output.notices(scenario.diagnostics());
    let measure = args.measure.as_deref().map(|amount| (amount, args.all));
    let sweep = scenario.sweep_with(&args.ranges, measure, &args.method.applied_to(args.states.control_of_rows()))?;
    output.notices(sweep.diagnostics());
    if !sweep.is_complete() {
        output.notice(UNFINISHED);
    }
    output.answer(|| &sweep, || if args.table.csv { sweep.to_csv() } else { sweep.to_text(FLAGS) })?;
    Ok(if sweep.is_complete() { Status::Answered } else { Status::Interrupted })
}
