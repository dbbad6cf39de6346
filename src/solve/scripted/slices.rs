//! Which HPs are possible at each node of a graph. No probability is worked out, so none can underflow.
//!
//! A *slice* is a node with one HP of the monster, and holds the set of the hero's HPs that are possible there.
//! Those sets are mostly one interval, so the cost goes by the monster's HP and not by the hero's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::graph::{Edge, Graph, HERO_HP, HpChange, NodeId, Op, check_hero_hp};
use super::replies::Replies;
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{Interval, RangeSet};
use crate::rules::referee::TURN_BY_TURN;

/// Every HP that a hero can have.
const ANY_HP: Interval = Interval { low: 0, high: limits::AMOUNT + 1 };
/// Effort is counted in transitions that are followed. A new node takes as long as this many.
const EFFORT_PER_NODE: u64 = 20;
/// The work of one unit of effort.
pub const WORK_PER_EFFORT: u64 = 1000;
/// The memory of a slice and of a transition, in states.
const STATES_PER_SLICE: usize = 24;
const STATES_PER_TRANSITION: usize = 8;
/// Slices are explored from the highest monster HP down, since each is then mostly visited once. But nodes that
/// were found this much later wait for the earlier ones, so that an endless row of them starves none.
const NODES_PER_GENERATION: usize = 4096;

pub type SliceId = usize;

pub struct Slice {
    pub node: NodeId,
    pub monster_hp: i64,
    pub hero_hp: RangeSet,
    /// Those of its HPs that have yet to be followed.
    fresh: RangeSet,
}

/// What becomes of the hero's HP on a transition.
#[derive(Clone, Copy)]
pub enum HpPassage {
    /// It stays as it is, and only those with an HP in the interval go this way.
    Within(Interval),
    /// It undergoes the change of the node, and those go this way who then stand, or who do not.
    Changed { stands: bool },
}

/// How one slice leads to another.
#[derive(Clone, Copy)]
pub struct Transition {
    pub to: SliceId,
    /// The chance of going this way, beside that of the change in the passage. It is 1 for a choice.
    pub weight: f64,
    pub passage: HpPassage,
    /// See [`Edge::marks`].
    pub marks: usize,
}

/// How far slices are followed.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchExtent {
    OneOccurrence,
    /// A transition then leads through a pause, which saves a slice for each round, and does not keep all of its marks.
    WholeRun,
}

pub struct Slices {
    pub slices: Vec<Slice>,
    ids: FxHashMap<(NodeId, i64), SliceId>,
    replies: FxHashMap<NodeId, Replies>,
    extent: SearchExtent,
    waiting: BinaryHeap<(Reverse<usize>, i64, Reverse<SliceId>)>,
    /// The transitions of all slices, once they are [linked](Self::link); and where those of each slice start.
    transitions: Vec<Transition>,
    first_transitions: Vec<usize>,
    effort: u64,
}

/// One transition, before the slice that it leads to is looked up.
struct Branch {
    edge: Edge,
    monster_hp: i64,
    weight: f64,
    passage: HpPassage,
}

impl Slices {
    pub fn new(extent: SearchExtent) -> Self {
        Self {
            slices: Vec::new(),
            ids: FxHashMap::default(),
            replies: FxHashMap::default(),
            extent,
            waiting: BinaryHeap::new(),
            transitions: Vec::new(),
            first_transitions: Vec::new(),
            effort: 0,
        }
    }

    pub fn find(&self, node: NodeId, monster_hp: i64) -> Option<SliceId> {
        self.ids.get(&(node, monster_hp)).copied()
    }

    /// Whether nothing is followed from a node with `op`.
    pub fn ends_at(&self, op: &Op) -> bool {
        match op {
            Op::Survived | Op::Died | Op::Stuck(_) => true,
            Op::Arrived => self.extent == SearchExtent::OneOccurrence,
            _ => false,
        }
    }

    /// Says that these HPs are possible.
    pub fn add(&mut self, node: NodeId, monster_hp: i64, hero_hp: &RangeSet) -> SliceId {
        let id = *self.ids.entry((node, monster_hp)).or_insert(self.slices.len());
        if id == self.slices.len() {
            self.slices.push(Slice { node, monster_hp, hero_hp: RangeSet::default(), fresh: RangeSet::default() });
        }
        let slice = &mut self.slices[id];
        self.effort += (hero_hp.intervals().len() + slice.hero_hp.intervals().len() / 2) as u64;
        if !slice.hero_hp.includes(hero_hp) {
            let new = hero_hp.without(&slice.hero_hp);
            if slice.fresh.is_empty() {
                self.waiting.push((Reverse(node / NODES_PER_GENERATION), monster_hp, Reverse(id)));
            }
            slice.hero_hp = slice.hero_hp.union(&new);
            slice.fresh = slice.fresh.union(&new);
        }
        id
    }

    /// Whether all that can follow has been added.
    pub fn is_complete(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The memory held, in states.
    pub fn states(&self) -> usize {
        self.slices.len() * STATES_PER_SLICE + self.transitions.len() * STATES_PER_TRANSITION
    }

    /// Adds all that can follow, unless that takes more than `effort` in all.
    pub fn explore(&mut self, graph: &mut Graph, effort: u64) -> Result<()> {
        let mut branches = Vec::new();
        while self.effort < effort
            && let Some((_, _, Reverse(id))) = self.waiting.pop()
        {
            let effort_before = self.effort;
            let nodes_before = graph.node_count();
            let fresh = std::mem::take(&mut self.slices[id].fresh);
            let node = self.slices[id].node;
            self.branch_out(graph, id, &fresh, &mut branches)?;
            for branch in &branches {
                match branch.passage {
                    HpPassage::Within(ANY_HP) => self.add(branch.edge.to, branch.monster_hp, &fresh),
                    passage => self.add(branch.edge.to, branch.monster_hp, &image(graph.op(node), passage, &fresh)),
                };
            }
            self.effort += 1 + (graph.node_count() - nodes_before) as u64 * EFFORT_PER_NODE;
            graph.referee.workspace.meter.charge((self.effort - effort_before) * WORK_PER_EFFORT)?;
            graph.admit(self.states())?;
        }
        Ok(())
    }

    /// Lists the transitions of every slice. The slices must be complete.
    pub fn link(&mut self, graph: &mut Graph) -> Result<()> {
        let mut branches = Vec::new();
        for id in 0..self.slices.len() {
            self.first_transitions.push(self.transitions.len());
            self.branch_out(graph, id, &self.slices[id].hero_hp.clone(), &mut branches)?;
            for &Branch { edge, monster_hp, weight, passage } in &branches {
                self.transitions.push(Transition {
                    to: self.ids[&(edge.to, monster_hp)],
                    weight,
                    passage,
                    marks: edge.marks,
                });
            }
            graph.referee.workspace.meter.charge(branches.len() as u64 * WORK_PER_EFFORT)?;
            graph.admit(self.states())?;
        }
        self.first_transitions.push(self.transitions.len());
        Ok(())
    }

    /// The transitions of a slice, once they are [linked](Self::link). Those of a choice are in the order of its replies.
    pub fn transitions(&self, slice: SliceId) -> &[Transition] {
        &self.transitions[self.first_transitions[slice]..self.first_transitions[slice + 1]]
    }

    /// Puts in `branches` the transitions that heroes with `hero_hp` can go from a slice.
    fn branch_out(
        &mut self,
        graph: &mut Graph,
        slice: SliceId,
        hero_hp: &RangeSet,
        branches: &mut Vec<Branch>,
    ) -> Result<()> {
        let Slice { node, monster_hp, .. } = self.slices[slice];
        branches.clear();
        let skips_pauses = self.extent == SearchExtent::WholeRun;
        let mut add = |graph: &mut Graph, reply: i64, monster_hp: i64, weight: f64, passage: HpPassage| {
            let mut edge = graph.follow(node, reply)?;
            if skips_pauses && matches!(graph.op(edge.to), Op::Pause) {
                edge = graph.follow(edge.to, 0)?;
            }
            // Where the hero has failed, the monster's HP no longer matters.
            let monster_hp = if matches!(graph.op(edge.to), Op::Died | Op::Stuck(_)) { 0 } else { monster_hp };
            branches.push(Branch { edge, monster_hp, weight, passage });
            Ok(())
        };
        let all = HpPassage::Within(ANY_HP);
        match graph.op(node).clone() {
            op if self.ends_at(&op) => Ok(()),
            Op::Draw(roll) => {
                roll.weighted.iter().try_for_each(|&(value, weight)| add(graph, value, monster_hp, weight, all))
            }
            Op::Choose(choices) => {
                (0..choices.len()).try_for_each(|index| add(graph, index as i64, monster_hp, 1.0, all))
            }
            Op::Change(change) if change.axis == HERO_HP => {
                self.effort += (hero_hp.intervals().len() * change.shifts.values.intervals().len()) as u64;
                let Some(after) = changed(&change, hero_hp).hull() else { return Ok(()) };
                check_hero_hp(after.high)?;
                if after.low == 0 {
                    add(graph, 0, monster_hp, 1.0, HpPassage::Changed { stands: false })?;
                }
                if after.high > 0 {
                    add(graph, 1, monster_hp, 1.0, HpPassage::Changed { stands: true })?;
                }
                Ok(())
            }
            Op::Change(change) => {
                let after = |&(shift, _): &(i64, f64)| change.apply(monster_hp, shift);
                for alike in change.shifts.weighted.chunk_by(|first, second| after(first) == after(second)) {
                    let hp = after(&alike[0]);
                    add(graph, i64::from(hp > 0), hp, alike.iter().map(|&(_, weight)| weight).sum(), all)?;
                }
                Ok(())
            }
            Op::Look(HERO_HP, probe) => {
                let replies = self.replies.entry(node).or_default();
                let unknown = replies.unknown_of(hero_hp);
                if !unknown.is_empty() {
                    self.effort += unknown.len() as u64;
                    graph.referee.workspace.meter.admit(unknown.len() as u128)?;
                    replies.learn(&unknown, |hp| graph.look(node, probe, hp))?;
                }
                let mut alike = replies.to(hero_hp).into_iter();
                alike.try_for_each(|(reply, interval)| add(graph, reply, monster_hp, 1.0, HpPassage::Within(interval)))
            }
            Op::Look(_, probe) => {
                let reply = graph.look(node, probe, monster_hp)?;
                add(graph, reply, monster_hp, 1.0, all)
            }
            Op::Fight(..) => add(graph, TURN_BY_TURN, monster_hp, 1.0, all),
            Op::Pause | Op::Arrived | Op::Survived | Op::Died | Op::Stuck(_) => add(graph, 0, monster_hp, 1.0, all),
        }
    }
}

/// What `change` can make of the hero's HP.
fn changed(change: &HpChange, before: &RangeSet) -> RangeSet {
    if change.clears {
        change.shifts.values.clamped(change.bounds)
    } else {
        before.plus(&change.shifts.values).clamped(change.bounds)
    }
}

/// The HPs of those who stand, or of those who do not.
pub fn hp_of_those_who(stand: bool) -> Interval {
    if stand { Interval::new(1, ANY_HP.high) } else { Interval::new(0, 0) }
}

/// The HPs with which heroes who have `before` at a node with `op` can come out of `passage`.
fn image(op: &Op, passage: HpPassage, before: &RangeSet) -> RangeSet {
    match (passage, op) {
        (HpPassage::Within(interval), _) => before.within(interval),
        (HpPassage::Changed { stands }, Op::Change(change)) => changed(change, before).within(hp_of_those_who(stands)),
        (HpPassage::Changed { .. }, _) => RangeSet::default(),
    }
}

/// Those of `before` with which a hero can come out of `passage` with one of `after`.
pub fn preimage(op: &Op, passage: HpPassage, before: &RangeSet, after: &RangeSet) -> RangeSet {
    let (stands, change) = match (passage, op) {
        (HpPassage::Changed { stands }, Op::Change(change)) => (stands, change),
        (HpPassage::Within(interval), _) => return before.meet(&after.within(interval)),
        (HpPassage::Changed { .. }, _) => return RangeSet::default(),
    };
    // An HP at an end of its bounds stands for all beyond that end too.
    let widened = |&Interval { low, high }: &Interval| {
        let low = if low <= change.bounds.low { -ANY_HP.high } else { low };
        Interval::new(low, if high >= change.bounds.high { 2 * ANY_HP.high } else { high })
    };
    let unclamped =
        RangeSet::of(after.within(hp_of_those_who(stands).meet(change.bounds)).intervals().iter().map(widened));
    if !change.clears {
        before.meet(&unclamped.plus(&change.shifts.values.negated()))
    } else if unclamped.meet(&change.shifts.values).is_empty() {
        RangeSet::default()
    } else {
        before.clone()
    }
}
