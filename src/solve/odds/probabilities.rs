//! One pass over the probabilities of a scenario, with the table of its steps and the points of its chart.

use super::context::{Mode, OddsContext};
use super::extremes::Extremes;
use super::hero_distribution::HeroDistribution;
use super::question::OddsQuery;

use crate::control::Progress;
use crate::diagnostic::Result;

use crate::rules::{EffectTarget, Occurrence};

use crate::solve::result::{Detail, Recorder, RunResult, When};

/// What a pass found. Each probability falls short of the truth by at most `dropped`.
pub struct Probabilities {
    /// The answer, but for its three probabilities.
    pub run: RunResult,
    pub died: f64,
    /// The probability of getting to the end, or to where the hero is stuck.
    pub finished: f64,
    pub dropped: f64,
    pub work: u64,
    /// The single runs, which were played alongside.
    pub extremes: Extremes,
}

/// How far a pass goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// As long as anyone is alive, in the distribution or in the single runs.
    WhileAlive,
    /// To the end even if all the probability is gone, for a hero who is known to be able to get there.
    ToTheEnd,
}

/// Follows the probabilities through the scenario, dropping less than `cut` at a time.
pub fn follow(question: OddsQuery, cut: f64, detail: Detail, extent: Extent) -> Result<Probabilities> {
    let OddsQuery { scenario, order, control } = question;
    let mut context = OddsContext::new(Mode::Probabilities { cut }, control);
    context.wants_rounds = detail.steps;
    let mut schedule = question.schedule(&mut context.workspace)?;
    let mut pass = Pass {
        recorder: Recorder::new(order, detail, &mut schedule.resolver, &mut context.workspace)?,
        context,
        heroes: HeroDistribution::certain(schedule.start),
        extremes: Extremes::new(schedule.start, scenario.has_potions()),
    };
    let total = order.occurrences(scenario);
    let mut done = 0;
    while (extent == Extent::ToTheEnd || pass.heroes.alive() || pass.extremes.alive())
        && let Some(occurrence) = schedule.next(&mut pass.context.workspace)?
    {
        control.report(Progress::Run { done, total });
        let played = pass.play(When::of_occurrence(done, &occurrence), &occurrence);
        played.map_err(|error| scenario.in_step(occurrence.step, error))?;
        done += 1;
        pass.context.workspace.meter.forecast(done, total)?;
    }
    pass.finish(detail)
}

/// A pass that is under way.
struct Pass {
    recorder: Recorder,
    context: OddsContext,
    heroes: HeroDistribution,
    extremes: Extremes,
}

impl Pass {
    fn play(&mut self, when: When, occurrence: &Occurrence) -> Result<()> {
        let Self { recorder, context, heroes, extremes } = self;
        context.died = 0.0;
        context.rounds = None;
        let may_die = extremes.play(occurrence, &mut context.workspace.meter)?;
        occurrence.approach(heroes, context)?;
        let before = if recorder.charts(when.position) { heroes.summary(&context.workspace).hp } else { None };
        occurrence.happen(heroes, context)?;

        recorder.death(when.row, context.died);
        if let Some(row) = recorder.row(when.row) {
            row.reach(context.rounds);
            row.may_die |= may_die;
            row.may_be_dead = extremes.may_have_died();
        }
        let stuck = occurrence.effect.stuck();
        if let Some(why) = stuck {
            recorder.stuck(when, why, 0.0);
        }
        recorder.leave(when, before, !heroes.alive() || stuck.is_some(), || Ok(heroes.summary(&context.workspace)))
    }

    fn finish(mut self, detail: Detail) -> Result<Probabilities> {
        let mut run = self.recorder.result;
        let at_end = self.heroes.summary(&self.context.workspace);
        if run.stuck_at.is_none() {
            run.last = at_end.hp;
            if detail.steps {
                run.distribution = self.heroes.hp_bins(&mut self.context.workspace)?;
            }
        }
        run.rolled = true;
        Ok(Probabilities {
            work: self.context.workspace.meter.work_done(),
            died: run.death,
            run,
            finished: at_end.alive,
            dropped: self.context.dropped,
            extremes: self.extremes,
        })
    }
}
