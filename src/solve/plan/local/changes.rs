//! The changes of a tour that a local search tries.
//!
//! They move, swap, add or drop steps, fetch a step earlier by some way, or open another way to what lies behind it.

use fastrand::Rng;

use super::paths::{PathFinder, PathRequest};
use super::tour::{Tour, TourChange};
use crate::diagnostic::Result;

/// The longest block of steps that is moved as one.
const LONGEST_BLOCK: usize = 6;
/// Half of the moves go no further than this, since those are the likeliest to help and the quickest to play.
const NEARBY: usize = 10;

/// The share of the steps that are brought forward which are picked among those that raise a stat.
const GAINS_SHARE: f64 = 0.4;
/// The share of changes in which a step waits for its items, and does not borrow them.
const WAITING_SHARE: f64 = 0.45;

#[derive(Clone, Copy)]
enum ChangeKind {
    /// Moves a block of steps.
    Shift,
    Swap,
    /// Takes a step earlier, with the steps that open it.
    Pull,
    /// The same by any cheap way, so that it may take steps that the tour has not.
    Fetch,
    /// Adds a step, with the steps that open it.
    Add,
    /// Leaves out a step, and so all that lies behind it alone.
    Drop,
    /// Adds one step and drops another.
    Exchange,
    /// Drops a step, and opens another way to what lies behind it.
    Reroute,
}

pub struct Changes {
    /// The one that was last made up.
    pub change: TourChange,
    paths: PathFinder,
    /// Each as often as it is to be tried.
    kinds: Vec<ChangeKind>,
    /// The groups that raise a stat.
    gains: Vec<usize>,
    /// The tour with the change.
    steps: Vec<usize>,
}

impl Changes {
    /// `unit` is the HP of a typical step.
    pub fn new(tour: &mut Tour, unit: f64) -> Result<Self> {
        let groups = tour.walker.groups;
        let mut weights = vec![(ChangeKind::Shift, 6), (ChangeKind::Swap, 2)];
        if groups.list.iter().any(|group| !group.dependents.is_empty()) {
            weights.push((ChangeKind::Pull, 3));
        }
        if groups.list.iter().any(|group| !group.required) {
            weights.extend([(ChangeKind::Add, 2), (ChangeKind::Drop, 1), (ChangeKind::Exchange, 1)]);
        }
        if groups.list.iter().any(|group| group.openers.len() > 1) {
            weights.extend([(ChangeKind::Fetch, 2), (ChangeKind::Reroute, 6)]);
        }
        let start = tour.walker.start();
        let mut gains = Vec::new();
        for group in 0..groups.list.len() {
            let outcome = tour.walker.outcome(group, start.stats, start.hero.hp)?;
            gains.extend(outcome.filter(|outcome| outcome.stats_after != start.stats).map(|_| group));
        }
        Ok(Self {
            change: TourChange::default(),
            paths: PathFinder::new(groups.list.len(), unit),
            kinds: weights.into_iter().flat_map(|(kind, weight)| std::iter::repeat_n(kind, weight)).collect(),
            gains,
            steps: Vec::new(),
        })
    }

    /// Makes up a change of `tour`. Says whether it differs from the tour.
    pub fn make_up(&mut self, tour: &mut Tour, rng: &mut Rng) -> Result<bool> {
        self.steps.clone_from(&tour.steps);
        let kind = if self.steps.is_empty() { ChangeKind::Add } else { self.kinds[rng.usize(..self.kinds.len())] };
        let is_made = match kind {
            ChangeKind::Shift => self.shift(rng),
            ChangeKind::Swap => self.swap(rng),
            ChangeKind::Pull => self.bring_forward(true, tour, rng)?,
            ChangeKind::Fetch => self.bring_forward(false, tour, rng)?,
            ChangeKind::Add => self.add(tour, rng)?,
            ChangeKind::Drop => self.drop(rng.usize(..self.steps.len()), tour),
            ChangeKind::Exchange => self.exchange(tour, rng)?,
            ChangeKind::Reroute => self.reroute(tour, rng)?,
        };
        if !is_made {
            return Ok(false);
        }
        let first = self.steps.iter().zip(&tour.steps).take_while(|(new, old)| new == old).count();
        let (new, old) = (&self.steps[first..], &tour.steps[first..]);
        self.change.first = first;
        self.change.steps.clear();
        self.change.steps.extend_from_slice(new);
        self.change.same_at_end = new.iter().rev().zip(old.iter().rev()).take_while(|(new, old)| new == old).count();
        self.change.waits_for_items = rng.f64() < WAITING_SHARE;
        Ok(!new.is_empty() || !old.is_empty())
    }

    /// An index up to `last`, which is often near `index`.
    fn place(index: usize, last: usize, rng: &mut Rng) -> usize {
        if rng.bool() { rng.usize(..=last) } else { rng.usize(index.saturating_sub(NEARBY)..=index + NEARBY).min(last) }
    }

    fn shift(&mut self, rng: &mut Rng) -> bool {
        let from = rng.usize(..self.steps.len());
        let length = if rng.bool() { 1 } else { rng.usize(1..=LONGEST_BLOCK).min(self.steps.len() - from) };
        let to = Self::place(from, self.steps.len() - length, rng);
        if to < from {
            self.steps[to..from + length].rotate_right(length);
        } else {
            self.steps[from..to + length].rotate_left(length);
        }
        true
    }

    fn swap(&mut self, rng: &mut Rng) -> bool {
        let index = rng.usize(..self.steps.len());
        let other = Self::place(index, self.steps.len() - 1, rng);
        self.steps.swap(index, other);
        true
    }

    /// A group, and often one that raises a stat.
    fn any_target(&self, tour: &Tour, rng: &mut Rng) -> Option<usize> {
        let groups = tour.walker.groups;
        let gain = rng.choice(&self.gains).filter(|_| rng.f64() < GAINS_SHARE);
        Some(gain.copied().unwrap_or_else(|| rng.usize(..groups.list.len())))
            .filter(|&group| groups.goal != Some(group))
    }

    /// Puts the path that was found at `index`, and takes its steps out of the rest.
    fn put_path_at(&mut self, index: usize, tour: &Tour) {
        self.paths.path.retain(|&step| !tour.is_pickup[step]);
        for &step in &self.paths.path {
            if let Some(later) = self.steps[index..].iter().position(|&other| other == step) {
                self.steps.remove(index + later);
            }
        }
        self.steps.splice(index..index, self.paths.path.iter().copied());
    }

    fn bring_forward(&mut self, reuses_steps: bool, tour: &mut Tour, rng: &mut Rng) -> Result<bool> {
        let Some(target) = self.any_target(tour, rng) else { return Ok(false) };
        let group = &tour.walker.groups.list[target];
        let stages_before = tour.stages[..=tour.steps.len()].partition_point(|stage| !group.is_done(&stage.point.done));
        let Some(last) = stages_before.checked_sub(1) else { return Ok(false) };
        let index = Self::place(last.saturating_sub(NEARBY), last, rng);
        let is_found = self.paths.find(target, PathRequest { index, reuses_steps, avoided: None }, tour, rng)?;
        self.put_path_at(index, tour);
        Ok(is_found)
    }

    /// Finds the steps that the tour lacks for some step that it leaves out.
    fn find_addition(&mut self, tour: &mut Tour, rng: &mut Rng) -> Result<bool> {
        let groups = tour.walker.groups;
        let index = tour.steps.len();
        let left_out = || groups.unfinished(&tour.stages[index].point.done).filter(|&group| groups.goal != Some(group));
        let Some(target) = left_out().nth(rng.usize(..left_out().count().max(1))) else { return Ok(false) };
        let is_found = self.paths.find(target, PathRequest { index, reuses_steps: false, avoided: None }, tour, rng)?;
        self.paths.path.retain(|&step| !tour.is_pickup[step]);
        Ok(is_found)
    }

    fn add(&mut self, tour: &mut Tour, rng: &mut Rng) -> Result<bool> {
        let is_found = self.find_addition(tour, rng)?;
        let index = rng.usize(..=self.steps.len());
        self.steps.splice(index..index, self.paths.path.iter().copied());
        Ok(is_found)
    }

    fn drop(&mut self, index: usize, tour: &Tour) -> bool {
        let step = self.steps.remove(index);
        !tour.walker.groups.list[step].required
    }

    /// The first item that `step` takes at the start.
    fn item_taken(step: usize, tour: &mut Tour) -> Result<Option<usize>> {
        let start = &tour.stages[0].point;
        let outcome = tour.walker.outcome(step, start.stats, start.hero.hp)?;
        Ok(outcome.and_then(|outcome| tour.walker.outcomes.trade(&outcome).takes.first().map(|taken| taken.item)))
    }

    /// If the new steps take an item, so does the one that is dropped.
    fn exchange(&mut self, tour: &mut Tour, rng: &mut Rng) -> Result<bool> {
        if !self.find_addition(tour, rng)? {
            return Ok(false);
        }
        let mut item = None;
        for &step in &self.paths.path {
            item = item.or(Self::item_taken(step, tour)?);
        }
        for _ in 0..self.steps.len() {
            let dropped = rng.usize(..self.steps.len());
            if Self::item_taken(self.steps[dropped], tour)? == item {
                let is_dropped = self.drop(dropped, tour);
                let index = if rng.bool() { dropped } else { rng.usize(..=self.steps.len()) };
                self.steps.splice(index..index, self.paths.path.iter().copied());
                return Ok(is_dropped);
            }
        }
        Ok(false)
    }

    fn reroute(&mut self, tour: &mut Tour, rng: &mut Rng) -> Result<bool> {
        let groups = tour.walker.groups;
        let index = rng.usize(..self.steps.len());
        let dropped = self.steps[index];
        let done = &tour.stages[index].point.done;
        let behind = || groups.list[dropped].dependents.iter().filter(|&&other| !groups.is_open(other, done));
        let Some(&target) = behind().nth(rng.usize(..behind().count().max(1))) else { return Ok(false) };
        let request = PathRequest { index, reuses_steps: true, avoided: Some(dropped) };
        if !self.drop(index, tour) || !self.paths.find(target, request, tour, rng)? {
            return Ok(false);
        }
        self.paths.path.retain(|&step| groups.goal != Some(step));
        self.put_path_at(index, tour);
        Ok(true)
    }
}
