//! `onehp min` and `onehp max`.

use std::path::PathBuf;
use std::time::Instant;

use onehp::Min;
use onehp::answer::Groups;

use super::groups::CsvArg;
use super::limits::{MethodArgs, SearchArgs};
use super::load::{GroupArgs, varying};
use super::output::{Ending, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A var, or max_hp, hp, attack, defense, accuracy, evasion, shield, regen.amount or
    /// potions.count; in a party Cleric.max_hp or Archer.count; with the values to try, as in level=1..60
    #[arg(value_name = "KEY[=A..B]")]
    key: String,
    /// A scenario (TOML or JSON) or a table; - for standard input
    file: PathBuf,
    /// Ask for survival with at least this chance, as 95%, 0.95 or {Header}, rather than for certain
    #[arg(long, value_name = "P", conflicts_with = "any_order")]
    chance: Option<String>,
    /// It is enough that some order of the route survives
    #[arg(long, conflicts_with_all = ["estimate", "runs", "seed"])]
    any_order: bool,
    /// Every hero plays as well as can be, rather than as written
    #[arg(long, conflicts_with = "any_order")]
    best: bool,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    table: CsvArg,
    #[command(flatten)]
    groups: GroupArgs,
}

#[derive(Clone, Copy)]
pub enum Extreme {
    Least,
    Greatest,
}

pub fn main(args: &Args, extreme: Extreme, output: &mut Output) -> Ending {
    let start = Instant::now();
    args.table.refuse_beside_json(output)?;
    let mut query = args.key.parse::<Min>()?.any_order(args.any_order).best_play(args.best);
    let mut loader = varying(args.groups.loader()?, std::slice::from_ref(&args.key));
    if let Some(chance) = &args.chance {
        query = query.chance_from_text(chance)?;
        loader = loader.expect_columns(chance);
    }
    let campaign = args.groups.campaign(&loader, &args.file, &mut Vec::new())?;
    // Each control is dropped, and its progress bar cleared, before the answer is printed.
    let control = || args.method.applied_to(args.search.control(start));
    if args.table.is_wanted_for(&campaign) {
        return match extreme {
            Extreme::Least => {
                let groups = campaign.min(&query, &control())?;
                args.table.show(groups, Groups::to_csv, output)
            }
            Extreme::Greatest => {
                let groups = campaign.max(&query, &control())?;
                args.table.show(groups, Groups::to_csv, output)
            }
        };
    }
    let scenario = campaign.into_draft()?.build_for_min(&query)?;
    output.notices(scenario.diagnostics());
    match extreme {
        Extreme::Least => {
            let least = scenario.min_with_evidence(&query, &control())?;
            output.show(&least)
        }
        Extreme::Greatest => {
            let greatest = scenario.max(&query, &control())?;
            output.show(&greatest)
        }
    }
}
