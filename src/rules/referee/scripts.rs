//! What each statement does.

use smallvec::SmallVec;

use super::Referee;
use super::driver::Driver;
use super::fighter::{Timed, Timer};
use super::game::Game;
use super::halt::Flow;
use super::task::Task;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::{Assignment, Side, TimeUnit};
use crate::rules::program::{
    Block, Candidates, CompiledScript, DEALT_SLOT, Duration, FighterId, Folded, GroupId, Instruction, Operation, Scope,
    Stock, Subject,
};
use crate::rules::trace::Happening;

type StockChange = (Subject, Stock, Assignment, Folded<i64>);

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Where tasks are plain calls, a chain of deaths that set each other off must not overflow the stack.
    pub(super) fn call_block(&mut self, game: &mut Game, block: Block, scope: Scope) -> Flow<()> {
        if self.depth == limits::RUNNING_BLOCKS {
            let error = Error::limit("in a sampled run, scripts set each other off past the limit of 300 blocks deep");
            return Err(error.with_help("let the chain end, with an `if` around the `summon` or the blow").into());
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
            // Otherwise all that any statement may need of the scope is worked out before the first.
            self.run_instruction(game, instruction, block, std::hint::black_box(scope))?;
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
        let done = |game: &mut Game| Self::forget_unneeded_locals(game, instruction);
        match instruction.operation {
            Operation::Attack => return self.then(game, Task::Attack(scope)),
            Operation::Hit(damage) => {
                if let Some(victim) = self.victim(game, scope, Task::Block(block, scope))? {
                    let damage = self.rolled(game, damage, scope.fixed_on(victim))?;
                    return self.strike(game, scope, victim, damage);
                }
            }
            Operation::ChangeHp(subject, how, amount) => {
                if let Some(who) = changeable(game, subject, scope) {
                    let roll = self.rolled(game, amount, scope)?;
                    let before = game[who].known_hp();
                    let stands = self.change_hp(game, who, how, &roll)?;
                    done(game);
                    self.record_hp_change(game, scope.owner(), who, before)?;
                    return self.note_hp_left(game, who, stands, scope);
                }
            }
            Operation::ChangeStock(subject, stock @ Stock::Counter(_), how, amount, None) => {
                self.assign_stock(game, block, scope, (subject, stock, how, amount), None)?;
            }
            Operation::ChangeStock(subject, stock, how, amount, ref duration) => {
                self.assign_rarely(game, block, scope, (subject, stock, how, amount), duration.as_deref())?;
            }
            Operation::ChangeNext(subject, how, ref time) => {
                if let Some(who) = changeable(game, subject, scope).filter(|_| game.is_in_fight()) {
                    let ticks = self.ticks(game, time, scope, at_least_zero)?;
                    done(game);
                    self.change_next(game, who, how, ticks)?;
                    return self.pause_if_time_stands_still(game);
                }
            }
            Operation::ChangeInitiative(subject, how, ref amount) => {
                if let Some(who) = changeable(game, subject, scope).filter(|_| game.is_in_fight()) {
                    let amount = self.unrounded(game, amount, scope)?;
                    self.change_initiative(game, who, how, amount)
                        .map_err(|error| self.program.blame_first_of(block, error))?;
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
            Operation::Each(group, body) => return self.run_for_each(game, group, body, scope),
            Operation::Repeat(times, body) => {
                // The limit on tasks comes long before the last of so many.
                let times = u32::try_from(self.drawn(game, times, scope)?).unwrap_or(u32::MAX);
                done(game);
                return if body.is_empty() { Ok(()) } else { self.then(game, Task::Repeat(body, scope, times)) };
            }
            Operation::Call(ref script, ref arguments) => {
                return self.call(game, instruction, script, arguments, scope);
            }
            Operation::Revive(hp) => {
                if let Some(who) = game.target(scope).filter(|&who| game[who].has_fallen()) {
                    let hp = self.rolled(game, hp, scope)?;
                    return self.revive(game, who, &hp, scope);
                }
            }
            Operation::Summon(stat_block) => return self.summon(game, stat_block, scope),
            // Those who are dying still fall, and the hero still drinks after a blow.
            Operation::End if game.is_in_fight() => {
                game.is_broken_off = true;
                self.record(game, scope.owner(), None, || Happening::End)?;
            }
            Operation::End => {}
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

    /// Runs the first instruction of `block`, which is this `change`.
    #[inline(always)]
    fn assign_stock(
        &mut self,
        game: &mut Game,
        block: Block,
        scope: Scope,
        change: StockChange,
        duration: Option<&Duration>,
    ) -> Flow<()> {
        let (subject, stock, how, amount) = change;
        let Some(who) = game.subject(subject, scope) else { return Ok(()) };
        let Some(of) = changeable_stock(game, who, stock, scope) else { return Ok(()) };
        let roll = self.rolled(game, amount, scope)?;
        // The roll of a counter that nothing reads need not be drawn.
        if Self::HALTS && matches!(of, Timed::Counter(index) if self.memory.is_forgotten(game[who].side, index)) {
            return Ok(());
        }
        let amount = self.draw(game, &roll)?;
        let changed = match duration {
            None => self.change_stock(game, who, of, how, amount),
            Some(duration) => {
                let timer = self.timer(game, of, amount, duration, scope)?;
                self.add_for_a_time(game, who, how, timer)
            }
        };
        Ok(changed.map_err(|error| self.program.blame_first_of(block, error))?)
    }

    /// The same out of line, so that the plain change of a counter compiles to short code.
    #[inline(never)]
    fn assign_rarely(
        &mut self,
        game: &mut Game,
        block: Block,
        scope: Scope,
        change: StockChange,
        duration: Option<&Duration>,
    ) -> Flow<()> {
        self.assign_stock(game, block, scope, change, duration)
    }

    fn timer(&mut self, game: &mut Game, of: Timed, amount: i64, duration: &Duration, scope: Scope) -> Flow<Timer> {
        let left = match duration.unit {
            TimeUnit::Seconds => self.ticks(game, &duration.length, scope, at_least_zero)?,
            TimeUnit::Turns => self.unrounded(game, &duration.length, scope)?.floor(),
        };
        Ok(Timer { of, amount, left, unit: duration.unit })
    }

    #[inline(never)]
    fn run_for_each(&mut self, game: &mut Game, group: GroupId, body: Block, scope: Scope) -> Flow<()> {
        let found = &mut Candidates::default();
        let members = self.members(game, group, scope, found)?;
        self.count(game, members.len() as u64)?;
        // No group has members of both sides.
        let Some(side) = members.first().map(|&first| game[first].side) else { return Ok(()) };
        let has_fallen = self.program.group(group).is_of_the_fallen;
        for &who in members {
            self.then(game, Task::Member { body, scope: scope.naming(side, who).fixed_on(who), has_fallen })?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn run_for_member(&mut self, game: &mut Game, body: Block, scope: Scope, has_fallen: bool) -> Flow<()> {
        let is_as_before = |who| if has_fallen { game[who].has_fallen() } else { game[who].stands };
        if scope.fixed().is_some_and(is_as_before) { self.then(game, Task::Block(body, scope)) } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn repeat(&mut self, game: &mut Game, body: Block, scope: Scope, mut times: u32) -> Flow<()> {
        while times > 0 && !game.is_broken_off {
            times -= 1;
            self.then(game, Task::Block(body, scope))?;
            self.resume_at(game, Task::Repeat(body, scope, times))?;
        }
        Ok(())
    }

    /// The script has the scope of its caller, and so its aim.
    #[inline(never)]
    fn call(
        &mut self,
        game: &mut Game,
        instruction: &Instruction,
        script: &CompiledScript,
        arguments: &[(u32, Folded<Rational>)],
        scope: Scope,
    ) -> Flow<()> {
        let mut values = SmallVec::<[_; 4]>::new();
        for (slot, argument) in arguments {
            values.push((*slot as usize, self.unrounded(game, argument, scope)?));
        }
        let dealt = if script.reads_dealt { game.local(DEALT_SLOT).clone() } else { Rational::ZERO };
        Self::forget_unneeded_locals(game, instruction);
        Self::add_locals(game, script, dealt);
        values.into_iter().for_each(|(slot, value)| game.set_local(slot, value));
        self.then_script(game, script, scope, None)
    }
}

/// Nothing but `revive` changes a fighter who has fallen.
#[inline(always)]
fn changeable(game: &Game, subject: Subject, scope: Scope) -> Option<FighterId> {
    game.subject(subject, scope).filter(|&who| !game[who].has_fallen())
}

/// But of the fallen, the counters of the heroes' side can be changed, and anyone's in its own `on_fallen_turn`.
#[inline(always)]
fn changeable_stock(game: &Game, who: FighterId, stock: Stock, scope: Scope) -> Option<Timed> {
    let fighter = &game[who];
    let is_exempt = || fighter.side == Side::Hero || (scope.is_fallen_turn() && scope.owner() == Some(who));
    match stock {
        Stock::Shield => (!fighter.has_fallen()).then_some(Timed::Shield),
        Stock::Counter(counter) => (!fighter.has_fallen() || is_exempt()).then_some(Timed::Counter(counter)),
    }
}

fn at_least_zero(seconds: Rational) -> Result<Rational> {
    Ok(seconds.max(Rational::ZERO))
}
