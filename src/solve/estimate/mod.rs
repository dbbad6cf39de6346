//! A run on a coarser grid of HP, where the exact one would take long. docs/odds.md gives the method.
//!
//! Every choice here goes by counted work and not by the clock, so the same scenario always gets the same estimate.

use super::coarse::{CoarseHp, CoarsePass};
use super::fixed::run_if_fixed;
use super::result::{Detail, RunResult};
use super::scripted::Grids;
use super::{odds, run, scripted};
use crate::control::Control;
use crate::diagnostic::{Error, ErrorKind, Result, Setting};
use crate::math::Workspace;
use crate::model::{Amount, Scenario};
use crate::rules::{HealingRules, Order, Resolver, StatGains};

/// The cells of the first grid. With scripts the monster's HP multiplies the hero's, so there are fewer.
/// They double to multiples of 300, of which percentages and thirds are whole numbers.
const FIRST_CELLS: u64 = 150;
const FIRST_CELLS_WITH_SCRIPTS: u64 = 75;
/// Twice the cells take at most about so many times the work: two HPs, and the values of a roll.
const GREATEST_GROWTH: u64 = 8;
/// A grid is fine enough once its survival is this close to that on the grid before. Most of the error goes with the
/// square of a cell's width, so what is left of it is then less.
const CLOSE_ENOUGH: f64 = 0.001;
/// No grid is refined further if the next would take more than about five seconds.
const MOST_WORK: u64 = 100_000_000_000;
/// The exact run is tried only with so many states, since to fill more memory takes longer than an estimate.
const STATES_FOR_TRYING: usize = 3_000_000;

/// How much work an answer is worth: for trying the exact run, and again for the finest grid.
#[derive(Clone, Copy)]
pub struct Effort {
    work: u64,
}

impl Effort {
    /// About 0.3 s.
    pub const WHOLE_ANSWER: Self = Self { work: 6_000_000_000 };
    /// About 0.05 s, for one run in a search, a sweep or a curve.
    const ONE_OF_MANY: Self = Self { work: 1_000_000_000 };

    /// `control`, with the limits within which an exact run counts as quick.
    pub fn for_trying(self, control: &Control) -> Control {
        control.clone().within_work(self.work).max_states(control.state_limit().min(STATES_FOR_TRYING))
    }
}

/// A run that may be estimated.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub scenario: &'a Scenario,
    pub order: Order<'a>,
    pub detail: Detail,
    pub measure: Option<&'a Amount>,
    pub effort: Effort,
}

impl<'a> Question<'a> {
    /// The listed order, as the answer itself.
    pub fn whole(scenario: &'a Scenario, detail: Detail) -> Self {
        Self { scenario, order: Order::Listed, detail, measure: None, effort: Effort::WHOLE_ANSWER }
    }

    /// The listed order, as one run of many of which only the ending is wanted.
    pub fn one_of_many(scenario: &'a Scenario) -> Self {
        Self { effort: Effort::ONE_OF_MANY, ..Self::whole(scenario, Detail::default()) }
    }

    /// The exact run, unless `control` allows an estimate and that would take long.
    pub fn run(self, control: &Control) -> Result<RunResult> {
        if !control.allows_estimates() || self.detail.trace {
            return self.exact(control);
        }
        if let Some(run) = self.without_chance(control).map_err(|error| self.scenario.locate(error))? {
            return self.played_out(run, control);
        }
        match self.exact(&self.effort.for_trying(&control.quiet())) {
            Err(error) if error.is_too_large() => {}
            Ok(run) if run.is_undecided => return self.exact(control),
            found => return found,
        }
        match self.refine(control).map_err(|error| self.scenario.locate(error))? {
            Some(run) => self.played_out(run, control),
            None => self.exact(control),
        }
    }

    fn played_out(self, run: RunResult, control: &Control) -> Result<RunResult> {
        if !self.is_plain() {
            return Ok(run);
        }
        super::unwinnable::play_out(run, self.scenario, self.order, self.detail, control)
            .map_err(|error| self.scenario.locate(error))
    }

    fn is_plain(self) -> bool {
        self.scenario.is_plain() && self.measure.is_none()
    }

    fn exact(self, control: &Control) -> Result<RunResult> {
        match self.measure {
            Some(amount) => run::measure(self.scenario, amount, self.detail, control),
            None => run::run(self.scenario, self.order, self.detail, control),
        }
    }

    fn without_chance(self, control: &Control) -> Result<Option<RunResult>> {
        let Self { scenario, order, detail, measure, .. } = self;
        if self.is_plain() {
            run_if_fixed(scenario, order, detail, control)
        } else {
            scripted::run_if_fixed(scenario, order, detail, measure, control)
        }
    }

    /// Makes passes on ever finer grids. `None` once those are no coarser than HP itself.
    fn refine(self, control: &Control) -> Result<Option<RunResult>> {
        let mut cells = if self.is_plain() { FIRST_CELLS } else { FIRST_CELLS_WITH_SCRIPTS };
        let mut grids = Grids::default().refined(CoarseHp::new(self.full_hp(control)?, cells), cells);
        // The first pass also finds out which grids suit.
        let Some(mut last) = self.pass(&mut grids, control)? else { return Ok(None) };
        let mut change = None;
        let mut growth = GREATEST_GROWTH;
        loop {
            let is_close = change.is_some_and(|change| change <= CLOSE_ENOUGH);
            let next_work = last.work.saturating_mul(growth);
            if is_close && next_work > self.effort.work || change.is_some() && next_work > MOST_WORK {
                break;
            }
            // While passes are cheap, every other grid is skipped.
            let is_cheap = next_work.saturating_mul(growth * growth) <= self.effort.work;
            cells *= if is_cheap { 4 } else { 2 };
            let Some(hero) = grids.hero.take() else { break };
            grids = grids.refined(hero.refined(cells), cells);
            let pass = match self.pass(&mut grids, control) {
                Err(error) if error.kind() == ErrorKind::Limit && change.is_some() => break,
                pass => pass?,
            };
            let Some(pass) = pass else { return Ok(None) };
            change = Some((pass.run.survival - last.run.survival).abs());
            let ratio = pass.work as f64 / last.work.max(1) as f64;
            growth = (if is_cheap { ratio.sqrt() } else { ratio }.ceil() as u64).clamp(2, GREATEST_GROWTH);
            last = pass;
        }
        last.run.roughness = change.filter(|&change| change > CLOSE_ENOUGH);
        Ok(Some(last.run))
    }

    /// `None` if nothing in it would be coarser than it is.
    fn pass(self, grids: &mut Grids, control: &Control) -> Result<Option<CoarsePass>> {
        let Self { scenario, order, detail, measure, .. } = self;
        let pass = if !self.is_plain() {
            scripted::coarse_pass(scenario, order, detail, measure, grids, control)?
        } else if grids.unit().is_some() {
            odds::coarse_pass(scenario, order, detail, &mut grids.hero, control)?
        } else {
            return Ok(None);
        };
        Ok(pass.run.unit.is_some().then_some(pass))
    }

    /// Max HP at the start, or without one the HP.
    fn full_hp(self, control: &Control) -> Result<i64> {
        let workspace = &mut Workspace::new(control);
        let mut resolver = Resolver::new(self.scenario, workspace)?;
        let cap = resolver.healing(StatGains::default(), workspace)?.cap;
        Ok(if cap == HealingRules::UNCAPPED { resolver.start(workspace)?.hp } else { cap })
    }
}

/// Points a refusal for size to the estimate, unless that is what was refused.
pub fn suggest(error: Error, control: &Control) -> Error {
    if !error.is_too_large() || control.allows_estimates() {
        return error;
    }
    error.with_advice_first(Setting::Estimate + " counts HP on a coarser grid")
}

#[cfg(test)]
mod tests;
