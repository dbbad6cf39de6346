//! Runs with random rolls. docs/sampling.md says what their margins promise.
//!
//! Means are totalled exactly. Percentiles and bins merge values that share their leading digits once there are
//! thousands, so memory does not grow with the runs.
//!
//! | File | Job |
//! | --- | --- |
//! | This one | How many runs are played, and on which cores. |
//! | `tally` | Plays a run, and adds it to the others. |
//! | `stretch` | Plays some runs apart from their sample. |
//! | `figures` | Turns the sums into a result. |

mod figures;
mod stretch;
mod tally;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

pub use stretch::Stretch;
use tally::Tally;

use super::result::{Detail, RunResult};
use crate::control::{Control, Progress, Sampling, WorkMeter};
use crate::diagnostic::{Error, ErrorKind, Message, Result, Setting};
use crate::math::chance_interval;
use crate::parallel;
use crate::rules::Event;
use crate::rules::program::Program;
use crate::rules::referee::{Game, Referee, Rollers, Sampler};

/// Unless the caller gives a number.
pub const FEWEST_RUNS: u64 = 1000;
pub const MOST_RUNS: u64 = 1_000_000;

/// A sample grows in rounds, each of which makes it so many times as large and tells better what the rest will cost.
const GROWTH: u64 = 10;

/// A core takes about so much at a time, which is worth waking it for: half a millisecond.
const WORK_PER_BATCH: u64 = WorkMeter::SECOND / 2000;

/// A listener is told of a new figure after about so much work at least, and once the sample has grown by a quarter. Less
/// would hardly sharpen it.
const WORK_BETWEEN_FIGURES: u64 = WorkMeter::SECOND / 20;

/// A run is cut off if it makes no headway in so many tasks, which are some 50,000 turns. But the first few such runs
/// are played again with the second number. If one then ends, all get so many times what it took.
const USUAL_PATIENCE: u64 = 200_000;
const MOST_PATIENCE: u64 = 10_000_000;
const PATIENCE_PER_TASK_TAKEN: u64 = 4;

/// A fight of so many is more often a slip in a `count` or a `summon` than a game, so nobody should wait a minute for it.
const CROWD: usize = 2000;
const PARTS_OF_WORK_FOR_A_CROWD: u64 = 10;

/// A sample that is under way.
pub struct Sampled<'a> {
    program: &'a Program<'a>,
    detail: Detail,
    seed: u64,
    control: &'a Control,
    rollers: Rollers,
    /// The number of the first run in the tally, which is 0 unless that is for a stretch.
    first_run: u64,
    tally: Tally,
    /// Runs that need not be played again, ascending.
    played: &'a [&'a Stretch],
    patience: u64,
    /// The numbers of those that do not end with the most patience either.
    endless_runs: Vec<u64>,
    tells_figures: bool,
}

impl<'a> Sampled<'a> {
    pub fn new(program: &'a Program, detail: Detail, seed: u64, control: &'a Control) -> Self {
        Self {
            program,
            detail,
            seed,
            control,
            rollers: Rollers::of(program),
            first_run: 0,
            tally: Tally::new(program, detail),
            played: &[],
            patience: USUAL_PATIENCE,
            endless_runs: Vec::new(),
            tells_figures: false,
        }
    }

    /// `played` ascend, and are of this program, detail and seed.
    pub fn with_stretches(self, played: &'a [&'a Stretch]) -> Self {
        Self { played, ..self }
    }

    /// For a sample that is itself the answer: a listener sees its figure sharpen. That changes no run. Stretches
    /// that are played already are taken whole, and so tell nothing.
    pub fn telling_figures(self) -> Self {
        Self { tells_figures: self.control.has_listener() && self.played.is_empty(), ..self }
    }

    /// That of the runs so far.
    pub fn figure(&self) -> Progress {
        let survival = self.survivors() as f64 / self.runs() as f64;
        let [low, high] = chance_interval(self.survivors(), self.runs());
        let margin = (survival - low).max(high - survival);
        Progress::Figure { survival, margin, is_of_a_party: self.program.scenario.is_party() }
    }

    /// Plays all the runs that `sampling` asks for, or fewer if that `is_enough`.
    pub fn complete(&mut self, sampling: Sampling, is_enough: impl Fn(&Self) -> bool) -> Result<()> {
        let total_runs = |sample: &Self| sampling.runs.map_or_else(|| sample.affordable_runs(sampling.work), Ok);
        self.play_in_rounds(total_runs, is_enough)
    }

    /// Plays on while all runs together stay within about `work`, however few that makes.
    pub fn play_within(&mut self, work: u64, most_runs: u64) -> Result<()> {
        let total_runs = |sample: &Self| Ok((work / sample.work_per_run()).min(most_runs));
        self.play_in_rounds(total_runs, |_| false)
    }

    /// `total_runs` is asked anew after each round, which tells better what a run costs.
    fn play_in_rounds(
        &mut self,
        total_runs: impl Fn(&Self) -> Result<u64>,
        is_enough: impl Fn(&Self) -> bool,
    ) -> Result<()> {
        loop {
            let total = total_runs(self)?;
            if self.tally.runs >= total || is_enough(self) {
                return Ok(());
            }
            self.play_up_to((self.tally.runs * GROWTH).clamp(1, total), total)?;
        }
    }

    /// As many as `work` allows by the runs so far, as a round number. An error if even the fewest are past the limit.
    pub fn affordable_runs(&self, work: u64) -> Result<u64> {
        let work_per_run = self.work_per_run();
        let most_work = WorkMeter::new(self.control).work_limit();
        let (most_work, what) = match self.tally.most_fighters {
            ..CROWD => (most_work, "of this length are past the limit of about a minute"),
            _ => (most_work / PARTS_OF_WORK_FOR_A_CROWD, "with so many fighters are past the limit of a few seconds"),
        };
        let is_too_much = |work_per_run: u64| work_per_run.saturating_mul(FEWEST_RUNS) > most_work;
        if is_too_much(work_per_run) && is_too_much(self.work_per_usual_run()?) {
            let advice = Message::from("ask for fewer with ") + Setting::Runs;
            let error = Error::limit(format!("1,000 sampled runs {what} of work"));
            return Err(error.with_advice(advice.or_in_a_form("make the scenario smaller")));
        }
        let runs = (work / work_per_run).clamp(FEWEST_RUNS, MOST_RUNS);
        let unit = 10u64.pow(runs.ilog10() - 1);
        Ok(runs / unit * unit)
    }

    fn work_per_run(&self) -> u64 {
        (self.tally.work / self.tally.runs.max(1)).max(1)
    }

    /// Without the longest, which may be rare. A sample of one run plays a second to tell.
    fn work_per_usual_run(&self) -> Result<u64> {
        match self.tally.runs {
            ..2 => Ok(self.play_alone(1, self.patience, false)?.1.work),
            runs => Ok((self.tally.work - self.tally.most_work) / (runs - 1)),
        }
    }

    pub fn runs(&self) -> u64 {
        self.tally.runs
    }

    pub fn survivors(&self) -> u64 {
        self.tally.final_hp.count()
    }

    pub fn work(&self) -> u64 {
        self.tally.work
    }

    pub fn has_rolled(&self) -> bool {
        self.tally.has_rolled
    }

    pub fn has_a_death(&self) -> bool {
        self.tally.first_death.is_some()
    }

    /// Plays on until there are `end` runs, of about `total`. Of several errors it gives that of the first run.
    pub fn play_up_to(&mut self, end: u64, total: u64) -> Result<()> {
        self.tell_figures_before(end, total)?;
        self.tally_up_to(end, total)?;
        while let Some(number) = self.cut_off_run_to_try() {
            let Some(tasks) = self.tasks_to_its_end(number)? else {
                self.endless_runs.push(number);
                continue;
            };
            self.patience = (PATIENCE_PER_TASK_TAKEN * tasks).min(MOST_PATIENCE);
            self.tally = Tally::new(self.program, self.detail);
            self.tally_up_to(end, total)?;
        }
        Ok(())
    }

    fn cut_off_run_to_try(&self) -> Option<u64> {
        self.tally.cut_off_runs.iter().copied().find(|number| !self.endless_runs.contains(number))
    }

    /// Plays on in stages, each of which ends with a figure, for as long as those stay short of `end` runs.
    fn tell_figures_before(&mut self, end: u64, total: u64) -> Result<()> {
        while self.tells_figures && self.has_rolled() {
            let stage = (WORK_BETWEEN_FIGURES / self.work_per_run()).max(self.runs() / 4).max(1);
            if self.runs() + stage >= end {
                break;
            }
            self.play_on_all_cores(self.runs() + stage, total)?;
            self.control.report(self.figure());
        }
        Ok(())
    }

    /// With the present patience. It plays the runs for which it has no stretch.
    fn tally_up_to(&mut self, end: u64, total: u64) -> Result<()> {
        for stretch in self.played {
            if stretch.runs.start >= self.next_run() && stretch.runs.end <= end && stretch.holds_with(self.patience) {
                self.play_on_all_cores(stretch.runs.start, total)?;
                self.tally.merge(&stretch.tally);
            }
        }
        self.play_on_all_cores(end, total)
    }

    fn next_run(&self) -> u64 {
        self.first_run + self.tally.runs
    }

    /// What the run with this `number` takes with the most patience. `None` if it is cut off even so.
    fn tasks_to_its_end(&self, number: u64) -> Result<Option<u64>> {
        match self.play_alone(number, MOST_PATIENCE, false) {
            Ok((referee, tally)) => Ok(tally.cut_off_runs.is_empty().then(|| referee.driver.tasks())),
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn play_alone(&self, number: u64, patience: u64, with_trace: bool) -> Result<(Referee<'_, Sampler<'_>>, Tally)> {
        let mut referee = Referee::sampler(self.program, &self.rollers, patience, self.control)?;
        let mut tally = Tally::new(self.program, Detail::default());
        let mut game = Game::default();
        referee.start_run(&mut game, self.seed, number, with_trace);
        tally.play(&mut referee, &mut game, number)?;
        Ok((referee, tally))
    }

    fn play_on_all_cores(&mut self, end: u64, total: u64) -> Result<()> {
        if end <= self.next_run() {
            return Ok(());
        }
        let batch = (WORK_PER_BATCH / self.work_per_run()).max(1);
        let cores = if self.control.is_on_one_core() { 1 } else { (end - self.next_run()).div_ceil(batch) };
        let next = AtomicU64::new(self.next_run());
        let take_batch = || {
            let start = next.fetch_add(batch, Ordering::Relaxed);
            self.control.report(Progress::Sample { done: start.min(end), total });
            (start < end).then(|| start..end.min(start + batch))
        };
        let work = || self.play_batches(&take_batch).inspect_err(|_| next.store(end, Ordering::Relaxed));
        let by_core = parallel::share(cores as usize, work);
        let errors = by_core.iter().filter_map(|played| played.as_ref().err());
        if let Some((_, error)) = errors.min_by_key(|(number, _)| number) {
            return Err(error.clone());
        }
        by_core.iter().flatten().for_each(|tally| self.tally.merge(tally));
        Ok(())
    }

    /// An error comes with the number of its run.
    fn play_batches(&self, take_batch: &impl Fn() -> Option<Range<u64>>) -> Result<Tally, (u64, Error)> {
        let mut referee =
            Referee::sampler(self.program, &self.rollers, self.patience, self.control).map_err(|error| (0, error))?;
        let mut tally = Tally::new(self.program, self.detail);
        let mut game = Game::for_many_runs();
        for number in std::iter::from_fn(take_batch).flatten() {
            referee.start_run(&mut game, self.seed, number, false);
            tally.play(&mut referee, &mut game, number).map_err(|error| (number, error))?;
        }
        Ok(tally)
    }

    pub fn result(&self) -> Result<RunResult> {
        figures::result_of(&self.tally, self.program, self.detail, self.seed)
    }

    /// All that happens in the run with this `number`, and how it ends.
    pub fn trace(&self, number: u64) -> Result<(Vec<Event>, RunResult)> {
        let (referee, tally) = self.play_alone(number, self.patience, true)?;
        let events = referee.log.and_then(|log| log.trace).map_or(Vec::new(), |trace| trace.events);
        Ok((events, figures::result_of(&tally, self.program, Detail::default(), self.seed)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Scenario;
    use crate::rules::Order;

    #[test]
    fn a_sample_keeps_to_its_work() {
        let scenario = Scenario::from_toml("hero = { max_hp = 999 }\nstep = [{ damage = 'd6', times = 50 }]").unwrap();
        let control = Control::new();
        let program = Program::compile(&scenario, Order::Listed, None, &control).unwrap();
        let new_sample = || Sampled::new(&program, Detail::default(), 0, &control);
        let mut pilot = new_sample();
        pilot.play_up_to(1000, 1000).unwrap();

        for (affordable, most_runs, expected) in [(15, 1000, 15), (150, 1000, 150), (150, 40, 40)] {
            let mut sample = new_sample();
            sample.play_within(affordable * pilot.work_per_run(), most_runs).unwrap();
            assert!(sample.runs().abs_diff(expected) <= expected / 10, "{} runs for {expected}", sample.runs());
        }
    }
}
