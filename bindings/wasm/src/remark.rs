//! An error or a notice, as the page shows it.

use onehp::catalogue::phrase;
use onehp::{Diagnostic, Error, ErrorKind, Language, Location, Naming};
use serde::Serialize;

use crate::work::Work;

const READ_AS: &str = "“Read as”";

/// Calls a setting by the label of its control.
pub const LABELS: Naming = Naming::new(|setting| {
    let label = match setting {
        "all" => "“All runs”",
        "any_order" => "“In some order”",
        "by" => "“A scenario for each”",
        "chance" => "“Chance”",
        "column" => READ_AS,
        "encoding" => "“Encoding”",
        "estimate" => "“Estimate”",
        "exact" => "“Calculate exactly”",
        "hidden_rows" => "“Hidden rows”",
        "measure" => "“Amount”",
        "maximize" => "“Maximize”",
        "range" => "“Values to try”",
        "sheet" => "“Sheet”",
        "time_limit" => "search",
        _ => return setting.replace('_', " "),
    };
    label.to_owned()
})
.for_a_form();

#[derive(Serialize)]
pub struct Remark {
    /// `None` for a notice.
    kind: Option<ErrorKind>,
    /// The message, with its step and key.
    summary: String,
    help: Option<String>,
    /// From 0.
    step: Option<usize>,
    key: Option<String>,
    /// Its line or cell, in words.
    place: Option<String>,
    /// The file and the number of the column that it asks the user to choose a key for.
    asked_column: Option<(String, usize)>,
    /// What to underline in the scenario's text, counted in UTF-16 as the page counts.
    span: Option<[usize; 2]>,
}

impl Remark {
    pub fn of_notice(notice: &Diagnostic, work: Option<&Work>) -> Self {
        let notice = notice.clone().named(LABELS);
        let location = notice.location();
        let in_text = location.zip(work).filter(|(location, work)| location.file() == Some(&work.file_name()));
        let span = in_text.and_then(|(location, work)| {
            let bytes = location.span()?;
            Some([utf16_offset(&work.text, bytes.start), utf16_offset(&work.text, bytes.end)])
        });
        let place = location.map(|location| match location.line() {
            Some(line) if location.span().is_some() => format!("line {line}"),
            _ => location.to_string(),
        });
        let asks_for_a_key = notice.help().is_some_and(|help| help.contains(READ_AS));
        let cell = location.filter(|_| asks_for_a_key);
        Self {
            asked_column: cell.and_then(|cell| Some((cell.file()?.to_owned(), cell.column()?))),
            kind: None,
            summary: notice.summary(),
            help: notice.help(),
            step: notice.step(),
            key: notice.key(),
            place,
            span,
        }
    }

    pub fn of_error(error: Error, work: Option<&Work>) -> Self {
        Self { kind: Some(error.kind()), ..Self::of_notice(error.diagnostic(), work) }
    }

    /// An error in a contest problem's input.
    pub fn of_contest_error(error: Error, language: Language) -> Self {
        let line = error.diagnostic().location().and_then(Location::line);
        let place = line.map(|line| phrase!("line", line).text(language));
        Self { place, ..Self::of_error(error.named(LABELS.in_language(language)), None) }
    }
}

fn utf16_offset(text: &str, bytes: usize) -> usize {
    text.get(..bytes).unwrap_or(text).encode_utf16().count()
}
