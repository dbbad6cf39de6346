//! The questions about all groups of a campaign, and the tuning of a table.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use onehp::answer::{Answer, Groups, Tuning};
use onehp::{Campaign, Control, Error, ErrorKind};

use super::reply::{Reply, TunedSheet};
use super::{Method, Question, SECONDS_OF_A_SEARCH};
use crate::document;
use crate::host::Deadline;
use crate::remark::{LABELS, Remark};
use crate::work::Work;

pub fn answer(question: &Question, campaign: &Campaign, work: &Work, seconds: Option<f64>) -> Result<Reply, Error> {
    let deadline = Deadline::after(seconds);
    // A time limit counts for each group anew, and the page's is for all of them together.
    let control = |method: Method, limit_of_each| -> Control {
        method.control(Deadline::after(limit_of_each)).stop_when(move || deadline.has_passed())
    };
    let reply = match question {
        Question::Main { method } => {
            let runs = campaign.run(&control(*method, None))?.named(LABELS);
            Reply { is_complete: runs.is_complete(), ..Reply::of(&runs, &[], work)? }
        }
        Question::Report { method } => return report(campaign, work, &method.control(deadline)),
        Question::Measure { amount, of_all_runs, method } => {
            let runs = campaign.measure(amount, *of_all_runs, &control(*method, None))?.named(LABELS);
            listed(&runs, runs.to_html(LABELS)?, work)?
        }
        Question::Extreme(extreme) => {
            let (query, control) = (extreme.query()?, control(extreme.method, Some(SECONDS_OF_A_SEARCH)));
            if extreme.is_greatest {
                let values = campaign.max(&query, &control)?.named(LABELS);
                listed(&values, values.to_html(LABELS)?, work)?
            } else {
                let values = campaign.min(&query, &control)?.named(LABELS);
                listed(&values, values.to_html(LABELS)?, work)?
            }
        }
        Question::Tune { header, chance, method } => {
            tuned(&campaign.tune(header, chance, &control(*method, None))?.named(LABELS), campaign, work)?
        }
        Question::Log { .. } | Question::Plan | Question::Best { .. } => {
            let error = Error::new(ErrorKind::Unsupported, "this is about one scenario, and a campaign has several");
            return Err(error.with_help("choose one in the list at the top"));
        }
    };
    // A part of the groups is no answer, and neither is a search that the deadline has cut short.
    if !reply.is_complete || deadline.has_passed() {
        return Err(Error::new(ErrorKind::Stopped, "stopped before all groups were answered"));
    }
    Ok(reply)
}

fn listed<A>(groups: &Groups<A>, html: String, work: &Work) -> Result<Reply, Error>
where
    Groups<A>: Answer,
{
    Ok(Reply { html: Some(html), is_complete: groups.is_complete(), ..Reply::of(groups, &[], work)? })
}

fn report(campaign: &Campaign, work: &Work, control: &Control) -> Result<Reply, Error> {
    let report = campaign.report(control)?.named(LABELS);
    Ok(Reply {
        text: report.verdict(),
        html: Some(report.to_html(&[work.file_name()], LABELS)?),
        is_complete: report.is_complete(),
        ..Reply::of_data(&report, report.diagnostics(), work)?
    })
}

fn tuned(groups: &Groups<Tuning>, campaign: &Campaign, work: &Work) -> Result<Reply, Error> {
    let mut reply = listed(groups, groups.to_html(LABELS)?, work)?;
    let Some(first) = groups.iter().find_map(|group| group.answer().ok()).filter(|_| groups.is_complete()) else {
        return Ok(reply);
    };
    if !campaign.has_groups() {
        reply.json = Reply::of_data(first, groups.diagnostics(), work)?.json;
    }
    let table = groups.tuned_table()?;
    reply.notices.extend(table.notices.iter().map(|notice| Remark::of_notice(notice, Some(work))));
    reply.tuned = document::named_table(&work.text, "steps").and_then(|path| {
        let file = work.table(&path)?;
        let (stem, extension) = file.name.rsplit_once('.').unwrap_or((&file.name, "csv"));
        let is_converted = file.is_workbook() || extension.eq_ignore_ascii_case("json");
        let extension = if is_converted { "csv" } else { extension };
        let name = format!("{}-tuned.{extension}", stem.trim_end_matches("-tuned"));
        Some(TunedSheet { name, base64: BASE64_STANDARD.encode(&table.bytes), is_converted })
    });
    Ok(reply)
}
