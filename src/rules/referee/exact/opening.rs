//! The numbers of one step as they are at its start, for an explanation.

use super::Exact;
use crate::diagnostic::{Error, Result};
use crate::model::{Owner, Side};
use crate::rules::blow::Blow;
use crate::rules::program::StatBlockId;
use crate::rules::referee::Referee;
use crate::rules::referee::game::{FighterId, Game, Hp, Scope};
use crate::rules::referee::halt::{Flow, Interrupt};
use crate::rules::roll::Roll;

/// One kind of monster of a step, or a step that is no fight.
pub struct OpeningBlows<'s> {
    pub monster: Owner,
    /// `None` for a step that is no fight.
    pub hp: Option<Roll>,
    pub count: Roll,
    /// The usual blow of each side, if it has one.
    pub hero: Option<Blow<'s>>,
    pub theirs: Option<Blow<'s>>,
}

impl<'s> Referee<'s, Exact> {
    /// Those of the first step of the agenda, for the hero as at the start of the run. A rolled `hp` or `count` that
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
                self.add_monsters(game, stat_block, std::iter::repeat_n(Hp::Known(hp.high), count))?;
            }
            let kind = OpeningBlows { monster: keys.owner, hp: first.map(|_| hp), count, hero: None, theirs: None };
            kinds.push((kind, stat_block, first));
        }
        game.line_up(Side::Monster);
        for (kind, stat_block, first) in &mut kinds {
            let scope = first.map_or(Scope::OF_STEP, |first| game.scope_of(first));
            kind.theirs = self.usual_blow(game, *stat_block, StatBlockId::HERO, scope)?;
            if first.is_some() {
                kind.hero = self.usual_blow(game, StatBlockId::HERO, *stat_block, scope)?;
            }
        }
        Ok(kinds.into_iter().map(|(kind, ..)| kind).collect())
    }

    fn usual_blow(
        &mut self,
        game: &mut Game,
        attacker: StatBlockId,
        defender: StatBlockId,
        scope: Scope,
    ) -> Flow<Option<Blow<'s>>> {
        let owners = [attacker, defender].map(|stat_block| self.program.stat_block(stat_block).owner);
        if !self.program.scenario.fields_of(owners[0]).has_attack() {
            return Ok(None);
        }
        // The blow is new to the referee, so this leaves the resolver with the state that the blow reads.
        self.answer(game, self.program.blow(attacker, defender), scope)?;
        Ok(Some(self.resolver.blow_between(owners[0], owners[1], game.hero().gains, &mut self.workspace)?))
    }
}
