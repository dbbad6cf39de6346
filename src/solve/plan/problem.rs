//! All that the searches know of a route before they start. It never changes, so threads share it.

use super::bound::RouteBounds;
use super::groups::StepGroups;
use super::route::Route;
use super::survey::Survey;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::rules::{Resolver, StatGains};
use crate::solve::shortcuts::{StepProfile, StepRole};

pub struct OrderProblem<'s> {
    pub route: &'s Route<'s>,
    pub groups: &'s StepGroups,
    pub bounds: RouteBounds,
    /// By group.
    pub roles: Vec<StepRole>,
}

/// The groups of `route`.
pub fn groups_of(route: &Route, control: &Control) -> Result<StepGroups> {
    let meter = &mut WorkMeter::new(control);
    if route.scripts.is_some() {
        return StepGroups::new(route, |_| Ok(StatGains::default()), meter);
    }
    let workspace = &mut Workspace::new(control);
    let mut resolver = Resolver::new(route.scenario, workspace)?;
    StepGroups::new(route, |step| resolver.gains(step, workspace), meter)
}

impl<'s> OrderProblem<'s> {
    /// A route with scripts is surveyed, if that takes at most `survey_polls`.
    pub fn new(route: &'s Route<'s>, groups: &'s StepGroups, survey_polls: u64, control: &Control) -> Result<Self> {
        if let Some(shortcuts) = &route.shortcuts {
            let workspace = &mut Workspace::new(control);
            let bounds = RouteBounds::new(route, groups, &mut Resolver::new(route.scenario, workspace)?, workspace)?;
            let roles = shortcuts.roles(profiles(groups, &bounds), &route.start);
            return Ok(Self { route, groups, bounds, roles });
        }
        let (Some(scripts), Some(survey)) = (&route.scripts, Survey::of(route, groups, survey_polls, control)?) else {
            let roles = vec![StepRole::Ordinary; groups.list.len()];
            return Ok(Self { route, groups, bounds: RouteBounds::unknown(groups), roles });
        };
        let bounds = RouteBounds::surveyed(&survey, groups);
        let surveyed = groups.list.iter().map(|group| &survey.steps[group.kind]);
        let mut roles: Vec<_> =
            profiles(groups, &bounds).zip(surveyed).map(|(profile, step)| scripts.role(&profile, step)).collect();
        if let Some(goal) = groups.goal {
            roles[goal] = StepRole::Ordinary;
        }
        Ok(Self { route, groups, bounds, roles })
    }
}

/// By group.
fn profiles(groups: &StepGroups, bounds: &RouteBounds) -> impl Iterator<Item = StepProfile> {
    groups.list.iter().zip(&bounds.best_cases).map(|(group, best_case)| StepProfile {
        step: group.first_step(),
        gains: group.gains,
        required: group.required,
        has_dependents: !group.dependents.is_empty(),
        opens_by_itself: group.copies == 1 && !group.dependents.is_empty() && !group.is_prerequisite,
        may_help: best_case.most_help != 0,
    })
}
