//! What became of each file, as text and as JSON.

use onehp::Error;
use onehp::answer::{Answer, Check, Group, Groups};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::cli::output::FLAGS;
use crate::text::printable;

/// File names are padded to at most this width, so that one long path does not push every line to the right.
const MAX_NAME_WIDTH: usize = 48;

#[derive(Default, Serialize)]
pub struct Results {
    passed: usize,
    pub failed: usize,
    pub broken: usize,
    /// Scenarios without `[expect]`, which are not among `files`.
    pub skipped: usize,
    files: Vec<FileResult>,
    /// Whether Ctrl-C has left something unchecked.
    #[serde(skip)]
    pub is_unfinished: bool,
}

#[derive(Serialize)]
struct ResultsJson<'a> {
    #[serde(flatten)]
    results: &'a Results,
    /// Those of all campaigns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<GroupResult<'a>>,
}

#[derive(Serialize)]
struct GroupResult<'a> {
    #[serde(flatten)]
    group: &'a Group<Check>,
    file: &'a str,
    /// A group that has an answer has a status of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
}

#[derive(Serialize)]
struct FileResult {
    file: String,
    #[serde(flatten)]
    verdict: Verdict,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Verdict {
    Checked(Box<Check>),
    Campaign {
        status: &'static str,
        #[serde(skip)]
        checks: Groups<Check>,
    },
    Broken {
        status: &'static str,
        error: String,
    },
}

impl Results {
    pub fn add_check(&mut self, file: String, check: Check) {
        if check.passed() {
            self.passed += 1;
        } else {
            self.failed += 1;
        }
        self.files.push(FileResult { file, verdict: Verdict::Checked(check.into()) });
    }

    /// Each of its groups counts.
    pub fn add_campaign(&mut self, file: String, checks: Groups<Check>) {
        let count = |passed| checks.iter().filter(|group| group.answer().ok().map(Check::passed) == passed).count();
        let [passed, failed, broken] = [Some(true), Some(false), None].map(count);
        self.passed += passed;
        self.failed += failed;
        self.broken += broken;
        let status = match (broken, failed) {
            (0, 0) if checks.is_complete() => "passed",
            (0, _) => "failed",
            _ => "broken",
        };
        self.files.push(FileResult { file, verdict: Verdict::Campaign { status, checks } });
    }

    pub fn first_campaign(&self) -> Option<&Groups<Check>> {
        self.campaigns().next().map(|(_, checks)| checks)
    }

    fn campaigns(&self) -> impl Iterator<Item = (&str, &Groups<Check>)> {
        self.files.iter().filter_map(|result| match &result.verdict {
            Verdict::Campaign { checks, .. } => Some((result.file.as_str(), checks)),
            Verdict::Checked(_) | Verdict::Broken { .. } => None,
        })
    }

    pub fn json(&self) -> impl Serialize {
        let mut groups = Vec::new();
        for (file, checks) in self.campaigns() {
            groups.extend(checks.iter().map(|group| GroupResult {
                group,
                file,
                status: group.answer().err().map(|_| "broken"),
            }));
        }
        ResultsJson { results: self, groups }
    }

    pub fn add_broken(&mut self, file: String, error: &Error) {
        self.broken += 1;
        let verdict = Verdict::Broken { status: "broken", error: error.diagnostic().summary() };
        self.files.push(FileResult { file, verdict });
    }

    pub fn skip(&mut self) {
        self.skipped += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// A line for each file, and the totals.
    pub fn text(&self) -> String {
        let names: Vec<_> = self.files.iter().map(|result| printable(&result.file)).collect();
        let name_width = names.iter().map(|name| name.width()).max().unwrap_or(0).min(MAX_NAME_WIDTH);
        let mut text = String::new();
        for (result, name) in self.files.iter().zip(&names) {
            let (status, line) = match &result.verdict {
                Verdict::Checked(check) if check.passed() => ("ok", check.to_text(FLAGS)),
                Verdict::Checked(check) => ("FAILED", check.to_text(FLAGS)),
                Verdict::Campaign { status, checks } => {
                    let screen = checks.to_text(FLAGS);
                    let findings: Vec<_> = screen.lines().take_while(|line| !line.is_empty()).collect();
                    let status = match *status {
                        "passed" => "ok",
                        "failed" => "FAILED",
                        _ => "BROKEN",
                    };
                    (status, findings.join(" ") + "\n")
                }
                Verdict::Broken { error, .. } => ("BROKEN", format!("{error}\n")),
            };
            let padding = " ".repeat(name_width.saturating_sub(name.width()));
            text += &format!("{status:6}   {name}{padding}   {line}");
        }
        text += &format!("\n{} passed, {} failed", self.passed, self.failed);
        if self.broken > 0 {
            text += &format!(", {} broken", self.broken);
        }
        if self.skipped > 0 {
            text += &format!(", {} skipped (no [expect])", self.skipped);
        }
        text + ".\n"
    }
}
