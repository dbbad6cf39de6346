//! How a fight starts and ends, and whose turn it is.
//!
//! This is the full statement of the turn rules. For a plain fight, [`TurnOrder`](crate::rules::TurnOrder) and the closed
//! forms behind it are fast paths, which a property test holds to this file.

use super::driver::Driver;
use super::game::{Fighter, FighterId, Game, Hp, Scope};
use super::halt::{Flow, Mark};
use super::task::Task;
use super::{Referee, Style};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::{Key, Side};
use crate::rules::program::{Attribute, Encounter, Folded, StatBlockId, Trigger};
use crate::rules::regen::LastPulse;
use crate::rules::resolver::checked_interval;

/// To look at so many fighters takes as long as any other task.
pub(super) const FIGHTERS_PER_TASK: usize = 16;

impl<'s, D> Referee<'s, D>
where
    Self: Driver,
{
    pub(super) fn start_fight(&mut self, game: &mut Game, encounter: &Encounter) -> Flow<()> {
        let has_fast_path =
            encounter.is_plain && self.style == Style::AsWrittenWithFastPaths && self.memory.allows_fast_paths();
        if self.fight_in_one_go(game, has_fast_path && !self.is_traced())? {
            return Ok(());
        }
        self.mark(Mark::Fight);
        self.then(game, Task::Monsters(0))
    }

    pub(super) fn encounter(&self, game: &Game) -> &'s Encounter {
        self.program.step_at(game.position).encounter().expect("the step is a fight")
    }

    pub(super) fn bring_in_monsters(&mut self, game: &mut Game, from: u32) -> Flow<()> {
        let encounter = self.encounter(game);
        for (entry, &stat_block) in (from..).zip(&encounter.monsters[from as usize..]) {
            // The monsters that are already in do not make a fight yet, so these amounts read none of them.
            let keys = self.program.stat_block(stat_block);
            let count = self.drawn(game, keys.count, Scope::OF_STEP)?;
            let count = self.room_for(game, stat_block, count)?;
            self.count(game, count as u64)?;
            match keys.hp {
                Folded::Constant(hp) => {
                    self.add_monsters(game, stat_block, std::iter::repeat_n(Hp::Known(hp), count))?
                }
                Folded::Formula(hp) => {
                    let hps = self.starting_hps(game, hp, count)?;
                    self.add_monsters(game, stat_block, hps)?;
                }
            }
            self.resume_at(game, Task::Monsters(entry + 1))?;
        }
        game.line_up(Side::Monster);
        game.fight_time = Rational::ZERO;
        game.last_fight.clear();
        // A fight without monsters is won at once, with no triggers.
        if !game.is_in_fight() {
            return Ok(());
        }
        self.start_the_seconds(game, encounter.has_on_second);
        self.then(game, Task::Regroup)?;
        self.then(game, Task::Open)?;
        if encounter.has_on_start {
            self.then(game, Task::Triggers(Trigger::Start, FighterId::HERO))?;
        }
        self.then(game, Task::Fight)
    }

    /// Gives `count` back, unless so many more monsters are past the limit.
    pub(super) fn room_for(&self, game: &Game, stat_block: StatBlockId, count: i64) -> Result<usize> {
        if count > (limits::SCRIPTED_MONSTERS - game.on_side(Side::Monster).count()) as i64 {
            let error = Error::limit("a fight with scripts is past the limit of 1e4 monsters");
            return Err(error.at(self.program.stat_block(stat_block).owner.place(Key::Count)));
        }
        Ok(count as usize)
    }

    #[inline]
    pub(super) fn add_monsters(
        &self,
        game: &mut Game,
        stat_block: StatBlockId,
        hps: impl IntoIterator<Item = Hp>,
    ) -> Result<()> {
        for hp in hps {
            let max_hp = if let Hp::Known(hp) = hp { Some(hp) } else { None };
            game.fighters.push(Fighter { hp, max_hp, ..self.new_fighter(stat_block)? });
        }
        Ok(())
    }

    pub(super) fn roll_opening(&mut self, game: &mut Game) -> Flow<()> {
        let is_opening = self.happens(game, self.encounter(game).first)?;
        self.then(game, Task::FirstTurns { from: FighterId::HERO, is_opening })
    }

    /// Each fighter's first turn comes after its interval; with an opening attack, the monsters' comes at once.
    pub(super) fn set_first_turns(&mut self, game: &mut Game, from: FighterId, is_opening: bool) -> Flow<()> {
        let mut who = from;
        while game.has(who) {
            if game[who].side == Side::Hero || !is_opening {
                game[who].next = self.interval(game, who)?;
            }
            who = who.next();
            self.resume_at(game, Task::FirstTurns { from: who, is_opening })?;
        }
        Ok(())
    }

    /// The ticks between two turns of `who`.
    #[inline(always)]
    pub(super) fn interval(&mut self, game: &mut Game, who: FighterId) -> Flow<Rational> {
        let interval = &self.program.stat_block(game[who].stat_block).interval;
        self.ticks(game, interval, game.scope_of(who), checked_interval)
    }

    /// The order of an instant: the turns of those who are due, heroes first and then as listed; `on_second`; and
    /// with the time that then passes, the pulse of regeneration.
    pub(super) fn fight(&mut self, game: &mut Game) -> Flow<()> {
        while !game.fight_is_over() {
            self.count(game, 1 + (game.fighters.len() / FIGHTERS_PER_TASK) as u64)?;
            let who = soonest(game);
            if game[who].next.is_zero() {
                self.take_turn(game, who)?;
            } else if !self.run_second_if_due(game)? {
                self.pass_time_in_fight(game, &game[who].next.clone())?;
            }
            self.resume_at(game, Task::Fight)?;
        }
        self.end_fight(game)
    }

    /// The order of a turn.
    #[inline(always)]
    fn take_turn(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        if game[who].side == Side::Hero {
            self.mark(Mark::HeroTurns(1));
        }
        self.start_trigger(game, who, Trigger::Turn)?;
        self.then(game, Task::Moves(who))
    }

    #[inline(always)]
    fn pass_time_in_fight(&mut self, game: &mut Game, to_next_turn: &Rational) -> Flow<()> {
        let time = self.pass_time(game, to_next_turn)?;
        for fighter in &mut game.fighters {
            fighter.next = if fighter.next > time { &fighter.next - &time } else { Rational::ZERO };
        }
        if self.memory.counts_fight_time {
            game.fight_time = &game.fight_time + &time;
        }
        self.then(game, Task::Pause)
    }

    /// The last instant has its pulse. If a monster still stands, the step gives nothing.
    fn end_fight(&mut self, game: &mut Game) -> Flow<()> {
        let is_retreat = game.lineup(Side::Monster).standing > 0;
        let front = game.lineup(Side::Monster).front.filter(|_| self.memory.keeps_last_fight);
        let hp_left = front.map(|front| self.attribute(game, front, Attribute::Hp)).transpose()?;
        if is_retreat {
            self.let_monsters_go(game)?;
        }
        self.regenerate(game, &Rational::ZERO, LastPulse::Included)?;
        if is_retreat {
            self.mark(Mark::Retreat);
        }
        if let Some((front, hp)) = front.zip(hp_left) {
            game[front].hp = Hp::Known(hp);
            game.last_fight = game.on_side(Side::Monster).map(|(_, monster)| monster.clone()).collect();
        }
        game.fighters.retain(|fighter| fighter.side == Side::Hero);
        game.line_up(Side::Monster);
        game.is_broken_off = is_retreat;
        game.to_second = None;
        game[FighterId::HERO].next = Rational::ZERO;
        Ok(())
    }
}

/// Of those who stand, the first whose next turn is no later than any other's.
#[inline(always)]
fn soonest(game: &Game) -> FighterId {
    let mut soonest = (0, &game.fighters[0].next);
    for (index, fighter) in game.fighters.iter().enumerate().skip(1) {
        if fighter.stands && fighter.next < *soonest.1 {
            soonest = (index, &fighter.next);
        }
    }
    FighterId::at(soonest.0)
}
