//! The shortcuts of a search for a least value.

use std::ops::RangeInclusive;

use super::step_parts::StepParts;
use crate::model::{Key, Name, Parameter, Scenario};
use crate::rules::{Influence, StatGains, Trend};

/// What may be assumed about the values of one parameter of one scenario, without trying them.
#[derive(Clone, Copy)]
pub struct MinShortcuts<'a> {
    scenario: &'a Scenario,
    parameter: &'a Parameter,
    influence: Influence,
    /// That of max HP, which the relaxations raise.
    of_max_hp: Influence,
}

impl<'a> MinShortcuts<'a> {
    /// `None` if the scenario is not plain, or has a key of unknown influence. It must already give `parameter` a value.
    pub fn of(scenario: &'a Scenario, parameter: &'a Parameter, values: &RangeInclusive<i64>) -> Option<Self> {
        if !scenario.is_plain() || !Influence::is_known_for(scenario) {
            return None;
        }
        let influence = Influence::of(scenario, parameter, values);
        let has_relaxations = scenario.has_potions() || scenario.hero().has(Key::RegenAmount);
        let of_max_hp =
            if has_relaxations { Influence::of_max_hp_at_any(scenario, parameter, values) } else { Influence::UNKNOWN };
        Some(Self { scenario, parameter, influence, of_max_hp })
    }

    /// May the range end at max HP? HP at the start is cut to it, so all higher values are the same.
    pub fn values_above_max_hp_are_alike(&self) -> bool {
        *self.parameter == Parameter::Hero(Key::StartHp)
    }

    /// Does one run without chance give the least max HP? A hero who starts full, has no potions and
    /// meets nothing that reads `max_hp` is short of it by the same amounts at any max HP.
    pub fn wounds_are_the_same_at_any_max_hp(&self) -> bool {
        *self.parameter == Parameter::Hero(Key::MaxHp)
            && !self.scenario.hero().has(Key::StartHp)
            && !self.scenario.has_potions()
            && !self.scenario.reads(&Name::MaxHp)
    }

    /// Which way does survival move? If `Up`, the values that survive are all those from some value
    /// on, which bisection finds. If `Flat` or `Down`, the lowest value survives or none does.
    pub fn trend_of_survival(&self) -> Trend {
        self.influence.overall(self.scenario)
    }

    /// May bisection rule out the values that fail even with all potions counted as HP and max HP?
    ///
    /// That hero does at least as well as the real one if more max HP does not hurt. And the values
    /// at which that hero fails are the lowest ones if, but for the timing of potions, more does not hurt.
    pub fn hurts_only_through_potions(&self) -> bool {
        if !self.scenario.has_potions() {
            return false;
        }
        [self.influence, self.of_max_hp].iter().all(|influence| {
            let potions = influence.potion_heal.and(influence.potion_count);
            influence.without_potions(self.scenario).never_falls() && potions.never_falls()
        })
    }

    /// The same for the highest values: but for the timing of potions, more does not help.
    pub fn helps_only_through_potions(&self) -> bool {
        let but_for_timing = |influence: Influence| {
            influence.without_potions(self.scenario).and(influence.potion_heal).and(influence.potion_count)
        };
        self.scenario.has_potions()
            && but_for_timing(self.influence).flipped().never_falls()
            && but_for_timing(self.of_max_hp).never_falls()
    }

    /// May bisection rule out the values that fail even with that, and with a full rest after each fight?
    ///
    /// The rest makes up for the pulses that a shorter fight lacks. So it may if a higher value shortens fights, and
    /// but for the timing of pulses and potions hurts in no way, and if more max HP does not hurt.
    pub fn hurts_only_through_potions_or_shorter_fights(&self) -> bool {
        let regenerates_up_to_a_cap = self.scenario.hero().has(Key::RegenAmount) && !self.scenario.unlimited();
        if !regenerates_up_to_a_cap || self.influence.pace != Trend::Up {
            return false;
        }
        let max_hp = self.of_max_hp;
        let helps = |influence: &Influence| {
            influence.without_potions_or_pulses().and(influence.potion_heal).and(influence.potion_count).never_falls()
        };
        helps(&self.influence) && helps(&max_hp) && max_hp.without_potions(self.scenario).never_falls()
    }

    /// Does each number and roll, at any value of a range, lie between what it is at the two ends? It does if
    /// each moves only one way.
    pub fn ends_of_a_range_bound_it(&self) -> bool {
        self.influence.each_side_is_monotone()
    }

    /// If two values give the steps the same effects, do all values between them? They do if each
    /// number moves only one way, since it then cannot leave and come back.
    pub fn has_plateaus(&self) -> bool {
        self.influence.each_side_is_monotone()
    }

    /// Does a value at which a number grows past the limit end the range? It does if each number moves
    /// only one way, since it then cannot come down again.
    pub fn overflow_ends_the_range(&self) -> bool {
        self.influence.each_side_is_monotone()
    }

    /// Can the order change what a step does? Only gains of stats carry over from one step to another.
    pub fn effects_depend_on_the_order(&self) -> bool {
        self.scenario.steps().iter().any(|step| StepParts::of(step).gains_stats)
    }

    /// To find a plateau for every order at once: the gains to give the hero with the higher value.
    ///
    /// Gains of attack or defense only push those same keys further. So if a step does the same to the
    /// lower value without gains as to the higher value with all of them, it does so for everything
    /// between. `None` for any other parameter, unless there are no gains.
    pub fn gains_that_extend_the_parameter(&self, all_gains: StatGains) -> Option<StatGains> {
        let none = StatGains::default();
        match self.parameter {
            Parameter::Hero(Key::Attack) => Some(StatGains { attack: all_gains.attack, ..none }),
            Parameter::Hero(Key::Defense) => Some(StatGains { defense: all_gains.defense, ..none }),
            Parameter::Hero(_) | Parameter::Member { .. } | Parameter::Var(_) if self.effects_depend_on_the_order() => {
                None
            }
            Parameter::Hero(_) | Parameter::Member { .. } | Parameter::Var(_) => Some(none),
        }
    }

    /// Is an item that is lacking at one value lacking at all? Counts of items are plain numbers, so
    /// it is unless the parameter says how often a step happens.
    pub fn items_are_the_same_at_any_value(&self) -> bool {
        let Parameter::Var(var) = self.parameter else { return true };
        let var = Name::Var(var.clone());
        let mut repeats = self.scenario.steps().iter().filter_map(|step| step.get(Key::Times)?.as_written());
        !repeats.any(|times| times.reads(&var))
    }

    /// Is a monster that cannot be hurt at one value so at all? It is if the hero's blows do not move.
    pub fn hero_blows_are_the_same_at_any_value(&self) -> bool {
        self.influence.pace == Trend::Flat
    }

    /// Is a fight that can kill a hero of any HP at one value so at all? That depends only on the blows
    /// of both sides and on regeneration.
    pub fn fights_are_the_same_at_any_value(&self) -> bool {
        [self.influence.pace, self.influence.blows, self.influence.regen] == [Trend::Flat; 3]
    }
}
