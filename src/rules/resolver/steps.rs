//! A whole step as an effect: its blows or its fight, and what it gives.

use super::{NO_MAX_HP, Resolver};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Chance, Rational, Workspace};
use crate::model::{Amount, Key, Owner, Value};
use crate::rules::effect::{Action, Effect, Stuck};
use crate::rules::fight::{Attack, Fight};
use crate::rules::roll::Roll;
use crate::rules::stat_gains::StatGains;

impl Resolver<'_> {
    /// One occurrence of a step, for a hero who has gained `stats`. `kept` is the share of the
    /// step's blows that gets through the reductions.
    pub fn effect(
        &mut self,
        step: usize,
        stats: StatGains,
        kept: &Rational,
        workspace: &mut Workspace,
    ) -> Result<Effect> {
        let owner = Owner::Step(step);
        let fields = self.fields(owner);
        let healing = self.healing(stats, workspace)?;
        let action = if fields.has(Key::Hp) {
            let count = self.count(owner, Key::Count, workspace)?;
            match self.fight(step, stats, &count, kept, workspace)? {
                Some(fight) => Action::Fight(fight),
                None if count.high == 0 => Action::None,
                None if count.low == 0 => Action::Unwinnable(count.chance_above_zero()),
                None => return self.stuck(step, stats, Stuck::CannotHurt, workspace),
            }
        } else if fields.has(Key::Attack) || fields.has(Key::Damage) {
            let hits = self.count(owner, Key::Hits, workspace)?;
            if hits.high == 0 {
                Action::None
            } else {
                let blow = self.step_damage(step, stats, kept, workspace)?;
                Action::Blows { blow, hits, interrupts: fields.interrupts() }
            }
        } else {
            Action::None
        };
        let gains = self.gains(step, workspace)?;
        let stats_after = stats.plus(gains)?;
        let healing_after = self.healing(stats_after, workspace)?;
        let gain_potions = if self.scenario.has_potions() { fields.count(Key::GainPotions).unwrap_or(0) } else { 0 };
        Ok(Effect {
            healing,
            wait: fields.time(Key::Wait).unwrap_or(0),
            action,
            gain_max_hp: gains.max_hp,
            gain_potions,
            stats_after,
            heal: self.roll(owner, Key::Heal, healing_after.cap, workspace)?,
            shield: self.roll(owner, Key::GainShield, healing_after.cap, workspace)?,
            healing_after,
        })
    }

    /// The effect of a step at which the hero is stuck: its wait, and nothing more.
    pub fn stuck(&mut self, step: usize, stats: StatGains, why: Stuck, workspace: &mut Workspace) -> Result<Effect> {
        let healing = self.healing(stats, workspace)?;
        Ok(Effect {
            healing: healing.clone(),
            wait: self.fields(Owner::Step(step)).time(Key::Wait).unwrap_or(0),
            action: Action::Stuck(why),
            gain_max_hp: 0,
            gain_potions: 0,
            stats_after: stats,
            healing_after: healing,
            heal: Roll::ZERO,
            shield: Roll::ZERO,
        })
    }

    /// What one occurrence of a step adds to the stats, which is the same whenever it happens.
    #[inline]
    pub fn gains(&mut self, step: usize, workspace: &mut Workspace) -> Result<StatGains> {
        let owner = Owner::Step(step);
        Ok(StatGains {
            attack: self.number(owner, Key::GainAttack, NO_MAX_HP, workspace)?,
            defense: self.number(owner, Key::GainDefense, NO_MAX_HP, workspace)?,
            max_hp: self.number(owner, Key::GainMaxHp, NO_MAX_HP, workspace)?,
        })
    }

    /// What all the occurrences of all the steps add to the stats.
    pub fn all_gains(&mut self, workspace: &mut Workspace) -> Result<StatGains> {
        let scenario = self.scenario;
        let mut total = StatGains::default();
        for (step, fields) in scenario.steps().iter().enumerate() {
            let in_step = |error| scenario.in_step(step, error);
            let gains = self.gains(step, workspace).map_err(in_step)?;
            total = total.plus(repeated(gains, fields.occurrences())).map_err(in_step)?;
        }
        Ok(total)
    }

    /// Whether any step takes attack or defense away.
    pub fn loses_stats(&mut self, workspace: &mut Workspace) -> Result<bool> {
        for step in 0..self.scenario.steps().len() {
            let gains = self.gains(step, workspace).map_err(|error| self.scenario.in_step(step, error))?;
            if gains.attack < 0 || gains.defense < 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The fight of a step against so many monsters. `None` if there never is one, or the hero cannot damage it.
    #[inline]
    pub fn fight(
        &mut self,
        step: usize,
        stats: StatGains,
        count: &Roll,
        kept: &Rational,
        workspace: &mut Workspace,
    ) -> Result<Option<Box<Fight>>> {
        if count.high == 0 {
            return Ok(None);
        }
        let hero = self.hero_attack_on(step, stats, workspace)?;
        if hero.blow.high == 0 {
            return Ok(None);
        }
        let fields = self.fields(Owner::Step(step));
        Ok(Some(Box::new(Fight {
            hp: self.roll(Owner::Step(step), Key::Hp, NO_MAX_HP, workspace)?.at_least(1)?,
            count: count.clone(),
            first: fields.chance(Key::First).unwrap_or(Chance::NEVER),
            interrupts: fields.interrupts(),
            hero,
            monster: self.monster_attack(step, stats, kept, workspace)?,
        })))
    }

    /// How the hero attacks the monster of a step.
    #[inline]
    pub fn hero_attack_on(&mut self, step: usize, stats: StatGains, workspace: &mut Workspace) -> Result<Attack> {
        let blow = self.hero_blow(step, stats, workspace)?;
        let damage = self.damages.damage(blow, &Rational::ONE)?;
        self.attack(Owner::HERO, damage, workspace)
    }

    /// How the monster of a step attacks the hero.
    #[inline]
    pub fn monster_attack(
        &mut self,
        step: usize,
        stats: StatGains,
        kept: &Rational,
        workspace: &mut Workspace,
    ) -> Result<Attack> {
        let damage = self.step_damage(step, stats, kept, workspace)?;
        self.attack(Owner::Step(step), damage, workspace)
    }

    /// The damage of a step's blow against the hero, with 0 for a miss.
    #[inline]
    fn step_damage(
        &mut self,
        step: usize,
        stats: StatGains,
        kept: &Rational,
        workspace: &mut Workspace,
    ) -> Result<Roll> {
        let blow = self.step_blow(step, stats, workspace)?;
        self.damages.damage(blow, kept)
    }

    fn attack(&mut self, owner: Owner, blow: Roll, workspace: &mut Workspace) -> Result<Attack> {
        let fields = self.fields(owner);
        let interval = match fields.amount(Key::Interval) {
            Some(amount) => self.interval(amount, workspace).map_err(|error| error.at(owner.place(Key::Interval)))?,
            None => Rational::ONE,
        };
        let hits = self.count(owner, Key::Hits, workspace)?;
        // The solvers tell a harmless side by its blow.
        let blow = if hits.high == 0 { Roll::ZERO } else { blow };
        Ok(Attack { blow, hits, interval })
    }

    /// A number of blows or of monsters.
    #[inline(always)]
    pub fn count(&mut self, owner: Owner, key: Key, workspace: &mut Workspace) -> Result<Roll> {
        match self.fields(owner).get(key) {
            None => Ok(Roll::ONE),
            Some(Value::Count(count)) => Ok(Roll::fixed(*count)),
            Some(_) => self.computed_count(owner, key, workspace),
        }
    }

    fn computed_count(&mut self, owner: Owner, key: Key, workspace: &mut Workspace) -> Result<Roll> {
        let count = self.roll(owner, key, NO_MAX_HP, workspace)?;
        if !count.is_fixed() && count.dist().len() > limits::COUNT_VALUES {
            let error = Error::limit("this count has more than the limit of 1e4 different values");
            return Err(error
                .with_help("use a narrower roll and multiply it, as in `100 * (1..100)`")
                .at(owner.place(key)));
        }
        Ok(count)
    }

    /// An attack interval in seconds, which is not rounded.
    fn interval(&mut self, amount: &Amount, workspace: &mut Workspace) -> Result<Rational> {
        checked_interval(self.evaluator.exact(amount, NO_MAX_HP, workspace)?)
    }
}

/// Gives `interval` back, unless no fighter can have it.
pub fn checked_interval(interval: Rational) -> Result<Rational> {
    if interval <= Rational::ZERO {
        return Err(Error::invalid(format!("this comes to {interval}, and must be above 0")));
    }
    if interval > Rational::int(limits::AMOUNT) {
        return Err(Error::overflow("this interval"));
    }
    Ok(interval)
}

/// `gains`, so many `times`. A stat stops just past the limit, where [`StatGains::plus`] refuses it.
fn repeated(gains: StatGains, times: u64) -> StatGains {
    let total = |gain: i64| gain.saturating_mul(times as i64).clamp(-limits::AMOUNT - 1, limits::AMOUNT + 1);
    StatGains { attack: total(gains.attack), defense: total(gains.defense), max_hp: total(gains.max_hp) }
}
