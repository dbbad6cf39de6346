//! `onehp run`.

use std::path::PathBuf;

use onehp::answer::Groups;

use super::groups::RunArgs;
use super::output::{Ending, Output};
use super::watch::watch;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (TOML or JSON) or a table; - for standard input
    file: PathBuf,
    /// List every move, blow and pulse; with chance, of one sampled run, or of the first that dies
    #[arg(long, value_name = "RUN", num_args = 0..=1, require_equals = true, default_missing_value = "first", conflicts_with_all = ["each", "explain", "csv"])]
    trace: Option<Traced>,
    /// Try every step alone on a fresh hero
    #[arg(long, conflicts_with_all = ["explain", "csv"])]
    each: bool,
    /// Show how the numbers of one step, by name or number, come about
    #[arg(long, value_name = "STEP", conflicts_with = "csv")]
    explain: Option<String>,
    /// Show what an amount such as hero.kills comes to at the end, in place of final HP
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true, conflicts_with_all = ["trace", "each", "explain"])]
    measure: Option<String>,
    /// Measure over all runs, each as it ends, and not only over the survivors
    #[arg(long, requires = "measure")]
    all: bool,
    /// Answer again whenever the scenario or one of its tables is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    runs: RunArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Traced {
    First,
    Death,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    args.runs.table.refuse_beside_json(output)?;
    if args.watch {
        return watch(args.runs.groups.load.given(&args.file), output, |read, output| answer(args, read, output));
    }
    answer(args, &mut Vec::new(), output)
}

/// Reads the scenario and answers once. Adds to `read` each file that it opens.
///
/// Each control is dropped, and its progress bar cleared, before the answer is printed.
fn answer(args: &Args, read: &mut Vec<PathBuf>, output: &mut Output) -> Ending {
    let campaign = args.runs.groups.campaign(&args.runs.groups.loader()?, &args.file, read)?;
    let takes_one_scenario = args.each || args.trace.is_some() || args.explain.is_some();
    if args.runs.table.is_wanted_for(&campaign) && !takes_one_scenario {
        // Ctrl-C must still end a watch.
        let control = if args.watch { args.runs.control() } else { args.runs.control_of_rows() };
        let runs = match &args.measure {
            Some(amount) => campaign.measure(amount, args.all, &control)?,
            None => campaign.run(&control)?,
        };
        drop(control);
        return args.runs.table.show(runs, Groups::to_csv, output);
    }
    let scenario = campaign.into_draft()?.build()?;
    output.notices(scenario.diagnostics());
    let control = || args.runs.control();
    if args.each {
        let each = scenario.each(&control())?;
        output.show(&each)
    } else if let Some(traced) = args.trace {
        let trace = match traced {
            Traced::First => scenario.trace(&control())?,
            Traced::Death => scenario.trace_death(&control())?,
        };
        output.show(&trace)
    } else if let Some(step) = &args.explain {
        let explanation = scenario.explain(step, &control())?;
        output.show(&explanation)
    } else if let Some(amount) = &args.measure {
        let run =
            if args.all { scenario.measure_all(amount, &control())? } else { scenario.measure(amount, &control())? };
        output.show(&run)
    } else {
        let run = scenario.run_with(&control())?;
        output.show(&run)
    }
}
