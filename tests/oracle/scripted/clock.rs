//! The passing of time: whole seconds, pulses of regeneration, and reductions that run out.

use super::act::Running;
use super::rules::Rules;
use super::state::{Fates, State};
use crate::sheet::SECOND;

impl Rules<'_> {
    pub fn restart_regeneration(&self, state: &mut State) {
        let ticks = |key, default| self.view(state, None).ticks(self.hero.get_or(key, default));
        state.pulse = self.hero.get("regen.amount").map(|_| ticks("regen.delay", "0") + ticks("regen.every", "1"));
        state.streak = 0;
    }

    /// Counts whole seconds from now, at the start of a fight, a wait or a timeline.
    pub fn start_seconds(&self, state: &mut State) {
        let is_awaited = state.actors().into_iter().any(|actor| self.table(state, actor).script("on_second").is_some());
        state.second = is_awaited.then_some(SECOND);
    }

    /// Runs the hero's trigger and then each monster's, as long as the fight is not decided.
    pub fn trigger_all(&self, state: State, key: &str) -> Fates {
        state.actors().into_iter().fold(state.into(), |fates, actor| {
            fates.then(|state| match state.is_decided() {
                true => state.into(),
                false => self.trigger(state, key, Running::by(actor), None),
            })
        })
    }

    /// What follows the turns or steps of an instant, if it is due: `on_second`, and then the pulse.
    pub fn close_instant(&self, state: State) -> Fates {
        let fates = match state.second {
            Some(0) => self.trigger_all(State { second: Some(SECOND), ..state }, "on_second"),
            _ => state.into(),
        };
        fates.with(|state| self.pulse_if_due(state))
    }

    fn pulse_if_due(&self, state: &mut State) {
        if state.pulse != Some(0) || !state.hero.stands() {
            return;
        }
        let view = self.view(state, None);
        let whole = |key, default| view.whole(self.hero.get_or(key, default));
        let streak = (state.streak + 1) % whole("regen.streak", "1");
        let heal = whole("regen.amount", "0") + if streak == 0 { whole("regen.bonus", "0") } else { 0 };
        state.pulse = Some(view.ticks(self.hero.get_or("regen.every", "1")));
        state.streak = streak;
        state.hero.heal(heal);
    }
}

/// Moves on to the next pulse or whole second, but by `most` ticks at most. Returns the ticks that passed.
pub fn advance(state: &mut State, most: i64) -> i64 {
    let ticks = state.pulse.into_iter().chain(state.second).fold(most, i64::min);
    for left in state.pulse.iter_mut().chain(&mut state.second) {
        *left -= ticks;
    }
    for fighter in state.monsters.iter_mut().chain([&mut state.hero]) {
        fighter.next = (fighter.next - ticks).max(0);
    }
    if state.in_fight() {
        state.fight_time = state.fight_time.map(|time| time + ticks);
    }
    state.reductions.iter_mut().for_each(|(left, _)| *left -= ticks);
    state.reductions.retain(|&(left, _)| left > 0);
    ticks
}
