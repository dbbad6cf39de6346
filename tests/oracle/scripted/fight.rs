//! The course of a fight: its start, the order of its turns, and its end.

use std::cmp::Reverse;

use dashu_ratio::RBig;

use super::cast::Table;
use super::clock::advance;
use super::fighter::{Fighter, Id, Kind, Side};
use super::rules::Rules;
use super::state::{Fates, Phase, State};
use super::view::{Scope, weighed};
use crate::amount::gather;

impl Rules<'_> {
    pub fn start_fight(&self, outside: State) -> Fates {
        let (step, view) = (self.agenda[outside.stop].step, self.view(&outside, Scope::default()));
        let entries = self.steps[step].pack.iter().enumerate();
        let gathered = Fates::from(outside.clone()).for_each(entries, |before, (entry, table)| {
            let arrivals = self.arrivals(&outside, Kind::Packed { step, entry }, table);
            let add_one = |before: State, _| {
                Fates::over(arrivals.clone(), |monster| {
                    before.clone().with(|state| state.monsters.push(monster)).into()
                })
            };
            let counts = weighed(view.roll(table.get_or("count", "1")));
            Fates::over(counts, |count| Fates::from(before.clone()).for_each(0..count, add_one))
        });
        let first = view.exact(self.steps[step].get_or("first", "0"));
        let openings = weighed(gather([(false, RBig::ONE - &first), (true, first)]));
        gathered.then(|state| Fates::over(openings.clone(), |first| self.open_fight(state.clone(), first)))
    }

    /// How a monster of that kind may arrive.
    pub fn arrivals(&self, state: &State, kind: Kind, table: &Table) -> Vec<(Fighter, f64)> {
        let view = self.view(state, Scope::default());
        let arrival = |(hp, chance)| {
            let mut monster = Fighter::new(kind, hp);
            monster.add("shield", view.whole(table.get_or("shield", "0")));
            table.counters.iter().for_each(|(name, amount)| monster.add(name, view.whole(amount)));
            (monster, chance)
        };
        weighed(view.at_least_one(table.get_or("hp", "1"))).into_iter().map(arrival).collect()
    }

    /// Sets the first turns of a fight whose monsters are there, and runs `on_start`.
    fn open_fight(&self, mut state: State, monsters_first: bool) -> Fates {
        state.fight_time = state.fight_time.map(|_| 0);
        state.last_fight = state.last_fight.map(|_| Vec::new());
        if state.monsters.is_empty() {
            return state.at(Phase::Rewards).into();
        }
        self.start_seconds(&mut state);
        let fighters: Vec<_> = self.taking_turns(&state).collect();
        Fates::from(state.at(Phase::Fight))
            .for_each(fighters, |state, id| self.get_ready(state, id, monsters_first && id.side == Side::Monsters))
            .then(|state| self.trigger_all(state, "on_start"))
    }

    /// Sets a fighter's first turn, and rolls its initiative.
    pub fn get_ready(&self, mut state: State, id: Id, goes_first: bool) -> Fates {
        if !goes_first {
            state[id].next = self.time(&state, id, None);
        }
        let rolls = self.view(&state, Scope::of(id)).odds(self.key_or(self.table(&state, id), "initiative", "0"));
        Fates::over(weighed(rolls), |roll| state.clone().with(|state| state[id].initiative = roll).into())
    }

    fn taking_turns(&self, state: &State) -> impl Iterator<Item = Id> {
        state.everyone().filter(|&id| state[id].stands() || self.turns_of_the_fallen_pass)
    }

    /// Starts the next turn. With none left, it runs the scripts of this second, or else moves on in time.
    pub fn go_on_fighting(&self, mut state: State) -> Fates {
        if state.is_decided() {
            self.regenerate(&mut state);
            return self.leave_fight(state).into();
        }
        let rank = |&id: &Id| (state[id].next, Reverse(&state[id].initiative));
        let soonest = self.taking_turns(&state).min_by_key(rank).expect("somebody stands");
        let ticks = state[soonest].next;
        if ticks == 0 {
            return self.start_turn(state, soonest);
        }
        if state.second == Some(0) {
            return self.strike_second(state);
        }
        self.regenerate(&mut state);
        advance(&mut state, ticks);
        state.into()
    }

    fn leave_fight(&self, mut state: State) -> State {
        state.phase = if state.is_won() { Phase::Rewards } else { Phase::Before };
        let monsters = std::mem::take(&mut state.monsters);
        state.last_fight = state.last_fight.map(|_| monsters);
        state.heroes.truncate(self.heroes.len());
        for hero in &mut state.heroes {
            (hero.next, hero.initiative) = (0, RBig::ZERO);
        }
        State { broken_off: false, second: None, ..state }
    }
}
