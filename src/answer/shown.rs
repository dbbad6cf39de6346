//! How was a file read?

use serde::{Serialize, Serializer};

use crate::diagnostic::Result;
use crate::model::{Draft, Scenario};

impl Draft {
    /// The scenario as it was read, with its tables and the values that were set written in.
    ///
    /// It is checked as by [`build`](Self::build), but the hero may lack `max_hp` and `attack`, so that a
    /// table can be looked at alone. A likely slip, for which `build` fails, is a notice here.
    ///
    /// ```
    /// use std::collections::HashMap;
    ///
    /// use onehp::answer::Answer;
    ///
    /// let mut files = HashMap::from([("pit.json", r#"{ "step": [{ "damage": "2d6" }] }"#)]);
    /// let shown = onehp::Loader::new().load("pit.json", &mut files)?.show()?;
    /// assert_eq!(shown.to_text(Default::default()), "format = 1\n\n[[step]]\ndamage = \"2d6\"\n");
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `build`.
    pub fn show(self) -> Result<Shown> {
        Ok(Shown { scenario: self.build_with_any_hero()?.without_supplied() })
    }
}

/// A scenario as it was read. Its text is a scenario file in TOML, and it serializes as one in JSON.
#[derive(Clone, Debug)]
pub struct Shown {
    /// Its hero may be incomplete, so it is fit only to be written.
    pub(crate) scenario: Scenario,
}

impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.scenario.serialize(serializer)
    }
}
