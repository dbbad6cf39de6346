//! The driver of the exact solvers: it halts the game with a question, for a solver to try every reply.
//!
//! Two HPs take many values: the first hero's, and that of the first monster standing. So they are *tracked*: games leave
//! them out, and the solver keeps them, for many runs at once. For `if d2 == 1 and monster.hp > 5 { hit 1d6 }` the
//! [`Halt`]s and their replies are:
//!
//! ```text
//! Draw: does d2 == 1?     ─0→ done
//!                         ─1→ Look: is monster.hp > 5?   ─0→ done
//!                                                        ─1→ Change: monster.hp -= 1d6   ─0→ it falls
//!                                                                                        ─1→ it stands
//! ```
//!
//! A run that is [followed alone](Referee::follow_alone) tracks nothing, and halts only where something is rolled.

mod amounts;
mod carryover;
mod inputs;
mod opening;
mod questions;
mod refusal;
mod round_finder;
mod splits;
mod tracking;

use std::collections::BTreeSet;

use amounts::Amounts;
pub(super) use amounts::Evaluated;
pub use amounts::EvaluatedId;
pub use carryover::Carryover;
pub use opening::OpeningBlows;
pub use round_finder::RoundFinder;
use splits::Splits;

use super::fighter::Hp;
use super::game::Game;
use super::halt::{Halt, Interrupt, Mark};
use super::task::Task;
use super::{Referee, Style};
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Workspace;
use crate::rules::program::{FighterId, FormulaId, Program, Scope, Tallies};

use crate::rules::vitals::Vitals;

/// The work of one task, beside that of its amounts.
const WORK_PER_TASK: u64 = 5 * WorkMeter::SCALAR;

/// A debug build checks so many tasks of each run, since that takes a copy of the game for each.
const TASKS_CHECKED: u64 = 2000;

/// The tasks that one answer may take.
pub(super) fn most_tasks(control: &Control) -> u64 {
    control.state_limit().max(limits::TASKS) as u64
}

#[derive(Default)]
pub struct Exact {
    /// What is worth counting of all that has happened since the solver last emptied this.
    pub marks: Vec<Mark>,
    /// The steps so far with a monster that no blow of the hero's could hurt.
    pub unhurt_steps: BTreeSet<usize>,
    amounts: Amounts,
    splits: Splits,
    /// What the replies to [`Halt::Fight`] stand for.
    vitals_after_fights: Vec<Vitals>,
    tasks_done: u64,
    /// How many stats are being worked out, each for the next.
    open_stats: u32,
}

impl<'s> Referee<'s, Exact> {
    /// `tallies` says which counters must keep their true values.
    pub fn exact(program: &'s Program<'s>, style: Style, tallies: Tallies, control: &Control) -> Result<Self> {
        Self::with_driver(program, Exact::default(), style, program.counters.memory(tallies), Workspace::new(control))
    }

    /// The game before the first step, and the first hero's HP, which is tracked.
    pub fn start(&mut self) -> Result<(Game, i64)> {
        let mut game = self.new_game()?;
        let hp = game.hero().known_hp();
        game[FighterId::HERO].hp = Hp::Tracked;
        Ok((game, hp))
    }

    /// From here on, follows just the run in which the hero of `game` has `hp`. It must be between two steps.
    pub fn follow_alone(&mut self, game: &mut Game, hp: i64, with_trace: bool) {
        game[FighterId::HERO].hp = Hp::Known(hp);
        self.start_log(game, with_trace);
    }

    /// Plays `game` on until it halts. An error names its step.
    pub fn advance(&mut self, game: &mut Game) -> Result<Halt> {
        self.times_at_zero = 0;
        // The solver goes from one game to another.
        self.queue.forget();
        let mut task = game.tasks.pop().unwrap_or(Task::Arrival);
        loop {
            let earlier_tasks = game.tasks.len();
            self.replies_used = 0;
            let is_checked = cfg!(debug_assertions) && self.driver.tasks_done < TASKS_CHECKED;
            let before = is_checked.then(|| (game.clone(), self.driver.marks.len()));
            match self.perform(game, task).map_err(|interrupt| *interrupt) {
                Ok(()) | Err(Interrupt::Yield) => {
                    game.replies.clear();
                    game.tasks[earlier_tasks..].reverse();
                }
                Err(Interrupt::Ask(halt)) => {
                    let is_as_before = |(before, marks)| is_unchanged(before, game) && marks == self.driver.marks.len();
                    debug_assert!(
                        before.is_none_or(is_as_before),
                        "{task:?} changes the game before its last question"
                    );
                    game.tasks.push(task);
                    return Ok(halt);
                }
                Err(Interrupt::Tell(halt)) => {
                    game.replies.clear();
                    return Ok(halt);
                }
                Err(Interrupt::Fault(error)) => return Err(self.in_step(game, error)),
            }
            let Some(next) = game.tasks.pop() else { return Ok(Halt::Arrived) };
            task = next;
        }
    }

    /// What the program's measure comes to, rounded down, in a game that is over and for a hero with `hp`.
    pub fn final_value(&mut self, game: &mut Game, hp: i64) -> Result<i64> {
        game[FighterId::HERO].hp = Hp::Known(hp);
        match self.measure(game).map_err(|interrupt| *interrupt) {
            Ok(value) => Ok(value),
            Err(Interrupt::Fault(error)) => Err(error),
            Err(_) => Err(Error::invalid("this amount must not roll")),
        }
    }

    /// All that `formula` can come to in `game`, whose HPs must be known.
    pub(super) fn answer_in(mut self, game: &Game, formula: FormulaId, scope: Scope) -> Result<Evaluated> {
        match self.answer(&mut game.clone(), formula, scope).map_err(|interrupt| *interrupt) {
            Ok(answer) => Ok(self.driver.amounts.get(answer).clone()),
            Err(Interrupt::Fault(error)) => Err(error),
            Err(_) => unreachable!("nothing is asked where all is known"),
        }
    }

    /// The reply to [`Halt::Fight`] for those who survive with these vitals, whatever their HP.
    pub fn reply_after_fight(&mut self, vitals: Vitals) -> i64 {
        self.driver.vitals_after_fights.push(vitals);
        self.driver.vitals_after_fights.len() as i64 - 1
    }

    /// The memory of the caches, in states.
    pub fn states(&self) -> usize {
        self.driver.amounts.states()
    }

    fn count_tasks(&mut self, game: &Game, tasks: u64) -> Result<()> {
        let control = self.workspace.meter.control();
        self.driver.tasks_done += tasks;
        if self.driver.tasks_done > most_tasks(control) {
            return Err(self.too_long("this is past the limit of 5e7 statements, blows and turns", game));
        }
        // A solver watches the memory of many runs itself. Half of the limit is soon enough to give up on one.
        if self.log.is_some() && 2 * self.states() > control.state_limit() {
            return Err(self.too_long("the amounts of this run come to more values than memory allows", game));
        }
        self.workspace.meter.charge(tasks * WORK_PER_TASK)
    }
}

/// To roll an HP that was left unrolled is no change, and uses up a reply.
fn is_unchanged(mut before: Game, after: &Game) -> bool {
    for (fighter, later) in before.fighters.iter_mut().zip(&after.fighters) {
        if matches!(fighter.hp, Hp::Unrolled(_)) {
            (fighter.hp, fighter.max_hp) = (later.hp, later.max_hp);
        }
    }
    before.replies = after.replies.clone();
    before == *after
}
