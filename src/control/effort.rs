//! Limits that are counted in work rather than time, so that they need no clock and end alike on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Control, WorkMeter};

/// A tenth of a second at most: too short to notice after a stop, and enough for all but the longest runs.
const POLLS_OF_GRACE: u64 = 60;

/// What a calculation has taken, counted in polls of its control. One comes for each half millisecond of work.
#[derive(Clone)]
pub struct Effort {
    polls: Arc<AtomicU64>,
    most_polls: u64,
}

impl Effort {
    pub fn polls(&self) -> u64 {
        self.polls.load(Ordering::Relaxed)
    }

    /// Whether the calculation has asked for more than it was allowed, and was stopped for that.
    pub fn is_used_up(&self) -> bool {
        self.polls() > self.most_polls
    }
}

/// The work that all meters under one control have counted, on all cores. It grows in steps of half a millisecond, and
/// leaves out what is less.
#[derive(Clone, Default)]
pub struct Spending(Arc<AtomicU64>);

impl Spending {
    pub fn work(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    pub(super) fn add(&self, work: u64) {
        self.0.fetch_add(work, Ordering::Relaxed);
    }
}

impl Control {
    /// The same, with a count of all work from now on.
    pub(crate) fn with_spending(&self) -> (Self, Spending) {
        let mut control = self.clone();
        control.spendings.push(Spending::default());
        let spending = control.spendings[control.spendings.len() - 1].clone();
        (control, spending)
    }

    /// The same, but its time also runs out with so much counted `work`, and can be shared out like any.
    pub(crate) fn with_work_as_time(&self, work: u64) -> Self {
        let (control, spending) = self.with_spending();
        control.time_limit(WorkMeter::time_of(work), move || WorkMeter::time_of(spending.work()))
    }

    /// The same, but it also stops after `most_polls` polls. The effort counts them.
    pub(crate) fn within_effort(&self, most_polls: u64) -> (Self, Effort) {
        let effort = Effort { polls: Arc::default(), most_polls };
        let polls = effort.polls.clone();
        (self.clone().stop_when(move || polls.fetch_add(1, Ordering::Relaxed) >= most_polls), effort)
    }

    /// The same, but it stops a moment late. It is for the little work that makes a stopped search's answer useful.
    pub(crate) fn with_grace(&self) -> Self {
        let strict = self.clone();
        let late_polls = AtomicU64::new(0);
        let grace_is_over =
            move || strict.check().is_err() && late_polls.fetch_add(1, Ordering::Relaxed) >= POLLS_OF_GRACE;
        Self { should_stop: Some(Arc::new(grace_is_over)), time_left: None, clock: None, ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn polls_until_stop(control: &Control) -> usize {
        (0..1000).take_while(|_| control.check().is_ok()).count()
    }

    #[test]
    fn an_effort_stops_after_its_polls() {
        let (control, effort) = Control::new().within_effort(3);
        assert!(control.check().is_ok() && !effort.is_used_up());
        assert_eq!(polls_until_stop(&control), 2);
        assert!(effort.is_used_up());
    }

    #[test]
    fn grace_starts_at_the_stop() {
        let (strict, _) = Control::new().within_effort(7);
        assert_eq!(polls_until_stop(&strict.with_grace()), 7 + POLLS_OF_GRACE as usize);
        assert_eq!(polls_until_stop(&Control::new().with_grace()), 1000);
    }
}
