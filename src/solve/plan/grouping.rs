//! Which steps of a route do the same, and which of those are interchangeable.

use rustc_hash::FxHashMap;

use super::groups::StepGroup;
use super::route::Route;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::model::{Affects, Fields, ItemCount};
use crate::rules::StatGains;

/// The work of finding the group of one step.
const GROUPING_WORK: u64 = 200 * WorkMeter::SCALAR;

/// The groups in dependency order, without their counters.
pub struct Grouping {
    pub list: Vec<StepGroup>,
    pub group_of_step: Vec<usize>,
    pub step_of_kind: Vec<usize>,
}

/// All that must be equal for two steps to do the same.
#[derive(PartialEq, Eq, Hash)]
struct StepKind<'a> {
    keys: String,
    /// The text of items is not enough, since their names may have commas.
    items: [&'a [ItemCount]; 2],
}

/// All that must be equal for two steps to be interchangeable.
#[derive(PartialEq, Eq, Hash)]
struct Signature<'a> {
    kind: usize,
    after: &'a [usize],
    after_any: &'a [usize],
    dependents: &'a [usize],
    required: bool,
}

/// The keys and values of a step as text, but for those that say only what it is called and where it stands. Any
/// other key is included, so a new one cannot make unlike steps look alike.
fn distinguishing_keys(step: &Fields) -> String {
    use std::fmt::Write;

    let mut text = String::new();
    for (key, value) in step.iter().filter(|(key, _)| !matches!(key.affects(), Affects::Label | Affects::Selection)) {
        // Writing to a string cannot fail.
        let _ = write!(text, "{}={value};", key as u8);
    }
    text
}

/// On a plain route without shortcuts, each step is a kind and a group of its own.
pub fn group_steps(
    route: &Route,
    mut gains_of: impl FnMut(usize) -> Result<StatGains>,
    meter: &mut WorkMeter,
) -> Result<Grouping> {
    let scenario = route.scenario;
    let may_compare = route.shortcuts.is_some() || route.scripts.is_some();
    let dependents = dependents_by_step(route);
    let stands_alone = steps_that_stand_alone(route);
    let mut grouping =
        Grouping { list: Vec::new(), group_of_step: vec![0; scenario.steps().len()], step_of_kind: Vec::new() };
    let mut kinds = FxHashMap::default();
    let mut group_of_signature = FxHashMap::default();
    for &step in &route.dependency_order {
        meter.charge(GROUPING_WORK)?;
        let fields = &scenario.steps()[step];
        let links = scenario.links(step);
        let required = route.required[step];

        let mut kind = grouping.step_of_kind.len();
        if may_compare {
            let keys = distinguishing_keys(fields);
            kind = *kinds.entry(StepKind { keys, items: [&links.takes, &links.gives] }).or_insert(kind);
        }
        if kind == grouping.step_of_kind.len() {
            grouping.step_of_kind.push(step);
        }

        let mut group = grouping.list.len();
        if !stands_alone[step] {
            let (after, after_any) = (&links.after, &links.after_any);
            let signature = Signature { kind, after, after_any, dependents: &dependents[step], required };
            group = *group_of_signature.entry(signature).or_insert(group);
        }
        if group == grouping.list.len() {
            grouping.list.push(StepGroup::new(kind, required, gains_of(step)?));
        }
        grouping.group_of_step[step] = group;
        grouping.list[group].steps.push(step);
        grouping.list[group].copies += fields.occurrences();
    }
    grouping.link(route);
    mark_the_ways_to_gains(&mut grouping.list);
    Ok(grouping)
}

impl Grouping {
    /// Gives each group its prerequisites, openers and dependents.
    fn link(&mut self, route: &Route) {
        let groups_of = |steps: &[usize]| {
            let mut groups: Vec<_> = steps.iter().map(|&step| self.group_of_step[step]).collect();
            groups.sort_unstable();
            groups.dedup();
            groups
        };
        for index in 0..self.list.len() {
            let links = route.scenario.links(self.list[index].first_step());
            let prerequisites = groups_of(&links.after);
            let openers = groups_of(&links.after_any);
            for &needed in &prerequisites {
                self.list[needed].is_prerequisite = true;
            }
            for &needed in prerequisites.iter().chain(&openers) {
                if self.list[needed].dependents.last() != Some(&index) {
                    self.list[needed].dependents.push(index);
                }
            }
            self.list[index].prerequisites = prerequisites;
            self.list[index].openers = openers;
        }
    }
}

/// For each step, those that come `after` it.
fn dependents_by_step(route: &Route) -> Vec<Vec<usize>> {
    let mut dependents = vec![Vec::new(); route.scenario.steps().len()];
    for step in 0..dependents.len() {
        for &needed in &route.scenario.links(step).after {
            dependents[needed].push(step);
        }
    }
    dependents
}

/// By step: whether it is the goal or stands in an `after_any`. It then matters that this very step is done.
fn steps_that_stand_alone(route: &Route) -> Vec<bool> {
    let scenario = route.scenario;
    let mut stands_alone = vec![false; scenario.steps().len()];
    let openers = (0..stands_alone.len()).flat_map(|step| &scenario.links(step).after_any);
    for step in openers.copied().chain(scenario.goal()) {
        stands_alone[step] = true;
    }
    stands_alone
}

fn mark_the_ways_to_gains(groups: &mut [StepGroup]) {
    for index in (0..groups.len()).rev() {
        let (earlier, rest) = groups.split_at_mut(index);
        let group = &mut rest[0];
        group.leads_to_gains |= group.gains != StatGains::default();
        if group.leads_to_gains {
            for &needed in &group.prerequisites {
                earlier[needed].leads_to_gains = true;
            }
        }
    }
}
