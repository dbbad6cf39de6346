//! Messages that mention the caller's settings.
//!
//! Advice often names something that the user can change, such as the limit on states. What that is
//! called depends on the front end: a flag, a keyword or a button. So a [`Message`] holds the
//! [`Setting`] itself, and the front end's [`Naming`] spells it.

use std::fmt;
use std::ops::Add;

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
pub struct Naming(fn(&str) -> String);

impl Naming {
    /// Spells each setting with `spell`.
    pub const fn new(spell: fn(&str) -> String) -> Self {
        Self(spell)
    }

    pub(crate) fn of(self, setting: Setting) -> String {
        self.0(setting.name())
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
    AnyOrder,
    Chance,
    Column,
    Csv,
    Encoding,
    Estimate,
    Explain,
    Hero,
    HiddenRows,
    MaxStates,
    Maximize,
    Measure,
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
            Self::AnyOrder => "any_order",
            Self::Chance => "chance",
            Self::Column => "column",
            Self::Csv => "csv",
            Self::Encoding => "encoding",
            Self::Estimate => "estimate",
            Self::Explain => "explain",
            Self::Hero => "hero",
            Self::HiddenRows => "hidden_rows",
            Self::MaxStates => "max_states",
            Self::Maximize => "maximize",
            Self::Measure => "measure",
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
pub(crate) struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(String),
    Setting(Setting),
}

impl Message {
    /// Spells each setting for good.
    pub(super) fn rename(&mut self, naming: Naming) {
        for part in &mut self.0 {
            if let Part::Setting(setting) = *part {
                *part = Part::Text(naming.of(setting));
            }
        }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting)])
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
        for part in &self.0 {
            match part {
                Part::Text(text) => f.write_str(text)?,
                Part::Setting(setting) => f.write_str(&Naming::default().of(*setting))?,
            }
        }
        Ok(())
    }
}
