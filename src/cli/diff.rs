//! `onehp diff`.

use std::path::PathBuf;

use onehp::answer::Groups;

use super::files;
use super::groups::{RunArgs, show_only};
use super::output::{Ending, Output, invalid};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (TOML or JSON) or a table; - for standard input
    old: PathBuf,
    /// Its next version
    new: PathBuf,
    #[command(flatten)]
    runs: RunArgs,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let RunArgs { table, groups, .. } = &args.runs;
    table.refuse_beside_json(output)?;
    let mut heroes = groups.load.given(&args.new).skip(1);
    if (files::is_stdin(&args.old) && files::is_stdin(&args.new)) || heroes.any(files::is_stdin) {
        return Err(invalid("only one of OLD and NEW can be standard input, which is read once").into());
    }
    let loader = groups.loader()?;
    let old = groups.campaign(&loader, &args.old, &mut Vec::new())?;
    let new = groups.campaign(&loader, &args.new, &mut Vec::new())?;
    let differences = old.diff(&new, &args.runs.control_of_rows())?;
    if table.is_wanted_for(&new) {
        table.show(differences, Groups::to_csv, output)
    } else {
        show_only(&differences, output)
    }
}
