//! A local search for good orders, by simulated annealing. It proves nothing. docs/planning.md gives the method.
//!
//! A *run* holds one [`tour`], and tries [`changes`] of it one after another. It keeps each that is better, and at
//! first also many that are worse, the fewer as its temperature falls. The hero may borrow HP and items, at
//! [`prices`] that rise until nothing is borrowed. Runs start afresh or from one of the [`elites`], and get longer.
//!
//! The numbers here are rules of thumb, found on real maps. No answer is wrong for them.

mod changes;
mod elites;
mod paths;
mod prices;
mod tour;

use changes::Changes;
use elites::Elite;
pub use elites::{Elites, Showcase};
use fastrand::Rng;
use prices::Prices;
use tour::Tour;

use super::goal::Goal;
use super::memory::MemoryBudget;
use super::problem::Problem;
use super::walker::{MOST_OCCURRENCES, Point, Walker};
use crate::control::Control;
use crate::diagnostic::Result;

pub fn param(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

/// Temperature and prices change so often in a run.
const STAGES: u64 = 400;
/// The work of making up a change, in scalar operations.
const WORK_PER_CHANGE: usize = 60;

pub struct LocalSearch<'s> {
    problem: &'s Problem<'s>,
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
    runs: u64,
    changes_tried: u64,
    pub elites: Elites,
}

/// How one run goes.
struct Schedule {
    changes: u64,
    first_temperature: f64,
    strictness: f64,
}

impl<'s> LocalSearch<'s> {
    /// `None` if the route is too long or the budget too small, or if no loan gets the hero through the route.
    pub fn new(
        problem: &'s Problem<'s>,
        budget: MemoryBudget,
        seed: u64,
        goal: Goal,
        control: &Control,
    ) -> Result<Option<Self>> {
        let Problem { route, groups, .. } = problem;
        let occurrences = route.scenario.occurrences();
        let bytes_per_stage = size_of_val(&groups.nothing_done[..]) + size_of_val(route.start_items.counts());
        if occurrences > MOST_OCCURRENCES
            || occurrences as usize > budget.stat_sets
            || occurrences as usize * bytes_per_stage > budget.layer_bytes
        {
            return Ok(None);
        }
        let mut tour = Tour::new(problem, Walker::new(route, groups, &budget, control)?)?;
        let is_choice = |&group: &usize| !tour.is_pickup[group] && groups.goal != Some(group);
        let copies = |group: usize| std::iter::repeat_n(group, groups.list[group].copies as usize);
        let everything = (0..groups.list.len()).filter(is_choice).flat_map(copies).collect();
        let Some((order, _)) = tour.set(everything)? else { return Ok(None) };
        let everything = tour.steps.clone();
        let unit = typical_hp(&order, &mut tour)?;
        if param("V", 0.0) > 0.0 {
            eprintln!("unit {unit} tokens {}", everything.len());
        }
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
            rng: Rng::with_seed(seed + 1000 * param("SEED", 0.0) as u64),
            runs: 0,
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
        self.runs += 1;
        let least = (self.everything.len() as f64 * param("LEAST", 100.0)) as u64;
        let mut changes = ((self.changes_tried as f64 * param("GROW", 0.1)) as u64).max(least).max(STAGES);
        if param("FIX", 0.0) > 0.0 {
            changes = param("FIX", 0.0) as u64;
        }
        let spread = |rng: &mut Rng, by: f64| by.powf(2.0 * rng.f64() - 1.0);
        let mut schedule = Schedule {
            changes,
            first_temperature: param("T0", 0.4) * self.unit * spread(&mut self.rng, param("TS", 1.5)),
            strictness: spread(&mut self.rng, param("SS", 2.0)),
        };
        let mut steps = self.everything.clone();
        let from_elite = self.rng.f64() < param("RE", 0.5) && !self.elites.list.is_empty();
        let mut from = 0;
        if from_elite {
            let count = self.elites.list.len();
            let elite = &self.elites.list[self.rng.usize(..count).min(self.rng.usize(..count))];
            from = elite.hp;
            steps.clone_from(&elite.order);
            steps.retain(|&group| !self.tour.is_pickup[group] && self.problem.groups.goal != Some(group));
            schedule.first_temperature *= param("RET", 0.5);
            schedule.strictness *= param("RES", 4.0);
        }
        let mut best = None;
        let t = std::time::Instant::now();
        let annealed = self.anneal(steps, &schedule, &mut best);
        if param("V", 0.0) > 0.0 && annealed.is_ok() {
            eprintln!(
                "run {changes} from {from} T {:.1} S {:.2} best {} end {:.0} us {:.2}",
                schedule.first_temperature,
                schedule.strictness,
                best.as_ref().map_or(0, |b: &Elite| b.hp),
                self.tour.score(),
                t.elapsed().as_secs_f64() * 1e6 / changes as f64
            );
        }
        best.iter().for_each(|best| self.elites.add(best));
        annealed
    }

    /// Notes in `best` the best order on the way that borrows nothing.
    fn anneal(&mut self, steps: Vec<usize>, schedule: &Schedule, best: &mut Option<Elite>) -> Result<()> {
        let items = self.problem.route.start_items.counts().len();
        self.tour.prices = Prices::new(self.problem.groups.list.len(), items, self.unit, schedule.strictness);
        let last_temperature = param("T1", 0.014) * self.unit;
        let (ups, acc, down) = (param("UPS", 10.0), param("ACC", 10.0), param("DOWN", 8.0));
        let Some((_, mut loans)) = self.tour.set(steps)? else { return Ok(()) };
        for stage in 0..STAGES {
            let progress = stage as f64 / STAGES as f64;
            let rise = (ups * (1.0 + acc * progress * progress) / STAGES as f64).exp();
            self.tour.prices.adjust(&loans, rise, (down / STAGES as f64).exp());
            self.tour.set(self.tour.steps.clone())?;
            let temperature =
                schedule.first_temperature * (last_temperature / schedule.first_temperature).powf(progress);
            for _ in 0..schedule.changes / STAGES {
                self.try_a_change(temperature, best)?;
            }
            let is_full = self.tour.walker.outcomes.stat_sets_met() > self.budget.stat_sets;
            if is_full || (self.goal != Goal::Best && best.is_some()) {
                break;
            }
            let Some((_, now)) = self.tour.set(self.tour.steps.clone())? else { break };
            loans = now;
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
            && let Some((order, _)) = self.tour.set(self.tour.steps.clone())?
            && let Some(hp) = self.tour.hp()
        {
            *best = Some(Elite { order, hp });
        }
        Ok(())
    }
}

/// The median of the damage and the heals in `order`, as far as they are not 0.
fn typical_hp(order: &[usize], tour: &mut Tour) -> Result<f64> {
    let Point { hero, mut stats, .. } = tour.walker.start();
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
