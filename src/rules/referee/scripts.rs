//! When scripts start, and what each statement does.

use super::Referee;
use super::driver::Driver;
use super::game::{FighterId, Game, Scope};
use super::halt::{Flow, assigned};
use super::task::Task;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::{Assignment, Side};
use crate::rules::limit::check_limit;
use crate::rules::program::{Block, CompiledScript, DEALT_SLOT, Instruction, Operation, Trigger};
use crate::rules::trace::Happening;

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Starts that script of `who`, if there is one. A fighter who has fallen starts none.
    #[inline(always)]
    pub(super) fn start_trigger(&mut self, game: &mut Game, who: FighterId, trigger: Trigger) -> Flow<()> {
        match self.program.stat_block(game[who].stat_block).trigger(trigger) {
            Some(script) if !game[who].has_fallen() => self.start_script(game, script, game.scope_of(who), 0),
            _ => Ok(()),
        }
    }

    /// The heroes' triggers, and then the monsters', for as long as the fight goes on.
    pub(super) fn run_triggers(&mut self, game: &mut Game, trigger: Trigger, from: FighterId) -> Flow<()> {
        let mut who = from;
        while game.has(who) && !(game.is_in_fight() && game.fight_is_over()) {
            self.count(game, 1)?;
            self.start_trigger(game, who, trigger)?;
            who = who.next();
            self.resume_at(game, Task::Triggers(trigger, who))?;
        }
        Ok(())
    }

    /// `dealt` is the HP that the blow took which sets it off. It must be the first thing that a task names.
    #[inline(always)]
    pub(super) fn start_script(
        &mut self,
        game: &mut Game,
        script: &CompiledScript,
        scope: Scope,
        dealt: i64,
    ) -> Flow<()> {
        let Some(locals) = script.locals else { return self.then(game, Task::Block(script.body, scope)) };
        game.locals.resize(game.locals.len() + locals.count as usize, Rational::ZERO);
        game.set_local(DEALT_SLOT, Rational::int(dealt));
        self.then(game, Task::Block(script.body, scope))?;
        self.then(game, Task::DropLocals(locals))
    }

    /// Where tasks are plain calls, a chain of deaths that set each other off must not overflow the stack.
    pub(super) fn call_block(&mut self, game: &mut Game, block: Block, scope: Scope) -> Flow<()> {
        if self.depth == limits::RUNNING_BLOCKS {
            return Err(
                Error::limit("in a sampled run, scripts set each other off past the limit of 300 blocks deep").into()
            );
        }
        self.depth += 1;
        self.run_block(game, block, scope)?;
        self.depth -= 1;
        Ok(())
    }

    /// Each statement runs after all that the one before it has set off. Once `end` has run, none does.
    #[inline(always)]
    pub(super) fn run_block(&mut self, game: &mut Game, mut block: Block, scope: Scope) -> Flow<()> {
        while let Some(instruction) = self.program.first_instruction(block)
            && !game.is_broken_off
        {
            self.count(game, 1)?;
            self.run_instruction(game, instruction, block, scope)?;
            block = block.rest();
            if !block.is_empty() {
                self.resume_at(game, Task::Block(block, scope))?;
            }
        }
        Ok(())
    }

    /// `instruction` is the first of `block`.
    #[inline(always)]
    fn run_instruction(&mut self, game: &mut Game, instruction: &Instruction, block: Block, scope: Scope) -> Flow<()> {
        // Nothing changes a fighter who has fallen.
        let changeable = |game: &Game, side| game.named(side, scope).filter(|&who| !game[who].has_fallen());
        let done = |game: &mut Game| Self::forget_unneeded_locals(game, instruction);
        match instruction.operation {
            Operation::Attack(striker) => return self.then(game, Task::Attack(striker, scope)),
            Operation::Hit(striker, damage) => {
                if let Some(victim) = self.victim_of(game, striker, scope) {
                    let damage = self.rolled(game, damage, scope)?;
                    return self.strike(game, striker, scope, victim, damage);
                }
            }
            Operation::ChangeHp(side, how, amount) => {
                if let Some(who) = changeable(game, side) {
                    let roll = self.rolled(game, amount, scope)?;
                    let before = game[who].known_hp();
                    let stands = self.change_hp(game, who, how, &roll)?;
                    done(game);
                    self.record_hp_change(game, who, before)?;
                    return self.note_hp_left(game, who, stands);
                }
            }
            Operation::ChangeShield(side, how, amount) => {
                if let Some(who) = changeable(game, side) {
                    let amount = self.drawn(game, amount, scope)?;
                    self.set_shield(game, who, assigned(game[who].shield, how, amount))?;
                }
            }
            Operation::ChangeCounter(side, counter, how, amount) => {
                if let Some(who) = changeable(game, side) {
                    let roll = self.rolled(game, amount, scope)?;
                    // The roll of a counter that nothing reads need not be drawn.
                    if !(Self::HALTS && self.memory.is_forgotten(side, counter as usize)) {
                        let amount = self.draw(game, &roll)?;
                        let changed = self.change_counter(game, who, counter, how, amount);
                        changed.map_err(|error| self.program.blame_first_of(block, error))?;
                    }
                }
            }
            Operation::PutOffTurn(side, ref time) => {
                if let Some(who) = changeable(game, side).filter(|_| game.is_in_fight()) {
                    let ticks = self.ticks(game, time, scope, |seconds| Ok(seconds.max(Rational::ZERO)))?;
                    self.put_off_turn(game, who, ticks)?;
                }
            }
            Operation::Let(slot, ref amount) => {
                let value = self.unrounded(game, amount, scope)?;
                game.set_local(slot as usize, value);
            }
            Operation::If(ref arms, otherwise) => {
                let mut chosen = otherwise;
                for (condition, body) in arms {
                    if self.holds(game, condition, scope)? {
                        chosen = *body;
                        break;
                    }
                }
                done(game);
                return if chosen.is_empty() { Ok(()) } else { self.then(game, Task::Block(chosen, scope)) };
            }
            Operation::Each(body) if game.is_in_fight() => {
                return self.then(game, Task::Each(body, scope, FighterId::HERO));
            }
            // Those who are dying still fall, and the hero still drinks after a blow.
            Operation::End if game.is_in_fight() => {
                game.is_broken_off = true;
                self.record(game, None, || Happening::End)?;
            }
            Operation::Each(_) | Operation::End => {}
        }
        done(game);
        Ok(())
    }

    /// Games that differ only in what no statement will read can then merge.
    #[inline(always)]
    fn forget_unneeded_locals(game: &mut Game, instruction: &Instruction) {
        if Self::HALTS {
            instruction.unneeded_locals().for_each(|slot| game.set_local(slot, Rational::ZERO));
        }
    }

    pub(super) fn run_for_each(&mut self, game: &mut Game, body: Block, scope: Scope, from: FighterId) -> Flow<()> {
        let mut who = from;
        while game.has(who) {
            if game[who].side == Side::Monster && game[who].stands {
                self.count(game, 1)?;
                self.then(game, Task::Block(body, scope.naming(Side::Monster, who)))?;
                self.resume_at(game, Task::Each(body, scope, who.next()))?;
            }
            who = who.next();
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn change_counter(
        &mut self,
        game: &mut Game,
        who: FighterId,
        index: u32,
        how: Assignment,
        amount: i64,
    ) -> Result<()> {
        let (side, index) = (game[who].side, index as usize);
        let counter = &mut game[who].counters[index];
        let mut value = assigned(*counter, how, amount);
        if Self::HALTS {
            value = self.memory.of_counter(side, index, value);
        }
        check_limit(value, "this counter")?;
        let before = std::mem::replace(counter, value);
        if self.is_traced() && before != value && self.memory.is_exact(side, index) {
            let name = self.program.counters.full_name(side, index);
            self.record(game, Some(who), || Happening::Counter { name: name.into(), value })?;
        }
        Ok(())
    }
}
