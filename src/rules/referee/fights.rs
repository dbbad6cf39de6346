//! How a fight starts and ends, and who joins it.

use smallvec::SmallVec;

use super::driver::Driver;
use super::fighter::{Fighter, Hp};
use super::game::Game;
use super::halt::{Flow, Mark};
use super::task::Task;
use super::{Referee, Style};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Exactly, Rational};
use crate::model::{Key, Side};
use crate::rules::program::{Attribute, Encounter, FighterId, Folded, Scope, StatBlockId, Trigger};
use crate::rules::regen::LastPulse;
use crate::rules::trace::Happening;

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
            let shield = if count > 0 { self.drawn(game, keys.shield, Scope::OF_STEP)? } else { 0 };
            match keys.hp {
                Folded::Constant(hp) => {
                    self.add_monsters(game, stat_block, shield, std::iter::repeat_n(Hp::Known(hp), count))?
                }
                Folded::Formula(hp) => {
                    let hps = self.starting_hps(game, hp, count)?;
                    self.add_monsters(game, stat_block, shield, hps)?;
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
        let fighters = game.fighters.len();
        self.start_the_seconds(game, encounter.has_on_second);
        self.then(game, Task::Regroup)?;
        self.then(game, Task::Open)?;
        if encounter.has_on_start {
            self.then_triggers_of_all(game, Trigger::Start, fighters)?;
        }
        self.then(game, Task::Fight)
    }

    /// Gives `count` back, unless so many more monsters are past the limit.
    pub(super) fn room_for(&self, game: &Game, stat_block: StatBlockId, count: i64) -> Result<usize> {
        if count > (limits::FIGHTERS_A_SIDE + self.program.heroes - game.fighters.len()) as i64 {
            let error = Error::limit("a fight that is sampled or has scripts is past the limit of 1e4 monsters");
            return Err(error.at(self.program.stat_block(stat_block).owner.place(Key::Count)));
        }
        Ok(count as usize)
    }

    #[inline]
    pub(super) fn add_monsters(
        &self,
        game: &mut Game,
        stat_block: StatBlockId,
        shield: i64,
        hps: impl IntoIterator<Item = Hp>,
    ) -> Result<()> {
        for hp in hps {
            let before = game.fighters.len() - self.program.heroes;
            game.fighters.push(self.new_monster(stat_block, Side::Monster, before, hp, shield)?);
        }
        Ok(())
    }

    /// So many are on its side `before` it.
    #[inline(always)]
    fn new_monster(&self, stat_block: StatBlockId, side: Side, before: usize, hp: Hp, shield: i64) -> Result<Fighter> {
        let mut monster = self.new_fighter(stat_block, side)?;
        monster.place = if self.keeps_the_fallen() { before as u16 + 1 } else { 0 };
        monster.max_hp = if let Hp::Known(hp) = hp { Some(hp) } else { None };
        (monster.hp, monster.shield) = (hp, shield);
        Ok(monster)
    }

    /// One of `stat_block` joins the side of whoever runs the script.
    #[inline(never)]
    pub(super) fn summon(&mut self, game: &mut Game, stat_block: StatBlockId, scope: Scope) -> Flow<()> {
        if !game.is_in_fight() || scope.owner().is_some_and(|who| game[who].has_fallen()) {
            return Ok(());
        }
        let (keys, side) = (self.program.stat_block(stat_block), game.side_of(scope));
        let before = usize::from(game.lineup(side).size);
        if before == limits::FIGHTERS_A_SIDE {
            let error =
                Error::limit("summons take one side of this fight past the limit of 1e4 fighters, fallen or not");
            let help = "let them end, as in `if count(allies) < 6 { summon Slime }`, or give the move a `needs`";
            return Err(error.with_help(help).at(keys.owner.place(Key::Hp)).into());
        }
        let hp = self.drawn(game, keys.hp, Scope::OF_STEP)?;
        let shield = self.drawn(game, keys.shield, Scope::OF_STEP)?;
        let who = game.join(self.new_monster(stat_block, side, before, Hp::Known(hp), shield)?);
        self.record(game, scope.owner(), Some(who), || Happening::Summons)?;
        self.then(game, Task::FirstTurns { from: who, is_opening: false })?;
        self.then(game, Task::Regroup)?;
        self.then_trigger(game, who, keys, Trigger::Start)
    }

    pub(super) fn roll_opening(&mut self, game: &mut Game) -> Flow<()> {
        let is_opening = self.happens(game, self.encounter(game).first)?;
        self.then(game, Task::FirstTurns { from: FighterId::HERO, is_opening })
    }

    /// The last instant has its pulse. If a monster still stands, the step gives nothing. The summoned leave.
    pub(super) fn end_fight(&mut self, game: &mut Game) -> Flow<()> {
        let is_retreat = !game.standing(Side::Monster).is_empty();
        let hps_left = if self.memory.keeps_last_fight { self.hps_to_measure(game)? } else { SmallVec::new() };
        if is_retreat {
            self.let_monsters_go(game)?;
        }
        self.regenerate(game, &Rational::ZERO, LastPulse::Included)?;
        if is_retreat {
            self.mark(Mark::Retreat);
        }
        if self.memory.keeps_last_fight {
            hps_left.into_iter().for_each(|(who, hp)| game[who].hp = Hp::Known(hp));
            game.last_fight = game.on_side(Side::Monster).map(|(_, monster)| monster.clone()).collect();
        }
        game.fighters.truncate(self.program.heroes);
        for hero in &mut game.fighters {
            (hero.next, hero.initiative) = (Rational::ZERO, Exactly::ZERO);
        }
        Side::BOTH.into_iter().for_each(|side| game.line_up(side));
        game.is_broken_off = is_retreat;
        game.to_second = None;
        if game.a_hero_stands() { Ok(()) } else { self.then(game, Task::Lose) }
    }

    /// Those of the monsters that the measure can read.
    fn hps_to_measure(&mut self, game: &mut Game) -> Flow<SmallVec<[(FighterId, i64); 4]>> {
        let front = game.lineup(Side::Monster).front;
        let monsters = game.on_side(Side::Monster).map(|(who, _)| who);
        let measured: SmallVec<[_; 4]> =
            monsters.filter(|&who| self.memory.measures_groups || Some(who) == front).collect();
        measured.into_iter().map(|who| Ok((who, self.attribute(game, who, Attribute::Hp)?))).collect()
    }
}
