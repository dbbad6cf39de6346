//! The record of everything that happens in one run.

use super::regen::{MILLIS_PER_SECOND, RegenClock};
use super::vitals::Vitals;
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::limits;
use crate::math::Rational;
use crate::model::{Owner, Side};

/// One line of a trace.
#[derive(Clone, Debug)]
pub struct Event {
    /// Seconds from the start.
    pub time: f64,
    /// The step that is under way, or that comes next.
    pub step: usize,
    pub what: Happening,
    /// In a pack: the monster that strikes, is struck or is changed.
    pub monster: Option<Owner>,
    /// How the HP of the heroes changed, and what they have in all.
    pub change: i64,
    pub after: Vitals,
    /// Present in a scenario that uses the rules of parties, where it can happen between any two.
    pub involved: Option<Box<Involved>>,
}

/// Who does it and to whom, each as they are after it. `by` is `None` for a step or a rule.
#[derive(Clone, Debug)]
pub struct Involved {
    pub by: Option<Participant>,
    pub on: Option<Participant>,
    /// What a shield takes of a blow.
    pub absorbed: i64,
}

#[derive(Clone, Debug)]
pub struct Participant {
    pub side: Side,
    pub owner: Owner,
    /// Its number on its side, and among those of its name there; from 1.
    pub place: usize,
    pub copy: usize,
    /// How many have its name there.
    pub copies: usize,
    pub hp: i64,
    pub shield: i64,
}

impl Participant {
    pub fn is(&self, other: &Self) -> bool {
        (self.side, self.place) == (other.side, other.place)
    }

    pub fn is_first_hero(&self) -> bool {
        (self.side, self.place) == (Side::Hero, 1)
    }
}

/// What an [`Event`] is. Its amounts are as dealt or given, before the shield and the cap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    /// A blow against the heroes' side.
    Blow { damage: i64 },
    /// A blow against a monster, and the HP that the monster has left.
    Strike { damage: i64, left: i64 },
    /// A pulse of regeneration, with its bonus if it completes a streak.
    Pulse { amount: i64, completes_streak: bool },
    /// The drinking of one potion.
    Potion { amount: i64 },
    /// A heal, or a gain of max HP.
    Heal { amount: i64 },
    /// A gain of shield, or a script's change of it.
    Shield { amount: i64 },
    /// A script has taken HP from the hero.
    Loss { amount: i64 },
    /// A script has changed a monster's HP.
    MonsterHp { change: i64, left: i64 },
    /// A fighter who has moves takes the one with this index, or falls back.
    Move { owner: Owner, index: Option<usize> },
    /// A counter, such as `hero.kills`, has a new value.
    Counter { name: Box<str>, value: i64 },
    /// A fighter has no HP when its `on_death` has ended.
    Fall,
    /// A fighter who had fallen stands again.
    Revival,
    /// A fighter joins the fight.
    Summons,
    /// A script breaks the fight off.
    End,
}

/// The events of a run so far.
#[derive(Clone, Debug)]
pub struct EventLog {
    pub events: Vec<Event>,
    /// The step to which new events belong. Whoever plays the steps keeps it up to date.
    pub step: usize,
    /// Seconds from the start, kept exact so that no error adds up.
    now: Rational,
    /// The hero's HP after the last event.
    last_hp: i64,
}

impl EventLog {
    pub fn new(start: &Vitals) -> Self {
        Self { events: Vec::new(), step: 0, now: Rational::ZERO, last_hp: start.hp }
    }

    /// Moves the time on by `ticks` of `clock`.
    pub fn advance(&mut self, ticks: i128, clock: &RegenClock) {
        let ticks_per_second = i128::from(MILLIS_PER_SECOND) * clock.ticks_per_milli();
        self.now = &self.now + &Rational::ratio(ticks, ticks_per_second);
    }

    pub fn advance_by(&mut self, seconds: &Rational) {
        self.now = &self.now + seconds;
    }

    pub fn record(&mut self, what: Happening, after: &Vitals) -> Result<()> {
        if self.events.len() == limits::TRACE_EVENTS {
            return Err(Error::limit("the trace is past the limit of 1e6 lines")
                .with_advice(Message::from("leave out ") + Setting::Trace + ", or shorten the scenario"));
        }
        let change = after.hp - self.last_hp;
        self.last_hp = after.hp;
        self.events.push(Event {
            time: self.now.to_f64(),
            step: self.step,
            what,
            monster: None,
            change,
            after: *after,
            involved: None,
        });
        Ok(())
    }
}
