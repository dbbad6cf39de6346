//! The hero between two steps of a route, so that any step can be played next.

use thin_vec::ThinVec;

use super::Exact;
use crate::diagnostic::Result;
use crate::math::Rational;
use crate::model::{Owner, Side};
use crate::rules::program::CounterValues;
use crate::rules::referee::Referee;
use crate::rules::referee::fighter::{Fighter, Hp, Timer};
use crate::rules::referee::game::Game;
use crate::rules::regen::RegenClock;
use crate::rules::stat_gains::StatGains;

/// All that one step of a route hands on to the next, but for the hero's HP.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Carryover {
    pub gains: StatGains,
    /// The hero's, by their index in [`Counters`](crate::rules::program::CounterTable).
    pub counters: CounterValues,
    pub shield: i64,
    potions: u64,
    clock: RegenClock,
    timers: ThinVec<Timer>,
    fight_time: Rational,
}

impl Game {
    /// The game must be between two steps.
    pub fn carryover(&self) -> Carryover {
        let Fighter { gains, shield, potions, clock, ref counters, ref timers, .. } = *self.hero();
        Carryover {
            gains,
            counters: counters.clone(),
            shield,
            potions,
            clock,
            timers: timers.clone(),
            fight_time: self.fight_time.clone(),
        }
    }
}

impl Referee<'_, Exact> {
    /// A game in which the occurrence at `position` comes next. It is a run of its own: the earlier games are over,
    /// and the limits count anew.
    pub fn game_at(&mut self, position: usize, carryover: &Carryover) -> Result<Game> {
        self.driver.marks.clear();
        self.driver.vitals_after_fights.clear();
        self.driver.tasks_done = 0;
        self.log = None;
        self.workspace.meter.renew();
        let Carryover { gains, shield, potions, clock, ref counters, ref timers, ref fight_time } = *carryover;
        let hero = Fighter::new(Side::Hero, self.program.stat_block_of_ally(Owner::HERO), counters.clone());
        let mut hero =
            Fighter { place: 1, hp: Hp::Tracked, shield, potions, clock, gains, timers: timers.clone(), ..hero };
        hero.max_hp = Some(self.healing(&hero)?.cap);
        let mut game = Game::of_heroes(vec![hero]);
        game.position = position;
        game.fight_time = fight_time.clone();
        Ok(game)
    }
}
