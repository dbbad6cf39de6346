//! The steps that a local search takes as soon as they are open: gems, keys and, without a cap, heals.

use crate::model::Key;
use crate::solve::plan::problem::OrderProblem;

/// By group: whether it is most likely best taken at once. Nothing is proved by this.
pub fn pickups(problem: &OrderProblem) -> Vec<bool> {
    let OrderProblem { route, groups, roles, .. } = problem;
    let has_roles = roles.iter().any(|role| role.may_be_at_once());
    let is_pickup = |index: usize| {
        let step = &route.scenario.steps()[groups.list[index].first_step()];
        let may_cost = step.is_fight() || step.has_attack() || step.has(Key::Takes) || step.has(Key::Wait);
        let may_be_wasted = step.has(Key::Heal) && !route.scenario.unlimited();
        let seems_free = step.is_plain() && !may_cost && !may_be_wasted && !step.is_goal();
        seems_free && (!has_roles || roles[index].may_be_at_once())
    };
    (0..groups.list.len()).map(is_pickup).collect()
}
