//! What is noted of a run that is followed blow by blow: the HP that it loses, and its trace.

use super::Referee;
use super::driver::Driver;
use super::fighter::{Hp, Timed};
use super::game::Game;
use super::halt::{Flow, Halt, Interrupt, Mark};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::Rational;
use crate::model::{Key, Owner, Side};
use crate::rules::effect::EffectTarget;
use crate::rules::fight::Fight;
use crate::rules::program::FighterId;
use crate::rules::roll::Luck;
use crate::rules::single_hero::SingleHero;
use crate::rules::trace::{Happening, Involved, Participant};

impl<D> Referee<'_, D> {
    /// From here on, keeps a log of `game`, whose HPs must be known.
    pub(super) fn start_log(&mut self, game: &Game, with_trace: bool) {
        // It is given nothing that rolls, so either luck will do.
        let hero = SingleHero::new(game.total_vitals(), Luck::Worst);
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

    /// Notes that `who`, who had so much HP `before`, has `lost` some. That may be more than it had.
    #[cold]
    pub(super) fn record_loss(&mut self, game: &Game, who: FighterId, lost: i64, before: i64) {
        let Some(log) = self.log.as_mut().filter(|_| who.index() < self.program.heroes) else { return };
        let total = game.total_vitals().hp;
        log.lost = log.lost.saturating_add(lost);
        log.lowest = log.lowest.min(if total > 0 { total } else { before - lost });
    }

    pub(super) fn record_time(&mut self, ticks: &Rational) {
        if let Some(trace) = self.log.as_mut().and_then(|log| log.trace.as_mut()) {
            trace.advance_by(&self.program.seconds_in(ticks));
        }
    }

    /// Adds to the trace, if there is one, what is done `by` one fighter `on` another.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        game: &Game,
        by: Option<FighterId>,
        on: Option<FighterId>,
        what: impl FnOnce() -> Happening,
    ) -> Result<()> {
        if self.is_traced() { self.add_to_trace(game, by, on, what()) } else { Ok(()) }
    }

    /// The same for what goes without saying in the trace of one hero against a pack.
    #[inline(always)]
    pub(super) fn record_in_combat_log(
        &mut self,
        game: &Game,
        by: Option<FighterId>,
        on: FighterId,
        what: Happening,
    ) -> Result<()> {
        if self.is_traced() && self.program.party_rules.are_used() {
            self.add_to_trace(game, by, Some(on), what)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn add_to_trace(
        &mut self,
        game: &Game,
        by: Option<FighterId>,
        on: Option<FighterId>,
        what: Happening,
    ) -> Result<()> {
        self.workspace.meter.charge(game.fighters.len() as u64 * WorkMeter::SCALAR)?;
        let about = if matches!(what, Happening::Blow { .. }) { by } else { on };
        let monster =
            about.map(|who| self.keys_of(game, who).owner).filter(|owner| matches!(owner, Owner::PackEntry(..)));
        let involved = self.program.party_rules.are_used().then(|| {
            let [by, on] = [by, on].map(|who| who.map(|who| self.participant(game, who)));
            Involved { by, on, absorbed: 0 }.into()
        });
        let Some(trace) = self.log.as_mut().and_then(|log| log.trace.as_mut()) else { return Ok(()) };

        trace.record(what, &game.total_vitals())?;
        if let Some(event) = trace.events.last_mut() {
            (event.monster, event.involved) = (monster, involved);
        }
        Ok(())
    }

    fn participant(&self, game: &Game, who: FighterId) -> Participant {
        let fighter = &game[who];
        let name_of = |who| self.program.scenario.fields_of(self.keys_of(game, who).owner).text(Key::Name);
        let copies = || {
            let side = game.on_side(fighter.side);
            side.filter(|&(other, keys)| keys.stat_block == fighter.stat_block || name_of(other) == name_of(who))
        };
        Participant {
            side: fighter.side,
            owner: self.keys_of(game, who).owner,
            place: game.on_side(fighter.side).filter(|&(other, _)| other <= who).count(),
            copy: copies().filter(|&(other, _)| other <= who).count(),
            copies: copies().count(),
            hp: fighter.known_hp(),
            shield: fighter.shield,
        }
    }

    #[inline(always)]
    pub(super) fn record_blow(
        &mut self,
        game: &Game,
        attacker: Option<FighterId>,
        victim: FighterId,
        damage: i64,
    ) -> Result<()> {
        self.record(game, attacker, Some(victim), || match game[victim].side {
            Side::Hero => Happening::Blow { damage },
            Side::Monster => Happening::Strike { damage, left: game[victim].known_hp() },
        })
    }

    /// The same for a blow that has met the `shield` that its victim had.
    #[inline(always)]
    pub(super) fn record_blow_on_shield(
        &mut self,
        game: &Game,
        attacker: Option<FighterId>,
        victim: FighterId,
        damage: i64,
        shield: i64,
    ) -> Result<()> {
        self.record_blow(game, attacker, victim, damage)?;
        let blow = self.log.as_mut().and_then(|log| log.trace.as_mut()?.events.last_mut());
        if let Some(involved) = blow.and_then(|blow| blow.involved.as_mut()) {
            involved.absorbed = shield - game[victim].shield;
        }
        Ok(())
    }

    /// Records what a script has done to the HP of `who`, which was `before`.
    #[inline(always)]
    pub(super) fn record_hp_change(
        &mut self,
        game: &Game,
        by: Option<FighterId>,
        who: FighterId,
        before: i64,
    ) -> Result<()> {
        let left = game[who].known_hp();
        if !self.is_traced() || left == before {
            return Ok(());
        }
        let what = match (game[who].side, left - before) {
            (Side::Monster, change) => Happening::MonsterHp { change, left },
            (Side::Hero, amount @ 1..) => Happening::Heal { amount },
            (Side::Hero, change) => Happening::Loss { amount: -change },
        };
        self.add_to_trace(game, by, Some(who), what)
    }

    /// The same for a counter or the shield.
    #[inline(always)]
    pub(super) fn record_stock(&mut self, game: &mut Game, who: FighterId, of: Timed, before: i64) -> Result<()> {
        if !self.is_traced() {
            return Ok(());
        }
        let (side, value, counters) = (game[who].side, *game[who].stock(of), &self.program.counters);
        let what = match of {
            _ if value == before => return Ok(()),
            Timed::Counter(index) if !self.memory.is_exact(side, index) => return Ok(()),
            Timed::Counter(index) if self.program.party_rules.are_used() => {
                Happening::Counter { name: counters.names(side)[index].into(), value }
            }
            Timed::Counter(index) => Happening::Counter { name: counters.full_name(side, index).into(), value },
            _ => Happening::Shield { amount: value - before },
        };
        self.add_to_trace(game, None, Some(who), what)
    }
}

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Plays a plain fight in which nothing is rolled, at a cost that does not depend on its length.
    pub(super) fn play_fixed_fight(&mut self, game: &mut Game, fight: &Fight) -> Flow<()> {
        let healing = self.healing(game.hero())?;
        self.play_single_hero(game, |hero, meter| hero.fight(fight, &healing, meter))?;
        self.mark(Mark::PlainFight);
        self.mark(Mark::HeroTurns(fight.rounds(Luck::Worst).try_into().unwrap_or(u64::MAX)));
        if game.hero().known_hp() > 0 { Ok(()) } else { Err(Interrupt::Tell(Halt::Died).into()) }
    }
}
