//! The occurrences of a scenario as a list, for runs in which heroes may be at different places in it.

use super::order::Order;
use super::queue::Queue;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::{Key, Millis, Scenario};

/// One occurrence of a step, which may yet be skipped.
#[derive(Clone, Copy, Debug)]
pub struct Appointment {
    /// Its row in the order.
    pub row: usize,
    /// The index of its step in the scenario.
    pub step: usize,
    /// Its time on a timeline; 0 on a route.
    pub at: Millis,
    /// Whether it is the last occurrence of its row.
    pub is_last: bool,
    /// On a route, the index of the first appointment of the next row.
    pub row_end: usize,
    /// Whether it stands for any number of occurrences: the step has `while` and no `times`.
    pub is_open_ended: bool,
}

pub fn agenda(scenario: &Scenario, order: Order) -> Result<Vec<Appointment>> {
    let mut queue = Queue::new(scenario, order);
    let mut agenda = Vec::new();
    while let Some(queued) = queue.pop() {
        let step = order.step(queued.slot.row);
        if agenda.len() as u64 + queued.repeats_left >= limits::OCCURRENCES_WITH_CHANCE {
            let error = Error::limit(
                "a scenario that is sampled, or has scripts, state or choices, is past the limit of 1e6 occurrences",
            );
            return Err(scenario.in_step(step, error));
        }
        let fields = &scenario.steps()[step];
        agenda.push(Appointment {
            row: queued.slot.row,
            step,
            at: queued.slot.at,
            is_last: queued.repeats_left == 0,
            row_end: agenda.len() + queued.repeats_left as usize + 1,
            is_open_ended: fields.has(Key::While) && !fields.has(Key::Times),
        });
    }
    Ok(agenda)
}
