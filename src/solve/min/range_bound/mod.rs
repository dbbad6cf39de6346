//! One pass that settles a whole range of values, where more may hurt.
//!
//! Each number of the scenario must move only one way, so that the two ends of the range bracket it. Think of
//! the heroes of all the values as playing side by side, with rolls that are paired by their quantiles. They
//! differ a little in HP, and mostly make the same *turns*: they drink after the same blow, have their
//! regeneration reset by the same blow, and fell each monster with the same blow. While they do, more HP is
//! better after all.
//!
//! So the pass follows only those runs in which all the heroes surely make the same turns, and drops the others.
//! It follows an HP that none of them exceeds: where that runs out, all are dead, and each value fails at least
//! that often. Or it follows an HP that none is below: where that lasts, each survives. Whatever is dropped, or
//! cannot be followed, only weakens the bound. The narrower the range, the closer the bound is to a plain run.
//!
//! Without chance there is only one run, so a drink that is in doubt is not dropped but followed both ways. Every
//! value fails if all the ways do.
//!
//! | File | Job |
//! | --- | --- |
//! | `brackets` | A number, a roll and the rules of healing, from both ends of the range. |
//! | `heroes` | The runs that are followed, and what time, blows and heals do to them. |
//! | `fight` | What a fight does to them. |
//!
//! This restates some of the rules, which is worth it because it proves least values that a sample can only suggest.
//! The bound ends at the first `gain_shield` or rolled `hits`, and holds only for the listed order.

mod brackets;
mod fight;
mod heroes;

use brackets::{Bracket, Healing, RollRole, Rolls};
use heroes::{BoundContext, Heroes};

use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::model::{Key, Scenario};
use crate::rules::{Action, Effect, LastPulse, Luck, Order, Part, Roll, Schedule, StatGains};
use crate::solve::result::RunResult;
use crate::solve::target::SurvivalTarget;

/// Taken off every bound, for the rounding of sums of floats. That is many times smaller.
const SAFETY_MARGIN: f64 = 1e-9;
/// What may be dropped at a time for speed, as a share of the chance of failure that the target allows.
const CUT_PER_FAILURE: f64 = 1e-7;
/// The cut is never deeper than this, far within the safety margin.
const DEEPEST_CUT: f64 = 1e-15;

/// What is to be shown of every value of a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    AllFail,
    AllSurvive,
}

/// Whether `claim` is sure to hold of `target` in the listed order, for the scenarios at the two `ends` of a
/// range and all between. False says nothing.
pub fn shows(claim: Claim, ends: [&Scenario; 2], target: SurvivalTarget, control: &Control) -> Result<bool> {
    if claim == Claim::AllSurvive && target.is_certainty() {
        return Ok(false);
    }
    let is_met = |survival, death| target.met_by(&RunResult { survival, death, ..RunResult::default() });
    let is_enough = |chance: f64| match claim {
        Claim::AllFail => chance > 0.0 && !is_met(1.0 - chance, chance),
        Claim::AllSurvive => chance > 0.0 && is_met(chance, 1.0 - chance),
    };
    let allowed_failure = 1.0 / (1.0 + target.log_odds().exp());
    let cut = (allowed_failure * CUT_PER_FAILURE).max(DEEPEST_CUT);
    let is_settled = |so_far, at_most| is_enough(so_far) || !is_enough(at_most);
    least_chance(claim, ends, cut, is_settled, control).map(is_enough)
}

/// A chance of failure or of survival, as `claim` asks, that every value of the range has at least. The pass ends
/// early if the question `is_settled` by the chance so far and the most that it can come to.
pub fn least_chance(
    claim: Claim,
    ends: [&Scenario; 2],
    cut: f64,
    is_settled: impl Fn(f64, f64) -> bool,
    control: &Control,
) -> Result<f64> {
    let mut workspace = Workspace::new(control);
    let mut first = Schedule::new(ends[0], Order::Listed, &mut workspace)?;
    let mut last = Schedule::new(ends[1], Order::Listed, &mut workspace)?;
    let luck = if claim == Claim::AllFail { Luck::Best } else { Luck::Worst };
    let resets = ends[0].hero().flag(Key::RegenReset) == Some(true);
    let rolls = Rolls::new(luck, ends.iter().any(|end| end.has_potions()), resets);
    let mut context =
        BoundContext { workspace, rolls, luck, cut, scale: 1.0, failed: 0.0, copied: 0.0, rounding: SAFETY_MARGIN };
    let Some(mut heroes) = at_the_start(ends[0], [&mut first, &mut last], &mut context)? else { return Ok(0.0) };

    let mut now = 0;
    while let (Some(first), Some(last)) = (first.next(&mut context.workspace)?, last.next(&mut context.workspace)?) {
        let effects = [&*first.effect, &*last.effect];
        let healing = Healing::of(effects.map(|effect| &*effect.healing), &mut context)?;
        heroes.wait(first.at - now, LastPulse::Deferred, &healing, &mut context)?;
        now = first.at;
        play(&mut heroes, effects, &healing, &mut context)?;

        let so_far = if claim == Claim::AllFail { context.least_failure() } else { 0.0 };
        if heroes.is_empty() || is_settled(so_far, so_far + heroes.total(&context)) {
            return Ok(so_far);
        }
    }
    Ok(if claim == Claim::AllFail { context.least_failure() } else { heroes.total(&context) - context.rounding })
}

/// `None` if the heroes cannot be followed.
///
/// A shield at the start counts as HP above the cap, which no heal touches. That is exact for a hero who is at full
/// HP as long as it lasts, and for whom a blow on it could be no cause to drink or to reset regeneration.
fn at_the_start(
    scenario: &Scenario,
    schedules: [&mut Schedule; 2],
    context: &mut BoundContext,
) -> Result<Option<Heroes>> {
    let [first, last] = [schedules[0].start, schedules[1].start];
    if first.potions != last.potions || first.clock != last.clock {
        return Ok(None);
    }
    if first.shield > 0 || last.shield > 0 {
        if scenario.hero().has(Key::StartHp) && first.hp != last.hp {
            // A hero who is full at both ends of the range need not be so between them.
            return Ok(None);
        }
        let lowest_hp = first.hp.min(last.hp);
        for schedule in schedules {
            let healing = schedule.resolver.healing(StatGains::default(), &mut context.workspace)?;
            let gains = schedule.resolver.all_gains(&mut context.workspace)?;
            let stays_full = schedule.start.hp == healing.cap && gains.max_hp == 0;
            if !stays_full || healing.drink_at >= lowest_hp || healing.regen_reset_by(true).is_some() {
                return Ok(None);
            }
        }
    }
    let hp = Bracket::of(first.hp + first.shield, last.hp + last.shield);
    Ok(Some(Heroes::certain(hp, first.potions, first.clock, context)))
}

/// One step. Where a part of it cannot be followed, all heroes are dropped.
fn play(heroes: &mut Heroes, [first, last]: [&Effect; 2], healing: &Healing, context: &mut BoundContext) -> Result<()> {
    // Every field is named, so that a new one does not compile until it is played.
    let Effect { healing: _, wait, action, gain_max_hp, gain_potions, stats_after: _, healing_after, heal, shield } =
        first;
    let healing_after = Healing::of([healing_after, &last.healing_after], context)?;
    Part::in_order(|part| {
        match part {
            Part::Wait if *wait != last.wait => heroes.drop_all(),
            Part::Wait => heroes.wait(*wait, LastPulse::Included, healing, context)?,
            Part::Encounter => encounter(heroes, [action, &last.action], healing, context)?,
            Part::Gains if *gain_potions != last.gain_potions => heroes.drop_all(),
            Part::Gains => {
                let max_hp =
                    context.paired([&Roll::fixed(*gain_max_hp), &Roll::fixed(last.gain_max_hp)], RollRole::Heal)?;
                heroes.heal(&max_hp, &healing_after, context)?;
                heroes.gain_potions(*gain_potions);
            }
            Part::Heal => {
                heroes.heal(&*context.paired([heal, &last.heal], RollRole::Heal)?, &healing_after, context)?
            }
            Part::Shield if shield.high > 0 || last.shield.high > 0 => heroes.drop_all(),
            Part::Takes | Part::Shield | Part::Do | Part::Reduce => {}
        }
        Ok(())
    })
}

fn encounter(heroes: &mut Heroes, actions: [&Action; 2], healing: &Healing, context: &mut BoundContext) -> Result<()> {
    match actions {
        [Action::None, Action::None] => {}
        [Action::Stuck(_), Action::Stuck(_)] => {
            context.failed += heroes.total(context);
            heroes.drop_all();
        }
        [Action::Blows { blow, hits, interrupts }, Action::Blows { blow: last_blow, hits: last_hits, .. }]
            if hits == last_hits && hits.is_fixed() =>
        {
            let blow = context.paired([blow, last_blow], RollRole::Blow)?;
            heroes.take_blows(&blow, hits.low as u128, *interrupts, healing, context)?;
        }
        [Action::Fight(first), Action::Fight(last)] => fight::play(heroes, [first, last], healing, context)?,
        _ => heroes.drop_all(),
    }
    Ok(())
}
