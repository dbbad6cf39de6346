//! `onehp tune`.

use std::io::Write;
use std::path::PathBuf;

use onehp::answer::Groups;

use super::files::{self, Destination};
use super::groups::{RunArgs, show_only};
use super::output::{Ending, Output, invalid};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// The column of the table of steps whose numbers are scaled, such as ATK
    header: String,
    /// A table, or a scenario with a `steps_file`; - for standard input
    file: PathBuf,
    /// The chance of survival to come nearest to, as 90%, 0.9 or {Header}
    #[arg(long, value_name = "P")]
    chance: String,
    /// Save the table with the new numbers, and nothing else changed
    #[arg(long, value_name = "OUT.csv")]
    write: Option<PathBuf>,
    #[command(flatten)]
    runs: RunArgs,
}

pub fn main(args: &Args, output: &mut Output) -> Ending {
    let RunArgs { table, groups, .. } = &args.runs;
    table.refuse_beside_json(output)?;
    if args.write.is_some() && groups.has_several_heroes() {
        return Err(invalid("each hero gets other numbers, so --write takes one --hero").into());
    }
    let mut files_read = Vec::new();
    let campaign = groups.campaign(&groups.loader()?.expect_columns(&args.chance), &args.file, &mut files_read)?;
    let destination =
        args.write.as_ref().map(|path| Destination::new(path, &files_read)?.for_a_text_table()).transpose()?;

    let tuned = campaign.tune(&args.header, &args.chance, &args.runs.control_of_rows())?;
    let mut is_written = false;
    if let Some(destination) = destination {
        if tuned.is_complete() && tuned.iter().any(|group| group.answer().is_ok()) {
            let written = tuned.tuned_table()?;
            destination.write(&written.bytes)?;
            output.notices(&written.notices);
            is_written = true;
        } else {
            output.notice("the table is not written, since it is not tuned");
        }
    }
    let status = if table.is_wanted_for(&campaign) {
        table.show(tuned, Groups::to_csv, output)?
    } else {
        show_only(&tuned, output)?
    };
    if let Some(path) = args.write.as_ref().filter(|_| is_written && !output.json && !table.csv) {
        writeln!(output.out, "\nWrote {}.", printable(&files::name(path)))?;
    }
    Ok(status)
}
