//! Rules for moves and for the steps of a route, where the states are too many: policy iteration on samples.
//!
//! Each round finds by [trials](super::trials) what every choice is worth under the best tactic so far, fits rules to that,
//! and lets them compete with it on runs that are the same for all. Rounds grow, so that a stop at any time wastes little.

use std::collections::BTreeSet;

use super::BestQuery;
use super::advisor::Advisor;
use super::polish::{Contest, Judge, PRICE};
use super::tactic::Tactic;
use super::trials::Trials;
use crate::control::{Progress, WorkMeter};
use crate::diagnostic::{ErrorKind, Result};
use crate::rules::program::Program;

/// The work of the lesson of the first round, and the most for any. Its contest gets as much again.
const FIRST_WORK: u64 = WorkMeter::SECOND / 100;
const MOST_WORK: u64 = 4 * WorkMeter::SECOND;
/// A round with a gain is followed by one that is so many percent as large, and one without by a much larger one.
const GROWTH_AFTER_A_GAIN: u64 = 125;
const GROWTH_AFTER_NO_GAIN: u64 = 250;
/// The search ends after so many rounds in a row without a gain, once a lesson has had this much work.
const IDLE_ROUNDS: usize = 2;
const THOROUGH_WORK: u64 = WorkMeter::SECOND;
/// About so many trials go with each run of a lesson.
const TRIALS_PER_RUN_OF_A_LESSON: u64 = 10;
/// A comparison that is played to its end takes one part in so many of the work of the contest.
const COMPARISONS_PER_ROUND: u64 = 6;
const FEWEST_RUNS: u64 = 32;
/// More runs tell differences that are far below the price of a comparison.
const MOST_RUNS: u64 = 400_000;
/// The least price of a comparison, as a share of the noise of the lessons. Luck gives some range of HP about one and a half
/// times that, for a rule and two comparisons. One change is cheaper to put to the test than a whole tactic.
const NOISE_FOR_A_FIT: f64 = 0.6;
const NOISE_FOR_AN_AMENDMENT: f64 = 0.4;
/// A tactic stalls if its runs take so many times as long as the champion's.
const STALLING: u64 = 10;
/// A comparison looks at one part in so many of its runs, and then at more. After each stage the challenger has lost if it
/// is below the first number of standard errors, and won if it is above the second.
const STAGES: [(u64, f64, f64); 4] = [(u64::MAX, -3.0, f64::INFINITY), (16, -1.5, 5.0), (4, -0.5, 3.5), (1, 1.5, 1.5)];

/// A route with several optional steps is searched at both paces, each with this share of the time then left. Their
/// champions then meet, and the winner is polished with this work.
const PACES: [(Pace, f64); 2] = [(Pace::AllAtOnce, 0.45), (Pace::FromTheEnd, 0.85)];
const WORK_FOR_THE_FINAL: u64 = WorkMeter::SECOND / 4;

struct SampledJudge<'j> {
    trials: Trials<'j>,
    runs: u64,
    /// That of the champion.
    work_per_run: u64,
    /// The champion, with its scores as far as they have been needed.
    champion: (Tactic, Vec<f64>),
    /// What champions have gained over those before them, in all.
    gained: f64,
    work: u64,
}

impl SampledJudge<'_> {
    fn score_up_to(&mut self, tactic: &Tactic, scores: &mut Vec<f64>, runs: u64) -> Result<()> {
        if (scores.len() as u64) < runs {
            let (more, work) = self.trials.scores(tactic, scores.len() as u64..runs)?;
            scores.extend(more);
            self.work += work;
        }
        Ok(())
    }

    fn score_champion_up_to(&mut self, runs: u64) -> Result<&[f64]> {
        let (tactic, mut scores) = std::mem::take(&mut self.champion);
        let scored = self.score_up_to(&tactic, &mut scores, runs);
        self.champion = (tactic, scores);
        scored.map(|()| &self.champion.1[..runs as usize])
    }

    /// Turns to runs that no tactic has been fitted to: as many as `work` allows. Gives the champion's mean score.
    fn renew(&mut self, work: u64) -> Result<f64> {
        self.trials.seed = self.trials.seed.wrapping_add(1);
        self.champion.1.clear();
        let work_before = self.work;
        self.score_champion_up_to(FEWEST_RUNS)?;
        self.work_per_run = (self.work - work_before) / FEWEST_RUNS;
        self.runs = (work / self.work_per_run).clamp(FEWEST_RUNS, MOST_RUNS);
        Ok(mean(self.score_champion_up_to(self.runs)?.iter().copied()))
    }
}

impl Judge for SampledJudge<'_> {
    fn prefers(&mut self, tactic: &Tactic, handicap: f64) -> Result<bool> {
        let mut scores = Vec::new();
        let work_before = self.work;
        for (part, losing, winning) in STAGES {
            let runs = (self.runs / part).max(FEWEST_RUNS);
            self.score_up_to(tactic, &mut scores, runs)?;
            let gains = scores.iter().zip(self.score_champion_up_to(runs)?).map(|(own, other)| own - other);
            let gain = mean(gains.clone());
            let error = (mean(gains.map(|of_run| (of_run - gain).powi(2))) / runs as f64).sqrt();
            // One whose runs go on and on would take all the time.
            let stalls = self.work - work_before > STALLING * runs * self.work_per_run && gain <= 0.0;
            // Runs that all end alike may be too few to show a difference.
            if error == 0.0 && gain == 0.0 && part > 1 && !stalls {
                continue;
            }
            if gain - handicap > winning * error {
                self.champion = (tactic.clone(), scores);
                self.gained += gain;
                return Ok(true);
            }
            if gain - handicap < losing * error || stalls {
                break;
            }
        }
        Ok(false)
    }

    fn work(&self) -> u64 {
        self.work
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Puts in `best` the best tactic that it finds, also if it ends with an error. Trials roll otherwise than the runs of
/// any seed do, so no figure comes from runs that it has seen.
pub fn find_rules(question: BestQuery, program: &Program, seed: u64, best: &mut Tactic) -> Result<()> {
    let scenario = question.scenario;
    if scenario.listed_steps().filter(|&step| scenario.is_optional(step)).count() < 2 {
        return search(question, program, seed, Pace::AllAtOnce, best);
    }
    let mut searched = Ok(());
    let mut found = [Tactic::default(), Tactic::default()];
    for ((pace, share), found) in PACES.into_iter().zip(&mut found) {
        let control = &question.control.share_of_time_left(share);
        match search(BestQuery { control, work: question.work / 2, ..question }, program, seed, pace, found) {
            Err(error) if error.kind() != ErrorKind::Stopped => searched = Err(error),
            _ => {}
        }
    }
    let [first, second] = found;
    best.clone_from(if first == Tactic::default() { &second } else { &first });
    let mut contest = new_contest(question, program, seed);
    let work = WORK_FOR_THE_FINAL.min(question.work / COMPARISONS_PER_ROUND);
    contest.judge.renew(work / COMPARISONS_PER_ROUND)?;
    contest.enter(first)?;
    contest.enter(second)?;
    best.clone_from(&contest.champion);
    let score = contest.judge.renew(work / COMPARISONS_PER_ROUND)?;
    contest.price = PRICE * question.stake(score, score);
    contest.polish(work)?;
    *best = contest.champion;
    searched
}

/// How much of the champion the rules of one lesson may replace.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    AllAtOnce,
    /// One topic, the last step first. Otherwise a step that only pays for a later one is given up while that is played badly.
    FromTheEnd,
}

fn new_contest<'c>(question: BestQuery<'c>, program: &'c Program, seed: u64) -> Contest<'c, SampledJudge<'c>> {
    let trials = Trials::new(program, question.goal, seed, question.control);
    let judge = SampledJudge { trials, runs: 0, work_per_run: 0, champion: Default::default(), gained: 0.0, work: 0 };
    Contest::new(question.scenario, judge, 0.0)
}

fn search(question: BestQuery, program: &Program, seed: u64, pace: Pace, best: &mut Tactic) -> Result<()> {
    let mut contest = new_contest(question, program, seed);
    contest.simplifies = pace == Pace::AllAtOnce;
    let searched = play_rounds(question, program, pace, &mut contest);
    // The scenario's own rules in other words are no advice.
    if contest.judge.gained > contest.price {
        *best = contest.champion;
    }
    searched
}

fn play_rounds(question: BestQuery, program: &Program, pace: Pace, contest: &mut Contest<SampledJudge>) -> Result<()> {
    let mut advisor = Advisor::new(program, question.control);
    let mut work = FIRST_WORK;
    let mut idle_rounds = 0;
    while contest.judge.work + work < question.work && (idle_rounds < IDLE_ROUNDS || work < THOROUGH_WORK) {
        let score = contest.judge.renew(work / COMPARISONS_PER_ROUND)?;
        question.control.report(Progress::Advice);
        contest.price = PRICE * question.stake(score, score);
        contest.beaten.clear();
        let gained_before = contest.judge.gained;

        // Steps that pay only together are each worth nothing to a hero who is stuck at the next.
        contest.enter(Tactic { heroes: contest.champion.heroes.clone(), ..Tactic::of_what_can_be_paid(program) })?;

        let first = contest.judge.runs;
        let runs = (work / contest.judge.work_per_run / TRIALS_PER_RUN_OF_A_LESSON).clamp(1, MOST_RUNS);
        let (lesson, lesson_work) = contest.judge.trials.lesson(&contest.champion, first..first + runs)?;
        contest.judge.work += lesson_work;
        advisor.forget_half();
        advisor.add_lesson(lesson);
        contest.adopt_own_rules(program)?;
        compete(contest, &mut advisor, pace, work)?;
        contest.judge.work += std::mem::take(&mut advisor.work);

        let has_gained = contest.judge.gained - gained_before > contest.price;
        idle_rounds = if has_gained { 0 } else { idle_rounds + 1 };
        work = (work * if has_gained { GROWTH_AFTER_A_GAIN } else { GROWTH_AFTER_NO_GAIN } / 100).min(MOST_WORK);
    }
    Ok(())
}

/// Enters rules that are fitted anew, then changes to the champion's that the lessons suggest, and then blind ones. Each
/// kind takes about `work` at most.
fn compete(contest: &mut Contest<SampledJudge>, advisor: &mut Advisor, pace: Pace, work: u64) -> Result<()> {
    let fitted = advisor.tactic(contest.price, NOISE_FOR_A_FIT)?;
    let end = contest.judge.work + work;
    if pace == Pace::FromTheEnd || !contest.enter(fitted.clone())? {
        // Each topic is fitted as if the others stayed as they are.
        let topics: BTreeSet<_> = fitted.topics().chain(contest.champion.topics()).collect();
        for topic in topics.into_iter().rev() {
            let wins = contest.judge.work < end && contest.enter(contest.champion.with(topic, &fitted))?;
            if wins && pace == Pace::FromTheEnd {
                advisor.forget_all();
                break;
            }
        }
    }
    let end = contest.judge.work + work;
    for (entry, rules) in contest.champion.heroes.clone() {
        for (old, new) in advisor.amendments(entry, &rules, contest.price, NOISE_FOR_AN_AMENDMENT)? {
            if contest.judge.work < end {
                contest.amend(entry, old, new)?;
            }
        }
    }
    contest.polish(work)
}
