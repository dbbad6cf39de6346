//! The numbers of one step as they are at its start, for an explanation.

use super::Exact;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::{Owner, Side};
use crate::rules::blow::Blow;
use crate::rules::program::{FighterId, Scope, StatBlockId};
use crate::rules::referee::Referee;
use crate::rules::referee::fighter::Hp;
use crate::rules::referee::game::Game;
use crate::rules::referee::halt::{Flow, Interrupt};
use crate::rules::roll::Roll;

/// One kind of monster of a step, or a step that is no fight.
pub struct OpeningBlows<'s> {
    pub monster: Owner,
    /// `None` for a step that is no fight.
    pub hp: Option<Roll>,
    pub count: Roll,
    /// One for each of the first [`limits::EXPLAINED_HEROES`] entries that have a hero.
    pub duels: Vec<OpeningDuel<'s>>,
}

/// It and the first hero of one entry.
pub struct OpeningDuel<'s> {
    pub entry: usize,
    /// The usual blow of each side, if it has one.
    pub hero: Option<Blow<'s>>,
    pub theirs: Option<Blow<'s>>,
}

impl<'s> Referee<'s, Exact> {
    /// Those of the first step of the agenda, for the heroes as at the start of the run. A rolled `hp` or `count` that
    /// an amount reads is taken at its highest.
    pub fn opening_blows(&mut self) -> Result<Vec<OpeningBlows<'s>>> {
        let (mut game, hp) = self.start()?;
        self.follow_alone(&mut game, hp, false);
        self.blows_at_start(&mut game).map_err(|interrupt| match *interrupt {
            Interrupt::Fault(error) => error,
            _ => Error::unsupported("its numbers depend on a roll"),
        })
    }

    fn blows_at_start(&mut self, game: &mut Game) -> Flow<Vec<OpeningBlows<'s>>> {
        let step = self.program.step_at(game.position);
        let stat_blocks =
            step.encounter().map_or(std::slice::from_ref(&step.stat_block), |encounter| &encounter.monsters);
        let mut kinds = Vec::new();
        for &stat_block in stat_blocks {
            let keys = self.program.stat_block(stat_block);
            let count = self.rolled(game, keys.count, Scope::OF_STEP)?;
            let hp = self.rolled(game, keys.hp, Scope::OF_STEP)?;
            let first = (keys.is_fighter && count.high > 0).then(|| FighterId::at(game.fighters.len()));
            if keys.is_fighter {
                let count = self.room_for(game, stat_block, count.high)?;
                self.add_monsters(game, stat_block, 0, std::iter::repeat_n(Hp::Known(hp.high), count))?;
            }
            let kind = OpeningBlows { monster: keys.owner, hp: first.map(|_| hp), count, duels: Vec::new() };
            kinds.push((kind, stat_block, first));
        }
        game.line_up(Side::Monster);
        let mut heroes: Vec<_> = self.program.scenario.heroes().entries_by_place().enumerate().collect();
        heroes.dedup_by_key(|(_, entry)| *entry);
        heroes.truncate(limits::EXPLAINED_HEROES);
        for (kind, stat_block, first) in &mut kinds {
            for &(index, entry) in &heroes {
                let who = FighterId::at(index);
                let theirs = self.usual_blow(game, *stat_block, *first, who)?;
                let hero = match *first {
                    Some(monster) => self.usual_blow(game, game[who].stat_block, Some(who), monster)?,
                    None => None,
                };
                kind.duels.push(OpeningDuel { entry, hero, theirs });
            }
        }
        Ok(kinds.into_iter().map(|(kind, ..)| kind).collect())
    }

    /// The attacker has `stat_block`, and is `None` if it is a step.
    fn usual_blow(
        &mut self,
        game: &mut Game,
        stat_block: StatBlockId,
        attacker: Option<FighterId>,
        victim: FighterId,
    ) -> Flow<Option<Blow<'s>>> {
        let owners = [self.program.stat_block(stat_block).owner, self.keys_of(game, victim).owner];
        if !self.program.scenario.fields_of(owners[0]).has_attack() {
            return Ok(None);
        }
        // The blow is new to the referee, so this leaves the resolver with the state that the blow reads.
        let blow = self.program.blow(stat_block, game[victim].side.other(), game[victim].stat_block);
        self.answer(game, blow, game.scope_in_blow(attacker, Some(victim)))?;
        let hero = &game[attacker.filter(|_| game[victim].side == Side::Monster).unwrap_or(victim)];
        Ok(Some(self.resolver.blow_between(owners, hero.gains, hero.max_hp.unwrap_or(0), &mut self.workspace)?))
    }
}
