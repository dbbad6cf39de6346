//! `onehp diff`.

use std::path::PathBuf;

use onehp::answer::Groups;

use super::files;
use super::groups::{CsvArg, show_only};
use super::limits::{MethodArgs, StatesArg};
use super::load::GroupArgs;
use super::output::{Ending, Output, invalid};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (TOML or JSON) or a table; - for standard input
    old: PathBuf,
    /// Its next version
    new: PathBuf,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    states: StatesArg,
    #[command(flatten)]
    table: CsvArg,
    #[command(flatten)]
    groups: GroupArgs,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    args.table.refuse_beside_json(output)?;
    let mut heroes = args.groups.load.given(&args.new).skip(1);
    if (files::is_stdin(&args.old) && files::is_stdin(&args.new)) || heroes.any(files::is_stdin) {
        return Err(invalid("only one of OLD and NEW can be standard input, which is read once").into());
    }
    let loader = args.groups.loader()?;
    let old = args.groups.campaign(&loader, &args.old, &mut Vec::new())?;
    let new = args.groups.campaign(&loader, &args.new, &mut Vec::new())?;
    let differences = old.diff(&new, &args.method.applied_to(args.states.control_of_rows()))?;
    if new.has_groups() || args.table.csv {
        args.table.show(differences, Groups::to_csv, output)
    } else {
        show_only(&differences, output)
    }
}
