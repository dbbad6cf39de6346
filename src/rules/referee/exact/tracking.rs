//! The HPs that a game leaves to the solver, or leaves unrolled.

use super::Exact;
use crate::diagnostic::Result;
use crate::limits;
use crate::model::{Assignment, Side};
use crate::rules::program::FighterId;
use crate::rules::referee::fighter::Hp;
use crate::rules::referee::game::Game;
use crate::rules::referee::halt::{Flow, Halt, HpAssignment, Probe};
use crate::rules::referee::{Driver, Referee, Style};
use crate::rules::roll::Roll;

impl Referee<'_, Exact> {
    /// The reply to [`Halt::Look`] where the HP is `hp`.
    #[inline]
    pub fn look(&mut self, probe: Probe, hp: i64) -> Result<i64> {
        Ok(match probe {
            Probe::Exact => hp,
            Probe::Within(bounds) => i64::from(bounds.contains(hp)),
            Probe::Amount(index) => {
                let Self { driver, program, resolver, workspace, .. } = self;
                driver.amounts.answer_at(index, hp, program, resolver, workspace)?.0 as i64
            }
        })
    }

    pub(super) fn look_at(&mut self, game: &mut Game, who: FighterId, probe: Probe) -> Flow<i64> {
        match self.known_hp(game, who)? {
            Some(hp) => Ok(self.look(probe, hp)?),
            None => self.ask(game, || Halt::Look(game[who].side, probe)),
        }
    }

    /// `None` if it is tracked. One that is yet to be rolled is rolled now.
    pub(super) fn known_hp(&mut self, game: &mut Game, who: FighterId) -> Flow<Option<i64>> {
        match game[who].hp {
            Hp::Tracked => Ok(None),
            Hp::Known(hp) => Ok(Some(hp)),
            Hp::Unrolled(answer) => {
                let roll = self.driver.amounts.get(answer).roll().clone();
                let hp = self.draw(game, &roll)?;
                // The game now holds the result, so the task will not ask again when it starts over.
                self.replies_used -= 1;
                game.replies.remove(self.replies_used);
                game[who].hp = Hp::Known(hp);
                game[who].max_hp = self.max_hp_matters(game).then_some(hp);
                Ok(Some(hp))
            }
        }
    }

    fn max_hp_matters(&self, game: &Game) -> bool {
        self.program.counters.monster_max_hp_matters(self.program.agenda[game.position].step)
    }

    pub(super) fn change_any_hp(
        &mut self,
        game: &mut Game,
        who: FighterId,
        how: Assignment,
        roll: &Roll,
    ) -> Flow<bool> {
        if roll.high == 0 && how != Assignment::Set {
            return Ok(game[who].stands);
        }
        let Some(before) = self.known_hp(game, who)? else {
            let (side, max_hp) = (game[who].side, game[who].max_hp.unwrap_or(limits::AMOUNT));
            return Ok(self.ask(game, || Halt::Change(HpAssignment { side, how, roll: roll.clone(), max_hp }))? == 1);
        };
        // All rolls that are enough to fell it end alike, so they are drawn as one. A log would tell them apart.
        let are_alike = how == Assignment::Subtract && self.log.is_none();
        let lots = if are_alike { self.driver.splits.at(roll, before - 1)?.lots } else { roll.clone() };
        let amount = self.draw(game, &lots)?;
        Ok(self.change_known_hp(game, who, how, amount)?)
    }

    /// Hands the HP of the first monster standing to the solver, unless it has that of one which has not fallen.
    pub(super) fn track_first_standing(&mut self, game: &mut Game) -> Flow<()> {
        let Some(front) = game.lineup(Side::Monster).front.filter(|&front| game[front].stands) else { return Ok(()) };
        if self.style == Style::Chosen {
            // A hero who chooses sees the HP of every monster, so none can wait to be rolled.
            for index in front.index() + 1..game.fighters.len() {
                self.known_hp(game, FighterId::at(index))?;
            }
        }
        if self.log.is_some() {
            return self.known_hp(game, front).map(drop);
        }
        if game.on_side(Side::Monster).any(|(_, monster)| monster.hp == Hp::Tracked) {
            return Ok(());
        }
        if self.max_hp_matters(game) {
            self.known_hp(game, front)?;
        }
        let hp = match game[front].hp {
            Hp::Unrolled(answer) => self.driver.amounts.get(answer).roll().clone(),
            _ => Roll::fixed(game[front].known_hp()),
        };
        self.set_tracked_hp_of_monster(game, hp)?;
        game[front].hp = Hp::Tracked;
        Ok(())
    }

    pub(super) fn set_tracked_hp_of_monster(&mut self, game: &Game, roll: Roll) -> Flow<()> {
        let change = HpAssignment { side: Side::Monster, how: Assignment::Set, roll, max_hp: limits::AMOUNT };
        self.ask(game, || Halt::Change(change)).map(drop)
    }
}

impl Game {
    /// Games that differ only in who has fallen, and how, can then merge. The last of the pack stays, since amounts
    /// read it once all have fallen. No task may hold a monster's id.
    pub(super) fn clear_away_the_fallen(&mut self) {
        let last = self.on_side(Side::Monster).last().map(|(who, _)| who.index());
        let mut indices = 0..;
        self.fighters.retain(|fighter| indices.next() == last || fighter.stands || fighter.side == Side::Hero);
        Side::BOTH.into_iter().for_each(|side| self.line_up(side));
    }
}
