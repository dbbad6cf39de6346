//! The runs in which the heroes of all values have made the same turns, and what time, blows and heals do to them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use super::brackets::{Bracket, Healing, HpShift, PairedRoll, RollRole, Rolls};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{Mass, Workspace};
use crate::model::Millis;
use crate::rules::{LastPulse, Luck, QuietTime, RegenClock, Roll, Vitals, check_limit};

/// The work of moving one group, beside that on its vector.
const WORK_PER_GROUP: u64 = 20 * WorkMeter::SCALAR;
/// The memory of a group beside its vector, counted in states.
const STATES_PER_GROUP: usize = 32;
/// No two living heroes are further apart than all HP and all shield.
const WIDEST_SPREAD: i64 = 2 * limits::AMOUNT;

/// What a pass carries along beside the heroes.
pub struct BoundContext {
    pub workspace: Workspace,
    pub rolls: Rolls,
    /// Whether the HP that is followed is the best or the worst of the range.
    pub luck: Luck,
    /// The probability that may be dropped at a time.
    pub cut: f64,
    /// What the weights in hand are multiplied by to give probabilities.
    pub scale: f64,
    /// The probability that the HP which is followed has run out, or that all are stuck.
    pub failed: f64,
    /// The weight that was added by following runs in two ways.
    pub copied: f64,
    /// At least the share of all weight that has been counted only through rounding.
    pub rounding: f64,
}

impl BoundContext {
    /// A chance of failure that every value has, if the best HP is followed. Of the weight `1 + copied`, a hero
    /// who survives must be in a run that has not failed.
    pub fn least_failure(&self) -> f64 {
        self.failed - self.copied - self.rounding * (1.0 + self.copied)
    }

    pub fn paired(&mut self, rolls: [&Roll; 2], role: RollRole) -> Result<Rc<PairedRoll>> {
        self.rolls.pair(rolls, role, &mut self.workspace.meter)
    }
}

/// What the heroes of all values have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CommonState {
    potions: u64,
    clock: RegenClock,
}

/// The runs that have the same [`CommonState`] state.
#[derive(Default)]
struct RunGroup {
    /// The HP that is followed.
    hp: Mass,
    /// The most by which the HP of any value is below the best, or above the worst.
    spread: i64,
}

impl RunGroup {
    fn part(&self, hp: Mass) -> Self {
        Self { hp, spread: self.spread }
    }

    fn change_by(&mut self, roll: &PairedRoll, context: &mut BoundContext) -> Result<()> {
        context.workspace.meter.charge(WORK_PER_GROUP)?;
        context.rounding += roll.rounding;
        self.spread = self.spread.saturating_add(roll.gap).min(WIDEST_SPREAD);
        match &roll.change {
            HpShift::By(change) => self.hp.shift(*change),
            HpShift::Rolled(_) if self.hp.is_empty() => {}
            HpShift::Rolled(kernel) => {
                let changed = self.hp.convolve(kernel, &mut context.workspace)?;
                std::mem::replace(&mut self.hp, changed).recycle(&mut context.workspace);
                self.hp.trim(context.cut / context.scale);
            }
        }
        Ok(())
    }

    fn remove_dead(&mut self, context: &mut BoundContext) {
        context.failed += context.scale * self.hp.remove_to(Vitals::DEAD_AT, &context.workspace);
    }

    fn heal(&mut self, amount: &PairedRoll, healing: &Healing, context: &mut BoundContext) -> Result<()> {
        let cap = healing.cap.helping(context.luck);
        let wounded = self.hp.split_to(cap);
        let shielded = std::mem::replace(&mut self.hp, wounded);
        self.change_by(amount, context)?;
        self.hp.cap(cap, &context.workspace);
        // A cap brings heroes closer together, but no closer than their caps are.
        self.spread = self.spread.max(healing.cap.gap());
        check_limit(self.hp.bounds().map_or(0, |(_, highest)| highest), "the hero's HP")?;
        self.hp.add_scaled(&shielded, 1.0, &mut context.workspace)
    }

    /// Takes out the runs in which every hero drinks. Those in which only some may are dropped, or else are both
    /// taken out and left in.
    fn split_off_drinkers(&mut self, drink_at: Bracket, context: &mut BoundContext) -> Result<Self> {
        let (all_drink_to, some_drink_to) = match context.luck {
            Luck::Best => (drink_at.least, drink_at.most + self.spread),
            Luck::Worst => (drink_at.least - self.spread, drink_at.most),
        };
        let mut drinkers = self.hp.split_to(all_drink_to);
        let mut in_doubt = self.hp.split_to(some_drink_to);
        let weight = context.scale * in_doubt.total(&context.workspace);
        // To drop a run that is certain would leave nothing to bound.
        if context.luck == Luck::Best && weight >= 1.0 {
            context.copied += weight;
            self.hp.add_scaled(&in_doubt, 1.0, &mut context.workspace)?;
            in_doubt.cap(drink_at.most, &context.workspace);
            drinkers.merge(in_doubt, &mut context.workspace)?;
        }
        Ok(self.part(drinkers))
    }
}

/// The runs that are followed.
#[derive(Default)]
pub struct Heroes {
    groups: BTreeMap<CommonState, RunGroup>,
}

impl Heroes {
    pub fn certain(hp: Bracket, potions: u64, clock: RegenClock, context: &mut BoundContext) -> Self {
        let mut group = RunGroup { hp: Mass::point(hp.helping(context.luck), 1.0), spread: hp.gap() };
        group.remove_dead(context);
        Self { groups: [(CommonState { potions, clock }, group)].into() }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn total(&self, context: &BoundContext) -> f64 {
        self.groups.values().map(|group| group.hp.total(&context.workspace)).sum()
    }

    pub fn states(&self) -> usize {
        self.groups.values().map(|group| group.hp.states() + STATES_PER_GROUP).sum()
    }

    pub fn clocks(&self) -> impl Iterator<Item = RegenClock> {
        self.groups.keys().map(|shared| shared.clock)
    }

    /// For when the pass cannot follow what happens.
    pub fn drop_all(&mut self) {
        self.groups.clear();
    }

    fn insert(&mut self, shared: CommonState, group: RunGroup, context: &mut BoundContext) -> Result<()> {
        if group.hp.is_empty() {
            return Ok(());
        }
        match self.groups.entry(shared) {
            Entry::Vacant(entry) => {
                entry.insert(group);
                Ok(())
            }
            Entry::Occupied(entry) => {
                let known = entry.into_mut();
                known.spread = known.spread.max(group.spread);
                known.hp.merge(group.hp, &mut context.workspace)
            }
        }
    }

    fn insert_scaled(
        &mut self,
        shared: CommonState,
        group: &RunGroup,
        weight: f64,
        context: &mut BoundContext,
    ) -> Result<()> {
        if weight == 0.0 || group.hp.is_empty() {
            return Ok(());
        }
        let known = self.groups.entry(shared).or_default();
        known.spread = known.spread.max(group.spread);
        known.hp.add_scaled(&group.hp, weight, &mut context.workspace)
    }

    pub fn add_scaled(&mut self, other: &Self, weight: f64, context: &mut BoundContext) -> Result<()> {
        other.groups.iter().try_for_each(|(&shared, group)| self.insert_scaled(shared, group, weight, context))
    }

    pub fn change_clocks(&mut self, change: impl Fn(&mut RegenClock), context: &mut BoundContext) -> Result<()> {
        for (mut shared, group) in std::mem::take(&mut self.groups) {
            change(&mut shared.clock);
            self.insert(shared, group, context)?;
        }
        Ok(())
    }

    pub fn gain_potions(&mut self, potions: u64) {
        let with_more = |shared: CommonState| CommonState { potions: shared.potions.saturating_add(potions), ..shared };
        let groups = std::mem::take(&mut self.groups).into_iter();
        self.groups = groups.map(|(shared, group)| (with_more(shared), group)).collect();
    }

    pub fn heal(&mut self, amount: &PairedRoll, healing: &Healing, context: &mut BoundContext) -> Result<()> {
        if amount.does_nothing() {
            return Ok(());
        }
        self.groups.values_mut().try_for_each(|group| group.heal(amount, healing, context))
    }

    pub fn wait(
        &mut self,
        time: Millis,
        last_pulse: LastPulse,
        healing: &Healing,
        context: &mut BoundContext,
    ) -> Result<()> {
        if time == 0 {
            return Ok(());
        }
        self.regenerate(|clock| QuietTime { ticks: clock.ticks_in(time), last_pulse }, healing, context)
    }

    /// Lets time pass. Clocks may count in different ticks, so `time_on` gives it for each.
    pub fn regenerate(
        &mut self,
        time_on: impl Fn(&RegenClock) -> QuietTime,
        healing: &Healing,
        context: &mut BoundContext,
    ) -> Result<()> {
        let Some([first, last]) = &healing.regen else { return Ok(()) };
        for (mut shared, mut group) in std::mem::take(&mut self.groups) {
            let time = time_on(&shared.clock);
            let mut same_clock = shared.clock;
            let healed = Bracket::of(shared.clock.pass(first, time), same_clock.pass(last, time));
            if healed.most > 0 {
                group.heal(&PairedRoll::fixed(healed, context.luck), healing, context)?;
            }
            self.insert(shared, group, context)?;
        }
        Ok(())
    }

    pub fn take_blows(
        &mut self,
        blow: &PairedRoll,
        count: u128,
        interrupts: bool,
        healing: &Healing,
        context: &mut BoundContext,
    ) -> Result<()> {
        let reset_regen = healing.regen.map(|[regen, _]| regen).filter(|regen| regen.resets_on_hit && interrupts);
        for _ in 0..count {
            if self.is_empty() {
                break;
            }
            for (mut shared, mut group) in std::mem::take(&mut self.groups) {
                self.insert_scaled(shared, &group, blow.miss, context)?;
                group.change_by(blow, context)?;
                group.remove_dead(context);
                if let Some(regen) = &reset_regen {
                    shared.clock.restart(regen);
                }
                self.drink_and_insert(shared, group, healing, context)?;
            }
            context.workspace.meter.admit(self.states() as u128)?;
        }
        Ok(())
    }

    fn drink_and_insert(
        &mut self,
        mut shared: CommonState,
        mut group: RunGroup,
        healing: &Healing,
        context: &mut BoundContext,
    ) -> Result<()> {
        while shared.potions > 0 && !group.hp.is_empty() {
            let drinkers = group.split_off_drinkers(healing.drink_at, context)?;
            self.insert(shared, group, context)?;
            group = drinkers;
            group.heal(&healing.potion, healing, context)?;
            shared.potions -= 1;
        }
        self.insert(shared, group, context)
    }
}
