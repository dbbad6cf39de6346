//! All the states that a run can come to, and how each leads to others.
//!
//! A *state* is a [slice](crate::solve::scripted::slices) and one of the hero's HPs there. Whatever is kept for the
//! states of a slice is a vector, in the order of their HPs. In a party that is the first hero's HP, which may be 0.

use super::tactic::Occasion;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::{Components, Interval, RangeSet, Workspace};
use crate::rules::program::{Program, Tallies};
use crate::rules::referee::{Choice, Game, Referee, Style, Visible};
use crate::solve::scripted::endings::{Backtracker, Region};
use crate::solve::scripted::graph::{Graph, Landing, Op};
use crate::solve::scripted::slices::{HpPassage, SearchExtent, SliceId, Slices, WORK_PER_EFFORT};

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

/// A space whose slices are not all known yet.
pub struct Exploration<'s> {
    graph: Graph<'s>,
    slices: Slices,
    start: State,
}

impl<'s> Exploration<'s> {
    /// `None` if no hero starts with HP.
    pub fn start(program: &'s Program, style: Style, control: &Control) -> Result<Option<Self>> {
        let mut graph = Graph::new(Referee::exact(program, style, Tallies::MEASURE, control)?);
        let (game, hp) = graph.referee.start()?;
        if !game.a_hero_stands() {
            return Ok(None);
        }
        let mut slices = Slices::new(SearchExtent::WholeRun);
        let start = (slices.add(graph.enter(game)?.to, 0, &RangeSet::point(hp)), hp);
        Ok(Some(Self { graph, slices, start }))
    }

    /// Explores for about so much `work`. If that is not enough, gives the mean number of slices for each node so far.
    pub fn go_on(&mut self, work: u64) -> Result<Option<usize>> {
        self.slices.explore(&mut self.graph, work / WORK_PER_EFFORT)?;
        Ok((!self.slices.is_complete()).then(|| self.slices.slices.len() / self.graph.node_count()))
    }

    pub fn finish(self) -> Result<Space<'s>> {
        let Self { mut graph, mut slices, start } = self;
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
        Ok(Space { graph, slices, start, components, places, intervals, first_intervals, at_risk: None })
    }
}

impl<'s> Space<'s> {
    pub fn program(&self) -> &'s Program<'s> {
        self.graph.referee.program
    }

    /// Puts all further work on it under another control.
    pub fn go_on_under(&mut self, control: &Control) {
        self.graph.referee.workspace.meter.go_on_under(control);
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
        let game = self.game(slice);
        game.see(part, game.chooser(), [hp, self.slices.slices[slice].monster_hp], self.program())
    }

    /// What the hero may do at a slice, if the hero chooses there. They are in the order of its transitions.
    pub fn choices(&self, slice: SliceId) -> Option<&[Choice]> {
        if let Op::Choose(choices) = self.op(slice) { Some(choices) } else { None }
    }

    /// What the choices of a slice are about.
    pub fn occasion(&self, slice: SliceId) -> Occasion {
        Occasion::of(self.program(), self.game(slice), self.game(slice).chooser())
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
                    let (to_hp, gathers) = (landing.of(hps.low), matches!(landing, Landing::At(_)));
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
                    (HpPassage::Changed { stands }, Op::Change(change)) => change.for_each_landing(stands, add),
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
