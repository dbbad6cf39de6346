//! Which move is taken in a turn, and what taking it does.

use smallvec::SmallVec;

use super::Referee;
use super::driver::Driver;
use super::fighter::{Timed, Timer};
use super::game::Game;
use super::halt::{Choice, Flow, Mark};
use super::task::Task;
use crate::diagnostic::{Error, Result};
use crate::math::Rational;
use crate::model::{Assignment, TimeUnit};
use crate::rules::program::{CompiledMove, FighterId, Folded, Scope, StatBlock, Test, weight_as_float};
use crate::rules::trace::Happening;

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// A turn takes moves for as long as the fighter's `next` is 0.
    #[inline(always)]
    pub(super) fn take_moves(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        while game[who].next.is_zero() && game[who].stands && !game.fight_is_over() {
            let moves = &self.keys_of(game, who).moves;
            self.count(game, 1 + moves.len() as u64 / 2)?;
            let index = if moves.is_empty() {
                None
            } else if self.chooses() && who.index() < self.program.heroes {
                self.chosen_move(game, who, moves)?
            } else {
                self.move_as_written(game, who, moves)?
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
            if !self.is_open(game, who, scope, index, listed, &listed.is_open.0)? {
                continue;
            }
            let Some(weight) = listed.weight else { return Ok(Some(index as u32)) };
            let weight = self.weight(game, scope, weight)?;
            if weight > 0.0 {
                return self.draw_move(game, who, scope, moves, index, weight).map(Some);
            }
        }
        Ok(None)
    }

    /// `first` is the first open move, which has `weight`.
    #[inline(always)]
    fn draw_move(
        &mut self,
        game: &mut Game,
        who: FighterId,
        scope: Scope,
        moves: &[CompiledMove],
        first: usize,
        weight: f64,
    ) -> Flow<u32> {
        let mut weights = SmallVec::<[f64; 8]>::new();
        weights.push(weight);
        for (index, listed) in (first + 1..).zip(&moves[first + 1..]) {
            weights.push(match listed.weight {
                Some(weight) if self.is_open(game, who, scope, index, listed, &listed.is_open.0)? => {
                    self.weight(game, scope, weight)?
                }
                _ => 0.0,
            });
        }
        Ok((first + self.pick(game, &weights)?) as u32)
    }

    /// Whether the move at `index` is off its cooldown, passes these `tests`, and has somebody to aim at.
    #[inline(always)]
    fn is_open(
        &mut self,
        game: &mut Game,
        who: FighterId,
        scope: Scope,
        index: usize,
        listed: &CompiledMove,
        tests: &[Test],
    ) -> Flow<bool> {
        if (listed.cooldown.is_some() && game[who].is_on_cooldown(index)) || !self.all_pass(game, tests, scope)? {
            return Ok(false);
        }
        match listed.target {
            Some(group) => self.has_a_member(game, group, scope),
            None => Ok(true),
        }
    }

    #[inline(always)]
    fn weight(&mut self, game: &mut Game, scope: Scope, weight: Folded<f64>) -> Flow<f64> {
        match weight {
            Folded::Constant(weight) => Ok(weight),
            Folded::Formula(formula) => Ok(weight_as_float(&self.checked(game, formula, scope, not_negative)?)),
        }
    }

    /// Any move that is open but for its `when`, or what the hero falls back on. A hero with a usual attack cannot wait.
    /// Nor can one who has a move in its place, where the scenario as written never would.
    #[inline(never)]
    fn chosen_move(&mut self, game: &mut Game, who: FighterId, moves: &[CompiledMove]) -> Flow<Option<u32>> {
        let scope = game.scope_of(who);
        let mut choices = SmallVec::<[Choice; 8]>::from_elem(Choice::FallBack, 1);
        let mut must_move = false;
        for (index, listed) in moves.iter().enumerate() {
            if self.is_open(game, who, scope, index, listed, listed.needs())? {
                choices.push(Choice::Move(index));
                must_move |= listed.is_always_wanted;
            }
        }
        if choices.len() == 1 {
            return Ok(None);
        }
        let may_fall_back = !must_move || !self.keys_of(game, who).attacks_by_a_move;
        let choices = if may_fall_back { &choices[..] } else { &choices[1..] };
        match self.choose(game, Some(who), choices)?.map(|chosen| choices[chosen]) {
            Some(Choice::Move(index)) => Ok(Some(index as u32)),
            Some(_) => Ok(None),
            None => self.move_as_written(game, who, moves),
        }
    }

    /// Works out the move's times, and picks its target. Then it adds its time to `next`, and does it.
    #[inline(always)]
    pub(super) fn take_move(&mut self, game: &mut Game, who: FighterId, index: Option<u32>) -> Flow<()> {
        let (keys, scope) = (self.keys_of(game, who), game.scope_of(who));
        let Some(index) = index.map(|index| index as usize) else {
            let time = self.interval(game, keys, scope)?;
            let aim = self.aim_usual_attack(game, who, keys)?;
            self.begin_move(game, who, keys, None, time)?;
            return if keys.attacks_by_default { self.then_aiming(game, aim, scope, Task::Attack) } else { Ok(()) };
        };
        let taken = &keys.moves[index];
        let time = match &taken.time {
            Some(time) => self.ticks(game, time, scope, not_negative)?,
            None => self.interval(game, keys, scope)?,
        };
        let cooldown = match &taken.cooldown {
            Some(time) => self.ticks(game, time, scope, not_negative)?,
            None => Rational::ZERO,
        };
        let aim = match &taken.script {
            Some(script) => self.take_aim(game, script, scope, taken.target)?,
            None => None,
        };

        self.begin_move(game, who, keys, Some(index), time)?;
        if !cooldown.is_zero() {
            game[who].timers.push(Timer {
                of: Timed::Cooldown(index),
                amount: 0,
                left: cooldown,
                unit: TimeUnit::Seconds,
            });
        }
        if let Some(script) = &taken.script {
            self.start_script(game, script, scope, aim, 0)?;
        }
        self.pause_if_time_stands_still(game)
    }

    #[inline(always)]
    fn begin_move(
        &mut self,
        game: &mut Game,
        who: FighterId,
        keys: &StatBlock,
        index: Option<usize>,
        time: Rational,
    ) -> Flow<()> {
        self.change_next(game, who, Assignment::Add, time)?;
        if !keys.moves.is_empty() {
            self.mark(Mark::Move(keys.first_move + index.unwrap_or(keys.moves.len()) as u32));
            self.record(game, Some(who), None, || Happening::Move { owner: keys.owner, index })?;
        }
        Ok(())
    }
}

fn not_negative(value: Rational) -> Result<Rational> {
    if value < Rational::ZERO {
        let error = Error::invalid(format!("this comes to {value}, and must be 0 or more"));
        return Err(error.with_help("guard it, as in `max(0, x)`"));
    }
    Ok(value)
}
