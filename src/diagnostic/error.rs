//! The one error type.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::{Diagnostic, Location, Message, Naming, Place, StepMention};
use crate::catalogue::{Phrase, phrase};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, or breaks a rule of the scenario format.
    Invalid,
    /// The scenario is valid, but this question cannot be asked of it.
    Unsupported,
    /// A number, the input or the calculation is past one of the documented limits.
    Limit,
    /// The caller's [`Control`](crate::Control) ended the calculation before it had an answer.
    Stopped,
}

/// Why there is no answer. Its [`Display`](fmt::Display) form names the cause, the place and,
/// where one is known, the fix; [`diagnostic`](Self::diagnostic) gives the same as data.
///
/// It serializes as its diagnostic does, with a `kind`.
#[derive(Clone, Debug, Serialize)]
pub struct Error(Box<Details>);

/// Boxed, so that a `Result` on a hot path is no larger than its value.
#[derive(Clone, Debug, Serialize)]
struct Details {
    kind: ErrorKind,
    #[serde(flatten)]
    diagnostic: Diagnostic,
    /// Whether a number passed [`limits::AMOUNT`](crate::limits::AMOUNT), which ends a search over rising values.
    #[serde(skip)]
    is_overflow: bool,
}

impl Error {
    /// An error of the caller's own, such as a file that cannot be read.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::of_kind(kind, message.into().into())
    }

    /// The same with a message of the catalogue, which [`named`](Self::named) puts into a language.
    #[doc(hidden)]
    pub fn of_phrase(kind: ErrorKind, message: Phrase) -> Self {
        Self::of_kind(kind, message.into())
    }

    /// [`with_help`](Self::with_help), for a message of the catalogue.
    #[doc(hidden)]
    #[must_use]
    pub fn with_help_phrase(self, help: Phrase) -> Self {
        self.with_advice(help.into())
    }

    #[cold]
    fn of_kind(kind: ErrorKind, message: Message) -> Self {
        Self(Box::new(Details { kind, diagnostic: Diagnostic::new(message), is_overflow: false }))
    }

    pub(crate) fn invalid(message: impl Into<Message>) -> Self {
        Self::of_kind(ErrorKind::Invalid, message.into())
    }

    pub(crate) fn unsupported(message: impl Into<Message>) -> Self {
        Self::of_kind(ErrorKind::Unsupported, message.into())
    }

    pub(crate) fn limit(message: impl Into<Message>) -> Self {
        Self::of_kind(ErrorKind::Limit, message.into())
    }

    pub(crate) fn stopped() -> Self {
        Self::of_phrase(ErrorKind::Stopped, phrase!("stopped"))
    }

    /// `what` grew past [`limits::AMOUNT`](crate::limits::AMOUNT).
    #[cold]
    pub(crate) fn overflow(what: &str) -> Self {
        let mut error = Self::limit(format!("{what} is past the limit of 1e18"));
        error.0.is_overflow = true;
        error
    }

    /// Whether it says only that the calculation is too large, and nothing about the scenario's numbers.
    pub(crate) fn is_too_large(&self) -> bool {
        self.kind() == ErrorKind::Limit && !self.is_overflow()
    }

    /// Puts `first` before the advice that it has.
    pub(crate) fn with_advice_first(mut self, first: Message) -> Self {
        self.0.diagnostic.help = Some(match self.0.diagnostic.help.take() {
            Some(help) => first + "; or " + help,
            None => first,
        });
        self
    }

    /// Puts `last` after the advice that it has.
    pub(crate) fn with_advice_last(mut self, last: Message) -> Self {
        let help = self.0.diagnostic.help.take();
        self.with_advice(help.map_or_else(Message::default, |help| help + "; ") + last)
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.with_advice(help.into().into())
    }

    /// [`with_help`](Self::with_help), for help that mentions a setting.
    pub(crate) fn with_advice(mut self, help: Message) -> Self {
        self.0.diagnostic.help = Some(help);
        self
    }

    /// Puts `context` and a colon before the message.
    pub(crate) fn context(mut self, context: impl Into<Message>) -> Self {
        let message = std::mem::take(&mut self.0.diagnostic.message);
        self.0.diagnostic.message = context.into() + ": " + message;
        self
    }

    /// Says what the error is about, unless something nearer to the cause already has.
    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.diagnostic.place.get_or_insert(place);
        self
    }

    /// Narrows the error to these bytes of the value at its place, unless something nearer to the cause has.
    pub(crate) fn within(mut self, span: Range<usize>) -> Self {
        self.0.diagnostic.words.get_or_insert(span);
        self
    }

    /// Turns an error about a text into one about a longer text, of which that is the bytes `span`.
    pub(crate) fn in_part(mut self, span: Range<usize>) -> Self {
        let words = self.0.diagnostic.words.take();
        let start = span.start;
        self.within(words.map_or(span, |words| start + words.start..start + words.end))
    }

    /// Makes the error one about all of the value at its place.
    pub(crate) fn widened(mut self) -> Self {
        self.0.diagnostic.words = None;
        self
    }

    /// Names the step at which the error arose, unless one is named already.
    pub(crate) fn in_step(mut self, index: usize, name: Option<&str>) -> Self {
        self.0.diagnostic.step.get_or_insert_with(|| StepMention { index, name: name.map(str::to_owned) });
        self.at(Place::Step(index, None))
    }

    /// Says where the error stands in a file, unless that is already known.
    pub(crate) fn located(mut self, location: Option<Location>) -> Self {
        self.0.diagnostic.set_location(location);
        self
    }

    /// The same as a notice, for a slip in a scenario that is only looked at.
    pub(crate) fn into_notice(self) -> Diagnostic {
        self.0.diagnostic
    }

    pub(crate) fn is_overflow(&self) -> bool {
        self.0.is_overflow
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, its place and the fix, as data.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.diagnostic
    }

    /// The same, with the caller's settings called what the front end calls them.
    #[must_use]
    pub fn named(mut self, naming: Naming) -> Self {
        self.0.diagnostic = self.0.diagnostic.named(naming);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.diagnostic.fmt(f)
    }
}

impl std::error::Error for Error {}
