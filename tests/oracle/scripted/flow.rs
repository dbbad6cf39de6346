//! The course of a run, from one state to the next: steps, their repeats, waits and rewards.

use dashu_ratio::RBig;

use super::act::Running;
use super::clock::advance;
use super::fighter::{Fighter, Id, Kind, Side};
use super::rules::Rules;
use super::state::{Fates, Phase, State};
use super::view::{Scope, weighed};

/// Who makes the heroes' choices.
#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    AsWritten,
    Best,
}

impl Rules<'_> {
    pub fn start(&self) -> State {
        let mut state = State {
            fight_time: (self.measure.contains("fight.time") || self.reads_fight_time).then_some(0),
            last_fight: self.measure.contains("monster").then(Vec::new),
            ..State::default()
        };
        for (place, table) in self.heroes.iter().enumerate() {
            let max_hp = self.view(&state, Scope::default()).whole(table.get("max_hp").expect("max HP"));
            state.heroes.push(Fighter::new(Kind::Hero, max_hp));
            let (id, before) = (Id { side: Side::Heroes, place }, state.clone());
            let whole = |text| self.view(&before, Scope::of(id)).whole(text);
            let hero = &mut state[id];
            hero.hp = whole(table.get_or("hp", "max_hp")).min(max_hp);
            hero.fell = hero.has_fallen();
            hero.potions = whole(table.get_or("potions.count", "0"));
            hero.add("shield", whole(table.get_or("shield", "0")));
            table.counters.iter().for_each(|(name, amount)| hero.add(name, whole(amount)));
            self.restart_regeneration(&mut state, id);
        }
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

    /// What follows from each choice that the heroes have in a state. Mostly there is one.
    pub fn choices(&self, state: &State, play: Play) -> Vec<Fates> {
        let own = state.clone();
        vec![match state.phase {
            Phase::Before => return self.occurrences(own, play),
            Phase::Move(id) => return self.moves(state, id, play),
            Phase::Fight => self.go_on_fighting(own),
            Phase::Approach(0) => own.at(Phase::Before).into(),
            Phase::Approach(left) => self.pass(own, left, Phase::Approach),
            Phase::Wait(0) => self.close_instant(own).unless_halted(|state| self.meet(State { second: None, ..state })),
            Phase::Wait(left) => self.pass(own, left, Phase::Wait),
            Phase::Rewards => self.reward(own),
            Phase::Finish if self.is_timeline => self.close_instant(own),
            Phase::Finish => own.into(),
            Phase::Stuck => panic!("the run has ended"),
        }]
    }

    /// Closes this instant, and moves on to the next one within the ticks that are `left`.
    fn pass(&self, state: State, left: i64, phase: fn(i64) -> Phase) -> Fates {
        self.close_instant(state).with(|state| state.phase = phase(left - advance(state, left)))
    }

    /// Starts the step's next occurrence if there is one, or goes on to the next stop.
    fn occurrences(&self, mut state: State, play: Play) -> Vec<Fates> {
        let (step, view) = (self.step(&state), self.view(&state, Scope::default()));
        let index = self.agenda[state.stop].step;
        let leave = self.head_for(state.clone(), state.stop + 1, self.agenda[state.stop].time);
        let most = match (step.get("times"), step.get("while")) {
            (Some(times), _) if !self.is_timeline => Some(view.whole(times)),
            (None, Some(_)) => None,
            _ => Some(1),
        };
        if most == Some(state.done) || !state.cooldowns.is_open(index) || !view.holds(step.get_or("while", "1")) {
            return vec![leave.into()];
        }
        let wait = view.ticks(step.get_or("wait", "0"));
        let cooldown = view.ticks(step.get_or("cooldown", "0"));
        state.cooldowns.start(index, cooldown);
        state.done += i64::from(most.is_some());
        let take = match wait {
            0 => self.meet(state),
            _ => state.at(Phase::Wait(wait)).with(|state| self.start_seconds(state)).into(),
        };
        if play == Play::Best && step.get("optional") == Some("1") { vec![take, leave.into()] } else { vec![take] }
    }

    /// Pays what the step takes, and meets its blows or its fight.
    fn meet(&self, before: State) -> Fates {
        let (step, view) = (self.step(&before), self.view(&before, Scope::default()));
        let mut state = before.clone().at(Phase::Rewards);
        for (item, amount) in &step.takes {
            let price = view.whole(amount);
            if before[Id::LEADER].counter(item) < price {
                return before.at(Phase::Stuck).into();
            }
            state[Id::LEADER].add(item, -price);
        }
        if !step.pack.is_empty() {
            return self.start_fight(state);
        }
        let lists = self.view(&state, Scope::default()).group(step.get_or("target", "heroes"));
        Fates::over(lists, |members| {
            let state = State { chosen: Some(members.clone()), ..state.clone() };
            let strike = |state, hero| self.attack(state, Running::new(Scope::default().at(hero), "do"));
            Fates::from(state).for_each(members, strike)
        })
    }

    /// The rest of an occurrence, from its gains to its `reduce`.
    fn reward(&self, before: State) -> Fates {
        let (step, once) = (self.step(&before), self.view(&before, Scope::default()));
        let is_chosen = |hero: &Id| before.chosen.as_ref().is_none_or(|chosen| chosen.contains(hero));
        let heroes: Vec<_> = before.standing(Side::Heroes).filter(is_chosen).collect();
        let mut state = State { chosen: None, ..before.clone().at(Phase::Before) };
        for &id in &heroes {
            let (hero, view) = (&mut state[id], self.view(&before, Scope::default().at(id)));
            let gain = |key| view.whole(step.get_or(key, "0"));
            hero.attack_gained += view.signed(step.get_or("gain_attack", "0"));
            hero.defense_gained += view.signed(step.get_or("gain_defense", "0"));
            hero.max_hp += gain("gain_max_hp");
            hero.hp += gain("gain_max_hp");
            if self.table(&before, id).get("potions.heal").is_some() {
                hero.potions += gain("gain_potions");
            }
        }
        step.gives.iter().for_each(|(item, amount)| state[Id::LEADER].add(item, once.whole(amount)));

        let receive = |state: State, hero: Id, key, apply: fn(&mut Fighter, i64)| {
            let rolls = weighed(self.view(&state, Scope::default().at(hero)).roll(step.get_or(key, "0")));
            Fates::over(rolls, |amount| state.clone().with(|state| apply(&mut state[hero], amount)).into())
        };
        let reduction =
            step.get("reduce").map(|share| (once.ticks(step.get_or("lasts", "0")), RBig::ONE - once.exact(share)));
        let script = step.script("do").map_or(&[][..], Vec::as_slice);
        Fates::from(state)
            .for_each(&heroes, |state, &hero| receive(state, hero, "heal", Fighter::heal))
            .for_each(&heroes, |state, &hero| receive(state, hero, "gain_shield", |it, more| it.add("shield", more)))
            .then(|state| self.run(state, script, Running::new(Scope::default(), "do"), |_| {}))
            .with(|state| state.reductions.extend(reduction.clone().filter(|&(lasts, _)| lasts > 0)))
    }
}
