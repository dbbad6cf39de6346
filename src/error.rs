//! The one error type.

use std::fmt;

use crate::model::Key;
use crate::text::printable;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// The part of a scenario that an error or a notice is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Hero(Option<Key>),
    Rules(Key),
    Var(String),
    Step(usize, Option<Key>),
}

/// Where a [`Place`] stands in a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Location {
    /// As it is shown: `crypt.toml:7:10`, or `monsters.xlsx, sheet "Stage 1", cell C4`.
    pub label: String,
    /// The line, from 1, and its text with the offending part marked below it.
    pub excerpt: Option<Excerpt>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Excerpt {
    pub line: usize,
    pub text: String,
    pub marks: String,
}

/// Why there is no answer. Its [`Display`](fmt::Display) form names the cause, the place and,
/// where one is known, the fix.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    place: Option<Place>,
    step_name: Option<String>,
    location: Option<Location>,
    overflow: bool,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            help: None,
            place: None,
            step_name: None,
            location: None,
            overflow: false,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// `what` grew past [`limits::AMOUNT`](crate::limits::AMOUNT).
    #[cold]
    pub(crate) fn overflow(what: &str) -> Self {
        let mut error = Self::limit(format!("{what} is past the limit of 1e18"));
        error.0.overflow = true;
        error
    }

    /// Adds what to do about it.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Puts `context` before the message.
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Says what the error is about, unless something nearer to the cause already has.
    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    /// Names the step at which the error arose.
    pub(crate) fn in_step(mut self, index: usize, name: Option<&str>) -> Self {
        self.0.step_name.get_or_insert_with(|| match name {
            Some(name) => format!("step {} ({})", index + 1, crate::text::quoted(name)),
            None => format!("step {}", index + 1),
        });
        self.at(Place::Step(index, None))
    }

    /// Says where the error stands in a file, unless that is already known.
    pub(crate) fn located(mut self, location: Option<Location>) -> Self {
        if self.0.location.is_none() {
            self.0.location = location;
        }
        self
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub(crate) fn is_overflow(&self) -> bool {
        self.0.overflow
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause on one line, with the step and key but without the excerpt or the fix.
    pub(crate) fn summary(&self) -> String {
        let key = match &self.0.place {
            Some(Place::Hero(Some(key))) => Some(format!("hero.{}", key.name())),
            Some(Place::Rules(key)) => Some(format!("rules.{}", key.name())),
            Some(Place::Var(name)) => Some(format!("vars.{name}")),
            Some(Place::Step(_, Some(key))) => Some(key.name().to_owned()),
            _ => None,
        };
        let subject: Vec<&str> = [&self.0.step_name, &key].into_iter().flatten().map(|part| &**part).collect();
        let separator = if subject.is_empty() { "" } else { ": " };
        printable(&format!("{}{separator}{}", subject.join(", "), self.0.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        if let Some(Location { label, excerpt }) = &self.0.location {
            write!(f, "\n  --> {}", printable(label))?;
            if let Some(Excerpt { line, text, marks }) = excerpt {
                let width = line.to_string().len();
                write!(f, "\n {line} | {text}\n {:width$} | {marks}", "")?;
            }
        }
        match &self.0.help {
            Some(help) => write!(f, "\n  help: {}", printable(help)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
