//! A model that follows some sampled runs, each with the same luck under every schedule. It is far slower than a grid,
//! but takes any timeline.

use super::scorer::Model;
use super::timeline::{Stage, survives};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::rules::referee::{Game, Piece};

/// The runs of the crowds that are tried in turn. A schedule is fitted to the luck of a few, and with many only few are tried.
pub const CROWDS: [usize; 3] = [4, 24, 200];
/// The work of one piece of one run, for each hero.
const WORK_PER_PLAY: u64 = 25 * WorkMeter::SCALAR;

pub struct Crowd<'s> {
    referee: Stage<'s>,
    runs: usize,
    work: u64,
}

impl<'s> Crowd<'s> {
    pub fn new(referee: Stage<'s>, runs: usize) -> Self {
        Self { referee, runs, work: 0 }
    }
}

impl Model for Crowd<'_> {
    type Heroes = std::rc::Rc<[Game]>;

    fn first_heroes(&mut self) -> Self::Heroes {
        vec![self.referee.first_game().clone(); self.runs].into()
    }

    fn play(
        &mut self,
        heroes: &Self::Heroes,
        piece: Piece,
        reductions: &[usize],
        luck: usize,
        _: f64,
    ) -> Result<(Self::Heroes, f64)> {
        let mut after = heroes.to_vec();
        let mut failures = 0;
        for (run, (game, before)) in (0..).zip(after.iter_mut().zip(heroes.iter())) {
            if !survives(&mut self.referee, game, piece, reductions, u64::from(luck as u32) << u32::BITS | run)? {
                game.clone_from(before);
                failures += 1;
            }
        }
        let work = (self.runs * self.referee.program.heroes) as u64 * WORK_PER_PLAY;
        self.work += work;
        self.referee.workspace.meter.charge(work)?;
        Ok((after.into(), f64::from(failures) / self.runs as f64))
    }

    fn are_alike(&mut self, one: &Self::Heroes, other: &Self::Heroes) -> bool {
        one == other
    }

    fn mean(&mut self, heroes: &Self::Heroes) -> Result<f64> {
        let values = heroes.iter().map(|game| Ok(self.referee.final_value(&mut game.clone())? as f64));
        Ok(values.sum::<Result<f64>>()? / self.runs as f64)
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn states(heroes: &Self::Heroes) -> usize {
        heroes.iter().map(Game::states).sum()
    }
}
