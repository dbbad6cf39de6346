//! The order that a local search holds, and what a change of it would score.
//!
//! A tour lists only the steps that are worth a choice. *Pick-ups*, such as gems and keys, cost nothing and are
//! taken as soon as they are open, and the goal comes last by itself. A change need not be a valid order: a step
//! that is not yet open waits until it is, and an optional one that never opens is left out. So to move a door is
//! to move all that lies behind it.

use super::pickups::pickups;
use super::prices::{Loans, Prices};
use crate::diagnostic::Result;
use crate::rules::{PlainEffect, Vitals};
use crate::solve::plan::groups::Masks;
use crate::solve::plan::outcomes::StepOutcome;
use crate::solve::plan::problem::OrderProblem;
use crate::solve::plan::walker::{WORK_PER_STEP, Walker, Waypoint};

/// A change after which more steps wait than this is hardly a good one, and slow to play.
const MOST_WAITING: usize = 24;
/// Where the sums of a step do not say how much HP it needs, the loan is doubled at most so often.
const MOST_DOUBLINGS: usize = 8;

/// A point of a tour, with what the loans up to there cost.
#[derive(Clone)]
pub struct TourStage {
    pub point: Waypoint,
    cost: f64,
    /// The steps so far that have borrowed HP, and items.
    hp_loans: u32,
    item_loans: u32,
}

impl TourStage {
    #[inline]
    fn copy_from(&mut self, other: &Self) {
        self.point.copy_from(&other.point);
        self.cost = other.cost;
        self.hp_loans = other.hp_loans;
        self.item_loans = other.item_loans;
    }

    fn score(&self) -> f64 {
        self.point.hero.hp as f64 - self.cost
    }
}

/// Other steps in the place of those from `first` on.
#[derive(Default)]
pub struct TourChange {
    pub first: usize,
    pub steps: Vec<usize>,
    /// How many of them are the last ones of the tour, unchanged.
    pub same_at_end: usize,
    /// Whether a step that cannot be paid for waits until it can, and does not borrow.
    pub waits_for_items: bool,
}

/// A tour written out.
#[derive(Default)]
pub struct Log {
    /// With its pick-ups and its goal.
    pub order: Vec<usize>,
    pub loans: Loans,
}

pub struct Tour<'s> {
    pub walker: Walker<'s>,
    pub prices: Prices,
    /// By group.
    pub is_pickup: Vec<bool>,
    pickups_behind: Vec<Masks>,
    /// By item, the least that any step takes of it. Debts are counted in these.
    item_units: Vec<f64>,
    is_uncapped: bool,

    pub steps: Vec<usize>,
    /// Before each step, and after the last. Any further ones are spare.
    pub stages: Vec<TourStage>,
    /// After the goal.
    end: TourStage,

    /// Of the change that is being played.
    trial: TourStage,
    taken: Vec<usize>,
    /// The steps that wait to be opened, with a mark for each by group; and those that wait for anything else.
    closed: Vec<usize>,
    is_closed: Vec<bool>,
    unable: Vec<usize>,
    may_have_opened: bool,
    to_pick_up: Vec<usize>,
    /// Present while the whole order and its loans are written down.
    log: Option<Log>,
}

impl<'s> Tour<'s> {
    /// A tour without steps, which has yet to be given some and [played](Self::play_anew).
    pub fn new(problem: &OrderProblem, mut walker: Walker<'s>) -> Result<Self> {
        let groups = walker.groups;
        let is_pickup = pickups(problem);
        let pickups_among = |others: &[usize]| {
            groups.top_bits_of(&others.iter().copied().filter(|&other| is_pickup[other]).collect::<Vec<_>>())
        };
        let start = TourStage { point: walker.start(), cost: 0.0, hp_loans: 0, item_loans: 0 };
        let mut item_units = vec![f64::INFINITY; start.point.items.counts().len()];
        for group in 0..groups.list.len() {
            let Some(outcome) = walker.outcome(group, start.point.stats, start.point.hero.hp)? else { continue };
            for taken in &walker.outcomes.trade(&outcome).takes {
                item_units[taken.item] = item_units[taken.item].min(taken.count as f64);
            }
        }
        Ok(Self {
            prices: Prices::new(groups.list.len(), item_units.len(), 1.0, 1.0),
            pickups_behind: groups.list.iter().map(|group| pickups_among(&group.dependents)).collect(),
            item_units: item_units.into_iter().map(|unit| if unit.is_finite() { unit } else { 1.0 }).collect(),
            is_uncapped: problem.route.scenario.unlimited(),
            walker,
            steps: Vec::new(),
            stages: vec![start.clone()],
            end: start.clone(),
            trial: start,
            taken: Vec::new(),
            closed: Vec::new(),
            is_closed: vec![false; is_pickup.len()],
            unable: Vec::new(),
            may_have_opened: false,
            to_pick_up: Vec::new(),
            log: None,
            is_pickup,
        })
    }

    /// The final HP, less what the loans cost.
    pub fn score(&self) -> f64 {
        self.end.score()
    }

    /// The final HP, unless anything is borrowed.
    pub fn hp(&self) -> Option<i64> {
        (self.end.hp_loans == 0 && self.end.item_loans == 0).then_some(self.end.point.hero.hp)
    }

    /// Whether a tour lists the steps of `group`.
    pub fn is_a_choice(&self, group: usize) -> bool {
        !self.is_pickup[group] && self.walker.groups.goal != Some(group)
    }

    /// Plays the tour from the start, as is due when its steps or the prices were set. `None` if a required step is
    /// left, and the tour is then of no use.
    pub fn play_anew(&mut self) -> Result<Option<Log>> {
        let steps = self.steps.clone();
        self.log = Some(Default::default());
        self.trial = TourStage { point: self.walker.start(), cost: 0.0, hp_loans: 0, item_loans: 0 };
        self.to_pick_up = (0..self.is_pickup.len()).rev().filter(|&group| self.is_pickup[group]).collect();
        self.pick_up()?;
        self.stages[0].copy_from(&self.trial);
        let is_complete = self.play::<true>(&TourChange { steps, ..TourChange::default() }, f64::NEG_INFINITY)?;
        Ok(self.log.take().filter(|_| is_complete))
    }

    /// Makes `change` if it scores at least `threshold`, and says whether it did.
    #[inline]
    pub fn try_change(&mut self, change: &TourChange, threshold: f64) -> Result<bool> {
        Ok(self.play::<false>(change, threshold)? && self.play::<true>(change, f64::NEG_INFINITY)?)
    }

    /// Says whether `change` takes every required step and scores at least `threshold`. If it is `KEPT`, the tour is
    /// overwritten on the way.
    fn play<const KEPT: bool>(&mut self, change: &TourChange, threshold: f64) -> Result<bool> {
        self.walker.outcomes.make_room();
        self.trial.copy_from(&self.stages[change.first]);
        self.taken.clear();
        self.unable.clear();
        for group in self.closed.drain(..) {
            self.is_closed[group] = false;
        }
        let verdict = self.play_steps::<KEPT>(change, threshold)?;
        self.walker.outcomes.charge(2 * WORK_PER_STEP * (self.taken.len() + 1))?;
        if let Some(verdict) = verdict {
            if KEPT {
                self.steps[change.first..][..self.taken.len()].copy_from_slice(&self.taken);
            }
            return Ok(verdict);
        }
        let is_complete = self.finish()?;
        if KEPT {
            self.steps.splice(change.first.., self.taken.iter().copied());
            self.end.copy_from(&self.trial);
        }
        Ok(is_complete && self.trial.score() >= threshold)
    }

    /// Gives a verdict if there is one before the last step.
    #[inline(always)]
    fn play_steps<const KEPT: bool>(&mut self, change: &TourChange, threshold: f64) -> Result<Option<bool>> {
        let mut may_rejoin = self.log.is_none();
        for (index, &group) in change.steps.iter().enumerate() {
            let steps_left = change.steps.len() - index;
            if may_rejoin && steps_left <= change.same_at_end && self.taken.len() == index {
                // If the tour is as long as before, the stage there has not been overwritten, since each is written
                // just before its step is taken.
                let is_as_long = change.first + change.steps.len() == self.steps.len();
                let old = &self.stages[self.steps.len() - steps_left];
                if (is_as_long || !KEPT) && self.has_caught_up_with(old) {
                    may_rejoin = false;
                    if let Some(verdict) = self.verdict_on_rejoining(old, is_as_long, threshold) {
                        return Ok(Some(verdict));
                    }
                }
            }
            if !self.take_or_wait::<KEPT>(group, change)? {
                if !KEPT && self.closed.len() + self.unable.len() > MOST_WAITING {
                    return Ok(Some(false));
                }
            } else if self.may_have_opened || !self.unable.is_empty() {
                self.retry_the_waiting::<KEPT>(change)?;
            }
        }
        if KEPT {
            self.note_stage(change.first + self.taken.len());
        }
        Ok(None)
    }

    /// Whether the hero of the trial has the stats of the stage `old`, and has done at least as much.
    #[inline(always)]
    fn has_caught_up_with(&self, old: &TourStage) -> bool {
        let point = &self.trial.point;
        point.stats == old.point.stats && self.walker.groups.has_finished_all_of(&point.done, &old.point.done)
    }

    /// The verdict on a change that has caught up with the stage `old` of the tour, and goes on with the same steps.
    /// `None` if it takes playing those to tell.
    fn verdict_on_rejoining(&self, old: &TourStage, is_as_long: bool, threshold: f64) -> Option<bool> {
        let (point, old_point) = (&self.trial.point, &old.point);
        let has_more_items = point.items.counts().iter().zip(old_point.items.counts()).any(|(new, old)| new > old);
        let may_spare_a_debt = has_more_items && self.end.item_loans > 0;
        if may_spare_a_debt || point.hero != (Vitals { hp: point.hero.hp, ..old_point.hero }) {
            return None;
        }
        let more_hp = (point.hero.hp - old_point.hero.hp) as f64;
        let more_cost = self.trial.cost - old.cost;
        let has_same_loans = (self.trial.hp_loans, self.trial.item_loans) == (old.hp_loans, old.item_loans);
        let has_done_the_same = is_as_long && point.done == old_point.done && point.items == old_point.items;
        if has_done_the_same && more_hp == 0.0 && more_cost == 0.0 && has_same_loans {
            return Some(self.score() >= threshold);
        }
        // More HP may spare a later loan, and less may make no difference where heals are wasted.
        let borrows_later = self.end.hp_loans > old.hp_loans;
        let most_gained = if more_hp < 0.0 && !self.is_uncapped {
            0.0
        } else if borrows_later {
            more_hp * (1.0 + self.prices.hp)
        } else {
            more_hp
        };
        (self.score() + most_gained - more_cost < threshold).then_some(false)
    }

    #[inline(always)]
    fn note_stage(&mut self, index: usize) {
        match self.stages.get_mut(index) {
            Some(stage) => stage.copy_from(&self.trial),
            None => self.stages.push(self.trial.clone()),
        }
    }

    /// Says whether the step was taken.
    #[inline(always)]
    fn take_or_wait<const KEPT: bool>(&mut self, group: usize, change: &TourChange) -> Result<bool> {
        // A change may have more copies of a step than there are.
        if self.walker.groups.list[group].is_done(&self.trial.point.done) {
            return Ok(false);
        }
        if !self.walker.groups.is_open(group, &self.trial.point.done) {
            self.closed.push(group);
            self.is_closed[group] = true;
            return Ok(false);
        }
        if KEPT {
            self.note_stage(change.first + self.taken.len());
        }
        if !self.take(group, change.waits_for_items)? {
            self.unable.push(group);
            return Ok(false);
        }
        self.taken.push(group);
        if !self.to_pick_up.is_empty() {
            self.pick_up()?;
        }
        Ok(true)
    }

    /// Takes the waiting steps that can now be taken, until none is left that can.
    fn retry_the_waiting<const KEPT: bool>(&mut self, change: &TourChange) -> Result<()> {
        let mut next_unable = 0;
        loop {
            let is_open = |&group: &usize| self.walker.groups.is_open(group, &self.trial.point.done);
            let opened = if self.may_have_opened { self.closed.iter().position(is_open) } else { None };
            self.may_have_opened = opened.is_some();
            let group = match opened {
                Some(index) => self.closed.remove(index),
                None if next_unable < self.unable.len() => self.unable.remove(0),
                None => return Ok(()),
            };
            self.is_closed[group] = false;
            next_unable = if self.take_or_wait::<KEPT>(group, change)? { 0 } else { next_unable + 1 };
        }
    }

    /// Takes one copy of an open `group`, and notes what that opens. Says whether it did.
    #[inline(always)]
    fn take(&mut self, group: usize, waits_for_items: bool) -> Result<bool> {
        if !self.walker.take_quickly(&mut self.trial.point, group) && !self.take_with_loans(group, waits_for_items)? {
            return Ok(false);
        }
        if let Some(Log { order, .. }) = &mut self.log {
            order.push(group);
        }
        let groups = self.walker.groups;
        groups.for_each_unfinished(&self.pickups_behind[group], &self.trial.point.done, |pickup| {
            self.to_pick_up.push(pickup)
        });
        if !self.closed.is_empty() {
            self.may_have_opened |= groups.list[group].dependents.iter().any(|&other| self.is_closed[other]);
        }
        Ok(true)
    }

    #[inline(never)]
    fn take_with_loans(&mut self, group: usize, waits_for_items: bool) -> Result<bool> {
        let point = &self.trial.point;
        let Some(mut outcome) = self.walker.outcome(group, point.stats, point.hero.hp)? else { return Ok(false) };
        let lacks_items = point.items.lack(self.walker.outcomes.trade(&outcome)).is_some();
        if lacks_items && waits_for_items {
            return Ok(false);
        }
        let hero = match self.walker.play(group, &outcome, point.hero)? {
            Some(hero) => hero,
            None => match self.borrow_hp(group, &mut outcome)? {
                Some(hero) => hero,
                None => return Ok(false),
            },
        };
        if lacks_items {
            self.borrow_items(group, &outcome);
        }
        self.trial.point.hero = hero;
        self.walker.pass(&mut self.trial.point, group, &outcome);
        Ok(true)
    }

    fn pick_up(&mut self) -> Result<()> {
        while let Some(index) = self.to_pick_up.pop() {
            let group = &self.walker.groups.list[index];
            while !group.is_done(&self.trial.point.done)
                && group.is_open(&self.trial.point.done)
                && self.take(index, true)?
            {}
        }
        Ok(())
    }

    /// The hero after a step that is fatal, had there been just enough HP. `None` if no loan helps.
    fn borrow_hp(&mut self, group: usize, outcome: &mut StepOutcome) -> Result<Option<Vitals>> {
        let Waypoint { hero, stats, .. } = self.trial.point;
        if outcome.sums.damage >= PlainEffect::FATAL {
            return Ok(None);
        }
        let mut loan = (outcome.sums.damage - hero.shield - hero.hp + 1).max(1);
        for _ in 0..MOST_DOUBLINGS {
            let richer = Vitals { hp: hero.hp.saturating_add(loan).min(PlainEffect::FATAL), ..hero };
            let Some(for_richer) = self.walker.outcome(group, stats, richer.hp)? else { break };
            if let Some(after) = self.walker.play(group, &for_richer, richer)? {
                *outcome = for_richer;
                self.trial.cost += loan as f64 * (1.0 + self.prices.hp);
                self.trial.hp_loans += 1;
                return Ok(Some(after));
            }
            loan = loan.saturating_mul(2).max(hero.hp);
        }
        Ok(None)
    }

    fn borrow_items(&mut self, group: usize, outcome: &StepOutcome) {
        for taken in &self.walker.outcomes.trade(outcome).takes {
            let owed =
                (i128::from(taken.count) - self.trial.point.items.counts()[taken.item]).clamp(0, i64::MAX.into());
            self.trial.cost += owed as i64 as f64 / self.item_units[taken.item] * self.prices.debt_after[group];
        }
        self.trial.item_loans += 1;
        if let Some(Log { loans, .. }) = &mut self.log {
            loans.groups.push(group);
        }
    }

    /// Takes the goal, and settles the debts. Says whether every required step is done.
    fn finish(&mut self) -> Result<bool> {
        if let Some(goal) = self.walker.groups.goal {
            let group = &self.walker.groups.list[goal];
            if self.trial.point.required_left != group.copies || !group.is_open(&self.trial.point.done) {
                return Ok(false);
            }
            while !group.is_done(&self.trial.point.done) && self.take(goal, false)? {}
            self.to_pick_up.clear();
        }
        for (item, &count) in self.trial.point.items.counts().iter().enumerate().filter(|&(_, &count)| count < 0) {
            self.trial.cost -= count as f64 / self.item_units[item] * self.prices.debt_at_end[item];
            if let Some(Log { loans, .. }) = &mut self.log {
                loans.items.push(item);
            }
        }
        if let Some(Log { loans, .. }) = &mut self.log {
            loans.has_hp = self.trial.hp_loans > 0;
        }
        Ok(self.trial.point.required_left == 0)
    }
}
