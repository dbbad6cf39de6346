//! What is shown beside a plan: its order step by step.

use super::cheaper::next_attack;
use super::result::{Detail, RunResult};
use super::run::RunQuery;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::limits;
use crate::math::Workspace;
use crate::model::Scenario;
use crate::rules::{Order, Resolver, StatGains};

/// Longer orders get no table, since one takes about 200 bytes a row.
const MAX_ROWS: usize = 1_000_000;
/// The rows of an order up to this long take a few milliseconds, unless its fights are long.
const MAX_ROWS_IN_ADVANCE: usize = 20_000;
/// The effort for the rows of a longer order: enough for [`MAX_ROWS`] steps with short fights, in about a second.
const POLLS_FOR_ROWS: u64 = 1500;
/// Longer orders are not told where each fight gets cheaper, since that takes a bisection for each row.
const MAX_BREAKPOINTS: usize = 5000;
/// The effort for those bisections, about a quarter of a second. Only formulas with wide rolls need more.
const POLLS_FOR_BREAKPOINTS: u64 = 500;

/// A planned order, step by step.
pub struct Review {
    /// A row for each occurrence.
    pub run: RunResult,
    /// By row, the attack at which it gets cheaper. Empty if that would take long.
    pub cheaper_at: Vec<Option<i64>>,
    pub skipped: Vec<Skipped>,
}

/// An optional step that the order leaves out, so many `times`.
pub struct Skipped {
    pub step: usize,
    pub times: u64,
}

/// The run for the review of an order that is not too long. One fight can take seconds to play, so this is done
/// while the caller's control is at hand, although only a text needs it.
pub fn run_in_advance(scenario: &Scenario, order: &[usize], control: &Control) -> Option<Result<RunResult>> {
    (order.len() <= MAX_ROWS_IN_ADVANCE).then(|| run_with_rows(scenario, order, &control.with_grace()))
}

/// Nobody can stop it, so all that it adds to `in_advance` has a limit on its effort.
pub fn review(scenario: &Scenario, order: &[usize], in_advance: Option<Result<RunResult>>) -> Result<Review> {
    let (control, _) = Control::new().within_effort(POLLS_FOR_ROWS);
    let run = in_advance.unwrap_or_else(|| run_with_rows(scenario, order, &control))?;
    // With scripts, the cost of a fight does not follow from the usual blows.
    let has_breakpoints = scenario.is_plain() && order.len() <= MAX_BREAKPOINTS;
    let cheaper_at = if has_breakpoints { breakpoints(scenario, order)? } else { Vec::new() };
    Ok(Review { run, cheaper_at, skipped: skipped(scenario, order) })
}

fn run_with_rows(scenario: &Scenario, order: &[usize], control: &Control) -> Result<RunResult> {
    let detail = Detail { steps: order.len() <= MAX_ROWS, ..Detail::default() };
    // The plan has kept to the caller's limit on states, which is not meant for the rolls that decide nothing.
    let states = control.state_limit().max(limits::STATES);
    RunQuery::new(scenario, Order::Given(order), detail).exact(&control.quiet().max_states(states))
}

/// Empty if they take too long.
fn breakpoints(scenario: &Scenario, order: &[usize]) -> Result<Vec<Option<i64>>> {
    let (control, effort) = Control::new().within_effort(POLLS_FOR_BREAKPOINTS);
    let workspace = &mut Workspace::new(&control);
    let mut resolver = Resolver::new(scenario, workspace)?;
    let mut gains = StatGains::default();
    let mut breakpoints = Vec::with_capacity(order.len());
    for &step in order {
        breakpoints.push(next_attack(scenario, step, gains, &mut resolver, workspace));
        let gained = resolver.gains(step, workspace);
        if effort.is_used_up() {
            return Ok(Vec::new());
        }
        gains = gains.plus(gained?)?;
    }
    Ok(breakpoints)
}

fn skipped(scenario: &Scenario, order: &[usize]) -> Vec<Skipped> {
    let steps = scenario.steps().iter().enumerate();
    let mut left: Vec<_> = steps.map(|(step, fields)| Skipped { step, times: fields.occurrences() }).collect();
    for &step in order {
        left[step].times -= 1;
    }
    left.retain(|skipped| skipped.times > 0 && !scenario.is_junction(skipped.step));
    left
}
