//! One concrete state of a run, and a distribution of such states.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

/// Whoever runs a script or strikes a blow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Actor {
    Hero,
    /// By its place in the pack.
    Monster(usize),
    /// The present step, outside any fight.
    Step,
}

/// What comes next in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    /// On a timeline: so many ticks are left until the occurrence.
    Approach(i64),
    /// Whether the step occurs, or occurs again, is yet to be settled.
    #[default]
    Before,
    /// So many ticks are left of the step's `wait`.
    Wait(i64),
    /// The first of the actors whose turn it is starts it.
    Turn(Actor),
    /// The actor is to take a move.
    Move(Actor),
    /// The step's blows or its fight are behind the hero.
    Rewards,
    /// All steps are behind the hero.
    Finish,
    /// The hero lacks an item, or cannot damage a monster.
    Stuck,
}

/// The hero or a monster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fighter {
    /// For a monster, its entry in the step's pack.
    pub entry: usize,
    pub hp: i64,
    pub max_hp: i64,
    /// Ticks until its next turn.
    pub next: i64,
    /// Whether its `on_death` is running.
    pub dying: bool,
    /// Those at 0 are left out, so that equal states compare equal.
    counters: BTreeMap<Rc<str>, i64>,
}

impl Fighter {
    pub fn new(entry: usize, hp: i64) -> Self {
        Self { entry, hp, max_hp: hp, ..Self::default() }
    }

    pub fn stands(&self) -> bool {
        self.hp > 0
    }

    pub fn has_fallen(&self) -> bool {
        self.hp == 0 && !self.dying
    }

    pub fn heal(&mut self, amount: i64) {
        self.hp = self.max_hp.min(self.hp + amount);
    }

    pub fn counter(&self, name: &str) -> i64 {
        self.counters.get(name).copied().unwrap_or(0)
    }

    pub fn set_counter(&mut self, name: &str, value: i64) {
        if value == 0 {
            self.counters.remove(name);
        } else {
            self.counters.insert(name.into(), value);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// The place in the scenario's agenda.
    pub stop: usize,
    /// The occurrences so far of a step whose number of them is limited.
    pub done: i64,
    pub phase: Phase,

    pub hero: Fighter,
    pub shield: i64,
    pub potions: i64,
    pub attack_gained: i64,
    pub defense_gained: i64,
    /// Ticks until the next pulse, if the hero regenerates.
    pub pulse: Option<i64>,
    /// Pulses since the last bonus or reset.
    pub streak: i64,
    /// Ticks until the next whole second, if a script waits for it.
    pub second: Option<i64>,
    /// The ticks that each reduction still lasts, and the share that it lets through.
    pub reductions: Vec<(i64, RBig)>,

    /// Empty outside a fight.
    pub monsters: Vec<Fighter>,
    /// The ticks since the present fight began, or the length of the last, if anything reads that.
    pub fight_time: Option<i64>,
    /// The monsters of the last fight as it ended, and its place in the agenda, if anything reads them.
    pub last_fight: Option<(usize, Vec<Fighter>)>,
    /// Whether `end` has broken the fight off.
    pub broken_off: bool,
    /// The `let` names of the running script, and its `dealt`.
    pub locals: BTreeMap<Rc<str>, RBig>,
}

impl State {
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn at(self, phase: Phase) -> Self {
        Self { phase, ..self }
    }

    pub fn fighter(&self, actor: Actor) -> Option<&Fighter> {
        match actor {
            Actor::Hero => Some(&self.hero),
            Actor::Monster(place) => Some(&self.monsters[place]),
            Actor::Step => None,
        }
    }

    pub fn fighter_mut(&mut self, actor: Actor) -> &mut Fighter {
        match actor {
            Actor::Hero => &mut self.hero,
            Actor::Monster(place) => &mut self.monsters[place],
            Actor::Step => panic!("a step is no fighter"),
        }
    }

    /// The hero, and then the monsters as listed.
    pub fn actors(&self) -> Vec<Actor> {
        [Actor::Hero].into_iter().chain((0..self.monsters.len()).map(Actor::Monster)).collect()
    }

    pub fn stands(&self, actor: Actor) -> bool {
        self.fighter(actor).is_some_and(Fighter::stands)
    }

    pub fn has_fallen(&self, actor: Actor) -> bool {
        self.fighter(actor).is_some_and(Fighter::has_fallen)
    }

    pub fn in_fight(&self) -> bool {
        !self.monsters.is_empty()
    }

    pub fn monsters_standing(&self) -> usize {
        self.monsters.iter().filter(|monster| monster.stands()).count()
    }

    /// Whether every running script and attack stops.
    pub fn is_halted(&self) -> bool {
        self.hero.has_fallen() || self.broken_off
    }

    /// Whether no more turns and triggers start, once the running script has ended.
    pub fn is_decided(&self) -> bool {
        self.is_halted() || (self.in_fight() && self.monsters_standing() == 0)
    }
}

/// The states that can come next, each with its chance. A state is possible if it is listed.
pub struct Fates(pub Vec<(State, f64)>);

impl From<State> for Fates {
    fn from(state: State) -> Self {
        Self(vec![(state, 1.0)])
    }
}

impl Fates {
    /// Goes on from every outcome of a roll.
    pub fn over<T>(outcomes: impl IntoIterator<Item = (T, f64)>, go_on: impl Fn(T) -> Self) -> Self {
        let mut all = Vec::new();
        for (outcome, share) in outcomes {
            all.extend(go_on(outcome).0.into_iter().map(|(state, chance)| (state, chance * share)));
        }
        if all.len() == 1 {
            return Self(all);
        }
        let mut merged = FxHashMap::default();
        all.into_iter().for_each(|(state, chance)| *merged.entry(state).or_insert(0.0) += chance);
        Self(merged.into_iter().collect())
    }

    pub fn then(self, go_on: impl Fn(State) -> Self) -> Self {
        Self::over(self.0, go_on)
    }

    /// As [`Self::then`], but leaves alone the states in which the hero is dead or the fight is broken off.
    pub fn unless_halted(self, go_on: impl Fn(State) -> Self) -> Self {
        self.then(|state| if state.is_halted() { state.into() } else { go_on(state) })
    }

    pub fn with(mut self, change: impl Fn(&mut State)) -> Self {
        self.0.iter_mut().for_each(|(state, _)| change(state));
        self
    }
}
