//! Which row comes next, and when.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;

use super::order::Order;
use crate::model::{Key, Millis, Scenario};

/// The place of an occurrence in a run. Places are ordered by time, and then by row.
///
/// A route is treated as a timeline whose times are all 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub at: Millis,
    pub row: usize,
}

/// An occurrence that is yet to be resolved.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Queued {
    pub slot: Slot,
    /// How many more of its row come after it.
    pub repeats_left: u64,
}

/// The rows that have not begun.
enum Waiting {
    Route(Range<usize>),
    /// The latest first.
    Timeline(Vec<Slot>),
}

impl Waiting {
    #[inline]
    fn peek(&self) -> Option<Slot> {
        match self {
            Self::Route(rows) if rows.is_empty() => None,
            Self::Route(rows) => Some(Slot { at: 0, row: rows.start }),
            Self::Timeline(slots) => slots.last().copied(),
        }
    }

    #[inline]
    fn remove_first(&mut self) {
        match self {
            Self::Route(rows) => rows.start += 1,
            Self::Timeline(slots) => {
                slots.pop();
            }
        }
    }
}

/// The occurrences that are still to come. It holds one entry for each row, however often that repeats.
pub struct Queue<'s> {
    scenario: &'s Scenario,
    order: Order<'s>,
    waiting: Waiting,
    /// The next occurrence of each row that has begun and is not finished.
    repeating: BinaryHeap<Reverse<Queued>>,
}

impl<'s> Queue<'s> {
    pub fn new(scenario: &'s Scenario, order: Order<'s>) -> Self {
        let waiting = if scenario.is_timeline() {
            let first_slot = |row| Slot { at: scenario.steps()[order.step(row)].time(Key::At).unwrap_or(0), row };
            // A timeline ends with its last occurrence, so a row that has none must not keep the queue from being empty.
            let rows = order.rows(scenario).filter(|&row| order.repeats(row, scenario) > 0);
            let mut slots: Vec<_> = rows.map(first_slot).collect();
            slots.sort_unstable_by_key(|&slot| Reverse(slot));
            Waiting::Timeline(slots)
        } else {
            Waiting::Route(order.rows(scenario))
        };
        Self { scenario, order, waiting, repeating: BinaryHeap::new() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.repeating.is_empty() && self.waiting.peek().is_none()
    }

    /// Takes out the earliest occurrence.
    #[inline]
    pub fn pop(&mut self) -> Option<Queued> {
        loop {
            let first_waiting = self.waiting.peek();
            if let Some(mut first_repeating) = self.repeating.peek_mut() {
                let Reverse(queued) = *first_repeating;
                if first_waiting.is_none_or(|waiting| queued.slot < waiting) {
                    if queued.repeats_left > 0 {
                        *first_repeating = Reverse(next_repeat(queued, self.scenario, self.order));
                    } else {
                        PeekMut::pop(first_repeating);
                    }
                    return Some(queued);
                }
            }

            let slot = first_waiting?;
            self.waiting.remove_first();
            // A row whose `times` comes to 0 is passed over.
            let Some(repeats_left) = self.order.repeats(slot.row, self.scenario).checked_sub(1) else { continue };
            let queued = Queued { slot, repeats_left };
            if repeats_left > 0 {
                self.repeating.push(Reverse(next_repeat(queued, self.scenario, self.order)));
            }
            return Some(queued);
        }
    }
}

/// The occurrence of the same row that follows `queued`, which must have repeats left.
#[inline]
fn next_repeat(queued: Queued, scenario: &Scenario, order: Order) -> Queued {
    let Slot { at, row } = queued.slot;
    let every = scenario.steps()[order.step(row)].time(Key::Every).unwrap_or(0);
    Queued { slot: Slot { at: at + every, row }, repeats_left: queued.repeats_left - 1 }
}
