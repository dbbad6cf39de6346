//! Easier scenarios in which more cannot hurt, so that one run rules out a value and all below it.
//!
//! One counts the potions as HP, for where more can hurt only by putting off a drink. The other also heals fully after
//! each fight, with one pulse of HP to spare, for where more shortens the fights of a hero who regenerates.

use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::model::{Key, Parameter, Raw, Scenario};
use crate::rules::{Resolver, StatGains};
use crate::solve::shortcuts::MinShortcuts;

/// A way to make a scenario easier. If it then fails at a value, the real one fails there and at every lower value.
#[derive(Clone, Copy)]
pub enum Relaxation {
    PotionsAsHp,
    /// On top of potions as HP.
    RestAfterFights,
}

impl Relaxation {
    /// The tightest that is valid, if one is.
    pub fn allowed_by(shortcuts: &MinShortcuts) -> Option<Self> {
        if shortcuts.hurts_only_through_potions() {
            Some(Self::PotionsAsHp)
        } else {
            shortcuts.hurts_only_through_potions_or_shorter_fights().then_some(Self::RestAfterFights)
        }
    }

    pub fn apply(self, scenario: &Scenario, control: &Control) -> Result<Scenario> {
        let relaxed = if scenario.has_potions() { with_potions_as_hp(scenario, control)? } else { scenario.clone() };
        match self {
            Self::PotionsAsHp => Ok(relaxed),
            Self::RestAfterFights => with_rest_after_fights(&relaxed, control),
        }
    }
}

/// Potions do nothing, but all that they could heal is added to HP and to its cap.
fn with_potions_as_hp(scenario: &Scenario, control: &Control) -> Result<Scenario> {
    let workspace = &mut Workspace::new(control);
    let mut resolver = Resolver::new(scenario, workspace)?;
    let start = resolver.start(workspace)?;
    let max_hp = resolver.healing(StatGains::default(), workspace)?.cap;
    let all_max_hp = StatGains { max_hp: resolver.all_gains(workspace)?.max_hp, ..StatGains::default() };
    let largest_potion = resolver.healing(all_max_hp, workspace)?.potion.high;
    let potions = i128::from(start.potions) + i128::from(scenario.potions_found());
    let healed = potions * i128::from(largest_potion);

    let mut relaxed = scenario
        .with_parameter(&Parameter::Hero(Key::PotionCount), 0)?
        .with_parameter(&Parameter::Hero(Key::PotionHeal), 0)?
        .with_parameter(&Parameter::Hero(Key::StartHp), healed + i128::from(start.hp))?;
    if !scenario.unlimited() {
        relaxed = relaxed.with_parameter(&Parameter::Hero(Key::MaxHp), healed + i128::from(max_hp))?;
    }
    Ok(relaxed)
}

/// The hero heals fully after each fight, regenerates without delay or reset, and has one pulse and one bonus
/// to spare in HP and in its cap.
///
/// Give this hero and a real one, at the same value or a lower one, the same rolls. If this hero dies, take the
/// stretch from when HP was last full, or else from the start. No fight ends within it. So the real hero takes
/// all of its blows or harder ones, in no more time, and with no more shield or heals. Whatever the phase of the
/// real clock, that time holds at most one pulse and one bonus more. The real hero has that much less HP to begin
/// the stretch with, and so dies too.
fn with_rest_after_fights(scenario: &Scenario, control: &Control) -> Result<Scenario> {
    let workspace = &mut Workspace::new(control);
    let mut resolver = Resolver::new(scenario, workspace)?;
    let start_hp = resolver.start(workspace)?.hp;
    let max_hp = resolver.healing(StatGains::default(), workspace)?.cap;
    let all_max_hp = StatGains { max_hp: resolver.all_gains(workspace)?.max_hp, ..StatGains::default() };
    let at_most_hp = resolver.healing(all_max_hp, workspace)?;
    let spare = at_most_hp.regen.map_or(0, |regen| regen.amount + regen.bonus);

    let number = |value: i64| Raw::Text(value.to_string().into());
    let mut hero = scenario.hero().clone();
    hero.set(Key::MaxHp, &number(max_hp + spare))?;
    hero.set(Key::StartHp, &number(start_hp + spare))?;
    hero.remove(Key::RegenDelay);
    hero.remove(Key::RegenReset);
    let mut steps = scenario.steps().to_vec();
    for fight in steps.iter_mut().filter(|step| step.is_fight()) {
        fight.set(Key::Heal, &number(at_most_hp.cap + spare))?;
    }
    scenario.with_fields(scenario.heroes().with_entry(0, hero), steps)
}
