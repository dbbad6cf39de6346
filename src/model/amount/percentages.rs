//! Finding a percentage that is a share of nothing.
//!
//! `10 + 5%` would be 10.05, which nobody means. So a percentage must end up as a factor: at once, as in
//! `5% * atk`, or together with other shares, as in `atk * (100% + 10% - 70%)` or `atk * if(crit, 150%, 1)`.

use super::expr::{Expr, Factor, PickEntry, Weight};
use crate::math::Rational;

/// What a part of an amount is, as far as percentages go.
#[derive(Clone)]
enum PercentageRole {
    /// It has this percentage, which has yet to multiply something.
    Percentage(Rational),
    /// It may stand beside a percentage: `1`, `level * 2%`, `def / 100`.
    Share,
    /// Any other number.
    Quantity,
}

/// A percentage that can no longer become a factor.
struct Loose(Rational);

impl Expr {
    /// The first percentage that multiplies nothing. `10 + 5%` and `atk / 5%` have one; `5% * atk` has none.
    pub(super) fn loose_percentage(&self) -> Option<Rational> {
        match role_of(self, &[]) {
            Ok(PercentageRole::Percentage(share)) | Err(Loose(share)) => Some(share),
            Ok(PercentageRole::Share | PercentageRole::Quantity) => None,
        }
    }
}

/// `arguments` are the roles of the parameters, in the body of a define.
fn role_of(expr: &Expr, arguments: &[PercentageRole]) -> Result<PercentageRole, Loose> {
    match expr {
        Expr::Percent(share) => Ok(PercentageRole::Percentage(share.clone())),
        Expr::Number(number) if number.abs() <= Rational::ONE => Ok(PercentageRole::Share),
        Expr::Parameter(index) => Ok(arguments[*index].clone()),
        Expr::Product(factors) => role_of_product(factors, arguments),
        Expr::Sum(terms) => common_role(terms.iter().map(|term| &term.expr), arguments),
        Expr::Min(parts) | Expr::Max(parts) => common_role(parts, arguments),
        Expr::Clamp(clamp) => common_role([&clamp.value, &clamp.low, &clamp.high], arguments),
        Expr::Abs(part) => role_of(part, arguments),
        Expr::Power { base, exponent } => {
            refuse_percentage(exponent, arguments)?;
            role_of(base, arguments)
        }
        Expr::If(choice) => {
            // `if(30%, …)` is left to the evaluation, which explains how to write a chance.
            role_of(&choice.condition, arguments)?;
            common_role([&choice.then, &choice.otherwise], arguments)
        }
        Expr::Not(part) => role_of(part, arguments).and(Ok(PercentageRole::Quantity)),
        Expr::And(parts) | Expr::Or(parts) => {
            for part in parts {
                role_of(part, arguments)?;
            }
            Ok(PercentageRole::Quantity)
        }
        Expr::Pick(entries) => {
            check_weights(entries, arguments)?;
            common_role(entries.iter().map(|entry| &entry.expr), arguments)
        }
        Expr::Call { define, arguments: given } => {
            let roles: Result<Vec<_>, _> = given.iter().map(|argument| role_of(argument, arguments)).collect();
            role_of(&define.body, &roles?)
        }
        _ => {
            let mut parts = Vec::new();
            expr.for_each_part(|part| parts.push(part));
            for part in parts {
                refuse_percentage(part, arguments)?;
            }
            Ok(PercentageRole::Quantity)
        }
    }
}

fn refuse_percentage(expr: &Expr, arguments: &[PercentageRole]) -> Result<(), Loose> {
    match role_of(expr, arguments)? {
        PercentageRole::Percentage(share) => Err(Loose(share)),
        PercentageRole::Share | PercentageRole::Quantity => Ok(()),
    }
}

fn role_of_product(factors: &[Factor], arguments: &[PercentageRole]) -> Result<PercentageRole, Loose> {
    let multipliers = factors.iter().filter(|factor| !factor.divides).count();
    let mut role = PercentageRole::Quantity;
    for factor in factors {
        match role_of(&factor.expr, arguments)? {
            PercentageRole::Percentage(share) if factor.divides || multipliers == 1 => return Err(Loose(share)),
            PercentageRole::Quantity if !factor.divides => {}
            _ => role = PercentageRole::Share,
        }
    }
    Ok(role)
}

/// The role of parts that are added, or of which one is chosen. They must be of one sort.
fn common_role<'e>(
    parts: impl IntoIterator<Item = &'e Expr>,
    arguments: &[PercentageRole],
) -> Result<PercentageRole, Loose> {
    let mut percentage = None;
    let mut has_quantity = false;
    for part in parts {
        match role_of(part, arguments)? {
            PercentageRole::Percentage(share) => percentage = percentage.or(Some(share)),
            PercentageRole::Share => {}
            PercentageRole::Quantity => has_quantity = true,
        }
    }
    match percentage {
        Some(share) if has_quantity => Err(Loose(share)),
        Some(share) => Ok(PercentageRole::Percentage(share)),
        None if has_quantity => Ok(PercentageRole::Quantity),
        None => Ok(PercentageRole::Share),
    }
}

/// Weights may be percentages, but not beside a plain weight: `pick(0: 25%, 10)` would give 0 one time in five.
fn check_weights(entries: &[PickEntry], arguments: &[PercentageRole]) -> Result<(), Loose> {
    let is_a_count = |entry: &PickEntry| matches!(&entry.weight, Weight::Plain(weight) if *weight >= Rational::ONE);
    match common_role(entries.iter().filter_map(|entry| entry.weight.computed()), arguments)? {
        PercentageRole::Percentage(share) if entries.iter().any(is_a_count) => Err(Loose(share)),
        _ => Ok(()),
    }
}
