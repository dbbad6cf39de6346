//! A widening beam search over sets of finished steps.
//!
//! A *pass* starts from the empty order and extends its partial orders by one step at a time, keeping
//! only the `width` most promising of each length. The next pass is twice as wide. The best order is
//! proved by a pass that cuts nothing whose bound is above it.

use super::bound::RouteBounds;
use super::gain_order::{DEAD_END, GainOrderTable};
use super::goal::Goal;
use super::groups::StepGroups;
use super::layer::{Layer, PartialOrder};
use super::memory::MemoryBudget;
use super::next_steps::{NextStep, NextSteps};
use super::outcomes::{OutcomeCache, STARTING_STATS};
use super::problem::OrderProblem;
use super::ranking::{Rank, Ranking, ranking_bonuses};
use super::result::{PlanResult, SurvivingOrder};
use super::route::Route;
use super::trail::{LastStep, Trail};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::solve::shortcuts::StepRole;

/// After each pass the table of gains may grow by so many entries for each move of the pass, so that
/// neither starves the other of time; and at least by enough to finish a small table at once.
const TABLE_ENTRIES_PER_MOVE: usize = 2;
const LEAST_TABLE_GROWTH: usize = 50_000;
/// The work of one move, in scalar operations: a fixed part, and one for so many words of `done`.
const WORK_PER_MOVE: usize = 4;
const WORDS_PER_WORK: usize = 4;

enum PassEnd {
    /// Every order was either followed to its end or cut.
    Complete { highest_cut_bound: i64 },
    /// The goal was met, or memory ran out.
    Early,
}

pub struct BeamSearch<'s> {
    route: &'s Route<'s>,
    groups: &'s StepGroups,
    bounds: &'s RouteBounds,
    budget: &'s MemoryBudget,
    goal: Goal,
    /// By group.
    roles: &'s [StepRole],
    ranking_bonuses: Vec<i64>,
    outcomes: OutcomeCache<'s>,
    gain_order: GainOrderTable<'s>,
    /// Of the present pass, or else of the next.
    width: usize,
    ranking: Ranking,
    trail: Trail,
    moves_in_pass: usize,
    /// Of the order that is being extended: its moves, and what is done after one of them.
    next_steps: NextSteps<'s>,
    done_after: Vec<u64>,
}

impl<'s> BeamSearch<'s> {
    pub fn new(problem: &'s OrderProblem<'s>, budget: &'s MemoryBudget, goal: Goal, control: &Control) -> Result<Self> {
        let OrderProblem { route, groups, bounds, roles } = problem;
        Ok(Self {
            route,
            groups,
            bounds,
            budget,
            goal,
            roles,
            ranking_bonuses: ranking_bonuses(groups, bounds),
            outcomes: OutcomeCache::new(route, groups, budget, control)?,
            gain_order: GainOrderTable::new(route, groups, bounds, budget),
            width: 1,
            ranking: Ranking::Bound,
            trail: Trail::new(budget.trail_entries),
            moves_in_pass: 0,
            next_steps: NextSteps::new(problem),
            done_after: groups.nothing_done.clone(),
        })
    }

    /// Whether it has the table of gains, or may yet get it.
    pub fn has_tight_bound(&self) -> bool {
        !self.gain_order.is_abandoned()
    }

    /// Improves `plan`, which is valid at every moment, by one more pass. Says whether another is of use: it is not
    /// if the goal is met or memory has run out.
    pub fn next_pass(&mut self, plan: &mut PlanResult) -> Result<bool> {
        match self.pass(self.width, plan)? {
            PassEnd::Complete { highest_cut_bound } => plan.tighten_bound(highest_cut_bound),
            PassEnd::Early => return Ok(false),
        }
        if self.goal.is_met_by(plan) {
            return Ok(false);
        }
        let had_table = self.gain_order.is_ready();
        let entries = LEAST_TABLE_GROWTH.max(TABLE_ENTRIES_PER_MOVE * self.moves_in_pass);
        self.gain_order.grow(entries, &mut self.outcomes)?;
        if self.gain_order.is_ready() && !had_table {
            // With the tighter bound, a narrow pass may well be enough.
            self.width = 1;
            self.ranking = Ranking::Bound;
            return Ok(true);
        }
        let memory_limit = Layer::widest_within(self.budget.layer_bytes, self.groups.nothing_done.len());
        let max_width = self.goal.width_limit().min(memory_limit);
        if self.width >= max_width {
            return Ok(false);
        }
        self.width = max_width.min(2 * self.width);
        self.ranking = self.next_ranking();
        Ok(true)
    }

    /// The bonuses stand in for the table of gains, so they take a turn only while that is not ready.
    fn next_ranking(&self) -> Ranking {
        match self.ranking {
            Ranking::Bound => Ranking::UncappedBound,
            Ranking::UncappedBound if !self.gain_order.is_ready() => Ranking::UncappedBoundWithBonuses,
            Ranking::UncappedBound | Ranking::UncappedBoundWithBonuses => Ranking::Bound,
        }
    }

    fn pass(&mut self, width: usize, plan: &mut PlanResult) -> Result<PassEnd> {
        let Some(empty_order) = self.empty_order()? else { return Ok(PassEnd::Complete { highest_cut_bound: 0 }) };
        plan.tighten_bound(empty_order.bound);
        if self.goal.is_met_by(plan) {
            return Ok(PassEnd::Early);
        }
        self.trail.clear();
        self.moves_in_pass = 0;
        let mut layer = self.new_layer(width);
        let mut next_layer = self.new_layer(width);
        let mut highest_cut_bound = 0;
        layer.insert(empty_order, &self.groups.nothing_done);
        while !layer.orders.is_empty() {
            plan.report_to(self.outcomes.meter().control());
            for (index, order) in layer.orders.iter().enumerate() {
                if self.is_out_of_memory() || self.goal.is_met_by(plan) {
                    return Ok(PassEnd::Early);
                }
                if order.bound > plan.hp_to_beat() {
                    self.extend(order, layer.done(index), &mut next_layer, plan)?;
                }
            }
            next_layer.cut_to_width();
            highest_cut_bound = highest_cut_bound.max(next_layer.highest_cut_bound);
            layer.clear();
            std::mem::swap(&mut layer, &mut next_layer);
        }
        Ok(PassEnd::Complete { highest_cut_bound })
    }

    fn new_layer(&self, width: usize) -> Layer {
        Layer::new(width, self.groups.nothing_done.len(), self.route.hp_dominance())
    }

    fn is_out_of_memory(&self) -> bool {
        self.trail.is_full() || self.outcomes.stat_sets_met() > self.budget.stat_sets
    }

    /// Whether an order may not end while a copy of `group` is left. Heals in reserve are added at the end,
    /// unless that is the goal's place.
    #[inline]
    fn must_be_placed(&self, group: usize) -> bool {
        self.groups.list[group].required && (self.roles[group] != StepRole::ReserveHeal || self.groups.goal.is_some())
    }

    /// The order that has no steps yet, unless the required steps cannot all be taken.
    fn empty_order(&mut self) -> Result<Option<PartialOrder>> {
        let to_place = (0..self.groups.list.len()).filter(|&group| self.must_be_placed(group));
        let required_left = to_place.map(|group| self.groups.list[group].copies as u32).sum();
        let shortfall = self.gain_order.shortfall(&self.groups.nothing_done, STARTING_STATS, &mut self.outcomes)?;
        Ok(self.with_bound_and_rank(PartialOrder {
            hero: self.route.start,
            stats: STARTING_STATS,
            net_gain_left: self.bounds.net_gain_of_all(self.groups),
            shortfall,
            bound: 0,
            rank: Rank::default(),
            least_damage_done: 0,
            ranking_bonus: 0,
            required_left,
            last_step: LastStep::NONE,
            ends_with_opener: false,
        }))
    }

    /// `order` with its bound and rank worked out from its other fields, unless it is a dead end.
    #[inline]
    fn with_bound_and_rank(&self, order: PartialOrder) -> Option<PartialOrder> {
        if order.shortfall == DEAD_END {
            return None;
        }
        let uncapped_bound = self.bounds.worth_in_hp(&order.hero) + order.net_gain_left - i128::from(order.shortfall);
        let bound = uncapped_bound.clamp(0, self.bounds.cap.into()) as i64;
        let score = match self.ranking {
            Ranking::Bound => bound.into(),
            Ranking::UncappedBound => uncapped_bound,
            Ranking::UncappedBoundWithBonuses => uncapped_bound + i128::from(order.ranking_bonus),
        };
        let rank = Rank {
            score: score.clamp(0, i64::MAX.into()) as i64,
            damage_behind: order.least_damage_done.saturating_sub(order.shortfall),
            hp: order.hero.hp,
        };
        Some(PartialOrder { bound, rank, ..order })
    }

    /// Offers `order` to `plan` if it may end here, and adds to `next_layer` each order that is one
    /// step longer and could beat the best.
    fn extend(
        &mut self,
        order: &PartialOrder,
        done: &[u64],
        next_layer: &mut Layer,
        plan: &mut PlanResult,
    ) -> Result<()> {
        let parent = self.trail.push(order.last_step);
        self.outcomes.make_room();
        if order.required_left == 0 {
            self.finish(order, done, plan)?;
            if self.groups.goal.is_some() {
                return Ok(());
            }
        }
        self.next_steps.find(order, done, &mut self.outcomes)?;
        let moves = &self.next_steps.moves;
        self.moves_in_pass += moves.len();
        let work_per_move = WORK_PER_MOVE + done.len() / WORDS_PER_WORK;
        self.outcomes.charge(self.groups.list.len() + work_per_move * (moves.len() + 1))?;

        let hp_to_beat = plan.hp_to_beat();
        for &NextStep { group: index, outcome, hero_after, is_opener } in moves {
            let stats_after = outcome.stats_after;
            let group = &self.groups.list[index];
            let best_case = &self.bounds.best_cases[index];
            let net_gain_left = order.net_gain_left - best_case.net_gain;
            // The plain bound is tried first, because it needs no look-up in the table.
            if self.bounds.worth_in_hp(&hero_after) + net_gain_left <= hp_to_beat.into() {
                continue;
            }
            self.done_after.copy_from_slice(done);
            group.mark_one_done(&mut self.done_after);
            self.groups.note_trade(self.outcomes.trade(&outcome), &mut self.done_after);
            let shortfall = if group.leads_to_gains {
                self.gain_order.shortfall(&self.done_after, stats_after, &mut self.outcomes)?
            } else {
                order.shortfall
            };
            let longer = self.with_bound_and_rank(PartialOrder {
                hero: hero_after,
                stats: stats_after,
                net_gain_left,
                shortfall,
                least_damage_done: order.least_damage_done.saturating_add(best_case.least_damage),
                ranking_bonus: order.ranking_bonus.saturating_add(self.ranking_bonuses[index]),
                required_left: order.required_left - u32::from(self.must_be_placed(index)),
                last_step: LastStep { parent, group: index as u32 },
                ends_with_opener: is_opener,
                ..*order
            });
            if let Some(longer) = longer
                && longer.bound > hp_to_beat
            {
                next_layer.insert(longer, &self.done_after);
            }
        }
        Ok(())
    }

    /// Ends `order` with the heals in reserve, unless it has ended with the goal, and offers it to `plan`.
    fn finish(&mut self, order: &PartialOrder, done: &[u64], plan: &mut PlanResult) -> Result<()> {
        let mut hero = order.hero;
        let mut heals = Vec::new();
        for group in self.groups.unfinished(done).filter(|_| self.groups.goal.is_none()) {
            let is_open = self.groups.is_open(group, done);
            // Its ways in may all be optional, and the order cannot end before one of them is taken.
            if !is_open && self.groups.list[group].required {
                return Ok(());
            }
            if !is_open || self.roles[group] != StepRole::ReserveHeal {
                continue;
            }
            let outcome = self.outcomes.outcome(group, order.stats, hero.hp)?;
            for _ in 0..self.groups.list[group].copies_left(done) {
                hero = self.outcomes.play(group, &outcome, hero)?.unwrap_or(hero);
                heals.push(group);
            }
        }
        self.outcomes.charge(heals.len())?;
        if Some(hero.hp) <= plan.hp() {
            return Ok(());
        }
        let mut groups = self.trail.order_to(order.last_step);
        groups.extend(heals);
        plan.offer(SurvivingOrder { steps: self.groups.steps_of(&groups, self.route), hp: hero.hp });
        self.outcomes.charge(self.groups.list.len() + groups.len())
    }
}
