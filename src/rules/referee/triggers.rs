//! When scripts start.

use super::Referee;
use super::driver::Driver;
use super::game::Game;
use super::halt::Flow;
use super::targets::Aim;
use super::task::Task;
use crate::math::Rational;
use crate::model::Side;
use crate::rules::program::{CompiledScript, DEALT_SLOT, FighterId, Scope, StatBlock, Trigger};

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Names the scripts that `who`, who has these `keys`, has for `trigger`.
    #[inline(always)]
    pub(super) fn then_trigger(
        &mut self,
        game: &mut Game,
        who: FighterId,
        keys: &StatBlock,
        trigger: Trigger,
    ) -> Flow<()> {
        for index in 0..keys.trigger(trigger).len() {
            self.then(game, Task::Trigger(who, trigger, index as u8))?;
        }
        Ok(())
    }

    /// Names `trigger` of the heroes' side, and then of the monsters, for the `count` fighters that there are now.
    #[inline]
    pub(super) fn then_triggers_of_all(&mut self, game: &mut Game, trigger: Trigger, count: usize) -> Flow<()> {
        for side in Side::BOTH {
            self.then(game, Task::Triggers(trigger, side, FighterId::HERO, FighterId::at(count)))?;
        }
        Ok(())
    }

    pub(super) fn run_triggers(
        &mut self,
        game: &mut Game,
        trigger: Trigger,
        side: Side,
        from: FighterId,
        end: FighterId,
    ) -> Flow<()> {
        for who in (from.index()..end.index()).map(FighterId::at) {
            let keys = self.keys_of(game, who);
            if game[who].side == side && !keys.trigger(trigger).is_empty() {
                self.then_trigger(game, who, keys, trigger)?;
                self.resume_at(game, Task::Triggers(trigger, side, who.next(), end))?;
            }
        }
        Ok(())
    }

    /// The fallen start only `on_fallen_turn`. Once a fight is over, only `on_death` starts here.
    #[inline(always)]
    pub(super) fn run_trigger(&mut self, game: &mut Game, who: FighterId, trigger: Trigger, index: u8) -> Flow<()> {
        self.count(game, 1)?;
        let is_too_late = trigger != Trigger::Death && game.is_in_fight() && game.fight_is_over();
        if is_too_late || game[who].has_fallen() != (trigger == Trigger::FallenTurn) {
            return Ok(());
        }
        let scope = match trigger {
            Trigger::Death => game.scope_of(who).as_reaction(),
            Trigger::FallenTurn => game.scope_of(who).fixed_on(who).as_fallen_turn(),
            _ => game.scope_of(who),
        };
        let script = &self.keys_of(game, who).trigger(trigger)[usize::from(index)];
        let aim = self.take_aim(game, script, scope, None)?;
        self.start_script(game, script, scope, aim, 0)
    }

    /// Starts an `on_hurt` or an `on_hit`.
    #[inline(never)]
    pub(super) fn react(&mut self, game: &mut Game, script: &CompiledScript, scope: Scope, dealt: i64) -> Flow<()> {
        if scope.owner().is_some_and(|who| game[who].has_fallen()) {
            return Ok(());
        }
        let aim = self.take_aim(game, script, scope, None)?;
        self.start_script(game, script, scope, aim, if script.reads_dealt { dealt } else { 0 })
    }

    pub(super) fn run_round(&mut self, game: &mut Game) -> Flow<()> {
        match &self.program.on_round {
            Some(script) if !game.fight_is_over() => self.start_script(game, script, Scope::OF_STEP, None, 0),
            _ => Ok(()),
        }
    }

    /// `dealt` is the HP that the blow took which sets it off. It must be the first thing that a task names.
    #[inline(always)]
    pub(super) fn start_script(
        &mut self,
        game: &mut Game,
        script: &CompiledScript,
        scope: Scope,
        aim: Option<Aim>,
        dealt: i64,
    ) -> Flow<()> {
        Self::add_locals(game, script, Rational::int(dealt));
        self.then_script(game, script, scope, aim)
    }

    #[inline(always)]
    pub(super) fn add_locals(game: &mut Game, script: &CompiledScript, dealt: Rational) {
        if let Some(locals) = script.locals {
            game.locals.extend((0..locals.count).map(|_| Rational::ZERO));
            game.set_local(DEALT_SLOT, dealt);
        }
    }

    /// Its locals must have been added.
    #[inline(always)]
    pub(super) fn then_script(
        &mut self,
        game: &mut Game,
        script: &CompiledScript,
        scope: Scope,
        aim: Option<Aim>,
    ) -> Flow<()> {
        self.then_aiming(game, aim, scope, |scope| Task::Block(script.body, scope))?;
        if let Some(locals) = script.locals { self.then(game, Task::DropLocals(locals)) } else { Ok(()) }
    }
}
