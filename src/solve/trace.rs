//! What happens in one run, blow by blow: the only run that there is, or with chance a sampled one.

use super::result::{Detail, RunResult};
use super::run::RunQuery;
use super::sampled::{FEWEST_RUNS, Sampled};
use crate::control::{Control, Method, Sampling};
use crate::diagnostic::{ErrorKind, Result};
use crate::model::Scenario;
use crate::rules::Order;
use crate::rules::program::Program;

/// Which of the sampled runs is traced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    First,
    FirstDeath,
}

/// The sampled run whose events a result holds.
#[derive(Clone, Debug)]
pub struct TracedRun {
    /// From 0.
    pub number: u64,
    /// How it ends, as a sample of just that run.
    pub alone: RunResult,
}

/// The run with its trace. With chance its figures are those of the sample up to the traced run, and of at least
/// 1,000 runs unless the caller gives a number.
pub fn trace(scenario: &Scenario, wanted: Wanted, control: &Control) -> Result<(RunResult, Option<TracedRun>)> {
    let query = RunQuery::listed(scenario, Detail { trace: true, ..Detail::STEPS });
    let (sampling, refusal) = match control.method()? {
        Method::Exact => return Ok((query.exact(control)?, None)),
        Method::Sampled(sampling) => (sampling, None),
        Method::Either(_, sampling) => match query.exact(control) {
            // It has chance.
            Err(error) if error.kind() == ErrorKind::Unsupported => (sampling, None),
            // It may have a roll too wide to list.
            Err(error) if error.is_too_large() => (sampling, Some(error)),
            without_chance => return Ok((without_chance?, None)),
        },
    };
    if let Some(refusal) = refusal {
        match first_run_rolls(scenario, control) {
            Ok(false) => return Err(refusal),
            Err(error) if error.is_too_large() => return Err(refusal),
            // Any other error comes again in its turn.
            Ok(true) | Err(_) => {}
        }
    }
    let mut traced = None;
    let run = query.finished(sample_and_trace(scenario, wanted, sampling, &mut traced, control))?;
    Ok((run, traced))
}

fn first_run_rolls(scenario: &Scenario, control: &Control) -> Result<bool> {
    let program = &Program::compile(scenario, Order::Listed, None, control)?;
    let mut sample = Sampled::new(program, Detail::default(), 0, control);
    sample.play_up_to(1, 1)?;
    Ok(sample.has_rolled())
}

fn sample_and_trace(
    scenario: &Scenario,
    wanted: Wanted,
    sampling: Sampling,
    traced: &mut Option<TracedRun>,
    control: &Control,
) -> Result<RunResult> {
    let program = &Program::compile(scenario, Order::Listed, None, control)?;
    let mut sample = Sampled::new(program, Detail::STEPS, sampling.seed, control);
    let has_the_run = |sample: &Sampled| wanted == Wanted::First || sample.has_a_death();
    sample
        .complete(sampling, |sample| sampling.runs.is_none() && sample.runs() >= FEWEST_RUNS && has_the_run(sample))?;
    let mut run = sample.result()?;
    let first_death = run.sample.and_then(|sample| sample.first_death);
    if let Some(number) = if wanted == Wanted::First { Some(0) } else { first_death } {
        let (events, alone) = sample.trace(number)?;
        run.trace = events;
        *traced = Some(TracedRun { number, alone });
    }
    Ok(run)
}
