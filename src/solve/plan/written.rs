//! A route with its steps in a planned order.
//!
//! Each step keeps, as `after`, the steps that opened the way to it in that order, and the goal comes after all others.
//! So any order of the written route is also one of the route itself, and planning it again leads through no wall.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Result;
use crate::limits;
use crate::model::{Fields, Key, Scenario, Value};

/// A step of the written route: one of the route's, taken some `times` in a row.
struct WrittenStep {
    step: usize,
    times: usize,
    /// The indices of the visits that must come first.
    after: Vec<usize>,
}

/// `order` has the passive steps too.
pub fn in_order(route: &Scenario, order: &[usize]) -> Result<Scenario> {
    let visits = visits(route, order);
    let taken: FxHashSet<usize> = visits.iter().map(|visit| visit.step).collect();
    let left_out: Vec<usize> =
        (0..route.steps().len()).filter(|step| !taken.contains(step) && !route.is_junction(*step)).collect();
    let names = names(route, &visits, &left_out);
    let written = |(visit, name): (&WrittenStep, &String)| {
        let mut fields = written_step(route, visit.step, name, visit.times);
        if !visit.after.is_empty() {
            fields
                .put(Key::After, Value::Names(visit.after.iter().map(|&index| names[index].as_str().into()).collect()));
        }
        fields
    };
    let mut steps: Vec<Fields> = visits.iter().zip(&names).map(written).collect();
    if steps.is_empty() {
        // A scenario needs a step.
        let mut nothing = Fields::default();
        nothing.put(Key::Name, Value::Text("Nothing".into()));
        steps.push(nothing);
    }
    if let Ok(planned) = route.with_steps(steps.clone())
        && planned.slips().is_empty()
    {
        return Ok(planned);
    }
    // Something has lost its only reader, or all that sets it. So the steps that are left out stay, and do not occur.
    let absent = left_out.iter().map(|&step| written_step(route, step, &route.label(step), 0));
    route.with_steps(steps.into_iter().chain(absent).collect())
}

fn visits(route: &Scenario, order: &[usize]) -> Vec<WrittenStep> {
    let mut visits: Vec<WrittenStep> = Vec::new();
    let mut done_at = vec![usize::MAX; route.steps().len()];
    // For each step, the visits with which it is done. Those of a passive step are the ones that opened it.
    let mut done_by = vec![Vec::new(); route.steps().len()];
    for (position, &step) in order.iter().enumerate() {
        done_at[step] = position;
    }
    for &step in order {
        if let Some(visit) = visits.last_mut().filter(|visit| visit.step == step) {
            visit.times += 1;
            continue;
        }
        let links = route.links(step);
        let opener = links.after_any.iter().min_by_key(|&&other| done_at[other]);
        let mut after: Vec<usize> =
            links.after.iter().chain(opener).flat_map(|&other| &done_by[other]).copied().collect();
        after.sort_unstable();
        after.dedup();
        if route.is_passive(step) {
            done_by[step] = after;
            continue;
        }
        done_by[step].push(visits.len());
        visits.push(WrittenStep { step, times: 1, after });
        // One step past the limit is enough for the error.
        if visits.len() > limits::STEPS {
            break;
        }
    }
    if let [earlier @ .., last] = &mut visits[..]
        && route.goal() == Some(last.step)
    {
        let needed: FxHashSet<usize> = earlier.iter().flat_map(|visit| &visit.after).copied().collect();
        last.after = (0..earlier.len()).filter(|index| !needed.contains(index)).collect();
    }
    visits
}

/// Each visit has its step's name. If `after` calls it by a name that is not its alone, it gets a number: `Shop #2`.
fn names(route: &Scenario, visits: &[WrittenStep], left_out: &[usize]) -> Vec<String> {
    let mut names: Vec<String> = visits.iter().map(|visit| route.label(visit.step)).collect();
    let mut called: Vec<usize> = visits.iter().flat_map(|visit| &visit.after).copied().collect();
    if called.is_empty() {
        return names;
    }
    called.sort_unstable();
    called.dedup();

    // The steps that are left out may be written too.

    let mut bearers = FxHashMap::<String, usize>::default();
    for name in names.iter().cloned().chain(left_out.iter().map(|&step| route.label(step))) {
        *bearers.entry(name).or_default() += 1;
    }
    let mut last_numbers = FxHashMap::<String, usize>::default();
    for index in called {
        let shared = names[index].clone();
        if bearers[&shared] == 1 {
            continue;
        }
        let number = last_numbers.entry(shared.clone()).or_default();
        while bearers.contains_key(&names[index]) {
            *number += 1;
            names[index] = format!("{shared} #{number}");
        }
    }
    names
}

/// A step of the route as it stands in a fixed order.
fn written_step(route: &Scenario, step: usize, name: &str, times: usize) -> Fields {
    let mut fields = route.steps()[step].clone();
    fields.put(Key::Name, Value::Text(name.into()));
    for key in [Key::After, Key::AfterAny, Key::Goal, Key::Optional, Key::Times] {
        fields.remove(key);
    }
    if times != 1 {
        fields.put(Key::Times, Value::Count(times as i64));
    }
    fields
}
