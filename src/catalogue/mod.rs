//! All that `onehp judge` and the page's contest view say, in English and in Korean.
//!
//! The messages are in `en.ftl` and `ko.ftl`, in the syntax of [Fluent](https://projectfluent.org). Code makes a
//! [`Phrase`], which only names a message and holds its arguments. A language's file is parsed when the first phrase
//! is put into that language, so an answer that needs no words costs nothing.
//!
//! To add a message, write it in both files and name it in [`phrase!`]. `tests/catalogue.rs` checks that the two
//! files and the code agree on every id and variable.
//!
//! This module is public for the command and the page. It is no part of the stable API.

mod language;
mod message;

pub use language::Language;
pub use message::{Argument, Phrase};

/// A [`Phrase`] with this id and these variables, as in `phrase!("enemy", number = 3)`. As in `format!`, a name alone
/// stands for `name = name`.
#[doc(hidden)]
#[macro_export]
macro_rules! phrase {
    ($id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::catalogue::Phrase::new($id, vec![$((stringify!($name), $crate::catalogue::phrase!(@ $name $($value)?))),*])
    };
    (@ $name:ident) => { $crate::catalogue::Argument::from($name) };
    (@ $name:ident $value:expr) => { $crate::catalogue::Argument::from($value) };
}
pub use phrase;
