//! The passing of time: whole seconds, pulses of regeneration, and all that runs out.

use super::act::Running;
use super::fighter::{Id, Side};
use super::rules::Rules;
use super::state::{Fates, State};
use super::view::Scope;
use crate::sheet::SECOND;

impl Rules<'_> {
    pub fn restart_regeneration(&self, state: &mut State, hero: Id) {
        let table = self.table(state, hero);
        let ticks = |key, default| self.view(state, Scope::of(hero)).ticks(table.get_or(key, default));
        state[hero].pulse = table.get("regen.amount").map(|_| ticks("regen.delay", "0") + ticks("regen.every", "1"));
        state[hero].streak = 0;
    }

    /// Counts whole seconds from now, at the start of a fight, a wait or a timeline.
    pub fn start_seconds(&self, state: &mut State) {
        state.second = self.counts_seconds.then_some(SECOND);
    }

    /// Runs the trigger of each hero and then of each monster that is there now.
    pub fn trigger_all(&self, state: State, key: &str) -> Fates {
        let everyone = state.everyone();
        Fates::from(state).for_each(everyone, |state, id| self.trigger(state, id, key))
    }

    /// Runs the scripts of a whole second, if this instant is one.
    pub fn strike_second(&self, state: State) -> Fates {
        if state.second != Some(0) {
            return state.into();
        }
        self.trigger_all(State { second: Some(SECOND), ..state }, "on_second").unless_halted(|state| {
            match self.common.script("on_round").filter(|_| state.in_fight() && !state.is_won()) {
                Some(script) => self.run(state, script, Running::new(Scope::default(), "on_round"), |_| {}),
                None => state.into(),
            }
        })
    }

    /// What follows the steps of an instant outside a fight.
    pub fn close_instant(&self, state: State) -> Fates {
        self.strike_second(state).with(|state| self.regenerate(state))
    }

    /// Gives each hero who stands the pulse that is due.
    pub fn regenerate(&self, state: &mut State) {
        for hero in state.side(Side::Heroes) {
            if state[hero].pulse != Some(0) || !state[hero].stands() {
                continue;
            }
            let (table, view) = (self.table(state, hero), self.view(state, Scope::of(hero)));
            let whole = |key, default| view.whole(table.get_or(key, default));
            let streak = (state[hero].streak + 1) % whole("regen.streak", "1");
            let heal = whole("regen.amount", "0") + if streak == 0 { whole("regen.bonus", "0") } else { 0 };
            state[hero].pulse = Some(view.ticks(table.get_or("regen.every", "1")));
            state[hero].streak = streak;
            state[hero].heal(heal);
        }
    }
}

/// Moves on to the next pulse or whole second, but by `most` ticks at most. Returns the ticks that passed.
pub fn advance(state: &mut State, most: i64) -> i64 {
    let pulses = state.standing(Side::Heroes).filter_map(|hero| state[hero].pulse);
    let ticks = pulses.chain(state.second).fold(most, i64::min);
    state.second = state.second.map(|left| left - ticks);
    state.everyone().for_each(|id| state[id].pass(ticks));
    if state.in_fight() {
        state.fight_time = state.fight_time.map(|time| time + ticks);
    }
    state.cooldowns.pass(ticks);
    state.reductions.iter_mut().for_each(|(left, _)| *left -= ticks);
    state.reductions.retain(|&(left, _)| left > 0);
    ticks
}
