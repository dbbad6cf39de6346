//! The shortcuts of a search for an order on a route that has scripts or state.
//!
//! A script can do anything, so little follows from the keys. Three things follow from what the scripts read and
//! set. The roles of steps follow from a survey, which plays each step at all the stats that the hero can have.

use super::plan::HpDominance;
use super::role::{StepProfile, StepRole};
use crate::model::{Assignment, Fields, Key, Name, Parameter, Property, Scenario, Side, StateName, Statement};

/// What may be assumed of a route that is not plain, going by its text.
pub struct ScriptShortcuts {
    /// The hero's counters that steps only take and give. No amount reads them and no script sets them, so how many
    /// the hero holds changes nothing but whether a step can be paid for.
    pub items: Vec<Box<str>>,
    /// Whether the shield that is left after a step is never of use: each fight starts by setting it, nothing reads
    /// it, and there is no blow outside a fight.
    pub shield_is_renewed: bool,
    /// Whether the run is lost as soon as the hero's HP is 0, and no potion comes before that: no `on_death` runs, and no
    /// ally fights on. A step can then be played for every HP at once, until something looks at it.
    pub a_fall_is_final: bool,
    /// Whether nothing that happens depends on the hero's HP, but for death.
    ignores_hp: bool,
    is_uncapped: bool,
}

/// What a survey has found of a step, at all the stats at which the hero can get past it.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurveyedStep {
    pub is_passable: bool,
    pub least_damage: i64,
    pub most_damage: i64,
    pub most_heal: i64,
    /// Whether it always heals, takes and gives the same, and no cap can cut its heal.
    pub is_steady: bool,
    pub takes_items: bool,
    /// Whether it ever gives an item, or raises a stat or a counter.
    pub yields: bool,
    /// Whether no step does worse for what this one raises.
    pub its_gains_cannot_hurt: bool,
    /// Whether it does no worse for anything that any step raises.
    pub is_no_worse_later: bool,
}

impl ScriptShortcuts {
    pub fn of(scenario: &Scenario) -> Self {
        let party_rules = scenario.party_rules();
        let has_on_death = scenario.hero().has(Key::OnDeath) || scenario.rules().has(Key::OnDeath);
        let a_fall_is_final = !(has_on_death || party_rules.has_allies || scenario.has_potions());
        // The reasons below are about one hero against a pack, and about what `hero.X` reads and sets.
        if party_rules.are_used() {
            return Self {
                items: Vec::new(),
                shield_is_renewed: false,
                a_fall_is_final,
                ignores_hp: false,
                is_uncapped: scenario.unlimited(),
            };
        }
        let assignments = assignments_to_hero(scenario);
        let reads = |property: Property| scenario.reads(&Name::State(StateName::of_side(Side::Hero, property)));

        let is_item = |name: &StateName| {
            !reads(name.property.clone()) && !assignments.iter().any(|(target, _)| **target == name.property)
        };
        let taken = scenario.steps().iter().flat_map(|step| step.items(Key::Takes));
        let mut items: Vec<_> = taken.map(|item| item.name.clone()).collect();
        items.sort_unstable();
        items.dedup();
        items.retain(|name| is_item(&StateName::of_side(Side::Hero, Property::Counter(name.clone()))));

        let shield_is_renewed = starts_fights_by_setting_the_shield(scenario.hero())
            && !reads(Property::Shield)
            && !scenario.steps().iter().any(strikes_outside_a_fight);
        let ignores_hp =
            !reads(Property::Hp) && !assignments.contains(&(&Property::Hp, Assignment::Set)) && a_fall_is_final;
        Self { items, shield_is_renewed, a_fall_is_final, ignores_hp, is_uncapped: scenario.unlimited() }
    }

    /// If nothing looks at HP, two heroes who differ only in that lose and gain the same.
    pub fn hp_dominance(&self) -> HpDominance {
        if self.ignores_hp { HpDominance::WITHOUT_POTIONS } else { HpDominance::NEVER }
    }

    /// Does a higher `parameter` never make a route fail? HP at the start and its cap do not, unless something looks
    /// at them.
    pub fn more_cannot_hurt(scenario: &Scenario, parameter: &Parameter) -> bool {
        let max_hp = [Name::MaxHp, Name::State(StateName::of_side(Side::Hero, Property::MaxHp))];
        let is_only_hp = match parameter {
            Parameter::Hero(Key::StartHp) => true,
            Parameter::Hero(Key::MaxHp) => !max_hp.iter().any(|name| scenario.reads(name)),
            _ => false,
        };
        is_only_hp && !scenario.is_plain() && Self::of(scenario).ignores_hp
    }

    /// May the steps be surveyed? A survey plays them without any HP.
    pub fn allow_a_survey(&self) -> bool {
        self.ignores_hp
    }

    /// The role of a step that is not the goal. The reasons are those of a plain route.
    pub fn role(&self, profile: &StepProfile, step: &SurveyedStep) -> StepRole {
        let only_costs = !profile.required && !step.yields && step.most_heal == 0;
        if !step.is_passable || (only_costs && !profile.has_dependents) {
            return StepRole::Skipped;
        }
        let may_move_earlier = step.is_steady && !step.takes_items && step.its_gains_cannot_hurt;
        let role = if may_move_earlier { StepRole::AtOnceIfGaining } else { StepRole::Ordinary };
        let may_move_later = step.is_steady && step.is_no_worse_later && (self.is_uncapped || step.most_damage == 0);
        if only_costs && profile.opens_by_itself && may_move_later { role.as_opener() } else { role }
    }
}

/// Each property of the hero's that a script changes, and how.
fn assignments_to_hero(scenario: &Scenario) -> Vec<(&Property, Assignment)> {
    let mut assignments = Vec::new();
    for script in scenario.sections().all_scripts() {
        script.walk(&mut |statement| {
            if let Statement::Assign { target, how, .. } = statement
                && target.name.who.may_be_on(Side::Hero)
                && !assignments.contains(&(&target.name.property, *how))
            {
                assignments.push((&target.name.property, *how));
            }
        });
    }
    assignments
}

/// The hero's `on_start` runs before all else in a fight.
fn starts_fights_by_setting_the_shield(hero: &Fields) -> bool {
    let first = hero.script(Key::OnStart).and_then(|script| script.statements().first());
    matches!(first, Some(Statement::Assign { target, how: Assignment::Set, .. })
        if target.name.who.side() == Some(Side::Hero) && target.name.property == Property::Shield)
}

fn strikes_outside_a_fight(step: &Fields) -> bool {
    (step.has_attack() && !step.is_fight()) || step.script(Key::Do).is_some_and(|script| script.outline().strikes)
}
