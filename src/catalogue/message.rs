//! A message of the catalogue, before it is put into a language.

use fluent_bundle::{FluentArgs, FluentValue};

use super::Language;

/// The id of a message, and the values of its variables. [`phrase!`](super::phrase) makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    id: &'static str,
    arguments: Vec<(&'static str, Argument)>,
}

/// The value of a message's variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// It is the same in every language. A user's text must already be printable.
    Text(String),
    /// A count of things in memory, by which a message can choose a plural.
    Count(usize),
    /// It is put into the language of the message that holds it.
    Phrase(Phrase),
}

impl Phrase {
    /// The message `id`, with the name and the value of each of its variables.
    pub fn new(id: &'static str, arguments: Vec<(&'static str, Argument)>) -> Self {
        Self { id, arguments }
    }

    /// Its words in `language`.
    pub fn text(&self, language: Language) -> String {
        let bundle = language.bundle();
        let Some(pattern) = bundle.get_message(self.id).and_then(|message| message.value()) else {
            return self.id.to_owned();
        };
        let arguments: FluentArgs = self.arguments.iter().map(|(name, value)| (*name, value.value(language))).collect();
        bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned()
    }

    /// The name and the words of each of its attributes. They are how the page gets all its labels at once.
    pub fn attributes(&self, language: Language) -> Vec<(&'static str, String)> {
        let bundle = language.bundle();
        let mut attributes = Vec::new();
        for attribute in bundle.get_message(self.id).iter().flat_map(|message| message.attributes()) {
            let words = bundle.format_pattern(attribute.value(), None, &mut Vec::new());
            attributes.push((attribute.id(), words.into_owned()));
        }
        attributes
    }
}

impl Argument {
    fn value(&self, language: Language) -> FluentValue<'_> {
        match self {
            Self::Text(text) => text.as_str().into(),
            Self::Count(count) => (*count).into(),
            Self::Phrase(phrase) => phrase.text(language).into(),
        }
    }
}

impl From<usize> for Argument {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<Phrase> for Argument {
    fn from(phrase: Phrase) -> Self {
        Self::Phrase(phrase)
    }
}

/// Numbers other than counts become text, since Fluent's own are doubles and would round an answer past 2^53.
macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl From<$type> for Argument {
            fn from(value: $type) -> Self {
                Self::Text(value.to_string())
            }
        }
    )*};
}
as_text!(&str, String, i32, i64, i128, u64, f64);
