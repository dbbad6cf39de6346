//! The values of a component of slices that lead to each other, such as one round of a fight in which both may miss.
//!
//! Its states are worked out from the lowest HP of the hero up, since HP mostly falls. At one HP, the slices that still
//! lead to each other are a *cycle*. Mostly every path round a cycle passes one slice, its *head*. A hero there either
//! comes back, or leaves the cycle and gains something, so the head's value has a closed form:
//!
//! ```text
//! value = gain / chance of leaving
//! ```
//!
//! Both are sums, so they stay accurate however rarely the cycle is left. One *sweep* through the HPs is then all it
//! takes. Only where the hero's HP can rise, or a cycle has no such head, must sweeps be repeated.
//!
//! [`plan`] works out once which values each state reads, and this file does the arithmetic.

mod plan;

use std::ops::Range;

use plan::Planner;

use super::space::Space;
use super::values::Values;
use crate::diagnostic::Result;
use crate::math::Interval;

/// Where no state reads one whose HP is lower by less than this, so many HPs are worked out side by side.
const LANES: usize = 4;
/// The work of one cell or one read at one HP.
const WORK_PER_READ: u64 = 30;
/// Other choices in a cycle count as better only if they raise its head by more than rounding does.
const LEAST_IMPROVEMENT: f64 = 1.0 + 4.0 * f64::EPSILON;
/// A value below this is near to underflow, and its rise is no reason for another sweep.
const NEGLIGIBLE: f64 = 1e-290;

/// Neighbouring HPs at which the same slices have states, and lead to each other in the same way.
struct Stretch {
    hps: Interval,
    groups: Range<usize>,
    /// The least by which any of its states reads a lower HP.
    least_fall: i64,
}

/// A cycle with its head last, or else slices that each read only what is known before them.
struct SliceGroup {
    cells: Range<usize>,
    is_cycle: bool,
    /// Whether the hero chooses at a slice of the cycle other than its head.
    has_inner_choice: bool,
}

/// The states of one slice in one stretch.
struct SliceStretch {
    /// Where the value of its lowest HP stands.
    index: usize,
    is_choice: bool,
    reads: Range<usize>,
    turns: Range<usize>,
    /// The chance of the branches that are no turns.
    leaving: f64,
}

/// A branch to a state whose value is known by the time that it is read, or is that of the last sweep.
struct Read {
    hps: Interval,
    /// Where the value for its lowest HP stands.
    index: usize,
    gathers: bool,
    weight: f64,
}

/// A branch to another slice of the same cycle, at the same HP.
struct CycleBranch {
    /// Its index in the cycle.
    to: usize,
    weight: f64,
}

/// What a sweep goes by.
#[derive(Default)]
struct SweepOrder {
    stretches: Vec<Stretch>,
    groups: Vec<SliceGroup>,
    cells: Vec<SliceStretch>,
    reads: Vec<Read>,
    turns: Vec<CycleBranch>,
    /// For each state, what its branches out of the component bring.
    outside: Vec<f64>,
    /// Where the states of each member start, and where the last end.
    starts: Vec<usize>,
    needs_sweeps: bool,
    reads_in_sweep: u64,
}

/// One component at a time. It is used again for the next, so as to allocate nothing.
#[derive(Default)]
pub struct Circuit {
    planner: Planner,
    plan: SweepOrder,
    /// Those of all members, one after another.
    values: Vec<f64>,
    last_values: Vec<f64>,
    narrow: Vec<SliceValues<1>>,
    wide: Vec<SliceValues<LANES>>,
}

/// What is known of one slice of a cycle, at `N` neighbouring HPs.
#[derive(Clone, Copy)]
struct SliceValues<const N: usize> {
    /// What its branches out of the cycle bring.
    own: [f64; N],
    /// What a hero there gains before coming to the head, and the chance of never coming to it.
    gain: [f64; N],
    leaving: [f64; N],
}

impl<const N: usize> SliceValues<N> {
    const NONE: Self = Self { own: [0.0; N], gain: [0.0; N], leaving: [0.0; N] };
}

impl Circuit {
    /// The least memory of each state: its value in two sweeps, and what it brings from outside.
    pub const STATES_PER_STATE: usize = 3;

    /// Turns to `component`, with all values at 0. `known` must hold those of the slices that it leads to.
    pub fn plan(&mut self, space: &mut Space, component: usize, known: &Values) -> Result<()> {
        self.planner.plan(space, component, known, &mut self.plan)?;
        self.values.clear();
        self.values.resize(self.plan.outside.len(), 0.0);
        let longest = self.plan.groups.iter().map(|group| group.cells.len()).max().unwrap_or(0);
        self.narrow.resize(longest, SliceValues::NONE);
        self.wide.resize(longest, SliceValues::NONE);
        Ok(())
    }

    /// The memory held, in states.
    pub fn states(&self) -> usize {
        let plan = &self.plan;
        let bytes = size_of_val(&plan.cells[..]) + size_of_val(&plan.reads[..]) + size_of_val(&plan.turns[..]);
        Self::STATES_PER_STATE * self.values.len() + bytes / size_of::<f64>()
    }

    /// Whether one sweep is not enough.
    pub fn needs_sweeps(&self) -> bool {
        self.plan.needs_sweeps
    }

    pub fn work_of_sweep(&self) -> u64 {
        self.plan.reads_in_sweep * WORK_PER_READ
    }

    pub fn values_of(&mut self, member: usize) -> &mut [f64] {
        &mut self.values[self.plan.starts[member]..self.plan.starts[member + 1]]
    }

    /// Those of all members.
    pub fn values(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// Where the values of `member` start among them.
    pub fn start_of(&self, member: usize) -> usize {
        self.plan.starts[member]
    }

    /// Sweeps, and says whether that raises any value by more than `share` of it.
    pub fn sweep_raises_by(&mut self, share: f64) -> bool {
        self.last_values.clone_from(&self.values);
        self.sweep();
        let mut has_risen = false;
        for (value, &before) in self.values.iter_mut().zip(&self.last_values) {
            has_risen |= *value - before > share * *value + NEGLIGIBLE;
            *value = value.max(before);
        }
        has_risen
    }

    pub fn sweep(&mut self) {
        for stretch in &self.plan.stretches {
            let mut hp = stretch.hps.low;
            while stretch.least_fall >= LANES as i64 && stretch.hps.high - hp >= LANES as i64 - 1 {
                self.plan.work_out(stretch, hp, &mut self.values, &mut self.wide);
                hp += LANES as i64;
            }
            for hp in hp..=stretch.hps.high {
                self.plan.work_out(stretch, hp, &mut self.values, &mut self.narrow);
            }
        }
    }
}

/// The greater of two numbers. Unlike `f64::max` it is one instruction, since it minds no NaN.
#[inline(always)]
fn greater(first: f64, second: f64) -> f64 {
    if second > first { second } else { first }
}

/// Takes one more branch into `total`: by its weight, or for a choice if it is better.
#[inline(always)]
fn take_in<const N: usize>(total: &mut [f64; N], branch: [f64; N], weight: f64, is_choice: bool) {
    if is_choice {
        *total = std::array::from_fn(|lane| greater(total[lane], branch[lane]));
    } else {
        *total = std::array::from_fn(|lane| total[lane] + weight * branch[lane]);
    }
}

#[inline(always)]
fn lanes_at<const N: usize>(values: &[f64], index: usize) -> [f64; N] {
    let lanes = &values[index..index + N];
    std::array::from_fn(|lane| lanes[lane])
}

impl SweepOrder {
    /// Works out the states of `stretch` at `N` HPs from `hp` up.
    #[inline]
    fn work_out<const N: usize>(&self, stretch: &Stretch, hp: i64, values: &mut [f64], flows: &mut [SliceValues<N>]) {
        let offset = (hp - stretch.hps.low) as usize;
        for group in &self.groups[stretch.groups.clone()] {
            let cells = &self.cells[group.cells.clone()];
            if !group.is_cycle {
                for cell in cells {
                    let own: [f64; N] = self.own_value(cell, hp, offset, values);
                    values[cell.index + offset..][..N].copy_from_slice(&own);
                }
                continue;
            }
            let flows = &mut flows[..cells.len()];
            for (cell, flow) in cells.iter().zip(&mut *flows) {
                flow.own = self.own_value(cell, hp, offset, values);
            }
            let head = cells.len() - 1;
            flows[head].own = self.value_of_head(group, cells, flows);
            for (index, cell) in cells.iter().enumerate() {
                let mut value = flows[index].own;
                if index != head {
                    for turn in &self.turns[cell.turns.clone()] {
                        take_in(&mut value, flows[turn.to].own, turn.weight, cell.is_choice);
                    }
                    flows[index].own = value;
                }
                values[cell.index + offset..][..N].copy_from_slice(&value);
            }
        }
    }

    /// What the branches of `cell` bring that are no turns.
    #[inline(always)]
    fn own_value<const N: usize>(&self, cell: &SliceStretch, hp: i64, offset: usize, values: &[f64]) -> [f64; N] {
        let mut own = lanes_at(&self.outside, cell.index + offset);
        for read in &self.reads[cell.reads.clone()] {
            let is_whole = read.hps.low <= hp && hp + N as i64 - 1 <= read.hps.high;
            let branch = if is_whole && !read.gathers {
                lanes_at(values, read.index + (hp - read.hps.low) as usize)
            } else {
                std::array::from_fn(|lane| match hp + lane as i64 {
                    hp if !read.hps.contains(hp) => 0.0,
                    _ if read.gathers => values[read.index],
                    hp => values[read.index + (hp - read.hps.low) as usize],
                })
            };
            take_in(&mut own, branch, read.weight, cell.is_choice);
        }
        own
    }

    /// The best ratio of gain to leaving. The choices inside the cycle depend on the head's value, so they are made
    /// again for each better value, until none comes: Dinkelbach's method, which takes two or three rounds.
    #[inline(always)]
    fn value_of_head<const N: usize>(
        &self,
        group: &SliceGroup,
        cells: &[SliceStretch],
        flows: &mut [SliceValues<N>],
    ) -> [f64; N] {
        let head = cells.len() - 1;
        flows[head].gain = [0.0; N];
        flows[head].leaving = [0.0; N];
        let mut value = [0.0; N];
        loop {
            for index in 0..head {
                flows[index] = self.flow_of(&cells[index], flows[index].own, flows, value);
            }
            let mut found = flows[head].own;
            if cells[head].is_choice {
                for turn in &self.turns[cells[head].turns.clone()] {
                    take_in(&mut found, ratio(&flows[turn.to]), 1.0, true);
                }
            } else {
                found = ratio(&self.flow_of(&cells[head], found, flows, value));
            }
            if !group.has_inner_choice {
                return found;
            }
            let is_better = (0..N).any(|lane| found[lane] > value[lane] * LEAST_IMPROVEMENT);
            take_in(&mut value, found, 1.0, true);
            if !is_better {
                return value;
            }
        }
    }

    /// For a head whose value is `head_value`, and given the flows of the cells that `cell` turns to.
    #[inline(always)]
    fn flow_of<const N: usize>(
        &self,
        cell: &SliceStretch,
        own: [f64; N],
        flows: &[SliceValues<N>],
        head_value: [f64; N],
    ) -> SliceValues<N> {
        let mut flow = SliceValues { own, gain: own, leaving: [cell.leaving; N] };
        for turn in &self.turns[cell.turns.clone()] {
            let next = &flows[turn.to];
            if cell.is_choice {
                for (lane, value) in head_value.into_iter().enumerate() {
                    if next.gain[lane] - next.leaving[lane] * value > flow.gain[lane] - flow.leaving[lane] * value {
                        flow.gain[lane] = next.gain[lane];
                        flow.leaving[lane] = next.leaving[lane];
                    }
                }
            } else {
                take_in(&mut flow.gain, next.gain, turn.weight, false);
                take_in(&mut flow.leaving, next.leaving, turn.weight, false);
            }
        }
        flow
    }
}

/// The value of going round in the same way until the cycle is left. One that is never left gains 0.
#[inline(always)]
fn ratio<const N: usize>(flow: &SliceValues<N>) -> [f64; N] {
    std::array::from_fn(|lane| flow.gain[lane] / greater(flow.leaving[lane], f64::MIN_POSITIVE))
}
