//! From which HPs of each slice an ending can be reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Op};
use super::slices::{HpPassage, SliceId, Slices, WORK_PER_EFFORT, preimage};
use crate::diagnostic::Result;
use crate::math::RangeSet;
use crate::rules::referee::Mark;

/// A set of the hero's HPs for each slice.
pub type Region = Vec<RangeSet>;

/// Follows the transitions of linked slices backwards.
pub struct Backtracker<'a> {
    slices: &'a Slices,
    /// For each slice, those that lead to it, and how.
    sources: Vec<Vec<(SliceId, HpPassage)>>,
}

impl<'a> Backtracker<'a> {
    pub fn new(slices: &'a Slices) -> Self {
        let mut sources = vec![Vec::new(); slices.slices.len()];
        for id in 0..slices.slices.len() {
            for transition in slices.transitions(id) {
                sources[transition.to].push((id, transition.passage));
            }
        }
        Self { slices, sources }
    }

    /// All that is possible at the slices whose op `is_wanted`.
    fn at(&self, graph: &Graph, is_wanted: impl Fn(&Op) -> bool) -> Region {
        let all_or_none = |slice: &super::slices::Slice| {
            if is_wanted(graph.op(slice.node)) { slice.hero_hp.clone() } else { RangeSet::default() }
        };
        self.slices.slices.iter().map(all_or_none).collect()
    }

    /// All that is possible and not in `region`.
    fn outside(&self, region: &Region) -> Region {
        self.slices.slices.iter().zip(region).map(|(slice, inside)| slice.hero_hp.without(inside)).collect()
    }

    /// Adds to `region`, again and again, the heroes who can step into it and whom `admits` lets through. That is
    /// shown the region so far, a slice, and the HPs at which that slice has such heroes.
    fn grow(
        &self,
        graph: &mut Graph,
        mut region: Region,
        admits: impl Fn(&Graph, &Region, SliceId, RangeSet) -> RangeSet,
    ) -> Result<Region> {
        // The lowest monster HP first, since each slice is then mostly visited once.
        let entry = |id: SliceId| Reverse((self.slices.slices[id].monster_hp, Reverse(id)));
        let mut fresh = region.clone();
        let mut waiting: BinaryHeap<_> = (0..region.len()).filter(|&id| !region[id].is_empty()).map(entry).collect();
        while let Some(Reverse((_, Reverse(id)))) = waiting.pop() {
            let added = std::mem::take(&mut fresh[id]);
            let effort = (self.sources[id].len() * region[id].intervals().len()) as u64;
            graph.referee.workspace.meter.charge(2 * effort * WORK_PER_EFFORT)?;
            for &(source, passage) in &self.sources[id] {
                let slice = &self.slices.slices[source];
                let candidates = slice.hero_hp.without(&region[source]);
                if candidates.is_empty() {
                    continue;
                }
                let new = admits(graph, &region, source, preimage(graph.op(slice.node), passage, &candidates, &added));
                if !new.is_empty() {
                    waiting.extend(fresh[source].is_empty().then(|| entry(source)));
                    region[source] = region[source].union(&new);
                    fresh[source] = fresh[source].union(&new);
                }
            }
        }
        Ok(region)
    }

    /// The heroes who can no longer come to a slice at which the slices end.
    pub fn endless(&self, graph: &mut Graph) -> Result<Region> {
        let ends = self.at(graph, |op| self.slices.ends_at(op));
        Ok(self.outside(&self.grow(graph, ends, |_, _, _, hps| hps)?))
    }

    /// The same, but without those of whom a hero can yet fall. The slices must keep all marks.
    pub fn endless_for_all(&self, graph: &mut Graph) -> Result<Region> {
        let mut ends = self.at(graph, |op| self.slices.ends_at(op));
        let has_a_fall = |marks: &Vec<Mark>| marks.iter().any(|mark| matches!(mark, Mark::Fall { .. }));
        let falls: Vec<bool> = graph.mark_lists.iter().map(has_a_fall).collect();
        for (id, slice) in self.slices.slices.iter().enumerate() {
            for transition in self.slices.transitions(id).iter().filter(|transition| falls[transition.marks]) {
                let after = &self.slices.slices[transition.to].hero_hp;
                ends[id] = ends[id].union(&preimage(graph.op(slice.node), transition.passage, &slice.hero_hp, after));
            }
        }
        Ok(self.outside(&self.grow(graph, ends, |_, _, _, hps| hps)?))
    }

    /// The heroes who may fail however they choose. All others can make their survival certain.
    ///
    /// Those who cannot survive at all are at risk. So are those whom a roll may put at risk, and those whose every
    /// choice does. That leaves fewer safe ways to survive, so the two steps take turns until nothing changes.
    pub fn at_risk(&self, graph: &mut Graph) -> Result<Region> {
        let mut at_risk = vec![RangeSet::default(); self.sources.len()];
        loop {
            let survivors = self.at(graph, |op| matches!(op, Op::Survived));
            let hopeful = self.grow(graph, survivors, |_, _, slice, hps| hps.without(&at_risk[slice]))?;
            let hopeless = self.outside(&hopeful);
            if hopeless == at_risk {
                return Ok(at_risk);
            }
            at_risk = self.grow(graph, hopeless, |graph, region, slice, hps| {
                match graph.op(self.slices.slices[slice].node) {
                    Op::Choose(_) => self
                        .slices
                        .transitions(slice)
                        .iter()
                        .fold(hps, |hps, transition| hps.meet(&region[transition.to])),
                    _ => hps,
                }
            })?;
        }
    }
}
