//! What happens, blow by blow?

use serde::{Serialize, Serializer};

use super::run::Run;
use super::{Streamed, names, step_number};
use crate::control::Control;
use crate::diagnostic::Error;
use crate::model::{Key, Scenario};
use crate::rules::{Event, Happening};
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

    /// The pulses in a full streak of regeneration, if the hero has streaks.
    pub(crate) fn streak_length(&self) -> Option<u64> {
        self.run.scenario.hero().count(Key::RegenStreak)
    }

    /// The pulses in a row after `event`, if the hero has streaks. A streak that it has just completed counts as full.
    pub(crate) fn streak_after(&self, event: &Event) -> Option<u64> {
        let full = self.streak_length()?;
        match event.what {
            Happening::Pulse { completes_streak: true, .. } => Some(full),
            _ => Some(event.after.clock.pulses()),
        }
    }

    fn event_json(&self, event: &Event) -> EventJson {
        let scenario = &self.run.scenario;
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
            Happening::Revival => ("revive", 0),
            Happening::Summons => ("summon", 0),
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
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let events = self.run.result.trace.iter().map(|event| self.event_json(event));
        TraceJson {
            run: &self.run,
            traced_run: self.sampled_run.as_ref().map(|traced| traced.number + 1),
            trace: Streamed(events),
        }
        .serialize(serializer)
    }
}
