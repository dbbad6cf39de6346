//! What each choice is worth where the hero chooses, and which is the best.

use super::space::Space;
use super::values::Values;
use crate::rules::referee::Choice;
use crate::solve::scripted::slices::SliceId;

/// A choice is better than another only if it is worth this many times as much; less may be rounding.
const BETTER: f64 = 1.0 + 1e-11;

/// The choices of a space whose values are known.
pub struct Options {
    pub values: Values,
    /// For each slice, whether the hero is sure to choose again before anything happens that cannot be undone.
    is_idle: Vec<bool>,
}

impl Options {
    pub fn new(space: &Space, values: Values) -> Self {
        let mut is_idle = vec![false; space.slice_count()];
        for (component, members) in space.components.iter().enumerate() {
            for &slice in members {
                is_idle[slice] = space.choices(slice).is_some();
            }
            for &slice in members {
                let transitions = space.slices.transitions(slice);
                let stays_idle = |to: SliceId| is_idle[to] && space.component_of(to) == component;
                is_idle[slice] |=
                    !transitions.is_empty() && transitions.iter().all(|transition| stays_idle(transition.to));
            }
        }
        Self { values, is_idle }
    }

    /// The value of each choice at each state of a slice, if all later choices are the best.
    ///
    /// By that measure a move that does nothing is as good as the best, though it wins nothing if it is always
    /// taken. So an idle choice that is no better than the others counts as 0.
    pub fn worths(&self, space: &Space, slice: SliceId) -> Worths {
        let transitions = space.slices.transitions(slice);
        let states = space.hps(slice).len();
        let mut table = vec![0.0; transitions.len() * states];
        let mut links = Vec::with_capacity(transitions.len());
        space.add_links(slice, &mut links);
        for link in &links {
            self.values.pull(space, link, true, &mut table[link.transition * states..]);
        }

        let is_idle = |&choice: &usize| {
            let to = transitions[choice].to;
            self.is_idle[to] && space.component_of(to) == space.component_of(slice)
        };
        for idle in (0..transitions.len()).filter(is_idle) {
            for state in 0..states {
                let active = (0..transitions.len()).filter(|choice| !is_idle(choice));
                let best_active = active.map(|choice| table[choice * states + state]).fold(0.0, f64::max);
                let worth = &mut table[idle * states + state];
                if !is_better(*worth, best_active) && !is_better(best_active, *worth) {
                    *worth = 0.0;
                }
            }
        }
        Worths { table, states, usual: usual(space.choices(slice).unwrap_or_default()) }
    }
}

/// What each choice is worth at each state of one slice. Both are known by their index.
pub struct Worths {
    /// A row for each choice.
    table: Vec<f64>,
    states: usize,
    pub usual: usize,
}

impl Worths {
    pub fn of(&self, choice: usize) -> &[f64] {
        &self.table[choice * self.states..][..self.states]
    }

    /// The best choice at each state. Of choices that are worth the same it is the usual one, or else the first.
    pub fn best_picks(&self) -> Vec<usize> {
        let mut picks = vec![self.usual; self.states];
        let mut highest = self.of(self.usual).to_vec();
        for (choice, row) in
            self.table.chunks_exact(self.states).enumerate().filter(|(choice, _)| *choice != self.usual)
        {
            for ((pick, highest), &worth) in picks.iter_mut().zip(&mut highest).zip(row) {
                (*pick, *highest) = if is_better(worth, *highest) { (choice, worth) } else { (*pick, *highest) };
            }
        }
        picks
    }

    /// What the worst and the best choice are worth, at each state.
    pub fn extremes(&self) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut lowest = self.of(0).to_vec();
        let mut highest = lowest.clone();
        for row in self.table.chunks_exact(self.states).skip(1) {
            for ((lowest, highest), &worth) in lowest.iter_mut().zip(&mut highest).zip(row) {
                *lowest = worth.min(*lowest);
                *highest = worth.max(*highest);
            }
        }
        lowest.into_iter().zip(highest)
    }
}

/// The index of the choice that a hero without advice makes: to take the step, or no move where that is allowed.
pub fn usual(choices: &[Choice]) -> usize {
    choices.iter().position(|&choice| choice == Choice::TakeStep).unwrap_or(0)
}

pub fn is_better(worth: f64, other: f64) -> bool {
    worth > other * BETTER
}
