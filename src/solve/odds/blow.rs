//! Blows and potions on a whole crowd: the rules of [`Vitals`](crate::rules::Vitals), a vector at a time.

use super::crowd::{Crowd, Side, heal};
use super::shield;
use super::tally::{Shift, Tally};
use crate::control::Meter;
use crate::error::Result;
use crate::math::Mass;
use crate::rules::{Body, Kit, Roll};

/// More equal blows than this are quicker in closed form, state by state.
const FEW_BLOWS: u128 = 200;

impl Crowd {
    /// Takes `count` blows.
    pub fn take(&mut self, blow: &Roll, count: u128, interrupts: bool, kit: &Kit, tally: &mut Tally) -> Result<()> {
        if blow.high == 0 || count == 0 {
            return Ok(());
        }
        if blow.is_fixed() && self.groups.keys().all(|side| side.potions == 0) {
            let all = count.saturating_mul(blow.low as u128).min(2 * Kit::UNCAPPED as u128);
            return self.take_one(&Roll::fixed(all as i64), interrupts, kit, tally);
        }
        if blow.is_fixed() && kit.potion.is_fixed() && count > FEW_BLOWS {
            return self.each_state(tally, |walker, meter| walker.take(blow.low, count, interrupts, kit, meter));
        }
        for done in 0..count {
            if !self.alive() || tally.is_done() {
                break;
            }
            tally.count_blow(done as u64, count as f64)?;
            self.take_one(blow, interrupts, kit, tally)?;
        }
        Ok(())
    }

    fn take_one(&mut self, blow: &Roll, interrupts: bool, kit: &Kit, tally: &mut Tally) -> Result<()> {
        let resets = kit.reset_by(interrupts);
        let (mut unhurt, mut hurt) = shield::absorb(self, blow, tally)?;
        let mut thirsty = Vec::new();
        for (&side, mass) in &mut self.groups {
            let would_drink = side.potions > 0 && mass.bounds().is_some_and(|(lowest, _)| lowest <= kit.drink_at);
            if blow.is_fixed() {
                mass.shift(-blow.low);
            } else {
                // A miss can go along with the hits unless they would then reset its clock or make it drink.
                let misses_apart = blow.low == 0 && (resets.is_some() || would_drink);
                if misses_apart {
                    let miss = tally.dist(blow).weight_to(0);
                    unhurt.groups.entry(side).or_default().add_scaled(mass, miss, &mut tally.ws)?;
                }
                let hit =
                    tally.convolve_above(mass, blow, if misses_apart { Shift::DownPast(0) } else { Shift::Down }, 0)?;
                std::mem::replace(mass, hit).recycle(&mut tally.ws);
            }
            if resets.is_some() {
                hurt.insert(side, std::mem::take(mass), &mut tally.ws)?;
                continue;
            }
            tally.died += mass.remove_to(0, &tally.ws) * tally.scale;
            if side.potions > 0 {
                thirsty.push((side, mass.split_to(kit.drink_at)));
            }
        }
        for (mut side, mut mass) in hurt.groups.into_iter().chain(thirsty) {
            tally.died += mass.remove_to(0, &tally.ws) * tally.scale;
            if let Some(regen) = resets {
                side.clock.restart(regen);
            }
            self.insert_after_drinking(side, mass, kit, tally)?;
        }
        self.merge(unhurt, &mut tally.ws)?;
        self.tidy(tally)
    }

    fn insert_after_drinking(&mut self, mut side: Side, mut mass: Mass, kit: &Kit, tally: &mut Tally) -> Result<()> {
        let held = side.potions;
        while side.potions > 0 {
            let mut low = mass.split_to(kit.drink_at);
            let Some((_, highest)) = low.bounds() else { break };
            self.insert(side, mass, &mut tally.ws)?;
            tally.ws.meter.charge(20 * Meter::SCALAR)?;
            tally.ws.meter.admit((self.groups.len() * super::crowd::GROUP_STATES) as u128)?;
            if kit.potion.is_fixed() {
                // All of them drink at least as many as the healthiest.
                let potions = side.with(highest).thirst(kit.potion.low, kit);
                heal(
                    &mut low,
                    &Roll::fixed(kit.potion.low.saturating_mul(potions as i64).min(Kit::UNCAPPED)),
                    kit,
                    tally,
                )?;
                side.potions -= potions;
            } else {
                tally.count_blow(held - side.potions, held as f64)?;
                heal(&mut low, &kit.potion, kit, tally)?;
                side.potions -= 1;
            }
            mass = low;
        }
        self.insert(side, mass, &mut tally.ws)
    }
}
