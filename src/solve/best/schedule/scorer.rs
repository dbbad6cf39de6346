//! The score of a schedule: the logarithm of its figure, by a model.
//!
//! It keeps how the living heroes are before each stop. After a change it plays on from the first stop that is touched,
//! and only until the heroes are again as they were, which is mostly once they have been healed to the full.

use std::ops::Range;

use smallvec::SmallVec;

use super::timeline::{Schedule, Timeline};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::Millis;
use crate::rules::referee::Piece;

/// Stands in for a mean of 0, which has no logarithm.
const LEAST_MEAN: f64 = 1e-3;

pub trait Model {
    /// How the living may be.
    type Heroes: Clone;

    fn first_heroes(&mut self) -> Self::Heroes;

    /// How they are after `piece`, and the share of them that fails in it. Those go on as if it had not happened, at
    /// `mercy` times their weight. `luck` differs from one piece to the next.
    fn play(
        &mut self,
        heroes: &Self::Heroes,
        piece: Piece,
        reductions: &[usize],
        luck: usize,
        mercy: f64,
    ) -> Result<(Self::Heroes, f64)>;

    fn are_alike(&mut self, one: &Self::Heroes, other: &Self::Heroes) -> bool;

    /// That of the amount that is maximized.
    fn mean(&mut self, heroes: &Self::Heroes) -> Result<f64>;

    fn work(&self) -> u64;

    /// The memory that they take, in states.
    fn states(heroes: &Self::Heroes) -> usize;
}

/// Some abilities by their index, each with all its slots.
pub type Change = Vec<(usize, Vec<usize>)>;

/// Stops that go otherwise, each with the heroes after it and its score.
type Replayed<M> = Vec<(usize, <M as Model>::Heroes, f64)>;

pub struct Scorer<'t, M: Model> {
    timeline: &'t Timeline,
    model: M,
    has_goal: bool,
    mercy: f64,
    schedule: Schedule,
    /// By stop: the positions of the uses just before it, and the steps whose reductions are in force. Both ascend.
    uses: Vec<SmallVec<[usize; 2]>>,
    reductions: Vec<SmallVec<[usize; 4]>>,
    /// By stop: the heroes before it and those uses, and what both add to the score.
    heroes: Vec<M::Heroes>,
    scores: Vec<f64>,
}

impl<'t, M: Model> Scorer<'t, M> {
    /// For the schedule that uses nothing. It has no score before it has a [mercy](Self::set_mercy).
    pub fn new(timeline: &'t Timeline, mut model: M, has_goal: bool) -> Self {
        let stops = timeline.stops.len();
        let mut scorer = Self {
            timeline,
            heroes: vec![model.first_heroes()],
            model,
            has_goal,
            mercy: 1.0,
            schedule: vec![Vec::new(); timeline.abilities.len()],
            uses: vec![SmallVec::new(); stops],
            reductions: vec![SmallVec::new(); stops],
            scores: Vec::new(),
        };
        for &(position, step, end) in &timeline.fixed_reductions {
            scorer.toggle_reduction(timeline.stop_after(position), step, end, true);
        }
        scorer
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    pub fn score(&self) -> f64 {
        self.scores.iter().sum()
    }

    pub fn work(&self) -> u64 {
        self.model.work()
    }

    /// Scores the whole schedule anew. To fail at a stop then does not end a run, but leaves this share of its weight.
    pub fn set_mercy(&mut self, mercy: f64) -> Result<()> {
        self.mercy = mercy;
        self.heroes.truncate(1);
        self.scores.clear();
        let mut states = 0;
        for stop in 0..self.timeline.stops.len() {
            let (after, score) = self.play(stop, &self.heroes[stop].clone())?;
            states += M::states(&after);
            admit(states)?;
            self.heroes.push(after);
            self.scores.push(score);
        }
        Ok(())
    }

    /// It then has no score before it has a mercy again.
    pub fn go_back_to(&mut self, schedule: &Schedule) {
        self.exchange(&mut schedule.iter().cloned().enumerate().collect());
    }

    /// Leaves out each use that adds less than `least` to the score.
    pub fn drop_uses_below(&mut self, least: f64) -> Result<()> {
        for ability in 0..self.schedule.len() {
            for index in (0..self.schedule[ability].len()).rev() {
                let mut slots = self.schedule[ability].clone();
                slots.remove(index);
                self.try_change(vec![(ability, slots)], -least)?;
            }
        }
        Ok(())
    }

    /// Makes `change` if that adds at least `least_gain` to the score.
    pub fn try_change(&mut self, mut change: Change, least_gain: f64) -> Result<()> {
        let touched = self.exchange(&mut change);
        let Some(replayed) = self.replay(&touched, least_gain)? else {
            self.exchange(&mut change);
            return Ok(());
        };
        for (stop, after, score) in replayed {
            self.heroes[stop + 1] = after;
            self.scores[stop] = score;
        }
        Ok(())
    }

    /// `None` if the gain is too small.
    fn replay(&mut self, touched: &[Range<usize>], least_gain: f64) -> Result<Option<Replayed<M>>> {
        let mut replayed: Replayed<M> = Vec::new();
        let mut gain = 0.0;
        let mut next = 0;
        for stops in touched {
            if stops.end <= next {
                continue;
            }
            next = next.max(stops.start);
            // No later stop can do better than to lose nobody.
            let mut most_to_gain = if self.has_goal { f64::INFINITY } else { -self.scores[next..].iter().sum::<f64>() };
            let mut heroes = self.heroes[next].clone();
            while next < stops.end || (next < self.scores.len() && !self.model.are_alike(&heroes, &self.heroes[next])) {
                let (after, score) = self.play(next, &heroes)?;
                gain += score - self.scores[next];
                most_to_gain += self.scores[next];
                if gain + most_to_gain < least_gain {
                    return Ok(None);
                }
                heroes.clone_from(&after);
                replayed.push((next, after, score));
                next += 1;
            }
        }
        Ok((gain >= least_gain).then_some(replayed))
    }

    fn play(&mut self, stop: usize, heroes: &M::Heroes) -> Result<(M::Heroes, f64)> {
        let of_failure = |failed: f64| (-failed * (1.0 - self.mercy)).ln_1p();
        let mut score = 0.0;
        let mut after_uses = None;
        for &position in &self.uses[stop] {
            let before = after_uses.as_ref().unwrap_or(heroes);
            let (after, failed) = self.model.play(before, Piece::Occurrence(position), &[], !position, self.mercy)?;
            after_uses = Some(after);
            score += of_failure(failed);
        }
        let before = after_uses.as_ref().unwrap_or(heroes);
        let piece = self.timeline.stops[stop].piece;
        let (after, failed) = self.model.play(before, piece, &self.reductions[stop], stop, self.mercy)?;
        score += of_failure(failed);
        if self.has_goal && stop + 1 == self.timeline.stops.len() {
            score += self.model.mean(&after)?.max(LEAST_MEAN).ln();
        }
        Ok((after, score))
    }

    /// Swaps the slots of `change` with those of the schedule. Gives the stops that this touches, by their start.
    fn exchange(&mut self, change: &mut Change) -> Vec<Range<usize>> {
        let mut touched = Vec::new();
        for (index, slots) in change {
            let ability = &self.timeline.abilities[*index];
            std::mem::swap(&mut self.schedule[*index], slots);
            let only_in = |own: &[usize], other: &[usize]| -> Vec<usize> {
                own.iter().copied().filter(|slot| other.binary_search(slot).is_err()).collect()
            };
            let now = &self.schedule[*index];
            for (differing, is_used) in [(only_in(slots, now), false), (only_in(now, slots), true)] {
                for slot in differing {
                    let position = ability.positions[slot];
                    let stop = self.timeline.stop_after(position);
                    toggle(&mut self.uses[stop], position, is_used);
                    let end = self.toggle_reduction(stop, ability.step, ability.times[slot] + ability.lasts, is_used);
                    touched.push(stop..end.max(stop + 1));
                }
            }
        }
        touched.sort_by_key(|stops| stops.start);
        touched
    }

    /// For the stops from `first` on that come before `end`. Gives the one after them.
    fn toggle_reduction(&mut self, first: usize, step: usize, end: Millis, is_in_force: bool) -> usize {
        let stops = &self.timeline.stops;
        let after = first + stops[first..].partition_point(|stop| stop.at < end);
        for stop in (first..after).filter(|&stop| stops[stop].may_strike) {
            toggle(&mut self.reductions[stop], step, is_in_force);
        }
        after
    }
}

/// Refuses a model that would hold so many `states`. Two searches have a model and a scorer each.
pub fn admit(states: usize) -> Result<()> {
    if states > limits::STATES / 4 { Err(Error::limit("the timeline is too large for this model")) } else { Ok(()) }
}

/// Adds `item` to an ascending list, or takes it out once.
fn toggle<A: smallvec::Array<Item = usize>>(list: &mut SmallVec<A>, item: usize, is_added: bool) {
    let place = list.partition_point(|&other| other < item);
    if is_added {
        list.insert(place, item);
    } else {
        list.remove(place);
    }
}
