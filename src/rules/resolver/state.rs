//! Amounts and blows that read the state of a run, for the referee of scripts.

use super::{NO_MAX_HP, Resolver};
use crate::diagnostic::Result;
use crate::math::{Chance, Workspace};
use crate::model::{Amount, Expr, FormulaStats, Key, Outcomes, Owner, State};
use crate::rules::roll::Roll;
use crate::rules::stat_gains::StatGains;

impl<'s> Resolver<'s> {
    /// What names such as `hero.hp` stand for in all that is evaluated from now on. The second is for the keys of the
    /// defender of a blow.
    pub fn set_states(&mut self, states: [State<'s>; 2]) {
        self.evaluator.states = states;
        self.evaluator.is_at_defenders_key = false;
    }

    /// `None` if it is unlimited.
    pub fn max_hp(&self, gains: StatGains) -> Option<i64> {
        self.base_max_hp.map(|base| base + gains.max_hp)
    }

    /// The attack, defense, accuracy or evasion of `owner`, with what the hero has gained.
    pub fn stat_of(&mut self, owner: Owner, key: Key, gains: StatGains, workspace: &mut Workspace) -> Result<Roll> {
        self.roll(owner, key, NO_MAX_HP, workspace)?.raised_by(gains.added_to(owner, key), self.floor_of(key))
    }

    /// What `amount` can come to, not rounded.
    pub fn outcomes(&mut self, amount: &Amount, max_hp: i64, workspace: &mut Workspace) -> Result<Outcomes> {
        self.evaluator.evaluation(amount, max_hp, workspace).outcomes(&FormulaStats::default())
    }

    /// The chance that `part` of `amount` holds as a condition.
    pub fn truth(&mut self, amount: &Amount, part: &Expr, max_hp: i64, workspace: &mut Workspace) -> Result<Chance> {
        self.evaluator.evaluation(amount, max_hp, workspace).truth_of(part)
    }
}
