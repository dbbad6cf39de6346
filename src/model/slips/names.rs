//! Names that miss their mark: an item that is none, or a counter that nothing reads.

use std::collections::BTreeSet;

use super::{MAX_REMARKS, SlipFinder};
use crate::diagnostic::Error;
use crate::model::amount::{Property, Side, StateName};
use crate::model::counters::{CounterSet, Counters};
use crate::model::key::Key;
use crate::spelling::is_slip_for;
use crate::text::quoted;

/// So many unread counters are compared with so many others at most, since that takes quadratic time.
const MAX_COMPARED: usize = 300;

pub fn slips(scenario: &SlipFinder) -> Vec<Error> {
    let slips = [misread_names(scenario), counts_in_names(scenario)].concat();
    if slips.is_empty()
        && !(scenario.steps.are_plain && scenario.sections().without_steps().all().all(|(_, fields)| fields.is_plain()))
    {
        return unread_counters(scenario);
    }
    slips
}

pub fn misread_names(scenario: &SlipFinder) -> Vec<Error> {
    let mut slips = Vec::new();
    for (owner, fields) in scenario.owners() {
        for key in [Key::Counters, Key::Takes, Key::Gives] {
            let found = fields.items(key).iter().filter_map(|item| slip_in_name(&item.name));
            slips.extend(found.take(MAX_REMARKS - slips.len()).map(|slip| slip.at(owner.place(key))));
        }
    }
    slips
}

fn slip_in_name(name: &str) -> Option<Error> {
    if name.contains(['=', '{', '}', '：']) || name.starts_with(|first: char| first.is_ascii_digit()) {
        return Some(name_without_a_count(name));
    }
    if name.len() > 1 && name.starts_with('"') && name.ends_with('"') {
        return Some(
            Error::invalid(format!("the quotes are read as a part of the name {name}")).with_help("leave them out"),
        );
    }
    let instead = match Property::built_in(&name.to_ascii_lowercase())? {
        Property::Hp => "write `heal` or `damage`",
        Property::Shield => "write `gain_shield`",
        Property::Potions => "write `gain_potions`",
        Property::MaxHp => "write `gain_max_hp`",
        Property::Attack => "write `gain_attack`",
        Property::Defense => "write `gain_defense`",
        _ => "let its key read a counter",
    };
    let error =
        Error::invalid(format!("`{name}` is built in, and an item or a counter of that name would not change it"));
    Some(error.with_help(format!("to change it {instead}; or choose another name, such as `my_{name}`")))
}

fn name_without_a_count(name: &str) -> Error {
    Error::invalid(format!("{} is read as the name of one item, with no count", quoted(name)))
        .with_help("a name comes first, and its count after a colon: \"flasks: 3, yellow key\"")
}

/// `gold 5` may well be a name, as `Key 2` is. It is taken for a count unless just that is both given and taken, if
/// `gold` is known: as an item or a counter of its own, or with another number on the other side of a trade.
fn counts_in_names(scenario: &SlipFinder) -> Vec<Error> {
    let items = |keys: &'static [Key]| {
        let keyed =
            scenario.owners().flat_map(move |(owner, fields)| keys.iter().map(move |&key| (owner, fields, key)));
        keyed.flat_map(|(owner, fields, key)| fields.items(key).iter().map(move |item| (&*item.name, owner, key)))
    };
    if !items(&[Key::Counters, Key::Gives, Key::Takes]).any(|(name, ..)| without_a_number(name).is_some()) {
        return Vec::new();
    }
    let sides: [&'static [Key]; 2] = [&[Key::Counters, Key::Gives], &[Key::Takes]];
    let [given, taken] = sides.map(|keys| items(keys).map(|(name, ..)| name).collect::<BTreeSet<_>>());
    let counters = scenario.counters();
    let read: BTreeSet<&str> = counters.read.keys().map(|name| name.property.name()).collect();

    let mut slips = Vec::new();
    for (keys, own, other) in [(sides[0], &given, &taken), (sides[1], &taken, &given)] {
        let unmatched: BTreeSet<&str> = other.difference(own).filter_map(|name| without_a_number(name)).collect();
        let is_known = |stem: &str| [own, other, &read, &unmatched].iter().any(|names| names.contains(stem));
        let found =
            items(keys).filter(|(name, ..)| !other.contains(name) && without_a_number(name).is_some_and(is_known));
        slips.extend(found.take(MAX_REMARKS).map(|(name, owner, key)| name_without_a_count(name).at(owner.place(key))));
    }
    slips
}

/// The `gold` of `gold 5` or `gold x5`.
fn without_a_number(name: &str) -> Option<&str> {
    let (stem, last_word) = name.rsplit_once([' ', '×', '*'])?;
    let is_number = last_word.trim_start_matches(['x', 'X', '+']).parse::<u64>().is_ok();
    is_number.then(|| stem.trim_end_matches(" x").trim_end())
}

fn unread_counters(scenario: &SlipFinder) -> Vec<Error> {
    let counters = scenario.counters();
    let used: BTreeSet<&StateName> = counters.read.keys().chain(&counters.otherwise_used).collect();
    // What only a spare monster sets takes no part in a run.
    let in_a_run = Counters::of(scenario.sections(), &Default::default());
    let may_be_used = CounterSet::of(used.iter().copied());

    let mut slips = Vec::new();
    for (name, spot) in in_a_run.set.iter().filter(|(name, _)| !may_be_used.may_have(name)).take(MAX_COMPARED) {
        let fix = match likely_meant(name, &used) {
            Some(meant) => format!("did you mean `{meant}`? If not, give it a name that is less like that"),
            None if name.counter() == Some(Key::Initiative.name()) && name.who.side().is_none() => {
                "to order the turns by it, write `initiative = 0` under [rules]".to_owned()
            }
            None if name.who.side() == Some(Side::Monster) => {
                "let an amount or a script read it, or remove it".to_owned()
            }
            // The hero's outlast the fights, and so may well be kept to be measured.
            None => continue,
        };
        slips.push(spot.blame(Error::invalid(format!("the counter `{name}` is set but never read")).with_help(fix)));
    }
    slips
}

/// What `unread` is most likely a slip for.
fn likely_meant(unread: &StateName, used: &BTreeSet<&StateName>) -> Option<StateName> {
    /// Each is one letter from a built-in name, and a good name for what is kept to be measured.
    const TALLIES: [&str; 2] = ["attacks", "potion"];
    let word = unread.property.name();
    let is_alike = |property: &Property| is_slip_for(word, property.name());
    let is_meant = |other: &StateName| {
        let may_share_a_side = unread.who.side().is_none_or(|side| other.who.may_be_on(side));
        if may_share_a_side { is_alike(&other.property) } else { other.property == unread.property }
    };
    if let Some(counter) = used.iter().take(MAX_COMPARED).copied().find(|other| is_meant(other)) {
        return Some(counter.clone());
    }
    let misspelt = || Property::BUILT_IN.iter().find(|other| is_alike(other) && !TALLIES.contains(&word)).cloned();
    let built_in = Property::by_synonym(word).or_else(misspelt).filter(|property| property.belongs_to(&unread.who))?;
    Some(StateName::new(unread.who.clone(), built_in))
}
