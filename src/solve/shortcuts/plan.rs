//! The shortcuts and bounds of a search for an order. `role` and `sorting` add those for single steps.

use super::step_parts::StepParts;
use crate::model::{Key, Scenario};
use crate::rules::{Influence, StatGains, Trend, Vitals};

/// What may be assumed about the orders of one route, without trying them.
///
/// Three things hold for every route that has this at all, because each known influence keeps them:
///
/// - No order ends above the max HP that all the gains together give.
/// - With death and the cap ignored, final HP is a sum: the start, plus all help, minus all damage.
/// - Steps with the same keys, prerequisites and dependents can be swapped.
pub struct PlanShortcuts<'s> {
    pub(super) scenario: &'s Scenario,
    /// What every copy of every step adds to the stats.
    pub(super) all_gains: StatGains,
    /// The influence of each stat; none for a stat that is never gained.
    attack: Influence,
    defense: Influence,
    max_hp: Influence,
    pub(super) has_potions: bool,
    pub(super) has_regen: bool,
}

impl<'s> PlanShortcuts<'s> {
    /// `None` if the scenario has a key of unknown influence.
    pub fn of(scenario: &'s Scenario, all_gains: StatGains) -> Option<Self> {
        if !scenario.is_plain() || !Influence::is_known_for(scenario) {
            return None;
        }
        let influence = |key, gained| if gained > 0 { Influence::of_gain(scenario, key) } else { Influence::default() };
        let StatGains { attack, defense, max_hp } = all_gains;
        Some(Self {
            scenario,
            all_gains,
            attack: influence(Key::Attack, attack),
            defense: influence(Key::Defense, defense),
            max_hp: influence(Key::MaxHp, max_hp),
            has_potions: scenario.has_potions(),
            has_regen: scenario.hero().has(Key::RegenAmount),
        })
    }

    pub(super) fn parts(&self, step: usize) -> StepParts {
        StepParts::of(&self.scenario.steps()[step])
    }

    /// Is a step fully told by the damage that it does in all and by what it then gives? It is unless
    /// a potion or a pulse can come between its blows.
    pub fn steps_are_plain(&self) -> bool {
        !self.has_potions && !self.has_regen
    }

    /// Of two heroes who differ only in HP, when is the one with more at least as well off?
    pub fn hp_dominance(&self) -> HpDominance {
        HpDominance { holds_without_potions: self.scenario.potions_found() == 0 }
    }

    /// Does having these gains earlier never end worse?
    pub fn gains_cannot_hurt(&self, gains: StatGains) -> bool {
        self.holds_for_each_stat_of(gains, |influence| influence.overall(self.scenario).never_falls())
    }

    /// Do these gains never make a step do more damage?
    pub fn gains_cannot_add_damage(&self, gains: StatGains) -> bool {
        self.holds_for_each_stat_of(gains, |influence| influence.damage_avoided().never_falls())
    }

    fn holds_for_each_stat_of(&self, gains: StatGains, holds: impl Fn(&Influence) -> bool) -> bool {
        let StatGains { attack, defense, max_hp } = gains;
        (attack == 0 || holds(&self.attack))
            && (defense == 0 || holds(&self.defense))
            && (max_hp == 0 || holds(&self.max_hp))
    }

    /// At which gains, from none up to `most`, does every step do least damage? At one end of each
    /// stat's range, if damage moves only one way with that stat. Otherwise `None`.
    pub fn least_damage_stats(&self, most: StatGains) -> Option<StatGains> {
        let best_end = |influence: &Influence, most| match influence.damage_avoided() {
            Trend::Flat | Trend::Up => Some(most),
            Trend::Down => Some(0),
            Trend::Unknown => None,
        };
        Some(StatGains {
            attack: best_end(&self.attack, most.attack)?,
            defense: best_end(&self.defense, most.defense)?,
            max_hp: best_end(&self.max_hp, most.max_hp)?,
        })
    }

    /// Is all that helps the hero largest at the highest max HP? No other stat can be read by a heal,
    /// a shield, a potion or regeneration.
    pub fn help_grows_with_max_hp(&self) -> bool {
        // How many potions there are is a constant, and when they are drunk does not change their sum.
        let Influence { pace: _, blows: _, hp, regen, shield, potion_heal, potion_count: _, drink_at: _ } = self.max_hp;
        hp.and(regen).and(shield).and(potion_heal).never_falls()
    }

    /// Does each fight regenerate most when it is fought without gains? It does if no gain makes it longer.
    pub fn fights_regenerate_most_without_gains(&self) -> bool {
        self.has_regen && self.gains_cannot_add_damage(self.all_gains)
    }

    /// May `step` add to the shield, and so to the most damage that one step can do without killing?
    pub fn may_give_shield(&self, step: usize) -> bool {
        self.parts(step).gives_shield
    }
}

/// When a hero may be dropped for one who has done the same steps, has more HP and is otherwise equal.
///
/// Without potions, every step maps more HP to at least as much. With potions, held or still to be
/// found, more HP can put off a drink until it is too late.
#[derive(Clone, Copy, Debug)]
pub struct HpDominance {
    holds_without_potions: bool,
}

impl HpDominance {
    /// Only heroes who are equal in everything are merged.
    pub const NEVER: Self = Self { holds_without_potions: false };
    pub(super) const WITHOUT_POTIONS: Self = Self { holds_without_potions: true };

    #[inline]
    pub fn holds_for(self, hero: &Vitals) -> bool {
        self.holds_without_potions && hero.potions == 0
    }
}
