//! Errors and notices as data: what is wrong, where it stands, and what to do about it.
//!
//! A [`Diagnostic`] is put together on its way up. The code that finds the fault says what it is; the
//! code that knows which key was being read adds the [`Place`]; and the scenario, which remembers its
//! files, turns that into a [`Location`].
//!
//! The excerpts in errors, like the parser of amounts, are written here and not taken from a crate: the messages are
//! the product, and a line of JSON may be 100 MB long.

pub(crate) mod advice;
mod error;
mod location;
mod message;
mod place;

use std::fmt;
use std::ops::Range;

use serde::Serialize;

pub(crate) use error::Result;
pub use error::{Error, ErrorKind};
pub use location::Location;
pub use message::Naming;
pub(crate) use message::{Message, Setting};
pub(crate) use place::{Holder, Place, Section};

use crate::catalogue::{Language, phrase};
use crate::text::{printable, quoted};

/// What an [`Error`] or a notice says, in parts that an editor can use.
///
/// ```
/// let text = "hero = { max_hp = 30 }\nstep = [{ damage = \"14..10\" }]";
/// let error = onehp::Scenario::from_toml(text).unwrap_err();
///
/// let fault = error.diagnostic();
/// assert_eq!(fault.message(), "the range `14..10` runs backwards");
/// assert_eq!(fault.help().as_deref(), Some("write `10..14`"));
/// assert_eq!((fault.step(), fault.key().as_deref()), (Some(0), Some("damage")));
///
/// let location = fault.location().unwrap();
/// assert_eq!(location.line(), Some(2));
/// assert_eq!(&text[location.span().unwrap()], "\"14..10\"");
/// ```
///
/// It serializes as `message`, `help`, `step` (from 1, as in all JSON), `key` and `location`.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    message: Message,
    help: Option<Message>,
    place: Option<Place>,
    /// The bytes that it is about in the value at its place, counted after any white space at the start.
    words: Option<Range<usize>>,
    /// The step that was under way. The place may still be a key of the hero's.
    step: Option<StepMention>,
    location: Option<Location>,
    /// Whether the message names the step and the key itself, so that the summary need not.
    is_self_contained: bool,
    /// The language of the label before the help.
    language: Language,
}

#[derive(Clone, Debug, PartialEq)]
struct StepMention {
    index: usize,
    name: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<Message>) -> Self {
        Self {
            message: message.into(),
            help: None,
            place: None,
            words: None,
            step: None,
            location: None,
            is_self_contained: false,
            language: Language::English,
        }
    }

    /// A notice about one place of a scenario.
    pub(crate) fn about(place: Place, message: impl Into<Message>) -> Self {
        let step = place.step().map(|index| StepMention { index, name: None });
        Self { place: Some(place), step, ..Self::new(message) }
    }

    /// The same, for a message that names the place in its own words.
    pub(crate) fn self_contained(place: Place, message: impl Into<Message>) -> Self {
        Self { is_self_contained: true, ..Self::about(place, message) }
    }

    /// Says where it stands in a file, unless that is already known.
    pub(crate) fn set_location(&mut self, location: Option<Location>) {
        if self.location.is_none() {
            self.location = location;
        }
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// The same, about only these bytes of the value at its place.
    pub(crate) fn within(self, words: Option<Range<usize>>) -> Self {
        Self { words, ..self }
    }

    pub(crate) fn words(&self) -> Option<&Range<usize>> {
        self.words.as_ref()
    }

    /// What is wrong, without the step, the key or the fix.
    pub fn message(&self) -> String {
        self.message.to_string()
    }

    /// What to do about it, if that is known.
    pub fn help(&self) -> Option<String> {
        self.help.as_ref().map(Message::to_string)
    }

    /// The index, from 0, of the step that it is about.
    pub fn step(&self) -> Option<usize> {
        self.step.as_ref().map(|step| step.index)
    }

    /// The key that it is about: `damage` for a step's, and otherwise dotted, as in `hero.max_hp` or `vars.level`.
    /// Moves and the entries of a pack count from 1, as in `hero.move[2].do`.
    pub fn key(&self) -> Option<String> {
        self.place.as_ref()?.key()
    }

    /// Where it stands in a file, if it stands in one.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The step, the key and the message on one line that is safe to print.
    pub fn summary(&self) -> String {
        printable(&format!("{}{}", self.subject(), self.message))
    }

    /// The step and the key with a colon, unless the message has them.
    fn subject(&self) -> String {
        let step = self.step.as_ref().map(StepMention::to_string);
        let subject: Vec<String> = step.into_iter().chain(self.key()).collect();
        if subject.is_empty() || self.is_self_contained { String::new() } else { subject.join(", ") + ": " }
    }

    /// The same, with a summary that first names the `group` of a campaign that it is about.
    pub(crate) fn of_group(self, group: &str) -> Self {
        let message = Message::from(format!("{group}: {}", self.subject())) + self.message.clone();
        Self { message, is_self_contained: true, ..self }
    }

    /// The same, with the caller's settings called what the front end calls them.
    #[must_use]
    pub fn named(mut self, naming: Naming) -> Self {
        self.language = naming.language;
        self.message.rename(naming);
        if let Some(help) = &mut self.help {
            help.rename(naming);
        }
        if let Some(location) = &mut self.location {
            location.rename(naming);
        }
        self
    }
}

impl fmt::Display for StepMention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "step {}", self.index + 1)?;
        match &self.name {
            Some(name) => write!(f, " ({})", quoted(name)),
            None => Ok(()),
        }
    }
}

/// The summary, and below it the location with its line of the file, and the help.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        if let Some(location) = &self.location {
            write!(f, "\n  --> {location}")?;
            location.write_excerpt(f)?;
        }
        if let Some(help) = self.help() {
            write!(f, "\n  {}", phrase!("help", message = printable(&help)).text(self.language))?;
        }
        Ok(())
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            message: String,
            help: Option<String>,
            step: Option<usize>,
            key: Option<String>,
            location: Option<&'a Location>,
        }
        let step = self.step().map(|index| index + 1);
        Json { message: self.message(), help: self.help(), step, key: self.key(), location: self.location() }
            .serialize(serializer)
    }
}

/// What was accepted but may be a slip. The public API gives each notice both as data and as a line of text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notices {
    diagnostics: Vec<Diagnostic>,
    summaries: Vec<String>,
}

impl Notices {
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn summaries(&self) -> &[String] {
        &self.summaries
    }
}

impl From<Vec<Diagnostic>> for Notices {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        let summaries = diagnostics.iter().map(Diagnostic::summary).collect();
        Self { diagnostics, summaries }
    }
}
