//! What is settled before a run's first step: what to work out, the hero at the start, and the notices.

use super::parts::StepResult;
use super::run_result::RunResult;
use crate::diagnostic::{Diagnostic, Result};
use crate::math::Workspace;
use crate::model::{Key, Scenario};
use crate::rules::{Order, Resolver, Schedule, StatGains};

/// What to work out beside the outcome. Each part costs time and memory; the default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    /// A result for each row, the distribution of final HP, and the notices.
    pub steps: bool,
    /// At most about this many points for a chart.
    pub course: u64,
    /// Every blow, pulse and potion.
    pub trace: bool,
}

impl Detail {
    pub const STEPS: Self = Self { steps: true, course: 0, trace: false };

    /// Every how many of a run's `occurrences` there is a point for a chart; `None` for no chart.
    pub fn stride(self, occurrences: u64) -> Option<u64> {
        (self.course > 0).then(|| occurrences.div_ceil(self.course).max(1))
    }
}

/// The schedule of a run, and a result that holds what is known before the first step.
pub fn begin<'s>(
    scenario: &'s Scenario,
    order: Order<'s>,
    detail: Detail,
    workspace: &mut Workspace,
) -> Result<(Schedule<'s>, RunResult)> {
    let mut schedule = Schedule::new(scenario, order, workspace)?;
    let result = empty_result(scenario, order, detail, schedule.start.hp, &mut schedule.resolver, workspace)?;
    Ok((schedule, result))
}

/// A result that holds what is known before the first step.
pub fn empty_result(
    scenario: &Scenario,
    order: Order,
    detail: Detail,
    start_hp: i64,
    resolver: &mut Resolver,
    workspace: &mut Workspace,
) -> Result<RunResult> {
    let mut result = RunResult { start_hp, max_hp: resolver.max_hp(StatGains::default()), ..RunResult::default() };
    if detail.steps {
        let empty_row = |row| StepResult { step: order.step(row), ..StepResult::default() };
        result.steps = order.rows(scenario).map(empty_row).collect();
        result.notices = resolver.rounding_notices(workspace)?;
        if matches!(order, Order::Listed) {
            result.notices.extend(goal_notice(scenario));
        }
    }
    Ok(result)
}

/// A notice if steps are listed after the goal, where a run does not come to them.
fn goal_notice(scenario: &Scenario) -> Option<Diagnostic> {
    let goal = scenario.goal()?;
    let left_out = match scenario.steps().len() - scenario.listed_steps().end {
        0 => return None,
        1 => "the step that is listed after it".to_owned(),
        count => format!("the {count} steps that are listed after it"),
    };
    let message = format!("the run ends with the goal {}, and leaves out {left_out}", scenario.mention(goal));
    Some(Diagnostic::self_contained(Key::Goal.of_step(goal), message))
}
