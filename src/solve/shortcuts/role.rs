//! Which steps need not be tried in every place of an order.
//!
//! Each rule is an exchange argument: any order can be changed into one that follows the rule, and
//! ends with at least as much HP.
//!
//! Three more rules are tempting, and wrong:
//!
//! | Rule | Counterexample | Best final HP |
//! | --- | --- | --- |
//! | Take a free gain at once although it also heals | max 8; a gem that heals 3; a blow of 2 | 8 |
//! | Take any heal that wastes nothing | max 10; blows 8, 8; heals 9, 3 | 5 |
//! | Sort the blows, and heal when needed | max 4; blows 1, 3, 3; heals 2, 2 | 1 |

use super::plan::PlanShortcuts;
use crate::rules::{PlainEffect, StatGains, Vitals};

/// Where the search tries a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepRole {
    /// Wherever it is open.
    Ordinary,
    /// At once when it does no damage. It gives nothing that could be wasted, so moved to the front it
    /// only makes the rest easier.
    AtOnceIfHarmless,
    /// At once when its damage is at its least and it heals at least that much. There is no cap to
    /// waste the heal.
    AtOnceIfGaining,
    /// A plain heal: only when an open step would be fatal, or last but for the goal. Moved past a step that the hero
    /// survives, it wastes no more.
    ReserveHeal,
    /// Only right before a step that it opens, and that was closed without it. It is optional and can only cost,
    /// and put off until then it costs no more.
    Opener,
    /// The same, but at once when it does no damage.
    OpenerUnlessHarmless,
    /// Nowhere. It is optional, and can only cost.
    Skipped,
}

impl StepRole {
    /// Whether to take the step now and try nothing else, given what it would do now.
    #[inline]
    pub fn is_taken_at_once(self, now: &PlainEffect, least_damage: i64) -> bool {
        match self {
            Self::AtOnceIfHarmless | Self::OpenerUnlessHarmless => now.damage == 0,
            Self::AtOnceIfGaining => now.damage == least_damage && now.heal >= now.damage,
            Self::Ordinary | Self::ReserveHeal | Self::Opener | Self::Skipped => false,
        }
    }

    /// Whether the step may be taken at once at all.
    pub fn may_be_at_once(self) -> bool {
        matches!(self, Self::AtOnceIfHarmless | Self::AtOnceIfGaining | Self::OpenerUnlessHarmless)
    }

    #[inline]
    pub fn is_opener(self) -> bool {
        matches!(self, Self::Opener | Self::OpenerUnlessHarmless)
    }

    /// The role of a step that is an opener, and that would otherwise have this one.
    pub(super) fn as_opener(self) -> Self {
        if self.may_be_at_once() { Self::OpenerUnlessHarmless } else { Self::Opener }
    }
}

/// What the planner has found out about a step, beyond its keys.
pub struct StepProfile {
    pub step: usize,
    pub gains: StatGains,
    pub required: bool,
    /// Whether another step names it in `after` or `after_any`.
    pub has_dependents: bool,
    /// Whether it happens once, and is named only in `after_any`. The one step that then needs it can come next.
    pub opens_by_itself: bool,
    /// Whether in some order it may heal, shield or otherwise add to what the hero holds.
    pub may_help: bool,
}

impl PlanShortcuts<'_> {
    /// The role of each of `steps`, for a hero who begins as `start`.
    pub fn roles(&self, steps: impl Iterator<Item = StepProfile>, start: &Vitals) -> Vec<StepRole> {
        let has_shields = start.shield > 0 || (0..self.scenario.steps().len()).any(|step| self.may_give_shield(step));
        // A shield or a pulse could absorb the damage for nothing later, so a net gain is not enough then.
        let uncapped_heal =
            if has_shields || self.has_regen { StepRole::AtOnceIfHarmless } else { StepRole::AtOnceIfGaining };
        let profiles: Vec<_> = steps.collect();
        let mut roles: Vec<_> = profiles.iter().map(|profile| self.role(profile, uncapped_heal)).collect();
        // A heal in reserve waits for a step to be open, and so would have to come between an opener and that step.
        if !roles.contains(&StepRole::ReserveHeal) {
            for (role, profile) in roles.iter_mut().zip(&profiles) {
                if self.only_opens(profile, has_shields) {
                    *role = role.as_opener();
                }
            }
        }
        roles
    }

    /// Damage that is put off must not grow meanwhile, nor let a heal be wasted or a shield be spent otherwise.
    fn only_opens(&self, profile: &StepProfile, has_shields: bool) -> bool {
        let damage_can_wait = self.scenario.unlimited()
            && self.steps_are_plain()
            && !has_shields
            && self.gains_cannot_add_damage(self.all_gains);
        let parts = self.parts(profile.step);
        let leaves_hero_alone = !(parts.strikes || parts.takes_time);
        profile.opens_by_itself
            && !profile.required
            && !profile.may_help
            && self.yields_nothing(profile)
            && (leaves_hero_alone || damage_can_wait)
    }

    fn role(&self, profile: &StepProfile, uncapped_heal: StepRole) -> StepRole {
        if self.scenario.goal() == Some(profile.step) {
            return StepRole::Ordinary;
        }
        if self.is_useless(profile) {
            return StepRole::Skipped;
        }
        if self.may_move_earlier(profile) {
            if !self.parts(profile.step).heals {
                return StepRole::AtOnceIfHarmless;
            }
            if self.scenario.unlimited() && !self.has_potions {
                return uncapped_heal;
            }
        }
        if self.may_move_later(profile) { StepRole::ReserveHeal } else { StepRole::Ordinary }
    }

    /// With potions or regeneration even a blow can help, by calling for a potion or moving the pulses.
    fn is_useless(&self, profile: &StepProfile) -> bool {
        !profile.required && !profile.may_help && self.unlocks_nothing(profile) && self.steps_are_plain()
    }

    /// Since a blow can help, one that is harmless now is got over with only if no gain could make it
    /// do damage later.
    fn may_move_earlier(&self, profile: &StepProfile) -> bool {
        let blow_may_help_later = self.parts(profile.step).strikes
            && !self.steps_are_plain()
            && !self.gains_cannot_add_damage(self.all_gains);
        self.is_movable(profile.step) && self.gains_cannot_hurt(profile.gains) && !blow_may_help_later
    }

    /// A heal that is put off must not shrink meanwhile, nor change when a potion is drunk.
    fn may_move_later(&self, profile: &StepProfile) -> bool {
        self.is_movable(profile.step)
            && self.unlocks_nothing(profile)
            && !self.parts(profile.step).strikes
            && !self.has_potions
            && self.help_grows_with_max_hp()
    }

    /// Whether moving it leaves the other steps their items, pulses, shield and potions.
    fn is_movable(&self, step: usize) -> bool {
        let parts = self.parts(step);
        let takes_items = !self.scenario.links(step).takes.is_empty();
        let moves_pulses = self.has_regen && parts.takes_time;
        !(takes_items || moves_pulses || parts.gives_shield || parts.gives_potions)
    }

    fn unlocks_nothing(&self, profile: &StepProfile) -> bool {
        !profile.has_dependents && self.yields_nothing(profile)
    }

    fn yields_nothing(&self, profile: &StepProfile) -> bool {
        self.scenario.links(profile.step).gives.is_empty() && profile.gains == StatGains::default()
    }
}
