//! Which move is taken in a turn, and what taking it does.

use super::driver::Driver;
use super::game::{FighterId, Game, Scope};
use super::halt::{Choice, Flow, Halt, Mark};
use super::task::Task;
use super::{Referee, Style};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::Side;
use crate::rules::program::{CompiledMove, Folded, Striker, weight_as_float};
use crate::rules::trace::Happening;

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// A turn takes moves for as long as the fighter's `next` is 0.
    #[inline(always)]
    pub(super) fn take_moves(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        while game[who].next.is_zero() && game[who].stands && !game.fight_is_over() {
            let moves = &self.program.stat_block(game[who].stat_block).moves;
            self.count(game, 1 + moves.len() as u64 / 2)?;
            let index = match self.style {
                _ if moves.is_empty() => None,
                Style::Chosen if game[who].side == Side::Hero => self.chosen_move(game, who, moves)?,
                _ => self.move_as_written(game, who, moves)?,
            };
            self.then(game, Task::Move(who, index))?;
            self.resume_at(game, Task::Moves(who))?;
        }
        Ok(())
    }

    /// The first open move; or if that has a weight, one of all the open moves that have, drawn by weight.
    #[inline(always)]
    fn move_as_written(&mut self, game: &mut Game, who: FighterId, moves: &[CompiledMove]) -> Flow<Option<u32>> {
        let scope = game.scope_of(who);
        for (index, listed) in moves.iter().enumerate() {
            if !self.holds(game, &listed.is_open, scope)? {
                continue;
            }
            let Some(weight) = listed.weight else { return Ok(Some(index as u32)) };
            let weight = self.weight(game, scope, weight)?;
            if weight > 0.0 {
                return self.draw_move(game, scope, moves, index, weight).map(Some);
            }
        }
        Ok(None)
    }

    /// `first` is the first open move, which has `weight`.
    #[inline(always)]
    fn draw_move(
        &mut self,
        game: &mut Game,
        scope: Scope,
        moves: &[CompiledMove],
        first: usize,
        weight: f64,
    ) -> Flow<u32> {
        let mut weights = std::mem::take(&mut self.weights);
        weights.clear();
        weights.push(weight);
        for listed in &moves[first + 1..] {
            weights.push(match listed.weight {
                Some(weight) if self.holds(game, &listed.is_open, scope)? => self.weight(game, scope, weight)?,
                _ => 0.0,
            });
        }
        let picked = self.pick(game, &weights);
        self.weights = weights;
        Ok((first + picked?) as u32)
    }

    #[inline(always)]
    fn weight(&mut self, game: &mut Game, scope: Scope, weight: Folded<f64>) -> Flow<f64> {
        match weight {
            Folded::Constant(weight) => Ok(weight),
            Folded::Formula(formula) => Ok(weight_as_float(&self.checked(game, formula, scope, not_negative)?)),
        }
    }

    /// Any move whose `needs` holds, or what the hero falls back on.
    #[inline(never)]
    fn chosen_move(&mut self, game: &mut Game, who: FighterId, moves: &[CompiledMove]) -> Flow<Option<u32>> {
        let mut choices = vec![Choice::FallBack];
        for (index, listed) in moves.iter().enumerate() {
            if self.all_pass(game, listed.needs(), game.scope_of(who))? {
                choices.push(Choice::Move(index));
            }
        }
        let chosen = if choices.len() == 1 { 0 } else { self.ask(game, || Halt::Choose(choices.clone()))? };
        Ok(if let Choice::Move(index) = choices[chosen as usize] { Some(index as u32) } else { None })
    }

    /// Adds the move's time to `next`, and then does it.
    #[inline(always)]
    pub(super) fn take_move(&mut self, game: &mut Game, who: FighterId, index: Option<u32>) -> Flow<()> {
        let (stat_block, scope) = (game[who].stat_block, game.scope_of(who));
        let keys = self.program.stat_block(stat_block);
        let taken = index.map(|index| &keys.moves[index as usize]);
        let time = match taken.and_then(|taken| taken.time.as_ref()) {
            Some(time) => self.ticks(game, time, scope, not_negative)?,
            None => self.interval(game, who)?,
        };
        let is_free = time.is_zero();
        self.put_off_turn(game, who, time)?;
        if !keys.moves.is_empty() {
            self.mark(Mark::Move(keys.first_move + index.unwrap_or(keys.moves.len() as u32)));
            self.record(game, None, || Happening::Move {
                owner: keys.owner,
                index: index.map(|index| index as usize),
            })?;
        }
        match taken {
            Some(CompiledMove { script: Some(script), .. }) => self.start_script(game, script, scope, 0)?,
            None if keys.attacks_by_default => {
                self.then(game, Task::Attack(Striker { stat_block, sets_off_triggers: true }, scope))?;
            }
            _ => {}
        }
        // Free moves may go on for ever without a question.
        self.free_moves += usize::from(is_free);
        if is_free && self.free_moves > 1 { self.then(game, Task::Pause) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn put_off_turn(&self, game: &mut Game, who: FighterId, ticks: Rational) -> Result<()> {
        let next = &mut game[who].next;
        *next = &*next + &ticks;
        // Ticks that fit in a word are far within both limits.
        if next.as_int().is_some() { Ok(()) } else { check_time(&self.program.seconds_in(next)) }
    }
}

fn check_time(seconds: &Rational) -> Result<()> {
    if *seconds > Rational::int(limits::AMOUNT) {
        return Err(Error::overflow("the time to the next turn"));
    }
    if seconds.parts().is_none() {
        let error = Error::limit("the times of the turns have no common tick within the limit of 38 digits");
        return Err(error.with_help("write them with fewer decimals"));
    }
    Ok(())
}

fn not_negative(value: Rational) -> Result<Rational> {
    if value < Rational::ZERO {
        let error = Error::invalid(format!("this comes to {value}, and must be 0 or more"));
        return Err(error.with_help("guard it, as in `max(0, x)`"));
    }
    Ok(value)
}
