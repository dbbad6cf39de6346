//! The next attack value at which a fight gets cheaper: its breakpoint.
//!
//! A monster of 70 HP takes 7 blows of 10 or 11, and 6 blows of 12. So one more point of attack may
//! change nothing, and the next may save a whole round of damage.

use super::min::first_where;
use crate::limits;
use crate::math::{Rational, Workspace};
use crate::model::{Key, Scenario};
use crate::rules::{Action, Luck, Resolver, StatGains};

/// Under a formula of the scenario's own, more attack may do less. So this many values are tried one by
/// one before bisection, which could step over a near breakpoint.
const TRIED_IN_TURN: i64 = 64;

/// The least attack above the hero's present one at which the monsters of `step` strike fewer
/// blows, or at which they can first be hurt. Misses and critical blows are left aside.
///
/// `None` if the step is no fight, costs nothing, or never gets cheaper, if the hero's attack is a roll, and
/// if the scenario is not plain, since the cost of a fight then does not follow from the usual blows.
pub fn next_attack(
    scenario: &Scenario,
    step: usize,
    gains: StatGains,
    resolver: &mut Resolver,
    workspace: &mut Workspace,
) -> Option<i64> {
    if !scenario.is_plain() || !scenario.steps()[step].has(Key::Hp) {
        return None;
    }
    let attack = resolver.hero_attack(gains, workspace).ok()?;
    if !attack.is_fixed() {
        return None;
    }
    // Losses may have gone on where the attack stopped at 0, and those do not count against what is added here.
    let gained = attack.low - resolver.hero_attack(StatGains::default(), workspace).ok()?.low;
    let mut cost_with = |extra: i64| {
        let gains = StatGains { attack: gained + extra, ..gains };
        worst_damage(step, gains, resolver, workspace)
    };
    let present_cost = cost_with(0).filter(|&cost| cost > 0)?;
    let mut is_cheaper = |extra| cost_with(extra).is_some_and(|cost| cost < present_cost);

    let has_own_formula = scenario.hero().has(Key::AttackFormula) || scenario.rules().has(Key::AttackFormula);
    let in_turn = if has_own_formula { TRIED_IN_TURN } else { 0 };
    let extra = match (1..=in_turn).find(|&extra| is_cheaper(extra)) {
        Some(extra) => extra,
        None => first_where(in_turn + 1..=limits::AMOUNT - attack.low, |extra| Ok(is_cheaper(extra))).ok()??,
    };
    Some(attack.low + extra)
}

/// All that the monsters deal if every roll goes against the hero; the greatest number there is if they
/// cannot be hurt. `None` if it cannot be worked out.
fn worst_damage(step: usize, gains: StatGains, resolver: &mut Resolver, workspace: &mut Workspace) -> Option<u128> {
    let effect = resolver.effect(step, gains, &Rational::ONE, workspace).ok()?;
    let fight = match &effect.action {
        Action::Fight(fight) => fight,
        Action::None | Action::Blows { .. } => return Some(0),
        Action::Stuck(_) | Action::Unwinnable(_) => return Some(u128::MAX),
    };
    let blows = fight.monster_blows(Luck::Worst, &mut workspace.meter).ok()?;
    Some(blows.saturating_mul(fight.monster.blow.high as u128))
}
