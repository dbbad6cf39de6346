//! Keeps one calculation within the limits on work and memory, and lets the caller stop it.

use std::time::Duration;

use super::Control;
use crate::diagnostic::{Error, Result, advice};
use crate::limits;

/// Counts the work of one calculation against the limits, and polls the caller's stop.
///
/// A solver calls [`charge`](Self::charge) as it goes, and passes on any error with `?`. That is an addition
/// and a comparison, cheap enough for an inner loop: the caller's callbacks are asked only at intervals.
/// Since work is counted and not timed, a scenario is past the limit on every machine or on none.
///
/// The unit of work is one vectorised multiply-add, about a twentieth of a nanosecond.
pub struct WorkMeter {
    control: Control,
    work_done: u64,
    /// The value of `work_done` at which the control is next asked whether to go on.
    next_poll: u64,
    blows_simulated: u64,
    /// The part of `work_done` that is waiting for memory.
    waiting: u64,
    /// The value of `work_done` at the last forecast, and the most between two.
    last_forecast: u64,
    hardest_occurrence: u64,
}

impl WorkMeter {
    /// The work of one small scalar operation.
    pub const SCALAR: u64 = 100;
    /// About a second.
    pub const SECOND: u64 = 20_000_000_000;

    /// About half a millisecond: a stop seems instant, and reading the caller's clock costs next to nothing.
    pub const WORK_BETWEEN_POLLS: u64 = 10_000_000;
    /// Half a second of work, which no piece comes to that is not about to be refused.
    const MOST_POLLS_AT_ONCE: u64 = 1000;

    pub fn new(control: &Control) -> Self {
        Self {
            control: control.clone(),
            work_done: 0,
            next_poll: Self::WORK_BETWEEN_POLLS,
            blows_simulated: 0,
            waiting: 0,
            last_forecast: 0,
            hardest_occurrence: 0,
        }
    }

    /// About how long `work` takes.
    pub fn time_of(work: u64) -> Duration {
        Duration::from_secs_f64(work as f64 / Self::SECOND as f64)
    }

    pub fn work_in(time: Duration) -> u64 {
        (time.as_secs_f64() * Self::SECOND as f64) as u64
    }

    pub fn control(&self) -> &Control {
        &self.control
    }

    /// The count goes on.
    pub fn go_on_under(&mut self, control: &Control) {
        self.control = control.clone();
    }

    pub fn work_done(&self) -> u64 {
        self.work_done
    }

    /// Counts `work`. At each poll, fails if the caller says to stop or the limit on work is passed.
    #[inline]
    pub fn charge(&mut self, work: u64) -> Result<()> {
        self.work_done = self.work_done.saturating_add(work);
        if self.work_done < self.next_poll { Ok(()) } else { self.poll() }
    }

    /// Counts a wait for memory that takes as long as `work`. It is no operation, so it counts only against the
    /// caller's limit on work.
    pub fn wait_for_memory(&mut self, work: u64) {
        self.work_done = self.work_done.saturating_add(work);
        self.waiting += work;
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        // Efforts are counted in polls, so one large piece of work is worth several.
        let overdue = (self.work_done - self.next_poll) / Self::WORK_BETWEEN_POLLS;
        let since_the_last = (overdue.min(Self::MOST_POLLS_AT_ONCE) + 1) * Self::WORK_BETWEEN_POLLS;
        self.control.spendings.iter().for_each(|spending| spending.add(since_the_last));
        for _ in 0..=overdue.min(Self::MOST_POLLS_AT_ONCE) {
            self.control.check()?;
        }
        self.next_poll = self.work_done.saturating_add(Self::WORK_BETWEEN_POLLS);
        self.foresee(0)
    }

    /// A meter for a job on another thread, which counts on from here.
    pub fn fork(&self) -> Self {
        let next_poll = self.work_done.saturating_add(Self::WORK_BETWEEN_POLLS);
        Self { control: self.control.clone(), next_poll, ..*self }
    }

    /// Counts all that the `forks` of this meter have counted since they were made.
    pub fn join<'a>(&mut self, forks: impl Iterator<Item = &'a Self>) -> Result<()> {
        let mut work = 0;
        let mut blows = 0;
        let mut waiting = 0;
        for fork in forks {
            work += fork.work_done - self.work_done;
            blows += fork.blows_simulated - self.blows_simulated;
            waiting += fork.waiting - self.waiting;
        }
        self.blows_simulated += blows;
        self.waiting += waiting;
        self.blows(0)?;
        self.charge(work)
    }

    /// Starts the count against the limits again. They bound one run, not a search through many.
    ///
    /// The next poll stays as far off as it was, so that a search through short runs can still be stopped.
    #[inline]
    pub fn renew(&mut self) {
        self.next_poll = self.next_poll.saturating_sub(self.work_done);
        self.work_done = 0;
        self.blows_simulated = 0;
        self.waiting = 0;
        self.last_forecast = 0;
        self.hardest_occurrence = 0;
    }

    /// Refuses at once if `work` more would pass the limit on work. It counts nothing.
    pub fn foresee(&self, work: u64) -> Result<()> {
        let limit = self.work_limit();
        if self.work_done.saturating_add(work) <= limit.saturating_add(self.waiting).min(self.control.work_limit()) {
            return Ok(());
        }
        let cause = format!("the calculation is past the limit of {:.0e} operations", limit as f64);
        let advice = advice::raise_the_limit(", with which this limit grows");
        Err(Error::limit(cause).with_advice(advice))
    }

    /// Whether the exact method is only being tried, and has taken enough of its limit for its rate to tell the rest.
    pub fn wants_forecasts(&self) -> bool {
        const PARTS_OF_THE_LIMIT: u64 = 16;
        self.work_done >= self.control.work_limit() / PARTS_OF_THE_LIMIT
    }

    /// To be called after each occurrence of a pass, which has then done `done` of `total`. If it
    /// [wants forecasts](Self::wants_forecasts), gives up on a pass whose rate would take it past the limit. The rate
    /// leaves out the hardest occurrence, which may be the only one of its kind.
    pub fn forecast(&mut self, done: u64, total: u64) -> Result<()> {
        /// Fewer say too little about the rest.
        const TELLING_OCCURRENCES: u64 = 4;
        /// Later occurrences may well be cheaper, and take only this share.
        const BENEFIT_OF_THE_DOUBT: f64 = 0.8;
        self.hardest_occurrence = self.hardest_occurrence.max(self.work_done - self.last_forecast);
        self.last_forecast = self.work_done;
        if done < TELLING_OCCURRENCES || !self.wants_forecasts() {
            return Ok(());
        }
        let rate = (self.work_done - self.hardest_occurrence) as f64 / done as f64;
        self.foresee((rate * (total - done) as f64 * BENEFIT_OF_THE_DOUBT) as u64)
    }

    /// It rises with the limit on states, but never falls below its default.
    pub fn work_limit(&self) -> u64 {
        let states = self.control.state_limit().max(limits::STATES);
        (states as u64).saturating_mul(limits::WORK_PER_STATE).min(self.control.work_limit())
    }

    /// Counts blows, or stretches of blows, that are simulated one at a time.
    #[inline]
    pub fn blows(&mut self, blows: u64) -> Result<()> {
        self.blows_simulated = self.blows_simulated.saturating_add(blows);
        if self.blows_simulated > limits::OCCURRENCES {
            return Err(Self::too_many_blows());
        }
        self.charge(blows * Self::SCALAR)
    }

    #[cold]
    pub fn too_many_blows() -> Error {
        Error::limit("this needs more than the limit of 1e8 simulated blows")
            .with_help("with regeneration, potions or chance, blows are followed one by one; shorten the fight")
    }

    /// Refuses to hold `states` states if they are past the limit. Call it before they are allocated.
    pub fn admit(&self, states: u128) -> Result<()> {
        let limit = self.control.state_limit();
        if states <= limit as u128 {
            return Ok(());
        }
        let cause = format!("the hero could be in {:.1e} states, past the limit of {limit}", states as f64);
        let advice = advice::raise_the_limit(" (8 bytes a state)");
        Err(Error::limit(cause).with_advice(advice))
    }
}
