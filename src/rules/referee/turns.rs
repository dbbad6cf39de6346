//! Whose turn it is, and what a turn consists of.
//!
//! This is the full statement of the turn rules. For a plain fight, [`TurnOrder`](crate::rules::TurnOrder) and the closed
//! forms behind it are fast paths, which a property test holds to this file.

use std::cmp::Ordering;

use super::Referee;
use super::driver::Driver;
use super::fighter::Fighter;
use super::game::Game;
use super::halt::{Flow, Mark};
use super::task::Task;
use crate::control::WorkMeter;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Exactly, Rational};
use crate::model::{Assignment, Side, TimeUnit};
use crate::parallel::keep_apart;
use crate::rules::program::{FighterId, Folded, Scope, StatBlock, Trigger};
use crate::rules::resolver::checked_interval;

/// To look at so many fighters takes as long as any other task.
const FIGHTERS_PER_TASK: usize = 8;

/// The work of bringing one `next` on that is no whole number of ticks.
pub const WORK_PER_FRACTION: u64 = 80 * WorkMeter::SCALAR;

/// The order of the turns at one instant. It follows from the game, and saves a look at all fighters for each turn.
#[derive(Default)]
pub struct TurnQueue {
    /// All fighters, unless that order is to be found anew.
    order: Vec<FighterId>,
    /// So many of the first in it are not due.
    passed: usize,
    /// The most fighters that it has ever had.
    pub longest: usize,
}

impl TurnQueue {
    /// One for a core that is to play run after run.
    pub fn for_many_runs() -> Self {
        let mut queue = Self::default();
        keep_apart(&mut queue.order);
        queue
    }

    pub fn forget(&mut self) {
        self.order.clear();
    }

    /// Puts a fighter in its place who has just been summoned, and so is not due.
    fn admit(&mut self, game: &Game, newcomer: FighterId) {
        let place = self.order.partition_point(|&who| order_of_turns(game, who, newcomer).is_lt());
        self.order.insert(place, newcomer);
        self.passed += usize::from(place <= self.passed);
        self.longest = self.longest.max(self.order.len());
    }
}

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Each fighter's first turn comes after its interval; with an opening attack, the monsters' comes at once.
    pub(super) fn set_first_turns(&mut self, game: &mut Game, from: FighterId, is_opening: bool) -> Flow<()> {
        let mut who = from;
        while game.has(who) {
            if self.has_turns(&game[who]) {
                let (keys, scope) = (self.keys_of(game, who), game.scope_of(who));
                let goes_at_once = is_opening && game[who].side == Side::Monster;
                let next = if goes_at_once { Rational::ZERO } else { self.interval(game, keys, scope)? };
                match &keys.initiative {
                    Some(Folded::Constant(initiative)) => game[who].initiative = initiative.clone().into(),
                    Some(Folded::Formula(roll)) => game[who].initiative = self.comparable(game, *roll, scope)?,
                    None => {}
                }
                game[who].next = next;
            }
            who = who.next();
            self.resume_at(game, Task::FirstTurns { from: who, is_opening })?;
        }
        if Self::HALTS || from == FighterId::HERO || self.queue.order.is_empty() {
            self.queue.forget();
        } else {
            self.queue.admit(game, from);
        }
        if Self::HALTS && self.program.party_rules.has_initiative && !self.program.party_rules.needs_initiative_values {
            keep_only_the_order(game);
        }
        Ok(())
    }

    #[inline(always)]
    fn has_turns(&self, fighter: &Fighter) -> bool {
        fighter.stands || self.program.party_rules.has_fallen_turns
    }

    /// The ticks between two turns of the fighter who has these `keys` and `scope`.
    #[inline(always)]
    pub(super) fn interval(&mut self, game: &mut Game, keys: &StatBlock, scope: Scope) -> Flow<Rational> {
        self.ticks(game, &keys.interval, scope, checked_interval)
    }

    /// The order of an instant: the turns of those who are due; `on_second` and `on_round`, after which some may be due
    /// again; and with the time that then passes, the pulse of regeneration.
    pub(super) fn fight(&mut self, game: &mut Game) -> Flow<()> {
        while !game.fight_is_over() {
            self.count(game, 1)?;
            if let Some(who) = self.next_to_go(game)? {
                self.take_turn(game, who)?;
            } else if !self.run_second_if_due(game)? {
                self.pass_time_in_fight(game)?;
            }
            self.resume_at(game, Task::Fight)?;
        }
        self.end_fight(game)
    }

    #[inline(always)]
    fn next_to_go(&mut self, game: &Game) -> Flow<Option<FighterId>> {
        if self.queue.order.is_empty() {
            self.find_the_order(game)?;
        }
        while let Some(&who) = self.queue.order.get(self.queue.passed) {
            if game[who].next.is_zero() && self.has_turns(&game[who]) {
                return Ok(Some(who));
            }
            self.queue.passed += 1;
        }
        self.count(game, (game.fighters.len() / FIGHTERS_PER_TASK) as u64)?;
        Ok(None)
    }

    #[inline(never)]
    fn find_the_order(&mut self, game: &Game) -> Flow<()> {
        self.queue.passed = 0;
        self.queue.order.extend(game.all().map(|(who, _)| who));
        self.queue.longest = self.queue.longest.max(game.fighters.len());
        let rules = self.program.party_rules;
        if rules.has_initiative || !self.program.scenario.summoned().is_empty() {
            self.queue.order.sort_unstable_by(|&one, &other| order_of_turns(game, one, other));
        }
        self.count(game, (game.fighters.len() / if rules.has_initiative { 1 } else { FIGHTERS_PER_TASK }) as u64)
    }

    /// The order of a turn.
    #[inline(always)]
    fn take_turn(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        self.begin(game, Some(who));
        if !game[who].stands {
            return self.then(game, Task::FallenTurn(who));
        }
        if who.index() < self.program.heroes {
            self.mark(Mark::HeroTurns(1));
        }
        let (keys, has_timers) = (self.keys_of(game, who), !game[who].timers.is_empty());
        if has_timers {
            self.count_timers(game, who)?;
            Self::run_down(game, who, &Rational::ONE, TimeUnit::Turns);
        }
        self.then_trigger(game, who, keys, Trigger::Turn)?;
        self.then(game, Task::Moves(who))?;
        self.then_trigger(game, who, keys, Trigger::TurnEnd)?;
        if has_timers { self.then(game, Task::EndTurn(who)) } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn pass_fallen_turn(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        let keys = self.keys_of(game, who);
        game[who].next = self.interval(game, keys, game.scope_of(who))?;
        self.then_trigger(game, who, keys, Trigger::FallenTurn)
    }

    #[inline(always)]
    fn pass_time_in_fight(&mut self, game: &mut Game) -> Flow<()> {
        let with_turns = game.fighters.iter().filter(|fighter| self.has_turns(fighter));
        let to_next_turn = with_turns.map(|fighter| &fighter.next).min().expect("a monster stands").clone();
        let time = self.pass_time(game, &to_next_turn)?;
        for fighter in &mut game.fighters {
            fighter.next = match (fighter.next.as_int(), time.as_int()) {
                (Some(next), Some(time)) => Rational::int((next - time).max(0)),
                _ => {
                    self.note_work(WORK_PER_FRACTION);
                    (&fighter.next - &time).max(Rational::ZERO)
                }
            };
        }
        self.queue.passed = 0;
        if self.memory.counts_fight_time {
            game.fight_time = &game.fight_time + &time;
        }
        self.then(game, Task::Pause)
    }

    /// It stops at 0. Turns that take no time may go on for ever without a question.
    #[inline(always)]
    pub(super) fn change_next(
        &mut self,
        game: &mut Game,
        who: FighterId,
        how: Assignment,
        ticks: Rational,
    ) -> Flow<()> {
        let next = &mut game[who].next;
        *next = match how {
            Assignment::Set => ticks,
            Assignment::Add => &*next + &ticks,
            Assignment::Subtract => (&*next - &ticks).max(Rational::ZERO),
        };
        match next.as_int() {
            Some(0) => {}
            // Ticks that fit in a word are far within both limits.
            Some(_) => return Ok(()),
            None => return Ok(check_time(&self.program.seconds_in(next))?),
        }
        if self.queue.order.get(self.queue.passed) != Some(&who) {
            self.queue.passed = 0;
        }
        self.times_at_zero += 1;
        Ok(())
    }

    /// To be named after all that a change of `next` belongs to.
    #[inline(always)]
    pub(super) fn pause_if_time_stands_still(&mut self, game: &mut Game) -> Flow<()> {
        if Self::HALTS && self.times_at_zero > 1 { self.then(game, Task::Pause) } else { Ok(()) }
    }

    pub(super) fn change_initiative(
        &mut self,
        game: &mut Game,
        who: FighterId,
        how: Assignment,
        amount: Rational,
    ) -> Result<()> {
        let initiative = &mut game[who].initiative;
        let value = match how {
            Assignment::Set => amount,
            Assignment::Add => &initiative.to_rational() + &amount,
            Assignment::Subtract => &initiative.to_rational() - &amount,
        };
        if value.parts().is_none() {
            return Err(Error::limit("this initiative is past the limit of 38 digits"));
        }
        *initiative = value.into();
        self.queue.forget();
        Ok(())
    }
}

/// Of two who are due, the one that goes first is the lesser.
#[inline(always)]
fn order_of_turns(game: &Game, one: FighterId, other: FighterId) -> Ordering {
    let by_initiative = game[other].initiative.compare(&game[one].initiative);
    by_initiative.then_with(|| (game[one].side, one).cmp(&(game[other].side, other)))
}

/// Puts each initiative's rank in its place, so that games with the same order of turns merge.
fn keep_only_the_order(game: &mut Game) {
    let mut order: Vec<_> = game.all().map(|(who, _)| who).collect();
    order.sort_unstable_by(|&one, &other| order_of_turns(game, other, one));
    for (rank, who) in (0..).zip(order) {
        game[who].initiative = Exactly::from(Rational::int(rank));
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
