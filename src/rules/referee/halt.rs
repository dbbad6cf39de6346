//! What the referee needs of an exact solver, or has to tell any.

use std::rc::Rc;

use crate::diagnostic::Error;
use crate::math::Interval;
use crate::model::{Assignment, Side};
use crate::rules::effect::Stuck;
use crate::rules::fight::Fight;
use crate::rules::healing_rules::HealingRules;
use crate::rules::program::{FighterId, StatBlockId};
use crate::rules::roll::Roll;

/// Why a game has stopped. The first five are questions, and it goes on once it has a [reply](super::Game::reply).
#[derive(Clone, Debug)]
pub enum Halt {
    /// The reply is the value that is rolled.
    Draw(Roll),
    /// The reply is 1 if any HP is left after it, and else 0.
    Change(HpAssignment),
    /// The reply is what [`Referee::look`](super::Referee::look) gives for the HP of that side.
    Look(Side, Probe),
    /// The reply is the index of the choice that the hero makes. To take no move, or no step, comes first.
    Choose(Vec<Choice>),
    /// A whole fight without scripts. For survivors, the reply is
    /// [`Referee::reply_after_fight`](super::Referee::reply_after_fight).
    Fight(Rc<Fight>, Rc<HealingRules>),
    /// Time has passed, or something repeats. Every endless run halts again and again for this reason or a question.
    Pause,
    /// An occurrence is over, and the game is at its next position.
    Arrived,
    /// The hero has got through the last step.
    Survived,
    Died,
    Stuck(Stuck),
}

/// The reply to [`Halt::Fight`] that has the referee play the fight after all.
pub const TURN_BY_TURN: i64 = -1;

/// A change of one of the two HPs that the solvers keep.
#[derive(Clone, Debug)]
pub struct HpAssignment {
    pub side: Side,
    pub how: Assignment,
    pub roll: Roll,
    pub max_hp: i64,
}

impl HpAssignment {
    /// The HP stays within these.
    pub fn bounds(&self) -> Interval {
        Interval::new(0, self.max_hp)
    }

    /// What `hp` becomes if `rolled` comes up.
    pub fn apply(&self, hp: i64, rolled: i64) -> i64 {
        assigned(hp, self.how, rolled).min(self.max_hp)
    }
}

/// What an assignment of `amount` makes of `value`, which stays at least 0.
#[inline]
pub fn assigned(value: i64, how: Assignment, amount: i64) -> i64 {
    match how {
        Assignment::Set => amount,
        Assignment::Add => value + amount,
        Assignment::Subtract => (value - amount).max(0),
    }
}

/// What the referee wants to know of an HP.
#[derive(Clone, Copy, Debug)]
pub enum Probe {
    Exact,
    /// 1 if it is within these bounds, and else 0.
    Within(Interval),
    /// What an amount comes to. All values of HP for which that is the same have the same reply.
    Amount(usize),
}

/// Something that the hero may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Choice {
    /// The usual attack, or else to wait.
    FallBack,
    /// The hero's move with this index.
    Move(usize),
    SkipStep,
    TakeStep,
}

/// Something that has happened and is worth counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// An occurrence of a step has begun.
    Occurrence,
    Fight,
    /// A fight whose rounds are counted up to the hero's win, even if the hero dies before.
    PlainFight,
    HeroTurns(u64),
    Retreat,
    /// The move with this index in [`moves_in_row`](crate::rules::program::Program::moves_in_row).
    Move(u32),
    /// A hero who has allies falls for the first time, by a blow or a script of this stat block.
    Fall {
        hero: FighterId,
        by: StatBlockId,
    },
    /// That hero is the first of all to fall.
    FirstFall,
    /// What the measure comes to for a run that fails.
    Measured(i64),
}

/// Why a task stops before its end.
pub enum Interrupt {
    /// It starts again once there is a reply.
    Ask(Halt),
    /// It is done.
    Tell(Halt),
    /// It has left the rest to the tasks that it has named.
    Yield,
    Fault(Error),
}

impl From<Error> for Box<Interrupt> {
    #[cold]
    fn from(error: Error) -> Self {
        Interrupt::Fault(error).into()
    }
}

/// The result of a part of a task, so that `?` halts the game. It is boxed to fit in registers.
pub type Flow<T> = Result<T, Box<Interrupt>>;
