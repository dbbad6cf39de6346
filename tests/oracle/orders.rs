//! Plays a route without chance by the oracle's rules, in a given order or in every order.

use std::hash::Hash;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::ensure;
use crate::game::{Body, Game};
use crate::harness::{Checked, Fault};
use crate::sheet::{Sheet, steps};
use crate::tiles::{Place, Tiles};

/// Trying every order is given up after so many states.
const PATIENCE: usize = 60_000;

/// Takes one occurrence of a step at a time, which it knows by its index as it is written.
pub trait Player {
    type State: Clone;
    /// All that may differ between two heroes who have done the same.
    type Key: Eq + Hash;

    /// `None` for a hero who starts dead.
    fn start(&self) -> Option<Self::State>;
    /// `None` if the hero dies or is stuck.
    fn take(&self, state: &Self::State, step: usize) -> Checked<Option<Self::State>>;
    fn key(state: &Self::State) -> Self::Key;
    fn hp(state: &Self::State) -> i64;
}

/// The player of a scenario without scripts.
pub struct Plain<'a>(pub &'a Value);

impl<'a> Player for Plain<'a> {
    type State = Game<'a, ()>;
    type Key = Option<Body>;

    fn start(&self) -> Option<Self::State> {
        Some(Game::new(self.0)).filter(|game| !game.alive.is_empty())
    }

    fn take(&self, game: &Self::State, step: usize) -> Checked<Option<Self::State>> {
        let mut game = game.clone();
        game.take(&steps(self.0)[step])?;
        Ok(Some(game).filter(|game| !game.alive.is_empty()))
    }

    fn key(game: &Self::State) -> Self::Key {
        game.alive.keys().next().copied()
    }

    fn hp(game: &Self::State) -> i64 {
        game.alive.keys().map(|body| body.hp).sum()
    }
}

/// The names of an `after` or an `after_any`.
fn names(value: &Value) -> Vec<&str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str).collect()
}

/// How often each step of a route is to be taken.
pub fn times(scenario: &Value) -> Vec<i64> {
    let sheet = Sheet::new(scenario);
    steps(scenario).iter().map(|step| sheet.count(&step["times"], 1)).collect()
}

/// A step of an order: one that is written, or on a map one tile of it.
struct Entry {
    written: usize,
    place: Option<Place>,
    times: i64,
}

/// Which orders a scenario allows. `done` says, by entry, how often it has been taken.
pub struct Orders<'a> {
    steps: &'a [Value],
    tiles: Tiles,
    entries: Vec<Entry>,
    goal: Option<usize>,
}

impl<'a> Orders<'a> {
    pub fn new(scenario: &'a Value) -> Self {
        let tiles = Tiles::new(&scenario["map"]);
        let mut entries = Vec::new();
        for (written, (step, times)) in steps(scenario).iter().zip(times(scenario)).enumerate() {
            match step["tile"].as_str() {
                None => entries.push(Entry { written, place: None, times }),
                Some(tile) => {
                    entries.extend(tiles.find(tile).map(|place| Entry { written, place: Some(place), times }))
                }
            }
        }
        let goal = entries.iter().position(|entry| steps(scenario)[entry.written]["goal"] == true);
        Self { steps: steps(scenario), tiles, entries, goal }
    }

    fn is_done(&self, index: usize, done: &[i64]) -> bool {
        done[index] == self.entries[index].times.max(1)
    }

    /// A step with no occurrence is done as soon as it is open, unless it is the goal and would end the run.
    fn pass_absent_steps(&self, done: &mut [i64]) {
        let is_absent = |index: usize| self.entries[index].times == 0 && self.goal != Some(index);
        while let Some(index) = (0..done.len()).find(|&index| is_absent(index) && self.is_open(index, done)) {
            done[index] = 1;
        }
    }

    fn is_open(&self, index: usize, done: &[i64]) -> bool {
        let all = || 0..self.entries.len();
        let step_of = |index: usize| &self.steps[self.entries[index].written];
        let is_met = |name: &&str| all().all(|other| step_of(other)["name"] != *name || self.is_done(other, done));
        let any = names(&step_of(index)["after_any"]);
        let is_walked_over = |place| {
            all().any(|other| {
                self.entries[other].place == Some(place)
                    && self.is_done(other, done)
                    && step_of(other)["times"].is_null()
            })
        };
        !self.is_done(index, done)
            && !self.goal.is_some_and(|goal| self.is_done(goal, done))
            && names(&step_of(index)["after"]).iter().all(is_met)
            && (any.is_empty() || any.iter().any(is_met))
            && self.entries[index].place.is_none_or(|place| self.tiles.can_walk_to(place, is_walked_over))
    }

    /// Whether the hero could walk to the goal if nothing but walls and shops were in the way.
    pub fn has_a_way_to_the_goal(&self) -> bool {
        let is_no_shop = |place| {
            self.entries.iter().any(|entry| entry.place == Some(place) && self.steps[entry.written]["times"].is_null())
        };
        self.goal
            .and_then(|goal| self.entries[goal].place)
            .is_none_or(|place| self.tiles.can_walk_to(place, is_no_shop))
    }

    fn may_end(&self, done: &[i64]) -> bool {
        let is_optional = |index: usize| {
            let said = self.steps[self.entries[index].written]["optional"].as_bool();
            said.unwrap_or(self.goal.is_some_and(|goal| goal != index))
        };
        let needs_no_taking =
            |index: usize| self.entries[index].times == 0 && (self.goal != Some(index) || self.is_open(index, done));
        (0..self.entries.len()).all(|index| self.is_done(index, done) || is_optional(index) || needs_no_taking(index))
    }

    /// The final HP. It is a fault if `order` is not allowed or does not survive.
    pub fn play<P: Player>(&self, player: &P, order: &[usize]) -> Checked<i64> {
        let mut state = player.start();
        let mut done = vec![0; self.entries.len()];
        self.pass_absent_steps(&mut done);
        for &index in order {
            ensure!(self.is_open(index, &done), "the order {order:?} takes {index} when it is not open");
            done[index] += 1;
            self.pass_absent_steps(&mut done);
            state = state.map(|state| player.take(&state, self.entries[index].written)).transpose()?.flatten();
        }
        ensure!(self.may_end(&done), "the order {order:?} leaves out a step");
        state.map(|state| P::hp(&state)).ok_or_else(|| Fault::Wrong(format!("the order {order:?} does not survive")))
    }

    /// The most HP that any order ends with.
    pub fn best<P: Player>(&self, player: &P) -> Checked<Option<i64>> {
        let mut open = Vec::from_iter(player.start().map(|state| (state, vec![0; self.entries.len()])));
        let mut best = None;
        let mut seen = FxHashSet::default();
        while let Some((state, mut done)) = open.pop() {
            self.pass_absent_steps(&mut done);
            // Orders that lead to the very same state are followed once.
            if !seen.insert((done.clone(), P::key(&state))) {
                continue;
            }
            if seen.len() > PATIENCE {
                return Err(Fault::TooLarge);
            }
            if self.may_end(&done) {
                best = best.max(Some(P::hp(&state)));
            }
            for index in
                (0..self.entries.len()).filter(|&index| self.entries[index].times > 0 && self.is_open(index, &done))
            {
                let mut done = done.clone();
                done[index] += 1;
                open.extend(player.take(&state, self.entries[index].written)?.map(|state| (state, done)));
            }
        }
        Ok(best)
    }
}

/// The most HP that any order of a route without chance or scripts ends with.
pub fn best(scenario: &Value) -> Checked<Option<i64>> {
    Orders::new(scenario).best(&Plain(scenario))
}
