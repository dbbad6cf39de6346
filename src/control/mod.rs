//! How a caller stops, watches and bounds a long calculation.
//!
//! The library reads no clock and prints nothing, so that it can run anywhere. All that a solver knows of
//! its caller comes in a [`Control`]. It tells the caller of its [`Progress`], and counts its work on a
//! [`WorkMeter`], which asks the control at intervals whether to go on.

mod effort;
mod method;
mod progress;
mod work_meter;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use effort::{Effort, Spending};
use method::Wishes;
pub(crate) use method::{Method, Sampling};
pub use progress::Progress;
pub use work_meter::WorkMeter;

use crate::diagnostic::{Error, Result};
use crate::limits;

/// Stops, watches and bounds a long calculation, and says whether it may [sample](Self::exact).
///
/// The library reads no clock, so a time limit comes with the caller's own:
///
/// ```
/// use std::time::{Duration, Instant};
///
/// let start = Instant::now();
/// let control = onehp::Control::new()
///     .time_limit(Duration::from_secs(10), move || start.elapsed())
///     .on_progress(|progress| eprintln!("{progress:?}"));
/// ```
///
/// The callbacks may be called from several threads at once.
#[derive(Clone)]
pub struct Control {
    should_stop: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    time_left: Option<Arc<dyn Fn() -> Duration + Send + Sync>>,
    /// The caller's time limit and clock, while those alone tell the time that is left.
    clock: Option<(Duration, Arc<dyn Fn() -> Duration + Send + Sync>)>,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    order_listener: Option<Arc<OrderListener>>,
    max_states: usize,
    max_work: u64,
    spendings: Vec<Spending>,
    wishes: Wishes,
}

type OrderListener = dyn Fn(&[usize]) + Send + Sync;

impl Control {
    /// No time limit, no progress, and the default limit on memory.
    pub fn new() -> Self {
        Self {
            should_stop: None,
            time_left: None,
            clock: None,
            listener: None,
            order_listener: None,
            max_states: limits::STATES,
            max_work: u64::MAX,
            spendings: Vec::new(),
            wishes: Wishes::NONE,
        }
    }

    /// Ends the calculation soon after `stop` first returns true. A search then gives the best
    /// that it has found; a run gives an error of kind [`Stopped`](crate::ErrorKind::Stopped).
    ///
    /// Called twice, it stops when either callback says so.
    #[must_use]
    pub fn stop_when(mut self, stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.should_stop = Some(match self.should_stop {
            Some(earlier) => Arc::new(move || earlier() || stop()),
            None => Arc::new(stop),
        });
        self
    }

    /// Ends the calculation, as [`stop_when`](Self::stop_when) does, once `elapsed` returns `limit` or more.
    ///
    /// Unlike a plain stop, a time limit can be planned for: a report shares the time that is left
    /// among its parts, so that one slow part does not starve the others.
    ///
    /// Called twice, it keeps to whichever limit has less time left.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration, elapsed: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        let elapsed = Arc::new(elapsed);
        self.clock = self.time_left.is_none().then(|| (limit, elapsed.clone() as _));
        let time_left = move || limit.saturating_sub(elapsed());
        self.time_left = Some(match self.time_left {
            Some(earlier) => Arc::new(move || earlier().min(time_left())),
            None => Arc::new(time_left),
        });
        self
    }

    /// Calls `listener` now and then, possibly thousands of times a second.
    #[must_use]
    pub fn on_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Calls `listener` with the best order so far, before each [`Progress::Plan`] that has one and when the search ends.
    /// It is for a caller that may lose the search, and gives that order to [`plan_onward`](crate::Scenario::plan_onward).
    #[must_use]
    pub fn on_best_order(mut self, listener: impl Fn(&[usize]) + Send + Sync + 'static) -> Self {
        self.order_listener = Some(Arc::new(listener));
        self
    }

    /// Bounds memory. The default is 5e7.
    ///
    /// Exact odds hold at most this many states, at 8 bytes each. If they need more, the run is sampled, or with
    /// [`exact`](Self::exact) is an error of kind [`Limit`](crate::ErrorKind::Limit). A search for an order takes at
    /// most about 36 bytes for each, and ends unproved if it needs more.
    #[must_use]
    pub fn max_states(mut self, states: usize) -> Self {
        self.max_states = states;
        self
    }

    /// The same, but each pass of a calculation is refused once it counts more than `work`.
    pub(crate) fn within_work(self, work: u64) -> Self {
        Self { max_work: self.max_work.min(work), ..self }
    }

    /// For what follows a pass that took `work`, and has the rest of that limit.
    pub(crate) fn after_work(&self, work: u64) -> Self {
        self.clone().within_work(self.max_work.saturating_sub(work))
    }

    pub(crate) fn work_limit(&self) -> u64 {
        self.max_work
    }

    /// The value of [`max_states`](Self::max_states).
    pub(crate) fn state_limit(&self) -> usize {
        self.max_states
    }

    /// The same limits, for an inner calculation whose progress would only confuse.
    pub(crate) fn quiet(&self) -> Self {
        Self { listener: None, order_listener: None, ..self.clone() }
    }

    /// The same, but it also stops once `share` (above 0, at most 1) of the time that is left has passed.
    /// Without a time limit there is nothing to share, and nothing changes.
    pub(crate) fn share_of_time_left(&self, share: f64) -> Self {
        let Some(time_left) = self.time_left.clone() else { return self.clone() };
        let held_back = time_left().mul_f64(1.0 - share);
        Self { time_left: Some(Arc::new(move || time_left().saturating_sub(held_back))), clock: None, ..self.clone() }
    }

    /// The same, with the caller's time limit counted from now. A share of that limit stays as it is.
    pub(crate) fn with_time_anew(&self) -> Self {
        let Some((limit, elapsed)) = self.clock.clone() else { return self.clone() };
        let start = elapsed();
        Self { time_left: None, ..self.clone() }.time_limit(limit, move || elapsed().saturating_sub(start))
    }

    /// The work that one core does within the caller's time limit, or within the share of it that is left.
    pub(crate) fn work_allowed(&self) -> Option<u64> {
        self.clock.as_ref().map(|(limit, _)| WorkMeter::work_in(*limit)).or_else(|| self.work_left())
    }

    /// The same for the time that is left. `None` without a limit.
    pub(crate) fn work_left(&self) -> Option<u64> {
        self.time_left.as_ref().map(|time_left| WorkMeter::work_in(time_left()))
    }

    /// An error if it is time to stop.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_told_to_stop() || self.is_out_of_time() {
            return Err(Error::stopped());
        }
        Ok(())
    }

    pub(crate) fn is_told_to_stop(&self) -> bool {
        self.should_stop.as_ref().is_some_and(|should_stop| should_stop())
    }

    fn is_out_of_time(&self) -> bool {
        self.time_left.as_ref().is_some_and(|time_left| time_left().is_zero())
    }

    pub(crate) fn has_listener(&self) -> bool {
        self.listener.is_some()
    }

    /// Tells the caller's listener, if there is one.
    pub(crate) fn report(&self, progress: Progress) {
        if let Some(listener) = &self.listener {
            listener(progress);
        }
    }

    pub(crate) fn report_order(&self, order: Option<&[usize]>) {
        if let (Some(listener), Some(order)) = (&self.order_listener, order) {
            listener(order);
        }
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("max_states", &self.max_states).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    /// The first second at which `control` stops, as `clock` is turned on.
    fn stops_at(control: &Control, clock: &AtomicU64) -> u64 {
        while control.check().is_ok() {
            clock.fetch_add(1, Ordering::Relaxed);
        }
        clock.load(Ordering::Relaxed)
    }

    #[test]
    fn a_share_is_of_the_time_that_is_left() {
        let clock = Arc::new(AtomicU64::new(20));
        let seconds = clock.clone();
        let elapsed = move || Duration::from_secs(seconds.load(Ordering::Relaxed));
        let whole = Control::new().time_limit(Duration::from_secs(100), elapsed);

        let half = whole.share_of_time_left(0.5);
        assert_eq!(stops_at(&half.share_of_time_left(0.25), &clock), 30);
        assert_eq!(stops_at(&half, &clock), 60);
        assert_eq!(stops_at(&whole.share_of_time_left(1.0), &clock), 100);
    }

    #[test]
    fn of_two_time_limits_the_nearer_holds() {
        let passed = |control: Control| control.time_limit(Duration::ZERO, || Duration::ZERO);
        let far_off = |control: Control| control.time_limit(Duration::MAX, || Duration::ZERO);
        assert!(far_off(Control::new()).share_of_time_left(0.001).check().is_ok());
        assert!(far_off(passed(Control::new())).check().is_err());
        assert!(passed(far_off(Control::new())).check().is_err());
    }
}
