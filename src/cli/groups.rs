//! Prints an answer for each group of a campaign, and ends as those answers call for.

use onehp::answer::{Answer, Groups};
use onehp::{Campaign, Control};

use super::limits::{MethodArgs, StatesArg};
use super::load::GroupArgs;
use super::output::{Ending, FLAGS, Output, Status, invalid, print_aside};

/// The rows tell of all errors. So many are also given in full, with their places.
const MAX_ERRORS_IN_FULL: usize = 10;

/// The flags of a command that runs a scenario or each group of a campaign, with no time limit.
#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    states: StatesArg,
    #[command(flatten)]
    pub table: CsvArg,
    #[command(flatten)]
    pub groups: GroupArgs,
}

impl RunArgs {
    /// [`StatesArg::control`], with the method that is asked for.
    pub fn control(&self) -> Control {
        self.method.applied_to(self.states.control())
    }

    /// [`StatesArg::control_of_rows`], likewise.
    pub fn control_of_rows(&self) -> Control {
        self.method.applied_to(self.states.control_of_rows())
    }
}

#[derive(clap::Args)]
pub struct CsvArg {
    /// Print a row for each answer, as CSV
    #[arg(long, display_order = 99)]
    pub csv: bool,
}

impl CsvArg {
    pub fn refuse_beside_json(&self, output: &Output) -> Result<(), onehp::Error> {
        if self.csv && output.json { Err(invalid("--csv and --json cannot be used together")) } else { Ok(()) }
    }

    /// Whether the answer for `campaign` is a table with a row for each group, and not that of one scenario.
    pub fn is_wanted_for(&self, campaign: &Campaign) -> bool {
        campaign.has_groups() || self.csv
    }

    /// Prints `groups` after their notices and errors. `to_csv` is their method of that name.
    pub fn show<A>(&self, groups: Groups<A>, to_csv: fn(&Groups<A>) -> String, output: &mut Output) -> Ending
    where
        Groups<A>: Answer,
    {
        let groups = groups.named(FLAGS);
        output.notices(groups.diagnostics());
        let status = report_missing_answers(&groups, output);
        output.answer(|| &groups, || if self.csv { to_csv(&groups) } else { groups.to_text(FLAGS) })?;
        Ok(status)
    }
}

/// Tells of the groups that have no answer, and gives the exit status for those.
pub fn report_missing_answers<A>(groups: &Groups<A>, output: &mut Output) -> Status {
    let errors = groups.iter().filter_map(|group| Some((group.label(), group.answer().err()?)));
    for (label, error) in errors.clone().take(MAX_ERRORS_IN_FULL) {
        print_aside(format_args!("error: {label}: {error}"));
    }
    if !groups.is_complete() {
        output.notice(UNFINISHED);
    }
    match errors.count() {
        0 if groups.is_complete() => Status::Answered,
        0 => Status::Interrupted,
        _ => Status::BadInput,
    }
}

pub const UNFINISHED: &str = "stopped early, so only the rows that are done are given";

/// Prints the answer for a campaign that is just one scenario, as that of a scenario.
pub fn show_only<A: Answer>(groups: &Groups<A>, output: &mut Output) -> Ending
where
    Groups<A>: Answer,
{
    output.notices(groups.diagnostics());
    let Some(Ok(answer)) = groups.iter().next().map(|group| group.answer()) else {
        return Ok(report_missing_answers(groups, output));
    };
    output.answer(|| answer, || answer.to_text(FLAGS))
}
