//! What the command prints, and how it ends. Answers go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use onehp::answer::Answer;
use onehp::catalogue::{Phrase, phrase};
use onehp::{Diagnostic, Error, ErrorKind, Language, Naming};
use serde::Serialize;

use crate::text::printable;

/// The library's setting `max_states` is the flag `--max-states`.
pub const FLAGS: Naming = Naming::new(|setting| format!("--{}", setting.replace('_', "-")));

/// The size of a pipe's buffer on Linux, so that a long answer takes few system calls.
const BUFFER_BYTES: usize = 1 << 16;

/// The exit status of a command that gave its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Answered = 0,
    CheckFailed = 1,
    BadInput = 2,
    /// Rows are missing. It is the shell's convention for Ctrl-C: 128 plus the signal's number.
    Interrupted = 130,
}

/// Why a command gave no answer.
pub enum Failure {
    Refused(Error),
    /// Standard output could not be written.
    Output(io::Error),
}

impl Failure {
    /// Whether the reader of the output has seen enough, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// How a command ends.
pub type Ending = Result<Status, Failure>;

/// An error in the arguments or in a file.
pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// The same with a message of the catalogue.
pub fn refusal(message: Phrase) -> Error {
    Error::of_phrase(ErrorKind::Invalid, message)
}

/// Standard output, and the form that answers take on it.
pub struct Output {
    pub json: bool,
    /// The language of text. It is English for every command but `judge`.
    pub language: Language,
    pub out: BufWriter<io::Stdout>,
    /// The notices that have been printed, for the JSON of the answer that follows them.
    pub pending_notices: Vec<String>,
}

#[derive(Serialize)]
struct WithNotices<Json> {
    #[serde(flatten)]
    answer: Json,
    notices: Vec<String>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            language: Language::English,
            out: BufWriter::with_capacity(BUFFER_BYTES, io::stdout()),
            pending_notices: Vec::new(),
        }
    }

    /// Prints a notice on standard error.
    pub fn notice(&mut self, notice: &str) {
        self.translated_notice(|_| Some(notice.to_owned()));
    }

    /// Prints a notice, if there is one, in the language of text. JSON gets it in English.
    pub fn translated_notice(&mut self, notice_in: impl Fn(Language) -> Option<String>) {
        if let Some(notice) = notice_in(self.language) {
            print_aside(phrase!("notice", message = printable(&notice)).text(self.language));
        }
        self.pending_notices.extend(notice_in(Language::English).as_deref().map(printable));
    }

    pub fn notices(&mut self, notices: &[Diagnostic]) {
        for notice in notices {
            self.notice(&notice_text(notice));
        }
    }

    /// Prints an answer of the library's, after its notices.
    pub fn show(&mut self, answer: &impl Answer) -> Ending {
        self.notices(answer.diagnostics());
        self.answer(|| answer, || answer.to_text(FLAGS))
    }

    /// Makes and prints whichever form of an answer was asked for. The JSON also gets the notices.
    pub fn answer<Json: Serialize>(&mut self, json: impl FnOnce() -> Json, text: impl FnOnce() -> String) -> Ending {
        let notices = std::mem::take(&mut self.pending_notices);
        self.document(|| WithNotices { answer: json(), notices }, text)
    }

    /// The same for what is to be read back as a file, such as a scenario, and so can have no other field.
    pub fn document<Json: Serialize>(&mut self, json: impl FnOnce() -> Json, text: impl FnOnce() -> String) -> Ending {
        if self.json {
            serde_json::to_writer(&mut self.out, &json()).map_err(io::Error::from)?;
            writeln!(self.out)?;
        } else {
            self.out.write_all(text().as_bytes())?;
        }
        Ok(Status::Answered)
    }
}

/// JSON for people to read, ending with a line end.
pub fn indented_json(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Prints a line on standard error.
pub fn print_aside(line: impl Display) {
    // If that fails, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn print_error(error: Error) {
    print_error_in(Language::English, error);
}

pub fn print_error_in(language: Language, error: Error) {
    let message = error.named(FLAGS.in_language(language)).to_string();
    print_aside(phrase!("error", message).text(language));
}

pub fn notice_text(notice: &Diagnostic) -> String {
    notice.clone().named(FLAGS).summary()
}

/// A scenario as the file at `path` is to hold it: JSON if that ends in .json, and otherwise TOML.
pub fn scenario_text(scenario: &onehp::Scenario, path: &std::path::Path) -> Result<String, Failure> {
    if super::files::has_extension(path, "json") { Ok(indented_json(scenario)?) } else { Ok(scenario.to_toml()) }
}
