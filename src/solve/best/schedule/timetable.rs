//! A schedule as a list of what to press when, and which blow it is for.

use super::timeline::{Blow, Timeline, heavy};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::model::{Fields, Key, Millis, Property};
use crate::rules::program::Program;
use crate::rules::referee::Rollers;
use crate::solve::best::tactic::{StepAdvice, Tactic, off_cooldown};

/// A reduction that covers more heavy blows than this is said to be for the first so many.
const MOST_BLOWS_OF_A_PRESS: usize = 3;

#[derive(Clone, Debug)]
pub struct Timetable {
    /// Both by their time.
    pub blows: Vec<Blow>,
    pub presses: Vec<Press>,
    /// The time of the last occurrence.
    pub end: Millis,
}

/// One use of an optional step.
#[derive(Clone, Debug)]
pub struct Press {
    pub step: usize,
    pub at: Millis,
    /// How long it reduces blows, or 0.
    pub lasts: Millis,
    /// The hardest blows that it reduces. For any other step that protects, the heavy blow that it makes up for, or else the next.
    pub blows: Vec<Blow>,
}

impl Timetable {
    /// `None` unless `tactic` picks among the times of some step.
    pub fn of(program: &Program, tactic: &Tactic, control: &Control) -> Result<Option<Self>> {
        if !tactic.steps.values().any(|advice| matches!(advice, StepAdvice::OnlyAt(_))) {
            return Ok(None);
        }
        let Timeline { abilities, blows, .. } = Timeline::of(program, &Rollers::of(program), control)?;
        let heavy_blows: Vec<Blow> = heavy(&blows).copied().collect();
        let mut presses = Vec::new();
        for ability in &abilities {
            let is_wanted = |&position: &usize| match tactic.steps.get(&ability.step) {
                Some(StepAdvice::OnlyAt(times)) => times.binary_search(&program.agenda[position].at).is_ok(),
                advice => advice.is_none(),
            };
            for position in off_cooldown(program, ability.positions.iter().copied().filter(is_wanted)) {
                let at = program.agenda[position].at;
                let blows = if ability.lasts > 0 {
                    let later = &blows[blows.partition_point(|blow| blow.position < position)..];
                    let covered = &later[..later.partition_point(|blow| blow.at < at + ability.lasts)];
                    heavy(covered).take(MOST_BLOWS_OF_A_PRESS).copied().collect()
                } else if !protects(&program.scenario.steps()[ability.step]) {
                    Vec::new()
                } else {
                    let (before, after) =
                        heavy_blows.split_at(heavy_blows.partition_point(|blow| blow.position < position));
                    let heals = program.scenario.steps()[ability.step].has(Key::Heal);
                    let near = before.last().filter(|_| heals).into_iter().chain(after.first());
                    near.min_by_key(|blow| blow.at.abs_diff(at)).into_iter().copied().collect()
                };
                presses.push((position, Press { step: ability.step, at, lasts: ability.lasts, blows }));
            }
        }
        presses.sort_by_key(|&(position, _)| position);
        let end = program.agenda.last().map_or(0, |last| last.at);
        Ok(Some(Self { blows, presses: presses.into_iter().map(|(_, press)| press).collect(), end }))
    }
}

/// Whether it gives the hero anything against blows, as far as its keys tell.
fn protects(step: &Fields) -> bool {
    const KEYS: [Key; 5] = [Key::Heal, Key::GainShield, Key::GainMaxHp, Key::GainDefense, Key::GainPotions];
    let mut changed = step.scripts().flat_map(|(_, script)| &script.outline().targets);
    KEYS.into_iter().any(|key| step.has(key)) || changed.any(|(name, _)| name.property == Property::Shield)
}
