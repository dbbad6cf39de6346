//! The most HP that a partial order can still end with.
//!
//! Death and the cap are ignored, so that final HP is a sum: what the hero has, plus all the help
//! that is left at its largest, minus all the damage that is left at its least. A hero of 50 HP with a
//! heal of 30 ahead, and a fight that costs 40 now but 25 with every gain, ends with at most 55.

use super::groups::{StepGroup, StepGroups};
use super::route::{Route, ignore_bad_amounts};
use super::survey::Survey;
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::rules::{
    Effect, EffectSummary, Fight, HealingRules, Luck, PlainEffect, ResolvedRegen, Resolver, StatGains, Vitals,
};
use crate::solve::shortcuts::PlanShortcuts;

/// With more groups than this, the gains that must come after a step are not told from the others,
/// since that takes quadratic time.
const MAX_GROUPS_TO_TRACE: usize = 3000;
/// Stands for an amount with no known bound. It is far above any HP, and sums of it do not overflow.
const UNBOUNDED: i128 = 1 << 90;
/// A factor that outweighs any rounding of floats, so that a bound stays one.
const ROUNDING_MARGIN: f64 = 1.0 + 1e-9;
const MILLIS_PER_SECOND: f64 = 1000.0;

/// The best that one copy of a step can do, in any order.
#[derive(Clone, Copy, Debug)]
pub struct BestCase {
    pub least_damage: i64,
    /// Heals, max HP, shield, potions and regeneration, in HP.
    pub most_help: i128,
    /// The help minus the damage. For an optional step it is at least 0, since that can be left out.
    pub net_gain: i128,
    /// Whether it is a monster that the hero cannot hurt in any order.
    pub cannot_be_hurt: bool,
}

impl BestCase {
    const UNKNOWN: Self = Self { least_damage: 0, most_help: UNBOUNDED, net_gain: UNBOUNDED, cannot_be_hurt: false };

    fn of(group: &StepGroup, least_damage: i64, most_help: i128, cannot_be_hurt: bool) -> Self {
        let net_gain = most_help - i128::from(least_damage);
        let net_gain = if group.required { net_gain } else { net_gain.max(0) };
        Self { least_damage, most_help, net_gain, cannot_be_hurt }
    }
}

/// What holds for every order of a route.
pub struct RouteBounds {
    /// By group.
    pub best_cases: Vec<BestCase>,
    /// The highest that max HP can get.
    pub cap: i64,
    /// The most that one potion heals.
    potion_heal: i128,
    /// The most damage that one step can do without killing.
    pub survivable_damage: i128,
}

impl RouteBounds {
    /// Those of a plain route.
    pub fn new(route: &Route, groups: &StepGroups, resolver: &mut Resolver, workspace: &mut Workspace) -> Result<Self> {
        let Some(shortcuts) = &route.shortcuts else { return Ok(Self::unknown(groups)) };
        let mut estimator = Estimator::new(route, shortcuts, resolver, workspace)?;
        let mut best_cases = Vec::with_capacity(groups.list.len());
        for (group, most_gains) in groups.list.iter().zip(most_gains_before(route, groups)) {
            best_cases.push(estimator.best_case(group, most_gains)?);
        }
        let survivable_damage = if shortcuts.steps_are_plain() {
            (i128::from(estimator.cap) + estimator.all_shields).min(PlainEffect::FATAL.into()) - 1
        } else {
            UNBOUNDED
        };
        Ok(Self { best_cases, cap: estimator.cap, potion_heal: estimator.potion_heal, survivable_damage })
    }

    /// Those of a route with scripts, going by a `survey` of its steps.
    pub fn surveyed(survey: &Survey, groups: &StepGroups) -> Self {
        let best_case = |group: &StepGroup| {
            let step = &survey.steps[group.kind];
            BestCase::of(group, step.least_damage, step.most_heal.into(), false)
        };
        Self { best_cases: groups.list.iter().map(best_case).collect(), cap: survey.cap, ..Self::unknown(groups) }
    }

    /// Bounds that rule nothing out while any step is left.
    pub fn unknown(groups: &StepGroups) -> Self {
        let best_cases = vec![BestCase::UNKNOWN; groups.list.len()];
        Self { best_cases, cap: HealingRules::UNCAPPED, potion_heal: 0, survivable_damage: UNBOUNDED }
    }

    /// The hero's HP, shield and potions.
    #[inline]
    pub fn worth_in_hp(&self, hero: &Vitals) -> i128 {
        i128::from(hero.hp + hero.shield) + i128::from(hero.potions) * self.potion_heal
    }

    /// The most that every copy of every step can add up to.
    pub fn net_gain_of_all(&self, groups: &StepGroups) -> i128 {
        let groups = groups.list.iter().zip(&self.best_cases);
        groups.map(|(group, best_case)| best_case.net_gain * i128::from(group.copies)).sum()
    }

    /// Each required group with its best case.
    pub fn of_required<'a>(&'a self, groups: &'a StepGroups) -> impl Iterator<Item = (&'a StepGroup, &'a BestCase)> {
        groups.list.iter().zip(&self.best_cases).filter(|(group, _)| group.required)
    }
}

/// Works out best cases, by resolving each step at the stats that suit each of its parts best.
struct Estimator<'a, 's> {
    route: &'a Route<'a>,
    shortcuts: &'a PlanShortcuts<'a>,
    resolver: &'a mut Resolver<'s>,
    workspace: &'a mut Workspace,
    cap: i64,
    potion_heal: i128,
    /// Whether all help is known to be largest at the highest max HP; and the regeneration there.
    help_is_bounded: bool,
    regen: Option<ResolvedRegen>,
    /// The shield at the start, plus the most that the groups so far can give.
    all_shields: i128,
}

impl<'a, 's> Estimator<'a, 's> {
    fn new(
        route: &'a Route<'a>,
        shortcuts: &'a PlanShortcuts<'a>,
        resolver: &'a mut Resolver<'s>,
        workspace: &'a mut Workspace,
    ) -> Result<Self> {
        let final_healing = ignore_bad_amounts(resolver.healing(route.all_gains, workspace))?;
        let cap = final_healing.as_ref().map_or(HealingRules::UNCAPPED, |healing| healing.cap);
        let mut estimator = Self {
            route,
            shortcuts,
            resolver,
            workspace,
            cap,
            potion_heal: cap.into(),
            help_is_bounded: false,
            regen: None,
            all_shields: route.start.shield.into(),
        };
        if let Some(healing) = final_healing
            && shortcuts.help_grows_with_max_hp()
        {
            let HealingRules { cap: _, regen, potion, drink_at: _ } = &*healing;
            estimator.help_is_bounded = true;
            estimator.potion_heal = potion.high.min(cap).into();
            estimator.regen = *regen;
        }
        Ok(estimator)
    }

    /// The best case of a group before which the hero can have gained up to `most_gains`.
    fn best_case(&mut self, group: &StepGroup, most_gains: StatGains) -> Result<BestCase> {
        let step = group.first_step();
        let least_damage_stats = self.shortcuts.least_damage_stats(most_gains);
        let least_damaging = self.effect(step, least_damage_stats)?;

        let most_help_stats = self.help_is_bounded.then_some(most_gains);
        let most_helpful = if most_help_stats == least_damage_stats {
            least_damaging.clone()
        } else {
            self.effect(step, most_help_stats)?
        };
        // A hero who is stuck gets nothing, which says nothing of the help at other stats.
        let most_helpful = most_helpful.filter(|effect| effect.stuck().is_none());

        let longest_fight_stats = self.shortcuts.fights_regenerate_most_without_gains().then(StatGains::default);
        let longest = self.effect(step, longest_fight_stats)?;

        let least_damage = self.damage(least_damaging.as_ref())?;
        let cannot_be_hurt = least_damaging.is_some_and(|effect| effect.stuck().is_some());
        let most_help = match &most_helpful {
            _ if cannot_be_hurt => 0,
            Some(effect) => self.help(effect, longest.as_ref().and_then(Effect::fight)),
            None => UNBOUNDED,
        };
        if self.shortcuts.may_give_shield(step) {
            let shield = most_helpful.map_or(UNBOUNDED, |effect| effect.shield.high.into());
            self.all_shields += shield * i128::from(group.copies);
        }
        Ok(BestCase::of(group, least_damage, most_help, cannot_be_hurt))
    }

    /// The effect of a step at `stats`, if those are known and it can be resolved at them.
    fn effect(&mut self, step: usize, stats: Option<StatGains>) -> Result<Option<Effect>> {
        let Some(stats) = stats else { return Ok(None) };
        ignore_bad_amounts(self.route.effect(step, stats, self.resolver, self.workspace))
    }

    /// All the damage of an effect, or 0 if that is not known.
    fn damage(&mut self, effect: Option<&Effect>) -> Result<i64> {
        let Some(effect) = effect else { return Ok(0) };
        let summary = ignore_bad_amounts(EffectSummary::of(effect, &mut self.workspace.meter))?;
        Ok(summary.map_or(0, |summary| summary.sums.damage))
    }

    /// All that `effect` gives, in HP. `longest_fight` is its fight at its longest, if that is known.
    fn help(&self, effect: &Effect, longest_fight: Option<&Fight>) -> i128 {
        // Every field is named, so that a new kind of help cannot be left out of the bound.
        let Effect {
            healing: _,
            wait,
            action: _,
            gain_max_hp,
            gain_potions,
            stats_after: _,
            healing_after: _,
            heal,
            shield,
        } = effect;
        let given = i128::from(*gain_max_hp)
            + i128::from(heal.high.min(self.cap))
            + i128::from(shield.high)
            + i128::from(*gain_potions) * self.potion_heal;
        let regenerated = match (&self.regen, effect.fight()) {
            (Some(regen), Some(fight)) => most_regenerated(regen, *wait as f64 + longest_millis(fight, longest_fight)),
            (Some(regen), None) if *wait > 0 => most_regenerated(regen, *wait as f64),
            _ => 0,
        };
        given.saturating_add(regenerated).min(UNBOUNDED)
    }
}

/// How long `fight` can last: as long as `longest`, or else as if each blow did 1 damage.
fn longest_millis(fight: &Fight, longest: Option<&Fight>) -> f64 {
    let rounds = match longest {
        Some(longest) => longest.rounds(Luck::Worst),
        None => fight.round_of_fall(fight.pack_size(Luck::Worst), fight.hp.high as u64, Luck::Worst),
    };
    rounds as f64 * fight.hero.interval.to_f64() * MILLIS_PER_SECOND
}

/// The most that `regen` heals in so many `millis`, wherever its clock and its streak stand.
fn most_regenerated(regen: &ResolvedRegen, millis: f64) -> i128 {
    let pulses = (millis * ROUNDING_MARGIN / regen.every as f64).floor() + 1.0;
    let streaks = (pulses / regen.streak as f64).ceil();
    let healed = pulses * regen.amount as f64 + streaks * regen.bonus as f64;
    (healed * ROUNDING_MARGIN) as i128
}

/// By group, the most that the hero can have gained before taking a copy of it: everything but that
/// copy's own gains, and those of the steps that must come after it.
fn most_gains_before(route: &Route, groups: &StepGroups) -> Vec<StatGains> {
    let groups = &groups.list;
    let mut most_gains: Vec<_> = groups.iter().map(|group| without(route.all_gains, group.gains, 1)).collect();
    if groups.len() > MAX_GROUPS_TO_TRACE {
        return most_gains;
    }
    let mut last_reached_from = vec![None; groups.len()];
    for (index, gainer) in groups.iter().enumerate().filter(|(_, group)| group.gains != StatGains::default()) {
        let mut ancestors = gainer.prerequisites.clone();
        while let Some(ancestor) = ancestors.pop() {
            if last_reached_from[ancestor] != Some(index) {
                last_reached_from[ancestor] = Some(index);
                most_gains[ancestor] = without(most_gains[ancestor], gainer.gains, gainer.copies);
                ancestors.extend(&groups[ancestor].prerequisites);
            }
        }
    }
    most_gains
}

/// `total` less so many `copies` of `gains`.
fn without(total: StatGains, gains: StatGains, copies: u64) -> StatGains {
    let copies = copies as i64;
    StatGains {
        attack: total.attack - gains.attack * copies,
        defense: total.defense - gains.defense * copies,
        max_hp: total.max_hp - gains.max_hp * copies,
    }
}
