//! Whole numbers that bring survival nearest to a wanted chance, all scaled by about one factor.
//!
//! 1. The factor is stepped away from 1, up or down as seems to help, until survival passes the chance.
//! 2. It is bisected, with each number rounded to the nearest.
//! 3. Single numbers are moved by one, as far as all stay within 1 of the old ones times some common factor.
//!
//! Nothing is assumed of the way in which a number acts. Where runs are sampled, all have the same luck.

use super::result::{Detail, RunResult};
use super::run::RunQuery;
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::math::Chance;
use crate::model::Scenario;

/// Survival is on target within so much of it. Whole numbers seldom allow much less.
pub const ON_TARGET: f64 = 0.015;
/// The search ends this near to the chance, which is the last digit that a screen shows, or else within this part of
/// its rarer side.
const NEAR_ENOUGH: f64 = 0.001;
const NEAR_ENOUGH_TO_AN_END: f64 = 0.02;
/// The first factor that is tried. Each further one is the square of the one before, so the last is about 1,260.
const FIRST_FACTOR: f64 = 1.25;
const FACTORS_EACH_WAY: i32 = 6;
/// One way may make it worse once by rounding. After that it is given up.
const MOST_SETBACKS: u32 = 2;
/// After so many, a float has no more digits to halve.
const MOST_HALVINGS: usize = 60;
/// The runs for moving single numbers: about twice as many as the factor takes.
const RUNS_FOR_SINGLE_NUMBERS: usize = 24;
/// A sample cannot tell which of two trials is nearer if both are within this part of its margin.
const NEAR_ENOUGH_IN_MARGINS: f64 = 0.3;
/// Equal numbers are rounded up at factors that differ by so little, and thereby one at a time.
const STAGGER: f64 = 1e-6;
/// About so many runs make a search, and share the work that one run would get.
const RUNS_OF_A_SEARCH: usize = 16;

#[derive(Clone, Debug)]
pub struct TuneResult {
    pub numbers: Vec<i64>,
    pub factor: f64,
    pub before: RunResult,
    pub after: RunResult,
    /// Whether some numbers gave more than the chance, and some less.
    pub is_within_reach: bool,
}

/// `scenario` has the `old` numbers, and `scenario_with` gives it with others. A 0 stays, and no other number becomes 0,
/// which in a table often means something else.
pub fn tune(
    scenario: &Scenario,
    old: &[f64],
    scenario_with: &dyn Fn(&[i64]) -> Result<Scenario>,
    chance: Chance,
    control: &Control,
) -> Result<TuneResult> {
    let run = |scenario: &Scenario, control: &Control| RunQuery::listed(scenario, Detail::default()).answer(control);
    let before = run(scenario, control)?;
    let shared = control.clone().one_of(RUNS_OF_A_SEARCH).in_a_hurry();
    let control_of_trials = if before.sample.is_some() { shared.sampling_at_once() } else { shared };
    let mut tuner = Tuner { old, scenario_with, chance, control: control_of_trials, trials: Vec::new() };
    let start = tuner.scaled(1.0);
    let is_whole = old.iter().all(|number| number.fract() == 0.0);
    let first = if is_whole && before.sample.is_none() { before.clone() } else { tuner.run(&start)? };
    tuner.trials.push(Trial { numbers: start.clone(), gap: gap(&first, chance), run: first, was_varied: false });

    let more_helps = tuner.find_factor()?;
    if let Some(more_helps) = more_helps {
        tuner.move_single_numbers(more_helps)?;
    }
    let is_within_reach = more_helps.is_some() || tuner.is_near_enough();
    let nearest = tuner.nearest(if is_within_reach { 0.0 } else { NEAR_ENOUGH });
    let after = match nearest.run.sample {
        _ if is_whole && nearest.numbers == start => before.clone(),
        Some(_) => run(&scenario_with(&nearest.numbers)?, control)?,
        None => nearest.run.clone(),
    };
    let factor = common_factor(old, &nearest.numbers).unwrap_or(1.0);
    Ok(TuneResult { numbers: nearest.numbers.clone(), factor, before, after, is_within_reach })
}

/// How far survival is above `chance`. It is 0 at certainty only if failure is impossible.
pub fn gap(run: &RunResult, chance: Chance) -> f64 {
    if chance.yes > 0.5 { chance.no - run.failure() } else { run.survival - chance.yes }
}

/// A factor by which each of `old` comes to within 1 of its `new` number, if there is one.
fn common_factor(old: &[f64], new: &[i64]) -> Option<f64> {
    let pairs = || old.iter().zip(new).filter(|(old, _)| **old != 0.0).map(|(old, new)| (old.abs(), new.abs() as f64));
    let least = pairs().map(|(old, new)| (new - 1.0) / old).fold(0.0, f64::max);
    let most = pairs().map(|(old, new)| (new + 1.0) / old).fold(f64::INFINITY, f64::min);
    let of_the_sums = pairs().map(|(_, new)| new).sum::<f64>() / pairs().map(|(old, _)| old).sum::<f64>();
    // The ends are kept clear of, so that no rounding of a float can pass them.
    let room = (most - least) / 100.0;
    (least < most && most.is_finite()).then(|| of_the_sums.clamp(least + room, most - room))
}

struct Tuner<'a> {
    old: &'a [f64],
    scenario_with: &'a dyn Fn(&[i64]) -> Result<Scenario>,
    chance: Chance,
    control: Control,
    /// The first has the old numbers.
    trials: Vec<Trial>,
}

struct Trial {
    numbers: Vec<i64>,
    run: RunResult,
    gap: f64,
    /// Whether its single numbers have been moved.
    was_varied: bool,
}

/// The factors above 1, or those below.
struct Way {
    is_up: bool,
    steps: i32,
    /// The last factor, and how far from the chance it left survival.
    factor: f64,
    distance: f64,
    setbacks: u32,
}

impl Tuner<'_> {
    fn scaled(&self, factor: f64) -> Vec<i64> {
        let scaled = |(index, &old): (usize, &f64)| {
            let stagger = STAGGER * index as f64 / self.old.len() as f64;
            let size = (old.abs() * factor + stagger).round().max(1.0);
            if old == 0.0 { 0 } else { size.copysign(old) as i64 }
        };
        self.old.iter().enumerate().map(scaled).collect()
    }

    /// Once one is sampled, the others are too, with as many runs.
    fn run(&mut self, numbers: &[i64]) -> Result<RunResult> {
        self.control.check()?;
        let run = RunQuery::listed(&(self.scenario_with)(numbers)?, Detail::default()).answer(&self.control)?;
        if let Some(sample) = run.sample {
            self.control = self.control.clone().repeating(Some((sample.runs, sample.seed)));
        }
        Ok(run)
    }

    /// The gap that `numbers` leave. `None` if the scenario is not valid with them, or is past a limit.
    fn attempt(&mut self, numbers: Vec<i64>) -> Result<Option<f64>> {
        if let Some(known) = self.trials.iter().find(|trial| trial.numbers == numbers) {
            return Ok(Some(known.gap));
        }
        let run = match self.run(&numbers) {
            Err(error) if error.kind() != ErrorKind::Stopped => return Ok(None),
            run => run?,
        };
        let gap = gap(&run, self.chance);
        self.trials.push(Trial { numbers, run, gap, was_varied: false });
        Ok(Some(gap))
    }

    /// To meet the chance exactly counts as above it, unless nothing can be below it.
    fn is_above(&self, gap: f64) -> bool {
        gap > 0.0 || (gap == 0.0 && self.chance.yes > 0.0)
    }

    fn is_near_enough(&self) -> bool {
        let near = NEAR_ENOUGH.min(NEAR_ENOUGH_TO_AN_END * self.chance.yes.min(self.chance.no));
        self.trials.iter().any(|trial| trial.gap.abs() <= near.max(NEAR_ENOUGH_IN_MARGINS * trial.run.margin()))
    }

    /// Of the trials within `slack` of the nearest, the one that changes least.
    fn nearest(&self, slack: f64) -> &Trial {
        let least = self.trials.iter().map(|trial| trial.gap.abs()).fold(f64::INFINITY, f64::min);
        let change = |trial: &&Trial| distance(&trial.numbers, &self.trials[0].numbers);
        self.trials
            .iter()
            .filter(|trial| trial.gap.abs() <= least + slack)
            .min_by_key(change)
            .unwrap_or(&self.trials[0])
    }

    /// Steps 1 and 2. If survival passes the chance, it says whether larger numbers raise it.
    fn find_factor(&mut self) -> Result<Option<bool>> {
        let first_gap = self.trials[0].gap;
        let starts_above = self.is_above(first_gap);
        let mut ways = [starts_above, !starts_above].map(|is_up| Way {
            is_up,
            steps: 0,
            factor: 1.0,
            distance: first_gap.abs(),
            setbacks: 0,
        });
        while !self.is_near_enough() {
            let open = ways.iter_mut().filter(|way| way.steps < FACTORS_EACH_WAY && way.setbacks < MOST_SETBACKS);
            let Some(way) = open.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.steps.cmp(&b.steps))) else {
                break;
            };
            let factor = FIRST_FACTOR.powi(if way.is_up { 1 } else { -1 } << way.steps);
            match self.attempt(self.scaled(factor))? {
                Some(gap) if self.is_above(gap) == starts_above => {
                    way.setbacks += u32::from(gap.abs() > way.distance);
                    *way = Way { steps: way.steps + 1, factor, distance: gap.abs(), ..*way };
                }
                // The chance may also be passed on the way to numbers that are not valid.
                _ => {
                    self.bisect(way.factor, factor, starts_above)?;
                    if self.trials.iter().any(|trial| self.is_above(trial.gap) != starts_above) {
                        return Ok(Some(way.is_up != starts_above));
                    }
                    way.steps = FACTORS_EACH_WAY;
                }
            }
        }
        Ok(None)
    }

    /// `near` is a factor that leaves survival on the side where it starts, and `far` is one that does not.
    fn bisect(&mut self, mut near: f64, mut far: f64, starts_above: bool) -> Result<()> {
        // Many numbers give certainty, and those that change least are at its edge.
        let seeks_an_edge = self.chance.yes == 0.0 || self.chance.no == 0.0;
        for _ in 0..MOST_HALVINGS {
            if distance(&self.scaled(near), &self.scaled(far)) <= 1 || (self.is_near_enough() && !seeks_an_edge) {
                break;
            }
            let middle = (near * far).sqrt();
            match self.attempt(self.scaled(middle))? {
                Some(gap) if self.is_above(gap) == starts_above => near = middle,
                _ => far = middle,
            }
        }
        Ok(())
    }

    /// Step 3. It goes on from the nearest trial, with each of its numbers in turn moved towards the chance.
    fn move_single_numbers(&mut self, more_helps: bool) -> Result<()> {
        let mut runs_left = RUNS_FOR_SINGLE_NUMBERS;
        while let Some(trial) =
            self.trials.iter_mut().filter(|trial| !trial.was_varied).min_by(|a, b| a.gap.abs().total_cmp(&b.gap.abs()))
        {
            trial.was_varied = true;
            let step = if (trial.gap < 0.0) == more_helps { 1 } else { -1 };
            let numbers = trial.numbers.clone();
            for index in 0..numbers.len() {
                if runs_left == 0 || self.is_near_enough() {
                    return Ok(());
                }
                let mut moved = numbers.clone();
                moved[index] += step * numbers[index].signum();
                let is_new = self.trials.iter().all(|trial| trial.numbers != moved);
                if is_new && moved[index] != 0 && common_factor(self.old, &moved).is_some() {
                    runs_left -= 1;
                    self.attempt(moved)?;
                }
            }
        }
        Ok(())
    }
}

/// The steps of 1 that lead from `one` to `other`.
fn distance(one: &[i64], other: &[i64]) -> u128 {
    one.iter().zip(other).map(|(one, other)| u128::from(one.abs_diff(*other))).sum()
}
