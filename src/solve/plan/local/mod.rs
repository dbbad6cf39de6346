//! A local search for good orders, by simulated annealing. It proves nothing.
//!
//! A *run* holds one [`tour`], and tries [`changes`] of it one after another. It keeps each that is better, and at
//! first also many that are worse, the fewer as its temperature falls. The hero may borrow HP and items, at
//! [`prices`] that rise until nothing is borrowed. Runs start afresh or from one of the [`elites`], and get longer.
//!
//! The numbers here are rules of thumb, found on real maps. No answer is wrong for them.

mod changes;
mod elites;
mod paths;
mod pickups;
mod prices;
#[cfg(test)]
mod tests;
mod tour;

use changes::Changes;
pub use elites::{Elite, Elites, Showcase};
use fastrand::Rng;
use prices::Prices;
use tour::{Log, Tour};

use super::goal::Goal;
use super::memory::MemoryBudget;
use super::problem::OrderProblem;
use super::walker::{MOST_OCCURRENCES, Walker, Waypoint};
use crate::control::Control;
use crate::diagnostic::Result;

/// Temperature and prices change so often in a run.
const TEMPERATURE_LEVELS: u64 = 400;
/// The first runs try so many changes for each step. Later ones try one for so many of all that were tried before,
/// so that whenever the search is stopped, it has made many runs, and some that are long for the time that it had.
const LEAST_CHANGES_PER_STEP: u64 = 100;
const EARLIER_CHANGES_PER_CHANGE: u64 = 5;
/// In typical steps: the loss of HP that is accepted about one time in three, at the start and at the end of a run.
const FIRST_TEMPERATURE: f64 = 0.2;
const LAST_TEMPERATURE: f64 = 0.004;
/// What suits one map does not suit the next, so each run takes its first temperature and its prices up to so
/// many times higher or lower.
const SPREAD: f64 = 2.0;
/// A run from an elite is cooler and stricter, or it would soon forget where it started.
const COOLING_FOR_ELITES: f64 = 0.6;
const STRICTNESS_FOR_ELITES: f64 = 5.0;
/// The work of making up a change, in scalar operations.
const WORK_PER_CHANGE: usize = 60;

pub struct LocalSearch<'s> {
    problem: &'s OrderProblem<'s>,
    budget: MemoryBudget,
    control: Control,
    goal: Goal,
    tour: Tour<'s>,
    changes: Changes,
    /// Every step that can be taken, which is where a fresh run starts.
    everything: Vec<usize>,
    /// The HP that a typical step takes or gives.
    unit: f64,
    rng: Rng,
    changes_tried: u64,
    pub elites: Elites,
}

/// How one run goes.
struct RunSettings {
    changes: u64,
    first_temperature: f64,
    strictness: f64,
}

impl<'s> LocalSearch<'s> {
    /// `None` if the route is too long or the budget too small, or if no loan gets the hero through the route.
    pub fn new(
        problem: &'s OrderProblem<'s>,
        budget: MemoryBudget,
        seed: u64,
        goal: Goal,
        control: &Control,
    ) -> Result<Option<Self>> {
        let OrderProblem { route, groups, .. } = problem;
        let occurrences = route.scenario.occurrences();
        let bytes_per_stage = size_of_val(&groups.nothing_done[..]) + size_of_val(route.start_items.counts());
        if occurrences > MOST_OCCURRENCES
            || occurrences as usize > budget.stat_sets
            || (occurrences as usize).saturating_mul(bytes_per_stage) > budget.layer_bytes
        {
            return Ok(None);
        }
        let mut tour = Tour::new(problem, Walker::new(route, groups, &budget, control)?)?;
        let copies = |group: usize| std::iter::repeat_n(group, groups.list[group].copies as usize);
        tour.steps = (0..groups.list.len()).filter(|&group| tour.is_a_choice(group)).flat_map(copies).collect();
        let Some(Log { order, .. }) = tour.play_anew()? else { return Ok(None) };
        let everything = tour.steps.clone();
        let unit = typical_hp(&order, &mut tour)?;
        let changes = Changes::new(&mut tour, unit)?;
        Ok(Some(Self {
            problem,
            budget,
            control: control.clone(),
            goal,
            tour,
            changes,
            everything,
            unit,
            rng: Rng::with_seed(seed),
            changes_tried: 0,
            elites: Elites::default(),
        }))
    }

    /// Makes one run. Even if it is stopped, the best order that it found is among the elites.
    pub fn next_run(&mut self) -> Result<()> {
        if self.tour.walker.outcomes.stat_sets_met() > self.budget.stat_sets / 2 {
            let walker = Walker::new(self.problem.route, self.problem.groups, &self.budget, &self.control)?;
            self.tour = Tour::new(self.problem, walker)?;
        }
        let (steps, settings) = self.plan_a_run();
        let mut best = None;
        let annealed = self.anneal(steps, &settings, &mut best);
        if let Some(best) = &best {
            self.elites.add(best);
        }
        annealed
    }

    /// The steps with which the next run starts, and its settings. Every other one starts from an elite.
    fn plan_a_run(&mut self) -> (Vec<usize>, RunSettings) {
        let least_changes = LEAST_CHANGES_PER_STEP * self.everything.len() as u64;
        let mut spread = || SPREAD.powf(2.0 * self.rng.f64() - 1.0);
        let mut settings = RunSettings {
            changes: least_changes.max(self.changes_tried / EARLIER_CHANGES_PER_CHANGE).max(1),
            first_temperature: FIRST_TEMPERATURE * self.unit * spread(),
            strictness: spread(),
        };
        let Some(elite) = self.elites.pick(&mut self.rng).filter(|_| self.rng.bool()) else {
            return (self.everything.clone(), settings);
        };
        settings.first_temperature *= COOLING_FOR_ELITES;
        settings.strictness *= STRICTNESS_FOR_ELITES;
        (elite.order.iter().copied().filter(|&group| self.tour.is_a_choice(group)).collect(), settings)
    }

    /// Notes in `best` the best order on the way that borrows nothing.
    fn anneal(&mut self, steps: Vec<usize>, settings: &RunSettings, best: &mut Option<Elite>) -> Result<()> {
        let items = self.problem.route.start_items.counts().len();
        self.tour.prices = Prices::new(self.problem.groups.list.len(), items, self.unit, settings.strictness);
        let cooling = LAST_TEMPERATURE * self.unit / settings.first_temperature;
        self.tour.steps = steps;
        for level in 0..TEMPERATURE_LEVELS {
            let progress = level as f64 / TEMPERATURE_LEVELS as f64;
            let Some(Log { loans, .. }) = self.tour.play_anew()? else { break };
            self.tour.prices.adjust(&loans, progress, 1.0 / TEMPERATURE_LEVELS as f64);
            self.tour.play_anew()?;
            let temperature = settings.first_temperature * cooling.powf(progress);
            for _ in 0..settings.changes.div_ceil(TEMPERATURE_LEVELS) {
                self.try_a_change(temperature, best)?;
            }
            let is_full = self.tour.walker.outcomes.stat_sets_met() > self.budget.stat_sets;
            if is_full || (self.goal != Goal::Best && best.is_some()) {
                break;
            }
        }
        Ok(())
    }

    fn try_a_change(&mut self, temperature: f64, best: &mut Option<Elite>) -> Result<()> {
        self.changes_tried += 1;
        self.tour.walker.outcomes.charge(WORK_PER_CHANGE)?;
        if self.changes.make_up(&mut self.tour, &mut self.rng)? {
            let threshold = self.tour.score() + temperature * self.rng.f64().ln();
            self.tour.try_change(&self.changes.change, threshold)?;
        }
        if self.tour.hp() > best.as_ref().map(|best| best.hp)
            && let Some(Log { order, .. }) = self.tour.play_anew()?
            && let Some(hp) = self.tour.hp()
        {
            *best = Some(Elite { order, hp });
        }
        Ok(())
    }
}

/// The median of the damage and the heals in `order`, as far as they are not 0.
fn typical_hp(order: &[usize], tour: &mut Tour) -> Result<f64> {
    let Waypoint { hero, mut stats, .. } = tour.walker.start();
    let mut amounts = Vec::new();
    for &group in order {
        if let Some(outcome) = tour.walker.outcome(group, stats, hero.hp)? {
            amounts.extend([outcome.sums.damage, outcome.sums.heal].into_iter().filter(|&amount| amount > 0));
            stats = outcome.stats_after;
        }
    }
    amounts.sort_unstable();
    Ok(amounts.get(amounts.len() / 2).map_or(1.0, |&median| median as f64))
}
