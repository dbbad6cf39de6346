//! A plain run without chance: one hero plays each occurrence in turn, in time linear in their number.

use super::result::{Detail, HpSummary, Recorder, RunResult, Survivors, When};
use crate::control::{Control, Progress};
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::model::Scenario;
use crate::rules::{Luck, Occurrence, Order, Schedule, SingleHero};

/// Occurrences between two reports of progress: a few milliseconds of work.
const REPORT_EVERY: u64 = 1 << 16;

/// The run, or `None` as soon as something is rolled.
pub fn run_if_fixed(scenario: &Scenario, order: Order, detail: Detail, control: &Control) -> Result<Option<RunResult>> {
    let workspace = &mut Workspace::new(control);
    let mut schedule = Schedule::new(scenario, order, workspace)?;
    let mut recorder = Recorder::new(order, detail, &mut schedule.resolver, workspace)?;
    // Nothing is rolled, so either luck will do.
    let mut hero = SingleHero::new(schedule.start, Luck::Worst);
    if detail.trace {
        hero = hero.traced();
    }
    let total = order.occurrences(scenario);
    let mut done = 0;
    while hero.vitals.alive()
        && let Some(occurrence) = schedule.next(workspace)?
    {
        if has_chance(&occurrence, detail) {
            return Ok(None);
        }
        let played = play(When::of_occurrence(done, &occurrence), &occurrence, &mut hero, &mut recorder, workspace);
        played.map_err(|error| scenario.in_step(occurrence.step, error))?;
        done += 1;
        if done.is_multiple_of(REPORT_EVERY) {
            control.report(Progress::Run { done, total });
        }
    }
    recorder.end_alone(hero.vitals.hp, hero);
    Ok(Some(recorder.result))
}

#[inline]
fn has_chance(occurrence: &Occurrence, detail: Detail) -> bool {
    // Rolls that cannot change a fight's length change nothing but its trace.
    let traces_a_roll = detail.trace
        && occurrence.effect.fight().is_some_and(|fight| !fight.hero.blow.is_fixed() || !fight.hp.is_fixed());
    traces_a_roll || !occurrence.effect.is_fixed()
}

#[inline]
fn play(
    when: When,
    occurrence: &Occurrence,
    hero: &mut SingleHero,
    recorder: &mut Recorder,
    workspace: &mut Workspace,
) -> Result<()> {
    if let Some(trace) = &mut hero.trace {
        trace.step = occurrence.step;
    }
    occurrence.approach(hero, &mut workspace.meter)?;
    let before = HpSummary::exactly(hero.vitals.hp);
    hero.lowest = i64::MAX;
    occurrence.happen(hero, &mut workspace.meter)?;

    if let Some(row) = recorder.row(when.row) {
        row.reach(occurrence.effect.fight().map(|fight| fight.rounds(Luck::Worst) as f64));
    }
    let is_dead = !hero.vitals.alive();
    recorder.wounds(when, hero, is_dead);
    if is_dead {
        recorder.death(when.row, 1.0);
    }
    let stuck = occurrence.effect.stuck();
    if let Some(why) = stuck {
        recorder.stuck(when, why, 0.0);
    }
    recorder.leave(when, Some(before), is_dead || stuck.is_some(), || Ok(Survivors::alone(&hero.vitals)))
}
