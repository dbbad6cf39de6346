//! The events of a trace as sentences, for a scenario in which they can happen between any two fighters.

use rustc_hash::FxHashSet;

use super::words;
use crate::answer::names::{self, Cast};
use crate::model::Scenario;
use crate::rules::{Event, Happening, Involved, Participant};
use crate::solve::result::RunResult;

pub struct CombatLog<'a> {
    scenario: &'a Scenario,
    run: &'a RunResult,
    cast: Cast<'a>,
    party_counters: FxHashSet<String>,
}

impl<'a> CombatLog<'a> {
    /// `None` for the trace of one hero against a pack.
    pub fn of(scenario: &'a Scenario, run: &'a RunResult) -> Option<Self> {
        let names_fighters = run.trace.iter().any(|event| event.involved.is_some());
        names_fighters.then(|| Self {
            scenario,
            run,
            cast: Cast::of(scenario, &run.trace),
            party_counters: names::party_counters(scenario),
        })
    }

    /// The events that are worth a line, each with its sentence.
    pub fn lines(&self) -> impl Iterator<Item = (&'a Event, String)> {
        let events = &self.run.trace;
        let is_undone = |index: usize| events.get(index + 1).is_some_and(|next| is_set_again(&events[index], next));
        let lasting = events.iter().enumerate().filter(move |&(index, _)| !is_undone(index));
        lasting.filter_map(|(_, event)| Some((event, self.sentence(event, event.involved.as_ref()?)?)))
    }

    fn name(&self, fighter: &Participant) -> String {
        self.cast.name(fighter, words::label)
    }

    /// `None` for what goes without saying.
    fn sentence(&self, event: &Event, involved: &Involved) -> Option<String> {
        let Some(fighter) = &involved.on else { return self.deed(&event.what, involved.by.as_ref()) };
        let (on, hp) = (self.name(fighter), fighter.hp);
        let other = involved.by.as_ref().filter(|by| !by.is(fighter)).map(|by| self.name(by));
        Some(match (&event.what, other) {
            (&(Happening::Blow { damage } | Happening::Strike { damage, .. }), by) => {
                self.blow(by, fighter, damage, involved.absorbed)
            }
            (&(Happening::Heal { amount } | Happening::MonsterHp { change: amount @ 1.., .. }), by) => match by {
                Some(by) => format!("{by} heals {on} for {amount}, now {hp}"),
                None => format!("{on} heals {amount}, now {hp}"),
            },
            (&(Happening::Loss { amount } | Happening::MonsterHp { change: amount, .. }), by) => {
                let to_whom = by.map(|by| format!(" to {by}")).unwrap_or_default();
                format!("{on} loses {} HP{to_whom}{}", amount.abs(), hp_left(fighter))
            }
            (Happening::Pulse { .. }, _) if event.change == 0 => return None,
            (Happening::Pulse { .. }, _) => format!("{on} regenerates {}, now {hp}", event.change),
            (Happening::Potion { amount }, _) => format!("{on} drinks a potion of {amount}, now {hp}"),
            (Happening::Shield { .. }, _) if fighter.shield == 0 => format!("{on}'s shield is gone"),
            (Happening::Shield { .. }, _) => format!("{on} has a shield of {}", fighter.shield),
            (Happening::Counter { name, value }, _) => {
                let is_for_all = fighter.is_first_hero() && self.party_counters.contains(&**name);
                format!("{}: {} = {value}", if is_for_all { "Party" } else { &on }, words::label(name))
            }
            (Happening::Fall, _) => format!("{on} falls"),
            (Happening::Revival, Some(by)) => format!("{by} revives {on} with {hp} HP"),
            (Happening::Revival, None) => format!("{on} stands again with {hp} HP"),
            (Happening::Summons, Some(by)) => format!("{by} summons {on} with {hp} HP"),
            (Happening::Summons, None) => format!("{on} joins the fight with {hp} HP"),
            (Happening::Move { .. } | Happening::End, _) => return self.deed(&event.what, involved.by.as_ref()),
        })
    }

    /// What is done to nobody. The usual attack needs no line beside its blows.
    fn deed(&self, what: &Happening, by: Option<&Participant>) -> Option<String> {
        match (what, by.map(|by| self.name(by))) {
            (&Happening::Move { owner, index: index @ Some(_) }, Some(by)) => {
                Some(format!("{by} uses {}", words::move_name(self.scenario, owner, index)))
            }
            (Happening::End, Some(by)) => Some(format!("{by} breaks the fight off")),
            (Happening::End, None) => Some("The fight is broken off".to_owned()),
            _ => None,
        }
    }

    /// `by` is `None` for a step or a rule. A formula may give 0 for a miss, so with chance every such blow is one.
    fn blow(&self, by: Option<String>, victim: &Participant, damage: i64, absorbed: i64) -> String {
        let on = self.name(victim);
        let blow = match (by, damage) {
            (Some(by), 0) if self.run.rolled => return format!("{by} misses {on}"),
            (Some(by), 0) => return format!("{by} does no damage to {on}"),
            (None, 0) => return format!("{on} takes no damage"),
            (Some(by), _) => format!("{by} hits {on} for {damage}"),
            (None, _) => format!("{on} is hit for {damage}"),
        };
        match (absorbed, victim.shield) {
            (0, _) => blow + &hp_left(victim),
            (_, 0) => format!("{blow} ({absorbed} breaks the shield){}", hp_left(victim)),
            (_, shield) => format!("{blow}, all on the shield, now {shield}"),
        }
    }
}

/// Nothing at 0, where the next line tells what becomes of the fighter.
fn hp_left(fighter: &Participant) -> String {
    if fighter.hp > 0 { format!(", {} left", fighter.hp) } else { String::new() }
}

/// Whether `next` at once gives a new value to the same counter or shield, as a refresh does.
fn is_set_again(event: &Event, next: &Event) -> bool {
    let is_same_stock = match (&event.what, &next.what) {
        (Happening::Counter { name, .. }, Happening::Counter { name: other, .. }) => name == other,
        (Happening::Shield { .. }, Happening::Shield { .. }) => true,
        _ => false,
    };
    let [one, other] = [event, next].map(|event| event.involved.as_ref().and_then(|involved| involved.on.as_ref()));
    is_same_stock && (event.time, event.step) == (next.time, next.step) && one.zip(other).is_some_and(|(a, b)| a.is(b))
}
