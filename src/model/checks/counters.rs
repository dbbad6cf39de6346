//! A counter that is read must be set somewhere.

use crate::diagnostic::{Error, Result};
use crate::model::amount::{Property, Side, StateName, Vocabulary, is_name};
use crate::model::counters::{CounterSet, Counters};
use crate::model::key::{Key, KeyScope};
use crate::spelling::nearest;
use crate::text::{brief, quoted};

pub fn check(counters: &Counters, vocabulary: Vocabulary) -> Result<()> {
    if let Some((name, spot)) = &counters.misassigned {
        let manner = if name.counter() == Some(Key::Initiative.name()) { " for a time" } else { "" };
        let help =
            format!("for a counter of that name, give a fighter `counters = {{ {} = 0 }}`", name.property.name());
        return Err(spot.blame(Error::invalid(format!("a script cannot change `{name}`{manner}")).with_help(help)));
    }
    let set = CounterSet::of(counters.set.keys());
    match counters.read.iter().find(|(name, _)| !set.may_have(name)) {
        Some((name, spot)) => Err(spot.blame(never_set(name, counters, vocabulary))),
        None => Ok(()),
    }
}

/// Refuses `name`, which is read once the run has ended, if it is a counter that nothing sets.
pub fn check_final(name: &StateName, counters: &Counters, vocabulary: Vocabulary) -> Result<()> {
    let is_counter = name.counter().is_some_and(|word| counters.intrinsics.iter().all(|other| other.name() != word));
    if !is_counter || CounterSet::of(counters.set.keys()).may_have(name) {
        return Ok(());
    }
    Err(never_set(name, counters, vocabulary))
}

fn never_set(name: &StateName, counters: &Counters, vocabulary: Vocabulary) -> Error {
    Error::invalid(format!("nothing sets the counter `{name}`")).with_help(help(name, counters, vocabulary))
}

fn help(name: &StateName, counters: &Counters, vocabulary: Vocabulary) -> String {
    let word = name.property.name();
    let side = brief(name.who.word());
    if let Some(of_other_side) = counters.set.keys().find(|other| other.property == name.property) {
        return format!("did you mean `{of_other_side}`? The hero and the monsters have separate counters");
    }
    if word == Key::Initiative.name() {
        return "a fighter has that once the key `initiative` stands anywhere, such as under [rules]".to_owned();
    }
    if vocabulary.vars.contains_key(word) || vocabulary.defines.contains_key(word) {
        return format!("a var or a define is read without `{side}.`, as `{}`", brief(word));
    }
    if let Some(meant) = Property::by_synonym(word).filter(|property| property.belongs_to(&name.who)) {
        return format!("did you mean `{side}.{}`?", meant.name());
    }
    if Key::named(KeyScope::PackEntry, word).is_some() || Key::is_word_of_hero(word) {
        let readable = "hp, max_hp, attack, defense, accuracy and evasion";
        return format!("of the keys, only {readable} can be read; name this one's value under [define]");
    }
    let built_in = Property::BUILT_IN.iter().filter(|property| property.belongs_to(&name.who));
    let set = counters
        .set
        .keys()
        .filter(|other| name.who.side().is_none_or(|side| other.who.may_be_on(side)))
        .map(|other| &other.property);
    match nearest(word, built_in.chain(set).map(Property::name)) {
        Some(likely) if is_name(&format!("_{likely}")) => format!("did you mean `{side}.{}`?", brief(likely)),
        Some(likely) => format!("{} can be read only if it is renamed to letters, digits and `_`", quoted(likely)),
        None => {
            let givers = if name.who.side() == Some(Side::Hero) { "`gives` or a script" } else { "a script" };
            let whom = name.who.side().map_or("fighter", Side::name);
            format!("give the {whom} `counters = {{ {} = 0 }}`, or set it with {givers}", brief(word))
        }
    }
}
