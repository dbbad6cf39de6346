//! One fighter's turn, and its moves.

use dashu_ratio::RBig;

use super::act::Running;
use super::cast::Table;
use super::fighter::{Id, Kind};
use super::flow::Play;
use super::rules::Rules;
use super::script::Statement;
use super::state::{Fates, Phase, State};
use super::view::{Scope, exact_ticks, weighed};
use crate::amount::gather;

/// A move, with its place among those of its owner.
type Move<'t> = (usize, &'t Table);

impl Rules<'_> {
    /// The ticks that a move takes; without one, the fighter's `interval`.
    pub fn time(&self, state: &State, id: Id, taken: Option<&Table>) -> i64 {
        let interval = self.table(state, id).get_or("interval", "1");
        let seconds = taken.and_then(|taken| taken.get("time")).unwrap_or(interval);
        exact_ticks(self.view(state, Scope::of(id)).exact(seconds))
    }

    pub fn start_turn(&self, mut state: State, id: Id) -> Fates {
        if state[id].has_fallen() {
            state[id].next += self.time(&state, id, None);
            return self.react(state, Running::new(Scope::facing(Some(id), Some(id)), "on_fallen_turn"));
        }
        state[id].start_turn();
        self.trigger(state, id, "on_turn").then(|state| self.go_on(state, id))
    }

    /// Goes on in the fighter's turn, or ends it.
    fn go_on(&self, state: State, id: Id) -> Fates {
        if !state.is_decided() && state[id].stands() && state[id].next == 0 {
            return state.at(Phase::Move(id)).into();
        }
        self.trigger(state.at(Phase::Fight), id, "on_turn_end").with(|state| {
            if !state.is_lost() {
                state[id].end_turn();
            }
        })
    }

    /// What follows from each choice that a fighter has for a move. As written, it has one.
    pub fn moves(&self, state: &State, id: Id, play: Play) -> Vec<Fates> {
        let view = self.view(state, Scope::of(id));
        let take = |taken| self.take_move(state.clone(), id, taken).then(|state| self.go_on(state, id));
        let is_allowed = |&(index, it): &Move| {
            let has_a_member = |group| self.pick(state, id, Some(group))[0].0.is_some();
            state[id].cooldowns.is_open(index)
                && view.holds(it.get_or("needs", "1"))
                && it.get("target").is_none_or(has_a_member)
        };
        let allowed = self.table(state, id).moves.iter().enumerate().filter(is_allowed);
        if play == Play::Best && state[id].kind == Kind::Hero {
            let attacks_by_a_move = self.table(state, id).moves.iter().any(|it| it.get("name") == Some("attack"));
            let is_always_wanted = |(_, it): Move| it.get("when").is_none() && it.get("weight").is_none();
            let may_fall_back = !attacks_by_a_move || !allowed.clone().any(is_always_wanted);
            return allowed.map(Some).chain(may_fall_back.then_some(None)).map(take).collect();
        }
        let weight = |(_, it): &Move| it.get("weight").map(|weight| view.exact(weight));
        let open: Vec<_> =
            allowed.filter(|it| view.holds(it.1.get_or("when", "1")) && weight(it) != Some(RBig::ZERO)).collect();
        if open.first().is_none_or(|first| weight(first).is_none()) {
            return vec![take(open.first().copied())];
        }
        let total = open.iter().filter_map(weight).fold(RBig::ZERO, |total, weight| total + weight);
        let shares = gather(open.iter().enumerate().filter_map(|(index, it)| Some((index, weight(it)? / &total))));
        vec![Fates::over(weighed(shares), |index| take(Some(open[index])))]
    }

    /// Takes a move, or with `None` what the fighter falls back on.
    fn take_move(&self, state: State, id: Id, taken: Option<Move>) -> Fates {
        let running = Running::new(Scope::of(id), "do");
        let time = self.time(&state, id, taken.map(|(_, it)| it));
        let Some((index, taken)) = taken else {
            let is_replaced = self.table(&state, id).moves.iter().any(|it| it.get("name") == Some("attack"));
            let script: &[_] = if is_replaced { &[] } else { &[Statement::Attack] };
            return self.run(state, script, running, |state| state[id].next += time);
        };
        let cooldown = exact_ticks(self.view(&state, running.scope).exact(taken.get_or("cooldown", "0")));
        let script = taken.script("do").map_or(&[][..], Vec::as_slice);
        self.run(state, script, Running { group: taken.get("target"), ..running }, |state| {
            state[id].next += time;
            state[id].cooldowns.start(index, cooldown);
        })
    }
}
