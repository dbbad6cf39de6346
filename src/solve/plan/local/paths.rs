//! The steps that it takes to open another, by a way that is cheap but not always the same.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use smallvec::SmallVec;

use super::tour::Tour;
use crate::diagnostic::Result;

/// Prerequisites of prerequisites are followed so deep. A path that lacks some only waits for them.
const MOST_DEPTH: usize = 4;
/// A step that takes an item counts as the damage of so many typical steps.
const DOOR_COST: f64 = 0.5;
/// A step that is reused keeps this share of its cost, which still tells short ways from long ones.
const REUSED_SHARE: f64 = 0.01;
/// Each cost is multiplied by a random factor, from this to one more.
const LEAST_FACTOR: f64 = 0.2;
/// The work of looking at one step, in scalar operations.
const WORK_PER_VISIT: usize = 8;

/// What a path is sought for.
#[derive(Clone, Copy)]
pub struct PathRequest {
    /// The index in the tour at which it starts.
    pub index: usize,
    /// Whether the steps that the tour takes later cost only [`REUSED_SHARE`] of their price.
    pub reuses_steps: bool,
    pub avoided: Option<usize>,
}

pub struct PathFinder {
    /// The steps of the paths that were last found, each after those that it needs.
    pub path: Vec<usize>,
    /// In HP.
    door_cost: f64,
    /// By group: the number of the last search that came to it, and the step that it opens there.
    visits: Vec<(u64, usize)>,
    searches: u64,
    /// The bits of costs, which sort as the costs do.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
}

impl PathFinder {
    /// `unit` is the HP of a typical step.
    pub fn new(groups: usize, unit: f64) -> Self {
        let door_cost = DOOR_COST * unit;
        Self { path: Vec::new(), door_cost, visits: vec![(0, 0); groups], searches: 0, queue: BinaryHeap::new() }
    }

    /// Sets `path` to `target` with the steps that open it. Says whether there are such.
    pub fn find(&mut self, target: usize, request: PathRequest, tour: &mut Tour, rng: &mut Rng) -> Result<bool> {
        self.path.clear();
        self.add(target, 0, request, tour, rng)
    }

    fn add(
        &mut self,
        target: usize,
        depth: usize,
        request: PathRequest,
        tour: &mut Tour,
        rng: &mut Rng,
    ) -> Result<bool> {
        let groups = tour.walker.groups;
        let Some(first) = self.search(target, request, tour, rng)? else { return Ok(false) };
        let chain = std::iter::successors(Some(first), |&step| (step != target).then(|| self.visits[step].1));
        let chain: SmallVec<[usize; 16]> = chain.collect();
        for step in chain {
            for &needed in groups.list[step].prerequisites.iter().filter(|_| depth < MOST_DEPTH) {
                let copies_left = groups.list[needed].copies_left(&tour.stages[request.index].point.done) as usize;
                if copies_left > 0 && !self.path.contains(&needed) {
                    if !self.add(needed, depth + 1, request, tour, rng)? {
                        return Ok(false);
                    }
                    self.path.extend(std::iter::repeat_n(needed, copies_left - 1));
                }
            }
            if !self.path.contains(&step) {
                // A step opens others only once all its copies are done.
                let copies_left = groups.list[step].copies_left(&tour.stages[request.index].point.done) as usize;
                self.path.extend(std::iter::repeat_n(step, if step == target { 1 } else { copies_left }));
            }
        }
        Ok(true)
    }

    /// Goes back from `target` by Dijkstra's method, and gives the first step that has a way in.
    fn search(&mut self, target: usize, request: PathRequest, tour: &mut Tour, rng: &mut Rng) -> Result<Option<usize>> {
        let groups = tour.walker.groups;
        self.searches += 1;
        self.visits[target].0 = self.searches;
        self.queue.clear();
        self.queue.push(Reverse((0, target)));
        while let Some(Reverse((cost, step))) = self.queue.pop() {
            let group = &groups.list[step];
            if group.has_a_way_in(&tour.stages[request.index].point.done) {
                return Ok(Some(step));
            }
            tour.walker.outcomes.charge(WORK_PER_VISIT * group.openers.len())?;
            for &opener in &group.openers {
                if self.visits[opener].0 == self.searches || [request.avoided, groups.goal].contains(&Some(opener)) {
                    continue;
                }
                self.visits[opener] = (self.searches, step);
                if let Some(own_cost) = self.cost_of(opener, request, tour, rng)? {
                    self.queue.push(Reverse(((f64::from_bits(cost) + own_cost).to_bits(), opener)));
                }
            }
        }
        Ok(None)
    }

    /// `None` if the hero cannot get past it there.
    fn cost_of(&self, step: usize, request: PathRequest, tour: &mut Tour, rng: &mut Rng) -> Result<Option<f64>> {
        let is_taken_later = tour.walker.groups.list[step].is_done(&tour.stages[tour.steps.len()].point.done);
        if tour.is_pickup[step] {
            return Ok(Some(0.0));
        }
        let point = &tour.stages[request.index].point;
        let Some(outcome) = tour.walker.outcome(step, point.stats, point.hero.hp)? else { return Ok(None) };
        let is_door = !tour.walker.outcomes.trade(&outcome).takes.is_empty();
        let cost = outcome.sums.damage as f64 + if is_door { self.door_cost } else { 0.0 };
        let discount = if request.reuses_steps && is_taken_later { REUSED_SHARE } else { 1.0 };
        Ok(Some(cost * discount * (LEAST_FACTOR + rng.f64())))
    }
}
