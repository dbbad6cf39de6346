//! Playing one whole order of groups, step by step, from any point of it.

use super::groups::StepGroups;
use super::memory::MemoryBudget;
use super::outcomes::{OutcomeCache, STARTING_STATS, StatsId, StepOutcome};
use super::route::Route;
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::rules::{Inventory, Vitals};

/// Longer routes are not played over and over, since each change of an order takes time in its length.
pub const MOST_OCCURRENCES: u64 = 10_000;
/// The work of one step, in scalar operations.
pub const WORK_PER_STEP: usize = 5;

/// Where the hero is after some steps.
#[derive(Clone)]
pub struct Waypoint {
    pub done: Vec<u64>,
    pub items: Inventory,
    pub hero: Vitals,
    pub stats: StatsId,
    /// The copies of required steps that are left.
    pub required_left: u64,
}

impl Waypoint {
    /// Becomes `other`, without allocating.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.done.copy_from_slice(&other.done);
        self.items.copy_from(&other.items);
        self.hero = other.hero;
        self.stats = other.stats;
        self.required_left = other.required_left;
    }
}

pub struct Walker<'s> {
    route: &'s Route<'s>,
    pub groups: &'s StepGroups,
    pub outcomes: OutcomeCache<'s>,
}

/// An error in an order that is only tried, such as an overflow, merely rules that order out. A stop is passed on.
#[inline(always)]
fn or_none<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::Stopped => Err(error),
        Err(_) => Ok(None),
    }
}

impl<'s> Walker<'s> {
    pub fn new(route: &'s Route<'s>, groups: &'s StepGroups, budget: &MemoryBudget, control: &Control) -> Result<Self> {
        Ok(Self { route, groups, outcomes: OutcomeCache::new(route, groups, budget, control)? })
    }

    pub fn start(&self) -> Waypoint {
        Waypoint {
            done: self.groups.nothing_done.clone(),
            items: self.route.start_items.clone(),
            hero: self.route.start,
            stats: STARTING_STATS,
            required_left: self.groups.list.iter().filter(|group| group.required).map(|group| group.copies).sum(),
        }
    }

    /// What a step of `group` does to a hero with `stats` and `hp`. `None` if the hero cannot get past it.
    #[inline(always)]
    pub fn outcome(&mut self, group: usize, stats: StatsId, hp: i64) -> Result<Option<StepOutcome>> {
        Ok(or_none(self.outcomes.outcome(group, stats, hp))?.filter(|outcome| !outcome.stuck))
    }

    /// The hero after it, or `None` for a death.
    #[inline(always)]
    pub fn play(&mut self, group: usize, outcome: &StepOutcome, hero: Vitals) -> Result<Option<Vitals>> {
        Ok(or_none(self.outcomes.play(group, outcome, hero))?.flatten())
    }

    /// Moves `point` past a step of `group`, but for what that does to the hero's vitals.
    #[inline(always)]
    pub fn pass(&self, point: &mut Waypoint, group: usize, outcome: &StepOutcome) {
        let group = &self.groups.list[group];
        group.mark_one_done(&mut point.done);
        point.items.trade(self.outcomes.trade(outcome), 1);
        point.stats = outcome.stats_after;
        point.required_left -= u64::from(group.required);
    }

    /// The fast path for a step of an open `group`, which nearly all steps take: its outcome is remembered, and the
    /// hero pays and survives. Says whether it did so.
    #[inline(always)]
    pub fn take_quickly(&self, point: &mut Waypoint, group: usize) -> bool {
        let Some(outcome) = self.outcomes.known_sums(group, point.stats) else { return false };
        if point.items.lack(self.outcomes.trade(outcome)).is_some() || !outcome.sums.try_on(&mut point.hero) {
            return false;
        }
        self.pass(point, group, outcome);
        true
    }

    /// Takes a step of `group` if it is open, can be paid for and is survived. Says whether it did.
    pub fn take(&mut self, point: &mut Waypoint, group: usize) -> Result<bool> {
        self.outcomes.make_room();
        self.outcomes.charge(WORK_PER_STEP)?;
        if !self.groups.is_open(group, &point.done) {
            return Ok(false);
        }
        let Some(outcome) = self.outcome(group, point.stats, point.hero.hp)? else { return Ok(false) };
        if point.items.lack(self.outcomes.trade(&outcome)).is_some() {
            return Ok(false);
        }
        let Some(hero) = self.play(group, &outcome, point.hero)? else { return Ok(false) };
        point.hero = hero;
        self.pass(point, group, &outcome);
        Ok(true)
    }
}
