//! Which keys of which heroes a report varies.

use crate::model::{Key, Name, Owner, Property, Scenario, Side, Stat, Who};
use crate::solve::result::RunResult;

/// The entries of a party that get curves, and their curves in all. More would leave each too little time.
const MAX_ENTRIES: usize = 4;
const MAX_CURVES: usize = 8;

/// Each with the entry of its hero: max HP (the HP at the start, if that is unlimited), attack and defense.
/// A party gets as many of those as there is room for, of the heroes who fall most often in the `listed` run.
pub(super) fn chosen(scenario: &Scenario, listed: &RunResult) -> Vec<(usize, Key)> {
    let heroes = scenario.heroes();
    let keys_of = |entry: usize| {
        let health = if heroes[entry].is_unlimited() { Key::StartHp } else { Key::MaxHp };
        [health, Key::Attack, Key::Defense].map(|key| (entry, key))
    };
    if !scenario.is_party() {
        return keys_of(0).into();
    }
    let entries = most_endangered(scenario, listed);
    let room = MAX_CURVES / entries.len().max(1);
    let is_used = |&(entry, key): &(usize, Key)| heroes[entry].has(key) && is_read(scenario, entry, key);
    entries.into_iter().flat_map(|entry| keys_of(entry).into_iter().filter(is_used).take(room)).collect()
}

/// The entries with the most falls among their heroes, as listed.
fn most_endangered(scenario: &Scenario, listed: &RunResult) -> Vec<usize> {
    let heroes = scenario.heroes();
    let mut falls = vec![0.0; heroes.len()];
    for (entry, hero) in heroes.entries_by_place().zip(listed.party_or_lone_hero().heroes) {
        falls[entry] += hero.falls;
    }
    let mut entries: Vec<_> = (0..heroes.len()).filter(|&entry| heroes.copies(entry) > 0).collect();
    entries.sort_by(|&one, &other| f64::total_cmp(&falls[other], &falls[one]));
    entries.truncate(MAX_ENTRIES);
    entries.sort_unstable();
    entries
}

/// For a party there is time to search only for HP, and a search knows a hero by its name.
pub(super) fn is_worth_a_search(scenario: &Scenario, entry: usize, key: Key) -> bool {
    !scenario.is_party() || (matches!(key, Key::MaxHp | Key::StartHp) && scenario.heroes().name(entry).is_some())
}

/// A hero's attack is read only against a monster's HP, and defense only against an attack or by a chance; and
/// either by its name. A hero who fights by moves alone has no attack to vary.
pub(super) fn is_read(scenario: &Scenario, entry: usize, key: Key) -> bool {
    let foes = || Owner::all_in_steps(scenario.steps()).map(|(_, foe)| foe).chain(scenario.summoned());
    let is_named = |property: Property| {
        let may_be_a_heros = |name: &Name| {
            name.as_state().is_some_and(|state| state.property == property && state.who != Who::Side(Side::Monster))
        };
        scenario.sections().read_any(may_be_a_heros)
    };
    match key {
        Key::Attack => {
            is_named(Property::Attack) || (foes().any(|foe| foe.has(Key::Hp)) && scenario.heroes()[entry].has(key))
        }
        Key::Defense => {
            is_named(Property::Defense)
                || foes().any(|foe| foe.has(Key::Attack))
                || foes().any(|foe| foe.amounts().any(|(_, amount)| amount.reads(&Name::Stat(Stat::Def))))
        }
        _ => true,
    }
}
