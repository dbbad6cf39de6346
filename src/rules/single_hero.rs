//! One possible run: effects played on a single hero.

use super::blow::Blows;
use super::effect::EffectTarget;
use super::fight::{Actor, Fight, MonsterTurns, TurnIntervals, TurnOrder};
use super::healing_rules::HealingRules;
use super::limit::check_limit;
use super::regen::{LastPulse, QuietTime};
use super::roll::{Luck, Roll};
use super::trace::{EventLog, Happening};
use super::vitals::Vitals;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::model::Millis;

/// One hero, for whom every roll falls the same way.
///
/// With a trace, each turn, blow, potion and pulse is taken alone, just as the rules state them.
/// Without one, fast paths give the same result: a wait, and a fight without regeneration, cost the
/// same however long they are, and each drink cuts the blows into one more piece.
#[derive(Clone, Debug)]
pub struct SingleHero {
    pub vitals: Vitals,
    luck: Luck,
    /// The least HP so far, before any potion.
    pub lowest: i64,
    /// The HP that blows have taken so far.
    pub lost: i64,
    pub trace: Option<Box<EventLog>>,
}

impl SingleHero {
    #[inline]
    pub fn new(vitals: Vitals, luck: Luck) -> Self {
        Self { vitals, luck, lowest: vitals.hp, lost: 0, trace: None }
    }

    /// The same hero, with a record of all that happens from here on.
    pub fn traced(self) -> Self {
        Self { trace: Some(EventLog::new(&self.vitals).into()), ..self }
    }

    #[inline(always)]
    fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    #[inline]
    fn record(&mut self, what: Happening) -> Result<()> {
        match &mut self.trace {
            Some(trace) => trace.record(what, &self.vitals),
            None => Ok(()),
        }
    }

    #[inline]
    fn regain_hp(&mut self, amount: i64, healing: &HealingRules) -> Result<()> {
        self.vitals.heal(amount, healing);
        check_limit(self.vitals.hp, "the hero's HP")
    }

    /// Takes damage as one blow, without drinking, and gives the HP lost.
    #[inline(always)]
    fn wound(&mut self, damage: i64, interrupts: bool, healing: &HealingRules) -> i64 {
        let hp_lost = self.vitals.take_blow(damage, interrupts, healing);
        self.lost = self.lost.saturating_add(hp_lost);
        self.lowest = self.lowest.min(self.vitals.hp);
        hp_lost
    }

    /// Takes `count` blows of `damage`. Without a trace, all up to the next drink or death act as one.
    fn take_blows_in_pieces(
        &mut self,
        damage: i64,
        count: u128,
        interrupts: bool,
        healing: &HealingRules,
        meter: &mut WorkMeter,
    ) -> Result<()> {
        if damage == 0 && !self.is_traced() {
            return Ok(());
        }
        let mut blows_left = count;
        while blows_left > 0 && self.vitals.alive() {
            let together = if self.is_traced() {
                1
            } else {
                let safe_blows = (self.vitals.safe_damage(healing) / damage) as u128;
                blows_left.min(safe_blows + 1)
            };
            blows_left -= together;
            let hp_lost = self.wound(together as i64 * damage, interrupts, healing);
            self.record(Happening::Blow { damage })?;
            if hp_lost > 0 {
                self.drink(healing, meter)?;
            }
        }
        Ok(())
    }

    /// Drinks what the rules call for after a blow that took HP.
    fn drink(&mut self, healing: &HealingRules, meter: &mut WorkMeter) -> Result<()> {
        let amount = healing.potion.helping(self.luck);
        loop {
            let wanted = self.vitals.potions_to_drink(amount, healing);
            if wanted == 0 {
                return Ok(());
            }
            let together = if self.is_traced() { 1 } else { wanted };
            self.vitals.potions -= together;
            self.regain_hp(amount.saturating_mul(together as i64), healing)?;
            self.record(Happening::Potion { amount })?;
            meter.blows(1)?;
        }
    }

    #[inline]
    pub(super) fn pass_time(&mut self, time: QuietTime, healing: &HealingRules) -> Result<()> {
        if self.is_traced() {
            return self.pass_time_pulse_by_pulse(time, healing);
        }
        let Some(regen) = &healing.regen else { return Ok(()) };
        let healed = self.vitals.clock.pass(regen, time);
        self.regain_hp(healed, healing)
    }

    fn pass_time_pulse_by_pulse(&mut self, time: QuietTime, healing: &HealingRules) -> Result<()> {
        let mut time_left = time;
        if let Some(regen) = &healing.regen {
            while self.vitals.clock.pulses_within(time_left) {
                let ticks = self.vitals.clock.ticks_to_pulse();
                time_left.ticks -= ticks;
                self.advance_trace(ticks);
                let amount = self.vitals.clock.pass(regen, QuietTime { ticks, last_pulse: LastPulse::Included });
                self.regain_hp(amount, healing)?;
                self.record(Happening::Pulse { amount, completes_streak: self.vitals.clock.pulses() == 0 })?;
            }
            // No pulse is left in the rest, so this only moves the clock.
            self.vitals.clock.pass(regen, time_left);
        }
        self.advance_trace(time_left.ticks);
        Ok(())
    }

    fn advance_trace(&mut self, ticks: i128) {
        if let Some(trace) = &mut self.trace {
            trace.advance(ticks, &self.vitals.clock);
        }
    }

    /// A fight in which time matters, to regeneration or to the trace.
    fn timed_fight(&mut self, fight: &Fight, healing: &HealingRules, meter: &mut WorkMeter) -> Result<()> {
        let (intervals, ticks_per_milli) = fight.intervals_on([self.vitals.clock])?;
        self.vitals.clock.refine(ticks_per_milli);
        if self.is_traced() {
            self.play_every_turn(fight, intervals, healing, meter)?;
        } else {
            self.play_monster_turns(fight, intervals, healing, meter)?;
        }
        if self.alive() {
            self.pass_time(TurnOrder::AFTER_LAST_TURN, healing)?;
            self.vitals.clock.coarsen();
        }
        Ok(())
    }

    /// Follows the turn order until the last monster falls or the hero dies.
    fn play_every_turn(
        &mut self,
        fight: &Fight,
        intervals: TurnIntervals,
        healing: &HealingRules,
        meter: &mut WorkMeter,
    ) -> Result<()> {
        // A fight that is too long to time is refused with a trace as it is without one.
        fight.duration(intervals, self.luck)?;
        let mut order = TurnOrder::new(intervals, fight.opens(self.luck));
        let mut pack = Pack { standing: fight.pack_size(self.luck), target_hp: fight.hp.harming(self.luck) };
        while pack.standing > 0 && self.alive() {
            let turn = order.next_turn();
            self.pass_time(turn.wait, healing)?;
            match turn.actor {
                Actor::Hero => self.attack(&mut pack, fight)?,
                Actor::Monsters | Actor::OpeningMonsters => {
                    self.take_blows(fight.blows_of_turn(pack.standing), healing, meter)?;
                    meter.blows(1)?;
                }
            }
        }
        Ok(())
    }

    /// One turn of the hero's.
    fn attack(&mut self, pack: &mut Pack, fight: &Fight) -> Result<()> {
        let damage = fight.hero_damage(self.luck);
        for _ in 0..fight.hero_hits(self.luck) {
            pack.target_hp = (pack.target_hp - damage).max(0);
            self.record(Happening::Strike { damage, left: pack.target_hp })?;
            if pack.target_hp == 0 {
                pack.standing -= 1;
                pack.target_hp = fight.hp.harming(self.luck);
            }
            if pack.standing == 0 {
                break;
            }
        }
        Ok(())
    }

    /// The fast path of [`Self::play_every_turn`], which skips the turns that do nothing to the hero.
    fn play_monster_turns(
        &mut self,
        fight: &Fight,
        intervals: TurnIntervals,
        healing: &HealingRules,
        meter: &mut WorkMeter,
    ) -> Result<()> {
        let mut turns = MonsterTurns::new(fight, intervals, self.luck)?;
        if fight.monster.blow.harming(self.luck) > 0 {
            for turn in &mut turns {
                self.pass_time(turn.wait, healing)?;
                self.take_blows(fight.blows_of_turn(turn.standing), healing, meter)?;
                if !self.alive() {
                    return Ok(());
                }
                meter.blows(1)?;
            }
        }
        self.pass_time(turns.wait_for_end(), healing)
    }
}

/// The monsters of a fight that is played turn by turn.
struct Pack {
    standing: u64,
    /// The HP of the one that the hero strikes.
    target_hp: i64,
}

impl EffectTarget for SingleHero {
    type Context = WorkMeter;

    #[inline]
    fn wait(&mut self, time: Millis, last_pulse: LastPulse, healing: &HealingRules, _: &mut WorkMeter) -> Result<()> {
        self.pass_time(QuietTime { ticks: self.vitals.clock.ticks_in(time), last_pulse }, healing)
    }

    #[inline(always)]
    fn take_blows(&mut self, blows: Blows, healing: &HealingRules, meter: &mut WorkMeter) -> Result<()> {
        let damage = blows.damage.harming(self.luck);
        let count = blows.count(self.luck);
        // Fast path: blows that neither kill nor call for a potion act as one.
        if let Ok(count) = i64::try_from(count)
            && let Some(total) = count.checked_mul(damage)
            && total <= self.vitals.safe_damage(healing)
            && !self.is_traced()
        {
            self.wound(total, blows.interrupts, healing);
            return Ok(());
        }
        self.take_blows_in_pieces(damage, count, blows.interrupts, healing, meter)
    }

    #[inline(always)]
    fn fight(&mut self, fight: &Fight, healing: &HealingRules, meter: &mut WorkMeter) -> Result<()> {
        if fight.pack_size(self.luck) == 0 {
            return Ok(());
        }
        if healing.regen.is_some() || self.is_traced() {
            return self.timed_fight(fight, healing, meter);
        }
        // Fast path: nothing happens between the monsters' blows, so only their number matters.
        let attacks = fight.monster_attacks(self.luck, meter)?;
        self.take_blows(fight.blows_of_attacks(attacks), healing, meter)
    }

    #[inline]
    fn alive(&self) -> bool {
        self.vitals.alive()
    }

    fn gain_potions(&mut self, potions: u64) -> Result<()> {
        self.vitals.potions += potions;
        check_limit(self.vitals.potions as i64, "the number of potions")
    }

    #[inline]
    fn heal(&mut self, amount: &Roll, healing: &HealingRules, _: &mut WorkMeter) -> Result<()> {
        let amount = amount.helping(self.luck);
        self.regain_hp(amount, healing)?;
        self.record(Happening::Heal { amount })
    }

    fn gain_shield(&mut self, amount: &Roll, _: &mut WorkMeter) -> Result<()> {
        let amount = amount.helping(self.luck);
        self.vitals.shield += amount;
        check_limit(self.vitals.shield, "the shield")?;
        self.record(Happening::Shield { amount })
    }
}
