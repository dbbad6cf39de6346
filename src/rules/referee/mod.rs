//! The whole rules, scripts included, played one small task at a time.
//!
//! A [`Game`] is all that there is to know of a run at one moment, but for two numbers: the HP of the hero, and
//! that of the one monster which is *tracked*, mostly the first one standing. Those take many values, so the
//! solvers keep them, for many runs at once.
//!
//! The [`Referee`] plays a game on until it needs something that only a solver has: a roll, or one of the two
//! HPs. It then gives a [`Halt`] that says what it needs. The solver goes on with a copy of the game for each
//! *reply*. For `if d2 == 1 and monster.hp > 5 { hit 1d6 }` that goes:
//!
//! ```text
//! Draw: does d2 == 1?     ─0→ done
//!                         ─1→ Look: is monster.hp > 5?   ─0→ done
//!                                                        ─1→ Change: monster.hp -= 1d6   ─0→ it falls
//!                                                                                        ─1→ it stands
//! ```
//!
//! A task that has halted starts again from its top, and finds its replies in the game. So each rule reads as
//! plain code, with one duty: **a task changes nothing in the game before its last question.**
//!
//! | File | Rules |
//! | --- | --- |
//! | [`steps`] | The parts of a step, and their order. |
//! | [`fights`] | How a fight starts and ends, and whose turn it is. |
//! | [`moves`] | Which move is taken in a turn. |
//! | [`scripts`] | What each statement does. |
//! | [`blows`] | What follows from a blow or a loss of HP: the shield, triggers, death and potions. |
//! | [`time`] | Waits, whole seconds and regeneration. |

mod amounts;
mod blows;
mod counters;
mod fights;
mod game;
mod halt;
mod moves;
mod opening;
mod questions;
mod reading;
mod refusal;
mod round_finder;
mod scripts;
mod standing;
mod steps;
mod tactic;
mod time;
mod witness;

use std::collections::BTreeSet;
use std::rc::Rc;

use amounts::Amounts;
use blows::Splits;
pub use counters::{Counters, Tallies};
pub use game::Game;
use game::Task;
pub use halt::{Change, Choice, Halt, Mark, Probe, TURN_BY_TURN};
use halt::{Flow, Interrupt};
pub use moves::attacks_by_default;
pub use opening::OpeningBlows;
pub use round_finder::RoundFinder;
use rustc_hash::FxHashMap;
pub use standing::Standing;
pub use tactic::Visible;
use witness::Witness;

use super::fight::Fight;
use super::resolver::Resolver;
use super::roll::Roll;
use super::schedule::{Appointment, Order, agenda};
use super::stat_gains::StatGains;
use super::vitals::Vitals;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Workspace;
use crate::model::{Fields, Key, Owner, Scenario};

/// The work of one task, beside that of its amounts.
const WORK_PER_TASK: u64 = 10 * WorkMeter::SCALAR;

/// The tasks that one answer may take.
fn most_tasks(control: &Control) -> u64 {
    control.state_limit().max(limits::TASKS) as u64
}

/// Who makes the hero's choices, and how much the solver can do by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// The hero plays as written, and every fight is played turn by turn.
    AsWritten,
    /// The same, but a fight without scripts is left to the solver, which has fast paths for it.
    AsWrittenWithFastPaths,
    /// The solver chooses the hero's moves and optional steps.
    Chosen,
}

/// Plays the games of one scenario. It holds no state of a run, only caches.
pub struct Referee<'s> {
    pub scenario: &'s Scenario,
    /// The occurrences in order. A game's position is an index into them.
    pub agenda: Vec<Appointment>,
    pub counters: Counters<'s>,
    pub workspace: Workspace,
    /// What is worth counting of all that has happened since the solver last emptied this.
    pub marks: Vec<Mark>,
    style: Style,
    amounts: Amounts<'s>,
    splits: Splits,
    /// By step, and by what the hero has gained: `None` for a fight that must be played turn by turn.
    plain_fights: FxHashMap<(usize, StatGains), Option<Rc<Fight>>>,
    /// The steps so far with a monster that no blow of the hero's could hurt.
    pub unhurt_steps: BTreeSet<usize>,
    /// What the replies to [`Halt::Fight`] stand for.
    vitals_after_fights: Vec<Vitals>,
    /// Present if the referee follows one run alone, and so knows the two HPs.
    witness: Option<Witness>,
    /// How many of the game's replies the present task has used.
    replies_used: usize,
    /// The free moves since the last halt.
    free_moves: usize,
    tasks_left: u64,
}

impl<'s> Referee<'s> {
    /// `tallies` says which counters must keep their true values.
    pub fn new(
        scenario: &'s Scenario,
        order: Order,
        style: Style,
        tallies: Tallies,
        control: &Control,
    ) -> Result<Self> {
        let mut workspace = Workspace::new(control);
        Ok(Self {
            scenario,
            agenda: agenda(scenario, order)?,
            counters: Counters::of(scenario, tallies),
            amounts: Amounts::new(scenario, &mut workspace)?,
            workspace,
            marks: Vec::new(),
            style,
            splits: Splits::default(),
            plain_fights: FxHashMap::default(),
            unhurt_steps: BTreeSet::new(),
            vitals_after_fights: Vec::new(),
            witness: None,
            replies_used: 0,
            free_moves: 0,
            tasks_left: most_tasks(control),
        })
    }

    /// The game before the first step, and the hero's HP in it.
    pub fn start(&mut self) -> Result<(Game<'s>, i64)> {
        let vitals = self.amounts.resolver.start(&mut self.workspace)?;
        let mut game = Game::new(&vitals);
        game.hero.counters = self.starting_counters(Owner::Hero)?;
        self.start_the_seconds(&mut game, self.scenario.is_timeline() && self.scenario.hero().has(Key::OnSecond));
        Ok((game, vitals.hp))
    }

    /// Plays `game` on until it halts. An error names its step.
    pub fn advance(&mut self, game: &mut Game<'s>) -> Result<Halt> {
        self.free_moves = 0;
        loop {
            let task = game.tasks.pop().unwrap_or(Task::Arrival);
            self.replies_used = 0;
            match self.perform(task, game) {
                Ok(()) => game.replies.clear(),
                Err(Interrupt::Ask(halt)) => {
                    game.tasks.push(task);
                    return Ok(halt);
                }
                Err(Interrupt::Tell(halt)) => {
                    game.replies.clear();
                    return Ok(halt);
                }
                Err(Interrupt::Fault(error)) => return Err(self.in_step(game, error)),
            }
        }
    }

    fn perform(&mut self, task: Task<'s>, game: &mut Game<'s>) -> Flow<()> {
        self.count_task(game)?;
        match task {
            Task::Arrival => self.arrive(game),
            Task::Part(index) => self.do_part_of_step(game, index),
            Task::Heal(amount) => self.heal(game, &Roll::fixed(amount)),
            Task::Leave { position } => Self::leave(game, position),
            Task::Wait(last_pulse) => self.wait(game, last_pulse),
            Task::Pause => Err(Interrupt::Tell(Halt::Pause)),
            Task::Summon { entry } => self.summon(game, entry),
            Task::Track => self.track_first_standing(game),
            Task::RollHp { monster } => self.roll_hp_in_sight(game, monster),
            Task::Open => self.roll_opening(game),
            Task::FirstTurn { who, is_opening } => self.set_first_turn(game, who, is_opening),
            Task::Fight => self.go_on_fighting(game),
            Task::Triggers { key, from } => self.start_next_trigger(game, key, from),
            Task::Moves(who) => self.choose_move(game, who),
            Task::Move { who, index } => self.take_move(game, who, index),
            Task::Block { rest, each } => self.run_statement(game, rest, each),
            Task::Each { body, from } => self.run_for_next_monster(game, body, from),
            Task::ScriptEnd => self.end_script(game),
            Task::Attack(assault) => self.attack(game, assault),
            Task::Blows { assault, left } => self.strike_usual_blow(game, assault, left),
            Task::Reaction { key, who, foe, dealt } => self.react(game, key, who, foe, dealt),
            Task::Fall(who) => self.fall(game, who),
            Task::Drink => self.drink(game),
        }
    }

    fn count_task(&mut self, game: &Game) -> Result<()> {
        // Many tasks look at every monster, which in a large pack takes as long as the task itself.
        const MONSTERS_PER_TASK: usize = 32;
        let tasks = 1 + (game.monsters.len() / MONSTERS_PER_TASK) as u64;
        let Some(tasks_left) = self.tasks_left.checked_sub(tasks) else {
            return Err(self.too_long("this is past the limit of 5e7 statements, blows and turns", game));
        };
        self.tasks_left = tasks_left;
        // A solver watches the memory of many runs itself. Half of the limit is soon enough to give up on one.
        if self.witness.is_some() && 2 * self.states() > self.workspace.meter.control().state_limit() {
            return Err(self.too_long("the amounts of this run come to more values than memory allows", game));
        }
        self.workspace.meter.charge(tasks * WORK_PER_TASK)
    }

    /// Says of `error` that it is about the step that `game` has reached.
    pub fn in_step(&self, game: &Game, error: Error) -> Error {
        match self.agenda.get(game.position) {
            Some(appointment) => self.scenario.in_step(appointment.step, error),
            None => error,
        }
    }

    /// For what a result says before the first step.
    pub fn resolver(&mut self) -> (&mut Resolver<'s>, &mut Workspace) {
        (&mut self.amounts.resolver, &mut self.workspace)
    }

    /// The memory of the caches, in states.
    pub fn states(&self) -> usize {
        self.amounts.states()
    }

    /// The index in the scenario of the step that is under way.
    fn step(&self, game: &Game) -> usize {
        self.agenda[game.position].step
    }

    fn step_fields(&self, game: &Game) -> &'s Fields {
        &self.scenario.steps()[self.step(game)]
    }
}
