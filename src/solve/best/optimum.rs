//! The exact value of best play, by whichever method reaches it.

use super::planes;
use super::space::{Exploration, Space};
use super::values::Values;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{ErrorKind, Result};
use crate::model::{Amount, Scenario};
use crate::rules::Order;
use crate::rules::program::Program;
use crate::rules::referee::Style;
use crate::solve::result::RunResult;
use crate::solve::target::{SurvivalTarget, TOLERANCE};

/// Slices that are not all found with this much work are likely to be too many. It takes about half a second.
const WORK_BEFORE_PLANES: u64 = WorkMeter::SECOND / 2;
/// With fewer slices for each node it is the nodes that fill the memory, and planes have no fewer of those.
const SLICES_PER_NODE_FOR_PLANES: usize = 4;
/// The chance of failure is 1 less that of survival, and so may be off by about this much.
const ROUNDING_OF_FAILURE: f64 = 1e-13;

pub struct Optimum<'s> {
    /// It is 0 only if nothing can be gained, and a chance of survival is 1 only if that is certain.
    pub value: f64,
    /// Present if they were few enough to list.
    pub states: Option<(Space<'s>, Values)>,
}

impl<'s> Optimum<'s> {
    /// `program` must have `goal` as its measure.
    pub fn of(program: &'s Program, goal: Option<&'s Amount>, control: &Control) -> Result<Self> {
        let Some(mut exploration) = Exploration::start(program, Style::Chosen, control)? else {
            return Ok(Self { value: 0.0, states: None });
        };
        let by_planes = || match planes::value(program, goal, control) {
            Err(error) if error.kind() == ErrorKind::Stopped => Err(error),
            value => Ok(value.ok().map(|value| Self { value, states: None })),
        };
        let explored = exploration.go_on(WORK_BEFORE_PLANES);
        let slices_per_node = explored.clone().unwrap_or(None);
        if slices_per_node >= Some(SLICES_PER_NODE_FOR_PLANES)
            && let Some(optimum) = by_planes()?
        {
            return Ok(optimum);
        }
        match explored.and_then(|_| Self::by_slices(exploration, goal)) {
            Err(error) if error.is_too_large() && slices_per_node.is_none() => by_planes()?.ok_or(error),
            found => found,
        }
    }

    pub fn by_slices(exploration: Exploration<'s>, goal: Option<&'s Amount>) -> Result<Self> {
        let mut space = exploration.finish()?;
        let values = Values::of(&mut space, goal)?;
        let value = match values.at(&space, space.start) {
            value if goal.is_some() || value <= 1.0 - TOLERANCE => {
                if values.can_gain {
                    value.max(f64::MIN_POSITIVE)
                } else {
                    0.0
                }
            }
            _ if is_safe(&mut space)? => 1.0,
            value => value.min(1f64.next_down()),
        };
        Ok(Self { value, states: Some((space, values)) })
    }
}

fn is_safe(space: &mut Space) -> Result<bool> {
    let (slice, hp) = space.start;
    Ok(space.safe_hps(slice)?.contains(hp))
}

/// The highest chance of survival, without advice.
pub fn survival(scenario: &Scenario, control: &Control) -> Result<f64> {
    let program = &Program::compile(scenario, Order::Listed, None, control)?;
    Ok(Optimum::of(program, None, control)?.value)
}

/// Whether best play meets `target`, or without one makes survival certain. `None` if that cannot be told.
pub fn meets(scenario: &Scenario, target: Option<SurvivalTarget>, control: &Control) -> Result<Option<bool>> {
    let program = &Program::compile(scenario, Order::Listed, None, control)?;
    let Some(exploration) = Exploration::start(program, Style::Chosen, control)? else { return Ok(Some(false)) };
    let Some(target) = target.filter(|target| !target.is_certainty()) else {
        return is_safe(&mut exploration.finish()?).map(Some);
    };
    let survival = Optimum::of(program, None, control)?.value;
    let is_met = |death: f64| target.met_by(&RunResult { survival, death, ..RunResult::default() });
    let failure = 1.0 - survival;
    if failure == 0.0 || is_met(failure + ROUNDING_OF_FAILURE) {
        return Ok(Some(true));
    }
    Ok((!is_met(failure - ROUNDING_OF_FAILURE)).then_some(false))
}
