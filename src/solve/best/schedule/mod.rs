//! When to take the optional steps of a timeline, where the states are too many: simulated annealing.
//!
//! | File | Job |
//! | --- | --- |
//! | `timeline` | The abilities, and the fixed stops between which they are used. |
//! | `grid`, `crowd` | Two quick models of how the heroes fare. |
//! | `scorer` | The score of a schedule, worked out again only where a change makes a difference. |
//! | `changes` | Random changes that keep to the cooldowns. |
//! | This one | The search. |
//! | `timetable` | A schedule for a person to read: what to press when, and which blow it is for. |
//!
//! HP recovers between heavy blows, so what is best in one minute depends on the others mainly through the cooldowns. So
//! after a first pass over the whole, the search heats one stretch at a time, and keeps what comes of it if that is better.
//!
//! A beam search on the exact kernels would have to restate the rules. The grid states none, so shields, potions and
//! scripts work, and it scores a change in microseconds. A party needs the `crowd`, and so gets poorer schedules.

mod changes;
mod crowd;
mod grid;
mod scorer;
mod timeline;
mod timetable;

use std::collections::BTreeSet;
use std::ops::Range;

use changes::Changer;
use crowd::{CROWDS, Crowd};
use fastrand::Rng;
use grid::{FINENESSES, Grid};
use scorer::{Model, Scorer};
use timeline::{Schedule, Stage, Timeline};
pub use timetable::{Press, Timetable};

use super::BestQuery;
use super::tactic::Tactic;
use crate::control::{Control, Progress};
use crate::diagnostic::{ErrorKind, Result};
use crate::model::{Fields, Key, Scenario};
use crate::parallel;
use crate::rules::program::Program;
use crate::rules::referee::Rollers;

/// So many searches run side by side, on any number of cores.
const SEARCHES: [u64; 2] = [0, 1];
/// A pass cools in so many stages.
const STAGES: i32 = 12;
/// The temperature of the first stage and of the last, as shares of what the best schedule loses.
const TEMPERATURES: [f64; 2] = [0.25, 0.002];
/// The [mercy](Scorer::set_mercy) in those. At first a hopeless blow does not hide all else; in the end none is given up.
const MERCIES: [f64; 2] = [0.3, 1e-4];
/// The changes that a pass tries for each of its heavy blows: in the first, and at most. Each pass has a tenth more.
const CHANGES_PER_BLOW: [f64; 2] = [50.0, 1500.0];
const GROWTH: f64 = 1.1;
/// The heavy blows in a stretch.
const BLOWS_OF_A_STRETCH: Range<u32> = 5..14;
/// A model is done with after so many passes in a row without a gain, for each heavy blow and at most. The first model, which
/// is only for a start, gets one.
const IDLE_PASSES_PER_BLOW: usize = 2;
const MOST_IDLE_PASSES: usize = 100;
/// A gain counts if it is more than this share of what is lost. About so many uses that add less together are left out.
const NOTICEABLE: f64 = 1e-3;
const USES_DROPPED: f64 = 5.0;
/// No model tells a smaller chance of failure.
const NOTICEABLE_LOSS: f64 = 1e-9;

/// The best schedules of a few searches, the likeliest first. A stop ends them early, and is no error.
pub fn find(question: BestQuery, program: &Program, seed: u64) -> Result<Vec<Tactic>> {
    let rollers = &Rollers::of(program);
    let timeline = &Timeline::of(program, rollers, question.control)?;
    let found = parallel::map(&SEARCHES, |&number| {
        let rng = Rng::with_seed(seed.wrapping_mul(SEARCHES.len() as u64).wrapping_add(number));
        let mut search = Search { question, timeline, rng, best: None, score: f64::NEG_INFINITY, work_done: 0 };
        // Without chance a grid finds a wide margin, and a single hero one that is narrower than the grid.
        let suits_a_grid = !program.party_rules.has_allies && (timeline.has_chance || number == 0);
        match search.by_each_model(suits_a_grid, || Timeline::referee(program, rollers, question.control)) {
            Err(error) if error.kind() != ErrorKind::Stopped && !error.is_too_large() => Err(error),
            _ => Ok(search.best.map(|best| (search.score, best))),
        }
    });
    let mut found: Vec<_> = found.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    found.sort_by(|first, second| second.0.total_cmp(&first.0));
    let tactic = |(_, schedule): (f64, Schedule)| {
        let taken: BTreeSet<usize> = timeline.positions_in(&schedule).collect();
        Tactic::of_occurrences(program, |position| taken.contains(&position))
    };
    Ok(found.into_iter().map(tactic).collect())
}

struct Search<'s> {
    question: BestQuery<'s>,
    timeline: &'s Timeline,
    rng: Rng,
    /// With its score by the present model.
    best: Option<Schedule>,
    score: f64,
    /// That of the models before.
    work_done: u64,
}

impl Search<'_> {
    /// By ever finer grids, or by ever larger crowds if no grid will do.
    fn by_each_model<'r>(&mut self, suits_a_grid: bool, referee: impl Fn() -> Result<Stage<'r>>) -> Result<()> {
        let patience = (IDLE_PASSES_PER_BLOW * self.timeline.heavy_blows.len()).min(MOST_IDLE_PASSES);
        let finenesses = if suits_a_grid { &FINENESSES[..] } else { &[] };
        for (index, &fineness) in finenesses.iter().enumerate() {
            let is_first = index == 0;
            match self.by(Grid::new(referee()?, self.timeline, fineness), if is_first { 1 } else { patience }) {
                Err(error) if error.is_too_large() && is_first => break,
                Err(error) if error.is_too_large() => {
                    return self.by(Grid::new(referee()?, self.timeline, FINENESSES[index - 1]), patience);
                }
                Ok(()) if index + 1 < finenesses.len() => {}
                searched => return searched,
            }
        }
        if !self.timeline.has_chance {
            return self.by(Crowd::new(referee()?, 1), patience);
        }
        for (runs, patience) in CROWDS.into_iter().zip([1, patience / 4, patience]) {
            self.by(Crowd::new(referee()?, runs), patience)?;
        }
        Ok(())
    }

    /// Goes on until so many passes in a row gain nothing.
    fn by(&mut self, model: impl Model, patience: usize) -> Result<()> {
        let allowed = (self.question.work / SEARCHES.len() as u64).saturating_sub(self.work_done);
        let mut scorer = Scorer::new(self.timeline, model, self.question.goal.is_some());
        if let Some(best) = &self.best {
            if allowed == 0 {
                return Ok(());
            }
            scorer.go_back_to(best);
            scorer.set_mercy(MERCIES[1])?;
            self.score = scorer.score();
        }
        let mut changes_per_blow = CHANGES_PER_BLOW[0];
        let mut idle_passes = 0;
        while idle_passes < patience && scorer.work() < allowed && self.loss() > NOTICEABLE_LOSS {
            let stretch = self.stretch();
            let changes = changes_per_blow as usize * stretch.len();
            let cooled = self.cool(&mut scorer, stretch, changes);
            if cooled.is_err() && self.best.is_none() {
                self.best = Some(scorer.schedule().clone());
            }
            cooled?;
            idle_passes = if scorer.score() > self.score + NOTICEABLE * self.loss() { 0 } else { idle_passes + 1 };
            if scorer.score() > self.score {
                self.score = scorer.score();
                scorer.drop_uses_below(NOTICEABLE * self.loss() / USES_DROPPED)?;
                self.score = scorer.score();
                self.best = Some(scorer.schedule().clone());
                self.question.control.report(Progress::Advice);
            }
            scorer.go_back_to(self.best.as_ref().expect("any score is above the first"));
            changes_per_blow = (changes_per_blow * GROWTH).min(CHANGES_PER_BLOW[1]);
        }
        self.work_done += scorer.work();
        Ok(())
    }

    /// At first all the heavy blows. Later the first and the last are in as many stretches as any other.
    fn stretch(&mut self) -> Range<usize> {
        let blows = self.timeline.heavy_blows.len() as u32;
        let length = self.rng.u32(BLOWS_OF_A_STRETCH);
        let end = self.rng.u32(length / 2..=blows + length / 2);
        let stretch =
            if self.best.is_none() { 0..blows } else { end.saturating_sub(length).min(blows - 1)..end.min(blows) };
        stretch.start as usize..stretch.end as usize
    }

    /// About the share of the figure that a better schedule could gain.
    fn loss(&self) -> f64 {
        /// A mean can mostly be raised by so much.
        const OF_A_MEAN: f64 = 0.3;
        if self.question.goal.is_some() { OF_A_MEAN } else { self.score.abs().min(1.0) }
    }

    /// One pass over a `stretch` of the heavy blows.
    fn cool(&mut self, scorer: &mut Scorer<impl Model>, stretch: Range<usize>, changes: usize) -> Result<()> {
        let between =
            |[first, last]: [f64; 2], stage: i32| first * (last / first).powf(f64::from(stage) / f64::from(STAGES - 1));
        let changer = Changer::new(self.timeline, stretch);
        for stage in 0..STAGES {
            scorer.set_mercy(between(MERCIES, stage))?;
            let temperature = self.loss() * between(TEMPERATURES, stage);
            for _ in 0..changes.div_ceil(STAGES as usize) {
                let change = changer.change(scorer.schedule(), &mut self.rng);
                scorer.try_change(change, temperature * self.rng.f64().ln())?;
            }
        }
        scorer.set_mercy(MERCIES[1])
    }
}

/// Whether the cooldowns alone can stand in more ways than the exact method has room for.
pub fn has_too_many_cooldowns(scenario: &Scenario, control: &Control) -> bool {
    /// About the least memory of one way, in states: a game for each of some twenty occurrences.
    const STATES_PER_WAY: f64 = 2000.0;
    let ways = |step: &Fields| match (step.time(Key::StepCooldown), step.time(Key::Every)) {
        (Some(cooldown), Some(every @ 1..)) if !step.has(Key::Takes) => {
            (cooldown / every).min(step.occurrences() as i64)
        }
        _ => 1,
    };
    let all_ways: f64 = scenario.steps().iter().map(|step| ways(step).max(1) as f64).product();
    all_ways * STATES_PER_WAY > control.state_limit() as f64
}
