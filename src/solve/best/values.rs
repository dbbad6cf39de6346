//! The value of every state: what a hero there can expect at the end, with the best choices.
//!
//! Values are pulled back from the end of the run, one component of slices after another. A slice that no run comes
//! back to is a few vector operations on the slices that it leads to. The others are left to [`Circuit`].

use super::circuit::Circuit;
use super::lingering::may_hide_a_rare_gain;
use super::space::{Link, Space, State};
use crate::control::{Progress, WorkMeter};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::Amount;
use crate::solve::scripted::graph::Op;
use crate::solve::scripted::slices::SliceId;
use crate::text::quoted;

/// The work of a link, and that of each of its states in a vector operation.
pub const WORK_PER_LINK: u64 = 4 * WorkMeter::SCALAR;
pub const WORK_PER_LINKED_STATE: u64 = 4;
/// Sweeps end when none raises a value by more than this share, which is a few roundings.
const SETTLED: f64 = 2e-15;
/// What is left to gain after a sweep is about its own gain times the sweeps so far, and must stay well below 1e-9.
const MAX_SWEEPS: usize = 500_000;
/// After so many sweeps it pays to find the states from which survival is certain, since they may be what is slow.
const SWEEPS_BEFORE_SAFE_STATES: usize = 200;
/// The work that all sweeps may take for each allowed state: about four seconds.
const SWEEP_WORK_PER_STATE: u64 = limits::WORK_PER_STATE / 12;
/// Progress is reported after so many components, which is about a millisecond.
const COMPONENTS_PER_REPORT: usize = 256;

/// Of all slices only the start, the choices and what those lead to keep their values.
pub struct Values {
    /// Empty for a slice whose values are all 0, or are no longer needed.
    of_slice: Vec<Vec<f64>>,
    /// Whether any way of playing ends with more than 0.
    pub can_gain: bool,
}

impl Values {
    /// The values for the mean of `goal`, or without one for the chance of survival.
    pub fn of<'s>(space: &mut Space<'s>, goal: Option<&'s Amount>) -> Result<Self> {
        let values = Self { of_slice: vec![Vec::new(); space.slice_count()], can_gain: false };
        let readers = count_readers(space);
        let mut pull = Pull { space, goal, values, readers, held: 0, links: Vec::new(), sweep_work: 0 };
        let mut circuit = Circuit::default();
        let total = pull.space.components.count();
        for component in 0..total {
            if component % COMPONENTS_PER_REPORT == 0 {
                let progress = Progress::Best { done: component as u64, total: total as u64 };
                pull.space.workspace().meter.control().report(progress);
            }
            let slice = pull.space.components.get(component)[0];
            let done = if pull.space.is_circular(component) {
                pull.solve_circuit(component, &mut circuit)
            } else {
                pull.solve_slice(slice)
            };
            done.map_err(|error| pull.space.graph.referee.in_step(pull.space.game(slice), error))?;
            pull.forget_what_is_read(component)?;
        }
        Ok(pull.values)
    }

    pub fn at(&self, space: &Space, state: State) -> f64 {
        self.of_slice[state.0].get(space.index(state)).copied().unwrap_or(0.0)
    }

    /// Adds what `link` brings to the values of its slice. If it `is_choice`, the better of the two counts.
    pub fn pull(&self, space: &Space, link: &Link, is_choice: bool, values: &mut [f64]) {
        let Some(after) = self.of_slice[link.to].get(link.to_index..).filter(|after| !after.is_empty()) else { return };
        let values = &mut values[link.index..][..link.hps.len()];
        if is_choice {
            for (value, &chosen) in values.iter_mut().zip(after) {
                *value = if chosen > *value { chosen } else { *value };
            }
        } else if link.gathers {
            values.iter_mut().for_each(|value| *value += link.weight * after[0]);
        } else {
            space.workspace().add_scaled(values, &after[..values.len()], link.weight);
        }
    }
}

/// For each slice, how many transitions will read its values; one more for those that are kept.
fn count_readers(space: &Space) -> Vec<u32> {
    let mut readers = vec![0; space.slice_count()];
    readers[space.start.0] = 1;
    for slice in 0..space.slice_count() {
        let reads = if space.choices(slice).is_some() { 2 } else { 1 };
        for transition in space.slices.transitions(slice) {
            readers[transition.to] += reads;
        }
    }
    readers
}

/// The pass from the end of the run to its start, while it is under way.
struct Pull<'p, 's> {
    space: &'p mut Space<'s>,
    goal: Option<&'s Amount>,
    values: Values,
    readers: Vec<u32>,
    /// The memory of the values, in states.
    held: usize,
    links: Vec<Link>,
    sweep_work: u64,
}

impl Pull<'_, '_> {
    fn keep(&mut self, slice: SliceId, values: Vec<f64>) {
        self.held += values.len();
        self.values.of_slice[slice] = values;
    }

    fn admit(&self, more: usize) -> Result<()> {
        self.space.graph.admit(self.space.slices.states() + self.held + more)
    }

    fn forget_what_is_read(&mut self, component: usize) -> Result<()> {
        for &slice in self.space.components.get(component) {
            for transition in self.space.slices.transitions(slice) {
                self.readers[transition.to] -= 1;
                if self.readers[transition.to] == 0 {
                    self.held -= std::mem::take(&mut self.values.of_slice[transition.to]).len();
                }
            }
        }
        self.admit(0)
    }

    fn solve_slice(&mut self, slice: SliceId) -> Result<()> {
        self.admit(self.space.hps(slice).len())?;
        let values = match self.space.op(slice) {
            Op::Died | Op::Stuck(_) => return Ok(()),
            Op::Survived => self.final_values(slice)?,
            _ => {
                let mut values = vec![0.0; self.space.hps(slice).len()];
                let is_choice = self.space.choices(slice).is_some();
                self.links.clear();
                self.space.add_links(slice, &mut self.links);
                for link in &self.links {
                    self.values.pull(self.space, link, is_choice, &mut values);
                    self.space.charge(WORK_PER_LINK + WORK_PER_LINKED_STATE * link.hps.len() as u64)?;
                }
                values
            }
        };
        self.keep(slice, values);
        Ok(())
    }

    fn final_values(&mut self, slice: SliceId) -> Result<Vec<f64>> {
        let hps = self.space.hps(slice).clone();
        let Some(amount) = self.goal else {
            self.values.can_gain = true;
            return Ok(vec![1.0; hps.len()]);
        };
        let mut game = self.space.game(slice).clone();
        let mut values = Vec::with_capacity(hps.len());
        for hp in hps.values() {
            self.space.charge(10 * WorkMeter::SCALAR)?;
            let value = self.space.graph.referee.final_value(&mut game, hp)?;
            if value < 0 {
                return Err(below_zero(amount, value));
            }
            self.values.can_gain |= value > 0;
            values.push(value as f64);
        }
        Ok(values)
    }

    fn solve_circuit(&mut self, component: usize, circuit: &mut Circuit) -> Result<()> {
        let states: usize = self.space.components.get(component).iter().map(|&slice| self.space.hps(slice).len()).sum();
        self.admit(Circuit::STATES_PER_STATE * states)?;
        circuit.plan(self.space, component, &self.values)?;
        self.admit(circuit.states())?;
        if circuit.needs_sweeps() {
            self.sweep_until_settled(component, circuit)?;
        } else {
            self.space.charge(circuit.work_of_sweep())?;
            circuit.sweep();
        }
        for member in 0..self.space.components.get(component).len() {
            self.keep(self.space.components.get(component)[member], circuit.values_of(member).to_vec());
        }
        Ok(())
    }

    /// Values start at 0 and only rise, so a circle that leads nowhere is worth 0.
    fn sweep_until_settled(&mut self, component: usize, circuit: &mut Circuit) -> Result<()> {
        let state_limit = self.space.workspace().meter.control().state_limit().max(limits::STATES);
        for sweep in 0..MAX_SWEEPS {
            self.sweep_work += circuit.work_of_sweep();
            if self.sweep_work > SWEEP_WORK_PER_STATE.saturating_mul(state_limit as u64) {
                break;
            }
            self.space.charge(circuit.work_of_sweep())?;
            if sweep == SWEEPS_BEFORE_SAFE_STATES && self.goal.is_none() {
                self.settle_the_safe(component, circuit)?;
            }
            if circuit.sweep_raises_by(SETTLED) {
                continue;
            }
            if may_hide_a_rare_gain(self.space, component, circuit, &self.values, self.goal.is_none())? {
                break;
            }
            return Ok(());
        }
        Err(Error::limit("best play does not settle, since this step can go round very many times before it ends")
            .with_help("limit what heals for free, or end the fight after some rounds with `end`"))
    }

    fn settle_the_safe(&mut self, component: usize, circuit: &mut Circuit) -> Result<()> {
        for member in 0..self.space.components.get(component).len() {
            let slice = self.space.components.get(component)[member];
            for hp in self.space.safe_hps(slice)?.values() {
                circuit.values_of(member)[self.space.index((slice, hp))] = 1.0;
            }
        }
        Ok(())
    }
}

/// Death counts as 0, so a hero who may end below that would do best to die.
pub fn below_zero(amount: &Amount, value: i64) -> Error {
    let written = quoted(&amount.to_string());
    Error::invalid(format!("{written} can come to {value}, which is less than the 0 of a hero who dies"))
        .with_help("add a number that keeps it at 0 or more")
}
