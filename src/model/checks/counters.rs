//! A counter that is read must be set somewhere.

use crate::diagnostic::{Error, Result};
use crate::model::amount::{Property, Side, StateName, Vocabulary, is_name};
use crate::model::counters::Counters;
use crate::model::key::{Key, KeyScope};
use crate::spelling::nearest;
use crate::text::{brief, quoted};

/// Refuses `name` if it is a counter that nothing sets.
pub fn check_is_set(name: &StateName, counters: &Counters, vocabulary: Vocabulary) -> Result<()> {
    if name.counter().is_none() || counters.set.contains_key(name) {
        return Ok(());
    }
    Err(Error::invalid(format!("nothing sets the counter `{name}`")).with_help(help(name, counters, vocabulary)))
}

fn help(name: &StateName, counters: &Counters, vocabulary: Vocabulary) -> String {
    let word = name.property.name();
    let side = name.side.name();
    let of_other_side = StateName::new(name.side.other(), name.property.clone());
    if counters.set.contains_key(&of_other_side) {
        return format!("did you mean `{of_other_side}`? The hero and the monsters have separate counters");
    }
    if vocabulary.vars.contains_key(word) || vocabulary.defines.contains_key(word) {
        return format!("a var or a define is read without `{side}.`, as `{}`", brief(word));
    }
    if let Some(meant) = Property::by_synonym(word).filter(|property| property.belongs_to(name.side)) {
        return format!("did you mean `{side}.{}`?", meant.name());
    }
    if Key::named(KeyScope::PackEntry, word).is_some() || Key::is_word_of_hero(word) {
        let readable = "hp, max_hp, attack, defense, accuracy and evasion";
        return format!("of the keys, only {readable} can be read; name this one's value under [define]");
    }
    let built_in = Property::BUILT_IN.iter().filter(|property| property.belongs_to(name.side));
    let set = counters.set.keys().filter(|other| other.side == name.side).map(|other| &other.property);
    match nearest(word, built_in.chain(set).map(Property::name)) {
        Some(likely) if is_name(&format!("_{likely}")) => format!("did you mean `{side}.{}`?", brief(likely)),
        Some(likely) => format!("{} can be read only if it is renamed to letters, digits and `_`", quoted(likely)),
        None => {
            let givers = if name.side == Side::Hero { "`gives` or a script" } else { "a script" };
            format!("give the {side} `counters = {{ {} = 0 }}`, or set it with {givers}", brief(word))
        }
    }
}
