//! Lists every state that a run can reach, with the chances of going from one to another.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::flow::Play;
use super::rules::Rules;
use super::state::{Phase, State};
use super::view::Scope;
use crate::amount::floor;
use crate::harness::{Checked, Fault};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fate {
    /// With the HP of each hero.
    Survived(Vec<i64>),
    /// In the step of that index, or with `None` outside any, as between the steps of a timeline.
    Died(Option<usize>),
    Stuck,
}

/// All that is asked about a run that is over.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct End {
    pub fate: Fate,
    /// The value of the measured amount, if this run counts.
    pub measured: Option<i64>,
    /// For each hero, whether it ever fell.
    pub fell: Vec<bool>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Live(Rc<State>),
    Over(End),
}

impl Node {
    /// The measured amount, if the run is over and has survived.
    pub fn prize(&self) -> Option<i64> {
        if let Self::Over(End { fate: Fate::Survived(_), measured, .. }) = self { *measured } else { None }
    }
}

/// Nodes, each with the chance of going there.
pub type Edges = Vec<(usize, f64)>;

/// Node 0 is the start.
pub struct Graph {
    /// For each node, where each of the heroes' choices leads. An end has none.
    pub choices: Vec<Vec<Edges>>,
    pub nodes: Vec<Node>,
}

impl End {
    pub fn new(rules: &Rules, mut state: State, fate: Fate) -> Self {
        if !state.in_fight() {
            state.monsters = state.last_fight.take().unwrap_or_default();
        }
        let counts = rules.measures_all || matches!(fate, Fate::Survived(_));
        let measured = counts.then(|| floor(&rules.view(&state, Scope::default()).exact(rules.measure)));
        Self { fate, measured, fell: state.heroes[..rules.heroes.len()].iter().map(|hero| hero.fell).collect() }
    }
}

/// What `state` is, when it follows from the state `before`, if from any.
fn node(rules: &Rules, before: Option<&State>, state: State) -> Node {
    let fate = if state.is_lost() {
        let in_step = before.filter(|before| !matches!(before.phase, Phase::Approach(_) | Phase::Finish));
        Fate::Died(in_step.map(|before| rules.agenda[before.stop].step))
    } else if state.phase == Phase::Stuck {
        Fate::Stuck
    } else if before.is_some_and(|before| before.phase == Phase::Finish) {
        Fate::Survived(state.heroes.iter().map(|hero| hero.hp).collect())
    } else {
        return Node::Live(state.into());
    };
    Node::Over(End::new(rules, state, fate))
}

impl Graph {
    pub fn explore(rules: &Rules, play: Play) -> Checked<Self> {
        let start = node(rules, None, rules.start());
        let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
        let mut graph = Self { choices: Vec::new(), nodes: vec![start] };
        while let Some(next) = graph.nodes.get(graph.choices.len()).cloned() {
            let Node::Live(before) = next else {
                graph.choices.push(Vec::new());
                continue;
            };
            let mut number = |state| {
                *numbers.entry(node(rules, Some(&before), state)).or_insert_with_key(|new| {
                    graph.nodes.push(new.clone());
                    graph.nodes.len() - 1
                })
            };
            let mut choices = Vec::new();
            for fates in rules.choices(&before, play) {
                choices.push(fates.0.into_iter().map(|(state, chance)| (number(state), chance)).collect());
            }
            if rules.is_tired() {
                return Err(Fault::TooLarge);
            }
            graph.choices.push(choices);
        }
        Ok(graph)
    }

    fn successors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.choices[node].iter().flatten().map(|&(to, _)| to)
    }

    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut all = vec![Vec::new(); self.nodes.len()];
        for from in 0..all.len() {
            self.successors(from).for_each(|to| all[to].push(from));
        }
        all
    }

    /// The groups of nodes that can all reach each other, each before those that it leads to (Kosaraju's method).
    pub fn components(&self) -> Vec<Vec<usize>> {
        let mut finished = Vec::new();
        let mut is_unplaced = vec![false; self.nodes.len()];
        is_unplaced[0] = true;
        let mut path = vec![(0, self.successors(0))];
        while let Some((node, rest)) = path.last_mut() {
            if let Some(next) = rest.find(|&next| !is_unplaced[next]) {
                is_unplaced[next] = true;
                path.push((next, self.successors(next)));
            } else {
                finished.push(*node);
                path.pop();
            }
        }

        let predecessors = self.predecessors();
        let mut components = Vec::new();
        for root in finished.into_iter().rev() {
            let (mut members, mut waiting) = (Vec::new(), vec![root]);
            while let Some(node) = waiting.pop() {
                if std::mem::take(&mut is_unplaced[node]) {
                    members.push(node);
                    waiting.extend(&predecessors[node]);
                }
            }
            components.push(members);
        }
        components.retain(|members| !members.is_empty());
        components
    }
}
