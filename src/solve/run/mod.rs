//! Does the hero survive?

mod answer;
mod fixed;

pub(crate) use answer::{Bin, Moment, Point, Spread};
pub use answer::{Outcome, Run, StepResult};

use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::Workspace;
use crate::model::Scenario;
use crate::rules::{Kit, Order, Script, Stats};

/// What to work out beside the outcome. Each part costs time and memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Detail {
    /// A result for each row, and the distribution of final HP.
    pub steps: bool,
    /// At most about this many points for a chart.
    pub course: u64,
    pub trace: bool,
}

impl Detail {
    pub const STEPS: Self = Self { steps: true, course: 0, trace: false };

    /// Every how many occurrences there is a point for a chart.
    pub fn stride(self, occurrences: u64) -> Option<u64> {
        (self.course > 0).then(|| occurrences.div_ceil(self.course).max(1))
    }
}

impl Scenario {
    /// Takes the steps as listed, and says whether the hero survives.
    ///
    /// # Errors
    ///
    /// If a formula divides by zero, or the calculation is past a limit.
    pub fn run(&self) -> Result<Run> {
        self.run_with(&Control::new())
    }

    /// [`run`](Self::run), under the caller's control.
    ///
    /// # Errors
    ///
    /// As for `run`, and if it is stopped.
    pub fn run_with(&self, control: &Control) -> Result<Run> {
        let mut run = run(self, Order::Listed, Detail::STEPS, control)?;
        run.notices.extend(order_notice(self));
        Ok(run)
    }
}

pub(crate) fn run(scenario: &Scenario, order: Order, detail: Detail, control: &Control) -> Result<Run> {
    let solve = || {
        match fixed::run(scenario, order, detail, &mut Workspace::new(control))? {
        Some(run) => Ok(run),
        None if detail.trace => Err(Error::unsupported("this scenario has chance, so there is no single run to trace")
            .help("plain `onehp run` shows the odds step by step, --explain STEP each side's blows, and `onehp report` the course of HP")),
        None => super::odds::run(scenario, order, detail, control),
    }
    };
    solve().map_err(|error| scenario.locate(error))
}

/// A run without chance, or `None` as soon as something is rolled.
pub(crate) fn run_if_fixed(
    scenario: &Scenario,
    order: Order,
    detail: Detail,
    control: &Control,
) -> Result<Option<Run>> {
    fixed::run(scenario, order, detail, &mut Workspace::new(control))
}

/// The script of a run, and an answer that holds what is known before the first step.
pub(crate) fn begin<'s>(
    scenario: &'s Scenario,
    order: Order<'s>,
    detail: Detail,
    ws: &mut Workspace,
) -> Result<(Script<'s>, Run)> {
    let mut script = Script::new(scenario, order, ws)?;
    let max_hp = Some(script.lowerer.kit(Stats::default(), ws)?.cap).filter(|&cap| cap != Kit::UNCAPPED);
    let mut run = Run { start_hp: script.start.hp, max_hp, ..Run::default() };
    if detail.steps {
        run.steps =
            order.rows(scenario).map(|row| StepResult { step: order.step(row), ..StepResult::default() }).collect();
        run.notices = script.lowerer.rounding_notices(ws)?;
        if matches!(order, Order::Listed) {
            run.notices.extend(script.lowerer.percentage_notice(ws));
        }
    }
    Ok((script, run))
}

/// A notice if the listed order breaks an `after`.
pub(crate) fn order_notice(scenario: &Scenario) -> Option<String> {
    (0..scenario.steps().len()).find_map(|step| {
        let needed = scenario.links(step).after.last().filter(|&&needed| needed > step)?;
        let (step, needed) = (scenario.mention(step), scenario.mention(*needed));
        Some(format!("the listed order breaks an `after`: {step} is listed before {needed}"))
    })
}
