//! The value of best play where its slices are too many to list, and no state comes round again.
//!
//! Nothing is kept for a single state. Each node of the graph gets a *plane* of values, for every HP of the monster and
//! of the hero up to the highest that it can have there. A plane is made when the search from the end of the run comes to
//! its node, and dropped after its last reader. Many of its cells cannot come about, but a cell costs only a few vector
//! instructions. So this reaches tens of millions of states, though it learns nothing of them for advice.

use std::collections::VecDeque;
use std::ops::Range;

use super::values::below_zero;
use crate::control::{Control, Progress, WorkMeter};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Components, Interval};
use crate::model::Amount;
use crate::rules::program::{Program, Tallies};
use crate::rules::referee::{Referee, Style};
use crate::solve::scripted::graph::{Graph, HERO_HP, Landing, NodeId, Op};
use crate::solve::target::TOLERANCE;

/// The work of one branch of one row of a plane, and that of each of its cells.
const WORK_PER_ROW: u64 = 3 * WorkMeter::SCALAR;
const WORK_PER_CELL: u64 = 5;
/// The work that all planes may take for each allowed state: about five seconds.
const WORK_PER_STATE: u64 = limits::WORK_PER_STATE / 10;
/// A node that leads to just one other is passed over, but at most so many in a row, since they may go round for ever.
const MOST_PASSED_OVER: usize = 16;
/// The memory of a branch, in states.
const STATES_PER_BRANCH: usize = size_of::<Branch>() / size_of::<f64>();

/// The HPs that a plane covers. Each starts at 0 or 1.
#[derive(Clone, Copy, PartialEq)]
struct Extent {
    hero: Interval,
    monster: Interval,
}

/// One way on from a node, for those whose HPs are `within` these bounds.
#[derive(Clone, Copy)]
struct Branch {
    to: NodeId,
    weight: f64,
    within: Extent,
    hero: Landing,
    monster: Landing,
}

impl Extent {
    fn with(self, other: Self) -> Self {
        let hull = |one: Interval, other: Interval| Interval::new(one.low.min(other.low), one.high.max(other.high));
        Self { hero: hull(self.hero, other.hero), monster: hull(self.monster, other.monster) }
    }

    fn cells(self) -> usize {
        self.hero.len().saturating_mul(self.monster.len())
    }

    fn index(self, monster_hp: i64, hero_hp: i64) -> usize {
        (monster_hp - self.monster.low) as usize * self.hero.len() + (hero_hp - self.hero.low) as usize
    }
}

/// What the end of a run is worth.
#[derive(Clone, Copy, PartialEq)]
enum Worth {
    Value,
    /// With every weight as 1, so that nothing underflows: above 0 if anything can be gained.
    AnyGain,
    /// The same: 0 if failure can be ruled out, and otherwise less.
    AnyRisk,
}

struct Planes<'s> {
    graph: Graph<'s>,
    goal: Option<&'s Amount>,
    /// By node. `None` for one that is passed over.
    extents: Vec<Option<Extent>>,
    branches: Vec<Vec<Branch>>,
    start: (NodeId, i64),
    /// By node, row after row. Empty while they are not needed.
    values: Vec<Vec<f64>>,
    /// By node, the lowest HP of the hero whose value is yet unknown in the row at hand.
    unknown_from: Vec<i64>,
    /// The memory of the branches and the values, in states.
    held: usize,
}

/// Any error may be about a cell that cannot come about, and so only means that this method does not suit.
pub fn value(program: &Program, goal: Option<&Amount>, control: &Control) -> Result<f64> {
    let work = WORK_PER_STATE.saturating_mul(control.state_limit().max(limits::STATES) as u64);
    let mut planes = Planes::explore(program, goal, &control.clone().within_work(work))?;
    Ok(match planes.at_start(Worth::Value)? {
        0.0 if planes.at_start(Worth::AnyGain)? > 0.0 => f64::MIN_POSITIVE,
        value if goal.is_some() || value < 1.0 - TOLERANCE => value,
        _ if planes.at_start(Worth::AnyRisk)? == 0.0 => 1.0,
        value => value.min(1f64.next_down()),
    })
}

impl<'s> Planes<'s> {
    /// Widens the extents until every branch leads into one. A hero must stand at the start.
    fn explore(program: &'s Program, goal: Option<&'s Amount>, control: &Control) -> Result<Self> {
        let mut graph = Graph::new(Referee::exact(program, Style::Chosen, Tallies::MEASURE, control)?);
        let (game, hp) = graph.referee.start()?;
        let start = (graph.enter(game)?.to, hp);
        let first = Extent { hero: Interval::new(hp, hp), monster: Interval::new(0, 0) };
        let (extents, branches) = (vec![Some(first)], vec![Vec::new()]);
        let mut planes =
            Self { graph, goal, extents, branches, start, values: Vec::new(), unknown_from: Vec::new(), held: 0 };
        let mut waiting = VecDeque::from([(start.0, first)]);
        let mut work_to_come = 0;
        while let Some((node, extent)) = waiting.pop_front() {
            if planes.extents[node] != Some(extent) {
                continue;
            }
            planes.graph.admit(planes.held.saturating_add(extent.cells()))?;
            let branches = planes.branches_of(node, extent)?;
            planes.extents.resize(planes.graph.node_count(), None);
            planes.branches.resize(planes.graph.node_count(), Vec::new());
            for &Branch { to, within, hero, monster, .. } in &branches {
                let reached = Extent { hero: cover(hero, within.hero), monster: cover(monster, within.monster) };
                let widened = planes.extents[to].map_or(reached, |known| known.with(reached));
                if planes.extents[to].replace(widened) != Some(widened) {
                    waiting.push_back((to, widened));
                }
            }
            work_to_come = work_to_come + work_of(&branches) - work_of(&planes.branches[node]);
            planes.held += (branches.len() - planes.branches[node].len()) * STATES_PER_BRANCH;
            let meter = &mut planes.graph.referee.workspace.meter;
            meter.charge(branches.len() as u64 * WORK_PER_ROW)?;
            meter.foresee(work_to_come)?;
            planes.branches[node] = branches;
        }
        Ok(planes)
    }

    fn branches_of(&mut self, node: NodeId, extent: Extent) -> Result<Vec<Branch>> {
        let unchanged = Landing::MovedBy(0);
        let whole = Branch { to: node, weight: 1.0, within: extent, hero: unchanged, monster: unchanged };
        let along = |axis| if axis == HERO_HP { extent.hero } else { extent.monster };
        let part = |axis, hps: Interval, after: Landing| match axis {
            HERO_HP => Branch { within: Extent { hero: hps, ..extent }, hero: after, ..whole },
            _ => Branch { within: Extent { monster: hps, ..extent }, monster: after, ..whole },
        };
        let mut by_reply: Vec<(i64, Branch)> = Vec::new();
        match self.graph.op(node).clone() {
            Op::Survived | Op::Died | Op::Stuck(_) => {}
            Op::Pause | Op::Arrived => by_reply.push((0, whole)),
            Op::Fight(..) => unreachable!("a hero who chooses fights turn by turn"),
            Op::Choose(choices) => by_reply.extend((0..choices.len() as i64).map(|reply| (reply, whole))),
            Op::Draw(roll) => {
                by_reply.extend(roll.weighted.iter().map(|&(value, weight)| (value, Branch { weight, ..whole })));
            }
            Op::Look(axis, probe) => {
                let replied = along(axis).values().map(|hp| Ok((hp, self.graph.look(node, probe, hp)?)));
                let replies = replied.collect::<Result<Vec<_>>>()?;
                self.graph.referee.workspace.meter.charge(replies.len() as u64 * WorkMeter::SCALAR)?;
                for alike in replies.chunk_by(|first, second| first.1 == second.1) {
                    let hps = Interval::new(alike[0].0, alike[alike.len() - 1].0);
                    by_reply.push((alike[0].1, part(axis, hps, unchanged)));
                }
            }
            Op::Change(change) => {
                for stands in [false, true] {
                    change.for_each_landing(stands, |hps, weight, landing| {
                        let hps = hps.meet(along(change.axis));
                        if !hps.is_empty() {
                            by_reply.push((stands.into(), Branch { weight, ..part(change.axis, hps, landing) }));
                        }
                    });
                }
            }
        }
        by_reply.into_iter().map(|(reply, branch)| Ok(Branch { to: self.follow(node, reply)?, ..branch })).collect()
    }

    /// The first node after `reply` at which anything happens.
    fn follow(&mut self, node: NodeId, reply: i64) -> Result<NodeId> {
        let mut to = self.graph.follow(node, reply)?.to;
        for _ in 0..MOST_PASSED_OVER {
            match self.graph.op(to) {
                Op::Pause | Op::Arrived => {}
                Op::Choose(choices) if choices.len() == 1 => {}
                _ => break,
            }
            to = self.graph.follow(to, 0)?.to;
        }
        Ok(to)
    }

    fn extent(&self, node: NodeId) -> Extent {
        self.extents[node].expect("a branch has led to it")
    }

    fn at_start(&mut self, worth: Worth) -> Result<f64> {
        let count = self.extents.len();
        let mut components = Components::default();
        components.find(count, |node, index| self.branches[node].get(index).map(|branch| branch.to));
        let mut readers = vec![0_usize; count];
        self.branches.iter().flatten().for_each(|branch| readers[branch.to] += 1);
        readers[self.start.0] += 1;
        self.values = vec![Vec::new(); count];
        self.unknown_from = vec![i64::MAX; count];

        for (done, members) in components.iter().enumerate() {
            if self.extents[members[0]].is_none() {
                continue;
            }
            let progress = Progress::Best { done: done as u64, total: components.count() as u64 };
            self.graph.referee.workspace.meter.control().report(progress);
            self.work_out(members, worth)?;
            for branch in members.iter().flat_map(|&node| &self.branches[node]) {
                readers[branch.to] -= 1;
                if readers[branch.to] == 0 {
                    self.held -= std::mem::take(&mut self.values[branch.to]).len();
                }
            }
        }
        let (node, hp) = self.start;
        Ok(self.values[node][self.extent(node).index(0, hp)])
    }

    /// Nodes that lead to each other are worked out from the lowest HP of the monster up. Within such a row each goes on
    /// as far as the others let it, in turns.
    fn work_out(&mut self, members: &[NodeId], worth: Worth) -> Result<()> {
        for &node in members {
            self.held += self.extent(node).cells();
            self.graph.admit(self.held)?;
            self.values[node] = self.first_values(node, worth)?;
        }
        let rows = members.iter().map(|&node| self.extent(node).monster.high).max().unwrap_or(0);
        let mut unfinished = Vec::new();
        for row in 0..=rows {
            for &node in members {
                self.unknown_from[node] = self.extent(node).hero.low;
            }
            unfinished.extend(members.iter().filter(|&&node| self.extent(node).monster.contains(row)));
            while !unfinished.is_empty() {
                let mut work = 0;
                for &node in &unfinished {
                    work += self.go_on(node, row, worth);
                }
                if work == 0 {
                    return Err(Error::limit("a state can come round again, or a monster gain HP"));
                }
                self.graph.referee.workspace.meter.charge(work)?;
                unfinished.retain(|&node| self.unknown_from[node] <= self.extent(node).hero.high);
            }
        }
        members.iter().for_each(|&node| self.unknown_from[node] = i64::MAX);
        Ok(())
    }

    /// What the branches of `node` are added to, or at an end of the run its values.
    fn first_values(&mut self, node: NodeId, worth: Worth) -> Result<Vec<f64>> {
        let extent = self.extent(node);
        let all = match (self.graph.op(node), worth, self.goal) {
            (Op::Choose(_), ..) => f64::NEG_INFINITY,
            (Op::Died | Op::Stuck(_), Worth::AnyRisk, _) => -1.0,
            (Op::Survived, Worth::Value | Worth::AnyGain, None) => 1.0,
            (Op::Survived, _, Some(amount)) => {
                let mut game = self.graph.game(node).clone();
                let value_at = |hp| match self.graph.referee.final_value(&mut game, hp)? {
                    value @ ..0 => Err(below_zero(amount, value)),
                    value => Ok(value as f64),
                };
                return Ok(extent
                    .hero
                    .values()
                    .map(value_at)
                    .collect::<Result<Vec<_>>>()?
                    .repeat(extent.monster.len()));
            }
            _ => 0.0,
        };
        Ok(vec![all; extent.cells()])
    }

    /// Works out those cells of a `row` of `node` whose branches all lead to known ones. Gives the work, or 0 if there are none.
    fn go_on(&mut self, node: NodeId, row: i64, worth: Worth) -> u64 {
        let extent = self.extent(node);
        let branches = || self.branches[node].iter().filter(|branch| branch.within.monster.contains(row));
        let first_blocked = branches().map(|branch| self.first_blocked(branch, row)).min().unwrap_or(i64::MAX);
        let ready = Interval::new(self.unknown_from[node], extent.hero.high.min(first_blocked - 1));
        if ready.is_empty() {
            return 0;
        }
        let is_choice = matches!(self.graph.op(node), Op::Choose(_));
        let mut work = WORK_PER_ROW;
        for branch in branches() {
            let hps = ready.meet(branch.within.hero);
            if hps.is_empty() {
                continue;
            }
            let weight = if worth == Worth::Value { branch.weight } else { 1.0 };
            let from = self.extent(branch.to).index(branch.monster.of(row), branch.hero.of(hps.low));
            let first = extent.index(row, hps.low);
            let (cells, after) =
                cells_and_source(&mut self.values, (node, first..first + hps.len()), (branch.to, from));
            match branch.hero {
                _ if is_choice => cells.iter_mut().zip(after).for_each(|(cell, &chosen)| *cell = cell.max(chosen)),
                Landing::At(_) => cells.iter_mut().for_each(|cell| *cell += weight * after[0]),
                Landing::MovedBy(_) => self.graph.referee.workspace.add_scaled(cells, &after[..hps.len()], weight),
            }
            work += WORK_PER_ROW + WORK_PER_CELL * hps.len() as u64;
        }
        self.unknown_from[node] = ready.high + 1;
        work
    }

    /// The lowest HP of the hero at which `branch` leads from `row` to a cell that is not known yet.
    fn first_blocked(&self, branch: &Branch, row: i64) -> i64 {
        let unknown_from = self.unknown_from[branch.to];
        let hps = branch.within.hero;
        match (branch.monster.of(row) - row, branch.hero) {
            _ if unknown_from == i64::MAX => i64::MAX,
            (..0, _) => i64::MAX,
            (0, after) if after.of(hps.high) < unknown_from => i64::MAX,
            (0, Landing::MovedBy(shift)) => hps.low.max(unknown_from - shift),
            _ => hps.low,
        }
    }
}

/// From 0 or 1 up to the highest that `hps` come to.
fn cover(landing: Landing, hps: Interval) -> Interval {
    Interval::new(landing.of(hps.low).min(1), landing.of(hps.high))
}

fn work_of(branches: &[Branch]) -> u64 {
    let of_one = |within: Extent| WORK_PER_ROW * within.monster.len() as u64 + WORK_PER_CELL * within.cells() as u64;
    branches.iter().map(|branch| of_one(branch.within)).sum()
}

/// Some `cells` of one plane, and those from an index on that they read. Within one plane those come before them.
fn cells_and_source(
    planes: &mut [Vec<f64>],
    (node, cells): (NodeId, Range<usize>),
    (source, from): (NodeId, usize),
) -> (&mut [f64], &[f64]) {
    if node == source {
        let (before, rest) = planes[node].split_at_mut(cells.start);
        return (&mut rest[..cells.len()], &before[from..]);
    }
    let [plane, source] = planes.get_disjoint_mut([node, source]).expect("they are two nodes");
    (&mut plane[cells], &source[from..])
}
