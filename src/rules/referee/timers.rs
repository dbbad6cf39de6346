//! Changes of counters and shields, and how those that last only for a time run out.

use super::Referee;
use super::driver::Driver;
use super::fighter::{Timed, Timer};
use super::game::Game;
use super::halt::{Flow, assigned};
use super::turns::WORK_PER_FRACTION;
use crate::control::WorkMeter;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::{Assignment, TimeUnit};
use crate::rules::limit::check_limit;
use crate::rules::program::FighterId;

/// To look at so many timers takes as long as any other task.
const TIMERS_PER_TASK: usize = 4;

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Changes a counter or the shield for good.
    #[inline(always)]
    pub(super) fn change_stock(
        &mut self,
        game: &mut Game,
        who: FighterId,
        of: Timed,
        how: Assignment,
        amount: i64,
    ) -> Result<()> {
        let fighter = &mut game[who];
        let (side, stock) = (fighter.side, fighter.stock(of));
        let mut value = assigned(*stock, how, amount);
        if let (true, Timed::Counter(index)) = (Self::HALTS, of) {
            value = self.memory.of_counter(side, index, value);
        }
        check_limit(value, if of == Timed::Shield { "the shield" } else { "this counter" })?;
        let before = std::mem::replace(stock, value);
        fighter.use_up_additions(of, before - value);
        self.record_stock(game, who, of, before)
    }

    /// Makes the addition of `timer`. With `=`, that is to 0.
    #[inline(never)]
    pub(super) fn add_for_a_time(
        &mut self,
        game: &mut Game,
        who: FighterId,
        how: Assignment,
        timer: Timer,
    ) -> Result<()> {
        if how == Assignment::Set {
            self.change_stock(game, who, timer.of, how, 0)?;
        }
        if timer.amount == 0 || timer.left <= Rational::ZERO {
            return Ok(());
        }
        self.change_stock(game, who, timer.of, Assignment::Add, timer.amount)?;
        let timers = &mut game[who].timers;
        match timers.last_mut() {
            Some(last) if (last.of, last.unit, &last.left) == (timer.of, timer.unit, &timer.left) => {
                last.amount += timer.amount;
            }
            _ => timers.push(timer),
        }
        if timers.len() > limits::TIMERS {
            let error = Error::limit("one fighter is past the limit of 1,000 timed changes at once");
            return Err(error.with_help("shorten them, or refresh with `=` in place of stacking with `+=`"));
        }
        Ok(())
    }

    /// Counts a look at all the timers of `who` against the limits.
    #[inline(always)]
    pub(super) fn count_timers(&mut self, game: &Game, who: FighterId) -> Flow<()> {
        self.count(game, (game[who].timers.len() / TIMERS_PER_TASK) as u64)
    }

    /// Counts off so much `time` from the timers of `who` that are in `unit`.
    #[inline(always)]
    pub(super) fn run_down(game: &mut Game, who: FighterId, time: &Rational, unit: TimeUnit) {
        for timer in game[who].timers.iter_mut().filter(|timer| timer.unit == unit) {
            timer.left = &timer.left - time;
        }
    }

    /// Takes back what is left of each addition to `who` whose time in `unit` is up.
    pub(super) fn let_run_out(&mut self, game: &mut Game, who: FighterId, unit: TimeUnit) -> Result<()> {
        let is_up = |timer: &Timer| timer.unit == unit && timer.left <= Rational::ZERO;
        if !game[who].timers.iter().any(is_up) {
            return Ok(());
        }
        let mut run_out = smallvec::SmallVec::<[_; 4]>::new();
        game[who].timers.retain(|timer| {
            run_out.extend((is_up(timer) && timer.amount > 0).then_some((timer.of, timer.amount)));
            !is_up(timer)
        });
        for (of, amount) in run_out {
            let stock = game[who].stock(of);
            let before = *stock;
            *stock -= amount;
            self.record_stock(game, who, of, before)?;
        }
        Ok(())
    }

    /// Lets so many `ticks` pass for all timers.
    #[inline(never)]
    pub(super) fn run_timers(&mut self, game: &mut Game, ticks: &Rational) -> Flow<()> {
        for who in (0..game.fighters.len()).map(FighterId::at) {
            if !game[who].timers.is_empty() {
                self.count_timers(game, who)?;
                let work_of_one = if ticks.as_int().is_some() { WorkMeter::SCALAR } else { WORK_PER_FRACTION };
                self.note_work(game[who].timers.len() as u64 * work_of_one);
                Self::run_down(game, who, ticks, TimeUnit::Seconds);
                self.let_run_out(game, who, TimeUnit::Seconds)?;
            }
        }
        Ok(())
    }
}
