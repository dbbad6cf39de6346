//! Vars: whole numbers that a scenario names, and that any amount may read.

use super::amount::{Amount, Name, is_name};
pub(super) use super::amount::{Vars, unknown_var};
use super::key::Key;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::text::quoted;

/// A message shows the values of so many vars at most.
const MAX_VARS_SHOWN: usize = 8;

/// Checks that a var may be called `name` and hold `value`.
pub fn check_var(name: &str, value: i64) -> Result<()> {
    if !is_name(name) {
        return Err(Error::invalid(format!("{} cannot name a var", quoted(name)))
            .with_help("use letters, digits and `_`, not starting with a digit and not like a die"));
    }
    if is_reserved(name) {
        return Err(Error::invalid(format!("`{name}` already has a meaning"))
            .with_help(format!("choose another name, such as `base_{name}`")));
    }
    if value.unsigned_abs() > limits::AMOUNT as u64 {
        return Err(Error::overflow("this var"));
    }
    Ok(())
}

/// Whether `name` is a stat of a formula, or a key or a table of the hero: a parameter of
/// that name could then be either.
fn is_reserved(name: &str) -> bool {
    !matches!(Name::of(name), Name::Var(_)) || name == "unlimited" || Key::is_word_of_hero(name)
}

/// An amount as a message shows it, with the vars that it reads: `"2 * n" with n = 3`.
pub fn with_its_vars(amount: &Amount, vars: &Vars) -> String {
    let written = quoted(&amount.to_string());
    let mut values = Vec::new();
    for name in amount.names().iter().take(MAX_VARS_SHOWN) {
        if let Some(value) = vars.get(name.as_str()) {
            values.push(format!("{} = {value}", name.as_str()));
        }
    }
    if values.is_empty() { written } else { format!("{written} with {}", values.join(", ")) }
}
