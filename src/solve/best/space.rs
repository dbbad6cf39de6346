//! All the states that a run can come to, and how each leads to others.
//!
//! A *state* is a [line](crate::solve::scripted::lines) and one of the hero's HPs there. Whatever is kept for the
//! states of a line is a vector, in the order of their HPs.

use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::{Components, Interval, RangeSet, Workspace};

use crate::rules::program::{Program, Tallies};
use crate::rules::referee::{Choice, Game, Referee, Style, Visible};
use crate::solve::scripted::endings::{Backtracker, Region};
use crate::solve::scripted::graph::{Graph, HpChange, Op};
use crate::solve::scripted::lines::{Extent, LineId, Lines, Passage};

/// The values of this many states take as much time as one state of the limit on memory allows. Only a few of them
/// are held at once.
const STATES_PER_ALLOWED_STATE: u128 = 4;

/// A line, and the hero's HP.
pub type State = (LineId, i64);

/// Some neighbouring states of a line, and where one branch takes them.
#[derive(Clone, Copy)]
pub struct Link {
    /// The hero's HPs before it, and the index of the lowest in its line.
    pub hps: Interval,
    pub index: usize,
    /// The line that it leads to, and there the HP and the index that the lowest comes to.
    pub to: LineId,
    pub to_hp: i64,
    pub to_index: usize,
    /// Whether all its HPs come to that same one, as at the cap. Otherwise they all move by the same amount.
    pub gathers: bool,
    /// Its chance, or 1 for a choice.
    pub weight: f64,
    /// The index of its way among those of the line.
    pub way: usize,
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
    pub lines: Lines,
    pub start: State,
    /// The sets of lines that lead to each other, those nearest the end of the run first.
    pub components: Components,
    /// For each line, the index of its component and its own in that.
    places: Vec<(usize, usize)>,
    /// Each interval of each line, with the index of its lowest HP; and where those of each line start.
    intervals: Vec<(Interval, usize)>,
    first_intervals: Vec<usize>,
    at_risk: Option<Region>,
}

impl<'s> Space<'s> {
    /// `None` if the hero starts without HP.
    pub fn explore(program: &'s Program, style: Style, control: &Control) -> Result<Option<Self>> {
        let mut graph = Graph::new(Referee::exact(program, style, Tallies::MEASURE, control)?);
        let (game, hp) = graph.referee.start()?;
        if hp <= 0 {
            return Ok(None);
        }
        let mut lines = Lines::new(Extent::WholeRun);
        let start = (lines.add(graph.enter(game)?.to, 0, &RangeSet::point(hp)), hp);
        lines.explore(&mut graph, u64::MAX)?;
        let states: u128 = lines.lines.iter().map(|line| line.hero_hp.len() as u128).sum();
        graph.admit((states / STATES_PER_ALLOWED_STATE).min(isize::MAX as u128) as usize)?;
        lines.link(&mut graph)?;

        let mut components = Components::default();
        components.find(lines.lines.len(), |line, index| lines.ways(line).get(index).map(|way| way.to));
        let mut places = vec![(0, 0); lines.lines.len()];
        for (component, members) in components.iter().enumerate() {
            for (member, &line) in members.iter().enumerate() {
                places[line] = (component, member);
            }
        }

        let mut intervals = Vec::with_capacity(lines.lines.len());
        let mut first_intervals = Vec::with_capacity(lines.lines.len() + 1);
        for line in &lines.lines {
            first_intervals.push(intervals.len());
            let mut index = 0;
            for &interval in line.hero_hp.intervals() {
                intervals.push((interval, index));
                index += interval.len();
            }
        }
        first_intervals.push(intervals.len());
        Ok(Some(Self { graph, lines, start, components, places, intervals, first_intervals, at_risk: None }))
    }

    pub fn line_count(&self) -> usize {
        self.lines.lines.len()
    }

    pub fn hps(&self, line: LineId) -> &RangeSet {
        &self.lines.lines[line].hero_hp
    }

    pub fn op(&self, line: LineId) -> &Op {
        self.graph.op(self.lines.lines[line].node)
    }

    pub fn game(&self, line: LineId) -> &Game {
        self.graph.game(self.lines.lines[line].node)
    }

    /// The value of `part` in a state, if its game holds it.
    pub fn see(&self, (line, hp): State, part: Visible) -> Option<i64> {
        self.game(line).see(part, hp, self.lines.lines[line].monster_hp, self.graph.referee.program)
    }

    /// What the hero may do at a line, if the hero chooses there. They are in the order of its ways.
    pub fn choices(&self, line: LineId) -> Option<&[Choice]> {
        if let Op::Choose(choices) = self.op(line) { Some(choices) } else { None }
    }

    /// The index of the step in which a line lies. The line must not be past the last.
    pub fn step(&self, line: LineId) -> usize {
        self.graph.referee.program.agenda[self.game(line).position].step
    }

    /// The index of a line among the members of `component`, if it is one.
    pub fn member(&self, component: usize, line: LineId) -> Option<usize> {
        let (own_component, member) = self.places[line];
        (own_component == component).then_some(member)
    }

    pub fn component_of(&self, line: LineId) -> usize {
        self.places[line].0
    }

    /// Whether a run can come back to a line of the component.
    pub fn is_circular(&self, component: usize) -> bool {
        match *self.components.get(component) {
            [line] => self.lines.ways(line).iter().any(|way| way.to == line),
            _ => true,
        }
    }

    /// The index of a state in its line.
    #[inline]
    pub fn index(&self, (line, hp): State) -> usize {
        index_in(self.intervals_of(line), hp)
    }

    #[inline]
    fn intervals_of(&self, line: LineId) -> &[(Interval, usize)] {
        &self.intervals[self.first_intervals[line]..self.first_intervals[line + 1]]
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

    /// Those HPs of a line from which the hero can make survival certain.
    pub fn safe_hps(&mut self, line: LineId) -> Result<RangeSet> {
        let at_risk = match &mut self.at_risk {
            Some(known) => known,
            unknown => unknown.insert(Backtracker::new(&self.lines).at_risk(&mut self.graph)?),
        };
        Ok(self.lines.lines[line].hero_hp.without(&at_risk[line]))
    }

    /// Adds the links of a line to `links`. Between them, each of its states has each of its branches once.
    pub fn add_links(&self, line: LineId, links: &mut Vec<Link>) {
        let op = self.op(line);
        for (way_index, way) in self.lines.ways(line).iter().enumerate() {
            let targets = self.intervals_of(way.to);
            for &(interval, first_index) in self.intervals_of(line) {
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
                    links.push(Link { hps, index, to: way.to, to_hp, to_index, gathers, weight, way: way_index });
                };
                match (way.passage, op) {
                    (Passage::Within(part), _) => add(part, way.weight, Landing::MovedBy(0)),
                    (Passage::Changed { stands }, Op::Change(change)) => for_each_landing(change, stands, add),
                    (Passage::Changed { .. }, _) => {}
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
