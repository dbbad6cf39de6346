//! Sums with many terms that roll.
//!
//! To add one term after another takes time as the square of their number. So equal terms are rolled together, and
//! the others are added in pairs, then in pairs of pairs, and so on.

use super::Outcomes::{self, Rolled};
use super::{Evaluation, Frame};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Dice;
use crate::model::amount::expr::{Addend, Expr};

/// A sum with no more terms is quickest from left to right.
pub const FEW_TERMS: usize = 16;

impl Evaluation<'_, '_> {
    pub(super) fn long_sum(&mut self, terms: &[Addend], frame: Frame) -> Result<Outcomes> {
        let (rolled, others): (Vec<_>, Vec<_>) = terms.iter().partition(|term| term.expr.contents().rolls);
        if rolled.len() > limits::ROLLED_TERMS {
            return Err(Error::limit("this sum is past the limit of 1e4 terms that roll")
                .with_help("roll like dice together, as in `100d6`"));
        }
        let mut kinds: Vec<(&Addend, i64)> = Vec::new();
        for term in rolled {
            match kinds.iter_mut().find(|(kind, _)| *kind == term) {
                Some((_, copies)) => *copies += 1,
                None => kinds.push((term, 1)),
            }
        }

        // Like the bits of a counter: each sum here is of twice as many terms as the next, or more.
        let mut sums: Vec<(Outcomes, usize)> = Vec::new();
        for (term, copies) in others.into_iter().map(|term| (term, 1)).chain(kinds) {
            let mut sum = self.copies_of(&term.expr, copies, frame)?;
            if term.subtracted {
                sum = sum.negated();
            }
            let mut size = 1;
            while let Some((earlier, _)) = sums.pop_if(|(_, earlier_size)| *earlier_size == size) {
                sum = self.add(earlier, sum)?;
                size *= 2;
            }
            sums.push((sum, size));
        }
        sums.into_iter().rev().try_fold(Outcomes::default(), |total, (sum, _)| self.add(sum, total))
    }

    /// The total of so many independent rolls of `expr`.
    fn copies_of(&mut self, expr: &Expr, copies: i64, frame: Frame) -> Result<Outcomes> {
        if let Expr::Dice { count, sides } = *expr
            && count * copies <= limits::DICE
        {
            return Ok(Outcomes::whole(self.dice.total(Dice::plain(count * copies, sides), self.workspace)?));
        }
        match self.evaluate(expr, frame)? {
            Rolled { numerators, denominator } => {
                Ok(Rolled { numerators: numerators.sum_of_copies(copies, self.workspace)?.into(), denominator })
            }
            one => (1..copies).try_fold(one.clone(), |sum, _| sum.plus(one.clone(), self.workspace)),
        }
    }

    fn add(&mut self, left: Outcomes, right: Outcomes) -> Result<Outcomes> {
        match (&left, &right) {
            (Rolled { numerators: left, denominator: 1 }, Rolled { numerators: right, denominator: 1 }) => {
                Ok(Outcomes::whole(left.plus_with_long_tails(right, self.workspace)?.into()))
            }
            _ => left.plus(right, self.workspace),
        }
    }
}
