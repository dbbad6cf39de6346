//! What a scenario names, and the errors for a word that it does not.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::expr::{Define, Stat};
use super::words::{FUNCTIONS, JOINING_WORDS, after_die, function_named};
use crate::diagnostic::Error;
use crate::model::key::Key;
use crate::spelling::nearest;
use crate::text::{brief, quoted};

/// The value of each var, by its name.
pub type Vars = BTreeMap<Box<str>, i64>;

/// Each define, by its name.
pub type Defines = BTreeMap<Box<str>, Arc<Define>>;

/// The names of the heroes.
pub type HeroNames = BTreeSet<Box<str>>;

/// All that a scenario names.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    pub vars: &'a Vars,
    pub defines: &'a Defines,
    pub heroes: &'a HeroNames,
}

/// The names that a script gives with `let`.
pub type LetNames = BTreeSet<Box<str>>;

/// What only one define or one script names.
#[derive(Clone, Copy)]
pub enum Locals<'a> {
    None,
    Parameters(&'a [Box<str>]),
    Lets(&'a LetNames),
}

impl<'a> Locals<'a> {
    /// The index of the parameter called `word`.
    pub fn parameter(self, word: &str) -> Option<usize> {
        let Self::Parameters(parameters) = self else { return None };
        parameters.iter().position(|parameter| **parameter == *word)
    }

    pub fn is_let(self, word: &str) -> bool {
        matches!(self, Self::Lets(names) if names.contains(word))
    }

    fn names(self) -> Vec<&'a str> {
        match self {
            Self::None => Vec::new(),
            Self::Parameters(names) => names.iter().map(Box::as_ref).collect(),
            Self::Lets(names) => names.iter().map(Box::as_ref).collect(),
        }
    }
}

/// The error for an amount that reads `name`, which is not among `vars`.
pub fn unknown_var(name: &str, vars: &Vars) -> Error {
    Vocabulary { vars, defines: &Defines::new(), heroes: &HeroNames::new() }.unknown_name(name, Locals::None)
}

impl Vocabulary<'_> {
    /// The error for a `name` that is no var, no define and none of `locals`.
    pub(super) fn unknown_name(self, name: &str, locals: Locals) -> Error {
        let what = if self.defines.is_empty() { "var" } else { "var or define" };
        let help = self.help_with_name(name, locals);
        Error::invalid(format!("there is no {what} {}", quoted(name))).with_help(help)
    }

    fn help_with_name(self, name: &str, locals: Locals) -> String {
        let own_names = || self.vars.keys().chain(self.defines.keys()).map(Box::as_ref).chain(locals.names());
        if let Some(other_case) = own_names().find(|own| own.eq_ignore_ascii_case(name)) {
            return format!("did you mean `{other_case}`?");
        }
        if let Some(help) = help_with_known_word(name) {
            return help;
        }
        match nearest(name, own_names()) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None if nearest(name, ["max_hp"]).is_some() => {
                "damage and heals read the hero's maximum as `max_hp`; a var is named under [vars]".to_owned()
            }
            None if nearest(name, ["unlimited"]).is_some() => {
                "a hero without a cap has max_hp = \"unlimited\"; a var is named under [vars]".to_owned()
            }
            None => format!(
                "give it a whole number under [vars], or an amount under [define]; a counter is read as `hero.{}`",
                brief(name)
            ),
        }
    }

    /// The error for a call of `name`, which is no function and no define.
    pub(super) fn unknown_function(self, name: &str) -> Error {
        let help = match name.to_ascii_lowercase().as_str() {
            _ if self.vars.contains_key(name) => "it is a var; multiply with `*`".to_owned(),
            "and" | "or" | "not" => "write `a and b`, `a or b` and `not a`, in lower case".to_owned(),
            "count" | "sum" => "`count` and `sum` are written in lower case".to_owned(),
            "any" | "exists" => "write `count(allies where it.hp < 5)`, which holds unless it is 0".to_owned(),
            "pow" | "power" => "a power is written `a^b`".to_owned(),
            "mod" => "the remainder of a / b is `a - b * floor(a / b)`".to_owned(),
            "rand" | "random" | "randint" | "randbetween" => "a random whole number is written `10..14`".to_owned(),
            "int" | "trunc" | "rounddown" => "`floor` rounds down".to_owned(),
            "roundup" => "`ceil` rounds up".to_owned(),
            _ => match nearest(name, self.defines.keys().map(Box::as_ref).chain(FUNCTIONS)) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None => format!("the functions are {}, count and sum; [define] names others", FUNCTIONS.join(", ")),
            },
        };
        Error::invalid(format!("there is no function {}", quoted(name))).with_help(help)
    }
}

/// Help with a word that is taken for a var, but says what it was meant as.
fn help_with_known_word(name: &str) -> Option<String> {
    let lower_case = name.to_ascii_lowercase();
    let is_stat = Stat::ALL.iter().any(|stat| stat.name() == lower_case);
    let is_factor = |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit());
    let help = match lower_case.as_str() {
        "attack" | "defense" | "accuracy" | "evasion" => {
            return Some(format!(
                "write `hero.{lower_case}` or `monster.{lower_case}`; \
                 formulas and chances read the stats of a blow as atk, def, acc and eva"
            ));
        }
        _ if is_stat => "only formulas and chances read the stats, as atk, def, acc and eva, in lower case",
        "hp" => "say whose it is: `hero.hp` or `monster.hp`; damage and heals can read `max_hp` too",
        "shield" | "potions" => return Some(format!("what the hero has left is `hero.{lower_case}`")),
        "hero" | "monster" | "party" => "a dot and a name follow it, without spaces, as in `hero.hp`",
        "unlimited" => "only the hero's max_hp can be \"unlimited\", in lower case and alone",
        _ if Key::is_word_of_hero(name) => "no amount can read this key; name its value under [vars], by another name",
        "true" | "false" => "in an amount, 1 is true and 0 is false",
        word if word == "not" || JOINING_WORDS.contains(&word) => "write `a and b`, `a or b`, `not a` and `10 to 14`",
        word if word.strip_prefix('x').is_some_and(is_factor) => "multiply with `*`, and write a factor as a number",
        word if after_die(word).is_some() => {
            "the suffixes of dice are kh, kl, dh, dl, ro, min, `!`, `!!` and cs, as in `2d20kh`"
        }
        word => return function_named(word).map(|function| format!("`{function}` is a function: `{function}(…)`")),
    };
    Some(help.to_owned())
}
