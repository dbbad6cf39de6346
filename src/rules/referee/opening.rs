//! The numbers of one step as they are at its start, for an explanation.

use super::Referee;
use super::amounts::{Question, Site};
use super::game::{Fighter, Game, Monster, MonsterHp};
use super::halt::{Flow, Interrupt};
use crate::diagnostic::{Error, Result};
use crate::model::{Key, Owner};
use crate::rules::blow::Blow;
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

impl<'s> Referee<'s> {
    /// Those of the first step of the agenda, for the hero as at the start of the run. A rolled `hp` or `count` that
    /// an amount reads is taken at its highest.
    pub fn opening_blows(&mut self) -> Result<Vec<OpeningBlows<'s>>> {
        let (mut game, hp) = self.start()?;
        self.follow_alone(&game, hp, false);
        self.blows_at_start(&mut game).map_err(|interrupt| match interrupt {
            Interrupt::Fault(error) => error,
            Interrupt::Ask(_) | Interrupt::Tell(_) => Error::unsupported("its numbers depend on a roll"),
        })
    }

    fn blows_at_start(&mut self, game: &mut Game<'s>) -> Flow<Vec<OpeningBlows<'s>>> {
        let step = self.step(game);
        let fields = self.step_fields(game);
        let entries = (0..fields.pack().len()).map(|entry| Owner::PackEntry(step, entry));
        let mut kinds = Vec::new();
        for owner in entries.chain(fields.pack().is_empty().then_some(Owner::Step(step))) {
            let count = self.roll_count(game, Site::of(owner, Key::Count), None)?;
            let hp = self.roll_key(game, Site::of(owner, Key::Hp), 1, None)?;
            let first = (fields.is_fight() && count.high > 0).then_some(game.monsters.len());
            if fields.is_fight() {
                let fighter = Fighter::new(self.starting_counters(owner)?);
                let monster = Monster { fighter, owner, hp: MonsterHp::Exactly(hp.high), max_hp: Some(hp.high) };
                Self::add_monsters(game, monster, count.high)?;
            }
            kinds
                .push((OpeningBlows { monster: owner, hp: first.map(|_| hp), count, hero: None, theirs: None }, first));
        }
        for (kind, first) in &mut kinds {
            kind.theirs = self.usual_blow(game, kind.monster, Owner::Hero, *first)?;
            if first.is_some() {
                kind.hero = self.usual_blow(game, Owner::Hero, kind.monster, *first)?;
            }
        }
        Ok(kinds.into_iter().map(|(kind, _)| kind).collect())
    }

    fn usual_blow(
        &mut self,
        game: &mut Game,
        attacker: Owner,
        defender: Owner,
        monster: Option<usize>,
    ) -> Flow<Option<Blow<'s>>> {
        let fields = self.scenario.fields_of(attacker);
        if !fields.has(Key::Attack) && !fields.has(Key::Damage) {
            return Ok(None);
        }
        // The blow is new to the referee, so this leaves the resolver with the state that the blow reads.
        self.answer(game, Question::Blow { attacker, defender }, monster)?;
        Ok(Some(self.amounts.resolver.blow_between(attacker, defender, game.gains, &mut self.workspace)?))
    }
}
