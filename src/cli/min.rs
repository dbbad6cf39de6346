//! `onehp min`.

use std::path::PathBuf;
use std::time::Instant;

use onehp::Min;

use super::limits::{MethodArgs, SearchArgs};
use super::load::LoadArgs;
use super::output::{Ending, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A var, or max_hp, hp, attack, defense, accuracy, evasion, shield, regen.amount or
    /// potions.count; in a party Cleric.max_hp or Archer.count; with the values to try, as in level=1..60
    #[arg(value_name = "KEY[=A..B]")]
    key: String,
    /// A scenario (TOML or JSON) or a table; - for standard input
    file: PathBuf,
    /// Ask for survival with at least this chance, as 95% or 0.95, rather than for certain
    #[arg(long, value_name = "P", conflicts_with = "any_order")]
    chance: Option<String>,
    /// It is enough that some order of the route survives
    #[arg(long, conflicts_with_all = ["estimate", "runs", "seed"])]
    any_order: bool,
    /// Every hero plays as well as can be, rather than as written
    #[arg(long, conflicts_with_all = ["any_order", "estimate", "runs", "seed"])]
    best: bool,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    load: LoadArgs,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let start = Instant::now();
    let mut query = args.key.parse::<Min>()?.any_order(args.any_order).best_play(args.best);
    if let Some(chance) = &args.chance {
        query = query.chance_from_text(chance)?;
    }
    let scenario =
        args.load.draft_varying(std::slice::from_ref(&args.key), &args.file, &mut Vec::new())?.build_for_min(&query)?;
    output.notices(scenario.diagnostics());

    let least = scenario.min_with_evidence(&query, &args.method.applied_to(args.search.control(start)))?;
    output.show(&least)
}
