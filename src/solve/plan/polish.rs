//! Makes an order one that a player would follow, at no loss of HP.
//!
//! A search cares only for the final HP. So its order may open a door with nothing behind it, or change floors at
//! every step.

use super::groups::StepGroups;
use super::memory::{MemoryBudget, STATES_PER_LOCAL_STATE};
use super::problem::groups_of;
use super::result::{PlanResult, SurvivingOrder};
use super::route::Route;
use super::walker::{MOST_OCCURRENCES, Walker, Waypoint};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::limits;

/// It is done even when the search was stopped, so it has an effort of its own: a third of a second at most, which
/// is enough for orders of a thousand steps.
const POLLS: u64 = 600;

/// When it is stopped, the best order of `plan` is polished as far as it got.
pub fn polish(plan: &mut PlanResult, route: &Route) -> Result<()> {
    let scenario = route.scenario;
    let Some(best) = plan.best.clone().filter(|_| scenario.occurrences() <= MOST_OCCURRENCES) else { return Ok(()) };
    let has_optional_steps = best.steps.iter().any(|&step| !route.required[step]);
    // The listed order stands unless another is better.
    let is_listed = plan.listed_run.as_ref().is_some_and(|run| run.hp == Some(best.hp));
    let has_floors = !is_listed && best.steps.iter().any(|&step| scenario.floor_of(step).is_some());
    if !has_optional_steps && !has_floors {
        return Ok(());
    }

    let (control, _) = Control::new().within_effort(POLLS);
    let groups = groups_of(route, &control)?;
    let budget = MemoryBudget::new(limits::STATES / STATES_PER_LOCAL_STATE, 0);
    let found: Vec<_> = best.steps.iter().map(|&step| groups.group_of_step[step]).collect();
    let is_absent = |step: usize| plan.route.steps()[step].is_absent() && !route.required[step];
    let is_junction = |step: usize| scenario.is_junction(step) || is_absent(step);
    let mut polisher = Polisher {
        walker: Walker::new(route, &groups, &budget, &control)?,
        floors: floor_numbers(route, &groups),
        junctions: (0..groups.list.len()).filter(|&group| is_junction(groups.list[group].first_step())).collect(),
        order: found.clone(),
        hp: best.hp,
    };
    let polished = polisher.polish(has_floors);
    if polisher.order != found {
        plan.replace_best(SurvivingOrder { steps: groups.steps_of(&polisher.order, route), hp: polisher.hp });
    }
    polished
}

/// By group, a number for its floor, if it has one.
fn floor_numbers(route: &Route, groups: &StepGroups) -> Vec<Option<usize>> {
    let floors: Vec<_> = groups.list.iter().map(|group| route.scenario.floor_of(group.first_step())).collect();
    let mut names: Vec<_> = floors.iter().flatten().collect();
    names.sort_unstable();
    names.dedup();
    floors.iter().map(|floor| names.binary_search(&floor.as_ref()?).ok()).collect()
}

struct Polisher<'s> {
    walker: Walker<'s>,
    floors: Vec<Option<usize>>,
    /// The groups of the junctions of a map, and of the steps that have no occurrence.
    junctions: Vec<usize>,
    /// The best so far, and its final HP.
    order: Vec<usize>,
    hp: i64,
}

impl Polisher<'_> {
    fn polish(&mut self, has_floors: bool) -> Result<()> {
        loop {
            while self.drop_needless_steps()? {}
            if !has_floors {
                return Ok(());
            }
            let before = (self.order.len(), self.visits());
            self.finish_each_visit()?;
            self.put_off_visits()?;
            while self.drop_needless_steps()? {}
            if (self.order.len(), self.visits()) >= before {
                return Ok(());
            }
        }
    }

    /// Puts `rest` in the place of the steps from `index` on, if that loses nothing. `point` is where the hero is by
    /// then. An optional step that can no longer be taken is left out.
    fn try_rest(&mut self, index: usize, point: &Waypoint, rest: &[usize]) -> Result<bool> {
        let mut point = point.clone();
        let mut taken = Vec::with_capacity(rest.len());
        for &group in rest {
            if self.junctions.contains(&group) {
                continue;
            }
            self.take_junctions_for(group, &mut point, &mut taken)?;
            if self.walker.take(&mut point, group)? {
                taken.push(group);
            } else if self.walker.groups.list[group].required {
                return Ok(false);
            }
        }
        if point.hero.hp < self.hp {
            return Ok(false);
        }
        self.order.splice(index.., taken);
        self.hp = point.hero.hp;
        Ok(true)
    }

    /// A junction is no step of the player's, so it is taken whenever a step waits and it is open.
    fn take_junctions_for(&mut self, group: usize, point: &mut Waypoint, taken: &mut Vec<usize>) -> Result<()> {
        let groups = self.walker.groups;
        while !groups.is_open(group, &point.done) {
            let is_due = |&&junction: &&usize| {
                !groups.list[junction].is_done(&point.done) && groups.is_open(junction, &point.done)
            };
            match self.junctions.iter().find(is_due) {
                Some(&junction) if self.walker.take(point, junction)? => taken.push(junction),
                _ => break,
            }
        }
        Ok(())
    }

    /// Calls `change` at each index of the order, with where the hero is by then, until it changes nothing there.
    /// Says whether it changed anything.
    fn along_the_order(&mut self, change: impl Fn(&mut Self, usize, &Waypoint) -> Result<bool>) -> Result<bool> {
        let mut point = self.walker.start();
        let mut has_changed = false;
        let mut index = 0;
        while index < self.order.len() {
            if change(self, index, &point)? {
                has_changed = true;
            } else {
                self.walker.take(&mut point, self.order[index])?;
                index += 1;
            }
        }
        Ok(has_changed)
    }

    /// Leaves out each optional step whose removal, with that of the steps that need it, loses nothing.
    fn drop_needless_steps(&mut self) -> Result<bool> {
        self.along_the_order(|polisher, index, point| {
            let group = polisher.order[index];
            if polisher.walker.groups.list[group].required || polisher.junctions.contains(&group) {
                return Ok(false);
            }
            let rest = polisher.order[index + 1..].to_vec();
            polisher.try_rest(index, point, &rest)
        })
    }

    /// The floor that the hero is on before the step at `index`, if that step leaves it.
    fn floor_left_at(&self, index: usize) -> Option<Option<usize>> {
        let next = self.floors[self.order[index]]?;
        let present = self.order[..index].iter().rev().find_map(|&group| self.floors[group]);
        (present != Some(next)).then_some(present)
    }

    /// Before the hero leaves a floor, takes each later step there that may as well be taken now.
    fn finish_each_visit(&mut self) -> Result<bool> {
        self.along_the_order(|polisher, index, point| {
            let Some(floor @ Some(_)) = polisher.floor_left_at(index) else { return Ok(false) };
            for later in index + 1..polisher.movable_steps() {
                let group = polisher.order[later];
                if polisher.floors[group] == floor && polisher.walker.take(&mut point.clone(), group)? {
                    let mut rest = polisher.order[index..].to_vec();
                    rest[..=later - index].rotate_right(1);
                    if polisher.try_rest(index, point, &rest)? {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        })
    }

    /// Joins each visit of a floor to the next visit there, if it may as well wait.
    fn put_off_visits(&mut self) -> Result<bool> {
        self.along_the_order(|polisher, index, point| {
            if polisher.floor_left_at(index).is_none() {
                return Ok(false);
            }
            let mut rest = polisher.order[index..].to_vec();
            let floor = polisher.floors[rest[0]];
            let is_elsewhere = |&group: &usize| polisher.floors[group].is_some_and(|other| Some(other) != floor);
            let Some(length) = rest.iter().position(is_elsewhere) else { return Ok(false) };
            let is_back = |&group: &usize| polisher.floors[group] == floor;
            let Some(away) = rest[length..].iter().position(is_back) else { return Ok(false) };
            rest[..length + away].rotate_left(length);
            polisher.try_rest(index, point, &rest)
        })
    }

    /// All but a goal, which stays last.
    fn movable_steps(&self) -> usize {
        self.order.len() - usize::from(self.walker.groups.goal.is_some())
    }

    fn visits(&self) -> usize {
        let mut floors: Vec<_> = self.order.iter().filter_map(|&group| self.floors[group]).collect();
        floors.dedup();
        floors.len()
    }
}
