//! All the states that a run can come to, and how each leads to others.
//!
//! A *state* is a [slice](crate::solve::scripted::slices) and one of the hero's HPs there. Whatever is kept for the
//! states of a slice is a vector, in the order of their HPs. In a party that is the first hero's HP, which may be 0.

use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::{Components, Interval, RangeSet, Workspace};

use crate::rules::program::{Program, Tallies};
use crate::rules::referee::{Choice, Game, Referee, Style, Visible};
use crate::solve::scripted::endings::{Backtracker, Region};
use crate::solve::scripted::graph::{Graph, HpChange, Op};
use crate::solve::scripted::slices::{HpPassage, SearchExtent, SliceId, Slices};

/// The values of this many states take as much time as one state of the limit on memory allows. Only a few of them
/// are held at once.
const STATES_PER_ALLOWED_STATE: u128 = 4;

/// A slice, and the hero's HP.
pub type State = (SliceId, i64);

/// Some neighbouring states of a slice, and where one branch takes them.
#[derive(Clone, Copy)]
pub struct Link {
    /// The hero's HPs before it, and the index of the lowest in its slice.
    pub hps: Interval,
    pub index: usize,
    /// The slice that it leads to, and there the HP and the index that the lowest comes to.
    pub to: SliceId,
    pub to_hp: i64,
    pub to_index: usize,
    /// Whether all its HPs come to that same one, as at the cap. Otherwise they all move by the same amount.
    pub gathers: bool,
    /// Its chance, or 1 for a choice.
    pub weight: f64,
    /// The index of its transition among those of the slice.
    pub transition: usize,
}

impl Link {
    /// What `hp` comes to.
    pub fn after(&self, hp: i64) -> i64 {
        if self.gathers { self.to_hp } else { self.to_hp + (hp - self.hps.low) }
    }

    /// Those of its HPs that it leaves as they are.
    pub fn unchanged(&self) -> Option<Interval> {
        if self.gathers {
            self.hps.contains(self.to_hp).then_some(Interval::new(self.to_hp, self.to_hp))
        } else {
            (self.to_hp == self.hps.low).then_some(self.hps)
        }
    }
}

pub struct Space<'s> {
    pub graph: Graph<'s>,
    pub slices: Slices,
    pub start: State,
    /// The sets of slices that lead to each other, those nearest the end of the run first.
    pub components: Components,
    /// For each slice, the index of its component and its own in that.
    places: Vec<(usize, usize)>,
    /// Each interval of each slice, with the index of its lowest HP; and where those of each slice start.
    intervals: Vec<(Interval, usize)>,
    first_intervals: Vec<usize>,
    at_risk: Option<Region>,
}

impl<'s> Space<'s> {
    /// `None` if no hero starts with HP.
    pub fn explore(program: &'s Program, style: Style, control: &Control) -> Result<Option<Self>> {
        let mut graph = Graph::new(Referee::exact(program, style, Tallies::MEASURE, control)?);
        let (game, hp) = graph.referee.start()?;
        if !game.a_hero_stands() {
            return Ok(None);
        }
        let mut slices = Slices::new(SearchExtent::WholeRun);
        let start = (slices.add(graph.enter(game)?.to, 0, &RangeSet::point(hp)), hp);
        slices.explore(&mut graph, u64::MAX)?;
        let states: u128 = slices.slices.iter().map(|slice| slice.hero_hp.len() as u128).sum();
        graph.admit((states / STATES_PER_ALLOWED_STATE).min(isize::MAX as u128) as usize)?;
        slices.link(&mut graph)?;

        let mut components = Components::default();
        components.find(slices.slices.len(), |slice, index| {
            slices.transitions(slice).get(index).map(|transition| transition.to)
        });
        let mut places = vec![(0, 0); slices.slices.len()];
        for (component, members) in components.iter().enumerate() {
            for (member, &slice) in members.iter().enumerate() {
                places[slice] = (component, member);
            }
        }

        let mut intervals = Vec::with_capacity(slices.slices.len());
        let mut first_intervals = Vec::with_capacity(slices.slices.len() + 1);
        for slice in &slices.slices {
            first_intervals.push(intervals.len());
            let mut index = 0;
            for &interval in slice.hero_hp.intervals() {
                intervals.push((interval, index));
                index += interval.len();
            }
        }
        first_intervals.push(intervals.len());
        Ok(Some(Self { graph, slices, start, components, places, intervals, first_intervals, at_risk: None }))
    }

    pub fn slice_count(&self) -> usize {
        self.slices.slices.len()
    }

    pub fn hps(&self, slice: SliceId) -> &RangeSet {
        &self.slices.slices[slice].hero_hp
    }

    pub fn op(&self, slice: SliceId) -> &Op {
        self.graph.op(self.slices.slices[slice].node)
    }

    pub fn game(&self, slice: SliceId) -> &Game {
        self.graph.game(self.slices.slices[slice].node)
    }

    /// The value of `part` in a state, if its game holds it.
    pub fn see(&self, (slice, hp): State, part: Visible) -> Option<i64> {
        self.game(slice).see(part, [hp, self.slices.slices[slice].monster_hp], self.graph.referee.program)
    }

    /// What the hero may do at a slice, if the hero chooses there. They are in the order of its transitions.
    pub fn choices(&self, slice: SliceId) -> Option<&[Choice]> {
        if let Op::Choose(choices) = self.op(slice) { Some(choices) } else { None }
    }

    /// The entry of the hero whose moves those choices are. `None` if they are about a step.
    pub fn chooser(&self, slice: SliceId) -> Option<usize> {
        self.game(slice).entry_of_chooser(self.graph.referee.program)
    }

    /// The index of the step in which a slice lies. The slice must not be past the last.
    pub fn step(&self, slice: SliceId) -> usize {
        self.graph.referee.program.agenda[self.game(slice).position].step
    }

    /// The index of a slice among the members of `component`, if it is one.
    pub fn member(&self, component: usize, slice: SliceId) -> Option<usize> {
        let (own_component, member) = self.places[slice];
        (own_component == component).then_some(member)
    }

    pub fn component_of(&self, slice: SliceId) -> usize {
        self.places[slice].0
    }

    /// Whether a run can come back to a slice of the component.
    pub fn is_circular(&self, component: usize) -> bool {
        match *self.components.get(component) {
            [slice] => self.slices.transitions(slice).iter().any(|transition| transition.to == slice),
            _ => true,
        }
    }

    /// The index of a state in its slice.
    #[inline]
    pub fn index(&self, (slice, hp): State) -> usize {
        index_in(self.intervals_of(slice), hp)
    }

    #[inline]
    fn intervals_of(&self, slice: SliceId) -> &[(Interval, usize)] {
        &self.intervals[self.first_intervals[slice]..self.first_intervals[slice + 1]]
    }

    pub fn workspace(&self) -> &Workspace {
        &self.graph.referee.workspace
    }

    pub fn charge(&mut self, work: u64) -> Result<()> {
        self.graph.referee.workspace.meter.charge(work)
    }

    pub fn work_done(&self) -> u64 {
        self.graph.referee.workspace.meter.work_done()
    }

    /// Those HPs of a slice from which the hero can make survival certain.
    pub fn safe_hps(&mut self, slice: SliceId) -> Result<RangeSet> {
        let at_risk = match &mut self.at_risk {
            Some(known) => known,
            unknown => unknown.insert(Backtracker::new(&self.slices).at_risk(&mut self.graph)?),
        };
        Ok(self.slices.slices[slice].hero_hp.without(&at_risk[slice]))
    }

    /// Adds the links of a slice to `links`. Between them, each of its states has each of its branches once.
    pub fn add_links(&self, slice: SliceId, links: &mut Vec<Link>) {
        let op = self.op(slice);
        for (transition_index, transition) in self.slices.transitions(slice).iter().enumerate() {
            let targets = self.intervals_of(transition.to);
            for &(interval, first_index) in self.intervals_of(slice) {
                let mut add = |part: Interval, weight: f64, landing: Landing| {
                    let hps = interval.meet(part);
                    if hps.is_empty() {
                        return;
                    }
                    let (to_hp, gathers) = match landing {
                        Landing::MovedBy(shift) => (hps.low + shift, false),
                        Landing::At(hp) => (hp, true),
                    };
                    let index = first_index + (hps.low - interval.low) as usize;
                    let to_index = index_in(targets, to_hp);
                    links.push(Link {
                        hps,
                        index,
                        to: transition.to,
                        to_hp,
                        to_index,
                        gathers,
                        weight,
                        transition: transition_index,
                    });
                };
                match (transition.passage, op) {
                    (HpPassage::Within(part), _) => add(part, transition.weight, Landing::MovedBy(0)),
                    (HpPassage::Changed { stands }, Op::Change(change)) => for_each_landing(change, stands, add),
                    (HpPassage::Changed { .. }, _) => {}
                }
            }
        }
    }
}

#[inline(always)]
fn index_in(intervals: &[(Interval, usize)], hp: i64) -> usize {
    let (interval, first_index) = match intervals {
        [only] => *only,
        _ => intervals[intervals.partition_point(|(interval, _)| interval.high < hp)],
    };
    first_index + (hp - interval.low) as usize
}

/// What a branch makes of the hero's HP.
enum Landing {
    MovedBy(i64),
    At(i64),
}

/// Visits the branches of `change` after which the hero `stands`, or does not: the HPs before, the chance and the
/// HP after.
#[inline(always)]
fn for_each_landing(change: &HpChange, stands: bool, mut visit: impl FnMut(Interval, f64, Landing)) {
    let cap = change.bounds.high;
    for &(shift, weight) in &change.shifts.weighted {
        if change.clears {
            let after = change.apply(0, shift);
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
