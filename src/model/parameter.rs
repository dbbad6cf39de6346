//! The parts of a scenario that a caller can vary.

use super::key::{Key, KeyScope};
use super::vars::Vars;
use crate::diagnostic::{Error, Place, Result};
use crate::spelling::nearest;
use crate::text::quoted;

const WHAT_VARIES: &str = "hero keys are max_hp, attack, regen.amount and so on; vars are named under [vars]";
const START_AT_A_VAR: &str = "let the counter start at a var, as in counters = { food = \"rations\" }, and vary that";

/// A hero key or a var: what a caller can set, search or sweep without touching the steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Parameter {
    Hero(Key),
    Var(Box<str>),
}

impl Parameter {
    /// The parameter called `name`, such as `attack`, `regen.amount` or `level`. The name may start
    /// with its table, as in `hero.attack` or `vars.level`.
    pub fn named(name: &str, vars: &Vars) -> Result<Self> {
        let key_name = name.strip_prefix("hero.").unwrap_or(name);
        // A var may have the name of a scripted key, and then the name means the var.
        if let Some(key) = Key::named(KeyScope::Hero, key_name).filter(|_| !vars.contains_key(name)) {
            return Ok(Self::Hero(key));
        }
        let var_name = name.strip_prefix("vars.").unwrap_or(name);
        if vars.contains_key(var_name) {
            return Ok(Self::Var(var_name.into()));
        }
        let likely = nearest(name, vars.keys().map(Box::as_ref)).or_else(|| Key::nearest(KeyScope::Hero, name));
        let help = match likely {
            _ if key_name.starts_with("counters.") => START_AT_A_VAR.to_owned(),
            Some(likely) => format!("did you mean `{likely}`?"),
            None if name.starts_with("hero.") => format!("{WHAT_VARIES}; if this is a counter, {START_AT_A_VAR}"),
            None => WHAT_VARIES.to_owned(),
        };
        Err(Error::invalid(format!("{} is neither a hero key nor a var", quoted(name))).with_help(help))
    }

    /// The error for a caller who wants to vary the define called `name`.
    pub fn is_a_define(name: &str) -> Error {
        Error::invalid(format!("{} is a define, and only a hero key or a var can be varied", quoted(name)))
            .with_help("let the define read a var, and vary that")
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Hero(key) => key.name(),
            Self::Var(name) => name,
        }
    }

    /// What an error about its value points at.
    pub fn place(&self) -> Place {
        match self {
            Self::Hero(key) => key.of_hero(),
            Self::Var(name) => Place::Var(name.to_string()),
        }
    }
}
