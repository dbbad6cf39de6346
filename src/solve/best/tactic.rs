//! A way of playing that a person can follow, and that a scenario file can hold.

use std::collections::BTreeMap;
use std::fmt;

use super::learn::UNBOUNDED;
use super::options::usual;
use super::space::Space;
use crate::diagnostic::Result;
use crate::math::Interval;
use crate::model::{Fields, Key, Millis, Scenario, Value};
use crate::rules::referee::{Choice, Visible};
use crate::solve::scripted::slices::SliceId;

/// One part of the state lies within bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct TacticTest {
    pub part: Visible,
    /// As an amount writes the part.
    pub name: String,
    pub bounds: Interval,
}

/// It holds if all its tests do, and so always if it has none. It is displayed as an amount.
#[derive(Clone, Debug, PartialEq)]
pub struct TacticCondition(pub Vec<TacticTest>);

impl fmt::Display for TacticCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comparisons = |TacticTest { name, bounds, .. }: &TacticTest| match *bounds {
            Interval { low, high } if low == high || high == 0 => format!("{name} == {high}"),
            Interval { low, high } if low == UNBOUNDED.low => format!("{name} <= {high}"),
            Interval { low, high } if high == UNBOUNDED.high => format!("{name} >= {low}"),
            Interval { low, high } => format!("{name} >= {low} and {name} <= {high}"),
        };
        f.write_str(&self.0.iter().map(comparisons).collect::<Vec<_>>().join(" and "))
    }
}

/// What to do about an optional step that is not just taken.
#[derive(Clone, Debug, PartialEq)]
pub enum StepAdvice {
    Never,
    /// On a route: skip it, and its other repeats, when any of these holds.
    SkipWhen(Vec<TacticCondition>),
    /// On a route: take it no more than so many times.
    AtMost(u64),
    /// On a timeline: take it only at these times.
    OnlyAt(Vec<Millis>),
}

/// The move at `index` of the hero at `entry`, and so of all its copies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeroMove {
    pub entry: usize,
    pub index: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tactic {
    /// A move, and when to take it; ascending. Of a hero's, the first that applies counts.
    pub moves: Vec<(HeroMove, TacticCondition)>,
    /// By the index of the step.
    pub steps: BTreeMap<usize, StepAdvice>,
}

/// Which occurrence of its step a slice of a route lies in, from 1.
pub fn repeat_at(space: &Space, slice: SliceId) -> i64 {
    let position = space.game(slice).position;
    let appointment = space.graph.referee.program.agenda[position];
    let later = appointment.row_end - position - 1;
    (space.graph.referee.program.scenario.steps()[appointment.step].occurrences() - later as u64) as i64
}

/// What becomes of the conditions and steps that a tactic overrules, when it is written into a scenario.
#[derive(Clone, Copy, PartialEq)]
enum Overruled {
    Dropped,
    /// They stay without effect, since a counter or a stat that nothing else reads would be refused as a slip.
    Kept,
}

impl Tactic {
    /// Those rules for moves that are for the hero at `entry`, each with the index of its move.
    pub fn moves_of(&self, entry: usize) -> impl Iterator<Item = (usize, &TacticCondition)> {
        self.moves.iter().filter(move |(taken, _)| taken.entry == entry).map(|(taken, when)| (taken.index, when))
    }

    /// The index of the choice that it makes at each state of a slice, on a route or in a fight.
    pub fn picks_at(&self, space: &Space, slice: SliceId) -> Vec<usize> {
        let choices = space.choices(slice).unwrap_or_default();
        let index_of = |choice| choices.iter().position(|&offered| offered == choice);
        let mut rules: Vec<(usize, &TacticCondition)> = Vec::new();
        let for_moves = space.chooser(slice).into_iter().flat_map(|entry| self.moves_of(entry));
        rules.extend(for_moves.filter_map(|(index, when)| Some((index_of(Choice::Move(index))?, when))));
        let mut otherwise = usual(choices);
        if let Some(skip) = index_of(Choice::SkipStep) {
            match self.steps.get(&space.step(slice)) {
                Some(StepAdvice::Never) => otherwise = skip,
                Some(&StepAdvice::AtMost(times)) if repeat_at(space, slice) as u64 > times => otherwise = skip,
                Some(StepAdvice::SkipWhen(conditions)) => rules.extend(conditions.iter().map(|when| (skip, when))),
                _ => {}
            }
        }

        // Only one HP differs along a slice, and a part is fixed or rises with it. So each rule comes down to bounds on that.
        let hero_hps = |when: &TacticCondition| {
            when.0.iter().try_fold(UNBOUNDED, |hps, &TacticTest { part, bounds, .. }| {
                let rest = space.see((slice, 0), part)?;
                if space.see((slice, 1), part)? == rest {
                    return bounds.contains(rest).then_some(hps);
                }
                Some(hps.meet(Interval::new(bounds.low.saturating_sub(rest), bounds.high.saturating_sub(rest))))
            })
        };
        let rules: Vec<_> = rules.into_iter().filter_map(|(pick, when)| Some((pick, hero_hps(when)?))).collect();
        let pick_at = |hp| rules.iter().find(|(_, hps)| hps.contains(hp)).map_or(otherwise, |&(pick, _)| pick);
        space.hps(slice).values().map(pick_at).collect()
    }

    /// The scenario in which the heroes play in this way.
    pub fn written_into(&self, scenario: &Scenario) -> Result<Scenario> {
        let advised = self.write(scenario, Overruled::Dropped)?;
        if advised.slips().is_empty() { Ok(advised) } else { self.write(scenario, Overruled::Kept) }
    }

    fn write_moves(&self, entry: usize, hero: &mut Fields, overruled: Overruled) -> Result<()> {
        let mut moves = hero.moves().to_vec();
        for (index, fields) in moves.iter_mut().enumerate() {
            let conditions = self.moves_of(entry).filter(|&(of_move, _)| of_move == index).map(|(_, when)| when);
            let mut when = any_of(conditions.collect());
            if overruled == Overruled::Kept {
                for old in [Key::When, Key::Weight].into_iter().filter_map(|key| fields.amount(key)) {
                    // Inside an amount, truth is a number.
                    let new = when.parse::<bool>().map_or(when, |holds| u8::from(holds).to_string());
                    when = format!("if(0, ({old}) > 0, {new})");
                }
            }
            fields.remove(Key::Weight);
            fields.set(Key::When, &when.as_str().into())?;
        }
        hero.set_moves(moves);
        Ok(())
    }

    fn write(&self, scenario: &Scenario, overruled: Overruled) -> Result<Scenario> {
        let mut heroes = scenario.heroes().clone();
        for (entry, hero) in heroes.iter_mut().enumerate().filter(|&(entry, _)| scenario.heroes().copies(entry) > 0) {
            self.write_moves(entry, hero, overruled)?;
        }

        let mut steps = Vec::new();
        for (index, step) in scenario.steps().iter().enumerate() {
            match self.steps.get(&index) {
                None => steps.push(step.clone()),
                Some(StepAdvice::OnlyAt(times)) => steps.extend(times.iter().map(|&at| once_at(step, at))),
                Some(StepAdvice::Never) if scenario.is_timeline() && overruled == Overruled::Dropped => {}
                Some(StepAdvice::Never) if scenario.is_timeline() => {
                    let mut absent = once_at(step, 0);
                    absent.put(Key::Times, Value::Count(0));
                    steps.push(absent);
                }
                Some(StepAdvice::Never) => steps.push(only_while(step, "false")?),
                Some(StepAdvice::SkipWhen(conditions)) => {
                    let wanted = format!("not ({})", any_of(conditions.iter().collect()));
                    let allowed = step.amount(Key::While).map(|allowed| format!("({allowed}) and {wanted}"));
                    steps.push(only_while(step, &allowed.unwrap_or(wanted))?);
                }
                Some(&StepAdvice::AtMost(times)) => {
                    let mut step = step.clone();
                    step.put(Key::Times, Value::Count(times as i64));
                    steps.push(step);
                }
            }
        }
        // A timeline lasts until its last occurrence, whether that is taken or not.
        if let Some(end) = end_of(scenario.steps()).filter(|&end| Some(end) > end_of(&steps)) {
            let mut last = once_at(&Fields::default(), end);
            last.put(Key::Name, Value::Text("End".into()));
            steps.push(last);
        }
        scenario.with_fields(heroes, steps)
    }
}

/// The amount that holds if any of `conditions` does.
fn any_of(conditions: Vec<&TacticCondition>) -> String {
    match conditions[..] {
        [] => "false".to_owned(),
        _ if conditions.iter().any(|condition| condition.0.is_empty()) => "true".to_owned(),
        [only] => only.to_string(),
        _ => conditions.iter().map(|condition| format!("({condition})")).collect::<Vec<_>>().join(" or "),
    }
}

/// A step of a route, with `condition` as its `while`. It repeats no more often than before.
fn only_while(step: &Fields, condition: &str) -> Result<Fields> {
    let mut step = step.clone();
    if !step.has(Key::While) && !step.has(Key::Times) {
        step.put(Key::Times, Value::Count(1));
    }
    step.set(Key::While, &condition.into())?;
    Ok(step)
}

/// One occurrence of a step of a timeline.
fn once_at(step: &Fields, at: Millis) -> Fields {
    let mut step = step.clone();
    for key in [Key::Every, Key::Until, Key::Times, Key::StepCooldown] {
        step.remove(key);
    }
    step.put(Key::At, Value::Time(at));
    step
}

/// The time of a timeline's last occurrence.
fn end_of(steps: &[Fields]) -> Option<Millis> {
    let last_time = |step: &Fields| {
        let repeats = step.occurrences().checked_sub(1)? as Millis;
        Some(step.time(Key::At)? + repeats * step.time(Key::Every).unwrap_or(0))
    };
    steps.iter().filter_map(last_time).max()
}
