//! Messages that mention the caller's settings.
//!
//! Advice often names something that the user can change, such as the limit on states. What that is
//! called depends on the front end: a flag, a keyword or a button. So a [`Message`] holds the
//! [`Setting`] itself, and the front end's [`Naming`] spells it. Where a form needs another sentence than a
//! caller who passes arguments, the message holds both.

use std::fmt;
use std::ops::Add;

use crate::catalogue::{Language, Phrase};

/// How a front end spells the caller's settings in messages and in the text of answers.
///
/// It is given the library's name of a setting, such as `max_states`, `time_limit` or `sheet`.
/// The default puts that name in backticks.
///
/// ```
/// use onehp::{Naming, Scenario};
///
/// let error = Scenario::from_toml("step = [{ damage = 1 }]").unwrap_err();
/// assert!(error.to_string().ends_with("or pass `set` max_hp=100"));
///
/// let slashes = Naming::new(|setting| format!("/{setting}"));
/// assert!(error.named(slashes).to_string().ends_with("or pass /set max_hp=100"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Naming {
    spell: fn(&str) -> String,
    is_for_a_form: bool,
    pub(super) language: Language,
}

impl Naming {
    /// Spells each setting with `spell`.
    pub const fn new(spell: fn(&str) -> String) -> Self {
        Self { spell, is_for_a_form: false, language: Language::English }
    }

    /// The same for a front end whose settings are fields and drop-downs, so that no advice is to pass a value or to
    /// run a command.
    #[must_use]
    pub const fn for_a_form(self) -> Self {
        Self { is_for_a_form: true, ..self }
    }

    /// The same, with the errors of the [contest problems](crate::judge) in `language`.
    #[must_use]
    pub const fn in_language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    pub(crate) fn of(self, setting: Setting) -> String {
        (self.spell)(setting.name())
    }

    /// `message`, as this front end says it.
    pub(crate) fn say(self, message: &Message) -> String {
        let say_part = |part: &MessagePart| match part {
            MessagePart::Text(text) => text.clone(),
            MessagePart::Phrase(phrase) => phrase.text(self.language),
            MessagePart::Setting(setting) => self.of(*setting),
            MessagePart::Either { usual, in_a_form } => self.say(if self.is_for_a_form { in_a_form } else { usual }),
        };
        message.0.iter().map(say_part).collect()
    }
}

impl Default for Naming {
    fn default() -> Self {
        Self::new(|setting| format!("`{setting}`"))
    }
}

/// Something that the caller chooses, outside the scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    All,
    AnyOrder,
    By,
    Chance,
    Column,
    Csv,
    Encoding,
    Estimate,
    Exact,
    Explain,
    Hero,
    HiddenRows,
    MaxStates,
    Maximize,
    Measure,
    Range,
    Runs,
    Seed,
    Set,
    Sheet,
    TimeLimit,
    Trace,
    Where,
    Write,
}

impl Setting {
    /// What a [`Naming`] is given. These names are part of the public API.
    fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::AnyOrder => "any_order",
            Self::By => "by",
            Self::Chance => "chance",
            Self::Column => "column",
            Self::Csv => "csv",
            Self::Encoding => "encoding",
            Self::Estimate => "estimate",
            Self::Exact => "exact",
            Self::Explain => "explain",
            Self::Hero => "hero",
            Self::HiddenRows => "hidden_rows",
            Self::MaxStates => "max_states",
            Self::Maximize => "maximize",
            Self::Measure => "measure",
            Self::Range => "range",
            Self::Runs => "runs",
            Self::Seed => "seed",
            Self::Set => "set",
            Self::Sheet => "sheet",
            Self::TimeLimit => "time_limit",
            Self::Trace => "trace",
            Self::Where => "where",
            Self::Write => "write",
        }
    }
}

/// Text and settings, joined with `+`: `Message::from("raise ") + Setting::MaxStates`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Message(Vec<MessagePart>);

#[derive(Clone, Debug, PartialEq)]
enum MessagePart {
    Text(String),
    Phrase(Phrase),
    Setting(Setting),
    Either { usual: Message, in_a_form: Message },
}

impl Message {
    /// This, or for a front end that is a form, `in_a_form`.
    pub fn or_in_a_form(self, in_a_form: impl Into<Self>) -> Self {
        Self(vec![MessagePart::Either { usual: self, in_a_form: in_a_form.into() }])
    }

    /// Spells each setting for good.
    pub(super) fn rename(&mut self, naming: Naming) {
        *self = naming.say(self).into();
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![MessagePart::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Phrase> for Message {
    fn from(phrase: Phrase) -> Self {
        Self(vec![MessagePart::Phrase(phrase)])
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![MessagePart::Setting(setting)])
    }
}

impl<More: Into<Self>> Add<More> for Message {
    type Output = Self;

    fn add(mut self, more: More) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

impl<More: Into<Message>> Add<More> for Setting {
    type Output = Message;

    fn add(self, more: More) -> Message {
        Message::from(self) + more
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Naming::default().say(self))
    }
}
