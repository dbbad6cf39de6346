//! Advice where the values of all states are known. The first lesson has the states that best play comes to.

use std::collections::BTreeMap;

use super::advisor::{Advisor, Observation, stake, thinned};
use super::figure::Figure;
use super::learn::UNBOUNDED;
use super::options::{Options, is_better, usual};
use super::polish::{Contest, Judge, PRICE};
use super::space::Space;
use super::survey::MoveMap;
use super::tactic::{Tactic, TacticCondition, TacticTest, Topic};
use super::traffic::Traffic;
use super::{BestQuery, BestResult};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::Interval;
use crate::solve::scripted::slices::SliceId;
use crate::solve::target::TOLERANCE;

/// Rules are fitted at most so many times. They seldom change after the third.
const MAX_LESSONS: usize = 6;
/// Each lesson adds about so many states for each hero's moves, and for each step. More hardly move a bound.
const STATES_PER_LESSON: usize = 1500;
/// Advice is good if it loses less than this share of what best play gives.
const GOOD_ENOUGH: f64 = 0.02;
/// There is no further lesson after this much work, with good advice and without.
const WORK_WITH_GOOD_ADVICE: u64 = WorkMeter::SECOND / 50;
const WORK_WITHOUT_GOOD_ADVICE: u64 = 2 * WorkMeter::SECOND;
const WORK_FOR_POLISH: u64 = WorkMeter::SECOND / 2;
/// The work of weighing one state, and that of writing a tactic into one step.
const WORK_PER_STATE: u64 = 2 * WorkMeter::SCALAR;
const WORK_PER_STEP: u64 = 1000 * WorkMeter::SCALAR;

/// Goes by the exact figure of each tactic. Its champion's is in the result, so that the search can be stopped.
struct ExactJudge<'j> {
    question: BestQuery<'j>,
    result: &'j mut BestResult,
    work: u64,
}

impl Judge for ExactJudge<'_> {
    fn prefers(&mut self, tactic: &Tactic, handicap: f64) -> Result<bool> {
        let scenario = tactic.written_into(self.question.scenario)?;
        let (figure, work) = BestQuery { scenario: &scenario, ..self.question }.exact_figure()?;
        self.work += work + WORK_PER_STEP * scenario.steps().len() as u64;
        let BestResult { optimum, as_written, advised, .. } = *self.result;
        // Rules that leave a gap can have the hero wait where best play may not.
        let is_allowed = optimum.is_none_or(|optimum| figure <= optimum * (1.0 + TOLERANCE));
        let wins = is_allowed && !is_better(as_written.value, figure) && is_better(figure - handicap, advised.value);
        if wins {
            self.result.follow(tactic.clone(), scenario, Figure::exact(figure));
        }
        Ok(wins)
    }

    fn work(&self) -> u64 {
        self.work
    }
}

/// Puts in `result` each tactic that is better than those before it, and the map.
pub fn advise(question: BestQuery, space: &mut Space, options: &Options, result: &mut BestResult) -> Result<()> {
    let program = space.program();
    let mut traffic = Traffic::of(space, options, &|space, slice| options.worths(space, slice).best_picks())?;
    result.map = MoveMap::of(space, options, &traffic);
    let best = result.value();
    let price = PRICE * question.stake(best, result.as_written.value);
    let mut contest = Contest::new(question.scenario, ExactJudge { question, result, work: 0 }, price);
    if program.scenario.is_timeline() {
        return contest
            .enter(Tactic::of_occurrences(program, |position| !traffic.skipped.contains(&position)))
            .map(drop);
    }

    let mut advisor = Advisor::new(program, question.control);
    for lesson in 1..=MAX_LESSONS {
        if contest.judge.result.advice_is_best() {
            break;
        }
        advisor.add_lesson(observe(space, options, &traffic)?);
        // The polish takes away what is not worth its price, but adds little.
        let tactic = advisor.tactic(price / 2.0, 0.0)?;
        space.charge(std::mem::take(&mut advisor.work))?;
        contest.enter(tactic.clone())?;
        let is_good = contest.judge.result.advised.value >= best * (1.0 - GOOD_ENOUGH);
        let allowed = if is_good { WORK_WITH_GOOD_ADVICE } else { WORK_WITHOUT_GOOD_ADVICE };
        if lesson == MAX_LESSONS || space.work_done() + contest.judge.work > allowed.min(question.work) {
            break;
        }
        traffic = Traffic::of(space, options, &|space, slice| picks_at(&tactic, space, slice))?;
    }
    contest.adopt_own_rules(program)?;
    contest.polish(WORK_FOR_POLISH.min(question.work))
}

fn observe(space: &mut Space, options: &Options, traffic: &Traffic) -> Result<Vec<Observation>> {
    let mut slices_by_topic: BTreeMap<Topic, Vec<_>> = BTreeMap::new();
    for (slice, visits) in &traffic.visits {
        let choices = space.choices(*slice).unwrap_or_default();
        let extremes = options.worths(space, *slice).extremes();
        let stakes: Vec<_> =
            extremes.zip(visits).map(|(extremes, visits)| visits * stake(choices[0], extremes)).collect();
        slices_by_topic.entry(space.occasion(*slice).topic).or_default().push((*slice, visits, stakes));
        space.charge(visits.len() as u64 * WORK_PER_STATE)?;
    }

    let mut observations = Vec::new();
    for (topic, slices) in slices_by_topic {
        let parts = Advisor::parts(space.program(), topic);
        let states = slices.iter().flat_map(|(slice, visits, stakes)| {
            let hps = space.hps(*slice).intervals().iter().flat_map(|hps| hps.values());
            hps.zip(*visits).zip(stakes).map(|((hp, &visits), &stake)| ((*slice, hp, visits), stake))
        });
        for of_slice in thinned(states, STATES_PER_LESSON).chunk_by(|first, second| first.0.0 == second.0.0) {
            let ((slice, _, _), _) = of_slice[0];
            let worths = options.worths(space, slice);
            for &((_, hp, visits), stands_for) in of_slice {
                let choices = space.choices(slice).unwrap_or_default().iter().enumerate();
                let worth_of = |choice| visits * stands_for * worths.of(choice)[space.index((slice, hp))];
                observations.push(Observation {
                    occasion: space.occasion(slice),
                    seen: parts.iter().map(|&part| space.see((slice, hp), part)).collect(),
                    worths: choices.map(|(index, &choice)| (choice, worth_of(index))).collect(),
                });
            }
        }
    }
    Ok(observations)
}

/// The index of the choice that `tactic` makes at each state of a slice.
fn picks_at(tactic: &Tactic, space: &Space, slice: SliceId) -> Vec<usize> {
    // Only one HP differs along a slice, and a part is fixed or rises with it. So each rule comes down to bounds on that.
    let hero_hps = |when: &TacticCondition| {
        when.0.iter().try_fold(UNBOUNDED, |hps, &TacticTest { part, bounds, .. }| {
            let rest = space.see((slice, 0), part)?;
            if space.see((slice, 1), part)? == rest {
                return bounds.contains(rest).then_some(hps);
            }
            Some(hps.meet(Interval::new(bounds.low.saturating_sub(rest), bounds.high.saturating_sub(rest))))
        })
    };
    let choices = space.choices(slice).unwrap_or_default();
    let rules = tactic.rules_on(space.occasion(slice), choices);
    let rules: Vec<_> = rules.filter_map(|(pick, when)| Some((pick, hero_hps(when)?))).collect();
    let otherwise = usual(choices);
    let pick_at = |hp| rules.iter().find(|(_, hps)| hps.contains(hp)).map_or(otherwise, |&(pick, _)| pick);
    space.hps(slice).values().map(pick_at).collect()
}
