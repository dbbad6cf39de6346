//! The small things that the referee does, and how one leads to the next.

use super::Referee;
use super::driver::Driver;
use super::game::Game;
use super::halt::{Flow, Halt, Interrupt};
use super::targets::Aim;
use crate::model::{Side, TimeUnit};
use crate::rules::program::{Block, FighterId, LocalSlots, Scope, StatBlockId, Trigger};
use crate::rules::regen::LastPulse;

/// A place from which a halted game can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// Come to the occurrence at the game's position.
    Arrival,
    Occurrence,
    /// The step's actions from this one on.
    Actions(u32),
    /// That action, for each hero whom it is for from this one on.
    ForHeroes(u32, FighterId),
    /// The HP that comes with a gain of max HP.
    Heal(FighterId, i64),
    /// Go on to this position.
    Leave(usize),
    Wait(LastPulse),
    /// Let the driver know that the game may come round again.
    Pause,
    Lose,

    /// Bring in the monsters of the pack's entries from this one on.
    Monsters(u32),
    /// Let the driver know that others stand than before.
    Regroup,
    Open,
    /// Set the first turns and roll initiative, from this fighter on.
    FirstTurns {
        from: FighterId,
        is_opening: bool,
    },
    Fight,
    Moves(FighterId),
    /// Take the move with this index, or without one the usual attack.
    Move(FighterId, Option<u32>),
    EndTurn(FighterId),
    FallenTurn(FighterId),

    /// Run this trigger of each fighter of a side, from the first of these on and before the second.
    Triggers(Trigger, Side, FighterId, FighterId),
    /// Start the script with this index among those that a fighter has for a trigger.
    Trigger(FighterId, Trigger, u8),
    /// The same for an `on_hurt` or `on_hit` of a stat block, after a blow that took so much HP.
    Reaction(Trigger, u8, StatBlockId, Scope, i64),
    Round,

    Block(Block, Scope),
    /// The block of an `each` for the scope's target, if that still has fallen or still stands.
    Member {
        body: Block,
        scope: Scope,
        has_fallen: bool,
    },
    /// The block, so many times.
    Repeat(Block, Scope, u32),
    /// A script with locals has ended, or one with an aim.
    DropLocals(LocalSlots),
    RestoreAim(Aim),

    Attack(Scope),
    /// So many blows of the usual attack.
    Blows(Scope, i64),
    /// With the stat block that has brought it down, where that is noted.
    Fall(FighterId, Option<StatBlockId>),
    Drink(FighterId),
}

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    #[inline(always)]
    pub(super) fn perform(&mut self, game: &mut Game, task: Task) -> Flow<()> {
        match task {
            Task::Arrival => self.arrive(game),
            Task::Occurrence => self.play_occurrences(game),
            Task::Actions(from) => self.do_actions(game, from),
            Task::ForHeroes(action, from) => self.act_on_heroes(game, action, from),
            Task::Heal(who, amount) => self.heal(game, who, &Self::fixed(amount)),
            Task::Leave(position) => {
                game.position = position;
                Ok(())
            }
            Task::Wait(last_pulse) => self.wait(game, last_pulse),
            Task::Pause => self.pause(game),
            Task::Lose => self.fail(game, Halt::Died),
            Task::Monsters(from) => self.bring_in_monsters(game, from),
            Task::Regroup => self.regroup(game),
            Task::Open => self.roll_opening(game),
            Task::FirstTurns { from, is_opening } => self.set_first_turns(game, from, is_opening),
            Task::Fight => self.fight(game),
            Task::Moves(who) => self.take_moves(game, who),
            Task::Move(who, index) => self.take_move(game, who, index),
            Task::EndTurn(who) => Ok(self.let_run_out(game, who, TimeUnit::Turns)?),
            Task::FallenTurn(who) => self.pass_fallen_turn(game, who),
            Task::Triggers(trigger, side, from, end) => self.run_triggers(game, trigger, side, from, end),
            Task::Trigger(who, trigger, index) => self.run_trigger(game, who, trigger, index),
            Task::Reaction(trigger, index, stat_block, scope, dealt) => self.react(
                game,
                &self.program.stat_block(stat_block).trigger(trigger)[usize::from(index)],
                scope,
                dealt,
            ),
            Task::Round => self.run_round(game),
            Task::Block(block, scope) if Self::HALTS => self.run_block(game, block, scope),
            Task::Block(block, scope) => self.call_block(game, block, scope),
            Task::Member { body, scope, has_fallen } => self.run_for_member(game, body, scope, has_fallen),
            Task::Repeat(body, scope, times) => self.repeat(game, body, scope, times),
            Task::DropLocals(locals) => {
                game.locals.truncate(game.locals.len() - locals.count as usize);
                Ok(())
            }
            Task::RestoreAim(aim) => {
                game.aim = aim;
                Ok(())
            }
            Task::Attack(scope) => self.attack(game, scope),
            Task::Blows(scope, left) => self.strike_usual_blows(game, scope, left),
            Task::Fall(who, by) => self.fall(game, who, by),
            Task::Drink(who) => self.drink(game, who),
        }
    }

    /// Has `task` done after all that the present task has named so far. It may be done at once or later, so the
    /// present task neither reads nor changes the game from here on.
    #[inline(always)]
    pub(super) fn then(&mut self, game: &mut Game, task: Task) -> Flow<()> {
        if !Self::HALTS {
            return self.perform(game, task);
        }
        game.tasks.push(task);
        Ok(())
    }

    /// Says that the code which follows is just what `task` does, as at the end of a loop's body. A driver that halts
    /// leaves here, and comes back by that task.
    #[inline(always)]
    pub(super) fn resume_at(&mut self, game: &mut Game, task: Task) -> Flow<()> {
        if !Self::HALTS {
            return Ok(());
        }
        self.then(game, task)?;
        Err(Interrupt::Yield.into())
    }
}
