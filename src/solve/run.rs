//! Does the hero survive? Exactly where that is quick, and otherwise by a sample.
//!
//! Every choice here goes by counted work and not by the clock, so the same question always gets the same answer.
//!
//! 1. A scenario without chance is played once.
//! 2. For a party, a few sampled runs show how often they come to the same game. If that is so rare that the states
//!    would not fit in memory, the exact method is skipped.
//! 3. The exact method gets about three seconds of work. It gives up sooner when its rate so far, over the steps of a
//!    route or the turns of a fight, would take it past that.
//! 4. The sample follows. If the try took a second or more, it gets a half to a quarter of its two seconds.

use super::fixed::run_if_fixed;
use super::result::{Detail, RunResult};
use super::sampled::{FEWEST_RUNS, Sampled, Stretch};
use super::{odds, scripted, unwinnable};
use crate::control::{Control, Method, Sampling, WorkMeter};
use crate::diagnostic::{Diagnostic, Error, Message, Result, Setting};
use crate::limits;
use crate::model::Scenario;
use crate::rules::Order;
use crate::rules::program::{Measure, Program};
use crate::rules::referee::{Referee, Rollers};

/// A caller who listens gets a first figure, and a party a census, if there is no answer within so many polls: about 30 ms.
const POLLS_BEFORE_A_FIRST_FIGURE: u64 = 60;

/// That figure takes about this much at most, since the answer waits for it.
const WORK_FOR_A_FIRST_FIGURE: u64 = WorkMeter::SECOND / 50;

/// So many give its whole percent to within a point.
const RUNS_FOR_A_FIRST_FIGURE: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct RunQuery<'a> {
    pub scenario: &'a Scenario,
    pub order: Order<'a>,
    pub detail: Detail,
    pub measure: Option<Measure<'a>>,
    /// Runs of its sample that have been played already, ascending.
    pub played: &'a [&'a Stretch],
}

impl<'a> RunQuery<'a> {
    pub fn new(scenario: &'a Scenario, order: Order<'a>, detail: Detail) -> Self {
        Self { scenario, order, detail, measure: None, played: &[] }
    }

    pub fn listed(scenario: &'a Scenario, detail: Detail) -> Self {
        Self::new(scenario, Order::Listed, detail)
    }

    /// By the method that `control` asks for. An error says where in the scenario's files it stands.
    pub fn answer(self, control: &Control) -> Result<RunResult> {
        let run = match control.method()? {
            Method::Exact => self.exact(control).map_err(advise_sampling)?,
            Method::Sampled(sampling) => self.sampled(sampling, None, control)?,
            Method::Either(work, sampling) => self.exact_or_sampled(work, sampling, control)?,
        };
        if run.may_be_endless && self.measure.is_some_and(|measure| measure.is_of_all_runs) {
            let problem = Setting::All + " measures each run as it ends, and here a run can go on for ever";
            return Err(
                Error::unsupported(problem).with_help("measure the survivors, or let `end` break off the fight")
            );
        }
        Ok(run)
    }

    /// Whatever method `control` asks for.
    pub fn exact(self, control: &Control) -> Result<RunResult> {
        self.exact_within(None, control)
    }

    fn exact_or_sampled(self, work: u64, mut sampling: Sampling, control: &Control) -> Result<RunResult> {
        if control.has_listener() || self.scenario.has_allies() {
            let (briefly, effort) = control.within_effort(POLLS_BEFORE_A_FIRST_FIGURE);
            if let Ok(run) = self.exact_within(Some(work), &briefly)
                && !effort.is_used_up()
            {
                return Ok(run);
            }
            // What goes wrong in these goes wrong again in its turn.
            if control.has_listener() {
                _ = self.report_first_figure(sampling, control);
            }
            if self.is_hopeless(control) {
                return self.sampled(sampling, None, control);
            }
        }
        let (counted, effort) = control.within_effort(u64::MAX);
        match self.exact_within(Some(work), &counted) {
            Err(refusal) if refusal.is_too_large() => {
                // The longer the try, the shorter the sample, in steps so coarse that a poll more or less changes nothing.
                let lost = effort.polls() * WorkMeter::WORK_BETWEEN_POLLS;
                sampling.work /= 1 + (lost / WorkMeter::SECOND).min(3);
                self.sampled(sampling, Some(refusal), control)
            }
            exact => exact,
        }
    }

    /// `work` bounds only the odds. A run without chance is never sampled, however long it takes.
    pub fn exact_within(self, work: Option<u64>, control: &Control) -> Result<RunResult> {
        let Self { scenario, order, detail, measure, .. } = self;
        let odds_control =
            &work.map_or_else(|| control.clone(), |work| trying_exactly(scenario, measure, work, control));
        let refuse_trace = || if detail.trace { Err(nothing_to_trace()) } else { Ok(()) };
        let plain = || {
            let run = match run_if_fixed(scenario, order, detail, control)? {
                Some(run) => run,
                None => refuse_trace().and_then(|()| odds::run(scenario, order, detail, odds_control))?,
            };
            unwinnable::play_out(run, scenario, order, detail, odds_control)
        };
        let with_scripts = || {
            let program = &Program::compile(scenario, order, measure, control)?;
            match scripted::run_if_fixed(program, detail, control)? {
                Some(run) => Ok(run),
                None => refuse_trace().and_then(|()| scripted::odds(program, detail, odds_control)),
            }
        };
        self.finished(if scenario.is_plain() && measure.is_none() { plain() } else { with_scripts() })
    }

    /// Whether it is a party, and a few sampled runs show that the exact method would run out of memory.
    pub(super) fn is_hopeless(self, control: &Control) -> bool {
        let census = || {
            let program = &Program::compile(self.scenario, self.order, self.measure, control)?;
            Referee::take_census(program, &Rollers::of(program), &control.quiet())
        };
        self.scenario.has_allies() && census().is_ok_and(|states| states > control.state_limit() as f64)
    }

    fn report_first_figure(self, sampling: Sampling, control: &Control) -> Result<()> {
        let quiet = &control.quiet();
        let program = &Program::compile(self.scenario, self.order, None, quiet)?;
        let mut sample = Sampled::new(program, Detail::default(), sampling.seed, quiet);
        sample.play_up_to(1, RUNS_FOR_A_FIRST_FIGURE)?;
        if !sample.has_rolled() {
            return Ok(());
        }
        sample.play_within(WORK_FOR_A_FIRST_FIGURE, RUNS_FOR_A_FIRST_FIGURE)?;
        control.report(sample.figure());
        Ok(())
    }

    /// `refusal` is that of the exact method, if it was tried. It stands for a run that rolls nothing.
    fn sampled(self, sampling: Sampling, refusal: Option<Error>, control: &Control) -> Result<RunResult> {
        let played = || {
            let program = &Program::compile(self.scenario, self.order, self.measure, control)?;
            let sample = Sampled::new(program, self.detail, sampling.seed, control);
            let mut sample = sample.with_stretches(self.played).telling_figures();
            sample.play_up_to(1, FEWEST_RUNS)?;
            if let Some(refusal) = refusal.filter(|_| !sample.has_rolled()) {
                return Err(refusal);
            }
            sample.complete(sampling, |_| false)?;
            sample.result()
        };
        self.finished(played())
    }

    pub(crate) fn finished(self, run: Result<RunResult>) -> Result<RunResult> {
        let mut run = run.map_err(|error| self.scenario.locate(error))?;
        run.pass_over_absent_rows(self.scenario);
        run.notices.extend(run.sample.and_then(|sample| cut_off_notice(sample.cut_off)));
        Ok(run)
    }
}

/// `control`, for exact odds that may take about as long as `work` stands for.
pub fn trying_exactly(scenario: &Scenario, measure: Option<Measure>, work: u64, control: &Control) -> Control {
    /// The work of a plain scenario is in long vector loops, which go about so many times as fast as they are counted.
    const PLAIN_SPEED: u64 = 3;
    /// Those loops take several times the memory of their states, so these keep it under a gigabyte, unless the caller has allowed more.
    const PLAIN_STATES: usize = 20_000_000;
    if !scenario.is_plain() || measure.is_some() {
        return control.clone().within_work(work);
    }
    let allowed = control.state_limit();
    let states = if allowed > limits::STATES { allowed } else { allowed.min(PLAIN_STATES) };
    control.clone().max_states(states).within_work(PLAIN_SPEED * work)
}

/// For so many sampled runs that were cut off.
pub fn cut_off_notice(runs: u64) -> Option<Diagnostic> {
    (runs > 0).then(|| {
        Diagnostic::new(format!(
            "{runs} of the sampled runs made no headway in very many turns; they were cut off, and count as stuck"
        ))
    })
}

/// Points a refusal for size to sampling.
pub fn advise_sampling(error: Error) -> Error {
    if !error.is_too_large() {
        return error;
    }
    let advice = Message::from("leave out ") + Setting::Exact + " for a sampled answer";
    error.with_advice_first(advice.or_in_a_form(Setting::Estimate + " gives a sampled answer"))
}

fn nothing_to_trace() -> Error {
    let instead = Message::from("leave out ") + Setting::Exact + " to trace one sampled run";
    Error::unsupported("this scenario has chance, so there is no single run to trace").with_advice(instead)
}
