//! A timeline played one piece at a time, for a search that keeps track of the reductions and the cooldowns itself.

use super::{Sampler, scrambled};
use crate::diagnostic::Result;
use crate::model::Millis;
use crate::rules::program::FighterId;
use crate::rules::referee::fighter::{Hp, Timed};
use crate::rules::referee::task::Task;
use crate::rules::referee::{Game, Referee};
use crate::rules::regen::LastPulse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Wait(Millis),
    /// That at this position of the agenda, without the wait before it.
    Occurrence(usize),
}

impl<'s> Referee<'s, Sampler<'s>> {
    /// The game in which every run starts.
    pub fn first_game(&self) -> &Game {
        &self.driver.start
    }

    /// Plays `piece` while the `reductions` of these steps are in force, with rolls that follow from `luck` alone. Says
    /// whether the run goes on. Nothing in `game` then tells the time.
    pub fn play_piece(&mut self, game: &mut Game, piece: Piece, reductions: &[usize], luck: u64) -> Result<bool> {
        self.driver.first_state = scrambled(luck);
        self.driver.rng.seed(self.driver.first_state);
        self.count_anew();
        game.reductions.extend(reductions.iter().map(|&step| (Millis::MAX, step)));
        let task = match piece {
            Piece::Wait(time) => {
                game.wait = self.program.ticks_in(time);
                Task::Wait(LastPulse::Deferred)
            }
            Piece::Occurrence(position) => {
                game.position = position;
                Task::Occurrence
            }
        };
        let failure = self.play(game, task)?;
        game.position = 0;
        game.reductions.clear();
        game.cooldowns.clear();
        Ok(failure.is_none())
    }
}

impl Game {
    /// The same, with a shield on each hero that few blows get through, and that a float holds to the last digit.
    pub fn with_great_shields(&self) -> Self {
        const GREAT_SHIELD: i64 = 1 << 48;
        let mut game = self.clone();
        game.fighters.iter_mut().for_each(|hero| hero.shield = hero.shield.max(GREAT_SHIELD));
        game
    }

    /// Puts the first hero's HP and shield through these roundings. The hero stays alive.
    pub fn round_vitals(&mut self, round_hp: impl Fn(i64) -> i64, round_shield: impl Fn(i64) -> i64) {
        let hero = &mut self[FighterId::HERO];
        hero.hp = Hp::Known(round_hp(hero.known_hp()).clamp(1, hero.max_hp.unwrap_or(i64::MAX)));
        let mut lasting = hero.shield;
        let mut timed = 0;
        for timer in hero.timers.iter_mut().filter(|timer| timer.of == Timed::Shield) {
            lasting -= timer.amount;
            timer.amount = round_shield(timer.amount);
            timed += timer.amount;
        }
        hero.timers.retain(|timer| timer.of != Timed::Shield || timer.amount > 0);
        hero.shield = round_shield(lasting) + timed;
    }
}
