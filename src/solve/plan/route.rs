//! A route with what is known of it before any search.

use super::refusal::has_chance;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{ErrorKind, Result};
use crate::math::{Rational, Workspace};
use crate::model::{Fields, Scenario, Side};
use crate::rules::program::{Program, Tallies};
use crate::rules::referee::{Referee, Style};
use crate::rules::{Effect, Inventory, Order, Resolver, StatGains, Vitals};
use crate::solve::shortcuts::{HpDominance, PlanShortcuts, ScriptShortcuts};

/// The work of resolving one step into an effect.
const RESOLVE_WORK: u64 = 40 * WorkMeter::SCALAR;

pub struct Route<'s> {
    pub scenario: &'s Scenario,
    /// With scripts this holds only HP, and the rest counts among the stats.
    pub start: Vitals,
    pub start_items: Inventory,
    /// By step: whether it is not optional, or comes before one that is not.
    pub required: Vec<bool>,
    /// Every step after those that it needs, and otherwise as listed.
    pub dependency_order: Vec<usize>,
    /// What every copy of every step adds to the stats. With scripts it is not known, and 0.
    pub all_gains: StatGains,
    /// `None` if no shortcut or bound of a plain route may be used.
    pub shortcuts: Option<PlanShortcuts<'s>>,
    /// Present if the route is not plain.
    pub scripts: Option<ScriptShortcuts>,
    /// The same. A step's position in its agenda is its index.
    pub program: Option<Program<'s>>,
}

impl<'s> Route<'s> {
    pub fn plain(scenario: &'s Scenario, resolver: &mut Resolver, workspace: &mut Workspace) -> Result<Self> {
        let all_gains = resolver.all_gains(workspace)?;
        let route = Self::new(scenario, resolver.start(workspace)?, Inventory::empty(scenario.items().len()));
        // Every bound takes it that the hero's stats lie between those at the start and those with all the gains.
        let shortcuts = if resolver.loses_stats(workspace)? { None } else { PlanShortcuts::of(scenario, all_gains) };
        Ok(Self { all_gains, shortcuts, ..route })
    }

    pub fn scripted(scenario: &'s Scenario, control: &Control) -> Result<Self> {
        let scripts = ScriptShortcuts::of(scenario);
        let program = Program::compile(scenario, Order::EachOnce, None, control)?;
        let (game, hp) = Referee::exact(&program, Style::AsWritten, Tallies::default(), control)?.start()?;
        let held = scripts.items.iter().map(|item| game.hero().counters[program.counters.index(Side::Hero, item)]);
        let route = Self::new(scenario, Vitals::plain(hp), Inventory::holding(held.map(i128::from)));
        Ok(Self { scripts: Some(scripts), program: Some(program), ..route })
    }

    fn new(scenario: &'s Scenario, start: Vitals, start_items: Inventory) -> Self {
        let dependency_order = scenario.in_dependency_order();
        let required = required_steps(scenario, &dependency_order);
        let all_gains = StatGains::default();
        Self {
            scenario,
            start,
            start_items,
            required,
            dependency_order,
            all_gains,
            shortcuts: None,
            scripts: None,
            program: None,
        }
    }

    pub fn hp_dominance(&self) -> HpDominance {
        let of_scripts = || self.scripts.as_ref().map(ScriptShortcuts::hp_dominance);
        self.shortcuts.as_ref().map(PlanShortcuts::hp_dominance).or_else(of_scripts).unwrap_or(HpDominance::NEVER)
    }

    /// Whether `order` takes each step when it is open, leaves out none that is required, and ends with any goal.
    pub fn allows(&self, order: &[usize]) -> bool {
        let mut copies_left: Vec<_> = self.scenario.steps().iter().map(Fields::occurrences).collect();
        for &step in order {
            let links = self.scenario.links(step);
            let is_done = |&other: &usize| copies_left[other] == 0;
            let has_a_way_in = links.after_any.is_empty() || links.after_any.iter().any(is_done);
            let is_open = has_a_way_in && links.after.iter().all(is_done);
            if !is_open || is_done(&step) || self.scenario.goal().as_ref().is_some_and(is_done) {
                return false;
            }
            copies_left[step] -= 1;
        }
        copies_left.iter().zip(&self.required).all(|(&left, &required)| left == 0 || !required)
    }

    /// `step`, once for each of its copies.
    pub fn copies(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::repeat_n(step, self.scenario.steps()[step].occurrences() as usize)
    }

    /// Every copy of every step, as listed except where `after` says otherwise, up to the goal.
    pub fn listed_order(&self) -> Vec<usize> {
        let goal = self.dependency_order.iter().position(|&step| self.scenario.goal() == Some(step));
        let steps = goal.map_or(&self.dependency_order[..], |goal| &self.dependency_order[..=goal]);
        steps.iter().flat_map(|&step| self.copies(step)).collect()
    }

    /// What `step` of a plain route does to a hero who has gained `stats`. Chance is refused.
    pub fn effect(
        &self,
        step: usize,
        stats: StatGains,
        resolver: &mut Resolver,
        workspace: &mut Workspace,
    ) -> Result<Effect> {
        fixed_effect(step, stats, resolver, workspace).map_err(|error| self.scenario.in_step(step, error))
    }
}

fn required_steps(scenario: &Scenario, dependency_order: &[usize]) -> Vec<bool> {
    let mut required: Vec<_> = (0..scenario.steps().len()).map(|step| !scenario.is_optional(step)).collect();
    for &step in dependency_order.iter().rev() {
        if required[step] {
            for &needed in &scenario.links(step).after {
                required[needed] = true;
            }
        }
    }
    required
}

/// Refuses the chance that shows in the extreme totals of dice, which is nearly all. Their other totals can
/// take many seconds to work out.
pub fn refuse_evident_chance(scenario: &Scenario, workspace: &mut Workspace) -> Result<()> {
    let rolls = |fields: &Fields| fields.amounts().any(|(_, amount)| amount.rolls());
    let any_step_may_roll = rolls(scenario.hero()) || rolls(scenario.rules());
    let mut resolver = Resolver::with_extreme_dice(scenario, workspace)?;
    for (step, fields) in scenario.steps().iter().enumerate() {
        if any_step_may_roll || rolls(fields) {
            let effect = fixed_effect(step, StatGains::default(), &mut resolver, workspace);
            ignore_bad_amounts(effect).map_err(|error| scenario.in_step(step, error))?;
        }
    }
    Ok(())
}

fn fixed_effect(step: usize, stats: StatGains, resolver: &mut Resolver, workspace: &mut Workspace) -> Result<Effect> {
    workspace.meter.renew();
    workspace.meter.charge(RESOLVE_WORK)?;
    let effect = resolver.effect(step, stats, &Rational::ONE, workspace)?;
    if !effect.is_fixed() {
        return Err(has_chance(false));
    }
    Ok(effect)
}

/// Turns an error such as an overflow or a division by zero into `None`. It is for work at stats that
/// may never come about, where such an error is no fault of the route's. A stop or chance stays an error.
pub fn ignore_bad_amounts<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), ErrorKind::Stopped | ErrorKind::Unsupported) => Err(error),
        Err(_) => Ok(None),
    }
}
