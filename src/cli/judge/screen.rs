//! The report of `judge test`, as text and as JSON.

use std::path::Path;
use std::process::ExitStatus;

use serde_json::{Value as Json, json};

use super::excerpt::{Keep, excerpt};
use super::problem::Problem;
use super::process::{Exit, MAX_OUTPUT};
use super::source::Form;
use super::tester::{Failure, Report, Settings};
use super::trial::Trial;
use crate::text::{printable, quoted, shortened};
use onehp::Language;
use onehp::catalogue::{Phrase, phrase};
use onehp::judge::{Explanation, Solution};

/// Characters of the program's output in JSON: room for the longest right answer.
const MAX_JSON_OUTPUT: usize = 2 << 20;

/// All that is shown.
pub struct Screen<'a> {
    pub settings: Settings,
    pub report: &'a Report,
    /// How a source file was run; `None` for a command.
    pub form: Option<Form>,
    pub finding: Option<Finding<'a>>,
}

/// A failure, with what is shown beside it.
pub struct Finding<'a> {
    pub failure: &'a Failure,
    pub explanation: Explanation,
    /// Where the input was saved.
    pub file: Option<&'a Path>,
}

impl Screen<'_> {
    pub fn text(&self, language: Language) -> String {
        let Some(finding) = &self.finding else {
            let passed = phrase!("passed", count = self.report.cases, seed = self.settings.seed);
            return line(&passed, language) + &self.form_line(language);
        };
        let trial = &finding.failure.trial;
        let mut paragraphs = vec![self.headline(finding, language)];
        if let Some(hint) = &finding.failure.hint {
            paragraphs.push(line(&hint.text, language));
        }
        if let Some(corner) = trial.case.corner() {
            paragraphs.push(line(&phrase!("corner", corner), language));
        }
        paragraphs.push(input_paragraph(finding, language));
        paragraphs.extend(output_paragraphs(trial, language));
        paragraphs.push(answer_paragraph(finding.explanation.solution(), language));
        paragraphs.push(finding.explanation.text_in(language));
        paragraphs.join("\n")
    }

    pub fn json(&self) -> Json {
        let finding = self.finding.as_ref();
        let trial = finding.map(|finding| &finding.failure.trial);
        let text = |bytes: &[u8]| shortened(&String::from_utf8_lossy(bytes), MAX_JSON_OUTPUT);
        json!({
            "problem": self.settings.problem.name(),
            "passed": finding.is_none(),
            "verdict": trial.map_or("passed", |trial| verdict_code(trial.execution.exit)),
            "reason": finding.map(|finding| self.reason(finding, Language::English)),
            "input": trial.map(|trial| &trial.text),
            "input_file": finding.and_then(|finding| finding.file).map(Path::to_string_lossy),
            "output": trial.map(|trial| text(&trial.execution.stdout)),
            "stderr": trial.map(|trial| text(&trial.execution.stderr)),
            "answer": finding.map(|finding| answer_json(finding.explanation.solution())),
            "cases": self.report.cases,
            "seed": self.settings.seed,
            "hint": finding.and_then(|finding| finding.failure.hint.as_ref()),
            "tested_as": self.form,
        })
    }

    fn headline(&self, finding: &Finding, language: Language) -> String {
        let reason = self.reason(finding, language);
        let verdict = match finding.failure.trial.execution.exit {
            Exit::Success => phrase!("wrong-answer", reason),
            Exit::Crash(_) => phrase!("crash", reason),
            Exit::TimeOut => phrase!("time-out", reason),
            Exit::TooMuchOutput => phrase!("too-much-output", reason),
        };
        let number = self.report.cases;
        let seed = self.settings.seed;
        let found = if finding.failure.fully_shrunk {
            phrase!("found-and-shrunk", number, seed)
        } else {
            phrase!("found-and-partly-shrunk", number, seed)
        };
        line(&verdict, language) + &line(&found, language) + &self.form_line(language)
    }

    /// Only a file for the bandage problem can be taken in two ways.
    fn form_line(&self, language: Language) -> String {
        match (self.settings.problem, self.form) {
            (Problem::Bandage, Some(Form::Function)) => line(&phrase!("tested-as-function"), language),
            (Problem::Bandage, Some(Form::Program)) => line(&phrase!("tested-as-program"), language),
            _ => String::new(),
        }
    }

    fn reason(&self, finding: &Finding, language: Language) -> String {
        let trial = &finding.failure.trial;
        let reason = match trial.execution.exit {
            Exit::Success => match finding.explanation.solution().number() {
                Some(right) if self.settings.problem != Problem::BattleRoyale => self.wrong_number(trial, right),
                // The library says at which move an order goes wrong.
                _ => return trial.mistake.as_ref().and_then(|verdict| verdict.reason_in(language)).unwrap_or_default(),
            },
            Exit::Crash(status) => crash(status),
            Exit::TimeOut => phrase!("program-timed-out", seconds = self.settings.time_limit.as_secs_f64()),
            Exit::TooMuchOutput => phrase!("program-flooded", megabytes = MAX_OUTPUT >> 20),
        };
        reason.text(language)
    }

    fn wrong_number(&self, trial: &Trial, right: i64) -> Phrase {
        let gave = |given: String| match self.form {
            Some(Form::Function) => phrase!("function-returned", given),
            _ => phrase!("program-printed", given),
        };
        let output = String::from_utf8_lossy(&trial.execution.stdout);
        match (trial.printed_number(), output.trim()) {
            (Some(number), _) => phrase!("output-differs", gave = gave(number.to_string()), right),
            (None, "") => phrase!("output-empty", right),
            (None, text) => phrase!("output-not-a-number", gave = gave(quoted(text)), right),
        }
    }
}

fn line(phrase: &Phrase, language: Language) -> String {
    phrase.text(language) + "\n"
}

fn crash(status: ExitStatus) -> Phrase {
    // The standard library writes `exit status: 3`, or `signal: 11 (SIGSEGV)`.
    let words = status.to_string();
    let (kind, status) = words.split_once(": ").unwrap_or(("exit status", &words));
    phrase!("program-crashed", kind, status)
}

fn verdict_code(exit: Exit) -> &'static str {
    match exit {
        Exit::Success => "wrong_answer",
        Exit::Crash(_) => "crash",
        Exit::TimeOut => "timeout",
        Exit::TooMuchOutput => "too_much_output",
    }
}

fn answer_json(solution: &Solution) -> Json {
    match solution.order() {
        Some(moves) => json!(moves),
        None => json!(solution.number()),
    }
}

fn input_paragraph(finding: &Finding, language: Language) -> String {
    let input = &finding.failure.trial.text;
    match finding.file {
        Some(file) => {
            let title = phrase!("title-saved-input", file = printable(&file.display().to_string()));
            line(&title, language) + &excerpt(input, Keep::Start, language)
        }
        // It is printed flush left and whole, to be copied.
        None => line(&phrase!("title-input"), language) + input,
    }
}

fn output_paragraphs(trial: &Trial, language: Language) -> Vec<String> {
    let stdout = String::from_utf8_lossy(&trial.execution.stdout);
    let stderr = String::from_utf8_lossy(&trial.execution.stderr);
    let mut paragraphs = Vec::new();
    if stdout.trim().is_empty() {
        paragraphs.push(line(&phrase!("title-no-output"), language));
    } else {
        paragraphs.push(line(&phrase!("title-output"), language) + &excerpt(&stdout, Keep::Start, language));
    }
    if !stderr.trim().is_empty() {
        let title = line(&phrase!("title-standard-error"), language);
        paragraphs.push(title + &excerpt(&stderr, Keep::StartAndEnd, language));
    }
    paragraphs
}

fn answer_paragraph(solution: &Solution, language: Language) -> String {
    let title = if solution.order().is_some() { phrase!("title-one-answer") } else { phrase!("title-only-answer") };
    line(&title, language) + &excerpt(&solution.to_string(), Keep::Start, language)
}
