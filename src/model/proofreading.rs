//! All the mistakes of a draft at once, for an editor that marks them.
//!
//! Building a draft stops at the first. Here each value and each step is checked on its own. What only the whole can
//! show, such as a counter that nothing sets, is looked for once nothing else is wrong, since it may follow from that.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::amount::Name;
use super::conflict::Conflict;
use super::draft::{Draft, Slips};

use super::owner::Owner;
use super::slips::{MAX_REMARKS, SlipFinder};
use super::steps::Steps;
use super::vars::unknown_var;
use crate::diagnostic::{Error, Result};

/// More than anyone mends in one go. Each takes a pass over the file to find its line.
const MAX_MISTAKES: usize = 200;

/// The keys of a row of a table, each with its value as a scenario file would write it.
pub type RowTexts = Vec<(&'static str, Vec<String>)>;

/// What a reader notes beside a draft that is being proofread.
#[derive(Clone, Default)]
pub struct Proofs {
    /// The errors of the values that were left out of the draft.
    unreadable: Vec<Error>,
    /// Each row of the table of steps.
    pub steps: Vec<RowTexts>,
    /// The rows of the table of monsters that the steps call, by the names that they call.
    pub monsters: BTreeMap<String, RowTexts>,
    /// The first doubt about a table that those rows do not show.
    pub hidden_doubt: Option<Error>,
}

impl Draft {
    /// Fails with `error`, which is about one value. While proofreading it is noted, and the reader goes on.
    pub(crate) fn refuse_value(&mut self, error: Error) -> Result<()> {
        let Some(proofs) = &mut self.proofs else { return Err(error) };
        if proofs.unreadable.len() < MAX_MISTAKES {
            proofs.unreadable.push(error);
        }
        Ok(())
    }

    /// Notes a doubt about a table that is not plain to see in the values of its rows.
    pub(crate) fn hidden_doubt(&mut self, doubt: Error) {
        if let Some(proofs) = &mut self.proofs {
            proofs.hidden_doubt.get_or_insert_with(|| doubt.clone());
        }
        self.slip(doubt);
    }

    /// How many slips are worth keeping.
    pub(super) fn most_slips(&self) -> usize {
        if self.proofs.is_some() { MAX_MISTAKES } else { MAX_REMARKS }
    }

    /// At most one for each value, by their steps. `proofs` are those that it was read with, and may gain a hidden doubt.
    pub(crate) fn mistakes(mut self, proofs: &mut Proofs) -> Vec<Error> {
        let mut mistakes = proofs.unreadable.clone();
        // A step may lack the very key that would make it right, also by way of a monster that it calls.
        let incomplete_steps: FxHashSet<usize> = mistakes.iter().filter_map(step_of).collect();
        let has_monsters = !self.monsters.is_empty() || !proofs.monsters.is_empty();
        let others_are_complete = mistakes.is_empty() || (!has_monsters && mistakes.len() < MAX_MISTAKES);
        if mistakes.is_empty() {
            let Err(first) = self.clone().into_scenario(Slips::Refused) else { return mistakes };
            mistakes.push(first);
        }
        mistakes.append(&mut self.slips);
        if let Some(slip) = self.with_slip_finder(|finder| finder.slip_of_a_column()) {
            proofs.hidden_doubt.get_or_insert_with(|| slip.clone());
            mistakes.push(slip);
        }
        if self.settle().is_ok() && self.fill_in_monsters().is_ok() {
            mistakes.extend(self.unknown_vars());
            if others_are_complete {
                mistakes.extend(self.conflicts(&incomplete_steps));
            }
            mistakes.extend(self.with_slip_finder(|finder| finder.slips_of_single_values()));
        }

        let mut seen = FxHashSet::default();
        mistakes.retain(|error| seen.insert((step_of(error), error.diagnostic().key())));
        mistakes.truncate(MAX_MISTAKES);
        mistakes.sort_by_key(step_of);
        let steps = Steps::unchecked(std::mem::take(&mut self.steps));
        mistakes.into_iter().map(|error| self.locate(steps.in_its_step(error))).collect()
    }

    fn with_slip_finder<T>(&mut self, find: impl FnOnce(&SlipFinder) -> T) -> T {
        let steps = Steps::unchecked(std::mem::take(&mut self.steps));
        let found = find(&SlipFinder { draft: self, steps: &steps });
        self.steps = steps.list;
        found
    }

    fn unknown_vars(&self) -> Vec<Error> {
        let mut errors = Vec::new();
        for (owner, fields) in self.sections().owners() {
            fields.for_each_reading(|reading| match reading.name {
                Name::Var(var) if !self.vars.contains_key(var) && errors.len() < MAX_MISTAKES => {
                    errors.push(reading.spot(&owner.section()).blame(unknown_var(var, &self.vars)));
                }
                _ => {}
            });
        }
        errors
    }

    fn conflicts(&self, incomplete_steps: &FxHashSet<usize>) -> Vec<Error> {
        let mut errors = Vec::new();
        for (index, step) in self.steps.iter().enumerate().filter(|(index, _)| !incomplete_steps.contains(index)) {
            let mut step = step.clone();
            if step.derive(&self.vars, &Owner::Step(index).section()).is_ok()
                && let Some(conflict) = Conflict::in_step(&step, &self.rules)
            {
                let place = conflict.key.of_step(index);
                errors.push(conflict.into_error(place));
            }
        }
        errors
    }
}

fn step_of(error: &Error) -> Option<usize> {
    let diagnostic = error.diagnostic();
    diagnostic.step().or_else(|| diagnostic.place()?.step())
}
