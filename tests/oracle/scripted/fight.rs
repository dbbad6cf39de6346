//! The course of a fight: its start, turns, moves and end.

use dashu_ratio::RBig;

use super::act::Running;
use super::cast::Table;
use super::clock::advance;
use super::flow::Play;
use super::rules::{Rules, exact_ticks, weighed};
use super::state::{Actor, Fates, Fighter, Phase, State};
use crate::amount::gather;

impl Rules<'_> {
    pub fn start_fight(&self, state: State) -> Fates {
        let step = self.step(&state);
        let outside = self.view(&state, None);
        let mut fates = Fates::from(state.clone());
        for (entry, kind) in step.pack.iter().enumerate() {
            let add_one = |before: State| {
                Fates::over(weighed(outside.at_least_one(kind.get_or("hp", "1"))), |hp| {
                    let mut monster = Fighter::new(entry, hp);
                    kind.counters.iter().for_each(|(name, amount)| monster.set_counter(name, outside.whole(amount)));
                    before.clone().with(|state| state.monsters.push(monster)).into()
                })
            };
            fates = fates.then(|before| {
                let counts = weighed(outside.roll(kind.get_or("count", "1")));
                Fates::over(counts, |count| (0..count).fold(before.clone().into(), |fates, _| fates.then(add_one)))
            });
        }
        let first = outside.exact(step.get_or("first", "0"));
        let openings = weighed(gather([(false, RBig::ONE - &first), (true, first)]));
        fates.then(|state| Fates::over(openings.clone(), |first| self.open_fight(state.clone(), first)))
    }

    /// Sets the first turns of a fight whose monsters are there, and runs `on_start`.
    fn open_fight(&self, mut state: State, monsters_first: bool) -> Fates {
        state.fight_time = state.fight_time.map(|_| 0);
        state.last_fight = state.last_fight.map(|_| (state.stop, Vec::new()));
        if state.monsters.is_empty() {
            return state.at(Phase::Rewards).into();
        }
        for actor in state.actors() {
            if actor == Actor::Hero || !monsters_first {
                state.fighter_mut(actor).next = self.time(&state, actor, None);
            }
        }
        self.start_seconds(&mut state);
        self.trigger_all(state.at(Phase::Turn(Actor::Hero)), "on_start")
    }

    /// The ticks that a move takes; without one, the actor's `interval`.
    fn time(&self, state: &State, actor: Actor, taken: Option<&Table>) -> i64 {
        let interval = self.table(state, actor).get_or("interval", "1");
        let seconds = taken.and_then(|taken| taken.get("time")).unwrap_or(interval);
        exact_ticks(self.view(state, None).of(actor).exact(seconds))
    }

    /// Starts the turn of `from` or of the first after it whose turn it is. With none left, the instant is over.
    pub fn next_turn(&self, state: State, from: Actor) -> Fates {
        let mut waiting = state.actors().into_iter().skip_while(|&actor| actor != from);
        match waiting.find(|&actor| is_due(&state, actor)) {
            Some(actor) => {
                self.trigger(state, "on_turn", Running::by(actor), None).then(|state| self.go_on(state, actor))
            }
            None => self.next_instant(state),
        }
    }

    /// Goes on in `actor`'s turn, or ends it.
    fn go_on(&self, state: State, actor: Actor) -> Fates {
        if is_due(&state, actor) {
            return state.at(Phase::Move(actor)).into();
        }
        match state.actors().into_iter().skip_while(|&other| other != actor).nth(1) {
            Some(following) => state.at(Phase::Turn(following)).into(),
            None => self.next_instant(state),
        }
    }

    fn next_instant(&self, state: State) -> Fates {
        self.close_instant(state).with(|state| {
            if state.is_decided() {
                return self.leave_fight(state);
            }
            let standing = state.monsters.iter().filter(|monster| monster.stands());
            let soonest = standing.map(|monster| monster.next).fold(state.hero.next, i64::min);
            advance(state, soonest);
            state.phase = Phase::Turn(Actor::Hero);
        })
    }

    fn leave_fight(&self, state: &mut State) {
        state.phase = if state.monsters_standing() == 0 { Phase::Rewards } else { Phase::Before };
        let monsters = std::mem::take(&mut state.monsters);
        state.last_fight = state.last_fight.take().map(|(stop, _)| (stop, monsters));
        state.broken_off = false;
        state.hero.next = 0;
        state.second = None;
    }

    /// What follows from each choice that `actor` has for a move. As written, it has one.
    pub fn moves(&self, state: &State, actor: Actor, play: Play) -> Vec<Fates> {
        let view = self.view(state, None).of(actor);
        let take = |taken| self.take_move(state.clone(), actor, taken).then(|state| self.go_on(state, actor));
        let allowed = self.table(state, actor).moves.iter().filter(|it| view.holds(it.get_or("needs", "1")));
        if play == Play::Best && actor == Actor::Hero {
            return allowed.map(Some).chain([None]).map(take).collect();
        }
        let weight = |it: &Table| it.get("weight").map(|weight| view.exact(weight));
        let open: Vec<_> =
            allowed.filter(|it| view.holds(it.get_or("when", "1")) && weight(it) != Some(RBig::ZERO)).collect();
        if open.first().is_none_or(|first| weight(first).is_none()) {
            return vec![take(open.first().copied())];
        }
        let total = open.iter().filter_map(|it| weight(it)).fold(RBig::ZERO, |total, weight| total + weight);
        let shares = gather(open.iter().enumerate().filter_map(|(index, it)| Some((index, weight(it)? / &total))));
        vec![Fates::over(weighed(shares), |index| take(Some(open[index])))]
    }

    /// Takes a move, or with `None` what the actor falls back on.
    fn take_move(&self, mut state: State, actor: Actor, taken: Option<&Table>) -> Fates {
        state.fighter_mut(actor).next += self.time(&state, actor, taken);
        let table = self.table(&state, actor);
        let is_replaced = table.moves.iter().any(|it| it.get("name") == Some("attack"));
        match taken {
            Some(taken) => self.run(state, taken.script("do").unwrap_or(&Vec::new()), Running::by(actor), None),
            None if table.has_usual_attack() && !is_replaced => self.attack(state, Running::by(actor)),
            None => state.into(),
        }
    }
}

/// Whether it is `actor`'s turn in a fight that goes on.
fn is_due(state: &State, actor: Actor) -> bool {
    !state.is_decided() && state.fighter(actor).is_some_and(|fighter| fighter.stands() && fighter.next == 0)
}
