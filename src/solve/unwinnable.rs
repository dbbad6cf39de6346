//! How a fight ends whose monster the hero cannot hurt.
//!
//! To a search it matters only that nobody gets through, so the solvers of plain scenarios stop there. A run must
//! also tell whether the hero dies or fights for ever. That mostly follows from the monster's blows and the hero's
//! regeneration alone, however much HP there is. Otherwise the referee plays the fight.

use super::result::{Detail, RunResult, StepResult};
use super::scripted;
use super::target::TOLERANCE;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::model::{Amount, Key, Owner, Parameter, Scenario};
use crate::rules::{Action, Order, Schedule, Stuck};

#[derive(Clone, Copy, PartialEq)]
enum FightEnding {
    Death,
    Never,
    /// Only playing it can tell.
    Open,
}

/// `run`, which the solvers of plain scenarios gave, with any such fight played to its end.
pub fn play_out(
    mut run: RunResult,
    scenario: &Scenario,
    order: Order,
    detail: Detail,
    control: &Control,
) -> Result<RunResult> {
    let has_met_one = matches!(run.stuck_at, Some((_, Stuck::CannotHurt)));
    let may_roll_no_monster = || scenario.steps().iter().any(|step| step.amount(Key::Count).is_some_and(Amount::rolls));
    if !scenario.is_plain() || !(has_met_one || (run.death > 0.0 && may_roll_no_monster())) {
        return Ok(run);
    }
    match ending(scenario, order, has_met_one, control)? {
        None | Some(FightEnding::Never) => Ok(run),
        Some(FightEnding::Death) if !detail.trace => {
            run.unhurt_step = run.stuck_at.take().map(|(step, _)| step);
            count_the_stuck_as_dead(&mut run);
            Ok(run)
        }
        Some(FightEnding::Open) if outlasts_it_under_a_cap(&run, scenario, order, control) => Ok(run),
        Some(_) => Ok(scripted::run(scenario, order, detail, control)?.unwrap_or(run)),
    }
}

/// That of the first such fight in `order`, if there is one. An error on the way is past where the run has ended.
fn ending(scenario: &Scenario, order: Order, has_met_one: bool, control: &Control) -> Result<Option<FightEnding>> {
    let workspace = &mut Workspace::new(control);
    let mut schedule = Schedule::new(scenario, order, workspace)?;
    while let Ok(Some(occurrence)) = schedule.next(workspace) {
        match occurrence.effect.action {
            Action::Unwinnable(_) => return Ok(Some(FightEnding::Open)),
            Action::Stuck(Stuck::CannotHurt) if has_met_one => {}
            _ => continue,
        }
        let step = occurrence.step;
        let in_step = |error| scenario.in_step(step, error);
        let resolver = &mut schedule.resolver;
        let monster = resolver.monster_attack(step, occurrence.stats, &occurrence.kept, workspace).map_err(in_step)?;
        let count = resolver.count(Owner::Step(step), Key::Count, workspace)?;
        let interrupts = scenario.steps()[step].interrupts();

        // Sooner or later a hero with a cap meets a long enough run of the hardest blows.
        let is_worn_down = match &occurrence.effect.healing.regen {
            None => true,
            Some(regen) => !scenario.unlimited() && monster.can_outpace(regen, count.low, interrupts),
        };
        return Ok(Some(match monster.blow.high {
            0 => FightEnding::Never,
            _ if is_worn_down => FightEnding::Death,
            _ => FightEnding::Open,
        }));
    }
    control.check().map(|()| None)
}

/// Unlimited HP can rise for ever, and so cannot be played to the end. But without potions more HP never hurts, so
/// whoever gets as far with a cap, and never dies there, never dies without one.
fn outlasts_it_under_a_cap(run: &RunResult, scenario: &Scenario, order: Order, control: &Control) -> bool {
    /// The cap is so many times the HP that most heroes have had, so that it seldom matters before the fight.
    const HEADROOM: i64 = 2;
    if !scenario.unlimited() || scenario.has_potions() || run.stuck_at.is_none() {
        return false;
    }
    let highest = run.steps.iter().filter_map(|row| row.hp).map(|hp| hp.p90).fold(run.start_hp, i64::max);
    let capped = scenario.with_parameter(&Parameter::Hero(Key::MaxHp), highest.saturating_mul(HEADROOM));
    let played = capped.and_then(|capped| scripted::run(&capped, order, Detail::default(), control));
    let is_safe_where_stuck = |(capped, plain): (&StepResult, &StepResult)| !plain.stuck || !capped.may_die;
    // More deaths before the fight could hide those in it.
    let loses_no_more = |played: &RunResult| played.stuck >= run.stuck * (1.0 - TOLERANCE);
    matches!(played, Ok(Some(played)) if loses_no_more(&played) && played.steps.iter().zip(&run.steps).all(is_safe_where_stuck))
}

fn count_the_stuck_as_dead(run: &mut RunResult) {
    let stuck = std::mem::take(&mut run.stuck);
    run.death += stuck;
    // The blow that kills is not known.
    run.closest = None;
    run.lost = None;
    for row in run.steps.iter_mut().filter(|row| row.stuck) {
        row.stuck = false;
        row.death += stuck;
        row.may_die = true;
        row.may_be_dead = true;
        row.lost = None;
    }
    if let Some(last) = run.course.last_mut() {
        last.after = None;
        last.alive = 0.0;
    }
}
