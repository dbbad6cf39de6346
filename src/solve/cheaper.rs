//! The next attack value at which a fight gets cheaper.

use crate::limits;
use crate::math::{Num, Workspace};
use crate::model::{Key, Scenario};
use crate::rules::{Lowerer, Luck, Stats};

/// Values tried one by one under a formula of the scenario's own, which may dip.
const TRIED_IN_TURN: i64 = 64;

/// The least attack above the hero's present one at which the monsters of `step` strike fewer
/// blows, or at which they can first be hurt. Misses and critical blows are left aside.
///
/// `None` if the step is no fight, costs nothing, or never gets cheaper, or if the hero's attack is a roll.
pub fn next_attack(
    scenario: &Scenario,
    step: usize,
    stats: Stats,
    lowerer: &mut Lowerer,
    ws: &mut Workspace,
) -> Option<i64> {
    scenario.steps()[step].get(Key::Hp)?;
    let attack = lowerer.hero_attack(stats, ws).ok().filter(|attack| attack.is_fixed())?.low;
    let mut cost = |more: i64| {
        let effect = lowerer.effect(step, Stats { attack: stats.attack + more, ..stats }, &Num::ONE, ws).ok()?;
        let Some(fight) = effect.fight() else { return Some(u128::MAX) };
        Some(fight.monster_blows(Luck::Worst, &mut ws.meter).ok()?.saturating_mul(fight.monster.blow.high as u128))
    };
    let now = cost(0).filter(|&cost| cost > 0)?;
    let own_formula = scenario.hero().has(Key::AttackFormula) || scenario.rules().has(Key::AttackFormula);
    let (mut same, mut cheaper) = (0, 1);
    while cost(cheaper)? >= now {
        same = cheaper;
        cheaper = Some(if own_formula && same < TRIED_IN_TURN { same + 1 } else { 2 * same })
            .filter(|&more| more < limits::AMOUNT)?;
    }
    while cheaper - same > 1 {
        let middle = same.midpoint(cheaper);
        *if cost(middle)? < now { &mut cheaper } else { &mut same } = middle;
    }
    Some(attack + cheaper)
}
