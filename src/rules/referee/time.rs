//! Waits, whole seconds and regeneration.

use super::Referee;
use super::driver::Driver;
use super::game::Game;
use super::halt::Flow;
use super::task::Task;
use crate::diagnostic::Result;
use crate::math::Rational;
use crate::model::Assignment;
use crate::rules::fight::TurnIntervals;
use crate::rules::program::{FighterId, Trigger};
use crate::rules::regen::{LastPulse, QuietTime, RegenClock};
use crate::rules::trace::Happening;

impl<D> Referee<'_, D> {
    pub(super) fn heroes_count_seconds(&self) -> bool {
        self.program.allies_have(Trigger::Second)
    }

    /// Counts whole seconds from now on, if they `matter`.
    pub(super) fn start_the_seconds(&self, game: &mut Game, matter: bool) {
        game.to_second = matter.then(|| self.program.ticks_per_second());
    }
}

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// `last_pulse` says whether the last instant belongs to the wait, with its second and its pulse.
    pub(super) fn wait(&mut self, game: &mut Game, last_pulse: LastPulse) -> Flow<()> {
        while !(game.wait.is_zero() && last_pulse == LastPulse::Deferred) {
            self.count(game, 1)?;
            if !self.run_second_if_due(game)? {
                if game.wait.is_zero() {
                    self.regenerate(game, &Rational::ZERO, LastPulse::Included)?;
                    game.to_second = None;
                    break;
                }
                let time = self.pass_time(game, &game.wait.clone())?;
                game.wait = &game.wait - &time;
                self.then(game, Task::Pause)?;
            }
            self.resume_at(game, Task::Wait(last_pulse))?;
        }
        Ok(())
    }

    /// Starts everyone's `on_second`, and in a fight `on_round`, if this instant is a whole second. Says whether it is.
    #[inline(always)]
    pub(super) fn run_second_if_due(&mut self, game: &mut Game) -> Flow<bool> {
        let is_due = game.to_second.as_ref().is_some_and(Rational::is_zero);
        if is_due {
            self.start_the_seconds(game, true);
            self.then_triggers_of_all(game, Trigger::Second, game.fighters.len())?;
            if self.program.on_round.is_some() {
                self.then(game, Task::Round)?;
            }
        }
        Ok(is_due)
    }

    /// Goes on by `most` ticks, or only to the next whole second, and gives how far that is. The pulse of the instant
    /// that it comes to is yet to come.
    #[inline(always)]
    pub(super) fn pass_time(&mut self, game: &mut Game, most: &Rational) -> Flow<Rational> {
        let time = game.to_second.iter().fold(most, Ord::min).clone();
        self.regenerate(game, &time, LastPulse::Deferred)?;
        if let Some(to_second) = &mut game.to_second {
            *to_second = &*to_second - &time;
        }
        if self.program.party_rules.has_timers {
            self.run_timers(game, &time)?;
        }
        Ok(time)
    }

    #[inline(always)]
    pub(super) fn regenerate(&mut self, game: &mut Game, ticks: &Rational, last_pulse: LastPulse) -> Flow<()> {
        if self.program.regenerates || self.is_traced() { self.pulse(game, ticks, last_pulse) } else { Ok(()) }
    }

    #[inline(never)]
    fn pulse(&mut self, game: &mut Game, ticks: &Rational, last_pulse: LastPulse) -> Flow<()> {
        self.count(game, 1 + self.program.heroes as u64)?;
        if self.is_traced() && !self.program.party_rules.are_used() {
            let (healing, mut clock) = (self.healing(game.hero())?, game.hero().clock);
            let time = QuietTime { ticks: self.ticks_on(&mut clock, ticks)?, last_pulse };
            game[FighterId::HERO].clock = clock;
            self.play_single_hero(game, |hero, _| hero.pass_time(time, &healing))?;
            game[FighterId::HERO].clock = Self::held_alike(game.hero().clock);
            return Ok(());
        }
        self.record_time(ticks);
        // Only the first hero's HP can be a question, so nothing changes before that.
        for who in (0..self.program.heroes).map(FighterId::at) {
            if game[who].stands
                && self.keys_of(game, who).regenerates
                && let Some(regen) = &self.healing(&game[who])?.regen
            {
                let mut clock = game[who].clock;
                let time = QuietTime { ticks: self.ticks_on(&mut clock, ticks)?, last_pulse };
                let amount = clock.pass(regen, time);
                self.change_hp(game, who, Assignment::Add, &Self::fixed(amount))?;
                game[who].clock = Self::held_alike(clock);
                if amount > 0 {
                    self.record(game, None, Some(who), || Happening::Pulse { amount, completes_streak: false })?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn restart_regeneration(&mut self, game: &mut Game, who: FighterId) -> Result<()> {
        if let Some(regen) = &self.healing(&game[who])?.regen {
            game[who].clock.restart(regen);
            game[who].clock = Self::held_alike(game[who].clock);
        }
        Ok(())
    }

    /// Games merge only if equal clocks are held alike.
    fn held_alike(mut clock: RegenClock) -> RegenClock {
        if Self::HALTS {
            clock.coarsen();
        }
        clock
    }

    /// The program's `ticks` in those of `clock`, which is refined as far as that needs.
    fn ticks_on(&self, clock: &mut RegenClock, ticks: &Rational) -> Result<i128> {
        let per_milli = i128::from(self.program.ticks_per_milli);
        if let Some(ticks) = ticks.as_int() {
            if clock.ticks_per_milli() != per_milli && per_milli % clock.ticks_per_milli() == 0 {
                clock.refine(per_milli);
            }
            if clock.ticks_per_milli() == per_milli {
                return Ok(ticks.into());
            }
        }
        clock.coarsen();
        let seconds = &self.program.seconds_in(ticks);
        let (intervals, ticks_per_milli) = TurnIntervals::in_clock_ticks(seconds, seconds, [*clock])?;
        clock.refine(ticks_per_milli);
        Ok(intervals.hero)
    }
}
