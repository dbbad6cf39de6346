//! What a caller can do with a [`Draft`] between loading it and asking questions of it.

use std::fmt::{self, Debug, Display};

use super::column_values::whole_number;
use crate::diagnostic::{Result, Setting};
use crate::model::{
    Draft, Expect, ExpectedRange, Key, KeyScope, Kind, Parameter, Raw, Scenario, Slips, TextForm, share,
};
use crate::text::shortened;

/// Characters of `key=value` that an error shows as the place of a value that the caller set.
const SHOWN_CHARS: usize = 60;

impl Draft {
    /// Gives a hero key (dotted if nested), a var or a rule such as `rules.hit_formula` a value, written as in a
    /// scenario file. If the steps are from a table, `{Header}` in it is the value that this column has in their rows.
    ///
    /// ```
    /// use std::collections::HashMap;
    ///
    /// let mut files = HashMap::from([("pit.toml", "step = [{ damage = '3 * depth' }]")]);
    /// let mut draft = onehp::Loader::new().load("pit.toml", &mut files)?;
    /// draft.set("max_hp", 20)?;
    /// draft.set("depth", 4)?;
    /// assert_eq!(draft.build()?.run()?.hp(), Some(8));
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `key` is none of these, or if the value does not suit it. A var is one that the scenario has or reads.
    pub fn set(&mut self, key: &str, value: impl Display) -> Result<()> {
        let value = value.to_string();
        let origin = Setting::Set + " " + shortened(&format!("{key}={value}"), SHOWN_CHARS);
        let name = key.trim();
        // A key that a hero can have too is one of `[rules]` only if it says so.
        let is_of_the_rules = |key: &Key| !key.is_scripted() || name.starts_with("rules.");
        let rule = Key::named(KeyScope::Rules, name.strip_prefix("rules.").unwrap_or(name));
        match (self.parameter(name), rule.filter(|key| is_of_the_rules(key) || !key.stands_in(KeyScope::Hero))) {
            (Ok(parameter), _) => {
                let value = self.with_columns(value, parameter.hero_key().map(|(_, key)| key))?;
                self.set_parameter(&parameter, &value, origin)
            }
            (Err(_), Some(rule)) => self.set_rule(rule, &self.with_columns(value, Some(rule))?, origin),
            (Err(error), None) => Err(error.context(Setting::Set)),
        }
    }

    /// A `value` for `key`, or else for a var, with the values of the columns that it reads.
    fn with_columns(&self, value: String, key: Option<Key>) -> Result<String> {
        let filled = match key {
            _ if !value.contains('{') => return Ok(value),
            None => whole_number(&self.cells, &value).map(|number| number.to_string()),
            // A name and a script have braces of their own.
            Some(key) if key.kind() == Kind::Text || (key.kind() == Kind::Script && self.cells.0.is_none()) => {
                Ok(value)
            }
            Some(key) => self.cells.fill(&value, TextForm::ValueOf(key)),
        };
        filled.map_err(|error| error.context(Setting::Set))
    }

    /// Expects at least the `chance` of survival, or a range of chances, in place of all that the scenario expects.
    pub(super) fn expect_survival(&mut self, chance: &str) -> Result<()> {
        let read = || {
            let chance = self.cells.fill(chance, TextForm::CHANCES)?;
            let range = if share(&chance).is_ok() { format!(">= {}", chance.trim()) } else { chance };
            ExpectedRange::survival(&Raw::Text(range.into()))
        };
        let survival = read().map_err(|error| error.context(Setting::Chance))?;
        self.expect = Expect { survival: Some(survival), ..Expect::default() };
        Ok(())
    }

    /// Checks the values against each other, and gives the scenario.
    ///
    /// # Errors
    ///
    /// Names the step and the key at fault, and the line or the cell that they came from. A likely slip is such a
    /// fault too.
    pub fn build(self) -> Result<Scenario> {
        self.into_scenario(Slips::Refused)
    }

    /// Gives `parameter` a value if it has none, for a question that goes on to vary it.
    pub(crate) fn supply(&mut self, parameter: &Parameter, value: i64) -> Result<()> {
        self.varied.push(parameter.clone());
        let had_value = match parameter.hero_key() {
            Some((entry, key)) => self.heroes[entry].has(key),
            None if self.unfilled_vars.iter().any(|(name, _)| **name == *parameter.name()) => false,
            None => self.vars.contains_key(parameter.name()),
        };
        if !had_value {
            self.set_parameter(parameter, &value.to_string(), format!("the {} that is tried", parameter.name()))?;
            self.supplied.push(parameter.clone());
        }
        Ok(())
    }
}

/// The steps are only counted, since there may be a million.
impl Debug for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draft")
            .field("name", &self.name)
            .field("vars", &self.vars)
            .field("steps", &self.steps.len())
            .finish_non_exhaustive()
    }
}
