//! One concrete state of a run, and a distribution of such states.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::fighter::{Cooldowns, Fighter, Id, Side};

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
    /// In a fight, between two turns.
    Fight,
    /// The fighter is to take a move.
    Move(Id),
    /// The step's blows or its fight are behind the heroes.
    Rewards,
    /// All steps are behind the heroes.
    Finish,
    /// The heroes lack an item.
    Stuck,
}

/// What the running script remembers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Its `let` names, its parameters and `dealt`.
    pub locals: BTreeMap<Rc<str>, RBig>,
    /// Its target, where none is fixed.
    pub picked: Option<Id>,
    /// Whom its blows go to while the target is an ally.
    pub kept_foe: Option<Id>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// The place in the scenario's agenda.
    pub stop: usize,
    /// The occurrences so far of a step whose number of them is limited.
    pub done: i64,
    pub phase: Phase,
    /// Whom the `target` of the present step came to, if it has one.
    pub chosen: Option<Vec<Id>>,
    /// Of the steps.
    pub cooldowns: Cooldowns,

    /// In a fight, with those whom they have summoned.
    pub heroes: Vec<Fighter>,
    /// Ticks until the next whole second, if a script may wait for it.
    pub second: Option<i64>,
    /// The ticks that each reduction still lasts, and the share that it lets through.
    pub reductions: Vec<(i64, RBig)>,

    /// Empty outside a fight.
    pub monsters: Vec<Fighter>,
    /// The ticks since the present fight began, or the length of the last, if anything reads that.
    pub fight_time: Option<i64>,
    /// The monsters of the last fight as it ended, if anything reads them.
    pub last_fight: Option<Vec<Fighter>>,
    /// Whether `end` has broken the fight off.
    pub broken_off: bool,
    pub frame: Frame,
}

impl Index<Id> for State {
    type Output = Fighter;

    fn index(&self, id: Id) -> &Fighter {
        &self.fighters(id.side)[id.place]
    }
}

impl IndexMut<Id> for State {
    fn index_mut(&mut self, id: Id) -> &mut Fighter {
        &mut self.fighters_mut(id.side)[id.place]
    }
}

impl State {
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn at(self, phase: Phase) -> Self {
        Self { phase, ..self }
    }

    fn fighters(&self, side: Side) -> &[Fighter] {
        if side == Side::Heroes { &self.heroes } else { &self.monsters }
    }

    pub fn fighters_mut(&mut self, side: Side) -> &mut Vec<Fighter> {
        if side == Side::Heroes { &mut self.heroes } else { &mut self.monsters }
    }

    /// All on that side, as listed.
    pub fn side(&self, side: Side) -> impl Iterator<Item = Id> + use<> {
        (0..self.fighters(side).len()).map(move |place| Id { side, place })
    }

    /// The heroes, and then the monsters.
    pub fn everyone(&self) -> impl Iterator<Item = Id> + use<> {
        self.side(Side::Heroes).chain(self.side(Side::Monsters))
    }

    pub fn standing(&self, side: Side) -> impl Iterator<Item = Id> {
        self.side(side).filter(|&id| self[id].stands())
    }

    pub fn in_fight(&self) -> bool {
        !self.monsters.is_empty()
    }

    pub fn is_lost(&self) -> bool {
        self.heroes.iter().all(Fighter::has_fallen)
    }

    pub fn is_won(&self) -> bool {
        self.in_fight() && !self.monsters.iter().any(Fighter::stands)
    }

    /// Whether every running script and attack stops.
    pub fn is_halted(&self) -> bool {
        self.is_lost() || self.broken_off
    }

    /// Whether no more turns start, and only the triggers that a blow sets off.
    pub fn is_decided(&self) -> bool {
        self.is_halted() || self.is_won()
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

    /// As [`Self::then`], but leaves alone the states in which the run is lost or the fight is broken off.
    pub fn unless_halted(self, go_on: impl Fn(State) -> Self) -> Self {
        self.then(|state| if state.is_halted() { state.into() } else { go_on(state) })
    }

    /// Goes on with each of `items` in turn, as [`Self::unless_halted`] does.
    pub fn for_each<T: Copy>(self, items: impl IntoIterator<Item = T>, go_on: impl Fn(State, T) -> Self) -> Self {
        items.into_iter().fold(self, |fates, item| fates.unless_halted(|state| go_on(state, item)))
    }

    pub fn with(mut self, change: impl Fn(&mut State)) -> Self {
        self.0.iter_mut().for_each(|(state, _)| change(state));
        self
    }
}
