//! Runs with the detail that a report draws: a row for each step, and points for a chart of HP.

use crate::control::Control;
use crate::diagnostic::Result;
use crate::model::Scenario;
use crate::rules::Order;

use crate::solve::result::{Detail, RunResult};
use crate::solve::run::RunQuery;

/// About one for every three pixels of a wide chart.
const CHART_POINTS: u64 = 300;

fn detail(chart_points: u64) -> Detail {
    Detail { course: chart_points, ..Detail::STEPS }
}

/// The run as listed. If it ends early, its chart points are spent on the part that happens.
/// A sample takes about `work` at most.
pub(super) fn listed(scenario: &Scenario, work: u64, control: &Control) -> Result<RunResult> {
    let control = &control.clone().sampling_within(work);
    let first_try = RunQuery::listed(scenario, detail(CHART_POINTS)).answer(control)?;
    let occurrences = Order::Listed.occurrences(scenario);
    let zoom = first_try.course.last().map_or(1, |last| occurrences / last.occurrence);
    if zoom < 2 || first_try.sample.is_some() || occurrences <= CHART_POINTS {
        return Ok(first_try);
    }
    // The second try differs only in its chart, so the first will do if there is no time for it.
    let second_try = RunQuery::listed(scenario, detail(CHART_POINTS * zoom)).answer(control);
    Ok(second_try.unwrap_or(first_try))
}

/// The run that takes the steps in `order`.
pub(super) fn in_order(scenario: &Scenario, order: &[usize], control: &Control) -> Result<RunResult> {
    RunQuery::new(scenario, Order::Given(order), detail(CHART_POINTS)).exact(control)
}
