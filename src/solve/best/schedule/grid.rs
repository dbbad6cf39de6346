//! A model of one hero whose HP and shield lie on a coarse grid.
//!
//! What a piece does to a game is found once, by letting the referee play it many times and rounding each result
//! up or down at random. So the model knows no rule, and after a moment it is a Markov chain of sparse tables.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scorer::{Model, admit};
use super::timeline::{Stage, Timeline, survives};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::rules::referee::{Game, Piece};

/// From the quickest to the best. A finer one than the last finds no better schedules.
pub const FINENESSES: [Fineness; 3] =
    [Fineness { steps: 48, plays: 48 }, Fineness { steps: 128, plays: 256 }, Fineness { steps: 200, plays: 3000 }];
/// A step of the shield is so many of HP.
const STEPS_OF_HP_IN_ONE_OF_SHIELD: i64 = 4;
/// A piece that rolls nothing gets only so many plays, for its roundings.
const PLAYS_WITHOUT_A_ROLL: u64 = 8;
/// The memory of the place of a row in its table, in states.
const STATES_PER_ROW: usize = size_of::<Option<Row>>() / size_of::<f64>();
/// A game with less than this share of the living is left out.
const NEGLIGIBLE: f32 = 1e-6;
/// Heroes who differ in less than this share are alike.
const ALIKE: f32 = 2e-4;
/// The work of one play, of one piece beside its entries, and of an entry of a row.
const WORK_PER_PLAY: u64 = 40 * WorkMeter::SCALAR;
const WORK_PER_PIECE: u64 = 30 * WorkMeter::SCALAR;
const WORK_PER_ENTRY: u64 = WorkMeter::SCALAR / 2;
/// Its multiples, less their whole parts, spread evenly from 0 to 1.
const GOLDEN_RATIO: f64 = 1.618033988749895;

#[derive(Clone, Copy)]
pub struct Fineness {
    /// Those of the hero's max HP.
    steps: i64,
    /// Those for one row of a table. All rows have the same luck, so their errors hardly favour any schedule.
    plays: u64,
}

/// Games by their index, each with its share.
type Shares = Vec<(u32, f32)>;

/// A piece, and the steps whose reductions are in force.
type ReducedPiece = (Piece, SmallVec<[usize; 4]>);

/// What becomes of one game.
struct Row {
    next: Shares,
    fails: f32,
}

pub struct Grid<'s> {
    referee: Stage<'s>,
    timeline: &'s Timeline,
    fineness: Fineness,
    games: Vec<Game>,
    indices: FxHashMap<Game, u32>,
    /// The row of each game that has come to it.
    tables: FxHashMap<ReducedPiece, Vec<Option<Row>>>,
    /// By game, and all 0 between two uses.
    sums: Vec<f32>,
    work: u64,
    /// The memory of the games and the tables.
    states: usize,
}

impl<'s> Grid<'s> {
    pub fn new(referee: Stage<'s>, timeline: &'s Timeline, fineness: Fineness) -> Self {
        let (indices, tables) = Default::default();
        Self { referee, timeline, fineness, games: Vec::new(), indices, tables, sums: Vec::new(), work: 0, states: 0 }
    }

    fn index_of(&mut self, game: Game) -> u32 {
        if let Some(&index) = self.indices.get(&game) {
            return index;
        }
        self.states += 2 * game.states();
        self.indices.insert(game.clone(), self.games.len() as u32);
        self.games.push(game);
        self.sums.push(0.0);
        self.games.len() as u32 - 1
    }

    fn row(&mut self, from: u32, piece: Piece, reductions: &[usize]) -> Result<Row> {
        self.referee.workspace.meter.control().check()?;
        admit(self.states)?;
        let hero = self.referee.first_game().hero();
        let top = hero.max_hp.filter(|_| !self.referee.program.scenario.unlimited()).unwrap_or(hero.known_hp());
        let unit = (top / self.fineness.steps).max(1);
        let mut next = Vec::new();
        let mut plays = 0;
        while plays < self.fineness.plays && (plays < PLAYS_WITHOUT_A_ROLL || self.referee.has_rolled()) {
            let mut game = self.games[from as usize].clone();
            if survives(&mut self.referee, &mut game, piece, reductions, plays)? {
                let dither = ((plays as f64 + 0.5) * GOLDEN_RATIO).fract();
                let round = |value: i64, unit: i64| (value + (dither * unit as f64) as i64).div_euclid(unit) * unit;
                let unit_of_shield = if unit == 1 { 1 } else { STEPS_OF_HP_IN_ONE_OF_SHIELD * unit };
                game.round_vitals(|hp| top + round(hp - top, unit), |shield| round(shield, unit_of_shield));
                next.push(self.index_of(game));
            }
            plays += 1;
        }
        self.work += plays * WORK_PER_PLAY;
        next.sort_unstable();
        let share = |count: usize| count as f32 / plays as f32;
        let fails = share(plays as usize - next.len());
        Ok(Row { next: next.chunk_by(u32::eq).map(|alike| (alike[0], share(alike.len()))).collect(), fails })
    }
}

impl Model for Grid<'_> {
    type Heroes = Shares;

    fn first_heroes(&mut self) -> Shares {
        vec![(self.index_of(self.referee.first_game().clone()), 1.0)]
    }

    fn play(
        &mut self,
        heroes: &Shares,
        piece: Piece,
        reductions: &[usize],
        _: usize,
        mercy: f64,
    ) -> Result<(Shares, f64)> {
        let piece =
            if let Piece::Occurrence(at) = piece { Piece::Occurrence(self.timeline.first_alike[at]) } else { piece };
        let key = (piece, SmallVec::from_slice(reductions));
        let is_complete =
            |rows: &Vec<Option<Row>>| heroes.iter().all(|&(game, _)| matches!(rows.get(game as usize), Some(Some(_))));
        if !self.tables.get(&key).is_some_and(is_complete) {
            let mut rows = self.tables.remove(&key).unwrap_or_default();
            self.states += (self.games.len() - rows.len()) * STATES_PER_ROW;
            rows.resize_with(self.games.len(), || None);
            for &(game, _) in heroes {
                if rows[game as usize].is_none() {
                    let row = self.row(game, piece, reductions)?;
                    self.states += row.next.capacity();
                    rows[game as usize] = Some(row);
                }
            }
            self.tables.insert(key.clone(), rows);
        }

        let rows = &self.tables[&key];
        let mut after = Shares::with_capacity(2 * heroes.len());
        let mut add = |game: u32, share: f32| {
            let sum = &mut self.sums[game as usize];
            if *sum == 0.0 {
                after.push((game, 0.0));
            }
            *sum += share;
        };
        let mut failed = 0.0;
        let mut work = WORK_PER_PIECE;
        for (row, &(game, share)) in heroes.iter().filter_map(|hero| Some((rows[hero.0 as usize].as_ref()?, hero))) {
            row.next.iter().for_each(|&(to, chance)| add(to, share * chance));
            if row.fails > 0.0 {
                failed += f64::from(share * row.fails);
                add(game, share * row.fails * mercy as f32);
            }
            work += row.next.len() as u64 * WORK_PER_ENTRY;
        }
        after.iter_mut().for_each(|(game, share)| *share = std::mem::take(&mut self.sums[*game as usize]));
        let scale = 1.0 / after.iter().map(|&(_, share)| share).sum::<f32>();
        after.retain_mut(|(_, share)| {
            *share *= scale;
            *share > NEGLIGIBLE
        });
        self.work += work;
        self.referee.workspace.meter.renew();
        self.referee.workspace.meter.charge(work)?;
        Ok((after, failed.min(1.0)))
    }

    fn are_alike(&mut self, one: &Shares, other: &Shares) -> bool {
        one.iter().for_each(|&(game, share)| self.sums[game as usize] = share);
        let in_common: f32 = other.iter().map(|&(game, share)| share.min(self.sums[game as usize])).sum();
        one.iter().for_each(|&(game, _)| self.sums[game as usize] = 0.0);
        1.0 - in_common < ALIKE
    }

    fn mean(&mut self, heroes: &Shares) -> Result<f64> {
        let mut part = |game: u32, share: f32| {
            Ok(f64::from(share) * self.referee.final_value(&mut self.games[game as usize])? as f64)
        };
        heroes.iter().map(|&(game, share)| part(game, share)).sum()
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn states(heroes: &Shares) -> usize {
        heroes.capacity()
    }
}
