//! The course of a run, from one state to the next: steps, their repeats, waits and rewards.

use dashu_ratio::RBig;

use super::act::Running;
use super::clock::advance;
use super::rules::{Rules, weighed};
use super::state::{Actor, Fates, Fighter, Phase, State};

/// Who makes the hero's choices.
#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    AsWritten,
    Best,
}

impl Rules<'_> {
    pub fn start(&self) -> State {
        let mut state = State::default();
        state.fight_time = (self.measure.contains("fight.time") || self.reads_fight_time).then_some(0);
        state.last_fight = self.measure.contains("monster.").then(Default::default);
        state.hero = Fighter::new(0, self.view(&state, None).whole(self.hero.get("max_hp").expect("max HP")));
        let before = state.clone();
        let whole = |text| self.view(&before, None).whole(text);
        state.hero.hp = whole(self.hero.get_or("hp", "max_hp")).min(state.hero.max_hp);
        state.shield = whole(self.hero.get_or("shield", "0"));
        state.potions = whole(self.hero.get_or("potions.count", "0"));
        self.hero.counters.iter().for_each(|(name, amount)| state.hero.set_counter(name, whole(amount)));
        self.restart_regeneration(&mut state);
        if self.is_timeline {
            self.start_seconds(&mut state);
        }
        self.head_for(state, 0, 0)
    }

    /// Leaves the time `now` for that stop of the agenda.
    fn head_for(&self, state: State, stop: usize, now: i64) -> State {
        let phase = match self.agenda.get(stop) {
            Some(next) if next.time > now => Phase::Approach(next.time - now),
            Some(_) => Phase::Before,
            None => Phase::Finish,
        };
        State { stop, done: 0, phase, ..state }
    }

    /// What follows from each choice that the hero has in a state. Mostly there is one.
    pub fn choices(&self, state: &State, play: Play) -> Vec<Fates> {
        let own = state.clone();
        vec![match state.phase {
            Phase::Before => return self.occurrences(own, play),
            Phase::Move(actor) => return self.moves(state, actor, play),
            Phase::Turn(actor) => self.next_turn(own, actor),
            Phase::Approach(0) => own.at(Phase::Before).into(),
            Phase::Approach(left) => self.pass(own, left, Phase::Approach),
            Phase::Wait(0) => self.close_instant(own).unless_halted(|state| self.meet(State { second: None, ..state })),
            Phase::Wait(left) => self.pass(own, left, Phase::Wait),
            Phase::Rewards => self.reward(own),
            Phase::Finish => self.close_instant(own),
            Phase::Stuck => panic!("the run has ended"),
        }]
    }

    /// Closes this instant, and moves on to the next one within the ticks that are `left`.
    fn pass(&self, state: State, left: i64, phase: fn(i64) -> Phase) -> Fates {
        self.close_instant(state).with(|state| state.phase = phase(left - advance(state, left)))
    }

    /// Starts the step's next occurrence if there is one, or goes on to the next stop.
    fn occurrences(&self, mut state: State, play: Play) -> Vec<Fates> {
        let (step, view) = (self.step(&state), self.view(&state, None));
        let leave = self.head_for(state.clone(), state.stop + 1, self.agenda[state.stop].time);
        let most = match (step.get("times"), step.get("while")) {
            (Some(times), _) if !self.is_timeline => Some(view.whole(times)),
            (None, Some(_)) => None,
            _ => Some(1),
        };
        if most == Some(state.done) || !view.holds(step.get_or("while", "1")) {
            return vec![leave.into()];
        }
        let wait = view.ticks(step.get_or("wait", "0"));
        state.done += i64::from(most.is_some());
        let take = match wait {
            0 => self.meet(state),
            _ => state.at(Phase::Wait(wait)).with(|state| self.start_seconds(state)).into(),
        };
        if play == Play::Best && step.get("optional") == Some("1") { vec![take, leave.into()] } else { vec![take] }
    }

    /// Pays what the step takes, and meets its blows or its fight.
    fn meet(&self, before: State) -> Fates {
        let (step, view) = (self.step(&before), self.view(&before, None));
        let mut state = before.clone().at(Phase::Rewards);
        for (item, amount) in &step.takes {
            let left = before.hero.counter(item) - view.whole(amount);
            if left < 0 {
                return state.at(Phase::Stuck).into();
            }
            state.hero.set_counter(item, left);
        }
        if !step.pack.is_empty() {
            self.start_fight(state)
        } else if step.has_usual_attack() {
            self.attack(state, Running::by(Actor::Step))
        } else {
            state.into()
        }
    }

    /// The rest of an occurrence, from its gains to its `reduce`.
    fn reward(&self, before: State) -> Fates {
        let (step, view) = (self.step(&before), self.view(&before, None));
        let gain = |key| view.whole(step.get_or(key, "0"));
        let mut state = before.clone().at(Phase::Before);
        state.attack_gained += view.signed(step.get_or("gain_attack", "0"));
        state.defense_gained += view.signed(step.get_or("gain_defense", "0"));
        state.hero.max_hp += gain("gain_max_hp");
        state.hero.hp += gain("gain_max_hp");
        if self.hero.get("potions.heal").is_some() {
            state.potions += gain("gain_potions");
        }
        for (item, amount) in &step.gives {
            state.hero.set_counter(item, before.hero.counter(item) + view.whole(amount));
        }

        let receive = |state: State, key, apply: fn(&mut State, i64)| {
            let rolls = weighed(self.view(&state, None).roll(step.get_or(key, "0")));
            Fates::over(rolls, |amount| state.clone().with(|state| apply(state, amount)).into())
        };
        let reduction =
            step.get("reduce").map(|share| (view.ticks(step.get_or("lasts", "0")), RBig::ONE - view.exact(share)));
        receive(state, "heal", |state, amount| state.hero.heal(amount))
            .then(|state| receive(state, "gain_shield", |state, amount| state.shield += amount))
            .then(|state| self.trigger(state, "do", Running::by(Actor::Step), None))
            .with(|state| state.reductions.extend(reduction.clone().filter(|&(lasts, _)| lasts > 0)))
    }
}
