//! What is noted of a run that is followed blow by blow: the HP that it loses, and its trace.

use super::Referee;
use super::driver::Driver;
use super::game::{FighterId, Game, Hp};
use super::halt::{Flow, Halt, Interrupt, Mark};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::model::{Owner, Side};
use crate::rules::effect::EffectTarget;
use crate::rules::fight::Fight;
use crate::rules::roll::Luck;
use crate::rules::single_hero::SingleHero;
use crate::rules::trace::Happening;

impl<D> Referee<'_, D> {
    /// From here on, keeps a log of `game`, whose HPs must be known.
    pub(super) fn start_log(&mut self, game: &Game, with_trace: bool) {
        // It is given nothing that rolls, so either luck will do.
        let hero = SingleHero::new(game.hero().vitals(), Luck::Worst);
        self.log = Some(if with_trace { hero.traced() } else { hero });
    }

    #[inline(always)]
    pub(super) fn is_traced(&self) -> bool {
        self.log.as_ref().is_some_and(|log| log.trace.is_some())
    }

    /// Lets the fast paths play on the hero, whose HP must be known.
    pub(super) fn play_single_hero(
        &mut self,
        game: &mut Game,
        play: impl FnOnce(&mut SingleHero, &mut WorkMeter) -> Result<()>,
    ) -> Result<()> {
        let vitals = game.hero().vitals();
        let mut unlogged = SingleHero::new(vitals, Luck::Worst);
        let hero = self.log.as_mut().unwrap_or(&mut unlogged);
        hero.vitals = vitals;
        play(hero, &mut self.workspace.meter)?;
        game[FighterId::HERO].set_vitals(&hero.vitals);
        game[FighterId::HERO].hp = Hp::Known(hero.vitals.hp.max(0));
        Ok(())
    }

    /// Adds to the trace, if there is one. `about` may be one monster of a pack.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        game: &Game,
        about: Option<FighterId>,
        what: impl FnOnce() -> Happening,
    ) -> Result<()> {
        if self.is_traced() { self.add_to_trace(game, about, what()) } else { Ok(()) }
    }

    #[cold]
    fn add_to_trace(&mut self, game: &Game, about: Option<FighterId>, what: Happening) -> Result<()> {
        let monster = about.map(|who| self.owner(game, who)).filter(|owner| matches!(owner, Owner::PackEntry(..)));
        let Some(trace) = self.log.as_mut().and_then(|log| log.trace.as_mut()) else { return Ok(()) };

        trace.record(what, &game.hero().vitals())?;
        if let Some(event) = trace.events.last_mut() {
            event.monster = monster;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn record_blow(
        &mut self,
        game: &Game,
        attacker: Option<FighterId>,
        victim: FighterId,
        damage: i64,
    ) -> Result<()> {
        match game[victim].side {
            _ if !self.is_traced() => Ok(()),
            Side::Hero => self.add_to_trace(game, attacker, Happening::Blow { damage }),
            Side::Monster => {
                self.add_to_trace(game, Some(victim), Happening::Strike { damage, left: game[victim].known_hp() })
            }
        }
    }

    /// Records what a script has done to the HP of `who`, which was `before`.
    #[inline(always)]
    pub(super) fn record_hp_change(&mut self, game: &Game, who: FighterId, before: i64) -> Result<()> {
        let left = game[who].known_hp();
        match (game[who].side, left - before) {
            _ if !self.is_traced() => Ok(()),
            (_, 0) => Ok(()),
            (Side::Monster, change) => self.add_to_trace(game, Some(who), Happening::MonsterHp { change, left }),
            (Side::Hero, amount @ 1..) => self.add_to_trace(game, None, Happening::Heal { amount }),
            (Side::Hero, change) => self.add_to_trace(game, None, Happening::Loss { amount: -change }),
        }
    }
}

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Plays a plain fight in which nothing is rolled, at a cost that does not depend on its length.
    pub(super) fn play_fixed_fight(&mut self, game: &mut Game, fight: &Fight) -> Flow<()> {
        let healing = self.healing(game.hero().gains)?;
        self.play_single_hero(game, |hero, meter| hero.fight(fight, &healing, meter))?;
        self.mark(Mark::PlainFight);
        self.mark(Mark::HeroTurns(fight.rounds(Luck::Worst).try_into().unwrap_or(u64::MAX)));
        if game.hero().known_hp() > 0 { Ok(()) } else { Err(Interrupt::Tell(Halt::Died).into()) }
    }
}
