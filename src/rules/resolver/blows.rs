//! One side's blow against the other: its chances, and its damage by the formulas.

use super::{NO_MAX_HP, Resolver};
use crate::diagnostic::{Place, Result};
use crate::limits;
use crate::math::{Chance, Workspace};
use crate::model::{Amount, FormulaStats, Key, Name, Owner, Stat};
use crate::rules::blow::{Blow, DEFAULT_CRIT_DAMAGE, default_damage};
use crate::rules::evaluator::default_formula;
use crate::rules::roll::Roll;
use crate::rules::stat_gains::StatGains;

/// Who strikes whom, and what the hero has gained by then.
#[derive(Clone, Copy)]
struct Matchup {
    attacker: Owner,
    defender: Owner,
    gains: StatGains,
    /// What `damage` reads as `max_hp`.
    max_hp: i64,
}

/// Where a stat of a blow comes from: a key of the attacker or the defender, and the hero's gains.
struct StatSource {
    owner: Owner,
    key: Key,
    gained: i64,
}

impl Matchup {
    #[inline(always)]
    fn source_of(&self, stat: Stat) -> StatSource {
        let owner = if stat.is_attackers() { self.attacker } else { self.defender };
        let key = stat.key();
        StatSource { owner, key, gained: self.gains.added_to(owner, key) }
    }
}

/// An amount that may read the stats of a blow, and where it is written.
struct BlowFormula<'s> {
    amount: &'s Amount,
    place: Place,
    is_defenders: bool,
}

impl<'s> Resolver<'s> {
    /// The hero's blow against the monster of a step.
    #[inline(always)]
    pub fn hero_blow(&mut self, step: usize, stats: StatGains, workspace: &mut Workspace) -> Result<Blow<'s>> {
        self.blow(
            &Matchup { attacker: Owner::HERO, defender: Owner::Step(step), gains: stats, max_hp: NO_MAX_HP },
            workspace,
        )
    }

    /// A step's blow against the hero.
    #[inline(always)]
    pub fn step_blow(&mut self, step: usize, stats: StatGains, workspace: &mut Workspace) -> Result<Blow<'s>> {
        let max_hp = self.starting_max_hp() + stats.max_hp;
        self.blow(&Matchup { attacker: Owner::Step(step), defender: Owner::HERO, gains: stats, max_hp }, workspace)
    }

    /// The hero's attack with its gains.
    pub fn hero_attack(&mut self, stats: StatGains, workspace: &mut Workspace) -> Result<Roll> {
        self.roll(Owner::HERO, Key::Attack, NO_MAX_HP, workspace)?.plus(stats.attack)
    }

    /// The blow of the usual attack, between any two. `gains` and `max_hp` are of the one on the heroes' side.
    pub fn blow_between(
        &mut self,
        [attacker, defender]: [Owner; 2],
        gains: StatGains,
        max_hp: i64,
        workspace: &mut Workspace,
    ) -> Result<Blow<'s>> {
        self.blow(&Matchup { attacker, defender, gains, max_hp }, workspace)
    }

    #[inline(always)]
    fn blow(&mut self, matchup: &Matchup, workspace: &mut Workspace) -> Result<Blow<'s>> {
        let attacker = self.fields(matchup.attacker);
        let lands = self.chance_to_land(matchup, workspace)?;
        // What a blow that never lands would do is not evaluated, so it can be no error.
        let mut plain = Roll::ZERO;
        let mut crit = attacker.chance(Key::CritChance);
        if lands.possible() {
            plain = self.plain_damage(matchup, workspace)?;
            crit = self.chance(matchup.attacker, Key::CritChance, matchup, workspace)?;
        }
        Ok(Blow {
            lands,
            plain,
            crit: crit.unwrap_or(Chance::NEVER),
            crit_damage: attacker.share(Key::CritDamage).unwrap_or(&DEFAULT_CRIT_DAMAGE),
        })
    }

    /// `hit_chance × (1 − dodge_chance) × hit formula`. A blow given as `damage` skips the last two.
    #[inline]
    fn chance_to_land(&mut self, matchup: &Matchup, workspace: &mut Workspace) -> Result<Chance> {
        let attacker = self.fields(matchup.attacker);
        let mut lands = self.chance(matchup.attacker, Key::HitChance, matchup, workspace)?.unwrap_or(Chance::ALWAYS);
        if attacker.has(Key::Damage) {
            return Ok(lands);
        }
        if lands.possible()
            && let Some(dodge) = self.chance(matchup.defender, Key::DodgeChance, matchup, workspace)?
        {
            lands = lands.and(dodge.not());
        }
        if lands.possible()
            && let Some(formula) = self.formula(matchup.attacker, Key::HitFormula)
        {
            lands = lands.and(self.chance_by(formula, matchup, workspace)?);
        }
        Ok(lands)
    }

    /// The chance under `key`, if `owner` gives one. An amount there is read like a hit formula.
    #[inline(always)]
    fn chance(
        &mut self,
        owner: Owner,
        key: Key,
        matchup: &Matchup,
        workspace: &mut Workspace,
    ) -> Result<Option<Chance>> {
        let fields = self.fields(owner);
        match fields.amount(key) {
            Some(amount) => self
                .chance_by(
                    BlowFormula { amount, place: owner.place(key), is_defenders: key == Key::DodgeChance },
                    matchup,
                    workspace,
                )
                .map(Some),
            None => Ok(fields.chance(key)),
        }
    }

    fn chance_by(&mut self, formula: BlowFormula, matchup: &Matchup, workspace: &mut Workspace) -> Result<Chance> {
        let stats = self.stats_read_by(formula.amount, matchup, workspace)?;
        let chance = self.at_key(formula.is_defenders, |this| this.evaluator.chance(formula.amount, &stats, workspace));
        chance.map_err(|error| error.at(formula.place))
    }

    /// What `evaluate` gives for a key that `is_defenders`, or else the attacker's.
    #[inline(always)]
    fn at_key<T>(&mut self, is_defenders: bool, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        self.evaluator.is_at_defenders_key = is_defenders;
        let value = evaluate(self);
        self.evaluator.is_at_defenders_key = false;
        value
    }

    /// The damage of a blow that lands and is not critical.
    #[inline(always)]
    fn plain_damage(&mut self, matchup: &Matchup, workspace: &mut Workspace) -> Result<Roll> {
        if self.fields(matchup.attacker).has(Key::Damage) {
            return self.roll(matchup.attacker, Key::Damage, matchup.max_hp, workspace);
        }
        if let Some(formula) = self.formula(matchup.attacker, Key::AttackFormula) {
            let stats = self.stats_read_by(formula.amount, matchup, workspace)?;
            return self.evaluator.damage(formula.amount, &stats, workspace).map_err(|error| error.at(formula.place));
        }
        // Fast path: plain numbers need no rolls to be made and moved about.
        if let Some(attack) = self.plain_stat(Stat::Atk, matchup)
            && let Some(defense) = self.plain_stat(Stat::Def, matchup)
        {
            return Ok(Roll::fixed(default_damage(attack, defense)));
        }
        let attack = self.stat(Stat::Atk, matchup, workspace)?;
        let defense = self.stat(Stat::Def, matchup, workspace)?;
        default_formula(&attack, &defense, workspace)
    }

    /// The attacker's own formula under `key`, or else that of the scenario's rules.
    #[inline(always)]
    fn formula(&self, attacker: Owner, key: Key) -> Option<BlowFormula<'s>> {
        if let Some(amount) = self.fields(attacker).amount(key) {
            return Some(BlowFormula { amount, place: attacker.place(key), is_defenders: false });
        }
        let amount = self.scenario.rules().amount(key)?;
        Some(BlowFormula { amount, place: key.of_rules(), is_defenders: false })
    }

    /// The stats that `formula` reads. The others are not evaluated, and stay 0.
    fn stats_read_by(
        &mut self,
        formula: &Amount,
        matchup: &Matchup,
        workspace: &mut Workspace,
    ) -> Result<FormulaStats> {
        let mut stats = FormulaStats::default();
        for stat in Stat::ALL {
            if formula.reads(&Name::Stat(stat)) {
                stats.set(stat, self.stat(stat, matchup, workspace)?);
            }
        }
        Ok(stats)
    }

    /// What a formula reads as `stat`.
    #[inline(always)]
    fn stat(&mut self, stat: Stat, matchup: &Matchup, workspace: &mut Workspace) -> Result<Roll> {
        let StatSource { owner, key, gained } = matchup.source_of(stat);
        self.at_key(!stat.is_attackers(), |this| this.roll(owner, key, NO_MAX_HP, workspace))?
            .raised_by(gained, self.floor_of(key))
    }

    /// The same, if it is written as a whole number, and is neither negative nor too large with or without its gains.
    #[inline(always)]
    fn plain_stat(&self, stat: Stat, matchup: &Matchup) -> Option<i64> {
        let StatSource { owner, key, gained } = matchup.source_of(stat);
        let written = match self.fields(owner).amount(key) {
            Some(amount) => amount.as_whole()?,
            None => 0,
        };
        let total = written + gained;
        (written >= 0 && (0..=limits::AMOUNT).contains(&total)).then_some(total)
    }
}
