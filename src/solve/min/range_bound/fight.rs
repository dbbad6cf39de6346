//! A fight, in the runs in which each monster falls to the same blow at every value.

use std::collections::BTreeMap;

use super::brackets::{Healing, PairedRoll, RollRole};
use super::heroes::{BoundContext, Heroes};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::{Distribution, Kernel, Mass};
use crate::rules::{Actor, Attack, Fight, TurnIntervals, TurnOrder};

/// What is dropped at a time from each end of a monster's HP.
const MONSTER_CUT: f64 = 1e-16;
/// At least what one blow adds to the error in the chance that a monster stands, by that cut and by rounding.
const ERROR_PER_BLOW: f64 = 1e-14;

/// Leaves the winners in `heroes`. The two fights are those at the ends of the range.
pub fn play(heroes: &mut Heroes, fights: [&Fight; 2], healing: &Healing, context: &mut BoundContext) -> Result<()> {
    let before = std::mem::take(heroes);
    let [fight, last] = fights;
    if !have_the_same_turns(fight, last) {
        return Ok(());
    }
    let blow = context.paired([&fight.monster.blow, &last.monster.blow], RollRole::Blow)?;
    let mut felling = Felling::new(fights);
    for (pack_size, weight) in fight.count.dist().values() {
        if pack_size == 0 {
            heroes.add_scaled(&before, weight, context)?;
            continue;
        }
        let mut starters = Heroes::default();
        starters.add_scaled(&before, weight, context)?;
        let intervals = align_clocks(&mut starters, fight, healing, context)?;
        let mut fighting = BoundedFight {
            fight,
            blow: &blow,
            healing,
            felling: &mut felling,
            pack_size: pack_size as u64,
            struck: 0,
            cohorts: [(FightCohort { fallen: 0, struck_by_then: 0 }, starters)].into(),
        };
        fighting.follow(intervals, heroes, context)?;
    }
    heroes.change_clocks(|clock| clock.coarsen(), context)
}

/// Whether they differ at most in the blows and in the monster's HP, and each turn has a fixed number of blows.
fn have_the_same_turns(first: &Fight, last: &Fight) -> bool {
    let same_pace = |first: &Attack, last: &Attack| {
        let Attack { blow: _, hits, interval } = first;
        hits.is_fixed() && *hits == last.hits && *interval == last.interval
    };
    let Fight { hp: _, count, first: opening, interrupts, hero, monster } = first;
    same_pace(hero, &last.hero)
        && same_pace(monster, &last.monster)
        && *count == last.count
        && *opening == last.first
        && *interrupts == last.interrupts
}

fn align_clocks(
    heroes: &mut Heroes,
    fight: &Fight,
    healing: &Healing,
    context: &mut BoundContext,
) -> Result<TurnIntervals> {
    if healing.regen.is_none() {
        return fight.intervals();
    }
    let (intervals, ticks_per_milli) = fight.intervals_on(heroes.clocks())?;
    heroes.change_clocks(|clock| clock.refine(ticks_per_milli), context)?;
    Ok(intervals)
}

/// A monster under the hero's blows, at one end of the range.
struct StruckMonster {
    hp_left: Mass,
    blow: Kernel,
}

/// The chances that a monster stands after some number of blows, misses included.
#[derive(Clone, Copy)]
struct StandingChances {
    at_every_value: f64,
    at_some_value: f64,
}

/// How many blows fell a monster. The numbers at the two ends, paired by their quantiles, bracket all others.
struct Felling {
    targets: [StruckMonster; 2],
    /// By the number of blows.
    standing: Vec<StandingChances>,
}

impl Felling {
    fn new(fights: [&Fight; 2]) -> Self {
        let target = |fight: &Fight| {
            let blow = Distribution::clone(&fight.hero.blow.dist()).at_most(fight.hp.high);
            StruckMonster {
                hp_left: Mass::from_points(fight.hp.dist().values()),
                blow: Kernel::new(&blow.subtracted_from(0), 0.0),
            }
        };
        Self {
            targets: fights.map(target),
            standing: vec![StandingChances { at_every_value: 1.0, at_some_value: 1.0 }],
        }
    }

    fn after(&mut self, blows: usize, context: &mut BoundContext) -> Result<StandingChances> {
        while self.standing.len() <= blows {
            let mut chances = [0.0; 2];
            for (target, chance) in self.targets.iter_mut().zip(&mut chances) {
                if !target.hp_left.is_empty() {
                    let (hp_left, _) = target.hp_left.convolve_above(&target.blow, 0, &mut context.workspace)?;
                    std::mem::replace(&mut target.hp_left, hp_left).recycle(&mut context.workspace);
                    target.hp_left.trim(MONSTER_CUT);
                    *chance = target.hp_left.total(&context.workspace);
                }
            }
            let [first, last] = chances;
            self.standing.push(StandingChances { at_every_value: first.min(last), at_some_value: first.max(last) });
        }
        Ok(self.standing[blows])
    }
}

/// The runs in which so many monsters have fallen, the last of them to that blow of the fight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FightCohort {
    fallen: u64,
    struck_by_then: usize,
}

/// A fight that is under way.
struct BoundedFight<'a> {
    fight: &'a Fight,
    blow: &'a PairedRoll,
    healing: &'a Healing,
    felling: &'a mut Felling,
    pack_size: u64,
    /// The hero's blows so far.
    struck: usize,
    /// The weights leave out the chance that the next monster still stands.
    cohorts: BTreeMap<FightCohort, Heroes>,
}

impl BoundedFight<'_> {
    fn follow(&mut self, intervals: TurnIntervals, winners: &mut Heroes, context: &mut BoundContext) -> Result<()> {
        let mut order = TurnOrder::new(intervals, self.fight.first.possible());
        while !self.cohorts.is_empty() {
            context.workspace.meter.charge(self.cohorts.len() as u64 * WorkMeter::SCALAR)?;
            context.workspace.meter.admit(self.cohorts.values().map(Heroes::states).sum::<usize>() as u128)?;
            let turn = order.next_turn();
            if turn.wait.ticks > 0 {
                for heroes in self.cohorts.values_mut() {
                    heroes.regenerate(|_| turn.wait, self.healing, context)?;
                }
            }
            match turn.actor {
                Actor::OpeningMonsters => self.opening_attack(context)?,
                Actor::Monsters => self.monsters_attack(context)?,
                Actor::Hero => self.hero_attacks(winners, context)?,
            }
        }
        Ok(())
    }

    fn opening_attack(&mut self, context: &mut BoundContext) -> Result<()> {
        let mut spared = Heroes::default();
        for heroes in self.cohorts.values_mut() {
            let all = std::mem::take(heroes);
            spared.add_scaled(&all, self.fight.first.no, context)?;
            heroes.add_scaled(&all, self.fight.first.yes, context)?;
        }
        self.monsters_attack(context)?;
        // There is only one cohort so far.
        self.cohorts.values_mut().try_for_each(|heroes| heroes.add_scaled(&spared, 1.0, context))
    }

    fn monsters_attack(&mut self, context: &mut BoundContext) -> Result<()> {
        for (cohort, heroes) in &mut self.cohorts {
            let blows = u128::from(self.pack_size - cohort.fallen) * self.fight.monster.hits.low as u128;
            context.scale = self.felling.after(self.struck - cohort.struck_by_then, context)?.at_every_value;
            heroes.take_blows(self.blow, blows, self.fight.interrupts, self.healing, context)?;
        }
        context.scale = 1.0;
        Ok(())
    }

    fn hero_attacks(&mut self, winners: &mut Heroes, context: &mut BoundContext) -> Result<()> {
        let mut new_winners = Heroes::default();
        for _ in 0..self.fight.hero.hits.low {
            if self.cohorts.is_empty() {
                break;
            }
            self.strike(&mut new_winners, context)?;
        }
        new_winners.regenerate(|_| TurnOrder::AFTER_LAST_TURN, self.healing, context)?;
        winners.add_scaled(&new_winners, 1.0, context)
    }

    /// One blow of the hero's. A run is dropped if that fells the monster at some values and not at others.
    fn strike(&mut self, winners: &mut Heroes, context: &mut BoundContext) -> Result<()> {
        self.struck += 1;
        for (cohort, heroes) in std::mem::take(&mut self.cohorts) {
            context.workspace.meter.charge(heroes.states() as u64 + WorkMeter::SCALAR)?;
            let blows = self.struck - cohort.struck_by_then;
            let before = self.felling.after(blows - 1, context)?;
            let after = self.felling.after(blows, context)?;
            let weight = heroes.total(context);
            context.rounding += weight * blows as f64 * ERROR_PER_BLOW;

            let falls = before.at_every_value - after.at_some_value;
            if falls * weight >= context.cut {
                let next = FightCohort { fallen: cohort.fallen + 1, struck_by_then: self.struck };
                let has_won = next.fallen == self.pack_size;
                let destination = if has_won { &mut *winners } else { self.cohorts.entry(next).or_default() };
                destination.add_scaled(&heroes, falls, context)?;
            }
            if after.at_every_value * weight >= context.cut {
                self.cohorts.insert(cohort, heroes);
            }
        }
        Ok(())
    }
}
