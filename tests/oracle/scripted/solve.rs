//! Answers questions on the graph of a run's states.

use std::collections::BTreeMap;

use onehp::Outcome;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::flow::Play;
use super::graph::{Edges, End, Fate, Graph, Node};
use super::rules::Rules;
use super::state::State;
use crate::harness::{Checked, Fault};

/// The edges or nodes that solving may visit, which takes about as long as exploring a graph may.
const MAX_WORK: usize = 3_000_000;
/// Value iteration stops at this relative change in a sweep: some dozens of times what rounding alone makes.
const SETTLED: f64 = 1e-14;
/// What settles within so many sweeps shrinks by a thousandth in each, and so is off by under 1e-11.
const MAX_SWEEPS: usize = 30_000;

/// How runs end. A chance is `None`, or its value is not listed, if that cannot happen.
#[derive(Debug, Default)]
pub struct Truth {
    pub survival: Option<f64>,
    pub death: Option<f64>,
    pub stuck: Option<f64>,
    /// By the index of the step.
    pub deaths: BTreeMap<usize, f64>,
    /// The chance of dying outside any step, as between those of a timeline.
    pub deaths_elsewhere: Option<f64>,
    /// The chance of surviving, or of ending at all if all runs are measured, with each value of the amount.
    pub distribution: BTreeMap<i64, f64>,
    /// Whether a run can go on for ever.
    pub is_endless: bool,
    pub nobody_falls: Option<f64>,
    pub heroes: Vec<HeroTruth>,
}

#[derive(Clone, Debug, Default)]
pub struct HeroTruth {
    pub falls: Option<f64>,
    /// Its mean HP at the end, with 0 for the runs that do not survive.
    pub total_hp: f64,
}

impl Truth {
    pub fn outcome(&self) -> Outcome {
        match (self.survival, self.death, self.stuck) {
            (Some(_), None, None) => Outcome::Survives,
            (None, Some(_), None) => Outcome::Dies,
            (None, None, Some(_)) => Outcome::Stuck,
            _ => Outcome::Chance,
        }
    }

    /// The mean of the measured amount over survivors.
    pub fn mean(&self) -> Option<f64> {
        Some(self.total() / self.survival?)
    }

    /// The mean of the measured amount, with 0 for those who do not survive.
    pub fn total(&self) -> f64 {
        self.distribution.iter().map(|(&value, chance)| value as f64 * chance).sum()
    }

    fn add(&mut self, end: &End, chance: f64) {
        let add = |total: &mut Option<f64>| *total.get_or_insert(0.0) += chance;
        match &end.fate {
            Fate::Survived(hps) => {
                add(&mut self.survival);
                self.heroes.iter_mut().zip(hps).for_each(|(hero, &hp)| hero.total_hp += hp as f64 * chance);
            }
            Fate::Died(step) => {
                add(&mut self.death);
                match step {
                    Some(step) => *self.deaths.entry(*step).or_default() += chance,
                    None => add(&mut self.deaths_elsewhere),
                }
            }
            Fate::Stuck => add(&mut self.stuck),
        }
        if let Some(value) = end.measured {
            *self.distribution.entry(value).or_default() += chance;
        }
        self.heroes.iter_mut().zip(&end.fell).filter(|(_, fell)| **fell).for_each(|(hero, _)| add(&mut hero.falls));
        if !end.fell.contains(&true) {
            add(&mut self.nobody_falls);
        }
    }
}

/// Plays the scenario as written, and takes the distribution of final HP.
pub fn run(scenario: &Value) -> Checked<Truth> {
    measure(scenario, "sum(heroes, it.hp)")
}

/// Plays the scenario as written, and takes the distribution of `amount` over the survivors.
pub fn measure(scenario: &Value, amount: &str) -> Checked<Truth> {
    as_written(&measuring(scenario, amount))
}

/// As [`measure`], but over all runs.
pub fn measure_all(scenario: &Value, amount: &str) -> Checked<Truth> {
    let mut rules = measuring(scenario, amount);
    rules.measures_all = true;
    as_written(&rules)
}

fn measuring<'a>(scenario: &'a Value, amount: &'a str) -> Rules<'a> {
    let mut rules = Rules::new(scenario);
    rules.measure = amount;
    rules
}

fn as_written(rules: &Rules) -> Checked<Truth> {
    let graph = Graph::explore(rules, Play::AsWritten)?;
    let mut truth = Truth { heroes: vec![HeroTruth::default(); rules.heroes.len()], ..Truth::default() };
    for (node, chance) in last_nodes(&graph)? {
        match &graph.nodes[node] {
            Node::Over(end) => truth.add(end, chance),
            Node::Live(state) => {
                truth.add(&End::new(rules, State::clone(state), Fate::Stuck), chance);
                truth.is_endless = true;
            }
        }
    }
    Ok(truth)
}

/// The chance of coming to each end, or to a node that is never left for good.
///
/// Takes the other nodes out one by one, and leads the edges into each on to where it goes.
/// Nothing is subtracted, so that even tiny chances keep their digits.
fn last_nodes(graph: &Graph) -> Checked<Edges> {
    let mut rows = vec![FxHashMap::<usize, f64>::default(); graph.nodes.len()];
    for (row, choices) in rows.iter_mut().zip(&graph.choices) {
        choices.iter().flatten().for_each(|&(to, chance)| *row.entry(to).or_default() += chance);
    }
    let mut sources: Vec<_> = graph.predecessors().into_iter().map(FxHashSet::from_iter).collect();
    let entrance = rows.len();
    rows.push(FxHashMap::from_iter([(0, 1.0)]));
    sources[0].insert(entrance);

    let mut work_left = MAX_WORK;
    for node in graph.components().concat() {
        let mut onward = std::mem::take(&mut rows[node]);
        onward.remove(&node);
        if onward.is_empty() {
            continue;
        }
        let leaves: f64 = onward.values().sum();
        for source in std::mem::take(&mut sources[node]) {
            let Some(arrives) = rows[source].remove(&node) else { continue };
            work_left = work_left.checked_sub(onward.len()).ok_or(Fault::TooLarge)?;
            for (&to, chance) in &onward {
                *rows[source].entry(to).or_default() += arrives * (chance / leaves);
                sources[to].insert(source);
            }
        }
    }
    Ok(rows.swap_remove(entrance).into_iter().collect())
}

/// The highest mean of `amount` that any way of playing gives, with 0 for those who do not survive.
/// The amount is never negative; with `"1"` this is the chance of survival.
pub fn best(scenario: &Value, amount: &str) -> Checked<f64> {
    let graph = Graph::explore(&measuring(scenario, amount), Play::Best)?;
    let mut values: Vec<_> = graph.nodes.iter().map(|node| node.prize().unwrap_or(0) as f64).collect();
    for component in graph.components().iter().rev() {
        let mut sweeps = 0..MAX_SWEEPS.min(MAX_WORK / component.len());
        while sweep(&graph, component, &mut values) {
            sweeps.next().ok_or(Fault::TooLarge)?;
        }
    }
    Ok(values[0])
}

/// Raises each node's value to that of its best choice. Returns whether any is yet to settle.
fn sweep(graph: &Graph, nodes: &[usize], values: &mut [f64]) -> bool {
    let mut has_risen = false;
    for &node in nodes {
        let mean = |edges: &Edges| edges.iter().map(|&(to, chance)| chance * values[to]).sum::<f64>();
        let value = graph.choices[node].iter().map(mean).fold(values[node], f64::max);
        has_risen |= value > values[node] * (1.0 + SETTLED);
        values[node] = value;
    }
    has_risen
}

/// Whether some way of playing survives for certain.
///
/// Keeps only the nodes from which survival can be reached by choices that never leave the kept nodes.
pub fn can_be_certain(scenario: &Value) -> Checked<bool> {
    let graph = Graph::explore(&Rules::new(scenario), Play::Best)?;
    let predecessors = graph.predecessors();
    let mut kept = vec![true; graph.nodes.len()];
    loop {
        let mut reaches: Vec<_> = graph.nodes.iter().map(|node| node.prize().is_some()).collect();
        let mut waiting: Vec<_> = (0..kept.len()).filter(|&node| reaches[node]).collect();
        while let Some(node) = waiting.pop() {
            let is_safe_way = |edges: &Edges| edges.iter().any(|it| it.0 == node) && edges.iter().all(|it| kept[it.0]);
            for &from in &predecessors[node] {
                if !reaches[from] && graph.choices[from].iter().any(is_safe_way) {
                    reaches[from] = true;
                    waiting.push(from);
                }
            }
        }
        if reaches == kept {
            return Ok(kept[0]);
        }
        kept = reaches;
    }
}
