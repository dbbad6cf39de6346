//! A tighter bound: the order of the gains, solved exactly with death and the cap ignored.
//!
//! The plain bound lets every step have every gain. But the gains, and the steps that guard them, must
//! be won with weaker stats. Say that two guards each keep a sword, and each costs 30 HP without a sword
//! and 20 with the other's. The plain bound counts 20 + 20, yet one must come first. The 10 HP by which
//! they must fall short of their best cases is the *shortfall*, and is taken off the bound.
//!
//! The table holds the least shortfall for each set of such steps that is done. It is filled between passes, for up to
//! 128 different steps that lead to gains. Larger routes, and those with `after_any` or scripts, have only the plain
//! bound, and so are seldom proved.

use rustc_hash::FxHashMap;

use super::bound::RouteBounds;
use super::groups::StepGroups;
use super::memory::MemoryBudget;
use super::outcomes::{OutcomeCache, STARTING_STATS, StatsId};
use super::route::{Route, ignore_bad_amounts};
use crate::control::WorkMeter;
use crate::diagnostic::Result;

/// The shortfall where the required steps cannot all be taken.
pub const DEAD_END: i64 = i64::MAX;
/// The most words of `done` that a key holds. With more, the table could never be filled.
const KEY_WORDS: usize = 2;
/// The most steps that may lead to gains, since the recursion goes as deep.
const MAX_STEPS: u64 = 1000;
/// Filling stops at one set of stats for so many entries of the budget, which leaves sets for the search.
const ENTRIES_PER_STAT_SET: usize = 4;
/// The work of filling one entry.
const ENTRY_WORK: u64 = 100 * WorkMeter::SCALAR;
/// Room for the open groups of most entries, so that their list seldom grows.
const USUAL_CHOICES: usize = 16;

/// The table is made only for plain routes, where no outcome depends on HP.
const ANY_HP: i64 = 1;

/// The words of `done` that count the groups which lead to gains.
type GainsDone = [u64; KEY_WORDS];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Filling,
    /// It has the entry for the start. Others are added as the search asks for them.
    Ready,
    /// It will never be ready.
    Abandoned,
}

/// A step that could come next. The least shortfall sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedStep {
    shortfall: i64,
    group: usize,
    stats_after: StatsId,
}

/// For each set of finished steps that lead to gains, the least shortfall of those that are left.
pub struct GainOrderTable<'s> {
    groups: &'s StepGroups,
    bounds: &'s RouteBounds,
    shortfalls: FxHashMap<GainsDone, i64>,
    /// By group: whether taking it early never makes another step cost more.
    safe_to_take_early: Vec<bool>,
    /// The size at which the present attempt to fill it gives up, and the highest that this may be.
    entry_limit: usize,
    most_entries: usize,
    status: Status,
}

impl<'s> GainOrderTable<'s> {
    pub fn new(route: &Route, groups: &'s StepGroups, bounds: &'s RouteBounds, budget: &MemoryBudget) -> Self {
        let mut table = Self {
            groups,
            bounds,
            shortfalls: FxHashMap::default(),
            safe_to_take_early: Vec::new(),
            entry_limit: 0,
            most_entries: budget.gain_order_entries,
            status: Status::Abandoned,
        };
        let steps: u64 = groups.list.iter().filter(|group| group.leads_to_gains).map(|group| group.copies).sum();
        if let Some(shortcuts) = &route.shortcuts
            && (1..=KEY_WORDS).contains(&groups.gain_words)
            && steps <= MAX_STEPS
            // With several ways in, nearly every step may lead to a gain.
            && !route.scenario.has_several_ways_in()
        {
            table.safe_to_take_early =
                groups.list.iter().map(|group| shortcuts.gains_cannot_add_damage(group.gains)).collect();
            table.status = Status::Filling;
        }
        table
    }

    pub fn is_abandoned(&self) -> bool {
        self.status == Status::Abandoned
    }

    pub fn is_ready(&self) -> bool {
        self.status == Status::Ready
    }

    /// Works towards the entry for the start, adding at most so many `entries`. What is done is kept.
    pub fn grow(&mut self, entries: usize, outcomes: &mut OutcomeCache) -> Result<()> {
        if self.status != Status::Filling {
            return Ok(());
        }
        self.entry_limit = self.shortfalls.len().saturating_add(entries).min(self.most_entries);
        let start = self.key(&self.groups.nothing_done);
        match ignore_bad_amounts(self.solve(start, STARTING_STATS, outcomes))? {
            Some(Some(_shortfall)) => {
                self.status = Status::Ready;
                self.entry_limit = self.most_entries;
            }
            // It ran out of entries, and may have more next time.
            Some(None) if self.entry_limit < self.most_entries => {}
            Some(None) | None => {
                self.status = Status::Abandoned;
                self.shortfalls = FxHashMap::default();
            }
        }
        Ok(())
    }

    /// By how much the steps that are left must fall short of their best cases; 0 if that is not known.
    #[inline]
    pub fn shortfall(&mut self, done: &[u64], stats: StatsId, outcomes: &mut OutcomeCache) -> Result<i64> {
        if !self.is_ready() {
            return Ok(0);
        }
        let solved = ignore_bad_amounts(self.solve(self.key(done), stats, outcomes))?;
        Ok(solved.flatten().unwrap_or(0))
    }

    fn key(&self, done: &[u64]) -> GainsDone {
        [done[0], if self.groups.gain_words > 1 { done[1] } else { 0 }]
    }

    /// The entry for `done`, at which the hero has `stats`. `None` if the table is full.
    fn solve(&mut self, done: GainsDone, stats: StatsId, outcomes: &mut OutcomeCache) -> Result<Option<i64>> {
        if let Some(&shortfall) = self.shortfalls.get(&done) {
            return Ok(Some(shortfall));
        }
        if self.is_full(outcomes) {
            return Ok(None);
        }
        outcomes.meter().charge(ENTRY_WORK)?;
        outcomes.make_room();
        let words = &done[..self.groups.gain_words];
        let choices = self.choices(words, stats, outcomes)?;
        let mut least = self.shortfall_of_stopping(words);
        for choice in choices {
            if choice.shortfall >= least {
                break;
            }
            let done_after = self.groups.list[choice.group].with_one_done(done);
            let Some(rest) = self.solve(done_after, choice.stats_after, outcomes)? else { return Ok(None) };
            if rest != DEAD_END {
                least = least.min(choice.shortfall.saturating_add(rest).min(DEAD_END - 1));
            }
        }
        self.shortfalls.insert(done, least);
        Ok(Some(least))
    }

    fn is_full(&self, outcomes: &OutcomeCache) -> bool {
        self.shortfalls.len() >= self.entry_limit || outcomes.stat_sets_met() > self.most_entries / ENTRIES_PER_STAT_SET
    }

    /// The steps worth trying next, the least shortfall first.
    #[inline]
    fn choices(&self, done: &[u64], stats: StatsId, outcomes: &mut OutcomeCache) -> Result<Vec<RankedStep>> {
        let mut choices = Vec::with_capacity(USUAL_CHOICES);
        for group in self.groups.unfinished(done) {
            if !self.groups.is_open(group, done) {
                continue;
            }
            let outcome = outcomes.outcome(group, stats, ANY_HP)?;
            let damage = i128::from(outcome.sums.damage);
            if outcome.stuck || damage > self.bounds.survivable_damage {
                continue;
            }
            let best_case = &self.bounds.best_cases[group];
            let net_gain = best_case.most_help - damage;
            let shortfall = (best_case.net_gain - net_gain).min(DEAD_END.into()) as i64;
            let choice = RankedStep { shortfall, group, stats_after: outcome.stats_after };
            // A step that is already as good as it gets may as well be taken now.
            if shortfall == 0 && self.safe_to_take_early[group] {
                choices.clear();
                choices.push(choice);
                break;
            }
            choices.push(choice);
        }
        choices.sort_unstable();
        Ok(choices)
    }

    /// Taking no more of these steps gives up what the optional ones could have gained.
    fn shortfall_of_stopping(&self, done: &[u64]) -> i64 {
        let mut given_up = 0;
        for index in self.groups.unfinished(done) {
            let group = &self.groups.list[index];
            if group.required {
                return DEAD_END;
            }
            given_up += self.bounds.best_cases[index].net_gain * i128::from(group.copies_left(done));
        }
        given_up.min((DEAD_END - 1).into()) as i64
    }
}
