//! What an amount or a formula comes to.
//!
//! The [`Evaluator`] is the way in. It has an [`Evaluation`] work out an amount
//! exactly, and rounds only at the end. `formulas` adds what is special to hit
//! and attack formulas, which read stats that may themselves be rolled.

mod cache;
mod formulas;

use cache::{AmountKey, RollCache};
pub use formulas::default_formula;

use super::roll::{Floor, Roll};
use crate::diagnostic::Result;
use crate::math::{Chance, Rational, Workspace};
use crate::model::{Amount, AmountForm, Evaluation, FormulaStats, RolledDice, Scenario, State};

/// Evaluates the amounts of one scenario, and remembers rolls that are costly to work out.
pub struct Evaluator<'s> {
    scenario: &'s Scenario,
    cache: RollCache<'s>,
    pub dice: RolledDice<'s>,
    /// What the names of the state stand for; the second in the keys of the defender of a blow.
    pub states: [State<'s>; 2],
    pub is_at_defenders_key: bool,
}

impl<'s> Evaluator<'s> {
    pub fn new(scenario: &'s Scenario) -> Self {
        Self {
            scenario,
            cache: RollCache::default(),
            dice: RolledDice::new(scenario.dice_cache()),
            states: Default::default(),
            is_at_defenders_key: false,
        }
    }

    /// An amount, rounded down and raised to `floor`.
    #[inline]
    pub fn roll(&mut self, amount: &'s Amount, max_hp: i64, floor: Floor, workspace: &mut Workspace) -> Result<Roll> {
        match amount.form() {
            AmountForm::Whole(value) if value < 0 && floor == Floor::Zero => Ok(Roll::ZERO),
            AmountForm::Whole(value) => Ok(Roll::fixed(value)),
            AmountForm::Expr(_) => self.roll_expression(amount, max_hp, floor, workspace),
        }
    }

    fn roll_expression(
        &mut self,
        amount: &'s Amount,
        max_hp: i64,
        floor: Floor,
        workspace: &mut Workspace,
    ) -> Result<Roll> {
        let key = AmountKey::of(amount, max_hp, floor);
        if let Some(key) = &key
            && let Some(roll) = self.cache.amount(key)
        {
            return Ok(roll.clone());
        }
        let outcomes = self.evaluation(amount, max_hp, workspace).outcomes(&FormulaStats::default())?;
        let values = outcomes.len();
        let roll = Roll::of_outcomes_above(floor, outcomes)?;
        if let Some(key) = key {
            self.cache.keep_amount(key, roll.clone(), values);
        }
        Ok(roll)
    }

    /// An amount that does not roll, before rounding.
    pub fn exact(&mut self, amount: &Amount, max_hp: i64, workspace: &mut Workspace) -> Result<Rational> {
        self.evaluation(amount, max_hp, workspace).exact()
    }

    /// The damage that an attack formula gives.
    pub fn damage(&mut self, formula: &Amount, stats: &FormulaStats, workspace: &mut Workspace) -> Result<Roll> {
        formulas::damage(&mut self.formula_evaluation(formula, workspace), stats)
    }

    /// The chance that a hit formula gives: the mean of its rolls, each clamped to 0..1.
    pub fn chance(&mut self, formula: &Amount, stats: &FormulaStats, workspace: &mut Workspace) -> Result<Chance> {
        formulas::chance(&mut self.formula_evaluation(formula, workspace), stats)
    }

    fn formula_evaluation<'a>(&'a mut self, formula: &'a Amount, workspace: &'a mut Workspace) -> Evaluation<'a, 's> {
        // No formula can read max HP.
        self.evaluation(formula, 0, workspace)
    }

    pub fn evaluation<'a>(
        &'a mut self,
        amount: &'a Amount,
        max_hp: i64,
        workspace: &'a mut Workspace,
    ) -> Evaluation<'a, 's> {
        let state = &self.states[usize::from(self.is_at_defenders_key)];
        Evaluation { amount, max_hp, vars: self.scenario.vars(), state, dice: &mut self.dice, workspace }
    }
}
