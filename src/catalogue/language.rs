//! The languages, and the parsed messages of each.

use std::sync::LazyLock;

use fluent_bundle::FluentResource;
use fluent_bundle::concurrent::FluentBundle;
use serde::{Deserialize, Serialize};

type Bundle = FluentBundle<FluentResource>;

static ENGLISH: LazyLock<Bundle> = LazyLock::new(|| parse("en", include_str!("en.ftl")));
static KOREAN: LazyLock<Bundle> = LazyLock::new(|| parse("ko", include_str!("ko.ftl")));

/// A language in which the [contest problems](crate::judge) are judged and explained. Everything else is in English.
///
/// It serializes as `en` or `ko`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Language {
    /// The language of all JSON, and of every `Display` form.
    #[default]
    #[serde(rename = "en")]
    English,
    /// The language of the sites that the problems come from.
    #[serde(rename = "ko")]
    Korean,
}

impl Language {
    /// Korean for a locale such as `ko`, `ko-KR` or `ko_KR.UTF-8`, and English for any other.
    pub fn of_locale(locale: &str) -> Self {
        match locale.split(['-', '_', '.']).next() {
            Some(code) if code.eq_ignore_ascii_case("ko") => Self::Korean,
            _ => Self::English,
        }
    }

    pub(super) fn bundle(self) -> &'static Bundle {
        match self {
            Self::English => &ENGLISH,
            Self::Korean => &KOREAN,
        }
    }
}

/// The files are compiled in, and `tests/catalogue.rs` checks them, so no input can make this fail.
fn parse(code: &str, source: &str) -> Bundle {
    let locale: unic_langid::LanguageIdentifier = code.parse().expect("a language's code is valid");
    let resource = FluentResource::try_new(source.to_owned()).expect("a catalogue is valid Fluent");
    let mut bundle = Bundle::new_concurrent(vec![locale]);
    // Both languages run from left to right, and a terminal would show the marks around each argument.
    bundle.set_use_isolating(false);
    bundle.add_resource(resource).expect("a catalogue has each id once");
    bundle
}
