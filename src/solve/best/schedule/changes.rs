//! Random changes to a schedule. Each keeps to the cooldowns, by pushing other uses away or dropping them.

use std::ops::Range;

use fastrand::Rng;

use super::scorer::Change;
use super::timeline::{Ability, Schedule, Timeline};
use crate::model::Millis;

/// The shares of the changes that move a use a little, and that start by dropping one. All others cover a blow.
const NUDGES: f64 = 0.25;
const DROPS: f64 = 0.08;
const MOST_SLOTS_OF_A_NUDGE: i32 = 3;
/// The chance that a use which is in the way is pushed, and not dropped.
const PUSH: f64 = 0.5;
/// The chance that a change goes on with one more use, and that this takes the place of one that was dropped.
const GOING_ON: f64 = 0.55;
const STANDING_IN: f64 = 0.7;
/// An ability that does not last is tried up to so long before or after a blow.
const REACH: Millis = 8000;
/// The share of the uses that are tried at any time, and not at a blow.
const ANYWHERE: f64 = 0.05;

pub struct Changer<'t> {
    timeline: &'t Timeline,
    /// The times of the heavy blows that the changes are about.
    blows: &'t [Millis],
    /// The abilities that can be used near those.
    abilities: Vec<usize>,
}

/// A `usize` would roll otherwise on the page.
fn any_of<'a, Item>(items: &'a [Item], rng: &mut Rng) -> Option<&'a Item> {
    items.get(rng.u32(..items.len().max(1) as u32) as usize)
}

impl<'t> Changer<'t> {
    pub fn new(timeline: &'t Timeline, stretch: Range<usize>) -> Self {
        let from = stretch.start.checked_sub(1).map_or(Millis::MIN, |before| timeline.heavy_blows[before]);
        let to = timeline.heavy_blows.get(stretch.end).copied().unwrap_or(Millis::MAX);
        let is_near = |ability: &Ability| {
            ability.times[0] <= to && ability.times[ability.times.len() - 1] + ability.lasts >= from
        };
        let abilities = (0..timeline.abilities.len()).filter(|&index| is_near(&timeline.abilities[index])).collect();
        Self { timeline, blows: &timeline.heavy_blows[stretch], abilities }
    }

    pub fn change(&self, schedule: &Schedule, rng: &mut Rng) -> Change {
        let mut change = Change::new();
        // The time of a use that has been dropped.
        let mut gap = None;
        while let Some(&index) = any_of(&self.abilities, rng) {
            let is_first = change.is_empty();
            if change.iter().all(|&(changed, _)| changed != index) {
                change.push((index, schedule[index].clone()));
            }
            let (_, slots) = change.iter_mut().find(|(changed, _)| *changed == index).expect("it was put there");
            let ability = &self.timeline.abilities[index];
            let blow = match gap.take().filter(|_| rng.f64() < STANDING_IN) {
                Some(gap) => self.timeline.heavy_blows[nearest(&self.timeline.heavy_blows, gap)],
                None => *any_of(self.blows, rng).expect("a stretch has blows"),
            };
            let kind = rng.f64();
            if is_first && !slots.is_empty() && kind < NUDGES + DROPS {
                let times: Vec<_> = slots.iter().map(|&slot| ability.times[slot]).collect();
                let slot = slots.remove(nearest(&times, blow));
                if kind < NUDGES {
                    let moved =
                        slot.saturating_add_signed(rng.i32(-MOST_SLOTS_OF_A_NUDGE..=MOST_SLOTS_OF_A_NUDGE) as isize);
                    insert(ability, slots, moved.min(ability.times.len() - 1), || true);
                    break;
                }
                gap = Some(ability.times[slot]);
            } else {
                let slot = slot_for(ability, blow, rng);
                gap = insert(ability, slots, slot, || rng.f64() < PUSH);
            }
            if rng.f64() >= GOING_ON {
                break;
            }
        }
        change
    }
}

/// The index of that of some ascending `times` which is nearest to `time`.
fn nearest(times: &[Millis], time: Millis) -> usize {
    let after = times.partition_point(|&other| other < time).min(times.len() - 1);
    if after > 0 && time - times[after - 1] < times[after] - time { after - 1 } else { after }
}

/// A slot at which `ability` may help against a `blow`. A reduction is best started as early as still covers it, which
/// brings it back soonest, or as late, which covers most of what follows.
fn slot_for(ability: &Ability, blow: Millis, rng: &mut Rng) -> usize {
    let Ability { ref times, lasts, .. } = *ability;
    if rng.f64() < ANYWHERE {
        return rng.u32(..times.len() as u32) as usize;
    }
    let earliest = times.partition_point(|&time| time + lasts <= blow).min(times.len() - 1);
    match rng.u8(..4) {
        _ if lasts == 0 => nearest(times, blow + rng.i64(-REACH..=REACH)),
        0 => earliest,
        1 => nearest(times, blow),
        _ => nearest(times, blow - rng.i64(0..lasts)).max(earliest),
    }
}

/// Adds `slot` to `slots`. Each use that is then too near is pushed away if `pushes` says so and there is room, and else
/// dropped. Gives the time of one that is dropped.
fn insert(ability: &Ability, slots: &mut Vec<usize>, slot: usize, mut pushes: impl FnMut() -> bool) -> Option<Millis> {
    let times = &ability.times;
    // Two uses are never at the same slot.
    let cooldown = ability.cooldown.max(1);
    let mut later = slots.split_off(slots.partition_point(|&other| other < slot));
    let mut dropped = None;
    let mut kept = vec![slot];
    for &earlier in slots.iter().rev() {
        let latest = times.partition_point(|&time| time + cooldown <= times[kept[kept.len() - 1]]).checked_sub(1);
        match latest {
            Some(latest) if earlier <= latest || pushes() => kept.push(earlier.min(latest)),
            _ => dropped = Some(times[earlier]),
        }
    }
    kept.reverse();
    for later in later.drain(..) {
        let earliest = times.partition_point(|&time| time < times[kept[kept.len() - 1]] + cooldown);
        if earliest < times.len() && (later >= earliest || pushes()) {
            kept.push(later.max(earliest));
        } else {
            dropped = Some(times[later]);
        }
    }
    *slots = kept;
    dropped
}
