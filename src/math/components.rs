//! The strongly connected components of a directed graph: the largest sets of vertices that all lead to each other.
//!
//! This is Tarjan's search, with a stack of its own, since a path may be millions of vertices long.

use std::ops::Range;

/// The rank of a vertex that the search has not reached, and that of one whose component is complete.
const UNSEEN: usize = 0;
const DONE: usize = usize::MAX;

/// Each component comes after all that it leads to. Within one, each vertex comes after those that it leads to, but
/// for the edges that close a circle. Its last vertex is the one by which the search entered it.
#[derive(Default)]
pub struct Components {
    vertices: Vec<usize>,
    /// Where each component ends in `vertices`.
    ends: Vec<usize>,
    /// What the search works with. It is kept so that many small searches allocate nothing.
    ranks: Vec<usize>,
    path: Vec<VertexOnPath>,
    finished: Vec<usize>,
}

/// A vertex on the path of the search.
struct VertexOnPath {
    vertex: usize,
    /// Its number in the order in which vertices are reached. Its rank is the lowest such number that it leads to.
    number: usize,
    edges_followed: usize,
    /// How many vertices were finished when it was reached.
    finished_before: usize,
}

impl Components {
    /// Finds those of the vertices `0..count`. `successor` gives where the edge of a vertex with an index leads.
    pub fn find(&mut self, count: usize, successor: impl Fn(usize, usize) -> Option<usize>) {
        self.vertices.clear();
        self.ends.clear();
        self.ranks.clear();
        self.ranks.resize(count, UNSEEN);
        let mut reached = 0;
        for root in 0..count {
            if self.ranks[root] == UNSEEN {
                self.reach(root, &mut reached);
            }
            while let Some(visit) = self.path.last_mut() {
                let vertex = visit.vertex;
                match successor(vertex, visit.edges_followed) {
                    // The edge is looked at again when the search comes back.
                    Some(next) if self.ranks[next] == UNSEEN => self.reach(next, &mut reached),
                    Some(next) => {
                        visit.edges_followed += 1;
                        self.ranks[vertex] = self.ranks[vertex].min(self.ranks[next]);
                    }
                    None => self.finish(),
                }
            }
        }
    }

    fn reach(&mut self, vertex: usize, reached: &mut usize) {
        *reached += 1;
        self.ranks[vertex] = *reached;
        self.path.push(VertexOnPath {
            vertex,
            number: *reached,
            edges_followed: 0,
            finished_before: self.finished.len(),
        });
    }

    /// A vertex that leads to none that was reached earlier completes a component.
    fn finish(&mut self) {
        let Some(visit) = self.path.pop() else { return };
        self.finished.push(visit.vertex);
        if self.ranks[visit.vertex] == visit.number {
            for vertex in self.finished.drain(visit.finished_before..) {
                self.ranks[vertex] = DONE;
                self.vertices.push(vertex);
            }
            self.ends.push(self.vertices.len());
        }
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The vertices of the component with this index.
    pub fn get(&self, index: usize) -> &[usize] {
        &self.vertices[self.span(index)]
    }

    fn span(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[usize]> {
        (0..self.count()).map(|index| self.get(index))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const VERTICES: usize = 9;

    /// Whether each vertex leads to each other, by Warshall's method.
    fn closure(edges: &[Vec<usize>]) -> Vec<Vec<bool>> {
        let row = |from: usize| (0..VERTICES).map(|to| from == to || edges[from].contains(&to)).collect();
        let mut leads: Vec<Vec<bool>> = (0..VERTICES).map(row).collect();
        for via in 0..VERTICES {
            for from in 0..VERTICES {
                for to in 0..VERTICES {
                    leads[from][to] |= leads[from][via] && leads[via][to];
                }
            }
        }
        leads
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn components_are_what_leads_both_ways_and_come_last_first(edges in vec(vec(0..VERTICES, 0..3), VERTICES)) {
            let mut components = Components::default();
            components.find(VERTICES, |vertex, index| edges[vertex].get(index).copied());
            let index_of = |vertex| components.iter().position(|members| members.contains(&vertex));
            prop_assert_eq!(components.iter().flatten().count(), VERTICES);
            let leads = closure(&edges);
            for (from, row) in leads.iter().enumerate() {
                for to in (0..VERTICES).filter(|&to| row[to]) {
                    prop_assert!(index_of(to) <= index_of(from));
                    prop_assert_eq!(index_of(to) == index_of(from), leads[to][from]);
                }
            }
        }
    }
}
