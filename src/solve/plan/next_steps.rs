//! The steps that are worth trying after a partial order, going by their roles.

use super::layer::PartialOrder;
use super::outcomes::{OutcomeCache, StepOutcome};
use super::problem::OrderProblem;
use crate::diagnostic::Result;
use crate::rules::Vitals;
use crate::solve::shortcuts::StepRole;

/// A next step that the hero survives.
#[derive(Clone, Copy)]
pub struct NextStep {
    pub group: usize,
    pub outcome: StepOutcome,
    pub hero_after: Vitals,
    /// Whether it is taken only for a step that it opens.
    pub is_opener: bool,
}

pub struct NextSteps<'s> {
    problem: &'s OrderProblem<'s>,
    /// Those that were last found.
    pub moves: Vec<NextStep>,
    /// What was done before an opener.
    done_before: Vec<u64>,
}

impl<'s> NextSteps<'s> {
    pub fn new(problem: &'s OrderProblem<'s>) -> Self {
        Self { problem, moves: Vec::new(), done_before: problem.groups.nothing_done.clone() }
    }

    /// Sets `moves` to those after `order`, which has `done` so much.
    #[inline]
    pub fn find(&mut self, order: &PartialOrder, done: &[u64], outcomes: &mut OutcomeCache) -> Result<()> {
        let OrderProblem { route, groups, bounds, roles } = self.problem;
        if order.ends_with_opener {
            self.done_before.copy_from_slice(done);
            groups.list[order.last_step.group as usize].mark_one_undone(&mut self.done_before);
        }
        let inventory = groups.inventory(done, route);
        let mut heal_may_be_due = false;
        self.moves.clear();
        for group in groups.unfinished(done) {
            let role = roles[group];
            if !groups.is_open(group, done) || role == StepRole::Skipped {
                continue;
            }
            if order.ends_with_opener && groups.is_open(group, &self.done_before) {
                continue;
            }
            if groups.goal == Some(group) {
                let is_last_copy = groups.list[group].copies_left(done) == 1;
                heal_may_be_due |= is_last_copy;
                if is_last_copy && order.required_left > 1 {
                    continue;
                }
            }
            // What a plain step takes is known without playing it.
            if route.scripts.is_none()
                && inventory.lack(route.scenario.links(groups.list[group].first_step())).is_some()
            {
                continue;
            }
            let outcome = outcomes.outcome(group, order.stats, order.hero.hp)?;
            if outcome.stuck || (route.scripts.is_some() && inventory.lack(outcomes.trade(&outcome)).is_some()) {
                continue;
            }
            let Some(hero_after) = outcomes.play(group, &outcome, order.hero)? else {
                heal_may_be_due = true;
                continue;
            };
            let next = NextStep { group, outcome, hero_after, is_opener: false };
            if role.is_taken_at_once(&outcome.sums, bounds.best_cases[group].least_damage) {
                self.moves.clear();
                self.moves.push(next);
                return Ok(());
            }
            let opens_a_way = || groups.list[group].dependents.iter().any(|&other| !groups.is_open(other, done));
            if !role.is_opener() || opens_a_way() {
                self.moves.push(NextStep { is_opener: role.is_opener(), ..next });
            }
        }
        if !heal_may_be_due {
            self.moves.retain(|next| roles[next.group] != StepRole::ReserveHeal);
        }
        Ok(())
    }
}
