//! Writes what a solver finds, occurrence by occurrence, into a result: its rows, its chart and its closest call.

use super::ledger::Ledger;
use super::parts::{Bin, ChartPoint, HpSummary, Moment, StepResult, Survivors};
use super::run_result::{PartyResult, RunResult};
use super::story::HeroResult;
use crate::diagnostic::{Diagnostic, Result};
use crate::math::Workspace;
use crate::model::{Key, Millis, Scenario};
use crate::rules::program::Program;
use crate::rules::referee::Mark;
use crate::rules::{Appointment, Occurrence, Order, Resolver, SingleHero, StatGains, Stuck, check_limit};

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

    /// Whether a chart has a point for the occurrence at `position`, of so many in `total`.
    #[inline]
    pub fn charts(self, position: u64, total: u64) -> bool {
        let done = position + 1;
        self.course > 0 && (done.is_multiple_of(total.div_ceil(self.course)) || done == total)
    }
}

/// The place of an occurrence in a run.
#[derive(Clone, Copy)]
pub struct When {
    /// Counted from 0 over the whole run.
    pub position: u64,
    pub row: usize,
    pub step: usize,
    pub at: Millis,
    pub ends_row: bool,
}

impl When {
    #[inline]
    pub fn of_occurrence(position: u64, occurrence: &Occurrence) -> Self {
        let Occurrence { row, step, at, last, .. } = *occurrence;
        Self { position, row, step, at, ends_row: last }
    }

    pub fn in_agenda(program: &Program, position: usize) -> Self {
        let Appointment { row, step, at, is_last, .. } = program.agenda[position];
        Self { position: position as u64, row, step, at, ends_row: is_last }
    }
}

/// A result that is being filled in. Every chance that it is given is out of all runs.
pub struct Recorder {
    pub result: RunResult,
    /// What the measure comes to for those who fail, each value with its chance.
    pub measured_failures: Vec<(i64, f64)>,
    detail: Detail,
    is_timeline: bool,
    occurrences: u64,

    /// Whether nobody has gone on from some occurrence.
    is_over: bool,
    /// The least HP that a blow has left since the last point of the chart.
    lowest_since_point: Option<i64>,
    /// The chance of being stuck where the result says.
    likeliest_stuck: f64,
    ledger: Ledger,
}

impl Recorder {
    /// Its result holds what is known before the first step.
    pub fn new(order: Order, detail: Detail, resolver: &mut Resolver, workspace: &mut Workspace) -> Result<Self> {
        let scenario = resolver.scenario();
        let mut result = RunResult::default();
        if scenario.has_allies() {
            start_party(&mut result, scenario, detail, workspace)?;
        } else {
            (result.start_hp, result.max_hp) = (resolver.start(workspace)?.hp, resolver.max_hp(StatGains::default()));
            result.notices = if detail.steps { resolver.rounding_notices(workspace)? } else { Vec::new() };
        }
        let start_hp = result.start_hp;
        result.death = f64::from(start_hp <= 0);
        if detail.steps {
            let empty_row = |row| StepResult { step: order.step(row), ..StepResult::default() };
            result.steps = order.rows(scenario).map(empty_row).collect();
            if matches!(order, Order::Listed) {
                result.notices.extend(goal_notice(scenario));
            }
        }

        Ok(Self {
            result,
            measured_failures: Vec::new(),
            detail,
            is_timeline: scenario.is_timeline(),
            occurrences: order.occurrences(scenario),
            is_over: start_hp <= 0,
            lowest_since_point: None,
            likeliest_stuck: 0.0,
            ledger: Ledger::default(),
        })
    }

    /// Whether the chart has a point for the occurrence at `position`, and so wants the HP before it.
    #[inline]
    pub fn charts(&self, position: u64) -> bool {
        !self.is_over && self.detail.charts(position, self.occurrences)
    }

    /// `None` if no rows are wanted.
    #[inline]
    pub fn row(&mut self, row: usize) -> Option<&mut StepResult> {
        self.result.steps.get_mut(row)
    }

    /// Counts `mark` so many `times`, as a mean over all runs.
    pub fn count(&mut self, row: usize, mark: Mark, times: f64) {
        match mark {
            Mark::Measured(value) => self.measured_failures.push((value, times)),
            _ if self.detail.steps => self.ledger.add(row, mark, times),
            _ => {}
        }
    }

    #[inline]
    pub fn death(&mut self, row: usize, chance: f64) {
        self.result.death += chance;
        if let Some(row) = self.row(row).filter(|_| chance > 0.0) {
            row.death += chance;
            row.may_die = true;
            row.may_be_dead = true;
        }
    }

    /// A plain scenario gives 0 as the `chance`: all who get as far are stuck, which only its end tells apart from rounding.
    pub fn stuck(&mut self, when: When, why: Stuck, chance: f64) {
        self.result.stuck += chance;
        if self.result.stuck_at.is_none() || chance > self.likeliest_stuck {
            self.likeliest_stuck = chance;
            self.result.stuck_at = Some((when.step, why));
        }
        if why == Stuck::Endless {
            self.result.may_be_endless = true;
            self.ledger.note_endless(when.row);
        }
        if let Some(row) = self.row(when.row) {
            row.stuck = true;
            row.stuck_chance += chance;
        }
    }

    /// Without chance: takes in the HP that `hero` has lost since this was last called.
    #[inline]
    pub fn wounds(&mut self, when: When, hero: &mut SingleHero, is_dead: bool) {
        let lost = std::mem::take(&mut hero.lost);
        let lowest = (lost > 0).then_some(hero.lowest);
        hero.lowest = i64::MAX;
        self.result.lost = Some(self.result.lost.unwrap_or(0).saturating_add(lost));
        self.lowest_since_point = lower(self.lowest_since_point, lowest);
        let mut repeat = 1;
        if let Some(row) = self.row(when.row) {
            row.lost = Some(row.lost.unwrap_or(0).saturating_add(lost));
            row.lowest = lower(row.lowest, lowest);
            repeat = row.reached.max(1);
        }
        // A fall to 0 HP is the closest call only if it is a death, which then takes the place of any revival.
        if let Some(hp) = lowest.map(|hp| if is_dead { hp } else { hp.max(0) })
            && (is_dead || self.result.closest.is_none_or(|closest| hp < closest.hp))
        {
            let at = self.is_timeline.then_some(when.at);
            self.result.closest = Some(Moment { row: when.row, step: when.step, repeat, at, hp });
        }
    }

    /// Ends an occurrence. `is_over` says that nobody goes on from it. `after` reads every state, and so is called
    /// only if somebody will see what it gives.
    #[inline]
    pub fn leave(
        &mut self,
        when: When,
        before: Option<HpSummary>,
        is_over: bool,
        after: impl FnOnce() -> Result<Survivors>,
    ) -> Result<()> {
        // A chart also shows where the run ends early.
        let is_charted = self.charts(when.position) || (self.detail.course > 0 && is_over && !self.is_over);
        self.is_over |= is_over;
        let mut row = self.result.steps.get_mut(when.row);
        if let Some(row) = &mut row {
            row.stuck = is_over && (row.stuck || row.stuck_chance > 0.0);
        }
        let row = row.filter(|row| when.ends_row && !row.stuck);
        if row.is_none() && !is_charted {
            return Ok(());
        }
        let Survivors { alive, hp, potions, shield } = after()?;
        let alive = alive.min(1.0);
        if let Some(row) = row {
            (row.alive, row.hp, row.potions, row.shield) = (alive, hp, potions, shield);
        }
        if is_charted {
            self.result.course.push(ChartPoint {
                occurrence: when.position + 1,
                step: when.step,
                at: self.is_timeline.then_some(when.at),
                before,
                lowest: self.lowest_since_point.take(),
                after: hp,
                alive,
            });
        }
        Ok(())
    }

    /// Ends a run without chance, in which the heroes are left with `hp`.
    pub fn end_alone(&mut self, hp: i64, hero: SingleHero) {
        let result = &mut self.result;
        // The summoned may fight on for ever over the fallen heroes.
        let is_lost = hp <= 0 && result.stuck_at.is_none();
        result.end(f64::from(is_lost), f64::from(!is_lost));
        result.hp = (result.survival > 0.0).then_some(hp);
        result.last = result.hp.map(HpSummary::exactly);
        result.distribution.extend(result.hp.filter(|_| self.detail.steps).map(Bin::certainly));
        result.trace = hero.trace.map_or(Vec::new(), |trace| trace.events);
    }

    /// The result, with the moves and turns that were [counted](Self::count) in a run of `program`.
    pub fn finish(mut self, program: &Program) -> RunResult {
        self.ledger.write_into(&mut self.result, program);
        self.result
    }
}

/// Fills in what is known of the heroes before the first step.
fn start_party(result: &mut RunResult, scenario: &Scenario, detail: Detail, workspace: &mut Workspace) -> Result<()> {
    let mut heroes = Vec::new();
    result.max_hp = Some(0);
    for entry in 0..scenario.heroes().len() {
        let mut resolver = Resolver::of_hero(scenario, entry, workspace)?;
        resolver.works_out_potions = false;
        let (hp, max_hp) = (resolver.start(workspace)?.hp, resolver.max_hp(StatGains::default()));
        for _ in 0..scenario.heroes().copies(entry) {
            result.start_hp += hp;
            result.max_hp = result.max_hp.zip(max_hp).map(|(total, own)| total + own);
            check_limit(result.max_hp.unwrap_or(result.start_hp), "the total HP of the heroes")?;
            heroes.push(HeroResult { falls: f64::from(hp <= 0), hp: None });
        }
        if detail.steps {
            result.notices.extend(resolver.rounding_notices(workspace)?);
        }
    }
    let nobody_falls = f64::from(heroes.iter().all(|hero| hero.falls == 0.0));
    result.party = detail.steps.then(|| PartyResult { nobody_falls, heroes, falls: Vec::new() });
    Ok(())
}

/// The lower of those that are given.
#[inline]
fn lower(one: Option<i64>, other: Option<i64>) -> Option<i64> {
    one.into_iter().chain(other).min()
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
