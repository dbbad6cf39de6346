//! The hero between two steps of a route, so that any step can be played next.

use super::game::{CounterValues, Game};
use super::{Referee, most_tasks};
use crate::rules::regen::RegenClock;
use crate::rules::stat_gains::StatGains;
use crate::rules::vitals::Vitals;

/// All that one step of a route hands on to the next, but for the hero's HP.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Standing {
    pub gains: StatGains,
    /// The hero's, by their index in [`Counters`](super::Counters).
    pub counters: CounterValues,
    pub shield: i64,
    potions: u64,
    clock: RegenClock,
}

impl Game<'_> {
    /// The game must be between two steps.
    pub fn standing(&self) -> Standing {
        let Self { gains, shield, potions, clock, .. } = *self;
        Standing { gains, counters: self.hero.counters.clone(), shield, potions, clock }
    }
}

impl<'s> Referee<'s> {
    /// A game in which the occurrence at `position` comes next. It is a run of its own: the earlier games are over,
    /// and the limits count anew.
    pub fn game_at(&mut self, position: usize, standing: &Standing) -> Game<'s> {
        self.marks.clear();
        self.vitals_after_fights.clear();
        self.witness = None;
        self.tasks_left = most_tasks(self.workspace.meter.control());
        self.workspace.meter.renew();

        let Standing { gains, shield, potions, clock, ref counters } = *standing;
        let mut game = Game::new(&Vitals { hp: 0, shield, potions, clock });
        game.position = position;
        game.gains = gains;
        game.hero.counters = counters.clone();
        game
    }
}
