//! Adds points to all the curves together, in rounds, so that all are equally far along when time runs out.

use super::curve::CurvePoint;
use super::sensitivity::Sensitivity;
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::model::Scenario;
use crate::parallel;
use crate::solve::result::{Detail, RunResult};
use crate::solve::run::RunQuery;

/// About so many runs make a curve.
const RUNS_OF_A_CURVE: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Round {
    /// From 0.
    pub number: usize,
    /// That of the rounds before it.
    pub work_so_far: u64,
    pub work_per_point: u64,
}

/// A run that is still to be made.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PendingRun {
    /// The index of the sensitivity on whose curve it lies.
    curve: usize,
    value: i64,
}

/// Adds a point for each of the values that `next_values` asks for, until it asks for none or `control` stops it.
///
/// `next_values` is given a sensitivity and the round.
pub(super) fn add_points_in_rounds(
    scenario: &Scenario,
    sensitivities: &mut [Sensitivity],
    control: &Control,
    next_values: impl Fn(&Sensitivity, Round) -> Vec<i64>,
) {
    let (control, spending) = &control.with_spending();
    let mut points_made = 0;
    for number in 0.. {
        let round =
            Round { number, work_so_far: spending.work(), work_per_point: spending.work() / points_made.max(1) };
        let mut requests = Vec::new();
        for (curve, sensitivity) in sensitivities.iter_mut().enumerate() {
            if sensitivity.is_read {
                let values = next_values(sensitivity, round);
                sensitivity.curve.is_complete = values.is_empty();
                requests.extend(values.into_iter().map(|value| PendingRun { curve, value }));
            }
        }
        if requests.is_empty() || control.check().is_err() {
            return;
        }
        requests.sort_unstable();
        requests.dedup();
        points_made += requests.len() as u64;

        let points =
            parallel::map(&requests, |request| point(scenario, &sensitivities[request.curve], request.value, control));
        for (request, point) in requests.iter().zip(points) {
            if let Some(point) = point {
                sensitivities[request.curve].curve.insert(point);
            }
        }
    }
}

/// `None` if it was stopped. Any other error is a fact about this value, and gives a point with no answer.
fn point(scenario: &Scenario, sensitivity: &Sensitivity, value: i64, control: &Control) -> Option<CurvePoint> {
    match run_at(scenario, sensitivity, value, control) {
        Ok(run) => Some(CurvePoint::new(value, Some(&run))),
        Err(error) if error.kind() == ErrorKind::Stopped => None,
        Err(_) => Some(CurvePoint::new(value, None)),
    }
}

fn run_at(scenario: &Scenario, sensitivity: &Sensitivity, value: i64, control: &Control) -> Result<RunResult> {
    control.check()?;
    let changed = sensitivity.scenario_at(scenario, value)?;
    RunQuery::listed(&changed, Detail::default()).answer(&control.clone().one_of(RUNS_OF_A_CURVE).on_one_core())
}
