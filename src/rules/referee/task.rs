//! The small things that the referee does, and how one leads to the next.

use super::Referee;
use super::driver::Driver;
use super::game::{FighterId, Game, Scope};
use super::halt::{Flow, Interrupt};
use crate::rules::program::{Block, LocalSlots, StatBlockId, Striker, Trigger};
use crate::rules::regen::LastPulse;

/// A place from which a halted game can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// Come to the occurrence at the game's position.
    Arrival,
    Occurrence,
    /// The step's actions from this one on.
    Actions(u32),
    /// The HP that comes with a gain of max HP.
    Heal(i64),
    /// Go on to this position.
    Leave(usize),
    Wait(LastPulse),
    /// Let the driver know that the game may come round again.
    Pause,

    /// Bring in the monsters of the pack's entries from this one on.
    Monsters(u32),
    /// Let the driver know that others stand than before.
    Regroup,
    Open,
    /// Set the first turns, from this fighter on.
    FirstTurns {
        from: FighterId,
        is_opening: bool,
    },
    Fight,
    /// Run this trigger of each fighter from this one on.
    Triggers(Trigger, FighterId),
    Moves(FighterId),
    /// Take the move with this index, or without one the usual attack.
    Move(FighterId, Option<u32>),

    Block(Block, Scope),
    /// Run the block for each monster from this one on.
    Each(Block, Scope, FighterId),
    /// A script with locals has ended.
    DropLocals(LocalSlots),

    Attack(Striker, Scope),
    /// So many blows of the usual attack.
    Blows(Striker, Scope, i64),
    /// The `on_hurt` or `on_hit` of a stat block, after a blow that took so much HP.
    Reaction(Trigger, StatBlockId, Scope, i64),
    Fall(FighterId),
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
            Task::Heal(amount) => self.heal(game, &Self::fixed(amount)),
            Task::Leave(position) => {
                game.position = position;
                Ok(())
            }
            Task::Wait(last_pulse) => self.wait(game, last_pulse),
            Task::Pause => self.pause(game),
            Task::Monsters(from) => self.bring_in_monsters(game, from),
            Task::Regroup => self.regroup(game),
            Task::Open => self.roll_opening(game),
            Task::FirstTurns { from, is_opening } => self.set_first_turns(game, from, is_opening),
            Task::Fight => self.fight(game),
            Task::Triggers(trigger, from) => self.run_triggers(game, trigger, from),
            Task::Moves(who) => self.take_moves(game, who),
            Task::Move(who, index) => self.take_move(game, who, index),
            Task::Block(block, scope) if Self::HALTS => self.run_block(game, block, scope),
            Task::Block(block, scope) => self.call_block(game, block, scope),
            Task::Each(body, scope, from) => self.run_for_each(game, body, scope, from),
            Task::DropLocals(locals) => {
                game.locals.truncate(game.locals.len() - locals.count as usize);
                Ok(())
            }
            Task::Attack(striker, scope) => self.attack(game, striker, scope),
            Task::Blows(striker, scope, left) => self.strike_usual_blows(game, striker, scope, left),
            Task::Reaction(trigger, stat_block, scope, dealt) => self.react(game, trigger, stat_block, scope, dealt),
            Task::Fall(who) => self.fall(game, who),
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
        game.tasks.insert(self.earlier_tasks, task);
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
