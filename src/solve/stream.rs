//! The least max HP for a route whose steps arrive one at a time, with nothing stored.
//!
//! This plays the same rules as any run. The calls from here down to the arithmetic of a fight are
//! `#[inline(always)]`, so that the compiler sees that there are no potions, packs or intervals, and
//! leaves about what a program for this one question would do.

use std::mem::ManuallyDrop;

use crate::catalogue::phrase;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::rules::{EffectTarget, Fight, HealingRules, Luck, Roll, SingleHero, Vitals, default_damage};

/// Neither the hero nor a monster has any defense here.
const DEFENSE: i64 = 0;

/// Plays fights and heals on a hero with the greatest max HP that there is.
///
/// A hero who starts full is missing the same HP at any max HP, as long as the hero lives. So the
/// most that is ever missing, plus 1, is the least max HP that survives. After blows of 5, a heal of
/// 3 and blows of 4, the hero has been missing 5, 2 and 6 HP, and needs 7.
pub struct LeastMaxHp {
    hero: SingleHero,
    attack: i64,
    healing: HealingRules,
    meter: WorkMeter,
}

impl LeastMaxHp {
    pub fn new(attack: i64) -> Self {
        Self {
            hero: SingleHero::new(Vitals::plain(limits::AMOUNT), Luck::Worst),
            attack,
            healing: HealingRules::plain(limits::AMOUNT),
            meter: WorkMeter::new(&Control::new()),
        }
    }

    /// A fight against one monster with this `attack` and `hp`.
    #[inline(always)]
    pub fn fight(&mut self, attack: i64, hp: i64) -> Result<()> {
        let hero_blow = default_damage(self.attack, DEFENSE);
        if hero_blow == 0 {
            return Err(Error::invalid(phrase!("attack-is-zero")));
        }
        // A duel owns no memory, and to find that out on dropping it would cost two calls for each fight.
        let duel = ManuallyDrop::new(Fight::duel(hp, hero_blow, default_damage(attack, DEFENSE)));
        self.hero.fight(&duel, &self.healing, &mut self.meter)?;
        if self.hero.alive() { Ok(()) } else { Err(Error::limit(phrase!("max-hp-too-large"))) }
    }

    /// A step that adds to the hero's attack, and heals.
    #[inline(always)]
    pub fn gain(&mut self, attack: i64, heal: i64) -> Result<()> {
        self.attack += attack;
        if self.attack > limits::AMOUNT {
            return Err(Error::limit(phrase!("attack-too-large")));
        }
        self.hero.heal(&Roll::fixed(heal), &self.healing, &mut self.meter)
    }

    /// The least max HP that survives the steps so far.
    pub fn answer(&self) -> i64 {
        let most_missing = self.healing.cap - self.hero.lowest;
        most_missing + 1
    }
}
