//! The end of a fight that would take too many rounds to follow, as when both sides nearly always miss.
//!
//! Each state is taken out in turn, and whatever leads to it is led on to where it leads. A state that may come
//! back to itself divides by its chance of leaving. That chance is summed and never found by subtraction, as in the
//! method of Grassmann, Taksar and Heyman, so it stays accurate however small it is.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, NodeId, Op};
use super::outflow::Outflow;
use super::slices::{HpPassage, SliceId, Slices, WORK_PER_EFFORT, hp_of_those_who};
use crate::diagnostic::Result;
use crate::math::{Mass, Plane};
use crate::rules::Stuck;

/// The memory of one link, in states.
const STATES_PER_LINK: usize = 8;

/// What a state leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Successor {
    /// A slice, and the hero's HP.
    State(SliceId, i64),
    Endless,
    /// No place, but a list of marks that is passed on the way. Its weight is a mean count.
    Marks(usize),
    /// What the heroes come from at the start.
    Source,
}

#[derive(Default)]
struct Transitions {
    targets: FxHashMap<Successor, f64>,
    sources: FxHashSet<Successor>,
}

#[derive(Default)]
struct Chain {
    links: FxHashMap<Successor, Transitions>,
    effort: u64,
}

/// Works out where the heroes of `planes` end up, and adds that to `outflow`. Says false, and adds nothing, if that
/// takes more than `effort`. The slices must be linked, and hold those heroes.
pub fn finish<'p>(
    graph: &mut Graph,
    slices: &Slices,
    planes: impl Iterator<Item = (NodeId, &'p Plane)>,
    effort: u64,
    outflow: &mut Outflow,
) -> Result<bool> {
    if slices.slices.iter().map(|slice| slice.hero_hp.len() as u128).sum::<u128>() > effort.into() {
        return Ok(false);
    }
    let mut chain = Chain::default();
    for (node, plane) in planes {
        for (hp, monster_hp, weight) in plane.points() {
            let Some(slice) = slices.find(node, monster_hp) else { return Ok(false) };
            chain.link(Successor::Source, Successor::State(slice, hp), weight);
        }
    }
    // HP mostly falls, so in this order few states are left that lead to the one that is taken out.
    let inner = slices.slices.iter().enumerate().filter(|(_, slice)| !slices.ends_at(graph.op(slice.node)));
    let mut states: Vec<_> = inner.flat_map(|(id, slice)| slice.hero_hp.values().map(move |hp| (id, hp))).collect();
    states.sort_by_key(|&(slice, hp)| Reverse((slices.slices[slice].monster_hp, hp)));

    for is_linked in [false, true] {
        for &(slice, hp) in &states {
            let effort_before = chain.effort;
            if is_linked {
                chain.take_out(Successor::State(slice, hp));
            } else {
                chain.link_state(graph, slices, slice, hp);
            }
            graph.referee.workspace.meter.charge((chain.effort - effort_before) * WORK_PER_EFFORT)?;
            let memory = if is_linked { 0 } else { chain.effort as usize * STATES_PER_LINK };
            if chain.effort > effort || memory > graph.referee.workspace.meter.control().state_limit() {
                return Ok(false);
            }
        }
    }
    let ends = chain.links.remove(&Successor::Source).unwrap_or_default().targets;
    pour(ends, graph, slices, outflow)?;
    Ok(true)
}

fn pour(ends: FxHashMap<Successor, f64>, graph: &mut Graph, slices: &Slices, outflow: &mut Outflow) -> Result<()> {
    let mut arrivals = Vec::new();
    for (target, weight) in ends {
        match target {
            Successor::State(slice, hp) => match *graph.op(slices.slices[slice].node) {
                Op::Died => outflow.died += weight,
                Op::Stuck(why) => outflow.count_stuck(why, weight),
                _ => arrivals.push((slices.slices[slice].node, hp, weight)),
            },
            Successor::Endless => outflow.count_stuck(Stuck::Endless, weight),
            Successor::Marks(list) => outflow.count_marks(list, weight),
            Successor::Source => {}
        }
    }
    arrivals.sort_by_key(|&(node, hp, _)| (node, hp));
    for at_node in arrivals.chunk_by(|first, second| first.0 == second.0) {
        let plane = Plane::of_mass(&Mass::from_points(at_node.iter().map(|&(_, hp, weight)| (hp, weight))));
        outflow.arrivals.entry(at_node[0].0).or_default().merge(plane, &mut graph.referee.workspace)?;
    }
    Ok(())
}

impl Chain {
    fn link(&mut self, from: Successor, to: Successor, weight: f64) {
        self.effort += 1;
        *self.links.entry(from).or_default().targets.entry(to).or_default() += weight;
        if matches!(to, Successor::State(..)) {
            self.links.entry(to).or_default().sources.insert(from);
        }
    }

    fn link_state(&mut self, graph: &Graph, slices: &Slices, slice: SliceId, hp: i64) {
        for transition in slices.transitions(slice) {
            let mut go = |hp_after: i64, weight: f64| {
                self.link(Successor::State(slice, hp), Successor::State(transition.to, hp_after), weight);
                if transition.marks != 0 {
                    self.link(Successor::State(slice, hp), Successor::Marks(transition.marks), weight);
                }
            };
            match (transition.passage, graph.op(slices.slices[slice].node)) {
                (HpPassage::Within(interval), _) if interval.contains(hp) => go(hp, transition.weight),
                (HpPassage::Changed { stands }, Op::Change(change)) => {
                    let all = change.shifts.weighted.iter().map(|&(shift, weight)| (change.apply(hp, shift), weight));
                    all.filter(|&(after, _)| hp_of_those_who(stands).contains(after))
                        .for_each(|(after, weight)| go(after, weight));
                }
                _ => {}
            }
        }
    }

    fn take_out(&mut self, state: Successor) {
        let Transitions { mut targets, mut sources } = self.links.remove(&state).unwrap_or_default();
        targets.remove(&state);
        sources.remove(&state);
        let places = targets.iter().filter(|(target, _)| !matches!(target, Successor::Marks(_)));
        let mut leaving: f64 = places.map(|(_, weight)| weight).sum();
        for target in targets.keys() {
            self.links.get_mut(target).map(|links| links.sources.remove(&state));
        }
        if leaving == 0.0 {
            targets = FxHashMap::from_iter([(Successor::Endless, 1.0)]);
            leaving = 1.0;
        }
        for source in sources {
            let entering = self.links.get_mut(&source).and_then(|links| links.targets.remove(&state)).unwrap_or(0.0);
            for (&target, &weight) in &targets {
                self.link(source, target, entering * (weight / leaving));
            }
        }
    }
}
