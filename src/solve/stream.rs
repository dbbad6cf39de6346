//! The least max HP for rooms that arrive one at a time, with nothing stored.

use crate::control::{Control, Meter};
use crate::error::{Error, Result};
use crate::limits;
use crate::rules::{Body, Fight, Kit, Luck, Roll, Vitals, Walker, default_damage};

const KIT: Kit = Kit::plain(limits::AMOUNT);

/// Walks a hero of the greatest max HP there is. A hero who starts full loses the same at any max
/// HP, so the deepest wound on the way, plus 1, is the least that survives.
pub struct LeastMaxHp {
    walker: Walker,
    attack: i64,
    kit: Kit,
    meter: Meter,
}

impl LeastMaxHp {
    pub fn new(attack: i64) -> Self {
        let walker = Walker::new(Vitals::plain(KIT.cap), Luck::Worst);
        Self { walker, attack, kit: KIT, meter: Meter::new(&Control::new()) }
    }

    /// A fight against one monster without defense.
    #[inline(always)]
    pub fn fight(&mut self, attack: i64, hp: i64) -> Result<()> {
        let blow = default_damage(self.attack, 0);
        if blow == 0 {
            return Err(Error::invalid("a hero with attack 0 cannot win this fight, with any max HP"));
        }
        self.walker.fight(&Fight::duel(hp, blow, default_damage(attack, 0)), &self.kit, &mut self.meter)?;
        if self.walker.alive() { Ok(()) } else { Err(Error::overflow("the max HP that this needs")) }
    }

    #[inline(always)]
    pub fn gain(&mut self, attack: i64, heal: i64) -> Result<()> {
        self.attack += attack;
        Kit::check(self.attack, "the hero's attack")?;
        self.walker.heal(&Roll::fixed(heal), &self.kit, &mut self.meter)
    }

    pub fn answer(&self) -> i64 {
        self.kit.cap - self.walker.lowest + 1
    }
}
