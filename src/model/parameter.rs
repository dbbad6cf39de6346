//! The parts of a scenario that a caller can vary.

use super::heroes::Heroes;
use super::key::{Key, KeyScope};
use super::owner::Owner;
use super::vars::Vars;
use crate::diagnostic::{Error, Place, Result};
use crate::spelling::nearest;
use crate::text::quoted;

const WHAT_VARIES: &str = "hero keys are max_hp, attack, regen.amount and so on; vars are named under [vars]";
const START_AT_A_VAR: &str = "let the counter start at a var, as in counters = { food = \"rations\" }, and vary that";

/// A hero key or a var: what a caller can set, search or sweep without touching the steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Parameter {
    /// A key of the only hero.
    Hero(Key),
    /// A key of one entry of a party, and its name as the caller writes it: `Cleric.max_hp`.
    Member {
        entry: usize,
        key: Key,
        name: Box<str>,
    },
    Var(Box<str>),
}

impl Parameter {
    /// The parameter called `name`, such as `attack`, `regen.amount`, `Cleric.max_hp` or `level`. The name may start
    /// with its table, as in `hero.attack` or `vars.level`.
    pub fn named(name: &str, vars: &Vars, heroes: &Heroes) -> Result<Self> {
        let after_name = |entry| name.strip_prefix(heroes.name(entry)?)?.strip_prefix('.');
        if let Some((entry, key_name)) = (0..heroes.len()).find_map(|entry| Some((entry, after_name(entry)?))) {
            let key = Key::named(KeyScope::Hero, key_name).ok_or_else(|| unknown(key_name, key_name, &Vars::new()))?;
            return Ok(Self::of_hero(entry, key, heroes));
        }
        let key_name = name.strip_prefix("hero.").unwrap_or(name);
        // A var may have the name of a scripted key, and then the name means the var.
        if let Some(key) = Key::named(KeyScope::Hero, key_name).filter(|_| !vars.contains_key(name)) {
            return if heroes.are_a_party() { Err(whose(key, heroes)) } else { Ok(Self::Hero(key)) };
        }
        let var_name = name.strip_prefix("vars.").unwrap_or(name);
        if vars.contains_key(var_name) {
            return Ok(Self::Var(var_name.into()));
        }
        let error = unknown(name, key_name, vars);
        let names = (0..heroes.len()).filter_map(|entry| heroes.name(entry));
        Err(match name.split_once('.').and_then(|(hero, rest)| Some((nearest(hero, names)?, rest))) {
            Some((hero, rest)) => error.with_help(format!("did you mean {}?", quoted(&format!("{hero}.{rest}")))),
            None => error,
        })
    }

    pub fn of_hero(entry: usize, key: Key, heroes: &Heroes) -> Self {
        if !heroes.are_a_party() {
            return Self::Hero(key);
        }
        Self::Member { entry, key, name: format!("{}.{}", heroes.label(entry), key.name()).into() }
    }

    /// The entry of the hero and its key, unless it is a var.
    pub fn hero_key(&self) -> Option<(usize, Key)> {
        match *self {
            Self::Hero(key) => Some((0, key)),
            Self::Member { entry, key, .. } => Some((entry, key)),
            Self::Var(_) => None,
        }
    }

    /// The error for a caller who wants to vary the define called `name`.
    pub fn is_a_define(name: &str) -> Error {
        Error::invalid(format!("{} is a define, and only a hero key or a var can be varied", quoted(name)))
            .with_help("let the define read a var, and vary that")
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Hero(key) => key.name(),
            Self::Member { name, .. } | Self::Var(name) => name,
        }
    }

    /// What an error about its value points at.
    pub fn place(&self) -> Place {
        match self {
            Self::Hero(key) => key.of_hero(),
            Self::Member { entry, key, .. } => Owner::Hero(*entry).place(*key),
            Self::Var(name) => Place::Var(name.to_string()),
        }
    }
}

/// The error for `name`, which without a leading `hero.` is `key_name`.
fn unknown(name: &str, key_name: &str, vars: &Vars) -> Error {
    let likely = nearest(name, vars.keys().map(Box::as_ref)).or_else(|| Key::nearest(KeyScope::Hero, name));
    let help = match likely {
        _ if key_name.starts_with("counters.") => START_AT_A_VAR.to_owned(),
        Some(likely) => format!("did you mean `{likely}`?"),
        None if name.starts_with("hero.") => format!("{WHAT_VARIES}; if this is a counter, {START_AT_A_VAR}"),
        None => WHAT_VARIES.to_owned(),
    };
    Error::invalid(format!("{} is neither a hero key nor a var", quoted(name))).with_help(help)
}

fn whose(key: Key, heroes: &Heroes) -> Error {
    let one = match (0..heroes.len()).find_map(|entry| heroes.name(entry)) {
        Some(hero) => format!("write {}", quoted(&format!("{hero}.{}", key.name()))),
        None => format!("give the hero a `name`, and write `Cleric.{}`", key.name()),
    };
    Error::invalid(format!("this is a party, so say whose `{}` is meant", key.name()))
        .with_help(format!("{one}; to change it for all, let their keys read a var"))
}
