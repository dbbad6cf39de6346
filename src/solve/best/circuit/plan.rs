//! Which values each state of a component reads, and in which order the states are worked out.

use std::cmp::Reverse;
use std::ops::Range;

use super::{CycleBranch, Read, SliceGroup, SliceStretch, Stretch, SweepOrder};
use crate::diagnostic::Result;
use crate::math::{Components, Interval};
use crate::solve::best::space::{Link, Space};
use crate::solve::best::values::{Values, WORK_PER_LINK, WORK_PER_LINKED_STATE};

/// So many slices of a cycle are tried as its head, before it is left to repeated sweeps.
const HEADS_TRIED: usize = 6;
/// The memory of a link, and of its place in a stretch, in states.
const STATES_PER_LINK: usize = size_of::<Link>() / size_of::<f64>();
const STATES_PER_PLACED_LINK: usize = 2;

/// A member of the component that has states in the stretch at hand.
struct Vertex {
    member: usize,
    /// Its links in [`Planner::placed`].
    links: Range<usize>,
    /// In [`Planner::edges`], the vertices that it leads to at the same HP.
    edges: Range<usize>,
    is_choice: bool,
    /// Its index in the cycle that is being planned.
    in_cycle: Option<usize>,
}

/// What planning works with.
#[derive(Default)]
pub struct Planner {
    component: usize,
    links: Vec<Link>,
    /// The member from which each link starts.
    owners: Vec<usize>,
    /// The HPs at which a stretch starts or has ended, ascending.
    bounds: Vec<i64>,
    /// The index of a stretch and that of a link which matters in it, ascending.
    placed: Vec<(usize, usize)>,
    vertices: Vec<Vertex>,
    vertex_of_member: Vec<usize>,
    edges: Vec<usize>,
    cycles: Components,
    cycle: Vec<usize>,
}

impl Planner {
    pub(super) fn plan(
        &mut self,
        space: &mut Space,
        component: usize,
        known: &Values,
        plan: &mut SweepOrder,
    ) -> Result<()> {
        self.component = component;
        plan.clear();
        self.gather_links(space, known, plan)?;
        self.place_links(space)?;
        self.vertex_of_member.resize(space.components.get(component).len(), 0);
        let mut first = 0;
        while let Some(&(stretch, _)) = self.placed.get(first) {
            let count = self.placed[first..].partition_point(|&(other, _)| other == stretch);
            let hps = Interval::new(self.bounds[stretch], self.bounds[stretch + 1] - 1);
            self.plan_stretch(space, hps, first..first + count, plan);
            space.charge(2 * WORK_PER_LINK * count as u64)?;
            first += count;
        }
        Ok(())
    }

    /// The member that `link` leads to, unless it leaves the component.
    fn target(&self, space: &Space, link: &Link) -> Option<usize> {
        space.member(self.component, link.to)
    }

    /// Lists the links and the bounds, and adds up what the links out of the component bring.
    fn gather_links(&mut self, space: &mut Space, known: &Values, plan: &mut SweepOrder) -> Result<()> {
        self.links.clear();
        self.owners.clear();
        self.bounds.clear();
        for member in 0..space.components.get(self.component).len() {
            let slice = space.components.get(self.component)[member];
            let start = plan.outside.len();
            plan.starts.push(start);
            plan.outside.resize(start + space.hps(slice).len(), 0.0);
            self.bounds.extend(space.hps(slice).intervals().iter().flat_map(|hps| [hps.low, hps.high + 1]));

            space.add_links(slice, &mut self.links);
            let mut work = 0;
            for link in &self.links[self.owners.len()..] {
                work += WORK_PER_LINK + WORK_PER_LINKED_STATE * link.hps.len() as u64;
                if self.target(space, link).is_none() {
                    known.pull(space, link, space.choices(slice).is_some(), &mut plan.outside[start..]);
                } else if let Some(hps) = link.unchanged() {
                    self.bounds.extend([hps.low, hps.high + 1]);
                }
            }
            self.owners.resize(self.links.len(), member);
            space.charge(work)?;
            space.graph.admit(self.links.len() * STATES_PER_LINK)?;
        }
        plan.starts.push(plan.outside.len());
        self.bounds.sort_unstable();
        self.bounds.dedup();
        Ok(())
    }

    /// A link within the component matters wherever it has an HP. Of the others only the weight matters, and
    /// that of all of them together is the same throughout a stretch; so they are placed where they hold its first HP.
    fn place_links(&mut self, space: &Space) -> Result<()> {
        self.placed.clear();
        for (index, link) in self.links.iter().enumerate() {
            let first = match self.target(space, link) {
                Some(_) => self.bounds.partition_point(|&bound| bound <= link.hps.low) - 1,
                None => self.bounds.partition_point(|&bound| bound < link.hps.low),
            };
            let stretches = (first..self.bounds.len()).take_while(|&stretch| self.bounds[stretch] <= link.hps.high);
            self.placed.extend(stretches.map(|stretch| (stretch, index)));
            space.graph.admit(self.placed.len() * STATES_PER_PLACED_LINK)?;
        }
        self.placed.sort_by_key(|&(stretch, _)| stretch);
        Ok(())
    }

    /// The vertex that `link` leads to without a change of HP, in a stretch that starts at `hp`.
    fn level_target(&self, space: &Space, link: &Link, hp: i64) -> Option<usize> {
        let member = self.target(space, link)?;
        link.unchanged()?.contains(hp).then(|| self.vertex_of_member[member])
    }

    fn plan_stretch(&mut self, space: &Space, hps: Interval, placed: Range<usize>, plan: &mut SweepOrder) {
        self.list_vertices(space, hps, placed);
        let mut cycles = std::mem::take(&mut self.cycles);
        cycles.find(self.vertices.len(), |vertex, index| self.edges_of(vertex).get(index).copied());

        let first_group = plan.groups.len();
        let mut stretch = Stretch { hps, groups: first_group..first_group, least_fall: i64::MAX };
        for members in cycles.iter() {
            let is_cycle = members.len() > 1 || self.edges_of(members[0]).contains(&members[0]);
            if is_cycle {
                self.order_cycle(members);
            } else {
                self.cycle.clear();
                self.cycle.push(members[0]);
            }
            let first_cell = plan.cells.len();
            for index in 0..self.cycle.len() {
                self.plan_cell(space, self.cycle[index], &mut stretch, plan);
            }
            for &vertex in &self.cycle {
                self.vertices[vertex].in_cycle = None;
            }

            let cells = first_cell..plan.cells.len();
            let has_inner_choice = plan.cells[cells.start..cells.end - 1].iter().any(|cell| cell.is_choice);
            match plan.groups[first_group..].last_mut() {
                Some(last) if !last.is_cycle && !is_cycle => last.cells.end = cells.end,
                _ => plan.groups.push(SliceGroup { cells, is_cycle, has_inner_choice }),
            }
        }
        stretch.groups.end = plan.groups.len();
        plan.stretches.push(stretch);
        self.cycles = cycles;
    }

    fn list_vertices(&mut self, space: &Space, hps: Interval, placed: Range<usize>) {
        self.vertices.clear();
        for index in placed {
            let member = self.owners[self.placed[index].1];
            match self.vertices.last_mut() {
                Some(last) if last.member == member => last.links.end = index + 1,
                _ => {
                    let is_choice = space.choices(space.components.get(self.component)[member]).is_some();
                    self.vertex_of_member[member] = self.vertices.len();
                    let links = index..index + 1;
                    self.vertices.push(Vertex { member, links, edges: 0..0, is_choice, in_cycle: None });
                }
            }
        }
        self.edges.clear();
        for vertex in 0..self.vertices.len() {
            let first_edge = self.edges.len();
            for &(_, link) in &self.placed[self.vertices[vertex].links.clone()] {
                let target = self.level_target(space, &self.links[link], hps.low);
                self.edges.extend(target);
            }
            self.vertices[vertex].edges = first_edge..self.edges.len();
        }
    }

    fn edges_of(&self, vertex: usize) -> &[usize] {
        &self.edges[self.vertices[vertex].edges.clone()]
    }

    fn set_cycle(&mut self, order: impl Iterator<Item = usize>) {
        self.cycle.clear();
        self.cycle.extend(order);
        for (index, &vertex) in self.cycle.iter().enumerate() {
            self.vertices[vertex].in_cycle = Some(index);
        }
    }

    /// Whether an edge between these places of the cycle goes to an earlier one or to the head.
    fn is_turn(&self, from: usize, to: usize) -> bool {
        to < from || to == self.cycle.len() - 1
    }

    fn every_circle_passes_the_head(&self) -> bool {
        self.cycle.iter().enumerate().all(|(from, &vertex)| {
            let mut targets = self.edges_of(vertex).iter().filter_map(|&next| self.vertices[next].in_cycle);
            targets.all(|to| self.is_turn(from, to))
        })
    }

    /// Puts `members` in `cycle`, if it can be done with a head that every path round it passes. A choice is the best head,
    /// since it then need not be made twice. Next best is where many branches meet.
    fn order_cycle(&mut self, members: &[usize]) {
        self.set_cycle(members.iter().copied());
        let is_choice = |vertex: &usize| self.vertices[*vertex].is_choice;
        let has_best_head = members.last().is_some_and(is_choice) || !members.iter().any(is_choice);
        if has_best_head && self.every_circle_passes_the_head() {
            return;
        }

        let within = |vertex: &usize| self.edges_of(*vertex).iter().filter_map(|&next| self.vertices[next].in_cycle);
        let edges: Vec<Vec<usize>> = members.iter().map(|vertex| within(vertex).collect()).collect();
        let mut entries = vec![0; members.len()];
        edges.iter().flatten().for_each(|&to| entries[to] += 1);
        let mut heads: Vec<usize> = (0..members.len()).collect();
        heads.sort_by_key(|&head| Reverse(entries[head]));
        let first_choice = members.iter().position(is_choice);

        let mut search = Components::default();
        for head in first_choice.into_iter().chain(heads).take(HEADS_TRIED) {
            // The search starts at the vertex 0, and so ends with it.
            let shifted = |index: usize| (index + head) % members.len();
            let unshifted = |&index: &usize| (index + members.len() - head) % members.len();
            search.find(members.len(), |vertex, edge| edges[shifted(vertex)].get(edge).map(unshifted));
            self.set_cycle(search.get(0).iter().map(|&vertex| members[shifted(vertex)]));
            if self.every_circle_passes_the_head() {
                return;
            }
        }
    }

    fn plan_cell(&self, space: &Space, vertex: usize, stretch: &mut Stretch, plan: &mut SweepOrder) {
        let Vertex { member, ref links, is_choice, in_cycle, .. } = self.vertices[vertex];
        let hp = stretch.hps.low;
        let first_read = plan.reads.len();
        let first_turn = plan.turns.len();
        let mut leaving = 0.0;
        for &(_, link) in &self.placed[links.clone()] {
            let link = &self.links[link];
            let level_target = self.level_target(space, link, hp);
            if let Some((from, to)) = in_cycle.zip(level_target.and_then(|target| self.vertices[target].in_cycle)) {
                if self.is_turn(from, to) {
                    plan.turns.push(CycleBranch { to, weight: link.weight });
                    continue;
                }
                plan.needs_sweeps = true;
            }
            if link.hps.contains(hp) {
                leaving += link.weight;
            }
            let Some(target) = self.target(space, link) else { continue };
            let lowest = link.hps.low.max(hp);
            match lowest - link.after(lowest) {
                ..0 => plan.needs_sweeps = true,
                0 => {}
                fall => stretch.least_fall = stretch.least_fall.min(fall),
            }
            let index = plan.starts[target] + link.to_index;
            plan.reads.push(Read { hps: link.hps, index, gathers: link.gathers, weight: link.weight });
        }

        let slice = space.components.get(self.component)[member];
        let cell = SliceStretch {
            index: plan.starts[member] + space.index((slice, hp)),
            is_choice,
            reads: first_read..plan.reads.len(),
            turns: first_turn..plan.turns.len(),
            // The choices that are no turns count as one, which surely leaves. If there is none, it is worth 0.
            leaving: if is_choice { 1.0 } else { leaving },
        };
        plan.reads_in_sweep += ((1 + cell.reads.len() + 2 * cell.turns.len()) * stretch.hps.len()) as u64;
        plan.cells.push(cell);
    }
}

impl SweepOrder {
    fn clear(&mut self) {
        self.stretches.clear();
        self.groups.clear();
        self.cells.clear();
        self.reads.clear();
        self.turns.clear();
        self.outside.clear();
        self.starts.clear();
        self.needs_sweeps = false;
        self.reads_in_sweep = 0;
    }
}
