//! The games at which the referee halts, as the nodes of a graph. Nodes and edges are made when they are first needed.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::control::WorkMeter;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Axis, Distribution, Interval, Shifts};
use crate::model::{Assignment, Side};
use crate::rules::referee::{Choice, Exact, Game, Halt, Mark, Probe, Referee};
use crate::rules::{Fight, HealingRules, Roll, Stuck};

/// The axes of a plane.
pub const HERO_HP: Axis = Axis::First;
pub const MONSTER_HP: Axis = Axis::Second;

/// The memory of a node beside its game, with what a solver keeps for it, and that of an edge; in states.
const STATES_PER_NODE: usize = 48;
const STATES_PER_EDGE: usize = 3;
/// The work of copying, hashing and comparing a game, for each state of its memory.
const WORK_PER_STATE_OF_GAME: u64 = 2 * WorkMeter::SCALAR;
/// The cache of rolls is emptied once they have more values than this, which is about 32 MB.
const MAX_ROLL_VALUES: usize = 1 << 20;
/// A refusal looks at so many nodes to tell what multiplies them.
const NODES_SAMPLED: usize = 300;

pub type NodeId = usize;

/// What happens at a node: its [`Halt`], in the form that the solvers use.
#[derive(Clone)]
pub enum Op {
    Draw(Rc<Shifts>),
    Change(HpChange),
    Look(Axis, Probe),
    Choose(Rc<[Choice]>),
    Fight(Rc<Fight>, Rc<HealingRules>),
    Pause,
    Arrived,
    Survived,
    Died,
    Stuck(Stuck),
}

/// An HP becomes `hp + shift`, or if it `clears` just `shift`, and stays within `bounds`.
#[derive(Clone)]
pub struct HpChange {
    pub axis: Axis,
    pub clears: bool,
    pub shifts: Rc<Shifts>,
    pub bounds: Interval,
}

impl HpChange {
    pub fn apply(&self, hp: i64, shift: i64) -> i64 {
        (if self.clears { shift } else { hp + shift }).clamp(self.bounds.low, self.bounds.high)
    }

    /// Visits the branches after which the fighter `stands`, or does not: the HPs before, the chance and the HP after.
    #[inline(always)]
    pub fn for_each_landing(&self, stands: bool, mut visit: impl FnMut(Interval, f64, Landing)) {
        let cap = self.bounds.high;
        for &(shift, weight) in &self.shifts.weighted {
            if self.clears {
                let after = self.apply(0, shift);
                if (after > 0) == stands {
                    visit(Interval::new(0, i64::MAX), weight, Landing::At(after));
                }
            } else if stands {
                visit(Interval::new(1 - shift, cap - shift), weight, Landing::MovedBy(shift));
                visit(Interval::new(cap - shift + 1, i64::MAX), weight, Landing::At(cap));
            } else {
                visit(Interval::new(0, -shift), weight, Landing::At(0));
            }
        }
    }
}

/// What a branch makes of an HP.
#[derive(Clone, Copy)]
pub enum Landing {
    MovedBy(i64),
    At(i64),
}

impl Landing {
    #[inline]
    pub fn of(self, hp: i64) -> i64 {
        match self {
            Self::MovedBy(shift) => hp + shift,
            Self::At(hp) => hp,
        }
    }
}

/// Where a reply leads.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: NodeId,
    /// What happens on the way, as an index into [`Graph::mark_lists`]; 0 for nothing.
    pub marks: usize,
}

struct GameNode {
    game: Rc<Game>,
    op: Op,
    /// Sorted by reply.
    edges: SmallVec<[(i64, Edge); 2]>,
}

/// What tells nodes apart. Those who die or are stuck need only say where.
#[derive(PartialEq, Eq, Hash)]
enum NodeIdentity {
    Game(std::mem::Discriminant<Halt>, HashedGame),
    Failure { position: usize, stuck: Option<Stuck> },
}

/// A game with its hash, so that a table which grows need not read all its games again.
#[derive(PartialEq, Eq)]
struct HashedGame {
    hash: u64,
    game: Rc<Game>,
}

impl Hash for HashedGame {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// The address of a roll, and whether it is subtracted.
type RollKey = (*const Distribution, bool);

pub struct Graph<'s> {
    pub referee: Referee<'s, Exact>,

    nodes: Vec<GameNode>,
    ids: FxHashMap<NodeIdentity, NodeId>,
    pub mark_lists: Vec<Vec<Mark>>,
    mark_list_indices: FxHashMap<Vec<Mark>, usize>,
    /// Each entry keeps its roll alive, so that no other gets its address.
    rolls: FxHashMap<RollKey, (Rc<Shifts>, Arc<Distribution>)>,
    roll_values: usize,
    fixed_shifts: FxHashMap<i64, Rc<Shifts>>,
    states: usize,
}

impl<'s> Graph<'s> {
    pub fn new(referee: Referee<'s, Exact>) -> Self {
        Self {
            referee,

            nodes: Vec::new(),
            ids: FxHashMap::default(),
            mark_lists: vec![Vec::new()],
            mark_list_indices: FxHashMap::from_iter([(Vec::new(), 0)]),
            rolls: FxHashMap::default(),
            roll_values: 0,
            fixed_shifts: FxHashMap::default(),
            states: 0,
        }
    }

    /// Forgets all nodes.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.ids = FxHashMap::default();
        self.fixed_shifts.clear();
        self.mark_lists.truncate(1);
        self.mark_list_indices.retain(|list, _| list.is_empty());
        self.states = 0;
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn op(&self, node: NodeId) -> &Op {
        &self.nodes[node].op
    }

    pub fn game(&self, node: NodeId) -> &Game {
        &self.nodes[node].game
    }

    /// Where `game` next halts.
    pub fn enter(&mut self, mut game: Game) -> Result<Edge> {
        self.referee.driver.marks.clear();
        let halt = self.referee.advance(&mut game)?;
        let marks = match self.mark_list_indices.get(&self.referee.driver.marks) {
            Some(&index) => index,
            None => {
                self.states += self.referee.driver.marks.len() * size_of::<Mark>() / size_of::<f64>() * 2;
                self.mark_lists.push(self.referee.driver.marks.clone());
                self.mark_list_indices.insert(self.referee.driver.marks.clone(), self.mark_lists.len() - 1);
                self.mark_lists.len() - 1
            }
        };

        let states = game.states();
        self.referee.workspace.meter.charge(states as u64 * WORK_PER_STATE_OF_GAME)?;
        let game = Rc::new(game);
        let identity = match halt {
            Halt::Died => NodeIdentity::Failure { position: game.position, stuck: None },
            Halt::Stuck(why) => NodeIdentity::Failure { position: game.position, stuck: Some(why) },
            _ => {
                let hashed = HashedGame { hash: FxBuildHasher.hash_one(&game), game: game.clone() };
                NodeIdentity::Game(std::mem::discriminant(&halt), hashed)
            }
        };
        let to = *self.ids.entry(identity).or_insert(self.nodes.len());
        if to == self.nodes.len() {
            let op = self.op_of(halt);
            self.nodes.push(GameNode { game, op, edges: SmallVec::new() });
            self.states += states + STATES_PER_NODE;
            self.admit(0)?;
        }
        Ok(Edge { to, marks })
    }

    /// Where `reply` leads from `node`. A node that asks nothing takes the reply 0.
    #[inline]
    pub fn follow(&mut self, node: NodeId, reply: i64) -> Result<Edge> {
        let edges = &self.nodes[node].edges;
        match edges.binary_search_by_key(&reply, |&(known, _)| known) {
            Ok(index) => Ok(edges[index].1),
            Err(index) => self.add_edge(node, reply, index),
        }
    }

    fn add_edge(&mut self, node: NodeId, reply: i64, index: usize) -> Result<Edge> {
        let mut game = self.game(node).clone();
        if !matches!(self.op(node), Op::Pause | Op::Arrived) {
            game.reply(reply);
        }
        let edge = self.enter(game)?;
        self.nodes[node].edges.insert(index, (reply, edge));
        self.states += STATES_PER_EDGE;
        Ok(edge)
    }

    /// The reply of a node that looks at an HP.
    #[inline]
    pub fn look(&mut self, node: NodeId, probe: Probe, hp: i64) -> Result<i64> {
        self.referee.look(probe, hp).map_err(|error| self.referee.in_step(&self.nodes[node].game, error))
    }

    fn op_of(&mut self, halt: Halt) -> Op {
        let axis_of = |side| if side == Side::Hero { HERO_HP } else { MONSTER_HP };
        match halt {
            Halt::Draw(roll) => Op::Draw(self.shifts(&roll, false)),
            Halt::Change(change) => Op::Change(HpChange {
                axis: axis_of(change.side),
                clears: change.how == Assignment::Set,
                shifts: self.shifts(&change.roll, change.how == Assignment::Subtract),
                bounds: change.bounds(),
            }),
            Halt::Look(side, probe) => Op::Look(axis_of(side), probe),
            Halt::Choose(choices) => Op::Choose(choices.into()),
            Halt::Fight(fight, healing) => Op::Fight(fight, healing),
            Halt::Pause => Op::Pause,
            Halt::Arrived => Op::Arrived,
            Halt::Survived => Op::Survived,
            Halt::Died => Op::Died,
            Halt::Stuck(why) => Op::Stuck(why),
        }
    }

    fn shifts(&mut self, roll: &Roll, is_subtracted: bool) -> Rc<Shifts> {
        if roll.is_fixed() {
            let shift = if is_subtracted { -roll.low } else { roll.low };
            let made = || Rc::new(Shifts::new(&Roll::fixed(shift).dist()));
            return self.fixed_shifts.entry(shift).or_insert_with(made).clone();
        }
        let dist = roll.dist();
        let key = (Arc::as_ptr(&dist), is_subtracted);
        if let Some((shifts, _)) = self.rolls.get(&key) {
            return shifts.clone();
        }
        let shifts = Rc::new(if is_subtracted {
            Shifts::new(&Distribution::clone(&dist).subtracted_from(0))
        } else {
            Shifts::new(&dist)
        });
        self.states += 2 * dist.len();
        if self.roll_values > MAX_ROLL_VALUES {
            self.rolls.clear();
            self.roll_values = 0;
        }
        self.roll_values += dist.len();
        self.rolls.insert(key, (shifts.clone(), dist));
        shifts
    }

    /// Refuses to hold the graph and `elsewhere` more states if that is past the limit.
    pub fn admit(&self, elsewhere: usize) -> Result<()> {
        let limit = self.referee.workspace.meter.control().state_limit();
        if (self.states + self.referee.states()).saturating_add(elsewhere) <= limit {
            return Ok(());
        }
        Err(self.refusal(&format!("the run has more states than the limit of {limit}")))
    }

    /// The error that gives `problem`, and names the part of the state that takes the most values.
    pub fn refusal(&self, problem: &str) -> Error {
        let sampled = self.nodes.iter().rev().step_by(self.nodes.len() / NODES_SAMPLED + 1);
        let sample: Vec<_> = sampled.map(|node| &*node.game).collect();
        let error = self.referee.too_many_states(problem, &sample);
        match self.nodes.last() {
            Some(node) => self.referee.in_step(&node.game, error),
            None => error,
        }
    }
}

/// Refuses an HP that has reached the cap of a hero whose max HP is unlimited.
pub fn check_hero_hp(highest: i64) -> Result<()> {
    if highest > limits::AMOUNT { Err(Error::overflow("the hero's HP")) } else { Ok(()) }
}
