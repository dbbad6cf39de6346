//! What chance can change about the hero, and what one blow, heal or drink does to it.

use super::{Clock, Kit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vitals {
    /// At or below 0 once the hero is dead.
    pub hp: i64,
    pub shield: i64,
    pub potions: u64,
    pub clock: Clock,
}

impl Vitals {
    /// No shield, potions or regeneration.
    pub const fn plain(hp: i64) -> Self {
        Self { hp, shield: 0, potions: 0, clock: Clock::IDLE }
    }

    #[inline]
    pub fn alive(&self) -> bool {
        self.hp > 0
    }

    /// Takes a blow, and gives the HP that it took.
    #[inline]
    pub fn take(&mut self, damage: i64, interrupts: bool, kit: &Kit) -> i64 {
        let absorbed = damage.min(self.shield);
        self.shield -= absorbed;
        self.hp -= damage - absorbed;
        if let Some(regen) = kit.reset_by(interrupts && damage > absorbed) {
            self.clock.restart(regen);
        }
        damage - absorbed
    }

    /// The most damage that leaves the hero alive and calls for no potion.
    #[inline]
    pub fn slack(&self, kit: &Kit) -> i64 {
        let floor = if self.potions > 0 { kit.drink_at } else { 0 };
        self.shield + (self.hp - floor - 1).max(0)
    }

    /// How many potions of `heal` the hero drinks after a blow that took HP.
    #[inline]
    pub fn thirst(&self, heal: i64, kit: &Kit) -> u64 {
        if self.potions == 0 || !self.alive() || self.hp > kit.drink_at {
            0
        } else if heal == 0 || kit.cap <= kit.drink_at {
            self.potions
        } else {
            self.potions.min(((kit.drink_at - self.hp) / heal) as u64 + 1)
        }
    }

    #[inline]
    pub fn heal(&mut self, amount: i64, kit: &Kit) {
        self.hp = self.hp.saturating_add(amount).min(kit.cap);
    }
}
