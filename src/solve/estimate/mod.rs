//! A run on a coarser grid of HP, where the exact one would take long. docs/odds.md gives the method.
//!
//! Every choice here goes by counted work and not by the clock, so the same scenario always gets the same estimate.

use super::fixed::run_if_fixed;
use super::result::{Detail, RunResult};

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
        self.exact(control)
    }

    fn exact(self, control: &Control) -> Result<RunResult> {
        match self.measure {
            Some(amount) => run::measure(self.scenario, amount, self.detail, control),
            None => run::run(self.scenario, self.order, self.detail, control),
        }
    }
}

/// Points a refusal for size to the estimate, unless that is what was refused.
pub fn suggest(error: Error, control: &Control) -> Error {
    if !error.is_too_large() || control.allows_estimates() {
        return error;
    }
    error.with_advice_first(Setting::Estimate + " counts HP on a coarser grid")
}
