//! Which HPs are possible at each node of a graph. No probability is worked out, so none can underflow.
//!
//! A *line* is a node with one HP of the monster, and holds the set of the hero's HPs that are possible there.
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
/// Effort is counted in ways that are followed. A new node takes as long as this many.
const EFFORT_PER_NODE: u64 = 20;
/// The work of one unit of effort.
pub const WORK_PER_EFFORT: u64 = 1000;
/// The memory of a line and of a way, in states.
const STATES_PER_LINE: usize = 24;
const STATES_PER_WAY: usize = 8;
/// Lines are explored from the highest monster HP down, since each is then mostly visited once. But nodes that
/// were found this much later wait for the earlier ones, so that an endless row of them starves none.
const NODES_PER_GENERATION: usize = 4096;

pub type LineId = usize;

pub struct Line {
    pub node: NodeId,
    pub monster_hp: i64,
    pub hero_hp: RangeSet,
    /// Those of its HPs that have yet to be followed.
    fresh: RangeSet,
}

/// What becomes of the hero's HP on a way.
#[derive(Clone, Copy)]
pub enum Passage {
    /// It stays as it is, and only those with an HP in the interval go this way.
    Within(Interval),
    /// It undergoes the change of the node, and those go this way who then stand, or who do not.
    Changed { stands: bool },
}

/// How one line leads to another.
#[derive(Clone, Copy)]
pub struct Way {
    pub to: LineId,
    /// The chance of going this way, beside that of the change in the passage. It is 1 for a choice.
    pub weight: f64,
    pub passage: Passage,
    /// See [`Edge::marks`].
    pub marks: usize,
}

/// How far lines are followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    OneOccurrence,
    /// A way then leads through a pause, which saves a line for each round, and does not keep all of its marks.
    WholeRun,
}

pub struct Lines {
    pub lines: Vec<Line>,
    ids: FxHashMap<(NodeId, i64), LineId>,
    replies: FxHashMap<NodeId, Replies>,
    extent: Extent,
    waiting: BinaryHeap<(Reverse<usize>, i64, Reverse<LineId>)>,
    /// The ways of all lines, once they are [linked](Self::link); and where those of each line start.
    ways: Vec<Way>,
    first_ways: Vec<usize>,
    effort: u64,
}

/// One way, before the line that it leads to is looked up.
struct Branch {
    edge: Edge,
    monster_hp: i64,
    weight: f64,
    passage: Passage,
}

impl Lines {
    pub fn new(extent: Extent) -> Self {
        Self {
            lines: Vec::new(),
            ids: FxHashMap::default(),
            replies: FxHashMap::default(),
            extent,
            waiting: BinaryHeap::new(),
            ways: Vec::new(),
            first_ways: Vec::new(),
            effort: 0,
        }
    }

    pub fn find(&self, node: NodeId, monster_hp: i64) -> Option<LineId> {
        self.ids.get(&(node, monster_hp)).copied()
    }

    /// Whether nothing is followed from a node with `op`.
    pub fn ends_at(&self, op: &Op) -> bool {
        match op {
            Op::Survived | Op::Died | Op::Stuck(_) => true,
            Op::Arrived => self.extent == Extent::OneOccurrence,
            _ => false,
        }
    }

    /// Says that these HPs are possible.
    pub fn add(&mut self, node: NodeId, monster_hp: i64, hero_hp: &RangeSet) -> LineId {
        let id = *self.ids.entry((node, monster_hp)).or_insert(self.lines.len());
        if id == self.lines.len() {
            self.lines.push(Line { node, monster_hp, hero_hp: RangeSet::default(), fresh: RangeSet::default() });
        }
        let line = &mut self.lines[id];
        self.effort += (hero_hp.intervals().len() + line.hero_hp.intervals().len() / 2) as u64;
        if !line.hero_hp.includes(hero_hp) {
            let new = hero_hp.without(&line.hero_hp);
            if line.fresh.is_empty() {
                self.waiting.push((Reverse(node / NODES_PER_GENERATION), monster_hp, Reverse(id)));
            }
            line.hero_hp = line.hero_hp.union(&new);
            line.fresh = line.fresh.union(&new);
        }
        id
    }

    /// Whether all that can follow has been added.
    pub fn is_complete(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The memory held, in states.
    pub fn states(&self) -> usize {
        self.lines.len() * STATES_PER_LINE + self.ways.len() * STATES_PER_WAY
    }

    /// Adds all that can follow, unless that takes more than `effort` in all.
    pub fn explore(&mut self, graph: &mut Graph, effort: u64) -> Result<()> {
        let mut branches = Vec::new();
        while self.effort < effort
            && let Some((_, _, Reverse(id))) = self.waiting.pop()
        {
            let effort_before = self.effort;
            let nodes_before = graph.node_count();
            let fresh = std::mem::take(&mut self.lines[id].fresh);
            let node = self.lines[id].node;
            self.branch_out(graph, id, &fresh, &mut branches)?;
            for branch in &branches {
                match branch.passage {
                    Passage::Within(ANY_HP) => self.add(branch.edge.to, branch.monster_hp, &fresh),
                    passage => self.add(branch.edge.to, branch.monster_hp, &image(graph.op(node), passage, &fresh)),
                };
            }
            self.effort += 1 + (graph.node_count() - nodes_before) as u64 * EFFORT_PER_NODE;
            graph.referee.workspace.meter.charge((self.effort - effort_before) * WORK_PER_EFFORT)?;
            graph.admit(self.states())?;
        }
        Ok(())
    }

    /// Lists the ways of every line. The lines must be complete.
    pub fn link(&mut self, graph: &mut Graph) -> Result<()> {
        let mut branches = Vec::new();
        for id in 0..self.lines.len() {
            self.first_ways.push(self.ways.len());
            self.branch_out(graph, id, &self.lines[id].hero_hp.clone(), &mut branches)?;
            for &Branch { edge, monster_hp, weight, passage } in &branches {
                self.ways.push(Way { to: self.ids[&(edge.to, monster_hp)], weight, passage, marks: edge.marks });
            }
            graph.referee.workspace.meter.charge(branches.len() as u64 * WORK_PER_EFFORT)?;
            graph.admit(self.states())?;
        }
        self.first_ways.push(self.ways.len());
        Ok(())
    }

    /// The ways of a line, once they are [linked](Self::link). Those of a choice are in the order of its replies.
    pub fn ways(&self, line: LineId) -> &[Way] {
        &self.ways[self.first_ways[line]..self.first_ways[line + 1]]
    }

    /// Puts in `branches` the ways that heroes with `hero_hp` can go from a line.
    fn branch_out(
        &mut self,
        graph: &mut Graph,
        line: LineId,
        hero_hp: &RangeSet,
        branches: &mut Vec<Branch>,
    ) -> Result<()> {
        let Line { node, monster_hp, .. } = self.lines[line];
        branches.clear();
        let skips_pauses = self.extent == Extent::WholeRun;
        let mut add = |graph: &mut Graph, reply: i64, monster_hp: i64, weight: f64, passage: Passage| {
            let mut edge = graph.follow(node, reply)?;
            if skips_pauses && matches!(graph.op(edge.to), Op::Pause) {
                edge = graph.follow(edge.to, 0)?;
            }
            // Where the hero has failed, the monster's HP no longer matters.
            let monster_hp = if matches!(graph.op(edge.to), Op::Died | Op::Stuck(_)) { 0 } else { monster_hp };
            branches.push(Branch { edge, monster_hp, weight, passage });
            Ok(())
        };
        let all = Passage::Within(ANY_HP);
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
                    add(graph, 0, monster_hp, 1.0, Passage::Changed { stands: false })?;
                }
                if after.high > 0 {
                    add(graph, 1, monster_hp, 1.0, Passage::Changed { stands: true })?;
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
                alike.try_for_each(|(reply, interval)| add(graph, reply, monster_hp, 1.0, Passage::Within(interval)))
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
fn image(op: &Op, passage: Passage, before: &RangeSet) -> RangeSet {
    match (passage, op) {
        (Passage::Within(interval), _) => before.within(interval),
        (Passage::Changed { stands }, Op::Change(change)) => changed(change, before).within(hp_of_those_who(stands)),
        (Passage::Changed { .. }, _) => RangeSet::default(),
    }
}

/// Those of `before` with which a hero can come out of `passage` with one of `after`.
pub fn preimage(op: &Op, passage: Passage, before: &RangeSet, after: &RangeSet) -> RangeSet {
    let (stands, change) = match (passage, op) {
        (Passage::Changed { stands }, Op::Change(change)) => (stands, change),
        (Passage::Within(interval), _) => return before.meet(&after.within(interval)),
        (Passage::Changed { .. }, _) => return RangeSet::default(),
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
