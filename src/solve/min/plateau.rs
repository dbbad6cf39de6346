//! Whether two values of a key make the same game, so that a scan can skip what lies between.

use crate::control::Control;
use crate::error::Result;
use crate::math::{Num, Workspace};
use crate::model::{Key, Knob, Scenario};
use crate::rules::{Action, Effect, Fight, Kit, Lowerer, Luck, Order, Roll, Script, Stats};

/// Whether the steps as listed have the same effects in both.
pub fn same_as_listed(low: &Scenario, high: &Scenario, control: &Control) -> Result<bool> {
    let ws = &mut Workspace::new(control);
    let (mut low, mut high) = (Script::new(low, Order::Listed, ws)?, Script::new(high, Order::Listed, ws)?);
    let mut same = low.start == high.start;
    while same && let Some((low, high)) = low.next(ws)?.zip(high.next(ws)?) {
        same = same_effect(&low.effect, &high.effect);
    }
    Ok(same)
}

/// Whether each step has the same effect in both, whatever comes before it.
pub fn same_in_any_order(low: &Scenario, high: &Scenario, knob: &Knob, control: &Control) -> Result<bool> {
    let ws = &mut Workspace::new(control);
    let steps = low.steps();
    let gains =
        steps.iter().any(|step| [Key::GainAttack, Key::GainDefense, Key::GainMaxHp].iter().any(|&key| step.has(key)));
    let (mut low, mut high) = (Lowerer::new(low, ws)?, Lowerer::new(high, ws)?);
    // Gains only push these two keys further, so compare the weakest hero with the strongest.
    let all = high.all_gains(ws)?;
    let strongest = match knob {
        Knob::Hero(Key::Attack) => Stats { attack: all.attack, ..Stats::default() },
        Knob::Hero(Key::Defense) => Stats { defense: all.defense, ..Stats::default() },
        _ if gains => return Ok(false),
        _ => Stats::default(),
    };
    for step in 0..steps.len() {
        let weak = low.effect(step, Stats::default(), &Num::ONE, ws)?;
        if (gains && weak.stuck().is_some()) || !same_effect(&weak, &high.effect(step, strongest, &Num::ONE, ws)?) {
            return Ok(false);
        }
    }
    Ok(low.start(ws)? == high.start(ws)?)
}

fn same_effect(a: &Effect, b: &Effect) -> bool {
    let same_action = match (&a.action, &b.action) {
        (Action::Fight(a), Action::Fight(b)) => same_fight(a, b),
        (a, b) => a == b,
    };
    same_action
        && same_kit(&a.kit, &b.kit)
        && same_kit(&a.kit_after, &b.kit_after)
        && (a.gain_max_hp, &a.shield) == (b.gain_max_hp, &b.shield)
        && same_up_to(&a.heal, &b.heal, a.kit_after.cap)
}

/// Whether two rolls are the same, if all from `enough` up is as good.
fn same_up_to(a: &Roll, b: &Roll, enough: i64) -> bool {
    let capped = |roll: &Roll| (*roll.dist()).clone().at_most(enough);
    a == b || (a.low.min(enough) == b.low.min(enough) && capped(a) == capped(b))
}

fn same_kit(a: &Kit, b: &Kit) -> bool {
    let pulses = |kit: &Kit| kit.regen.map(|regen| (regen.amount.min(kit.cap), regen.bonus.min(kit.cap)));
    (a.cap, a.drink_at, pulses(a)) == (b.cap, b.drink_at, pulses(b)) && same_up_to(&a.potion, &b.potion, a.cap)
}

fn same_fight(a: &Fight, b: &Fight) -> bool {
    let same_length = match a.has_fixed_length() && b.has_fixed_length() {
        true => a.blows_per_monster(Luck::Best) == b.blows_per_monster(Luck::Best),
        false => a.hp == b.hp && same_up_to(&a.hero.blow, &b.hero.blow, a.hp.high),
    };
    same_length && a.hero.interval == b.hero.interval && a.monster == b.monster
}
