//! The least value for a chance of survival, where exact runs would take long: a bisection on samples.
//!
//! All values are tried on the same seed, so they have the same luck. One that is far from the answer shows that in
//! few runs, and only those near it get them all.

use super::probe::{Finding, Prober};
use super::search::{FULL, PARTS_THAT_SAMPLES_TELL, Search};
use crate::control::{Control, Sampling, WorkMeter};
use crate::diagnostic::{Error, Message, Result, Setting};
use crate::math::Chance;
use crate::model::Key;
use crate::rules::Order;
use crate::rules::program::Program;
use crate::solve::best::{BestQuery, best, has_too_many_cooldowns};
use crate::solve::result::{Detail, Sample};
use crate::solve::run::{RunQuery, trying_exactly};
use crate::solve::sampled::{MOST_RUNS, Sampled};

/// A search needs many exact runs, so one may take only one part in so many of what a run on its own gets.
const PARTS_FOR_AN_EXACT_RUN: u64 = 3;

/// All the samples of a search together may take so many times the work of one run on its own.
const SAMPLES_PER_SEARCH: u64 = 2;

/// The runs that show what a run costs.
const FIRST_RUNS: u64 = 30;

/// A value is settled early once its survival is so many standard deviations from the target. That is wrong about
/// once in 100,000 times.
const CLEAR_DEVIATIONS: f64 = 4.5;

/// A sample must be large enough to expect so many runs on the rarer side of the target.
const FEWEST_RARE_RUNS: f64 = 10.0;

/// Under best play about so many values share the time. Without a limit, each gets this work.
const SEARCHES_FOR_ADVICE: u64 = 30;
const WORK_FOR_ADVICE: u64 = WorkMeter::SECOND;

/// A search that is only to show where the answer lies gives each value about this much.
const WORK_FOR_A_GUESS: u64 = WorkMeter::SECOND / 10_000;

impl Search<'_> {
    /// Whether an exact run near the answer takes no more than its share of `work`. The search goes on from that run.
    pub fn exact_runs_are_quick(&mut self, work: u64, seed: u64) -> bool {
        let values = self.result.values.clone();
        let own_value = self.hint.filter(|hint| hint > values.start());
        // One more hero multiplies the states, so what the scenario's own count costs says little of the answer's.
        let is_count = matches!(self.result.parameter.hero_key(), Some((_, Key::HeroCount)));
        self.hint = own_value.filter(|_| !is_count).or_else(|| self.guess(seed)).or(own_value);
        let value = self.hint.map_or(*values.start(), |hint| hint.clamp(*values.start(), *values.end()));
        if self.prober.best_play && has_too_many_cooldowns(self.prober.scenario, &self.control) {
            return false;
        }
        if self.prober.is_hopeless_at(value, &self.control) {
            return false;
        }
        // A sample says far less of best play than of a run.
        let work = if self.prober.best_play { work } else { work / PARTS_FOR_AN_EXACT_RUN };
        let control = &trying_exactly(self.prober.scenario, None, work, &self.control.quiet());
        match self.prober.probe(value, FULL, control) {
            Ok(finding) => _ = self.prober.known.insert(value, finding),
            Err(error) => return !error.is_too_large(),
        }
        true
    }

    /// About where the answer is, by very few runs.
    fn guess(&self, seed: u64) -> Option<i64> {
        let mut rough = self.afresh();
        rough.control = self.control.quiet();
        rough.prober.best_play = false;
        let probe = |prober: &Prober, value, control: &Control| {
            prober.sample(value, Sampling { seed, runs: None, work: WORK_FOR_A_GUESS }, control, |sample| {
                sample.work() > WORK_FOR_A_GUESS
            })
        };
        rough.bisect_without_proof(probe).ok().and(rough.result.value)
    }

    /// Forgets what has been found, and searches anew.
    pub fn bisect_by_samples(&mut self, sampling: Sampling) -> Result<()> {
        let sampling = self.start_sampling(sampling)?;
        self.bisect_without_proof(|prober, value, control| prober.sample(value, sampling, control, |_| false))
    }

    /// Forgets what has been found, and says how each value is to be sampled. The work is that of a search for advice.
    pub fn start_sampling(&mut self, sampling: Sampling) -> Result<Sampling> {
        let runs = self.runs_for_each_value(sampling)?;
        let work = self.control.work_allowed().map_or(WORK_FOR_ADVICE, |allowed| allowed / SEARCHES_FOR_ADVICE);
        *self = self.afresh();
        self.result.sample = Some(Sample { runs, seed: sampling.seed, cut_off: 0, first_death: None });
        Ok(Sampling { runs: Some(runs), work, ..sampling })
    }

    fn runs_for_each_value(&self, sampling: Sampling) -> Result<u64> {
        let target = self.prober.wanted_chance();
        let needed = if target.possible() { (FEWEST_RARE_RUNS / target.yes.min(target.no)).ceil() as u64 } else { 1 };
        let (start, end) = self.result.values.clone().into_inner();
        let likely = self.hint.map_or(start, |hint| hint.clamp(start, end));
        // Each binary digit of the answer is one more value that is too near to settle early.
        let span = likely.abs_diff(start).max(likely.unsigned_abs()).min(end.abs_diff(start));
        let values_near_the_answer = u64::from(span.clamp(2, PARTS_THAT_SAMPLES_TELL as u64).ilog2());
        let affordable = || {
            self.prober.at(likely, &self.control, |scenario| {
                let program = &Program::compile(scenario, Order::Listed, None, &self.control)?;
                let quiet = &self.control.quiet();
                let mut sample = Sampled::new(program, Detail::default(), sampling.seed, quiet);
                sample.play_up_to(FIRST_RUNS, FIRST_RUNS)?;
                // Under best play no value is settled early, and each has two samples.
                let sharers = if self.prober.best_play { 4 * SEARCHES_FOR_ADVICE } else { values_near_the_answer };
                Ok(sample.affordable_runs(SAMPLES_PER_SEARCH * sampling.work / sharers)?.max(needed.min(MOST_RUNS)))
            })
        };
        let runs = sampling.runs.map_or_else(affordable, Ok)?;
        if runs < needed {
            let error =
                Error::limit(format!("to tell this chance, a sample needs at least {needed} runs, and not {runs}"));
            let advice =
                Message::from("give ") + Setting::Runs + format!(" {needed} or more, or ask with ") + Setting::Exact;
            return Err(error.with_advice(advice.or_in_a_form("ask for a chance that is further from 0% and 100%")));
        }
        Ok(runs)
    }
}

impl Prober<'_> {
    fn wanted_chance(&self) -> Chance {
        self.target.map_or(Chance::ALWAYS, |target| target.chance())
    }

    /// Whether it is a party with far too many states for an exact run.
    pub(super) fn is_hopeless_at(&self, value: i64, control: &Control) -> bool {
        self.scenario_with(value).is_ok_and(|scenario| RunQuery::listed(&scenario, Detail::STEPS).is_hopeless(control))
    }

    /// Tries `value` with the best advice that a short search finds for it.
    pub(super) fn search_for_advice(&self, value: i64, sampling: Sampling, control: &Control) -> Result<Finding> {
        self.at(value, control, |scenario| {
            let control = &control.quiet().repeating(sampling.runs.map(|runs| (runs, sampling.seed)));
            let advised = best(BestQuery { work: sampling.work, ..BestQuery::new(scenario, None, control) })?.advised;
            // A search that is cut short says too little of the value.
            control.check()?;
            Ok(self.finding_with_margin(advised.as_run(), true))
        })
    }

    /// Tries `value` on a sample, which ends early if the verdict is clear, or if it `is_enough`.
    pub(super) fn sample(
        &self,
        value: i64,
        sampling: Sampling,
        control: &Control,
        is_enough: fn(&Sampled) -> bool,
    ) -> Result<Finding> {
        if self.best_play {
            return self.search_for_advice(value, sampling, control);
        }
        let target = self.wanted_chance();
        let surplus = |sample: &Sampled| sample.survivors() as f64 - target.yes * sample.runs() as f64;
        let is_clear = |sample: &Sampled| {
            // The last term covers a target so near an end that a few runs are many deviations.
            let deviation = (sample.runs() as f64 * target.yes * target.no).sqrt();
            surplus(sample).abs() > CLEAR_DEVIATIONS * (deviation + 1.0)
        };
        self.at(value, control, |scenario| {
            let quiet = &control.quiet();
            quiet.check()?;
            let program = &Program::compile(scenario, Order::Listed, None, quiet)?;
            // A sample that gets all its runs is kept, so that the evidence need not repeat it.
            let detail = if sampling.runs.is_some() { Detail::STEPS } else { Detail::default() };
            let mut sample = Sampled::new(program, detail, sampling.seed, quiet);
            sample.complete(sampling, |sample| is_clear(sample) || is_enough(sample))?;
            let is_whole = sampling.runs == Some(sample.runs());
            let run = RunQuery::listed(scenario, detail).finished(sample.result())?;
            let has_hp = run.start_hp > 0;
            let finding = self.finding_in(run, has_hp);
            Ok(if is_whole { finding } else { Finding { run: None, ..finding } })
        })
    }
}
