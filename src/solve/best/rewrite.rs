//! Writes a tactic into a scenario.

use super::tactic::{StepAdvice, Tactic, TacticCondition};
use crate::diagnostic::Result;
use crate::model::{Fields, Key, Millis, Scenario, Value};

/// What becomes of the conditions and steps that a tactic overrules, when it is written into a scenario.
#[derive(Clone, Copy, PartialEq)]
enum Overruled {
    Dropped,
    /// They stay without effect, since a counter or a stat that nothing else reads would be refused as a slip.
    Kept,
}

impl Tactic {
    /// The scenario in which the heroes play in this way.
    pub fn written_into(&self, scenario: &Scenario) -> Result<Scenario> {
        let advised = self.write(scenario, Overruled::Dropped)?;
        if advised.slips().is_empty() { Ok(advised) } else { self.write(scenario, Overruled::Kept) }
    }

    fn write_moves(&self, entry: usize, hero: &mut Fields, overruled: Overruled) -> Result<()> {
        let mut moves = hero.moves().to_vec();
        for (index, fields) in moves.iter_mut().enumerate() {
            let conditions = self.heroes[&entry].iter().filter(|rule| rule.index == index).map(|rule| &rule.when);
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
        let mut order: Vec<_> = self.heroes[&entry].iter().map(|rule| rule.index).collect();
        order.dedup();
        if !order.is_sorted() {
            // A move without a name is known by its number.
            for (index, fields) in moves.iter_mut().enumerate().filter(|(_, fields)| !fields.has(Key::Name)) {
                fields.put(Key::Name, Value::Text(format!("move {}", index + 1).into()));
            }
            let unused: Vec<_> = (0..moves.len()).filter(|index| !order.contains(index)).collect();
            moves = order.into_iter().chain(unused).map(|index| moves[index].clone()).collect();
        }
        hero.set_moves(moves);
        Ok(())
    }

    fn write(&self, scenario: &Scenario, overruled: Overruled) -> Result<Scenario> {
        let mut heroes = scenario.heroes().clone();
        for (entry, hero) in heroes.iter_mut().enumerate().filter(|(entry, _)| self.heroes.contains_key(entry)) {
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
