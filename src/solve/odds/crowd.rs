//! Every way in which the hero may stand, with its weight.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::tally::{Mode, Shift, Tally};
use crate::control::Meter;
use crate::error::Result;
use crate::math::{Mass, Workspace};
use crate::model::Millis;
use crate::rules::{Body, Clock, Fight, Kit, Luck, Roll, Vitals, Walker};

/// What a group costs beside its values, counted in states.
pub const GROUP_STATES: usize = 32;

/// All of [`Vitals`] but HP. Sides that differ only in their shield are neighbours in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side {
    pub potions: u64,
    pub clock: Clock,
    pub shield: i64,
}

impl Side {
    fn of(vitals: &Vitals) -> Self {
        Self { potions: vitals.potions, clock: vitals.clock, shield: vitals.shield }
    }

    pub fn with(self, hp: i64) -> Vitals {
        Vitals { hp, shield: self.shield, potions: self.potions, clock: self.clock }
    }
}

/// The living: for each side, a vector over HP. The dead are counted in the [`Tally`].
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    pub groups: BTreeMap<Side, Mass>,
}

impl Crowd {
    pub fn of(vitals: Vitals) -> Self {
        Self { groups: vitals.alive().then(|| (Side::of(&vitals), Mass::point(vitals.hp, 1.0))).into_iter().collect() }
    }

    pub fn total(&self, ws: &Workspace) -> f64 {
        self.groups.values().map(|mass| mass.total(ws)).sum()
    }

    pub fn states(&self) -> usize {
        self.groups.values().map(|mass| mass.states() + GROUP_STATES).sum()
    }

    pub fn insert(&mut self, side: Side, mass: Mass, ws: &mut Workspace) -> Result<()> {
        if mass.is_empty() {
            return Ok(());
        }
        match self.groups.entry(side) {
            Entry::Vacant(entry) => drop(entry.insert(mass)),
            Entry::Occupied(entry) => entry.into_mut().merge(mass, ws)?,
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self, ws: &mut Workspace) -> Result<()> {
        if self.groups.is_empty() {
            *self = other;
            return Ok(());
        }
        other.groups.into_iter().try_for_each(|(side, mass)| self.insert(side, mass, ws))
    }

    /// Adds `scale × other`.
    pub fn add_scaled(&mut self, other: &Self, scale: f64, ws: &mut Workspace) -> Result<()> {
        let mut groups = other.groups.iter().filter(|_| scale > 0.0);
        groups.try_for_each(|(side, mass)| self.groups.entry(*side).or_default().add_scaled(mass, scale, ws))
    }

    /// Changes each group, and joins those that end with the same side.
    pub fn regroup(
        &mut self,
        tally: &mut Tally,
        mut change: impl FnMut(&mut Side, &mut Mass, &mut Tally) -> Result<()>,
    ) -> Result<()> {
        for (mut side, mut mass) in std::mem::take(&mut self.groups) {
            tally.ws.meter.charge(20 * Meter::SCALAR)?;
            change(&mut side, &mut mass, tally)?;
            self.insert(side, mass, &mut tally.ws)?;
        }
        Ok(())
    }

    pub fn lose_potions(&mut self, tally: &mut Tally) -> Result<()> {
        self.regroup(tally, |side, _, _| {
            side.potions = 0;
            Ok(())
        })
    }

    /// Drops what does not matter, and refuses to hold too much.
    pub fn tidy(&mut self, tally: &mut Tally) -> Result<()> {
        self.groups.retain(|side, mass| {
            tally.trim(mass);
            if let Some((lowest, highest)) = mass.bounds().filter(|_| one_stands_for_all(side, tally)) {
                *mass = Mass::point(if tally.mode == Mode::CanDie { lowest } else { highest }, 1.0);
            }
            !mass.is_empty()
        });
        tally.ws.meter.admit((self.states() + tally.held) as u128)
    }

    /// Keeps only what `seen` does not already stand for, and adds that to `seen`.
    pub fn retain_unseen(&mut self, seen: &mut Self, tally: &mut Tally) -> Result<()> {
        for (side, mass) in &mut self.groups {
            let Some(seen) = seen.groups.get(side) else { continue };
            match seen.bounds().filter(|_| one_stands_for_all(side, tally)) {
                Some((lowest, _)) if tally.mode == Mode::CanDie => {
                    mass.reweigh(|hp, weight| weight * f64::from(hp < lowest))
                }
                Some((_, highest)) => mass.reweigh(|hp, weight| weight * f64::from(hp > highest)),
                None => mass.reweigh(|hp, weight| weight * f64::from(seen.get(hp) == 0.0)),
            }
        }
        self.tidy(tally)?;
        seen.add_scaled(self, 1.0, &mut tally.ws)?;
        seen.tidy(tally)
    }

    /// Plays something without chance on each state alone, for which there are closed forms.
    pub fn each_state(
        &mut self,
        tally: &mut Tally,
        play: impl Fn(&mut Walker, &mut Meter) -> Result<()>,
    ) -> Result<()> {
        let mut points: BTreeMap<Side, Vec<(i64, f64)>> = BTreeMap::new();
        for (side, mass) in std::mem::take(&mut self.groups) {
            for (hp, weight) in mass.points() {
                let mut walker = Walker::new(side.with(hp), Luck::Worst);
                tally.ws.meter.charge(10 * Meter::SCALAR)?;
                play(&mut walker, &mut tally.ws.meter)?;
                if walker.alive() {
                    points.entry(Side::of(&walker.vitals)).or_default().push((walker.vitals.hp, weight));
                } else {
                    tally.died += weight * tally.scale;
                }
            }
        }
        for (side, mut points) in points {
            points.sort_by_key(|point| point.0);
            self.groups.insert(side, Mass::from_points(points));
        }
        self.tidy(tally)
    }

    /// Lets `ticks(clock)` pass on each clock.
    pub fn pass(
        &mut self,
        ticks: impl Fn(&Clock) -> i128,
        inclusive: bool,
        kit: &Kit,
        tally: &mut Tally,
    ) -> Result<()> {
        let Some(regen) = &kit.regen else { return Ok(()) };
        self.regroup(tally, |side, mass, tally| {
            let healed = side.clock.pass(regen, ticks(&side.clock), inclusive);
            heal(mass, &Roll::fixed(healed), kit, tally)
        })
    }
}

/// Without potions, more HP on the same side never ends worse, so a search needs only one end.
fn one_stands_for_all(side: &Side, tally: &Tally) -> bool {
    !tally.is_likely() && side.potions == 0 && !tally.potions_ahead
}

pub fn heal(mass: &mut Mass, amount: &Roll, kit: &Kit, tally: &mut Tally) -> Result<()> {
    if amount.is_fixed() {
        mass.shift(amount.low);
    } else {
        let healed = tally.convolve(mass, amount, Shift::Up)?;
        std::mem::replace(mass, healed).recycle(&mut tally.ws);
        tally.trim(mass);
    }
    mass.cap(kit.cap, &tally.ws);
    Kit::check(mass.bounds().map_or(0, |(_, highest)| highest), "the hero's HP")
}

impl Body for Crowd {
    type Tools = Tally;

    fn wait(&mut self, time: Millis, inclusive: bool, kit: &Kit, tally: &mut Tally) -> Result<()> {
        self.pass(|clock| i128::from(time) * clock.unit(), inclusive, kit, tally)
    }

    fn blows(&mut self, blow: &Roll, hits: u64, interrupts: bool, kit: &Kit, tally: &mut Tally) -> Result<()> {
        self.take(blow, hits.into(), interrupts, kit, tally)
    }

    fn fight(&mut self, fight: &Fight, kit: &Kit, tally: &mut Tally) -> Result<()> {
        super::fight::fight(self, fight, kit, tally)
    }

    fn alive(&self) -> bool {
        !self.groups.is_empty()
    }

    fn gain_potions(&mut self, potions: u64) -> Result<()> {
        let groups = std::mem::take(&mut self.groups).into_iter();
        self.groups = groups.map(|(side, mass)| (Side { potions: side.potions + potions, ..side }, mass)).collect();
        Kit::check(self.groups.keys().next_back().map_or(0, |side| side.potions as i64), "the number of potions")
    }

    fn heal(&mut self, amount: &Roll, kit: &Kit, tally: &mut Tally) -> Result<()> {
        self.groups.values_mut().try_for_each(|mass| heal(mass, amount, kit, tally))?;
        if amount.is_fixed() { Ok(()) } else { self.tidy(tally) }
    }

    fn gain_shield(&mut self, shield: &Roll, tally: &mut Tally) -> Result<()> {
        super::shield::gain(self, shield, tally)
    }
}
