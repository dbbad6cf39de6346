//! What the steps of a route with scripts can do, found by playing each at all the stats that the hero can have.
//!
//! An *axis* is attack, defense, max HP or a counter. Suppose that each step adds a fixed amount to each axis, and
//! changes nothing else but HP and items. Then the hero always stands in a box: from the start, to the start plus
//! what all steps add. The survey plays each kind of step all over that box. That proves the supposition or fails,
//! and it shows the least damage, the most healing, and along which axes no step gets worse.
//!
//! It is given up past 100,000 plays or about a second. Without it a route with scripts has no bound, and its steps no
//! roles.

use num_integer::Integer;

use super::groups::StepGroups;
use super::outcomes::{Passage, ScriptedPlayer};
use super::route::Route;
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::limits;
use crate::model::{Counters, Fields, Key, Name, Sections, Side, StateName};
use crate::rules::HealingRules;
use crate::rules::referee::{Carryover, Referee};
use crate::solve::shortcuts::SurveyedStep;

/// The axes of the counters come after those of attack, defense and max HP.
const MAX_HP_AXIS: usize = 2;
const FIRST_COUNTER_AXIS: usize = 3;
/// A survey is not begun if it needs more plays than this, which take a few microseconds each at the least.
const MOST_PLAYS: u64 = 100_000;
/// Attack and defense with which a hero is likely to get past any step, to see what it adds.
const OVERWHELMING: i64 = 1_000_000_000;

pub struct Survey {
    /// By kind.
    pub steps: Vec<SurveyedStep>,
    /// The highest that max HP can get.
    pub cap: i64,
}

impl Survey {
    /// `None` if the route is plain or of another sort, or if it would take more than so many `polls`.
    pub fn of(route: &Route, groups: &StepGroups, polls: u64, control: &Control) -> Result<Option<Self>> {
        let scripts = route.scripts.as_ref().filter(|scripts| scripts.allow_a_survey());
        let Some((program, scripts)) = route.program.as_ref().zip(scripts) else { return Ok(None) };
        let (control, effort) = control.within_effort(polls);
        let player = ScriptedPlayer::new(program, scripts, &groups.step_of_kind, &control)?;
        match (Surveyor { route, groups, player, growth: Vec::new(), values: Vec::new() }).survey() {
            Err(error) if error.kind() == ErrorKind::Stopped && !effort.is_used_up() => Err(error),
            survey => Ok(survey.unwrap_or(None)),
        }
    }
}

fn along(carryover: &mut Carryover, axis: usize) -> &mut i64 {
    match axis {
        0 => &mut carryover.gains.attack,
        1 => &mut carryover.gains.defense,
        MAX_HP_AXIS => &mut carryover.gains.max_hp,
        _ => &mut carryover.counters[axis - FIRST_COUNTER_AXIS],
    }
}

struct Surveyor<'s> {
    route: &'s Route<'s>,
    groups: &'s StepGroups,
    player: ScriptedPlayer<'s>,
    /// By kind and axis, what a step adds.
    growth: Vec<Vec<i64>>,
    /// By axis, the values in the box, ascending.
    values: Vec<Vec<i64>>,
}

/// Each method gives `None` as soon as the survey fails.
impl Surveyor<'_> {
    fn survey(mut self) -> Result<Option<Survey>> {
        let kinds = 0..self.groups.step_of_kind.len();
        for kind in kinds.clone() {
            let Some(growth) = self.growth_of(kind)? else { return Ok(None) };
            self.growth.push(growth);
        }
        let Some(values) = self.axes().map(|axis| self.values_along(axis)).collect() else { return Ok(None) };
        self.values = values;
        let axes_by_kind: Vec<_> = kinds.clone().map(|kind| self.axes_that_matter_to(kind)).collect();
        let plays = |axes: &Vec<usize>| axes.iter().map(|&axis| self.values[axis].len() as f64).product::<f64>();
        if axes_by_kind.iter().map(plays).sum::<f64>() > MOST_PLAYS as f64 {
            return Ok(None);
        }

        let mut steps = Vec::new();
        let mut can_hurt = vec![false; self.values.len()];
        for (kind, axes) in axes_by_kind.iter().enumerate() {
            let Some(passages) = self.play_all_over(kind, axes)? else { return Ok(None) };
            let harmful = self.axes_along_which_it_worsens(&passages, axes);
            harmful.iter().for_each(|&axis| can_hurt[axis] = true);
            steps.push(SurveyedStep { is_no_worse_later: harmful.is_empty(), ..summary(&passages) });
        }
        for (step, growth) in steps.iter_mut().zip(&self.growth) {
            step.yields |= growth.iter().any(|&added| added > 0);
            step.its_gains_cannot_hurt = growth.iter().zip(&can_hurt).all(|(&added, &hurts)| added == 0 || !hurts);
        }
        let mut top = self.player.start().gains;
        top.max_hp = self.values[MAX_HP_AXIS].last().copied().unwrap_or(0);
        let Referee { resolver, workspace, .. } = &mut self.player.referee;
        Ok(Some(Survey { steps, cap: resolver.healing(top, workspace)?.cap }))
    }

    fn axes(&self) -> std::ops::Range<usize> {
        0..FIRST_COUNTER_AXIS + self.player.start().counters.len()
    }

    /// What a game holds for `value`. A counter may stop where more makes no difference.
    fn remembered(&self, axis: usize, value: i64) -> i64 {
        let counter = axis.checked_sub(FIRST_COUNTER_AXIS);
        counter.map_or(value, |counter| self.player.referee.memory.of_counter(Side::Hero, counter, value))
    }

    /// By axis, what a step of `kind` seems to add.
    fn growth_of(&mut self, kind: usize) -> Result<Option<Vec<i64>>> {
        let mut before = self.player.start().clone();
        for _ in 0..2 {
            let Some(passage) = self.player.play_blind(kind, &before, self.route.start.hp)? else { return Ok(None) };
            if let Some(mut after) = passage.carryover {
                let added =
                    |axis| Some(*along(&mut after, axis) - *along(&mut before, axis)).filter(|&added| added >= 0);
                return Ok(self.axes().map(added).collect());
            }
            before.gains.attack = OVERWHELMING;
            before.gains.defense = OVERWHELMING;
        }
        Ok(Some(vec![0; self.axes().len()]))
    }

    fn values_along(&self, axis: usize) -> Option<Vec<i64>> {
        let mut total = 0i64;
        let mut stride = 0;
        for group in &self.groups.list {
            let added = self.growth[group.kind][axis];
            total = total.checked_add(added.checked_mul(group.copies as i64)?)?;
            stride = added.gcd(&stride);
        }
        let strides = total / stride.max(1);
        if strides as u64 > MOST_PLAYS || total > limits::AMOUNT {
            return None;
        }
        let start = *along(&mut self.player.start().clone(), axis);
        let mut values: Vec<_> = (0..=strides).map(|count| self.remembered(axis, start + count * stride)).collect();
        values.dedup();
        Some(values)
    }

    /// The axes with several values that a step of `kind` may read or change. It is the same along all others.
    fn axes_that_matter_to(&self, kind: usize) -> Vec<usize> {
        let scenario = self.route.scenario;
        let step = &scenario.steps()[self.groups.step_of_kind[kind]];
        let mut hero = scenario.hero().clone();
        hero.remove(Key::Counters);
        let heroes = &scenario.heroes().with_entry(0, hero);
        let used = Counters::of(
            Sections { heroes, steps: std::slice::from_ref(step), ..scenario.sections() },
            &Default::default(),
        );
        let is_used = |name: &str| {
            let mut all = used.read.keys().chain(used.set.keys()).chain(&used.otherwise_used);
            all.any(|used| used.who.may_be_on(Side::Hero) && used.counter() == Some(name))
        };
        let matters = |&axis: &usize| match axis.checked_sub(FIRST_COUNTER_AXIS) {
            Some(counter) => is_used(self.player.referee.program.counters.names(Side::Hero)[counter]),
            None => axis == MAX_HP_AXIS || may_involve_combat_stats(step),
        };
        self.axes().filter(|&axis| self.values[axis].len() > 1).filter(matters).collect()
    }

    /// How a step of `kind` goes at each point of the box along `axes`, of which the first changes fastest.
    fn play_all_over(&mut self, kind: usize, axes: &[usize]) -> Result<Option<Vec<Passage>>> {
        let points = axes.iter().map(|&axis| self.values[axis].len()).product();
        let mut passages = Vec::with_capacity(points);
        for point in 0..points {
            let mut carryover = self.player.start().clone();
            let mut rest = point;
            for &axis in axes {
                *along(&mut carryover, axis) = self.values[axis][rest % self.values[axis].len()];
                rest /= self.values[axis].len();
            }
            let Some(passage) = self.player.play_blind(kind, &carryover, self.route.start.hp)? else { return Ok(None) };
            for (axis, &added) in self.growth[kind].iter().enumerate() {
                let value = along(&mut carryover, axis);
                *value = self.remembered(axis, *value + added);
            }
            if passage.carryover.as_ref().is_some_and(|after| *after != carryover) {
                return Ok(None);
            }
            passages.push(passage);
        }
        Ok(Some(passages))
    }

    fn axes_along_which_it_worsens(&self, passages: &[Passage], axes: &[usize]) -> Vec<usize> {
        let mut harmful = Vec::new();
        let mut stride = 1;
        for &axis in axes {
            let length = self.values[axis].len();
            let mut above_the_lowest = (0..passages.len()).filter(|point| !(point / stride).is_multiple_of(length));
            if above_the_lowest.any(|point| !is_no_worse(&passages[point], &passages[point - stride])) {
                harmful.push(axis);
            }
            stride *= length;
        }
        harmful
    }
}

/// Attack and defense count in blows, which scripts and time can bring about, and where an amount reads them.
fn may_involve_combat_stats(step: &Fields) -> bool {
    let is_stat = |name: &Name| matches!(name, Name::State(name) if StateName::counter(name).is_none());
    let counts = [Key::Takes, Key::Gives].into_iter().flat_map(|key| step.items(key)).map(|item| &item.count);
    let mut amounts = step.amounts().map(|(_, amount)| amount).chain(counts);
    step.is_fight()
        || step.has_attack()
        || step.has(Key::Wait)
        || step.scripts().next().is_some()
        || amounts.any(|amount| amount.names().iter().any(is_stat))
}

/// Whether any hero ends `passage` at least as well off as `other`.
fn is_no_worse(passage: &Passage, other: &Passage) -> bool {
    let (sums, other_sums) = (&passage.sums, &other.sums);
    other.carryover.is_none()
        || (passage.carryover.is_some()
            && passage.trade == other.trade
            && sums.damage <= other_sums.damage
            && sums.heal - sums.damage >= other_sums.heal - other_sums.damage
            && sums.cap() >= other_sums.cap())
}

/// What follows from the passages of one step alone.
fn summary(passages: &[Passage]) -> SurveyedStep {
    let passed = || passages.iter().filter(|passage| passage.carryover.is_some());
    let Some(first) = passed().next() else { return SurveyedStep::default() };
    let is_as_first = |passage: &Passage| passage.trade == first.trade && passage.sums.heal == first.sums.heal;
    SurveyedStep {
        is_passable: true,
        least_damage: passed().map(|passage| passage.sums.damage).min().unwrap_or(0),
        most_damage: passed().map(|passage| passage.sums.damage).max().unwrap_or(0),
        most_heal: passed().map(|passage| passage.sums.heal).max().unwrap_or(0),
        is_steady: passed().all(|passage| is_as_first(passage) && passage.sums.cap() == HealingRules::UNCAPPED),
        takes_items: passed().any(|passage| !passage.trade.takes.is_empty()),
        yields: passed().any(|passage| !passage.trade.gives.is_empty()),
        ..SurveyedStep::default()
    }
}
