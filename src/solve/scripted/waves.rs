//! Pushes planes of hero HP × monster HP through the graph of one occurrence, until all have left it.
//!
//! A *wave* takes every plane on to its next pause, which in a fight is the next instant at which something
//! happens. Planes that meet at a node are merged, and edges that weigh less than the cut are dropped.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::elimination;
use super::endings::{Backtracker, Region};
use super::graph::{Edge, Graph, HERO_HP, HpChange, MONSTER_HP, NodeId, Op, check_hero_hp};
use super::outflow::Outflow;
use super::slices::{SearchExtent, Slices, WORK_PER_EFFORT};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{Axis, Mass, Plane, RangeSet};
use crate::rules::referee::{Game, Probe};
use crate::rules::{Fight, HealingRules, Stuck};
use crate::solve::odds::PlainFight;

/// The work of taking a plane to a node, beside that on its weights.
const WORK_PER_VISIT: u64 = 20 * WorkMeter::SCALAR;
/// A node that a wave reaches more often than this lies on a circle of free moves, and waits for the next wave.
const MAX_VISITS: u8 = 3;
/// From this wave on, and at every double of it, heroes who have not halved since the last time are looked into,
/// unless the mean HP of their monster has fallen below this share of what it was.
const FIRST_REVIEW: u64 = 32;
const MONSTER_WEAKENS: f64 = 0.98;
/// Such a review may take this effort for each wave so far, and one part in this many of the work so far.
const REVIEW_EFFORT_PER_WAVE: u64 = 200;
const REVIEW_SHARE_OF_WORK: u64 = 4;
/// After this much work for each allowed state, about two seconds, a fight that makes no headway is refused.
const WORK_WITHOUT_HEADWAY: u64 = limits::WORK_PER_STATE / 50;

/// What the waves keep for one node.
#[derive(Default)]
struct NodeSlot {
    plane: Plane,
    /// Above that of every node that has led here within a wave. Nodes are visited by rank, so that all planes
    /// which can meet here have done so first.
    rank: u32,
    /// The last wave that visited it, and how often.
    wave: u64,
    visits: u8,
}

/// How the heroes stood at a review.
#[derive(Clone, Copy)]
struct Headway {
    weight: f64,
    ended: f64,
    lowest_hp: [i64; 2],
    mean_monster_hp: f64,
    nodes: usize,
}

/// All that can follow from some moment on, and the heroes in it who can never leave.
struct Future {
    slices: Slices,
    endless: Region,
    has_endless: bool,
}

pub struct Waves<'g, 's> {
    graph: &'g mut Graph<'s>,
    cut: f64,
    counts_marks: bool,
    slots: Vec<NodeSlot>,
    this_wave: BinaryHeap<Reverse<(u32, NodeId)>>,
    next_wave: Vec<NodeId>,
    wave: u64,
    /// The memory of all planes that wait, in states.
    states: usize,
    outflow: Outflow,
    last_headway: Option<Headway>,
    future: Option<Future>,
}

impl<'g, 's> Waves<'g, 's> {
    /// Less than `cut` is dropped at a time.
    pub fn new(graph: &'g mut Graph<'s>, cut: f64, counts_marks: bool) -> Self {
        Self {
            graph,
            cut,
            counts_marks,
            slots: Vec::new(),
            this_wave: BinaryHeap::new(),
            next_wave: Vec::new(),
            wave: 1,
            states: 0,
            outflow: Outflow::default(),
            last_headway: None,
            future: None,
        }
    }

    /// Plays the occurrence for heroes who are at its start.
    pub fn play(mut self, heroes: Vec<(Game, Mass)>) -> Result<Outflow> {
        let work_before = self.graph.referee.workspace.meter.work_done();
        let entered = heroes.iter().map(|(_, hp)| hp.total(&self.graph.referee.workspace)).sum();
        for (game, hp) in heroes {
            let edge = self.graph.enter(game)?;
            self.deliver(0, edge, Plane::of_mass(&hp))?;
        }
        let mut work_so_far = work_before;
        loop {
            while let Some(Reverse((rank, node))) = self.this_wave.pop() {
                if rank < self.slots[node].rank {
                    self.this_wave.push(Reverse((self.slots[node].rank, node)));
                } else {
                    self.visit(node)?;
                }
            }
            self.remove_the_endless();
            if self.wave >= FIRST_REVIEW / 2 && self.wave.is_power_of_two() && !self.next_wave.is_empty() {
                self.review(self.graph.referee.workspace.meter.work_done() - work_before)?;
            }
            if self.next_wave.is_empty() {
                return Ok(self.outflow);
            }
            work_so_far = self.forecast(entered, work_so_far)?;
            self.wave += 1;
            self.this_wave.extend(self.next_wave.drain(..).map(|node| Reverse((self.slots[node].rank, node))));
        }
    }

    /// While hardly any of the weight that `entered` has left, about as many waves again are still to come. The last
    /// one began at `work_before`. Gives the work so far.
    fn forecast(&self, entered: f64, work_before: u64) -> Result<u64> {
        /// Hardly any, as a share.
        const FEW: f64 = 0.01;
        let meter = &self.graph.referee.workspace.meter;
        if meter.wants_forecasts() && self.ended() < FEW * entered {
            meter.foresee((meter.work_done() - work_before).saturating_mul(self.wave))?;
        }
        Ok(meter.work_done())
    }

    /// The weight that has left the occurrence.
    fn ended(&self) -> f64 {
        let arrived = self.outflow.arrivals.values().map(|plane| plane.total(&self.graph.referee.workspace));
        self.outflow.died + arrived.sum::<f64>()
    }

    fn visit(&mut self, node: NodeId) -> Result<()> {
        let slot = &mut self.slots[node];
        slot.visits = if slot.wave == self.wave { slot.visits + 1 } else { 1 };
        slot.wave = self.wave;
        let mut plane = std::mem::take(&mut slot.plane);
        self.states -= plane.states();
        self.graph.referee.workspace.meter.charge(WORK_PER_VISIT)?;
        self.outflow.dropped += plane.trim(self.cut, &self.graph.referee.workspace);
        if plane.is_empty() {
            return Ok(());
        }
        match self.graph.op(node).clone() {
            Op::Draw(roll) => self.send_shares(node, &roll.weighted, &plane),
            Op::Change(change) => self.change(node, &change, plane),
            Op::Look(axis, probe) => self.look(node, axis, probe, plane),
            Op::Fight(fight, healing) => self.fight(node, &fight, &healing, plane),
            _ => self.send(node, 0, plane),
        }
    }

    fn change(&mut self, node: NodeId, change: &HpChange, mut plane: Plane) -> Result<()> {
        let workspace = &mut self.graph.referee.workspace;
        if change.clears {
            plane.clear(change.axis, workspace)?;
        }
        plane.shift(change.axis, &change.shifts, change.bounds, workspace)?;
        let hps = plane.values(change.axis);
        check_hero_hp(hps[hps.len() - 1])?;
        if hps[0] == 0 {
            let fallen = plane.split_off_lowest(change.axis, 1, workspace)?;
            self.send(node, 0, fallen)?;
        }
        self.send(node, 1, plane)
    }

    fn look(&mut self, node: NodeId, axis: Axis, probe: Probe, mut plane: Plane) -> Result<()> {
        let hps = plane.values(axis);
        self.graph.referee.workspace.meter.charge(hps.len() as u64 * WorkMeter::SCALAR)?;
        let mut replies = Vec::with_capacity(hps.len());
        for &hp in hps {
            replies.push(match self.graph.look(node, probe, hp) {
                Ok(reply) => Some(reply),
                Err(error) if plane.has_weight_at(axis, hp) => return Err(error),
                // That HP may be impossible, so an error that it leads to is none.
                Err(_) => None,
            });
        }
        for alike in replies.chunk_by(|first, second| first == second) {
            let part = plane.split_off_lowest(axis, alike.len(), &mut self.graph.referee.workspace)?;
            if let Some(reply) = alike[0] {
                self.send(node, reply, part)?;
            }
        }
        Ok(())
    }

    fn send_shares(&mut self, node: NodeId, shares: &[(i64, f64)], plane: &Plane) -> Result<()> {
        for &(reply, share) in shares {
            let part = plane.scaled(share, &mut self.graph.referee.workspace)?;
            self.send(node, reply, part)?;
        }
        Ok(())
    }

    fn fight(&mut self, node: NodeId, fight: &Fight, healing: &HealingRules, plane: Plane) -> Result<()> {
        let vitals = self.graph.game(node).hero().vitals();
        let workspace = &mut self.graph.referee.workspace;
        let weight = plane.total(workspace);
        let hp = plane.into_mass(workspace)?;
        let fight = PlainFight { fight, healing, cut: self.cut, wants_rounds: self.counts_marks };
        let played = fight.play(vitals, &hp, workspace)?;
        self.outflow.died += played.died;
        self.outflow.dropped += played.dropped;
        if let Some(rounds) = played.rounds {
            self.outflow.plain_fights += weight;
            self.outflow.plain_turns += weight * rounds;
        }
        for (vitals, hp) in played.survivors {
            let reply = self.graph.referee.reply_after_fight(vitals);
            self.send(node, reply, Plane::of_mass(&hp))?;
        }
        Ok(())
    }

    /// The rules are played on only for those who have any weight, so that what cannot happen is no error.
    fn send(&mut self, from: NodeId, reply: i64, plane: Plane) -> Result<()> {
        if !plane.has_weight() {
            return Ok(());
        }
        let edge = self.graph.follow(from, reply)?;
        self.deliver(self.slots[from].rank, edge, plane)
    }

    fn deliver(&mut self, rank: u32, edge: Edge, plane: Plane) -> Result<()> {
        let op = self.graph.op(edge.to).clone();
        let workspace = &mut self.graph.referee.workspace;
        if self.counts_marks && edge.marks != 0 {
            self.outflow.count_marks(edge.marks, plane.total(workspace));
        }
        match op {
            Op::Died => self.outflow.died += plane.total(workspace),
            Op::Stuck(why) => self.outflow.count_stuck(why, plane.total(workspace)),
            Op::Arrived => {
                let arrived = self.outflow.arrivals.entry(edge.to).or_default();
                self.states -= arrived.states();
                arrived.merge(plane, workspace)?;
                self.states += arrived.states();
            }
            _ => {
                if self.slots.len() <= edge.to {
                    self.slots.resize_with(edge.to + 1, NodeSlot::default);
                }
                let slot = &mut self.slots[edge.to];
                let waits = matches!(op, Op::Pause) || (slot.wave == self.wave && slot.visits >= MAX_VISITS);
                if !waits {
                    slot.rank = slot.rank.max(rank.saturating_add(1));
                }
                match slot.plane.is_empty() {
                    true if waits => self.next_wave.push(edge.to),
                    true => self.this_wave.push(Reverse((slot.rank, edge.to))),
                    false => {}
                }
                self.states -= slot.plane.states();
                slot.plane.merge(plane, workspace)?;
                self.states += slot.plane.states();
            }
        }
        self.graph.admit(self.states)
    }

    fn waiting(&self) -> impl Iterator<Item = (NodeId, &Plane)> {
        self.next_wave.iter().map(|&node| (node, &self.slots[node].plane))
    }

    fn headway(&self) -> Headway {
        let workspace = &self.graph.referee.workspace;
        let lowest =
            |axis| self.waiting().filter_map(|(_, plane)| plane.values(axis).first().copied()).min().unwrap_or(0);

        let weight = self.waiting().map(|(_, plane)| plane.total(workspace)).sum();
        let points = self.waiting().flat_map(|(_, plane)| plane.points());
        Headway {
            weight,
            mean_monster_hp: points.map(|(_, monster_hp, chance)| monster_hp as f64 * chance).sum::<f64>() / weight,
            ended: self.ended(),
            lowest_hp: [lowest(HERO_HP), lowest(MONSTER_HP)],
            nodes: self.graph.node_count(),
        }
    }

    /// Looks into heroes who are slow to leave. Some may never, and for the others there may be a quicker way.
    fn review(&mut self, work: u64) -> Result<()> {
        let now = self.headway();
        let Some(before) = self.last_headway.replace(now) else { return Ok(()) };
        if now.weight <= before.weight / 2.0 || now.mean_monster_hp < before.mean_monster_hp * MONSTER_WEAKENS {
            return Ok(());
        }
        let effort = self.wave * REVIEW_EFFORT_PER_WAVE + work / REVIEW_SHARE_OF_WORK / WORK_PER_EFFORT;
        if self.future.is_none() {
            self.future = self.foresee(effort)?;
            self.remove_the_endless();
        }
        if let Some(Future { slices, .. }) = &self.future {
            let waiting = self.next_wave.iter().map(|&node| (node, &self.slots[node].plane));
            if elimination::finish(self.graph, slices, waiting, effort, &mut self.outflow)? {
                self.next_wave.clear();
            }
            return Ok(());
        }

        let makes_headway = now.ended > before.ended || (0..2).any(|side| now.lowest_hp[side] < before.lowest_hp[side]);
        let patience = self.graph.referee.workspace.meter.control().state_limit().max(limits::STATES) as u64;
        if !makes_headway && now.nodes > before.nodes && work > patience.saturating_mul(WORK_WITHOUT_HEADWAY) {
            return Err(self.graph.refusal("this shows no sign of ending, and never comes round to the same state"));
        }
        Ok(())
    }

    /// `None` if that takes more than `effort`.
    fn foresee(&mut self, effort: u64) -> Result<Option<Future>> {
        let mut slices = Slices::new(SearchExtent::OneOccurrence);
        for (node, plane) in self.waiting() {
            let mut points: Vec<_> = plane.points().map(|(hp, monster_hp, _)| (monster_hp, hp)).collect();
            points.sort_unstable();
            for slice in points.chunk_by(|first, second| first.0 == second.0) {
                slices.add(node, slice[0].0, &RangeSet::of_ascending(slice.iter().map(|&(_, hp)| hp)));
            }
        }
        slices.explore(self.graph, effort)?;
        if !slices.is_complete() {
            return Ok(None);
        }
        slices.link(self.graph)?;
        let endless = Backtracker::new(&slices).endless_for_all(self.graph)?;
        Ok(Some(Future { has_endless: endless.iter().any(|hps| !hps.is_empty()), slices, endless }))
    }

    fn remove_the_endless(&mut self) {
        let Some(Future { slices, endless, has_endless: true }) = &self.future else { return };
        for &node in &self.next_wave {
            let is_endless =
                |hp, monster_hp| slices.find(node, monster_hp).is_some_and(|slice| endless[slice].contains(hp));
            self.outflow.count_stuck(Stuck::Endless, self.slots[node].plane.remove_where(is_endless));
        }
    }
}
