//! What happens, blow by blow?

use serde::{Serialize, Serializer};

use super::names::Cast;
use super::run::Run;
use super::{Streamed, names, step_number};
use crate::control::Control;
use crate::diagnostic::Error;
use crate::model::{Key, Scenario};
use crate::rules::{Event, Happening, Involved, Participant};
use crate::solve::trace::{TracedRun, Wanted, trace};

impl Scenario {
    /// [`run`](Self::run), with every move, blow, pulse and potion listed. With chance, those are of the first
    /// sampled run.
    ///
    /// # Errors
    ///
    /// As for [`run_with`](Self::run_with); with chance, if `control` asks for an [exact](Control::exact) answer; and
    /// past 1e6 events.
    pub fn trace(&self, control: &Control) -> Result<Trace, Error> {
        self.trace_of(Wanted::First, control)
    }

    /// [`trace`](Self::trace), with chance of the first sampled run that dies. It has no events if none does.
    ///
    /// # Errors
    ///
    /// As for `trace`.
    pub fn trace_death(&self, control: &Control) -> Result<Trace, Error> {
        self.trace_of(Wanted::FirstDeath, control)
    }

    fn trace_of(&self, wanted: Wanted, control: &Control) -> Result<Trace, Error> {
        self.check_listed_order()?;
        let (result, sampled_run) = trace(self, wanted, control)?;
        Ok(Trace { run: Run::of(self, result), sampled_run })
    }
}

/// A run, and everything that happens in it. It serializes as the run does, with `trace`.
#[derive(Clone, Debug)]
pub struct Trace {
    pub(crate) run: Run,
    pub(crate) sampled_run: Option<TracedRun>,
}

impl Trace {
    /// The run that was traced, or with chance the sample from which it comes.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The pulses in a full streak of regeneration, if there is one hero, who has streaks.
    pub(crate) fn streak_length(&self) -> Option<u64> {
        let scenario = &self.run.scenario;
        scenario.hero().count(Key::RegenStreak).filter(|_| !scenario.is_party())
    }

    /// The pulses in a row after `event`, if the hero has streaks. A streak that it has just completed counts as full.
    pub(crate) fn streak_after(&self, event: &Event) -> Option<u64> {
        let full = self.streak_length()?;
        match event.what {
            Happening::Pulse { completes_streak: true, .. } => Some(full),
            _ => Some(event.after.clock.pulses()),
        }
    }

    fn event_json(&self, event: &Event, cast: &Cast) -> EventJson {
        let scenario = &self.run.scenario;
        let hp_after = event.involved.as_ref().and_then(|involved| involved.on.as_ref()).map_or(0, |on| on.hp);
        let (kind, amount) = match event.what {
            Happening::Blow { damage } => ("blow", damage),
            Happening::Strike { damage, .. } => ("hero_blow", damage),
            Happening::Pulse { amount, .. } => ("pulse", amount),
            Happening::Potion { amount } => ("potion", amount),
            Happening::Heal { amount } => ("heal", amount),
            Happening::Shield { amount } => ("shield", amount),
            Happening::Loss { amount } => ("loss", amount),
            Happening::MonsterHp { change, .. } => ("monster_hp", change),
            Happening::Move { .. } => ("move", 0),
            Happening::Counter { value, .. } => ("counter", value),
            Happening::Fall => ("fall", 0),
            Happening::Revival => ("revive", hp_after),
            Happening::Summons => ("summon", hp_after),
            Happening::End => ("end", 0),
        };
        let monster = event.monster.map(|owner| names::fighter(scenario, owner));
        let (owner, name) = match event.what {
            Happening::Move { owner, index } => {
                (Some(names::fighter(scenario, owner)), Some(names::of_move(scenario, owner, index)))
            }
            Happening::Counter { ref name, .. } => (monster, Some(name.to_string())),
            _ => (monster, None),
        };
        EventJson {
            time: event.time,
            step: step_number(event.step),
            event: kind,
            owner,
            name,
            amount,
            change: event.change,
            hp: event.after.hp.max(0),
            shield: event.after.shield,
            potions: event.after.potions,
            streak: self.streak_after(event),
            involved: event.involved.as_ref().map(|involved| InvolvedJson::of(involved, cast)),
        }
    }
}

#[derive(Serialize)]
struct TraceJson<'a, Events> {
    #[serde(flatten)]
    run: &'a Run,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    traced_run: Option<u64>,
    trace: Events,
}

#[derive(Serialize)]
struct EventJson {
    time: f64,
    step: usize,
    event: &'static str,
    /// Who takes a move; or in a pack, the monster that strikes, is struck or is changed.
    owner: Option<String>,
    /// Of a move or a counter.
    name: Option<String>,
    amount: i64,
    change: i64,
    hp: i64,
    shield: i64,
    potions: u64,
    streak: Option<u64>,
    #[serde(flatten)]
    involved: Option<InvolvedJson>,
}

#[derive(Serialize)]
struct InvolvedJson {
    by: Option<FighterJson>,
    on: Option<FighterJson>,
    absorbed: i64,
}

#[derive(Serialize)]
struct FighterJson {
    name: String,
    side: &'static str,
    place: usize,
    hp: i64,
    shield: i64,
}

impl InvolvedJson {
    fn of(involved: &Involved, cast: &Cast) -> Self {
        let fighter = |fighter: &Participant| FighterJson {
            name: cast.name(fighter, str::to_owned),
            side: fighter.side.name(),
            place: fighter.place,
            hp: fighter.hp.max(0),
            shield: fighter.shield,
        };
        Self {
            by: involved.by.as_ref().map(fighter),
            on: involved.on.as_ref().map(fighter),
            absorbed: involved.absorbed,
        }
    }
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cast = &Cast::of(&self.run.scenario, &self.run.result.trace);
        let events = self.run.result.trace.iter().map(|event| self.event_json(event, cast));
        TraceJson {
            run: &self.run,
            traced_run: self.sampled_run.as_ref().map(|traced| traced.number + 1),
            trace: Streamed(events),
        }
        .serialize(serializer)
    }
}
