//! A step as plain numbers.

use std::rc::Rc;

use super::blow::Blows;
use super::fight::Fight;
use super::healing_rules::HealingRules;
use super::regen::LastPulse;
use super::roll::Roll;
use super::stat_gains::StatGains;
use super::step_order::Part;
use crate::diagnostic::Result;
use crate::limits;
use crate::math::Chance;
use crate::model::Millis;

/// Two such blows kill any hero: one takes the greatest shield, and the other the most HP.
const OVERWHELMING_BLOW: Roll = Roll::fixed(limits::AMOUNT);

/// Why the hero cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Stuck {
    /// The step takes `needs` of an item, and the hero `has` fewer.
    Lacks { item: usize, needs: i64, has: i64 },
    /// No blow of the hero's can damage the monster. Whether the hero dies of that is for `solve::unwinnable` to tell.
    CannotHurt,
    /// The same as `Lacks`, for the counter with the index `entry` in the step's `takes`.
    LacksCounter { entry: usize, needs: i64, has: i64 },
    /// The step can never end, whatever is rolled.
    Endless,
}

/// What stands between the hero and what a step gives.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    None,
    Stuck(Stuck),
    /// `hits` blows that the hero cannot answer. `blow` is the damage of each, with 0 for a miss.
    Blows {
        blow: Roll,
        hits: Roll,
        interrupts: bool,
    },
    Fight(Box<Fight>),
    /// A fight that the hero cannot win, against monsters that are there only with this chance.
    Unwinnable(Chance),
}

/// One occurrence of a step, resolved against the stats that the hero has by then.
///
/// No formula, var or default is left in it. For a hero with attack 12 and defense 3, the step
/// `{ hp = 30, attack = 14, heal = "25%" }` at a max HP of 120 is a fight in which the hero's blows
/// do 12 and the monster's 11, and then a heal of 30.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The rules during the wait and the action.
    pub healing: Rc<HealingRules>,
    pub wait: Millis,
    pub action: Action,
    pub gain_max_hp: i64,
    pub gain_potions: u64,
    /// All that the hero has gained, this step included.
    pub stats_after: StatGains,
    /// The rules once max HP has been raised.
    pub healing_after: Rc<HealingRules>,
    pub heal: Roll,
    /// What is added to the shield.
    pub shield: Roll,
}

/// What effects happen to: one hero, or a distribution over all the states that the hero may be in.
///
/// A target says what each part of a step does to it. [`Effect::happen_to`] plays them in their order.
pub trait EffectTarget {
    /// What the target needs beside its own state, such as a meter for its work.
    type Context;

    /// Lets `time` pass, in which only regeneration happens.
    fn wait(
        &mut self,
        time: Millis,
        last_pulse: LastPulse,
        healing: &HealingRules,
        context: &mut Self::Context,
    ) -> Result<()>;

    /// Takes the blows, and drinks after each as the rules say.
    fn take_blows(&mut self, blows: Blows, healing: &HealingRules, context: &mut Self::Context) -> Result<()>;

    /// Fights until the last monster falls or the hero dies.
    fn fight(&mut self, fight: &Fight, healing: &HealingRules, context: &mut Self::Context) -> Result<()>;

    /// Whether anyone is left for the rest of the step to happen to.
    fn alive(&self) -> bool;

    fn gain_potions(&mut self, potions: u64) -> Result<()>;

    fn heal(&mut self, amount: &Roll, healing: &HealingRules, context: &mut Self::Context) -> Result<()>;

    fn gain_shield(&mut self, amount: &Roll, context: &mut Self::Context) -> Result<()>;
}

impl Effect {
    /// Does the parts of a step in their order. Being stuck is left for the caller to notice.
    pub fn happen_to<T: EffectTarget>(&self, target: &mut T, context: &mut T::Context) -> Result<()> {
        let mut is_over = false;
        Part::in_order(
            #[inline(always)]
            |part| match part {
                _ if is_over => Ok(()),
                Part::Wait if self.wait > 0 => target.wait(self.wait, LastPulse::Included, &self.healing, context),
                Part::Encounter => {
                    self.encounter(target, context)?;
                    is_over = !target.alive();
                    Ok(())
                }
                Part::Gains => self.give_gains(target, context),
                Part::Heal if self.heal.high > 0 => target.heal(&self.heal, &self.healing_after, context),
                Part::Shield if self.shield.high > 0 => target.gain_shield(&self.shield, context),
                Part::Wait | Part::Heal | Part::Shield => Ok(()),
                // Items and reductions are the schedule's, and a plain step has no script.
                Part::Takes | Part::Reduce | Part::Do => Ok(()),
            },
        )
    }

    #[inline(always)]
    fn encounter<T: EffectTarget>(&self, target: &mut T, context: &mut T::Context) -> Result<()> {
        match &self.action {
            Action::None | Action::Stuck(_) => Ok(()),
            Action::Blows { blow, hits, interrupts } => {
                let blows = Blows { damage: blow, attacks: 1, hits, interrupts: *interrupts };
                target.take_blows(blows, &self.healing, context)
            }
            Action::Fight(fight) => target.fight(fight, &self.healing, context),
            // Nobody who meets them gets through, and that is all which a death stands for here.
            Action::Unwinnable(met) => {
                let hits = &Roll::either(*met, &Roll::fixed(2), &Roll::ZERO)?;
                let blows = Blows { damage: &OVERWHELMING_BLOW, attacks: 1, hits, interrupts: true };
                target.take_blows(blows, &self.healing, context)
            }
        }
    }

    #[inline(always)]
    fn give_gains<T: EffectTarget>(&self, target: &mut T, context: &mut T::Context) -> Result<()> {
        if self.gain_max_hp > 0 {
            target.heal(&Roll::fixed(self.gain_max_hp), &self.healing_after, context)?;
        }
        if self.gain_potions > 0 {
            target.gain_potions(self.gain_potions)?;
        }
        Ok(())
    }

    pub fn stuck(&self) -> Option<Stuck> {
        if let Action::Stuck(stuck) = self.action { Some(stuck) } else { None }
    }

    pub fn fight(&self) -> Option<&Fight> {
        if let Action::Fight(fight) = &self.action { Some(fight) } else { None }
    }

    /// The most that one blow against the hero can do.
    pub fn hardest_blow(&self) -> i64 {
        match &self.action {
            Action::None | Action::Stuck(_) => 0,
            Action::Blows { blow, .. } => blow.high,
            Action::Fight(fight) => fight.monster.blow.high,
            Action::Unwinnable(_) => OVERWHELMING_BLOW.high,
        }
    }

    /// Whether what it does to the hero depends on no roll.
    pub fn is_fixed(&self) -> bool {
        let fixed_action = match &self.action {
            Action::None | Action::Stuck(_) => true,
            Action::Blows { blow, hits, .. } => blow.is_fixed() && hits.is_fixed(),
            Action::Fight(fight) => fight.is_fixed(),
            Action::Unwinnable(_) => false,
        };
        let may_roll_a_potion = !self.healing.potion.is_fixed() && self.hardest_blow() > 0;
        fixed_action && self.heal.is_fixed() && self.shield.is_fixed() && !may_roll_a_potion
    }
}
